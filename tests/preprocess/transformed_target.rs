use foldwise::prelude::*;

use crate::common::{Noise, Plain, assert_close, assert_error};
use crate::support::{Matrix, search_scores};

fn targets(y: &[f64]) -> Dataset<Vec<()>, f64> {
    Dataset::new(vec![(); y.len()], y.iter().copied()).unwrap()
}

#[test]
fn scores_are_on_the_original_scale() {
    // The geometric means of the halves are 2 and 6.
    let (data, model) = (targets(&[1.0, 4.0, 4.0, 9.0]), TransformedTarget::log(MeanBaseline));
    assert_close(cross_val_score(&model, &data, KFold::new(2).in_order(), Mae).unwrap().values(), &[3.5, 4.5], 1e-12);
}

#[test]
fn a_bad_target_or_prediction_names_the_callers_row() {
    let (data, folds) = (targets(&[1.0, 2.0, 3.0, 0.0]), KFold::new(2).in_order());
    let result = cross_val_score(&TransformedTarget::log(MeanBaseline), &data, folds, Mse);
    assert_error(result, ErrorKind::InvalidData, &["fold 1 of 2", "row 3", "the target is 0", "positive"]);
    let undefined = TransformedTarget::new(MeanBaseline, |y| -y, f64::sqrt).inexact_inverse();
    assert_error(cross_val_score(&undefined, &data, folds, Mse), ErrorKind::InvalidData, &["row 0", "prediction"]);
}

#[test]
fn an_inverse_that_does_not_invert_is_refused_unless_it_is_meant() {
    let (data, wrong) = (targets(&[0.0, 3.0, 1e9]), TransformedTarget::new(MeanBaseline, f64::ln_1p, f64::exp));
    assert_error(wrong.fit(&data), ErrorKind::InvalidSetting, &["row 0", "0.0 comes back as 1.0", "inexact_inverse"]);
    assert!(wrong.inexact_inverse().fit(&data).is_ok());
    assert!(TransformedTarget::new(MeanBaseline, |y| (y + 0.1).ln(), |z| z.exp() - 0.1).fit(&data).is_ok());

    let data = Dataset::new(Noise(1).matrix(6, 1), (2..8).map(f64::from)).unwrap();
    let build = |&power: &f64| TransformedTarget::new(Ridge::new(1.0), f64::sqrt, move |root| root.powf(power));
    let tuned = GridSearch::new([2.0, 2.1], build, KFold::new(2), Mse).fit(&data).unwrap();
    assert_eq!(tuned.table().rows().iter().filter(|row| row.scores().is_ok()).count(), 1);
}

#[test]
fn the_shortcuts_equal_the_plain_loop_for_candidates_with_different_functions() {
    let mut noise = Noise(1);
    let data = Dataset::new(noise.matrix(30, 2), (0..30).map(|_| noise.normal().exp())).unwrap();
    let build = |&(k, power): &(usize, f64)| {
        let model = Pipeline::new(PolynomialFeatures::new(2)).then(KnnRegressor::new(k));
        TransformedTarget::new(model, f64::sqrt, move |root| root.powf(power)).inexact_inverse()
    };
    let candidates = [(1, 2.0), (3, 2.0), (3, 2.1), (5, 1.0)];
    let plain = search_scores(candidates, |p| Plain(build(p)), &data);
    assert_close(&search_scores(candidates, build, &data).concat(), &plain.concat(), 1e-9);
}

/// Answers only through one of its hooks, always with 0.
struct Hooked {
    across_folds: bool,
}

impl Estimator<Matrix, f64> for Hooked {
    type Model = MeanModel;

    fn fit(&self, _train: &Dataset<Matrix, f64>) -> Result<MeanModel> {
        Err(Error::custom("the plain loop ran"))
    }

    fn is_deterministic(&self) -> bool {
        false
    }

    fn max_concurrent_fits(&self) -> Option<usize> {
        Some(3)
    }

    fn across_candidates(all: &[&Self], _train: &Dataset<Matrix, f64>, _test: &Matrix, fold: Fold<'_, f64>) {
        if !all[0].across_folds {
            fold.emit(0, Ok(vec![0.0].into()));
        }
    }

    fn across_folds(all: &[&Self], _data: &Dataset<Matrix, f64>, _scaling: Scaling, folds: Folds<'_, f64>) {
        if all[0].across_folds {
            folds.for_each(|fold| fold.emit(0, Ok(vec![0.0].into())));
        }
    }
}

#[test]
fn both_hooks_and_every_declaration_are_forwarded() {
    let data = Dataset::new(Matrix::zeros((2, 1)), [3.0, 5.0]).unwrap();
    for across_folds in [false, true] {
        let model = TransformedTarget::log(Hooked { across_folds });
        assert_eq!(cross_val_score(&model, &data, KFold::new(2).in_order(), Mae).unwrap().values(), [2.0, 4.0]);
        assert_eq!((model.is_deterministic(), model.max_concurrent_fits()), (false, Some(3)));
        let weighted = data.clone().with_weights([1.0, 2.0]).unwrap();
        assert_error(cross_val_score(&model, &weighted, KFold::new(2), Mae), ErrorKind::Unsupported, &["Hooked"]);
    }
}
