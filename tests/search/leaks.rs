use foldwise::ndarray::{Array2, Axis};
use foldwise::prelude::*;

use crate::common::{Noise, assert_error};

type Table = Dataset<Array2<f64>, bool>;

fn noise() -> Result<Table> {
    Dataset::new(Noise(1).matrix(30, 8), (0..30).map(|row| row % 2 == 0))
}

fn search() -> BoxedEstimator<Array2<f64>, bool> {
    GridSearch::new([1, 3], |&k| KnnClassifier::new(k), StratifiedKFold::new(3), Accuracy).boxed()
}

#[test]
fn a_search_after_a_step_that_learns_from_targets_is_refused_alone_and_in_outer_folds() -> Result<()> {
    let pipeline = Pipeline::new(SelectKBest::anova(2)).then(StandardScaler::new()).then(search());
    let words = ["step 3 (GridSearch)", "step 1 (SelectKBest) has learned from the targets", "move it inside"];
    assert_error(pipeline.fit(&noise()?), ErrorKind::Leak, &words);
    assert_error(cross_val_score(&pipeline, &noise()?, KFold::new(3), Accuracy), ErrorKind::Leak, &words);
    Ok(())
}

#[test]
fn such_a_step_is_seen_through_wrappers_joins_and_inner_pipelines() -> Result<()> {
    let (select, scale) = (SelectKBest::anova(2), StandardScaler::new());
    let pipelines = [
        Pipeline::new(IgnoreWeights(select)).then(search()).boxed(),
        Pipeline::new(Join::new(select, scale)).then(search()).boxed(),
        Pipeline::new(Join::new(scale, select)).then(search()).boxed(),
        Pipeline::new(Pipeline::new(select).then(scale)).then(search()).boxed(),
        Pipeline::new(Pipeline::new(scale).then(select)).then(search()).boxed(),
    ];
    for pipeline in pipelines {
        assert_error(pipeline.fit(&noise()?), ErrorKind::Leak, &["step 1"]);
    }

    let towns = Dataset::new((0..30).map(|row| row % 7).collect::<Vec<u8>>(), noise()?.y().to_vec())?;
    let encoded = Pipeline::new(TargetEncoder::classification()).then(search());
    assert_error(encoded.fit(&towns), ErrorKind::Leak, &["TargetEncoder"]);
    Ok(())
}

#[test]
fn a_threshold_is_tuned_around_such_a_step_but_not_after_it() -> Result<()> {
    let (select, folds) = (Pipeline::new(SelectKBest::anova(2)), StratifiedKFold::new(3));
    let after = select.clone().then(ThresholdTuner::new(KnnClassifier::new(5), true, folds, Accuracy));
    assert_error(after.fit(&noise()?), ErrorKind::Leak, &["SelectKBest"]);
    ThresholdTuner::new(select.then(KnnClassifier::new(5)), true, folds, Accuracy).fit(&noise()?).map(drop)
}

#[test]
fn other_steps_may_come_before_a_search_and_early_stopping_may_follow_any() -> Result<()> {
    let data = noise()?;
    let scaled = Pipeline::new(IgnoreWeights(StandardScaler::new())).then(search());
    assert_eq!(cross_val_score(&scaled, &data, KFold::new(3), Accuracy)?.values().len(), 3);

    struct StopsEarly;
    impl Estimator<Array2<f64>, bool> for StopsEarly {
        type Model = <KnnClassifier as Estimator<Array2<f64>, bool>>::Model;
        fn fit(&self, train: &Table) -> Result<Self::Model> {
            KnnClassifier::new(1).fit(&train.cut(HoldOut::new(0.2))?.0)
        }
    }
    assert_eq!(Pipeline::new(SelectKBest::anova(2)).then(StopsEarly).fit(&data)?.predict(data.x())?.len(), 30);
    Ok(())
}

/// Keeps the 20 columns that covary most with the class, and declares nothing.
#[derive(Clone, Copy)]
struct Covarying;
struct Kept(Vec<usize>);

