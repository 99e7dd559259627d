//! What is at the output's path before and after.

use serde_dataoutput::nd4j::NdArray;

use crate::Desk;

const OUTPUTS: [&str; 5] = ["o.npy", "o.npz", "o --to nd4j", "o --to flatarray", "o --to systemds"];

fn desk_with_array() -> Desk {
    let desk = Desk::new();
    desk.put_array("a", &NdArray::vector(vec![1.5; 100_000]));
    desk
}

fn name(output: &str) -> &str {
    output.split(' ').next().unwrap()
}

#[test]
fn only_force_replaces() {
    for output in OUTPUTS {
        let desk = desk_with_array();
        desk.put(name(output), "old");
        desk.fails(&format!("convert a {output}"), &["--force"]);
        assert_eq!(desk.get(name(output)), b"old");
        desk.ok(&format!("convert a {output} --force"));
        assert_eq!(desk.report(name(output))["arrays"][0]["mean"], 1.5);
    }
    let desk = desk_with_array();
    desk.put("o.mtd", "old");
    desk.fails("convert a o/ --to systemds", &["o.mtd", "--force"]);
}

#[test]
fn force_replaces_neither_the_input_nor_a_folder() {
    let desk = desk_with_array();
    desk.put("folder.npy/precious", "");
    desk.fails("convert a folder.npy -f", &["folder"]);
    desk.fails("convert a folder.npy -f --to systemds", &["precious"]);
    desk.fails("convert a nowhere/o.npy", &["nowhere/o.npy"]);
    desk.fails("convert a folder.npy/../a --to nd4j -f", &["replace the input"]);
    desk.ok("convert a X --to systemds");
    desk.fails("convert X X.mtd --to npy -f", &["replace the input"]);
    desk.fails("convert X.mtd X --to systemds -f", &["replace the input"]);
    desk.put("Y/part-0", desk.get("X"));
    desk.put("Y.mtd", desk.get("X.mtd"));
    desk.fails("convert Y Y/y.npy", &["part of the input"]);
}

#[test]
fn a_fault_late_in_the_input_loses_nothing() {
    for output in OUTPUTS {
        let desk = desk_with_array();
        desk.put("a", [desk.get("a"), vec![0]].concat());
        desk.fails(&format!("convert a {output}"), &["a: "]);
        desk.put(name(output), "old");
        desk.fails(&format!("convert a {output} --force"), &["a: "]);
        assert_eq!(desk.get(name(output)), b"old");
    }
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, File, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    use super::*;
    use crate::{failure, numpy};

    #[test]
    fn a_failed_write_is_blamed_on_the_output_and_leaves_nothing() {
        for output in OUTPUTS {
            let (desk, mut shell) = (desk_with_array(), Command::new("sh"));
            let line = format!("ulimit -f 100; exec \"$0\" convert a {output}");
            shell.args(["-c", &line, env!("CARGO_BIN_EXE_dataoutput")]).current_dir(desk.path(""));
            let message = failure(shell.output().unwrap());
            assert!(message.starts_with(&format!("dataoutput: {}: ", name(output))), "{message}");
            assert_eq!(desk.names(), ["a"]);
        }
    }

    #[test]
    fn being_stopped_leaves_nothing() {
        for output in ["o.npz", "o --to systemds"] {
            let (desk, len) = (Desk::new(), 4 << 30);
            let header = numpy::npy::<u8>("|u1", false, &[len], &[]);
            desk.put("a", &header);
            let zeros = File::options().write(true).open(desk.path("a")).unwrap();
            zeros.set_len((header.len() + len) as u64).unwrap();

            let mut child = desk.command(&format!("convert a {output}")).spawn().unwrap();
            while desk.names().len() == 1 && child.try_wait().unwrap().is_none() {
                std::thread::yield_now();
            }
            Command::new("sh").args(["-c", &format!("kill {}", child.id())]).status().unwrap();
            assert_eq!(child.wait().unwrap().signal(), Some(15));
            assert_eq!(desk.names(), ["a"]);
        }
    }

    #[test]
    fn links_and_permissions_are_respected() {
        let desk = desk_with_array();
        symlink("a", desk.path("link.npy")).unwrap();
        desk.fails("convert a link.npy -f", &["replace the input"]);
        symlink("nothing", desk.path("dangling.npy")).unwrap();
        desk.fails("convert a dangling.npy", &["--force"]);

        let mode = |name| desk.path(name).metadata().unwrap().permissions().mode() & 0o777;
        desk.ok("convert a o.npy");
        assert_eq!(mode("o.npy"), mode("a"));
        fs::set_permissions(desk.path("o.npy"), Permissions::from_mode(0o600)).unwrap();
        desk.ok("convert a o.npy -f");
        assert_eq!(mode("o.npy"), 0o600);
    }
}
