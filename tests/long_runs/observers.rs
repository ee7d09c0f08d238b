use std::sync::{Arc, Mutex};

use foldwise::prelude::*;

use crate::fixture::*;

/// An observer that keeps what `note` makes of each fit, and a way to read that.
fn recorder<T: Clone + Send>(
    note: fn(&FinishedFit<'_>) -> T,
) -> (impl Fn(&FinishedFit<'_>) + Send + Sync, impl Fn() -> Vec<T>) {
    let notes = Arc::new(Mutex::new(Vec::new()));
    let shared = notes.clone();
    (move |fit: &FinishedFit<'_>| shared.lock().unwrap().push(note(fit)), move || notes.lock().unwrap().clone())
}

#[test]
fn an_observer_hears_of_each_fit_once_with_its_score() -> Result<()> {
    let (observer, notes) =
        recorder(|fit| (fit.candidate, fit.fold, fit.score, fit.finished, fit.planned, fit.best_score));
    let tuned = search(&OFFSETS, &quietly).jobs(1).observe(observer).fit(&data())?;
    let mut notes = notes();
    assert_eq!(
        notes.pop().map(|refit| (refit.0, refit.2, refit.3)),
        Some((tuned.table().best_index(), None, FITS + 1))
    );
    assert!(notes.iter().map(|note| (note.3, note.4)).eq((1..=FITS).map(|finished| (finished, FITS))));
    for &(candidate, fold, score, ..) in &notes {
        assert_eq!(score, Some(tuned.table().rows()[candidate].scores()?.values()[fold]));
    }
    assert_eq!((notes[0].5, notes[FITS - 1].5), (None, Some(tuned.best_scores().mean())));
    Ok(())
}

#[test]
fn an_outer_observer_hears_of_inner_fits_with_their_outer_fold() -> Result<()> {
    let (observer, notes) = recorder(|fit| fit.outer_folds.to_vec());
    CrossValidation::new(KFold::new(2)).observe(observer).run(&search(&OFFSETS, &quietly), &data())?;
    let count = |path: &[usize]| notes().iter().filter(|note| *note == path).count();
    assert_eq!([count(&[]), count(&[0]), count(&[1])], [2, FITS + 1, FITS + 1]);
    Ok(())
}

#[test]
fn an_observer_hears_of_failures() {
    let (observer, notes) = recorder(|fit| fit.error.map(Error::to_string));
    let failing = Offset { offset: 0.0, on_fit: &|_| Err(Error::custom("no")) };
    CrossValidation::new(KFold::new(3)).jobs(1).observe(observer).score(&failing, &data(), Mse).unwrap_err();
    assert_eq!(notes(), [Some("fold 1 of 3: no".to_owned())]);
}

#[cfg(feature = "progress")]
#[test]
fn progress_prints_nothing_where_there_is_no_terminal() -> Result<()> {
    if std::env::var_os(crate::crashes::CHILD).is_some() {
        let inner = search(&OFFSETS, &quietly).progress();
        return CrossValidation::new(KFold::new(2)).progress().score(&inner, &data(), Mse).map(drop);
    }
    let test = "observers::progress_prints_nothing_where_there_is_no_terminal";
    let output = crate::crashes::child(test, "", &scratch("progress")).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    Ok(())
}
