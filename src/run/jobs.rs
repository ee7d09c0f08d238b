//! Which of a pass's jobs this rank runs, and which have failed, whatever the type of their results.

use super::message::Fields;
use super::record::to_line;
use super::{Failures, Message, RankShare, Run};
use crate::data::BareRows;
use crate::error::Result;
use crate::limits::ensure_fits;

pub(super) struct Jobs<'a> {
    run: &'a Run,
    count: usize,
    share: RankShare,
    failures: Failures,
}

/// Adds a job's value to a message.
type Write<'a> = &'a dyn Fn(&mut Vec<String>);
/// Stores another rank's value for the job at an index; `None` if the fields make no sense.
type Store<'a> = &'a (dyn Fn(usize, &mut Fields<'_>) -> Option<()> + Sync);
/// Runs the jobs that are wanted, by candidate and index.
type Work<'a> = &'a mut dyn FnMut(&(dyn Fn(usize, usize) -> bool + Sync)) -> Result<()>;

impl<'a> Jobs<'a> {
    /// Unless their results can be sent, every rank runs all the jobs.
    pub(super) fn new(run: &'a Run, rows: &BareRows, count: usize, are_sent: bool) -> Result<Self> {
        ensure_fits::<[u64; 16]>(&[count], "the results", "ask for fewer")?;
        let share = match are_sent {
            true => RankShare::agree(rows.context(), || rows.rows_digest() ^ count as u64)?,
            false => RankShare::default(),
        };
        Ok(Self { run, count, share, failures: Failures::new(1) })
    }

    /// Tells the observers and the other ranks of a job that ran here.
    pub(super) fn finish(&self, index: usize, result: Result<Write<'_>>) {
        self.share.send(|| {
            let mut fields = Vec::new();
            (index, result.clone().map(drop)).write(&mut fields);
            result.iter().for_each(|write| write(&mut fields));
            to_line(&fields)
        });
        self.run.report(0, index, result.as_ref().map(|_| None));
        if let Err(error) = result {
            self.failures.record(0, index, error);
        }
    }

    /// Gives the error of the first job that failed on any rank.
    pub(super) fn run(&self, store: Store<'_>, work: Work<'_>) -> Result<()> {
        let receive = |fields: &[String]| {
            let fields = &mut fields.iter();
            match Message::read(fields).filter(|&(index, _)| index < self.count)? {
                (index, Ok(())) => store(index, fields)?,
                (index, Err(error)) => self.failures.record(0, index, error),
            }
            self.run.advance(1);
            Some(())
        };
        let is_wanted = |_, index| self.share.owns(index) && self.failures.allows(0, index);
        self.run.plan(self.count);
        self.share.alongside(self.run, &receive, &mut || work(&is_wanted))?;
        self.failures.of(0).map_or(Ok(()), Err)
    }
}
