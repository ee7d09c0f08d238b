use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;

use crate::common::*;
use crate::spies::{Table, *};

fn means(table: &SearchTable) -> Vec<f64> {
    table.rows().iter().map(|row| row.scores().unwrap().mean()).collect()
}

#[test]
fn each_distinct_prefix_is_fitted_once_a_fold() -> Result<()> {
    let (first, second) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let build = |&(a, b, c): &(f64, f64, f64)| {
        let last = fits(move |train| Ok(train.x().sum() + c));
        Pipeline::new(Shift { by: a, fits: &first }).then(Shift { by: b, fits: &second }).then(last)
    };
    // Equal prefixes are not next to each other.
    let settings: Vec<_> =
        (0..24).map(|index| (f64::from(index % 2), f64::from(index % 3), f64::from(index))).collect();
    let data = counting_rows(10);
    let shared = GridSearch::new(settings.clone(), build, KFold::new(5), Mse).fit(&data)?;
    assert_eq!((first.load(SeqCst), second.load(SeqCst)), (2 * 5 + 1, 6 * 5 + 1));
    let plain = GridSearch::new(settings, |p| Plain(build(p)), KFold::new(5), Mse).fit(&data)?;
    assert_eq!(means(shared.table()), means(plain.table()));
    Ok(())
}

#[test]
fn a_pipeline_inside_a_pipeline_shares_its_prefix_too() -> Result<()> {
    let (first, second) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let build = |&by: &f64| {
        let inner = Pipeline::new(Shift { by: 1.0, fits: &first }).then(Shift { by, fits: &second });
        Pipeline::new(inner).then(fits(|train| Ok(train.x()[[0, 0]])))
    };
    let (data, settings) = (counting_rows(6), [7.0, 2.0, 7.0]);
    let shared = GridSearch::new(settings, build, KFold::new(3), Mse).fit(&data)?;
    assert_eq!((first.load(SeqCst), second.load(SeqCst)), (3 + 1, 2 * 3 + 1));
    let plain = GridSearch::new(settings, |p| Plain(build(p)), KFold::new(3), Mse).fit(&data)?;
    assert_eq!(means(shared.table()), means(plain.table()));
    Ok(())
}

#[test]
fn a_step_that_learns_nothing_runs_once_whatever_follows_it() -> Result<()> {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let shifts = AtomicUsize::new(0);
    let double = Elementwise::new(|value: f64| {
        CALLS.fetch_add(1, SeqCst);
        2.0 * value
    });
    let last = fits(|train| Ok(train.x().sum() + (train.seed() % 100) as f64));
    let pipeline = Pipeline::new(double).then(Shift { by: 1.0, fits: &shifts }).then(last);
    let shared = cross_val_score(&pipeline, &counting_rows(12), KFold::new(4), Mse)?;
    assert_eq!((CALLS.load(SeqCst), shifts.load(SeqCst)), (12, 4));
    assert_eq!(shared, cross_val_score(&Plain(pipeline), &counting_rows(12), KFold::new(4), Mse)?);
    Ok(())
}

