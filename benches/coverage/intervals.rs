//! Intervals on data that is grouped, serial or lopsided. A star marks a design that no method
//! was tuned on.

use foldwise::prelude::*;

use crate::common::Noise;
use crate::designs::*;
use crate::report::{Aim, answered, mean, print_header, rate, width_over_ideal};
use crate::simulation::X;
use crate::{Bench, LEVEL};

const USUAL: Aim = Aim::AtLeast(92.0);
const SERIAL: Aim = Aim::AtLeast(88.0);
const COLUMNS: [&str; 4] = ["covers", "target", "width / ideal", "refused"];

pub fn run(bench: &Bench) -> Result<()> {
    print_header("`generalization_interval`", &COLUMNS);
    ways_of_fitting(bench);
    print_header("`verdict.interval`", &COLUMNS);
    fitted_models(bench)?;
    print_header("Other intervals", &["covers", "target", "refused"]);
    others(bench);
    Ok(())
}

/// From 2 to 80 rows, with a mean of about 21.
fn unequal_sites(count: usize, noise: &mut Noise) -> Dataset<X, f64> {
    let sizes: Vec<usize> = (0..count).map(|_| (2.0 * 40f64.powf(noise.uniform())) as usize).collect();
    sites(sizes.into_iter(), noise)
}

/// Groups of 10 rows that hold both classes, in shares of their own.
fn mixed_groups(count: usize, noise: &mut Noise) -> Dataset<X, bool> {
    let data = sites(std::iter::repeat_n(10, count), noise);
    data.with_y(data.y().iter().map(|&y| y > 1.0)).unwrap()
}

fn with_lognormal_weights<Y>(data: Dataset<X, Y>, noise: &mut Noise) -> Dataset<X, Y> {
    let weights: Vec<f64> = (0..data.len()).map(|_| noise.normal().exp()).collect();
    data.with_weights(weights).unwrap()
}

fn print_row(name: &str, intervals: Vec<Result<ConfidenceInterval>>, truth: f64, aim: Aim) {
    let (intervals, refused) = answered(intervals);
    let covered = rate(mean(intervals.iter().map(|interval| f64::from(interval.contains(truth)))), aim);
    println!("| {name} | {covered} | {:.2} | {refused:.1} |", width_over_ideal(&intervals.iter().collect::<Vec<_>>()));
}

/// The truth is the mean score, on ten times as much new data, of fits on as much as the interval says it covers.
fn fitting<Y: Target + PartialEq>(
    bench: &Bench,
    (name, aim): (&str, Aim),
    model: &impl Estimator<X, Y>,
    scorer: &dyn Scorer<Y>,
    units: usize,
    design: Design<Y>,
) {
    let trials = bench.simulate(&format!("fitting: {name}"), &|seed, noise| {
        let data = design(units, noise);
        let share = match scorer.pooling() {
            _ if data.times().is_some() => 0.75,
            Pooling::Refused => 0.8,
            _ => 0.9,
        };
        let fitted = model.fit(&design((share * units as f64) as usize, noise));
        let truth =
            fitted.and_then(|fitted| test_set(design(10 * units, noise), true).evaluate(&fitted)?.score(scorer));
        (GeneralizationInterval::new().seed(seed).run(model, &data, scorer), truth)
    });
    if let Some((intervals, truths)) = trials.map(|trials| trials.into_iter().unzip::<_, _, _, Vec<_>>()) {
        print_row(name, intervals, mean(truths.into_iter().flatten()), aim);
    }
}

