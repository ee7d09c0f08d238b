//! Rows in order of score: the sweep behind every ranking metric and curve.

use crate::metrics::sum::{PARALLEL_ROWS, RunningSum};
use crate::order::{from_ordered_bits, ordered_bits};
use crate::stats::binary_unit;

/// The rows of one class and those of the others, each from the highest score down.
///
/// Sorting the two apart needs no index or label beside a score, so plain integers are sorted.
pub(super) struct Ranking {
    positive: Side,
    negative: Side,
}

/// The rows that share one score.
#[derive(Debug, Clone, Copy)]
pub(super) struct Step {
    pub(super) score: f64,
    /// The weight of those of the class, and of the others.
    pub(super) positives: f64,
    pub(super) negatives: f64,
    /// The same for the rows at or above this score.
    pub(super) true_positives: f64,
    pub(super) false_positives: f64,
}

impl Step {
    pub(super) fn precision(&self) -> f64 {
        self.true_positives / (self.true_positives + self.false_positives)
    }
}

impl Ranking {
    /// From whether each row is of the class, its finite score and its positive weight. Unless the
    /// rows are `weighted`, every weight is taken as 1.
    pub(super) fn new(rows: impl Iterator<Item = (bool, f64, f64)>, weighted: bool) -> Self {
        let mut sides = [Side::default(), Side::default()];
        for (positive, score, weight) in rows {
            let side = &mut sides[usize::from(positive)];
            side.keys.push(key_of(score));
            if weighted {
                side.weights.push(weight);
            }
        }
        let [mut negative, mut positive] = sides;
        if positive.keys.len() + negative.keys.len() < PARALLEL_ROWS {
            positive.sort();
            negative.sort();
        } else {
            rayon::join(|| positive.sort(), || negative.sort());
        }
        Self { positive, negative }
    }

    pub(super) fn positives(&self) -> f64 {
        self.positive.total
    }

    pub(super) fn negatives(&self) -> f64 {
        self.negative.total
    }

    /// One step for each distinct score, from the highest down.
    pub(super) fn steps(&self) -> impl Iterator<Item = Step> {
        let (mut positive, mut negative) = (Cursor::new(&self.positive), Cursor::new(&self.negative));
        std::iter::from_fn(move || {
            let key = positive.key().min(negative.key());
            (key != END).then(|| Step {
                score: score_of(key),
                positives: positive.pass(key),
                negatives: negative.pass(key),
                true_positives: positive.passed(),
                false_positives: negative.passed(),
            })
        })
    }

    /// The chance that a row of the class outranks another row, with a tie as half. Both sides must have rows.
    pub(super) fn area_under_roc(&self) -> f64 {
        let [up, across] = [self.positives(), self.negatives()].map(|total| binary_unit(total).recip());
        let strips =
            self.steps().map(|step| step.negatives * across * (step.true_positives - step.positives / 2.0) * up);
        (RunningSum::of(strips) / (self.positives() * up * (self.negatives() * across))).min(1.0)
    }

    /// The mean, over the rows of the class, of the precision at their score. There must be such rows.
    pub(super) fn average_precision(&self) -> f64 {
        (RunningSum::of(self.steps().map(|step| step.positives * step.precision())) / self.positives()).min(1.0)
    }
}

/// After the key of every finite score.
const END: i64 = i64::MAX;

/// An integer that falls as the score rises.
fn key_of(score: f64) -> i64 {
    !ordered_bits(score)
}

fn score_of(key: i64) -> f64 {
    from_ordered_bits(!key)
}

#[derive(Default)]
struct Side {
    keys: Vec<i64>,
    /// Empty if every weight is 1.
    weights: Vec<f64>,
    total: f64,
}

impl Side {
    fn sort(&mut self) {
        if self.weights.is_empty() {
            self.keys.sort_unstable();
            self.total = self.keys.len() as f64;
            return;
        }
        let mut pairs: Vec<(i64, f64)> = self.keys.drain(..).zip(self.weights.drain(..)).collect();
        pairs.sort_unstable_by_key(|&(key, _)| key);
        for (key, weight) in pairs {
            self.keys.push(key);
            self.weights.push(weight);
        }
        self.total = RunningSum::of(self.weights.iter().copied());
    }
}

struct Cursor<'a> {
    side: &'a Side,
    position: usize,
    /// Summed as the side's total was, so that it ends on exactly that.
    weight: RunningSum,
}

impl<'a> Cursor<'a> {
    fn new(side: &'a Side) -> Self {
        Self { side, position: 0, weight: RunningSum::default() }
    }

    #[inline]
    fn key(&self) -> i64 {
        self.side.keys.get(self.position).copied().unwrap_or(END)
    }

    /// Moves past the rows with this key, and gives their weight.
    #[inline]
    fn pass(&mut self, key: i64) -> f64 {
        let start = self.position;
        while self.key() == key {
            self.position += 1;
        }
        if self.side.weights.is_empty() {
            return (self.position - start) as f64;
        }
        let weights = &self.side.weights[start..self.position];
        weights.iter().for_each(|&weight| self.weight.add(weight));
        RunningSum::of(weights.iter().copied())
    }

    #[inline]
    fn passed(&self) -> f64 {
        if self.side.weights.is_empty() { self.position as f64 } else { self.weight.value() }
    }
}
