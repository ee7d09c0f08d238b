//! Rows that are locked away for one final look.

use super::Setup;
use super::answers::Truth;
use crate::data::{Dataset, Exemptions, Predictions, Rows, Target};
use crate::error::{Result, ensure};
use crate::estimator::Model;
use crate::metrics::Scorer;
use crate::split::Splitter;

/// Locks some rows away for a final test, and gives back the rest to train and tune on.
///
/// It takes the data by value, so that the test rows are not left lying about.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec![(); 4], [1.0, 3.0, 5.0, 9.0])?;
/// let (train, test) = train_test_split(data, HoldOut::new(0.25).in_order())?;
/// let model = MeanBaseline.fit(&train)?;
/// assert_eq!(test.evaluate(&model)?.score(Mae)?, 6.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If the splitter fails, breaks a rule, or does not give exactly one split; or if the features were
/// made from the test rows' targets.
pub fn train_test_split<X: Rows, Y: Target>(
    data: Dataset<X, Y>,
    splitter: impl Splitter<X, Y>,
) -> Result<(Dataset<X, Y>, TestSet<X, Y>)> {
    let splits = data.valid_splits(&splitter)?;
    let (train, test) = data.cut(&splits)?;
    test.ensure_all_unread().map(|()| (train, TestSet(test, Some(Setup::of(&data.bare(), &splits)))))
}

/// Held-out rows that can be evaluated once. Tuning against a test set makes its score optimistic,
/// so a second look does not compile:
///
/// ```compile_fail,E0382
/// # use foldwise::prelude::*;
/// fn look_twice(test: TestSet<Vec<char>, f64>, model: &impl Model<Vec<char>, f64>) {
///     let first = test.evaluate(model);
///     let second = test.evaluate(model);
/// }
/// ```
#[derive(Debug)]
pub struct TestSet<X, Y>(pub(super) Dataset<X, Y>, Option<Setup>);

impl<X, Y: Target> TestSet<X, Y> {
    /// Locks away rows that come apart from the training data, as from a file of their own.
    pub fn new(data: Dataset<X, Y>) -> Self {
        Self(data, None)
    }

    /// The number of rows, which is never 0.
    #[expect(clippy::len_without_is_empty, reason = "a test set is never empty")]
    pub fn len(&self) -> usize {
        self.0.len()
    }
}

impl<X: Rows, Y: Target> TestSet<X, Y> {
    /// Has the model predict the test rows. Columns are matched by name, if both sides have names.
    ///
    /// Probabilities or decision scores that fail are an error only for a metric that needs them. A table
    /// of 256 classes and 2²⁴ cells or more is kept whole only if it is mostly zeros; otherwise it serves
    /// log loss, the Brier score and top-k accuracy.
    ///
    /// # Errors
    /// If a column is missing, predicting labels fails, or the features were made from these rows' targets.
    pub fn evaluate(self, model: &(impl Model<X, Y> + ?Sized)) -> Result<Verdict<Y>> {
        self.verdict(model, false).map_err(|error| error.at("test set"))
    }

    /// As [`evaluate`](Self::evaluate), but keeps every probability and decision score, however many classes there are.
    ///
    /// # Errors
    /// As for [`evaluate`](Self::evaluate).
    pub fn evaluate_in_full(self, model: &(impl Model<X, Y> + ?Sized)) -> Result<Verdict<Y>> {
        self.verdict(model, true).map_err(|error| error.at("test set"))
    }

    fn verdict(&self, model: &(impl Model<X, Y> + ?Sized), in_full: bool) -> Result<Verdict<Y>> {
        self.0.ensure_all_unread()?;
        Ok(Verdict { setup: self.1.clone(), ..Verdict::of(model, &self.0, in_full)? })
    }

    /// Tests several models in the one look. Report them all: picking the best here would be tuning.
    ///
    /// # Errors
    /// If there are no models, or one fails to predict.
    #[inline(never)]
    pub fn evaluate_all(self, models: &[&dyn Model<X, Y>]) -> Result<Vec<Verdict<Y>>> {
        ensure!(!models.is_empty(), InvalidSetting, "there are no models to test; pass at least one");
        let test = |(index, model): (usize, &&dyn Model<X, Y>)| {
            let place = || format!("test set, model {} of {}", index + 1, models.len());
            self.verdict(*model, false).map_err(|error| error.at(place()))
        };
        models.iter().enumerate().map(test).collect()
    }
}

/// A model's predictions for a [`TestSet`], to be scored by any number of metrics.
#[derive(Debug, Clone)]
pub struct Verdict<Y> {
    pub(crate) truth: Truth<Y>,
    /// The test rows, without their features.
    pub(crate) data: Dataset<Vec<()>, Y>,
    /// What the split that set these rows aside declared.
    pub(crate) exemptions: Exemptions,
    /// How they were set aside, if that is known.
    #[cfg_attr(not(feature = "plot"), expect(dead_code, reason = "only reports read it"))]
    pub(crate) setup: Option<Setup>,
    /// Holds labels.
    predicted: Predictions<Y>,
}

impl<Y: Target> Verdict<Y> {
    pub(crate) fn of<X: Rows>(
        model: &(impl Model<X, Y> + ?Sized),
        data: &Dataset<X, Y>,
        in_full: bool,
    ) -> Result<Self> {
        let (truth, predicted) = (Truth::of_all(data), data.predicted_to_keep(model, in_full)?);
        predicted.labels()?;
        Ok(Self { truth, data: data.without_features(), exemptions: data.context().exemptions, setup: None, predicted })
    }

    /// The score on the test rows, weighted if they have weights.
    ///
    /// # Errors
    /// If the score is undefined, or needs a kind of prediction that the model lacks.
    pub fn score(&self, scorer: impl Scorer<Y>) -> Result<f64> {
        self.truth.score(&scorer, 0..self.truth.y.len(), &self.predicted)
    }

    /// Each test row's number in the data set that you built.
    pub fn rows(&self) -> &[usize] {
        &self.truth.numbers
    }

    /// Each test row's true target.
    pub fn truth(&self) -> &[Y] {
        &self.truth.y
    }

    /// Each test row's weight.
    pub fn weights(&self) -> Option<&[f64]> {
        self.truth.weights.as_deref()
    }

    /// Each test row's group, as in [`Dataset::groups`].
    pub fn groups(&self) -> Option<&[usize]> {
        self.data.groups()
    }

    /// Each test row's time.
    pub fn times(&self) -> Option<&[i64]> {
        self.data.times()
    }

    /// Each test row's predicted class or number.
    pub fn predictions(&self) -> &[Y] {
        self.predicted.labels().unwrap_or_default()
    }

    /// All that the model predicted, probabilities and decision scores included.
    pub fn all_predictions(&self) -> &Predictions<Y> {
        &self.predicted
    }
}
