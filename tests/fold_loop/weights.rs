use std::sync::atomic::AtomicUsize;

use foldwise::prelude::*;

use crate::common::*;
use crate::spies::{Table, *};

fn weighted() -> Table {
    Dataset::new(column([0.0, 1.0, 2.0, 3.0]), [0.0, 10.0, 0.0, 10.0])
        .unwrap()
        .with_weights([9.0, 1.0, 9.0, 1.0])
        .unwrap()
}

#[test]
fn weights_reach_the_score_from_every_entry_point() -> Result<()> {
    let (data, folds) = (weighted(), KFold::new(2).in_order());
    let scores = cross_val_score(&MeanBaseline, &data, folds, Mse)?;
    let held_out = CrossValidation::new(&folds).training_scores().run(&MeanBaseline, &data)?;
    let tuned = GridSearch::new([()], |()| MeanBaseline, &folds, Mse).fit(&data)?;
    let (train, test) = train_test_split(data.clone(), HoldOut::new(0.5).in_order())?;
    let all = [
        scores.mean(),
        scores.weighted_mean(),
        cross_val_score(&MeanBaseline, &data, folds, Pooled(Mse))?.mean(),
        held_out.fold_scores(Mse)?.mean(),
        held_out.training_scores(Mse)?.mean(),
        held_out.score(Mse)?,
        tuned.best_scores().mean(),
        test.evaluate(&MeanBaseline.fit(&train)?)?.score(Mse)?,
    ];
    assert_close(&all, &[9.0; 8], 1e-14);
    assert!(scores.is_weighted() && !cross_val_score(&MeanBaseline, &counting_rows(4), folds, Mse)?.is_weighted());
    assert!(scores.to_string().starts_with("weighted ") && tuned.table().to_string().contains("weighted "));
    Ok(())
}

#[test]
fn whatever_would_ignore_weights_is_refused_by_name() {
    let (data, count, folds) = (weighted(), AtomicUsize::new(0), KFold::new(2).in_order());
    let unaware = || fits(|_| Ok(1.0));
    let refused = |result: Result<()>, place| assert_error(result, ErrorKind::Unsupported, &[place, "IgnoreWeights"]);
    refused(cross_val_score(&unaware(), &data, folds, Mse).map(drop), "Fits");
    refused(CrossValidation::new(&folds).keep_models().run(&unaware(), &data).map(drop), "Fits");
    refused(GridSearch::new([()], |()| unaware(), &folds, Mse).fit(&data).map(drop), "Fits");
    let last = Pipeline::new(StandardScaler::new()).then(unaware());
    refused(cross_val_score(&last, &data, folds, Mse).map(drop), "step 2 (Fits)");
    refused(last.fit(&data).map(drop), "step 2 (Fits)");
    let first = Pipeline::new(Shift { by: 1.0, fits: &count }).then(MeanBaseline);
    refused(cross_val_score(&first, &data, folds, Mse).map(drop), "step 1 (Shift)");
}

#[test]
fn opting_out_hides_the_weights_from_that_step_alone() -> Result<()> {
    let (data, count, folds) = (weighted(), AtomicUsize::new(0), KFold::new(2).in_order());
    // The unweighted mean is 5, and is 5 off either way.
    assert_close(cross_val_score(&IgnoreWeights(MeanBaseline), &data, folds, Mse)?.values(), &[25.0; 2], 1e-14);
    let pipeline = Pipeline::new(IgnoreWeights(Shift { by: 1.0, fits: &count })).then(MeanBaseline);
    assert_close(cross_val_score(&pipeline, &data, folds, Mse)?.values(), &[9.0; 2], 1e-14);
    Ok(())
}

#[test]
fn a_scaler_keeps_its_weights_before_a_model_that_ignores_them() -> Result<()> {
    let mut noise = Noise(3);
    let data =
        Dataset::new(noise.matrix(30, 2), noise.matrix(30, 1))?.with_weights((0..30).map(|_| noise.uniform()))?;
    let pipeline = Pipeline::new(StandardScaler::new()).then(IgnoreWeights(Ridge::new(20.0)));
    let plain = cross_val_predict(&Plain(pipeline.clone()), &data, KFold::new(3))?;
    assert_close(&cross_val_predict(&pipeline, &data, KFold::new(3))?, &plain, 1e-9);
    Ok(())
}

#[test]
fn the_most_frequent_class_goes_by_weight_and_drops_weightless_classes() -> Result<()> {
    let data = Dataset::new(vec![(); 4], ['a', 'a', 'b', 'c'])?.with_weights([0.5, 0.5, 3.0, 0.0])?;
    let model = MostFrequentBaseline.fit(&data)?;
    assert_eq!((*model.class(), model.predict_proba(data.x())?.classes()), ('b', &['a', 'b'][..]));
    assert_eq!(*MostFrequentBaseline.fit(&Dataset::new(vec![(); 2], ['z', 'y'])?)?.class(), 'y');
    assert_error(MostFrequentBaseline.fit(&data.select(&[3])?), ErrorKind::InvalidData, &["weight 0"]);
    Ok(())
}

#[test]
fn steps_that_ignore_weights_still_share_work_and_match_the_plain_loop() -> Result<()> {
    let mut noise = Noise(4);
    let data =
        Dataset::new(noise.matrix(30, 2), noise.matrix(30, 1))?.with_weights((0..30).map(|_| noise.uniform()))?;
    let scaled = Pipeline::new(IgnoreWeights(StandardScaler::new())).then(Ridge::new(20.0));
    let plain = cross_val_predict(&Plain(scaled.clone()), &data, KFold::new(3))?;
    assert_close(&cross_val_predict(&scaled, &data, KFold::new(3))?, &plain, 1e-9);

    let (first, second) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let build = |&by: &f64| {
        let steps = Pipeline::new(Shift { by: 1.0, fits: &first }).then(Shift { by, fits: &second });
        Pipeline::new(IgnoreWeights(steps)).then(MeanBaseline)
    };
    let tuned = GridSearch::new([1.0, 2.0], build, KFold::new(3), Mse).fit_without_refit(&data)?;
    assert_eq!((first.into_inner(), second.into_inner()), (3, 2 * 3));
    assert_eq!(tuned.best_scores(), &cross_val_score(&MeanBaseline, &data, KFold::new(3), Mse)?);
    Ok(())
}
