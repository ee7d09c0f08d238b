//! The options that every kind of run takes.

use crate::error::{Error, Result, ensure};

const MAX_JOBS: usize = 1024;

#[derive(Debug, Clone, Default)]
pub(crate) struct RunOptions {
    pub(crate) jobs: Option<usize>,
}

impl RunOptions {
    /// Runs `work` on a pool of the size asked for, or else on the current one.
    pub(crate) fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> Result<R> {
        let Some(jobs) = self.jobs else { return Ok(work()) };
        ensure!(
            (1..=MAX_JOBS).contains(&jobs),
            InvalidSetting,
            "jobs = {jobs} is not between 1 and {MAX_JOBS}; leave `.jobs` out to use every core"
        );
        Ok(rayon::ThreadPoolBuilder::new().num_threads(jobs).build().map_err(Error::custom)?.install(work))
    }
}

/// The builder methods for a struct with an `options: RunOptions` field.
macro_rules! run_option_methods {
    () => {
        /// Runs on this many threads, from 1 to 1,024, in place of rayon's current pool. Results are
        /// the same for any count.
        #[must_use]
        pub fn jobs(mut self, jobs: usize) -> Self {
            self.options.jobs = Some(jobs);
            self
        }
    };
}

pub(crate) use run_option_methods;
