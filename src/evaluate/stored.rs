//! The stored form of scores.

use std::sync::Arc;

use super::scores::Layout;
use super::{Aggregation, Scores};
use crate::error::{ensure, error};
use crate::metrics::Goal;
use crate::stored::{ensure_amounts, ensure_filled, ensure_length, ensure_numbers, stored};

stored! {
    Scores;
    save |this| {
        name: String = this.name,
        goal: Goal = this.goal,
        pooled: bool = this.is_pooled(),
        weighted: bool = this.weighted,
        values: Vec<f64> = this.values,
        // As text, since TOML and many readers of JSON cannot hold 64 bits in a number.
        fingerprint: String = format!("{:016x}", this.layout.fingerprint),
        train_sizes: Vec<usize> = this.layout.train_sizes,
        test_sizes: Vec<usize> = this.layout.test_sizes,
        split_weights: Vec<f64> = this.layout.split_weights,
        repeat_weights: Vec<f64> = this.layout.repeat_weights;
        // The first and the one past the last split of each value, unless there is one a split.
        spans: Option<Vec<[usize; 2]>> = (this.values.len() < this.test_sizes().len())
            .then(|| this.folds().iter().map(|span| [span.start, span.end]).collect()) => None,
        partial: bool = this.is_partial => false,
        selected: bool = this.is_selected => false,
        overlap_in_time: Option<usize> = this.layout.overlap_in_time => None,
        targets_probe: Option<f64> = this.targets_probe => None,
    }
    load {
        let (splits, repeats) = (test_sizes.len(), repeat_weights.len());
        ensure_filled("repeat_weights", &repeat_weights)?;
        ensure!(repeats <= splits, Storage, "{repeats} repeats cannot come from {splits} splits");
        // Version 1 has one value a split, or one a repeat, and its repeats are taken to be of one length.
        let count = if pooled { repeats } else { splits };
        let even = || (0..count).map(|value| [value, value + 1].map(|end| end * splits / count)).collect();
        let spans: Vec<_> = spans.unwrap_or_else(even).into_iter().map(|[start, end]| start..end).collect();
        ensure_length("values", &values, spans.len())?;
        ensure_filled("values", &values)?;
        let is_sound = spans.iter().all(|span| span.start < span.end && span.end <= splits && (pooled || span.len() == 1))
            && spans.is_sorted_by(|span, next| span.end <= next.start);
        ensure!(is_sound, Storage, "`spans` is out of order, past the {splits} splits, or pools what is not pooled");
        ensure_length("train_sizes", &train_sizes, splits)?;
        ensure_length("split_weights", &split_weights, splits)?;
        ensure_numbers("values", &values)?;
        ensure_numbers("targets_probe", targets_probe.as_slice())?;
        ensure_amounts("split_weights", &split_weights)?;
        ensure_amounts("repeat_weights", &repeat_weights)?;
        let is_size = |&size: &usize| size > 0 && u32::try_from(size).is_ok();
        ensure!(train_sizes.iter().chain(&test_sizes).all(is_size), Storage, "a side has no rows, or too many");
        let fingerprint = u64::from_str_radix(&fingerprint, 16)
            .map_err(|_| error!(Storage, "the fingerprint {fingerprint:?} is not hexadecimal"))?;
        let layout = Arc::new(Layout { fingerprint, train_sizes, test_sizes, split_weights, repeat_weights, overlap_in_time });
        let aggregation = Arc::new(Aggregation { is_pooled: pooled, spans });
        let (is_partial, is_selected) = (partial, selected);
        Ok(Self { name, goal, weighted, values, layout, aggregation, is_partial, is_selected, targets_probe })
    }
}
