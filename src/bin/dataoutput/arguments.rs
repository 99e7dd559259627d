//! The command line and its help.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, ValueEnum};

/// Look inside ND4J, Deeplearning4j, SystemDS and Hadoop files, and convert them to and from NumPy.
///
/// Files are recognised by their bytes, whatever their names. No JVM is needed.
#[derive(Parser)]
#[command(
    name = "dataoutput",
    version,
    after_help = "\
Examples:
  dataoutput inspect model.zip
  dataoutput cat part-r-00000 | head
  dataoutput convert coefficients.bin weights.npy
  dataoutput convert features.npy X --to systemds"
)]
pub enum Command {
    /// Show what a file is and what it holds
    #[command(after_help = "\
Examples:
  dataoutput inspect ui.log
  dataoutput inspect model.zip --json | jq '.arrays[].shape'")]
    Inspect {
        /// A file, or a folder of parts
        path: PathBuf,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Print records, rows or events as JSON Lines
    #[command(after_help = "\
Examples:
  dataoutput cat job-output | jq .key
  hdfs dfs -cat /logs/part-00000 | dataoutput cat -")]
    Cat {
        /// A file, a folder of parts, or - for a SequenceFile on standard input
        path: PathBuf,
    },
    /// Convert arrays and matrices, without changing a value
    #[command(after_help = "\
Examples:
  dataoutput convert model.zip model.npz
  dataoutput convert model.zip weights.npy --array coefficients
  dataoutput convert X X.npz                    for scipy.sparse.load_npz
  dataoutput convert X.npz X --to systemds      from scipy.sparse.save_npz
  dataoutput convert weights.npy weights.bin --to nd4j")]
    Convert(Conversion),
}

#[derive(Args)]
pub struct Conversion {
    /// What to read
    #[arg(value_name = "IN")]
    pub input: PathBuf,
    /// What to write
    #[arg(value_name = "OUT")]
    pub output: PathBuf,
    /// The format to write, unless OUT ends in .npy or .npz
    #[arg(long, value_name = "FORMAT")]
    to: Option<Target>,
    /// Take only this array of a model, graph, log or .npz
    #[arg(long, value_name = "NAME")]
    pub array: Option<String>,
    /// Replace OUT if it exists
    #[arg(long, short)]
    pub force: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
#[value(rename_all = "lower")]
pub enum Target {
    /// One array, for numpy.load
    Npy,
    /// Named arrays, or a SystemDS matrix for scipy.sparse.load_npz
    Npz,
    /// A matrix with its .mtd, for read() in a script
    SystemDs,
    /// The stream form, for Nd4j.readBinary
    Nd4j,
    /// A FlatBuffer, for Nd4j.createFromFlatArray
    FlatArray,
}

impl Conversion {
    /// The format to write. Exits as for any other usage error if the arguments do not tell.
    pub fn target(&self) -> Target {
        let by_extension = self.output.extension().and_then(|extension| {
            let target = Target::from_str(extension.to_str()?, true).ok();
            target.filter(|target| matches!(target, Target::Npy | Target::Npz))
        });
        self.to.or(by_extension).unwrap_or_else(|| {
            let mut command = Command::command();
            command.build();
            let convert = command.find_subcommand_mut("convert").expect("it is declared above");
            let message = "OUT must end in .npy or .npz, or give --to systemds, nd4j or flatarray";
            convert.error(ErrorKind::MissingRequiredArgument, message).exit()
        })
    }
}
