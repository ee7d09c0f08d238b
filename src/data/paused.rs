//! Fits that one rung of a search leaves for the next to go on with.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::parallel::lock;

/// Half of what a run may hold besides its folds. A fit that finds no room starts again on the next rung.
const MOST_BYTES: usize = 32 << 20;
/// What an entry takes besides its fit.
const ENTRY_BYTES: usize = 128;

/// A candidate is known by its id in the search, and to a pass by its `origin`: its index among the members.
#[derive(Default)]
pub(crate) struct PausedFits(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    /// By id and split, with their sizes.
    fits: BTreeMap<(usize, usize), (Box<dyn Any + Send>, usize)>,
    bytes: usize,
    members: Vec<usize>,
    will_resume: bool,
}

impl PausedFits {
    /// Starts a pass over these candidates. Their fits are kept only if a later pass may go on with them.
    pub(crate) fn begin_pass(&self, members: &[usize], will_resume: bool) {
        let mut contents = lock(&self.0);
        (contents.members, contents.will_resume) = (members.to_vec(), will_resume);
    }

    pub(crate) fn forget(&self, id: usize) {
        let contents = &mut *lock(&self.0);
        let keys: Vec<_> = contents.fits.range((id, 0)..=(id, usize::MAX)).map(|(&key, _)| key).collect();
        keys.into_iter().for_each(|key| drop(contents.remove(key)));
    }

    pub(crate) fn take<Fit: Any>(&self, origin: usize, split: usize) -> Option<Fit> {
        let mut contents = lock(&self.0);
        let key = (*contents.members.get(origin)?, split);
        contents.remove(key)?.downcast().ok().map(|fit| *fit)
    }

    pub(crate) fn put(&self, origin: usize, split: usize, bytes: usize, fit: impl Any + Send) {
        let (contents, bytes) = (&mut *lock(&self.0), bytes.saturating_add(ENTRY_BYTES));
        if let Some(&id) = contents.members.get(origin).filter(|_| contents.will_resume) {
            contents.remove((id, split));
            if bytes <= MOST_BYTES - contents.bytes {
                contents.bytes += bytes;
                contents.fits.insert((id, split), (Box::new(fit), bytes));
            }
        }
    }
}

impl Contents {
    fn remove(&mut self, key: (usize, usize)) -> Option<Box<dyn Any + Send>> {
        let (fit, bytes) = self.fits.remove(&key)?;
        self.bytes -= bytes;
        Some(fit)
    }
}
