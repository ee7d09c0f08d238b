//! A weighted mean of models, with the weights chosen greedily on held-out predictions.

use std::marker::PhantomData;

use ndarray::Array2;

use super::Combinable;
use super::declarations::declare_as_members;
use super::members::{self};
use crate::data::{ColumnNames, Dataset, Predictions, RowKeys, Rows, Wants};
use crate::error::{Result, ensure};
use crate::estimator::{Estimator, Model, predict_all_by_rows};
use crate::evaluate::HeldOut;
use crate::metrics::{Scorer, ensure_ranks};
use crate::search::ranked;
use crate::split::Splitter;

/// Weights then come in steps of 4%, at 25 scorings of each member. It was not tuned.
pub(super) const DEFAULT_ROUNDS: usize = 25;
const MOST_ROUNDS: usize = 10_000;

/// Averages several models' numbers or probabilities, with weights that are learned from held-out predictions.
///
/// This is Caruana's ensemble selection. It starts from the best member, and in each round adds whichever one
/// gives the best mean, repeats allowed. It keeps the best round, and refits only the members that have weight. A
/// classifier without probabilities votes with its labels.
///
/// ```
/// # use foldwise::prelude::*;
/// let members = [Ridge::new(1.0).boxed(), TreeRegressor::new().max_depth(3).boxed(), KnnRegressor::new(1).boxed()];
/// let model = Ensemble::new(members, KFold::new(5), Mse).fit(&foldwise::datasets::diabetes())?;
/// assert!(model.weights()[0] > 0.5 && model.weights()[1] > 0.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[doc(alias = "VotingClassifier", alias = "VotingRegressor", alias = "blend")]
pub struct Ensemble<E, S, M, Kind> {
    pub(super) members: Vec<E>,
    splitter: S,
    scorer: M,
    rounds: usize,
    kind: PhantomData<fn(Kind)>,
}

impl<E, S, M, Kind> Ensemble<E, S, M, Kind> {
    /// Weights these members to suit the scorer. Unlike ones need [`boxed`](Estimator::boxed).
    pub fn new(members: impl IntoIterator<Item = E>, splitter: S, scorer: M) -> Self {
        Self { members: members.into_iter().collect(), splitter, scorer, rounds: DEFAULT_ROUNDS, kind: PhantomData }
    }

    /// Runs this many rounds, from 1 to 10,000, in place of 25. More give finer weights; 1 gives the best member alone.
    #[must_use]
    pub fn rounds(self, rounds: usize) -> Self {
        Self { rounds, ..self }
    }
}

impl<X: Rows, Y: Combinable<Kind>, E: Estimator<X, Y>, S: Splitter<X, Y>, M: Scorer<Y>, Kind> Estimator<X, Y>
    for Ensemble<E, S, M, Kind>
{
    type Model = EnsembleModel<E::Model, Y, Kind>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Model> {
        let rounds = self.rounds;
        ensure!((1..=MOST_ROUNDS).contains(&rounds), InvalidSetting, "rounds = {rounds}; use from 1 to {MOST_ROUNDS}");
        ensure_ranks(&self.scorer)?;
        let held_out = members::hold_out(&self.members, train, &self.splitter)?;
        let members: Vec<_> =
            self.members.iter().zip(&held_out).map(|(member, it)| (member.name(), member, it)).collect();
        EnsembleModel::fit(&members, train, &self.scorer, rounds)
    }

    declare_as_members!(|this| this.members.iter());
}

