//! Bayesian search, on losses that are known functions of the settings.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use foldwise::prelude::*;

use crate::common::assert_error;
use crate::fixtures::*;

const FOLDS: usize = 6;
type Params = Vec<f64>;
type Toy = BayesSearch<'static, Vec<usize>, f64, Params, ByFold>;

/// The loss on a fold is `loss`, and an amount that depends on the fold alone.
fn toy(trials: usize, space: fn(&mut Draw) -> Params, loss: fn(&[f64]) -> f64) -> Toy {
    let build =
        move |p: &Params| ByFold((0..FOLDS).map(|fold| -loss(p) * (1.0 + fold as f64 / 50.0) - fold as f64).collect());
    BayesSearch::new(trials, space, build, KFold::new(FOLDS).in_order(), gain())
}

fn square(draw: &mut Draw) -> Params {
    vec![draw.uniform("x", -1.0, 1.0), draw.log_uniform("y", 1e-3, 10.0)]
}

fn bowl(p: &[f64]) -> f64 {
    (p[0] - 0.3).powi(2) + (p[1].log10() / 2.0 + 1.0).powi(2)
}

fn tried(search: &Toy) -> Result<Vec<Params>> {
    Ok(search.fit_without_refit(&zeros(FOLDS))?.candidates().to_vec())
}

fn counting(search: Toy) -> (Toy, Arc<AtomicUsize>) {
    let fits = Arc::new(AtomicUsize::new(0));
    let counter = fits.clone();
    (search.observe(move |_| _ = counter.fetch_add(1, Relaxed)), fits)
}

#[test]
fn it_finds_the_bottom_of_a_bowl_alone_in_batches_and_racing() -> Result<()> {
    // A random candidate is this close with probability 0.002 π / 4, so 24 of them succeed 4 times in 100.
    let search = toy(24, square, bowl);
    let (raced, fits) = counting(search.clone().racing().seed(2));
    for search in [search.clone(), search.batch(4).seed(1), raced] {
        let tuned = search.fit_without_refit(&zeros(FOLDS))?;
        assert_eq!(tuned.candidates().len(), 24);
        assert!(bowl(tuned.best_params()) < 0.002, "{tuned}");
    }
    assert!(fits.load(Relaxed) < 24 * FOLDS * 2 / 3);
    Ok(())
}

#[test]
fn neither_the_unit_of_the_loss_nor_a_wild_one_misleads_it() -> Result<()> {
    let wild = |p: &[f64]| if p[0] < -0.5 { 1e300 } else { 1e-6 * bowl(p) };
    let tuned = toy(28, square, wild).fit(&zeros(FOLDS))?;
    assert!(bowl(tuned.best_params()) < 0.004, "{tuned}");
    Ok(())
}

#[test]
fn it_settles_on_the_better_family() -> Result<()> {
    let space = |draw: &mut Draw| match draw.choice("family", [0, 1, 2]) {
        0 => vec![0.0, draw.uniform("a", 0.0, 1.0)],
        1 => vec![1.0, draw.log_integer("b", 1..=1000) as f64],
        _ => vec![2.0],
    };
    let loss = |p: &[f64]| if p[0] == 1.0 { (p[1] / 40.0).ln().abs() } else { 1.0 + p.iter().sum::<f64>() };
    let tuned = toy(24, space, loss).fit(&zeros(FOLDS))?;
    assert!(loss(tuned.best_params()) < 0.06, "{tuned}");
    Ok(())
}

#[test]
fn a_family_that_is_used_up_leaves_its_turns_to_the_others() -> Result<()> {
    let space = |draw: &mut Draw| match draw.choice("family", [0, 1, 2]) {
        0 => [vec![0.0], square(draw)].concat(),
        1 => vec![1.0],
        _ => vec![2.0, draw.uniform("a", 0.0, 1.0), draw.uniform("b", 0.0, 1.0)],
    };
    let all = tried(&toy(32, space, |p| if p[0] == 0.0 { bowl(&p[1..]) } else { 10.0 + p.iter().sum::<f64>() }))?;
    assert!(all[12..].iter().step_by(4).all(|p| p[0] == 2.0), "{all:?}");
    Ok(())
}

