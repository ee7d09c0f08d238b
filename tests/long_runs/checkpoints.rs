use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use foldwise::ndarray::Array2;
use foldwise::prelude::*;

use crate::common::*;
use crate::fixture::{Table, *};

#[test]
fn a_rerun_skips_what_is_stored_and_writes_nothing() -> Result<()> {
    let (path, count) = (scratch("rerun"), AtomicUsize::new(0));
    let on_fit = counting(&count);
    let search = search(&OFFSETS, &on_fit).checkpoint(&path);
    let first = search.fit(&data())?;
    let written = fs::read(&path).unwrap();
    assert_eq!(count.swap(0, SeqCst), FITS + 1);
    assert_eq!(outcome(&search.fit(&data())?), outcome(&first));
    assert_fits(count.load(SeqCst), 1, FITS);
    assert_eq!(fs::read(&path).unwrap(), written);
    Ok(())
}

#[test]
fn added_candidates_reuse_what_is_there_in_any_order() -> Result<()> {
    let (path, count) = (scratch("added"), AtomicUsize::new(0));
    search(&[OFFSETS[4], OFFSETS[1]], &quietly).checkpoint(&path).fit(&data())?;
    let grown = search(&OFFSETS, &counting(&count)).checkpoint(&path).fit(&data())?;
    assert_fits(count.load(SeqCst), FITS - 2 * FOLDS + 1, 2 * FOLDS);
    assert_eq!(outcome(&grown), outcome(&search(&OFFSETS, &quietly).fit(&data())?));
    assert_eq!(outcome(&grown), outcome(&search(&OFFSETS, &quietly).checkpoint(&path).fit(&data())?));
    Ok(())
}

#[test]
fn any_mismatch_is_refused_and_leaves_the_file_untouched() -> Result<()> {
    let (path, data) = (scratch("mismatch"), data());
    let build = |shift: f64| move |offset: &f64| Offset { offset: offset + shift, on_fit: &quietly };
    let stored = || GridSearch::new([1.0, 2.0], build(0.0), KFold::new(3), Mse).checkpoint(&path);
    stored().fit(&data)?;
    // A torn last line must stay too.
    let written = [fs::read(&path).unwrap(), b"score\t12".to_vec()].concat();
    fs::write(&path, &written).unwrap();

    let refused = |result: Result<_>, reason| {
        assert_error(result, ErrorKind::Storage, &["search.checkpoint", reason]);
        assert_eq!(fs::read(&path).unwrap(), written);
    };
    let mut x = data.x().clone();
    x[[23, 1]] = x[[23, 1]].next_up();
    refused(stored().fit(&data.with_x(x)?), "other data");
    refused(stored().fit(&data.with_y(data.y().iter().map(|y| y.next_up()))?), "other data");
    refused(stored().fit(&data.clone().with_seed(1)), "other data");
    refused(
        GridSearch::new([1.0, 2.0], build(0.0), KFold::new(3).seed(1), Mse).checkpoint(&path).fit(&data),
        "other splits",
    );
    refused(GridSearch::new([1.0, 2.0], build(0.0), KFold::new(3), Mae).checkpoint(&path).fit(&data), "other scorers");
    refused(
        GridSearch::new([1.0, 2.0, 3.0], build(0.1), KFold::new(3), Mse).checkpoint(&path).fit(&data),
        "code has changed",
    );
    Ok(())
}

