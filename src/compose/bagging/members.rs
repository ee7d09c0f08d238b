//! Fitting the members, each on its own bag, and counting their ballots.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::BaggingModel;
use super::model::ballot_of;
use super::tally::{Averaged, Tally};
use crate::data::{Dataset, Predictions, RowKeys, Rows, Wants};
use crate::error::{Result, ensure};
use crate::estimator::Model;
use crate::parallel::{for_each, lock};
use crate::random::mix;
use crate::split::Bags;

/// Far more than any average needs, so a count past it is a slip.
const MOST_MEMBERS: usize = 1_000_000;
/// Results wait until a batch is done. With this many a thread, a slow member idles the rest for an eighth of it.
const BATCH_A_THREAD: usize = 8;

/// Fits one member, given how often each row is in its bag, and its seed.
pub(super) type FitMember<'a, M> = Box<dyn Fn(&[u32], u64) -> Result<M> + Sync + 'a>;

/// The members of one bagged fit. Each follows from its index and the data's seed alone.
pub(super) struct Members<'a, X, Y, M, Kind> {
    /// Without rows of weight 0.
    pub(super) train: &'a Dataset<X, Y>,
    pub(super) classes: Arc<[Y]>,
    bags: Bags,
    fit: FitMember<'a, M>,
    most_at_once: usize,
    kind: PhantomData<fn() -> Kind>,
}

impl<'a, X: Rows, Y: Averaged<Kind>, M: Model<X, Y> + Send, Kind> Members<'a, X, Y, M, Kind> {
    /// `limit` is the member's `max_concurrent_fits`, which the folds around this fit may have used up.
    pub(super) fn new(train: &'a Dataset<X, Y>, fit: FitMember<'a, M>, limit: Option<usize>) -> Result<Self> {
        let (classes, most_at_once) = (Y::classes(train.y()), limit.map_or(usize::MAX, |_| 1));
        Ok(Self { train, classes, bags: Bags::of(train)?, fit, most_at_once, kind: PhantomData })
    }

    /// Fits these members side by side, has `work` use each with its bag, and hands `take` the results in order.
    pub(super) fn run<T: Send>(
        &self,
        members: Range<usize>,
        work: impl Fn(M, &[u32]) -> Result<T> + Sync,
        mut take: impl FnMut(T),
    ) -> Result<()> {
        let one = |member: usize| {
            ensure!(!self.train.is_stopped(), Stopped, "the fit was stopped after {member} members");
            // Not the seed of any inner fold.
            let seed = mix(self.train.seed(), !(member as u64));
            let copies = self.bags.copies(seed);
            let model = (self.fit)(&copies, mix(seed, 0)).map_err(|it| it.at(format!("member {}", member + 1)))?;
            work(model, &copies)
        };
        let batch = BATCH_A_THREAD * rayon::current_num_threads();
        for start in members.clone().step_by(batch) {
            let results: Vec<_> = (start..members.end.min(start + batch)).map(|_| Mutex::new(None)).collect();
            for_each(results.len(), self.most_at_once, &|index| *lock(&results[index]) = Some(one(start + index)));
            for result in results.iter().filter_map(|result| lock(result).take()) {
                take(result?);
            }
        }
        Ok(())
    }

    pub(super) fn model_of(&self, members: Vec<M>) -> BaggingModel<M, Y, Kind> {
        BaggingModel { members, classes: self.classes.clone(), kind: PhantomData }
    }

    pub(super) fn model(&self, count: usize) -> Result<BaggingModel<M, Y, Kind>> {
        let mut members = Vec::new();
        self.run(0..count, |model, _| Ok(model), |model| members.push(model))?;
        Ok(self.model_of(members))
    }

    /// Fits the members that have not voted yet, and keeps only their votes.
    pub(super) fn predict(
        &self,
        progress: &mut BaggingProgress,
        watched: &X,
        keys: RowKeys<'_>,
        wants: Wants,
    ) -> Result<Predictions<Y>> {
        let tally = match &mut progress.tally {
            Some(tally) => tally,
            none => none.insert(Tally::new(watched.n_rows(), self.classes.len())?),
        };
        let vote = |model: M, _: &[u32]| ballot_of(&model, watched, keys, &self.classes);
        self.run(progress.voted..progress.members, vote, |ballot| tally.add::<Y, Kind>(0..watched.n_rows(), &ballot))?;
        progress.voted = progress.members;
        Ok(Y::outcome(tally.totals.clone(), &self.classes, wants))
    }
}

/// A bagged fit that is under way. Members are fitted only when their votes or the model are wanted, so
/// a search holds no more of them than it has threads.
#[derive(Debug, Clone)]
pub struct BaggingProgress {
    pub(super) members: usize,
    voted: usize,
    tally: Option<Tally>,
}

impl BaggingProgress {
    /// For a fit of at most so many members.
    pub(super) fn new(most: usize) -> Result<Self> {
        ensure_count(most).map(|()| Self { members: 0, voted: 0, tally: None })
    }

    pub(super) fn bytes(&self) -> usize {
        self.tally.as_ref().map_or(0, |tally| (tally.totals.len() + tally.counts.len()) * size_of::<f64>())
    }
}

pub(super) fn ensure_count(members: usize) -> Result<()> {
    ensure!(members > 0, InvalidSetting, "there are 0 members; ask for at least 1");
    ensure!(members <= MOST_MEMBERS, TooLarge, "{members} members are past the limit of {MOST_MEMBERS}; use fewer");
    Ok(())
}

/// The methods of `Grow<$X, Y>` that are the same for every bagged estimator, given its `members_on`.
macro_rules! growing_methods {
    ($X:ty) => {
        type Progress = super::BaggingProgress;
        const CAN_REWIND: bool = true;

        fn rounds(&self) -> usize {
            self.count
        }

        fn with_rounds(&self, count: usize) -> Self {
            Self { count, ..self.clone() }
        }

        fn start(&self, _train: &Dataset<$X, Y>) -> Result<Self::Progress> {
            super::BaggingProgress::new(self.count)
        }

        fn grow(&self, progress: &mut Self::Progress, _train: &Dataset<$X, Y>) -> Result<()> {
            progress.members += 1;
            Ok(())
        }

        fn model(&self, progress: &Self::Progress, train: &Dataset<$X, Y>) -> Result<Self::Model> {
            self.members_on(&train.without_weightless_rows()?)?.model(progress.members.min(self.count))
        }

        fn bytes(&self, progress: &Self::Progress) -> usize {
            progress.bytes()
        }

        fn predict_watched(
            &self,
            progress: &mut Self::Progress,
            train: &Dataset<$X, Y>,
            watched: &$X,
            keys: $crate::data::RowKeys<'_>,
            wants: $crate::data::Wants,
        ) -> Result<$crate::Predictions<Y>> {
            self.members_on(&train.without_weightless_rows()?)?.predict(progress, watched, keys, wants)
        }
    };
}

pub(super) use growing_methods;
