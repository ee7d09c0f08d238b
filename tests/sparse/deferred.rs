//! Steps before a sparse matrix that are left to a linear model give what the written-out matrix gives.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldwise::ndarray::Array2;
use foldwise::prelude::*;
use foldwise::sprs::CsMat;
use proptest::prelude::*;

use crate::common::{Noise, Plain, assert_close, assert_error, seeded};
use crate::dense;

type Data = Dataset<Array2<f64>, f64>;
type Sparse = Dataset<CsMat<f64>, f64>;

/// A number with gaps, one far from 0, a field of three levels, and one of nearly as many as rows.
fn mixed(seed: u64, rows: usize) -> Data {
    let mut noise = Noise(seed);
    let x = Array2::from_shape_fn((rows, 4), |(_, column)| match (column, noise.uniform()) {
        (0, ..0.2) => f64::NAN,
        (0, draw) => (9.0 * draw).round() - 4.0,
        (1, draw) => 100.0 + draw,
        (2, draw) => (3.0 * draw).floor(),
        (_, draw) => (rows as f64 * draw * draw).floor(),
    });
    let y = Vec::from_iter(
        x.rows().into_iter().map(|row| row[0].max(0.0) + row[1] - row[2] + row[3] % 2.0 + noise.uniform()),
    );
    Dataset::new(x, y).unwrap()
}

fn step(imputer: Option<Imputer>, encoder: OneHotEncoder, scales: bool) -> BoxedStep<Array2<f64>, f64, CsMat<f64>> {
    let numbers = Pipeline::new(Columns::at([0, 1])).then(imputer).then(scales.then(StandardScaler::new));
    let field = |column| Pipeline::new(Columns::at([column])).then(encoder.sparse());
    Join::new(field(2), numbers).and(field(3)).boxed_step()
}

/// Counts its plain fits.
struct Counted(ElasticNet, AtomicUsize);

impl Estimator<CsMat<f64>, f64> for &Counted {
    type Model = LinearModel;

    fn fit(&self, train: &Sparse) -> Result<LinearModel> {
        self.1.fetch_add(1, Relaxed);
        self.0.fit(train)
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn applies(&self, scaling: Scaling) -> bool {
        Estimator::<CsMat<f64>, f64>::applies(&self.0, scaling)
    }

    fn across_folds(all: &[&Self], data: &Sparse, scaling: Scaling, folds: Folds<'_, f64>) {
        ElasticNet::across_folds(&[&all[0].0], data, scaling, folds);
    }
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn the_shortcut_equals_the_plain_loop(
        seed in 0..1000u64,
        // The fewer rows go to the dense solver.
        rows in prop::sample::select(vec![90, 600, 600, 600]),
        (splitter, imputer, encoder) in (0..3usize, 0..3usize, 0..3usize),
        (weighted, scales, selects) in any::<(bool, bool, bool)>(),
    ) {
        let mut data = mixed(seed, rows);
        if weighted {
            data = data.with_weights((0..rows).map(|row| (row % 4) as f64)).unwrap();
        }
        let splits = [KFold::new(3).split(&data), Bootstrap::new(2).split(&data), HoldOut::new(0.2).split(&data)];
        let splits = splits[splitter].as_ref().unwrap();
        let imputer = [Imputer::mean(), Imputer::median().with_indicators(), Imputer::most_frequent()][imputer];
        let all = OneHotEncoder::new();
        let encoder = [all, all.max_categories(200), all.min_count(2).unseen_as_rare()][encoder];
        let prepare = || Pipeline::new(step(Some(imputer), encoder, scales));
        let net = Counted(ElasticNet::new(0.01, if selects { 0.5 } else { 0.0 }), 0.into());
        let actual = cross_validate(&prepare().then(&net), &data, splits).unwrap();
        let expected = cross_validate(&Plain(prepare().then(net.0)), &data, splits).unwrap();
        assert_close(actual.predictions(), expected.predictions(), 1e-8);
        prop_assert_eq!(net.1.into_inner(), 0);
    }
}

#[test]
fn a_value_that_the_steps_refuse_is_still_an_error() {
    let data = mixed(1, 600);
    let score = |imputer, data: &Data| {
        let model = Pipeline::new(step(imputer, OneHotEncoder::new(), true)).then(Ridge::new(1.0));
        cross_val_score(&model, data, HoldOut::latest(0.2), Mse)
    };
    assert_error(score(None, &data), ErrorKind::InvalidData, &["NaN"]);
    for row in [0, 599] {
        let mut x = data.x().clone();
        x[[row, 0]] = 0.0;
        x[[row, 1]] = f64::INFINITY;
        let data = Dataset::new(x, data.y().to_vec()).unwrap();
        assert_error(score(Some(Imputer::mean()), &data), ErrorKind::InvalidData, &[&format!("row {row}")]);
    }
}

#[test]
fn features_that_are_left_to_the_model_can_still_be_read() -> Result<()> {
    let data = mixed(2, 30);
    let field = Pipeline::new(Columns::at([2])).then(OneHotEncoder::new().sparse());
    let join = Join::new(Columns::at([1]), field);
    let (deferred, _) = join.defer(&data, Scaling::None).unwrap();
    assert_eq!(dense(deferred.x()), dense(join.fit_transform(&data)?.1.x()));
    Ok(())
}