impl Transformer<Array2<f64>, bool> for Covarying {
    type Fitted = Kept;

    fn fit(&self, train: &Table) -> Result<Kept> {
        let signs: foldwise::ndarray::Array1<f64> = train.y().iter().map(|&y| if y { 1.0 } else { -1.0 }).collect();
        let covariances = signs.dot(train.x());
        let mut columns: Vec<usize> = (0..covariances.len()).collect();
        columns.sort_by(|&a, &b| covariances[b].abs().total_cmp(&covariances[a].abs()));
        Ok(Kept(columns[..20].to_vec()))
    }
}

impl Transform<Array2<f64>> for Kept {
    type Output = Array2<f64>;

    fn transform(&self, x: &Array2<f64>) -> Result<Array2<f64>> {
        Ok(x.select(Axis(1), &self.0))
    }
}

/// The same, with its own `fit_transform`.
struct ByHand;

impl Transformer<Array2<f64>, bool> for ByHand {
    type Fitted = Kept;

    fn fit(&self, train: &Table) -> Result<Kept> {
        Covarying.fit(train)
    }

    fn fit_transform(&self, train: &Table) -> Result<(Kept, Table)> {
        let kept = self.fit(train)?;
        let output = train.with_x(kept.transform(train.x())?)?;
        Ok((kept, output))
    }
}

type Route<'a> = &'a dyn Fn(&Table) -> Result<f64>;

fn wide_noise(seed: u64) -> Table {
    Dataset::new(Noise(seed).matrix(40, 300), (0..40).map(|row| row % 2 == 0)).unwrap()
}

fn accuracy(data: &Table) -> Result<f64> {
    Ok(cross_val_score(&KnnClassifier::new(3), data, StratifiedKFold::new(2), Accuracy)?.mean())
}

/// Runs every way of putting the step before a score, on several sets of noise. None that selects on all the
/// rows may give one, and those that are sound must be accepted, and score chance.
fn assert_no_route_beats_chance<T, Fitted>(step: fn() -> T)
where
    T: Transformer<Array2<f64>, bool, Fitted = Fitted> + Send + 'static,
    Fitted: Transform<Array2<f64>, Output = Array2<f64>> + Send + Sync + 'static,
{
    let boxed = move || step().boxed_step();
    let leaks: [Route<'_>; 10] = [
        &|data| accuracy(&step().fit_transform(data)?.1),
        &|data| accuracy(&step().fit(data)?.transform_dataset(data)?),
        &|data| accuracy(&data.with_x(step().fit(data)?.transform(data.x())?)?),
        &|data| accuracy(&boxed().fit(data)?.transform_dataset(data)?),
        &|data| accuracy(&StandardScaler::new().fit_transform(&Some(boxed()).fit_transform(data)?.1)?.1),
        &|data| accuracy(&Join::new(boxed(), boxed()).fit(data)?.transform_dataset(data)?),
        &|data| accuracy(&step().fit(&data.select(&[0, 1, 2, 3])?)?.transform_dataset(data)?),
        &|data| {
            accuracy(&Pipeline::new(boxed()).then(MostFrequentBaseline).fit(data)?.first().transform_dataset(data)?)
        },
        &|data| train_test_split(step().fit_transform(data)?.1, HoldOut::new(0.5)).map(|_| 1.0),
        &|data| Pipeline::new(boxed()).then(search()).fit(data).map(|_| 1.0),
    ];
    for (index, route) in leaks.iter().enumerate() {
        assert_eq!(route(&wide_noise(0)).map_err(|error| error.kind()), Err(ErrorKind::Leak), "route {index}");
    }

    let inside = Pipeline::new(boxed()).then(KnnClassifier::new(3));
    let sound: [Route<'_>; 3] = [
        &|data| Ok(cross_val_score(&inside, data, StratifiedKFold::new(2), Accuracy)?.mean()),
        &|data| accuracy(data).and_then(|_| accuracy(&step().fit(&wide_noise(99))?.transform_dataset(data)?)),
        &|data| {
            let (first, second) = data.cut(HoldOut::new(0.5).stratified())?;
            accuracy(&step().fit(&first)?.transform_dataset(&second)?)
        },
    ];
    for route in sound {
        let mean = (0..12).map(|seed| route(&wide_noise(seed)).unwrap()).sum::<f64>() / 12.0;
        assert!((0.4..0.6).contains(&mean), "{mean}");
    }
}

