//! The first step of pipelines whose other steps are of unlike types.

use std::any::Any;

use super::Pipeline;
use crate::data::{Dataset, Rows, Target};
use crate::estimator::{FirstStep, Fold, Folds, Scaling, Transform, Transformer, Unlike};

type Opened<'a, T, Z, Y> = Pipeline<&'a T, Unlike<'a, Z, Y>>;

/// Takes one type of pipeline apart. Its own type says only that the first step is a `T`, which gives a `Z`.
pub(super) struct Opener<T, Z, Y>(pub(super) fn(&dyn Any) -> Opened<'_, T, Z, Y>);

impl<T: 'static, Z: 'static, Y: Target + 'static> Opener<T, Z, Y> {
    /// `None` unless they all begin with a `T`.
    fn open<'a, X: Rows + 'static>(all: &[&Unlike<'a, X, Y>]) -> Option<Vec<Opened<'a, T, Z, Y>>> {
        let open = |estimator: &&Unlike<'a, X, Y>| {
            let opener: Box<dyn Any> = estimator.opening()?;
            Some(opener.downcast::<Self>().ok()?.0(estimator.as_any()))
        };
        all.iter().map(open).collect()
    }
}

impl<X: Rows + 'static, Y: Target + 'static, Z: Rows + 'static, T> FirstStep<X, Y> for Opener<T, Z, Y>
where
    T: Transformer<X, Y, Fitted: Transform<X, Output = Z>> + 'static,
{
    fn is_shared(&self, one: &Unlike<'_, X, Y>, other: &Unlike<'_, X, Y>) -> bool {
        Self::open(&[one, other]).is_some_and(|both| T::shares_work_with(both[0].step, both[1].step))
    }

    fn across_candidates(&self, all: &[&Unlike<'_, X, Y>], train: &Dataset<X, Y>, test: &X, fold: Fold<'_, Y>) {
        if let Some(opened) = Self::open(all) {
            Pipeline::serve_candidates(&Vec::from_iter(&opened), train, test, fold);
        }
    }

    fn across_folds(&self, all: &[&Unlike<'_, X, Y>], data: &Dataset<X, Y>, scaling: Scaling, folds: Folds<'_, Y>) {
        if let Some(opened) = Self::open(all) {
            Pipeline::serve_folds(&Vec::from_iter(&opened), data, scaling, folds);
        }
    }
}
