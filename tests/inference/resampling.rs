use foldwise::prelude::*;

use crate::common::{Noise, assert_close, assert_error, read_csv};
use crate::{bounds, mean, stored};

fn minimum_variance_weight(returns: &[(f64, f64)]) -> f64 {
    let (x, y): (Vec<f64>, Vec<f64>) = returns.iter().copied().unzip();
    let covariance =
        |a: &[f64], b: &[f64]| mean(&a.iter().zip(b).map(|(a, b)| a * b).collect::<Vec<_>>()) - mean(a) * mean(b);
    (covariance(&y, &y) - covariance(&x, &y)) / (covariance(&x, &x) + covariance(&y, &y) - 2.0 * covariance(&x, &y))
}

#[test]
fn the_portfolio_weight_has_the_textbook_errors() {
    let returns: Vec<(f64, f64)> = read_csv("tests/data/portfolio.csv");
    let left_out = jackknife(&returns, |sample| minimum_variance_weight(sample)).unwrap();
    assert!((left_out.estimate() - 0.5758).abs() < 5e-5);
    assert!((left_out.standard_error() - 0.092739).abs() < 5e-7);
    assert!((left_out.bias() - 0.002452).abs() < 5e-7);
    assert_eq!(left_out.to_string(), "0.576 (standard error 0.093, bias 0.00245; jackknife of 100 rows)");
    let draws = Resampling::new().draws(1000).bootstrap(&returns, |sample| minimum_variance_weight(sample)).unwrap();
    assert!((draws.standard_error() - 0.09).abs() < 0.005);
}

#[test]
fn intervals_of_a_skewed_statistic_match_scipy() {
    let values: Vec<f64> = stored("/bootstrap/values");
    let variance =
        |sample: &Vec<f64>| sample.iter().map(|x| x * x).sum::<f64>() / sample.len() as f64 - mean(sample).powi(2);
    let draws = Resampling::new().draws(50_000).bootstrap(&values, variance).unwrap();
    // The Monte Carlo error of 50,000 draws is under 1% of the upper bound.
    assert_close(&bounds(draws.percentile(0.9)), &stored::<[f64; 2]>("/bootstrap/percentile"), 0.015);
    assert_close(&bounds(draws.basic(0.9)), &stored::<[f64; 2]>("/bootstrap/basic"), 0.015);
    assert_close(&bounds(draws.bca(0.9)), &stored::<[f64; 2]>("/bootstrap/bca"), 0.015);
    assert_close(&[draws.standard_error()], &[stored("/bootstrap/standard_error")], 0.015);
    // The plug-in variance is too low by one part in n.
    assert_close(&[draws.bias()], &[-draws.estimate() / 30.0], 0.15);
}

#[test]
fn the_bca_of_many_rows_still_corrects_for_skew() {
    let mut values = vec![0.0; 1200];
    values[..6].copy_from_slice(&[1.0, 2.1, 3.3, 4.6, 6.0, 19.5]);
    let draws = Resampling::new().draws(1500).bootstrap(&values, |sample| sample.iter().sum()).unwrap();
    let (bca, percentile) = (bounds(draws.bca(0.8)), bounds(draws.percentile(0.8)));
    // The acceleration is 0.136, which moves the upper end from the 0.90 quantile to about the 0.96.
    let share = draws.values().partition_point(|&value| value < bca[1]) as f64 / 1500.0;
    assert!((0.945..0.98).contains(&share) && bca[0] > percentile[0], "{share}");
}

