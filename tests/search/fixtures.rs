//! Estimators whose scores are dictated, and which record what they are fitted on.

use std::sync::Mutex;

use foldwise::ndarray::Array1;
use foldwise::prelude::*;

/// Each row's one feature is its number.
pub type Numbered<Y = f64> = Dataset<Vec<usize>, Y>;

pub fn numbered<Y>(y: impl IntoIterator<Item = Y>) -> Numbered<Y> {
    let y: Vec<Y> = y.into_iter().collect();
    Dataset::new((0..y.len()).collect::<Vec<_>>(), y).unwrap()
}

pub fn zeros(rows: usize) -> Numbered {
    numbered(vec![0.0; rows])
}

/// Predicts `self.0(training rows, row)`. NaN stands for a failure.
pub struct Scripted<F>(pub F);

pub struct ScriptedModel<F>(F, usize);

impl<F: Fn(usize, usize) -> f64 + Clone + Sync> Estimator<Vec<usize>, f64> for Scripted<F> {
    type Model = ScriptedModel<F>;

    fn fit(&self, train: &Numbered) -> Result<Self::Model> {
        Ok(ScriptedModel(self.0.clone(), train.len()))
    }
}

impl<F: Fn(usize, usize) -> f64> Model<Vec<usize>, f64> for ScriptedModel<F> {
    fn predict(&self, x: &Vec<usize>) -> Result<Array1<f64>> {
        let checked = |value: f64| if value.is_nan() { Err(Error::custom("diverged")) } else { Ok(value) };
        x.iter().map(|&row| checked((self.0)(self.1, row))).collect()
    }
}

/// The mean prediction, as a score to raise.
pub fn gain() -> FnScorer<'static, f64> {
    FnScorer::per_row("gain", Goal::Maximize, |_, &predicted| predicted)
}

/// Predicts its own value for each row, whatever it is fitted on.
#[derive(Debug, Clone)]
pub struct ByFold(pub Vec<f64>);

impl Estimator<Vec<usize>, f64> for ByFold {
    type Model = Self;

    fn fit(&self, _train: &Numbered) -> Result<Self> {
        Ok(self.clone())
    }
}

impl Model<Vec<usize>, f64> for ByFold {
    fn predict(&self, x: &Vec<usize>) -> Result<Array1<f64>> {
        ScriptedModel(|_, row: usize| self.0[row], 0).predict(x)
    }
}

/// A search over indices into `scores`, which gives each candidate's score on each fold of `zeros(FOLDS)`.
pub fn dictated<'a, const FOLDS: usize>(
    scores: &'a [[f64; FOLDS]],
    scorer: impl Scorer<f64> + 'a,
) -> GridSearch<'a, Vec<usize>, f64, usize, ByFold> {
    let build = |&candidate: &usize| ByFold(scores[candidate].to_vec());
    GridSearch::new(0..scores.len(), build, KFold::new(FOLDS).in_order(), scorer)
}

/// The rows of each fit.
#[derive(Default)]
pub struct Log(Mutex<Vec<Vec<usize>>>);

impl Log {
    pub fn watch<E>(&self, estimator: E) -> Watched<'_, E> {
        Watched(estimator, self)
    }

    pub fn take(&self) -> Vec<Vec<usize>> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

pub struct Watched<'a, E>(E, &'a Log);

impl<X, Y, E: Estimator<X, Y>> Estimator<X, Y> for Watched<'_, E> {
    type Model = E::Model;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<E::Model> {
        self.1.0.lock().unwrap().push((0..train.len()).filter_map(|row| train.row_number(row)).collect());
        self.0.fit(train)
    }

    fn uses_weights(&self) -> bool {
        self.0.uses_weights()
    }
}

pub fn ranks(table: &SearchTable) -> Vec<Option<usize>> {
    table.rows().iter().map(SearchRow::rank).collect()
}

/// Whether each of the groups of `size` consecutive rows is in `rows` whole or not at all.
pub fn has_whole_groups(rows: &[usize], size: usize) -> bool {
    rows.iter().all(|row| rows.iter().filter(|other| *other / size == row / size).count() == size)
}
