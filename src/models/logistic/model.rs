//! A fitted logistic regression.

use std::sync::Arc;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, s};

use super::link;
use super::products::Block;
use crate::data::{
    ColumnNames, DecisionScores, Label, Predictions, Probabilities, Real, Wants, ensure_finite_matrix, ensure_width,
};
use crate::error::{Result, error};
use crate::estimator::Model;
use crate::limits::ensure_fits;

/// A fitted [`LogisticRegression`](super::LogisticRegression).
///
/// A class's decision score is its log-odds against all the others, so it ranks rows as the
/// probability does, even where that rounds to 0 or 1.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// // The odds of "ill" are 1 to 2 at a dose of 0, and 2 to 1 at a dose of 1.
/// let doses = array![[0.0], [0.0], [0.0], [1.0], [1.0], [1.0]];
/// let data = Dataset::new(doses, ["ill", "well", "well", "ill", "ill", "well"])?;
/// let model = LogisticRegression::new(0.0).fit(&data)?;
/// assert!((model.coefficients(&"ill").unwrap()[0].exp() - 4.0).abs() < 1e-5);
/// assert!((model.intercept(&"ill").unwrap().exp() - 0.5).abs() < 1e-5);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct LogisticModel<Y> {
    pub(super) classes: Arc<[Y]>,
    /// Rows are centred before they are multiplied, so that a large offset costs no digits.
    pub(super) means: Vec<f64>,
    /// One row an output: the coefficients, and then the score at the means.
    pub(super) parameters: Array2<f64>,
    pub(super) column_names: Option<ColumnNames>,
}

impl<Y> LogisticModel<Y> {
    /// The classes that training saw, in ascending order.
    pub fn classes(&self) -> &[Y] {
        &self.classes
    }

    /// A class's coefficient for each column, in the columns' own units; `None` for a class that
    /// training never saw.
    ///
    /// With two classes they give its log-odds against the other. With more they give its score
    /// before the softmax, and without an L1 penalty they sum to 0 over the classes.
    pub fn coefficients<C: ?Sized>(&self, class: &C) -> Option<Array1<f64>>
    where
        Y: PartialEq<C>,
    {
        let index = self.classes.iter().position(|known| known == class)?;
        let (sign, output) = self.output_of(index);
        Some(&output.slice(s![..-1]) * sign)
    }

    /// The intercept that goes with a class's [`coefficients`](Self::coefficients). They sum to 0 over the classes.
    pub fn intercept<C: ?Sized>(&self, class: &C) -> Option<f64>
    where
        Y: PartialEq<C>,
    {
        let index = self.classes.iter().position(|known| known == class)?;
        let of_class = |index: usize| {
            let (sign, output) = self.output_of(index);
            sign * (output[self.means.len()] - output.slice(s![..-1]).dot(&ndarray::aview1(&self.means)))
        };
        let classes = self.classes.len();
        Some(of_class(index) - (0..classes).map(|index| of_class(index) / classes as f64).sum::<f64>())
    }

    /// The names of the training columns, if they had any.
    pub fn column_names(&self) -> Option<&[String]> {
        self.column_names.as_deref()
    }

    fn output_of(&self, class: usize) -> (f64, ArrayView1<'_, f64>) {
        match self.parameters.nrows() {
            1 => (if class == 0 { -1.0 } else { 1.0 }, self.parameters.row(0)),
            _ => (1.0, self.parameters.row(class)),
        }
    }

    /// Each row's scores, one output after another.
    pub(super) fn scores(&self, x: &Centred) -> Result<Vec<f64>> {
        let block = Block { values: &x.values, rows: x.rows, columns: self.means.len() };
        self.checked_scores(x.rows, |parameters| block.scores(parameters))
    }

    /// The scores that `multiply` makes of the parameters.
    pub(super) fn checked_scores(&self, rows: usize, multiply: impl FnOnce(&[f64]) -> Vec<f64>) -> Result<Vec<f64>> {
        let shape = [rows, self.classes.len()];
        ensure_fits::<f64>(&shape, "the scores", "predict fewer rows at a time, or merge classes")?;
        let scores = multiply(self.parameters.as_standard_layout().as_slice().unwrap_or_default());
        // Differences of scores must be finite too.
        match scores.iter().position(|score| !(4.0 * score).is_finite()) {
            None => Ok(scores),
            Some(index) => {
                let error = error!(InvalidData, "the score overflows; check the row for values far outside training's");
                Err(error.in_row(index % rows))
            }
        }
    }
}

