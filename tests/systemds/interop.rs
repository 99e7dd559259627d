use serde_dataoutput::systemds::MatrixBlock;

#[cfg(feature = "ndarray")]
#[test]
fn ndarray_keeps_its_logical_order() {
    use ndarray::{Array2, s};

    let whole = Array2::from_shape_fn((4, 3), |(row, col)| (row * 3 + col) as f64);
    let slices = [s![1..3, ..], s![..;-1, ..], s![.., 1..], s![2..2, ..]]
        .map(|part| whole.clone().slice_move(part));
    for array in slices.into_iter().chain([whole.clone().reversed_axes(), whole.clone()]) {
        let block = MatrixBlock::try_from(array.clone()).unwrap();
        assert!(
            array.indexed_iter().all(|((row, col), &value)| block.get(row, col) == Some(value))
        );
        assert_eq!(MatrixBlock::try_from(array.view()).unwrap(), block);
        assert_eq!(Array2::try_from(block).unwrap(), array);
    }
}

#[cfg(feature = "sprs")]
#[test]
fn sprs_converts_in_either_order() {
    use sprs::CsMat;

    let csr = CsMat::new((3, 4), vec![0, 2, 2, 3], vec![0, 3, 1], vec![1.0, 2.0, 3.0]);
    let block = MatrixBlock::from_entries(3, 4, [(0, 0, 1.0), (0, 3, 2.0), (2, 1, 3.0)]).unwrap();
    assert_eq!(MatrixBlock::try_from(csr.view()).unwrap(), block);
    assert_eq!(MatrixBlock::try_from(csr.to_csc()).unwrap(), block);
    let lower = MatrixBlock::try_from(csr.slice_outer(1..3)).unwrap();
    assert_eq!(lower.non_zeros().collect::<Vec<_>>(), [(1, 1, 3.0)]);
    assert_eq!(CsMat::try_from(block).unwrap(), csr);
}
