//! References and boxes of estimators, models and steps, and steps that may be absent.

use super::{
    Estimator, Folds, Model, Scaling, Transform, Transformed, TransformedFold, Transformer, Wrapper, forward_model,
    partition,
};
use crate::data::{ColumnNames, Dataset, Rows, Target};
use crate::error::Result;
use crate::forward_to_inner;

/// Writes the declarations of a step that stands for the step `$inner`.
macro_rules! forward_declarations {
    (|$this:ident| $inner:expr) => {
        fn name(&self) -> String {
            let $this = self;
            $inner.name()
        }

        fn is_deterministic(&self) -> bool {
            let $this = self;
            $inner.is_deterministic()
        }

        fn max_concurrent_fits(&self) -> Option<usize> {
            let $this = self;
            $inner.max_concurrent_fits()
        }

        fn same_as(&self, other: &Self) -> bool {
            let [this, other] = [self, other].map(|$this| &$inner);
            this.same_as(other)
        }

        fn shares_work_with(&self, other: &Self) -> bool {
            let [this, other] = [self, other].map(|$this| &$inner);
            this.shares_work_with(other)
        }
    };
}

pub(super) use forward_declarations;

macro_rules! behind {
    ($($pointer:ty),+) => {$(
        #[doc(hidden)]
        impl<X, Y, T: Estimator<X, Y>> Wrapper<X, Y> for $pointer {
            type Inner = T;

            fn inner(&self) -> &T {
                self
            }

            fn changes_predictions_like(&self, _other: &Self) -> bool {
                true
            }

            fn changes_data_like(&self, _other: &Self) -> bool {
                true
            }
        }

        impl<X, Y, T: Estimator<X, Y>> Estimator<X, Y> for $pointer {
            type Model = T::Model;

            fn fit(&self, train: &Dataset<X, Y>) -> Result<T::Model> {
                T::fit(self, train)
            }

            forward_to_inner!(X, Y, |_, model| model);

            fn across_columns(&self, subsets: &[&[usize]], data: &Dataset<X, Y>, scaling: Scaling, folds: Folds<'_, Y>)
            where
                X: Rows,
                Y: Target,
            {
                T::across_columns(self, subsets, data, scaling, folds);
            }
        }

        #[diagnostic::do_not_recommend]
        impl<X, Y, T: Model<X, Y> + ?Sized> Model<X, Y> for $pointer {
            forward_model!(|this, x, call| call(&**this, x));
            forward_model!(names of |this| **this);
        }

        impl<X, Y, T: Transformer<X, Y>> Transformer<X, Y> for $pointer {
            type Fitted = T::Fitted;

            fn fit(&self, train: &Dataset<X, Y>) -> Result<T::Fitted> {
                T::fit(self, train)
            }

            fn fit_transform(&self, train: &Dataset<X, Y>) -> Result<(T::Fitted, Dataset<Transformed<T, X, Y>, Y>)> {
                T::fit_transform(self, train)
            }

            forward_declarations!(|this| (**this));

            fn uses_weights(&self) -> bool {
                T::uses_weights(self)
            }

            fn across_candidates(
                all: &[&Self],
                train: &Dataset<X, Y>,
                test: &X,
                emit: &mut dyn FnMut(&[usize], Result<TransformedFold<T, X, Y>>),
            ) where
                X: Rows,
                Y: Target,
            {
                T::across_candidates(&all.iter().map(|&step| &**step).collect::<Vec<_>>(), train, test, emit);
            }

            fn defer(&self, data: &Dataset<X, Y>, pending: Scaling) -> Option<(Dataset<Transformed<T, X, Y>, Y>, Scaling)> {
                T::defer(self, data, pending)
            }
        }

        impl<X, T: Transform<X>> Transform<X> for $pointer {
            type Output = T::Output;

            fn transform(&self, x: &X) -> Result<T::Output> {
                T::transform(self, x)
            }

            fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
                T::column_names(self, input)
            }

            fn input_names(&self) -> Option<&[String]> {
                T::input_names(self)
            }

            fn transform_dataset<Y>(&self, data: &Dataset<X, Y>) -> Result<Dataset<T::Output, Y>> {
                T::transform_dataset(self, data)
            }
        }
    )+};
}

