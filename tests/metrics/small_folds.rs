//! No metric is averaged over test sides on which it is another quantity.

use std::collections::BTreeSet;

use foldwise::ndarray::Array1;
use foldwise::prelude::*;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::{assert_close, column, seeded};
use crate::scorers::{from_votes, of_quantities, of_three_classes};

#[test]
fn leave_one_out_does_not_turn_other_errors_into_the_mean_absolute_one() -> Result<()> {
    let (data, model) = (foldwise::datasets::diabetes(), Ridge::new(0.0));
    // From scikit-learn's `cross_val_predict`.
    let cases: [(&dyn Scorer<f64>, f64); 3] =
        [(&Rmse, 54.788255), (&MaxError, 158.233013), (&MedianAbsoluteError, 39.548204)];
    for (scorer, expected) in cases {
        let scores = cross_val_score(&model, &data, LeaveOneOut, scorer)?;
        assert_close([&scores.mean()], [&expected], 1e-7);
        assert!(scores.to_string().contains("pooled"), "{scores}");
    }
    assert!(!cross_val_score(&model, &data, LeaveOneOut, Mae)?.is_pooled());
    Ok(())
}

#[test]
fn a_rare_class_that_is_never_found_counts_in_full() -> Result<()> {
    let classes = (0..200).map(|row| if row < 3 { 2 } else { row % 2 });
    let data = Dataset::new(column((0..200).map(|row| f64::from(row >= 3 && row % 2 == 1))), classes)?;
    let score =
        |scorer: &dyn Scorer<i32>| cross_val_score(&KnnClassifier::new(9), &data, StratifiedKFold::new(10), scorer);
    let balanced = score(&BalancedAccuracy)?;
    assert!(balanced.to_string().contains("pooled"), "{balanced}");
    // Class 0 has 98 rows, and draws the 3 of class 2.
    assert_close(
        &[balanced.mean(), score(&F1::macro_average())?.mean()],
        &[2.0 / 3.0, (196.0 / 199.0 + 1.0) / 3.0],
        1e-14,
    );
    Ok(())
}

/// Its rows are its votes for classes 0, 1 and 2, and the first of them is its guess of a quantity.
struct Voter;

impl<Y> Estimator<Vec<[u8; 3]>, Y> for Voter
where
    Self: Model<Vec<[u8; 3]>, Y>,
{
    type Model = Self;

    fn fit(&self, _: &Dataset<Vec<[u8; 3]>, Y>) -> Result<Self> {
        Ok(Self)
    }

    fn uses_weights(&self) -> bool {
        true
    }
}

impl Model<Vec<[u8; 3]>, i32> for Voter {
    fn predict(&self, x: &Vec<[u8; 3]>) -> Result<Array1<i32>> {
        Ok(self.predict_proba(x)?.most_probable())
    }

    fn predict_proba(&self, x: &Vec<[u8; 3]>) -> Result<Probabilities<i32>> {
        from_votes(x).probabilities().cloned()
    }
}

impl Model<Vec<[u8; 3]>, f64> for Voter {
    fn predict(&self, x: &Vec<[u8; 3]>) -> Result<Array1<f64>> {
        Ok(x.iter().map(|votes| f64::from(votes[0])).collect())
    }
}

#[test]
fn auc_is_the_mean_over_the_sites_that_have_both_classes() -> Result<()> {
    let votes = [1, 2, 3, 4, 1, 2, 3, 4, 1, 2].map(|vote| [5 - vote, vote, 0]).to_vec();
    let data = Dataset::new(votes, [0, 0, 1, 1, 0, 1, 0, 1, 1, 1])?.with_groups([0, 0, 0, 0, 1, 1, 1, 1, 2, 2])?;
    let scores = cross_val_score(&Voter, &data, LeaveOneOut, RocAuc::of(1))?;
    assert_eq!(scores.values(), [1.0, 0.75]);
    assert!(scores.to_string().contains("2 of 3"), "{scores}");
    assert_eq!(cross_validate(&Voter, &data, LeaveOneOut)?.fold_scores(RocAuc::of(1))?, scores);
    Ok(())
}

#[test]
fn the_brier_score_has_one_scale_though_one_model_knows_a_third_class() -> Result<()> {
    let data = Dataset::new(column([0.0, 0.0, 9.0, 0.0, 0.0, 0.0, 0.0]), [0, 1, 2, 0, 1, 0, 1])?;
    let folds = PredefinedSplit::from_pairs([(vec![0, 1], vec![3, 4]), (vec![0, 1, 2], vec![5, 6])]);
    let scores = cross_val_score(&KnnClassifier::new(2), &data, folds, Brier)?;
    assert!(scores.values().iter().all(|&value| value == 0.5), "{scores}");
    Ok(())
}

