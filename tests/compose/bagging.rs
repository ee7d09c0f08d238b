//! Bagging, forests and what they predict out of the bag.

use std::collections::BTreeSet;

use foldwise::datasets::{diabetes, iris};
use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;

use crate::common::{Noise, assert_close, assert_error, column};
use crate::descent::{Data, Descent, data};

/// Row numbers as the one feature, and their squares as the target.
fn numbered(rows: u8) -> Data {
    Dataset::new(column((0..rows).map(f64::from)), (0..rows).map(|row| f64::from(row).powi(2))).unwrap()
}

/// Remembers its bag, and predicts the bag's mean target.
fn bag_keeper() -> impl Estimator<Array2<f64>, f64, Model = Bag> + Send {
    struct Keeper;
    impl Estimator<Array2<f64>, f64> for Keeper {
        type Model = Bag;
        fn fit(&self, train: &Data) -> Result<Bag> {
            Ok(Bag(train.x().iter().map(|&row| row as usize).collect(), MeanBaseline.fit(train)?.mean()))
        }
    }
    Keeper
}

#[derive(Debug)]
struct Bag(Vec<usize>, f64);

impl Model<Array2<f64>, f64> for Bag {
    fn predict(&self, x: &Array2<f64>) -> Result<Array1<f64>> {
        Ok(Array1::from_elem(x.nrows(), self.1))
    }
}

fn mean<'a>(bags: impl Iterator<Item = &'a Bag>) -> f64 {
    Array1::from_iter(bags.map(|bag| bag.1)).mean().unwrap()
}

#[test]
fn it_draws_whole_groups_and_predicts_each_row_from_the_bags_that_missed_it() -> Result<()> {
    let data = numbered(24).with_groups((0..24).map(|row| row % 8))?;
    let (model, out_of_bag) = Bagging::new(bag_keeper(), 30).fit_with_out_of_bag(&data)?;
    for Bag(rows, _) in model.members() {
        let copies = |row| rows.iter().filter(|&&it| it == row).count();
        assert!(rows.len() == 24 && (0..16).all(|row| copies(row) == copies(row + 8)));
    }
    assert!(BTreeSet::from_iter(model.members().iter().map(|bag| &bag.0)).len() > 25);
    assert_close(&model.predict(&column([0.0]))?, &[mean(model.members().iter())], 1e-12);

    assert_eq!(out_of_bag.rows(), Vec::from_iter(0..24));
    let by_hand = (0..24).map(|row| mean(model.members().iter().filter(|bag| !bag.0.contains(&row))));
    assert_close(out_of_bag.predictions().labels()?, &Vec::from_iter(by_hand), 1e-12);
    Ok(())
}

#[test]
fn out_of_bag_predictions_that_would_leak_or_be_none_are_refused() -> Result<()> {
    let bagging = Bagging::new(bag_keeper(), 5);
    assert_error(bagging.fit_with_out_of_bag(&numbered(9).with_times(0..9)?), ErrorKind::Leak, &["times"]);
    assert_error(bagging.fit_with_out_of_bag(&numbered(1)), ErrorKind::InvalidData, &["no bag missed"]);
    let (_, selected) = SelectKBest::regression(2).fit_transform(&data(1))?;
    assert_error(bagging.fit_with_out_of_bag(&selected), ErrorKind::Leak, &["SelectKBest"]);
    assert_error(bagging.members(0).fit(&numbered(9)), ErrorKind::InvalidSetting, &["count of 0"]);
    assert_error(bagging.members(usize::MAX).fit(&numbered(9)), ErrorKind::TooLarge, &["members"]);
    assert_error(bagging.fit(&numbered(2).with_weights([1.0, 2.0])?), ErrorKind::Unsupported, &["member 1", "weights"]);
    Ok(())
}

