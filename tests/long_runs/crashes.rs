//! Each test here starts itself again as a child process, which runs the search.

#![cfg(unix)]

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use foldwise::prelude::*;

use crate::common::*;
use crate::fixture::{Table, *};

/// Holds the checkpoint's path in a child.
pub const CHILD: &str = "FOLDWISE_TEST_CHILD";
const THREADS: usize = 2;

/// This test program, running one test after some shell commands.
pub fn child(test: &str, setup: &str, path: &Path) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{setup} exec \"$0\" --exact {test} --nocapture")]);
    command.arg(std::env::current_exe().unwrap()).env(CHILD, path).stdout(Stdio::null());
    command
}

/// In a child, runs the search, and logs one byte as each fit starts.
fn search_if_child(pause: Duration) -> Option<Result<()>> {
    let path = PathBuf::from(std::env::var_os(CHILD)?);
    let log = File::options().append(true).create(true).open(path.with_extension("log")).unwrap();
    let on_fit = |_: &Table| {
        (&log).write_all(b".").unwrap();
        std::thread::sleep(pause);
        Ok(())
    };
    Some(search(&OFFSETS, &on_fit).jobs(THREADS).checkpoint(&path).fit_without_refit(&data()).map(drop))
}

fn fits_started(path: &Path) -> usize {
    fs::read(path.with_extension("log")).map_or(0, |log| log.len())
}

fn wait_for_fits(count: usize, path: &Path, child: &mut std::process::Child) {
    while fits_started(path) < count && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_micros(200));
    }
}

/// Resumes in this process: it must give the uninterrupted result, and fit only what is not stored.
fn assert_resumes(path: &Path) {
    let (stored, count) = (stored_scores(path), AtomicUsize::new(0));
    let resumed = search(&OFFSETS, &counting(&count)).checkpoint(path).fit_without_refit(&data()).unwrap();
    assert_eq!(outcome(&resumed), outcome(&search(&OFFSETS, &quietly).fit(&data()).unwrap()));
    assert_fits(count.load(SeqCst), FITS - stored, stored);
}

#[test]
fn a_search_killed_at_any_moment_loses_only_the_fits_in_flight() -> Result<()> {
    if let Some(result) = search_if_child(Duration::from_millis(3)) {
        return result;
    }
    let (mut noise, mut interrupted) = (Noise(8), 0);
    for _ in 0..20 {
        let path = scratch("killed");
        let test = "crashes::a_search_killed_at_any_moment_loses_only_the_fits_in_flight";
        let mut child = child(test, "", &path).spawn().unwrap();
        wait_for_fits(1 + noise.below(FITS - THREADS), &path, &mut child);
        std::thread::sleep(Duration::from_micros(noise.below(3000) as u64));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(fits_started(&path) - stored_scores(&path) <= THREADS);
        interrupted += usize::from(stored_scores(&path) < FITS);
        assert_resumes(&path);
    }
    assert!(interrupted > 0);
    Ok(())
}

#[test]
fn a_full_disk_is_an_error_that_loses_no_earlier_record() -> Result<()> {
    if let Some(result) = search_if_child(Duration::ZERO) {
        assert_error(result, ErrorKind::Storage, &["cannot write", "make room"]);
        return Ok(());
    }
    // Past the limit on a file's size, a write stops short and then fails, as on a full disk.
    let (path, limit) = (scratch("full"), "trap '' XFSZ; ulimit -f 1;");
    assert!(
        child("crashes::a_full_disk_is_an_error_that_loses_no_earlier_record", limit, &path)
            .status()
            .unwrap()
            .success()
    );
    let stored = stored_scores(&path);
    assert!((1..FITS).contains(&stored) && fits_started(&path) <= stored + THREADS);
    assert_resumes(&path);
    Ok(())
}

#[test]
fn two_processes_cannot_write_one_file() -> Result<()> {
    if let Some(result) = search_if_child(Duration::from_secs(60)) {
        return result;
    }
    let path = scratch("locked");
    let mut child = child("crashes::two_processes_cannot_write_one_file", "", &path).spawn().unwrap();
    wait_for_fits(1, &path, &mut child);
    let second = search(&OFFSETS, &quietly).checkpoint(&path).fit(&data());
    child.kill().unwrap();
    child.wait().unwrap();
    assert_error(second, ErrorKind::Storage, &["another search is using it"]);
    assert_resumes(&path);
    Ok(())
}
