//! Scaled errors, naive forecasts, origins and horizons.

use foldwise::ndarray::Array2;
use foldwise::prelude::*;
use serde::Deserialize;

use crate::common::{assert_close, assert_error, column, reference};

type Data = Dataset<Array2<f64>, f64>;

fn series(y: &[f64]) -> Data {
    Dataset::new(column(y.iter().map(|_| 0.0)), y.to_vec()).unwrap()
}

/// Scores are by metric, series and fold.
#[derive(Deserialize)]
struct Case {
    settings: [usize; 5],
    last: [Vec<Vec<f64>>; 2],
    seasonal: [Vec<Vec<f64>>; 2],
}

#[derive(Deserialize)]
struct Reference {
    panel: Vec<Vec<f64>>,
    origins: Vec<Case>,
}

#[test]
fn naive_forecasts_have_the_scaled_errors_of_sktime_alone_and_in_a_shuffled_panel() -> Result<()> {
    let Reference { panel, origins } = reference("dependent");
    let cells = || (0..180).map(|row| row * 77 % 180).map(|cell| (cell % 3, cell / 3));
    let all = series(&Vec::from_iter(cells().map(|(series, time)| panel[series][time])));
    let all = all.with_groups(cells().map(|it| it.0))?.with_times(cells().map(|it| it.1 as i64))?;
    for Case { settings: [folds, horizon, step, gap, window], last, seasonal } in origins {
        let splitter = |span: fn(usize) -> Span| {
            let splitter = TimeSeriesSplit::new(folds).horizon(span(horizon)).step(span(step)).gap(span(gap));
            if window > 0 { splitter.window(span(window)) } else { splitter }.across_groups()
        };
        for (model, expected) in [(LastValueBaseline.boxed(), last), (SeasonalBaseline::new(4).boxed(), seasonal)] {
            let together = cross_validate(&model, &all, splitter(|length| Span::Time(length as i64)))?;
            for (scorer, expected) in [&Mase::new(4) as &dyn Scorer<f64>, &Rmsse::new(4)].into_iter().zip(expected) {
                let alone = cross_val_score(&model, &series(&panel[1]), splitter(Span::Rows), scorer)?;
                assert_close(alone.values(), &expected[1], 1e-12);
                let means = Vec::from_iter((0..folds).map(|fold| expected.iter().map(|it| it[fold] / 3.0).sum()));
                assert_close(together.fold_scores(scorer)?.values(), &means, 1e-12);
            }
        }
    }
    Ok(())
}

/// The last value misses by 4 and then by 8, where the mean changes so far are 2 and 8 / 3.
const ZIGZAG: [f64; 5] = [1.0, 3.0, 1.0, 5.0, 13.0];

#[test]
fn pooled_rows_keep_the_scales_of_their_own_folds() -> Result<()> {
    let (data, one_step) = (series(&ZIGZAG), TimeSeriesSplit::new(2).horizon(1));
    let score = |scorer: &dyn Scorer<f64>| cross_val_score(&LastValueBaseline, &data, one_step, scorer);
    assert_close(score(&Mase::new(1))?.values(), &[2.0, 3.0], 1e-15);
    assert_close(score(&Pooled(Mase::new(1)))?.values(), &[2.5], 1e-15);
    // The mean squared changes are 4 and 8.
    let rmsse = score(&Rmsse::new(1))?;
    assert_close(rmsse.values(), &[f64::sqrt((16.0 / 4.0 + 64.0 / 8.0) / 2.0)], 1e-15);
    assert_eq!(rmsse.name(), "pooled RMSSE");
    let tuned = GridSearch::new([2, 1], |&season| SeasonalBaseline::new(season), one_step, Mase::new(1)).fit(&data)?;
    assert_close(tuned.table().rows()[0].scores()?.values(), &[1.0, 4.5], 1e-15);
    Ok(())
}

