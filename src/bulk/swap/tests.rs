//! Every routine that this processor can run, against plain safe code, at each length and alignment.

use alloc::vec::Vec;
use core::mem::MaybeUninit;

type Routine = fn(&[u8], &mut [MaybeUninit<u8>]);

fn agree(routine: Routine, width: usize, shortest: usize, expected: impl Fn(&[u8]) -> Vec<u8>) {
    const GUARD: u8 = 0xa5;
    let mut random = fastrand::Rng::with_seed(width as u64);
    for len in (shortest..700).step_by(width) {
        let (from_skew, to_skew) = (random.usize(..64), random.usize(..64));
        let from: Vec<u8> = (0..from_skew + len).map(|_| random.u8(..) * random.u8(..2)).collect();
        let mut to = alloc::vec![MaybeUninit::new(GUARD); to_skew + len + 64];
        routine(&from[from_skew..], &mut to[to_skew..][..len]);
        // SAFETY: `to` began initialised, and no routine stores uninitialised bytes.
        let to: Vec<u8> = to.iter().map(|byte| unsafe { byte.assume_init() }).collect();
        assert_eq!(
            to[to_skew..][..len],
            expected(&from[from_skew..]),
            "{len} bytes of width {width}"
        );
        assert!(to[..to_skew].iter().chain(&to[to_skew + len..]).all(|&byte| byte == GUARD));
    }
}

macro_rules! vector_routines_agree {
    ($width:expr, $expected:expr, $($feature:tt => $routine:expr),*) => {$(
        #[cfg(all(target_arch = "x86_64", feature = "std"))]
        if std::is_x86_feature_detected!($feature) {
            // SAFETY: the processor has the feature.
            agree(|from, to| unsafe { $routine(from, to) }, $width, super::SHORT, $expected);
        }
    )*};
}

fn reversals_agree<const WIDTH: usize>() {
    let expected =
        |from: &[u8]| from.chunks(WIDTH).flat_map(|group| group.iter().rev().copied()).collect();
    agree(|from, to| super::copy(from, to, WIDTH), WIDTH, 0, expected);
    agree(super::portable_reverse::<WIDTH>, WIDTH, 0, expected);
    vector_routines_agree!(WIDTH, expected,
        "avx2" => super::x86::reverse_avx2::<WIDTH>, "avx512bw" => super::x86::reverse_avx512::<WIDTH>);
}

#[test]
fn groups_are_reversed() {
    agree(|from, to| super::copy(from, to, 1), 1, 0, <[u8]>::to_vec);
    reversals_agree::<2>();
    reversals_agree::<4>();
    reversals_agree::<8>();
    reversals_agree::<16>();
}

#[test]
fn any_byte_but_zero_is_true() {
    let expected = |from: &[u8]| from.iter().map(|&byte| u8::from(byte != 0)).collect();
    agree(super::copy_booleans, 1, 0, expected);
    agree(super::portable_booleans, 1, 0, expected);
    vector_routines_agree!(1, expected,
        "avx2" => super::x86::booleans_avx2, "avx512bw" => super::x86::booleans_avx512);
}
