use foldwise::prelude::*;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::seeded;
use crate::{keeps_apart, rows, tests, timeless_splitters};

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn copies_of_a_row_stay_together_in_every_splitter(drawn in vec(0..12_usize, 0..20), seed: u64) {
        let drawn = [&drawn[..], &[3, 9, 1, 7, 5, 3]].concat();
        let data = rows(12).select(&drawn)?;
        let mut splitters = timeless_splitters(seed);
        splitters.push(Box::new(TimeSeriesSplit::new(2).gap(1).horizon(1)));
        splitters.push(Box::new(HoldOut::latest(0.3)));
        splitters.push(Box::new(PurgedKFold::new(4, 0)));
        for splitter in splitters {
            prop_assert!(keeps_apart(&splitter.split(&data)?, &drawn));
        }
    }
}

#[test]
fn reordered_rows_split_as_plain_rows_do() {
    let reordered = rows(7).select(&[6, 0, 5, 1, 4, 2, 3]).unwrap();
    assert_eq!(KFold::new(3).split(&reordered).unwrap(), KFold::new(3).split(&rows(7)).unwrap());
    assert_eq!(tests(&HoldOut::latest_rows(2).split(&reordered).unwrap()), [[5, 6]]);
}

#[test]
fn copies_stay_together_if_given_other_groups_or_times_later() {
    let data = rows(4).select(&[0, 1, 1, 2, 3]).unwrap();
    let regrouped = data.clone().with_groups([0, 0, 1, 1, 2]).unwrap();
    assert_eq!(tests(&LeaveOneOut.split(&regrouped).unwrap()), [vec![0, 1, 2, 3], vec![4]]);
    let retimed = data.with_times(0..5).unwrap();
    assert_eq!(tests(&HoldOut::latest_rows(3).split(&retimed).unwrap()), [[1, 2, 3, 4]]);
}
