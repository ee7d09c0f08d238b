//! Files that a run writes, and reads again after any damage.

use std::fs;
use std::path::{Path, PathBuf};

use foldwise::prelude::*;

use crate::searching::{search, shown};
use crate::{Draw, assert_all_survive, entries};

/// Mostly a new file of this name; otherwise a folder, or a path that cannot be written.
fn path(d: &Draw, name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("degenerate");
    fs::create_dir_all(&folder).unwrap();
    fs::remove_file(folder.join(name)).ok();
    folder.join(d.pick(&[name, name, name, name, name, "", "no such folder/file", "\0"]))
}

/// Resumes from a checkpoint that was cut short, or has one byte changed.
fn resumed(d: &Draw) -> Result<String> {
    let (path, data) = (path(d, "search.checkpoint"), d.numbers()?);
    let search = search(d).checkpoint(&path);
    search.fit(&data)?;
    let mut bytes = fs::read(&path).unwrap();
    let place = d.below(bytes.len());
    match d.below(3) {
        0 => bytes.truncate(place),
        1 => bytes[place] = d.pick(b"\0\t\n-9e\xff"),
        _ => {}
    }
    fs::write(&path, bytes).unwrap();
    Ok(shown(search.fit(&data)?.table()))
}

#[test]
fn checkpoints_survive() {
    assert_all_survive(100, entries![d; resumed(d)?,]);
}

#[cfg(feature = "plot")]
#[test]
fn saved_reports_survive() {
    assert_all_survive(20, entries![d; search(d).fit(&d.numbers()?)?.report().save(path(d, "report.html"))?,]);
}
