//! Every method side by side, on independent rows with balanced classes.

use foldwise::ndarray::{Array1, Axis};
use foldwise::prelude::*;

use crate::common::Noise;
use crate::report::{print_header, width_over_ideal};
use crate::simulation::{Task, X, draw, true_score, uniform};
use crate::{Bench, LEVEL};

const INTERVALS: [&str; 8] =
    ["default", "its width, % of ideal", "corrected t", "naive sd/√k", "nested", "test set", "CV+", "jackknife+"];
const TESTS: [&str; 5] = ["compare, apart", "compare, alike", "compare, alike, 5 × 5", "permutation", "McNemar"];
const OF_A_MEAN: [&str; 6] = ["percentile", "basic", "BCa", "jackknife ± 1.96 SE", "two-sample test", "paired test"];

/// A share of successes in each column, where it applies.
type Shares = Vec<Option<f64>>;

/// What one data set gave.
struct Trial {
    /// The true score of a fit on 90% of the rows. Its mean over data sets is what the next two aim at.
    score_of_one_fit: f64,
    default: ConfidenceInterval,
    /// By the corrected t, and the naive way.
    bounds: [[f64; 2]; 2],
    /// The other columns of `INTERVALS`, and then those of `TESTS`.
    shares: Shares,
}

fn hit(happened: bool) -> Option<f64> {
    Some(f64::from(happened))
}

fn means(rows: &[&Shares]) -> Shares {
    let mean = |column: usize| Some(rows.iter().map(|row| row[column]).sum::<Option<f64>>()? / rows.len() as f64);
    (0..rows[0].len()).map(mean).collect()
}

/// The task treats its two columns alike, so a model scores exactly as well with them swapped.
struct Swapped<'a, M>(&'a M);

impl<Y, M: Model<X, Y>> Model<X, Y> for Swapped<'_, M> {
    fn predict(&self, x: &X) -> Result<Array1<Y>> {
        self.0.predict(&x.select(Axis(1), &[1, 0]))
    }
}

/// The parts of a trial that only one kind of target has.
trait Extras: Task {
    fn prediction_coverage<E>(_: &E, _: &Dataset<X, Self>, _: &mut Noise) -> Result<[Option<f64>; 2]>
    where
        E: Estimator<X, Self, Model: Send>,
    {
        Ok([None; 2])
    }

    fn mcnemar_rejects(_: &[Verdict<Self>]) -> Result<Option<f64>> {
        Ok(None)
    }
}

impl Extras for f64 {
    fn prediction_coverage<E>(model: &E, data: &Dataset<X, f64>, noise: &mut Noise) -> Result<[Option<f64>; 2]>
    where
        E: Estimator<X, f64, Model: Send>,
    {
        let new = draw::<f64>(20, noise);
        let covered = |fitted: CvPlus<f64, E::Model>| -> Result<f64> {
            let bounds = fitted.intervals(new.x(), LEVEL)?;
            let inside = (0..new.len()).filter(|&row| (bounds.low()[row]..=bounds.high()[row]).contains(&new.y()[row]));
            Ok(inside.count() as f64 / new.len() as f64)
        };
        let by_row = (data.len() <= 100).then(|| covered(jackknife_plus(model, data)?)).transpose()?;
        Ok([Some(covered(cv_plus(model, data, KFold::new(10))?)?), by_row])
    }
}

impl Extras for bool {
    fn mcnemar_rejects(verdicts: &[Verdict<bool>]) -> Result<Option<f64>> {
        Ok(hit(mcnemar(&verdicts[0], &verdicts[1])?.p_value() <= 1.0 - LEVEL))
    }
}

