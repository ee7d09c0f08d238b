//! Which held-out rows each of a metric's values comes from. It is settled before any fit.

use std::ops::Range;

use crate::metrics::Pooling;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Aggregation {
    /// Whether a value comes from the rows of several folds together.
    pub(crate) is_pooled: bool,
    /// The splits of each value: ascending, apart, and at least one.
    pub(crate) spans: Vec<Range<usize>>,
}

impl Aggregation {
    pub(crate) fn each_fold(splits: usize) -> Self {
        Self { is_pooled: false, spans: (0..splits).map(|split| split..split + 1).collect() }
    }

    /// `holds` says for each of some spans of splits whether the metric is itself on their rows.
    pub(super) fn choose(
        pooling: Pooling,
        repeats: &[Range<usize>],
        holds: &dyn Fn(&[Range<usize>]) -> Vec<bool>,
    ) -> Self {
        let splits = repeats.last().map_or(0, |last| last.end);
        let pooled = || {
            // A repeat may be a single random hold-out, which pooling leaves as small as it was.
            let are_too_small = repeats.len() > 1 && holds(repeats).contains(&false);
            let all = 0..splits;
            Self { is_pooled: true, spans: if are_too_small { vec![all] } else { repeats.to_vec() } }
        };
        if pooling == Pooling::Always {
            return pooled();
        }
        let each_fold = Self::each_fold(splits);
        let by_fold = if splits == 1 { Vec::new() } else { holds(&each_fold.spans) };
        if !by_fold.contains(&false) {
            each_fold
        } else if pooling == Pooling::Refused {
            let spans = each_fold.spans.iter().zip(&by_fold).filter(|(_, holds)| **holds).map(|(span, _)| span.clone());
            let spans: Vec<_> = spans.collect();
            // If it holds nowhere, the metric's own error says why.
            if spans.is_empty() { each_fold } else { Self { is_pooled: false, spans } }
        } else {
            pooled()
        }
    }

    /// The index of the value that a split goes into, if any.
    #[inline]
    pub(crate) fn value_of(&self, split: usize) -> Option<usize> {
        if self.spans.get(split) == Some(&(split..split + 1)) {
            return Some(split);
        }
        let index = self.spans.partition_point(|span| span.end <= split);
        self.spans.get(index)?.contains(&split).then_some(index)
    }

    /// How many splits go into some value.
    pub(crate) fn splits(&self) -> usize {
        self.spans.iter().map(ExactSizeIterator::len).sum()
    }
}