#[test]
fn failures_steer_it_away() -> Result<()> {
    let all = tried(&toy(26, square, |p| if p[0] < 0.0 { f64::NAN } else { bowl(p) }))?;
    // Blind draws would fail 8 times.
    assert!(all[10..].iter().filter(|p| p[0] < 0.0).count() <= 3, "{all:?}");
    assert_error(toy(9, square, |_| f64::NAN).fit(&zeros(FOLDS)), ErrorKind::Custom, &["diverged"]);
    assert_eq!(tried(&toy(9, square, |_| 1.0))?.len(), 9);
    Ok(())
}

#[test]
fn a_small_space_is_used_up_with_no_repeats() -> Result<()> {
    let conditional: fn(&mut Draw) -> Params = |draw| match draw.integer("a", -1..2) {
        0 => vec![0.0, draw.log_integer("b", 1..=7u8).into()],
        a => vec![a.into(), 0.0],
    };
    let rounded: fn(&mut Draw) -> Params = |draw| vec![draw.uniform("a", 0.0, 4.0).round(), 0.0];
    let fixed: fn(&mut Draw) -> Params = |_| vec![1.0, 2.0];
    for (space, size) in [(conditional, 9), (rounded, 5), (fixed, 1)] {
        let search = toy(50, space, |p| p[0] + p[1]);
        for search in [search.clone(), search.clone().batch(4), search.clone().random(), search.space_filling()] {
            let all = tried(&search)?;
            assert_eq!((all.len(), all.iter().map(|p| format!("{p:?}")).collect::<BTreeSet<_>>().len()), (size, size));
        }
    }
    // Random draws would seldom meet the last few of these.
    assert_eq!(tried(&toy(999, |draw| vec![draw.log_integer("k", 1..=300).into()], |p| p[0]).random())?.len(), 300);
    Ok(())
}

#[test]
fn candidates_that_print_alike_may_differ() -> Result<()> {
    let space = |draw: &mut Draw| Ridge::new(draw.log_uniform("alpha", 0.1, 10.0)).boxed();
    let build = |_: &BoxedEstimator<foldwise::ndarray::Array2<f64>, f64>| ByFold(vec![0.0; FOLDS]);
    assert_eq!(BayesSearch::new(4, space, build, KFold::new(2), Mse).fit(&zeros(FOLDS))?.candidates().len(), 4);
    Ok(())
}

#[test]
fn space_filling_puts_a_candidate_in_every_cell() -> Result<()> {
    let all = tried(&toy(12, square, bowl).space_filling())?;
    let cell = |p: &Params| (((p[0] + 1.0) * 2.0) as usize, ((p[1].log10() + 3.0) * 0.75) as usize);
    assert_eq!(all.iter().map(cell).collect::<BTreeSet<_>>().len(), 12);
    Ok(())
}

#[test]
fn given_candidates_come_first_and_exactly() -> Result<()> {
    let search = toy(4, square, bowl).start_from(&[("y", &0.3), ("x", &-1)]).start_from(&[("x", &-1.0), ("y", &0.3)]);
    let all = tried(&search.start_from(&[("y", &7.0)]))?;
    assert_eq!((&all[..2], all.len()), (&[vec![-1.0, 0.3], vec![0.0, 7.0]][..], 4));
    Ok(())
}