/// A model that learns nothing has one true score, that of all the rows. Leave-one-out must give it or an error.
fn assert_leave_one_out_gives_the_score_of_all_rows<Y: Target>(data: &Dataset<Vec<[u8; 3]>, Y>, scorer: &dyn Scorer<Y>)
where
    Voter: Model<Vec<[u8; 3]>, Y>,
{
    let whole = scorer.score(data.y(), &Voter.predict_all(data.x(), Wants::ALL).unwrap(), data.weights());
    match (cross_val_score(&Voter, data, LeaveOneOut, scorer), whole) {
        (Ok(scores), Ok(whole)) => assert!((scores.mean() - whole).abs() < 1e-12, "{scores}, not {whole}"),
        (Ok(scores), Err(error)) => panic!("{scores}, though on all rows: {error}"),
        (Err(error), whole) => assert!(whole.is_err() || scorer.pooling() == Pooling::Refused, "{error}"),
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn every_metric_is_itself_under_leave_one_out(
        rows in vec((prop::array::uniform3(1..6_u8), 0..3, 0..3_u8), 4..12),
        weighted in any::<bool>(),
    ) {
        let (votes, classes, weights): (Vec<_>, Vec<i32>, Vec<_>) =
            rows.into_iter().map(|(votes, class, weight)| (votes, class, f64::from(weight))).collect();
        let mut data = Dataset::new(votes, classes)?;
        if weighted && weights.iter().filter(|&&weight| weight > 0.0).count() > 1 {
            data = data.with_weights(weights)?;
        }
        of_three_classes().iter().for_each(|scorer| assert_leave_one_out_gives_the_score_of_all_rows(&data, scorer));
        let data = data.with_y(data.y().iter().map(|&class| f64::from(class + 1)))?;
        of_quantities().iter().for_each(|scorer| assert_leave_one_out_gives_the_score_of_all_rows(&data, scorer));
    }

    #[test]
    fn no_average_over_classes_takes_in_a_fold_that_lacks_one(
        rows in vec((prop::array::uniform3(1..6_u8), 0..3), 9..24),
    ) {
        let (votes, classes): (Vec<_>, Vec<i32>) = rows.into_iter().collect();
        let (data, folds) = (Dataset::new(votes, classes)?, KFold::new(3));
        let classes_in = |rows: &[usize]| rows.iter().map(|&row| data.y()[row]).collect::<BTreeSet<_>>().len();
        let all = classes_in(&Vec::from_iter(0..data.len()));
        // A metric that cannot pool makes do with fewer classes only if no fold has them all.
        let whole_folds = folds.split(&data)?.iter().filter(|split| classes_in(split.test()) == all).count();
        let averages = of_three_classes().into_iter().filter(|scorer| {
            ["macro", "balanced", "MCC", "kappa"].iter().any(|word| scorer.name().contains(word))
        });
        for scores in averages.filter_map(|scorer| cross_val_score(&Voter, &data, folds, scorer).ok()) {
            let is_right = if scores.is_pooled() { whole_folds < 3 } else { whole_folds == 0 || scores.values().len() == whole_folds };
            prop_assert!(is_right, "{scores}, where {whole_folds} folds have every class");
        }
    }

    #[test]
    fn every_score_is_within_its_range(rows in vec((prop::array::uniform3(1..6_u8), 0..3), 2..8)) {
        let (votes, classes): (Vec<_>, Vec<i32>) = rows.into_iter().collect();
        for scorer in of_three_classes() {
            let score = scorer.score(&classes, &from_votes(&votes), None);
            prop_assert!(score.ok().is_none_or(|score| scorer.range().contains(&score)), "{}", scorer.name());
        }
    }
}

#[test]
fn repeats_of_one_row_are_pooled_with_each_other() -> Result<()> {
    let data = Dataset::new(vec![[1, 0, 0]; 6], [2.0, 4.0, 8.0, 2.0, 4.0, 8.0])?;
    let held_out = cross_validate(&Voter, &data, HoldOut::rows(1).repeats(20))?;
    let expected = (held_out.truth().iter().map(|y| (y - 1.0) * (y - 1.0)).sum::<f64>() / 20.0).sqrt();
    let scores =
        [held_out.score(Rmse)?, held_out.fold_scores(Rmse)?.mean(), held_out.fold_scores(Pooled(Rmse))?.mean()];
    assert_close(&scores, &[expected; 3], 1e-14);
    Ok(())
}
