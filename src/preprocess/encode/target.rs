//! Each category as the mean target of its rows.

use ndarray::{Array1, Array2, s};

use super::Categories;
use super::categories::Categorical;
use super::inputs::{Inputs, Unseen};
use super::vocabulary::Vocabulary;
use crate::data::{ColumnNames, Dataset, Target};
use crate::error::{ErrorKind, Result, ensure, error};
use crate::estimator::{Transform, Transformer};
use crate::limits::ensure_fits;
use crate::preprocess::common::{name_of, weighted_rows};
use crate::preprocess::outcomes::{ForClassification, ForRegression, Outcomes, TargetKind};
use crate::preprocess::row_wise::settled_categories;
use crate::split::{Splits, inner_splits};

/// Replaces each category with the weighted mean target of its training rows, shrunk towards the
/// overall mean. One that training lacks gets the overall mean.
///
/// A row's own target would make its encoding look better than it is, so in a pipeline the
/// training rows are *cross-fitted*: each is encoded from other inner folds, which keep groups and
/// copies together.
///
/// If the data has times, each row is encoded from earlier rows alone, unless the enclosing splits
/// ignore time. The earliest have no mean to fall back on, so with times every encoding is given less
/// the overall mean, and 0 is "nothing known".
///
/// It takes the same input as [`OneHotEncoder`](crate::preprocess::OneHotEncoder).
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let train = Dataset::new(vec!["oak", "oak", "ash", "ash"], [1.0, 3.0, 9.0, 11.0])?;
/// let encoder = TargetEncoder::regression().smoothing(2.0).fit(&train)?;
/// assert_eq!(encoder.transform(&vec!["oak", "elm"])?, array![[4.0], [6.0]]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TargetEncoder<Kind> {
    smoothing: f64,
    folds: usize,
    unseen: Unseen,
    kind: Kind,
}

impl TargetEncoder<ForRegression> {
    /// For a numeric target: one column for each input.
    pub fn regression() -> Self {
        Self::of_kind(ForRegression)
    }
}

impl TargetEncoder<ForClassification> {
    /// For class labels: each input gives each class's share, as `island: Adelie`. Of two classes,
    /// only the larger label gets a column.
    pub fn classification() -> Self {
        Self::of_kind(ForClassification)
    }
}

impl<Kind> TargetEncoder<Kind> {
    fn of_kind(kind: Kind) -> Self {
        Self { smoothing: 10.0, folds: 5, unseen: Unseen::Neutral, kind }
    }

    /// How many rows, or how much weight, the overall mean counts for in each category. By default, 10.
    #[must_use]
    pub fn smoothing(self, smoothing: f64) -> Self {
        Self { smoothing, ..self }
    }

    /// The number of inner folds. By default, 5.
    #[must_use]
    pub fn folds(self, folds: usize) -> Self {
        Self { folds, ..self }
    }

    /// Makes a category that training lacks an error.
    #[must_use]
    #[doc(alias = "handle_unknown")]
    pub fn refuse_unseen(self) -> Self {
        Self { unseen: Unseen::Refused, ..self }
    }

    fn training<X: Categorical, Y>(&self, train: &Dataset<X, Y>) -> Result<Training>
    where
        Kind: TargetKind<Y>,
    {
        let Self { smoothing, folds, .. } = *self;
        ensure!(
            (0.0..f64::INFINITY).contains(&smoothing),
            InvalidSetting,
            "the smoothing is {smoothing}; it must be finite and not negative"
        );
        ensure!(folds > 1, InvalidSetting, "cross-fitting needs at least 2 folds, not {folds}; use more");
        train.note_step::<FittedTargetEncoder>("TargetEncoder", false);
        let rows = weighted_rows(train)?;
        let outcomes = Kind::outcomes(train.y(), &rows)?;
        Training::new(&*settled_categories(train)?, rows, outcomes, smoothing, train.times().is_some())
    }
}

