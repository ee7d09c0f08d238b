use foldwise::ndarray::array;
use foldwise::prelude::*;

use crate::common::{assert_close, assert_error, column};
use crate::support::{measurements, names, output, penguins, rows_of, stored};

const GAP: f64 = f64::NAN;

#[test]
fn fills_match_scikit_learn() {
    let data = measurements().transform_dataset(&penguins()).unwrap();
    for (imputer, name) in
        [(Imputer::mean(), "mean"), (Imputer::median(), "median"), (Imputer::most_frequent(), "most_frequent")]
    {
        assert_close(imputer.fit(&data).unwrap().fills(), stored(name), 1e-12);
    }
}

#[test]
fn the_width_stays_when_a_column_is_all_missing() {
    let data = rows_of(array![[GAP, 1.0], [GAP, 3.0]]);
    for imputer in [Imputer::mean(), Imputer::median(), Imputer::most_frequent()] {
        assert_eq!(output(imputer, &data), array![[0.0, 1.0], [0.0, 3.0]]);
    }
    assert_eq!(output(Imputer::constant(-7.0), &data), array![[-7.0, 1.0], [-7.0, 3.0]]);
}

#[test]
fn a_column_without_training_gaps_has_an_indicator_too() {
    let (imputer, data) = (Imputer::mean().with_indicators(), rows_of(array![[GAP, 1.0], [8.0, 3.0]]));
    assert_eq!(imputer.fit(&data).unwrap().transform(&array![[5.0, GAP]]).unwrap(), array![[5.0, 2.0, 0.0, 1.0]]);
    assert_eq!(names(imputer, &data), ["x0", "x1", "x0 missing", "x1 missing"]);
}

#[test]
fn the_smallest_of_the_most_frequent_values_wins() {
    let data = rows_of(column([5.0, 5.0, 0.0, -0.0, -1.0, GAP, GAP, GAP]));
    assert_eq!(Imputer::most_frequent().fit(&data).unwrap().fills(), [0.0]);
}

#[test]
fn infinity_is_not_taken_for_a_gap_or_a_fill() {
    let (good, bad) = (rows_of(column([1.0])), rows_of(column([1.0, f64::INFINITY])));
    assert_error(Imputer::mean().fit(&bad), ErrorKind::InvalidData, &["row 1", "inf"]);
    assert_error(Imputer::mean().fit(&good).unwrap().transform(bad.x()), ErrorKind::InvalidData, &["row 1", "inf"]);
    assert_error(Imputer::constant(GAP).fit(&good), ErrorKind::InvalidSetting, &["NaN"]);
    assert_error(Imputer::constant(1e300).fit(&rows_of(array![[1.0_f32]])), ErrorKind::InvalidSetting, &["inf"]);
}

#[test]
fn a_missing_category_becomes_the_most_frequent_one() {
    let field = || Pipeline::new(Columns::new().categorical("tree", |tree: &Option<&str>| tree));
    let data = rows_of(vec![None, None, None, Some("ash"), Some("oak"), Some("oak")]);
    let fitted = field().then(Imputer::most_frequent()).then(OneHotEncoder::new()).fit(&data).unwrap();
    assert_eq!(fitted.transform(&vec![None, Some("ash")]).unwrap(), array![[0.0, 1.0], [1.0, 0.0]]);
    assert_eq!(fitted.transform(&vec![None, Some("oak")]).unwrap(), array![[0.0, 1.0], [0.0, 1.0]]);
    assert_error(field().then(Imputer::mean()).fit(&data), ErrorKind::Unsupported, &["most_frequent"]);
}

#[test]
fn a_variant_called_none_is_no_gap() {
    #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
    enum Garage {
        None,
        Single,
    }
    let steps = Pipeline::new(Columns::new().categorical("garage", |garage: &Garage| garage));
    let data = rows_of(vec![Garage::None, Garage::Single, Garage::Single]);
    assert_eq!(
        output(steps.then(Imputer::most_frequent()).then(OrdinalEncoder::new()), &data),
        column([0.0, 1.0, 1.0])
    );
}
