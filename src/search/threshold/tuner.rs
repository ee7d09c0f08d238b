//! The estimator that tunes a threshold on inner folds.

use std::collections::BTreeSet;
use std::fmt::Debug;

use super::ThresholdModel;
use super::model::Scale;
use super::sweep::{Case, best_threshold};
use crate::data::{Dataset, Label, Predictions, Rows, Wants};
use crate::error::{Result, ensure, error};
use crate::estimator::Estimator;
use crate::metrics::{Scorer, Untied};
use crate::order::inserted;
use crate::run::{RunOptions, run_option_methods};
use crate::split::Splitter;

/// Wraps a two-class classifier, and moves its decision threshold to suit a metric.
///
/// It cross-validates the classifier, scores the held-out rows together at every threshold between
/// two of their outputs, keeps the best, and refits on all the rows. The outputs are the positive
/// class's probabilities, or its decision scores if there are none or the best threshold lies among
/// probabilities that round to 0 or 1. Among tied thresholds, the nearest to 0.5, or to 0 for
/// decision scores, wins.
///
/// The sweep takes O(n log n). A scorer of your own that ignores weights is tried at 256 thresholds.
///
/// ```
/// # use foldwise::prelude::*;
/// let knn = Pipeline::new(StandardScaler::new()).then(KnnClassifier::new(25));
/// let tuner = ThresholdTuner::new(knn, "malignant", StratifiedKFold::new(5), F1::of("malignant"));
/// let model = tuner.fit(&foldwise::datasets::breast_cancer())?;
/// assert!(model.threshold() < 0.5);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone)]
#[doc(alias = "TunedThresholdClassifierCV")]
pub struct ThresholdTuner<E, C, S, M> {
    classifier: E,
    positive: C,
    splitter: S,
    scorer: M,
    options: RunOptions,
}

impl<E, C, S, M> ThresholdTuner<E, C, S, M> {
    /// Tunes the threshold from which `positive` is predicted, by a scorer of labels.
    pub fn new(classifier: E, positive: C, splitter: S, scorer: M) -> Self {
        Self { classifier, positive, splitter, scorer, options: RunOptions::default() }
    }

    run_option_methods!();

    /// The negative class, then the positive.
    fn classes<Y: Label + PartialEq<C>>(&self, labels: BTreeSet<&Y>) -> Result<[Y; 2]>
    where
        C: Debug,
    {
        let count = labels.len();
        let Ok([first, second]) = <[&Y; 2]>::try_from(Vec::from_iter(labels)) else {
            return Err(error!(
                InvalidData,
                "a threshold parts 2 classes, but the data has {count}; relabel it as one class against the rest"
            ));
        };
        let is_positive = |class: &Y| <Y as PartialEq<C>>::eq(class, &self.positive);
        ensure!(
            is_positive(first) || is_positive(second),
            InvalidSetting,
            "the positive class {:?} is neither {first:?} nor {second:?}; name one of those",
            self.positive
        );
        Ok(if is_positive(second) { [first, second] } else { [second, first] }.map(Y::clone))
    }

    /// The best threshold on one scale of the inner held-out predictions, and its score.
    fn sweep<X, Y: Label>(
        &self,
        data: &Dataset<X, Y>,
        rows: &[usize],
        predicted: &Predictions<Y>,
        classes: &[Y; 2],
        scale: Scale,
    ) -> Result<(f64, f64)>
    where
        M: Scorer<Y>,
    {
        let y = data.y();
        let case = |(&row, output)| Case { output, is_positive: y[row] == classes[1], weight: data.weight_of(row) };
        let cases: Vec<Case> =
            rows.iter().zip(scale.read(predicted, &classes[1])?).map(case).filter(|case| case.weight > 0.0).collect();
        ensure!(
            cases.iter().any(|case| case.is_positive) && cases.iter().any(|case| !case.is_positive),
            InvalidSplit,
            "the held-out rows do not hold both classes; use `StratifiedKFold`"
        );
        best_threshold(cases, classes, &self.scorer, data.weights().is_some(), scale.neutral())
    }
}

/// Whether the decision scores tell apart rows whose probabilities were rounded into one.
fn is_saturated<Y: Label>(predicted: &Predictions<Y>, class: &Y) -> bool {
    let both = Scale::Probability.read(predicted, class).ok().zip(Scale::DecisionScore.read(predicted, class).ok());
    both.is_some_and(|(probabilities, scores)| Untied::new(probabilities.view(), scores.view()).is_some())
}

impl<X, Y, E, C, S, M> Estimator<X, Y> for ThresholdTuner<E, C, S, M>
where
    X: Rows,
    Y: Label + PartialEq<C>,
    E: Estimator<X, Y, Model: Send>,
    C: Debug + Sync,
    S: Splitter<X, Y>,
    M: Scorer<Y>,
{
    type Model = ThresholdModel<E::Model, Y>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Model> {
        ensure!(
            self.scorer.wants() == Wants::LABELS,
            Unsupported,
            "{} does not score labels, so no threshold changes it; use a metric such as `F1::of(class)`",
            self.scorer.name()
        );
        let counted = (0..train.len()).filter(|&row| train.weight_of(row) > 0.0);
        let classes = self.classes(inserted(counted.map(|row| &train.y()[row])))?;
        let splits = train.checked_splits(&self.splitter)?;
        let options = self.options.begin(train)?;
        let (by_fold, _) =
            options.predict(&self.classifier, train, &splits, Wants::PROBABILITIES | Wants::DECISION_SCORES)?;
        let mut scale = Scale::of(&by_fold[0])?;
        ensure!(
            by_fold.iter().all(|fold| Scale::of(fold).is_ok_and(|it| it == scale)),
            InvalidOutput,
            "only some folds' models give probabilities; use one kind of classifier"
        );
        let predicted = Predictions::stack(&by_fold);
        let sweep = |scale| self.sweep(train, splits.test_rows(0..splits.len()), &predicted, &classes, scale);
        let (mut threshold, mut score) = sweep(scale)?;
        if is_saturated(&predicted, &classes[1]) {
            let (on_scores, goal) = (sweep(Scale::DecisionScore)?, self.scorer.goal());
            if goal.merit(on_scores.1) > goal.merit(score) {
                (scale, (threshold, score)) = (Scale::DecisionScore, on_scores);
            }
        }
        let model = options.refit(0, &self.classifier, &train.under(&splits))?;
        Ok(ThresholdModel { model, classes, scale, threshold, score })
    }

    /// The classifier is held to the rule on weights.
    fn uses_weights(&self) -> bool {
        true
    }

    fn is_deterministic(&self) -> bool {
        self.classifier.is_deterministic()
    }

    /// One at a time, since each already runs as many fits as the classifier allows.
    fn max_concurrent_fits(&self) -> Option<usize> {
        self.classifier.max_concurrent_fits().map(|_| 1)
    }
}
