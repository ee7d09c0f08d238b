use foldwise::ndarray::Array1;
use foldwise::prelude::*;

use crate::common::{Noise, assert_close, assert_error};
use crate::simulation::{draw, true_score};
use crate::{Echo, bounds, stored};

/// Locks away every row but the first.
fn locked<Y: Target>(data: Dataset<Vec<Y>, Y>) -> TestSet<Vec<Y>, Y> {
    let mut splits = Splits::new(data.len());
    splits.push_complement(1..data.len());
    train_test_split(data, splits).unwrap().1
}

/// A training row, and then rows of class `true` that [`Echo`] gets right and wrong.
fn hits(right: usize, wrong: usize) -> Dataset<Vec<bool>, bool> {
    Dataset::new([vec![true; 1 + right], vec![false; wrong]].concat(), vec![true; 1 + right + wrong]).unwrap()
}

struct Opposite;

impl Model<Vec<bool>, bool> for Opposite {
    fn predict(&self, x: &Vec<bool>) -> Result<Array1<bool>> {
        Ok(x.iter().map(|x| !x).collect())
    }
}

#[test]
fn wilson_intervals_match_scipy() {
    for (successes, trials, level, low, high) in stored::<Vec<(usize, usize, f64, f64, f64)>>("/wilson") {
        assert_close(&bounds(wilson_interval(successes, trials, level)), &[low, high], 1e-10);
    }
    assert_error(wilson_interval(0, 0, 0.95), ErrorKind::InvalidData, &["0 trials"]);
    assert_error(wilson_interval(5, 3, 0.95), ErrorKind::InvalidData, &["successes first"]);
}

#[test]
fn a_proportion_gets_wilson_on_its_own_trials() {
    let verdict = locked(hits(45, 5)).evaluate(&Echo).unwrap();
    assert_eq!(
        verdict.interval(Accuracy, 0.95).unwrap().to_string(),
        "accuracy 0.900, 95% interval 0.786 to 0.957 (Wilson, 45 of 50, no new fits)\n  covers this fitted model's score on new data"
    );
    assert_eq!(bounds(verdict.interval(Precision::of(true), 0.9)), bounds(wilson_interval(45, 45, 0.9)));
}

#[test]
fn groups_and_weights_get_the_bootstrap_and_times_need_blocks() {
    let interval = |data: Result<_>| locked(data.unwrap()).evaluate(&Echo).unwrap().interval(Accuracy, 0.9);
    let by_tens = || (0..61usize).map(|row| row.div_ceil(10));
    let grouped = interval(hits(40, 20).with_groups(by_tens())).unwrap();
    assert!(grouped.low() < 0.4 && grouped.to_string().contains("1999 draws of 6 groups"), "{grouped}");
    assert_eq!(bounds(interval(hits(60, 0).with_groups(by_tens()))), bounds(wilson_interval(6, 6, 0.9)));
    let weighted = interval(hits(10, 10).with_weights((0..21).map(|row| if row <= 10 { 3.0 } else { 1.0 }))).unwrap();
    assert!(weighted.to_string().starts_with("weighted accuracy 0.750") && weighted.to_string().contains("BCa"));

    let timed = locked(hits(20, 10).with_times(0..31).unwrap()).evaluate(&Echo).unwrap();
    assert_error(timed.interval(Accuracy, 0.9), ErrorKind::Unsupported, &["blocks"]);
    let in_blocks = Resampling::new().draws(199).blocks(5).score_interval(&timed, Accuracy, 0.9).unwrap();
    assert!(in_blocks.to_string().contains("30 times in blocks of 5"));
}

#[test]
fn a_rare_class_needs_strata() {
    let y: Vec<u8> = (0..21).map(|row| u8::from(row > 18)).collect();
    let verdict = locked(Dataset::new(y.clone(), y).unwrap()).evaluate(&Echo).unwrap();
    assert_error(verdict.interval(F1::of(1), 0.9), ErrorKind::Undefined, &["draw ", ".strata(verdict.truth())"]);
    assert!(Resampling::new().draws(99).strata(verdict.truth()).score_interval(&verdict, F1::of(1), 0.9).is_ok());
}

#[test]
fn the_bootstrap_covers_a_fitted_models_error() {
    let noise = &mut Noise(5);
    let model = LinearRegression::new().fit(&draw::<f64>(50, noise)).unwrap();
    let truth = true_score(&model, noise);
    let covers = |&seed: &u64| {
        let verdict = train_test_split(draw(41, noise), HoldOut::rows(40)).unwrap().1.evaluate(&model).unwrap();
        Resampling::new().draws(99).seed(seed).score_interval(&verdict, Mse, 0.8).unwrap().contains(truth)
    };
    let covered = (0..80).filter(covers).count();
    assert!((54..=73).contains(&covered), "{covered}");
}

#[test]
fn mcnemar_matches_scipys_binomial_test() {
    for (right, wrong, p_value) in stored::<Vec<(usize, usize, f64)>>("/mcnemar") {
        let verdicts = locked(hits(right, wrong)).evaluate_all(&[&Echo, &Opposite]).unwrap();
        let test = mcnemar(&verdicts[0], &verdicts[1]).unwrap();
        assert_eq!(test.disagreements(), (right, wrong));
        assert_close(&[test.p_value()], &[p_value], 1e-10);
        assert_eq!(mcnemar(&verdicts[0], &verdicts[0]).unwrap().p_value(), 1.0);
    }
}

#[test]
fn mcnemar_refuses_other_rows_and_dependent_rows() {
    let verdict = |data| locked(data).evaluate(&Echo).unwrap();
    assert_error(mcnemar(&verdict(hits(2, 1)), &verdict(hits(2, 2))), ErrorKind::InvalidData, &["evaluate_all"]);
    let data = hits(2, 1);
    let cases = [
        ("groups", data.clone().with_groups(0..4)),
        ("times", data.clone().with_times(0..4)),
        ("weights", data.clone().with_weights([2.0; 4])),
        ("copies", data.select(&[0, 1, 1])),
    ];
    for (role, data) in cases {
        let verdict = verdict(data.unwrap());
        assert_error(mcnemar(&verdict, &verdict), ErrorKind::Unsupported, &[&format!("have {role}")]);
    }
}
