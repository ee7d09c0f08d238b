//! Predicting for metrics that have yet to be named: as much as the model gives and memory allows.

use crate::data::{Dataset, Predictions, Rows, Target, Wants, chunks, is_too_large_to_keep, is_worth_chunking};
use crate::error::Result;
use crate::estimator::Model;

impl<X: Rows, Y: Target> Dataset<X, Y> {
    /// Only labels must succeed. The failure of another kind waits for the metric that needs it.
    pub(super) fn predicted_to_keep(
        &self,
        model: &(impl Model<X, Y> + ?Sized),
        in_full: bool,
    ) -> Result<Predictions<Y>> {
        let predict = |tables: Wants| match in_full {
            true => self.predicted_by(model, Wants::LABELS | tables),
            false => self.predicted_within_memory(model, tables),
        };
        predict(Wants::PROBABILITIES | Wants::DECISION_SCORES).or_else(|error| {
            let rest = predict(Wants::PROBABILITIES).or_else(|_| predict(Wants::DECISION_SCORES));
            Ok(rest.or_else(|_| self.predicted_by(model, Wants::LABELS))?.lacking(error))
        })
    }

    fn predicted_within_memory(&self, model: &(impl Model<X, Y> + ?Sized), tables: Wants) -> Result<Predictions<Y>> {
        let rows = self.len();
        // One row tells how many classes the model has.
        let classes = || self.select_rows(&[0], None).predicted_by(model, tables).map_or(0, |it| it.class_count());
        if !(is_worth_chunking(rows, usize::MAX) && is_too_large_to_keep(rows, classes())) {
            return self.predicted_by(model, Wants::LABELS | tables);
        }
        let labels = self.predicted_by(model, Wants::LABELS)?;
        let parts = chunks(rows).map(|chunk| {
            let part = self.select_rows(&Vec::from_iter(chunk), None);
            Ok(part.predicted_by(model, tables)?.kept(part.y(), rows))
        });
        Ok(Predictions::stack(&parts.collect::<Result<Vec<_>>>()?).with_labels_of(labels))
    }
}
