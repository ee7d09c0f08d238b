use foldwise::ndarray::Array2;
use foldwise::prelude::*;

use crate::draw::Sample;
use crate::{Draw, assert_all_survive, entries};

fn checker(d: &Draw) -> Checker {
    Checker::new().tolerance(d.real(1e-9))
}

fn audit<X: Inspect, Y: InspectTarget<Kind>, Kind>(d: &Draw, data: Dataset<X, Y>) -> Result<(String, LeakAudit)> {
    let audit = audit_leaks(&data, d.folds().ignoring_time())?;
    Ok((audit.to_string(), audit))
}

/// Data whose one column is its target.
fn given_away(d: &Draw) -> Result<Sample<f64>> {
    let data = d.numbers()?;
    data.with_x(Array2::from_shape_fn((data.len(), 1), |(row, _)| data.y()[row]))
}

#[test]
fn checkers_survive() {
    assert_all_survive(
        40,
        entries![d;
            check_estimator(&MeanBaseline, &d.numbers()?)?.to_string(),
            checker(d).estimators(&[Ridge::new(1.0), Ridge::new(d.real(0.1))][..d.below(3)], &d.numbers()?)?,
            check_estimator(&KnnClassifier::new(d.count(1)), &d.classes()?)?,
            check_transformer(&StandardScaler::new(), &d.numbers()?)?,
            checker(d).skip(Check::Weights).transformers(&[Imputer::mean(), Imputer::constant(d.real(0.0))], &d.classes()?)?,
        ],
    );
    assert_all_survive(
        100,
        entries![d;
            check_splitter(&KFold::new(d.count(3)), &d.numbers()?)?,
            check_splitter(&TimeSeriesSplit::new(d.count(2)), &d.classes()?)?,
        ],
    );
}

#[test]
fn the_leak_audit_survives() {
    assert_all_survive(
        100,
        entries![d;
            audit(d, d.numbers()?)?,
            audit(d, d.classes()?)?,
            audit(d, given_away(d)?)?,
            audit(d, d.numbers()?.with_x(d.labels())?)?,
            audit(d, d.numbers()?.with_y(d.values(d.rows).iter().map(|&value| [value as f32, 1.0]))?)?,
            audit_leaks(&d.classes()?, Bootstrap::new(d.count(2)))?,
        ],
    );
}
