use foldwise::prelude::*;

use crate::common::{assert_close, assert_error};
use crate::{mean, stored};

fn gap(first: &[f64], second: &[f64]) -> f64 {
    mean(first) - mean(second)
}

#[test]
fn exact_p_values_with_rounded_ties_match_scipy() {
    let samples = |name: &str| ["first", "second"].map(|side| stored::<Vec<f64>>(&format!("/{name}/{side}")));
    let ([a, b], [c, d]) = (samples("two_sample"), samples("paired"));
    let tests =
        [("two_sample", two_sample_permutation_test(&a, &b, gap)), ("paired", paired_permutation_test(&c, &d, gap))];
    for (name, test) in tests {
        let test = test.unwrap();
        assert!(test.is_exact());
        assert_close(
            &[test.p_less(), test.p_greater(), test.p_value()],
            &stored::<[f64; 3]>(&format!("/{name}/p")),
            1e-14,
        );
    }
}

#[test]
fn an_exact_test_tries_each_arrangement_once() {
    let bits: Vec<f64> = (0..7).map(|bit| f64::from(1 << bit)).collect();
    let in_first = [true, false, true, false, false, true, false];
    let test = Resampling::new().strata([0, 0, 0, 0, 1, 1, 1]).permutation_test(&bits, in_first, |a, _| a.iter().sum());
    let mut sums: Vec<u32> = test.unwrap().permuted_values().iter().map(|&sum| sum as u32).collect();
    sums.sort_unstable();
    let allowed = |sum: &u32| (sum & 15).count_ones() == 2 && (sum >> 4).count_ones() == 1;
    assert_eq!(sums, (0..128).filter(allowed).collect::<Vec<_>>());
}

#[test]
fn random_draws_count_the_observed_arrangement_and_approach_the_exact_value() {
    let values: Vec<f64> = (0..100).map(f64::from).collect();
    let test = Resampling::new().draws(99).permutation_test(&values, (0..100).map(|row| row >= 50), |a, b| gap(a, b));
    let test = test.unwrap();
    assert_eq!((test.p_greater(), test.p_less(), test.is_exact()), (0.01, 1.0, false));
    assert_eq!(test.to_string(), "statistic 50.000, two-sided p = 0.020 (99 random permutations)");
    let (first, second) = ([3.0, 1.0, 4.0, 1.0, 5.0, 9.0, 2.0, 6.0, 5.0, 3.0, 5.0], [3.0; 11]);
    let p_value =
        |draws| Resampling::new().draws(draws).paired_permutation_test(&first, &second, gap).unwrap().p_greater();
    assert!((p_value(2047) - p_value(2048)).abs() < 0.02);
}

#[test]
fn groups_change_sides_whole_or_keep_their_rows() {
    let data = Dataset::new(vec![(); 8], (0..8).map(f64::from)).unwrap().with_groups([0, 0, 0, 1, 2, 2, 3, 3]).unwrap();
    let run = |in_first: [u8; 8]| {
        let in_first = in_first.map(|side| side == 1);
        Resampling::new().permutation_test(&data, in_first, |a, b| gap(a.y(), b.y())).unwrap().to_string()
    };
    assert!(run([1, 1, 1, 1, 0, 0, 0, 0]).contains("all 6 permutations of whole groups"));
    assert!(run([1, 0, 0, 1, 1, 0, 0, 1]).contains("all 12 permutations within groups"));
    let by_subject = Resampling::new().groups([0, 0, 1, 1]).paired_permutation_test(&[2.0; 4], &[1.0; 4], gap);
    assert_eq!(by_subject.unwrap().p_greater(), 0.25);
}

