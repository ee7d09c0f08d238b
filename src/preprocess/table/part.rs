//! One branch of a table encoder: some of the columns, and their step.

use std::marker::PhantomData;

use crate::data::{ColumnKind, ColumnNames, Dataset, Table};
use crate::error::Result;
use crate::estimator::{Scaling, Transform, Transformer, ensure_weights_used};
use crate::preprocess::columns::ensure_same_rows;
use crate::preprocess::common::weighted_rows;
use crate::preprocess::{BranchOutput, FromTable, PickedColumns};

/// The most one-hot columns that an input makes by default, and so the most categories that count as few.
pub(super) const FEW: usize = 40;

/// Which columns a part takes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Takes {
    All(ColumnKind),
    FewCategories,
    ManyCategories,
    Nothing,
}

impl Takes {
    fn positions<Y>(self, train: &Dataset<Table, Y>) -> Result<Vec<usize>> {
        let wants_many = match self {
            Self::All(kind) => return Ok(train.x().positions_of_kind(kind)),
            Self::Nothing => return Ok(Vec::new()),
            counted => counted == Self::ManyCategories,
        };
        let (rows, mut positions) = (weighted_rows(train)?, Vec::new());
        for (position, (_, column)) in train.x().columns().enumerate() {
            if column.kind() == ColumnKind::Categories {
                let levels = column.to_levels()?;
                let mut seen = vec![false; levels.texts.len() + 1];
                rows.iter().for_each(|&(row, _)| seen[levels.codes[row]] = true);
                let has_many = seen.into_iter().filter(|&seen| seen).count() > FEW;
                positions.extend((has_many == wants_many).then_some(position));
            }
        }
        Ok(positions)
    }
}

#[derive(Debug, Clone)]
pub(super) struct Part<Input, Step> {
    pub(super) takes: Takes,
    pub(super) step: Step,
    input: PhantomData<fn() -> Input>,
}

impl<Input, Step> Part<Input, Step> {
    pub(super) fn new(takes: Takes, step: Step) -> Self {
        Self { takes, step, input: PhantomData }
    }
}

impl<Input, Step: PartialEq> PartialEq for Part<Input, Step> {
    fn eq(&self, other: &Self) -> bool {
        self.takes == other.takes && self.step == other.step
    }
}

#[derive(Debug, Clone)]
pub(super) struct FittedPart<Input, Step> {
    pub(super) columns: PickedColumns<Input>,
    /// A part without columns fits no step, since few steps can take none.
    pub(super) step: Option<Step>,
}

impl<Input, Step: PartialEq> PartialEq for FittedPart<Input, Step> {
    fn eq(&self, other: &Self) -> bool {
        self.columns.names() == other.columns.names() && self.step == other.step
    }
}

impl<Input: FromTable, Y, Z: BranchOutput, Step> Transformer<Table, Y> for Part<Input, Step>
where
    Step: Transformer<Input, Y, Fitted: Transform<Input, Output = Z>>,
{
    type Fitted = FittedPart<Input, Step::Fitted>;

    fn fit(&self, train: &Dataset<Table, Y>) -> Result<Self::Fitted> {
        Ok(self.fit_transform(train)?.0)
    }

    fn fit_transform(&self, train: &Dataset<Table, Y>) -> Result<(Self::Fitted, Dataset<Z, Y>)> {
        let columns = PickedColumns::at(train.x(), &self.takes.positions(train)?);
        if columns.names().is_empty() {
            let fitted = FittedPart { columns, step: None };
            return fitted.transform_dataset(train).map(|output| (fitted, output));
        }
        let input = columns.transform_dataset(train)?;
        ensure_weights_used(&input, self.step.uses_weights(), || self.step.name())?;
        let (step, output) = self.step.fit_transform(&input).map_err(|error| input.locate(error))?;
        ensure_same_rows(&input, &output)?;
        Ok((FittedPart { columns, step: Some(step) }, output))
    }

    /// It refuses weights itself, naming the step.
    fn uses_weights(&self) -> bool {
        true
    }

    fn is_deterministic(&self) -> bool {
        self.step.is_deterministic()
    }

    fn max_concurrent_fits(&self) -> Option<usize> {
        self.step.max_concurrent_fits()
    }

    fn same_as(&self, other: &Self) -> bool {
        self.takes == other.takes && self.step.same_as(&other.step)
    }

    fn defer(&self, data: &Dataset<Table, Y>, pending: Scaling) -> Option<(Dataset<Z, Y>, Scaling)> {
        // A column with many categories may have few in a fold.
        let is_counted = matches!(self.takes, Takes::FewCategories | Takes::ManyCategories);
        if pending != Scaling::None || (is_counted && !Takes::ManyCategories.positions(data).ok()?.is_empty()) {
            return None;
        }
        let columns = PickedColumns::<Input>::at(data.x(), &self.takes.positions(data).ok()?);
        if columns.names().is_empty() {
            return Some((data.with_features(Z::without_columns(data.len())).ok()?, pending));
        }
        let input = columns.transform_dataset(data).ok()?;
        (data.weights().is_none() || self.step.uses_weights()).then(|| self.step.defer(&input, pending))?
    }
}

impl<Input: FromTable, Z: BranchOutput, Step: Transform<Input, Output = Z>> Transform<Table>
    for FittedPart<Input, Step>
{
    type Output = Z;

    fn transform(&self, x: &Table) -> Result<Z> {
        let Some(step) = &self.step else { return Ok(Z::without_columns(x.n_rows())) };
        step.transform(&self.columns.transform(x)?).map_err(|error| error.name_column(Some(self.columns.names())))
    }

    fn column_names(&self, _input: Option<&ColumnNames>) -> Option<ColumnNames> {
        self.step.as_ref()?.column_names(Some(&self.columns.names))
    }
}