/// What the encodings are learned from. An *example* is an index into `rows`.
struct Training {
    /// The position and weight of each row that has weight.
    rows: Vec<(usize, f64)>,
    /// Each example's one output that may not be 0, and its value there.
    targets: Vec<(usize, f64)>,
    /// The class of each output; empty for a numeric target, which has one.
    classes: Vec<String>,
    /// For each input, its categories and each example's slot among them.
    inputs: Vec<(Vocabulary, Vec<usize>)>,
    smoothing: f64,
    centred: bool,
}

impl Training {
    fn new(x: &Categories, rows: Vec<(usize, f64)>, outcomes: Outcomes, smoothing: f64, centred: bool) -> Result<Self> {
        let (targets, classes) = match outcomes {
            Outcomes::Numbers(y) => (y.into_iter().map(|y| (0, y)).collect(), Vec::new()),
            Outcomes::Classes { codes, mut names } if names.len() == 2 => {
                (codes.into_iter().map(|class| (0, class as f64)).collect(), names.split_off(1))
            }
            Outcomes::Classes { codes, names } => (codes.into_iter().map(|class| (class, 1.0)).collect(), names),
        };
        ensure_room(x, classes.len())?;
        let inputs = x.columns.iter().enumerate().map(|(input, column)| {
            let known = Vocabulary::ranked(column, &rows);
            let slots = known.slots_by_code(column, input)?;
            Ok((known, rows.iter().filter_map(|&(row, _)| slots[column.codes[row]]).collect()))
        });
        Ok(Self { inputs: inputs.collect::<Result<_>>()?, rows, targets, classes, smoothing, centred })
    }

    fn outputs(&self) -> usize {
        self.classes.len().max(1)
    }

    /// One input's encodings, learned from these examples: a row for each slot, and a last one for
    /// an unknown category.
    fn table(&self, input: usize, examples: impl Iterator<Item = usize> + Clone) -> Result<Array2<f64>> {
        let (known, slots) = &self.inputs[input];
        let (mut table, mut weights) = (Array2::zeros((known.len() + 1, self.outputs())), vec![0.0; known.len() + 1]);
        examples.clone().for_each(|example| weights[slots[example]] += self.rows[example].1);
        let (total, mut overall) = (weights.iter().sum::<f64>(), Array1::<f64>::zeros(self.outputs()));
        // Summing shares of the targets, not multiples, overflows only at the very edge of the range.
        for example in examples {
            let (slot, (_, weight), (output, value)) = (slots[example], self.rows[example], self.targets[example]);
            table[[slot, output]] += weight / weights[slot] * value;
            overall[output] += weight / total * value;
        }
        for (mut means, weight) in table.rows_mut().into_iter().zip(weights) {
            let trust = if weight > 0.0 { 1.0 / (1.0 + self.smoothing / weight) } else { 0.0 };
            means *= trust;
            means.scaled_add(if self.centred { -trust } else { 1.0 - trust }, &overall);
        }
        ensure!(
            table.iter().all(|mean| mean.is_finite()),
            InvalidData,
            "a mean target overflows; work in larger units"
        );
        Ok(table)
    }

    /// Encodes each example from its split's training side. The other rows count as unknown.
    fn cross_fit(&self, n_rows: usize, splits: &Splits, fitted: &FittedTargetEncoder) -> Result<Array2<f64>> {
        let outputs = self.outputs();
        let mut output = Array2::zeros((n_rows, self.inputs.len() * outputs));
        for (input, ((known, slots), (_, whole))) in self.inputs.iter().zip(&fitted.inputs).enumerate() {
            let mut block = output.slice_mut(s![.., input * outputs..(input + 1) * outputs]);
            block.assign(&whole.row(known.len()));
            for split in splits.iter() {
                let table = self.table(input, split.train())?;
                for &example in split.test() {
                    block.row_mut(self.rows[example].0).assign(&table.row(slots[example]));
                }
            }
        }
        Ok(output)
    }

