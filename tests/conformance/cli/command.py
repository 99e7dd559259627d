"""Runs the command in a folder of its own."""

import contextlib
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

DATAOUTPUT = os.environ["DATAOUTPUT"]
VECTORS = Path(os.environ["VECTORS"])
PUBLIC_VECTORS = Path(os.environ["PUBLIC_VECTORS"])


class CommandTest(unittest.TestCase):
    def setUp(self):
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))

    def command(self, *arguments, status=0):
        done = subprocess.run([DATAOUTPUT, *arguments], capture_output=True, text=True)
        self.assertEqual(done.returncode, status, f"{arguments}: {done.stderr}")
        return done.stderr if status else done.stdout

    def convert(self, source, target, *options):
        self.command("convert", source, target, "--force", *options)

    def refused(self, source, target_format, cause):
        self.assertIn(cause, self.command("convert", source, "no", "--to", target_format, status=1))

    def report(self, path):
        return json.loads(self.command("inspect", path, "--json"))

    def as_array(self, source):
        self.convert(source, "converted.npy")
        return np.load("converted.npy")

    def assert_same(self, actual, expected):
        np.testing.assert_array_equal(actual, expected, strict=True)


def golden_matrix(description):
    """The matrix that a vector's JSON lists, cell by cell."""
    expected = json.loads(description.read_text())
    matrix = np.zeros((expected["rows"], expected["cols"]))
    for row, col, bits in expected["cells"]:
        matrix[row, col] = np.frombuffer(bytes.fromhex(bits), ">f8")[0]
    return matrix
