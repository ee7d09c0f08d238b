//! Metrics of predicted classes, against arithmetic on paper.

use std::collections::BTreeSet;

use foldwise::ErrorKind::{TooLarge, Undefined};
use foldwise::prelude::*;

use crate::common::assert_error;
use crate::scorers;

/// TP 120, FN 60, FP 40, TN 780.
fn textbook() -> (Vec<bool>, Vec<bool>) {
    let cells = [((true, true), 120), ((true, false), 60), ((false, true), 40), ((false, false), 780)];
    cells.into_iter().flat_map(|(pair, count)| std::iter::repeat_n(pair, count)).collect()
}

#[test]
fn the_textbook_matrix_gives_the_textbook_rates() -> Result<()> {
    let (truth, predicted) = textbook();
    let matrix = ConfusionMatrix::new(&truth, &predicted)?;
    let counts = matrix.of(&true);
    let expected =
        ClassCounts { true_positives: 120.0, false_negatives: 60.0, false_positives: 40.0, true_negatives: 780.0 };
    assert_eq!(counts, expected);
    assert_eq!((matrix.accuracy()?, matrix.total(), matrix.count(&true, &false)), (0.9, 1000.0, 60.0));
    assert_eq!((counts.true_positive_rate()?, counts.false_positive_rate()?), (2.0 / 3.0, 40.0 / 820.0));
    assert_eq!((counts.precision()?, counts.specificity()?, counts.f1()?), (0.75, 780.0 / 820.0, 240.0 / 340.0));
    Ok(())
}

#[test]
fn proportions_are_the_counts_behind_the_score() {
    let (truth, predicted) = textbook();
    let predicted = Predictions::from(predicted);
    let counts = |scorer: &dyn Scorer<bool>| Scorer::proportion(&scorer, &truth, &predicted);
    assert_eq!(counts(&Accuracy), Some((900, 1000)));
    assert_eq!(counts(&Pooled(Accuracy)), Some((900, 1000)));
    assert_eq!(counts(&Precision::of(true)), Some((120, 160)));
    assert_eq!(counts(&Recall::of(true)), Some((120, 180)));
    assert_eq!(counts(&Specificity::of(true)), Some((780, 820)));
    assert_eq!(counts(&FalsePositiveRate::of(true)), Some((40, 820)));
    assert_eq!([counts(&F1::of(true)), counts(&Recall::macro_average()), counts(&Mcc)], [None; 3]);
    assert_eq!(Accuracy.proportion(&truth[1..], &predicted), None);
    assert_eq!(Precision::of(1).proportion(&[1], &vec![0].into()), None);
}

#[test]
fn labels_need_not_be_0_and_1() -> Result<()> {
    let labels = [0, 2, 2, 0];
    for class in [0, 2] {
        assert_eq!(Precision::of(class).compute(&labels, &labels)?, 1.0);
        assert_eq!(Recall::of(class).compute(&labels, &labels)?, 1.0);
        assert_eq!(F1::of(class).compute(&labels, &labels)?, 1.0);
    }
    Ok(())
}

#[test]
fn the_truth_comes_first() -> Result<()> {
    let (truth, predicted) = ([1, 1, 1, 1, 0, 0], [1, 0, 0, 0, 1, 0]);
    assert_eq!(Precision::of(1).compute(&truth, &predicted)?, 0.5);
    assert_eq!(Recall::of(1).compute(&truth, &predicted)?, 0.25);
    // Three misses at 10 and one false alarm at 6, over six rows.
    assert_eq!(CostMatrix::new([1, 0], [[0.0, 10.0], [6.0, 0.0]]).compute(&truth, &predicted)?, 6.0);
    Ok(())
}

#[test]
fn a_literal_names_a_class_of_any_matching_type() -> Result<()> {
    let (truth, predicted) = (["yes", "yes", "yes", "no"], ["yes", "no", "no", "no"]);
    assert_eq!(F1::of("yes").compute(&truth, &predicted)?, 0.5);
    assert_eq!(F1::of("yes").compute(&truth.map(String::from), &predicted.map(String::from))?, 0.5);
    assert_eq!(F1::of(1).compute(&[1_u8, 1, 1], &[1, 0, 0])?, 0.5);
    assert_eq!(RocAuc::of(1).compute(&[0_usize, 1], &[0.2_f32, 0.7])?, 1.0);
    Ok(())
}

