//! Lets the compiler point to a forgotten encoder.
//!
//! Where a model takes matrices alone, the compiler concludes that the features are a matrix before it has seen the
//! data, and then reports a bare mismatch of types. A second impl, which no program can use, makes it wait. It then
//! prints the notes on [`Estimator`] or [`Transformer`].
//!
//! The price is that a closure which calls `fit` must name its argument's type. k-NN does without: it usually follows a
//! scaler, whose note serves.

use ndarray::Array1;

#[cfg(feature = "models")]
use crate::compose::{ForestClassifier, ForestRegressor};
use crate::data::{Dataset, Rows};
use crate::error::Result;
#[cfg(feature = "models")]
use crate::estimator::Estimator;
use crate::estimator::{Model, Transform, Transformer};
#[cfg(feature = "models")]
use crate::models::*;
use crate::preprocess::*;

/// Features that cannot exist, and what is fitted to them.
pub enum Never {}

impl Rows for Never {
    fn n_rows(&self) -> usize {
        match *self {}
    }

    fn select_rows(&self, _rows: &[usize], _spare: Option<Self>) -> Self {
        match *self {}
    }
}

impl Model<Never, Never> for Never {
    fn predict(&self, _x: &Never) -> Result<Array1<Never>> {
        match *self {}
    }
}

impl Transform<Never> for Never {
    type Output = Never;

    fn transform(&self, _x: &Never) -> Result<Never> {
        match *self {}
    }
}

macro_rules! wait_for_the_data {
    ($trait:ident, $fitted:ident: $($settings:ty),+) => {$(
        #[doc(hidden)]
        #[diagnostic::do_not_recommend]
        impl $trait<Never, Never> for $settings {
            type $fitted = Never;

            fn fit(&self, train: &Dataset<Never, Never>) -> Result<Never> {
                match *train.x() {}
            }
        }
    )+};
}

#[cfg(feature = "models")]
wait_for_the_data!(Estimator, Model: LinearRegression, Ridge, Lasso, ElasticNet, LogisticRegression);
#[cfg(feature = "models")]
wait_for_the_data!(Estimator, Model: TreeClassifier, TreeRegressor, ForestClassifier, ForestRegressor);
#[cfg(feature = "models")]
wait_for_the_data!(Transformer, Fitted: Pca);
wait_for_the_data!(Transformer, Fitted: StandardScaler, MinMaxScaler, RobustScaler, PolynomialFeatures, Elementwise);
wait_for_the_data!(Transformer, Fitted: VarianceThreshold, SelectKBest<ForClassification>, SelectKBest<ForRegression>);
