//! Probabilities and decision scores, checked against the truth: every class's, or one class's.

use std::fmt::Debug;

use ndarray::Array1;

use super::ranking::Ranking;
use super::saturation::{Untied, rank_key};
use crate::data::{Cells, Label, Predictions, Probabilities, Real, Standing, Wants};
use crate::error::{Error, Result, ensure, error};
use crate::metrics::weights::Weights;

/// What a metric that needs only an order asks for.
pub(super) const ANY_SCORES: Wants = Wants { labels: false, probabilities: true, decision_scores: true };

/// One column of scores a class, with the truth and the weights of their rows.
pub(super) struct ScoreTable<'a, Y> {
    pub(super) truth: &'a [Y],
    pub(super) weights: Weights<'a>,
    /// Ascending.
    pub(super) classes: &'a [Y],
    pub(super) values: &'a Cells,
    /// Decision scores, if `values` are probabilities that are only to be ranked.
    tie_breakers: Option<&'a Cells>,
}

impl<'a, Y: Label> ScoreTable<'a, Y> {
    pub(super) fn of_probabilities(
        truth: &'a [Y],
        table: &'a Probabilities<Y>,
        weights: Option<&'a [f64]>,
    ) -> Result<Self> {
        Self::new(truth, table.classes(), table.cells(), weights)
    }

    /// The probabilities, with decision scores to order those that saturate; or else the decision scores alone.
    pub(super) fn of_any(truth: &'a [Y], predicted: &'a Predictions<Y>, weights: Option<&'a [f64]>) -> Result<Self> {
        if predicted.holds().probabilities {
            let table = Self::of_probabilities(truth, predicted.probabilities()?, weights)?;
            let scores = predicted.holds().decision_scores.then(|| predicted.decision_scores()).transpose()?;
            let scores = scores.filter(|it| it.classes() == table.classes && it.cells().dim() == table.values.dim());
            return Ok(Self { tie_breakers: scores.map(|scores| scores.cells()), ..table });
        }
        ensure!(
            predicted.holds().decision_scores || predicted.why_lost().is_some(),
            Unsupported,
            "the model gives neither probabilities nor decision scores; implement `predict_proba` or \
             `decision_scores`, or score its labels"
        );
        let table = predicted.decision_scores()?;
        Self::new(truth, table.classes(), table.cells(), weights)
    }

    fn new(truth: &'a [Y], classes: &'a [Y], values: &'a Cells, weights: Option<&'a [f64]>) -> Result<Self> {
        let weights = Weights::checked(truth.len(), values.dim().0, weights)?;
        Ok(Self { truth, weights, classes, values, tie_breakers: None })
    }

    /// What orders a cell among the others of its row.
    pub(super) fn key(&self, row: usize, column: usize) -> (f64, f64) {
        rank_key(self.values.at(row, column), self.tie_breakers.map_or(0.0, |scores| scores.at(row, column)))
    }

    /// What orders the rows in a column, and if that is their ranks, the probability at each.
    pub(super) fn ordering(&self, column: usize) -> (Array1<f64>, Option<Vec<f64>>) {
        let values = self.values.column(column);
        match self.tie_breakers.and_then(|scores| Untied::new(values.view(), scores.column(column).view())) {
            Some(untied) => (untied.ranks, Some(untied.probabilities)),
            None => (values, None),
        }
    }

    /// `None` for a class that training never saw.
    #[inline]
    pub(super) fn column_of(&self, class: &Y) -> Option<usize> {
        self.classes.binary_search(class).ok()
    }

    /// The weighted mean of a term of each row, given its position and its true class's column.
    pub(super) fn mean(&self, term: impl Fn(usize, Option<usize>) -> f64 + Send + Sync) -> f64 {
        self.weights.mean(|rows| rows.map(|row| term(row, self.column_of(&self.truth[row]))))
    }