#[test]
fn trials_depend_on_the_seed_and_not_on_threads_or_their_number() -> Result<()> {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("bayes.checkpoint");
    std::fs::write(&path, "").unwrap();
    let search = |trials| toy(trials, square, bowl).racing().batch(3).seed(5);
    let (whole, fits) = counting(search(14).jobs(3));
    let whole = whole.fit_without_refit(&zeros(FOLDS))?;
    assert_eq!(tried(&search(10).jobs(1).checkpoint(&path))?, whole.candidates()[..10]);
    let (resumed, new_fits) = counting(search(14).checkpoint(&path));
    let resumed = resumed.fit_without_refit(&zeros(FOLDS))?;
    assert_eq!((resumed.candidates(), resumed.to_string()), (whole.candidates(), whole.to_string()));
    assert!(new_fits.load(Relaxed) < fits.load(Relaxed) * 2 / 3);
    assert_ne!(tried(&search(2).seed(6))?, whole.candidates()[..2]);
    Ok(())
}

#[test]
fn a_stopped_search_gives_its_best_so_far() -> Result<()> {
    let handle = CancelHandle::new();
    let (canceller, fits) = (handle.clone(), AtomicUsize::new(0));
    let search = toy(1000, square, bowl).cancel_with(&handle).time_budget(Duration::from_secs(600));
    let search = search.observe(move |_| {
        if fits.fetch_add(1, Relaxed) == 3 * FOLDS {
            canceller.cancel()
        }
    });
    let tuned = search.jobs(1).fit(&zeros(FOLDS))?;
    assert_eq!((tuned.is_partial(), tuned.candidates().len()), (true, 4));
    Ok(())
}

#[test]
fn bad_input_is_refused_before_any_fit() {
    let of = |space| toy(5, space, bowl);
    let rare =
        |draw: &mut Draw| vec![if draw.integer("a", 0..100_000) == 0 { draw.uniform("b", 1.0, 0.0) } else { 0.0 }];
    for (search, words) in [
        (of(|draw| vec![draw.uniform("a", 2.0, 1.0)]), "reversed"),
        (of(rare), "`b`"),
        (of(|draw| vec![draw.uniform("a", 0.0, f64::NAN)]), "finite"),
        (of(|draw| vec![draw.log_uniform("a", 0.0, 1.0)]), "positive"),
        (of(|draw| vec![draw.log_integer("a", 0..=9).into()]), "positive"),
        (of(|draw| vec![draw.integer("a", 3..3).into()]), "empty"),
        (of(|draw| vec![f64::from(draw.integer("a", 3u8..))]), "lacks an end"),
        (of(|draw| vec![draw.choice("a", [])]), "no items"),
        (of(|draw| vec![draw.uniform("a", 0.0, 1.0), draw.uniform("a", 0.0, 2.0)]), "uniform(0.0, 2.0)"),
        (of(|draw| vec![draw.choice("a", [1.0, 2.0]), draw.choice("a", [1.0, 3.0])]), "[1.0, 3.0]"),
        (toy(0, square, bowl), "no trials"),
        (of(square).batch(0), "batch"),
        (of(square).start_from(&[("x", &2.0)]), "not in uniform(-1.0, 1.0)"),
        (of(square).start_from(&[("z", &0.0)]), "`z`"),
        (of(square).start_from(&[("x", &0.0), ("x", &0.5)]), "twice"),
        (of(square).racing_with(Racing::new().first_folds(FOLDS)), "racing"),
    ] {
        let (search, fits) = counting(search);
        assert_error(search.fit(&zeros(FOLDS)), ErrorKind::InvalidSetting, &[words]);
        assert_eq!(fits.load(Relaxed), 0);
    }
    assert_error(
        of(|draw| vec![f64::from(draw.choice("a", 0u32..))]).fit(&zeros(FOLDS)),
        ErrorKind::TooLarge,
        &["`a`"],
    );
}

#[test]
fn progress_is_of_the_whole_search() -> Result<()> {
    let planned = Arc::new(std::sync::Mutex::new(BTreeSet::new()));
    let seen = planned.clone();
    tried(&toy(3, square, bowl).observe(move |fit| _ = seen.lock().unwrap().insert(fit.planned)))?;
    assert_eq!(*planned.lock().unwrap(), BTreeSet::from([3 * FOLDS]));
    Ok(())
}

