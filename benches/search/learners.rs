//! Small estimators that share no work, and a wrapper that counts what they do.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldwise::ndarray::{Array1, Array2, ArrayView1, Axis};
use foldwise::prelude::*;

pub type Data<Y> = Dataset<Array2<f64>, Y>;

/// Adds each fit's training rows, times its passes over them, to `work`.
pub struct Metered<'a, E> {
    pub estimator: E,
    pub passes: usize,
    pub work: &'a AtomicUsize,
}

impl<X, Y, E: Estimator<X, Y>> Estimator<X, Y> for Metered<'_, E> {
    type Model = E::Model;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<E::Model> {
        self.work.fetch_add(train.len() * self.passes, Relaxed);
        self.estimator.fit(train)
    }
}

type PerRow = Box<dyn Fn(ArrayView1<f64>) -> f64>;

/// A function of a row: the prediction, or the log odds of `true`.
pub struct Learned(PerRow);

impl Learned {
    fn outputs(&self, x: &Array2<f64>) -> Array1<f64> {
        x.rows().into_iter().map(&self.0).collect()
    }
}

impl Model<Array2<f64>, f64> for Learned {
    fn predict(&self, x: &Array2<f64>) -> Result<Array1<f64>> {
        Ok(self.outputs(x))
    }
}

impl Model<Array2<f64>, bool> for Learned {
    fn predict(&self, x: &Array2<f64>) -> Result<Array1<bool>> {
        Ok(self.outputs(x).mapv(|odds| odds > 0.0))
    }

    fn predict_proba(&self, x: &Array2<f64>) -> Result<Probabilities<bool>> {
        let pairs: Vec<[f64; 2]> = self.outputs(x).iter().map(|&odds| [sigmoid(-odds), sigmoid(odds)]).collect();
        Probabilities::new([false, true], pairs.into())
    }
}

fn sigmoid(odds: f64) -> f64 {
    1.0 / (1.0 + (-odds).exp())
}

/// Logistic regression by stochastic gradient descent, with weight decay.
pub struct Descent {
    pub rate: f64,
    pub decay: f64,
    pub epochs: usize,
}

impl Estimator<Array2<f64>, bool> for Descent {
    type Model = Learned;

    fn fit(&self, train: &Data<bool>) -> Result<Learned> {
        let (mut weights, mut intercept) = (Array1::<f64>::zeros(train.x().ncols()), 0.0);
        let mut order: Vec<usize> = (0..train.len()).collect();
        order.sort_by_key(|&row| (row as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        for epoch in 0..self.epochs {
            let rate = self.rate / (1 + epoch) as f64;
            let kept = 1.0 / (1.0 + rate * self.decay);
            for &row in &order {
                let x = train.x().row(row);
                let step = rate * (f64::from(train.y()[row]) - sigmoid(x.dot(&weights) + intercept));
                weights.zip_mut_with(&x, |weight, value| *weight = kept * *weight + step * value);
                intercept += step;
            }
        }
        Ok(Learned(Box::new(move |x| x.dot(&weights) + intercept)))
    }
}

/// A weighted mean of the training targets, by a Gaussian kernel. Each column is stretched by its
/// correlation with the target, to the power `focus`.
pub struct Kernel {
    pub bandwidth: f64,
    pub focus: f64,
}

impl Estimator<Array2<f64>, f64> for Kernel {
    type Model = Learned;

    fn fit(&self, train: &Data<f64>) -> Result<Learned> {
        let y = Array1::from(train.y().to_vec());
        let stretch = train.x().t().dot(&y).mapv(|covariance| covariance.abs().powf(self.focus));
        let stretch = &stretch / (stretch.dot(&stretch).sqrt() * self.bandwidth);
        let centres = train.x() * &stretch;
        let offsets = centres.map_axis(Axis(1), |centre| centre.dot(&centre) / 2.0);
        Ok(Learned(Box::new(move |x| {
            let mut nearness = centres.dot(&(&x * &stretch)) - &offsets;
            let nearest = nearness.fold(f64::MIN, |most, &value| most.max(value));
            nearness.mapv_inplace(|value| (value - nearest).exp());
            nearness.dot(&y) / nearness.sum()
        })))
    }
}

/// Boosting of step functions, over columns that lie between 0 and 1. Each round fits the residuals
/// of the next column in turn.
pub struct Boosting {
    pub rate: f64,
    pub steps: usize,
    pub rounds: usize,
}

impl Estimator<Array2<f64>, f64> for Boosting {
    type Model = Learned;

    fn fit(&self, train: &Data<f64>) -> Result<Learned> {
        let steps = self.steps;
        let step_of = move |value: f64| ((value * steps as f64) as usize).min(steps - 1);
        let mean = train.y().iter().sum::<f64>() / train.len() as f64;
        let mut residuals: Vec<f64> = train.y().iter().map(|y| y - mean).collect();
        let columns: Vec<Vec<usize>> =
            train.x().columns().into_iter().map(|column| column.iter().copied().map(step_of).collect()).collect();
        let mut heights = vec![vec![0.0; steps]; columns.len()];
        for column in (0..columns.len()).cycle().take(self.rounds) {
            // Each step starts with one row of residual 0, so that an empty one stays put.
            let mut sums = vec![(0.0, 1.0); steps];
            for (&step, residual) in columns[column].iter().zip(&residuals) {
                sums[step] = (sums[step].0 + residual, sums[step].1 + 1.0);
            }
            let moves: Vec<f64> = sums.iter().map(|(sum, count)| self.rate * sum / count).collect();
            columns[column].iter().zip(&mut residuals).for_each(|(&step, residual)| *residual -= moves[step]);
            heights[column].iter_mut().zip(moves).for_each(|(height, by)| *height += by);
        }
        Ok(Learned(Box::new(move |x| {
            mean + x.iter().zip(&heights).map(|(&value, heights)| heights[step_of(value)]).sum::<f64>()
        })))
    }
}

/// Nearest shrunken centroids: a column counts by how far its t statistic exceeds `threshold`, and
/// `padding` is added to each variance.
pub struct Centroids {
    pub threshold: f64,
    pub padding: f64,
}

impl Estimator<Array2<f64>, bool> for Centroids {
    type Model = Learned;

    fn fit(&self, train: &Data<bool>) -> Result<Learned> {
        let (mut sums, mut counts) = ([(); 2].map(|()| Array1::<f64>::zeros(train.x().ncols())), [0.0; 2]);
        let mut squares = Array1::<f64>::zeros(train.x().ncols());
        for (x, &class) in train.x().rows().into_iter().zip(train.y()) {
            sums[usize::from(class)] += &x;
            counts[usize::from(class)] += 1.0;
            squares.zip_mut_with(&x, |sum, value| *sum += value * value);
        }
        let [low, high] = [0, 1].map(|class| &sums[class] / counts[class]);
        let variances = (squares - &low * &sums[0] - &high * &sums[1]) / (train.len() - 2) as f64;
        let errors = (&variances * (1.0 / counts[0] + 1.0 / counts[1])).sqrt();
        let shrunk = ((&high - &low) / &errors).mapv(|t| t.signum() * (t.abs() - self.threshold).max(0.0)) * errors;
        let weights = shrunk / (variances + self.padding);
        let intercept = (counts[1] / counts[0]).ln() - weights.dot(&(low + high)) / 2.0;
        Ok(Learned(Box::new(move |x| x.dot(&weights) + intercept)))
    }
}
