//! Predictions for thousands of classes are kept in little memory, and still scored.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldwise::ErrorKind::{Custom, TooLarge};
use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;

use crate::common::{assert_close, assert_error, column};

/// Their square is just past the size from which tables are not kept in full.
const CLASSES: usize = 4100;

/// Two rows a class, side by side on a line.
fn pairs() -> Result<Dataset<Array2<f64>, usize>> {
    let rows = 0..2 * CLASSES;
    Dataset::new(column(rows.clone().map(|row| (row / 2 * 10 + row % 2) as f64)), rows.map(|row| row / 2))
}

fn even_and_odd() -> PredefinedSplit {
    PredefinedSplit::new((0..2 * CLASSES as i64).map(|row| row % 2 - 1))
}

#[test]
fn mostly_zero_probabilities_are_all_kept() -> Result<()> {
    let (train, test) = train_test_split(pairs()?, even_and_odd())?;
    let verdict = test.evaluate(&KnnClassifier::new(2).fit(&train)?)?;
    let held_out = cross_validate(&KnnClassifier::new(2), &pairs()?, even_and_odd())?;
    // Each row's class shares the vote with the next one; the last, with the one before.
    let cases: [(&dyn Scorer<usize>, f64); 4] =
        [(&Accuracy, 1.0), (&LogLoss, 2f64.ln()), (&Brier, 0.5), (&RocAuc::of(7), 1.0 - 0.5 / 4099.0)];
    for (scorer, expected) in cases {
        assert_close(&[verdict.score(scorer)?, held_out.score(scorer)?], &[expected; 2], 1e-12);
    }
    assert_eq!(held_out.probabilities()?.of(&7).to_vec()[5..9], [0.0, 0.5, 0.5, 0.0]);
    Ok(())
}

/// Gives the class that a row's place on the line says a probability of a half, and spreads the rest.
#[derive(Default)]
struct Softmax {
    most_rows: AtomicUsize,
    fails: bool,
}

impl Model<Array2<f64>, usize> for Softmax {
    fn predict(&self, x: &Array2<f64>) -> Result<Array1<usize>> {
        Ok(x.iter().map(|&place| place as usize / 10).collect())
    }

    fn predict_proba(&self, x: &Array2<f64>) -> Result<Probabilities<usize>> {
        if self.fails {
            return Err(Error::custom("out of memory"));
        }
        self.most_rows.fetch_max(x.nrows(), Relaxed);
        let mut values = Array2::from_elem((x.nrows(), CLASSES), 0.5 / (CLASSES - 1) as f64);
        self.predict(x)?.iter().enumerate().for_each(|(row, &class)| values[[row, class]] = 0.5);
        Probabilities::new(0..CLASSES, values)
    }
}

#[test]
fn full_probabilities_are_predicted_in_chunks_and_kept_as_far_as_the_losses_need() -> Result<()> {
    let (model, test) = (Softmax::default(), || Ok::<_, Error>(train_test_split(pairs()?, even_and_odd())?.1));
    let verdict = test()?.evaluate(&model)?;
    assert!(model.most_rows.load(Relaxed) <= 256);
    let scores = [verdict.score(LogLoss)?, verdict.score(Brier)?, verdict.score(TopKAccuracy::new(1))?];
    assert_close(&scores, &[2f64.ln(), 0.25 + 0.25 / 4099.0, 1.0], 1e-12);
    assert_error(verdict.score(RocAuc::of(7)), TooLarge, &["evaluate_in_full"]);
    assert_error(LogLoss.score(&vec![0; CLASSES], verdict.all_predictions(), None), TooLarge, &[]);
    assert_eq!(test()?.evaluate_in_full(&model)?.score(RocAuc::of(7))?, 1.0);
    Ok(())
}

#[test]
fn probabilities_that_fail_do_not_cost_the_test_set() -> Result<()> {
    for splitter in [&even_and_odd() as &dyn Splitter<_, _>, &HoldOut::rows(5)] {
        let verdict =
            train_test_split(pairs()?, splitter)?.1.evaluate(&Softmax { fails: true, ..Softmax::default() })?;
        assert_eq!(verdict.score(Accuracy)?, 1.0);
        assert_error(verdict.score(LogLoss), Custom, &["out of memory"]);
        assert_error(verdict.score(RocAuc::of(7)), Custom, &["out of memory"]);
    }
    Ok(())
}

#[test]
fn trees_and_the_baseline_give_the_same_probabilities_in_chunks_as_row_by_row() -> Result<()> {
    let data = pairs()?.select(&Vec::from_iter(0..600))?;
    let (tree, baseline) = (TreeClassifier::new().fit(&data)?, MostFrequentBaseline.fit(&data)?);
    for model in [&tree as &dyn Model<_, usize>, &baseline] {
        let all = model.predict_all(data.x(), Wants::PROBABILITIES)?;
        for row in [0, 199, 200, 599] {
            let alone = model.predict_proba(data.select(&[row])?.x())?;
            assert_eq!(all.probabilities()?.values().row(row), alone.values().row(0));
        }
    }
    Ok(())
}

#[test]
fn a_fold_that_lacks_a_class_is_cut_down_like_the_rest() -> Result<()> {
    /// Gives each class up to the highest in training a probability, which differs from row to row.
    struct Uneven(usize);

    impl Estimator<Vec<usize>, usize> for Uneven {
        type Model = Self;

        fn fit(&self, train: &Dataset<Vec<usize>, usize>) -> Result<Self> {
            Ok(Self(train.y().iter().max().unwrap() + 1))
        }
    }

    impl Model<Vec<usize>, usize> for Uneven {
        fn predict(&self, x: &Vec<usize>) -> Result<Array1<usize>> {
            Ok(Array1::zeros(x.len()))
        }

        fn predict_proba(&self, x: &Vec<usize>) -> Result<Probabilities<usize>> {
            Probabilities::new(
                0..self.0,
                Array2::from_shape_fn((x.len(), self.0), |(row, class)| chance(x[row], class, self.0)),
            )
        }
    }
    fn chance(row: usize, class: usize, classes: usize) -> f64 {
        if class < classes {
            (2 * ((row + class) % classes) + 2) as f64 / (classes * (classes + 1)) as f64
        } else {
            0.0
        }
    }
    // Tables of so many rows are cut down from 256 classes on, and the fold that tests row 0 has 255.
    let rows = 65_538;
    let data = Dataset::new(Vec::from_iter(0..rows), (0..rows).map(|row| if row == 0 { 255 } else { row % 255 }))?;
    let brier = cross_validate(&Uneven(0), &data, KFold::new(2).in_order())?.score(Brier)?;
    let squares = [255, 256].map(|classes| (0..classes).map(|it| chance(0, it, classes).powi(2)).sum::<f64>());
    let loss = |row: usize, fold: usize| 1.0 - 2.0 * chance(row, data.y()[row], 255 + fold) + squares[fold];
    let total: f64 = (0..rows).map(|row| loss(row, 2 * row / rows)).sum();
    assert_close(&[brier], &[total / rows as f64], 1e-10);
    Ok(())
}
