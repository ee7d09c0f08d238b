use std::sync::Mutex;

use foldwise::prelude::*;

use crate::common::{Noise, assert_close, assert_error};
use crate::simulation::{Task, draw, true_score};
use crate::{Echo, Spy, bounds, mean};

fn methods() -> [GeneralizationInterval; 3] {
    [
        GeneralizationInterval::conservative_z(3, 2),
        GeneralizationInterval::corrected_t(6),
        GeneralizationInterval::nested(3, 2),
    ]
}

/// Rows whose absolute error under [`Echo`] is their feature.
fn losses(rows: usize) -> Dataset<Vec<f64>, f64> {
    Dataset::new((0..rows).map(|row| (row * row) as f64).collect::<Vec<_>>(), vec![0.0; rows]).unwrap()
}

/// The interval, with the features of each training set in the order of the fits.
fn observe(method: GeneralizationInterval, data: &Dataset<Vec<f64>, f64>) -> (ConfidenceInterval, Vec<Vec<f64>>) {
    let seen = Mutex::new(Vec::new());
    let spy = Spy(|train: &Dataset<Vec<f64>, f64>| seen.lock().unwrap().push(train.x().clone()));
    let interval = method.jobs(1).run(&spy, data, Mae).unwrap();
    (interval, seen.into_inner().unwrap())
}

fn without(all: &[f64], some: &[f64]) -> Vec<f64> {
    all.iter().copied().filter(|value| !some.contains(value)).collect()
}

#[test]
fn the_conservative_z_follows_its_formula() {
    let data = losses(41);
    let (interval, fits) = observe(GeneralizationInterval::new(), &data);
    assert_eq!((interval.fits(), fits.len()), (210, 210));
    assert!(fits[..10].iter().all(|fit| fit.len() == 36) && fits[10..].iter().all(|fit| fit.len() == 15));
    let rows_of = |fits: &[Vec<f64>]| without(data.x(), &without(data.x(), &fits.concat()));
    let tested =
        |rows: &[f64], fits: &[Vec<f64>]| mean(&fits.iter().flat_map(|fit| without(rows, fit)).collect::<Vec<_>>());
    let mut squares = 0.0;
    for halving in fits[10..].chunks(20) {
        assert_eq!(rows_of(halving).len(), 40);
        let [a, b] = [&halving[..10], &halving[10..]].map(|half| tested(&rows_of(half), half));
        squares += (a - b).powi(2);
    }
    let expected =
        [-1.0, 1.0].map(|sign| tested(data.x(), &fits[..10]) + sign * 1.959963984540054 * (squares / 20.0).sqrt());
    assert_close(&bounds(Ok(interval.clone())), &expected, 1e-12);
    assert!(
        interval
            .to_string()
            .ends_with("210 fits)\n  covers the score on new data, averaged over training sets of 36 rows")
    );
}

#[test]
fn the_corrected_t_follows_its_formula() {
    let data = losses(40);
    let (interval, fits) = observe(GeneralizationInterval::corrected_t(25), &data);
    let scores: Vec<f64> = fits.iter().map(|fit| mean(&without(data.x(), fit))).collect();
    let variance = scores.iter().map(|score| (score - mean(&scores)).powi(2)).sum::<f64>() / 24.0;
    let margin = 2.0638985616280245 * (variance * (1.0 / 25.0 + 1.0 / 9.0)).sqrt();
    assert_close(&bounds(Ok(interval)), &[mean(&scores) - margin, mean(&scores) + margin], 1e-9);
}

#[test]
fn the_nested_interval_follows_the_published_algorithm() {
    // Refits every inner fold, and uses each row's own loss.
    struct Logged(Mutex<Vec<Vec<f64>>>);
    impl Estimator<Vec<f64>, f64> for Logged {
        type Model = MeanModel;
        fn fit(&self, train: &Dataset<Vec<f64>, f64>) -> Result<MeanModel> {
            self.0.lock().unwrap().push(train.y().to_vec());
            MeanBaseline.fit(train)
        }
    }
    let y = losses(24).x().clone();
    let (data, logged) = (Dataset::new(y.clone(), y.clone()).unwrap(), Logged(Mutex::default()));
    let interval = GeneralizationInterval::nested(4, 3).seed(3).jobs(1).run(&logged, &data, Mse).unwrap();
    let fits = logged.0.into_inner().unwrap();
    assert_eq!((interval.fits(), fits.len()), (30, 30));

    let outer_folds: Vec<Vec<f64>> = fits.iter().filter(|fit| fit.len() == 18).map(|fit| without(&y, fit)).collect();
    let errors = |train: &[f64], test: &[f64]| test.iter().map(|y| (y - mean(train)).powi(2)).collect::<Vec<_>>();
    let (mut inner, mut outer, mut a, mut b) = (vec![], vec![], vec![], vec![]);
    for folds in outer_folds.chunks(4) {
        for fold in folds {
            let rest = without(&y, fold);
            let others = folds.iter().filter(|other| *other != fold);
            let e_in = mean(&others.flat_map(|other| errors(&without(&rest, other), other)).collect::<Vec<_>>());
            let e_out = errors(&rest, fold);
            a.push((e_in - mean(&e_out)).powi(2));
            b.push(e_out.iter().map(|error| (error - mean(&e_out)).powi(2)).sum::<f64>() / 5.0 / 6.0);
            inner.push(e_in);
            outer.push(mean(&e_out));
        }
    }
    let error = (0.75 * (mean(&a) - mean(&b))).clamp(mean(&b) / 4.0, mean(&b)).sqrt();
    let estimate = mean(&inner) - 1.5 * (mean(&inner) - mean(&outer));
    assert_close(&bounds(Ok(interval)), &[-1.0, 1.0].map(|sign| estimate + sign * 1.959963984540054 * error), 1e-11);
}

