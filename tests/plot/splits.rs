use foldwise::{plot, prelude::*};

use crate::common::assert_error;
use crate::svg::{BLUE, Element, ORANGE, Svg, labels, named, pixel};

fn draw(rows: usize, splitter: impl Splitter<Vec<()>, ()>) -> Svg {
    Svg::of(plot::splits(&splitter.split(&Dataset::new(vec![(); rows], vec![(); rows]).unwrap()).unwrap()))
}

/// A letter a row: `T` for test, `t` for training and `.` for neither.
fn read(svg: &Svg, split: &str, rows: usize) -> String {
    let y = named(&svg.y_ticks(), split) + 0.5;
    let letter = |row: usize| {
        let x = pixel(&svg.x_ticks(), row as f64 + 0.5);
        let covers = |area: &&Element| {
            let crossings = |side: &&[(f64, f64)]| (side[0].1 < y) != (side[1].1 < y) && side[0].0 < x;
            area.points().windows(2).filter(crossings).count() % 2 == 1
        };
        svg.marks("polygon", "").into_iter().rfind(covers).map_or('.', |top| match top.get("fill") {
            ORANGE => 'T',
            BLUE => 't',
            _ => '?',
        })
    };
    (0..rows).map(letter).collect()
}

#[test]
fn each_row_has_the_colour_of_its_side() {
    let svg = draw(10, TimeSeriesSplit::new(2).horizon(2).gap(1).window(3));
    assert_eq!([read(&svg, "1", 10), read(&svg, "2", 10)], ["..ttt.TT..", "....ttt.TT"]);
    assert!(named(&svg.y_ticks(), "1") < named(&svg.y_ticks(), "2"));
    svg.assert_has(&["row", "split", "training", "test", "not used"]);
    assert!(!draw(10, KFold::new(2)).has("not used"));
}

#[test]
fn copies_of_a_training_row_count_once() {
    let mut splits = Splits::new(6);
    splits.push([0, 0, 0, 1, 4, 4], [2, 5]);
    let svg = Svg::of(plot::splits(&splits));
    assert_eq!(read(&svg, "1", 6), "ttT.tT");
    svg.assert_has(&["not used"]);
}

#[test]
fn many_splits_are_sampled_and_a_lone_test_row_still_shows() {
    let svg = draw(10_000, LeaveOneOut::new());
    let ticks = svg.y_ticks();
    assert_eq!((ticks.len(), labels(&ticks)[0], labels(&ticks)[49]), (50, "1", "10000"));
    svg.assert_has(&["50 of 10000 splits", "up to 67 rows a column"]);
    let has_height = |area: &&Element| area.points().iter().any(|point| point.1 != area.points()[0].1);
    assert_eq!(svg.marks("polygon", ORANGE).into_iter().filter(has_height).count(), 50);
}

#[test]
fn a_million_rows_give_a_small_picture() {
    let mut splits = Splits::new(1_000_000);
    splits.push_complement((0..1_000_000).step_by(4));
    splits.push(0..500_000, 999_990..1_000_000);
    let svg = Svg::of(plot::splits(&splits));
    assert!(svg.bytes < 30_000);
    let last_rows = svg.marks("polygon", ORANGE)[1].points();
    let raised: Vec<f64> = last_rows.iter().filter(|point| point.1 < last_rows[0].1).map(|point| point.0).collect();
    let end = named(&svg.x_ticks(), "1000000");
    assert_eq!(raised, [end - 4.0, end]);
}

#[test]
fn malformed_splits_are_refused() {
    let one = |rows, train: usize, test: usize| {
        let mut splits = Splits::new(rows);
        splits.push([train], [test]);
        plot::splits(&splits)
    };
    assert_error(plot::splits(&Splits::new(3)), ErrorKind::InvalidSplit, &["no splits"]);
    assert_error(one(3, 0, 7), ErrorKind::InvalidSplit, &["row 7"]);
    assert_error(one(3, 1, 1), ErrorKind::Leak, &["row 1"]);
    assert_error(one(0, 0, 1), ErrorKind::InvalidData, &["no rows"]);
    assert_error(one(usize::MAX, 0, 1), ErrorKind::TooLarge, &["sample"]);
}
