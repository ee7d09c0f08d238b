//! The adapter, against LightGBM's Python package and foldwise's own rules.

use std::collections::BTreeMap;
use std::fmt::Debug;

use foldwise::datasets::{diabetes, iris};
use foldwise::ndarray::Array2;
use foldwise::prelude::*;
use foldwise::rand::RngExt;
use foldwise_lightgbm::LightGbm;

fn penguins(target: &str) -> Table {
    Table::read_csv("../../examples/data/penguins.csv").and_then(|table| table.without_gaps_in([target])).unwrap()
}

fn with<T>(model: LightGbm<T>, parameters: impl IntoIterator<Item = (impl AsRef<str>, impl ToString)>) -> LightGbm<T> {
    parameters.into_iter().fold(model, |model, (name, value)| model.set(name.as_ref(), value.to_string()))
}

#[track_caller]
fn assert_error<T: Debug>(result: Result<T>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}

#[test]
fn fold_scores_equal_those_of_the_python_package() -> Result<()> {
    fn scores<Y: Target>(
        model: impl Estimator<Table, Y>,
        mut data: Dataset<Table, Y>,
        is_weighted: bool,
        scorer: impl Scorer<Y>,
    ) -> Result<Scores> {
        let rows = 0..data.len();
        if is_weighted {
            data = data.with_weights(rows.clone().map(|row| 0.5 + (row % 4) as f64))?;
        }
        cross_val_score(&model, &data, PredefinedSplit::new(rows.map(|row| row % 3)), scorer)
    }
    type Case = (String, bool, BTreeMap<String, String>, Vec<f64>);
    for (target, is_weighted, set, expected) in
        serde_json::from_str::<Vec<Case>>(include_str!("reference.json")).unwrap()
    {
        let table = penguins(&target);
        let scores = match target.as_str() {
            "body_mass_g" => scores(with(LightGbm::regressor(30), &set), table.regression(&target)?, is_weighted, Mse),
            _ => scores(with(LightGbm::classifier(30), &set), table.classification(&target)?, is_weighted, LogLoss),
        }?;
        let agree = scores.values().iter().zip(&expected).all(|(ours, theirs)| (ours - theirs).abs() <= 1e-9 * theirs);
        assert!(agree, "{target} with {set:?}: {:?}, not {expected:?}", scores.values());
    }
    Ok(())
}

#[test]
fn it_passes_the_checker() -> Result<()> {
    let small = LightGbm::regressor(20).leaves(4);
    let candidates = [
        small.clone(),
        LightGbm::regressor(9).leaves(4),
        small.clone().set("max_bin", 8),
        small.clone().set("boosting", "dart").set("skip_drop", 0),
        small.set("boosting", "rf").set("feature_fraction", 0.5),
    ];
    let reports = [
        Checker::new().estimators(&candidates, &diabetes().select(&Vec::from_iter(0..100))?)?,
        check_estimator(&LightGbm::classifier(10), &iris())?,
        check_estimator(&LightGbm::classifier(10), &penguins("sex").classification("sex")?)?,
    ];
    for check in [Check::Growth, Check::Weights, Check::AcrossCandidates, Check::Determinism] {
        assert!(reports.iter().all(|report| report.passed(check)), "{check:?}");
    }
    Ok(())
}

#[test]
fn candidates_that_share_bins_or_resume_score_as_they_do_alone() -> Result<()> {
    let (data, folds) = (diabetes(), KFold::new(3));
    let build = |&(bins, leaf_rows): &(usize, usize), rounds| {
        LightGbm::regressor(rounds)
            .set("max_bin", bins)
            .min_leaf_rows(leaf_rows)
            .set("subsample", 0.8)
            .set("subsample_freq", 2)
    };
    let candidates = [(255, 140), (255, 5), (4, 5), (255, 20), (4, 20)];
    let tuned = GridSearch::with_budget(candidates, 45, build, folds, Mse).fit_without_refit(&data)?;
    let alone = |candidate| cross_val_score(&build(candidate, 45), &data, folds, Mse);
    assert_eq!(tuned.best_scores().values(), alone(tuned.best_params())?.values());

    let tuned = GridSearch::new(candidates, |it| build(it, 45), folds, Mse).fit_without_refit(&data)?;
    for (candidate, row) in candidates.iter().zip(tuned.table().rows()) {
        assert_eq!(row.scores().unwrap().values(), alone(candidate)?.values());
    }
    Ok(())
}

#[test]
fn early_stopping_finds_nothing_in_noise() -> Result<()> {
    const DATA_SETS: u64 = 300;
    let boosting = LightGbm::classifier(100).leaves(4).min_leaf_rows(5);
    let stopped = EarlyStopping::new(boosting, HoldOut::new(0.2).stratified(), RocAuc::of(true)).patience(10);
    let mut total = 0.0;
    for seed in 0..DATA_SETS {
        let mut random = Dataset::new(vec![()], [()])?.with_seed(seed).rng();
        let x = Array2::from_shape_fn((200, 4), |_| random.random_range(0.0..1.0));
        let data = Dataset::new(x, (0..200).map(|row| row % 2 == 0))?;
        total += cross_val_score(&stopped, &data, StratifiedKFold::new(3), RocAuc::of(true))?.mean();
    }
    let mean = total / DATA_SETS as f64;
    println!("mean AUC {mean:.4}");
    assert!((mean - 0.5).abs() < 0.01, "{mean}");
    Ok(())
}