#[test]
fn a_zero_denominator_is_an_error_with_its_reason_and_remedies() {
    let parts = ["precision of 1", "no row is predicted", ".zero_division("];
    assert_error(Precision::of(1).compute(&[1, 0], &[0, 0]), Undefined, &parts);
    assert_error(Precision::macro_average().compute(&[1, 0], &[0, 0]), Undefined, &parts);
    assert_error(Recall::of(1).compute(&[0, 0], &[1, 0]), Undefined, &["no row is of the class"]);
    assert_error(Specificity::of(1).compute(&[1, 1], &[1, 0]), Undefined, &["every row is of the class"]);
    assert_error(F1::of(1).compute(&[0], &[0]), Undefined, &["F1 of 1"]);
    assert_error(Mcc.compute(&[1, 1], &[1, 0]), Undefined, &["one class", "stratified"]);
    assert_error(Mcc.compute(&[1, 0], &[1, 1]), Undefined, &["zero_division"]);
    assert_error(CohenKappa.compute(&[1, 1], &[1, 1]), Undefined, &["one class"]);
    assert_error(BalancedAccuracy.compute(&[1, 1], &[1, 0]), Undefined, &["one class"]);
}

#[test]
fn zero_division_stands_in_for_the_undefined_class_alone() -> Result<()> {
    assert_eq!(Precision::macro_average().zero_division(1.0).compute(&[1, 0], &[0, 0])?, 0.75);
    assert_eq!(Precision::of(0).zero_division(1.0).compute(&[1, 0], &[0, 0])?, 0.5);
    assert_eq!(CohenKappa.zero_division(1.0).compute(&[1, 1], &[1, 1])?, 1.0);
    assert!(Mcc.zero_division(0.0).compute(&[1, 1], &[1]).is_err());
    Ok(())
}

#[test]
fn a_misspelt_class_is_an_error_even_with_a_stand_in() {
    let others = [0, 0, 2];
    assert_error(Specificity::of(1).zero_division(0.5).compute(&others, &others), Undefined, &["spelling"]);
    assert_error(F1::of(1).zero_division(0.5).compute(&others, &others), Undefined, &["spelling"]);
    assert_error(Specificity::of(1).compute(&others, &others), Undefined, &["spelling"]);
    assert_eq!(Specificity::of(1).proportion(&others, &others.to_vec().into()), None);
}

#[test]
fn a_class_that_is_only_predicted_counts_in_a_macro_average_but_has_no_support() -> Result<()> {
    let (truth, predicted) = ([0, 0, 0, 1], [0, 2, 2, 1]);
    assert_eq!(F1::macro_average().compute(&truth, &predicted)?, (0.5 + 1.0 + 0.0) / 3.0);
    assert_eq!(Recall::weighted_average().compute(&truth, &predicted)?, 0.5);
    Ok(())
}

#[test]
fn an_extreme_beta_gives_recall_or_precision() -> Result<()> {
    let (truth, predicted) = ([1, 1, 1, 1, 0, 0], [1, 0, 0, 0, 1, 0]);
    assert_eq!(FBeta::of(1, 1e300).compute(&truth, &predicted)?, 0.25);
    assert_eq!(FBeta::of(1, 1e-300).compute(&truth, &predicted)?, 0.5);
    Ok(())
}

#[test]
fn every_setting_shows_in_the_name() {
    let mut all = scorers::of_three_classes();
    all.push(Box::new(F1::of(1).zero_division(0.0)));
    all.push(Box::new(F1::of(1).zero_division(1.0)));
    all.push(Box::new(F1::macro_average().zero_division(0.0)));
    all.push(Box::new(Mcc.zero_division(0.0)));
    all.push(Box::new(FBeta::of(1, 2.0)));
    all.push(Box::new(TopKAccuracy::new(3)));
    all.push(Box::new(CostMatrix::new([0, 1, 2], [[1.0; 3]; 3])));
    assert_eq!(all.iter().map(|scorer| scorer.name()).collect::<BTreeSet<_>>().len(), all.len());
    assert_eq!(Scorer::<i32>::name(&Mcc.zero_division(0.5)), "MCC (0.5 if undefined)");
}

