"""SciPy reads what the command writes, and writes what it reads."""

import itertools

import numpy as np
import scipy.sparse as sp
from command import VECTORS, CommandTest, golden_matrix


def untidy(kind, dtype, index_type, shape, entries):
    """Rows with unsorted columns, duplicates and stored zeros."""
    random = np.random.default_rng(6)
    indptr = np.sort(np.r_[0, random.integers(0, entries, shape[0] - 1), entries])
    data = (random.integers(0, 4, entries) * 1.1).astype(dtype)
    matrix = kind((data, random.integers(0, shape[1], entries), indptr), shape=shape)
    matrix.indices, matrix.indptr = matrix.indices.astype(index_type), matrix.indptr.astype(index_type)
    return matrix


class Sparse(CommandTest):
    def as_sparse(self, source):
        self.convert(source, "converted.npz")
        matrix = sp.load_npz("converted.npz")
        matrix.check_format(full_check=True)
        self.assertTrue(matrix.has_canonical_format and matrix.data.all())
        return matrix

    def test_matrices_that_systemds_wrote(self):
        for name in "mixed_blocks sparse empty_blocks all_zero job_output zero_rows".split():
            with self.subTest(name):
                expected = golden_matrix(VECTORS / f"systemds/file_{name}.json")
                self.assert_same(self.as_sparse(VECTORS / f"systemds/file_{name}/data").toarray(), expected)
                self.assert_same(self.as_array(VECTORS / f"systemds/file_{name}/data"), expected)

    def test_matrices_as_scipy_saves_them(self):
        ways = itertools.cycle(itertools.product([sp.csr_matrix, sp.csr_array], ["i4", "i8"], [True, False]))
        for dtype, (kind, index_type, compressed) in zip("? i1 u2 i4 i8 u8 f4 f8 f8 f4".split(), ways):
            with self.subTest(dtype=dtype, kind=kind, index_type=index_type, compressed=compressed):
                matrix = untidy(kind, dtype, index_type, (1100, 30), 9000)
                sp.save_npz("m.npz", matrix, compressed)
                self.convert("m.npz", "X", "--to", "systemds")
                self.assert_same(self.as_sparse("X").toarray(), matrix.toarray().astype(float))
                self.convert("m.npz", "java", "--to", "nd4j")
                self.assert_same(self.as_array("java"), matrix.toarray())

    def test_a_huge_matrix_stays_sparse(self):
        matrix = untidy(sp.csr_array, "f8", "i8", (2_500_000, 2**31 - 1), 20_000)
        sp.save_npz("m.npz", matrix)
        self.convert("m.npz", "X", "--to", "systemds")
        self.refused("X", "npy", ".npz")
        back = self.as_sparse("X")
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        self.assertEqual(back.shape, matrix.shape)
        for part in "indptr", "indices", "data":
            np.testing.assert_array_equal(getattr(back, part), getattr(matrix, part))

    def test_a_sparse_vector_is_a_row(self):
        sp.save_npz("v.npz", sp.csr_array(np.array([0.0, 2.0, 0.0])))
        self.assert_same(self.as_array("v.npz"), np.array([[0.0, 2.0, 0.0]]))

    def test_other_formats_are_refused_by_name(self):
        for name in "csc", "coo", "bsr", "dia":
            sp.save_npz("m.npz", sp.eye_array(4, format=name))
            self.refused("m.npz", "systemds", name.upper())
        sp.save_npz("m.npz", sp.eye_array(4, format="csr", dtype=complex))
        self.refused("m.npz", "systemds", "complex")