#[test]
fn a_perfect_accuracy_keeps_a_margin_that_counts_groups() {
    let y: Vec<bool> = (0..60).map(|row| row % 2 == 0).collect();
    let data = Dataset::new(y.clone(), y).unwrap();
    let grouped = data.clone().with_groups((0..60).map(|row| row / 4)).unwrap();
    for method in methods() {
        assert_eq!(bounds(method.run(&Echo, &data, Accuracy)), bounds(wilson_interval(60, 60, 0.95)));
        assert_eq!(bounds(method.run(&Echo, &grouped, Accuracy)), bounds(wilson_interval(15, 15, 0.95)));
        let exact = Dataset::new(vec![1.0; 20], [1.0; 20]).unwrap();
        assert!(method.run(&Echo, &exact, Mse).unwrap().to_string().contains("no spread"));
    }
}

#[test]
fn an_accuracy_near_one_has_an_interval_that_stops_at_one() {
    let data = Dataset::new((0..40).map(|row| row % 10 > 0).collect::<Vec<_>>(), [true; 40]).unwrap();
    for method in methods() {
        assert_eq!(method.level(0.9999).run(&Echo, &data, Accuracy).unwrap().high(), 1.0);
    }
}

#[test]
fn groups_are_held_out_whole_and_weight_zero_removes_a_row() {
    let data = losses(60).with_groups((0..60).map(|row| row / 3)).unwrap();
    let padded = losses(62).with_groups((0..62).map(|row| row / 3 % 20)).unwrap();
    let padded = padded.with_weights((0..62).map(|row| f64::from(row < 60))).unwrap();
    for method in methods() {
        let (interval, fits) = observe(method.clone(), &data);
        assert!(fits.iter().all(|fit| fit.len() % 3 == 0) && interval.covers().ends_with(" groups"));
        let weighted = method.jobs(3).run(&Echo, &padded, Mae).unwrap();
        assert!(weighted.to_string().starts_with("weighted "));
        assert_close(&bounds(Ok(weighted)), &bounds(Ok(interval)), 1e-12);
    }
}

#[test]
fn strata_keep_a_class_in_every_test_side() {
    let y: Vec<bool> = (0..50).map(|row| row % 2 == 0).collect();
    let data = Dataset::new(y.clone(), y).unwrap();
    assert_error(generalization_interval(&Echo, &data, Recall::of(true)), ErrorKind::Undefined, &[".strata(data.y())"]);
    assert!(GeneralizationInterval::new().strata(data.y()).run(&Echo, &data, Recall::of(true)).is_ok());
}

#[test]
fn bad_requests_are_refused() {
    let (data, timed) = (losses(20), losses(20).with_times(0..20).unwrap());
    for method in methods() {
        assert_error(method.run(&Echo, &timed, Mae), ErrorKind::Unsupported, &["times", "ignoring_time"]);
        assert_eq!(
            bounds(method.clone().ignoring_time().run(&Echo, &timed, Mae)),
            bounds(method.run(&Echo, &data, Mae))
        );
        assert_error(method.run(&Echo, &losses(5), Mae), ErrorKind::InvalidData, &["at least", "has 5"]);
        assert_error(method.level(1.0).run(&Echo, &data, Mae), ErrorKind::InvalidSetting, &["level = 1"]);
    }
    assert_eq!(methods().map(|method| method.run(&Echo, &data, Pooled(Mae)).is_ok()), [true, false, false]);
    for size in [0, usize::MAX] {
        let (z, nested) = (GeneralizationInterval::conservative_z, GeneralizationInterval::nested);
        for method in
            [z(size, 2), z(2, size), GeneralizationInterval::corrected_t(size), nested(size, 2), nested(3, size)]
        {
            assert!(method.run(&Echo, &data, Mae).is_err());
        }
    }
}

#[test]
fn the_default_interval_covers_the_expected_score() {
    let expected = mean(
        &(0..40)
            .map(|seed| {
                let noise = &mut Noise(seed);
                true_score::<f64>(&MeanBaseline.fit(&draw::<f64>(45, noise)).unwrap(), noise)
            })
            .collect::<Vec<_>>(),
    );
    let covers = |&seed: &u64| {
        let data = draw::<f64>(50, &mut Noise(seed << 32));
        GeneralizationInterval::new().seed(seed).run(&MeanBaseline, &data, f64::scorer()).unwrap().contains(expected)
    };
    let covered = (0..60).filter(covers).count();
    assert!(covered >= 54, "{covered}");
}
