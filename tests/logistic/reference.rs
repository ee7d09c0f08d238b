//! Fits on real data, beside scikit-learn's and a textbook's.

use foldwise::ndarray::Array2;
use foldwise::prelude::*;
use serde::Deserialize;

use crate::cases::{every_nth_row, named, three_interleaved_folds};
use crate::common::{assert_close, read_csv, reference};

#[derive(Deserialize)]
struct Reference {
    fits: Vec<Fit>,
    paths: Vec<Path>,
}

#[derive(Deserialize)]
struct Fit {
    data: String,
    alpha: f64,
    weighted: bool,
    classes: Vec<String>,
    coefficients: Vec<Vec<f64>>,
    intercepts: Vec<f64>,
    every_tenth_row: Vec<f64>,
}

#[derive(Deserialize)]
struct Path {
    data: String,
    alphas: Vec<f64>,
    losses: Vec<Vec<f64>>,
}

#[test]
fn fits_on_unscaled_data_match_scikit_learn() -> Result<()> {
    for fit in reference::<Reference>("logistic").fits {
        let data = named(&fit.data);
        let weights = (0..data.len()).map(|row| 0.5 + (row % 4) as f64);
        let data = if fit.weighted { data.with_weights(weights)? } else { data };
        let model = LogisticRegression::new(fit.alpha).fit(&data)?;
        let coefficients: Vec<f64> = fit.classes.iter().flat_map(|class| model.coefficients(class).unwrap()).collect();
        let intercepts: Vec<f64> = fit.classes.iter().map(|class| model.intercept(class).unwrap()).collect();
        assert_close(&coefficients, &fit.coefficients.concat(), 1e-6);
        assert_close(&intercepts, &fit.intercepts, 1e-6);
        assert_close(model.predict_proba(&every_nth_row(&data, 10))?.values(), &fit.every_tenth_row, 1e-6);
    }
    Ok(())
}

#[test]
fn fold_scores_along_a_path_match_scikit_learn() -> Result<()> {
    for path in reference::<Reference>("logistic").paths {
        let data = named(&path.data);
        let model = |&alpha: &f64| Pipeline::new(StandardScaler::new()).then(LogisticRegression::new(alpha));
        let tuned = GridSearch::new(path.alphas, model, three_interleaved_folds(data.len()), LogLoss).fit(&data)?;
        for (row, expected) in tuned.table().rows().iter().zip(&path.losses) {
            assert_close(row.scores()?.values(), expected, 1e-6);
        }
    }
    Ok(())
}

#[test]
fn smarket_gives_the_textbook_confusion_matrix() -> Result<()> {
    let days: Vec<(u16, f64, f64, String)> = read_csv("examples/data/smarket.csv");
    let year = |is_2005: bool| {
        let days = days.iter().filter(|day| (day.0 == 2005) == is_2005);
        let (x, y): (Vec<_>, Vec<_>) = days.map(|day| ([day.1, day.2], day.3.as_str())).unzip();
        Dataset::new(Array2::from(x), y)
    };
    let test = year(true)?;
    let predicted = LogisticRegression::new(0.0).fit(&year(false)?)?.predict(test.x())?;
    let count = |cell| test.y().iter().copied().zip(predicted.iter().copied()).filter(|&pair| pair == cell).count();
    assert_eq!([("Down", "Down"), ("Down", "Up"), ("Up", "Down"), ("Up", "Up")].map(count), [35, 76, 35, 106]);
    Ok(())
}
