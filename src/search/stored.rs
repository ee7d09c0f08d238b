//! The stored forms of a search's results. Ranks follow from the scores, so they are not stored.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::table::Standing;
use super::{Dropped, NestedScores, SearchRow, SearchTable, Tuned};
use crate::error::{Error, Result, ensure};
use crate::evaluate::Scores;
use crate::pipeline::WithClosures;
use crate::stored::{ensure_below, ensure_length, ensure_numbers, stored};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
enum Outcome {
    Scored { scores: Scores, reported: Vec<Result<Scores>> },
    Dropped { stage: String, values: Vec<f64> },
    Failed(Error),
    Unfinished,
}

impl Outcome {
    fn of(row: &SearchRow) -> Self {
        match row.standing.clone() {
            Standing::Scored { scores, reported } => Self::Scored { scores, reported },
            Standing::Dropped(Dropped { stage, values }) => Self::Dropped { stage, values },
            Standing::Failed(error) => Self::Failed(error),
            Standing::Unfinished => Self::Unfinished,
        }
    }

    fn load(self, reported_names: &[String]) -> Result<Standing> {
        Ok(match self {
            Self::Scored { scores, reported } => {
                ensure_length("reported", &reported, reported_names.len())?;
                Standing::Scored { scores, reported }
            }
            Self::Dropped { stage, values } => {
                ensure_numbers("values", &values)?;
                Standing::Dropped(Dropped { stage, values })
            }
            Self::Failed(error) => Standing::Failed(error),
            Self::Unfinished => Standing::Unfinished,
        })
    }
}

/// What scores must have in common to be ranked together.
fn basis(scores: &Scores) -> impl PartialEq {
    (scores.title(), scores.goal(), scores.is_pooled(), scores.fingerprint(), scores.values().len())
}

stored! {
    SearchTable;
    save |this| {
        settings: Vec<String> = this.rows().iter().map(|row| row.settings().to_owned()).collect(),
        outcomes: Vec<Outcome> = this.rows().iter().map(Outcome::of).collect(),
        reported_names: Vec<String> = this.reported_names,
        best_index: usize = this.best_index(),
    }
    load {
        ensure_length("outcomes", &outcomes, settings.len())?;
        let is_scored = matches!(outcomes.get(best_index), Some(Outcome::Scored { .. }));
        ensure!(is_scored, Storage, "`best_index` is {best_index}, which is no scored candidate");
        let standings = outcomes.into_iter().map(|outcome| outcome.load(&reported_names)).collect::<Result<Vec<_>>>()?;
        let table = Self::new(settings.into_iter().zip(standings).collect(), reported_names)?.with_winner(best_index)?;
        let mut scored = table.rows().iter().filter_map(SearchRow::full_scores);
        let comparable = scored.all(|scores| basis(scores) == basis(table.best_scores()));
        ensure!(comparable, Storage, "the candidates were scored on different splits, or by different metrics");
        Ok(table)
    }
}

stored! {
    Tuned<P, M> holding P, M;
    save |this| { candidates: Vec<P> = this.candidates, table: SearchTable = this.table, model: M = this.model }
    load {
        ensure_length("candidates", &candidates, table.rows().len())?;
        Ok(Tuned::new(Arc::new(candidates), table).with_model(model))
    }
}

impl<P, M: WithClosures<S>, S> WithClosures<S> for Tuned<P, M> {
    fn with_closures(self, winner: &S) -> Result<Self> {
        Ok(Self { model: self.model.with_closures(winner)?, ..self })
    }
}

stored! {
    NestedScores<P> holding P;
    save |this| {
        candidates: Vec<P> = this.candidates,
        winners: Vec<usize> = this.winners,
        inner_means: Vec<f64> = this.inner_means,
        scores: Scores = this.scores,
    }
    load {
        ensure_length("winners", &winners, scores.test_sizes().len())?;
        ensure_length("inner_means", &inner_means, winners.len())?;
        ensure_below("winners", winners.iter().copied(), candidates.len())?;
        ensure_numbers("inner_means", &inner_means)?;
        Ok(Self { scores, inner_means, winners, candidates: Arc::new(candidates) })
    }
}
