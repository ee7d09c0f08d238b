//! Training and held-out scores along an axis.

use std::fmt;

use crate::evaluate::Scores;
use crate::text::{ExtraDigits, TextTable};

/// Training and held-out scores at each of several training sizes, from
/// [`learning_curve`](crate::evaluate::learning_curve), or settings, from
/// [`validation_curve`](crate::search::validation_curve). It prints as a table.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Curve<T> {
    /// What varies along it: `training rows` or `settings`.
    pub axis: String,
    /// In the order asked for.
    pub points: Vec<CurvePoint<T>>,
    /// The sizes that have no point, such as one with fewer rows than the model needs, each with its error's message.
    pub failed: Vec<(T, String)>,
}

/// One point of a [`Curve`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CurvePoint<T> {
    /// The mean number of training rows in a fold, rounded, or the settings.
    pub value: T,
    /// Each fold's score on the rows that it trained on.
    pub training: Scores,
    /// Each fold's score on its test rows.
    pub held_out: Scores,
}

impl<T: fmt::Debug> fmt::Display for Curve<T> {
    #[inline(never)]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let title = self.points.first().map(|point| point.held_out.title()).unwrap_or_default();
        let (training, held_out) = (format!("training {title}"), format!("held-out {title}"));
        let mut table = TextTable::new([&self.axis, &training, "sd", &held_out, "sd"], &[0]);
        let digits = ExtraDigits::telling_apart(self.points.iter().map(|point| point.held_out.mean()));
        for point in &self.points {
            let figures = [&point.training, &point.held_out].map(|scores| [Some(scores.mean()), scores.fold_std()]);
            let figures = figures.into_iter().flatten().map(|figure| digits.number_or_dash(figure));
            table.push([format!("{:?}", point.value)].into_iter().chain(figures));
        }
        table.fmt(f)?;
        self.failed.iter().try_for_each(|(value, reason)| write!(f, "\n{value:?} failed: {reason}"))
    }
}
