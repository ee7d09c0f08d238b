//! The stored form of scores.

use std::sync::Arc;

use super::Scores;
use super::scores::Layout;
use crate::error::{ensure, error};
use crate::metrics::Goal;
use crate::stored::{ensure_amounts, ensure_filled, ensure_length, ensure_numbers, stored};

stored! {
    Scores;
    save |this| {
        name: String = this.name,
        goal: Goal = this.goal,
        pooled: bool = this.pooled,
        weighted: bool = this.weighted,
        values: Vec<f64> = this.values,
        // As text, since TOML and many readers of JSON cannot hold 64 bits in a number.
        fingerprint: String = format!("{:016x}", this.layout.fingerprint),
        train_sizes: Vec<usize> = this.layout.train_sizes,
        test_sizes: Vec<usize> = this.layout.test_sizes,
        split_weights: Vec<f64> = this.layout.split_weights,
        repeat_weights: Vec<f64> = this.layout.repeat_weights,
    }
    load {
        let (splits, repeats) = (test_sizes.len(), repeat_weights.len());
        ensure_filled("repeat_weights", &repeat_weights)?;
        ensure!(repeats <= splits, Storage, "{repeats} repeats cannot come from {splits} splits");
        ensure_length("values", &values, if pooled { repeats } else { splits })?;
        ensure_length("train_sizes", &train_sizes, splits)?;
        ensure_length("split_weights", &split_weights, splits)?;
        ensure_numbers("values", &values)?;
        ensure_amounts("split_weights", &split_weights)?;
        ensure_amounts("repeat_weights", &repeat_weights)?;
        let is_size = |&size: &usize| size > 0 && u32::try_from(size).is_ok();
        ensure!(train_sizes.iter().chain(&test_sizes).all(is_size), Storage, "a side has no rows, or too many");
        let fingerprint = u64::from_str_radix(&fingerprint, 16)
            .map_err(|_| error!(Storage, "the fingerprint {fingerprint:?} is not hexadecimal"))?;
        let layout = Arc::new(Layout { fingerprint, train_sizes, test_sizes, split_weights, repeat_weights });
        Ok(Self { name, goal, pooled, weighted, values, layout })
    }
}
