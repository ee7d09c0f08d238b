//! A fit that is under way.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use foldwise::data::Target;
use foldwise::ndarray::Array2;
use foldwise::{Dataset, Result};

use crate::features::{Features, Schema};
use crate::ffi::{Bins, Booster};
use crate::link::Link;
use crate::parameters::Parameters;
use crate::{Task, ensure, error};

/// Watched rows' totals grow by whole blocks of so many iterations, so that their rounding does not depend on
/// when they were asked for. A call costs about as much as five trees.
const BLOCK: usize = 8;
/// About what a leaf takes, in memory or as text.
const LEAF_BYTES: usize = 160;

/// A LightGBM fit that is under way.
pub struct Boosting {
    booster: Booster,
    pub(crate) schema: Arc<Schema>,
    pub(crate) link: Link,
    /// A training row of each class.
    class_rows: Vec<usize>,
    /// How many iterations the booster had after each round.
    iterations: Vec<usize>,
    /// DART rescales earlier trees in every round.
    changes_earlier_trees: bool,
    watched: Option<Watched>,
    fixed_bytes: usize,
    round_bytes: usize,
}

struct Watched {
    x: Array2<f64>,
    sums: Array2<f64>,
    summed: usize,
}

impl Boosting {
    pub(crate) fn new<X: Features, Y: Target, T: Task<Y>>(
        mut parameters: Parameters,
        all: &Dataset<X, Y>,
    ) -> Result<Self> {
        // A row of weight 0 must not move a bin, bring a class or count toward a leaf.
        let rows: Vec<usize> = (0..all.len()).filter(|&row| all.weights().is_none_or(|it| it[row] > 0.0)).collect();
        ensure!(!rows.is_empty(), InvalidData, "every training row has weight 0; give some a weight");
        let train = if rows.len() < all.len() { all.select(&rows)? } else { all.clone() };
        let locate = |error| train.locate(error);

        let schema = train.x().schema(train.column_names());
        ensure!(!schema.fields.is_empty(), InvalidData, "x has no columns; LightGBM needs at least one");
        parameters.check(schema.fields.len())?;
        let (labels, class_rows) = T::labels(train.y(), &mut parameters).map_err(locate)?;
        let weights = train.weights().map(single_precision).transpose().map_err(locate)?;
        let x = train.x().matrix(&schema).map_err(locate)?;
        complete(&mut parameters, &schema, train.seed(), train.len())?;

        let (binning, bin_bytes) = (parameters.for_binning(), x.len() + 8 * x.nrows());
        let bins = train.shared(digest(&x, &labels, weights.as_deref(), &binning), bin_bytes, || {
            Bins::new(&x, &labels, weights.as_deref(), &binning)
        })?;
        let booster = Booster::new(bins, &parameters.for_boosting())?;

        // Each leaf has a histogram of two numbers a bin, and each row has scores and gradients.
        let (leaves, outputs) = (parameters.number("num_leaves", 31.0) as usize, booster.widths()?.1);
        let bins_in_all = x.ncols() * x.nrows().min(parameters.number("max_bin", 255.0) as usize);
        Ok(Self {
            link: Link::of(&booster.to_text(0, 0)?),
            booster,
            schema: Arc::new(schema),
            class_rows: class_rows.into_iter().map(|row| rows[row]).collect(),
            iterations: Vec::new(),
            changes_earlier_trees: parameters.is("boosting", &["dart"]),
            watched: None,
            fixed_bytes: 16 * leaves * bins_in_all + 32 * x.nrows() * outputs + 2 * bin_bytes,
            round_bytes: LEAF_BYTES * leaves * outputs,
        })
    }

    pub(crate) fn boost(&mut self) -> Result<()> {
        self.booster.boost()?;
        self.booster.iterations().map(|count| self.iterations.push(count))
    }

    pub(crate) fn classes<X, Y: Clone>(&self, train: &Dataset<X, Y>) -> Vec<Y> {
        self.class_rows.iter().map(|&row| train.y()[row].clone()).collect()
    }

    /// The model after at most so many rounds, unless later ones have changed it.
    pub(crate) fn text_after(&self, rounds: usize) -> Result<Option<String>> {
        let rounds = rounds.min(self.iterations.len());
        let iterations = self.iterations[..rounds].last().map_or(0, |&count| count);
        let is_intact = rounds == self.iterations.len() || !self.changes_earlier_trees;
        let guess = (1 << 16) + 2 * rounds * self.round_bytes;
        is_intact.then(|| self.booster.to_text(iterations, guess)).transpose()
    }

    pub(crate) fn watched_scores(&mut self, watched: &impl Features) -> Result<Array2<f64>> {
        let Watched { x, sums, summed } = match &mut self.watched {
            Some(watched) => watched,
            none => {
                let sums = Array2::zeros((watched.n_rows(), self.booster.widths()?.1));
                none.insert(Watched { x: watched.matrix(&self.schema)?, sums, summed: 0 })
            }
        };
        let iterations = self.booster.iterations()?;
        while *summed + BLOCK < iterations && !self.changes_earlier_trees {
            *sums += &self.booster.raw_scores(x, *summed, BLOCK)?;
            *summed += BLOCK;
        }
        Ok(self.link.scores(self.booster.raw_scores(x, *summed, 0)? + &*sums, iterations))
    }

    pub(crate) fn bytes(&self) -> usize {
        let watched = self.watched.as_ref().map_or(0, |watched| 8 * (watched.x.len() + watched.sums.len()));
        self.fixed_bytes + self.iterations.len() * self.round_bytes + watched
    }
}

/// Adds what the data decides, and what makes a fit repeatable.
fn complete(parameters: &mut Parameters, schema: &Schema, seed: u64, rows: usize) -> Result<()> {
    if let Some(columns) = schema.categorical() {
        ensure!(
            parameters.get("categorical_feature").is_none(),
            InvalidSetting,
            "the table has categories of its own; use `with_categories` in place of `categorical_feature`"
        );
        parameters.set("categorical_feature", columns);
    }
    parameters.set_default("seed", (seed ^ seed >> 32) as i32 & i32::MAX);
    parameters.set_default("deterministic", true);
    // Left to itself, LightGBM picks a layout by timing both.
    if !parameters.is("force_col_wise", &["true"]) {
        parameters.set("force_row_wise", true);
    }
    // Every leaf that is allowed gets a histogram, even if no rows could fill it.
    if parameters.number("num_leaves", 0.0) > rows.max(2) as f64 {
        parameters.set("num_leaves", rows.max(2));
    }
    Ok(())
}

fn single_precision(weights: &[f64]) -> Result<Vec<f32>> {
    let narrowed = |(row, &weight): (usize, &f64)| match (weight as f32).is_normal() {
        true => Ok(weight as f32),
        false => {
            Err(error!(InvalidData, "the weight {weight:e} does not fit LightGBM's `f32`; rescale it").in_row(row))
        }
    };
    weights.iter().enumerate().map(narrowed).collect()
}

/// Of all that the bins are made from.
fn digest(x: &Array2<f64>, labels: &[f32], weights: Option<&[f32]>, binning: &str) -> u128 {
    let half = |salt: u8| {
        let mut hasher = DefaultHasher::new();
        (salt, x.dim(), weights.is_some(), binning).hash(&mut hasher);
        x.iter().for_each(|value| hasher.write_u64(value.to_bits()));
        labels.iter().chain(weights.unwrap_or_default()).for_each(|value| hasher.write_u32(value.to_bits()));
        u128::from(hasher.finish())
    };
    half(0) << 64 | half(1)
}
