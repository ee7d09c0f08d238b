//! A search's finished scores, in a file that only ever grows. `docs/long-runs.md` gives the format.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use web_time::Instant;

use super::Record;
use super::record::{from_line, to_line};
use crate::error::{Error, Result, error};
use crate::parallel::lock;
use crate::random::digest_of;

const MAGIC: &str = "foldwise checkpoint ";
const VERSION: &str = "1";
/// A killed process loses nothing that it wrote. This bounds what a power cut can take.
const SYNC_EVERY: Duration = Duration::from_secs(5);

/// What a file's scores are scores of.
pub(crate) struct Identity<'a> {
    pub(crate) data: u64,
    pub(crate) splits: u64,
    pub(crate) scorers: u64,
    /// Each candidate's settings.
    pub(crate) candidates: &'a [String],
}

/// A score that an earlier run stored.
pub(crate) struct Stored {
    pub(crate) record: Record,
    /// Whether candidates have been added since. They can move a warm-started fit within its tolerance.
    pub(crate) list_has_grown: bool,
}

pub(crate) struct Checkpoint {
    path: PathBuf,
    /// The number by which the file knows each candidate.
    numbers: Vec<usize>,
    by_stage: BTreeMap<u64, Vec<Stored>>,
    writer: Mutex<Writer>,
}

struct Writer {
    file: File,
    /// Where the last whole line ends.
    length: u64,
    /// The header and candidates that the file lacks. They wait for the first score, so that a
    /// run that is refused changes nothing.
    preamble: Option<String>,
    synced: Instant,
}

impl Checkpoint {
    /// Locks and reads the file. A search inside outer folds gets a file of its own for each.
    pub(crate) fn open(path: &Path, suffix: &[(&str, usize)], identity: &Identity<'_>) -> Result<Self> {
        let mut name = path.as_os_str().to_owned();
        suffix.iter().for_each(|(kind, number)| name.push(format!(".{kind}-{number}")));
        let path = PathBuf::from(name);
        Self::read(&path, identity).map_err(|error| error.at(place(&path)))
    }

    fn read(path: &Path, identity: &Identity<'_>) -> Result<Self> {
        let file = File::options().read(true).append(true).create(true).open(path).map_err(failed("open"))?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => {
                error!(Storage, "another search is using it; wait for that one, or pick another path")
            }
            TryLockError::Error(error) => failed("lock")(error),
        })?;
        let mut writer = Writer { file, length: 0, preamble: None, synced: Instant::now() };
        let text = whole_lines(&writer.file)?;
        let contents = Contents::parse(&text, identity)?;
        (writer.length, writer.preamble) = (text.len() as u64, Some(contents.preamble));
        Ok(Self {
            path: path.to_owned(),
            numbers: contents.numbers,
            by_stage: contents.by_stage,
            writer: Mutex::new(writer),
        })
    }

    /// What earlier runs stored for one stage of the search.
    pub(crate) fn stored(&self, stage: u64) -> &[Stored] {
        self.by_stage.get(&stage).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn append(&self, stage: u64, record: &Record) -> Result<()> {
        let record = Record { candidate: self.numbers[record.candidate], ..record.clone() };
        let line = sealed([vec!["score".to_owned(), hex(stage)], record.to_fields()].concat());
        let remedy = "its scores are safe, so make room and run again";
        let appended = lock(&self.writer).append(&line);
        appended.map_err(|error| error!(Storage, "cannot write to it: {error}; {remedy}").at(place(&self.path)))
    }

    pub(crate) fn refusal(&self, reason: impl Display) -> Error {
        refusal(reason).at(place(&self.path))
    }
}

impl Writer {
    fn append(&mut self, line: &str) -> io::Result<()> {
        // A killed run or a failed write may have left part of a line.
        if self.preamble.is_some() && self.file.metadata()?.len() > self.length {
            self.file.set_len(self.length)?;
        }
        let text = self.preamble.take().unwrap_or_default() + line;
        if let Err(error) = self.file.write_all(text.as_bytes()) {
            self.preamble = Some(text[..text.len() - line.len()].to_owned());
            return Err(error);
        }
        self.length += text.len() as u64;
        if self.synced.elapsed() >= SYNC_EVERY {
            self.synced = Instant::now();
            self.file.sync_data()?;
        }
        Ok(())
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        // Closing is not enough while a child process that is just starting shares the handle. If
        // this fails, closing still does it a moment later.
        let _ = self.file.unlock();
    }
}

