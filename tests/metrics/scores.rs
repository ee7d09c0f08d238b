//! Metrics of probabilities and decision scores, against arithmetic on paper.

use foldwise::ErrorKind::Undefined;
use foldwise::ndarray::array;
use foldwise::prelude::*;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::{assert_close, assert_error, column, seeded};

#[test]
fn tied_scores_count_as_one_threshold() -> Result<()> {
    let (truth, scores) = ([0, 1, 0, 1, 1], [0.2, 0.2, 0.6, 0.6, 0.9]);
    assert_eq!(RocAuc::of(1).compute(&truth, &scores)?, 2.0 / 3.0);
    assert_close([&AveragePrecision::of(1).compute(&truth, &scores)?], [&(34.0 / 45.0)], 1e-15);
    Ok(())
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn auc_is_the_share_of_pairs_in_order(
        rows in vec(
            (any::<bool>(), prop::sample::select(vec![f64::MIN, -2.0, -5e-324, -0.0, 0.0, 5e-324, 0.5, f64::MAX])),
            2..30,
        ),
    ) {
        let (truth, scores): (Vec<bool>, Vec<f64>) = rows.iter().copied().collect();
        let side = |positive: bool| rows.iter().filter(move |row| row.0 == positive).map(|row| row.1);
        let credit = |high: f64, low: f64| if high == low { 0.5 } else { f64::from(high > low) };
        let pairs: Vec<f64> = side(true).flat_map(|high| side(false).map(move |low| credit(high, low))).collect();
        let expected = (!pairs.is_empty()).then(|| pairs.iter().sum::<f64>() / pairs.len() as f64);
        prop_assert_eq!(RocAuc::of(true).compute(&truth, &scores).ok(), expected);
    }
}

#[test]
fn auc_is_exact_on_enough_rows_to_sort_in_parallel() -> Result<()> {
    // The k-th of m odd rows outranks k even ones, so the AUC is (m + 1) / 2m.
    let (truth, scores): (Vec<i32>, Vec<f64>) = (0..140_000).map(|row| (row % 2, f64::from(row))).collect();
    assert_eq!(RocAuc::of(1).compute(&truth, &scores)?, 70_001.0 / 140_000.0);
    Ok(())
}

#[test]
fn thresholds_are_the_scores_whatever_their_sign() -> Result<()> {
    let curve = RocCurve::new(&1, &[0, 1, 0, 1], &[-3.5, 2.0, 0.0, -1e-300])?;
    assert_eq!(curve.thresholds(), [f64::INFINITY, 2.0, 0.0, -1e-300, -3.5]);
    Ok(())
}

#[test]
fn ranking_needs_both_classes() {
    assert_error(RocAuc::of(1).compute(&[0, 0], &[0.1, 0.2]), Undefined, &["no row is of class 1", "stratified"]);
    assert_error(AveragePrecision::of(1).compute(&[1, 1], &[0.1, 0.2]), Undefined, &["every row is of class 1"]);
    assert_error(RocCurve::weighted(&1, &[0, 1], &[0.1, 0.2], &[1.0, 0.0]), Undefined, &["no row is of class 1"]);
}

#[test]
fn decision_scores_are_ranked_if_there_are_no_probabilities() -> Result<()> {
    let (truth, margins) = ([0, 1, 0, 1], DecisionScores::binary(0, 1, [-4.0, -2.0, 3.0, 9.0])?);
    let predicted = Predictions::from(margins.clone());
    assert_eq!(RocAuc::of(0).score(&truth, &predicted, None)?, 0.75);
    assert_eq!(RocAuc::one_vs_one().score(&truth, &predicted, None)?, 0.75);
    assert_eq!(TopKAccuracy::new(1).score(&truth, &predicted, None)?, 0.5);

    let flat = Probabilities::new([0, 1], vec![[0.5; 2]; 4].into())?;
    assert_eq!(RocAuc::of(1).score(&truth, &Predictions::new(None, Some(flat), Some(margins)), None)?, 0.5);
    Ok(())
}

#[test]
fn a_class_that_training_never_saw_has_probability_0() -> Result<()> {
    let (truth, table) = (['a', 'b', 'c'], Probabilities::new(['a', 'c'], array![[1.0, 0.0], [0.5, 0.5], [0.0, 1.0]])?);
    assert_close([&LogLoss.compute(&truth, &table)?], [&(52.0 * 2f64.ln() / 3.0)], 1e-15);
    assert_eq!(Brier.compute(&truth, &table)?, 1.5 / 3.0);
    assert_eq!(TopKAccuracy::new(usize::MAX).compute(&truth, &table)?, 2.0 / 3.0);
    assert_eq!(RocAuc::of('b').score(&truth, &table.clone().into(), None)?, 0.5);
    assert_close([&RocAuc::one_vs_rest().compute(&truth, &table)?], [&(2.5 / 3.0)], 1e-15);
    assert_close([&AveragePrecision::macro_average().compute(&truth, &table)?], [&(7.0 / 9.0)], 1e-15);
    Ok(())
}

#[test]
fn an_average_auc_skips_classes_that_are_not_true() -> Result<()> {
    let table = Probabilities::new([0, 1, 2], array![[0.5, 0.1, 0.4], [0.1, 0.2, 0.7]])?;
    assert_eq!(RocAuc::one_vs_rest().compute(&[0, 1], &table)?, 1.0);
    assert_error(RocAuc::one_vs_rest().compute(&[1, 1], &table), Undefined, &["one class", "stratified"]);
    Ok(())
}

