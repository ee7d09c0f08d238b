//! What weights and the order of rows mean, for every metric.

use foldwise::prelude::*;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::seeded;
use crate::scorers::{self, Scorers, from_votes};

/// Each row's truth, prediction and whole weight.
type Rows<Y, P> = [(Y, P, usize)];

/// Weighted rows score as the rows repeated, in reverse order, do; or both are undefined.
fn assert_weights_repeat_rows<Y: Copy, P: Copy>(
    scorers: Scorers<Y>,
    rows: &Rows<Y, P>,
    unit: f64,
    predictions: fn(&[P]) -> Predictions<Y>,
) {
    let (truth, predicted, weights): (Vec<Y>, Vec<P>, Vec<f64>) =
        rows.iter().map(|&(y, p, weight)| (y, p, weight as f64 * unit)).collect();
    let (repeated_truth, repeated): (Vec<Y>, Vec<P>) =
        rows.iter().rev().flat_map(|&(y, p, weight)| std::iter::repeat_n((y, p), weight)).collect();
    let (predicted, repeated) = (predictions(&predicted), predictions(&repeated));
    for scorer in scorers {
        match (scorer.score(&truth, &predicted, Some(&weights)), scorer.score(&repeated_truth, &repeated, None)) {
            (Ok(a), Ok(b)) => assert!((a - b).abs() <= 1e-12 * b.abs().max(1.0), "{}: {a} and {b}", scorer.name()),
            (a, b) => assert_eq!(a.map_err(|a| a.kind()), b.map_err(|b| b.kind()), "{}", scorer.name()),
        }
    }
}

fn units() -> impl Strategy<Value = f64> {
    prop::sample::select(vec![1.0, 0.1, 1e-300, 1e300])
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn weights_in_any_unit_equal_repeating_rows_of_classes(
        rows in vec((0..3, [0..4_u8, 0..3, 1..3], 0..4_usize), 1..24),
        unit in units(),
    ) {
        assert_weights_repeat_rows(scorers::of_three_classes(), &rows, unit, from_votes);
    }

    #[test]
    fn weights_in_any_unit_equal_repeating_rows_of_quantities(
        rows in vec(((0..9).prop_map(f64::from), 0.1..9.0, 0..4_usize), 1..24),
        unit in units(),
    ) {
        assert_weights_repeat_rows(scorers::of_quantities(), &rows, unit, |predicted| predicted.to_vec().into());
    }
}

#[test]
fn a_class_whose_rows_weigh_nothing_is_not_present() -> Result<()> {
    let (truth, predicted, weights) = (["a", "b", "c"], ["a", "b", "d"], [1.0, 2.0, 0.0]);
    assert_eq!(ConfusionMatrix::weighted(&truth, &predicted, &weights)?.classes(), ["a", "b"]);
    assert_eq!(F1::macro_average().compute_weighted(&truth, &predicted, &weights)?, 1.0);
    Ok(())
}

#[test]
fn a_row_that_weighs_nothing_may_hold_any_value() -> Result<()> {
    for scorer in scorers::of_quantities() {
        let weighted = scorer.compute_weighted(&[1.0, -5.0, 4.0], &[2.0, f64::NAN, 3.0], &[1.0, 0.0, 1.0])?;
        assert_eq!(weighted, scorer.compute(&[1.0, 4.0], &[2.0, 3.0])?, "{}", scorer.name());
    }
    Ok(())
}

#[test]
fn a_dominant_row_does_not_swallow_the_others() -> Result<()> {
    let (truth, predicted, weights) = ([1, 0, 0], [1, 0, 1], [1e30, 3.0, 1.0]);
    assert_eq!(ConfusionMatrix::weighted(&truth, &predicted, &weights)?.of(&1).specificity()?, 0.75);
    // (1e30 * 3 - 1 * 0) / sqrt(1e30 * 4 * 1e30 * 3)
    let mcc = Mcc.compute_weighted(&truth, &predicted, &weights)?;
    assert!((mcc - 0.75_f64.sqrt()).abs() < 1e-15, "{mcc}");
    Ok(())
}

#[test]
fn a_dominant_mistake_does_not_swallow_the_true_negatives() -> Result<()> {
    for (truth, predicted) in [([0, 0], [1, 0]), ([1, 0], [0, 0])] {
        assert_eq!(ConfusionMatrix::weighted(&truth, &predicted, &[1e30, 3.0])?.of(&1).true_negatives, 3.0);
    }
    Ok(())
}

#[test]
fn weights_add_up_without_drift() -> Result<()> {
    let total = |weights: &[f64]| ConfusionMatrix::weighted(&vec![0; weights.len()], &vec![0; weights.len()], weights);
    // Plain sums give 99.9999999999986 and 1e16.
    assert_eq!(total(&[0.1; 1000])?.total(), 100.0);
    assert_eq!(total(&[1.0, 1e16, 1.0, 1.0, 1.0])?.total(), 1e16 + 4.0);
    Ok(())
}

#[test]
fn perfect_predictions_score_exactly_1_whatever_the_weights() -> Result<()> {
    let (labels, weights): (Vec<i32>, Vec<f64>) = (0..1000).map(|row| (row % 7, 0.1 + f64::from(row) / 3.0)).collect();
    let scorers: [&dyn Scorer<i32>; 5] = [&Accuracy, &BalancedAccuracy, &Mcc, &CohenKappa, &F1::weighted_average()];
    for scorer in scorers {
        assert_eq!(scorer.compute_weighted(&labels, &labels, &weights)?, 1.0, "{}", scorer.name());
    }
    Ok(())
}
