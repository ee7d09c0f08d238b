//! The fitted trees.

use std::fmt;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex, PoisonError};

use foldwise::data::{Predictions, Target, Wants};
use foldwise::{Model, Result};

use crate::features::{Features, Schema};
use crate::ffi::Booster;
use crate::link::Link;
use crate::{Classification, Regression, Task, ensure};

/// A fitted [`LightGbm`](crate::LightGbm), for targets of type `Y`. With the feature `serde`, it can be saved.
///
/// A model of two classes gives decision scores too.
#[derive(Clone)]
pub struct LightGbmModel<Y, T> {
    trees: Arc<Trees>,
    pub(crate) schema: Arc<Schema>,
    pub(crate) classes: Vec<Y>,
    task: PhantomData<T>,
}

/// A fitted [`LightGbm::regressor`](crate::LightGbm::regressor).
pub type LightGbmRegressorModel<Y = f64> = LightGbmModel<Y, Regression>;

/// A fitted [`LightGbm::classifier`](crate::LightGbm::classifier).
pub type LightGbmClassifierModel<Y> = LightGbmModel<Y, Classification>;

struct Trees {
    text: String,
    booster: Mutex<Booster>,
    link: Link,
    iterations: usize,
    gains: Vec<f64>,
}

impl<Y: Target, T: Task<Y>> LightGbmModel<Y, T> {
    /// A booster that is read from the text holds none of the training rows.
    pub(crate) fn new(text: String, schema: Arc<Schema>, classes: Vec<Y>) -> Result<Self> {
        let booster = Booster::from_text(&text)?;
        let (inputs, outputs) = booster.widths()?;
        ensure!(
            inputs == schema.fields.len() && T::suits(&classes, outputs),
            Storage,
            "the trees are for other columns or classes"
        );
        let (link, iterations, gains) = (Link::of(&text), booster.iterations()?, booster.gains()?);
        let trees = Arc::new(Trees { text, booster: Mutex::new(booster), link, iterations, gains });
        Ok(Self { trees, schema, classes, task: PhantomData })
    }
}

impl<Y, T> LightGbmModel<Y, T> {
    /// How many rounds added trees. One that finds no split adds none.
    pub fn rounds(&self) -> usize {
        self.trees.iterations
    }

    /// Each column's share of the gain over all splits. They sum to 1, or are all 0 if there is no split.
    pub fn feature_importances(&self) -> Vec<f64> {
        let total: f64 = self.trees.gains.iter().sum();
        self.trees.gains.iter().map(|gain| if total > 0.0 { gain / total } else { 0.0 }).collect()
    }

    /// The trees in LightGBM's own format. A class or a category is there known by its rank among those that
    /// training saw.
    pub fn text(&self) -> &str {
        &self.trees.text
    }
}

impl<Y> LightGbmClassifierModel<Y> {
    /// The classes that training saw, in ascending order.
    pub fn classes(&self) -> &[Y] {
        &self.classes
    }
}

impl<X: Features, Y: Target, T: Task<Y>> Model<X, Y> for LightGbmModel<Y, T> {
    foldwise::predict_by_predict_all!(X, Y);

    fn predict_all(&self, x: &X, wants: Wants) -> Result<Predictions<Y>> {
        let (Trees { booster, link, iterations, .. }, x) = (&*self.trees, x.matrix(&self.schema)?);
        let sums = booster.lock().unwrap_or_else(PoisonError::into_inner).raw_scores(&x, 0, 0)?;
        T::predictions(link.scores(sums, *iterations), *link, &self.classes, wants)
    }

    fn input_names(&self) -> Option<&[String]> {
        self.schema.names.as_deref()
    }
}

impl<Y: fmt::Debug, T> fmt::Debug for LightGbmModel<Y, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LightGbmModel")
            .field("rounds", &self.rounds())
            .field("classes", &self.classes)
            .finish_non_exhaustive()
    }
}
