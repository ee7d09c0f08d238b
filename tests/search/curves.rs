use foldwise::prelude::*;

use crate::common::{Noise, assert_error};
use crate::fixtures::*;

/// The training rows at each fraction, for a splitter of one split.
fn parts<Y: Label>(data: &Numbered<Y>, split: impl Splitter<Vec<usize>, Y>, fractions: &[f64]) -> Vec<Vec<usize>> {
    let log = Log::default();
    LearningCurve::new(split, Accuracy).fractions(fractions).run(&log.watch(MostFrequentBaseline), data).unwrap();
    log.take()
}

#[test]
fn a_learning_curve_ends_at_the_cross_validated_scores() -> Result<()> {
    let mut noise = Noise(1);
    let data = numbered((0..50).map(|_| noise.normal())).with_weights((0..50).map(f64::from))?;
    let splitter = KFold::new(5).repeats(2);
    let curve = learning_curve(&MeanBaseline, &data, splitter, Mse)?;
    assert_eq!(curve.points.iter().map(|point| point.value).collect::<Vec<_>>(), [4, 10, 20, 30, 40]);
    let held_out = CrossValidation::new(&splitter).training_scores().run(&MeanBaseline, &data)?;
    assert_eq!(curve.points[4].held_out, held_out.fold_scores(Mse)?);
    assert_eq!(curve.points[4].training, held_out.training_scores(Mse)?);
    assert_eq!(curve.points[0].held_out.test_sizes(), [10; 10]);
    Ok(())
}

#[test]
fn training_sets_are_nested_stratified_and_hold_every_class() {
    let class = |row: usize| usize::from(row >= 50) + usize::from(row >= 199);
    let split = PredefinedSplit::from_pairs([(Vec::from_iter(1..201), [0])]);
    let parts = parts(&numbered((0..201).map(class)), split, &[0.001, 0.2, 0.5]);
    let counts = |rows: &Vec<usize>| [0, 1, 2].map(|wanted| rows.iter().filter(|&&row| class(row) == wanted).count());
    assert_eq!(counts(&parts[0]), [1, 1, 1]);
    // Half of 49, 149 and 2.
    assert!(counts(&parts[2]).iter().zip([24.5, 74.5, 1.0]).all(|(&count, half)| (count as f64 - half).abs() <= 0.5));
    assert!(parts.windows(2).all(|pair| pair[0].iter().all(|row| pair[1].contains(row))));
}

#[test]
fn forward_splits_train_on_the_latest_whole_timestamps() -> Result<()> {
    let timed = numbered([true; 8]).with_times([3, 9, 1, 3, 2, 1, 4, 2])?;
    let split = PredefinedSplit::from_pairs([([0, 2, 3, 4, 5, 6, 7], [1])]);
    assert_eq!(parts(&timed, split, &[0.1, 0.3]), [vec![6], vec![0, 3, 6]]);
    let in_row_order = PredefinedSplit::from_pairs([(0..6, 6..8)]);
    assert_eq!(parts(&numbered([true; 8]), in_row_order, &[0.5]), [[3, 4, 5]]);
    Ok(())
}

#[test]
fn training_sets_are_whole_groups() -> Result<()> {
    let data = numbered([true; 50]).with_groups((0..50).map(|row| row / 5))?;
    let parts = parts(&data, HoldOut::new(0.2), &[0.3]);
    assert!(parts[0].len() == 15 && has_whole_groups(&parts[0], 5));
    Ok(())
}

#[test]
fn a_learning_curve_names_the_size_that_fails() {
    let needs_ten = Scripted(|rows, _| if rows < 10 { f64::NAN } else { 0.0 });
    let curve =
        |fractions: &[f64]| LearningCurve::new(KFold::new(2), Mse).fractions(fractions).run(&needs_ten, &zeros(40));
    assert_error(curve(&[0.1, 0.25]), ErrorKind::Custom, &["fraction 0.25 (5 training rows), fold 1 of 2"]);
    for fractions in [&[][..], &[0.0], &[30.0], &[f64::NAN]] {
        assert_error(curve(fractions), ErrorKind::InvalidSetting, &["fraction"]);
    }
}