#[test]
fn on_noise_no_route_through_a_supervised_step_beats_chance() {
    assert_no_route_beats_chance(|| Covarying);
    assert_no_route_beats_chance(|| ByHand);
    assert_no_route_beats_chance(|| SelectKBest::anova(20));
}

#[test]
fn looking_at_the_targets_or_fitting_a_model_bars_no_later_step() -> Result<()> {
    let data = wide_noise(0);
    Pipeline::new(Covarying).then(KnnClassifier::new(1)).fit(&data)?;
    accuracy(&data.with_x(data.x() * 2.0)?)?;
    assert_eq!(data.y().len(), 40);
    let scaled = StandardScaler::new().fit(&data)?.transform_dataset(&data)?;
    assert_eq!(accuracy(&scaled)?, accuracy(&StandardScaler::new().fit_transform(&data)?.1)?);
    Ok(())
}

#[test]
fn target_encodings_cannot_be_scored_on_the_rows_that_they_came_from() -> Result<()> {
    let towns = Dataset::new((0..40).map(|row| row % 7).collect::<Vec<u8>>(), wide_noise(0).y().to_vec())?;
    let (fitted_on, others) = towns.cut(HoldOut::new(0.5).stratified())?;
    let encoder = TargetEncoder::classification().fit(&fitted_on)?;
    assert_error(accuracy(&encoder.transform_dataset(&fitted_on)?), ErrorKind::Leak, &["TargetEncoder"]);
    let model = KnnClassifier::new(1).fit(&encoder.transform_dataset(&fitted_on)?)?;
    let tested = |data| TestSet::new(encoder.transform_dataset(data)?).evaluate(&model);
    assert_error(tested(&towns), ErrorKind::Leak, &["TargetEncoder"]);
    assert_eq!(tested(&others)?.truth().len(), 20);
    accuracy(&encoder.transform_dataset(&others)?).map(drop)
}

#[test]
fn rebalanced_rows_cannot_be_held_out() -> Result<()> {
    let data = wide_noise(0).with_y((0..40).map(|row| row % 5 == 0))?;
    let words = |step| [step, "move it inside"];
    let oversampled = Pipeline::new(RandomOverSampler::new()).then(search());
    assert_error(oversampled.fit(&data), ErrorKind::Leak, &words("RandomOverSampler"));
    let tuner = ThresholdTuner::new(KnnClassifier::new(5), true, StratifiedKFold::new(3), F1::of(true));
    assert_error(
        Pipeline::new(BalancedWeights::new()).then(tuner).fit(&data),
        ErrorKind::Leak,
        &words("BalancedWeights"),
    );
    let fewer = RandomUnderSampler::new().fit_transform(&data)?.1;
    assert_error(accuracy(&fewer), ErrorKind::Leak, &words("RandomUnderSampler"));
    Ok(())
}