    /// A class that training never saw scores 0 in every row. One that no row is of either is a mistake.
    fn one_class<C: Debug + ?Sized>(&self, class: &C) -> Result<ClassScores<'a>>
    where
        Y: PartialEq<C>,
    {
        let column = self.classes.iter().position(|known| known == class);
        let (scores, by_rank) = column.map_or_else(|| (Array1::zeros(self.truth.len()), None), |at| self.ordering(at));
        let one_class = ClassScores { by_rank, ..ClassScores::new(class, self.truth, scores, self.weights) };
        ensure!(
            column.is_some() || one_class.positive.contains(&true),
            Undefined,
            "class {class:?} is neither true in these rows nor known to the model; name one that is, such as {:?}",
            self.classes[0]
        );
        Ok(one_class)
    }
}

/// One class's score in each row, and whether the row is of that class. Each score that has weight is finite.
pub(crate) struct ClassScores<'a> {
    /// As `Debug` prints it.
    class: String,
    positive: Vec<bool>,
    scores: Array1<f64>,
    /// If `scores` are ranks, the probability at each.
    by_rank: Option<Vec<f64>>,
    weights: Weights<'a>,
}

impl<'a> ClassScores<'a> {
    fn new<Y: PartialEq<C>, C: Debug + ?Sized>(
        class: &C,
        truth: &[Y],
        scores: Array1<f64>,
        weights: Weights<'a>,
    ) -> Self {
        let positive = truth.iter().map(|y| y == class).collect();
        Self { class: format!("{class:?}"), positive, scores, by_rank: None, weights }
    }

    pub(super) fn of_slice<Y: PartialEq<C>, C: Debug + ?Sized, F: Real>(
        class: &C,
        truth: &[Y],
        scores: &[F],
        weights: Option<&'a [f64]>,
    ) -> Result<Self> {
        let weights = Weights::checked(truth.len(), scores.len(), weights)?;
        let scores = Self::new(class, truth, scores.iter().map(|score| score.widen()).collect(), weights);
        scores.ensure_each(f64::is_finite, "score", "be a finite number")
    }

    pub(super) fn of_probability_slice<Y: PartialEq<C>, C: Debug + ?Sized, F: Real>(
        class: &C,
        truth: &[Y],
        probabilities: &[F],
        weights: Option<&'a [f64]>,
    ) -> Result<Self> {
        let scores = Self::of_slice(class, truth, probabilities, weights)?;
        scores.ensure_each(|score| (0.0..=1.0).contains(&score), "probability", "be from 0 to 1")
    }

    /// For ranking alone, as by [`ScoreTable::of_any`].
    pub(crate) fn of_any<Y: Label + PartialEq<C>, C: Debug + ?Sized>(
        class: &C,
        truth: &'a [Y],
        predicted: &'a Predictions<Y>,
        weights: Option<&'a [f64]>,
    ) -> Result<Self> {
        ScoreTable::of_any(truth, predicted, weights)?.one_class(class)
    }

    pub(crate) fn of_probabilities<Y: Label + PartialEq<C>, C: Debug + ?Sized>(
        class: &C,
        truth: &'a [Y],
        probabilities: &'a Probabilities<Y>,
        weights: Option<&'a [f64]>,
    ) -> Result<Self> {
        ScoreTable::of_probabilities(truth, probabilities, weights)?.one_class(class)
    }

    fn ensure_each(self, holds: impl Fn(f64) -> bool, noun: &str, rule: &str) -> Result<Self> {
        match self.weights.present().find(|&(row, _)| !holds(self.scores[row])) {
            Some((row, _)) => {
                Err(error!(InvalidData, "the {noun} is {}; it must {rule}", self.scores[row]).in_row(row))
            }
            None => Ok(self),
        }
    }

    /// The weighted mean of a term of whether each row is of the class, and its score.
    pub(super) fn mean(&self, term: impl Fn(bool, f64) -> f64 + Send + Sync) -> f64 {
        self.weights.mean(|rows| rows.map(|row| term(self.positive[row], self.scores[row])))
    }