#[test]
fn a_dataset_with_groups_is_resampled_by_group() {
    let y = [1.0, 4.0, 9.0].repeat(4);
    let data = Dataset::new(vec![(); 12], y.clone()).unwrap().with_groups((0..12).map(|row| row % 3)).unwrap();
    let expected = (49.0f64 / 9.0).sqrt();
    assert_close(&[jackknife(&data, |sample| mean(sample.y())).unwrap().standard_error()], &[expected], 1e-14);
    let named = Resampling::new().groups((0..12).map(|row| row % 3)).jackknife(&y, |sample| mean(sample));
    assert_close(&[named.unwrap().standard_error()], &[expected], 1e-14);
    let ones = |sample: &Dataset<_, f64>| sample.y().iter().filter(|&&y| y == 1.0).count() as f64;
    let mut counts = Resampling::new().draws(300).bootstrap(&data, ones).unwrap().values().to_vec();
    counts.dedup();
    assert_eq!(counts, [0.0, 4.0, 8.0, 12.0]);
}

#[test]
fn rows_of_weight_zero_count_as_removed() {
    let data = Dataset::new(vec![(); 4], [2.0, 1e9, 4.0, 9.0]).unwrap().with_weights([1.0, 0.0, 1.0, 1.0]).unwrap();
    let left_out = jackknife(&data, |sample| MeanBaseline.fit(sample).unwrap().mean()).unwrap();
    assert_eq!(left_out.values(), [6.5, 5.5, 3.0]);
}

#[test]
fn strata_keep_their_sizes() {
    let values = vec![0.0, 100.0, 2.0, 104.0, 4.0];
    let by_size = Resampling::new().draws(200).strata(values.iter().map(|&value| value > 50.0));
    let large = by_size.bootstrap(&values, |sample| sample.iter().filter(|&&value| value > 50.0).count() as f64);
    assert_eq!(large.unwrap().values(), [2.0; 200]);
    // The difference of two means has variance 8/2 + 4/3.
    let gap = |sample: &Vec<f64>| {
        let (large, small): (Vec<f64>, Vec<f64>) = sample.iter().partition(|&&value| value > 50.0);
        mean(&large) - mean(&small)
    };
    assert_close(&[by_size.jackknife(&values, gap).unwrap().standard_error()], &[(16.0f64 / 3.0).sqrt()], 1e-14);
}

#[test]
fn blocks_follow_time_and_keep_each_time_whole() {
    let times: Vec<i64> = (0..24).map(|row| row * 5 % 12).collect();
    let data = Dataset::new(vec![(); 24], times.clone()).unwrap().with_times(times).unwrap();
    assert_error(bootstrap(&data, |_| 0.0), ErrorKind::Unsupported, &["blocks", "ignoring_time"]);
    assert_error(jackknife(&data, |_| 0.0), ErrorKind::Unsupported, &["blocks"]);
    assert!(Resampling::new().ignoring_time().jackknife(&data, |_| 0.0).is_ok());
    let in_blocks = |sample: &Dataset<_, i64>| {
        let block = |times: &[i64]| (0..6).all(|row| times[row] == (times[0] + row as i64 / 2) % 12);
        f64::from(sample.y().chunks(6).all(block))
    };
    assert_eq!(Resampling::new().draws(50).blocks(3).bootstrap(&data, in_blocks).unwrap().values(), [1.0; 50]);
}

#[test]
fn blocks_find_the_larger_error_of_a_correlated_series() {
    let (mut noise, mut level) = (Noise(3), 0.0);
    let mut step = |_| {
        level = 0.8 * level + noise.normal();
        level
    };
    let series: Vec<f64> = (0..2000).map(&mut step).collect();
    let (truth, by_block) = (1.0 / (1.0 - 0.8) / 2000f64.sqrt(), Resampling::new().draws(200).blocks(50));
    assert_close(&[by_block.bootstrap(&series, |sample| mean(sample)).unwrap().standard_error()], &[truth], 0.25);
    assert_close(&[by_block.jackknife(&series, |sample| mean(sample)).unwrap().standard_error()], &[truth], 0.25);
}

