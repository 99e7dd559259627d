"""Every file that others published, against what its description says."""

import json

import numpy as np
from command import PUBLIC_VECTORS, CommandTest, golden_matrix


def arrays_in(description):
    """Each array that a description has, at any depth."""
    if isinstance(description, dict):
        if "shape_info" in description:
            yield description
        description = list(description.values())
    if isinstance(description, list):
        for part in description:
            yield from arrays_in(part)


class PublicFiles(CommandTest):
    def samples(self, family):
        folder = PUBLIC_VECTORS / family / "public"
        paths = [path for path in sorted(folder.iterdir()) if path.suffix not in (".json", ".md")]
        self.assertTrue(paths)
        return [(path, json.loads(path.with_suffix(".json").read_text())) for path in paths]

    def test_nd4j(self):
        for path, description in self.samples("nd4j"):
            with self.subTest(path.name):
                if "unsupported" in path.name:
                    self.assertIn("older than any release", self.command("inspect", path, status=1))
                    continue
                summaries = self.report(path)["arrays"]
                self.assertTrue(self.command("inspect", path).startswith(self.report(path)["kind"]))
                self.convert(path, "all.npz")
                with np.load("all.npz") as archive:
                    arrays = [archive[name] for name in archive.files]
                described = list(arrays_in(description["expected"]))[: len(arrays)]
                for summary, array, expected in zip(summaries, arrays, described, strict=True):
                    self.assertEqual(summary["shape"], list(array.shape))
                    if array.size and array.dtype.kind not in "SU":
                        self.assertEqual(summary["shape"], expected["shape"])
                        self.assertEqual(summary["non_zeros"], np.count_nonzero(array))
                        self.assertEqual(array.dtype.type(summary["max"]), array.max())
                        sums = [summary["mean"] * array.size, array.sum(dtype=float)]
                        np.testing.assert_allclose(sums, expected["sum"], 1e-9, 1e-9)

    def test_hadoop(self):
        for path, description in self.samples("hadoop"):
            with self.subTest(path.name):
                report = self.report(path)
                self.assertIn(description["value_class"], self.command("inspect", path))
                self.assertEqual(report["records"], description["record_count"])
                self.assertEqual(report.get("metadata", {}), description["metadata"])
                self.assertEqual(self.command("cat", path).count("\n"), description["record_count"])

    def test_systemds(self):
        for folder, description in self.samples("systemds"):
            with self.subTest(folder.name):
                path = folder / "data"
                report = self.report(path)
                self.assertIn(report["written_by"], self.command("inspect", path))
                self.assertEqual((report["rows"], report["cols"]), (description["rows"], description["cols"]))
                self.assertEqual(self.command("cat", path).count("\n"), description["rows"])
                if "columns" in description:
                    schema = [(column["name"], column["type"]) for column in report["columns"]]
                    self.assertEqual(schema, [(c["name"], c["value_type"]) for c in description["columns"]])
                else:
                    self.assert_same(self.as_array(path), golden_matrix(folder.with_suffix(".json")))