    /// For each row that has weight: whether it is of the class, its score and its weight.
    pub(super) fn rows(&self) -> impl Iterator<Item = (bool, f64, f64)> {
        self.weights.present().map(|(row, weight)| (self.positive[row], self.scores[row], weight))
    }

    /// A score of the [`ranking`](Self::ranking), as the model gave it.
    pub(super) fn threshold(&self, score: f64) -> f64 {
        self.by_rank.as_ref().map_or(score, |probabilities| probabilities[score as usize])
    }

    pub(super) fn ranking(&self) -> Ranking {
        Ranking::new(self.rows(), self.weights.are_given())
    }

    /// The ranking, for a `metric` that needs rows both of the class and of others.
    pub(super) fn two_sided_ranking(&self, metric: &str) -> Result<Ranking> {
        let ranking = self.ranking();
        let which = match (ranking.positives() > 0.0, ranking.negatives() > 0.0) {
            (true, true) => return Ok(ranking),
            (true, false) => "every",
            (false, _) => "no",
        };
        Err(nothing_to_rank(metric, &format!("{which} row is of class {}", self.class)))
    }
}

/// The weighted mean of a term of each row's standing.
pub(super) fn mean_of_standings(
    standings: &[Standing],
    weights: Option<&[f64]>,
    term: impl Fn(&Standing) -> f64 + Sync,
) -> Result<f64> {
    Ok(Weights::checked(standings.len(), standings.len(), weights)?.mean(|rows| standings[rows].iter().map(&term)))
}

pub(super) fn nothing_to_rank(metric: &str, reason: &str) -> Error {
    error!(
        Undefined,
        "{metric} is undefined, since {reason}; put both classes in every fold, with repeated stratified folds \
         such as `StratifiedKFold::new(5).repeats(10)`"
    )
}

/// `compute` and `compute_weighted` for a metric with an inherent `on_table(&ScoreTable)`. They
/// shadow the methods of `Scorer`, whose predicted labels such a metric cannot score.
macro_rules! compute_on_probabilities {
    () => {
        /// The score of a plain slice of true classes, and each class's probability.
        ///
        /// # Errors
        /// If the input is invalid, or the score is undefined on it.
        pub fn compute<Y: Label>(&self, truth: &[Y], probabilities: &$crate::data::Probabilities<Y>) -> Result<f64> {
            self.on_table(&ScoreTable::of_probabilities(truth, probabilities, None)?)
        }

        /// As [`compute`](Self::compute), with a weight for each row.
        ///
        /// # Errors
        /// If the input is invalid, or the score is undefined on it.
        pub fn compute_weighted<Y: Label>(
            &self,
            truth: &[Y],
            probabilities: &$crate::data::Probabilities<Y>,
            weights: &[f64],
        ) -> Result<f64> {
            self.on_table(&ScoreTable::of_probabilities(truth, probabilities, Some(weights))?)
        }
    };
}

/// The same for a metric of one class `C`, with an inherent `on_slices(truth, scores, weights)`.
macro_rules! compute_on_scores {
    ($scores:ident) => {
        /// The score of two plain slices: the true classes, and the named class's
        #[doc = concat!(stringify!($scores), ".")]
        ///
        /// # Errors
        /// If the input is invalid, or the score is undefined on it.
        pub fn compute<Y: PartialEq<C>, F: Real>(&self, truth: &[Y], $scores: &[F]) -> Result<f64> {
            self.on_slices(truth, $scores, None)
        }

        /// As [`compute`](Self::compute), with a weight for each row.
        ///
        /// # Errors
        /// If the input is invalid, or the score is undefined on it.
        pub fn compute_weighted<Y: PartialEq<C>, F: Real>(
            &self,
            truth: &[Y],
            $scores: &[F],
            weights: &[f64],
        ) -> Result<f64> {
            self.on_slices(truth, $scores, Some(weights))
        }
    };
}

pub(super) use {compute_on_probabilities, compute_on_scores};
