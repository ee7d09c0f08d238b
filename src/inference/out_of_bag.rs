//! The out-of-bag, .632 and .632+ estimates of Efron and Tibshirani.

use std::fmt;

use super::draws::stream;
use crate::data::{Dataset, Predictions, Rows, Target};
use crate::error::{Result, ensure};
use crate::estimator::{Estimator, fit_checked};
use crate::evaluate::{Scores, Truth};
use crate::metrics::Scorer;
use crate::random::DEFAULT_SEED;
use crate::run::{RunOptions, run_option_methods};
use crate::split::Bootstrap;
use crate::stats::weighted_mean;
use crate::text::{TextTable, number};

/// The share of the distinct rows that a bootstrap draw holds.
const IN_BAG: f64 = 0.632;

/// The no-information score takes every pair of a target and a prediction up to this many.
const MOST_PAIRS: usize = 1 << 20;
/// Each pair copies a number for each class, so past this many classes there are fewer pairs.
const ROOMY_CLASSES: usize = 8;

/// Fits on each bootstrap draw and once on all the rows, for the out-of-bag, .632 and .632+ estimates.
///
/// ```
/// # use foldwise::prelude::*;
/// let scores = out_of_bag_scores(&LinearRegression::new(), &foldwise::datasets::ironslag(), Bootstrap::new(50), Mse)?;
/// assert!(scores.apparent() < scores.point_632() && scores.point_632_plus() < scores.out_of_bag());
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If the data cannot be drawn from, a fit fails, or a score is undefined.
#[doc(alias = "bootstrap_point632_score")]
pub fn out_of_bag_scores<X: Rows, Y: Target>(
    estimator: &impl Estimator<X, Y>,
    data: &Dataset<X, Y>,
    draws: Bootstrap,
    scorer: impl Scorer<Y>,
) -> Result<OutOfBagScores> {
    OutOfBag::new(draws).run(estimator, data, scorer)
}

/// [`out_of_bag_scores`] with options.
///
/// ```
/// # use foldwise::prelude::*;
/// let run = OutOfBag::new(Bootstrap::new(20).seed(3)).jobs(2);
/// assert_eq!(run.run(&KnnClassifier::new(1), &foldwise::datasets::iris(), Accuracy)?.apparent(), 1.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct OutOfBag {
    draws: Bootstrap,
    options: RunOptions,
}

impl OutOfBag {
    /// The estimates from these draws.
    pub fn new(draws: Bootstrap) -> Self {
        Self { draws, options: RunOptions::default() }
    }

    run_option_methods!();

    /// As [`out_of_bag_scores`].
    ///
    /// # Errors
    /// The same.
    pub fn run<X: Rows, Y: Target>(
        &self,
        estimator: &impl Estimator<X, Y>,
        data: &Dataset<X, Y>,
        scorer: impl Scorer<Y>,
    ) -> Result<OutOfBagScores> {
        let options = self.options.begin(data)?;
        let draws = options.score(estimator, data, &self.draws, &scorer)?;
        let on_all_rows = |_, data: &Dataset<X, Y>| {
            let data = &data.without_weightless_rows()?;
            let predicted = data.predicted_by(&fit_checked(estimator, data)?, scorer.wants())?;
            let apparent = Truth::of_all(data).score(&scorer, 0..data.len(), &predicted)?;
            Ok((apparent, no_information(&scorer, data, &predicted)?))
        };
        let found = options.map(data, 1, estimator.max_concurrent_fits(), &on_all_rows);
        let (apparent, no_information) = found.map_err(|error| error.at("fit on all rows"))?[0];
        let scores = OutOfBagScores { draws, apparent, no_information };
        ensure!(scores.point_632_plus().is_finite(), Undefined, "the estimates overflow; work in larger units");
        Ok(scores)
    }
}