#[test]
fn draws_depend_on_the_seed_and_not_on_the_threads() {
    let values: Vec<f64> = (0..20).map(|row| f64::from(row).sqrt()).collect();
    let run = |settings: Resampling| settings.draws(200).bootstrap(&values, |sample| mean(sample)).unwrap();
    assert_eq!(run(Resampling::new().jobs(1)).values(), run(Resampling::new().jobs(3)).values());
    assert_ne!(run(Resampling::new()).values(), run(Resampling::new().seed(1)).values());
}

#[test]
fn results_scale_with_the_unit() {
    let run = |unit: f64| {
        let values = [1.0, 2.0, 4.0, 8.0, 3.0].map(|value| value * unit).to_vec();
        let draws = Resampling::new().draws(300).bootstrap(&values, |sample| mean(sample)).unwrap();
        let [low, high] = bounds(draws.bca(0.8));
        [low, high, draws.standard_error(), jackknife(&values, |sample| mean(sample)).unwrap().standard_error()]
            .map(|x| x / unit)
    };
    assert_close(&run(1e300), &run(1.0), 1e-12);
    assert_close(&run(1e-300), &run(1.0), 1e-12);
}

#[test]
fn zero_spread_gives_a_point_and_says_so() {
    let draws = Resampling::new().draws(99).bootstrap(&vec![0.1; 7], |sample| sample[0]).unwrap();
    assert_eq!((draws.standard_error(), draws.bias()), (0.0, 0.0));
    assert_eq!([draws.percentile(0.95), draws.basic(0.95), draws.bca(0.95)].map(bounds), [[0.1; 2]; 3]);
    assert!(draws.bca(0.95).unwrap().to_string().contains("no spread"));
}

#[test]
fn too_few_draws_for_the_level_are_refused() {
    let run = |draws| Resampling::new().draws(draws).bootstrap(&vec![1.0, 2.0, 7.0], |sample| mean(sample));
    assert!(run(39).unwrap().percentile(0.95).is_ok());
    assert_error(run(38).unwrap().percentile(0.95), ErrorKind::InvalidSetting, &["38 draws", "95%", "at least 39"]);
    for level in [0.0, 1.0, 95.0, f64::NAN] {
        assert_error(run(39).unwrap().bca(level), ErrorKind::InvalidSetting, &["between 0 and 1"]);
    }
    assert_error(run(1), ErrorKind::InvalidSetting, &["draws = 1"]);
    assert_error(run(usize::MAX), ErrorKind::TooLarge, &["fewer draws"]);
}

#[test]
fn a_statistic_that_is_not_finite_names_the_sample() {
    let values = vec![1.0, 2.0, 3.0];
    assert_error(bootstrap(&values, |_| f64::NAN), ErrorKind::Undefined, &["the whole sample", "NaN"]);
    assert_error(bootstrap(&values, |sample| 1.0 / (sample[0] - sample[1])), ErrorKind::Undefined, &["draw ", "inf"]);
    let needs_three = |sample: &Vec<f64>| sample.get(2).copied().unwrap_or(f64::NAN);
    assert_error(jackknife(&values, needs_three), ErrorKind::Undefined, &["jackknife sample 1 of 3"]);
    let draws = Resampling::new().draws(99).bootstrap(&values, needs_three).unwrap();
    assert!(draws.percentile(0.9).is_ok());
    assert_error(draws.bca(0.9), ErrorKind::Undefined, &["jackknife sample"]);
}

#[test]
fn a_few_undefined_draws_are_left_out_and_counted() {
    let values: Vec<f64> = (0..30).map(f64::from).collect();
    // A draw misses all of the lowest 6 with chance 0.8^30, or 0.12%, and all of the lowest 3 with 4%.
    let run = |lowest: f64| {
        let statistic = |sample: &Vec<f64>| match sample.iter().any(|&value| value < lowest) {
            true => Ok(mean(sample)),
            false => Err(Error::custom("the fit failed")),
        };
        Resampling::new().try_bootstrap(&values, statistic)
    };
    let draws = run(6.0).unwrap();
    assert!((4..25).contains(&draws.left_out()) && draws.values().len() + draws.left_out() == 9999);
    assert!(draws.bca(0.95).unwrap().to_string().contains(&format!("{} left out", draws.left_out())));
    assert_error(run(3.0), ErrorKind::Custom, &["of 9999 draws failed", "over 1%", "the fit failed"]);
}

