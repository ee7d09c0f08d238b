use std::collections::BTreeSet;

use foldwise::prelude::*;

use crate::common::{assert_close, assert_error};
use crate::fixtures::zeros;

fn search_error<P: std::fmt::Debug + Send + Sync>(
    candidates: impl Candidates<Params = P>,
    kind: ErrorKind,
    part: &str,
) {
    let search = GridSearch::new(candidates, |_| MeanBaseline, KFold::new(2), Mse);
    assert_error(search.fit(&zeros(4)), kind, &[part]);
}

#[test]
fn grids_are_filtered_and_chained_in_order() -> Result<()> {
    let first = grid![a = 1..=2, b = ["x", "y"]].filter(|p| (p.a, p.b) != (1, "y"));
    let all = first.chain(grid![a = [9], b = ["z"]]).chain(random_grid![1; a = integer(5..6), b = choice(["r"])]);
    let pairs: Vec<_> = all.into_candidates()?.iter().map(|p| (p.a, p.b)).collect();
    assert_eq!(pairs, [(1, "x"), (2, "x"), (2, "y"), (9, "z"), (5, "r")]);
    Ok(())
}

#[test]
fn one_side_of_a_chain_may_be_filtered_away() -> Result<()> {
    assert_eq!(grid![k = [1]].chain(grid![k = [2]].filter(|_| false)).into_candidates()?.len(), 1);
    Ok(())
}

#[test]
fn spaced_values_are_exact_at_both_ends() -> Result<()> {
    let values = logspace(0.3, 2.7, 3).into_candidates()?;
    assert_eq!((values[0], values[2]), (0.3, 2.7));
    assert_close(&values, &[0.3, 0.9, 2.7], 1e-15);
    assert_eq!(linspace(0.0, 1.0, 11).into_candidates()?[3], 0.3);
    assert_close(&linspace(-f64::MAX, f64::MAX, 5).into_candidates()?[1..3], &[-f64::MAX / 2.0, 0.0], 1e-15);
    assert_eq!(logspace(1e-300, 1e300, 3).into_candidates()?[1], 1.0);
    assert_eq!(linspace(2.0, 2.0, 1).into_candidates()?, [2.0]);
    Ok(())
}

#[test]
#[expect(clippy::reversed_empty_ranges, reason = "they are the mistakes under test")]
fn empty_grids_and_bad_ranges_reach_the_search_as_errors() {
    let invalid = ErrorKind::InvalidSetting;
    search_error(Vec::<u8>::new(), invalid, "no candidates");
    search_error(grid![k = 1..5].filter(|p| p.k > 9), invalid, "filter");
    search_error(grid![a = [1], k = 5..1], invalid, "`k` has no values");
    search_error(logspace(-3.0, 3.0, 7), invalid, "not exponents");
    search_error(grid![alpha = logspace(0.0, 3.0, 7)], invalid, "`alpha`, logspace");
    search_error(grid![k = [1.0]].chain(grid![k = linspace(2.0, 1.0, 3)]), invalid, "reversed");
    search_error(linspace(0.0, f64::NAN, 3), invalid, "finite");
    search_error(linspace(0.0, 1.0, 0), invalid, "at least 2");
    search_error(linspace(0.0, 1.0, 1), invalid, "at least 2");
    search_error(random_grid![0; a = uniform(0.0, 1.0)], invalid, "no candidates");
    search_error(random_grid![5; a = uniform(1.0, 1.0)], invalid, "`a`: the range from 1.0 to 1.0 is empty");
    search_error(random_grid![5; a = log_uniform(0.0, 1.0)], invalid, "positive");
    search_error(random_grid![5; a = integer(3..3)], invalid, "empty");
    search_error(random_grid![5; a = integer(3..)], invalid, "lacks an end");
    search_error(random_grid![5; a = choice([0; 0])], invalid, "no values");
}

#[test]
fn lists_too_large_to_hold_are_refused() {
    let large = ErrorKind::TooLarge;
    search_error(grid![a = 0..9999, b = 0..9999, c = 0..9999, d = 0..9999, e = 0..9999], large, "limit");
    search_error(grid![a = 0u64..], large, "`a`");
    search_error(linspace(0.0, 1.0, usize::MAX), large, "limit");
    search_error(random_grid![usize::MAX; a = uniform(0.0, 1.0)], large, "limit");
}

#[test]
fn random_fields_follow_their_ranges_independently() -> Result<()> {
    let drawn = random_grid![
        4000; u = uniform(2.0, 6.0), l = log_uniform(1e-3, 10.0), i = integer(-1..=2), c = choice(['a', 'b', 'c', 'd'])
    ];
    let drawn = drawn.into_candidates()?;
    assert!(drawn.iter().all(|p| (2.0..=6.0).contains(&p.u) && (1e-3..=10.0).contains(&p.l)));
    let events = drawn.iter().map(|p| [p.u < 3.0, p.l < 1e-2, p.i == -1, p.i == 2, p.c == 'd', p.u < 4.0 && p.l < 0.1]);
    for event in 0..6 {
        // Each has probability 1/4, so its count has a standard deviation of 27.
        let count = events.clone().filter(|happened| happened[event]).count();
        assert!(count.abs_diff(1000) < 110, "event {event} came {count} times");
    }
    Ok(())
}

#[test]
fn the_seed_decides_the_draws_and_a_longer_list_extends_a_shorter() -> Result<()> {
    let draws = |count, seed| random_grid![count; a = integer(i64::MIN..=i64::MAX)].seed(seed).map(|p| p.a).into_list();
    assert_eq!(draws(5, 1)?, draws(9, 1)?[..5]);
    assert_ne!(draws(5, 1)?, draws(5, 2)?);
    Ok(())
}

#[test]
fn a_space_filling_list_has_one_candidate_in_each_slice_and_each_block() -> Result<()> {
    for seed in 0..5 {
        let drawn = random_grid![36; a = uniform(0.0, 36.0), b = integer(0..36)].space_filling().seed(seed);
        let cells = drawn.map(|p| (p.a as usize, p.b)).into_candidates()?;
        let distinct =
            |key: fn(&(usize, usize)) -> (usize, usize)| cells.iter().map(key).collect::<BTreeSet<_>>().len();
        assert_eq!([distinct(|p| (p.0, 0)), distinct(|p| (0, p.1)), distinct(|p| (p.0 / 9, p.1 / 4))], [36; 3]);
    }
    Ok(())
}
