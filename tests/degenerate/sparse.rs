use foldwise::ndarray::Array2;
use foldwise::prelude::*;
use foldwise::sprs::{CsMat, TriMat};

use crate::draw::Sample;
use crate::{Draw, assert_all_survive, entries};

/// Too wide to be handed to the dense solvers.
fn sparse(x: &Array2<f64>) -> CsMat<f64> {
    let mut entries = TriMat::new((x.nrows(), 70_000 / x.nrows()));
    x.indexed_iter().filter(|(_, value)| **value != 0.0).for_each(|((i, j), &value)| entries.add_triplet(i, j, value));
    entries.to_csr()
}

fn predict<Y: Target>(estimator: impl Estimator<CsMat<f64>, Y>, data: Sample<Y>) -> Result<Predictions<Y>> {
    let data = data.with_x(sparse(data.x()))?;
    estimator.fit(&data)?.predict_all(data.x(), Wants::ALL)
}

fn texts(d: &Draw) -> Vec<&'static str> {
    (0..d.rows).map(|_| d.pick(&["", "a b", "İİ ßß", "red red wine", "\0 wine_"])).collect()
}

#[test]
fn sparse_features_survive() {
    assert_all_survive(
        60,
        entries![d;
            predict(Ridge::new(d.real(1.0)), d.numbers()?)?,
            predict(ElasticNet::new(d.real(0.01), d.pick(&[1.0, 0.5])), d.numbers()?)?,
            predict(LogisticRegression::new(d.real(1.0)).l1_ratio(d.pick(&[0.0, 0.5, 1.0])), d.classes()?)?,
            TfIdf::new().min_count(d.count(1)).ngrams(d.count(2)).fit_transform(&d.numbers()?.with_x(texts(d))?)?.1.x(),
            Pipeline::new(OneHotEncoder::new().sparse().min_count(d.count(1))).then(Densify::new()).fit_transform(&d.numbers()?)?.1.x(),
            TableEncoder::new().categories(OneHotEncoder::new().sparse()).fit_transform(&d.numbers()?.with_x(d.mixed_columns()?)?)?.1.x(),
            TfIdf::new().fit_transform(&d.numbers()?.with_x(d.mixed_columns()?.without(&["a", "b"][..d.below(3)])?)?)?.1.x(),
            predict(LinearRegression::new(), d.numbers()?)?,
        ],
    );
}
