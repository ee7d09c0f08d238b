//! A search's finished scores, in a file. `docs/long-runs.md` gives the format.

mod batches;
mod file;

use std::collections::{BTreeMap, VecDeque};
use std::fmt::{Display, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use self::batches::Batches;
use self::file::LineFile;
use super::Record;
use super::record::{from_line, to_line};
use crate::data::stable_text;
use crate::error::{Error, Result, error};
use crate::parallel::lock;
use crate::random::digest_of;

const MAGIC: &str = "foldwise checkpoint ";
const VERSION: &str = "2";
/// Room for a score's line.
const LINE_BYTES: usize = 96;

/// What a file's scores are scores of.
pub(crate) struct Identity<'a> {
    pub(crate) data: u64,
    /// The data's digest as the first release took it, which is asked for only if `data` differs.
    pub(crate) first_data: &'a dyn Fn() -> u64,
    pub(crate) splits: u64,
    pub(crate) scorers: u64,
}

/// A value that an earlier run stored. Its record has the file's number for the candidate.
pub(crate) struct Stored {
    pub(crate) record: Record,
    /// How many candidates the file listed then.
    pub(crate) listed: usize,
}

pub(crate) struct Checkpoint {
    path: PathBuf,
    /// The number by which the file knows each of the search's candidates.
    numbers: Vec<usize>,
    listed: usize,
    /// The file's numbers that no candidate has yet, by their settings.
    unclaimed: BTreeMap<String, VecDeque<usize>>,
    /// By stage and number.
    stored: BTreeMap<(u64, usize), Vec<Stored>>,
    last_stage: u64,
    file: Mutex<LineFile>,
    batches: Batches,
}

impl Checkpoint {
    /// Locks and reads the file. A search inside outer folds gets a file of its own for each.
    pub(crate) fn open(path: &Path, suffix: &[(&str, usize)], identity: &Identity<'_>) -> Result<Self> {
        let mut name = path.as_os_str().to_owned();
        suffix.iter().for_each(|(kind, number)| name.push(format!(".{kind}-{number}")));
        let path = PathBuf::from(name);
        let read = |(file, text): (LineFile, String)| {
            let (numbers, unclaimed, stored) = Default::default();
            let file = Mutex::new(file);
            let mut this = Self {
                path: path.clone(),
                numbers,
                listed: 0,
                unclaimed,
                stored,
                last_stage: 0,
                file,
                batches: Batches::new(),
            };
            this.read(&text, identity).map(|()| this)
        };
        LineFile::open(&path).and_then(read).map_err(|error| error.at(place(&path)))
    }

    fn read(&mut self, text: &str, identity: &Identity<'_>) -> Result<()> {
        let mut lines = text.lines();
        match lines.next().map(|line| line.trim_start_matches(MAGIC)) {
            None => lock(&self.file).waiting = format!("{MAGIC}{VERSION}\n"),
            Some(VERSION) => {}
            // It only lacks sketches.
            Some("1") => lock(&self.file).first_line = Some(format!("{MAGIC}{VERSION}\n")),
            Some(other) => {
                return Err(refusal(format!("its format version is {other}, and this release reads 1 and {VERSION}")));
            }
        }
        let mut has_header = false;
        for (line, number) in lines.zip(2..) {
            let damaged =
                || error!(Storage, "line {number} is damaged; delete it and the lines after it, then run again");
            let fields = unsealed(line).ok_or_else(damaged)?;
            match (fields[0].as_str(), &fields[1..]) {
                ("search", [data, splits, scorers]) => {
                    let matches = [
                        ("data", *data == hex(identity.data) || *data == hex((identity.first_data)())),
                        ("splits", *splits == hex(identity.splits)),
                        ("scorers", *scorers == hex(identity.scorers)),
                    ];
                    if let Some((what, _)) = matches.iter().find(|(_, is_same)| !is_same) {
                        return Err(refusal(format!("it was written for other {what}")));
                    }
                    has_header = true;
                }
                ("candidate", [number, settings]) if has_header && *number == self.listed.to_string() => {
                    self.unclaimed.entry(stable_text(settings.clone())).or_default().push_back(self.listed);
                    self.listed += 1;
                }
                ("score" | "sketch", [stage, record @ ..]) => {
                    let record = Record::from_fields(record).filter(|record| record.candidate < self.listed);
                    let stored = Stored { record: record.ok_or_else(damaged)?, listed: self.listed };
                    self.last_stage = u64::from_str_radix(stage, 16).map_err(|_| damaged())?;
                    self.stored.entry((self.last_stage, stored.record.candidate)).or_default().push(stored);
                }
                _ => return Err(damaged()),
            }
        }
        if !has_header {
            let digests = [identity.data, identity.splits, identity.scorers].map(hex);
            lock(&self.file).waiting += &sealed(to_line(&[&["search".to_owned()], &digests[..]].concat()));
        }
        Ok(())
    }

