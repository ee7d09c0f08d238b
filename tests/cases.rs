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
