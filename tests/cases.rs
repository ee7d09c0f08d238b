//! Small cases with known answers that cross several parts of the crate.

mod common;

use common::{assert_close, column};
use foldwise::prelude::*;

/// Any block of whole pairs has a weighted mean of 1, and so a weighted MSE of 9. Unweighted, it is 41.
fn weighted_pairs(pairs: usize) -> Result<Dataset<Vec<()>, f64>> {
    Dataset::new(vec![(); 2 * pairs], [0.0, 10.0].repeat(pairs))?.with_weights([9.0, 1.0].repeat(pairs))
}

#[test]
fn weights_reach_the_scores_of_curves_and_permutation_tests() -> Result<()> {
    let (data, folds) = (weighted_pairs(2)?, KFold::new(2).in_order());
    let learning = LearningCurve::new(folds, Mse).fractions([1.0]).run(&MeanBaseline, &data)?;
    let validation = validation_curve([()], |()| MeanBaseline, &data, folds, Mse)?;
    let chance = permutation_test_score(&MeanBaseline, &data, folds, Mse, 1)?;
    let (by_rows, by_setting) = (&learning.points[0], &validation.points[0]);
    for scores in [&by_rows.training, &by_rows.held_out, &by_setting.training, &by_setting.held_out] {
        assert_close(scores.values(), &[9.0; 2], 1e-14);
    }
    assert_close(&[chance.score()], &[9.0], 1e-14);
    Ok(())
}

#[test]
fn weights_reach_both_scores_of_a_nested_search() -> Result<()> {
    let folds = KFold::new(2).in_order();
    let search = GridSearch::new([()], |()| MeanBaseline, folds, Mse);
    let nested = nested_cross_validate(&search, &weighted_pairs(4)?, folds, Mse)?;
    assert_close(nested.inner_means(), &[9.0; 2], 1e-14);
    assert_close(nested.scores().values(), &[9.0; 2], 1e-14);
    Ok(())
}

#[test]
fn an_inner_search_never_finds_a_near_copy_from_the_same_group() -> Result<()> {
    let rows = Dataset::new(column([0.0, 10.0, 20.0, 30.0, 0.1, 10.1, 20.1, 30.1]), [0, 1].repeat(4))?;
    let search = GridSearch::new([1], |&k| KnnClassifier::new(k), LeaveOneOut, Accuracy);
    assert_eq!(search.fit(&rows)?.best_scores().mean(), 1.0);

    let nested = nested_cross_validate(&search, &rows.with_groups([0, 1, 2, 3].repeat(2))?, LeaveOneOut, Accuracy)?;
    assert_eq!(nested.scores().values(), [0.0; 4]);
    // With a middle group held out, the end group beside the gap is nearest to one of its own class.
    assert_close(nested.inner_means(), &[0.0, 1.0 / 3.0, 1.0 / 3.0, 0.0], 1e-15);
    Ok(())
}

#[test]
fn a_misspelt_class_never_scores_perfectly() {
    let (truth, predicted) = (["yes", "no"], ["no", "yes"]);
    for result in
        [Specificity::of("Yes").compute(&truth, &predicted), FalsePositiveRate::of("Yes").compute(&truth, &predicted)]
    {
        common::assert_error(result, ErrorKind::Undefined, &["spelling"]);
    }
}

#[test]
fn a_tie_that_only_rounding_breaks_goes_to_the_smallest_label() -> Result<()> {
    for (few, many) in [(1, 3), (3, 7), (5, 11), (7, 3), (9, 2), (6, 13)] {
        let y: Vec<bool> = (0..few + many).map(|row| row >= few).collect();
        let data = Dataset::new(common::column(y.iter().map(|_| 1.0)), y.clone())?;
        for model in [MostFrequentBaseline.boxed(), LogisticRegression::new(1.0).boxed()] {
            assert!(!Pipeline::new(BalancedWeights).then(&model).fit(&data)?.predict(data.x())?[0], "{few} and {many}");
        }
    }
    Ok(())
}

#[test]
fn boxed_splitters_and_scorers_and_borrowed_roles_are_accepted() -> Result<()> {
    let (weights, times) = (vec![9.0, 1.0, 9.0, 1.0], vec![1, 2, 3, 4]);
    let data = Dataset::new(vec![(); 4], [0.0, 10.0, 0.0, 10.0])?.with_weights(&weights)?.with_times(&times)?;
    let splitter: Box<dyn Splitter<_, _>> = Box::new(KFold::new(2).in_order().ignoring_time());
    let scorer: Box<dyn Scorer<_>> = Box::new(Mse);
    let tuned = GridSearch::new([(10f64.powf(-1.8), 1e-7 / 3.0, 12)], |_| MeanBaseline, splitter, scorer).fit(&data)?;
    assert!(tuned.to_string().contains("(0.0158489, 3.33333e-8, 12)"), "{tuned}");
    common::assert_close(tuned.best_scores().values(), &[9.0; 2], 1e-14);
    Ok(())
}
