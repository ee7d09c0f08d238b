//! Regression metrics at the edges of their domains, and of floating point.

use foldwise::ErrorKind::{InvalidData, Undefined};
use foldwise::prelude::*;

use crate::common::{Noise, assert_close, assert_error};
use crate::scorers;

#[test]
fn r2_is_undefined_unless_the_truth_varies() -> Result<()> {
    assert_error(R2.compute(&[0.1; 3], &[0.1, 0.2, 0.3]), Undefined, &["constant at 0.1", "`Mse`"]);
    assert_error(R2.compute(&[1.0], &[1.0]), Undefined, &["single row", "`Mse`"]);
    assert_error(ExplainedVariance.compute(&[[1.0, 2.0], [3.0, 2.0]], &[[0.0; 2]; 2]), Undefined, &["output 1"]);
    assert_eq!(R2.zero_division(0.0).compute(&[0.1; 3], &[0.1, 0.2, 0.3])?, 0.0);
    Ok(())
}

#[test]
fn a_value_outside_the_domain_is_named_with_its_row() {
    assert_error(Mape.compute(&[1.0, 0.0], &[1.0, 2.0]), Undefined, &["row 1", "true 0", "`Mae`"]);
    assert_error(Msle.compute(&[1.0, 2.0], &[1.0, -1.0]), Undefined, &["row 1", "predicted as -1"]);
    assert_error(PoissonDeviance.compute(&[-1.0], &[1.0]), Undefined, &["row 0", "true -1"]);
    assert_error(PoissonDeviance.compute(&[0.0], &[0.0]), Undefined, &["predicted as 0"]);
    assert_error(GammaDeviance.compute(&[0.0], &[1.0]), Undefined, &["true 0"]);
}

#[test]
fn scores_follow_the_unit_from_tiny_to_huge() -> Result<()> {
    for unit in [1e-300, 1e-160, 1e-9, 1e160, 1e300] {
        let (truth, predicted) = ([0.0, 20.0 * unit], [unit, 27.0 * unit]);
        assert_close([&Rmse.compute(&truth, &predicted)?], [&(5.0 * unit)], 1e-14);
        assert_close([&Mae.compute(&truth, &predicted)?], [&(4.0 * unit)], 1e-14);
        assert_close([&R2.compute(&truth, &predicted)?], [&0.75], 1e-14);
        assert_close([&ExplainedVariance.compute(&truth, &predicted)?], [&0.91], 1e-14);
    }
    assert_error(Mse.compute(&[1e200], &[0.0]), InvalidData, &["overflows", "rescale"]);
    Ok(())
}

#[test]
fn r2_keeps_its_digits_on_timestamps() -> Result<()> {
    // The variance is 14/9, and the mean squared error 1/3.
    let (truth, predicted) = ([0.0, 1.0, 3.0].map(|y| 1.7e15 + y), [0.0, 1.0, 2.0].map(|p| 1.7e15 + p));
    assert_close([&R2.compute(&truth, &predicted)?], [&(11.0 / 14.0)], 1e-14);
    Ok(())
}

#[test]
fn deviances_keep_their_digits_for_close_and_for_distant_values() -> Result<()> {
    // By the series of the logarithm, with d = 1e-6: d² - d³/3 times the prediction, and d² - 2d³/3.
    assert_close([&PoissonDeviance.compute(&[1_000_001.0], &[1e6])?], [&(1e-6 - 1e-12 / 3.0)], 1e-9);
    assert_close([&GammaDeviance.compute(&[1_000_001.0], &[1e6])?], [&(1e-12 - 2e-18 / 3.0)], 1e-9);
    assert_close([&GammaDeviance.compute(&[1e-300], &[1e300])?], [&(1200.0 * 10f64.ln() - 2.0)], 1e-14);
    Ok(())
}

#[test]
fn f32_is_scored_in_f64() -> Result<()> {
    let (truth, predicted) = ([0.1_f32, 3e30, 7.0], [0.3_f32, 2.0, 5.5]);
    for (narrow, wide) in scorers::of_quantities().iter().zip(scorers::of_quantities()) {
        assert_eq!(
            narrow.compute(&truth, &predicted)?,
            wide.compute(&truth.map(f64::from), &predicted.map(f64::from))?
        );
    }
    Ok(())
}

#[test]
fn each_goal_prefers_close_predictions_to_distant_ones() -> Result<()> {
    for scorer in scorers::of_quantities() {
        let rises = scorer.compute(&[1.0, 5.0], &[1.1, 4.9])? > scorer.compute(&[1.0, 5.0], &[4.0, 2.0])?;
        assert_eq!(rises, scorer.goal() == Goal::Maximize, "{}", scorer.name());
    }
    Ok(())
}

#[test]
fn every_row_counts_once_whatever_the_length() -> Result<()> {
    for rows in [1, 16, 17, 24, 4095, 4096, 4097, 8192, 8193, 20_001] {
        let truth: Vec<f64> = (1..=rows).map(f64::from).collect();
        let zeros = vec![0.0; truth.len()];
        assert_eq!(Mae.compute(&truth, &zeros)?, f64::from(rows + 1) / 2.0);
        assert_eq!(Mae.compute_weighted(&truth, &zeros, &truth)?, f64::from(2 * rows + 1) / 3.0);
    }
    Ok(())
}

#[test]
fn a_long_sum_does_not_drift() -> Result<()> {
    // Adding these one by one is off by 1e-11.
    assert_close([&Mae.compute(&vec![0.1; 1_000_000], &vec![0.0; 1_000_000])?], [&0.1], 1e-14);
    Ok(())
}

#[test]
fn thread_count_changes_no_bit() {
    let mut noise = Noise(1);
    let (truth, predicted): (Vec<f64>, Vec<f64>) = (0..300_000).map(|_| (noise.uniform(), noise.uniform())).collect();
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Mse.compute(&truth, &predicted).unwrap())
    });
    assert_eq!(one, three);
}

#[test]
fn zero_division_stands_in_for_the_constant_output_alone() -> Result<()> {
    let (truth, predicted) = ([[7.0, 0.0], [7.0, 4.0]], [[6.0, 1.0], [7.0, 5.0]]);
    assert_eq!(R2.zero_division(0.0).compute(&truth, &predicted)?, (0.0 + 0.75) / 2.0);
    assert_eq!(ExplainedVariance.zero_division(0.5).compute(&truth, &predicted)?, (0.5 + 1.0) / 2.0);
    for faulty in [[f64::NAN, 1.0], [6.0, f64::NAN]] {
        assert_error(R2.zero_division(0.0).compute(&truth, &[faulty; 2]), InvalidData, &["is NaN"]);
    }
    Ok(())
}
