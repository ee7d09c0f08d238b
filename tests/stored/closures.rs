//! Pipelines whose steps hold closures.

use foldwise::ndarray::Array2;
use foldwise::prelude::*;

use crate::common::{assert_error, column};
use crate::support::*;

#[derive(Clone)]
struct Flat {
    area: Option<f64>,
    age: f64,
    town: Option<&'static str>,
}

fn flats() -> Dataset<Vec<Flat>, f64> {
    let rows = [(Some(48.0), 30.0, Some("Ely")), (None, 4.0, Some("Bath")), (Some(90.0), 55.0, None)];
    let flats = rows.map(|(area, age, town)| Flat { area, age, town });
    Dataset::new(flats.to_vec(), [160.0, 380.0, 420.0]).unwrap()
}

type Numbers = Pipeline<NumericFields<Flat>, Pipeline<Imputer>>;
type Labels = Pipeline<CategoricalFields<Flat>, Pipeline<Imputer, Pipeline<OneHotEncoder>>>;

fn prepare([area, age]: [&str; 2]) -> Join<Numbers, Labels> {
    let numbers = Columns::new().numeric(area, |flat: &Flat| flat.area).numeric(age, |flat| flat.age);
    let labels = Columns::new().categorical("town", |flat: &Flat| &flat.town);
    Join::new(
        Pipeline::new(numbers).then(Imputer::median()),
        Pipeline::new(labels).then(Imputer::most_frequent()).then(OneHotEncoder::new()),
    )
}

type Prepared = FittedJoin<
    FittedPipeline<NumericFields<Flat>, FittedPipeline<FittedImputer>>,
    FittedPipeline<CategoricalFields<Flat>, FittedPipeline<FittedCategoryImputer, FittedPipeline<FittedOneHotEncoder>>>,
>;

#[test]
fn fields_are_stored_by_name_and_take_their_closures_back() -> Result<()> {
    let (settings, data) = (prepare(["area", "age"]), flats());
    let outputs =
        |fitted: &Prepared| Ok(fitted.clone().with_closures(&settings)?.transform(data.x())?.into_iter().collect());
    let fitted = settings.fit(&data)?;
    assert_stored("fields", &fitted, outputs);
    assert_eq!(outputs(&reloaded(&fitted))?, Vec::from_iter(fitted.transform(data.x())?));
    Ok(())
}

#[test]
fn loaded_fields_refuse_to_run_without_closures_or_with_other_names() -> Result<()> {
    let loaded: Prepared = reloaded(&prepare(["area", "age"]).fit(&flats())?);
    assert_error(loaded.transform(flats().x()), ErrorKind::InvalidSetting, &["branch 1, step 1", "with_closures"]);
    assert_error(loaded.right().transform(flats().x()), ErrorKind::InvalidSetting, &["with_closures"]);
    let swapped = loaded.with_closures(&prepare(["age", "area"]));
    assert_error(swapped, ErrorKind::InvalidSetting, &["branch 1, step 1", r#"["area", "age"]"#, r#"["age", "area"]"#]);
    Ok(())
}

#[test]
fn an_fn_step_takes_its_closure_back_through_a_search_and_a_wrapper() -> Result<()> {
    type Ages = FnStep<Vec<Flat>, Array2<f64>>;
    let ages = |name| Ages::new(|flats| column(flats.iter().map(|flat| flat.age))).named([name]);
    let build = |name: &&'static str| TransformedTarget::log(Pipeline::new(ages(*name)).then(MeanBaseline));
    let tuned = GridSearch::new(["age"], build, LeaveOneOut::new(), Mae).fit(&flats())?;

    let loaded: Tuned<String, TransformedTargetModel<FittedPipeline<Ages, FittedPipeline<MeanModel>>>> =
        reloaded(&tuned);
    assert_error(loaded.predict(flats().x()), ErrorKind::InvalidSetting, &["step 1 (FnStep)", "with_closures"]);
    assert_error(loaded.clone().with_closures(&build(&"years")), ErrorKind::InvalidSetting, &["years"]);
    let outputs = |model: &TransformedTargetModel<FittedPipeline<Ages, FittedPipeline<MeanModel>>>| {
        Ok(model.clone().with_closures(&build(&"age"))?.predict(flats().x())?.to_vec())
    };
    assert_stored("fn-step", tuned.best_model(), outputs);
    assert_eq!(loaded.with_closures(&build(&"age"))?.predict(flats().x())?, tuned.predict(flats().x())?);
    Ok(())
}

#[test]
fn the_usual_functions_are_saved_whole_and_others_take_their_closures_back() -> Result<()> {
    let usual = TransformedTarget::new(MeanBaseline, f64::ln_1p, f64::exp_m1).fit(&quantities())?;
    assert_stored("ln-1p-target", &usual, regression);

    let settings = TransformedTarget::new(MeanBaseline, f64::sqrt, |y| y * y);
    let fitted = settings.fit(&quantities())?;
    let loaded: TransformedTargetModel<MeanModel> = reloaded(&fitted);
    assert_error(regression(&loaded), ErrorKind::InvalidSetting, &["with_closures"]);
    assert_eq!(regression(&loaded.with_closures(&settings)?)?, regression(&fitted)?);

    let root = Elementwise::new(f64::sqrt);
    let loaded: Elementwise = reloaded(&root);
    assert_error(loaded.transform(&column([4.0])), ErrorKind::InvalidSetting, &["with_closures"]);
    assert_eq!(loaded.with_closures(&root)?.transform(&column([4.0]))?, column([2.0]));
    Ok(())
}

#[test]
fn an_optional_step_is_stored_and_its_width_checked() -> Result<()> {
    type Loaded<Step> = FittedPipeline<Option<Step>, FittedPipeline<LinearModel>>;
    let settings = |root: bool| Pipeline::new(root.then(|| Elementwise::new(f64::sqrt))).then(Ridge::new(1.0));
    for root in [false, true] {
        let fitted = settings(root).fit(&quantities())?;
        let loaded: Loaded<Elementwise> = reloaded(&fitted);
        assert_error(loaded.clone().with_closures(&settings(!root)), ErrorKind::InvalidSetting, &["optional step"]);
        assert_eq!(regression(&loaded.with_closures(&settings(root))?)?, regression(&fitted)?);
    }

    let mut stored = serde_json::json!(settings(false).fit(&quantities())?);
    stored["v1"]["step"] = serde_json::json!(Pca::new(2).fit(&quantities())?);
    assert!(serde_json::from_value::<Loaded<FittedPca>>(stored).unwrap_err().to_string().contains("gives 2 columns"));
    Ok(())
}
