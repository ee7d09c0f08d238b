use foldwise::ndarray::Array2;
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
    let scaled = Pipeline::new(IgnoreWeights(StandardScaler::new())).then(RandomOverSampler::new()).then(search());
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
