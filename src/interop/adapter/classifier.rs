//! Another library's classifier, over any labels.

use std::fmt;
use std::sync::Arc;

use ndarray::{Array1, Array2};

use super::library::{Fit, IntoColumns, Library, Trained, checked_output};
use crate::data::{Coded, Dataset, DecisionScores, Label, Predictions, Probabilities, Real, Rows};
use crate::error::{Result, ensure, error};
use crate::estimator::{Estimator, Model, ensure_weights_used};
use crate::interop::declared::{Declared, clone_and_debug, declared_methods};
use crate::stats::mean;
use crate::text::short_type_name;

type Predict<L, M> = fn(&M, &<L as Library>::Matrix) -> Result<Vec<usize>>;
type Read<L, M> = Arc<dyn Fn(&M, &<L as Library>::Matrix) -> Result<Array2<f64>> + Send + Sync>;

/// How many training rows of each class are used to find out which class a lone column is for.
const PROBED_ROWS: usize = 32;

/// A classifier of the library `L`, whose fitted type is `M`. `Linfa` and `Smartcore` make one.
///
/// It takes any [`Label`]: the library sees each class as its rank among those in training. It
/// takes `f32` or `f64` features, and the library computes in `f64`.
pub struct AdaptedClassifier<L: Library, M> {
    pub(in crate::interop) declared: Declared,
    fit: Fit<L, usize, M>,
    predict: Predict<L, M>,
    probabilities: Option<Read<L, M>>,
    decision_scores: Option<Read<L, M>>,
}

clone_and_debug!([L: Library, M] AdaptedClassifier<L, M> { fit, predict, probabilities, decision_scores });

impl<L: Library, M> AdaptedClassifier<L, M> {
    pub(in crate::interop) fn new(
        fit: impl Fn(L::Matrix, Vec<usize>, Option<&[f64]>) -> Result<M> + Send + Sync + 'static,
        predict: Predict<L, M>,
    ) -> Self {
        let declared = Declared::new(short_type_name::<M>());
        Self { declared, fit: Arc::new(fit), predict, probabilities: None, decision_scores: None }
    }

    /// Says how to get probabilities from the fitted model, since the libraries have no trait for them.
    ///
    /// The closure returns one column for each class, in ascending order. For two classes it may
    /// return one column, for either class: the model's own predictions show which. That matters,
    /// as linfa's logistic regression speaks of whichever class is more frequent in the fold.
    #[must_use]
    pub fn probabilities<T: IntoColumns>(self, read: impl Fn(&M, &L::Matrix) -> T + Send + Sync + 'static) -> Self {
        Self { probabilities: Some(Arc::new(move |model, x| read(model, x).into_columns())), ..self }
    }

    /// As [`probabilities`](Self::probabilities), for scores that only rank. A lone column's class is
    /// shown by the probabilities. If there are none, it should change sign where the predicted class changes.
    #[must_use]
    pub fn decision_scores<T: IntoColumns>(self, read: impl Fn(&M, &L::Matrix) -> T + Send + Sync + 'static) -> Self {
        Self { decision_scores: Some(Arc::new(move |model, x| read(model, x).into_columns())), ..self }
    }

    declared_methods!(setters);
}

impl<L: Library, M, F: Real, Y: Label> Estimator<Array2<F>, Y> for AdaptedClassifier<L, M> {
    type Model = FittedAdaptedClassifier<L, M, Y>;

    fn fit(&self, train: &Dataset<Array2<F>, Y>) -> Result<Self::Model> {
        ensure_weights_used(train, self.declared.uses_weights, || self.declared.name.clone())?;
        let train = train.without_weightless_rows()?;
        let Coded { distinct: classes, codes } = Coded::new(train.y());
        let trained = Trained::fit::<L, F, Y>(&train, |x| (self.fit)(x, codes.clone(), train.weights()));
        let trained = trained.map_err(|error| train.locate(error))?;

        let columns = |read: &Read<L, M>| Columns { read: read.clone(), lone_class: None };
        let mut probabilities = self.probabilities.as_ref().map(columns);
        let mut decision_scores = self.decision_scores.as_ref().map(columns);
        if classes.len() == 2 && (probabilities.is_some() || decision_scores.is_some()) {
            trained.call::<L, F, _>(&some_of_each(train.x(), &codes), |model, x| {
                let (predicted, mut chances) = ((self.predict)(model, &x)?, None);
                if let Some(columns) = &mut probabilities {
                    let values = (columns.read)(model, &x)?;
                    columns.lone_class = lone_class(&values, &predicted, 0.5);
                    let sign = if columns.lone_class == Some(0) { -1.0 } else { 1.0 };
                    chances = values.axis_iter(ndarray::Axis(1)).next_back().map(|last| &last * sign);
                }
                if let Some(columns) = &mut decision_scores {
                    let values = (columns.read)(model, &x)?;
                    // Predictions made from probabilities need not change where the score's sign does.
                    let by_chances = chances.and_then(|chances| class_rising_with(&values, &chances));
                    columns.lone_class = by_chances.or_else(|| lone_class(&values, &predicted, 0.0));
                }
                Ok(())
            })?;
        }
        Ok(FittedAdaptedClassifier { trained, classes, predict: self.predict, probabilities, decision_scores })
    }

