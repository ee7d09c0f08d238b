use foldwise::plot::{self, Outcomes, Picture};
use foldwise::prelude::*;

use crate::common::{Noise, assert_error};
use crate::svg::{BLUE, GREY, Svg, labels, pixel};

const PICTURES: [fn(Outcomes) -> Result<Picture>; 3] = [plot::predicted_vs_actual, plot::residuals, plot::normal_qq];

fn lopsided() -> Outcomes {
    Outcomes::new(&[1.0f32, 4.0, 9.0, 12.0], &[2.0, 3.5, 6.0, 11.0])
}

#[test]
fn predictions_go_up_and_actual_values_across() {
    let svg = Svg::of(plot::predicted_vs_actual(lopsided()));
    svg.assert_at(&svg.marks("circle", BLUE), &[(1.0, 2.0), (4.0, 3.5), (9.0, 6.0), (12.0, 11.0)]);
    svg.assert_at(&svg.marks("polyline", GREY), &[(0.56, 0.56), (12.44, 12.44)]);
}

#[test]
fn a_residual_is_the_actual_value_less_the_prediction() {
    let svg = Svg::of(plot::residuals(lopsided()));
    svg.assert_at(&svg.marks("circle", BLUE), &[(2.0, -1.0), (3.5, 0.5), (6.0, 3.0), (11.0, 1.0)]);
}

#[test]
fn sorted_residuals_stand_at_the_normal_quantiles() {
    // The normal quantiles of 1/8, 3/8, 5/8 and 7/8.
    let svg = Svg::of(plot::normal_qq(lopsided()));
    svg.assert_at(&svg.marks("circle", BLUE), &[(-1.150, -1.0), (-0.319, 0.5), (0.319, 1.0), (1.150, 3.0)]);
    svg.assert_at(&svg.marks("polyline", GREY), &[(-1.150, -0.152), (1.150, 1.652)]);
}

#[test]
fn weights_set_the_quantiles_and_a_row_of_weight_zero_is_left_out() {
    let data = Dataset::new(vec![(); 4], [0.0, 1.0, 2.0, 50.0]).unwrap().with_weights([1.0, 3.0, 1.0, 0.0]).unwrap();
    let model = MeanBaseline.fit(&Dataset::new(vec![()], [0.0]).unwrap()).unwrap();
    let (_, test) = train_test_split(data, LastThree).unwrap();
    // The normal quantiles of 3/8 and 7/8.
    let svg = Svg::of(plot::normal_qq(&test.evaluate(&model).unwrap()));
    svg.assert_at(&svg.marks("circle", BLUE), &[(-0.319, 1.0), (1.150, 2.0)]);
}

#[test]
fn a_bad_number_is_named_by_its_row_in_the_data_unless_its_weight_is_zero() -> Result<()> {
    let model = MeanBaseline.fit(&Dataset::new(vec![()], [0.0])?)?;
    let draw = |weight: f64| {
        let data = Dataset::new(vec![(); 4], [0.0, 1.0, 2.0, f64::NAN])?.with_weights([1.0, 1.0, 1.0, weight])?;
        plot::residuals(&train_test_split(data, LastThree)?.1.evaluate(&model)?)
    };
    assert_error(draw(1.0), ErrorKind::InvalidData, &["row 3: the target is NaN"]);
    assert_eq!(Svg::of(draw(0.0)).marks("circle", BLUE).len(), 2);
    Ok(())
}

struct LastThree;

impl<X, Y> Splitter<X, Y> for LastThree {
    fn split(&self, _data: &Dataset<X, Y>) -> Result<Splits> {
        let mut splits = Splits::new(4);
        splits.push_complement(1..4);
        Ok(splits)
    }
}

#[test]
fn any_unit_gives_the_same_dots() {
    for (origin, unit) in [(0.0, 1e300), (0.0, 1e-300), (0.0, 1e-9), (1.7e9, 1.0), (1.7e18, 1e6), (-1e5, 1e-4)] {
        let [truth, predicted] = [[1.0, 4.0, 9.0], [2.0, 3.5, 6.0]].map(|all| all.map(|value| origin + value * unit));
        let svg = Svg::of(plot::predicted_vs_actual(Outcomes::new(&truth, &predicted)));
        svg.assert_at(&svg.marks("circle", BLUE), &truth.into_iter().zip(predicted).collect::<Vec<_>>());
    }
}

#[test]
fn constant_lone_and_extreme_values_get_axes_with_distinct_ticks() {
    let cases: [&[f64]; 7] =
        [&[0.0], &[7.0; 3], &[f64::MAX], &[f64::MIN, f64::MAX], &[5e-324, 0.0], &[1e-300, 1e300], &[1.0, 1.0 + 3e-16]];
    for (values, draw) in cases.into_iter().flat_map(|values| PICTURES.map(|draw| (values, draw))) {
        let svg = Svg::of(draw(Outcomes::new(values, values)));
        assert!(!svg.marks("circle", BLUE).is_empty());
        for ticks in [labels(&svg.x_ticks()), labels(&svg.y_ticks())] {
            let ticks: Vec<f64> = ticks.iter().map(|label| label.parse().unwrap()).collect();
            assert!(ticks.len() >= 2 && ticks.is_sorted_by(|one, next| one < next), "{values:?}: {ticks:?}");
        }
    }
}

#[test]
fn a_crowd_is_merged_but_its_outlier_is_kept() {
    let mut noise = Noise(2);
    let (mut truth, predicted): (Vec<f64>, Vec<f64>) = (0..100_000).map(|_| (noise.normal(), noise.normal())).unzip();
    truth[777] = 9.0;
    let svg = Svg::of(plot::predicted_vs_actual(Outcomes::new(&truth, &predicted)));
    let dots = svg.marks("circle", BLUE);
    assert!(dots.len() < 5_000);
    assert!((dots[dots.len() - 1].number("cx") - pixel(&svg.x_ticks(), 9.0)).abs() <= 2.0);
}

#[test]
fn unusable_numbers_are_refused() {
    for draw in PICTURES {
        let refused = |truth: &[f64], predicted: &[f64], parts: &[&str]| {
            assert_error(draw(Outcomes::new(truth, predicted)), ErrorKind::InvalidData, parts);
        };
        refused(&[], &[], &["no rows"]);
        refused(&[1.0, 2.0], &[1.0], &["length 2", "predictions 1"]);
        refused(&[1.0, f64::NAN], &[1.0, 2.0], &["row 1", "target is NaN"]);
        refused(&[1.0], &[f64::INFINITY], &["row 0", "prediction is inf"]);
    }
    assert_error(plot::residuals(Outcomes::new(&[f64::MAX], &[f64::MIN])), ErrorKind::InvalidData, &["overflows"]);
    let apart = Outcomes::new(&[f64::MIN, f64::MAX], &[0.0, 0.0]);
    assert_error(plot::normal_qq(apart), ErrorKind::InvalidData, &["overflows"]);
}
