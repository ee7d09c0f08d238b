//! One step for all of a table's columns.

use ndarray::{ArrayBase, Ix2, OwnedRepr};

use super::part::{FEW, FittedPart, Part, Takes};
use super::{CalendarParts, FittedCalendarParts};
use crate::data::{ColumnKind, ColumnNames, Dataset, Table, Target};
use crate::error::Result;
use crate::estimator::{Scaling, Transform, TransformedFold, Transformer};
use crate::pipeline::{FittedPipeline, Pipeline};
use crate::preprocess::{
    Beside, BranchOutput, Categories, FittedImputer, FittedJoin, FittedOneHotEncoder, FittedStandardScaler, Imputer,
    Join, OneHotEncoder, StandardScaler,
};

/// `Array2<f64>`, spelt out: in a bound, the compiler does not see through the default of its last parameter.
type Matrix = ArrayBase<OwnedRepr<f64>, Ix2, f64>;

// Each join copies its branches' output, so the part that is usually widest comes last.
type Parts<N, C, T, M> = Join<Join<Join<Part<Matrix, N>, Part<Table, T>>, Part<Categories, M>>, Part<Categories, C>>;
pub(super) type FittedParts<N, C, T, M> = FittedJoin<
    FittedJoin<FittedJoin<FittedPart<Matrix, N>, FittedPart<Table, T>>, FittedPart<Categories, M>>,
    FittedPart<Categories, C>,
>;

/// Turns any [`Table`] into finite numbers, by what it learns from the training rows.
///
/// | Columns | By default | To replace that |
/// |---|---|---|
/// | Numbers | Gaps get the median, and then each column is standardised | [`numbers`](Self::numbers) |
/// | Times | [`CalendarParts`], which are then treated so too | [`times`](Self::times) |
/// | Categories | One-hot, in at most 40 columns each. A gap is a category | [`categories`](Self::categories), [`many_categories`](Self::many_categories) |
///
/// The output is in that order. At prediction, columns are found by name, and extra ones are ignored.
///
/// ```
/// # use foldwise::prelude::*;
/// let table = Table::new([
///     ("town", Column::categories(["Ely", "Bath", "Ely", "Bath"])),
///     ("area", Column::numbers([Some(48.5), None, Some(62.0), Some(90.0)])),
///     ("price", Column::numbers([160, 380, 230, 420])),
/// ])?;
/// let model = Pipeline::new(TableEncoder::new()).then(Ridge::new(1.0)).fit(&table.regression("price")?)?;
/// assert_eq!(model.feature_names().unwrap(), ["area", "town=Bath", "town=Ely"]);
/// assert_eq!(model.predict(&table)?.len(), 4);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[doc(alias = "TableVectorizer")]
#[must_use]
pub struct TableEncoder<
    N = Pipeline<Imputer, Pipeline<StandardScaler>>,
    C = OneHotEncoder,
    T = Pipeline<CalendarParts, Pipeline<Imputer, Pipeline<StandardScaler>>>,
    M = OneHotEncoder,
>(pub(super) Parts<N, C, T, M>);

impl Default for TableEncoder {
    fn default() -> Self {
        Self::new()
    }
}

impl TableEncoder {
    /// The default for every kind of column.
    pub fn new() -> Self {
        let numbers = Pipeline::new(Imputer::median()).then(StandardScaler::new());
        let times = Pipeline::new(CalendarParts).then(Imputer::median()).then(StandardScaler::new());
        let one_hot = OneHotEncoder::new().max_categories(FEW);
        Self::of(numbers, one_hot, times, Part::new(Takes::Nothing, one_hot))
    }
}

impl<N, C, T, M> TableEncoder<N, C, T, M> {
    fn of(numbers: N, categories: C, times: T, many: Part<Categories, M>) -> Self {
        let rest = if many.takes == Takes::Nothing { Takes::All(ColumnKind::Categories) } else { Takes::FewCategories };
        let numbers = Part::new(Takes::All(ColumnKind::Numbers), numbers);
        let times = Part::new(Takes::All(ColumnKind::Times), times);
        Self(Join::unnumbered(numbers, times).and(many).and(Part::new(rest, categories)))
    }

    fn into_steps(self) -> (N, C, T, Part<Categories, M>) {
        let Join { left: Join { left: Join { left: numbers, right: times, .. }, right: many, .. }, right, .. } = self.0;
        (numbers.step, right.step, times.step, many)
    }

    /// The step or pipeline for the numbers. It gets an `Array2<f64>`, with NaN for a gap.
    pub fn numbers<Step>(self, step: Step) -> TableEncoder<Step, C, T, M> {
        let (_, categories, times, many) = self.into_steps();
        TableEncoder::of(step, categories, times, many)
    }

