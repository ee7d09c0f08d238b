use std::sync::Mutex;

use foldwise::prelude::*;

use crate::common::{Noise, assert_close, assert_error};
use crate::simulation::{Task, draw, true_score};
use crate::{Echo, Spy, bounds, mean};

fn methods() -> [GeneralizationInterval; 3] {
    [GeneralizationInterval::new(), GeneralizationInterval::corrected_t(6), GeneralizationInterval::nested(3, 2)]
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
fn the_default_follows_its_formula() {
    let data = losses(41);
    let (interval, fits) = observe(GeneralizationInterval::new(), &data);
    assert_eq!((interval.fits(), fits.len()), (210, 210));
    for pass in fits[..50].chunks(10) {
        assert_eq!(pass.iter().map(|fit| without(data.x(), fit).len()).sum::<usize>(), 41);
    }
    let rows_of = |fits: &[Vec<f64>]| without(data.x(), &without(data.x(), &fits.concat()));
    let (estimate, mut squares) = (mean(data.x()), 0.0);
    for halving in fits[50..].chunks(10) {
        assert_eq!(rows_of(halving).len(), 40);
        let [a, b] = [&halving[..5], &halving[5..]].map(|half| mean(&rows_of(half)));
        squares += ((a - b) * (estimate / a.midpoint(b)).min(1.0)).powi(2);
    }
    // SciPy's t at 1 / (1/16 + 1/40) degrees of freedom, and at 1 / (1/16 + 1/14) for the long tail.
    let expected = [-2.1909569081434808, 2.3349920304162732]
        .map(|t: f64| estimate * (t * (squares / 64.0).sqrt() / estimate).exp());
    assert_close(&bounds(Ok(interval.clone())), &expected, 1e-9);
    assert!(interval.covers().ends_with("averaged over training sets of 36 rows"));
}

#[test]
fn the_corrected_t_follows_its_formula() {
    let data = losses(40);
    let (interval, fits) = observe(GeneralizationInterval::corrected_t(25), &data);
    let scores: Vec<f64> = fits.iter().map(|fit| mean(&without(data.x(), fit))).collect();
    let variance = scores.iter().map(|score| (score - mean(&scores)).powi(2)).sum::<f64>() / 24.0;
    // Ten splits test as many rows as there are, so the t has 9 degrees of freedom.
    let step = 2.262157162798205 * (variance * (1.0 / 10.0 + 1.0 / 9.0)).sqrt() / mean(&scores);
    assert_close(&bounds(Ok(interval)), &[-step, step].map(|step| mean(&scores) * step.exp()), 1e-9);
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
    // SciPy's t at 23 degrees of freedom, and at 25 / 3 for the long tail.
    let expected = [-2.0686576104190486, 2.290046725095809].map(|t: f64| estimate * (t * error / estimate).exp());
    assert_close(&bounds(Ok(interval)), &expected, 1e-9);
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
fn bounds_stay_inside_the_metrics_range() {
    let hits = Dataset::new((0..40).map(|row| row % 10 > 0).collect::<Vec<_>>(), [true; 40]).unwrap();
    let one_error = Dataset::new((0..40).map(|row| f64::from(row == 0)).collect::<Vec<_>>(), [0.0; 40]).unwrap();
    for method in methods().map(|method| method.level(0.9999)) {
        let [low, high] = bounds(method.run(&Echo, &hits, Accuracy));
        assert!((0.0..0.7).contains(&low) && (0.98..=1.0).contains(&high), "{low} {high}");
        assert!(method.run(&Echo, &one_error, Mse).unwrap().low() >= 0.0);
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
fn folds_are_stratified_unasked_even_where_groups_mix_the_classes() {
    let y: Vec<bool> = (0..120).map(|row| row % 12 == 0).collect();
    let data = Dataset::new(y.clone(), y).unwrap();
    let positives = Mutex::new(Vec::new());
    let spy = Spy(|train: &Dataset<_, bool>| positives.lock().unwrap().push(train.y().iter().filter(|&&y| y).count()));
    for data in [data.clone(), data.with_groups((0..120).map(|row| row / 4)).unwrap()] {
        positives.lock().unwrap().clear();
        let interval = GeneralizationInterval::new().jobs(1).run(&spy, &data, F1::of(true));
        assert_eq!(positives.lock().unwrap()[..50], [9; 50]);
        assert!(!positives.lock().unwrap().contains(&0));
        assert_eq!(bounds(interval), bounds(wilson_interval(10, 10, 0.95)));
    }
}

#[test]
fn data_with_times_is_tested_forward_on_its_later_half() {
    let data = losses(80).with_times((0..80).rev()).unwrap();
    let (interval, fits) = observe(GeneralizationInterval::new(), &data);
    assert_eq!(fits.iter().map(Vec::len).collect::<Vec<_>>(), (40..80).step_by(2).collect::<Vec<_>>());
    assert!(fits.iter().all(|fit| fit[..] == data.x()[80 - fit.len()..]));
    assert_close(&[interval.estimate()], &[mean(&data.x()[..40])], 1e-12);

    let panel =
        losses(80).with_times((0..80).map(|row| row / 2)).unwrap().with_groups((0..80).map(|row| row % 2)).unwrap();
    assert!(generalization_interval(&Echo, &panel, Mae).unwrap_err().to_string().contains("::forward("));
    let forward = |folds| GeneralizationInterval::forward(TimeSeriesSplit::new(folds).across_groups());
    assert_eq!(forward(7).run(&Echo, &panel, Mae).unwrap().fits(), 7);
    assert_error(forward(1).run(&Echo, &panel, Mae), ErrorKind::InvalidSetting, &["one forward fold"]);
}

#[test]
fn a_comparison_of_estimators_is_the_difference_of_their_estimates() {
    let data = draw::<f64>(40, &mut Noise(3));
    for method in [GeneralizationInterval::new(), GeneralizationInterval::corrected_t(9)] {
        let line = method.run(&LinearRegression::new(), &data, R2).unwrap();
        let flat = method.run(&MeanBaseline, &data, R2).unwrap();
        let comparison = method.compare(&LinearRegression::new(), &MeanBaseline, &data, R2).unwrap();
        assert_close(&[comparison.difference()], &[line.estimate() - flat.estimate()], 1e-12);
        assert!(comparison.p_value() < 0.01 && comparison.interval(0.95).unwrap().fits() == 2 * line.fits());
    }
    assert_eq!(compare_estimators(&MeanBaseline, &MeanBaseline, &data, Mse).unwrap().p_value(), 1.0);
    let nested = GeneralizationInterval::nested(3, 2).compare(&MeanBaseline, &MeanBaseline, &data, Mse);
    assert_error(nested, ErrorKind::Unsupported, &["one model"]);
}

#[test]
fn bad_requests_are_refused() {
    let (data, timed) = (losses(20), losses(20).with_times(0..20).unwrap());
    for method in &methods()[1..] {
        assert_error(method.run(&Echo, &timed, Mae), ErrorKind::Unsupported, &["times", "ignoring_time"]);
    }
    for method in methods() {
        assert_eq!(
            bounds(method.clone().ignoring_time().run(&Echo, &timed, Mae)),
            bounds(method.run(&Echo, &data, Mae))
        );
        assert_error(method.run(&Echo, &losses(5), Mae), ErrorKind::InvalidData, &["at least", "has 5"]);
        assert_error(method.level(1.0).run(&Echo, &data, Mae), ErrorKind::InvalidSetting, &["level = 1"]);
    }
    assert_eq!(methods().map(|method| method.run(&Echo, &data, Pooled(Mae)).is_ok()), [true, true, false]);
    for size in [0, usize::MAX] {
        let nested = GeneralizationInterval::nested;
        for method in [GeneralizationInterval::corrected_t(size), nested(size, 2), nested(3, size)] {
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
