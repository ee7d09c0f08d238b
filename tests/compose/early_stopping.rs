//! Choosing the count on rows of the training side.

use foldwise::prelude::*;

use crate::common::assert_error;
use crate::descent::{Boxed, DISGUISES, Descent, data};

fn stopped(model: Boxed) -> EarlyStopping<Boxed, HoldOut, Mse> {
    EarlyStopping::new(model, HoldOut::new(0.25), Mse).patience(3)
}

#[test]
fn it_chooses_what_plain_fits_of_each_count_would() -> Result<()> {
    let data = data(2);
    let (learning, stopping) = data.cut(HoldOut::new(0.25))?;
    for disguise in DISGUISES {
        let spy = Descent::new(500);
        let model = stopped(disguise(spy.clone())).fit(&data)?;
        let rounds = model.rounds();
        assert!(rounds > 1 && rounds < 400);
        assert_eq!((spy.grown(), model.scores().len()), (rounds + 3, rounds + 3));
        for (count, &score) in (1..).zip(model.scores()) {
            let predicted = disguise(Descent::new(count)).fit(&learning)?.predict(stopping.x())?;
            assert_eq!(score, Mse.compute(stopping.y(), &predicted.to_vec())?);
            assert!(score >= model.scores()[rounds - 1]);
        }

        let plain = disguise(Descent::new(rounds));
        assert_eq!(model.predict(data.x())?, plain.fit(&learning)?.predict(data.x())?);
        let refitted = stopped(disguise(spy)).refit().fit(&data)?;
        assert_eq!(refitted.predict(data.x())?, plain.fit(&data)?.predict(data.x())?);
    }
    Ok(())
}

#[test]
fn it_passes_the_checker_and_ends_at_the_models_own_count() -> Result<()> {
    let short = stopped(Descent::new(2).boxed());
    assert_eq!(short.fit(&data(2))?.scores().len(), 2);
    check_estimator(&short.refit(), &data(2)).map(drop)
}

#[test]
fn the_stopping_rows_obey_groups_and_time() -> Result<()> {
    let timed = data(2).with_times(0..40)?;
    assert_error(stopped(Descent::new(9).boxed()).fit(&timed), ErrorKind::Leak, &["stopping rows", "HoldOut::latest"]);
    EarlyStopping::new(Descent::new(9), HoldOut::latest(0.25), Mse).fit(&timed)?;

    let grouped = data(2).with_groups((0..40).map(|row| row % 8))?;
    let rows = HoldOut::new(0.25).split(&data(2))?;
    assert_error(EarlyStopping::new(Descent::new(9), rows, Mse).fit(&grouped), ErrorKind::Leak, &["group"]);
    Ok(())
}

#[test]
fn bad_input_is_refused_with_its_place() -> Result<()> {
    let data = data(2);
    assert_error(stopped(MeanBaseline.boxed()).fit(&data), ErrorKind::Unsupported, &["MeanBaseline", "`Grow`"]);
    assert_error(stopped(Descent::new(0).boxed()).fit(&data), ErrorKind::InvalidSetting, &["count of 0"]);
    assert_error(stopped(Descent::new(9).boxed()).patience(0).fit(&data), ErrorKind::InvalidSetting, &["patience"]);
    let weighted = data.clone().with_weights([2.0; 40])?;
    assert_error(stopped(Descent::new(9).boxed()).fit(&weighted), ErrorKind::Unsupported, &["weights"]);

    let row = data.cut(HoldOut::new(0.25))?.1.row_number(4).unwrap();
    for (bad, disguise) in [f64::NAN, f64::INFINITY].into_iter().zip(DISGUISES) {
        let mut x = data.x().clone();
        x[[row, 3]] = bad;
        let error = stopped(disguise(Descent::new(9))).fit(&data.with_x(x)?).unwrap_err();
        assert!(error.row() == Some(row) && error.to_string().contains("stopping rows"), "{error}");
    }
    Ok(())
}
