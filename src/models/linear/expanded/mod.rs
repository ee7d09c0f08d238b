//! Fits on an `Expansion`, which is never written out.
//!
//! Its *sources* are each number, with a stand-in for a gap; whether that was a gap; the target; and each level.
//! Their moments serve every fold. A fold's features are sums of sources (`features`), and so are their moments.
//! A sparse one has too many levels for moments, so each fold lists its `entries` instead.

#[cfg(feature = "sparse")]
mod entries;
mod features;
mod inputs;
mod levels;
mod numbers;

#[cfg(feature = "sparse")]
pub(super) use self::entries::FoldEntries;
use self::features::FoldFeatures;
use self::inputs::Inputs;
use self::levels::{Coding, Field};
use self::numbers::Sources;
use super::problem::Problem;
use super::sample::Sample;
use super::training_moments::TrainingMoments;
use crate::data::{Dataset, Real};
use crate::split::{Split, Splits};

/// Hands over a split's features, by its index, if they can be had.
pub(super) type Learn<'a> = &'a (dyn Fn(usize, &dyn Fn(FoldFeatures<'_>)) + Sync);

pub(super) struct Expanded<'a> {
    /// The sources but for the levels.
    pub(super) sample: &'a Sample<'a>,
    inputs: &'a Inputs<'a>,
}

impl Expanded<'_> {
    /// Runs `work` if the data has an expansion, and finite targets.
    pub(super) fn with<X, Y: Real, T>(
        data: &Dataset<X, Y>,
        work: impl FnOnce(&Expanded<'_>) -> Option<T>,
    ) -> Option<T> {
        let inputs = Inputs::new(data.expansion()?);
        let sources = Sources { numbers: &inputs.numbers, rows: data.len() };
        work(&Expanded { sample: &Sample::of(&sources, data).ok()?, inputs: &inputs })
    }

    /// The one problem of all the rows. `None` if it is better solved from the written-out columns.
    pub(super) fn problem(&self) -> Option<Problem<'_>> {
        // The solver counts on a level in every row. One that had no weight for the encoder may have none.
        let rows = self.sample.counted(0..self.sample.len());
        if self.inputs.fields.iter().any(|field| rows.iter().any(|&row| field.codes[row] as usize >= field.count)) {
            return None;
        }
        let mut all = Splits::new(self.sample.len());
        all.push_complement([]);
        Some(self.read(&all.at(0))?.into_problem(self.sample))
    }

    /// Gives `work` the way to each split's features.
    pub(super) fn across(
        &self,
        splits: &Splits,
        is_pending: &(dyn Fn(usize) -> bool + Sync),
        work: &dyn Fn(Learn<'_>),
    ) {
        let (sample, inputs) = (self.sample, self.inputs);
        // Where levels are pooled, each fold has its own. Reading its rows is little beside solving for so many.
        if inputs.fields.iter().any(|field| field.rare_rule.is_some()) {
            return work(&|split, take| self.read(&splits.at(split)).into_iter().for_each(take));
        }
        let codings: Vec<Coding> = inputs.fields.iter().map(Field::unpooled).collect();
        if splits.iter().all(|split| self.is_wide(&codings, &split)) {
            return;
        }
        let of_rows = |rows: &[usize]| levels::moments(sample, &inputs.fields, &codings, rows);
        let width = sample.x.columns() + 1 + levels::width(&codings);
        let training = TrainingMoments::new(sample, (&of_rows, width), splits, is_pending);
        work(&|split, take| {
            let learn = |sources| FoldFeatures::new(inputs, sample, &splits.at(split), codings[..].into(), &sources);
            training.of(split).and_then(learn).into_iter().for_each(take);
        });
    }

    /// A split's features, from its own rows.
    fn read(&self, split: &Split<'_>) -> Option<FoldFeatures<'_>> {
        let (sample, inputs) = (self.sample, self.inputs);
        let rows = sample.counted(split.train());
        let codings = levels::codings(sample, &inputs.fields, &rows);
        if self.is_wide(&codings, split) {
            return None;
        }
        let sources = levels::moments(sample, &inputs.fields, &codings, &rows).filter(|it| it.is_finite())?;
        FoldFeatures::new(inputs, sample, split, codings.into(), &sources)
    }

    /// Cross-products of wide data would be singular, and larger than the rows.
    fn is_wide(&self, codings: &[Coding], split: &Split<'_>) -> bool {
        split.train_len() <= self.inputs.numbers.len() + levels::width(codings)
    }
}
