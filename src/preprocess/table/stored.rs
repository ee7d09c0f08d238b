//! The stored forms of a table's steps.

use std::collections::BTreeSet;
use std::marker::PhantomData;

use super::encoder::FittedParts;
use super::part::{FittedPart, Part};
use super::{FittedCalendarParts, FittedTableEncoder, TableEncoder};
use crate::data::{ColumnKind, ColumnNames};
use crate::error::{Result, ensure};
use crate::pipeline::WithClosures;
use crate::preprocess::{FromTable, PickedColumns};
use crate::stored::{Widths, ensure_length, stored, stored_variants};

stored! {
    FittedCalendarParts;
    save |this| { columns: PickedColumns = this.0 }
    load {
        ensure!(columns.kinds.iter().all(|&kind| kind == ColumnKind::Times), Storage, "`columns` are not all times");
        Ok(Self(columns))
    }
}

stored! {
    FittedPart<Input: FromTable, Step> holding Step;
    save |this| { columns: PickedColumns<Input> = this.columns, step: Option<Step> = this.step }
    load {
        ensure!(columns.names().is_empty() == step.is_none(), Storage, "`columns` and `step` do not go together");
        Ok(Self { columns, step })
    }
}

stored! {
    FittedTableEncoder<N, C, T, M> holding N, C, T, M;
    save |this| { parts: FittedParts<N, C, T, M> = this.0 }
    load { Ok(Self(parts)) }
    widths |this| Widths::Fixed(None, Some(this.0.widths.iter().sum()))
}

impl<S> WithClosures<S> for FittedCalendarParts {}

impl<Input, Step: WithClosures<S>, S> WithClosures<Part<Input, S>> for FittedPart<Input, Step> {
    fn with_closures(self, settings: &Part<Input, S>) -> Result<Self> {
        Ok(Self { step: self.step.map(|step| step.with_closures(&settings.step)).transpose()?, ..self })
    }
}

impl<N, C, T, M, SN, SC, ST, SM> WithClosures<TableEncoder<SN, SC, ST, SM>> for FittedTableEncoder<N, C, T, M>
where
    N: WithClosures<SN>,
    C: WithClosures<SC>,
    T: WithClosures<ST>,
    M: WithClosures<SM>,
{
    fn with_closures(self, settings: &TableEncoder<SN, SC, ST, SM>) -> Result<Self> {
        self.0.with_closures(&settings.0).map(Self)
    }
}

stored_variants!(ColumnKind: Numbers, Categories, Times);

stored! {
    PickedColumns<Output: FromTable>;
    save |this| { names: ColumnNames = this.names, kinds: Vec<ColumnKind> = this.kinds }
    load {
        ensure_length("kinds", &kinds, names.len())?;
        ensure!(BTreeSet::from_iter(names.iter()).len() == names.len(), Storage, "`names` repeats an item");
        ensure!(kinds.iter().all(|&kind| Output::takes(kind)), Storage, "`kinds` is that of another step");
        Ok(Self { names, kinds, output: PhantomData })
    }
    widths |this| Widths::Fixed(None, Some(this.names.len()))
}

impl<Output, S> WithClosures<S> for PickedColumns<Output> {}