behind!(&T, Box<T>);

/// `None` passes the features on, so that a search can try a pipeline with and without a step.
///
/// ```
/// # use foldwise::prelude::*;
/// let build = |&components: &Option<usize>| Pipeline::new(components.map(Pca::new)).then(Ridge::new(1.0));
/// let search = GridSearch::new([Some(1), None], build, KFold::new(5), Mse);
/// assert_eq!(*search.fit(&foldwise::datasets::diabetes())?.best_params(), None);
/// # Ok::<(), foldwise::Error>(())
/// ```
impl<X: Rows, Y, T: Transformer<X, Y, Fitted: Transform<X, Output = X>>> Transformer<X, Y> for Option<T> {
    type Fitted = Option<T::Fitted>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Fitted> {
        self.as_ref().map(|step| step.fit(train)).transpose()
    }

    fn fit_transform(&self, train: &Dataset<X, Y>) -> Result<(Self::Fitted, Dataset<X, Y>)> {
        let Some(step) = self else { return Ok((None, train.clone())) };
        step.fit_transform(train).map(|(fitted, output)| (Some(fitted), output))
    }

    fn name(&self) -> String {
        self.as_ref().map_or_else(|| "None".into(), T::name)
    }

    fn uses_weights(&self) -> bool {
        self.as_ref().is_none_or(T::uses_weights)
    }

    fn is_deterministic(&self) -> bool {
        self.as_ref().is_none_or(T::is_deterministic)
    }

    fn max_concurrent_fits(&self) -> Option<usize> {
        self.as_ref()?.max_concurrent_fits()
    }

    fn same_as(&self, other: &Self) -> bool {
        both_absent_or(self, other, T::same_as)
    }

    fn shares_work_with(&self, other: &Self) -> bool {
        both_absent_or(self, other, T::shares_work_with)
    }

    fn across_candidates(
        all: &[&Self],
        train: &Dataset<X, Y>,
        test: &X,
        emit: &mut dyn FnMut(&[usize], Result<(Dataset<X, Y>, X)>),
    ) where
        Y: Target,
    {
        if let Some(steps) = all.iter().map(|step| step.as_ref()).collect::<Option<Vec<_>>>() {
            return T::across_candidates(&steps, train, test, emit);
        }
        for absent in partition(all, Self::same_as).into_iter().filter(|same| all[same[0]].is_none()) {
            emit(&absent, Ok((train.clone(), copy(test))));
        }
    }

    fn defer(&self, data: &Dataset<X, Y>, pending: Scaling) -> Option<(Dataset<X, Y>, Scaling)> {
        self.as_ref().map_or_else(|| Some((data.clone(), pending)), |step| step.defer(data, pending))
    }
}

fn both_absent_or<T>(one: &Option<T>, other: &Option<T>, alike: impl Fn(&T, &T) -> bool) -> bool {
    match (one, other) {
        (Some(one), Some(other)) => alike(one, other),
        _ => one.is_none() && other.is_none(),
    }
}

pub(crate) fn copy<X: Rows>(x: &X) -> X {
    x.select_rows(&(0..x.n_rows()).collect::<Vec<_>>(), None)
}

impl<X: Rows, T: Transform<X, Output = X>> Transform<X> for Option<T> {
    type Output = X;

    fn transform(&self, x: &X) -> Result<X> {
        self.as_ref().map_or_else(|| Ok(copy(x)), |step| step.transform(x))
    }

    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        self.as_ref().map_or_else(|| input.cloned(), |step| step.column_names(input))
    }

    fn input_names(&self) -> Option<&[String]> {
        self.as_ref()?.input_names()
    }

    fn transform_dataset<Y>(&self, data: &Dataset<X, Y>) -> Result<Dataset<X, Y>> {
        self.as_ref().map_or_else(|| Ok(data.clone()), |step| step.transform_dataset(data))
    }
}
