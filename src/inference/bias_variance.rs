//! Squared error, taken apart into bias, variance and noise.

use std::fmt;

use ndarray::Array1;

use super::draws::stream;
use super::fitting::widened;
use super::options::draw_methods;
use super::resampling::Plan;
use super::units::Units;
use crate::data::{Dataset, Real, Rows, ensure_finite};
use crate::error::{Result, ensure, error};
use crate::estimator::{Estimator, Model, fit_checked};
use crate::limits::ensure_fits;
use crate::random::DEFAULT_SEED;
use crate::run::{RunOptions, run_option_methods};
use crate::split::Splitter;
use crate::stats::{mean, weighted_mean};
use crate::text::number;

/// Takes a regressor's squared error apart, by fitting it on 200 bootstrap draws of one split's
/// training side and predicting the test side each time.
///
/// The bias then includes the noise; [`BiasVariance::run_with_truth`] separates them.
///
/// ```
/// # use foldwise::prelude::*;
/// let parts = bias_variance(&LinearRegression::new(), &foldwise::datasets::ironslag(), HoldOut::new(0.3))?;
/// assert!(parts.variance() < parts.bias_squared() && parts.noise().is_none());
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If the splitter does not give one valid split, the data has times, a fit fails, or a target or
/// prediction is not finite.
#[doc(alias = "bias_variance_decomp")]
pub fn bias_variance<X: Rows, Y: Real>(
    estimator: &impl Estimator<X, Y>,
    data: &Dataset<X, Y>,
    splitter: impl Splitter<X, Y>,
) -> Result<ErrorDecomposition> {
    BiasVariance::new(splitter).run(estimator, data)
}

/// [`bias_variance`] with options. Groups are drawn whole, and weights reach the fits and the means.
///
/// ```
/// # use foldwise::prelude::*;
/// let x: Vec<f64> = (0..100).map(f64::from).collect();
/// let data = Dataset::new(x.clone(), x.iter().map(|x| x + (-1f64).powf(*x)))?;
/// let study = BiasVariance::new(HoldOut::new(0.5)).draws(20).subsamples(10);
/// let parts = study.run_with_truth(&MeanBaseline, &data, |x| x.clone().into())?;
/// assert_eq!(parts.noise(), Some(1.0));
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct BiasVariance<S> {
    splitter: S,
    draws: usize,
    subsample: Option<usize>,
    seed: u64,
    ignoring_time: bool,
    options: RunOptions,
}

impl<S> BiasVariance<S> {
    /// A decomposition on this splitter's one split.
    pub fn new(splitter: S) -> Self {
        let options = RunOptions::default();
        Self { splitter, draws: 200, subsample: None, seed: DEFAULT_SEED, ignoring_time: false, options }
    }

    /// The number of training sets, in place of 200.
    #[must_use]
    pub fn draws(mut self, draws: usize) -> Self {
        self.draws = draws;
        self
    }

    /// Trains on this many rows, or groups, drawn without replacement. From a much larger pool,
    /// these are as good as fresh training sets, while the bootstrap's copies mislead k-NN and trees.
    #[must_use]
    pub fn subsamples(mut self, size: usize) -> Self {
        self.subsample = Some(size);
        self
    }

    draw_methods!();
    run_option_methods!();

    /// As [`bias_variance`].
    ///
    /// # Errors
    /// The same, and if there are fewer than two draws or the subsamples do not fit.
    pub fn run<X: Rows, Y: Real>(
        &self,
        estimator: &impl Estimator<X, Y>,
        data: &Dataset<X, Y>,
    ) -> Result<ErrorDecomposition>
    where
        S: Splitter<X, Y>,
    {
        let (train, test) = sides(data, &self.splitter)?;
        self.decompose(estimator, &train, &test, None)
    }

    /// As [`run`](Self::run), with the noise apart from the bias. `truth` gives the targets that
    /// some rows would have without noise.
    ///
    /// # Errors
    /// The same, and unless `truth` gives one finite value a row.
    pub fn run_with_truth<X: Rows, Y: Real>(
        &self,
        estimator: &impl Estimator<X, Y>,
        data: &Dataset<X, Y>,
        truth: impl FnOnce(&X) -> Array1<Y>,
    ) -> Result<ErrorDecomposition>
    where
        S: Splitter<X, Y>,
    {
        let (train, test) = sides(data, &self.splitter)?;
        let truth = finite_values(truth(test.x()), &test).map_err(|error| error.at("the true function"))?;
        self.decompose(estimator, &train, &test, Some(truth))
    }