#[test]
fn classes_tied_for_the_last_places_share_them() -> Result<()> {
    let table = Probabilities::new([0, 1, 2, 3], array![[0.2, 0.4, 0.2, 0.2]])?;
    for class in [0, 2, 3] {
        assert_eq!(TopKAccuracy::new(3).compute(&[class], &table)?, 2.0 / 3.0);
    }
    Ok(())
}

#[test]
fn a_probability_on_an_edge_goes_to_the_lower_bin() -> Result<()> {
    let edges: Vec<f64> = (0..=100).map(|edge| f64::from(edge) / 100.0).collect();
    let curve = CalibrationCurve::new(&1, &[1; 101], &edges, CalibrationBins::Uniform(100))?;
    assert_eq!(curve.predicted()[1..], edges[2..]);
    assert_eq!(curve.shares()[..2], [2.0 / 101.0, 1.0 / 101.0]);
    Ok(())
}

#[test]
fn quantile_bins_hold_equal_weight() -> Result<()> {
    let (truth, probabilities, weights) = ([0, 1, 0, 1], [0.1, 0.2, 0.3, 0.4], [0.3, 0.1, 0.1, 0.1]);
    let curve = CalibrationCurve::weighted(&1, &truth, &probabilities, &weights, CalibrationBins::Quantile(2))?;
    assert_close(curve.shares(), &[0.5, 0.5], 1e-15);
    assert_close(curve.observed(), &[0.0, 2.0 / 3.0], 1e-15);
    Ok(())
}

#[test]
fn a_last_row_of_next_to_no_weight_gets_no_extra_bin() -> Result<()> {
    let (probabilities, weights) = ([0.1, 0.2, 0.3], [1.0, 1.0, 1e-30]);
    let curve = CalibrationCurve::weighted(&1, &[0, 1, 1], &probabilities, &weights, CalibrationBins::Quantile(2))?;
    assert_eq!(curve.shares(), [0.5, 0.5]);
    Ok(())
}

#[test]
fn log_loss_clips_certainty_too() -> Result<()> {
    // -ln(1 - ε) is ε, to first order.
    assert_close([&(LogLoss::of(1).compute(&[1], &[1.0])? / f64::EPSILON)], [&1.0], 1e-12);
    Ok(())
}

#[test]
fn any_number_of_bins_costs_no_memory() -> Result<()> {
    for bins in [CalibrationBins::Uniform(usize::MAX), CalibrationBins::Quantile(usize::MAX)] {
        assert_eq!(CalibrationCurve::new(&1, &[1, 0], &[0.75, 0.25], bins)?.predicted(), [0.25, 0.75]);
    }
    Ok(())
}

#[test]
fn quantile_bins_of_the_two_classes_mirror_each_other() -> Result<()> {
    let (truth, bins) = ([0, 1, 1, 1, 1, 1, 1, 1, 1, 0], CalibrationBins::Quantile(5));
    let one_low: Vec<f64> = (0..10).map(|row| if row == 0 { 0.1 } else { 0.9 }).collect();
    // The second list has ties whose middle is on an edge.
    for of_1 in [one_low, vec![0.1, 0.2, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]] {
        let of_0: Vec<f64> = of_1.iter().map(|p| 1.0 - p).collect();
        let (one, zero) =
            (CalibrationCurve::new(&1, &truth, &of_1, bins)?, CalibrationCurve::new(&0, &truth, &of_0, bins)?);
        assert!(one.shares().len() > 1);
        assert_close(one.shares(), zero.shares().iter().rev(), 1e-15);
    }
    Ok(())
}

#[test]
fn probabilities_that_round_to_1_are_ranked_by_the_decision_scores() -> Result<()> {
    let model = LogisticRegression::new(1.0).fit(&Dataset::new(column([-2.0, -1.0, 1.0, 2.0]), [0, 0, 1, 1])?)?;
    let far = Dataset::new(column([60.0, 70.0, 80.0, 90.0, 0.0]), [0, 0, 1, 1, 0])?;
    let (_, test) = train_test_split(far, PredefinedSplit::from_pairs([(vec![4], vec![0, 1, 2, 3])]))?;
    let verdict = test.evaluate(&model)?;
    assert_eq!(verdict.all_predictions().probabilities()?.of(&1), array![1.0, 1.0, 1.0, 1.0]);
    for class in [0, 1] {
        assert_eq!([verdict.score(RocAuc::of(class))?, verdict.score(AveragePrecision::of(class))?], [1.0; 2]);
        assert_eq!(
            [verdict.roc_curve(&class)?.auc(), verdict.precision_recall_curve(&class)?.average_precision()],
            [1.0; 2]
        );
    }
    assert_eq!(verdict.score(RocAuc::one_vs_one())?, 1.0);
    assert_eq!(verdict.roc_curve(&1)?.thresholds(), [f64::INFINITY, 1.0, 1.0, 1.0, 1.0]);
    Ok(())
}

#[test]
fn probabilities_that_round_to_0_keep_their_order_in_a_shortlist() -> Result<()> {
    let table = Probabilities::new([0, 1, 2], array![[0.0, 0.0, 1.0]])?;
    let predicted =
        Predictions::new(None, Some(table), Some(DecisionScores::new([0, 1, 2], array![[-800.0, -900.0, 800.0]])?));
    assert_eq!([0, 1].map(|class| TopKAccuracy::new(2).score(&[class], &predicted, None).ok()), [Some(1.0), Some(0.0)]);
    Ok(())
}
