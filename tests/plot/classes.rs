use foldwise::{plot, prelude::*};

use crate::common::{Noise, assert_error};
use crate::svg::{BLUE, GREY, ORANGE, Svg, labels};

fn diagonal<Y: Label>(classes: &[Y]) -> Result<plot::Picture> {
    plot::confusion_matrix(&ConfusionMatrix::new(classes, classes)?)
}

#[test]
fn true_classes_run_down_and_tiles_are_shaded_by_their_share_of_the_row() {
    let matrix =
        ConfusionMatrix::weighted(&["a", "a", "b", "b", "c"], &["a", "b", "b", "c", "a"], &[30., 10., 3., 1., 0.5]);
    let svg = Svg::of(plot::confusion_matrix(&matrix.unwrap()));
    let tile = |predicted, truth| svg.tile(predicted, truth).unwrap();
    assert_eq!([tile("a", "a").0, tile("b", "a").0, tile("c", "b").0, tile("a", "c").0], ["30", "10", "1", "0.500"]);
    assert_eq!(svg.tile("a", "b"), None);
    assert_eq!(tile("a", "a").1, tile("b", "b").1);
    assert_ne!(tile("a", "a").1, tile("b", "a").1);
    svg.assert_has(&["true class", "predicted class", "share of the true class"]);
}

#[test]
fn a_class_shows_as_its_own_text() {
    let names = ["<b>&", "\"it's\"", "back\\slash", "]]>", "&amp;", "नमस्ते", "猫と犬", "قطة", "cafe\u{301}"];
    let picture = diagonal(&names);
    assert!(picture.as_ref().unwrap().svg().contains("&lt;b&gt;&amp;"));
    Svg::of(picture).assert_has(&names);
    Svg::of(diagonal(&['\'', '<'])).assert_has(&["'", "<"]);
}

#[test]
fn what_xml_forbids_is_spelt_out() {
    let svg = Svg::of(diagonal(&["a\0", "b\u{1b}", "c\n", "d\u{ffff}", ""]));
    svg.assert_has(&["a\\0", "b\\u{1b}", "c\\n", "d\\u{ffff}"]);
}

#[test]
fn long_names_keep_both_ends() {
    let svg = Svg::of(diagonal(&[1, 2, 3, 4].map(|end| format!("start {} end {end}", "Жw".repeat(500)))));
    for (label, end) in labels(&svg.y_ticks()).into_iter().zip(1..) {
        assert!(label.starts_with("start") && label.contains('…') && label.ends_with(&format!("end {end}")), "{label}");
    }
}

#[test]
fn up_to_a_hundred_classes_are_all_named() {
    let (truth, predicted): (Vec<_>, Vec<_>) = (0..3_000).map(|row| (row % 100, (row + row / 700) % 100)).unzip();
    let svg = Svg::of(plot::confusion_matrix(&ConfusionMatrix::new(&truth, &predicted).unwrap()));
    assert_eq!(svg.texts().iter().filter(|text| **text == "57").count(), 2);
    assert_eq!(svg.y_ticks().len(), 100);
    assert_eq!(Svg::of(diagonal(&[true])).tile("true", "true").unwrap().0, "1");
    assert_error(diagonal(&Vec::from_iter(0..101)), ErrorKind::TooLarge, &["101 classes", "100"]);
}

#[test]
fn an_roc_curve_joins_its_rates() {
    let curve = RocCurve::new(&1, &[0, 1, 0, 1], &[0.1, 0.4, 0.4, 0.8]).unwrap();
    let backwards = RocCurve::new(&1, &[0, 1], &[0.9, 0.1]).unwrap();
    let svg = Svg::of(plot::roc([("one", vec![&curve]), ("<two>\u{1}", vec![&backwards, &curve])]));
    svg.assert_at(&svg.marks("polyline", BLUE), &[(0.0, 0.0), (0.0, 0.5), (0.5, 1.0), (1.0, 1.0)]);
    assert_eq!(svg.marks("polyline", ORANGE).len(), 2);
    svg.assert_has(&["one: AUC 0.875", "<two>\\u{1}: mean AUC 0.438, 2 folds", "false positive rate"]);
}

#[test]
fn precision_holds_over_the_recall_that_it_gains() {
    let curve = PrecisionRecallCurve::new(&1, &[1, 0, 1, 0, 0], &[0.9, 0.5, 0.5, 0.2, 0.2]).unwrap();
    let svg = Svg::of(plot::precision_recall([("final", [&curve])]));
    let steps = [(0.0, 1.0), (0.5, 1.0), (0.5, 2.0 / 3.0), (1.0, 2.0 / 3.0), (1.0, 0.4)];
    svg.assert_at(&svg.marks("polyline", BLUE), &steps);
    svg.assert_at(&svg.marks("polyline", GREY), &[(0.0, 0.4), (1.0, 0.4)]);
    svg.assert_has(&["final: AP 0.833"]);
}

#[test]
fn long_and_many_curves_give_a_small_picture() {
    let mut noise = Noise(1);
    let (truth, scores): (Vec<_>, Vec<_>) =
        (0..50_000).map(|row| (row % 2, noise.normal() + f64::from(row % 2))).unzip();
    let long = PrecisionRecallCurve::new(&1, &truth, &scores).unwrap();
    assert!(Svg::of(plot::precision_recall([("long", [&long])])).bytes < 20_000);

    let short = RocCurve::new(&1, &[0, 1], &[0.5, 0.5]).unwrap();
    let svg = Svg::of(plot::roc([("many ".repeat(50), vec![&short; 10_000])]));
    assert_eq!(svg.marks("polyline", BLUE).len(), 25);
    assert!(svg.texts().iter().any(|text| text.ends_with("many : mean AUC 0.500 (25 of 10000 drawn)")));
}

#[test]
fn no_curves_or_more_models_than_colours_are_refused() {
    let curve = RocCurve::new(&1, &[0, 1], &[0.1, 0.9]).unwrap();
    let draw = |models, curves| plot::roc((0..models).map(|model| (model, vec![&curve; curves])));
    assert_error(draw(0, 1), ErrorKind::InvalidSetting, &["no curves"]);
    assert_error(draw(1, 0), ErrorKind::InvalidSetting, &["0 has no curves"]);
    assert_error(draw(8, 1), ErrorKind::TooLarge, &["8 models"]);
    Svg::of(draw(7, 1)).assert_has(&["6: AUC 1.000"]);
}
