//! How often tests reject. A star marks a design that no method was tuned on.
//!
//! Unless a cell measures power, its two models each see one column, and are equally good by symmetry.

use foldwise::prelude::*;

use crate::common::Noise;
use crate::designs::*;
use crate::report::{Aim, answered, mean, print_header, rate};
use crate::simulation::X;
use crate::{Bench, LEVEL};

const USUAL: Aim = Aim::AtMost(8.0);

fn cell(bench: &Bench, name: &str, aim: Aim, p_value: &(dyn Fn(&mut Noise) -> Result<f64> + Sync)) {
    if let Some((p_values, refused)) =
        bench.simulate(&format!("test: {name}"), &|_, noise| p_value(noise)).map(answered)
    {
        println!(
            "| {name} | {} | {refused:.1} |",
            rate(mean(p_values.iter().map(|&p| f64::from(p <= 1.0 - LEVEL))), aim)
        );
    }
}

fn by_scores<Y: Target>(
    model: impl Estimator<X, Y>,
    data: &Dataset<X, Y>,
    splitter: &dyn Splitter<X, Y>,
    scorer: &dyn Scorer<Y>,
) -> Result<f64> {
    let score =
        |column| cross_val_score(&model, &data.with_x(OnColumn(column, ()).column(data.x()))?, splitter, scorer);
    Ok(compare(&score(0)?, &score(1)?)?.p_value())
}

fn by_refitting<Y: Target + PartialEq>(
    model: impl Estimator<X, Y> + Clone,
    data: &Dataset<X, Y>,
    scorer: &dyn Scorer<Y>,
) -> Result<f64> {
    Ok(compare_estimators(&OnColumn(0, model.clone()), &OnColumn(1, model), data, scorer)?.p_value())
}

fn by_verdicts<Y: Target + PartialEq>(
    model: &impl Estimator<X, Y, Model: Clone>,
    design: Design<Y>,
    units: usize,
    scorer: &dyn Scorer<Y>,
    noise: &mut Noise,
) -> Result<f64> {
    let train = design(100, noise);
    let fitted = model.fit(&train.with_x(OnColumn(0, ()).column(train.x()))?)?;
    let models = [OnColumn(0, fitted.clone()), OnColumn(1, fitted)];
    let verdicts = test_set(design(units + 1, noise), true).evaluate_all(&[&models[0], &models[1]])?;
    Ok(compare_verdicts(&verdicts[0], &verdicts[1], scorer)?.p_value())
}

pub fn run(bench: &Bench) {
    let (line, logistic) = (LinearRegression::new, || LogisticRegression::new(1.0));
    let (auc, ten_folds) = (&RocAuc::of(true), &KFold::new(10));
    let coins = |noise: &mut _| rows(100, 2, noise, |_, noise| noise.uniform() < 0.5);
    let classes = |count, noise: &mut _| rows(count, 2, noise, |x, noise| with_log_odds(x[0] + x[1], noise));
    let unequal = |noise: &mut _| rows(300, 2, noise, |x, noise| 0.6 * x[0] + 0.35 * x[1] + noise.normal());
    let cell = |name: &str, aim, p_value: &(dyn Fn(&mut Noise) -> Result<f64> + Sync)| cell(bench, name, aim, p_value);

    print_header("A true null", &["rejects", "target", "refused"]);
    cell("`compare`, 100 one-step origins, memory 0.9", USUAL, &|noise| {
        by_scores(line(), &serial(200, 0.9, noise), &TimeSeriesSplit::new(100).horizon(1), &Mse)
    });
    cell("`compare`, 60 origins of 12 steps, memory 0.9", USUAL, &|noise| {
        let mut origins = Splits::new(171);
        (100..160).for_each(|origin| origins.push(0..origin, origin..origin + 12));
        by_scores(line(), &timed(serial(171, 0.9, noise)), &origins, &Mse)
    });
    cell("`compare`, 15-NN, accuracy, 60 rows, 10 × 10 folds", USUAL, &|noise| {
        by_scores(KnnClassifier::new(15), &classes(60, noise), &KFold::new(10).repeats(10), &Accuracy)
    });
    for (name, repeats) in [("10 folds", 1), ("10 × 10 folds", 10)] {
        cell(&format!("`compare`, AUC of noise, 100 rows, {name}"), Aim::AtMost(11.0), &|noise| {
            by_scores(logistic(), &coins(noise), &StratifiedKFold::new(10).repeats(repeats), auc)
        });
    }
    cell("`compare_estimators`, AUC of noise, 100 rows", Aim::AtMost(7.0), &|noise| {
        by_refitting(logistic(), &coins(noise), auc)
    });
    cell("★ `compare_estimators`, 1-NN, accuracy, 60 rows", USUAL, &|noise| {
        by_refitting(KnnClassifier::new(1), &classes(60, noise), &Accuracy)
    });
    cell("★ `compare_estimators`, full tree, MSE, 50 rows", USUAL, &|noise| {
        by_refitting(TreeRegressor::new(), &normal(50, noise), &Mse)
    });
    cell("★ `compare_estimators`, 200 times, memory 0.9", USUAL, &|noise| {
        by_refitting(line(), &timed(serial(200, 0.9, noise)), &Mse)
    });
    cell("★ `compare_verdicts`, AUC, 10 positives in 100", USUAL, &|noise| {
        by_verdicts(&logistic(), rare, 100, auc, noise)
    });
    cell("★ `compare_verdicts`, MAE, 150 rows in order, memory 0.9", USUAL, &|noise| {
        by_verdicts(&line(), |count, noise| serial(count, 0.9, noise), 150, &Mae, noise)
    });
    let permuted = |visits: Vec<usize>, noise: &mut _| {
        let data = drifting_patients(visits.into_iter(), noise);
        Ok(permutation_test_score(&line(), &data, KFold::new(4), Mse, 19)?.p_value())
    };
    cell("permutation, 40 patients of 5 visits, memory 0.8", USUAL, &|noise| permuted(vec![5; 40], noise));
    cell("★ permutation, 20 patients of 1 to 20 visits", USUAL, &|noise| permuted((1..=20).collect(), noise));
    cell("★ permutation, 4 patients of 40 visits", USUAL, &|noise| permuted(vec![40; 4], noise));

    print_header("A real difference", &["rejects", "target", "refused"]);
    cell("`compare`, 0.6a against 0.35b, 300 rows, 10 folds", Aim::None, &|noise| {
        by_scores(line(), &unequal(noise), ten_folds, &Mse)
    });
    cell("`compare_estimators`, the same", Aim::AtLeast(60.0), &|noise| by_refitting(line(), &unequal(noise), &Mse));
    cell("`compare_verdicts`, the same on 300 test rows", Aim::None, &|noise| {
        let train = unequal(noise);
        let models = [OnColumn(0, line()).fit(&train)?, OnColumn(1, line()).fit(&train)?];
        let verdicts = test_set(unequal(noise), false).evaluate_all(&[&models[0], &models[1]])?;
        Ok(compare_verdicts(&verdicts[0], &verdicts[1], Mse)?.p_value())
    });
    cell("permutation, 40 patients, one visit relabelled", Aim::AtLeast(95.0), &|noise| {
        Ok(permutation_test_score(&logistic(), &relabelled_patients(noise), KFold::new(4), Accuracy, 19)?.p_value())
    });
}
