use foldwise::prelude::*;

use crate::{Draw, assert_all_survive, entries};

fn ridges(d: &Draw) -> [Ridge; 2] {
    [1.0, d.real(10.0)].map(Ridge::new)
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
            { let board = Leaderboard::new(d.folds(), Mse).add("ridge", ridges(d)[1]).also_report(R2).run(&d.numbers()?)?; (board.to_string().len(), board.to_table().without(["failure"])?, board.ensemble()?.to_table()) },
            CalibrationSlope::of(1).compute_weighted(&d.labels(), &Vec::from_iter(d.values(d.rows).iter().map(|p| p / 1.1)), &d.weights())?,
            CalibrationIntercept::of(1).compute_weighted(&d.labels(), &Vec::from_iter(d.values(d.rows).iter().map(|p| p / 1.1)), &d.weights())?,
            { let flags = || Vec::from_iter(d.labels().iter().map(|&it| vec![it > 0; 2 - it.min(3) / 2])); (HammingLoss.compute(&flags(), &flags())?, F1::weighted_average().compute_weighted(&flags(), &flags(), &d.weights())?) },
        ],
    );
}

#[cfg(feature = "plot")]
#[test]
fn reports_survive() {
    assert_all_survive(
        20,
        entries![d;
            Leaderboard::new(d.folds(), Mse).add("ridge", ridges(d)[1]).run(&d.numbers()?)?.report().html().len(),
            { let data = d.classes()?; TestSet::new(data.clone()).evaluate(&MostFrequentBaseline.fit(&data)?)?.report().html().len() },
        ],
    );
}
