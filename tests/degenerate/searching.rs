use std::time::Duration;

use foldwise::prelude::*;

use crate::{Draw, assert_all_survive, entries};

pub fn ridge(&alpha: &f64) -> Ridge {
    Ridge::new(alpha)
}

pub fn search(d: &Draw) -> GridSearch<'static, foldwise::ndarray::Array2<f64>, f64, f64, Ridge> {
    GridSearch::new([0.1, 1.0, 10.0, d.real(100.0).max(-1.0)], ridge, KFold::new(d.count(4)), Mse)
}

/// A table may quote a candidate's error that names a NaN, as in "alpha = NaN" or "is NaN".
pub fn shown(table: &SearchTable) -> String {
    format!("{table} {table:?}").replace("= NaN", "").replace("is NaN", "")
}

#[test]
fn candidate_lists_survive() {
    assert_all_survive(
        200,
        entries![d;
            logspace(d.real(0.1), d.real(10.0), d.count(3)).into_candidates()?,
            linspace(d.real(0.1), d.real(10.0), d.count(3)).into_candidates()?,
            (0..d.count(3)).into_candidates()?,
            random_grid![d.count(3); a = uniform(d.real(0.0), d.real(1.0)), b = integer(d.count(1)..=d.count(9))].into_candidates()?,
            random_grid![d.count(3); a = log_uniform(d.real(0.1), d.real(1.0)), b = choice(0..d.below(3))].space_filling().into_candidates()?,
        ],
    );
    assert_all_survive(10, entries![d; grid![a = 0..d.count(2), b = 0..d.count(2)].into_candidates()?,]);
}

#[test]
fn bayesian_searches_survive() {
    fn search(d: &Draw) -> BayesSearch<'static, foldwise::ndarray::Array2<f64>, f64, f64, Ridge> {
        let (ends, most, items) = ((d.real(0.1), d.real(10.0)), d.count(9), d.below(5));
        let space = move |draw: &mut foldwise::search::Draw| match draw.choice("kind", 0..items) {
            0 => draw.log_uniform("log", ends.0, ends.1),
            1 => draw.uniform("plain", ends.0, ends.1),
            _ => draw.log_integer("whole", 1..=most) as f64,
        };
        BayesSearch::new(d.count(10).min(10), space, ridge, KFold::new(d.count(3)), Mse)
    }
    assert_all_survive(
        15,
        entries![d;
            shown(search(d).batch(d.count(1)).fit(&d.numbers()?)?.table()),
            shown(search(d).random().seed(d.count(1) as u64).fit(&d.numbers()?)?.table()),
            shown(search(d).space_filling().racing_with(Racing::new().first_folds(d.count(2))).fit(&d.numbers()?)?.table()),
            shown(search(d).racing().start_from(&[("log", &d.real(1.0))]).fit(&d.numbers()?)?.table()),
        ],
    );
}

#[test]
fn searches_and_curves_survive() {
    assert_all_survive(
        60,
        entries![d;
            shown(search(d).also_report(R2).jobs(d.count(1)).fit(&d.numbers()?)?.table()),
            shown(search(d).racing_with(Racing::new().first_folds(d.count(2)).level(d.real(0.1))).fit(&d.numbers()?)?.table()),
            shown(search(d).halving().fit(&d.numbers()?)?.table()),
            shown(search(d).halving_with(Halving::new().rungs(d.count(2)).growth(d.real(2.0)).keep(d.real(0.5))).fit_without_refit(&d.numbers()?)?.table()),
            { let choice = d.count(0); shown(search(d).select_with(move |_| Some(choice)).fit(&d.numbers()?)?.table()) },
            shown(search(d).time_budget(Duration::MAX).fit(&d.numbers()?)?.table()),
            shown(search(d).one_standard_error(|alpha| -alpha).fit(&d.numbers()?)?.table()),
            shown(GridSearch::with_budget(0..9, d.count(9), |_, _| MeanBaseline, KFold::new(2), Mse).fit(&d.numbers()?)?.table()),
            search(d).fit(&d.numbers()?)?.optimism()?,
            nested_cross_validate(&search(d), &d.numbers()?, KFold::new(d.count(2)), Mae)?.to_string(),
            LearningCurve::new(KFold::new(2), Mse).fractions([d.real(0.5)]).run(&MeanBaseline, &d.numbers()?)?,
            validation_curve([0.1, d.real(1.0)], ridge, &d.numbers()?, KFold::new(2), Mse)?,
            PermutationImportance::new(Mse).repeats(d.count(2)).run(&Ridge::new(1.0), &d.numbers()?, KFold::new(2))?,
            PermutationImportance::new(Mae).run_fitted(&MeanBaseline.fit(&d.numbers()?)?, &d.numbers()?)?.to_string(),
            PermutationImportance::new(Mae).features(FieldSet::new().field("", |row: &mut f64| row)).run(&MeanBaseline, &d.numbers()?.with_x(d.values(d.rows))?, KFold::new(2))?.to_string(),
            cross_val_predict(&MeanBaseline, &d.numbers()?, d.folds())?,
            cross_val_score(&MeanBaseline, &d.numbers()?, d.folds().repeats(d.count(2)), Pooled(R2))?.to_string(),
            { let all = CrossValidation::new(d.folds()).training_scores().keep_models().run(&MeanBaseline, &d.numbers()?)?; (all.score(Mae)?, all.training_scores(Mae)?) },
            { let scores = cross_val_score(&MeanBaseline, &d.numbers()?, d.folds(), Mae)?; (scores.mean(), scores.weighted_mean(), scores.std()) },
        ],
    );
}
