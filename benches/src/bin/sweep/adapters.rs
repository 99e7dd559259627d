//! Each field adapter, against the peers doing the nearest job that they can on the same data.

use std::convert::identity;
use std::time::SystemTime;

use harness::Table;
use harness::compare::{Buffer, Call, Contest, SERDE, ours};
use peers::data::{CYRILLIC, Event, Field, Labels, Level, Uuid, many, texts};
use peers::plain::Workload;
use peers::stand_ins::{LevelByName, Utf16};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_dataoutput::with;

/// Too many for the branch predictor to learn them, as it does 10,000.
const COUNT: usize = 100_000;

/// Times a list of values that each go through the adapter. The peers get each through `$for_peers`.
macro_rules! each {
    ($table:ident, $adapter:literal, $element:ty, $what:literal, $values:expr) => {
        each!($table, $adapter, $element, $what, $values, identity, Peers::All)
    };
    ($table:ident, $adapter:literal, $element:ty, $what:literal, $values:expr, $for_peers:expr, $peers:expr) => {{
        #[derive(PartialEq, Serialize, Deserialize)]
        struct Adapted {
            #[serde(with = $adapter)]
            field: $element,
        }

        let values: Vec<$element> = $values;
        let adapted: Vec<_> = values.iter().cloned().map(|field| Adapted { field }).collect();
        let plain: Vec<_> =
            values.iter().cloned().map($for_peers).map(|field| Field { field }).collect();
        rows(&mut $table, concat!($adapter, " on ", $what), &adapted, &plain, $peers);
    }};
}

#[derive(Clone, Copy, PartialEq)]
enum Peers {
    All,
    /// postcard, the one that writes integers of varying length.
    WithVarints,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct SharedCount {
    keys: Vec<i64>,
    #[serde(with = "with::same_len")]
    values: Vec<f32>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Matrix {
    #[serde(with = "with::dim")]
    rows: i32,
    #[serde(with = "with::dim")]
    columns: i32,
    #[serde(with = "with::product")]
    cells: Vec<f64>,
}

#[serde_with::serde_as]
#[derive(PartialEq, Serialize, Deserialize)]
struct Composed(#[serde_as(as = "with::LenI64<Vec<with::VInt>>")] Vec<i64>);

pub fn run() {
    let mut table = Table::new("Adapters");
    let Labels { keys, values } = Labels { keys: many(1000), values: many(1000) };
    let labels = Labels { keys: keys.clone(), values: values.clone() };
    rows(
        &mut table,
        "with::same_len on 1k labels",
        &SharedCount { keys, values },
        &labels,
        Peers::All,
    );
    let matrix = Matrix { rows: 100, columns: 100, cells: many(100 * 100) };
    rows(&mut table, "with::product on 100 x 100 f64", &matrix, &matrix.cells, Peers::All);

    each!(table, "with::len_u8", Vec<i32>, "100k short lists", many(COUNT));
    each!(table, "with::len_u16", Vec<i32>, "100k short lists", many(COUNT));
    each!(table, "with::len_i64", Vec<i32>, "100k short lists", many(COUNT));
    each!(table, "with::len_vint", Vec<i32>, "100k short lists", many(COUNT));
    each!(table, "with::len_varint", Vec<i32>, "100k short lists", many(COUNT));
    each!(table, "with::len_u16", Vec<f64>, "10 long lists", vec![many(1000); 10]);

    each!(table, "with::utf8", String, "100k strings", many(COUNT));
    each!(table, "with::chars", String, "100k strings", many(COUNT), Utf16, Peers::All);
    each!(table, "with::text", String, "100k Cyrillic strings", texts(COUNT, CYRILLIC, 3..=40));

    let mut lists: Vec<Option<Vec<i32>>> = many(COUNT);
    lists.iter_mut().for_each(|list| drop(list.take_if(|list| list.is_empty())));
    each!(table, "with::null_inverted", Option<i32>, "100k options", many(COUNT));
    each!(table, "with::null_as_minus_one", Option<Vec<i32>>, "100k lists", lists.clone());
    each!(table, "with::null_as_empty", Option<Vec<i32>>, "100k lists", lists);

    each!(table, "with::vint", i64, "100k i64", many(COUNT), identity, Peers::WithVarints);
    each!(
        table,
        "with::varint",
        i64,
        "100k i64",
        many(COUNT),
        i64::cast_unsigned,
        Peers::WithVarints
    );
    each!(table, "with::zigzag", i64, "100k i64", many(COUNT), identity, Peers::WithVarints);
    each!(table, "with::tag_u8", Event, "100k enums", many(COUNT));
    each!(table, "with::by_name", Level, "100k enums", many(COUNT), LevelByName, Peers::All);
    each!(table, "with::code_point", char, "100k chars", many(COUNT));
    each!(table, "with::uuid", Uuid, "100k UUIDs", many(COUNT));
    each!(table, "with::epoch_millis", SystemTime, "100k times", many(COUNT));

    let numbers = Composed(many(COUNT));
    rows(
        &mut table,
        "serde_as LenI64<Vec<VInt>> on 100k i64",
        &numbers,
        &numbers.0,
        Peers::WithVarints,
    );
    table.print_grid();
}

fn rows<A, T>(table: &mut Table, case: &str, adapted: &A, plain: &T, peers: Peers)
where
    A: PartialEq + Serialize + DeserializeOwned,
    T: Workload,
{
    let mut codecs = T::codecs();
    codecs.retain(|codec| peers == Peers::All || codec.name == "postcard");
    for call in Call::BOTH_WAYS {
        if let Some(contest) =
            Contest::new(table, (case, call), &Buffer::default(), &ours(), adapted)
        {
            contest.against(SERDE, &codecs, plain).row.run();
        }
    }
}