impl<Y: Label> LogisticModel<Y> {
    pub(super) fn predictions(&self, scores: &[f64], wants: Wants) -> Result<Predictions<Y>> {
        Ok(Predictions::new(
            wants.labels.then(|| self.labels(scores)),
            wants.probabilities.then(|| self.probabilities(scores.to_vec())),
            wants.decision_scores.then(|| self.log_odds(scores)).transpose()?,
        ))
    }

    pub(super) fn labels(&self, scores: &[f64]) -> Array1<Y> {
        let rows = by_row(scores, self.parameters.nrows());
        // Log-odds have no units, and this close they differ only by the rounding of sums of weights.
        const TIED: f64 = 1e-12;
        let best = |row: ArrayView1<'_, f64>| match row.len() {
            1 => usize::from(row[0] > TIED),
            _ => {
                let least = row[leader(row)] - TIED;
                row.iter().position(|&score| score >= least).unwrap_or(0)
            }
        };
        rows.rows().into_iter().map(|row| self.classes[best(row)].clone()).collect()
    }

    pub(super) fn probabilities(&self, scores: Vec<f64>) -> Probabilities<Y> {
        let values = link::probabilities(scores, self.parameters.nrows());
        let values = by_row(&values, self.classes.len()).as_standard_layout().into_owned();
        Probabilities::trusted(self.classes.clone(), values)
    }

    pub(super) fn log_odds(&self, scores: &[f64]) -> Result<DecisionScores<Y>> {
        match &self.classes[..] {
            [first, second] => DecisionScores::binary(first.clone(), second.clone(), scores.iter().copied()),
            classes => DecisionScores::new(classes.to_vec(), against_the_rest(by_row(scores, classes.len()))),
        }
    }
}

fn by_row(values: &[f64], outputs: usize) -> ArrayView2<'_, f64> {
    let by_output = ArrayView2::from_shape((outputs, values.len() / outputs), values);
    by_output.expect("every output has a value a row").reversed_axes()
}

/// The first of the highest scores.
fn leader(scores: ArrayView1<'_, f64>) -> usize {
    (1..scores.len()).fold(0, |best, class| if scores[class] > scores[best] { class } else { best })
}

/// Each score less the logarithm of the summed exponentials of the row's other scores.
fn against_the_rest(scores: ArrayView2<'_, f64>) -> Array2<f64> {
    let mut log_odds = scores.as_standard_layout().into_owned();
    for mut row in log_odds.rows_mut() {
        // The leader is kept out of the sum, which it would swamp.
        let first = leader(row.view());
        let top = std::mem::replace(&mut row[first], f64::NEG_INFINITY);
        let second = row[leader(row.view())];
        let rest: f64 = row.iter().map(|score| (score - second).exp()).sum();
        let total = 1.0 + rest * (second - top).exp();
        row.mapv_inplace(|score| score - top - (total - (score - top).exp()).ln());
        row[first] = top - second - rest.ln();
    }
    log_odds
}

/// Checked rows, less the training means.
pub(super) struct Centred {
    values: Vec<f64>,
    rows: usize,
}

impl Centred {
    #[inline(never)]
    pub(super) fn new<F: Real>(x: &Array2<F>, means: &[f64]) -> Result<Self> {
        ensure_width(x.ncols(), means.len())?;
        ensure_finite_matrix(x.view())?;
        let mut values = Vec::with_capacity(x.len());
        for row in x.as_standard_layout().as_slice().unwrap_or_default().chunks_exact(means.len().max(1)) {
            values.extend(row.iter().zip(means).map(|(value, mean)| value.widen() - mean));
        }
        Ok(Self { values, rows: x.nrows() })
    }
}

impl<F: Real, Y: Label> Model<Array2<F>, Y> for LogisticModel<Y> {
    #[inline(never)]
    fn predict(&self, x: &Array2<F>) -> Result<Array1<Y>> {
        Ok(self.labels(&self.scores(&Centred::new(x, &self.means)?)?))
    }

    #[inline(never)]
    fn predict_proba(&self, x: &Array2<F>) -> Result<Probabilities<Y>> {
        Ok(self.probabilities(self.scores(&Centred::new(x, &self.means)?)?))
    }

    #[inline(never)]
    fn decision_scores(&self, x: &Array2<F>) -> Result<DecisionScores<Y>> {
        self.log_odds(&self.scores(&Centred::new(x, &self.means)?)?)
    }

    #[inline(never)]
    fn predict_all(&self, x: &Array2<F>, wants: Wants) -> Result<Predictions<Y>> {
        self.predictions(&self.scores(&Centred::new(x, &self.means)?)?, wants)
    }

    fn input_names(&self) -> Option<&[String]> {
        self.column_names()
    }
}
