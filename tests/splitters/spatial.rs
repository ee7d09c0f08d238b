use foldwise::prelude::*;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::{Noise, assert_error, seeded};
use crate::{keeps_apart, partitions, rows, spread, test_sizes, tests, timed};

type Place = [f64; 2];

/// The haversine formula, in kilometres.
fn great_circle(one: Place, other: Place) -> f64 {
    let ([east, north], [other_east, other_north]) = (one.map(f64::to_radians), other.map(f64::to_radians));
    let haversine = |angle: f64| (angle / 2.0).sin().powi(2);
    let sum = haversine(north - other_north) + north.cos() * other_north.cos() * haversine(east - other_east);
    2.0 * 6371.0088 * sum.sqrt().asin()
}

fn trains_on_all_beyond(splits: &Splits, places: &[Place], is_beyond: impl Fn(Place, Place) -> bool) -> bool {
    splits.iter().all(|split| {
        let is_clear = |&row: &usize| split.test().iter().all(|&test| is_beyond(places[row], places[test]));
        split.train().eq((0..places.len()).filter(is_clear))
    })
}

fn scattered(count: usize) -> Vec<Place> {
    let mut noise = Noise(1);
    (0..count).map(|_| [noise.uniform(), noise.uniform()]).collect()
}

proptest! {
    #![proptest_config(seeded(30))]

    /// On a lattice, many rows share a place or lie at just the buffer's distance.
    #[test]
    fn training_is_all_that_lies_beyond_the_buffer_in_any_resample(
        cells in vec([0..30_u8, 0..30], 200), drawn in vec(0..200_usize, 120..200), folds in 2..8_usize, buffer in 0..6_u8,
    ) {
        let places: Vec<Place> = cells.iter().map(|cell| cell.map(f64::from)).collect();
        let splitter = SpatialKFold::new(folds, &places).buffer(buffer.into());
        for drawn in [Vec::from_iter(0..200), drawn] {
            let splits = splitter.split(&rows(200).select(&drawn)?)?;
            let places: Vec<Place> = drawn.iter().map(|&row| places[row]).collect();
            let is_beyond = |[x, y]: Place, [u, v]: Place| (x - u).powi(2) + (y - v).powi(2) > f64::from(buffer * buffer);
            prop_assert!(partitions(&splits) && trains_on_all_beyond(&splits, &places, is_beyond));
        }
    }

    #[test]
    fn on_the_globe_the_buffer_follows_great_circles(
        places in vec([-180.0..180.0, -90.0..90.0], 150), folds in 3..8_usize, buffer in 0.0..3000.0,
    ) {
        let splits = SpatialKFold::new(folds, &places).longitude_latitude().buffer(buffer).split(&rows(150))?;
        prop_assert!(partitions(&splits) && spread(&test_sizes(&splits)) <= 1);
        prop_assert!(trains_on_all_beyond(&splits, &places, |one, other| great_circle(one, other) > buffer));
    }
}

#[test]
fn regions_are_nearly_as_compact_as_squares() -> Result<()> {
    let places = scattered(3000);
    for folds in [4, 5, 10] {
        let mut squares = 0.0;
        for test in tests(&SpatialKFold::new(folds, &places).split(&rows(3000))?) {
            for axis in [0, 1] {
                let values = test.iter().map(|&row| places[row][axis]);
                let mean = values.clone().sum::<f64>() / test.len() as f64;
                squares += values.map(|value| (value - mean).powi(2)).sum::<f64>();
            }
        }
        // In a square of area a, the mean squared distance to the centre is a / 6. Ten equal rectangles cut
        // by halving have 1.18 times that, and four strips 2.1 times.
        assert!(squares / 3000.0 < 1.3 / 6.0 / folds as f64, "{folds}");
    }
    Ok(())
}

#[test]
fn separate_towns_become_the_folds_whatever_the_units_or_the_order_of_the_rows() -> Result<()> {
    let towns = [[0.0, 0.0], [9.0, 1.0], [4.0, 8.0], [20.0, 5.0], [-7.0, 12.0]];
    let town_of: Vec<usize> = (0..100).map(|row| row % 5).collect();
    for unit in [1.0, 1e-200, 1e200] {
        let place = |(near, &town): (Place, &usize)| [0, 1].map(|axis| unit * (near[axis] + towns[town][axis]));
        let splitter = SpatialKFold::new(5, scattered(100).into_iter().zip(&town_of).map(place));
        assert!(keeps_apart(&splitter.split(&rows(100))?, &town_of));
    }
    let (splitter, backwards) = (SpatialKFold::new(7, scattered(100)), Vec::from_iter((0..100).rev()));
    let mut mirrored = tests(&splitter.split(&rows(100).select(&backwards)?)?);
    mirrored.iter_mut().for_each(|test| *test = test.iter().rev().map(|row| 99 - row).collect());
    assert_eq!(mirrored, tests(&splitter.split(&rows(100))?));
    Ok(())
}

#[test]
fn the_date_line_parts_no_neighbours() -> Result<()> {
    let places = [[179.9, 0.0], [170.0, 0.0], [-179.9, 0.0], [170.1, 0.0]];
    assert!(keeps_apart(&SpatialKFold::new(2, places).longitude_latitude().split(&rows(4))?, &[0, 1, 0, 1]));
    Ok(())
}

#[test]
fn groups_stay_whole_and_times_need_leave() -> Result<()> {
    let (splitter, groups) = (SpatialKFold::new(4, scattered(40)), Vec::from_iter((0..40).map(|row| row % 9)));
    assert!(keeps_apart(&splitter.split(&rows(40).with_groups(&groups)?)?, &groups));
    assert_error(splitter.split(&timed(&[1; 40])), ErrorKind::Leak, &["`SpatialKFold`", "`.ignoring_time()`"]);
    assert!(partitions(&splitter.ignoring_time().split(&timed(&[1; 40]))?));
    Ok(())
}

#[test]
fn impossible_regions_are_refused_with_the_numbers() {
    let refused = |splitter: SpatialKFold, kind, part| assert_error(splitter.split(&rows(4)), kind, &[part]);
    let (square, setting) = ([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]], ErrorKind::InvalidSetting);
    refused(SpatialKFold::new(2, square).buffer(1.0), setting, "fold 1 of 2: a buffer of 1 leaves none of the 2");
    refused(SpatialKFold::new(2, square).buffer(f64::NAN), setting, "the buffer is NaN");
    refused(SpatialKFold::new(3, square[..2].repeat(2)), setting, "2 distinct places cannot make 3 folds");
    refused(SpatialKFold::new(2, &square[..3]), ErrorKind::InvalidData, "4 rows but 3 have");
    refused(SpatialKFold::new(2, [[f64::NAN, 0.0]; 4]), ErrorKind::InvalidData, "row 0: the coordinates");
    refused(SpatialKFold::new(2, [[42.0, -93.6]; 4]).longitude_latitude(), ErrorKind::InvalidData, "longitude first");
}
