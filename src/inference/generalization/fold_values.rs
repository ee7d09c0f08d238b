//! One value for each fold, free of the bias that a metric has on few rows.

use std::ops::Range;
use std::sync::Arc;

use crate::data::{Dataset, Predictions, Target};
use crate::error::{ErrorKind, Result, ensure};
use crate::evaluate::Truth;
use crate::inference::options::codes;
use crate::metrics::{Pooling, Scorer, Side, TestSides};
use crate::split::{Split, Splits};
use crate::stats::mean;

/// A fold's jackknife leaves out at most this many pieces. Its noise averages out over the folds.
pub(super) const MOST_PIECES: usize = 16;

/// The score of all the held-out rows, and then values that vary from fold to fold as that score's parts do.
///
/// These are the jackknife's pseudo-values, which for a mean loss are the folds' own scores. A
/// ranking metric has the folds' own, and their mean.
pub(super) fn fold_values<X, Y: Target>(
    scorer: &dyn Scorer<Y>,
    data: &Dataset<X, Y>,
    splits: &Splits,
    by_split: &[Predictions<Y>],
) -> Result<(f64, Vec<f64>)> {
    if scorer.pooling() == Pooling::Refused {
        return ranked_by_fold(scorer, data, splits, by_split).map(|values| (mean(&values), values));
    }
    let predicted = Predictions::stack(by_split);
    let (truth, count) = (Truth::of_splits(data, &Arc::new(splits.clone())), splits.len() as f64);
    let without = |span: Range<usize>| {
        let positions: Vec<usize> = (0..span.start).chain(span.end..truth.y.len()).collect();
        truth.select(&positions).score(scorer, 0..positions.len(), &predicted.select(&positions))
    };
    let whole = without(0..0)?;
    let pseudo_value = |split: usize| {
        let rest = without(splits.test_span(split..split + 1));
        Ok(whole
            + (count - 1.0) * (whole - rest.map_err(|error| error.at(format!("all but {}", splits.place(split))))?))
    };
    Ok((whole, (0..splits.len()).map(pseudo_value).collect::<Result<_>>()?))
}

/// The score of each fold on which the metric is defined, less the bias that the jackknife finds in
/// it. On 6 positives among 60 rows, average precision is otherwise too high by about 0.07.
pub(super) fn ranked_by_fold<X, Y: Target>(
    scorer: &dyn Scorer<Y>,
    data: &Dataset<X, Y>,
    splits: &Splits,
    by_split: &[Predictions<Y>],
) -> Result<Vec<f64>> {
    let unbiased = |split: Split<'_>, predicted: &Predictions<Y>| {
        let units = codes(split.test().iter().map(|&row| data.groups().map_or(row, |groups| groups[row])));
        let pieces = units.iter().max().map_or(0, |last| last + 1).min(MOST_PIECES);
        let without = |piece: usize| {
            let positions: Vec<usize> = (0..units.len()).filter(|&at| units[at] % MOST_PIECES != piece).collect();
            score_at(scorer, data, split.test(), predicted, &positions)
        };
        let whole = without(MOST_PIECES)?;
        match (0..pieces).filter(|_| pieces > 1).map(without).collect::<Result<Vec<_>>>() {
            Ok(values) if pieces > 1 => Ok(whole + (pieces - 1) as f64 * (whole - mean(&values))),
            Err(error) if error.kind() != ErrorKind::Undefined => Err(error),
            _ => Ok(whole),
        }
    };
    let holds = holds_on(scorer, data, splits);
    ensure!(
        holds.contains(&true),
        Undefined,
        "{} is undefined on every fold, as no test side holds the classes that it needs; use a metric that can be pooled",
        scorer.name()
    );
    let folds = splits.iter().zip(by_split).enumerate().filter(|&(index, _)| holds[index]);
    folds.map(|(index, (split, predicted))| unbiased(split, predicted).map_err(|e| e.at(splits.place(index)))).collect()
}

/// Whether the metric is itself on each split's test side.
pub(super) fn holds_on<X, Y: Target>(scorer: &dyn Scorer<Y>, data: &Dataset<X, Y>, splits: &Splits) -> Vec<bool> {
    let tested = Truth::of(data, splits.test_rows(0..splits.len()));
    let spans: Vec<_> = (0..splits.len()).map(|split| splits.test_span(split..split + 1)).collect();
    let (all, held_out) = (Side::new(data.y(), data.weights()), Side::new(&tested.y, tested.weights.as_deref()));
    scorer.holds_on(&TestSides::new(all, held_out, &spans))
}

/// The score at some positions among these `rows` of the data, for which the predictions are.
pub(super) fn score_at<X, Y: Target>(
    scorer: &dyn Scorer<Y>,
    data: &Dataset<X, Y>,
    rows: &[usize],
    predicted: &Predictions<Y>,
    positions: &[usize],
) -> Result<f64> {
    let rows: Vec<usize> = positions.iter().map(|&position| rows[position]).collect();
    Truth::of(data, &rows).score(scorer, 0..rows.len(), &predicted.select(positions))
}