    declared_methods!(getters);
}

fn some_of_each<F: Real>(x: &Array2<F>, codes: &[usize]) -> Array2<F> {
    let of_class = |class| (0..codes.len()).filter(move |&row| codes[row] == class).take(PROBED_ROWS);
    x.select_rows(&of_class(0).chain(of_class(1)).collect::<Vec<_>>(), None)
}

/// The class, of two, that a lone column rises toward. Where only one class is predicted, the
/// `boundary` between the two stands in for the other's values.
fn lone_class(values: &Array2<f64>, predicted: &[usize], boundary: f64) -> Option<usize> {
    let typical = |class: usize| {
        let of_class = values.iter().zip(predicted).filter(|&(_, &code)| code == class);
        let values: Vec<f64> = of_class.map(|(&value, _)| value).collect();
        if values.is_empty() { boundary } else { mean(&values) }
    };
    (values.ncols() == 1).then(|| usize::from(typical(1) >= typical(0)))
}

/// The class, of two, that a lone column rises toward, given values that rise toward the second.
fn class_rising_with(values: &Array2<f64>, chances: &Array1<f64>) -> Option<usize> {
    let pairs = || chances.iter().zip(values);
    let by_chance = |a: &(&f64, &f64), b: &(&f64, &f64)| a.0.total_cmp(b.0);
    let (low, high) = (pairs().min_by(by_chance)?, pairs().max_by(by_chance)?);
    (values.ncols() == 1 && low.0 < high.0 && low.1 != high.1).then(|| usize::from(high.1 > low.1))
}

struct Columns<L: Library, M> {
    read: Read<L, M>,
    /// The class of the one column, if one stands for two classes.
    lone_class: Option<usize>,
}

/// A fitted [`AdaptedClassifier`].
pub struct FittedAdaptedClassifier<L: Library, M, Y> {
    trained: Trained<M>,
    classes: Vec<Y>,
    predict: Predict<L, M>,
    probabilities: Option<Columns<L, M>>,
    decision_scores: Option<Columns<L, M>>,
}

impl<L: Library, M, Y> FittedAdaptedClassifier<L, M, Y> {
    /// The library's own model. It knows each class by its position in [`classes`](Self::classes).
    pub fn inner(&self) -> &M {
        &self.trained.model
    }

    /// The classes that training saw, in ascending order.
    pub fn classes(&self) -> &[Y] {
        &self.classes
    }

    /// One column for each class. `opposite` turns a lone column's value into the other class's.
    fn table<F: Real>(&self, columns: &Columns<L, M>, x: &Array2<F>, opposite: fn(f64) -> f64) -> Result<Array2<f64>> {
        let values = self.trained.call::<L, F, _>(x, |model, x| (columns.read)(model, &x))?;
        let values = checked_output::<L, f64>(values, x.nrows())?;
        let Some(lone) = columns.lone_class.filter(|_| values.ncols() == 1) else { return Ok(values) };
        let value = |(row, class)| if class == lone { values[[row, 0]] } else { opposite(values[[row, 0]]) };
        Ok(Array2::from_shape_fn((x.nrows(), 2), value))
    }
}

impl<L: Library, M, F: Real, Y: Label> Model<Array2<F>, Y> for FittedAdaptedClassifier<L, M, Y> {
    fn predict(&self, x: &Array2<F>) -> Result<Array1<Y>> {
        let codes = self.trained.call::<L, F, _>(x, |model, x| (self.predict)(model, &x))?;
        let (name, made, rows) = (L::NAME, codes.len(), x.nrows());
        ensure!(made == rows, InvalidOutput, "{name} gave {made} predictions for {rows} rows; one is needed for each");
        let unknown = |code| error!(InvalidOutput, "{name} predicted {code}, which is no class; wrap a classifier");
        codes.into_iter().map(|code| self.classes.get(code).cloned().ok_or_else(|| unknown(code))).collect()
    }

    fn predict_proba(&self, x: &Array2<F>) -> Result<Probabilities<Y>> {
        let columns = self.probabilities.as_ref().ok_or_else(Predictions::<Y>::no_probabilities)?;
        Probabilities::new(self.classes.clone(), self.table(columns, x, |probability| 1.0 - probability)?)
    }

    fn decision_scores(&self, x: &Array2<F>) -> Result<DecisionScores<Y>> {
        let columns = self.decision_scores.as_ref().ok_or_else(Predictions::<Y>::no_decision_scores)?;
        DecisionScores::new(self.classes.clone(), self.table(columns, x, |score| -score)?)
    }

    fn input_names(&self) -> Option<&[String]> {
        self.trained.input_names.as_deref()
    }
}

impl<L: Library, M, Y: fmt::Debug> fmt::Debug for FittedAdaptedClassifier<L, M, Y> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FittedAdaptedClassifier").field("classes", &self.classes).finish_non_exhaustive()
    }
}