/// The score of each row's target against each row's prediction, or against some random ones.
fn no_information<X: Rows, Y: Target>(
    scorer: &dyn Scorer<Y>,
    data: &Dataset<X, Y>,
    predicted: &Predictions<Y>,
) -> Result<f64> {
    let tables = [
        predicted.probabilities().map(|table| table.classes().len()),
        predicted.decision_scores().map(|table| table.classes().len()),
    ];
    let classes = tables.into_iter().flatten().fold(ROOMY_CLASSES, usize::max);
    let shifts = (MOST_PAIRS * ROOMY_CLASSES / classes / data.len()).clamp(1, data.len());
    let mut rows: Vec<usize> = (0..data.len()).collect();
    stream(DEFAULT_SEED, 0).shuffle(&mut rows);
    // Unless every shift is taken, the one that pairs each row with itself would count for too much.
    let others = (1..=shifts).flat_map(|shift| rows[shift..].iter().chain(&rows[..shift]));
    let others: Vec<usize> = others.copied().collect();
    let mut truth = Truth::of(data, &rows.repeat(shifts));
    if let (Some(paired), Some(weights)) = (&mut truth.weights, data.weights()) {
        let largest = weights.iter().copied().fold(0.0, f64::max);
        paired.iter_mut().zip(&others).for_each(|(own, &other)| *own = *own / largest * (weights[other] / largest));
    }
    truth.score(scorer, 0..others.len(), &predicted.select(&others))
}

/// Estimates of a model's score on new data, from [`out_of_bag_scores`]. It prints as a table.
#[derive(Debug, Clone, PartialEq)]
pub struct OutOfBagScores {
    draws: Scores,
    apparent: f64,
    no_information: f64,
}

impl OutOfBagScores {
    /// The mean of the draws' scores on the rows that they missed. It is pessimistic.
    pub fn out_of_bag(&self) -> f64 {
        self.draws.mean()
    }

    /// The score, on all the rows, of the model fitted on them. It is optimistic.
    pub fn apparent(&self) -> f64 {
        self.apparent
    }

    /// That model's score if targets had nothing to do with features: over every pair of a target
    /// and a prediction, or about a million random pairs if there are more than 1,024 rows. A metric
    /// that reads a number for each of more than 8 classes gets fewer pairs, in proportion.
    pub fn no_information(&self) -> f64 {
        self.no_information
    }

    /// How far the out-of-bag score lies from the apparent one toward no information, clipped to 0..1.
    pub fn overfitting_rate(&self) -> f64 {
        let loss = |score: f64| self.draws.goal().merit(self.apparent - score);
        let (lost, most) = (loss(self.out_of_bag()), loss(self.no_information));
        if lost > 0.0 && most > 0.0 { (lost / most).min(1.0) } else { 0.0 }
    }

    /// 0.632 of the out-of-bag score and 0.368 of the apparent one. It flatters a model that memorises.
    pub fn point_632(&self) -> f64 {
        weighted_mean(&[self.out_of_bag(), self.apparent], &[IN_BAG, 1.0 - IN_BAG])
    }

    /// The .632 estimate, moved toward the out-of-bag score as far as the model overfits.
    pub fn point_632_plus(&self) -> f64 {
        let rate = self.overfitting_rate();
        // The out-of-bag score, capped at no information, less the apparent one.
        let gap = rate * (self.no_information - self.apparent);
        self.point_632() + gap * IN_BAG * (1.0 - IN_BAG) * rate / (1.0 - (1.0 - IN_BAG) * rate)
    }

    /// How many fits it cost.
    pub fn fits(&self) -> usize {
        self.draws.test_sizes().len() + 1
    }
}

impl fmt::Display for OutOfBagScores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = TextTable::new([format!("estimate ({} fits)", self.fits()), self.draws.title()], &[0]);
        let names = ["apparent", ".632", ".632+", "out of bag", "no information"];
        let scores = [self.apparent, self.point_632(), self.point_632_plus(), self.out_of_bag(), self.no_information];
        names.into_iter().zip(scores).for_each(|(name, score)| table.push([name, &number(score)]));
        table.fmt(f)
    }
}