fn ways_of_fitting(bench: &Bench) {
    let (line, logistic) = (&LinearRegression::new(), &LogisticRegression::new(1.0));
    fitting(bench, ("MSE, 500 rows", USUAL), line, &Mse, 500, normal);
    fitting(bench, ("R², 20 sites of 20 rows", USUAL), line, &R2, 20, equal_sites);
    fitting(bench, ("MSE, 20 unequal sites", USUAL), line, &Mse, 20, unequal_sites);
    fitting(bench, ("AUC, 300 rows, 10% positive", USUAL), logistic, &RocAuc::of(true), 300, rare);
    fitting(bench, ("average precision, the same", USUAL), logistic, &AveragePrecision::of(true), 300, rare);
    fitting(bench, ("MSE, 300 times, memory 0.9", SERIAL), line, &Mse, 300, |n, noise| timed(serial(n, 0.9, noise)));
    let lognormal: Design<f64> = |n, noise| rows(n, 2, noise, |x, noise| x[0] + noise.normal().exp());
    fitting(bench, ("MSE, 100 rows, lognormal errors", Aim::None), line, &Mse, 100, lognormal);

    let wide: Design<f64> = |n, noise| rows(n, 15, noise, |x, noise| x[0] + noise.normal());
    let noisy: Design<bool> = |n, noise| rows(n, 5, noise, |x, noise| with_log_odds(2.0 * x[0], noise));
    let weighted: Design<f64> = |n, noise| with_lognormal_weights(normal(n, noise), noise);
    fitting(bench, ("★ RMSE, 60 rows, 15 columns", USUAL), line, &Rmse, 60, wide);
    fitting(bench, ("★ 1-NN, MSE, 60 rows", USUAL), &KnnRegressor::new(1), &Mse, 60, normal);
    fitting(bench, ("★ full tree, R², 80 rows", USUAL), &TreeRegressor::new(), &R2, 80, normal);
    fitting(bench, ("★ full tree, accuracy, 80 rows", USUAL), &TreeClassifier::new(), &Accuracy, 80, noisy);
    fitting(
        bench,
        ("★ full tree, F1, 200 rows, 10% positive", USUAL),
        &TreeClassifier::new(),
        &F1::of(true),
        200,
        rare,
    );
    fitting(bench, ("★ AUC, 15 groups of mixed class", USUAL), logistic, &RocAuc::of(true), 15, mixed_groups);
    fitting(bench, ("★ MAE, 100 rows, lognormal weights", USUAL), line, &Mae, 100, weighted);
    fitting(bench, ("★ 5-NN, MAE, 200 times, memory 0.6", SERIAL), &KnnRegressor::new(5), &Mae, 200, |n, noise| {
        timed(serial(n, 0.6, noise))
    });
}

/// The truth is the score on 400,000 rows or so. A serial design's test rows are one stretch.
fn fitted<Y: Target + PartialEq>(
    bench: &Bench,
    (name, aim): (&str, Aim),
    model: &(impl Model<X, Y> + Sync),
    scorer: &dyn Scorer<Y>,
    units: usize,
    design: Design<Y>,
) -> Result<()> {
    let verdict = |units, noise: &mut _| test_set(design(units + 1, noise), name.contains("memory")).evaluate(model);
    if let Some(intervals) =
        bench.simulate(&format!("fitted: {name}"), &|_, noise| verdict(units, noise)?.interval(scorer, LEVEL))
    {
        let many = 400_000 * 100 / design(100, &mut Noise(1)).len();
        print_row(name, intervals, verdict(many, &mut Noise(1))?.score(scorer)?, aim);
    }
    Ok(())
}

