//! The arrays in a saved SameDiff graph.

use std::borrow::Cow;

use super::flat::table::{FlatBuffer, Table};
use super::limits::check_name;
use super::{FlatArrayView, Generation};
use crate::{Error, ErrorKind, Result};

pub(super) mod slot {
    pub(in crate::nd4j) const VARIABLES: usize = 1;
    pub(super) const UPDATER_STATE: usize = 8;

    pub(super) const ID: usize = 0;
    pub(super) const NAME: usize = 1;
    /// In 1.0.0-beta4 a type was put in slot 2, which moved the later fields up by one.
    pub(super) const OLD_ARRAY: usize = 3;
    pub(super) const OLD_DEVICE: usize = 4;
    pub(super) const ARRAY: usize = 4;
    pub(super) const DEVICE: usize = 5;
    pub(super) const KIND: usize = 6;

    pub(super) const PARAMETER: usize = 0;
    pub(super) const STATE_KEYS: usize = 1;
    pub(super) const STATE_ARRAYS: usize = 2;
}

/// How the container of builds after 1.0.0-M2.1 starts.
pub(super) const SDNB_MAGIC: &[u8] = b"SDNB";

/// The variables of a graph that `SameDiff.save` or `asFlatFile` wrote, read in place.
///
/// Its operations are not read.
///
/// ```
/// use serde_dataoutput::nd4j::SameDiffGraph;
///
/// let bytes = std::fs::read("tests/vectors/nd4j/m2.1/graph.fb")?;
/// for (name, view) in SameDiffGraph::from_bytes(&bytes)?.arrays() {
///     println!("{name:?}: {} {:?}", view.data_type(), view.shape());
///     let weights = view.to_array()?;
/// }
/// # Ok::<(), serde_dataoutput::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SameDiffGraph<'a> {
    variables: Vec<Variable<'a>>,
    updater_state: Vec<UpdaterState<'a>>,
}

/// A variable of a [`SameDiffGraph`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Variable<'a> {
    /// Its name. One that has none is named after its id, as `3:0`.
    pub name: Cow<'a, str>,
    /// What it is for. Releases up to 1.0.0-beta3 do not say.
    pub kind: Option<VariableKind>,
    /// Its value. Computed variables and placeholders seldom have one.
    pub array: Option<FlatArrayView<'a>>,
}

/// SameDiff's `VariableType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum VariableKind {
    /// A weight.
    Trainable,
    /// Fixed during training.
    Constant,
    /// The output of an operation.
    Computed,
    /// An input.
    Placeholder,
    /// A list of arrays.
    Sequence,
}

/// One array that an optimiser keeps for a parameter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct UpdaterState<'a> {
    /// The name of the variable being trained.
    pub parameter: &'a str,
    /// The optimiser's name for the array, such as Adam's `M` and `V`.
    pub key: &'a str,
    /// The array.
    pub array: FlatArrayView<'a>,
}

