//! Stored results of scikit-learn, and of exact arithmetic.

use foldwise::datasets::{breast_cancer, diabetes};
use foldwise::ndarray::{Array2, s};
use foldwise::prelude::*;
use serde::Deserialize;

use crate::common::{assert_close, reference};
use crate::{Table, auto};

#[derive(Deserialize)]
struct Stored {
    ordinary: Vec<Ordinary>,
    exact: Vec<Exact>,
}

#[derive(Debug, Deserialize)]
struct Setup {
    data: String,
    alpha: f64,
    l1_ratio: Option<f64>,
}

#[derive(Deserialize)]
struct Ordinary {
    #[serde(flatten)]
    setup: Setup,
    scaled: bool,
    weighted: bool,
    coefficients: Vec<f64>,
    intercept: f64,
    mse: Vec<f64>,
}

#[derive(Deserialize)]
struct Exact {
    #[serde(flatten)]
    setup: Setup,
    coefficients: Vec<f64>,
    fitted: Vec<f64>,
}

impl Setup {
    fn data(&self) -> Table {
        println!("{self:?}");
        let radius = |rows: usize| {
            let x = breast_cancer().x().clone();
            Dataset::new(x.slice(s![..rows, 1..]), x.slice(s![..rows, 0]).to_vec()).unwrap()
        };
        match self.data.as_str() {
            "diabetes" => diabetes(),
            "cancer" => radius(569),
            "wide" => radius(12),
            name => auto(name["auto".len()..].parse().unwrap()),
        }
    }
}

impl Ordinary {
    fn check(&self, model: impl Estimator<Array2<f64>, f64, Model = LinearModel>, tolerance: f64) {
        let mut data = self.setup.data();
        if self.weighted {
            data = data.clone().with_weights((0..data.len()).map(|row| 0.5 * (row % 4) as f64)).unwrap();
        }
        let folds = KFold::new(3).in_order();
        let (fitted, scores) = if self.scaled {
            let scaled = StandardScaler::new().fit(&data).unwrap().transform(data.x()).unwrap();
            let fitted = model.fit(&data.with_x(scaled).unwrap()).unwrap();
            (fitted, cross_val_score(&Pipeline::new(StandardScaler::new()).then(model), &data, folds, Mse))
        } else {
            (model.fit(&data).unwrap(), cross_val_score(&model, &data, folds, Mse))
        };
        assert_close(fitted.coefficients(), &self.coefficients, tolerance);
        assert_close(&[fitted.intercept()], &[self.intercept], tolerance);
        assert_close(scores.unwrap().values(), &self.mse, tolerance);
    }
}

#[test]
fn coefficients_and_fold_scores_match_scikit_learn() {
    for case in reference::<Stored>("linear").ordinary {
        match (case.setup.alpha, case.setup.l1_ratio) {
            (0.0, None) => case.check(LinearRegression::new(), 1e-9),
            (alpha, None) => case.check(Ridge::new(alpha), 1e-9),
            (alpha, Some(1.0)) => case.check(Lasso::new(alpha), 1e-7),
            (alpha, Some(l1_ratio)) => case.check(ElasticNet::new(alpha, l1_ratio), 1e-7),
        }
    }
}

#[test]
fn badly_conditioned_fits_match_exact_arithmetic() {
    for Exact { setup, coefficients, fitted } in reference::<Stored>("linear").exact {
        let data = setup.data();
        // The tenth powers have a condition number near 1e8, which costs any solver eight digits.
        let (model, tolerance) = match setup.l1_ratio {
            None => (Ridge::new(setup.alpha).fit(&data), 1e-7),
            Some(_) => (Lasso::new(setup.alpha).fit(&data), 1e-5),
        };
        let model = model.unwrap();
        assert_close(model.predict(data.x()).unwrap().slice(s![..12]), &fitted, tolerance);
        assert_close(model.coefficients(), &coefficients, tolerance);
    }
}
