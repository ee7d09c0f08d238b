use foldwise::ndarray::Array1;
use foldwise::prelude::*;

use crate::common::{Noise, assert_close, assert_error, column};
use crate::designs::test_set;
use crate::simulation::{draw, true_score};
use crate::{Echo, bounds, stored};

/// Locks away every row but the first, in reverse, so that their order is not taken for time.
fn locked<Y: Target>(data: Dataset<Vec<Y>, Y>) -> TestSet<Vec<Y>, Y> {
    let mut splits = Splits::new(data.len());
    splits.push_complement(0..data.len() - 1);
    train_test_split(data.select(&(0..data.len()).rev().collect::<Vec<_>>()).unwrap(), splits).unwrap().1
}

/// Locks away every row but the first.
fn as_stretch<Y: Target>(data: Dataset<Vec<Y>, Y>) -> TestSet<Vec<Y>, Y> {
    let mut splits = Splits::new(data.len());
    splits.push_complement(1..data.len());
    train_test_split(data, splits).unwrap().1
}

/// A training row, and then rows whose absolute errors under [`Echo`] are these.
fn errors(values: &[f64]) -> Dataset<Vec<f64>, f64> {
    Dataset::new([&[0.0], values].concat(), vec![0.0; 1 + values.len()]).unwrap()
}

/// A training row, and then rows of class `true` that [`Echo`] gets right and wrong.
fn hits(right: usize, wrong: usize) -> Dataset<Vec<bool>, bool> {
    Dataset::new([vec![true; 1 + right], vec![false; wrong]].concat(), vec![true; 1 + right + wrong]).unwrap()
}

struct Opposite;

impl Model<Vec<bool>, bool> for Opposite {
    fn predict(&self, x: &Vec<bool>) -> Result<Array1<bool>> {
        Ok(x.iter().map(|x| !x).collect())
    }
}

#[test]
fn wilson_intervals_match_scipy() {
    for (successes, trials, level, low, high) in stored::<Vec<(usize, usize, f64, f64, f64)>>("/wilson") {
        assert_close(&bounds(wilson_interval(successes, trials, level)), &[low, high], 1e-10);
    }
    assert_error(wilson_interval(0, 0, 0.95), ErrorKind::InvalidData, &["0 trials"]);
    assert_error(wilson_interval(5, 3, 0.95), ErrorKind::InvalidData, &["successes first"]);
}

#[test]
fn a_proportion_gets_wilson_on_its_own_trials() {
    let verdict = locked(hits(45, 5)).evaluate(&Echo).unwrap();
    assert_eq!(
        verdict.interval(Accuracy, 0.95).unwrap().to_string(),
        "accuracy 0.900, 95% interval 0.786 to 0.957 (Wilson, 45 of 50, no new fits)\n  covers this fitted model's score on new data"
    );
    assert_eq!(bounds(verdict.interval(Precision::of(true), 0.9)), bounds(wilson_interval(45, 45, 0.9)));
}

#[test]
fn a_mean_loss_gets_students_interval_on_the_log_scale() {
    let verdict = locked(errors(&(1..=30).map(f64::from).collect::<Vec<_>>())).evaluate(&Echo).unwrap();
    // SciPy's t at 29 degrees of freedom, and at 31 / 3 for the long tail. The variance of 1 to 30 is 77.5.
    let expected =
        [-2.045229642132703, 2.218434561727208].map(|t: f64| 15.5 * (t * (77.5f64 / 30.0).sqrt() / 15.5).exp());
    assert_close(&bounds(verdict.interval(Mae, 0.95)), &expected, 1e-9);
}

#[test]
fn groups_count_as_one_unit_each() {
    let data = errors(&[2.0, 2.0, 4.0, 4.0, 12.0, 12.0]).with_groups([0, 1, 1, 2, 2, 3, 3]).unwrap();
    let interval = locked(data).evaluate(&Echo).unwrap().interval(Mae, 0.5).unwrap();
    assert!(interval.to_string().contains("jackknife of 3 groups"), "{interval}");
    // SciPy's t at 2 degrees of freedom, and at 4 / 3. The variance of 2, 4 and 12 is 28.
    let expected =
        [-0.8164965809277261, 0.9024482893761369].map(|t: f64| 6.0 * (t * (28.0f64 / 3.0).sqrt() / 6.0).exp());
    assert_close(&bounds(Ok(interval)), &expected, 1e-9);
}

#[test]
fn a_perfect_score_keeps_the_margin_of_its_fewest_independent_trials() {
    let interval = |data: Result<_>| bounds(locked(data.unwrap()).evaluate(&Echo).unwrap().interval(Accuracy, 0.9));
    let by_tens = (0..61usize).map(|row| row.div_ceil(10));
    assert_eq!(interval(hits(60, 0).with_groups(by_tens)), bounds(wilson_interval(6, 6, 0.9)));
    // Kish's number for the weights 1, 1, 1, 3 is 36 / 12.
    assert_close(
        &interval(hits(4, 0).with_weights([1.0, 1.0, 1.0, 1.0, 3.0])),
        &bounds(wilson_interval(3, 3, 0.9)),
        1e-12,
    );

    let data = Dataset::new(column((0..101).map(f64::from)), (0..101).map(|row| row > 90)).unwrap();
    let model = LogisticRegression::new(1.0).fit(&data).unwrap();
    let verdict = test_set(data, false).evaluate(&model).unwrap();
    assert_eq!(bounds(verdict.interval(RocAuc::of(true), 0.95)), bounds(wilson_interval(10, 10, 0.95)));
}

