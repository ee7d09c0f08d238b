//! Runs under MPI. With no scenario named, it starts itself on three ranks for each one.

mod common;
#[allow(dead_code, reason = "this program uses a part")]
#[path = "long_runs/fixture.rs"]
mod fixture;
#[path = "common/mpirun.rs"]
mod mpirun;

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use common::assert_error;
use fixture::{Table, *};
use foldwise::prelude::*;

const RANKS: usize = 3;
const SCENARIO: &str = "FOLDWISE_TEST_SCENARIO";

/// A name, what every rank does, and the message with which the job must fail, if it must.
type Scenario = (&'static str, fn(&Cluster, &Path) -> Result<()>, Option<&'static str>);

const SCENARIOS: &[Scenario] = &[
    ("every rank gets the threaded result for a share of the fits", equal_results, None),
    ("a checkpoint resumes across ranks", checkpoints, None),
    ("ranks that differ are refused", mismatches, None),
    ("an error or a stop on one rank reaches all", errors, None),
    ("a panic in a fit ends all", panic_in_a_fit, Some("the GPU fell over")),
    ("a panic between runs ends all", panic_between_runs, Some("no such file")),
    ("a rank that leaves early ends all", early_exit, Some("rank 1 has left")),
];

fn equal_results(cluster: &Cluster, _: &Path) -> Result<()> {
    let (shared, count) = (cluster.share(data())?, AtomicUsize::new(0));
    let on_fit = counting(&count);
    let alone = |&offset: &f64| Offset { offset, on_fit: &on_fit };
    GridSearch::new(OFFSETS, alone, KFold::new(FOLDS), Mse).fit_without_refit(&shared)?;
    assert_eq!(count.swap(0, SeqCst), FITS / RANKS);
    // Only the outer loop is spread: each rank runs one whole inner search.
    cross_val_score(&search(&OFFSETS, &on_fit), &shared, KFold::new(RANKS), Mse)?;
    assert_eq!(count.load(SeqCst), FITS + 1);

    let everything = |data: &Table| -> Result<String> {
        let ridge = |&alpha: &f64| Pipeline::new(StandardScaler::new()).then(Ridge::new(alpha));
        let (train, _) = train_test_split(data.clone(), HoldOut::new(0.2))?;
        let alpha = |draw: &mut Draw| draw.log_uniform("alpha", 0.01, 100.0);
        Ok([
            outcome(&BayesSearch::new(9, alpha, ridge, KFold::new(4), Mse).batch(2).racing().fit(data)?),
            outcome(&search(&OFFSETS, &quietly).racing().also_report(Pooled(R2)).fit(data)?),
            outcome(&GridSearch::new([-1.0, 0.1, 10.0], ridge, KFold::new(4).repeats(2), Pooled(R2)).fit(&train)?),
            format!("{:?}", cross_val_score(&LinearRegression::new(), data, LeaveOneOut, Mse)?),
            learning_curve(&Ridge::new(1.0), data, KFold::new(3), Mse)?.to_string(),
            format!("{:?}", cross_val_predict(&MeanBaseline, data, KFold::new(3))?),
        ]
        .concat())
    };
    assert_eq!(everything(&shared)?, everything(&data())?);
    Ok(())
}

fn checkpoints(cluster: &Cluster, path: &Path) -> Result<()> {
    let (shared, count) = (cluster.share(data())?, AtomicUsize::new(0));
    search(&OFFSETS[..2], &quietly).checkpoint(path).fit(&shared)?;
    let expected = outcome(&search(&OFFSETS, &quietly).fit(&data())?);
    assert_eq!(outcome(&search(&OFFSETS, &quietly).checkpoint(path).fit(&shared)?), expected);
    assert_eq!(stored_scores(path), FITS);
    assert_eq!(outcome(&search(&OFFSETS, &counting(&count)).checkpoint(path).fit_without_refit(&shared)?), expected);
    // Only the rank that holds the file repeats any of its fits.
    assert_fits(count.load(SeqCst), 0, if cluster.rank() == 0 { FITS } else { 0 });
    let other_scorers = search(&OFFSETS, &quietly).also_report(Mae).checkpoint(path).fit(&shared);
    assert_error(other_scorers, ErrorKind::Storage, &["other scorers"]);

    let nested = |data: &Table| cross_val_score(&search(&OFFSETS, &quietly).checkpoint(path), data, KFold::new(4), Mse);
    assert_eq!(nested(&shared)?, cross_val_score(&search(&OFFSETS, &quietly), &data(), KFold::new(4), Mse)?);
    Ok(())
}

