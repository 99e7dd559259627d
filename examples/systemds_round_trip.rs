//! Rust writes a matrix, SystemDS computes on it, and Rust reads the answer.
//!
//! ```text
//! cargo run --features systemds-files --example systemds_round_trip -- path/to/SystemDS.jar
//! ```
//!
//! `sh tests/jvm/fetch-systemds.sh` fetches the jar and prints its path.

use std::error::Error;
use std::process::Command;

use serde_dataoutput::systemds::{MatrixBlock, read_matrix, write_matrix};

/// Least squares, by the normal equations.
const SCRIPT: &str = r#"
    X = read("X")
    y = read("y")
    beta = solve(t(X) %*% X, t(X) %*% y)
    write(beta, "beta", format="binary")
"#;

fn main() -> Result<(), Box<dyn Error>> {
    let jar = std::env::args_os().nth(1).ok_or("give the path of SystemDS.jar")?;
    let folder = tempfile::tempdir()?;

    // 5,000 points on the line y = 3 + 0.5 x.
    let xs = (0..5000).map(f64::from);
    let x = MatrixBlock::from_dense(5000, 2, xs.clone().flat_map(|x| [1.0, x]).collect())?;
    let y = MatrixBlock::from_dense(5000, 1, xs.map(|x| 3.0 + 0.5 * x).collect())?;
    write_matrix(folder.path().join("X"), &x)?;
    write_matrix(folder.path().join("y"), &y)?;

    let run = Command::new("java")
        .args(["--add-modules=jdk.incubator.vector", "-cp"])
        .arg(std::fs::canonicalize(jar)?)
        .args(["org.apache.sysds.api.DMLScript", "-exec", "singlenode", "-s", SCRIPT])
        .current_dir(&folder)
        .output()?;
    // SystemDS can end with status 0 after an error, so the answer's absence is the test.
    let beta = read_matrix(folder.path().join("beta")).inspect_err(|_| {
        eprintln!(
            "{}{}",
            String::from_utf8_lossy(&run.stdout),
            String::from_utf8_lossy(&run.stderr)
        );
    })?;

    let beta = beta.into_dense()?;
    println!("SystemDS fitted y = {:.3} + {:.3} x", beta[0], beta[1]);
    Ok(())
}
