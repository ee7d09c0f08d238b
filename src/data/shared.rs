//! Values that the fits of one run make once and then share.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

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
    #[cfg(feature = "models")]
    pub(super) fn has(&self, key: Key) -> bool {
        let contents = lock(&self.0);
        contents.kept.contains_key(&key) || contents.passing.contains_key(&key)
    }

    pub(super) fn slot(&self, key: Key, bytes: usize) -> Slot {
        let bytes = bytes.saturating_add(ENTRY_BYTES);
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
