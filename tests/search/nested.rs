use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;

use crate::common::Noise;
use crate::fixtures::*;

/// Predicts by the sign of one column.
#[derive(Clone)]
struct SignOf(usize);

impl Estimator<Array2<f64>, bool> for SignOf {
    type Model = Self;

    fn fit(&self, _train: &Dataset<Array2<f64>, bool>) -> Result<Self> {
        Ok(self.clone())
    }
}

impl Model<Array2<f64>, bool> for SignOf {
    fn predict(&self, x: &Array2<f64>) -> Result<Array1<bool>> {
        Ok(x.column(self.0).mapv(|value| value > 0.0))
    }
}

fn noise(seed: u64) -> Result<Dataset<Array2<f64>, bool>> {
    Dataset::new(Noise(seed).matrix(60, 40), (0..60).map(|row| row % 2 == 0))
}

#[test]
fn on_pure_noise_nesting_reports_chance_while_the_best_score_is_above_it() -> Result<()> {
    let search = GridSearch::new(0..40, |&column| SignOf(column), StratifiedKFold::new(3), Accuracy);
    let (mut best, mut nested) = (0.0, 0.0);
    for seed in 0..20 {
        let data = noise(seed)?;
        best += search.fit(&data)?.best_scores().mean() / 20.0;
        nested += nested_cross_validate(&search, &data, StratifiedKFold::new(3), Accuracy)?.scores().mean() / 20.0;
    }
    // The best of 40 coins over 60 tosses averages 0.64. The nested mean has a standard error of 0.02.
    assert!(best > 0.6, "{best}");
    assert!((nested - 0.5).abs() < 0.05, "{nested}");
    Ok(())
}

#[test]
fn the_scores_and_winners_are_those_of_cross_validating_the_search() -> Result<()> {
    let data = noise(1)?;
    let search = GridSearch::new(0..20, |&column| SignOf(column), KFold::new(4), Accuracy).halving();
    let nested = nested_cross_validate(&search, &data, KFold::new(4), Accuracy)?;
    let held_out = CrossValidation::new(KFold::new(4)).keep_models().run(&search, &data)?;
    assert_eq!(nested.scores(), &held_out.fold_scores(Accuracy)?);
    assert_eq!(nested.winners(), held_out.models().iter().map(Tuned::best_params).collect::<Vec<_>>());
    Ok(())
}

#[test]
fn each_outer_folds_winner_is_printed() -> Result<()> {
    let scores = [[1.0, 1.0, 1.0], [0.0, 0.5, 2.0]];
    let search =
        GridSearch::new(0..2, |&it: &usize| Scripted(move |_, row: usize| scores[it][row]), LeaveOneOut, gain());
    let nested = nested_cross_validate(&search, &zeros(3), LeaveOneOut, gain())?;
    let printed = "\
fold  winner  inner score  outer gain
   1  1             1.250       0.000
   2  0             1.000       1.000
   3  0             1.000       1.000
gain 0.667 (sd 0.577, 3 folds); 0 won 2 of 3";
    assert_eq!(nested.to_string(), printed);
    let pooled = nested_cross_validate(&search, &zeros(3), LeaveOneOut, Rmse)?;
    assert_eq!((pooled.scores().values(), pooled.winners().len()), (&[(2.0f64 / 3.0).sqrt()][..], 3));
    Ok(())
}

#[test]
fn an_inner_search_keeps_groups_whole() -> Result<()> {
    let log = Log::default();
    let data = zeros(24).with_groups((0..24).map(|row| row / 3))?;
    let search = GridSearch::new([()], |()| log.watch(MeanBaseline), KFold::new(3), Mse);
    cross_val_score(&search, &data, KFold::new(4), Mse)?;
    nested_cross_validate(&search, &data, KFold::new(4), Mse)?;
    let fits = log.take();
    assert_eq!(fits.len(), 2 * 4 * (3 + 1));
    assert!(fits.iter().all(|rows| has_whole_groups(rows, 3)));
    Ok(())
}

#[test]
fn a_refit_ignores_time_if_the_searchs_folds_do() -> Result<()> {
    // With one timestamp, a target encoder can cross-fit only if it may ignore time.
    let data =
        Dataset::new((0..24).map(|row| row % 3).collect::<Vec<u8>>(), (0..24).map(f64::from))?.with_times([0; 24])?;
    let build = |_: &()| Pipeline::new(TargetEncoder::regression()).then(MeanBaseline);
    assert!(build(&()).fit(&data).is_err());
    let tuned = GridSearch::new([()], build, KFold::new(2).ignoring_time(), Mse).fit(&data)?;
    assert_eq!(tuned.best_model().last().mean(), 11.5);
    Ok(())
}
