//! Ranking unlike models.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldwise::datasets::diabetes;
use foldwise::ndarray::Array2;
use foldwise::prelude::*;

use crate::common::{Noise, assert_close, assert_error};

type Matrix = Array2<f64>;

/// A scaler that counts its fits.
#[derive(Clone, Default)]
struct Counted(Arc<AtomicUsize>);

impl Transformer<Matrix, f64> for Counted {
    type Fitted = <MinMaxScaler as Transformer<Matrix, f64>>::Fitted;

    fn fit(&self, train: &Dataset<Matrix, f64>) -> Result<Self::Fitted> {
        self.0.fetch_add(1, Relaxed);
        MinMaxScaler::new().fit(train)
    }

    fn same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[test]
fn unlike_pipelines_share_their_common_steps_and_score_as_they_do_alone() -> Result<()> {
    let (data, folds, [first, second]) = (diabetes(), KFold::new(4), [(); 2].map(|()| Counted::default()));
    let start = || Pipeline::new(first.clone());
    let knn = start().then(second.clone()).then(KnnRegressor::new(9));
    let board = Leaderboard::new(folds, Mse)
        .add("ridge", start().then(Ridge::new(0.1)))
        .add("k-NN", knn.clone())
        .add("lasso", start().then(second.clone()).then(Lasso::new(0.1)))
        .add("too many", start().then(KnnRegressor::new(999)))
        .run(&data)?;
    assert_eq!([first, second].map(|step| step.0.load(Relaxed)), [4, 4]);
    assert_eq!(board.row("k-NN").unwrap().scores()?, &cross_val_score(&knn, &data, folds, Mse)?);
    assert!(board.rows()[..4].iter().all(|row| row.time().is_some_and(|time| !time.is_zero())));
    assert!(board.to_string().contains("too many failed: fold 1 of 4, step 2 (KnnRegressor): k = 999"), "{board}");
    Ok(())
}

#[test]
fn it_says_which_models_cannot_be_told_from_the_best() -> Result<()> {
    let board = Leaderboard::new(KFold::new(10), Mse)
        .add("1-NN", KnnRegressor::new(1))
        .add("ridge", Ridge::new(1.0))
        .add("firmer ridge", Ridge::new(10.0))
        .also_report(Mae)
        .run(&diabetes())?;
    let verdicts = Vec::from_iter(board.rows().iter().map(|row| (row.name(), row.may_be_best().unwrap())));
    assert_eq!(verdicts, [("ridge", true), ("firmer ridge", true), ("baseline (mean)", false), ("1-NN", false)]);

    let (best, last) = (board.best(), &board.rows()[3]);
    let widened = compare(last.scores()?, best.scores()?)?.interval(1.0 - 0.05 / 3.0)?;
    assert_eq!(last.difference()?, &widened);
    assert_eq!(best.reported()[0].clone()?, best.held_out()?.fold_scores(Mae)?);
    assert_eq!(board.to_table().column("may be best")?.as_numbers().unwrap(), [1.0, 1.0, 0.0, 0.0]);
    Ok(())
}

#[test]
fn among_equal_models_few_are_called_worse() -> Result<()> {
    let (mut noise, mut called_worse) = (Noise(8), 0);
    for _ in 0..40 {
        let x = noise.matrix(50, 5);
        let data = Dataset::new(x.clone(), x.rows().into_iter().map(|row| row.sum()))?;
        let alone = |column: usize| Pipeline::new(Columns::at([column])).then(Ridge::new(0.1));
        let board =
            (0..5).fold(Leaderboard::new(KFold::new(10), Mse), |board, it| board.add(it.to_string(), alone(it)));
        called_worse +=
            board.run(&data)?.rows().iter().filter(|row| !row.is_baseline() && row.may_be_best() != Some(true)).count();
    }
    assert!(called_worse <= 10, "{called_worse} of 200");
    Ok(())
}

#[test]
fn its_ensemble_is_the_one_that_would_be_fitted_anew() -> Result<()> {
    let (data, folds, tree) = (diabetes(), KFold::new(3), TreeRegressor::new().max_depth(2));
    let kept = Leaderboard::new(folds, Mse).add("ridge", Ridge::new(1.0)).add("tree", tree).run(&data)?.ensemble()?;
    let anew = Ensemble::new([Ridge::new(1.0).boxed(), tree.boxed(), MeanBaseline.boxed()], folds, Mse).fit(&data)?;
    assert_close(&kept.predict(data.x())?, &anew.predict(data.x())?, 1e-12);
    Ok(())
}

#[test]
fn one_split_gives_ranks_and_says_why_it_gives_no_interval() -> Result<()> {
    let board = Leaderboard::new(HoldOut::new(0.3), Mse).add("ridge", Ridge::new(1.0)).run(&diabetes())?;
    assert_eq!((board.rows()[1].rank(), board.rows()[1].may_be_best()), (Some(2), None));
    assert!(board.to_string().contains("No interval: "));
    Ok(())
}

#[test]
fn mistakes_are_refused() {
    let (data, board) = (diabetes(), Leaderboard::new(KFold::new(3), Mse));
    assert_error(board.run(&data), ErrorKind::InvalidSetting, &["no models"]);
    let board = board.add("k-NN", KnnRegressor::new(999));
    assert_error(board.fit(&data), ErrorKind::InvalidSetting, &["every model failed", "k = 999"]);
    let board = board.add("ridge", Ridge::new(1.0));
    assert_error(board.clone().time_budget(std::time::Duration::ZERO).run(&data), ErrorKind::Stopped, &["time budget"]);
    assert_error(board.add("ridge", Ridge::new(2.0)).run(&data), ErrorKind::InvalidSetting, &["two models"]);
}