#[test]
fn the_bca_of_a_minimum_starts_at_the_minimum() {
    let values: Vec<f64> = (1..=30).map(f64::from).collect();
    let [low, high] =
        bounds(bootstrap(&values, |sample| sample.iter().copied().fold(f64::MAX, f64::min)).unwrap().bca(0.95));
    assert!(low == 1.0 && high >= 2.0, "{low} {high}");
}

#[test]
fn an_offset_moves_a_bca_interval_and_no_more() {
    let run = |offset: f32| {
        let values = [0.4, 0.7, 0.4, 0.5, 0.5, 0.6, 0.1, 0.9].map(|value| offset + value).to_vec();
        let mean = |sample: &Vec<f32>| f64::from(sample.iter().sum::<f32>() / 8.0 - offset);
        [0.5, 0.6, 0.7, 0.8, 0.9].map(|level| bounds(bootstrap(&values, mean).unwrap().bca(level))).concat()
    };
    assert_close(&run(1013.0), &run(0.0), 1e-3);
}

#[test]
fn an_interval_of_few_groups_is_stretched_to_students() {
    let by_group = Resampling::new().draws(999).groups([0, 1]);
    let draws = by_group.bootstrap(&vec![3.0, 5.0], |sample| mean(sample)).unwrap();
    // The draws reach 1 to each side. SciPy's t at 1 degree of freedom is 12.706.
    let reach = 2f64.sqrt() * 12.706204736174694 / 1.959963984540054;
    assert_close(&bounds(draws.percentile(0.95)), &[4.0 - reach, 4.0 + reach], 1e-9);
}

#[test]
fn settings_that_do_not_suit_the_rows_are_refused() {
    let run = |settings: Resampling| settings.jackknife(&vec![1.0, 2.0, 3.0, 4.0], |sample| mean(sample));
    assert_error(jackknife(&Vec::<f64>::new(), |_| 0.0), ErrorKind::InvalidData, &["at least 2 rows", "has 0"]);
    assert_error(run(Resampling::new().groups([7; 4])), ErrorKind::InvalidData, &["at least 2 groups"]);
    assert_error(run(Resampling::new().groups([1, 2])), ErrorKind::InvalidData, &["4 rows", "2 values"]);
    assert_error(run(Resampling::new().groups(0u64..)), ErrorKind::InvalidData, &["endless"]);
    assert_error(run(Resampling::new().strata([1, 1, 1, 2])), ErrorKind::InvalidData, &["single row"]);
    let crossed = Resampling::new().groups([1, 1, 2, 2]).strata([1, 2, 1, 2]);
    assert_error(run(crossed), ErrorKind::InvalidSetting, &["rows 0 and 1", "two strata"]);
    for length in [0, 3, usize::MAX] {
        assert_error(run(Resampling::new().blocks(length)), ErrorKind::InvalidSetting, &["4 times"]);
    }
    assert_error(run(Resampling::new().blocks(2).groups([1, 1, 2, 2])), ErrorKind::InvalidSetting, &["groups"]);
}

#[test]
fn bca_covers_the_mean_of_skewed_values_about_as_often_as_it_says() {
    let covers = |&seed: &u64| {
        let mut noise = Noise(seed << 32);
        let values: Vec<f64> = (0..25).map(|_| noise.uniform().powi(2)).collect();
        let draws = Resampling::new().draws(199).seed(seed).bootstrap(&values, |sample| mean(sample)).unwrap();
        draws.bca(0.8).unwrap().contains(1.0 / 3.0)
    };
    let covered = (0..200).filter(covers).count();
    assert!((145..=175).contains(&covered), "{covered}");
}
