//! Keeps the feature `sparse` from breaking `model.predict(&data.x())`.
//!
//! The compiler drops a spare `&` only while a model takes one type of features.

use ndarray::{Array1, Array2};

use super::{LinearModel, LogisticModel};
use crate::data::{DecisionScores, Label, Predictions, Probabilities, Real, Wants};
use crate::error::Result;
use crate::estimator::Model;

macro_rules! through_a_reference {
    ($model:ident<$target:ident>: $($method:ident($($wants:ident)?) -> $output:ident),+) => {
        #[doc(hidden)]
        #[diagnostic::do_not_recommend]
        impl<F: Real, Y: $target> Model<&Array2<F>, Y> for $model<Y> {
            $(fn $method(&self, x: &&Array2<F> $(, $wants: Wants)?) -> Result<$output<Y>> {
                self.$method(*x $(, $wants)?)
            })+
        }
    };
}

through_a_reference!(LinearModel<Real>: predict() -> Array1);
through_a_reference!(LogisticModel<Label>:
    predict() -> Array1, predict_proba() -> Probabilities, decision_scores() -> DecisionScores, predict_all(wants) -> Predictions);
