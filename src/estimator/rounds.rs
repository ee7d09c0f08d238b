//! Running the rounds of a model that grows: for one fit, or for every count that a fold wants.

use super::{Estimator, Fold, Grow, Judgement, Until, Wrapper, ensure_weights_used, partition};
use crate::data::{Dataset, Rows, Target};
use crate::error::{Result, ensure};

impl<X, Y> Until<'_, X, Y> {
    /// [`Estimator::fit_until`], under the rule on weights, with errors in the caller's row numbers.
    ///
    /// # Errors
    /// If the estimator does not grow, the fit or the judge fails, or the fit would ignore the data's weights.
    pub fn fit<E: Estimator<X, Y>>(self, estimator: &E, train: &Dataset<X, Y>) -> Result<E::Model> {
        ensure_weights_used(train, estimator.uses_weights(), || estimator.name())?;
        estimator.fit_until(&train.watched(), self).map_err(|error| train.locate(error))
    }

    /// The inner model of a wrapper's [`Estimator::fit_until`].
    #[doc(hidden)]
    pub fn fit_inner<W: Wrapper<X, Y>>(
        self,
        wrapper: &W,
        train: &Dataset<X, Y>,
    ) -> Result<<W::Inner as Estimator<X, Y>>::Model> {
        let (inner, train) = (wrapper.inner(), &wrapper.data(train.clone())?);
        let Self::Judged { watched, keys, wants, judge } = self else { return self.fit(inner, train) };
        let judge = &mut |round, predicted: Result<_>| judge(round, predicted.and_then(|it| wrapper.predictions(it)));
        Until::Judged { watched, keys, wants, judge }.fit(inner, train)
    }

    /// [`Estimator::fit_until`] for models that grow.
    #[doc(hidden)]
    pub fn grow<G: Grow<X, Y>>(self, settings: &G, train: &Dataset<X, Y>) -> Result<G::Model> {
        let (watched, keys, wants, judge) = match self {
            Self::Judged { watched, keys, wants, judge } => (watched, keys, wants, judge),
            Self::Round(rounds) => {
                let settings = settings.with_rounds(rounds);
                let mut fit = Growing::start(&settings, train)?;
                fit.reach(rounds, &settings, train)?;
                return settings.model(&fit.progress, train);
            }
        };
        let (mut fit, mut best, mut model) = (Growing::start(settings, train)?, 1, None);
        for round in 1..=settings.rounds() {
            fit.reach(round, settings, train)?;
            let judgement = judge(round, settings.predict_watched(&mut fit.progress, train, watched, keys, wants))?;
            if judgement == Judgement::Best || round == 1 {
                best = round;
                model = (!G::CAN_REWIND).then(|| settings.with_rounds(best).model(&fit.progress, train)).transpose()?;
            }
            if judgement == Judgement::Stop {
                break;
            }
        }
        model.map_or_else(|| settings.with_rounds(best).model(&fit.progress, train), Ok)
    }
}

struct Growing<Progress> {
    rounds: usize,
    progress: Progress,
}

impl<Progress> Growing<Progress> {
    fn start<X, Y>(settings: &impl Grow<X, Y, Progress = Progress>, train: &Dataset<X, Y>) -> Result<Self> {
        ensure!(settings.rounds() > 0, InvalidSetting, "{} has a count of 0; ask for at least 1", settings.name());
        Ok(Self { rounds: 0, progress: settings.start(train)? })
    }

    fn reach<X, Y>(
        &mut self,
        rounds: usize,
        settings: &impl Grow<X, Y, Progress = Progress>,
        train: &Dataset<X, Y>,
    ) -> Result<()> {
        while self.rounds < rounds {
            ensure!(!train.is_stopped(), Stopped, "the fit was stopped after {} of {rounds} rounds", self.rounds);
            settings.grow(&mut self.progress, train)?;
            self.rounds += 1;
        }
        Ok(())
    }
}

impl<Y: Target> Fold<'_, Y> {
    /// [`Estimator::across_candidates`] for models that grow.
    #[doc(hidden)]
    pub fn serve_by_growing<X: Rows, G: Grow<X, Y>>(self, all: &[&G], train: &Dataset<X, Y>, test: &X) {
        let kinds = partition(all, G::grows_like);
        self.for_each_job(kinds.len(), &|kind, fold| {
            let mut members = kinds[kind].clone();
            // The plain fit refuses a count of 0.
            members.retain(|&member| fold.is_pending(member) && all[member].rounds() > 0);
            members.sort_by_key(|&member| all[member].rounds());
            if members.iter().any(|&member| fold.is_due(member))
                && let Err(error) = fold.serve_in_turn(all, &members, train, test)
            {
                members.iter().for_each(|&member| fold.emit(member, Err(train.locate(error.clone()))));
            }
        });
    }

    /// One fit for these `members`, which are alike and in order of count. An error is that of all who are left.
    fn serve_in_turn<X, G: Grow<X, Y>>(
        self,
        all: &[&G],
        members: &[usize],
        train: &Dataset<X, Y>,
        test: &X,
    ) -> Result<()> {
        let (first, last) = (members[0], members[members.len() - 1]);
        let run = train.context().enclosing_run();
        let place = |member| Some((run.as_ref()?.paused(), self.origin(member)?));
        let resumed = members.iter().filter_map(|&member| {
            let (paused, origin) = place(member)?;
            paused.take::<Growing<G::Progress>>(origin, self.index())
        });
        let resumed = resumed.filter(|fit| fit.rounds <= all[first].rounds()).max_by_key(|fit| fit.rounds);
        let mut fit = resumed.map_or_else(|| Growing::start(all[last], train), Ok)?;
        for &member in members {
            let settings = all[member];
            fit.reach(settings.rounds(), settings, train)?;
            let predicted = settings.predict_watched(&mut fit.progress, train, test, self.test_keys(), self.wants());
            let has_failed = predicted.is_err();
            self.emit(member, predicted.map_err(|error| train.name_column(error)));
            if has_failed {
                // Its running totals may be half updated, so the rest get plain fits.
                return Ok(());
            }
        }
        if let Some((paused, origin)) = place(last) {
            paused.put(origin, self.index(), all[last].bytes(&fit.progress), fit);
        }
        Ok(())
    }
}
