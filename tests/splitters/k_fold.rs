use foldwise::prelude::*;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::{assert_error, seeded};
use crate::{labelled, partitions, rows, spread, test_sizes, tested_of, tests};

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn folds_partition_the_rows_evenly(count in 9..60_usize, folds in 2..10_usize, seed: u64) {
        let splits = KFold::new(folds).repeats(2).seed(seed).split(&rows(count))?;
        prop_assert_eq!(splits.repeats().collect::<Vec<_>>(), [0..folds, folds..2 * folds]);
        prop_assert!(partitions(&splits) && splits.iter().all(|split| split.is_complement()));
        prop_assert!(spread(&test_sizes(&splits)) <= 1);
    }

    #[test]
    fn class_counts_and_sizes_differ_by_at_most_one(y in vec(0..5_u8, 9..60), folds in 2..10_usize, seed: u64) {
        for splitter in [StratifiedKFold::new(folds).seed(seed).repeats(2), StratifiedKFold::new(folds).in_order()] {
            let splits = splitter.split(&labelled(y.clone()))?;
            prop_assert!(partitions(&splits) && spread(&test_sizes(&splits)) <= 1);
            prop_assert!((0..5).all(|class| spread(&tested_of(&splits, &y, &class)) <= 1));
        }
    }

    #[test]
    fn renaming_the_classes_changes_no_fold(y in vec(0..4_i32, 6..40)) {
        let renamed = labelled(y.iter().map(|class| (9 - class).to_string()));
        prop_assert_eq!(StratifiedKFold::new(3).split(&renamed)?, StratifiedKFold::new(3).split(&labelled(y))?);
    }
}

#[test]
fn nineteen_rows_in_ten_folds_are_all_tested() {
    assert_eq!(test_sizes(&KFold::new(10).split(&rows(19)).unwrap()), [2, 2, 2, 2, 2, 2, 2, 2, 2, 1]);
}

#[test]
fn five_stratified_folds_of_iris_train_on_120_and_test_10_of_each_class() {
    let iris = foldwise::datasets::iris();
    let splits = StratifiedKFold::new(5).split(&iris).unwrap();
    assert!(splits.iter().all(|split| split.train_len() == 120));
    assert!(iris.y().iter().all(|class| tested_of(&splits, iris.y(), class) == [10; 5]));
}

#[test]
fn folds_in_order_are_consecutive_blocks() {
    assert_eq!(tests(&KFold::new(3).in_order().split(&rows(7)).unwrap()), [vec![0, 1, 2], vec![3, 4], vec![5, 6]]);
    let splits = StratifiedKFold::new(2).in_order().split(&labelled("aaaabb".chars())).unwrap();
    assert_eq!(tests(&splits), [[0, 1, 4], [2, 3, 5]]);
}

#[test]
fn every_arrangement_of_folds_is_equally_likely() {
    let splits = KFold::new(2).repeats(3000).split(&rows(4)).unwrap();
    for pair in [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]] {
        let count = splits.iter().step_by(2).filter(|split| split.test() == pair).count();
        // Binomial, with mean 500 and standard deviation 20.4.
        assert!((420..580).contains(&count), "{pair:?} came {count} times");
    }
}

#[test]
fn many_rows_are_dealt_in_exact_numbers_and_evenly_along_the_data() {
    let data = labelled((0..40_003).map(|row| row % 10 == 0));
    assert_eq!(test_sizes(&HoldOut::rows(2).split(&data).unwrap()), [2]);
    assert_eq!(spread(&test_sizes(&KFold::new(9000).split(&data).unwrap())), 1);
    let splits = StratifiedKFold::new(4).split(&data).unwrap();
    assert_eq!(test_sizes(&splits), [10_001, 10_001, 10_001, 10_000]);
    assert_eq!(spread(&tested_of(&splits, data.y(), &false)), 1);
    for test in tests(&splits) {
        let early = test.iter().filter(|&&row| row < 20_000).count();
        let neighbours = test.windows(2).filter(|pair| pair[0] + 1 == pair[1]).count();
        // Their means are 5,000 and 2,500, and their standard deviations under 45.
        assert!((4820..5180).contains(&early) && (2320..2680).contains(&neighbours), "{early}, {neighbours}");
    }
}

#[test]
fn each_fold_gets_its_share_of_each_quartile() {
    let ranks: Vec<i32> = (0..40).map(|row| row * 7 % 40).collect();
    let data = labelled(ranks.iter().map(|&rank| 2_f32.powi(rank - 30)));
    let splits = StratifiedKFold::new(5).by_quantiles(4).split(&data).unwrap();
    let quartiles: Vec<i32> = ranks.iter().map(|rank| rank / 10).collect();
    assert!((0..4).all(|quartile| tested_of(&splits, &quartiles, &quartile) == [2; 5]));
}

#[test]
fn a_value_that_most_rows_share_is_a_bin_of_its_own() {
    for sign in [1.0, -1.0] {
        let data = labelled((0..50).map(|row| sign * f64::from((row - 39).max(0))));
        let splits = StratifiedKFold::new(5).by_quantiles(4).repeats(4).split(&data).unwrap();
        assert_eq!(tested_of(&splits, data.y(), &0.0), [8; 20]);
    }
}

#[test]
fn impossible_folds_are_refused_with_the_numbers() {
    let refused = |splitter: KFold, kind, parts: &[&str]| assert_error(splitter.split(&rows(4)), kind, parts);
    refused(KFold::new(0), ErrorKind::InvalidSetting, &["at least 2 folds, not 0"]);
    refused(KFold::new(1), ErrorKind::InvalidSetting, &["not 1", "`HoldOut`"]);
    refused(KFold::new(5), ErrorKind::InvalidSetting, &["4 rows cannot make 5 folds; use at most 4"]);
    refused(KFold::new(usize::MAX), ErrorKind::InvalidSetting, &["4 rows"]);
    refused(KFold::new(2).repeats(0), ErrorKind::InvalidSetting, &["repeats(0)"]);
    refused(KFold::new(2).repeats(3).in_order(), ErrorKind::InvalidSetting, &["3 repeats in order"]);
    refused(KFold::new(2).repeats(usize::MAX), ErrorKind::TooLarge, &["fewer repeats"]);
    assert_error(KFold::new(2).split(&rows(1)), ErrorKind::InvalidSetting, &["1 row cannot"]);
}

#[test]
fn impossible_quantiles_are_refused() {
    let split = |bins, last| StratifiedKFold::new(2).by_quantiles(bins).split(&labelled([1.0, 2.0, last]));
    assert_error(split(1, 3.0), ErrorKind::InvalidSetting, &["at least 2 bins"]);
    assert_error(split(usize::MAX, 3.0), ErrorKind::InvalidSetting, &["3 rows cannot fill"]);
    assert_error(split(2, f64::NAN), ErrorKind::InvalidData, &["row 2", "NaN"]);
}
