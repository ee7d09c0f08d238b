//! The trait for what a fit learned: the parameters.

use ndarray::Array1;

use crate::data::{DecisionScores, Predictions, Probabilities, RowKeys, Wants};
use crate::error::{ErrorKind, Result};

/// A fitted model. Only [`predict`](Self::predict) is required; see
/// [`Estimator`](super::Estimator) for an example.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a fitted model for features `{X}` and targets `{Y}`",
    note = "fit an estimator first, and unwrap the result: `estimator.fit(&train)?`"
)]
pub trait Model<X, Y> {
    /// One class or number for each row.
    ///
    /// # Errors
    /// If `x` does not suit the model.
    fn predict(&self, x: &X) -> Result<Array1<Y>>;

    /// Each class's probability for each row.
    ///
    /// # Errors
    /// By default, always, with [`ErrorKind::Unsupported`].
    fn predict_proba(&self, _x: &X) -> Result<Probabilities<Y>> {
        Err(Predictions::<Y>::no_probabilities())
    }

    /// Each class's raw score for each row, for metrics that only rank.
    ///
    /// # Errors
    /// By default, always, with [`ErrorKind::Unsupported`].
    fn decision_scores(&self, _x: &X) -> Result<DecisionScores<Y>> {
        Err(Predictions::<Y>::no_decision_scores())
    }

    /// All that is wanted and supported. The fold loop calls this, so override it if the kinds of
    /// prediction share work, and forward it in a wrapper.
    ///
    /// # Errors
    /// If a kind of prediction that the model supports fails.
    fn predict_all(&self, x: &X, wants: Wants) -> Result<Predictions<Y>> {
        Ok(Predictions::new(
            wants.labels.then(|| self.predict(x)).transpose()?,
            if_supported(wants.probabilities.then(|| self.predict_proba(x)))?,
            if_supported(wants.decision_scores.then(|| self.decision_scores(x)))?,
        ))
    }

    /// As [`predict_all`](Self::predict_all), for rows whose groups and times are known. Runs and test
    /// sets call this, so override it in a forecaster that needs them, and forward it in a wrapper.
    ///
    /// # Errors
    /// As for [`predict_all`](Self::predict_all).
    fn predict_rows(&self, x: &X, _keys: RowKeys<'_>, wants: Wants) -> Result<Predictions<Y>> {
        self.predict_all(x, wants)
    }

    /// The names of the columns that it was fitted on, if it keeps them. A data set that has names
    /// too is then matched with them, and not by position.
    fn input_names(&self) -> Option<&[String]> {
        None
    }
}

impl RowKeys<'_> {
    /// A model's predictions for the rows that have these keys.
    pub(crate) fn ask<X, Y>(self, model: &impl Model<X, Y>, x: &X, wants: Wants) -> Result<Predictions<Y>> {
        if self.are_known() { model.predict_rows(x, self, wants) } else { model.predict_all(x, wants) }
    }
}

/// Writes `predict_all` for a model made of others, whose own `predict_rows` [asks](RowKeys::ask) them.
macro_rules! predict_all_by_rows {
    ($Y:ty) => {
        fn predict_all(&self, x: &X, wants: $crate::data::Wants) -> $crate::Result<$crate::Predictions<$Y>> {
            self.predict_rows(x, $crate::data::RowKeys::UNKNOWN, wants)
        }
    };
}

pub(crate) use predict_all_by_rows;

fn if_supported<T>(result: Option<Result<T>>) -> Result<Option<T>> {
    result.filter(|result| !result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Unsupported)).transpose()
}

/// Writes every prediction of `Model<X, Y>` for a wrapper. `$body` makes the call with
/// `$call(&inner_model, features)`. The form `names of` forwards the input names.
macro_rules! forward_model {
    (names of |$this:ident| $inner:expr) => {
        fn input_names(&self) -> Option<&[String]> {
            let $this = self;
            $crate::Model::<X, Y>::input_names(&$inner)
        }
    };
    (|$this:ident, $x:ident, $call:ident| $body:expr) => {
        $crate::estimator::forward_model!(@one $this, $x, $call, $body, predict() -> ndarray::Array1<Y>);
        $crate::estimator::forward_model!(@one $this, $x, $call, $body, predict_proba() -> $crate::data::Probabilities<Y>);
        $crate::estimator::forward_model!(@one $this, $x, $call, $body, decision_scores() -> $crate::data::DecisionScores<Y>);
        $crate::estimator::forward_model!(@one $this, $x, $call, $body, predict_all(wants: $crate::data::Wants) -> $crate::Predictions<Y>);
        $crate::estimator::forward_model!(@one $this, $x, $call, $body,
            predict_rows(keys: $crate::data::RowKeys<'_>, wants: $crate::data::Wants) -> $crate::Predictions<Y>);
    };
    (@one $this:ident, $x:ident, $call:ident, $body:expr, $method:ident($($name:ident: $type:ty),*) -> $output:ty) => {
        fn $method(&self, $x: &X $(, $name: $type)*) -> $crate::Result<$output> {
            let $this = self;
            let $call = |model, x| $crate::Model::<_, Y>::$method(model, x $(, $name)*);
            $body
        }
    };
}

pub(crate) use forward_model;

/// Writes `predict`, `predict_proba` and `decision_scores` of [`Model<X, Y>`](Model), for a model that has its own
/// [`predict_all`](Model::predict_all).
#[macro_export]
macro_rules! predict_by_predict_all {
    ($X:ty, $Y:ty) => {
        fn predict(&self, x: &$X) -> $crate::Result<$crate::ndarray::Array1<$Y>> {
            Ok($crate::Model::<$X, $Y>::predict_all(self, x, $crate::data::Wants::LABELS)?.labels()?.to_vec().into())
        }

        fn predict_proba(&self, x: &$X) -> $crate::Result<$crate::data::Probabilities<$Y>> {
            $crate::Model::<$X, $Y>::predict_all(self, x, $crate::data::Wants::PROBABILITIES)?.probabilities().cloned()
        }

        fn decision_scores(&self, x: &$X) -> $crate::Result<$crate::data::DecisionScores<$Y>> {
            let predicted = $crate::Model::<$X, $Y>::predict_all(self, x, $crate::data::Wants::DECISION_SCORES)?;
            predicted.decision_scores().cloned()
        }
    };
}
