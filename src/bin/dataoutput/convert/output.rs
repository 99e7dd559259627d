//! Where a conversion goes. Nothing appears there until it is complete.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde_dataoutput::{Error, Result};
use tempfile::TempPath;

use crate::arguments::{Conversion, Target};
use crate::input::Arrays;
use crate::watched::Watched;
use crate::{progress, refuse};

pub type Sink<'a> = BufWriter<&'a mut Watched<File>>;

pub struct Output {
    pub path: PathBuf,
    /// Everything that the conversion creates or replaces.
    claimed: Vec<PathBuf>,
    force: bool,
}

impl Output {
    /// Refuses, before any work is done, an output that must not be replaced.
    pub fn new(conversion: &Conversion, target: Target, input: &Arrays) -> Result<Self> {
        let path: PathBuf = conversion.output.components().collect();
        let claimed = if target == Target::SystemDs { with_mtd(&path) } else { vec![path.clone()] };
        let read = match input {
            Arrays::SystemDs(data) => with_mtd(data.path()),
            _ => vec![conversion.input.clone()],
        };
        let output = Self { path, claimed, force: conversion.force };
        output.check(&read, target).map_err(|error| error.in_file(&output.path))?;
        Ok(output)
    }

    fn check(&self, read: &[PathBuf], target: Target) -> Result<()> {
        let folder = fs::canonicalize(self.folder())?;
        let mut written = Vec::from_iter(self.claimed.iter().flat_map(fs::canonicalize));
        written.extend(self.path.file_name().map(|name| folder.join(name)));
        for read in read.iter().flat_map(fs::canonicalize) {
            if written.contains(&read) {
                return refuse("the output would replace the input; choose another path");
            }
            if folder.starts_with(&read) {
                return refuse(
                    "the output would become a part of the input; choose another folder",
                );
            }
        }
        match self.path.metadata() {
            Ok(old) if old.is_dir() && target != Target::SystemDs => {
                refuse("this is a folder; name the file to write")
            }
            Ok(old) if !old.is_dir() && !old.is_file() => {
                refuse("this is a pipe or a device; name the file to write")
            }
            _ => self.check_vacant(),
        }
    }

    /// Asked again at the end, in case something has appeared meanwhile.
    pub fn check_vacant(&self) -> Result<()> {
        match self.claimed.iter().find(|path| !self.force && path.symlink_metadata().is_ok()) {
            Some(path) => {
                refuse("this exists; use --force to replace it").map_err(|e| e.in_file(path))
            }
            None => progress::check_signals(),
        }
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    fn blame(&self, error: io::Error) -> Error {
        Error::from(error).in_file(&self.path)
    }

    /// Lets `write` fill a hidden file beside the output, which is removed when the result is dropped.
    pub fn write_temporary(
        &self,
        write: impl FnOnce(&mut Sink<'_>) -> Result<()>,
    ) -> Result<TempPath> {
        // Not `tempfile_in`, whose files only their owner can read.
        let temporary = tempfile::Builder::new()
            .prefix(".dataoutput-")
            .make_in(self.folder(), |path| File::create_new(path));
        let (file, path) = temporary.map_err(|error| self.blame(error))?.into_parts();
        let mut file = Watched::new(file);
        let mut sink = BufWriter::new(&mut file);
        let outcome = write(&mut sink).and_then(|()| Ok(sink.flush()?));
        drop(sink);
        match file.into_failure() {
            Some(error) => Err(self.blame(error)),
            None => outcome.map(|()| path),
        }
    }

    pub fn write_file(&self, write: impl FnOnce(&mut Sink<'_>) -> Result<()>) -> Result<()> {
        let temporary = self.write_temporary(write)?;
        self.check_vacant()?;
        if let Ok(old) = self.path.metadata() {
            fs::set_permissions(&temporary, old.permissions())
                .map_err(|error| self.blame(error))?;
        }
        temporary.persist(&self.path).map_err(|failure| self.blame(failure.error))
    }
}

fn with_mtd(data: &Path) -> Vec<PathBuf> {
    let mut mtd = data.as_os_str().to_owned();
    mtd.push(".mtd");
    vec![data.into(), mtd.into()]
}
