use foldwise::ndarray::{Array2, ShapeBuilder, array, s};
use foldwise::prelude::*;

use crate::common::*;

#[test]
fn unequal_lengths_are_refused_with_both() {
    assert_error(Dataset::new(column([1.0, 2.0]), [1, 2, 3]), ErrorKind::InvalidData, &["2 rows", "y has 3"]);
    assert_error(Dataset::new(column([1.0, 2.0]), [1]), ErrorKind::InvalidData, &["2 rows", "y has 1"]);
    let data = Dataset::new(column([1.0, 2.0]), [1, 2]).unwrap();
    assert_error(data.clone().with_groups([1]), ErrorKind::InvalidData, &["groups has 1"]);
    assert_error(data.clone().with_times([1, 2, 3]), ErrorKind::InvalidData, &["times has 3"]);
    assert_error(data.with_column_names(["a", "b"]), ErrorKind::InvalidData, &["1 columns", "2 names"]);
}

#[test]
fn an_endless_target_is_refused() {
    assert_error(Dataset::new(vec!['a'], std::iter::repeat(0)), ErrorKind::InvalidData, &["at least"]);
}

#[test]
fn no_rows_are_refused() {
    assert_error(Dataset::new(Array2::<f64>::zeros((0, 3)), [0; 0]), ErrorKind::InvalidData, &["no rows"]);
    let data = Dataset::new(vec!['a'], [0]).unwrap();
    assert_error(data.select(&[]), ErrorKind::InvalidData, &["no rows"]);
    assert_error(data.select(&[1]), ErrorKind::InvalidData, &["row 1 is out of range"]);
}

#[test]
fn bad_weights_are_refused_with_their_row() {
    let data = Dataset::new(vec!['a', 'b'], [0, 1]).unwrap();
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        assert_error(data.clone().with_weights([1.0, bad]), ErrorKind::InvalidData, &["row 1", &bad.to_string()]);
    }
    assert_error(data.clone().with_weights([0.0, 0.0]), ErrorKind::InvalidData, &["every weight is 0"]);
    assert_error(data.with_weights([f64::MAX, f64::MAX]), ErrorKind::InvalidData, &["overflows"]);
}

#[test]
fn all_that_belongs_to_a_row_is_sliced_with_it() -> Result<()> {
    let data = Dataset::new(vec!["a", "b", "c", "d"], [10, 11, 12, 13])?
        .with_groups(["z", "y", "z", "x"])?
        .with_times([5, 6, 7, 8])?
        .with_weights([0.5, 1.5, 2.5, 3.5])?;
    let part = data.select(&[3, 0, 1])?.select(&[0, 2])?;
    assert_eq!((part.x(), part.y()), (&vec!["d", "b"], &[13, 11][..]));
    assert_eq!(part.groups(), Some(&[0, 1][..]));
    assert_eq!(part.times(), Some(&[8, 6][..]));
    assert_eq!(part.weights(), Some(&[3.5, 1.5][..]));
    assert_eq!([0, 1, 2].map(|position| part.row_number(position)), [Some(3), Some(1), None]);
    Ok(())
}

#[test]
fn arrays_give_the_same_rows_in_any_memory_order() -> Result<()> {
    let value = |(row, column): (usize, usize)| (10 * row + column) as f64;
    let padded = Array2::from_shape_fn((4, 3), value);
    let layouts = [
        Dataset::new(Array2::from_shape_fn((4, 2), value), 0..4)?,
        Dataset::new(Array2::from_shape_fn((4, 2).f(), value), 0..4)?,
        Dataset::new(padded.slice(s![.., ..2]), 0..4)?,
        Dataset::new(padded.slice_move(s![.., ..2]), 0..4)?,
    ];
    for data in layouts {
        assert_eq!(data.select(&[2, 3, 0, 0])?.x(), array![[20.0, 21.0], [30.0, 31.0], [0.0, 1.0], [0.0, 1.0]]);
    }
    Ok(())
}

#[test]
fn probabilities_must_be_a_distribution_over_distinct_classes() {
    let refused = |classes: &[u8], values, part| {
        assert_error(Probabilities::new(classes.to_vec(), values), ErrorKind::InvalidOutput, &[part]);
    };
    refused(&[0, 1], array![[0.5, 0.5], [0.5, 0.6]], "row 1");
    refused(&[0, 1], array![[1.5, -0.5]], "row 0");
    refused(&[0, 1], array![[f64::NAN, 1.0]], "row 0");
    refused(&[1, 1], array![[0.5, 0.5]], "listed twice");
    refused(&[0, 1, 2], array![[0.5, 0.5]], "3 classes but 2 columns");
}

#[test]
fn predictions_from_a_sliced_array_keep_only_its_values() -> Result<()> {
    assert_eq!(Predictions::from(array![1, 2, 3, 4].slice_move(s![1..3])).labels()?, [2, 3]);
    assert_eq!(Predictions::from(array![1, 2, 3, 4].slice_move(s![..;-2])).labels()?, [4, 2]);
    Ok(())
}

#[test]
fn the_sample_data_match_their_published_summaries() {
    use foldwise::datasets::{breast_cancer, diabetes, iris, ironslag};
    assert_close(&iris().x().mean_axis(foldwise::ndarray::Axis(0)).unwrap(), &[5.843, 3.057, 3.758, 1.199], 1e-4);
    assert_eq!(breast_cancer().y().iter().filter(|&&class| class == "malignant").count(), 212);
    assert_eq!(breast_cancer().column_names().unwrap()[27], "worst concave points");
    assert_eq!((diabetes().x().dim(), ironslag().x().dim()), ((442, 10), (53, 1)));
}

#[test]
fn endless_column_names_are_refused() {
    let data = Dataset::new(column([1.0, 2.0]), [1, 2]).unwrap();
    assert_error(data.with_column_names(std::iter::repeat("")), ErrorKind::InvalidData, &["at least"]);
}
