//! A locked file of lines that only ever grows, and survives being cut off in the middle of one.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::Duration;

use web_time::Instant;

use super::MAGIC;
use crate::error::{Error, Result, error};

/// A killed process loses nothing that it wrote. This bounds what a power cut can take.
const SYNC_EVERY: Duration = Duration::from_secs(5);

pub(super) struct LineFile {
    file: File,
    /// Where the last whole line ends.
    length: u64,
    /// Whether the file is known to end there. A killed run or a failed write may have left part of a line.
    is_trimmed: bool,
    /// Lines that wait for the next score, so that a run that is refused changes nothing.
    pub(super) waiting: String,
    /// Likewise, a line of the same length to write over the first.
    pub(super) first_line: Option<String>,
    synced: Instant,
}

impl LineFile {
    /// Locks the file, and gives its whole lines.
    pub(super) fn open(path: &Path) -> Result<(Self, String)> {
        // Windows cannot shorten a file that is open to append.
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = file.map_err(failed("open"))?;
        // Any other failure means a file system without locks, as on many clusters.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(error!(Storage, "another search is using it; wait for that one, or pick another path"));
        }
        let mut this = Self {
            file,
            length: 0,
            is_trimmed: false,
            waiting: String::new(),
            first_line: None,
            synced: Instant::now(),
        };
        let bytes = whole_lines(&this.file)?;
        this.length = bytes.len() as u64;
        Ok((this, String::from_utf8_lossy(&bytes).into_owned()))
    }

    pub(super) fn append(&mut self, line: &str) -> io::Result<()> {
        if !std::mem::replace(&mut self.is_trimmed, false) {
            if self.file.metadata()?.len() > self.length {
                self.file.set_len(self.length)?;
            }
            if let Some(line) = &self.first_line {
                self.file.rewind().and_then(|()| self.file.write_all(line.as_bytes()))?;
            }
            self.file.seek(SeekFrom::Start(self.length))?;
        }
        let joined = (!self.waiting.is_empty()).then(|| self.waiting.clone() + line);
        let text = joined.as_deref().unwrap_or(line);
        self.file.write_all(text.as_bytes())?;
        self.waiting.clear();
        (self.length, self.is_trimmed) = (self.length + text.len() as u64, true);
        if self.synced.elapsed() >= SYNC_EVERY {
            self.synced = Instant::now();
            self.file.sync_data()?;
        }
        Ok(())
    }
}

impl Drop for LineFile {
    fn drop(&mut self) {
        // The search has its result by now, and a failure here costs only fits to repeat after a power cut.
        if self.is_trimmed {
            let _ = self.file.sync_data();
        }
        // Closing is not enough while a child process that is just starting shares the handle. If
        // this fails, closing still does it a moment later.
        let _ = self.file.unlock();
    }
}

/// The file up to its last newline, once its start shows that it is a checkpoint.
fn whole_lines(file: &File) -> Result<Vec<u8>> {
    let length = file.metadata().map_err(failed("read"))?.len();
    let (mut file, mut bytes) = (file.take(length), Vec::new());
    (&mut file).take(MAGIC.len() as u64).read_to_end(&mut bytes).map_err(failed("read"))?;
    if !MAGIC.as_bytes().starts_with(&bytes) {
        return Err(error!(Storage, "the file is not a foldwise checkpoint, and was left alone; pick another path"));
    }
    file.read_to_end(&mut bytes).map_err(failed("read"))?;
    bytes.truncate(bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1));
    Ok(bytes)
}

fn failed(action: &str) -> impl Fn(io::Error) -> Error {
    move |error| error!(Storage, "cannot {action} it: {error}")
}
