use foldwise::prelude::*;

use crate::{Draw, assert_all_survive, entries};

#[expect(clippy::ptr_arg, reason = "a statistic takes the type of the rows")]
pub fn mean(sample: &Vec<f64>) -> f64 {
    sample.iter().map(|value| value / sample.len() as f64).sum()
}

fn resampling(d: &Draw) -> Resampling {
    let plain = Resampling::new().draws(d.count(60));
    match d.below(5) {
        0 => plain.groups(d.labels()),
        1 => plain.strata(d.labels()),
        2 => plain.blocks(d.count(3)),
        _ => plain,
    }
}

/// Given draws enough, a test tries every arrangement, and 24 rows have millions.
fn permuting(d: &Draw) -> Resampling {
    if d.rows < 10 { resampling(d) } else { resampling(d).draws(10) }
}

#[test]
fn resampling_survives() {
    assert_all_survive(
        150,
        entries![d;
            resampling(d).jackknife(&d.values(d.rows), mean)?.to_string(),
            resampling(d).bootstrap(&d.values(d.rows), mean)?.to_string(),
            resampling(d).bootstrap(&d.values(d.rows), mean)?.percentile(d.real(0.8))?,
            resampling(d).bootstrap(&d.values(d.rows), mean)?.basic(d.real(0.8))?,
            resampling(d).bootstrap(&d.values(d.rows), mean)?.bca(d.real(0.8))?,
            two_sample_permutation_test(&d.values(d.below(4)), &d.values(d.below(4)), |a, b| a[0] - b[0])?,
            paired_permutation_test(&d.values(d.rows.min(4)), &d.values(d.rows.min(4)), |a, b| a[0] - b[0])?,
            permuting(d).permutation_test(&d.values(d.rows), d.labels().iter().map(|&label| label == 0), |a, b| mean(a) - mean(b))?.to_string(),
            permuting(d).paired_permutation_test(&d.values(d.rows), &d.values(d.rows), |a, b| a[0] - b[0])?.to_string(),
            resampling(d).bootstrap(&d.numbers()?, |sample| sample.y()[0])?.bca(0.5)?,
            resampling(d).try_bootstrap(&d.numbers()?, |sample| Ok(MeanBaseline.fit(sample)?.mean()))?.percentile(0.5)?,
            wilson_interval(d.count(3), d.count(9), d.real(0.95))?,
        ],
    );
}

pub fn two_models(d: &Draw) -> Result<[Scores; 2]> {
    let (data, folds) = (d.numbers()?, d.folds());
    Ok([cross_val_score(&MeanBaseline, &data, folds, Mae)?, cross_val_score(&TreeRegressor::new(), &data, folds, Mae)?])
}

pub fn two_verdicts(d: &Draw) -> Result<Vec<Verdict<usize>>> {
    let (train, test) = train_test_split(d.classes()?, HoldOut::new(0.5))?;
    test.evaluate_all(&[&MostFrequentBaseline.fit(&train)?, &TreeClassifier::new().fit(&train)?])
}

#[test]
fn inference_on_models_survives() {
    assert_all_survive(
        60,
        entries![d;
            GeneralizationInterval::new().level(d.real(0.9)).run(&MeanBaseline, &d.numbers()?, Mae)?,
            GeneralizationInterval::forward(TimeSeriesSplit::new(d.count(3))).run(&MeanBaseline, &d.numbers()?, Mae)?,
            cross_validate(&TreeClassifier::new(), &d.classes()?, d.folds())?.by(d.labels())?.level(d.real(0.9)).scores(RocAuc::of(1))?.to_table().to_string(),
            two_verdicts(d)?[0].by(d.labels())?.scores(Accuracy)?.to_string(),
            cross_val_score(&LastValueBaseline, &d.numbers()?, TimeSeriesSplit::new(d.count(3)), Mase::new(d.count(1)))?,
            cross_validate(&SeasonalBaseline::new(d.count(2)), &d.numbers()?, TimeSeriesSplit::new(2).across_groups())?.by_horizon()?.scores(Rmsse::new(d.count(1)))?.to_string(),
            cross_validate(&MeanBaseline, &d.numbers()?, CombinatorialPurgedKFold::new(3, 2, 0))?.paths()?[0].score(Mase::new(d.count(1)))?,
            { let data = d.numbers()?; let splits = KFold::new(d.count(3)).split(&data)?; backtest_overfitting(GridSearch::new([0.1, 9.0], |&it| Ridge::new(it), &splits, Mae).fit(&data)?.table(), &splits)? },
            compare_estimators(&MostFrequentBaseline, &TreeClassifier::new(), &d.classes()?, Accuracy)?.interval(d.real(0.9))?,
            { let both = two_verdicts(d)?; resampling(d).compare_verdicts(&both[0], &both[1], BalancedAccuracy)?.interval(d.real(0.9))? },
            PermutationTest::new(KFold::new(2), d.count(3)).within_groups().run(&MeanBaseline, &d.numbers()?, Mae)?.to_string(),
            cv_plus(&MeanBaseline, &d.numbers()?, TimeSeriesSplit::new(d.count(3)))?.intervals(d.numbers()?.x(), d.real(0.5))?,
            GeneralizationInterval::corrected_t(d.count(4)).run(&MeanBaseline, &d.numbers()?, Mae)?,
            GeneralizationInterval::nested(d.count(3), d.count(2)).run(&MeanBaseline, &d.numbers()?, Mae)?,
            d.pick(&[GeneralizationInterval::corrected_t(3), GeneralizationInterval::nested(3, 1)]).strata(d.labels()).level(d.real(0.9)).run(&MostFrequentBaseline, &d.classes()?, Accuracy)?,
            permutation_test_score(&MeanBaseline, &d.numbers()?, KFold::new(2), Mae, d.count(5))?.to_string(),
            { let [a, b] = two_models(d)?; let both = compare(&a, &b)?; (both.t(), both.p_value(), both.interval(d.real(0.9))?) },
            { let [a, b] = two_models(d)?; compare_all([("a", &a), ("b", &b), ("a again", &a)])?.to_string() },
            { let both = two_verdicts(d)?; mcnemar(&both[0], &both[1])?.to_string() },
            two_verdicts(d)?[1].interval(Accuracy, d.real(0.9))?,
            resampling(d).score_interval(&train_test_split(d.numbers()?, HoldOut::new(0.5))?.1.evaluate(&MeanBaseline.fit(&d.numbers()?)?)?, Mae, d.real(0.8))?,
            BiasVariance::new(HoldOut::new(0.3)).draws(2).subsamples(d.count(3)).run_with_truth(&MeanBaseline, &d.numbers()?, |x| d.values(x.nrows()).into())?,
            jackknife_plus(&MeanBaseline, &d.numbers()?)?.intervals(d.numbers()?.x(), d.real(0.9))?.to_string(),
            out_of_bag_scores(&MeanBaseline, &d.numbers()?, Bootstrap::new(d.count(5)), Mae)?.to_string(),
            BiasVariance::new(HoldOut::new(0.3)).draws(d.count(4)).run(&MeanBaseline, &d.numbers()?)?.to_string(),
            cv_plus(&MeanBaseline, &d.numbers()?, d.folds())?.intervals(d.numbers()?.x(), d.real(0.5))?,
        ],
    );
}
