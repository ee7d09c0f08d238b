//! Fitted steps, baselines and pipelines.

use foldwise::ndarray::{Array2, array};
use foldwise::prelude::*;
use serde_json::json;

use crate::support::*;

fn transformed<T: Transform<Array2<f64>, Output = Array2<f64>>>(step: &T, x: &Array2<f64>) -> Result<Vec<f64>> {
    let output = step.transform(x)?;
    let names = step.column_names(None).map_or(0, |names| names.len());
    Ok(output.into_iter().chain([names as f64]).collect())
}

fn numbers<T: Transform<Array2<f64>, Output = Array2<f64>>>(step: &T) -> Result<Vec<f64>> {
    transformed(step, &features(2, 3))
}

#[test]
fn scalers_are_stored() -> Result<()> {
    assert_stored("standard-scaler", &StandardScaler::new().fit(&quantities())?, numbers)
        .refuses("means", json!([1.0]), "`FittedStandardScaler` is damaged")
        .refuses("deviations/1", json!(-2.0), "`deviations` holds -2.0")
        .refuses("means/0", json!(null), "null");
    assert_stored("range-scaler", &RobustScaler::new().fit(&quantities())?, numbers).refuses(
        "ranges",
        json!([1.0]),
        "`ranges` has length 1, not 3",
    );
    Ok(())
}

#[test]
fn steps_that_make_columns_are_stored() -> Result<()> {
    let imputer = Imputer::mean().with_indicators().fit(&quantities())?;
    assert_stored("imputer", &imputer, |step| transformed(step, &array![[f64::NAN, 2.0, f64::NAN]])).refuses(
        "fills",
        json!([1.0]),
        "`fills` has length 1, not 3",
    );
    assert_stored("polynomial", &PolynomialFeatures::new(3).fit(&quantities())?, numbers)
        .refuses("degree", json!(0), "degree 0")
        .refuses("degree", json!(1000), "terms");
    assert_stored("pca", &Pca::new(2).fit(&quantities())?, numbers).refuses(
        "components/1",
        json!([1.0]),
        "row 1: `components` has length 1, not 3",
    );
    assert_stored("log", &Elementwise::log(), numbers);
    Ok(())
}

#[test]
fn steps_that_pick_columns_are_stored() -> Result<()> {
    assert_stored("selected-columns", &Columns::at([2, 0]).fit(&quantities())?, numbers).refuses(
        "kept/0",
        json!(3),
        "`kept` holds 3, which is not below 3",
    );
    assert_stored("select-k-best", &SelectKBest::regression(2).fit(&quantities())?, numbers).refuses(
        "kept",
        json!([1, 1]),
        "out of order",
    );
    Ok(())
}

#[test]
fn encoders_are_stored() -> Result<()> {
    let data = Dataset::new(features(1, 12).floor(), classes(3).y().to_vec())?;
    let x = array![[0.0, 1.0, 4.0], [1.0, 4.0, 8.0], [7.0, 2.0, f64::NAN]];
    let one_hot = OneHotEncoder::new().max_categories(3).fit(&data)?;
    assert_stored("one-hot", &one_hot, |step| transformed(step, &x)).refuses(
        "blocks/1/labels",
        json!(["0"]),
        "`categories` has length",
    );
    assert_stored("ordinal", &OrdinalEncoder::new().fit(&data)?, |step| transformed(step, &x)).refuses(
        "categories/0",
        json!(["0", "0"]),
        "repeats",
    );
    assert_stored("target-encoder", &TargetEncoder::classification().fit(&data)?, |step| transformed(step, &x))
        .refuses("classes", json!([]), "`encodings` has length 3, not 1");
    Ok(())
}

#[test]
fn baselines_are_stored() -> Result<()> {
    assert_stored("mean", &MeanBaseline.fit(&quantities())?, regression);
    assert_stored("most-frequent", &MostFrequentBaseline.fit(&classes(3))?, classification)
        .refuses("classes", json!([0, 2, 1]), "`classes` is out of order")
        .refuses("shares", json!([0.5, 0.5, 0.5]), "sums to 1.5");
    assert_stored("log-target", &TransformedTarget::log(MeanBaseline).fit(&quantities())?, regression);
    Ok(())
}

#[test]
fn a_number_too_large_for_f32_is_refused() {
    let error = serde_json::from_value::<MeanModel<f32>>(json!({"v1": {"mean": 1e300}})).unwrap_err();
    assert!(error.to_string().contains("`mean` holds inf"), "{error}");
}

#[test]
fn a_later_version_is_refused() {
    let error = serde_json::from_value::<MeanModel>(json!({"v2": {"mean": 1.0}})).unwrap_err();
    assert!(error.to_string().contains("`v2`"), "{error}");
}

#[test]
fn pipelines_and_joins_are_stored() -> Result<()> {
    let branches = Join::new(MinMaxScaler::new(), Columns::at([1])).and(Elementwise::log());
    let steps = Pipeline::new(BalancedWeights::new()).then(branches).then(StandardScaler::new());
    assert_stored("pipeline", &steps.fit(&classes(2))?, numbers)
        .refuses("rest/v1/step/v1/widths/0", json!(u64::MAX), "`widths` holds")
        .refuses("rest/v1/rest", json!({"v1": {}}), "missing field");
    Ok(())
}

#[test]
fn steps_that_disagree_on_the_width_are_refused_on_loading() -> Result<()> {
    type Loaded = FittedPipeline<SelectedColumns, FittedPipeline<Elementwise, FittedPipeline<LinearModel>>>;
    let fitted = |columns| Pipeline::new(Columns::at(0..columns)).then(Elementwise::log()).then(Ridge::new(1.0));
    let mut stored = json!(fitted(2).fit(&quantities())?);
    regression(&reloaded::<Loaded>(&stored))?;
    stored["v1"]["step"] = json!(fitted(1).fit(&quantities())?.first());
    let error = serde_json::from_value::<Loaded>(stored).unwrap_err().to_string();
    assert!(error.contains("step 1 (Columns): it gives 1 column, but the steps after it were fitted to 2"), "{error}");
    Ok(())
}

#[test]
fn bare_steps_and_models_keep_their_input_names() -> Result<()> {
    fn again<T: Storable>(fitted: T) -> T {
        reloaded(&fitted)
    }
    let (numbers, labels, names) = (quantities(), classes(2), ["a", "b", "c"]);
    let renamed = numbers.clone().with_column_names(["a", "b", "z"])?;
    macro_rules! steps {
        ($($step:expr),+) => {$(
            let error = again($step.fit(&numbers)?).transform_dataset(&renamed).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::InvalidData, "{error}");
        )+};
    }
    steps!(StandardScaler::new(), RobustScaler::new(), Imputer::mean(), PolynomialFeatures::new(2), Pca::new(1));
    steps!(VarianceThreshold::new(0.0), SelectKBest::regression(1), Columns::named(["c"]));
    macro_rules! models {
        ($data:ident: $($model:expr),+) => {$(
            assert_eq!(Model::<Array2<f64>, _>::input_names(&again($model.fit(&$data)?)).unwrap(), names);
        )+};
    }
    models!(numbers: Ridge::new(1.0), KnnRegressor::new(1), TreeRegressor::new(), TransformedTarget::log(Ridge::new(1.0)));
    models!(labels: LogisticRegression::new(1.0), KnnClassifier::new(1), TreeClassifier::new());
    Ok(())
}
