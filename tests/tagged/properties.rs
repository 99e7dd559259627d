//! Seeded random values.

use std::collections::BTreeMap;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::{Deserialize, Serialize};
use serde_dataoutput::{Config, explain, tagged, tagged::Tagged};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Tree {
    Leaf,
    Signed(i128),
    Unsigned(u64),
    Text(String),
    Numbers(Vec<i32>),
    Maybe(Option<Option<Box<Tree>>>),
    Fields { named: BTreeMap<String, Tree>, keyed: BTreeMap<Tree, ()> },
}

fn trees() -> impl Strategy<Value = Tree> {
    let leaf = prop_oneof![
        Just(Tree::Leaf),
        (any::<i128>(), 0..128).prop_map(|(bits, shift)| Tree::Signed(bits >> shift)),
        (any::<u64>(), 0..64).prop_map(|(bits, shift)| Tree::Unsigned(bits >> shift)),
        "(?s).{0,40}".prop_map(Tree::Text),
        vec(any::<i32>(), 0..130).prop_map(Tree::Numbers),
    ];
    leaf.prop_recursive(3, 60, 30, |tree| {
        prop_oneof![
            proptest::option::of(proptest::option::of(tree.clone().prop_map(Box::new)))
                .prop_map(Tree::Maybe),
            (btree_map("[a-k]{0,2}", tree.clone(), 0..70), btree_map(tree, Just(()), 0..3))
                .prop_map(|(named, keyed)| Tree::Fields { named, keyed }),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn trees_round_trip(tree in trees(), little_endian: bool) {
        let config = Config::new().little_endian(little_endian);
        let bytes = config.to_vec(&Tagged(&tree)).unwrap();
        prop_assert_eq!(&config.from_slice::<Tagged<Tree>>(&bytes).unwrap().0, &tree);
        let bytes = tagged::to_vec_checked(&tree).unwrap();
        prop_assert!(explain::<Tagged<Tree>>(&bytes).error().is_none());
    }
}