    fn fitted(&self, given: Inputs) -> Result<FittedTargetEncoder> {
        let inputs = self.inputs.iter().enumerate();
        let inputs = inputs.map(|(input, (known, _))| Ok((known.clone(), self.table(input, 0..self.rows.len())?)));
        Ok(FittedTargetEncoder { inputs: inputs.collect::<Result<_>>()?, classes: self.classes.clone(), given })
    }
}

fn ensure_room(x: &Categories, classes: usize) -> Result<()> {
    let what = format!("the encodings of {} rows for {classes} classes", x.rows);
    ensure_fits::<f64>(&[x.rows, x.columns.len(), classes], &what, "merge classes, or treat the target as a number")
}

/// A fitted [`TargetEncoder`].
#[derive(Debug, Clone, PartialEq)]
pub struct FittedTargetEncoder {
    /// For each input, a row of encodings for each slot, and a last one for an unknown category.
    pub(super) inputs: Vec<(Vocabulary, Array2<f64>)>,
    /// The class of each output; empty for a numeric target, which has one.
    pub(super) classes: Vec<String>,
    pub(super) given: Inputs,
}

impl FittedTargetEncoder {
    fn encode(&self, x: &Categories) -> Result<Array2<f64>> {
        ensure_room(x, self.classes.len())?;
        let outputs = self.classes.len().max(1);
        let mut output = Array2::zeros((x.rows, self.inputs.len() * outputs));
        for (input, ((known, table), column)) in self.inputs.iter().zip(&x.columns).enumerate() {
            let mut block = output.slice_mut(s![.., input * outputs..(input + 1) * outputs]);
            for (mut cells, slot) in block.rows_mut().into_iter().zip(self.given.slots(known, column, input)?) {
                cells.assign(&table.row(slot.unwrap_or(known.len())));
            }
        }
        Ok(output)
    }

    fn names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        let input = self.given.names(input);
        if self.classes.is_empty() {
            return input.cloned();
        }
        let names = (0..self.inputs.len())
            .flat_map(|column| self.classes.iter().map(move |class| format!("{}: {class}", name_of(input, column))));
        Some(names.collect())
    }
}

impl<X: Categorical, Y: Target, Kind: TargetKind<Y>> Transformer<X, Y> for TargetEncoder<Kind> {
    type Fitted = FittedTargetEncoder;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<FittedTargetEncoder> {
        self.training(train)?.fitted(Inputs::of(train, self.unseen))
    }

    fn fit_transform(&self, train: &Dataset<X, Y>) -> Result<(FittedTargetEncoder, Dataset<Array2<f64>, Y>)> {
        let training = self.training(train)?;
        let examples = train.with_features(vec![(); train.len()])?.without_weightless_rows()?;
        // There are as many folds as the rows allow, so the splitter's advice to use fewer cannot help.
        let splits = inner_splits(&examples, self.folds, train.seed()).map_err(|error| match error.kind() {
            ErrorKind::InvalidSetting => error!(
                InvalidSetting,
                "cross-fitting encodes each row from others, but training has only one row, or one group or time; \
                 train on more, or use `OneHotEncoder`"
            ),
            _ => error,
        })?;
        let fitted = training.fitted(Inputs::of(train, self.unseen))?;
        let encoded = train.with_x(training.cross_fit(train.len(), &splits, &fitted)?)?;
        let names = fitted.names(train.column_names());
        Ok((fitted, encoded.named(names)))
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn same_as(&self, other: &Self) -> bool {
        self == other
    }
}

impl<X: Categorical> Transform<X> for FittedTargetEncoder {
    type Output = Array2<f64>;

    fn transform(&self, x: &X) -> Result<Array2<f64>> {
        self.encode(&*self.given.read(x, self.inputs.len())?)
    }

    fn input_names(&self) -> Option<&[String]> {
        self.given.names.as_deref()
    }

    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        self.names(input)
    }
}