#[test]
fn a_file_of_another_kind_or_version_or_with_a_damaged_line_is_left_alone() -> Result<()> {
    let path = scratch("foreign");
    search(&OFFSETS, &quietly).checkpoint(&path).fit(&data())?;
    let good = fs::read_to_string(&path).unwrap();
    let cases = [
        ("age,height".to_owned(), "not a foldwise checkpoint"),
        (good.replace("checkpoint 2", "checkpoint 3"), "version is 3"),
        (good.replace("\t0.9\t", "\t0.8\t"), "line 3 is damaged"),
    ];
    for (text, reason) in cases {
        fs::write(&path, &text).unwrap();
        assert_error(search(&OFFSETS, &quietly).checkpoint(&path).fit(&data()), ErrorKind::Storage, &[reason]);
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    let nowhere = search(&OFFSETS, &quietly).checkpoint(path.with_file_name("missing").join("file")).fit(&data());
    assert_error(nowhere, ErrorKind::Storage, &["cannot open"]);
    Ok(())
}

#[test]
fn a_file_cut_at_any_byte_of_its_last_record_resumes_to_the_same_bits() -> Result<()> {
    let (path, count) = (scratch("cut"), AtomicUsize::new(0));
    let on_fit = counting(&count);
    let search = search(&OFFSETS, &on_fit).checkpoint(&path);
    let expected = outcome(&search.fit(&data())?);
    let whole = fs::read_to_string(&path).unwrap();
    for length in whole.trim_end().rfind('\n').unwrap() + 1..whole.len() {
        fs::write(&path, &whole[..length]).unwrap();
        count.store(0, SeqCst);
        assert_eq!(outcome(&search.fit(&data())?), expected);
        assert_fits(count.load(SeqCst), 2, FITS - 1);
        // The fit that was cut off is sketched again.
        let lines = |text: &str| text.lines().map(String::from).collect::<std::collections::BTreeSet<_>>();
        assert_eq!(lines(&fs::read_to_string(&path).unwrap()), lines(&whole));
    }
    Ok(())
}

#[test]
fn every_kind_of_search_resumes_from_any_point_to_the_same_bits() -> Result<()> {
    type Run<'a> = &'a dyn Fn(&std::path::Path) -> Result<String>;
    let (data, diabetes) = (data(), foldwise::datasets::diabetes().select(&(0..40).collect::<Vec<_>>())?);
    let offset = |&offset: &f64| Offset { offset, on_fit: &quietly };
    let budgeted = |&offset: &f64, budget: usize| Offset { offset: offset / budget as f64, on_fit: &quietly };
    let lasso = |&alpha: &f64| Pipeline::new(StandardScaler::new()).then(Lasso::new(alpha));
    let runs: [Run<'_>; 5] = [
        &|path| Ok(outcome(&search(&OFFSETS, &quietly).racing().checkpoint(path).fit(&data)?)),
        &|path| {
            Ok(outcome(&GridSearch::with_budget(OFFSETS, 9, budgeted, KFold::new(2), Mse).checkpoint(path).fit(&data)?))
        },
        &|path| {
            Ok(outcome(
                &GridSearch::new([0.1, 0.2], offset, KFold::new(2).repeats(2), Pooled(R2))
                    .also_report(Mae)
                    .checkpoint(path)
                    .fit(&data)?,
            ))
        },
        // The second scorer pools its two repeats, and the third's error is stored.
        &|path| {
            Ok(outcome(
                &GridSearch::new([0.1, 0.2], offset, HoldOut::rows(1).repeats(2), Mse)
                    .also_report(R2)
                    .also_report(Pinball::new(2.0))
                    .checkpoint(path)
                    .fit(&data)?,
            ))
        },
        &|path| {
            Ok(outcome(&GridSearch::new([0.1, 1.0, 10.0], lasso, KFold::new(3), Mse).checkpoint(path).fit(&diabetes)?))
        },
    ];
    for run in runs {
        let path = scratch("kinds");
        let expected = run(&path)?;
        let whole = fs::read_to_string(&path).unwrap();
        for length in whole.match_indices('\n').map(|(end, _)| end + 1).chain([0, 5, 30]) {
            fs::write(&path, &whole[..length]).unwrap();
            assert_eq!(run(&path)?, expected, "cut at {length} of:\n{whole}");
            assert_eq!(run(&path)?, expected);
        }
    }
    Ok(())
}

#[test]
fn a_failed_fit_is_tried_again() -> Result<()> {
    let (path, count) = (scratch("failed"), AtomicUsize::new(0));
    let flaky = |_: &Table| if count.fetch_add(1, SeqCst) == 3 { Err(Error::custom("out of memory")) } else { Ok(()) };
    let first = search(&OFFSETS, &flaky).checkpoint(&path).fit(&data())?;
    assert_eq!(first.table().rows().iter().filter(|row| row.failure().is_some()).count(), 1);
    let second = search(&OFFSETS, &flaky).checkpoint(&path).fit(&data())?;
    assert_eq!(outcome(&second), outcome(&search(&OFFSETS, &quietly).fit(&data())?));
    Ok(())
}

#[test]
fn an_estimator_that_is_not_deterministic_is_not_held_to_its_stored_score() -> Result<()> {
    struct Drifting<'a>(&'a AtomicUsize);
    impl Estimator<Array2<f64>, f64> for Drifting<'_> {
        type Model = Constant;
        fn fit(&self, train: &Table) -> Result<Constant> {
            Offset { offset: self.0.fetch_add(1, SeqCst) as f64, on_fit: &quietly }.fit(train)
        }
        fn is_deterministic(&self) -> bool {
            false
        }
    }
    let (path, count) = (scratch("drifting"), AtomicUsize::new(0));
    let search = GridSearch::new([()], |()| Drifting(&count), KFold::new(3), Mse).checkpoint(&path);
    assert_eq!(outcome(&search.fit(&data())?), outcome(&search.fit(&data())?));
    assert_eq!(count.load(SeqCst), 3 + 2);

    // Nor is a search that proposes it.
    let inner =
        |_: &()| BayesSearch::new(2, |draw| draw.uniform("x", 0.0, 1.0), |_| Drifting(&count), KFold::new(2), Mse);
    let nested = GridSearch::new([()], inner, KFold::new(3), Mse).checkpoint(scratch("drifting-nested"));
    let scores = || nested.fit_without_refit(&data()).map(|tuned| tuned.best_scores().values().to_vec());
    assert_eq!(scores()?, scores()?);
    Ok(())
}

