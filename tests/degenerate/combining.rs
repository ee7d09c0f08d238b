use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;

use crate::fitting::{classify, regress};
use crate::{Draw, assert_all_survive, entries};

fn ridges(d: &Draw) -> [Ridge; 2] {
    [1.0, d.real(10.0)].map(Ridge::new)
}

fn trees(d: &Draw) -> Vec<TreeClassifier> {
    (0..d.pick(&[0, 1, 2, 2])).map(|_| TreeClassifier::new().max_depth(d.count(2))).collect()
}

pub fn regressor_board(d: &Draw) -> Leaderboard<'static, Array2<f64>, f64> {
    Leaderboard::new(d.folds(), Mse).add("ridge", ridges(d)[1]).also_report(R2)
}

/// It may have no entry, or two of one name.
pub fn classifier_board(d: &Draw) -> Leaderboard<'static, Array2<f64>, usize> {
    let board = Leaderboard::new(d.folds(), LogLoss);
    trees(d).into_iter().fold(board, |board, tree| board.add(d.pick(&["tree", "", "baseline", "<b>\n"]), tree))
}

#[test]
fn combinations_survive() {
    assert_all_survive(
        60,
        entries![d;
            { let data = d.classes()?; Calibrated::sigmoid(LogisticRegression::new(1.0), d.folds()).fit(&data)?.predict_proba(data.x())? },
            { let data = d.classes()?; Calibrated::isotonic(LogisticRegression::new(1.0), d.folds()).fit(&data)?.predict_proba(data.x())? },
            { let data = d.numbers()?; Ensemble::new(ridges(d), d.folds(), Mse).rounds(d.count(3)).fit(&data)?.predict(data.x())? },
            { let data = d.numbers()?; Stack::new(ridges(d), Ridge::new(1.0), d.folds()).fit(&data)?.predict(data.x())? },
            ForwardSelection::new(ridges(d)[1], d.folds(), Mse).keep(d.count(2)).fit(&d.numbers()?)?,
            RecursiveElimination::new(ridges(d)[1], d.folds(), Mse).fit(&d.numbers()?)?.to_table(),
            RecursiveElimination::new(ridges(d)[1], d.folds(), Mse).by_importance(|model: &LinearModel| model.coefficients().to_vec()).fit(&d.numbers()?)?,
            { let board = regressor_board(d).run(&d.numbers()?)?; (board.to_string().len(), board.to_table().without(["failure"])?, board.ensemble()?.to_table()) },
            regress(d, regressor_board(d).boxed())?,
            { let data = d.classes()?; let board = classifier_board(d).run(&data)?; (board.best().difference().ok().cloned(), board.ensemble()?.predict_proba(data.x())?) },
            classify(d, Stack::new(trees(d), LogisticRegression::new(1.0).max_iterations(30), KFold::new(2)).boxed())?,
            classify(d, Ensemble::new(trees(d), KFold::new(2), LogLoss).rounds(d.count(3)).boxed())?,
            Bagging::new(TreeClassifier::new(), 1).members(d.count(3)).fit_with_out_of_bag(&d.classes()?)?.1.score(Brier)?,
            { let data = d.numbers()?; let predicted: Array1<Vec<f64>> = PerTarget::new(ridges(d)[1]).fit(&data.with_y((0..d.rows).map(|_| d.values(d.count(2).min(3))))?)?.predict(data.x())?; predicted },
            CrossValidation::new(d.folds()).in_full().run_all(&trees(d), &d.classes()?)?.into_iter().map(|held_out| held_out?.score(LogLoss)).collect::<Result<Vec<_>>>()?,
            cross_val_predict_proba(&TreeClassifier::new(), &d.classes()?, d.folds())?,
            TestSet::new(d.classes()?).evaluate_in_full(&TreeClassifier::new().fit(&d.classes()?)?)?.score(LogLoss)?,
            CalibrationSlope::of(1).compute_weighted(&d.labels(), &Vec::from_iter(d.values(d.rows).iter().map(|p| p / 1.1)), &d.weights())?,
            CalibrationIntercept::of(1).compute_weighted(&d.labels(), &Vec::from_iter(d.values(d.rows).iter().map(|p| p / 1.1)), &d.weights())?,
            { let flags = || Vec::from_iter(d.labels().iter().map(|&it| vec![it > 0; 2 - it.min(3) / 2])); (HammingLoss.compute(&flags(), &flags())?, Jaccard::row_average().zero_division(0.0).compute(&flags(), &flags())?, F1::weighted_average().compute_weighted(&flags(), &flags(), &d.weights())?) },
        ],
    );
}
