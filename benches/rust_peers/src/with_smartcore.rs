//! Fitting and predicting with smartcore.

use ndarray::{Array1, Array2};
use smartcore::algorithm::neighbour::KNNAlgorithmName;
use smartcore::linalg::basic::arrays::Array;
use smartcore::linalg::basic::matrix::DenseMatrix;
use smartcore::linear::lasso::{Lasso, LassoParameters};
use smartcore::linear::linear_regression::{LinearRegression, LinearRegressionParameters, LinearRegressionSolverName};
use smartcore::linear::logistic_regression::{LogisticRegression, LogisticRegressionParameters};
use smartcore::linear::ridge_regression::{RidgeRegression, RidgeRegressionParameters};
use smartcore::neighbors::KNNWeightFunction;
use smartcore::neighbors::knn_classifier::{KNNClassifier, KNNClassifierParameters};
use smartcore::tree::decision_tree_classifier::{DecisionTreeClassifier, DecisionTreeClassifierParameters};

use crate::{Model, Result, Rows};

pub fn fit_predict(model: Model, train: &Rows, test: &Array2<f64>) -> Result<Array1<f64>> {
    let (x, queries) = (dense(&train.x)?, dense(test)?);
    let (numbers, classes) = (train.y.to_vec(), train.y.mapv(|class| class as u32).to_vec());
    let as_numbers = |classes: Vec<u32>| classes.into_iter().map(f64::from).collect();
    Ok(match model {
        Model::Knn { k, by_distance } => {
            let weight = if by_distance { KNNWeightFunction::Distance } else { KNNWeightFunction::Uniform };
            let settings = KNNClassifierParameters::default().with_algorithm(KNNAlgorithmName::LinearSearch);
            as_numbers(KNNClassifier::fit(&x, &classes, settings.with_k(k).with_weight(weight))?.predict(&queries)?)
        }
        Model::LeastSquares => {
            let settings = LinearRegressionParameters::default().with_solver(LinearRegressionSolverName::QR);
            LinearRegression::fit(&x, &numbers, settings)?.predict(&queries)?.into()
        }
        Model::Ridge(alpha) => {
            // Unless it scales the columns again it fits no intercept, which on centred columns is the target's mean.
            let settings = RidgeRegressionParameters::default().with_alpha(alpha).with_normalize(false);
            let slopes = Array1::from(RidgeRegression::fit(&x, &numbers, settings)?.predict(&queries)?);
            slopes + train.y.mean().ok_or("no training rows")?
        }
        Model::Lasso(alpha) => {
            // Its loss is the whole mean squared error, where the others' is half.
            let settings = LassoParameters::default().with_alpha(2.0 * alpha);
            Lasso::fit(&x, &numbers, settings)?.predict(&queries)?.into()
        }
        Model::Logistic(alpha) => {
            let fitted =
                LogisticRegression::fit(&x, &classes, LogisticRegressionParameters::default().with_alpha(alpha))?;
            let coefficients: Array1<f64> = fitted.coefficients().iterator(0).copied().collect();
            (test.dot(&coefficients) + *fitted.intercept().get((0, 0))).mapv(|score| 1.0 / (1.0 + (-score).exp()))
        }
        Model::Tree(depth) => {
            // Its depth counts the root.
            let settings = DecisionTreeClassifierParameters::default().with_max_depth(depth + 1);
            as_numbers(DecisionTreeClassifier::fit(&x, &classes, settings)?.predict(&queries)?)
        }
    })
}

fn dense(x: &Array2<f64>) -> Result<DenseMatrix<f64>> {
    Ok(DenseMatrix::new(x.nrows(), x.ncols(), x.iter().copied().collect(), false)?)
}