#[test]
fn one_row_that_changes_sides_changes_only_its_own_groups_swaps() {
    let values: Vec<f64> = (0..40).map(f64::from).collect();
    let by_group = Resampling::new().groups((0..40).map(|row| row / 4));
    let test = by_group.permutation_test(&values, (0..40).map(|row| row > 20), |a, b| gap(a, b)).unwrap();
    // The 9 other groups have 126 arrangements, and the mixed one has 4.
    assert_eq!((test.permuted_values().len(), test.p_greater()), (504, 1.0 / 504.0));
}

#[test]
fn ties_follow_the_rounding_of_the_data() {
    let tenths = [[4.0, 7.0, 4.0, 5.0, 5.0, 6.0], [1.0, 5.0, 1.0, 5.0, 1.0, 4.0]];
    let exact = two_sample_permutation_test(&tenths[0], &tenths[1], gap).unwrap().p_value();
    assert!((exact - 0.0736).abs() < 5e-5);
    for offset in [0.0, 1013.0, 1.7e9] {
        let [a, b] = tenths.map(|sample| sample.map(|tenths| offset + tenths / 10.0));
        assert_eq!(two_sample_permutation_test(&a, &b, gap).unwrap().p_value(), exact, "{offset}");
    }
    for offset in [0.0, 1013.0] {
        let [a, b] = tenths.map(|sample| sample.map(|tenths| (offset + tenths / 10.0) as f32));
        let narrow = |a: &[f32], b: &[f32]| f64::from(a.iter().sum::<f32>() / 6.0 - b.iter().sum::<f32>() / 6.0);
        let wide = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(&a, &b)| f64::from(a) - f64::from(b)).sum();
        assert_eq!(two_sample_permutation_test(&a, &b, narrow).unwrap().p_value(), exact, "{offset}");
        assert_eq!(two_sample_permutation_test(&a, &b, wide).unwrap().p_value(), exact, "{offset}");
    }
}

#[test]
fn an_outlier_makes_no_ties_of_small_differences() {
    assert_eq!(two_sample_permutation_test(&[1e9, 3.0, 4.0], &[0.0, 1.0, 2.0], gap).unwrap().p_greater(), 0.05);
}

#[test]
fn an_infinite_statistic_takes_its_place_in_the_order() {
    let variance = |sample: &[f64]| sample.iter().map(|value| (value - mean(sample)).powi(2)).sum::<f64>() / 4.0;
    let welch = |a: &[f64], b: &[f64]| gap(a, b) / ((variance(a) + variance(b)) / 5.0).sqrt();
    let p_value = |a, b| two_sample_permutation_test(a, b, welch).unwrap().p_value();
    assert_eq!(p_value(&[1.0, 1.0, 1.0, 1.0, 0.0], &[0.0, 0.0, 0.0, 0.0, 1.0]), 52.0 / 252.0);
    assert_eq!(p_value(&[1.0; 5], &[0.0; 5]), 2.0 / 252.0);
}

#[test]
fn equal_values_give_a_p_value_of_one() {
    assert_eq!(two_sample_permutation_test(&[0.1; 3], &[0.1; 4], |a, b| a[0] - b[0]).unwrap().p_value(), 1.0);
}

#[test]
fn bad_samples_are_refused() {
    assert_error(two_sample_permutation_test(&[], &[1.0], gap), ErrorKind::InvalidData, &["both samples"]);
    assert_error(paired_permutation_test(&[], &[], gap), ErrorKind::InvalidData, &["both samples"]);
    assert_error(paired_permutation_test(&[1.0], &[1.0, 2.0], gap), ErrorKind::InvalidData, &["2 values"]);
    let logarithm = two_sample_permutation_test(&[2.0], &[1.0], |a, b| gap(a, b).ln());
    assert_error(logarithm, ErrorKind::Undefined, &["permutation 2 of 2", "NaN"]);
    let timed = Dataset::new(vec![(); 2], [1, 2]).unwrap().with_times([1, 2]).unwrap();
    assert_error(
        Resampling::new().permutation_test(&timed, [true, false], |_, _| 0.0),
        ErrorKind::Unsupported,
        &["times"],
    );
}
