//! Sharing one pass of the fold loop among ranks.
//!
//! Each rank works out for itself which units are its own. Beside the work, all ranks swap their
//! new results in rounds, until none is busy; so every rank ends with every result, and hears of
//! another's failure within a round.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::record::{from_line, to_line};
use super::{Record, Run};
use crate::data::{Context, EnclosingRun, Ranks};
use crate::error::{Error, Result, error};
use crate::parallel::lock;

const ROUND: Duration = Duration::from_millis(100);

/// This process's part in a pass. Without a cluster, that is all of it.
#[derive(Default)]
pub(crate) struct RankShare {
    ranks: Option<Arc<dyn Ranks>>,
    outbox: Mutex<Vec<String>>,
}

/// Takes the fields of a result from another rank; `None` if they make no sense.
type Receive<'a> = &'a (dyn Fn(&[String]) -> Option<()> + Sync);
type Work<'a> = &'a mut dyn FnMut() -> Result<()>;

impl RankShare {
    /// Refuses ranks whose `task` differs: a digest of all that decides the results.
    pub(crate) fn agree(context: &Context, task: impl FnOnce() -> u64) -> Result<Self> {
        if let Some(ranks) = &context.ranks {
            ensure_same(&**ranks, task(), "candidates, splits or scorers")?;
        }
        Ok(Self { ranks: context.ranks.clone(), outbox: Mutex::default() })
    }

    pub(crate) fn is_shared(&self) -> bool {
        self.ranks.is_some()
    }

    #[inline]
    pub(crate) fn owns(&self, unit: usize) -> bool {
        self.ranks.as_ref().is_none_or(|ranks| unit % ranks.count() == ranks.rank())
    }

    /// Queues a result, as a line of fields, for the other ranks.
    pub(super) fn send(&self, line: impl FnOnce() -> String) {
        if self.is_shared() {
            lock(&self.outbox).push(line());
        }
    }

    pub(crate) fn send_record(&self, record: &Record) {
        self.send(|| record.to_string());
    }

    /// [`alongside`](Self::alongside), for results that are records.
    pub(crate) fn alongside_records(&self, run: &Run, receive: &(dyn Fn(Record) + Sync), work: Work<'_>) -> Result<()> {
        self.alongside(run, &|fields| Record::from_fields(fields).map(receive), work)
    }

    /// Does this rank's `work` while swapping results, and returns once every rank has done its own.
    pub(super) fn alongside(&self, run: &Run, receive: Receive<'_>, work: Work<'_>) -> Result<()> {
        let Some(ranks) = &self.ranks else { return work().and_then(|()| run.fault()) };
        let (working, work_ended) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            let rounds = scope.spawn(move || {
                let ended = self.rounds(&**ranks, run, receive, &work_ended);
                ended.inspect_err(|error| run.halt(error.clone()))
            });
            let worked = catch_unwind(AssertUnwindSafe(work));
            match &worked {
                Ok(Ok(())) => {}
                Ok(Err(error)) => run.halt(error.clone()),
                Err(panic) => run.halt(Error::from_panic(&**panic)),
            }
            drop(working);
            let swapped = rounds.join().unwrap_or_else(|panic| resume_unwind(panic));
            worked.unwrap_or_else(|panic| resume_unwind(panic)).and(swapped).and_then(|()| run.fault())
        })
    }

    fn rounds(&self, ranks: &dyn Ranks, run: &Run, receive: Receive<'_>, work_ended: &Receiver<()>) -> Result<()> {
        let mut news = true;
        loop {
            let busy = work_ended.recv_timeout(ROUND) == Err(RecvTimeoutError::Timeout);
            let stop = if run.is_stopped() { run.stop_reason().to_parts() } else { Vec::new() };
            let status = [vec![if busy { "busy" } else { "done" }.to_owned()], stop].concat();
            let lines = [vec![to_line(&status)], std::mem::take(&mut *lock(&self.outbox))].concat();
            let mut all_done = true;
            for (rank, message) in ranks.exchange(&lines.join("\n"))?.iter().enumerate() {
                let mut lines = message.lines().map(from_line);
                let status = lines.next().unwrap_or_default();
                all_done &= status.first().is_some_and(|word| word == "done");
                if rank == ranks.rank() {
                    continue;
                }
                if let Some(reason) = status.get(1..).and_then(Error::from_parts) {
                    run.halt(reason.at(format!("rank {rank}")));
                }
                let garbled = || error!(InvalidData, "rank {rank} is out of step; run the same program on every rank");
                lines.try_for_each(|fields| receive(&fields)).ok_or_else(garbled)?;
            }
            // One more round after the last results, since storing them can fail too.
            if all_done && !news {
                return Ok(());
            }
            news = !all_done;
        }
    }
}

/// Refuses ranks that do not all give the same digest of `what`.
pub(super) fn ensure_same(ranks: &dyn Ranks, digest: u64, what: &str) -> Result<()> {
    let digests = ranks.exchange(&format!("{digest:016x}"))?;
    match digests.iter().position(|other| *other != digests[0]) {
        None => Ok(()),
        Some(rank) => {
            Err(error!(InvalidData, "rank {rank} and rank 0 differ in their {what}; give every rank the same"))
        }
    }
}
