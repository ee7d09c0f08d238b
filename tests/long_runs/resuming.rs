//! What a resumed search repeats, checks and counts.

use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use foldwise::prelude::*;

use crate::common::*;
use crate::fixture::*;

#[test]
fn a_search_of_several_stages_shares_its_checks_among_them() -> Result<()> {
    let (path, count) = (scratch("stages"), AtomicUsize::new(0));
    let on_fit = counting(&count);
    let build = |&offset: &f64, _| Offset { offset, on_fit: &on_fit };
    let search = GridSearch::with_budget(linspace(0.0, 1.0, 20), 27, build, KFold::new(2), Mse).checkpoint(&path);
    search.fit_without_refit(&data())?;
    assert!(count.swap(0, SeqCst) > 2 * 20);
    search.fit_without_refit(&data())?;
    assert_fits(count.load(SeqCst), 0, 2 * 20);
    Ok(())
}

#[test]
fn a_repeated_score_may_differ_by_rounding_or_on_a_longer_path_by_a_solvers_tolerance() -> Result<()> {
    let path = scratch("drift");
    let run = |offsets: &[f64], drift: f64| {
        let build = |&offset: &f64| Offset { offset: offset * (1.0 + drift), on_fit: &quietly };
        GridSearch::new(offsets.to_vec(), build, KFold::new(3), Mse).jobs(1).checkpoint(&path).fit(&data()).map(drop)
    };
    // The scores are near 1e8, and move by twice the drift, relative to that.
    run(&[1e4, 2e4], 0.0)?;
    run(&[2e4, 1e4], 1e-11)?;
    assert_error(run(&[2e4, 1e4], 1e-6), ErrorKind::Storage, &["code has changed"]);
    assert_error(run(&[3e4, 2e4, 1e4], 1e-3), ErrorKind::Storage, &["code has changed"]);
    run(&[3e4, 2e4, 1e4], 1e-6)
}

#[test]
fn a_reported_score_that_is_undefined_is_not_tried_again() -> Result<()> {
    let (path, count) = (scratch("undefined"), AtomicUsize::new(0));
    let on_fit = counting(&count);
    let build = |&offset: &f64| Offset { offset, on_fit: &on_fit };
    let search = GridSearch::new([0.1, 0.2], build, HoldOut::rows(1).repeats(3), Mse)
        .also_report(Pinball::new(2.0))
        .checkpoint(&path);
    for (needed, stored) in [(2 * 3, 0), (0, 2 * 3)] {
        search.fit_without_refit(&data())?;
        assert_fits(count.swap(0, SeqCst), needed, stored);
    }
    Ok(())
}

#[test]
fn a_resumed_search_plans_only_the_fits_that_are_left() -> Result<()> {
    let (path, last) = (scratch("planned"), Arc::new(Mutex::new((0, 0))));
    search(&OFFSETS[..2], &quietly).checkpoint(&path).fit(&data())?;
    let seen = last.clone();
    let observer = move |fit: &FinishedFit<'_>| *seen.lock().unwrap() = (fit.finished, fit.planned);
    search(&OFFSETS, &quietly).jobs(1).observe(observer).checkpoint(&path).fit_without_refit(&data())?;
    let (finished, planned) = *last.lock().unwrap();
    assert_eq!(finished, planned);
    assert_fits(planned, FITS - 2 * FOLDS, 2 * FOLDS);
    Ok(())
}

#[test]
fn whole_lines_that_are_missing_or_out_of_order_are_refused() -> Result<()> {
    let path = scratch("lines");
    search(&OFFSETS, &quietly).checkpoint(&path).fit(&data())?;
    let good = fs::read_to_string(&path).unwrap();
    let lines: Vec<&str> = good.split_inclusive('\n').collect();
    // Without the digests any data would pass, and swapped candidates would get each other's scores.
    let no_digests = [&lines[..1], &lines[2..]].concat();
    let swapped = [&lines[..2], &[lines[3], lines[2]], &lines[4..]].concat();
    for (lines, reason) in [(no_digests, "line 2 is damaged"), (swapped, "line 3 is damaged")] {
        fs::write(&path, lines.concat()).unwrap();
        assert_error(search(&OFFSETS, &quietly).checkpoint(&path).fit(&data()), ErrorKind::Storage, &[reason]);
    }
    Ok(())
}

#[test]
fn an_inner_searchs_file_fault_ends_the_outer_search_and_is_not_blamed_on_its_candidate() {
    let good = scratch("fault");
    let bad = good.with_file_name("missing").join("file");
    // Last in the list, the fault leaves no fit undone, and must be reported all the same.
    for (paths, fits) in [([&bad, &good], 0), ([&good, &bad], 2 * (FITS + 1))] {
        let count = AtomicUsize::new(0);
        let on_fit = counting(&count);
        let outer = GridSearch::new(paths, |path| search(&OFFSETS, &on_fit).checkpoint(path), KFold::new(2), Mse);
        assert_error(outer.jobs(1).fit_without_refit(&data()), ErrorKind::Storage, &["cannot open"]);
        assert_eq!(count.load(SeqCst), fits);
    }
}
