//! TF-IDF, sparse one-hot columns, and joins of them.

use foldwise::ndarray::{Array2, array};
use foldwise::prelude::*;
use foldwise::sprs::CsMat;
use serde::Deserialize;

use crate::common::{assert_close, assert_error, reference};
use crate::dense;

#[derive(Deserialize)]
struct Reference {
    train: Vec<String>,
    test: Vec<String>,
    tf_idf: Vec<Fit>,
}

#[derive(Deserialize)]
struct Fit {
    min_count: usize,
    ngrams: usize,
    terms: Vec<String>,
    values: Vec<f64>,
}

#[test]
fn tf_idf_matches_scikit_learn() -> Result<()> {
    let Reference { train, test, tf_idf } = reference("sparse");
    for fit in tf_idf {
        let step = TfIdf::new().min_count(fit.min_count).ngrams(fit.ngrams);
        let fitted = step.fit(&Dataset::new(train.clone(), 0..train.len())?)?;
        assert_eq!(fitted.terms(), fit.terms);
        assert_close(&dense(&fitted.transform(&[&train[..], &test].concat())?), &fit.values, 1e-15);
    }
    Ok(())
}

#[test]
fn a_text_counts_by_its_weight() -> Result<()> {
    let data = Dataset::new(vec!["red wine", "rare words", "red red tea"], 0..3)?;
    let (weighted, repeated) = (data.clone().with_weights([1.0, 0.0, 2.0])?, data.select(&[0, 2, 2])?);
    assert_eq!(TfIdf::new().fit(&weighted)?, TfIdf::new().fit(&repeated)?);
    assert_eq!(TfIdf::new().min_count(2).fit(&weighted)?.terms(), ["red", "tea"]);
    assert_error(TfIdf::new().min_count(3).fit(&data), ErrorKind::InvalidSetting, &["lower `min_count`"]);
    assert_error(TfIdf::new().ngrams(0).fit(&data), ErrorKind::InvalidSetting, &["`ngrams` is 0"]);
    Ok(())
}

#[test]
fn a_column_of_texts_is_found_again_by_name() -> Result<()> {
    let texts = Column::categories_with_gaps([Some("red wine"), None, Some("red tea")]);
    let table = Table::new([("price", Column::numbers([9, 1, 3])), ("note", texts)])?;
    let fitted = TfIdf::new().fit(&table.regression("price")?)?;
    assert_eq!(fitted.transform(&table)?, fitted.transform(&vec!["red wine", "", "red tea"])?);
    assert_error(TfIdf::new().fit(&Dataset::new(table, 0..3)?), ErrorKind::InvalidData, &["2 columns"]);
    Ok(())
}

#[test]
fn sparse_one_hot_columns_are_the_dense_ones_without_the_cap() -> Result<()> {
    let x = Array2::from_shape_fn((300, 2), |(row, column)| [row % 130, row * row % 7][column] as f64);
    let (data, new) = (Dataset::new(x, 0..300)?, array![[3.0, 4.0], [500.0, 3.0]]);
    let plain = OneHotEncoder::new();
    for (sparse, expected) in [
        (plain.sparse(), plain.max_categories(1000)),
        (plain.max_categories(100).sparse(), plain),
        (plain.sparse().min_count(3).unseen_as_rare(), plain.min_count(3).unseen_as_rare()),
    ] {
        let ((fitted, output), (reference, expected)) = (sparse.fit_transform(&data)?, expected.fit_transform(&data)?);
        assert_eq!((&dense(output.x()), output.column_names()), (expected.x(), expected.column_names()));
        assert_eq!(dense(&fitted.transform(&new)?), reference.transform(&new)?);
    }
    check_transformer(&plain.sparse(), &data).map(drop)
}

#[test]
fn a_join_is_sparse_wherever_its_sparse_branch_stands() -> Result<()> {
    let data = Dataset::new(array![[7.0f32, 0.0], [4.0, 2.5], [7.0, -1.0]], 0..3)?;
    let hot = || Pipeline::new(Columns::at([0])).then(OneHotEncoder::new().sparse());
    let by_columns = FnStep::new(|x: &CsMat<f64>| x.to_csc());
    let (_, output) =
        Join::new(Columns::at([1]), hot()).and(Columns::at([0])).and(hot().then(by_columns)).fit_transform(&data)?;
    let expected =
        array![[0.0, 0.0, 1.0, 7.0, 0.0, 1.0], [2.5, 1.0, 0.0, 4.0, 1.0, 0.0], [-1.0, 0.0, 1.0, 7.0, 0.0, 1.0]];
    assert_eq!((dense(output.x()), output.x().nnz()), (expected, 11));
    assert_eq!(output.column_names().unwrap()[..4], ["x1", "x0=4", "x0=7", "x0"]);
    Ok(())
}

#[test]
fn a_table_with_texts_and_sparse_categories_scores_as_it_does_dense() -> Result<()> {
    let table = Table::new([
        ("town", Column::categories((0..60).map(|row| format!("t{}", row % 7)))),
        ("note", Column::categories((0..60).map(|row| format!("big{} view{}", row % 3, row % 5)))),
        ("area", Column::numbers((0..60).map(|row| row * row % 11))),
        ("price", Column::numbers((0..60).map(|row| row % 7 + 2 * (row % 3) + row % 4))),
    ])?;
    let data = table.regression("price")?;
    let words = || Pipeline::new(Columns::named(["note"])).then(TfIdf::new());
    let sparse = Join::new(TableEncoder::new().categories(OneHotEncoder::new().sparse()), words());
    let filled = Join::new(TableEncoder::new(), words().then(Densify::new()));
    let scores = cross_val_score(&Pipeline::new(sparse).then(Ridge::new(1.0)), &data, KFold::new(3), Mse)?;
    let expected = cross_val_score(&Pipeline::new(filled).then(Ridge::new(1.0)), &data, KFold::new(3), Mse)?;
    assert_close(scores.values(), expected.values(), 1e-9);
    Ok(())
}
