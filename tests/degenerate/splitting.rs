use foldwise::prelude::*;

use crate::draw::Sample;
use crate::{Draw, assert_all_survive, entries};

/// A built-in splitter's splits must also pass the loop's own check.
fn split<Y>(splitter: impl Splitter<foldwise::ndarray::Array2<f64>, Y>, data: Sample<Y>) -> Result<String> {
    let splits = splitter.split(&data)?;
    splits.check(&data).unwrap();
    Ok(splits.to_string())
}

fn span(d: &Draw, ordinary: usize) -> Span {
    if d.below(4) > 0 { d.count(ordinary).into() } else { Span::Time(d.pick(&[0, 1, -1, i64::MAX, i64::MIN])) }
}

fn rows(d: &Draw, first: usize) -> Vec<usize> {
    (0..d.below(3)).map(|offset| d.count(first + offset)).collect()
}

fn places(d: &Draw) -> Vec<[f64; 2]> {
    let odd = [d.real(1.0), d.real(2.0)];
    (0..d.rows).map(|row| if row == 0 { odd } else { [d.below(9) as f64, d.below(9) as f64] }).collect()
}

fn labelled_until(d: &Draw) -> Result<Sample<f64>> {
    let (times, length) = (0..d.rows as i64, d.pick(&[0, 1, 1, 2, i64::MAX]));
    d.numbers()?.with_times(times.clone())?.with_label_ends(times.map(|time| time.saturating_add(length)))
}

#[test]
fn splitters_survive() {
    assert_all_survive(
        300,
        entries![d;
            split(KFold::new(d.count(3)).repeats(d.count(2)), d.numbers()?)?,
            split(KFold::new(d.count(3)).in_order().ignoring_time(), d.numbers()?)?,
            split(StratifiedKFold::new(d.count(3)).repeats(d.count(2)), d.classes()?)?,
            split(StratifiedKFold::new(d.count(3)).by_quantiles(d.count(4)), d.numbers()?)?,
            split(HoldOut::new(d.real(0.3)).repeats(d.count(2)), d.numbers()?)?,
            split(HoldOut::rows(d.count(2)).stratified(), d.classes()?)?,
            split(HoldOut::new(d.real(0.3)).stratified().by_quantiles(d.count(4)), d.numbers()?)?,
            split(HoldOut::latest(d.real(0.3)).gap(span(d, 1)).across_groups(), d.numbers()?)?,
            split(HoldOut::latest_rows(d.count(2)), d.numbers()?)?,
            split(LeaveOneOut, d.numbers()?)?,
            split(LeavePOut::new(d.count(2)), d.numbers()?)?,
            split(Bootstrap::new(d.count(3)), d.numbers()?)?,
            split(TimeSeriesSplit::new(d.count(2)).window(span(d, 4)).gap(span(d, 1)).horizon(span(d, 2)), d.numbers()?)?,
            split(PurgedKFold::new(d.count(3), span(d, 1)).embargo(span(d, 1)), d.numbers()?)?,
            split(PurgedKFold::with_label_ends(d.count(3), (0..d.rows as i64).map(|row| row.saturating_add(d.pick(&[0, 1, 1, 1, 1, 1, 1, i64::MAX])))), d.numbers()?.with_times(0..d.rows as i64)?)?,
            split(TimeSeriesSplit::new(d.count(2)).horizon(span(d, 2)).step(span(d, 1)).across_groups(), d.numbers()?)?,
            split(TimeSeriesSplit::new(d.count(2)), labelled_until(d)?)?,
            split(CombinatorialPurgedKFold::new(d.count(4), d.count(2), span(d, 0)).embargo(span(d, 0)).across_groups(), labelled_until(d)?)?,
            { let data = labelled_until(d)?; data.inner_splits(d.count(3))?.check(&data).unwrap() },
            KFold::new(d.count(3)).repeats(d.count(2)).split(&d.numbers()?)?.paths()?,
            split(SpatialKFold::new(d.count(3), places(d)).buffer(d.real(0.5)).ignoring_time(), d.numbers()?)?,
            split(SpatialKFold::new(d.count(3), places(d)).longitude_latitude().buffer(d.real(50.0)), d.numbers()?)?,
            split(StratifiedKFold::new(d.count(3)).by((0..d.rows).map(|row| d.count(row % 2))), d.numbers()?)?,
            split(StratifiedKFold::new(d.count(3)).by_labels((0..d.rows).map(|_| rows(d, 0))).repeats(2), d.numbers()?)?,
            split(StratifiedKFold::new(d.count(3)).by_quantiles_of(places(d).iter().map(|it| it[0]), d.count(2)), d.numbers()?)?,
            d.numbers()?.cut(PredefinedSplit::from_pairs([(rows(d, 0), rows(d, 3))]))?,
            PredefinedSplit::new((0..d.rows).map(|row| d.count(row % 2))).split(&d.numbers()?)?.to_string(),
            { let data = d.classes()?; KFold::new(d.count(2)).split(&data)?.summary(&data)? },
            { let mut splits = Splits::new(d.count(9)); splits.push(rows(d, 0), rows(d, 3)); (splits.to_string(), splits.fingerprint()) },
            train_validation_test_split(d.numbers()?, HoldOut::new(d.real(0.2)), HoldOut::new(d.real(0.2)))?,
        ],
    );
}
