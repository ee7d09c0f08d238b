//! Maps, and scores by subgroup and by horizon.

use foldwise::{plot, prelude::*};

use crate::common::assert_error;
use crate::svg::{BLUE, GREY, ORANGE, Svg, assert_near, labels, named, pixel};

#[test]
fn maps_put_each_row_at_its_place_in_the_colour_of_its_fold_or_side() -> Result<()> {
    let places = [[0.0, 1.0], [2.0, 2.0], [3.0, 1.0], [9.0, 4.0]];
    let splits = SpatialKFold::new(2, places).buffer(1.5).split(&Dataset::new(vec![(); 4], 0..4)?)?;
    let folds = Svg::of(plot::fold_map(&splits, &places));
    folds.assert_at(&folds.marks("circle", ORANGE), &[(3.0, 1.0), (9.0, 4.0)]);
    let length = |ticks: Vec<(&str, f64)>| (pixel(&ticks, 4.0) - pixel(&ticks, 0.0)).abs();
    assert!((length(folds.x_ticks()) - length(folds.y_ticks())).abs() < 2.0);

    let first = Svg::of(plot::split_map(&splits, 0, &places));
    first.assert_at(&first.marks("circle", GREY), &[(3.0, 1.0)]);
    first.assert_at(&first.marks("circle", BLUE), &[(9.0, 4.0)]);
    assert_error(plot::fold_map(&splits, &places[1..]), ErrorKind::InvalidData, &["4 rows but 3"]);
    assert_error(plot::split_map(&splits, 2, &places), ErrorKind::InvalidSetting, &["no split 2"]);
    Ok(())
}

#[test]
fn scores_stand_at_their_horizons_and_beside_their_subgroups() -> Result<()> {
    // On a line of slope 2, the last value misses by twice the horizon.
    let data = Dataset::new(vec![(); 20], (0..20).map(|row| f64::from(2 * row)))?;
    let held_out = cross_validate(&LastValueBaseline, &data, TimeSeriesSplit::new(8).horizon(3).step(1))?;
    let scores = held_out.by_horizon()?.scores(Mae)?;
    let svg = Svg::of(plot::horizons([("last", &scores)]));
    svg.assert_at(&svg.marks("circle", BLUE), &[(1.0, 2.0), (2.0, 4.0), (3.0, 6.0)]);

    let svg = Svg::of(plot::subgroups(&scores));
    let at = |(score, name)| (pixel(&svg.x_ticks(), score), named(&svg.y_ticks(), name));
    assert_near(&svg.marks("circle", BLUE), &[(2.0, "1 (8)"), (4.0, "2 (8)"), (6.0, "3 (8)")].map(at));

    let by_text = held_out.by(["<b>"; 20])?.scores(Mae)?;
    assert_eq!(labels(&Svg::of(plot::subgroups(&by_text)).y_ticks()), ["<b> (10)"]);
    assert_error(plot::horizons([("last", &by_text)]), ErrorKind::InvalidSetting, &["`by_horizon`"]);
    Ok(())
}