/// The file up to its last newline, once its start shows that it is a checkpoint.
fn whole_lines(file: &File) -> Result<String> {
    let length = file.metadata().map_err(failed("read"))?.len();
    let (mut file, mut bytes) = (file.take(length), Vec::new());
    (&mut file).take(MAGIC.len() as u64).read_to_end(&mut bytes).map_err(failed("read"))?;
    if !MAGIC.as_bytes().starts_with(&bytes) {
        return Err(error!(Storage, "the file is not a foldwise checkpoint, and was left alone; pick another path"));
    }
    file.read_to_end(&mut bytes).map_err(failed("read"))?;
    bytes.truncate(bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1));
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

struct Contents {
    numbers: Vec<usize>,
    by_stage: BTreeMap<u64, Vec<Stored>>,
    preamble: String,
}

impl Contents {
    fn parse(text: &str, identity: &Identity<'_>) -> Result<Self> {
        let mut lines = text.lines();
        let mut preamble = String::new();
        match lines.next().map(|line| line.trim_start_matches(MAGIC)) {
            None => preamble = format!("{MAGIC}{VERSION}\n"),
            Some(VERSION) => {}
            Some(other) => {
                return Err(refusal(format!("its format version is {other}, and this release reads {VERSION}")));
            }
        }

        // Reversed, so that candidates that print alike are matched in their order.
        let mut unlisted: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        identity
            .candidates
            .iter()
            .enumerate()
            .rev()
            .for_each(|(index, text)| unlisted.entry(text).or_default().push(index));
        let header = [("data", identity.data), ("splits", identity.splits), ("scorers", identity.scorers)];
        let (mut has_header, mut listed, mut by_stage) = (false, Vec::new(), BTreeMap::<u64, Vec<Stored>>::new());
        for (line, number) in lines.zip(2..) {
            let damaged =
                || error!(Storage, "line {number} is damaged; delete it and the lines after it, then run again");
            let fields = unsealed(line).ok_or_else(damaged)?;
            match (fields[0].as_str(), &fields[1..]) {
                ("search", digests) if digests.len() == header.len() => {
                    if let Some(((what, _), _)) =
                        header.iter().zip(digests).find(|(ours, stored)| hex(ours.1) != **stored)
                    {
                        return Err(refusal(format!("it was written for other {what}")));
                    }
                    has_header = true;
                }
                ("candidate", [number, settings]) if has_header && *number == listed.len().to_string() => {
                    let lacking = || refusal(format!("it holds the candidate `{settings}`, which this search lacks"));
                    listed.push(unlisted.get_mut(settings.as_str()).and_then(Vec::pop).ok_or_else(lacking)?);
                }
                ("score", [stage, record @ ..]) => {
                    let mut record = Record::from_fields(record).ok_or_else(damaged)?;
                    record.candidate = *listed.get(record.candidate).ok_or_else(damaged)?;
                    let stored = Stored { record, list_has_grown: listed.len() < identity.candidates.len() };
                    by_stage.entry(u64::from_str_radix(stage, 16).map_err(|_| damaged())?).or_default().push(stored);
                }
                _ => return Err(damaged()),
            }
        }

        if !has_header {
            preamble +=
                &sealed(["search".to_owned()].into_iter().chain(header.map(|(_, digest)| hex(digest))).collect());
        }
        let mut added: Vec<usize> = unlisted.into_values().flatten().collect();
        added.sort_unstable();
        for candidate in added {
            preamble +=
                &sealed(vec!["candidate".to_owned(), listed.len().to_string(), identity.candidates[candidate].clone()]);
            listed.push(candidate);
        }
        let mut numbers = vec![0; listed.len()];
        listed.iter().enumerate().for_each(|(number, &candidate)| numbers[candidate] = number);
        Ok(Self { numbers, by_stage, preamble })
    }
}

/// A line that ends in its own digest.
fn sealed(fields: Vec<String>) -> String {
    let line = to_line(&fields);
    format!("{line}\t{}\n", hex(digest_of(&line)))
}

fn unsealed(line: &str) -> Option<Vec<String>> {
    let (line, seal) = line.rsplit_once('\t')?;
    (hex(digest_of(line)) == seal).then(|| from_line(line))
}

fn hex(digest: u64) -> String {
    format!("{digest:016x}")
}

fn place(path: &Path) -> String {
    format!("checkpoint {}", path.display())
}

fn refusal(reason: impl Display) -> Error {
    error!(Storage, "{reason}; the file was left as it is, so pick another path, or delete it to start afresh")
}

fn failed(action: &str) -> impl Fn(io::Error) -> Error {
    move |error| error!(Storage, "cannot {action} it: {error}")
}