    /// The encoder or pipeline for the categories. If it gives a sparse matrix, the whole output is one.
    pub fn categories<Step>(self, step: Step) -> TableEncoder<N, Step, T, M> {
        let (numbers, _, times, many) = self.into_steps();
        TableEncoder::of(numbers, step, times, many)
    }

    /// The step or pipeline for the times. It gets a [`Table`] of them.
    pub fn times<Step>(self, step: Step) -> TableEncoder<N, C, Step, M> {
        let (numbers, categories, _, many) = self.into_steps();
        TableEncoder::of(numbers, categories, step, many)
    }

    /// An encoder of their own for the columns with more than 40 categories in training, such as a
    /// [`TargetEncoder`](crate::preprocess::TargetEncoder). Their output comes before the other categories'.
    pub fn many_categories<Step>(self, step: Step) -> TableEncoder<N, C, T, Step> {
        let (numbers, categories, times, _) = self.into_steps();
        TableEncoder::of(numbers, categories, times, Part::new(Takes::ManyCategories, step))
    }
}

/// A fitted [`TableEncoder`]. Without parameters, it is that of `TableEncoder::new()`.
#[derive(Debug, Clone, PartialEq)]
pub struct FittedTableEncoder<
    N = FittedPipeline<FittedImputer, FittedPipeline<FittedStandardScaler>>,
    C = FittedOneHotEncoder,
    T = FittedPipeline<FittedCalendarParts, FittedPipeline<FittedImputer, FittedPipeline<FittedStandardScaler>>>,
    M = FittedOneHotEncoder,
>(pub(super) FittedParts<N, C, T, M>);

impl<Y, N, C, T, M, Few: BranchOutput, Many: BranchOutput, Rest: Beside<Few>> Transformer<Table, Y>
    for TableEncoder<N, C, T, M>
where
    N: Transformer<Matrix, Y, Fitted: Transform<Matrix, Output = Matrix>>,
    C: Transformer<Categories, Y, Fitted: Transform<Categories, Output = Few>>,
    T: Transformer<Table, Y, Fitted: Transform<Table, Output = Matrix>>,
    M: Transformer<Categories, Y, Fitted: Transform<Categories, Output = Many>>,
    Matrix: Beside<Many, Joined = Rest> + Beside<Matrix, Joined = Matrix>,
{
    type Fitted = FittedTableEncoder<N::Fitted, C::Fitted, T::Fitted, M::Fitted>;

    fn fit(&self, train: &Dataset<Table, Y>) -> Result<Self::Fitted> {
        Ok(self.fit_transform(train)?.0)
    }

    fn fit_transform(&self, train: &Dataset<Table, Y>) -> Result<(Self::Fitted, Dataset<Rest::Joined, Y>)> {
        let fit = |train: &_| self.0.fit_transform(train).map(|(parts, output)| (FittedTableEncoder(parts), output));
        train.fit_step(|| "TableEncoder".into(), false, fit)
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn is_deterministic(&self) -> bool {
        Transformer::<Table, Y>::is_deterministic(&self.0)
    }

    fn max_concurrent_fits(&self) -> Option<usize> {
        Transformer::<Table, Y>::max_concurrent_fits(&self.0)
    }

    fn same_as(&self, other: &Self) -> bool {
        Transformer::<Table, Y>::same_as(&self.0, &other.0)
    }

    /// Candidates that differ in one part share the others.
    fn shares_work_with(&self, _other: &Self) -> bool {
        true
    }

    fn across_candidates(
        all: &[&Self],
        train: &Dataset<Table, Y>,
        test: &Table,
        emit: &mut dyn FnMut(&[usize], Result<TransformedFold<Self, Table, Y>>),
    ) where
        Y: Target,
    {
        let parts: Vec<_> = all.iter().map(|encoder| &encoder.0).collect();
        Parts::<N, C, T, M>::across_candidates(&parts, train, test, emit);
    }

    fn defer(&self, data: &Dataset<Table, Y>, pending: Scaling) -> Option<(Dataset<Rest::Joined, Y>, Scaling)> {
        self.0.defer(data, pending)
    }
}

impl<N, C, T, M, Few: BranchOutput, Many: BranchOutput, Rest: Beside<Few>> Transform<Table>
    for FittedTableEncoder<N, C, T, M>
where
    N: Transform<Matrix, Output = Matrix>,
    C: Transform<Categories, Output = Few>,
    T: Transform<Table, Output = Matrix>,
    M: Transform<Categories, Output = Many>,
    Matrix: Beside<Many, Joined = Rest> + Beside<Matrix, Joined = Matrix>,
{
    type Output = Rest::Joined;

    fn transform(&self, x: &Table) -> Result<Rest::Joined> {
        self.0.transform(x)
    }

    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        self.0.column_names(input)
    }
}