    /// Enters the search's next candidate.
    pub(crate) fn add(&mut self, settings: &str) {
        let known = self.unclaimed.get_mut(&stable_text(settings.to_owned())).and_then(VecDeque::pop_front);
        self.numbers.push(known.unwrap_or(self.listed));
        if known.is_none() {
            lock(&self.file).waiting +=
                &sealed(to_line(&["candidate".into(), self.listed.to_string(), settings.into()]));
            self.listed += 1;
        }
    }

    /// What earlier runs stored for one candidate in one stage of the search.
    pub(crate) fn stored(&self, stage: u64, candidate: usize) -> &[Stored] {
        self.stored.get(&(stage, self.numbers[candidate])).map_or(&[], Vec::as_slice)
    }

    /// All that they stored, by stage and candidate.
    pub(crate) fn all_stored(&self) -> impl Iterator<Item = (u64, &[Stored])> + Clone {
        self.stored.iter().map(|(&(stage, _), stored)| (stage, &stored[..]))
    }

    /// The stage that the last of them was in.
    pub(crate) fn last_stage(&self) -> u64 {
        self.last_stage
    }

    /// Whether the file holds candidates that the search has not entered.
    pub(crate) fn has_others(&self) -> bool {
        self.numbers.len() < self.listed
    }

    pub(crate) fn append(&self, stage: u64, record: &Record, is_sketch: bool) -> Result<()> {
        let record = Record { candidate: self.numbers[record.candidate], ..record.clone() };
        let mut line = String::with_capacity(LINE_BYTES);
        line += if is_sketch { "sketch\t" } else { "score\t" };
        line.extend(hex_digits(stage));
        let _ = write!(line, "\t{record}");
        self.batches.add(&sealed(line)).map_or(Ok(()), |lines| self.write(&lines))
    }

    /// Writes any scores that came too fast to be written singly.
    pub(crate) fn catch_up(&self) -> Result<()> {
        let lines = self.batches.take();
        if lines.is_empty() { Ok(()) } else { self.write(&lines) }
    }

    fn write(&self, lines: &str) -> Result<()> {
        let remedy = "its scores are safe, so make room and run again";
        let appended = lock(&self.file).append(lines);
        appended.map_err(|error| error!(Storage, "cannot write to it: {error}; {remedy}").at(place(&self.path)))
    }

    pub(crate) fn refusal(&self, reason: impl Display) -> Error {
        refusal(reason).at(place(&self.path))
    }
}

/// A line that ends in its own digest.
fn sealed(mut line: String) -> String {
    let digest = digest_of(&line);
    line.push('\t');
    line.extend(hex_digits(digest));
    line.push('\n');
    line
}

fn unsealed(line: &str) -> Option<Vec<String>> {
    let (line, seal) = line.rsplit_once('\t')?;
    (hex(digest_of(line)) == seal).then(|| from_line(line))
}

fn hex(digest: u64) -> String {
    hex_digits(digest).collect()
}

/// As `{:016x}`, which took a tenth of a run of quick fits. The mask shows the compiler that it is ASCII.
fn hex_digits(word: u64) -> impl Iterator<Item = char> {
    (0..16).rev().map(move |place| char::from(b"0123456789abcdef"[(word >> (4 * place)) as usize & 15] & 0x7f))
}

fn place(path: &Path) -> String {
    format!("checkpoint {}", path.display())
}

fn refusal(reason: impl Display) -> Error {
    error!(Storage, "{reason}; the file was left as it is, so pick another path, or delete it to start afresh")
}
