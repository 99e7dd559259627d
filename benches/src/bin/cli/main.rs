//! The `dataoutput` command as a process, beside copying its input. Build the command first.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use harness::{MemoryTable, Table, Target, peak_resident_of, project_path, time};

/// With doubles, a gigabyte.
const CELLS: usize = 125_000_000;
const RANDOM_CELLS: usize = 500_000;

/// How NumPy stores the matrix, the format that it is converted from, and the one it is converted to.
const CONVERSIONS: [(Stored, &str, &str); 23] = [
    (DOUBLES, "npy", "systemds"),
    (DOUBLES, "systemds", "npy"),
    (DOUBLES, "npy", "nd4j"),
    (DOUBLES, "nd4j", "npy"),
    (DOUBLES, "npy", "flatarray"),
    (DOUBLES, "flatarray", "npy"),
    (Stored { descr: ">f8", ..DOUBLES }, "npy", "systemds"),
    (Stored { fortran: true, ..DOUBLES }, "npy", "systemds"),
    (Stored { descr: ">i8", fortran: true, ..DOUBLES }, "npy", "systemds"),
    (Stored { fortran: true, cols: 10, ..DOUBLES }, "npy", "systemds"),
    (Stored { cols: 10, ..DOUBLES }, "systemds", "npy"),
    (Stored { cols: 1, ..DOUBLES }, "npy", "systemds"),
    (Stored { cols: 1, ..DOUBLES }, "systemds", "npy"),
    (DOUBLES, "nd4j", "npz"),
    (DOUBLES, "systemds", "npz"),
    (SOME_ZEROS, "systemds", "npz"),
    (DOUBLES, "nd4j", "systemds"),
    (DOUBLES, "systemds", "nd4j"),
    (DOUBLES, "npz", "systemds"),
    (Stored { fortran: true, ..DOUBLES }, "npz", "systemds"),
    (DOUBLES, "systemds", "systemds"),
    (SOME_ZEROS, "csr", "npy"),
    (SOME_ZEROS, "csr", "systemds"),
];

#[derive(Clone, Copy)]
struct Stored {
    descr: &'static str,
    fortran: bool,
    cols: usize,
    zero_share: f64,
}

const DOUBLES: Stored = Stored { descr: "<f8", fortran: false, cols: 5000, zero_share: 0.0 };
const SOME_ZEROS: Stored = Stored { zero_share: 0.1, ..DOUBLES };

fn main() {
    start_up();
    let (mut speed, mut memory) = (Table::new("A 1 GB matrix"), MemoryTable::new("Memory"));
    for (stored, from, to) in CONVERSIONS {
        let order = if stored.fortran { ", Fortran" } else { "" };
        let zeros = if stored.zero_share > 0.0 { ", some zeros" } else { "" };
        let name = format!("{from} ({}{order}, {} wide{zeros}) to {to}", stored.descr, stored.cols);
        if let Some(row) = speed.row(&name) {
            let (_folder, input) = prepare(stored, CELLS, from);
            row.ours_timed(|| into_fresh_folder(|output| run(&mut convert(&input, output, to))))
                .peer_timed("Copy", "cp", || {
                    into_fresh_folder(|output| {
                        run(Command::new("cp").arg("-r").arg(&input).arg(output))
                    })
                })
                .target("Copy", Target::Within(1.5))
                .run();
        }
        for cells in [CELLS / 10, CELLS] {
            let name = format!("{name}, {} rows", cells / stored.cols);
            if memory.wants(&name) {
                let (folder, input) = prepare(stored, cells, from);
                let peak = peak_resident_of(&mut convert(&input, &folder.path().join("out"), to));
                memory.row(&name, cells * 8, peak, 64 << 20);
            }
        }
    }
    speed.print();
    memory.print();
}

fn start_up() {
    let mut table = Table::new("Start-up");
    for file in ["nd4j/m2.1/model.zip", "systemds/file_frame_small/data"] {
        if let Some(row) = table.row(format!("inspect {file}")) {
            let path = project_path("tests/vectors").join(file);
            row.ours(|| run(dataoutput().arg("inspect").arg(&path)))
                .peer("No work", "true", || run(&mut Command::new("true")))
                .run();
        }
    }
    table.print();
}

fn dataoutput() -> Command {
    let path = project_path("target/release/dataoutput");
    assert!(path.exists(), "run `cargo build --release --features cli` first");
    Command::new(path)
}

fn convert(input: &Path, output: &Path, format: &str) -> Command {
    let mut command = dataoutput();
    command.arg("convert").args([input, output]).args(["--to", format]);
    command
}

fn run(command: &mut Command) {
    assert!(command.stdout(Stdio::null()).status().unwrap().success(), "{command:?} failed");
}

/// Times `write`, but not the removal of what it wrote.
fn into_fresh_folder(write: impl FnOnce(&Path)) -> Duration {
    let folder = tempfile::tempdir().unwrap();
    time(|| write(&folder.path().join("out")))
}

/// A matrix in `format`, and the folder that it lasts as long as.
fn prepare(stored: Stored, cells: usize, format: &str) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let (npy, converted) = (folder.path().join("npy"), folder.path().join(format));
    let Stored { descr, fortran, cols, zero_share } = stored;
    let rows = cells / cols;
    let fortran = if fortran { "True" } else { "False" };
    let header =
        format!("{{'descr': '{descr}', 'fortran_order': {fortran}, 'shape': ({rows}, {cols})}}");
    let cell = |_| match descr {
        _ if fastrand::f64() < zero_share => [0; 8],
        "<f8" => (fastrand::f64() + 1.0).to_le_bytes(),
        ">f8" => (fastrand::f64() + 1.0).to_be_bytes(),
        _ => fastrand::i64(1..1 << 40).to_be_bytes(),
    };
    let random = Vec::from_iter((0..RANDOM_CELLS).flat_map(cell));

    let mut file = BufWriter::new(File::create(&npy).unwrap());
    file.write_all(b"\x93NUMPY\x01\0\x76\0").unwrap();
    writeln!(file, "{header:117}").unwrap();
    (0..cells / RANDOM_CELLS).for_each(|_| file.write_all(&random).unwrap());
    file.flush().unwrap();
    if format == "csr" {
        // Only a SystemDS matrix becomes CSR.
        let matrix = tempfile::tempdir().unwrap();
        run(&mut convert(&npy, &matrix.path().join("X"), "systemds"));
        run(&mut convert(&matrix.path().join("X"), &converted, "npz"));
    } else if converted != npy {
        run(&mut convert(&npy, &converted, format));
    }
    if converted != npy {
        fs::remove_file(npy).unwrap();
    }
    (folder, converted)
}
