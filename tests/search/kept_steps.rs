//! A step that candidates have in common is fitted once a fold, however many passes the search makes.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldwise::ndarray::Array2;
use foldwise::prelude::*;

/// Subtracts a multiple of the mean target, and counts its fits.
#[derive(Clone)]
struct Shift<C>(f64, C);
struct Shifted(f64);

impl<C: std::ops::Deref<Target = AtomicUsize> + Sync> Transformer<Array2<f64>, f64> for Shift<C> {
    type Fitted = Shifted;

    fn fit(&self, train: &Dataset<Array2<f64>, f64>) -> Result<Shifted> {
        self.1.fetch_add(1, Relaxed);
        Ok(Shifted(self.0 * train.y().iter().sum::<f64>() / train.len() as f64))
    }

    fn same_as(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Transform<Array2<f64>> for Shifted {
    type Output = Array2<f64>;

    fn transform(&self, x: &Array2<f64>) -> Result<Array2<f64>> {
        Ok(x.mapv(|value| (value - self.0).abs()))
    }
}

fn space(draw: &mut Draw) -> (f64, f64) {
    (draw.choice("shift", [0.1, 0.3]), draw.log_uniform("alpha", 0.01, 100.0))
}

#[test]
fn borrowed_steps_are_fitted_once_and_give_the_plain_scores() -> Result<()> {
    let (data, [first, second]) = (foldwise::datasets::ironslag(), &[0, 0].map(AtomicUsize::new));
    let build = |&(shift, alpha): &(f64, f64)| {
        Pipeline::new(Shift(0.5, first)).then(Shift(shift, second)).then(Ridge::new(alpha))
    };
    for batch in [1, 3] {
        [first, second].iter().for_each(|count| count.store(0, Relaxed));
        let tuned = BayesSearch::new(9, space, build, KFold::new(4), Mse).batch(batch).fit_without_refit(&data)?;
        assert_eq!([first, second].map(|count| count.load(Relaxed)), [4, 2 * 4]);
        for (params, row) in tuned.candidates().iter().zip(tuned.table().rows()) {
            let plain = cross_val_score(&build(params), &data, KFold::new(4), Mse)?;
            approx::assert_relative_eq!(row.scores()?.values(), plain.values(), max_relative = 1e-9);
        }
    }
    Ok(())
}

#[test]
fn so_are_those_in_boxes_and_behind_a_step_that_learns_nothing() -> Result<()> {
    let count = Arc::new(AtomicUsize::new(0));
    let build = |&(shift, alpha): &(f64, f64)| match shift {
        0.1 => MeanBaseline.boxed(),
        _ => {
            Pipeline::new(PolynomialFeatures::new(2)).then(Shift(shift, count.clone())).then(Ridge::new(alpha)).boxed()
        }
    };
    let search = BayesSearch::new(8, space, build, KFold::new(4), Mse).space_filling().batch(1);
    search.fit_without_refit(&foldwise::datasets::ironslag())?;
    assert_eq!(count.load(Relaxed), 4);
    Ok(())
}