#[test]
fn nested_on_noise_it_scores_chance() -> Result<()> {
    // A candidate guesses at random, so only the choice of a lucky one can look like skill.
    let guess = |salt: f64, row: usize| ((salt * 1e4 + 1.0) * (row * row + 1) as f64).sin().signum();
    let build = |p: &Params| ByFold((0..200).map(|row| guess(p[0], row)).collect());
    let search = BayesSearch::new(32, square as fn(&mut Draw) -> Params, build, KFold::new(4), gain()).racing();
    // The mean of 200 guesses of ±1 has a standard deviation of 0.07.
    assert!(search.fit(&zeros(200))?.best_scores().mean() > 0.07);
    assert!(cross_val_score(&search, &zeros(200), KFold::new(4), gain())?.mean().abs() < 0.15);
    Ok(())
}

/// The folds that each candidate gets in a race, if they have these losses and come in this order.
fn folds_raced(losses: &'static [[f64; FOLDS]], racing: Racing) -> Result<Vec<usize>> {
    let space: fn(&mut Draw) -> Params = |draw| vec![draw.integer("index", 0..9).into()];
    let build = |p: &Params| ByFold(losses[p[0] as usize].iter().map(|loss| -loss).collect());
    let search: Toy = BayesSearch::new(losses.len(), space, build, KFold::new(FOLDS).in_order(), gain());
    let search = (0..losses.len()).fold(search, |search, index| search.start_from(&[("index", &index)]));
    let tuned = search.racing_with(racing).fit_without_refit(&zeros(FOLDS))?;
    Ok(tuned.table().rows().iter().map(|row| row.dropped().map_or(FOLDS, |it| it.values().len())).collect())
}

#[test]
fn a_race_allows_for_how_much_the_folds_of_earlier_candidates_varied() -> Result<()> {
    // The third leads. The gaps of the first two to it have a deviation of √4.8, so the mean gap on one fold
    // has a standard error of 2, and on two of 1.26.
    let losses = &[
        [8.0, 4.0, 8.0, 4.0, 8.0, 4.0],
        [3.5, 7.5, 3.5, 7.5, 7.5, 3.5],
        [5.0; FOLDS],
        [9.0; FOLDS],
        [5.01, 5.011, 5.0, 5.0, 5.0, 5.0],
        // The t-test alone would drop this one, which is the best.
        [5.5, 5.6, 1.0, 1.0, 1.0, 1.0],
    ];
    assert_eq!(folds_raced(losses, Racing::new())?, [6, 6, 6, 1, 2, 6]);
    assert_eq!(folds_raced(losses, Racing::new().first_folds(2))?, [6, 6, 6, 2, 2, 6]);
    Ok(())
}

#[test]
fn a_family_that_is_good_only_with_the_leaders_shared_settings_is_found() -> Result<()> {
    let space = |draw: &mut Draw| {
        let shared = draw.uniform("shared", 0.0, 1.0);
        match draw.choice("family", [0, 1, 2]) {
            0 => vec![0.0, shared, draw.uniform("a", 0.0, 1.0)],
            1 => vec![1.0, shared, draw.uniform("b", 0.0, 1.0)],
            _ => vec![2.0, shared, draw.uniform("c", 0.0, 1.0)],
        }
    };
    // The last family is the worst unless the shared setting is within 0.01 of where the others are best.
    let loss = |p: &[f64]| match (p[1] - 0.37).abs() {
        miss if p[0] < 2.0 => 1.0 + p[0] + miss,
        miss => 4.0 * f64::from(miss > 0.01),
    };
    for seed in 0..2 {
        let tuned = toy(45, space, loss).seed(seed).fit_without_refit(&zeros(FOLDS))?;
        assert_eq!(loss(tuned.best_params()), 0.0, "{tuned}");
    }
    Ok(())
}
