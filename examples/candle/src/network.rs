//! A multilayer perceptron in candle, as a foldwise estimator.

use candle_core::{Device, Module, Tensor, Var};
use candle_nn::{AdamW, Linear, Optimizer, loss, ops};
use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const MOST_EPOCHS: usize = 40;
/// Training stops after this many epochs without a better validation loss.
const PATIENCE: usize = 3;

#[derive(Debug, Clone, Copy)]
pub struct Perceptron {
    pub learning_rate: f64,
    pub hidden_layers: usize,
    pub width: usize,
    pub batch_size: usize,
}

pub struct FittedPerceptron<Y> {
    network: Network,
    classes: Vec<Y>,
    pub best_epoch: usize,
}

impl<Y: Label> Estimator<Array2<f64>, Y> for Perceptron {
    type Model = FittedPerceptron<Y>;

    fn fit(&self, train: &Dataset<Array2<f64>, Y>) -> Result<Self::Model> {
        if self.width == 0 || self.batch_size == 0 {
            return Err(Error::custom("the width and the batch size must be at least 1"));
        }
        let mut classes = train.y().to_vec();
        classes.sort();
        classes.dedup();

        // The rows that stop training are cut from the training fold, so the test fold has no say.
        let (learning, stopping) = train.cut(HoldOut::new(0.2).stratified().seed(train.seed()))?;
        let trained = Batch::new(&learning, &classes)
            .and_then(|learning| self.train(&learning, &Batch::new(&stopping, &classes)?, classes.len(), train.seed()));
        let (network, best_epoch) = trained.map_err(Error::custom)?;
        Ok(FittedPerceptron { network, classes, best_epoch })
    }
}

impl Perceptron {
    /// The network with the lowest loss on the `stopping` rows, and its epoch.
    fn train(
        &self,
        learning: &Batch,
        stopping: &Batch,
        classes: usize,
        seed: u64,
    ) -> candle_core::Result<(Network, usize)> {
        // candle's CPU generator cannot be seeded, so every draw comes from this one.
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let (rows, columns) = learning.x.dims2()?;
        let widths = [vec![columns], vec![self.width; self.hidden_layers], vec![classes]].concat();
        let (network, variables) = Network::new(&widths, &mut random)?;
        let mut optimizer = AdamW::new_lr(variables, self.learning_rate)?;

        let mut order: Vec<u32> = (0..rows as u32).collect();
        let (mut best, mut best_epoch, mut best_loss) = (network.frozen()?, 0, f32::INFINITY);
        for epoch in 1..=MOST_EPOCHS {
            order.shuffle(&mut random);
            for rows in order.chunks(self.batch_size) {
                optimizer.backward_step(&network.loss(&learning.select(rows)?)?)?;
            }
            let loss = network.loss(stopping)?.to_scalar::<f32>()?;
            if !loss.is_finite() {
                candle_core::bail!("the loss is {loss} in epoch {epoch}; lower the learning rate");
            }
            if loss < best_loss {
                (best, best_epoch, best_loss) = (network.frozen()?, epoch, loss);
            } else if epoch - best_epoch >= PATIENCE {
                break;
            }
        }
        Ok((best, best_epoch))
    }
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