#[test]
fn a_closure_that_looks_across_rows_is_refused_whatever_it_makes() -> Result<()> {
    #[derive(Clone)]
    struct Sale {
        town: u8,
        price: f64,
    }
    fn town_mean(sales: &[Sale], sale: &Sale) -> f64 {
        let prices: Vec<f64> = sales.iter().filter(|other| other.town == sale.town).map(|other| other.price).collect();
        prices.iter().sum::<f64>() / prices.len() as f64
    }
    let mut noise = Noise(3);
    let sales: Vec<Sale> = (0..30).map(|row| Sale { town: row % 10, price: noise.normal() }).collect();
    let data = Dataset::new(sales.clone(), sales.iter().map(|sale| sale.price))?;
    let score = |step: BoxedStep<Vec<Sale>, f64, Array2<f64>>| {
        cross_val_score(&Pipeline::new(step).then(Ridge::new(1.0)), &data, KFold::new(3), Mse)
    };
    let by_row = |value: fn(&[Sale], usize) -> f64| {
        FnStep::new(move |sales: &Vec<Sale>| crate::common::column((0..sales.len()).map(|row| value(sales, row))))
            .boxed_step()
    };
    let as_structs = |price: fn(&[Sale], &Sale) -> f64| {
        let step = FnStep::new(move |sales: &Vec<Sale>| {
            sales.iter().map(|sale| Sale { price: price(sales, sale), ..*sale }).collect::<Vec<_>>()
        });
        Pipeline::new(step).then(Columns::new().numeric("price", |sale: &Sale| sale.price)).boxed_step()
    };
    let leaks = [
        by_row(|sales, row| town_mean(sales, &sales[row])),
        by_row(|sales, row| sales[row.saturating_sub(1)].price + sales[(row + 1).min(sales.len() - 1)].price),
        // Only the rows of one town, neither first nor last, are filled with the mean.
        by_row(|sales, row| match sales[row].town {
            4 => sales.iter().map(|sale| sale.price).sum::<f64>() / sales.len() as f64,
            town => town.into(),
        }),
        as_structs(town_mean),
    ];
    leaks.into_iter().for_each(|step| assert_error(score(step), ErrorKind::Leak, &["FnStep", "own input row"]));
    assert_eq!(score(as_structs(|_, sale| sale.town.into()))?, score(by_row(|sales, row| sales[row].town.into()))?);
    Ok(())
}

#[test]
fn a_closure_that_looks_across_rows_is_refused_when_it_makes_a_table_or_labels() -> Result<()> {
    let prices = Noise(5).matrix(30, 1).into_raw_vec_and_offset().0;
    let table = foldwise::data::Table::new([("price", Column::numbers(prices.clone()))])?;
    let with_feature = |feature: fn(&[f64], usize) -> f64| {
        let step = FnStep::fallible(move |table: &foldwise::data::Table| {
            let prices = table.column("price")?.as_numbers().unwrap_or_default();
            table.with("feature", Column::numbers((0..prices.len()).map(|row| feature(prices, row))))
        });
        let model = Pipeline::new(step).then(TableEncoder::new()).then(Ridge::new(1.0));
        cross_val_score(&model, &Dataset::new(table.clone(), prices.clone())?, KFold::new(3), Mse)
    };
    assert_error(with_feature(|prices, row| prices[row.saturating_sub(1)]), ErrorKind::Leak, &["own input row"]);
    with_feature(|prices, row| prices[row].abs())?;

    let data = Dataset::new(prices.clone(), prices.clone())?;
    let encoders = || {
        let target = TargetEncoder::regression().boxed_step();
        [OneHotEncoder::new().boxed_step(), OrdinalEncoder::new().boxed_step(), target]
    };
    let with_label = |label: fn(&[f64], usize) -> char, encoder| {
        let step = FnStep::new(move |prices: &Vec<f64>| Vec::from_iter((0..prices.len()).map(|it| label(prices, it))));
        cross_val_score(&Pipeline::new(step).then(encoder).then(Ridge::new(1.0)), &data, KFold::new(3), Mse)
    };
    for encoder in encoders() {
        let rises = |prices: &[f64], row: usize| if prices[row] > prices[row.saturating_sub(1)] { 'u' } else { 'd' };
        assert_error(with_label(rises, encoder), ErrorKind::Leak, &["own input row"]);
    }
    for encoder in encoders() {
        with_label(|prices, row| if prices[row] > 0.0 { 'u' } else { 'd' }, encoder)?;
    }
    Ok(())
}

#[test]
fn a_closure_may_make_categories_that_half_the_rows_lack() -> Result<()> {
    let step = FnStep::fallible(|rows: &Vec<u8>| Columns::new().categorical("level", |it: &u8| it).transform(rows));
    assert_eq!(step.transform_dataset(&Dataset::new(vec![1, 2, 3, 4], 0..4)?)?.x().n_columns(), 1);
    Ok(())
}