fn fitted_models(bench: &Bench) -> Result<()> {
    let clear: Design<bool> = |n, noise| rows(n, 2, noise, |x, noise| with_log_odds(8.0 * (x[0] + x[1]), noise));
    let clear_rare: Design<bool> =
        |n, noise| rows(n, 2, noise, |x, noise| with_log_odds(3.0 * (x[0] + x[1]) - 6.0, noise));
    let logistic = |design: Design<bool>| LogisticRegression::new(1.0).fit(&design(2000, &mut Noise(2)));
    let (line, auc) = (&LinearRegression::new().fit(&normal(2000, &mut Noise(2)))?, &RocAuc::of(true));

    fitted(bench, ("MSE, 150 times, memory 0.9", SERIAL), line, &Mse, 150, |n, noise| timed(serial(n, 0.9, noise)))?;
    fitted(bench, ("MSE, 150 rows in order, memory 0.9", SERIAL), line, &Mse, 150, |n, noise| serial(n, 0.9, noise))?;
    for groups in [2, 3, 4, 6] {
        fitted(bench, (&format!("MSE, {groups} groups"), USUAL), line, &Mse, groups, equal_sites)?;
    }
    fitted(bench, ("weighted accuracy near 0.95, 100 rows", USUAL), &logistic(clear)?, &Accuracy, 100, |n, noise| {
        with_lognormal_weights(rows(n, 2, noise, |x, noise| with_log_odds(8.0 * (x[0] + x[1]), noise)), noise)
    })?;
    fitted(bench, ("AUC, 10 positives in 100", USUAL), &logistic(rare)?, auc, 100, rare)?;
    fitted(bench, ("AUC near 0.97, the same", USUAL), &logistic(clear_rare)?, auc, 100, clear_rare)?;
    fitted(bench, ("F1, the same", USUAL), &logistic(clear_rare)?, &F1::of(true), 100, clear_rare)?;

    fitted(
        bench,
        ("★ average precision, 20 positives", USUAL),
        &logistic(rare)?,
        &AveragePrecision::of(true),
        200,
        rare,
    )?;
    fitted(bench, ("★ log loss, 100 rows", USUAL), &logistic(rare)?, &LogLoss, 100, rare)?;
    fitted(bench, ("★ accuracy, 5 groups", USUAL), &logistic(mixed_groups)?, &Accuracy, 5, mixed_groups)?;
    fitted(bench, ("★ R², 12 unequal sites", USUAL), line, &R2, 12, unequal_sites)?;
    fitted(bench, ("median absolute error, 60 rows", USUAL), line, &MedianAbsoluteError, 60, normal)?;
    fitted(bench, ("★ MAE, 80 rows in order, memory 0.5", SERIAL), line, &Mae, 80, |n, noise| serial(n, 0.5, noise))?;
    fitted(bench, ("★ MAE, 80 times, no memory", USUAL), line, &Mae, 80, |n, noise| timed(normal(n, noise)))
}

fn others(bench: &Bench) {
    let cell = |name: &str, share: &(dyn Fn(&mut Noise) -> Result<f64> + Sync)| {
        if let Some((shares, refused)) =
            bench.simulate(&format!("other: {name}"), &|_, noise| share(noise)).map(answered)
        {
            println!("| {name} | {} | {refused:.1} |", rate(mean(shares), USUAL));
        }
    };
    let covered = |fitted: CvPlus<f64, _>, new: &Dataset<X, f64>| {
        let bounds = fitted.intervals(new.x(), LEVEL)?;
        Ok(mean((0..new.len()).map(|row| f64::from((bounds.low()[row]..=bounds.high()[row]).contains(&new.y()[row])))))
    };
    let line = LinearRegression::new();
    cell("`cv_plus`, 30 unequal sites, for a new site", &|noise| {
        covered(cv_plus(&line, &unequal_sites(30, noise), KFold::new(10))?, &sites([1; 10].into_iter(), noise))
    });
    cell("`cv_plus`, 20 forward folds of 10 rows, memory 0.9", &|noise| {
        let (past, future) = serial(310, 0.9, noise).cut(HoldOut::rows(10).in_order())?;
        covered(cv_plus(&line, &past, TimeSeriesSplit::new(20).horizon(10))?, &future)
    });
    cell("`compare_verdicts`, difference in MSE, 60 rows", &|noise| {
        // The two lines' errors have variances 1 and 2.
        let exact = Dataset::new(foldwise::ndarray::array![[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]], [0.0, 1.0, 1.0])?;
        let (both, one) = (line.fit(&exact)?, OnColumn(0, LinearRegression::new()).fit(&exact.select(&[0, 1])?)?);
        let verdicts = test_set(normal(61, noise), false).evaluate_all(&[&both, &one])?;
        Ok(f64::from(compare_verdicts(&verdicts[0], &verdicts[1], Mse)?.interval(LEVEL)?.contains(-1.0)))
    });
    cell("`bootstrap`, percentile, mean of 5 groups", &|noise| {
        let draws =
            Resampling::new().draws(399).bootstrap(&equal_sites(5, noise), |sample| mean(sample.y().to_vec()))?;
        Ok(f64::from(draws.percentile(LEVEL)?.contains(0.0)))
    });
}
