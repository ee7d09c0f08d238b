//! Splits, scores and the results of searches.

use foldwise::ndarray::Array2;
use foldwise::prelude::*;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use crate::support::{Table, *};

fn rows(splits: &Splits) -> Result<Vec<f64>> {
    let _ = splits.to_string();
    let rows = splits.iter().flat_map(|split| split.train().take(20).chain(split.test().iter().copied()));
    Ok(rows.chain(splits.repeats().map(|repeat| repeat.end)).map(|row| row as f64).collect())
}

#[test]
fn splits_are_stored() {
    let mut splits = Splits::new(6).across_groups();
    splits.push_complement([1, 4]);
    splits.start_repeat();
    splits.push([0, 0, 1, 3], [2, 5]);
    assert_stored("splits", &splits, rows)
        .refuses("splits/0/test/1", json!(6), "fold 1 of 2: row 6 is out of range")
        .refuses("splits/1/test/0", json!(3), "row 3 is on both sides")
        .refuses("splits/1/train", json!([[3, 4], [0, 2]]), "out of order")
        .refuses("repeat_starts/1", json!(3), "`repeat_starts` holds 3");
}

#[test]
fn every_kind_of_split_keeps_its_rows_and_fingerprint() -> Result<()> {
    let (data, timed) = (classes(2), classes(2).with_times(0..12)?);
    for splits in [
        StratifiedKFold::new(2).repeats(2).split(&data)?,
        Bootstrap::new(5).split(&data)?,
        LeaveOneOut::new().split(&data)?,
        TimeSeriesSplit::new(3).split(&timed)?,
        PurgedKFold::new(3, 1).split(&timed)?,
        Splits::new(0),
    ] {
        let loaded: Splits = reloaded(&splits);
        assert_eq!((loaded.fingerprint(), loaded), (splits.fingerprint(), splits));
    }
    Ok(())
}

fn figures(scores: &Scores) -> Result<Vec<f64>> {
    let _ = scores.to_string();
    Ok([scores.values(), &[scores.mean(), scores.weighted_mean()]].concat())
}

#[test]
fn scores_are_stored() -> Result<()> {
    let splitter = KFold::new(3).repeats(2);
    assert_stored("scores", &cross_val_score(&MeanBaseline, &quantities(), splitter, Mae)?, figures)
        .refuses("values", json!([1.0]), "`values` has length 1, not 6")
        .refuses("test_sizes/0", json!(0), "no rows");
    assert_stored("pooled-scores", &cross_val_score(&MeanBaseline, &quantities(), splitter, Pooled(R2))?, figures)
        .refuses("pooled", json!(false), "`spans`");
    Ok(())
}

#[test]
fn a_confusion_matrix_is_stored() -> Result<()> {
    let matrix = ConfusionMatrix::weighted(&[1_u8, 1, 5, 7], &[1, 5, 5, 1], &[0.1, 2.0, 3.0, 0.7])?;
    let counts =
        |matrix: &ConfusionMatrix<u8>| Ok(matrix.to_array()?.into_iter().chain([matrix.accuracy()?]).collect());
    assert_stored("confusion-matrix", &matrix, counts).refuses("classes", json!([1, 5]), "`cells` holds 2").refuses(
        "classes",
        json!([1, 7, 5]),
        "out of order",
    );
    Ok(())
}

/// Predicts the mean plus a shift, and fails if that is negative.
struct Shifted(f64);

impl Estimator<Array2<f64>, f64> for Shifted {
    type Model = MeanModel;

    fn fit(&self, train: &Table<f64>) -> Result<MeanModel> {
        if self.0 < 0.0 {
            return Err(Error::custom("the shift is negative"));
        }
        MeanBaseline.fit(&train.with_y(train.y().iter().map(|y| y + self.0))?)
    }

    fn uses_weights(&self) -> bool {
        true
    }
}

fn standings(tuned: &Tuned<f64, MeanModel>) -> Result<Vec<f64>> {
    let _ = tuned.table().to_string();
    let ranks = tuned.table().rows().iter().map(|row| row.rank().map_or(0.0, |rank| rank as f64));
    Ok(ranks.chain([*tuned.best_params(), tuned.best_scores().mean()]).chain(regression(tuned)?).collect())
}

#[test]
fn a_search_is_stored_with_its_failed_and_dropped_rows() -> Result<()> {
    let search = GridSearch::new([-1.0, 900.0, 0.0], |&shift| Shifted(shift), LeaveOneOut::new(), Mae);
    let tuned = search.also_report(Mse).also_report(Pinball::new(2.0)).racing().fit(&quantities().without_weights())?;
    let rows = tuned.table().rows();
    assert!(rows[0].failure().is_some() && rows[1].dropped().is_some() && rows[2].reported()[1].is_err());
    assert_stored("raced-search", &tuned, standings)
        .refuses("candidates", json!([0.0]), "`candidates` has length 1, not 3")
        .refuses("table/v1/best_index", json!(1), "no scored candidate")
        .refuses("table/v1/reported_names", json!([]), "`reported` has length 2, not 0");
    Ok(())
}

#[test]
fn a_stopped_search_is_stored_with_its_unfinished_rows_and_its_chosen_winner() -> Result<()> {
    let (handle, fits) = (CancelHandle::new(), std::sync::atomic::AtomicUsize::new(1));
    let search = GridSearch::new([0.0, 30.0, 1.0], |&shift| Shifted(shift), KFold::new(2), Mae);
    let search = search.select_with(|finalists| Some(finalists.len() - 1)).jobs(1).cancel_with(&handle);
    let stop_at_the_fifth = move |_: &FinishedFit<'_>| {
        if fits.fetch_add(1, std::sync::atomic::Ordering::SeqCst) == 5 {
            handle.cancel();
        }
    };
    let tuned = search.observe(stop_at_the_fifth).fit(&quantities())?;
    assert!(tuned.is_partial() && tuned.table().best_row().rank() == Some(2), "{}", tuned.table());
    assert_stored("stopped-search", &tuned, standings).refuses(
        "table/v1/outcomes/0/scored/scores/v2/fingerprint",
        json!("1"),
        "different splits",
    );
    Ok(())
}

#[test]
fn nested_scores_are_stored() -> Result<()> {
    let search = GridSearch::new([5.0, 0.0], |&shift| Shifted(shift), KFold::new(2), Mae);
    let nested = nested_cross_validate(&search, &quantities(), KFold::new(3), Mae)?;
    let outputs = |nested: &NestedScores<f64>| {
        let _ = nested.to_string();
        Ok(nested.winners().into_iter().chain(nested.inner_means()).copied().collect())
    };
    assert_stored("nested-scores", &nested, outputs).refuses("winners/0", json!(2), "`winners` holds 2");
    Ok(())
}

#[test]
fn a_grid_loads_as_a_struct_with_its_fields_or_is_skipped() -> Result<()> {
    #[derive(Debug, PartialEq, Deserialize)]
    struct Params {
        shift: f64,
        r#type: String,
    }
    let grid = grid![shift = [9.0, 0.0], r#type = ["plain"]];
    let tuned = GridSearch::new(grid, |p| Shifted(p.shift), KFold::new(2), Mae).fit(&quantities())?;

    let named: Tuned<Params, MeanModel> = reloaded(&tuned);
    assert_eq!(*named.best_params(), Params { shift: 0.0, r#type: "plain".to_owned() });
    assert_eq!(named.table().to_string(), tuned.table().to_string());
    assert_eq!(reloaded::<Tuned<IgnoredAny, MeanModel>>(&tuned).into_best_model(), tuned.into_best_model());
    Ok(())
}