/// Whether `compare` tells apart two fits whose expected scores are equal by symmetry.
fn comparisons<Y: Task>(model: &impl Estimator<X, Y>, data: &Dataset<X, Y>, noise: &mut Noise) -> Result<Shares> {
    let column = |column| data.with_x(data.x().select(Axis(1), &[column]));
    let mut with_noise = || {
        let mut x = uniform(data.len(), noise);
        x.column_mut(0).assign(&data.x().column(0));
        data.with_x(x)
    };
    let (apart, alike) = ([column(0)?, column(1)?], [with_noise()?, with_noise()?]);
    let rejects = |pair: &[Dataset<X, Y>; 2], folds: KFold| {
        let score = |data| cross_val_score(model, data, folds, Y::scorer());
        // Folds that all differ by the same count of rows are refused, which is no rejection.
        Ok(hit(compare(&score(&pair[0])?, &score(&pair[1])?).is_ok_and(|test| test.p_value() <= 1.0 - LEVEL)))
    };
    let designs = [(&apart, KFold::new(10)), (&alike, KFold::new(10)), (&alike, KFold::new(5).repeats(5))];
    designs.into_iter().map(|(pair, folds)| rejects(pair, folds)).collect()
}

fn trial<Y: Extras>(
    model: &impl Estimator<X, Y, Model: Send>,
    rows: usize,
    seed: u64,
    noise: &mut Noise,
) -> Result<Trial> {
    let data = draw::<Y>(rows, noise);
    let interval = |method: GeneralizationInterval| method.seed(seed).run(model, &data, Y::scorer());
    let folds = cross_val_score(model, &data, KFold::new(10), Y::scorer())?;
    let naive = [-1.96, 1.96].map(|z| folds.mean() + z * folds.std().unwrap_or(0.0) / 10f64.sqrt());
    let (default, cheap) =
        (interval(GeneralizationInterval::new())?, interval(GeneralizationInterval::corrected_t(25))?);
    let bounds = [[cheap.low(), cheap.high()], naive];
    let score_of_one_fit = true_score(&model.fit(&data.cut(HoldOut::new(0.1))?.0)?, noise);

    let nested = interval(GeneralizationInterval::nested(5, if rows <= 100 { 25 } else { 10 }))?;
    let mut shares = vec![hit(nested.contains(true_score(&model.fit(&data)?, noise)))];

    let (train, test) = train_test_split(data.clone(), HoldOut::new(0.3))?;
    let fitted = model.fit(&train)?;
    let verdicts = test.evaluate_all(&[&fitted, &Swapped(&fitted)])?;
    shares.push(hit(verdicts[0].interval(Y::scorer(), LEVEL)?.contains(true_score(&fitted, noise))));
    shares.extend(Y::prediction_coverage(model, &data, noise)?);

    shares.extend(comparisons(model, &data, noise)?);
    let unrelated = data.with_x(uniform(rows, noise))?;
    let chance = PermutationTest::new(KFold::new(2), 19).seed(seed).run(model, &unrelated, Y::scorer())?;
    shares.extend([hit(chance.p_value() <= 0.05), Y::mcnemar_rejects(&verdicts)?]);
    Ok(Trial { score_of_one_fit, default, bounds, shares })
}

fn cell<Y: Extras>(model: impl Estimator<X, Y, Model: Send>, bench: &Bench, name: &str, rows: usize) -> Result<Shares> {
    let trials = bench.simulate(name, &|seed, noise| trial(&model, rows, seed, noise));
    let trials: Vec<Trial> = trials.into_iter().flatten().collect::<Result<_>>()?;
    let width = width_over_ideal(&trials.iter().map(|trial| &trial.default).collect::<Vec<_>>());
    let expected = trials.iter().map(|trial| trial.score_of_one_fit).sum::<f64>() / trials.len() as f64;
    let complete = |trial: Trial| {
        let covered = trial.bounds.map(|[low, high]| hit((low..=high).contains(&expected)));
        [hit(trial.default.contains(expected)), Some(width)].into_iter().chain(covered).chain(trial.shares).collect()
    };
    let rows: Vec<Shares> = trials.into_iter().map(complete).collect();
    Ok(means(&rows.iter().collect::<Vec<_>>()))
}