#[test]
fn a_validation_curve_prints_both_sides_for_each_value() -> Result<()> {
    let split = PredefinedSplit::from_pairs([(0..3, 3..5)]);
    let build = |&by: &f64| Scripted(move |_, row| by * row as f64);
    let printed = "\
settings  training gain  sd  held-out gain  sd
1.0               1.000   -          3.500   -
2.0               2.000   -          7.000   -";
    assert_eq!(validation_curve([1.0, 2.0], build, &zeros(5), &split, gain())?.to_string(), printed);
    assert_error(validation_curve([1.0, f64::NAN], build, &zeros(5), &split, gain()), ErrorKind::Custom, &["with NaN"]);
    Ok(())
}

#[test]
fn every_small_part_has_the_classes_in_proportion() {
    let split = PredefinedSplit::from_pairs([(1..201, [0])]);
    let parts = parts(&numbered((0..201).map(|row| row % 4 == 0)), split, &[0.02, 0.04, 0.1, 0.3]);
    let rare: Vec<usize> = parts.iter().map(|rows| rows.iter().filter(|&&row| row % 4 == 0).count()).collect();
    assert_eq!(rare, [1, 2, 5, 15]);
}

#[test]
fn every_size_holds_every_class_however_few_rows_each_has() {
    let data = numbered((0..100).map(|row| row % 20));
    for rows in parts(&data, HoldOut::new(0.2).stratified(), &[0.25, 0.5]) {
        assert!((0..20).all(|class| rows.iter().any(|row| row % 20 == class)), "{rows:?}");
    }
}

#[test]
fn floats_that_repeat_are_not_taken_for_classes() -> Result<()> {
    let curve = learning_curve(&MeanBaseline, &numbered((0..100).map(|row| f64::from(row % 20))), KFold::new(5), Mse)?;
    assert_eq!(curve.points[0].value, 8);
    Ok(())
}

#[test]
fn a_size_that_cannot_be_fitted_is_marked_and_the_others_are_kept() -> Result<()> {
    let curve =
        learning_curve(&KnnClassifier::new(15), &foldwise::datasets::iris(), StratifiedKFold::new(5), Accuracy)?;
    assert_eq!(curve.points.iter().map(|point| point.value).collect::<Vec<_>>(), [30, 60, 90, 120]);
    assert!(curve.failed.len() == 1 && curve.to_string().contains("\n12 failed: fold 1 of 5: k = 15"), "{curve}");
    Ok(())
}

#[test]
fn a_class_enters_the_smallest_part_by_a_row_that_has_weight() -> Result<()> {
    let has_weight = |row: usize| [3, 25, 40].contains(&row);
    let data = numbered((0..41).map(|row| row < 20)).with_weights((0..41).map(|row| f64::from(has_weight(row))))?;
    let log = Log::default();
    let curve = LearningCurve::new(PredefinedSplit::from_pairs([(0..40, [40])]), Accuracy).fractions([0.01]);
    curve.run(&IgnoreWeights(log.watch(MostFrequentBaseline)), &data)?;
    assert_eq!(log.take(), [[3, 25]]);
    Ok(())
}

#[test]
fn a_group_that_brings_two_classes_at_once_is_in_the_smallest_part() -> Result<()> {
    let data = numbered([1, 2, 0, 0, 0, 0, 0]).with_groups([0, 0, 1, 1, 2, 2, 3])?;
    assert_eq!(parts(&data, PredefinedSplit::from_pairs([(0..6, [6])]), &[0.01]), [[0, 1, 4, 5]]);
    Ok(())
}

#[test]
fn a_curve_of_a_model_that_grows_takes_a_scaled_error_as_plain_fits_do() -> Result<()> {
    let mut noise = crate::common::Noise(4);
    let data = Dataset::new(noise.matrix(40, 2), noise.matrix(40, 1))?.with_times(0..40)?;
    let (folds, forest) = (TimeSeriesSplit::new(3), |&trees: &usize| ForestRegressor::new(trees));
    let grown = validation_curve([2, 5], forest, &data, folds, Mase::new(1))?;
    let plain = validation_curve([2, 5], |trees| crate::common::Plain(forest(trees)), &data, folds, Mase::new(1))?;
    assert_eq!(grown.to_string(), plain.to_string());
    Ok(())
}

#[test]
fn a_pooled_curve_prints_no_spread() -> Result<()> {
    let (data, folds) = (foldwise::datasets::diabetes(), KFold::new(5).repeats(3));
    let curve = validation_curve([1.0], |&alpha| Ridge::new(alpha), &data, folds, Pooled(Rmse))?.to_string();
    let spread = curve.split_whitespace().last().unwrap();
    assert!(spread.parse::<f64>().is_err(), "{curve}");
    Ok(())
}
