//! Scores against the number of training rows.

use super::{Curve, CurvePoint, Subsampler};
use crate::data::{Dataset, Rows, Target};
use crate::error::{Result, ensure};
use crate::estimator::{Estimator, fit_checked};
use crate::evaluate::{FoldScorer, training_score};
use crate::metrics::Scorer;
use crate::run::{RunOptions, run_option_methods};
use crate::split::Splitter;
use crate::text::counted;

/// Training and held-out scores on 10%, 25%, 50%, 75% and all of each training side. If the
/// held-out score is still improving at the end, more rows would help.
///
/// ```
/// # use foldwise::prelude::*;
/// let curve = learning_curve(&Ridge::new(1.0), &foldwise::datasets::diabetes(), KFold::new(5), Rmse)?;
/// assert!(curve.points[4].held_out.mean() < curve.points[0].held_out.mean());
/// println!("{curve}");
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// As for [`LearningCurve::run`].
pub fn learning_curve<X: Rows, Y: Target + PartialEq>(
    estimator: &impl Estimator<X, Y>,
    data: &Dataset<X, Y>,
    splitter: impl Splitter<X, Y>,
    scorer: impl Scorer<Y>,
) -> Result<Curve<usize>> {
    LearningCurve::new(splitter, scorer).run(estimator, data)
}

/// A [`learning_curve`] with options.
///
/// The test sides stay as they are. Each training set lies within the larger ones, and is made of
/// whole groups, or of the latest rows if the splits go forward in time. It holds every class, in
/// proportion where it can, so it may be larger than asked. It is drawn with the data's
/// [seed](Dataset::with_seed).
///
/// ```
/// # use foldwise::prelude::*;
/// let halves = LearningCurve::new(StratifiedKFold::new(5), Accuracy).fractions([0.5, 1.0]);
/// let curve = halves.run(&KnnClassifier::new(5), &foldwise::datasets::iris())?;
/// assert_eq!((curve.points[0].value, curve.points[1].value), (60, 120));
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct LearningCurve<S, M> {
    splitter: S,
    scorer: M,
    fractions: Vec<f64>,
    options: RunOptions,
}

impl<S, M> LearningCurve<S, M> {
    /// A curve over this splitter's splits.
    pub fn new(splitter: S, scorer: M) -> Self {
        Self { splitter, scorer, fractions: vec![0.1, 0.25, 0.5, 0.75, 1.0], options: RunOptions::default() }
    }

    /// The shares of each training side to fit on, each above 0 and at most 1.
    #[must_use]
    #[doc(alias = "train_sizes")]
    pub fn fractions(self, fractions: impl Into<Vec<f64>>) -> Self {
        Self { fractions: fractions.into(), ..self }
    }

    run_option_methods!();

    /// Fits and scores each fold at each size. A size at which a fit fails, a score is undefined or the
    /// run is stopped is listed as [`failed`](Curve::failed).
    ///
    /// # Errors
    /// If a fraction is out of range, the data cannot be split as asked, or every size fails. The
    /// error names the size and the fold.
    pub fn run<X: Rows, Y: Target + PartialEq>(
        &self,
        estimator: &impl Estimator<X, Y>,
        data: &Dataset<X, Y>,
    ) -> Result<Curve<usize>>
    where
        S: Splitter<X, Y>,
        M: Scorer<Y>,
    {
        ensure!(!self.fractions.is_empty(), InvalidSetting, "there are no fractions; give at least one");
        for &fraction in &self.fractions {
            ensure!(
                fraction > 0.0 && fraction <= 1.0,
                InvalidSetting,
                "the fraction {fraction} is not above 0 and at most 1; give shares of the training rows, not counts"
            );
        }
        let splits = data.checked_splits(&self.splitter)?;
        let subsampler = Subsampler::new(data, &splits);
        let options = self.options.begin(data)?;
        let (mut curve, mut last_error) =
            (Curve { axis: "training rows".into(), points: Vec::new(), failed: Vec::new() }, None);
        for &fraction in &self.fractions {
            let scorer = FoldScorer::new(data, subsampler.splits(fraction)?, &self.scorer);
            let rows = scorer.splits().mean_train_len().round() as usize;
            let scores = scorer.run(&options, data, estimator.max_concurrent_fits(), &|_, train, test, score| {
                let model = fit_checked(estimator, train)?;
                let training = training_score(&model, train, &self.scorer)?;
                score(&model, test).map(|()| training)
            });
            match scores {
                Ok((mut held_out, training)) => {
                    let training = scorer.training_scores(training);
                    curve.points.push(CurvePoint { value: rows, training, held_out: held_out.remove(0) });
                }
                Err(error) => {
                    curve.failed.push((rows, error.to_string()));
                    last_error = Some(error.at(format!("fraction {fraction} ({})", counted(rows, "training row"))));
                }
            }
        }
        last_error.filter(|_| curve.points.is_empty()).map_or(Ok(curve), Err)
    }
}