/// The methods for any statistic, on the mean of exponential values, which is 1.
fn of_a_mean(bench: &Bench, name: &str, rows: usize) -> Result<Shares> {
    let trials = bench.simulate(name, &|seed, noise| {
        let values: Vec<f64> = (0..rows).map(|_| -(1.0 - noise.uniform()).ln()).collect();
        let mean = |sample: &[f64]| sample.iter().sum::<f64>() / sample.len() as f64;
        let resampling = Resampling::new().draws(1999).seed(seed);
        let draws = resampling.bootstrap(&values, |sample| mean(sample))?;
        let intervals = [draws.percentile(LEVEL)?, draws.basic(LEVEL)?, draws.bca(LEVEL)?];
        let mut shares: Shares = intervals.iter().map(|interval| hit(interval.contains(1.0))).collect();
        let left_out = jackknife(&values, |sample| mean(sample))?;
        shares.push(hit((left_out.estimate() - 1.0).abs() <= 1.96 * left_out.standard_error()));
        let (resampling, (first, second)) = (resampling.draws(199), values.split_at(rows / 2));
        let tests = [
            resampling.permutation_test(&values, (0..rows).map(|row| row < rows / 4), |a, b| mean(a) - mean(b))?,
            resampling.paired_permutation_test(first, second, |a, b| mean(a) - mean(b))?,
        ];
        shares.extend(tests.map(|test| hit(test.p_value() <= 0.05)));
        Ok(shares)
    });
    let trials: Vec<Shares> = trials.into_iter().flatten().collect::<Result<_>>()?;
    Ok(means(&trials.iter().collect::<Vec<_>>()))
}

fn print_table(corner: &str, columns: &[&str], skipped: usize, rows: &[(String, Shares)]) {
    print_header(corner, columns);
    for (name, shares) in rows {
        let shown = |share: &Option<f64>| share.map_or("–".into(), |share| format!("{:.1}", 100.0 * share));
        println!(
            "| {name} | {} |",
            shares[skipped..][..columns.len()].iter().map(shown).collect::<Vec<_>>().join(" | ")
        );
    }
}

type Cell = (&'static str, fn(&Bench, &str, usize) -> Result<Shares>);

const MODELS: [Cell; 6] = [
    ("linear, MSE", |bench, name, rows| cell::<f64>(LinearRegression::new(), bench, name, rows)),
    ("linear, accuracy", |bench, name, rows| cell::<bool>(LogisticRegression::new(1.0), bench, name, rows)),
    ("k-NN, MSE", |bench, name, rows| cell::<f64>(KnnRegressor::new(5), bench, name, rows)),
    ("k-NN, accuracy", |bench, name, rows| cell::<bool>(KnnClassifier::new(5), bench, name, rows)),
    ("tree, MSE", |bench, name, rows| cell::<f64>(TreeRegressor::new().max_depth(3), bench, name, rows)),
    ("tree, accuracy", |bench, name, rows| cell::<bool>(TreeClassifier::new().max_depth(3), bench, name, rows)),
];

fn table(cells: &[Cell], bench: &Bench) -> Result<Vec<(String, Shares)>> {
    let mut table = Vec::new();
    for (rows, shown) in [(100, "100"), (1000, "1,000")] {
        for (name, cell) in cells {
            let (name, filtered_as) = (format!("{name}, {shown}"), format!("plain: {name}, {shown}"));
            if bench.wants(&filtered_as) {
                table.push((name, cell(bench, &filtered_as, rows)?));
            }
        }
    }
    Ok(table)
}

pub fn run(bench: &Bench) -> Result<()> {
    let mut models = table(&MODELS, bench)?;
    if !models.is_empty() {
        let mean = |column: usize| {
            let shares: Vec<f64> = models.iter().filter_map(|(_, shares)| shares[column]).collect();
            (!shares.is_empty()).then(|| shares.iter().sum::<f64>() / shares.len() as f64)
        };
        models.push(("mean".into(), (0..INTERVALS.len() + TESTS.len()).map(mean).collect()));
        print_table("Model, metric, rows", &INTERVALS, 0, &models);
        print_table("Model, metric, rows", &TESTS, INTERVALS.len(), &models);
    }
    print_table("Statistic, rows", &OF_A_MEAN, 0, &table(&[("mean", of_a_mean)], bench)?);
    Ok(())
}