#[test]
fn each_goal_prefers_right_predictions_to_wrong_ones() -> Result<()> {
    let right = scorers::from_votes(&[[8, 1, 1], [1, 8, 1], [1, 1, 8]]);
    let wrong = scorers::from_votes(&[[1, 7, 2], [2, 1, 7], [7, 2, 1]]);
    for scorer in scorers::of_three_classes() {
        let rises = scorer.score(&[0, 1, 2], &right, None)? > scorer.score(&[0, 1, 2], &wrong, None)?;
        assert_eq!(rises, scorer.goal() == Goal::Maximize, "{}", scorer.name());
    }
    Ok(())
}

#[test]
fn a_matrix_of_100_000_classes_stays_sparse() -> Result<()> {
    let (truth, predicted): (Vec<u32>, Vec<u32>) = (0..100_000).map(|class| (class, class / 2 * 2)).collect();
    let matrix = ConfusionMatrix::new(&truth, &predicted)?;
    assert_eq!((matrix.accuracy()?, matrix.count(&99_999, &99_998)), (0.5, 1.0));
    assert_error(matrix.to_array(), TooLarge, &["GiB"]);
    Ok(())
}

#[test]
fn shares_are_looked_up_by_class() -> Result<()> {
    let shares = ConfusionMatrix::new(&[7, 7, 7, 7, 2], &[7, 7, 7, 2, 2])?.normalized(Normalize::ByTruth);
    assert_eq!(shares.classes(), [2, 7]);
    assert_eq!([shares.share(&7, &2), shares.share(&2, &7)], [0.25, 0.0]);
    Ok(())
}

#[test]
fn many_classes_print_as_a_list_of_pairs() -> Result<()> {
    let text = format!("{:#}", ConfusionMatrix::new(&(0..50).collect::<Vec<_>>(), &[7; 50])?);
    assert_eq!(text.lines().count(), 51);
    assert!(text.starts_with("true  predicted  count\n0     7              1\n"), "{text}");
    Ok(())
}

#[test]
fn tables_show_weights_shares_and_undefined_values() -> Result<()> {
    let matrix = ConfusionMatrix::weighted(&["a", "b"], &["a", "a"], &[1.5, 0.5])?;
    let lines = |text: String| text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let [counts, shares, report]: [Vec<String>; 3] =
        [matrix.to_string(), matrix.normalized(Normalize::ByTotal).to_string(), matrix.report().to_string()].map(lines);
    assert_eq!(counts[1..], ["a 1.500 0.000", "b 0.500 0.000"]);
    assert_eq!(shares[1..], ["a 0.750 0.000", "b 0.250 0.000"]);
    assert_eq!(report[2..5], ["b - 0.000 0.000 0.500", "", "macro average - 0.500 0.429 2"]);
    Ok(())
}

#[test]
fn every_row_is_a_true_negative_of_a_class_that_does_not_occur() -> Result<()> {
    let counts = ConfusionMatrix::new(&[0, 1, 1], &[0, 0, 1])?.of(&7);
    assert_eq!(
        (counts.true_negatives, counts.true_positives + counts.false_positives + counts.false_negatives),
        (3.0, 0.0)
    );
    Ok(())
}

#[test]
fn several_labels_a_row_are_not_taken_for_one_class() -> Result<()> {
    let (truth, predicted) = ([[true, true], [true, false]], [[true, false], [true, true]]);
    let (kind, parts) = (foldwise::ErrorKind::Unsupported, ["[true, true] holds several labels"]);
    approx::assert_relative_eq!(F1::micro_average().compute(&truth, &predicted)?, 2.0 / 3.0);
    assert_error(F1::micro_average().compute(&[[1, 0]], &[[1, 1]]), kind, &["one `bool` a label"]);
    assert_error(Mcc.zero_division(0.0).compute(&truth, &predicted), kind, &parts);
    let tags = [std::collections::BTreeSet::from(["new"]), ["new", "used"].into()];
    assert_error(BalancedAccuracy.compute(&tags, &tags), kind, &["several labels"]);
    assert_eq!(Accuracy.compute(&truth, &[[true, true]; 2])?, 0.5);
    assert_eq!(F1::micro_average().compute(&["[a]", "{b}"], &["[a]", "[a]"])?, 0.5);
    Ok(())
}
