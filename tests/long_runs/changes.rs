//! What a checkpoint notices, and what it takes in its stride.

use std::collections::HashMap;
use std::path::Path;

use foldwise::ndarray::Array2;
use foldwise::prelude::*;

use crate::common::*;
use crate::fixture::{Offset, data, outcome, quietly, scratch, stored_scores};

type Classifier = BoxedEstimator<Array2<f64>, &'static str>;

#[test]
fn changed_code_is_refused_for_every_seed() -> Result<()> {
    let iris = foldwise::datasets::iris().select(&(0..150).step_by(2).collect::<Vec<_>>())?;
    let knn = |k: usize| KnnClassifier::new(k).boxed();
    let tree = |depth: usize, leaf| TreeClassifier::new().max_depth(depth).min_leaf_rows(leaf).boxed();
    let polynomial = |k: usize, degree| Pipeline::new(PolynomialFeatures::new(degree)).then(knn(k)).boxed();
    type Build<'a> = &'a (dyn Fn(usize) -> Classifier + Sync);
    let changes: [[Build<'_>; 2]; 4] = [
        [&knn, &|k| Pipeline::new(StandardScaler::new()).then(knn(k)).boxed()],
        [&|k| polynomial(k, 2), &|k| polynomial(k, 3)],
        [&|depth| tree(depth, 1), &|depth| tree(depth, 5)],
        [&knn, &|depth| tree(depth, 1)],
    ];
    for (seed, [before, after]) in (0..8).flat_map(|seed| changes.map(|change| (seed, change))) {
        let path = scratch("changed");
        let run = |build: Build<'_>| {
            let search = GridSearch::new(1..=5, |&it| build(it), StratifiedKFold::new(4).seed(seed), Accuracy);
            search.checkpoint(&path).fit_without_refit(&iris)
        };
        run(before)?;
        assert_error(run(after), ErrorKind::Storage, &["code has changed"]);
    }
    Ok(())
}

fn offsets(
    path: &Path,
    offsets: impl Candidates<Params = f64>,
    folds: usize,
) -> GridSearch<'static, Array2<f64>, f64, f64, Offset<'static>> {
    GridSearch::new(offsets, |&offset| Offset { offset, on_fit: &quietly }, KFold::new(folds), Mse).checkpoint(path)
}

#[test]
fn a_changed_reported_scorer_is_refused_whether_or_not_it_pools() -> Result<()> {
    for folds in [3, 24] {
        let path = scratch("reported");
        let run = |power: i32| {
            let loss = move |truth: &[f64], predicted: &[f64]| {
                truth.iter().zip(predicted).map(|(a, b)| (a - b).powi(power)).sum()
            };
            offsets(&path, [0.1, 0.2], folds).also_report(FnScorer::new("loss", Goal::Minimize, loss)).fit(&data())
        };
        assert_eq!(outcome(&run(2)?), outcome(&run(2)?));
        assert_error(run(4), ErrorKind::Storage, &["code has changed"]);
    }
    Ok(())
}

#[test]
fn a_change_to_the_leader_alone_is_refused() -> Result<()> {
    let path = scratch("leader");
    let run = |best: f64| {
        let build = |&step: &i32| Offset { offset: if step == 0 { best } else { step.into() }, on_fit: &quietly };
        GridSearch::new(-30..40, build, KFold::new(2), Mse).checkpoint(&path).fit(&data())
    };
    run(0.0)?;
    assert_error(run(0.1), ErrorKind::Storage, &["`0`", "code has changed"]);
    Ok(())
}

#[test]
fn candidates_that_print_alike_are_refused_before_any_fit() -> Result<()> {
    let path = scratch("alike");
    let constant = |value: f64| {
        FnEstimator::new(
            move |_: &Dataset<Array2<f64>, f64>| Ok(value),
            |&value, x: &Array2<f64>| Ok(x.column(0).mapv(|_| value)),
        )
    };
    let search = GridSearch::new([constant(1.0), constant(2.0)], Clone::clone, KFold::new(2), Mse);
    assert_error(search.checkpoint(&path).fit(&data()), ErrorKind::InvalidSetting, &["print as", "plain values"]);
    assert!(!path.exists());

    let drawn = random_grid![5; offset = choice([0.1, 0.2])];
    GridSearch::new(drawn, |p| Offset { offset: p.offset, on_fit: &quietly }, KFold::new(2), Mse)
        .checkpoint(&path)
        .fit(&data())?;
    assert_eq!(stored_scores(&path), 5 * 2);
    Ok(())
}

#[test]
fn rows_that_are_hash_maps_resume() -> Result<()> {
    let path = scratch("maps");
    let run = |last: u8| {
        let row = |row: u8| HashMap::<_, _>::from_iter((0..8).map(|key| (format!("k, {key}}}"), [row, key])));
        let data = Dataset::new([0, 1, 2, last].map(row).to_vec(), [1.0, 2.0, 4.0, 8.0])?;
        GridSearch::new([()], |()| MeanBaseline, KFold::new(2), Mse).checkpoint(&path).fit(&data)
    };
    assert_eq!(outcome(&run(3)?), outcome(&run(3)?));
    assert_error(run(4), ErrorKind::Storage, &["other data"]);
    Ok(())
}

#[test]
fn a_space_filling_search_goes_on_with_more_candidates() -> Result<()> {
    let path = scratch("filling");
    let run = |count| {
        offsets(&path, random_grid![count; offset = uniform(0.0, 1.0)].space_filling().map(|p| p.offset), 2)
            .fit(&data())
    };
    let first = outcome(&run(3)?);
    assert_eq!(run(5)?.candidates().len(), 5);
    assert_eq!((outcome(&run(3)?), stored_scores(&path)), (first, (3 + 5) * 2));
    Ok(())
}
