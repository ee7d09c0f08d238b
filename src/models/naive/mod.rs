//! Forecasts that repeat an earlier value: the scores to beat in time.

mod calendar;

use ndarray::Array1;

use self::calendar::Calendar;
use crate::data::{Dataset, Predictions, RowKeys, Rows, Target, Wants};
use crate::error::{NO_TRAINING_WEIGHT, Result, ensure, error};
use crate::estimator::{Estimator, Model};
use crate::split::Span;

/// Predicts the latest training target before each row. Each group is a series of its own.
///
/// Without times, row order is time.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec![(); 5], [3.0, 1.0, 4.0, 1.0, 5.0])?;
/// let held_out = cross_validate(&LastValueBaseline, &data, HoldOut::latest_rows(2))?;
/// assert_eq!(held_out.predictions(), [4.0, 4.0]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[doc(alias = "NaiveForecaster", alias = "Persistence")]
pub struct LastValueBaseline;

/// As [`LastValueBaseline`], but from a whole number of seasons before each row.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec![(); 7], [3.0, 1.0, 4.0, 1.0, 5.0, 9.0, 2.0])?;
/// let held_out = cross_validate(&SeasonalBaseline::new(2), &data, HoldOut::latest_rows(3))?;
/// assert_eq!(held_out.predictions(), [4.0, 1.0, 4.0]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias = "SeasonalNaive")]
pub struct SeasonalBaseline {
    season: Span,
}

impl SeasonalBaseline {
    /// For a season of this length. A number of rows needs evenly spaced ones, as days or calendar
    /// months are. [`Span::Time`] does not, so it suits trading days and series with holes.
    pub fn new(season: impl Into<Span>) -> Self {
        Self { season: season.into() }
    }
}

/// A fitted [`LastValueBaseline`] or [`SeasonalBaseline`].
///
/// It forecasts from each row's time and group, so it answers [`predict_rows`](Model::predict_rows),
/// as runs and test sets ask, and refuses bare features. Groups are matched by their ranks.
#[derive(Debug, Clone, PartialEq)]
pub struct NaiveModel<Y = f64> {
    /// By group.
    series: Vec<Series<Y>>,
    has_times: bool,
    group_count: usize,
}

#[derive(Debug, Clone, PartialEq)]
struct Series<Y> {
    calendar: Calendar,
    /// Each training row's phase in the season, its time and its target, in that order.
    rows: Vec<(i64, i64, Y)>,
}

fn time_of(keys: &RowKeys<'_>, position: usize) -> Option<i64> {
    keys.time(position).or(keys.number(position).map(|number| number as i64))
}

impl<Y: Target> NaiveModel<Y> {
    fn fit<X>(train: &Dataset<X, Y>, season: Span) -> Result<Self> {
        let (keys, y) = (train.row_keys(), train.y());
        let fit_series = |rows: Vec<usize>| {
            let times: Vec<i64> = rows.iter().filter_map(|&row| time_of(&keys, row)).collect();
            ensure!(times.is_sorted(), InvalidData, "the rows were reordered and have no times; add `with_times`");
            let calendar = Calendar::new(season, &times, train.times().is_some())?;
            let row = |(&time, row): (&i64, usize)| Ok((calendar.phase(time)?, time, y[row].clone()));
            let mut rows = times.iter().zip(rows).map(row).collect::<Result<Vec<_>>>()?;
            rows.sort_by_key(|&(phase, ..)| phase);
            Ok(Series { calendar, rows })
        };
        let series = train.series()?.into_iter().map(fit_series).collect::<Result<Vec<_>>>()?;
        ensure!(series.iter().any(|series| !series.rows.is_empty()), InvalidData, "{NO_TRAINING_WEIGHT}");
        Ok(Self { series, has_times: train.times().is_some(), group_count: keys.group_count })
    }

    fn forecast(&self, keys: &RowKeys<'_>, position: usize) -> Result<Y> {
        let time = time_of(keys, position).ok_or_else(|| error!(InvalidData, "x has more rows than there are keys"))?;
        ensure!(
            keys.time(position).is_some() == self.has_times && keys.group_count == self.group_count,
            InvalidData,
            "the rows to forecast differ from the training rows in having times, or in their number of series; \
             split one data set, as with `HoldOut::latest`"
        );
        let unknown = || {
            error!(
                Undefined,
                "its series has no earlier training row to repeat, a whole number of seasons before; split forward in \
                 time, and train on a season of each series"
            )
        };
        let Series { calendar, rows } = self.series.get(keys.group(position).unwrap_or(0)).ok_or_else(unknown)?;
        let phase = calendar.phase(time)?;
        let earlier = &rows[..rows.partition_point(|row| (row.0, row.1) < (phase, time))];
        earlier.last().filter(|row| row.0 == phase).map(|row| row.2.clone()).ok_or_else(unknown)
    }
}

impl<X: Rows, Y: Target> Estimator<X, Y> for LastValueBaseline {
    type Model = NaiveModel<Y>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<NaiveModel<Y>> {
        NaiveModel::fit(train, Span::Rows(1))
    }

    fn uses_weights(&self) -> bool {
        true
    }
}

impl<X: Rows, Y: Target> Estimator<X, Y> for SeasonalBaseline {
    type Model = NaiveModel<Y>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<NaiveModel<Y>> {
        NaiveModel::fit(train, self.season)
    }

    fn uses_weights(&self) -> bool {
        true
    }
}

impl<X: Rows, Y: Target> Model<X, Y> for NaiveModel<Y> {
    fn predict(&self, _: &X) -> Result<Array1<Y>> {
        Err(error!(
            Unsupported,
            "a naive forecast needs each row's time and series, which features do not give; call `predict_rows` with \
             a data set's `row_keys()`, and have any model that wraps it forward that call"
        ))
    }

    fn predict_rows(&self, x: &X, keys: RowKeys<'_>, _: Wants) -> Result<Predictions<Y>> {
        let forecast = |row: usize| self.forecast(&keys, row).map_err(|error| error.in_row(row));
        (0..x.n_rows()).map(forecast).collect::<Result<Vec<_>>>().map(Predictions::from)
    }
}
