use foldwise::prelude::*;

use crate::common::{Noise, assert_close, assert_error, column};
use crate::support::{Matrix, labels, names, output, penguins, stored};

#[test]
fn encodings_match_scikit_learn() {
    let birds = penguins();
    let data = labels().transform_dataset(&birds).unwrap();
    let sample = data.select(&(0..data.len()).step_by(9).collect::<Vec<_>>()).unwrap();
    let species = data.with_y(birds.x().iter().map(|bird| &bird.species)).unwrap();
    let gentoo = data.with_y(birds.x().iter().map(|bird| bird.species == "Gentoo")).unwrap();
    for (fitted, name) in [
        (TargetEncoder::regression().fit(&data), "target_numeric"),
        (TargetEncoder::classification().fit(&gentoo), "target_binary"),
        (TargetEncoder::classification().fit(&species), "target_multiclass"),
    ] {
        assert_close(&fitted.unwrap().transform(sample.x()).unwrap(), stored(name), 1e-12);
    }
    assert_close(&output(TargetEncoder::regression().folds(usize::MAX), &sample), stored("target_cross_fitted"), 1e-12);
    assert_eq!(names(TargetEncoder::classification(), &gentoo), ["island: true", "sex: true"]);
    assert_eq!(names(TargetEncoder::classification(), &species)[2..4], ["island: Gentoo", "sex: Adelie"]);
}

fn noisy(rows: usize) -> Dataset<Vec<usize>, f64> {
    let mut noise = Noise(2);
    Dataset::new((0..rows).map(|_| noise.below(3)).collect::<Vec<_>>(), (0..rows).map(|_| noise.normal())).unwrap()
}

/// Which training rows' encodings move with this row's target.
fn moved_by(data: &Dataset<Vec<usize>, f64>, changed: usize) -> Vec<usize> {
    let y = data.y().iter().enumerate().map(|(row, &y)| if row == changed { y + 100.0 } else { y });
    let [before, after] = [data, &data.with_y(y).unwrap()].map(|data| output(TargetEncoder::regression(), data));
    (0..data.len()).filter(|&row| before.row(row) != after.row(row)).collect()
}

#[test]
fn no_row_is_encoded_from_its_own_target_its_group_or_its_copies() {
    let grouped = noisy(24).with_groups((0..24).map(|row| row / 3)).unwrap();
    let copied = noisy(8).select(&(0..24).map(|row| row / 3).collect::<Vec<_>>()).unwrap();
    for (data, together) in [(noisy(24), 1), (grouped, 3), (copied, 3)] {
        for changed in 0..24 {
            let moved = moved_by(&data, changed);
            assert!(moved.len() >= 12 && moved.iter().all(|row| row / together != changed / together), "{moved:?}");
        }
    }
}

#[test]
fn with_times_a_row_is_encoded_from_earlier_targets_alone() {
    let time = |row: usize| (row * 7 % 12) as i64;
    let data = noisy(24).with_times((0..24).map(time)).unwrap();
    assert!(!moved_by(&data, 0).is_empty());
    for changed in 0..24 {
        assert!(moved_by(&data, changed).into_iter().all(|row| time(row) > time(changed)));
    }
}

#[test]
fn with_times_encodings_are_differences_from_the_overall_mean() {
    let data =
        Dataset::new(vec!['a', 'b', 'a', 'b'], [10.0, 20.0, 30.0, 60.0]).unwrap().with_times([1, 1, 2, 2]).unwrap();
    let (fitted, encoded) = TargetEncoder::regression().smoothing(0.0).fit_transform(&data).unwrap();
    assert_eq!(encoded.x(), column([0.0, 0.0, -5.0, 5.0]));
    assert_eq!(fitted.transform(&vec!['a', 'b', 'c']).unwrap(), column([-10.0, 10.0, 0.0]));
}

#[test]
fn rows_of_weight_zero_change_neither_the_inner_folds_nor_the_classes() {
    let classes = noisy(20).with_y((0..20).map(|row| if row < 2 { 9 } else { row % 2 })).unwrap();
    let weighted = classes.clone().with_weights((0..20).map(|row| f64::from(row >= 2))).unwrap();
    let kept: Vec<usize> = (2..20).collect();
    let expected: Matrix = output(TargetEncoder::classification(), &classes.select(&kept).unwrap());
    assert_eq!(output(TargetEncoder::classification(), &weighted).select_rows(&kept, None), expected);
}

#[test]
fn bad_settings_and_data_are_errors() {
    let (encoder, data) = (TargetEncoder::regression(), noisy(6));
    for smoothing in [-1.0, f64::NAN, f64::INFINITY] {
        assert_error(encoder.smoothing(smoothing).fit(&data), ErrorKind::InvalidSetting, &["smoothing"]);
    }
    assert_error(encoder.folds(1).fit_transform(&data), ErrorKind::InvalidSetting, &["2 folds"]);
    let gap = data.with_y([0.0, 1.0, f64::NAN, 0.0, 0.0, 0.0]).unwrap();
    assert_error(encoder.fit(&gap), ErrorKind::InvalidData, &["row 2", "NaN"]);
    let one_group = data.clone().with_groups([1; 6]).unwrap();
    for inseparable in [one_group, data.with_times([7; 6]).unwrap()] {
        let words = ["cross-fitting", "one group or time", "`OneHotEncoder`"];
        assert_error(encoder.fit_transform(&inseparable), ErrorKind::InvalidSetting, &words);
    }
}
