//! Strategies as an outside crate writes them, and what the built-in ones make of time and repeats.

use std::sync::Mutex;

use foldwise::prelude::*;
use foldwise::search::{Search, Strategy, Trials};

use crate::common::assert_error;
use crate::fixtures::*;

/// Steps from 0 by 1, until the score gets worse.
struct Climb;

impl Strategy<i32> for Climb {
    fn run(&self, trials: &mut dyn Trials<i32>) -> Result<()> {
        for step in 0.. {
            let id = trials.add(step)?;
            trials.score(&[id], trials.folds())?;
            if id > 0 && trials.merit(id) < trials.merit(id - 1) {
                break;
            }
        }
        Ok(())
    }
}

#[test]
fn a_strategy_adds_candidates_and_can_be_nested_and_resumed() -> Result<()> {
    let build = |&step: &i32| ByFold(vec![f64::from(step - 3); 6]);
    let mut search = Search::with_strategy(Climb, build, KFold::new(2), Mse);
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("climb.checkpoint");
    std::fs::write(&path, "").unwrap();
    assert_eq!(nested_cross_validate(&search, &zeros(6), KFold::new(3), Mse)?.wins(), [(&3, 3)]);
    for resumes in [false, true, true] {
        if resumes {
            search = search.checkpoint(&path);
        }
        let tuned = search.fit(&zeros(6))?;
        assert_eq!((tuned.candidates(), *tuned.best_params()), (&[0, 1, 2, 3, 4][..], 3));
    }
    assert_error(
        GridSearch::new([1], build, KFold::new(2), Mse).strategy(Climb).fit(&zeros(6)),
        ErrorKind::Unsupported,
        &[],
    );
    Ok(())
}

#[test]
fn candidates_that_a_strategy_leaves_are_not_ranked() -> Result<()> {
    struct Choosy;
    impl Strategy<usize> for Choosy {
        fn run(&self, trials: &mut dyn Trials<usize>) -> Result<()> {
            trials.score(&[0], 1).and_then(|()| trials.score(&[1], 2))
        }
    }
    let tuned = dictated(&[[0.0, 0.0], [2.0, 2.0], [1.0, 1.0]], Mse).strategy(Choosy).fit(&zeros(2))?;
    assert_eq!((*tuned.best_params(), tuned.is_partial()), (1, false));
    let table = tuned.to_string();
    assert!(table.contains("dropped after 1 of 2 folds") && table.contains("not tried"), "{table}");
    Ok(())
}

#[test]
fn a_strategy_can_rank_and_test_its_candidates() -> Result<()> {
    struct Curious;
    impl Strategy<usize> for Curious {
        fn run(&self, trials: &mut dyn Trials<usize>) -> Result<()> {
            trials.score(&[0, 1, 2, 3], 3)?;
            assert_eq!(trials.ranks(&[4, 3, 2, 1, 0]), [(1, 1), (3, 1), (0, 3)]);
            trials.score(&[1], 4)?;
            // The gaps 1, 2, 3 have t = √12 on 2 degrees of freedom.
            assert!((trials.p_value(0, 1) - (1.0 - (12.0f64 / 14.0).sqrt()) / 2.0).abs() < 1e-12);
            assert_eq!([(1, 0), (3, 1), (4, 1), (9, 1)].map(|(id, rival)| trials.p_value(id, rival)), [1.0; 4]);
            trials.expect(usize::MAX)
        }
    }
    let best = [11.0, 52.0, 33.0, 0.0];
    let scores = [[10.0, 50.0, 30.0, 0.0], best, [99.0, f64::NAN, 0.0, 0.0], best, best];
    assert_error(dictated(&scores, gain()).strategy(Curious).fit(&zeros(4)), ErrorKind::TooLarge, &["candidates"]);
    Ok(())
}

#[test]
fn a_race_in_time_starts_with_the_latest_folds() -> Result<()> {
    let folds = std::sync::Arc::new(Mutex::new(Vec::new()));
    let seen = folds.clone();
    let search = GridSearch::new([0.0, 5.0], |&error| ByFold(vec![error; 12]), TimeSeriesSplit::new(5), Mse)
        .racing()
        .observe(move |fit| seen.lock().unwrap().extend((fit.candidate == 1).then_some(fit.fold)));
    assert!(search.fit(&zeros(12))?.table().rows()[1].dropped().is_some());
    folds.lock().unwrap().sort_unstable();
    // Equal differences need three folds to pass the sign test.
    assert_eq!(*folds.lock().unwrap(), [2, 3, 4]);
    Ok(())
}

#[test]
fn a_race_on_pooled_scores_gives_every_candidate_every_fold() -> Result<()> {
    let tuned = dictated(&[[9.0; 4], [1.0; 4]], Rmse).racing().fit(&zeros(4))?;
    assert_eq!(tuned.table().rows()[0].scores()?.to_string(), "pooled RMSE 9.000 (4 folds)");
    Ok(())
}

#[test]
fn the_one_standard_error_rule_does_not_fade_with_repeats() -> Result<()> {
    // The best has the errors 1, 3, 1, 3 in each repeat: a standard error of 0.5 or a little more.
    let errors = [[1.0, 3.0, 1.0, 3.0], [2.4; 4], [2.7; 4]];
    for repeats in [1, 10, 50] {
        let search = GridSearch::new(0..3, |&it| ByFold(errors[it].to_vec()), KFold::new(4).repeats(repeats), Mae);
        let tuned = search.one_standard_error(|&it: &usize| std::cmp::Reverse(it)).fit(&zeros(4))?;
        assert_eq!(*tuned.best_params(), 1);
    }
    Ok(())
}
