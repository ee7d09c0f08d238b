//! Confusion matrices and curves of held-out predictions.

use std::fmt::Debug;

use super::{HeldOut, Verdict};
use crate::data::{Label, Predictions};
use crate::error::{Error, Result};
use crate::metrics::{CalibrationBins, CalibrationCurve, ClassScores, ConfusionMatrix, PrecisionRecallCurve, RocCurve};

impl<Y: Label, M> HeldOut<Y, M> {
    /// The confusion matrix of all held-out predictions. A row counts as its weight, once for each
    /// time that it was tested.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let data = Dataset::new(vec![(); 6], ["cat", "cat", "cat", "cat", "cat", "dog"])?;
    /// let held_out = cross_validate(&MostFrequentBaseline, &data, KFold::new(3))?;
    /// assert_eq!(held_out.confusion_matrix().count(&"dog", &"cat"), 1.0);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    pub fn confusion_matrix(&self) -> ConfusionMatrix<Y> {
        ConfusionMatrix::tally(self.truth(), self.predictions(), self.weights())
    }

    /// One ROC curve a fold. There is no pooled one, since it would rank the scores of different models.
    ///
    /// # Errors
    /// If the model gives neither probabilities nor decision scores, or no row or every row of a fold is of the class.
    pub fn roc_curves<C: Debug + ?Sized>(&self, class: &C) -> Result<Vec<RocCurve>>
    where
        Y: PartialEq<C>,
    {
        self.each_fold(|y, predicted, weights| {
            RocCurve::from_scores(&ClassScores::of_any(class, y, predicted, weights)?)
        })
    }

    /// One precision-recall curve a fold.
    ///
    /// # Errors
    /// As for [`roc_curves`](Self::roc_curves).
    pub fn precision_recall_curves<C: Debug + ?Sized>(&self, class: &C) -> Result<Vec<PrecisionRecallCurve>>
    where
        Y: PartialEq<C>,
    {
        self.each_fold(|y, predicted, weights| {
            PrecisionRecallCurve::from_scores(&ClassScores::of_any(class, y, predicted, weights)?)
        })
    }

    /// One calibration curve a fold.
    ///
    /// # Errors
    /// If the model gives no probabilities, the class is unknown, or there are no bins.
    pub fn calibration_curves<C: Debug + ?Sized>(
        &self,
        class: &C,
        bins: CalibrationBins,
    ) -> Result<Vec<CalibrationCurve>>
    where
        Y: PartialEq<C>,
    {
        self.each_fold(|y, predicted, weights| {
            let probabilities = ClassScores::of_probabilities(class, y, predicted.probabilities()?, weights)?;
            CalibrationCurve::from_scores(&probabilities, bins)
        })
    }

    /// The calibration curve of all held-out rows together, which fills the bins better than one fold does.
    ///
    /// # Errors
    /// As for [`calibration_curves`](Self::calibration_curves).
    pub fn calibration_curve<C: Debug + ?Sized>(&self, class: &C, bins: CalibrationBins) -> Result<CalibrationCurve>
    where
        Y: PartialEq<C>,
    {
        let table = self.probabilities()?;
        CalibrationCurve::from_scores(
            &ClassScores::of_probabilities(class, self.truth(), &table, self.weights())?,
            bins,
        )
    }

    fn each_fold<T>(&self, curve: impl Fn(&[Y], &Predictions<Y>, Option<&[f64]>) -> Result<T>) -> Result<Vec<T>> {
        let of_fold = |(fold, predicted)| {
            let span = self.splits().test_span(fold..fold + 1);
            let weights = self.weights().map(|weights| &weights[span.clone()]);
            curve(&self.truth()[span], predicted, weights).map_err(|error: Error| error.at(self.splits().place(fold)))
        };
        self.fold_predictions().iter().enumerate().map(of_fold).collect()
    }
}

impl<Y: Label> Verdict<Y> {
    /// The confusion matrix of the test rows. A row counts as its weight.
    pub fn confusion_matrix(&self) -> ConfusionMatrix<Y> {
        ConfusionMatrix::tally(self.truth(), self.predictions(), self.weights())
    }

    /// The ROC curve of one class on the test rows.
    ///
    /// # Errors
    /// If the model gives neither probabilities nor decision scores, or no row or every row is of the class.
    pub fn roc_curve<C: Debug + ?Sized>(&self, class: &C) -> Result<RocCurve>
    where
        Y: PartialEq<C>,
    {
        RocCurve::from_scores(&ClassScores::of_any(class, self.truth(), self.all_predictions(), self.weights())?)
    }

    /// The precision-recall curve of one class on the test rows.
    ///
    /// # Errors
    /// As for [`roc_curve`](Self::roc_curve).
    pub fn precision_recall_curve<C: Debug + ?Sized>(&self, class: &C) -> Result<PrecisionRecallCurve>
    where
        Y: PartialEq<C>,
    {
        let scores = ClassScores::of_any(class, self.truth(), self.all_predictions(), self.weights())?;
        PrecisionRecallCurve::from_scores(&scores)
    }

    /// The calibration curve of one class on the test rows.
    ///
    /// # Errors
    /// If the model gives no probabilities, the class is unknown, or there are no bins.
    pub fn calibration_curve<C: Debug + ?Sized>(&self, class: &C, bins: CalibrationBins) -> Result<CalibrationCurve>
    where
        Y: PartialEq<C>,
    {
        let table = self.all_predictions().probabilities()?;
        CalibrationCurve::from_scores(&ClassScores::of_probabilities(class, self.truth(), table, self.weights())?, bins)
    }
}
