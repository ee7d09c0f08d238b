//! The methods that both kinds of tree have, written once.

/// The settings that both kinds of tree have.
macro_rules! limit_methods {
    () => {
        /// Allows at most this many splits from the root to a leaf; 0 gives a single leaf. By
        /// default there is no limit.
        #[must_use]
        pub fn max_depth(mut self, depth: usize) -> Self {
            self.limits.max_depth = depth;
            self
        }

        /// Allows only splits that leave this many rows on each side, counting rows of any
        /// positive weight once. The default, and the least, is 1.
        #[must_use]
        #[doc(alias = "min_samples_leaf")]
        pub fn min_leaf_rows(mut self, rows: usize) -> Self {
            self.limits.min_leaf_rows = rows;
            self
        }

        /// Has each split choose among this many columns, drawn by the data's [seed](Dataset::seed) from those
        /// that vary in its node. Of tied columns the first drawn wins. By default it looks at all, in order.
        #[must_use]
        #[doc(alias = "max_features")]
        pub fn columns_per_split(mut self, columns: usize) -> Self {
            self.limits.columns_per_split = columns;
            self
        }
    };
}

/// Writes `on_bags`, for a forest.
macro_rules! bag_method {
    ($model:ident, $target:ident) => {
        /// Fits a tree to each draw of these rows, which all have weight, given their copies and a seed.
        pub(crate) fn on_bags<F: Real, Y: $target>(
            self,
            train: &Dataset<Array2<F>, Y>,
        ) -> Result<impl Fn(&[u32], u64) -> Result<$model<Y>> + Sync> {
            let fit = sharing::on_bags(self, train)?;
            Ok(move |copies: &[u32], seed| Ok($model(fit(copies, seed))))
        }
    };
}

/// What both kinds of fitted tree say of themselves.
macro_rules! shape_methods {
    () => {
        /// The most splits from the root to a leaf.
        pub fn depth(&self) -> usize {
            self.0.tree.depth()
        }

        /// The number of leaves.
        pub fn leaf_count(&self) -> usize {
            self.0.tree.leaves()
        }

        /// Each column's share of the fall in weighted impurity over all splits. They sum to 1, or
        /// are all 0 if no split gained anything.
        pub fn feature_importances(&self) -> Vec<f64> {
            self.0.tree.importances()
        }

        /// The names of the training columns, if they had any.
        pub fn column_names(&self) -> Option<&[String]> {
            self.0.column_names.as_deref()
        }
    };
}

/// The methods of `Estimator<Array2<F>, Y>` that are the same for both kinds of tree.
macro_rules! estimator_methods {
    ($model:ident) => {
        #[inline(never)]
        fn fit(&self, train: &Dataset<Array2<F>, Y>) -> Result<Self::Model> {
            sharing::fit(self, self.limits, train).map($model)
        }

        fn uses_weights(&self) -> bool {
            true
        }

        fn likeness(&self, other: &Self) -> $crate::estimator::Likeness {
            $crate::estimator::Likeness::of_equal(self, other)
        }

        fn shares_work_with(&self, other: &Self) -> bool {
            self.max_depth(0) == other.max_depth(0)
        }

        #[inline(never)]
        fn across_candidates(all: &[&Self], train: &Dataset<Array2<F>, Y>, test: &Array2<F>, fold: Fold<'_, Y>) {
            sharing::across_candidates(all, train, test, fold);
        }

        #[inline(never)]
        fn across_folds(all: &[&Self], data: &Dataset<Array2<F>, Y>, scaling: Scaling, folds: Folds<'_, Y>) {
            sharing::across_folds(all, data, scaling, folds);
        }
    };
}

pub(super) use {bag_method, estimator_methods, limit_methods, shape_methods};