    fn decompose<X: Rows, Y: Real>(
        &self,
        estimator: &impl Estimator<X, Y>,
        train: &Dataset<X, Y>,
        test: &Dataset<X, Y>,
        truth: Option<Vec<f64>>,
    ) -> Result<ErrorDecomposition> {
        let (draws, subsample, seed) = (self.draws, self.subsample, self.seed);
        ensure!(draws >= 2, InvalidSetting, "draws = {draws} shows no variance; use 100 or more");
        ensure_fits::<f64>(&[draws, test.len()], "the predictions", "use fewer draws or test rows")?;
        ensure_finite(test.y(), "the target").map_err(|error| test.locate(error))?;
        train.row_roles().ensure_timeless(self.ignoring_time, "drawing training sets")?;
        let units = Units::independent(train.len(), train.row_roles(), None)?;
        if let Some(size) = subsample {
            let (count, noun) = (units.len(), units.noun);
            ensure!(
                (1..count).contains(&size),
                InvalidSetting,
                "subsamples of {size} cannot vary within the {count} training {noun}s; use at least 1, and fewer than all"
            );
        }
        let plan = Plan::independent(units.clone())?;
        let predicted = self.options.map(train, draws, estimator.max_concurrent_fits(), &|draw, train| {
            let (mut rows, mut random) = (Vec::new(), stream(seed, draw));
            match subsample {
                Some(size) => rows.extend(units.rows_in(units.shuffled(&mut random).into_iter().take(size))),
                None => plan.draw(&mut random, &mut rows),
            }
            rows.sort_unstable();
            let predict = |model: &dyn Model<X, Y>| model.predict(test.x()).map_err(|error| test.locate(error));
            let predicted = fit_checked(estimator, &train.select(&rows)?).and_then(|model| predict(&model));
            predicted
                .and_then(|values| finite_values(values, test))
                .map_err(|e| e.at(format!("draw {} of {draws}", draw + 1)))
        })?;
        let y: Vec<f64> = test.y().iter().map(|y| y.widen()).collect();
        ErrorDecomposition::new(&predicted, &y, truth.as_deref(), test.weights())
    }
}

/// The training side, and those rows of the test side that have weight.
fn sides<X: Rows, Y: Real>(
    data: &Dataset<X, Y>,
    splitter: impl Splitter<X, Y>,
) -> Result<(Dataset<X, Y>, Dataset<X, Y>)> {
    let (train, test) = data.cut(splitter)?;
    let weightless = |_| error!(InvalidData, "every test row has weight 0; drop such rows before splitting");
    Ok((train, test.without_weightless_rows().map_err(weightless)?))
}

/// Checks that there is one finite value for each of the rows.
fn finite_values<X, Y: Real>(values: Array1<Y>, rows: &Dataset<X, Y>) -> Result<Vec<f64>> {
    widened(&values.into(), rows.len()).map_err(|error| rows.locate(error))
}

/// The parts of a mean squared error, from [`bias_variance`]. Each is a mean over the test rows.
#[derive(Debug, Clone, PartialEq)]
pub struct ErrorDecomposition {
    bias_squared: f64,
    variance: f64,
    noise: Option<f64>,
    fits: usize,
}

impl ErrorDecomposition {
    fn new(by_draw: &[Vec<f64>], y: &[f64], truth: Option<&[f64]>, weights: Option<&[f64]>) -> Result<Self> {
        let mean_square = |one: &[f64], other: &[f64]| {
            let squares: Vec<f64> = one.iter().zip(other).map(|(one, other)| (one - other).powi(2)).collect();
            weights.map_or_else(|| mean(&squares), |weights| weighted_mean(&squares, weights))
        };
        let centre = |row: usize| mean(&by_draw.iter().map(|draw| draw[row]).collect::<Vec<_>>());
        let centres: Vec<f64> = (0..y.len()).map(centre).collect();
        let parts = Self {
            bias_squared: mean_square(&centres, truth.unwrap_or(y)),
            variance: mean(&by_draw.iter().map(|draw| mean_square(draw, &centres)).collect::<Vec<_>>()),
            noise: truth.map(|truth| mean_square(y, truth)),
            fits: by_draw.len(),
        };
        ensure!(parts.expected_error().is_finite(), Undefined, "the squared error overflows; work in larger units");
        Ok(parts)
    }

    /// The squared gap between the mean prediction and the truth. Without the true function, the
    /// gap is to the targets, and so includes the noise.
    pub fn bias_squared(&self) -> f64 {
        self.bias_squared
    }

    /// How much a row's prediction varies from one training set to another.
    pub fn variance(&self) -> f64 {
        self.variance
    }

    /// The squared gap between the targets and the true function, if that was given.
    pub fn noise(&self) -> Option<f64> {
        self.noise
    }

    /// The sum of the parts. Without the true function, it is exactly the draws' mean test error.
    pub fn expected_error(&self) -> f64 {
        self.bias_squared + self.variance + self.noise.unwrap_or(0.0)
    }
}

impl fmt::Display for ErrorDecomposition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [error, bias, variance] = [self.expected_error(), self.bias_squared, self.variance].map(number);
        match self.noise.map(number) {
            Some(noise) => write!(f, "squared error {error} = bias² {bias} + variance {variance} + noise {noise}")?,
            None => write!(f, "squared error {error} = bias² and noise {bias} + variance {variance}")?,
        }
        write!(f, " ({} fits)", self.fits)
    }
}