#[test]
fn a_class_that_some_bags_lack_keeps_its_column_and_labels_alone_are_votes() -> Result<()> {
    let data = Dataset::new(column((0..9).map(f64::from)), ["a", "c", "c", "c", "c", "c", "c", "c", "b"])?;
    let first_label = FnEstimator::new(
        |train: &Dataset<Array2<f64>, &'static str>| Ok(train.y()[0]),
        |&label, x: &Array2<f64>| Ok(Array1::from_elem(x.nrows(), label)),
    );
    let votes = Bagging::new(first_label, 40).fit(&data)?;
    let share = votes.members().iter().filter(|member| *member.inner() == "a").count() as f64 / 40.0;
    assert!(share > 0.3 && share < 1.0);
    assert_close(votes.predict_proba(&column([0.0]))?.values(), &[share, 0.0, 1.0 - share], 1e-12);

    let trees = Bagging::new(TreeClassifier::new(), 40).fit(&data)?;
    let knowing = trees.members().iter().filter(|tree| tree.classes().contains(&"b")).count() as f64;
    assert_close(&trees.predict_proba(&column([8.0]))?.of(&"b"), &[knowing / 40.0], 1e-12);
    Ok(())
}

fn with_gaps_and_weights<Y>(data: Dataset<Array2<f64>, Y>) -> Dataset<Array2<f64>, Y> {
    let mut noise = Noise(3);
    let x = data.x().mapv(|value| if noise.below(10) == 0 { f64::NAN } else { value });
    data.with_x(x).unwrap().with_weights((0..data.len()).map(|row| (row % 4) as f64)).unwrap()
}

#[test]
fn a_forest_is_the_bagging_of_its_trees_on_any_number_of_threads() -> Result<()> {
    let (classes, numbers) = (with_gaps_and_weights(iris()), with_gaps_and_weights(diabetes()));
    let on = |threads| {
        let fit = || (ForestClassifier::new(20).fit(&classes), ForestRegressor::new(9).max_depth(4).fit(&numbers));
        let (classifier, regressor) =
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(fit);
        (classifier.unwrap(), regressor.unwrap())
    };
    let forests = on(1);
    assert_eq!(forests, on(3));
    assert_eq!(forests.0, Bagging::new(TreeClassifier::new().columns_per_split(2), 20).fit(&classes)?);
    let bagged = Bagging::new(TreeRegressor::new().max_depth(4).columns_per_split(10), 9).fit(&numbers)?;
    assert_close(&forests.1.predict(numbers.x())?, &bagged.predict(numbers.x())?, 1e-12);
    let shares = forests.0.feature_importances();
    assert!(shares[2] + shares[3] > 0.6 && (shares.iter().sum::<f64>() - 1.0).abs() < 1e-12);
    Ok(())
}

#[test]
fn each_passes_the_checker() -> Result<()> {
    let few = with_gaps_and_weights(iris().select(&Vec::from_iter((0..150).step_by(4)))?);
    let forests = [(2, 1), (5, 1), (3, 3)].map(|(trees, by)| ForestClassifier::new(trees).columns_per_split(by));
    let reports = [
        Checker::new().estimators(&forests, &few)?,
        check_estimator(&ForestRegressor::new(3).max_depth(2).columns_per_split(3).boxed(), &data(1))?,
        check_estimator(&Bagging::new(Ridge::new(1.0), 4).boxed(), &data(1).with_groups((0..40).map(|row| row / 2))?)?,
    ];
    for check in [Check::Growth, Check::Weights, Check::AcrossCandidates] {
        assert!(reports.iter().all(|report| report.passed(check)), "{check:?}");
    }
    Ok(())
}

#[test]
fn one_bagging_a_fold_serves_every_count_of_the_same_estimator() -> Result<()> {
    let spy = Descent::new(1);
    let build = |&(members, rounds): &(usize, usize)| Bagging::new(spy.with(0.1, rounds), members);
    GridSearch::new([(3, 1), (7, 1), (5, 2)], build, KFold::new(2), Mse).fit_without_refit(&data(1))?;
    assert_eq!(spy.grown(), 2 * (7 + 5 * 2));
    Ok(())
}