/// Predicts its value. Its hooks serve split 0, and even values; it counts the plain fits.
#[derive(Clone)]
struct Partly(u32, &'static AtomicUsize);

impl Estimator<Array2<f64>, f64> for Partly {
    type Model = Constant;

    fn fit(&self, _: &Table) -> Result<Constant> {
        self.1.fetch_add(1, SeqCst);
        Ok(Constant(self.0.into()))
    }

    fn shares_work_with(&self, _: &Self) -> bool {
        true
    }

    fn across_candidates(all: &[&Self], _: &Table, test: &Array2<f64>, fold: Fold<'_, f64>) {
        for (index, this) in all.iter().enumerate().filter(|(_, this)| this.0 % 2 == 0) {
            fold.emit(index, Ok(Array1::from_elem(test.nrows(), this.0.into()).into()));
            assert!(!fold.is_pending(index));
            // Neither a second result nor one for nobody may count.
            fold.emit(index, Err(Error::custom("again")));
            fold.emit(all.len(), Err(Error::custom("nobody")));
        }
    }

    fn applies(&self, _scaling: Scaling) -> bool {
        true
    }

    fn across_folds(all: &[&Self], _: &Table, _: Scaling, folds: Folds<'_, f64>) {
        let rows = folds.splits().get(0).unwrap().test().len();
        all.iter().enumerate().for_each(|(index, this)| folds.emit(index, 0, Ok(vec![f64::from(this.0); rows].into())));
        assert!(!folds.is_pending(0, 0) && folds.is_pending(0, 1));
        assert!(!folds.is_pending(all.len(), 1) && !folds.is_pending(0, folds.splits().len()));
        folds.emit(0, usize::MAX, Err(Error::custom("nowhere")));
    }
}

#[test]
fn what_the_hooks_leave_runs_in_the_plain_loop_through_any_wrapper() -> Result<()> {
    static FITS: AtomicUsize = AtomicUsize::new(0);
    let data = counting_rows(8);
    let expected =
        means(GridSearch::new(0..4, |&value| Plain(Partly(value, &FITS)), KFold::new(4), Mse).fit(&data)?.table());
    assert_eq!(FITS.swap(0, SeqCst), 4 * 4 + 1);

    type Wrap = fn(Partly) -> BoxedEstimator<Array2<f64>, f64>;
    let wrappers: [Wrap; 4] = [
        |partly| partly.boxed(),
        |partly| IgnoreWeights(partly).boxed(),
        |partly| Pipeline::new(StandardScaler::new()).then(partly).boxed(),
        |partly| Pipeline::new(StandardScaler::new()).then(Pipeline::new(partly.boxed())).boxed(),
    ];
    for wrap in wrappers {
        let tuned = GridSearch::new(0..4, |&value| wrap(Partly(value, &FITS)), KFold::new(4), Mse).fit(&data)?;
        assert_eq!(means(tuned.table()), expected);
        // Two odd values on three splits, and the refit.
        assert_eq!(FITS.swap(0, SeqCst), 2 * 3 + 1);
    }
    Ok(())
}

#[test]
fn one_search_can_span_model_families() -> Result<()> {
    let build = |&alpha: &Option<f64>| alpha.map_or_else(|| MeanBaseline.boxed(), |alpha| Ridge::new(alpha).boxed());
    let tuned = GridSearch::new([Some(1e6), None, Some(0.1)], build, KFold::new(3), Mse).fit(&counting_rows(9))?;
    assert_eq!(*tuned.best_params(), Some(0.1));
    assert!(tuned.best_model().downcast_ref::<MeanModel>().is_none());
    assert_eq!(MeanBaseline.boxed().fit(&counting_rows(9))?.downcast_ref::<MeanModel>().unwrap().mean(), 8.0);
    Ok(())
}

#[test]
fn learned_values_can_be_read_through_a_pipeline() -> Result<()> {
    let data = counting_rows(3).with_column_names(["age"])?;
    let fitted = Pipeline::new(StandardScaler::new()).then(StandardScaler::new()).then(MeanBaseline).fit(&data)?;
    assert_eq!((fitted.first().means(), fitted.rest().first().means()), (&[1.0][..], &[0.0][..]));
    assert_eq!((fitted.last().mean(), fitted.feature_names().unwrap()), (2.0, &["age".to_owned()][..]));
    Ok(())
}

/// Declares the opposite of every default.
struct Unusual(bool);

impl Estimator<Array2<f64>, f64> for Unusual {
    type Model = Constant;

    fn fit(&self, _: &Table) -> Result<Constant> {
        Ok(Constant(0.0))
    }

    fn name(&self) -> String {
        "unusual".into()
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn is_deterministic(&self) -> bool {
        false
    }

    fn max_concurrent_fits(&self) -> Option<usize> {
        Some(3)
    }

    fn shares_work_with(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

#[test]
fn wrappers_pass_on_what_an_estimator_declares() {
    fn declared<E: Estimator<Array2<f64>, f64>>(estimator: E) -> (bool, bool, Option<usize>) {
        (estimator.uses_weights(), estimator.is_deterministic(), estimator.max_concurrent_fits())
    }
    fn shares<E: Estimator<Array2<f64>, f64>>(wrap: impl Fn(&'static Unusual) -> E) -> [bool; 2] {
        [&Unusual(true), &Unusual(false)].map(|other| wrap(&Unusual(true)).shares_work_with(&wrap(other)))
    }
    let (unusual, usual) = (&Unusual(true), || fits(|_| Ok(0.0)));
    let scaled = Pipeline::new(StandardScaler::new());
    for all in [declared(unusual.boxed()), declared(IgnoreWeights(unusual)), declared(scaled.clone().then(unusual))] {
        assert_eq!(all, (true, false, Some(3)));
    }
    assert_eq!([declared(usual().boxed()), declared(usual())], [(false, true, None); 2]);
    assert_eq!([declared(IgnoreWeights(usual())), declared(scaled.then(usual()))], [(true, true, None); 2]);
    assert_eq!([shares(Estimator::boxed), shares(IgnoreWeights), shares(Pipeline::new)], [[true, false]; 3]);
    assert_eq!(IgnoreWeights(unusual).boxed().name(), "unusual");
}

#[test]
fn a_reference_passes_the_hooks_on_and_weights_keep_them_from_running() -> Result<()> {
    static FITS: AtomicUsize = AtomicUsize::new(0);
    let (all, data) = ([Partly(0, &FITS), Partly(1, &FITS)], counting_rows(8));
    GridSearch::new(0..2, |&index| &all[index], KFold::new(4), Mse).fit_without_refit(&data)?;
    assert_eq!(FITS.load(SeqCst), 3);
    let weighted = data.with_weights([2.0; 8])?;
    assert_error(cross_val_score(&&all[0], &weighted, KFold::new(4), Mse), ErrorKind::Unsupported, &["fold 1 of 4"]);
    Ok(())
}

/// Multiplies by its factor, and declares nothing but that it is not deterministic.
struct Times(f64);

impl Transformer<Array2<f64>, f64> for Times {
    type Fitted = Self;

    fn fit(&self, _: &Table) -> Result<Self> {
        Ok(Self(self.0))
    }

    fn is_deterministic(&self) -> bool {
        false
    }
}

impl Transform<Array2<f64>> for Times {
    type Output = Array2<f64>;

    fn transform(&self, x: &Array2<f64>) -> Result<Array2<f64>> {
        Ok(x * self.0)
    }
}

#[test]
fn a_step_is_the_same_as_no_other_and_names_no_columns_unless_it_says_so() -> Result<()> {
    let steps = [IgnoreWeights(Times(1.0)), IgnoreWeights(Times(2.0))];
    assert!(!steps[0].same_as(&steps[1]) && !steps[0].shares_work_with(&steps[1]));
    assert_eq!((steps[0].name(), steps[0].is_deterministic()), ("Times".to_owned(), false));
    assert_eq!(Times(1.0).fit_transform(&counting_rows(2).with_column_names(["age"])?)?.1.column_names(), None);

    let count = AtomicUsize::new(0);
    let shift = |by| IgnoreWeights(Shift { by, fits: &count });
    assert!(shift(1.0).same_as(&shift(1.0)) && shift(1.0).is_deterministic());
    Ok(())
}

#[test]
fn a_run_that_can_be_stopped_fits_a_shared_step_once_for_each_of_a_few_waves() -> Result<()> {
    let count = AtomicUsize::new(0);
    let build = |&value: &u8| Pipeline::new(Shift { by: 1.0, fits: &count }).then(fits(move |_| Ok(value.into())));
    let search = GridSearch::new(0..200, build, KFold::new(2), Mse).jobs(1).cancel_with(&CancelHandle::new());
    search.fit_without_refit(&counting_rows(4))?;
    // Each wave adds half as many again: 1, 2, 3, 4, 6, 9, 13, 19, 28, 42, 63, 94, 141, 211.
    assert_eq!(count.load(SeqCst), 2 * 14);
    Ok(())
}

#[test]
fn a_step_that_learns_nothing_runs_once_while_it_ignores_weights() -> Result<()> {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let counted = Elementwise::new(|value: f64| value + CALLS.fetch_add(1, SeqCst) as f64 * 0.0);
    let data = counting_rows(12).with_weights([2.0; 12])?;
    cross_val_score(&Pipeline::new(IgnoreWeights(counted)).then(MeanBaseline), &data, KFold::new(4), Mse)?;
    assert_eq!(CALLS.load(SeqCst), 12);
    Ok(())
}
