//! A multilayer perceptron in candle, as a foldwise estimator.

use std::collections::BTreeSet;

use candle_core::{Device, Module, Tensor, Var};
use candle_nn::{AdamW, Linear, Optimizer, loss, ops};
use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Perceptron {
    pub epochs: usize,
    pub learning_rate: f64,
    pub hidden_layers: usize,
    pub width: usize,
    pub batch_size: usize,
}

pub struct FittedPerceptron<Y> {
    network: Network,
    classes: Vec<Y>,
}

/// A fit between two epochs.
pub struct Training {
    network: Network,
    optimizer: AdamW,
    rows: Batch,
    random: ChaCha8Rng,
}

impl<Y: Label> Estimator<Array2<f64>, Y> for Perceptron {
    type Model = FittedPerceptron<Y>;

    foldwise::fit_by_growing!(Array2<f64>, Y);
}

/// Saying how to run one epoch is all that early stopping, and one fit for every count of epochs, need.
impl<Y: Label> Grow<Array2<f64>, Y> for Perceptron {
    type Progress = Training;

    fn rounds(&self) -> usize {
        self.epochs
    }

    fn with_rounds(&self, epochs: usize) -> Self {
        Self { epochs, ..*self }
    }

    fn grows_like(&self, other: &Self) -> bool {
        Self { epochs: other.epochs, ..*self } == *other
    }

    fn start(&self, train: &Dataset<Array2<f64>, Y>) -> Result<Training> {
        if self.width == 0 || self.batch_size == 0 {
            return Err(Error::custom("the width and the batch size must be at least 1"));
        }
        let classes = classes_of(train);
        let widths = [vec![train.x().ncols()], vec![self.width; self.hidden_layers], vec![classes.len()]].concat();
        // candle's CPU generator cannot be seeded, so every draw comes from this one.
        let mut random = ChaCha8Rng::seed_from_u64(train.seed());
        let (network, variables) = Network::new(&widths, &mut random).map_err(Error::custom)?;
        let optimizer = AdamW::new_lr(variables, self.learning_rate).map_err(Error::custom)?;
        Ok(Training { network, optimizer, rows: Batch::new(train, &classes).map_err(Error::custom)?, random })
    }

    fn grow(&self, training: &mut Training, train: &Dataset<Array2<f64>, Y>) -> Result<()> {
        let mut order: Vec<u32> = (0..train.len() as u32).collect();
        order.shuffle(&mut training.random);
        let step =
            |rows: &[u32]| training.optimizer.backward_step(&training.network.loss(&training.rows.select(rows)?)?);
        order.chunks(self.batch_size).try_for_each(step).map_err(Error::custom)
    }

    fn model(&self, training: &Training, train: &Dataset<Array2<f64>, Y>) -> Result<Self::Model> {
        Ok(FittedPerceptron { network: training.network.frozen().map_err(Error::custom)?, classes: classes_of(train) })
    }

    /// The rows, and each weight with the optimiser's two moments.
    fn bytes(&self, training: &Training) -> usize {
        let weights: usize = training.network.0.iter().map(|layer| layer.weight().elem_count()).sum();
        size_of::<f32>() * (training.rows.x.elem_count() + 3 * weights)
    }
}

fn classes_of<Y: Label>(data: &Dataset<Array2<f64>, Y>) -> Vec<Y> {
    BTreeSet::from_iter(data.y()).into_iter().cloned().collect()
}

impl<Y: Label> Model<Array2<f64>, Y> for FittedPerceptron<Y> {
    fn predict(&self, x: &Array2<f64>) -> Result<Array1<Y>> {
        Ok(self.predict_proba(x)?.most_probable())
    }

    fn predict_proba(&self, x: &Array2<f64>) -> Result<Probabilities<Y>> {
        let rows = tensor(x).and_then(|x| ops::softmax(&self.network.forward(&x)?, 1)?.to_vec2::<f32>());
        let rows = rows.map_err(Error::custom)?;
        let values = Array2::from_shape_fn((x.nrows(), self.classes.len()), |(row, class)| rows[row][class].into());
        Probabilities::new(self.classes.clone(), values)
    }
}

struct Network(Vec<Linear>);

impl Network {
    /// With He's uniform initialisation.
    fn new(widths: &[usize], random: &mut impl Rng) -> candle_core::Result<(Self, Vec<Var>)> {
        let (mut layers, mut variables) = (Vec::new(), Vec::new());
        for (&inputs, &outputs) in widths.iter().zip(&widths[1..]) {
            let bound = (6.0 / inputs as f32).sqrt();
            let draws = (0..inputs * outputs).map(|_| random.random_range(-bound..bound)).collect();
            let weight = Var::from_vec(draws, (outputs, inputs), &Device::Cpu)?;
            let bias = Var::from_vec(vec![0f32; outputs], outputs, &Device::Cpu)?;
            layers.push(Linear::new(weight.as_tensor().clone(), Some(bias.as_tensor().clone())));
            variables.extend([weight, bias]);
        }
        Ok((Self(layers), variables))
    }

    fn forward(&self, x: &Tensor) -> candle_core::Result<Tensor> {
        self.0[1..].iter().try_fold(self.0[0].forward(x)?, |x, layer| layer.forward(&x.relu()?))
    }

    fn loss(&self, batch: &Batch) -> candle_core::Result<Tensor> {
        loss::cross_entropy(&self.forward(&batch.x)?, &batch.y)
    }

    /// A copy that later steps of the optimiser do not change.
    fn frozen(&self) -> candle_core::Result<Self> {
        let copy = |tensor: &Tensor| tensor.detach().copy();
        let frozen = |layer: &Linear| Ok(Linear::new(copy(layer.weight())?, layer.bias().map(copy).transpose()?));
        self.0.iter().map(frozen).collect::<candle_core::Result<_>>().map(Self)
    }
}

struct Batch {
    x: Tensor,
    y: Tensor,
}

impl Batch {
    fn new<Y: Label>(data: &Dataset<Array2<f64>, Y>, classes: &[Y]) -> candle_core::Result<Self> {
        let codes = data.y().iter().map(|label| classes.partition_point(|class| class < label) as u32);
        Ok(Self { x: tensor(data.x())?, y: Tensor::from_iter(codes, &Device::Cpu)? })
    }

    fn select(&self, rows: &[u32]) -> candle_core::Result<Self> {
        let rows = Tensor::new(rows, &Device::Cpu)?;
        Ok(Self { x: self.x.index_select(&rows, 0)?, y: self.y.index_select(&rows, 0)? })
    }
}

fn tensor(x: &Array2<f64>) -> candle_core::Result<Tensor> {
    Tensor::from_iter(x.iter().map(|&value| value as f32), &Device::Cpu)?.reshape(x.dim())
}