#[test]
fn outer_folds_keep_their_records_apart() -> Result<()> {
    let (path, count) = (scratch("nested"), AtomicUsize::new(0));
    let expected = cross_val_score(&search(&OFFSETS, &quietly), &data(), KFold::new(3), Mse)?;
    let on_fit = counting(&count);
    let inner = search(&OFFSETS, &on_fit).checkpoint(&path);
    for fits in [3 * (FITS + 1), 3 * (10 + 1)] {
        assert_eq!(cross_val_score(&inner, &data(), KFold::new(3), Mse)?, expected);
        assert!((fits - 3..=fits).contains(&count.swap(0, SeqCst)));
    }
    assert_eq!(stored_scores(&path.with_extension("checkpoint.fold-3")), FITS);
    assert_eq!(outcome(&inner.fit(&data())?), outcome(&search(&OFFSETS, &quietly).fit(&data())?));
    // The first refusal ends the run at once, and any of the folds in flight may be the first.
    let refused = cross_val_score(&inner, &data(), KFold::new(4), Mse);
    assert_error(refused, ErrorKind::Storage, &["search.checkpoint.fold-", "other data"]);
    Ok(())
}

#[test]
fn a_vec_of_structs_needs_only_debug() -> Result<()> {
    let path = scratch("structs");
    let search = GridSearch::new([()], |()| MostFrequentBaseline, KFold::new(2), Accuracy).checkpoint(&path);
    let patients = |last| Dataset::new(vec![("ann", Some(1.5)), ("bo", None), ("cy", last)], ["ill", "well", "ill"]);
    search.fit(&patients(None)?)?;
    assert_error(search.fit(&patients(Some(0.0))?), ErrorKind::Storage, &["other data"]);
    Ok(())
}

/// Each release's file stays here, and every later release must resume from it.
#[test]
fn a_file_of_format_1_still_resumes() -> Result<()> {
    let (path, count) = (scratch("format-1"), AtomicUsize::new(0));
    fs::copy("tests/data/format-1.checkpoint", &path).unwrap();
    let data = Dataset::new(column((0..8).map(f64::from)), [3.0, 1.0, 4.0, 1.0, 5.0, 9.0, 2.0, 6.0])?;
    let resumed = search(&[0.5, -1.0], &counting(&count)).checkpoint(&path).fit(&data)?;
    assert_fits(count.swap(0, SeqCst), 1, 2 * FOLDS);
    assert_eq!(outcome(&resumed), outcome(&search(&[0.5, -1.0], &quietly).fit(&data)?));

    // It takes more scores, as a file of format 2.
    let grown = |on_fit| search(&[0.5, -1.0, 0.0], on_fit).checkpoint(&path).fit(&data).map(|tuned| outcome(&tuned));
    let on_fit = counting(&count);
    assert_eq!(grown(&quietly)?, grown(&on_fit)?);
    assert_fits(count.load(SeqCst), 1, 3 * FOLDS);
    assert!(fs::read_to_string(&path).unwrap().starts_with("foldwise checkpoint 2\nsearch"));
    Ok(())
}

#[test]
fn an_outer_run_of_several_passes_keeps_their_records_apart() -> Result<()> {
    let (path, count) = (scratch("passes"), AtomicUsize::new(0));
    let on_fit = counting(&count);
    let curve = LearningCurve::new(KFold::new(2), Mse).fractions([0.5, 1.0]);
    let expected = curve.run(&search(&OFFSETS, &quietly), &data())?.to_string();
    for fits in [4 * (FITS + 1), 4 * (10 + 1)] {
        assert_eq!(curve.run(&search(&OFFSETS, &on_fit).checkpoint(&path), &data())?.to_string(), expected);
        assert!((fits - 4..=fits).contains(&count.swap(0, SeqCst)));
    }
    Ok(())
}

#[test]
fn each_of_several_targets_has_a_checkpoint_of_its_own() -> Result<()> {
    let (data, path) = (data(), scratch("per-target"));
    let pairs = data.with_y(data.y().iter().map(|&y| [y, 2.0 * y + 1.0]))?;
    let count = std::sync::atomic::AtomicUsize::new(0);
    let on_fit = counting(&count);
    let model = PerTarget::new(search(&OFFSETS, &on_fit).checkpoint(&path));
    let first = model.fit(&pairs)?.predict(data.x())?;
    let fits = count.swap(0, std::sync::atomic::Ordering::SeqCst);
    assert_eq!(model.fit(&pairs)?.predict(data.x())?, first);
    assert!(count.load(std::sync::atomic::Ordering::SeqCst) < fits / 2);
    Ok(())
}