impl<'a> SameDiffGraph<'a> {
    /// Verifies the graph's variables and updater state.
    ///
    /// # Errors
    ///
    /// Those of [`FlatArrayView::from_bytes`], with the variable's place. `Unsupported` for graphs
    /// older than any release or newer than 1.0.0-M2.1.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self> {
        if bytes.starts_with(SDNB_MAGIC) {
            let message = "this graph is in the SDNB container of builds after 1.0.0-M2.1";
            return Err(Error::new(ErrorKind::Unsupported, message).at(0));
        }
        let buffer = FlatBuffer::new(bytes);
        let root = buffer.root()?;
        let variables = root.tables(slot::VARIABLES, read_variable);
        let variables = variables.map_err(|error| error.in_field("variables"))?;
        let states = root.tables(slot::UPDATER_STATE, read_updater_state);
        let states = states.map_err(|error| error.in_field("updaterState"))?;
        Ok(Self { variables, updater_state: states.into_iter().flatten().collect() })
    }

    /// Every variable, in the order of the file.
    pub fn variables(&self) -> &[Variable<'a>] {
        &self.variables
    }

    /// The optimiser's arrays, if they were saved.
    pub fn updater_state(&self) -> &[UpdaterState<'a>] {
        &self.updater_state
    }

    /// Every array with its name: the variables', then `updaterState/PARAMETER/KEY`.
    pub fn arrays(&self) -> impl Iterator<Item = (Cow<'a, str>, &FlatArrayView<'a>)> {
        let variables = self.variables.iter();
        let values =
            variables.filter_map(|v| v.array.as_ref().map(|array| (v.name.clone(), array)));
        values.chain(self.updater_state.iter().map(|state| {
            (format!("updaterState/{}/{}", state.parameter, state.key).into(), &state.array)
        }))
    }

    /// The array that [`arrays`](Self::arrays) gives this name.
    pub fn array(&self, name: &str) -> Option<&FlatArrayView<'a>> {
        self.arrays().find(|(found, _)| found == name).map(|(_, array)| array)
    }

    /// The releases that write this layout. `None` for an old graph with no arrays to tell by.
    pub fn generation(&self) -> Option<Generation> {
        if self.variables.iter().any(|variable| variable.kind.is_some()) {
            return Some(Generation::Current);
        }
        self.arrays().map(|(_, array)| array.generation()).max()
    }
}

fn read_variable<'a>(table: Table<'_, 'a>) -> Result<Variable<'a>> {
    let id = read_id(table).map_err(|error| match error.kind() {
        ErrorKind::LimitExceeded => error,
        _ => {
            let message = "the variable's id is not a pair: the graph is corrupt, \
                           or from a build of 2017 that is older than any release";
            Error::new(ErrorKind::Unsupported, message).at(table.position())
        }
    })?;
    let name = match table.string(slot::NAME).map_err(|error| error.in_field("name"))? {
        Some(name) => Cow::Borrowed(name),
        None => Cow::Owned(format!("{}:{}", id.0, id.1)),
    };

    // Java always writes the device, -1, and no offset to an array has that value.
    let is_old = !table.has_any_from(slot::DEVICE)
        && matches!(table.scalar::<i32>(slot::OLD_DEVICE)?, -1 | 0);
    let kind = if is_old { None } else { Some(read_kind(table)?) };
    let array = table
        .table(if is_old { slot::OLD_ARRAY } else { slot::ARRAY })
        .and_then(|array| array.map(FlatArrayView::from_table).transpose())
        .map_err(|error| error.in_field("ndarray"))?;
    Ok(Variable { name, kind, array })
}

fn read_id(variable: Table<'_, '_>) -> Result<(i32, i32)> {
    match variable.table(slot::ID)? {
        Some(pair) => Ok((pair.scalar(0)?, pair.scalar(1)?)),
        None => Ok((0, 0)),
    }
}

fn read_kind(variable: Table<'_, '_>) -> Result<VariableKind> {
    use VariableKind::*;
    let code = variable.scalar::<u8>(slot::KIND)?;
    let kind = [Trainable, Constant, Computed, Placeholder, Sequence].get(usize::from(code));
    kind.copied().ok_or_else(|| {
        Error::invalid_data(format!("{code} is not a kind of variable")).at(variable.position())
    })
}

fn read_updater_state<'a>(table: Table<'_, 'a>) -> Result<Vec<UpdaterState<'a>>> {
    let parameter = table.string(slot::PARAMETER)?.unwrap_or_default();
    check_name(parameter).map_err(|error| error.at(table.position()))?;
    let keys = table.strings(slot::STATE_KEYS)?.unwrap_or_default();
    let arrays = table.tables(slot::STATE_ARRAYS, FlatArrayView::from_table)?;
    if keys.len() != arrays.len() {
        let message = format!("{parameter:?} has {} keys for {} arrays", keys.len(), arrays.len());
        return Err(Error::invalid_data(message).at(table.position()));
    }
    Ok(keys
        .into_iter()
        .zip(arrays)
        .map(|(key, array)| UpdaterState { parameter, key, array })
        .collect())
}
