//! The L1 penalty.

use foldwise::ndarray::{Axis, concatenate};
use foldwise::prelude::*;
use proptest::prelude::*;
use serde::Deserialize;

use crate::cases::{assert_search_is_plain, every_splitter, named, random_table, weighted_and_repeated};
use crate::common::{assert_close, assert_error, reference, seeded};

#[derive(Deserialize)]
struct Reference {
    logistic: Vec<Fit>,
}

#[derive(Deserialize)]
struct Fit {
    data: String,
    alpha: f64,
    l1_ratio: f64,
    classes: Vec<String>,
    coefficients: Vec<f64>,
    intercepts: Vec<f64>,
}

#[test]
fn weighted_fits_match_scikit_learn_and_drop_the_same_columns() -> Result<()> {
    for fit in reference::<Reference>("sparse").logistic {
        let (_, data) = StandardScaler::new().fit_transform(&named(&fit.data))?;
        let data = data.clone().with_weights((0..data.len()).map(|row| 0.5 + (row % 4) as f64))?;
        let model = LogisticRegression::new(fit.alpha).l1_ratio(fit.l1_ratio).fit(&data)?;
        let coefficients: Vec<f64> = fit.classes.iter().flat_map(|class| model.coefficients(class).unwrap()).collect();
        let intercepts: Vec<f64> = fit.classes.iter().map(|class| model.intercept(class).unwrap()).collect();
        assert_close(&coefficients, &fit.coefficients, 1e-6);
        assert_close(&intercepts, &fit.intercepts, 1e-6);
        assert!(coefficients.iter().zip(&fit.coefficients).all(|(ours, theirs)| (*ours == 0.0) == (*theirs == 0.0)));
    }
    Ok(())
}

#[test]
fn on_raw_columns_each_slope_meets_its_penalty() -> Result<()> {
    for (name, alpha) in [("cancer", 0.5), ("wide cancer", 0.01), ("diabetes bands", 2.0)] {
        let data = named(name);
        let model = LogisticRegression::new(alpha).l1_ratio(1.0).fit(&data)?;
        let probabilities = model.predict_proba(data.x())?;
        for class in model.classes() {
            let truth = foldwise::ndarray::Array1::from_iter(data.y().iter().map(|y| f64::from(y == class)));
            let residuals = truth - probabilities.of(class);
            assert!(residuals.sum().abs() < 1e-8);
            for (pull, coefficient) in residuals.dot(data.x()).iter().zip(model.coefficients(class).unwrap()) {
                let excess =
                    if coefficient == 0.0 { pull.abs() - alpha } else { (pull - alpha.copysign(coefficient)).abs() };
                assert!(excess < 1e-5 * alpha, "{name}: a pull of {pull} on {coefficient}");
            }
        }
    }
    Ok(())
}

#[test]
fn a_ratio_out_of_range_is_refused() {
    let fit = LogisticRegression::new(1.0).l1_ratio(1.5).fit(&named("iris"));
    assert_error(fit, ErrorKind::InvalidSetting, &["`l1_ratio` is 1.5"]);
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn twin_columns_share_their_coefficient_evenly(seed: u64, classes in 2..5usize) {
        let data = random_table(seed, 40, classes);
        let twins = data.with_x(concatenate![Axis(1), *data.x(), -data.x()])?;
        let [alone, shared] = [&data, &twins].map(|data| LogisticRegression::new(0.3).l1_ratio(1.0).fit(data).unwrap());
        let half = alone.coefficients(&0).unwrap() / 2.0;
        assert_close(&shared.coefficients(&0).unwrap(), &concatenate![Axis(0), half, -&half], 1e-6);
    }

    #[test]
    fn weights_are_repeats_and_the_path_is_the_plain_loop(seed: u64, classes in 2..5usize) {
        let data = random_table(seed, 40, classes);
        let (weighted, repeated) = weighted_and_repeated(&data, seed);
        let all = [(0.5, 1.0), (4.0, 1.0), (2.0, 0.5), (0.1, 0.5), (2.0, 0.0), (1e4, 1.0)];
        let all = all.map(|(alpha, ratio)| LogisticRegression::new(alpha).l1_ratio(ratio));
        let [left, right] = [&weighted, &repeated].map(|train| all[0].fit(train).unwrap().coefficients(&1).unwrap());
        assert_close(&left, &right, 1e-6);
        let scaled = all.map(|model| Pipeline::new(StandardScaler::new()).then(model));
        assert_search_is_plain(&scaled, &data, &every_splitter(&data)[2], LogLoss, 1e-6);
    }
}
