//! Fitting and predicting with linfa.

use linfa::prelude::*;
use linfa_elasticnet::ElasticNet;
use linfa_linear::LinearRegression;
use linfa_logistic::LogisticRegression;
use linfa_nn::distance::{Distance, L2Dist};
use linfa_nn::{CommonNearestNeighbour, NearestNeighbour};
use linfa_trees::DecisionTree;
use ndarray::{Array1, Array2, ArrayView1, ShapeBuilder};

use crate::{Model, Result, Rows};

pub fn fit_predict(model: Model, train: &Rows, test: &Array2<f64>) -> Result<Array1<f64>> {
    let classes = || DatasetBase::new(train.x.view(), train.y.mapv(|class| class as usize));
    Ok(match model {
        Model::Knn { k, by_distance } => vote(k, by_distance, train, test)?,
        Model::LeastSquares => {
            LinearRegression::new().fit(&DatasetBase::new(train.x.view(), train.y.view()))?.predict(test)
        }
        Model::Ridge(_) => return Err("linfa has no direct solver for ridge".into()),
        Model::Lasso(alpha) => {
            // Its coordinate descent reads a column at a time.
            let mut x = Array2::zeros(train.x.dim().f());
            x.assign(&train.x);
            ElasticNet::lasso().penalty(alpha).fit(&DatasetBase::new(x, train.y.clone()))?.predict(test)
        }
        Model::Logistic(alpha) => {
            let fitted = LogisticRegression::new().alpha(alpha).fit(&classes())?;
            let positive = fitted.predict_probabilities(test);
            if fitted.labels().pos.class == 1 { positive } else { 1.0 - positive }
        }
        Model::Tree(depth) => {
            let fitted = DecisionTree::params().max_depth(Some(depth.into())).fit(&classes())?;
            fitted.predict(test).mapv(|class| class as f64)
        }
    })
}

/// linfa finds neighbours, but has no classifier that uses them.
fn vote(k: usize, by_distance: bool, train: &Rows, test: &Array2<f64>) -> Result<Array1<f64>> {
    let search =
        if train.x.ncols() < 10 { CommonNearestNeighbour::KdTree } else { CommonNearestNeighbour::LinearSearch };
    let index = search.from_batch(&train.x, L2Dist)?;
    let class = |query: ArrayView1<'_, f64>| {
        let lead = |(point, row): (ArrayView1<'_, f64>, usize)| {
            (2.0 * train.y[row] - 1.0) / if by_distance { L2Dist.distance(query, point) } else { 1.0 }
        };
        Ok(f64::from(index.k_nearest(query, k)?.into_iter().map(lead).sum::<f64>() > 0.0))
    };
    test.rows().into_iter().map(class).collect()
}
