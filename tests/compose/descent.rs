//! A user's own model that grows, which counts its rounds and can be broken.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;

use crate::common::Noise;

pub type Data = Dataset<Array2<f64>, f64>;

/// The first column, plus noise. There are nearly as many columns as rows, so a long fit overfits.
pub fn data(seed: u64) -> Data {
    let mut noise = Noise(seed);
    let x = Array2::from_shape_fn((40, 25), |_| noise.normal());
    let y: Vec<f64> = x.column(0).iter().map(|value| 20.0 + 2.0 * value + noise.normal()).collect();
    Dataset::new(x, y).unwrap()
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Flaw {
    None,
    RateFollowsCount,
    CannotRewind,
}

/// Least squares by gradient descent.
#[derive(Debug, Clone)]
pub struct Descent {
    pub rounds: usize,
    pub rate: f64,
    pub bytes: usize,
    pub flaw: Flaw,
    grown: Arc<AtomicUsize>,
}

impl Descent {
    pub fn new(rounds: usize) -> Self {
        Self { rounds, rate: 0.1, bytes: 200, flaw: Flaw::None, grown: Arc::default() }
    }

    pub fn with(&self, rate: f64, rounds: usize) -> Self {
        Self { rate, rounds, ..self.clone() }
    }

    /// The rounds that it and its copies have run since the last call.
    pub fn grown(&self) -> usize {
        self.grown.swap(0, Relaxed)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Line(f64, Array1<f64>);

impl Model<Array2<f64>, f64> for Line {
    fn predict(&self, x: &Array2<f64>) -> Result<Array1<f64>> {
        match x.rows().into_iter().position(|row| row.sum().is_nan()) {
            Some(row) => Err(Error::custom("a gap").in_row(row)),
            None => Ok(x.dot(&self.1) + self.0),
        }
    }
}

impl Grow<Array2<f64>, f64> for Descent {
    type Progress = Vec<Line>;
    const CAN_REWIND: bool = true;

    fn rounds(&self) -> usize {
        self.rounds
    }

    fn with_rounds(&self, rounds: usize) -> Self {
        self.with(self.rate, rounds)
    }

    fn grows_like(&self, other: &Self) -> bool {
        self.rate == other.rate
    }

    fn start(&self, train: &Data) -> Result<Vec<Line>> {
        Ok(vec![Line(MeanBaseline.fit(train)?.mean(), Array1::zeros(train.x().ncols()))])
    }

    fn grow(&self, lines: &mut Vec<Line>, train: &Data) -> Result<()> {
        self.grown.fetch_add(1, Relaxed);
        let line = &lines[lines.len() - 1];
        let residuals = Array1::from(train.y().to_vec()) - line.predict(train.x())?;
        let rate = if self.flaw == Flaw::RateFollowsCount { self.rate / self.rounds as f64 } else { self.rate };
        lines.push(Line(line.0, &line.1 + residuals.dot(train.x()) * rate / train.len() as f64));
        Ok(())
    }

    fn model(&self, lines: &Vec<Line>, _: &Data) -> Result<Line> {
        let last = lines.len() - 1;
        Ok(lines[if self.flaw == Flaw::CannotRewind { last } else { self.rounds.min(last) }].clone())
    }

    fn bytes(&self, _: &Vec<Line>) -> usize {
        self.bytes
    }
}

impl Estimator<Array2<f64>, f64> for Descent {
    type Model = Line;
    foldwise::fit_by_growing!(Array2<f64>, f64);
}

/// Caps the predictions, and trains on the first so many rows if told to. It declares nothing.
pub struct Capped(pub Descent, pub Option<usize>);

impl Wrapper<Array2<f64>, f64> for Capped {
    type Inner = Descent;

    fn inner(&self) -> &Descent {
        &self.0
    }

    fn data(&self, train: Data) -> Result<Data> {
        self.1.map_or(Ok(train.clone()), |rows| train.select(&Vec::from_iter(0..rows)))
    }

    fn predictions(&self, predicted: Predictions<f64>) -> Result<Predictions<f64>> {
        Ok(predicted.labels()?.iter().map(|value| value.min(21.0)).collect::<Vec<_>>().into())
    }
}

pub type Boxed = BoxedEstimator<Array2<f64>, f64>;

/// The model as it is, and behind each thing that must pass its growth on.
pub const DISGUISES: [fn(Descent) -> Boxed; 4] = [
    |model| model.boxed(),
    |model| Pipeline::new(StandardScaler::new()).then(model).boxed(),
    |model| TransformedTarget::log(IgnoreWeights(Box::new(model))).boxed(),
    |model| Wrapped::new(Capped(model, None)).boxed(),
];
