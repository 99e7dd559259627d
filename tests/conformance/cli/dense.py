"""NumPy reads what the command writes, and writes what it reads."""

import itertools
import json

import numpy as np
from command import VECTORS, CommandTest

TYPES = "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8".split()


def random_bits(kind, shape):
    """Any bit pattern of the type, NaNs with payloads included."""
    bits = np.random.default_rng(6).bytes(np.dtype(kind).itemsize * int(np.prod(shape)))
    return (np.frombuffer(bits, "i1") > 0 if kind == "?" else np.frombuffer(bits, kind)).reshape(shape)


class Dense(CommandTest):
    def test_every_type_order_and_byte_order(self):
        for kind, order, endian in itertools.product(TYPES, "CF", "<>"):
            with self.subTest(kind=kind, order=order, endian=endian):
                native = random_bits(kind, (3, 4, 5)).copy(order)
                np.save("a.npy", native.astype(native.dtype.newbyteorder(endian)))
                for target in "nd4j", "flatarray":
                    self.convert("a.npy", "java", "--to", target)
                    back = self.as_array("java")
                    self.assertEqual((back.dtype, back.shape), (native.dtype, native.shape))
                    self.assertEqual(back.tobytes(), native.tobytes())
                    is_reordered = target == "flatarray" and kind in ("u1", "u2")
                    self.assertTrue(back.flags["C" if is_reordered else order])

                matrix = (np.arange(1001 * 7).reshape(1001, 7) % 101).astype(endian + kind, order)
                np.save("m.npy", matrix)
                self.convert("m.npy", "X", "--to", "systemds")
                self.assert_same(self.as_array("X"), matrix.astype(float))

    def test_odd_shapes(self):
        for shape, target in itertools.product([(), (0,), (5,), (0, 3), (1, 1), (2, 0, 2)], ["nd4j", "flatarray"]):
            array = np.full(shape, 1.5, "f4")
            np.save("a.npy", array)
            self.convert("a.npy", "java", "--to", target)
            self.assert_same(self.as_array("java"), array)

    def test_every_version_of_the_header(self):
        for version in (1, 0), (2, 0), (3, 0):
            with open("a.npy", "wb") as file:
                np.lib.format.write_array(file, np.eye(2), version)
            self.assert_same(self.as_array("a.npy"), np.eye(2))

    def test_arrays_that_java_wrote(self):
        for name in "short long uint64 half float double bfloat16".split():
            expected = json.loads((VECTORS / f"nd4j/stream_{name}.json").read_text())["expected"]
            array = self.as_array(VECTORS / f"nd4j/stream_{name}.bin")
            self.assert_same(array.ravel(), np.array(expected["values"], array.dtype))
            self.assertEqual(list(array.shape), expected["shape"])

    def test_archives_have_what_cat_prints(self):
        for name in "model.zip", "graph.fb", "dataset.bin", "normalizer.bin":
            self.convert(VECTORS / "nd4j/m2.1" / name, "all.npz")
            printed = list(map(json.loads, self.command("cat", VECTORS / "nd4j/m2.1" / name).splitlines()))
            with np.load("all.npz") as archive:
                self.assertEqual(archive.files, [array["name"] for array in printed])
                for array in printed:
                    dtype = array["dtype"].replace("string", "U")
                    self.assert_same(archive[array["name"]], np.array(array["values"], dtype).reshape(array["shape"]))

    def test_histograms_keep_their_labels(self):
        path = VECTORS / "nd4j/histogram_discrete_unicode.bin"
        bins = self.report(path)["histograms"][0]["bins"]
        self.convert(path, "h.npz")
        with np.load("h.npz") as archive:
            self.assertEqual(list(zip(archive["labels"], archive["y"])), [(b["label"], b["value"]) for b in bins])

    def test_one_array_of_an_archive(self):
        for save in np.savez, np.savez_compressed:
            save("two.npz", a=np.ones(3), b=np.eye(3, 2, order="F"))
            self.refused("two.npz", "systemds", "--array")
            self.convert("two.npz", "X", "--to", "systemds", "--array", "b")
            self.assert_same(self.as_array("X"), np.eye(3, 2))

    def test_other_types_are_refused(self):
        for array, cause in [
            (np.array([1j]), "complex"),
            (np.array(["a"]), "text"),
            (np.array(["2020-01-01"], "M8[D]"), "dates"),
            (np.array([None]), "objects"),
            (np.zeros(1, [("x", "f4"), ("y", "i4")]), "fields"),
        ]:
            np.save("a.npy", array)
            self.refused("a.npy", "nd4j", cause)
