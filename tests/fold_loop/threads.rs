use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use foldwise::ndarray::Array2;
use foldwise::prelude::*;
use proptest::prelude::*;

use crate::common::*;
use crate::spies::{Table, *};

fn noisy(seed: u64, rows: usize) -> (Array2<f64>, Vec<f64>) {
    let mut noise = Noise(seed);
    let x = noise.matrix(rows, 3);
    let y = x.rows().into_iter().map(|row| row[0] - 2.0 * row[2] + noise.normal()).collect();
    (x, y)
}

fn scaled(model: usize) -> BoxedEstimator<Array2<f64>, f64> {
    let scaler = Pipeline::new(StandardScaler::new());
    match model {
        0..3 => scaler.then(Ridge::new(model as f64)).boxed(),
        _ => scaler.then(KnnRegressor::new(model - 2)).boxed(),
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn thread_count_changes_no_bit(seed: u64, rows in 20usize..60) {
        let (x, y) = noisy(seed, rows);
        let data = Dataset::new(x, y)?;
        let run = |jobs| {
            let search = GridSearch::new(0..6, |&model| scaled(model), KFold::new(3), Mse);
            CrossValidation::new(KFold::new(4)).jobs(jobs).predict(&search, &data)
        };
        prop_assert_eq!(run(1)?, run(5)?);
    }

    #[test]
    fn changing_held_out_rows_changes_nothing_that_was_fitted(seed: u64, rows in 12usize..40) {
        let (mut x, mut y) = noisy(seed, rows);
        let search = GridSearch::new([0.1, 10.0], |&alpha| Pipeline::new(StandardScaler::new()).then(Ridge::new(alpha)), KFold::new(3), Mse);
        let run = CrossValidation::new(KFold::new(3).seed(seed)).keep_models();
        let before = run.run(&search, &Dataset::new(x.clone(), y.clone())?)?;
        for &row in before.splits().get(0).unwrap().test() {
            (x[[row, 1]], y[row]) = (1e6, -1e6);
        }
        let after = run.run(&search, &Dataset::new(x, y)?)?;
        let learned = |held_out: &HeldOut<f64, Tuned<f64, _>>, fold: usize| format!("{:?}", held_out.models()[fold]);
        prop_assert_eq!(learned(&before, 0), learned(&after, 0));
        prop_assert_ne!(learned(&before, 1), learned(&after, 1));
    }
}

#[test]
fn each_fold_has_its_own_seed_which_candidates_share() -> Result<()> {
    let seeds = |jobs, data: &Table| {
        let seen = Mutex::new(BTreeSet::new());
        let spy = |_: &u8| fits(|train| Ok(f64::from(seen.lock().unwrap().insert(train.seed()))));
        let search = GridSearch::new([0, 1], spy, KFold::new(2), Mse);
        CrossValidation::new(KFold::new(3)).jobs(jobs).score(&search, data, Mse).unwrap();
        seen.lock().unwrap().clone()
    };
    let data = counting_rows(12);
    // Two inner folds and a refit, in each outer fold.
    assert_eq!(seeds(1, &data).len(), 3 * 3);
    assert_eq!(seeds(1, &data), seeds(4, &data));
    assert!(seeds(1, &data).is_disjoint(&seeds(1, &data.clone().with_seed(1))));
    Ok(())
}

/// Allows two fits at once, and records the most that it saw.
struct Gpu<'a> {
    running: &'a AtomicUsize,
    most: &'a AtomicUsize,
}

impl Estimator<Array2<f64>, f64> for Gpu<'_> {
    type Model = Constant;

    fn fit(&self, _: &Table) -> Result<Constant> {
        self.most.fetch_max(self.running.fetch_add(1, SeqCst) + 1, SeqCst);
        std::thread::sleep(std::time::Duration::from_millis(2));
        self.running.fetch_sub(1, SeqCst);
        Ok(Constant(0.0))
    }

    fn max_concurrent_fits(&self) -> Option<usize> {
        Some(2)
    }
}

#[test]
fn a_limit_on_fits_holds_through_pipelines_and_nested_searches() -> Result<()> {
    let (running, most) = (&AtomicUsize::new(0), &AtomicUsize::new(0));
    let build = |&degree: &usize| {
        Pipeline::new(PolynomialFeatures::new(degree)).then(StandardScaler::new()).then(Gpu { running, most })
    };
    let search = GridSearch::new([1, 1, 1, 2, 2, 3], build, KFold::new(3), Mse);
    CrossValidation::new(KFold::new(3)).jobs(8).score(&search, &counting_rows(12), Mse)?;
    CrossValidation::new(KFold::new(12)).jobs(8).keep_models().run(&Gpu { running, most }, &counting_rows(12))?;
    assert!(most.load(SeqCst) <= 2, "{most:?} fits ran at once");
    Ok(())
}

#[test]
fn fits_divide_the_threads_of_the_callers_pool_or_those_asked_for() -> Result<()> {
    let threads = fits(|_| Ok(rayon::current_num_threads() as f64));
    let data = counting_rows(4);
    assert_eq!(CrossValidation::new(KFold::new(2)).jobs(6).predict(&threads, &data)?[0], 3.0);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(10).build().unwrap();
    assert_eq!(pool.install(|| cross_val_predict(&threads, &data, KFold::new(2)))?[0], 5.0);
    let tuned = GridSearch::new([()], |()| &threads, KFold::new(2), Mse).jobs(3).fit(&data)?;
    assert_eq!(tuned.best_model().0, 3.0);
    Ok(())
}

#[test]
fn a_fit_may_hold_a_lock_while_it_uses_rayon() -> Result<()> {
    use rayon::prelude::*;
    let device = std::sync::Mutex::new(());
    let locking = fits(|_| {
        let _held = device.lock().unwrap();
        (0..16).into_par_iter().for_each(|_| std::thread::sleep(std::time::Duration::from_micros(50)));
        Ok(1.0)
    });
    let search = GridSearch::new(0..3, |_| Pipeline::new(StandardScaler::new()).then(&locking), KFold::new(2), Mse);
    for jobs in [3, 8, 16] {
        // The targets are 0, 2 and so on to 14, and each is predicted to be 1.
        assert_eq!(CrossValidation::new(KFold::new(4)).jobs(jobs).score(&search, &counting_rows(8), Mse)?.mean(), 57.0);
    }
    Ok(())
}

#[test]
fn a_fit_may_use_8_mib_of_stack() -> Result<()> {
    let deep = fits(|_| Ok(f64::from(std::hint::black_box(&[std::hint::black_box(1u8); 8 << 20])[0])));
    let tuned = GridSearch::new([()], |()| &deep, KFold::new(2), Mse).fit(&counting_rows(4))?;
    assert_eq!(tuned.best_model().0, 1.0);
    Ok(())
}

#[test]
fn runs_inside_the_callers_parallel_loop_do_not_pile_up() {
    use rayon::prelude::*;
    let (running, most) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let slow = fits(|_| {
        most.fetch_max(running.fetch_add(1, SeqCst) + 1, SeqCst);
        std::thread::sleep(std::time::Duration::from_millis(1));
        running.fetch_sub(1, SeqCst);
        Ok(0.0)
    });
    let run = |_| drop(cross_val_score(&slow, &counting_rows(4), KFold::new(2), Mse).unwrap());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    pool.install(|| (0..100).into_par_iter().for_each(run));
    // Each of the three threads has at most one run of two fits.
    assert!(most.load(SeqCst) <= 6, "{most:?} fits ran at once");
}
