//! Keeping what leading steps make of each fold, for the candidates that a search proposes later.

use std::sync::{Arc, Mutex};

use super::Pipeline;
use super::numbered::{Numbered, numbered};
use super::steps::{first_steps, rests};
use crate::data::{Dataset, Rows, Target};
use crate::estimator::{
    Allowance, AnyMemory, Entrants, Estimator, Fold, Folds, Memory, Scaling, Transformed, Transformer, cut_folds,
    offer_folds, partition, run_candidates, run_folds,
};
use crate::order::{pick, sort};
use crate::parallel::lock;

/// Each candidate is compared with every kept step, so their number is bounded.
const MOST_STEPS: usize = 1024;

/// The distinct first steps so far. They make features `Z`, for a `Rest`.
pub(super) struct KeptSteps<'m, Rest, Z, Y>(pub(super) Mutex<Vec<Arc<KeptStep<'m, Rest, Z, Y>>>>);

pub(super) struct KeptStep<'m, Rest, Z, Y> {
    /// The id of the first candidate that had it.
    owner: usize,
    /// Its output on all the rows, if it learns nothing.
    whole: Mutex<Option<(Dataset<Z, Y>, Allowance)>>,
    /// By split.
    folds: Mutex<Vec<IfKept<Z, Y>>>,
    rest: AnyMemory<'m, Rest, Z, Y>,
}

type IfKept<Z, Y> = Option<Arc<KeptFold<Z, Y>>>;
type KeptFold<Z, Y> = (Dataset<Z, Y>, Z, Option<Allowance>);

fn bytes_of<Z: Rows, Y>(data: &Dataset<Z, Y>) -> usize {
    // A row's target, number, group, time and weight.
    data.x().approximate_bytes().saturating_add(data.len() * (size_of::<Y>() + 4 * size_of::<u64>()))
}

impl<'m, Rest: Estimator<Z, Y> + 'm, Z: Rows + 'm, Y: Target + 'm> KeptSteps<'m, Rest, Z, Y> {
    /// The entry for a candidate's first step. `None` for a step that cannot be recognised again.
    fn entry<X, T: Transformer<X, Y>>(
        &self,
        entrants: &Entrants<'_, Pipeline<T, Rest>>,
        member: usize,
    ) -> Option<Arc<KeptStep<'m, Rest, Z, Y>>> {
        let (owner, mut steps) = (entrants.ids[member], lock(&self.0));
        let pipeline = (entrants.find)(owner)?;
        let is_same = |id: usize| (entrants.find)(id).is_some_and(|other| other.step.same_as(&pipeline.step));
        if let Some(kept) = steps.iter().find(|kept| is_same(kept.owner)) {
            return Some(kept.clone());
        }
        (steps.len() < MOST_STEPS && is_same(owner)).then(|| {
            let (whole, folds) = Default::default();
            steps.push(Arc::new(KeptStep { owner, whole, folds, rest: pipeline.rest.memory() }));
            steps[steps.len() - 1].clone()
        })
    }
}

impl<'m, X: Rows, Y: Target + 'm, T: Transformer<X, Y>, Rest> Memory<Pipeline<T, Rest>, X, Y>
    for KeptSteps<'m, Rest, Transformed<T, X, Y>, Y>
where
    Rest: Estimator<Transformed<T, X, Y>, Y> + 'm,
    Transformed<T, X, Y>: 'm,
    Pipeline<T, Rest>: Estimator<X, Y>,
{
    fn across_folds(&self, entrants: &Entrants<'_, Pipeline<T, Rest>>, data: &Dataset<X, Y>, folds: Folds<'_, Y>) {
        let (all, mut known) = (entrants.all(), Vec::new());
        for same in partition(&first_steps(&all), T::same_as) {
            let Some(step) = self.entry(entrants, same[0]) else { continue };
            known.extend(&same);
            let kept = lock(&step.whole).as_ref().map(|kept| kept.0.clone().with_context(data.context().clone()));
            let deferred = kept.map(|output| (output, Scaling::None));
            let Some((output, scaling)) = deferred.or_else(|| all[same[0]].first().defer(data, Scaling::None)) else {
                continue;
            };
            let rests = rests(&all, &same);
            folds.among(&same, |folds| {
                if scaling != Scaling::None {
                    return offer_folds(&rests, &output, scaling, folds);
                }
                if lock(&step.whole).is_none() {
                    *lock(&step.whole) = Allowance::of(bytes_of(&output)).map(|room| (output.clone(), room));
                }
                if let Some(memory) = &step.rest {
                    memory.across_folds(&entrants.among(&same, |it| Some(&it.rest)), &output, folds);
                }
                offer_folds(&rests, &output, scaling, folds);
                run_folds(&rests, &output, folds);
            });
        }
        sort(&mut known);
        let entrants = entrants.among(&known, Some);
        folds.among(&known, |folds| {
            cut_folds(&pick(&all, &known), data, folds, &|members, train, test, fold| {
                fold.timed(&|fold| self.across_candidates(&entrants.among(members, Some), train, test, fold));
            });
        });
    }

    fn across_candidates(
        &self,
        entrants: &Entrants<'_, Pipeline<T, Rest>>,
        train: &Dataset<X, Y>,
        test: &X,
        fold: Fold<'_, Y>,
    ) {
        let all = entrants.all();
        let go_on = |same: &[usize], step: Option<&KeptStep<'m, Rest, _, Y>>, kept: &KeptFold<_, Y>| {
            let output = kept.0.clone().with_context(train.context().clone());
            fold.among(same, |fold| {
                if let Some(memory) = step.and_then(|step| step.rest.as_ref()) {
                    memory.across_candidates(&entrants.among(same, |it| Some(&it.rest)), &output, &kept.1, fold);
                }
                run_candidates(&rests(&all, same), &output, &kept.1, fold);
            });
        };

        let mut lacking = Vec::new();
        for same in partition(&first_steps(&all), T::same_as) {
            let step = self.entry(entrants, same[0]);
            let kept = step.as_ref().and_then(|step| lock(&step.folds).get(fold.index())?.clone());
            match kept {
                Some(kept) => go_on(&same, step.as_deref(), &kept),
                None => lacking.extend(same),
            }
        }
        sort(&mut lacking);
        for group in partition(&first_steps(&pick(&all, &lacking)), T::shares_work_with) {
            let group = pick(&lacking, &group);
            if !group.iter().any(|&member| fold.is_pending(member)) {
                continue;
            }
            Numbered::share(&numbered(&pick(&all, &group)), train, test, &mut |same, result| {
                let same = pick(&group, same);
                let (output, test) = match result {
                    Ok(sides) => sides,
                    Err(error) => return same.iter().for_each(|&member| fold.emit(member, Err(error.clone()))),
                };
                let step = self.entry(entrants, same[0]);
                let room = Allowance::of(bytes_of(&output).saturating_add(test.approximate_bytes()));
                let kept = Arc::new((output, test, room));
                if let Some(step) = step.as_ref().filter(|_| kept.2.is_some()) {
                    let mut folds = lock(&step.folds);
                    let splits = folds.len().max(fold.index() + 1);
                    folds.resize(splits, None);
                    folds[fold.index()] = Some(kept.clone());
                }
                go_on(&same, step.as_deref(), &kept);
            });
        }
    }
}
