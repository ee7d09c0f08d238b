//! The memory of boxed estimators: one for each type inside.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::{AnyMemory, BoxedEstimator, Entrants, Fold, Folds, Memory, partition};
use crate::data::Dataset;
use crate::parallel::lock;

type OfBoxes<'m, X, Y> = AnyMemory<'m, BoxedEstimator<X, Y>, X, Y>;

pub(super) struct ByType<'m, X, Y>(pub(super) Mutex<BTreeMap<TypeId, Arc<OfBoxes<'m, X, Y>>>>);

impl<'m, X: 'm, Y: 'm> ByType<'m, X, Y> {
    /// The positions of the entrants of each type, with its memory.
    #[expect(clippy::type_complexity, reason = "the pair reads better than a name for it")]
    fn classes(&self, entrants: &Entrants<'_, BoxedEstimator<X, Y>>) -> Vec<(Vec<usize>, Arc<OfBoxes<'m, X, Y>>)> {
        let (all, mut memories) = (entrants.all(), lock(&self.0));
        let with_memory = |class: Vec<usize>| {
            let first = all[class[0]];
            (class, memories.entry(first.as_any().type_id()).or_insert_with(|| Arc::new(first.inner_memory())).clone())
        };
        partition(&all, |a, b| a.as_any().type_id() == b.as_any().type_id()).into_iter().map(with_memory).collect()
    }
}

impl<'m, X: 'm, Y: 'm> Memory<BoxedEstimator<X, Y>, X, Y> for ByType<'m, X, Y> {
    fn across_folds(&self, entrants: &Entrants<'_, BoxedEstimator<X, Y>>, data: &Dataset<X, Y>, folds: Folds<'_, Y>) {
        for (class, memory) in self.classes(entrants) {
            if let Some(memory) = &*memory {
                folds.among(&class, |folds| memory.across_folds(&entrants.among(&class, Some), data, folds));
            }
        }
    }

    fn across_candidates(
        &self,
        entrants: &Entrants<'_, BoxedEstimator<X, Y>>,
        train: &Dataset<X, Y>,
        test: &X,
        fold: Fold<'_, Y>,
    ) {
        for (class, memory) in self.classes(entrants) {
            if let Some(memory) = &*memory {
                fold.among(&class, |fold| memory.across_candidates(&entrants.among(&class, Some), train, test, fold));
            }
        }
    }
}

/// Serves boxes that all hold an `E`.
pub(super) struct Unboxing<'m, E, X, Y>(pub(super) Box<dyn Memory<E, X, Y> + 'm>);

fn unboxed<'a, E: Any, X, Y>(entrants: &Entrants<'a, BoxedEstimator<X, Y>>) -> Entrants<'a, E> {
    entrants.among(&Vec::from_iter(0..entrants.ids.len()), |boxed| boxed.as_any().downcast_ref())
}

impl<E: Any, X, Y> Memory<BoxedEstimator<X, Y>, X, Y> for Unboxing<'_, E, X, Y> {
    fn across_folds(&self, entrants: &Entrants<'_, BoxedEstimator<X, Y>>, data: &Dataset<X, Y>, folds: Folds<'_, Y>) {
        self.0.across_folds(&unboxed(entrants), data, folds);
    }

    fn across_candidates(
        &self,
        entrants: &Entrants<'_, BoxedEstimator<X, Y>>,
        train: &Dataset<X, Y>,
        test: &X,
        fold: Fold<'_, Y>,
    ) {
        self.0.across_candidates(&unboxed(entrants), train, test, fold);
    }
}