#[test]
fn row_order_is_time_where_a_stretch_shows_memory() {
    let method = |data, settings: Resampling| {
        settings.score_interval(&as_stretch(data).evaluate(&Echo).unwrap(), Accuracy, 0.95).unwrap().to_string()
    };
    let alternating = Dataset::new((0..61).map(|row| row % 2 == 0).collect::<Vec<_>>(), [true; 61]).unwrap();
    assert!(method(hits(40, 20), Resampling::new()).contains("a series of 60 rows"));
    assert!(method(hits(40, 20), Resampling::new().ignoring_time()).contains("Wilson"));
    assert!(method(alternating.clone(), Resampling::new()).contains("Wilson"));
    assert!(method(alternating.clone(), Resampling::new().blocks(5)).contains("a series of 60 times"));
    assert!(method(alternating.with_times(0..61).unwrap(), Resampling::new()).contains("a series of 60 times"));
}

#[test]
fn the_split_says_whether_the_question_is_of_new_groups_or_later_times() {
    let panel = errors(&(1..120).map(|row| f64::from(row % 4 * 10 + row % 7)).collect::<Vec<_>>());
    let panel =
        panel.with_groups((0..120).map(|row| row % 4)).unwrap().with_times((0..120).map(|row| row / 4)).unwrap();
    let method = |splitter: &dyn Splitter<_, _>| {
        let verdict = train_test_split(panel.clone(), splitter).unwrap().1.evaluate(&Echo).unwrap();
        verdict.interval(Mae, 0.95).unwrap().to_string()
    };
    assert!(method(&TimeSeriesSplit::new(1).across_groups()).contains("a series of 15 times"));
    assert!(method(&HoldOut::new(0.5).ignoring_time()).contains("2 groups"));
}

#[test]
fn a_score_that_rests_on_one_row_group_or_time_is_refused() {
    let data = || errors(&(1..=30).map(f64::from).collect::<Vec<_>>());
    let interval =
        |data: Result<_>, scorer: &dyn Scorer<f64>| as_stretch(data?).evaluate(&Echo)?.interval(scorer, 0.95);
    let first_apart = || (0..31).map(|row| row.min(1));
    assert_error(interval(Ok(data()), &MaxError), ErrorKind::Undefined, &["rests on one row"]);
    assert_error(interval(data().with_groups(first_apart()), &Mae), ErrorKind::InvalidData, &["at least 2 groups"]);
    assert_error(interval(data().with_times(first_apart()), &Mae), ErrorKind::InvalidData, &["one time"]);
}

#[test]
fn the_difference_of_two_verdicts_is_paired() {
    let verdicts = locked(hits(20, 10)).evaluate_all(&[&Echo, &Opposite]).unwrap();
    let comparison = compare_verdicts(&verdicts[0], &verdicts[1], Accuracy).unwrap();
    // The rows' differences are 1 and -1, with mean 1/3 and variance 8/9 · 30/29.
    assert_close(
        &[comparison.difference(), comparison.standard_error()],
        &[1.0 / 3.0, (8.0f64 / 9.0 / 29.0).sqrt()],
        1e-9,
    );
    let same = compare_verdicts(&verdicts[0], &verdicts[0], Accuracy).unwrap();
    assert!(same.p_value() == 1.0 && same.interval(0.95).unwrap().high() > 0.1);
    let other = locked(hits(20, 11)).evaluate(&Echo).unwrap();
    assert_error(compare_verdicts(&verdicts[0], &other, Accuracy), ErrorKind::InvalidData, &["different rows"]);
}

#[test]
fn the_interval_covers_a_fitted_models_error() {
    let noise = &mut Noise(5);
    let model = LinearRegression::new().fit(&draw::<f64>(50, noise)).unwrap();
    let truth = true_score(&model, noise);
    let covers = |&seed: &u64| {
        let verdict = train_test_split(draw(41, noise), HoldOut::rows(40)).unwrap().1.evaluate(&model).unwrap();
        Resampling::new().seed(seed).score_interval(&verdict, Mse, 0.8).unwrap().contains(truth)
    };
    let covered = (0..80).filter(covers).count();
    assert!((54..=73).contains(&covered), "{covered}");
}

#[test]
fn mcnemar_matches_scipys_binomial_test() {
    for (right, wrong, p_value) in stored::<Vec<(usize, usize, f64)>>("/mcnemar") {
        let verdicts = locked(hits(right, wrong)).evaluate_all(&[&Echo, &Opposite]).unwrap();
        let test = mcnemar(&verdicts[0], &verdicts[1]).unwrap();
        assert_eq!(test.disagreements(), (right, wrong));
        assert_close(&[test.p_value()], &[p_value], 1e-10);
        assert_eq!(mcnemar(&verdicts[0], &verdicts[0]).unwrap().p_value(), 1.0);
    }
}

#[test]
fn mcnemar_refuses_other_rows_and_dependent_rows() {
    let verdict = |data| locked(data).evaluate(&Echo).unwrap();
    assert_error(mcnemar(&verdict(hits(2, 1)), &verdict(hits(2, 2))), ErrorKind::InvalidData, &["evaluate_all"]);
    let data = hits(2, 1);
    let cases = [
        ("groups", data.clone().with_groups(0..4)),
        ("times", data.clone().with_times(0..4)),
        ("weights", data.clone().with_weights([2.0; 4])),
        ("copies", data.select(&[0, 1, 1])),
    ];
    for (role, data) in cases {
        let verdict = verdict(data.unwrap());
        assert_error(mcnemar(&verdict, &verdict), ErrorKind::Unsupported, &[&format!("have {role}")]);
    }
}
