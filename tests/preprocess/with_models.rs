//! Steps in front of the linear models, whose shortcuts span the folds.

use foldwise::prelude::*;

use crate::common::{Plain, assert_close, column};
use crate::support::{labels, measurements, penguins, search_scores, stored};

#[test]
fn fold_scores_on_the_penguins_match_scikit_learn() {
    let prepare = Join::new(
        Pipeline::new(measurements()).then(Imputer::median()).then(StandardScaler::new()),
        Pipeline::new(labels()).then(OneHotEncoder::new()),
    );
    let (model, data) = (Pipeline::new(prepare).then(Ridge::new(1.0)), penguins());
    let folds = PredefinedSplit::new((0..data.len()).map(|row| row % 5));
    assert_close(cross_val_score(&model, &data, folds, R2).unwrap().values(), stored("ridge_r2"), 1e-9);

    let fitted = model.fit(&data).unwrap();
    assert_eq!(fitted.feature_names().unwrap()[2..4], ["flipper", "island=Biscoe"]);
    assert_eq!(fitted.feature_names().unwrap().len(), fitted.last().coefficients().len());
}

#[test]
fn the_four_ironslag_models_have_their_textbook_errors() {
    let line = LinearRegression::new;
    let models = [
        line().boxed(),
        Pipeline::new(PolynomialFeatures::new(2)).then(line()).boxed(),
        TransformedTarget::log(line()).boxed(),
        TransformedTarget::log(Pipeline::new(Elementwise::log()).then(line())).boxed(),
    ];
    let data = foldwise::datasets::ironslag();
    let errors = models.map(|model| format!("{:.4}", cross_val_score(&model, &data, LeaveOneOut, Mse).unwrap().mean()));
    assert_eq!(errors, ["19.5564", "17.8525", "18.4419", "20.4542"]);
}

#[test]
fn a_row_of_weight_zero_does_not_set_the_scale() {
    let data = Dataset::new(column([0.0, 1.0, 2.0, 1000.0]), [0.0, 1.0, 2.0, 0.0]).unwrap();
    let model = Pipeline::new(StandardScaler::new()).then(Ridge::new(1.0));
    let fitted = model.fit(&data.with_weights([1.0, 1.0, 1.0, 0.0]).unwrap()).unwrap();
    assert_close(&fitted.predict(&column([2.0])).unwrap(), &[1.75], 1e-12);
}

#[test]
fn scalers_left_to_the_model_by_a_join_and_a_transformed_target_equal_the_plain_loop() {
    let build = |&alpha: &f64| {
        let scaled =
            |name| Pipeline::new(Columns::named([name])).then(PolynomialFeatures::new(2)).then(StandardScaler::new());
        TransformedTarget::log(Pipeline::new(Join::new(scaled("bmi"), scaled("s5"))).then(Ridge::new(alpha)))
    };
    let data = foldwise::datasets::diabetes();
    let plain = search_scores([0.1, 100.0], |alpha| Plain(build(alpha)), &data);
    assert_close(&search_scores([0.1, 100.0], build, &data).concat(), &plain.concat(), 1e-9);
}