#[test]
fn test_sets_and_training_sides_are_scaled_by_the_training_rows() -> Result<()> {
    let (train, test) = train_test_split(series(&ZIGZAG), HoldOut::latest_rows(2))?;
    let model = Pipeline::new(StandardScaler::new()).then(LastValueBaseline);
    assert_eq!(test.evaluate(&model.fit(&train)?)?.score(Mase::new(1))?, (4.0 + 12.0) / 2.0 / 2.0);
    // The mean, 5 / 3, misses its own rows by 8 / 9.
    let held_out =
        CrossValidation::new(HoldOut::latest_rows(2)).training_scores().run(&MeanBaseline, &series(&ZIGZAG))?;
    assert_close(held_out.training_scores(Mase::new(1))?.values(), &[4.0 / 9.0], 1e-15);

    let apart = TestSet::new(series(&[2.0])).evaluate(&MeanBaseline.fit(&train)?)?;
    assert_error(apart.score(Mase::new(1)), ErrorKind::Unsupported, &["training targets"]);
    Ok(())
}

#[test]
fn a_hole_in_the_training_side_shifts_no_season() -> Result<()> {
    // Every change over two rows is 2, and the training mean is 54.
    let data = series(&[0.0, 101.0, 2.0, 103.0, 4.0, 105.0, 6.0, 107.0, 8.0]);
    let split = PredefinedSplit::from_pairs([([0, 1, 2, 3, 5, 6, 7, 8], [4])]);
    assert_close(cross_val_score(&MeanBaseline, &data, split, Mase::new(2))?.values(), &[25.0], 1e-15);
    Ok(())
}

#[test]
fn seasons_follow_calendar_months_and_trading_days() -> Result<()> {
    let forecast = |times: &[i64], season: Span| {
        let data = series(&Vec::from_iter((0..times.len()).map(|row| row as f64))).with_times(times)?;
        let run = CrossValidation::new(HoldOut::latest_rows(2).gap(1)).keep_models();
        Ok(run.run(&SeasonalBaseline::new(season), &data)?.predictions().to_vec())
    };
    let (months, weekdays) = ([0, 31, 59, 90, 120, 151, 181, 212, 243], [0, 1, 2, 3, 4, 7, 8, 10, 11, 14, 15]);
    assert_eq!(forecast(&months, 3.into())?, [4.0, 5.0]);
    assert_eq!(forecast(&weekdays, Span::Time(7))?, [5.0, 6.0]);
    assert_error(forecast(&weekdays, 5.into()), ErrorKind::InvalidData, &["evenly spaced", "`Span::Time(7)`"]);
    Ok(())
}

#[test]
fn horizons_count_distinct_times_from_the_last_training_row() -> Result<()> {
    let data = series(&[0.0; 8]).with_times([50, 10, 20, 30, 50, 40, 90, 10])?;
    let held_out = cross_validate(&MeanBaseline, &data, HoldOut::latest_rows(3).gap(Span::Rows(1)))?;
    assert_eq!(
        (held_out.rows(), held_out.origins()?, held_out.horizons()?),
        (&[0, 4, 6][..], vec![30; 3], vec![2, 2, 3])
    );
    let shuffled = cross_validate(&MeanBaseline, &data, KFold::new(2).ignoring_time())?;
    assert_error(shuffled.horizons(), ErrorKind::Unsupported, &["later rows"]);
    Ok(())
}

#[test]
fn forecasts_and_scales_that_cannot_be_had_are_refused() -> Result<()> {
    let last = |data: &Data, season| {
        cross_val_score(&LastValueBaseline, data, HoldOut::latest_rows(1).across_groups(), Mase::new(season))
    };
    assert_error(last(&series(&[2.0, 2.0, 3.0]), 1), ErrorKind::Undefined, &["row 2", "no scale"]);
    assert_error(last(&series(&ZIGZAG), 4), ErrorKind::Undefined, &["row 4", "4 rows apart"]);
    assert_error(last(&series(&ZIGZAG), 0), ErrorKind::InvalidSetting, &["season is 0"]);
    assert_error(last(&series(&ZIGZAG).with_times([0, 0, 1, 1, 2])?, 1), ErrorKind::InvalidData, &["`with_groups`"]);
    assert_error(last(&series(&ZIGZAG).with_groups([0, 0, 0, 0, 1])?, 1), ErrorKind::Undefined, &["no earlier"]);
    let data = series(&ZIGZAG);
    assert_error(LastValueBaseline.fit(&data)?.predict(data.x()), ErrorKind::Unsupported, &["`predict_rows`"]);
    Ok(())
}