fn mismatches(cluster: &Cluster, _: &Path) -> Result<()> {
    let odd = f64::from(cluster.rank() == 2);
    let shifted = data().with_y(data().y().iter().map(|y| y + odd))?;
    assert_error(cluster.share(shifted), ErrorKind::InvalidData, &["rank 2", "data"]);
    let shared = cluster.share(data())?;
    assert_error(search(&[0.5, odd], &quietly).fit(&shared), ErrorKind::InvalidData, &["rank 2", "candidates"]);
    let reseeded = cross_val_score(&MeanBaseline, &shared, KFold::new(3).seed(odd as u64), Mse);
    assert_error(reseeded, ErrorKind::InvalidData, &["rank 2", "splits"]);
    Ok(())
}

fn errors(cluster: &Cluster, _: &Path) -> Result<()> {
    let (shared, rank) = (cluster.share(data())?, cluster.rank());
    let on_fit = |_: &Table| if rank == 1 { Err(Error::custom("out of\tmemory\n100%")) } else { Ok(()) };
    let result = cross_val_score(&Offset { offset: 0.0, on_fit: &on_fit }, &shared, KFold::new(6), Mse);
    assert_error(result, ErrorKind::Custom, &["fold 2 of 6: out of\tmemory\n100%"]);

    let handle = CancelHandle::new();
    if rank == 2 {
        handle.cancel();
    }
    let result = CrossValidation::new(KFold::new(6)).cancel_with(&handle).score(&MeanBaseline, &shared, Mse);
    assert_error(result, ErrorKind::Stopped, &["cancelled"]);
    Ok(())
}

fn panic_in_a_fit(cluster: &Cluster, _: &Path) -> Result<()> {
    let rank = cluster.rank();
    let on_fit = |_: &Table| if rank == 1 { panic!("the GPU fell over") } else { Ok(()) };
    search(&OFFSETS, &on_fit).fit(&cluster.share(data())?).map(drop)
}

fn panic_between_runs(cluster: &Cluster, _: &Path) -> Result<()> {
    assert!(cluster.rank() != 1, "no such file");
    cluster.share(data()).map(drop)
}

fn early_exit(cluster: &Cluster, _: &Path) -> Result<()> {
    let shared = cluster.share(data())?;
    if cluster.rank() == 1 { Ok(()) } else { search(&OFFSETS, &quietly).fit(&shared).map(drop) }
}

fn main() -> Result<()> {
    if let Ok(name) = std::env::var(SCENARIO) {
        let (_, run, _) = SCENARIOS.iter().find(|scenario| scenario.0 == name).unwrap();
        return run(&Cluster::join()?, Path::new(&std::env::args().nth(1).unwrap()));
    }
    for (name, _, failure) in SCENARIOS {
        let output = mpirun::mpirun(RANKS).arg(scratch("cluster")).env(SCENARIO, name).output().unwrap();
        let messages = String::from_utf8_lossy(&output.stderr);
        let as_expected = match failure {
            None => output.status.success(),
            Some(message) => !output.status.success() && messages.contains(message) && !messages.contains("time limit"),
        };
        assert!(as_expected, "{name}: {}\n{messages}", output.status);
        println!("{name} ... ok");
    }
    Ok(())
}
