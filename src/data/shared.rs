//! Values that the fits of one run make once and then share.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::Dataset;
use crate::error::Result;
use crate::parallel::lock;

/// A quarter of what a run may hold besides its folds.
const MOST_BYTES: usize = 16 << 20;
/// What an entry takes besides its value.
const ENTRY_BYTES: usize = 128;

type Key = (TypeId, u128);
/// It is locked while the value is made, so that a second fit waits and does not make it too.
type Slot = Arc<Mutex<Option<Arc<dyn Any + Send + Sync>>>>;

#[derive(Default)]
pub(crate) struct SharedValues(Mutex<Contents>);

/// Folds come round in a cycle, in which dropping the oldest would keep none. So the first stay for good.
#[derive(Default)]
struct Contents {
    kept: HashMap<Key, Slot>,
    bytes: usize,
    /// Those that found no room. Each stays until another comes while no fit holds it.
    passing: HashMap<Key, Slot>,
}

impl SharedValues {
    fn slot(&self, key: Key, bytes: usize) -> Slot {
        let Contents { kept, bytes: taken, passing } = &mut *lock(&self.0);
        if let Some(slot) = kept.get(&key).or(passing.get(&key)) {
            return slot.clone();
        }
        if bytes <= MOST_BYTES - *taken {
            *taken += bytes;
            return kept.entry(key).or_default().clone();
        }
        passing.retain(|_, slot| Arc::strong_count(slot) > 1 || lock(slot).iter().any(|it| Arc::strong_count(it) > 1));
        passing.entry(key).or_default().clone()
    }
}

impl<X, Y> Dataset<X, Y> {
    /// A value of about so many `bytes` that fits can share, such as a fold's binned features: the one that an
    /// earlier fit of this run made under this `key`, or else a new one.
    ///
    /// **The key must be a digest of all that the value is made from,** the rows' contents included, since every
    /// fold and candidate asks the same store. It holds 16 MiB, and past that the latest value of each thread.
    ///
    /// # Errors
    /// If `make` fails.
    pub fn shared<T: Any + Send + Sync>(
        &self,
        key: u128,
        bytes: usize,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let Some(run) = self.context().enclosing_run() else { return make().map(Arc::new) };
        let slot = run.shared().slot((TypeId::of::<T>(), key), bytes.saturating_add(ENTRY_BYTES));
        let mut slot = lock(&slot);
        if let Some(value) = slot.clone().and_then(|value| value.downcast().ok()) {
            return Ok(value);
        }
        let value = Arc::new(make()?);
        *slot = Some(value.clone());
        Ok(value)
    }
}
