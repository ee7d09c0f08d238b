use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;

use crate::draw::Sample;
use crate::{Draw, assert_all_survive, entries};

/// Gives any number of predictions, of any value.
fn erratic(d: &Draw) -> impl Estimator<Array2<f64>, f64> + use<> {
    let (value, missing) = (d.real(1.0), d.count(0));
    let predict = move |(): &(), x: &Array2<f64>| Ok(Array1::from_elem(x.nrows().saturating_sub(missing), value));
    FnEstimator::new(|_: &Sample<f64>| Ok(()), predict).using_weights()
}

/// Gives probabilities and decision scores of any value, for any number of rows.
fn erratic_classifier(d: &Draw) -> impl Estimator<Array2<f64>, usize> + use<> {
    let (value, missing) = (d.real(0.5), d.count(0));
    let rows = move |x: &Array2<f64>| x.nrows().saturating_sub(missing);
    FnEstimator::new(|_: &Sample<usize>| Ok(()), |(), x| Ok(Array1::zeros(x.nrows())))
        .probabilities(move |(), x| Probabilities::new([0, 1], vec![[value, 1.0 - value]; rows(x)].into()))
        .decision_scores(move |(), x| DecisionScores::binary(0, 1, vec![value; rows(x)]))
}

#[test]
fn closures_survive() {
    assert_all_survive(
        60,
        entries![d;
            cross_val_score(&erratic(d), &d.numbers()?, d.folds(), Mse)?,
            out_of_bag_scores(&erratic(d), &d.numbers()?, Bootstrap::new(2), Mae)?.to_string(),
            BiasVariance::new(HoldOut::new(0.3)).draws(2).run(&erratic(d), &d.numbers()?)?,
            check_estimator(&erratic_classifier(d), &d.classes()?)?,
            cross_val_score(&erratic_classifier(d), &d.classes()?, d.folds(), LogLoss)?,
            cross_val_score(&erratic_classifier(d), &d.classes()?, KFold::new(2), RocAuc::of(1))?,
            cross_val_score(&MeanBaseline, &d.numbers()?, d.folds(), FnScorer::per_row("ratio", Goal::Minimize, |y: &f64, p| y / p))?,
            cross_val_score(&TransformedTarget::new(MeanBaseline, f64::sqrt, f64::exp).inexact_inverse(), &d.numbers()?, d.folds(), Mae)?,
            cross_val_score(&Pipeline::new(FnStep::new(|x: &Array2<f64>| x.t().to_owned())).then(MeanBaseline), &d.numbers()?, KFold::new(2), Mae)?,
            cross_val_score(&Pipeline::new(Elementwise::new(f64::recip)).then(IgnoreWeights(Ridge::new(1.0))), &d.numbers()?, d.folds(), Mae)?,
        ],
    );
}

#[cfg(feature = "smartcore")]
#[test]
fn the_smartcore_adapter_survives() {
    use smartcore::decomposition::pca::{PCA, PCAParameters};
    use smartcore::linear::ridge_regression::{RidgeRegression, RidgeRegressionParameters};
    use smartcore::naive_bayes::gaussian::GaussianNB;
    use smartcore::neighbors::knn_classifier::{KNNClassifier, KNNClassifierParameters};
    use smartcore::tree::decision_tree_classifier::{DecisionTreeClassifier, DecisionTreeClassifierParameters};

    use crate::fitting::{classify, regress, transform};

    assert_all_survive(
        100,
        entries![d;
            regress(d, Smartcore::regressor(RidgeRegression::fit, RidgeRegressionParameters::default().with_alpha(d.real(1.0))).boxed())?,
            classify(d, Smartcore::classifier(DecisionTreeClassifier::fit, DecisionTreeClassifierParameters::default().with_min_samples_leaf(d.count(1))).probabilities(|tree, x| tree.predict_proba(x)).boxed())?,
            classify(d, Smartcore::classifier(KNNClassifier::fit, KNNClassifierParameters::default().with_k(d.count(3))).probabilities(|knn, x| knn.predict_proba(x)).boxed())?,
            classify(d, Smartcore::classifier(GaussianNB::fit, Default::default()).boxed())?,
            transform(d, Smartcore::step(PCA::fit, PCAParameters::default().with_n_components(d.count(1))), d.numbers()?)?,
        ],
    );
}

/// linfa's algorithms are crates of their own, so a careless one stands in for them.
#[cfg(feature = "linfa")]
mod with_linfa {
    use foldwise::prelude::{Estimator, Linfa};
    use linfa::DatasetBase;
    use linfa::dataset::Pr;
    use linfa::traits::{Fit, PredictInplace, Transformer};
    use linfa_ndarray::{Array1, Array2};

    use crate::fitting::{classify, regress, transform};
    use crate::{Draw, assert_all_survive, entries};

    type Unlabelled = DatasetBase<Array2<f64>, Array1<()>>;

    /// Divides a row's first value by a setting, and reads the result as its kind of target.
    #[derive(Clone)]
    struct Quotient<T>(f64, fn(f64) -> T);

    impl<T: Clone, Y> Fit<Array2<f64>, Array1<Y>, linfa::Error> for Quotient<T> {
        type Object = Self;

        fn fit(&self, data: &DatasetBase<Array2<f64>, Array1<Y>>) -> Result<Self, linfa::Error> {
            // It panics on a lone row.
            Ok(Self(self.0 + data.records[[1, 0]], self.1))
        }
    }

    impl<T> PredictInplace<Array2<f64>, Array1<T>> for Quotient<T> {
        fn predict_inplace(&self, x: &Array2<f64>, y: &mut Array1<T>) {
            *y = self.default_target(x);
        }

        fn default_target(&self, x: &Array2<f64>) -> Array1<T> {
            x.column(0).mapv(|value| self.1(value / self.0))
        }
    }

    impl Transformer<Unlabelled, Unlabelled> for Quotient<f64> {
        fn transform(&self, data: Unlabelled) -> Unlabelled {
            DatasetBase::new(data.records / self.0, data.targets)
        }
    }

    fn quotient<T>(d: &Draw, read: fn(f64) -> T) -> Quotient<T> {
        Quotient(d.real(1.0), read)
    }

    #[test]
    fn the_linfa_adapter_survives() {
        assert_all_survive(
            100,
            entries![d;
                regress(d, Linfa::regressor(quotient(d, |value| value)).using_weights().boxed())?,
                classify(d, Linfa::classifier(quotient(d, |value| value as usize)).using_weights().decision_scores(|model, x| &x.column(0) / model.0).boxed())?,
                classify(d, Linfa::binary_classifier(quotient(d, |value| value > 0.4)).boxed())?,
                classify(d, Linfa::binary_classifier(quotient(d, |value| Pr::new_unchecked(value as f32))).boxed())?,
                transform(d, Linfa::step(quotient(d, |value| value)), d.numbers()?)?,
                transform(d, Linfa::stateless_step(quotient(d, |value| value)), d.numbers()?)?,
            ],
        );
    }
}
