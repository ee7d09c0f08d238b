//! Adding or removing one column at a time, whichever cross-validates best.

use std::fmt;

use super::subset::OnColumns;
use super::{Columnar, FittedSelection};
use crate::data::{Dataset, Target};
use crate::error::{ErrorKind, Result};
use crate::estimator::{Estimator, Transformer};
use crate::evaluate::Scores;
use crate::metrics::Scorer;
use crate::search::{GridSearch, SearchTable, ranked};
use crate::split::{Splits, Splitter};

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Settings<E, S, M> {
    pub(super) estimator: E,
    pub(super) splitter: S,
    pub(super) scorer: M,
    pub(super) count: Option<usize>,
}

/// A step that starts from no columns, and adds the one with which an estimator cross-validates best, for as long
/// as that improves the score.
///
/// It takes a matrix or a [`Table`](crate::data::Table), whose categories it keeps or drops whole. Of tied columns
/// the earlier wins. For a linear model, one pass over the rows serves all of a round's candidates.
///
/// ```
/// # use foldwise::prelude::*;
/// let selection = ForwardSelection::new(LinearRegression::new(), KFold::new(5), Mse).keep(2);
/// assert_eq!(selection.fit(&foldwise::datasets::diabetes())?.names(), ["bmi", "s5"]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[doc(alias = "SequentialFeatureSelector")]
pub struct ForwardSelection<E, S, M>(Settings<E, S, M>);

/// A step that starts from all the columns, and removes the one without which an estimator cross-validates best,
/// for as long as the score gets no worse.
///
/// It is [`ForwardSelection`] in reverse, and finds columns that help only together. Each round cross-validates once
/// for every column that is left; for many columns, use [`by_importance`](Self::by_importance).
///
/// ```
/// # use foldwise::prelude::*;
/// let elimination = RecursiveElimination::new(LinearRegression::new(), KFold::new(5), Mse);
/// assert!(!elimination.fit(&foldwise::datasets::diabetes())?.names().contains(&"age".into()));
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[doc(alias = "BackwardSelection")]
pub struct RecursiveElimination<E, S, M>(pub(super) Settings<E, S, M>);

macro_rules! stepwise {
    ($step:ident, is_forward: $is_forward:literal) => {
        impl<E, S, M> $step<E, S, M> {
            /// Judges columns by this estimator's scores, on the same splits throughout.
            pub fn new(estimator: E, splitter: S, scorer: M) -> Self {
                Self(Settings { estimator, splitter, scorer, count: None })
            }

            /// Ends at this many columns, whatever the score does, or at all of them if there are fewer.
            #[must_use]
            #[doc(alias = "n_features_to_select")]
            pub fn keep(self, columns: usize) -> Self {
                Self(Settings { count: Some(columns), ..self.0 })
            }
        }

        impl<X: Columnar, Y: Target, E: Estimator<X, Y>, S: Splitter<X, Y>, M: Scorer<Y>> Transformer<X, Y>
            for $step<E, S, M>
        {
            type Fitted = FittedSelection;

            fn fit(&self, train: &Dataset<X, Y>) -> Result<FittedSelection> {
                self.0.walk(FittedSelection::begin(train, stringify!($step), self.0.count)?, train, $is_forward)
            }

            /// The estimator is held to the rule on weights.
            fn uses_weights(&self) -> bool {
                true
            }

            fn is_deterministic(&self) -> bool {
                self.0.estimator.is_deterministic()
            }

            fn max_concurrent_fits(&self) -> Option<usize> {
                self.0.estimator.max_concurrent_fits().map(|_| 1)
            }
        }
    };
}

stepwise!(ForwardSelection, is_forward: true);
stepwise!(RecursiveElimination, is_forward: false);

/// Some columns, which an error calls by the change that led to them.
struct Candidate {
    change: String,
    columns: Vec<usize>,
}

impl fmt::Debug for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.change)
    }
}

/// A candidate whose score is undefined just loses, but a column that breaks the fit must not be left out unseen.
pub(super) fn ensure_fitted(table: &SearchTable) -> Result<()> {
    let broken = table.rows().iter().find_map(|row| {
        let failure = row.failure().filter(|failure| failure.kind() != ErrorKind::Undefined)?;
        Some(failure.clone().at(format!("with {}", row.settings())))
    });
    broken.map_or(Ok(()), Err)
}

impl<E, S, M> Settings<E, S, M> {
    fn walk<X: Columnar, Y: Target>(
        &self,
        mut chosen: FittedSelection,
        train: &Dataset<X, Y>,
        is_forward: bool,
    ) -> Result<FittedSelection>
    where
        E: Estimator<X, Y>,
        S: Splitter<X, Y>,
        M: Scorer<Y>,
    {
        let (inputs, names, splits) = (chosen.inputs, chosen.all_names(), train.checked_splits(&self.splitter)?);
        let end = self.count.unwrap_or(if is_forward { inputs } else { 1 }).min(inputs);
        let mut latest: Option<Scores> = None;
        if !is_forward {
            chosen.kept = (0..inputs).collect();
            let all = Candidate { change: "every column".into(), columns: chosen.kept.clone() };
            let (_, scores) = self.best_of(vec![all], train, &splits)?;
            chosen.scores.push((inputs, scores.mean()));
            latest = Some(scores);
        }
        while chosen.kept.len() != end {
            let is_kept = |column: usize| chosen.kept.binary_search(&column).is_ok();
            let toggling =
                |toggled: usize| (0..inputs).filter(|&it| is_kept(it) != (it == toggled)).collect::<Vec<_>>();
            let open: Vec<usize> = (0..inputs).filter(|&column| is_kept(column) != is_forward).collect();
            let candidate = |&column: &usize| Candidate {
                change: format!("{:?} {}", names[column], if is_forward { "added" } else { "removed" }),
                columns: toggling(column),
            };
            let (best, scores) = self.best_of(open.iter().map(candidate).collect(), train, &splits)?;
            if let Some(latest) = latest.as_ref().filter(|_| self.count.is_none()) {
                // A tie goes to the fewer columns.
                let [fewer, more] = if is_forward { [latest, &scores] } else { [&scores, latest] };
                let (winner, _) = ranked([(0, fewer.values()), (1, more.values())], scores.goal())[0];
                if (winner == 0) == is_forward {
                    break;
                }
            }
            chosen.kept = toggling(open[best]);
            chosen.order.push(open[best]);
            chosen.scores.push((chosen.kept.len(), scores.mean()));
            latest = Some(scores);
        }
        Ok(chosen)
    }

    fn best_of<X: Columnar, Y: Target>(
        &self,
        candidates: Vec<Candidate>,
        train: &Dataset<X, Y>,
        splits: &Splits,
    ) -> Result<(usize, Scores)>
    where
        E: Estimator<X, Y>,
        M: Scorer<Y>,
    {
        let estimator = &self.estimator;
        let build = |candidate: &Candidate| OnColumns { estimator, columns: candidate.columns.clone() };
        let searched = GridSearch::new(candidates, build, splits, &self.scorer).fit_without_refit(train)?;
        ensure_fitted(searched.table()).map(|()| (searched.table().best_index(), searched.best_scores().clone()))
    }
}
