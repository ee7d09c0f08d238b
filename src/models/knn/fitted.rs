//! What a fit leaves, for classes and for numbers alike.

use std::fmt;
use std::sync::OnceLock;

use ndarray::Array2;

use super::finder::Finder;
use super::questions::Questions;
use super::settings::Settings;
use super::task::{Task, predictions, prepare, probability_columns, queries};
use super::training::Training;
use crate::data::{ColumnNames, Dataset, Predictions, Real, Rows, Target, Wants};
use crate::error::Result;

/// A fitted model: the settings and the training rows. The first prediction builds the index.
#[derive(Clone)]
pub(super) struct Fitted<T> {
    pub(super) task: T,
    pub(super) settings: Settings,
    pub(super) training: Training<'static>,
    finder: OnceLock<Finder>,
    pub(super) input_names: Option<ColumnNames>,
}

impl<T> Fitted<T> {
    pub(super) fn new<F: Real, Y: Target>(settings: Settings, train: &Dataset<Array2<F>, Y>) -> Result<Self>
    where
        T: Task<Y>,
    {
        let train = train.without_weightless_rows()?;
        settings.check(train.len())?;
        let (task, training) = prepare(&train)?;
        Ok(Self {
            task,
            settings,
            input_names: train.column_names().cloned(),
            training: training.into_owned(),
            finder: OnceLock::new(),
        })
    }

    #[inline(never)]
    pub(super) fn predict<F: Real, Y: Target>(&self, x: &Array2<F>, wants: Wants) -> Result<Predictions<Y>>
    where
        T: Task<Y>,
    {
        Predictions::compactly(x.nrows(), probability_columns(&self.training, wants), &|rows| match rows.len()
            == x.nrows()
        {
            true => self.predict_at_once(x, wants),
            false => self.predict_at_once(&x.select_rows(&Vec::from_iter(rows), None), wants),
        })
    }

    fn predict_at_once<F: Real, Y>(&self, x: &Array2<F>, wants: Wants) -> Result<Predictions<Y>>
    where
        T: Task<Y>,
    {
        let Self { task, settings, training, finder, .. } = self;
        let x = queries(x, training, wants)?;
        let questions = Questions { candidates: &[*settings], probabilities: probability_columns(training, wants) };
        let finder = finder.get_or_init(|| Finder::unscaled(training, settings, usize::MAX));
        let table = finder.answer_rows(training, &x, questions);
        predictions(task, questions.answers_of(0, &table), wants)
    }
}

impl<T: PartialEq> PartialEq for Fitted<T> {
    fn eq(&self, other: &Self) -> bool {
        (&self.task, &self.settings, &self.training) == (&other.task, &other.settings, &other.training)
    }
}

impl<T> fmt::Debug for Fitted<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} on {} × {}", self.settings, self.training.x.rows, self.training.x.width)
    }
}