#[test]
fn columns_match_by_name_and_a_new_category_is_a_gap() -> Result<()> {
    let data = penguins("body_mass_g").regression("body_mass_g")?;
    let (model, x) = (LightGbm::regressor(20).fit(&data)?, data.x());
    let reordered = x.without(["species"])?.with("species", x.column("species")?.clone())?;
    assert_eq!(model.predict(&reordered)?, model.predict(x)?);

    let with_species = |column| model.predict(&x.with("species", column)?);
    let gaps = with_species(Column::numbers(vec![f64::NAN; data.len()]))?;
    assert_eq!(with_species(Column::categories(vec!["Emperor"; data.len()]))?, gaps);
    assert_ne!(model.predict(x)?, gaps);
    assert_error(with_species(Column::numbers(0..data.len())), ErrorKind::InvalidData, "\"species\" holds numbers");
    Ok(())
}

#[test]
fn one_class_one_row_and_no_test_rows_get_answers() -> Result<()> {
    for rows in [1, 50] {
        let data = iris().select(&Vec::from_iter(0..rows))?;
        let model = LightGbm::classifier(3).leaves(100_000).fit(&data)?;
        assert_eq!(model.predict_proba(data.x())?.of(&data.y()[0]).to_vec(), vec![1.0; rows]);
        assert!(model.predict(&Array2::<f64>::zeros((0, 4)))?.is_empty());
    }
    Ok(())
}

#[test]
fn a_fit_can_be_stopped() {
    let run = CrossValidation::new(KFold::new(2)).time_budget(std::time::Duration::from_millis(50));
    assert_error(run.score(&LightGbm::regressor(usize::MAX), &diabetes(), Mse), ErrorKind::Stopped, "");
}

#[test]
fn bad_input_is_refused() -> Result<()> {
    let data = diabetes();
    for (name, value, words) in [
        ("num_leafs", "7", "no parameter \"num_leafs\"; the nearest is \"num_leaf\""),
        ("max_leaves", "1", "`num_leaves` is \"1\""),
        ("eta", "NaN", "a number above 0"),
        ("objective", "l2 num_machines=2", "without spaces"),
        ("objective", "binary", "no objective for numbers"),
        ("monotone_constraints", "1,0", "each of the 10 columns"),
        ("early_stopping_rounds", "5", "`EarlyStopping`"),
        ("boosting", "rf", "needs bagging"),
    ] {
        assert_error(LightGbm::regressor(2).set(name, value).fit(&data), ErrorKind::InvalidSetting, words);
    }
    let (model, invalid) = (LightGbm::regressor(2), ErrorKind::InvalidData);
    let shifted = |by: f64| data.with_y(data.y().iter().map(|y| y + by));
    assert_error(model.fit(&shifted(1e12)?), invalid, "`TransformedTarget`");
    assert_error(model.clone().set("objective", "poisson").fit(&shifted(-100.0)?), invalid, "row 1");
    assert_error(model.fit(&data)?.predict(iris().x()), invalid, "4 columns");
    assert_error(model.fit(&data)?.predict(&(data.x() / 0.0)), invalid, "inf");
    assert_error(
        LightGbm::classifier(2).set("objective", "binary").fit(&iris()),
        ErrorKind::InvalidSetting,
        "3 classes",
    );
    Ok(())
}

/// LightGBM writes past the test harness, so those that would make it speak run in a process of their own.
#[test]
fn it_prints_nothing() {
    let mut tests = std::process::Command::new(std::env::current_exe().unwrap());
    let output = tests.args(["bad_input", "one_class", "fold_scores"]).output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(printed.contains("3 passed") && !printed.contains("[LightGBM]"), "{printed}");
}

#[cfg(feature = "serde")]
#[test]
fn a_model_is_saved_and_a_damaged_file_is_refused() -> Result<()> {
    const FIXTURE: &str = "tests/stored-v1.json";
    let load = |file: &str| serde_json::from_str::<foldwise_lightgbm::LightGbmClassifierModel<String>>(file);
    let data = penguins("island").classification("island")?;
    let model = LightGbm::classifier(2).leaves(3).fit(&data)?;
    let file = serde_json::to_string(&model).unwrap();
    assert_eq!(load(&file).unwrap().predict_proba(data.x())?, model.predict_proba(data.x())?);

    // Every later release must open this file. It is written only on request, and never replaced.
    if std::env::var_os("ADD_FIXTURES").is_some() && !std::path::Path::new(FIXTURE).exists() {
        std::fs::write(FIXTURE, &file).unwrap();
    }
    let earlier = load(&std::fs::read_to_string(FIXTURE).unwrap()).unwrap().predict_proba(data.x())?;
    assert!((&earlier.values() - &model.predict_proba(data.x())?.values()).abs().iter().all(|&gap| gap < 1e-9));

    for (part, damage) in [("tree_sizes=", "tree_sizes=9"), ("\"Biscoe\",", ""), ("\"numbers\",", "")] {
        let damaged = file.replacen(part, damage, 1);
        assert!(load(&damaged).is_err(), "{part}");
    }
    Ok(())
}
