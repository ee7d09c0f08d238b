//! The stored forms of k-NN: the settings and the training rows. Loading is a fit, with its checks.

use ndarray::Array2;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::fitted::Fitted;
use super::settings::Settings;
use super::task::Task;
use super::training::Targets;
use super::{Distance, KnnClassifierModel, KnnRegressorModel, Weighting};
use crate::data::{ColumnNames, Dataset, Label, Real, Target};
use crate::error::{Result, ensure, error};
use crate::pipeline::WithClosures;
use crate::stored::{Widths, ensure_ascending, ensure_below, ensure_numbers, ensure_positive, stored, stored_variants};

stored_variants!(Weighting: Uniform, Distance);

#[derive(Serialize, Deserialize)]
enum StoredDistance {
    Euclidean,
    Manhattan,
    Chebyshev,
    Minkowski(f64),
}

impl Serialize for Distance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = match *self {
            Self::Euclidean => StoredDistance::Euclidean,
            Self::Manhattan => StoredDistance::Manhattan,
            // They are the same distance, and JSON has no infinity.
            Self::Chebyshev | Self::Minkowski(f64::INFINITY) => StoredDistance::Chebyshev,
            Self::Minkowski(p) => StoredDistance::Minkowski(p),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Distance {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match StoredDistance::deserialize(deserializer)? {
            StoredDistance::Euclidean => Self::Euclidean,
            StoredDistance::Manhattan => Self::Manhattan,
            StoredDistance::Chebyshev => Self::Chebyshev,
            StoredDistance::Minkowski(p) => Self::Minkowski(p),
        })
    }
}

/// All that a model holds but its targets.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Neighbours {
    k: usize,
    weighting: Weighting,
    distance: Distance,
    columns: usize,
    /// Row after row.
    x: Vec<f64>,
    /// Ties are judged at the precision of the training features.
    x_is_f32: bool,
    weights: Option<Vec<f64>>,
}

impl Neighbours {
    fn of<T>(fitted: &Fitted<T>) -> Self {
        let (Settings { k, weighting, distance }, training) = (fitted.settings, &fitted.training);
        let (x, weights) = (training.x.values().to_vec(), training.weights.clone());
        Self {
            k,
            weighting,
            distance,
            columns: training.x.width,
            x,
            x_is_f32: training.epsilon > f64::EPSILON,
            weights,
        }
    }

    fn fit<Y: Target, T: Task<Y>>(self, y: Vec<Y>, input_names: Option<ColumnNames>) -> Result<Fitted<T>> {
        let Self { k, weighting, distance, columns, x, x_is_f32, weights } = self;
        ensure_numbers("x", &x)?;
        let (values, rows) = (x.len(), y.len());
        let x = Array2::from_shape_vec((rows, columns), x)
            .map_err(|_| error!(Storage, "`x` has length {values}, not {rows} × {columns}"))?;
        let mut train = Dataset::new(x, y)?.named(input_names);
        if let Some(weights) = weights {
            ensure_positive("weights", &weights)?;
            train = train.with_weights(weights)?;
        }
        let mut fitted = Fitted::new(Settings { k, weighting, distance }, &train)?;
        if x_is_f32 {
            fitted.training.epsilon = f32::EPSILON.widen();
        }
        Ok(fitted)
    }
}

impl Targets {
    fn numbers(&self) -> &[f64] {
        if let Self::Numbers(numbers) = self { numbers } else { &[] }
    }
}

stored! {
    KnnClassifierModel<Y: Label> holding Y;
    save |this| {
        neighbours: Neighbours = Neighbours::of(&this.0),
        classes: Vec<Y> = this.classes().to_vec(),
        // The position of each row's class.
        y: Vec<usize> = (0..this.0.training.x.rows).map(|row| this.0.training.targets.class_of(row)).collect();
        input_names: Option<ColumnNames> = this.0.input_names => None,
    }
    load {
        ensure_ascending("classes", &classes)?;
        ensure_below("y", y.iter().copied(), classes.len())?;
        let model = Self(neighbours.fit(y.iter().map(|&class| classes[class].clone()).collect(), input_names)?);
        ensure!(model.classes().len() == classes.len(), Storage, "one of the `classes` has no row");
        Ok(model)
    }
    widths |this| Widths::of_model(this.0.training.x.width)
}

stored! {
    KnnRegressorModel<Y: Real>;
    save |this| {
        neighbours: Neighbours = Neighbours::of(&this.0),
        y: Vec<f64> = this.0.training.targets.numbers().to_vec();
        input_names: Option<ColumnNames> = this.0.input_names => None,
    }
    load { neighbours.fit(y.into_iter().map(Y::narrow).collect(), input_names).map(Self) }
    widths |this| Widths::of_model(this.0.training.x.width)
}

impl<S, Y> WithClosures<S> for KnnClassifierModel<Y> {}
impl<S, Y> WithClosures<S> for KnnRegressorModel<Y> {}
