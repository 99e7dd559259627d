#!/usr/bin/env python3
"""Fills fuzz/corpus from the vectors in tests/. Each seed is a head (see src/case.rs) and a vector."""

import gzip
import hashlib
import io
import re
import struct
import zipfile
from pathlib import Path

FUZZ = Path(__file__).resolve().parent
TESTS = FUZZ.parent / "tests"
LONGEST = 8 << 10


def seed(target, form, vectors, options=(0,)):
    folder = FUZZ / "corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    vectors = [vector for vector in vectors if len(vector) <= LONGEST]
    assert vectors, f"no vectors for form {form} of {target}"
    for vector in vectors:
        for option in options:
            data = bytes([form, option, 3, 0, 90, 1, 0x90, 0, 0]) + vector
            (folder / hashlib.sha1(data).hexdigest()).write_bytes(data)


def files(*patterns):
    paths = sorted(path for pattern in patterns for path in TESTS.glob(pattern))
    return [path.read_bytes() for path in paths if path.suffix != ".json"]


def data_set(folder):
    """The files of a SystemDS data set, joined as targets/systemds.rs expects."""
    data = folder / "data"
    parts = sorted(data.glob("[!._]*")) if data.is_dir() else [data]
    paths = [folder / "data.mtd", folder / "data.dict", data / f".{parts[0].name}.crc", *parts]
    return b"<next file>".join(path.read_bytes() if path.exists() else b"" for path in paths)


def npy(descr, shape, data):
    header = f"{{'descr': '{descr}', 'fortran_order': False, 'shape': {shape}, }}\n".encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + data


def npz(entries, compression):
    with zipfile.ZipFile(out := io.BytesIO(), "w", compression) as archive:
        for name, entry in entries.items():
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), entry, compression)
    return out.getvalue()


# A sample starts with its variant's index. False starts add no coverage, so libFuzzer drops them.
[golden] = files("golden/samples_raw_nan.bin")
samples = [golden[start.start() :][:600] for start in re.finditer(b"(?=\0\0\0[\0-\x10])", golden)]
seed("plain", 0, samples, [4])
seed("plain", 1, [bytes([tag, 2, 1, 0, 0, 0, 1, 0]) + bytes(300) for tag in range(15)], [4, 8])
seed("plain", 1, [b"\x0d\x25\x64Byte\x23\x01\x64Leaf", b"\x0e\x80\0\0\0\x24\x62id\x81\0"], [4])
seed("plain", 2, [b"\0\0\0\1x\0\0\0\2\0\2ab\0\2\xc3\xa9"])
seed("plain", 3, files("vectors/angel/labels_param*"))
seed("plain", 4, files("vectors/angel/labels_*"))

for form in (0, 1, 3, 4):
    seed("tagged", form, files("golden/tagged_*"), [0, 4])
seed("tagged", 2, [b"\x25\x64Byte\x23\x01\x64Leaf", b"\x25\x67Doubles\x1f\x01" + bytes(8)], [4])
seed("tagged", 5, samples)

texts = [text.encode() * times for text in ["plain ", "é€", "a\0", "😀x"] for times in (1, 7, 40)]
for form in range(3):
    seed("mutf8", form, texts + [vector[2:] for vector in files("vectors/jdk/utf_*")], [0, 0xFF])

for form in range(12):
    seed("bulk", form, files("vectors/jdk/floats*", "vectors/angel/labels_300*"), [0, 1, 2, 0xFC])

nd4j = [
    ["stream_*", "*/*.stream"],
    ["binaryserde_*", "*/*.serde"],
    ["flatarray*"],
    ["histogram_*"],
    ["uilog_*", "*/ui.log"],
    ["*/graph.fb"],
    ["*/model.zip"],
    ["descriptor*"],
    ["*.bin", "m2.1/*"],
]
for form, patterns in enumerate(nd4j):
    vectors = files(*(f"vectors/nd4j/{pattern}" for pattern in patterns))
    seed("nd4j", form, vectors, [0, 0x10, 0x20, 0x30, 0x40, 0x50, 0x90] if form < 3 else [0])

seed("systemds", 0, files("vectors/systemds/*matrix_*"))
seed("systemds", 1, [b"\0\0\0\3" + rows for rows in files("vectors/systemds/sparse_rows*")])
seed("systemds", 2, [data_set(mtd.parent) for mtd in TESTS.glob("vectors/systemds/*/data.mtd")])
for form, release in enumerate(["v1_2_*", "v2_2_*", "v3_1_*", "v3_2_*", ""], start=3):
    seed("systemds", form, files(f"vectors/systemds/{release}frame_*.bin"))

seed("sequence_file", 0, files("vectors/hadoop/seq_*"), [*range(5), *range(0x15, 0x100, 0x20), 0xE5])
writables = files("vectors/hadoop/*writable*", "vectors/hadoop/text*")
for form in range(1, 7):
    seed("sequence_file", form, [writable + bytes(20) for writable in writables])
packed = gzip.compress(b"text", mtime=0)
[strings] = files("vectors/hadoop/utils_string_array*")
seed("sequence_file", 7, [strings + len(packed).to_bytes(4, "big") + packed])

types = ["<f8", ">f4", "<f2", "<i8", ">i4", "<i2", "|i1", "<u8", "<u4", ">u2", "|u1", "|b1", "<U1"]
arrays = [npy(descr, (2, 4), bytes(range(8 * int(descr[2])))) for descr in types]
matrix = {
    "indices": npy("<i4", (8,), struct.pack("<8i", 0, 2, 4, 3, 1, 1, 0, 4)),
    "indptr": npy("<i8", (5,), struct.pack("<5q", 0, 3, 3, 6, 8)),
    "format": npy("|S3", (), b"csr"),
    "shape": npy("<i8", (2,), struct.pack("<2q", 4, 5)),
}
matrices = [{**matrix, "data": array.replace(b"(2, 4)", b"(8,)  ")} for array in arrays]
zips = [matrices[0], {"a": arrays[0], "b": arrays[4]}]
zips = [npz(entries, how) for entries in zips for how in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)]
others = files("vectors/nd4j/*.bin", "vectors/nd4j/m2.1/*", "vectors/hadoop/seq_*")
seed("files_and_frames", 0, arrays + zips + others + [b"a,b\n1,2\n", b' {"a": 1}'])
seed("files_and_frames", 1, [b"<next file>".join(matrix.values()) for matrix in matrices])
folders = [part + b'<next file>{"format": "binary"}' for part in files("vectors/hadoop/seq_*")[:3]]
seed("files_and_frames", 2, folders, [0x01, 0x03, 0x0C, 0x30])
message = b"\1\0\7\0\0\0\2\0\2ab\0\0"
for option, width in enumerate([4, 1, 2, 3, 8]):
    frame = len(message).to_bytes(width, "big") + message
    seed("files_and_frames", 3, [frame * 3], [option << 4, option << 4 | 8])