/// How often each member is picked, up to the best round.
fn pick_greedily<Y: Combinable<Kind>, Kind>(
    held_out: &[&HeldOut<Y>],
    classes: &[Y],
    scorer: &dyn Scorer<Y>,
    rounds: usize,
) -> Result<Vec<usize>> {
    let matrices = |(member, held_out): (usize, &&HeldOut<Y>)| {
        let by_fold = held_out.fold_predictions().iter().map(|predicted| Y::to_matrix(predicted, classes, false));
        by_fold.collect::<Result<Vec<_>>>().map_err(|error| error.at(members::place(member)))
    };
    let matrices = held_out.iter().enumerate().map(matrices).collect::<Result<Vec<_>>>()?;
    let mut blend: Vec<Array2<f64>> = matrices[0].iter().map(|fold| Array2::zeros(fold.dim())).collect();
    // Best alone first, so that a tie goes to the stronger member.
    let mut order: Vec<usize> = (0..held_out.len()).collect();
    let (mut picks, mut values_by_round) = (Vec::new(), Vec::new());
    for round in 1..=rounds {
        let share = 1.0 / round as f64;
        let with = |member: usize| {
            let mixed = |(mean, own): (&Array2<f64>, &Array2<f64>)| {
                ndarray::Zip::from(mean).and(own).map_collect(|mean, own| mean * (1.0 - share) + own * share)
            };
            blend.iter().zip(&matrices[member]).map(mixed)
        };
        let score = |&member: &usize| {
            let by_fold = with(member).map(|mean| Y::from_matrix(mean, classes, scorer.wants()));
            held_out[0].fold_scores_of(&by_fold.collect::<Result<Vec<_>>>()?, scorer)
        };
        let scores: Vec<_> = order.iter().map(score).collect();
        let defined = scores.iter().enumerate().filter_map(|(place, it)| Some((place, it.as_ref().ok()?.values())));
        let ranks = ranked(defined, scorer.goal());
        if ranks.is_empty() && round > 1 {
            break;
        }
        let best = ranks.first().map_or(0, |&(place, _)| place);
        values_by_round.push(scores[best].clone()?.values().to_vec());
        picks.push(order[best]);
        blend = with(order[best]).collect();
        if round == 1 {
            order = ranks.into_iter().map(|(member, _)| member).collect();
        }
    }
    let (best_round, _) = ranked(values_by_round.iter().enumerate(), scorer.goal())[0];
    Ok((0..held_out.len()).map(|member| picks[..=best_round].iter().filter(|&&pick| pick == member).count()).collect())
}

/// A fitted [`Ensemble`].
#[derive(Debug, Clone, PartialEq)]
pub struct EnsembleModel<M, Y, Kind> {
    pub(super) names: Vec<String>,
    pub(super) weights: Vec<f64>,
    pub(super) models: Vec<Option<M>>,
    pub(super) classes: Vec<Y>,
    pub(super) input_names: Option<ColumnNames>,
    pub(super) kind: PhantomData<fn(Kind)>,
}

impl<M, Y, Kind> EnsembleModel<M, Y, Kind> {
    /// From at least one member, each with its name and its held-out predictions on the same splits of `train`.
    pub(super) fn fit<X, E: Estimator<X, Y, Model = M>>(
        members: &[(String, &E, &HeldOut<Y>)],
        train: &Dataset<X, Y>,
        scorer: &dyn Scorer<Y>,
        rounds: usize,
    ) -> Result<Self>
    where
        Y: Combinable<Kind>,
    {
        let (classes, held_out) = (Y::classes(train), Vec::from_iter(members.iter().map(|member| member.2)));
        let counts = pick_greedily(&held_out, &classes, scorer, rounds)?;
        let (total, train) = (counts.iter().sum::<usize>() as f64, train.under(held_out[0].splits()));
        let refit = |member: usize| (counts[member] > 0).then(|| members::refit(member, members[member].1, &train));
        Ok(Self {
            names: members.iter().map(|member| member.0.clone()).collect(),
            weights: counts.iter().map(|&count| count as f64 / total).collect(),
            models: (0..members.len()).map(|member| refit(member).transpose()).collect::<Result<_>>()?,
            classes,
            input_names: train.column_names().cloned(),
            kind: PhantomData,
        })
    }

    /// Each member's name.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Each member's weight. They sum to 1.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// Each member, refitted on all the rows if it has weight.
    pub fn models(&self) -> &[Option<M>] {
        &self.models
    }
}

impl<X: Rows, Y: Combinable<Kind>, M: Model<X, Y>, Kind> Model<X, Y> for EnsembleModel<M, Y, Kind> {
    predict_all_by_rows!(Y);

    fn predict_rows(&self, x: &X, keys: RowKeys<'_>, wants: Wants) -> Result<Predictions<Y>> {
        let weighted = self.models.iter().enumerate().filter_map(|(member, model)| {
            let matrix = members::predict(model.as_ref()?, x, keys, &self.classes, false);
            Some(matrix.map(|matrix| matrix * self.weights[member]).map_err(|error| error.at(members::place(member))))
        });
        let mean = weighted.reduce(|sum, term| Ok(sum? + term?)).expect("some member has weight");
        Y::from_matrix(mean?, &self.classes, wants)
    }

    crate::predict_by_predict_all!(X, Y);

    fn input_names(&self) -> Option<&[String]> {
        self.input_names.as_deref()
    }
}
