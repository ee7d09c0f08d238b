//! Coordinates as points in space, where nearer on the map is nearer in a straight line.

use std::f64::consts::FRAC_PI_2;

use crate::error::{Result, error};
use crate::stats::{binary_unit, largest_magnitude};

/// The Earth's mean radius, in kilometres.
const EARTH_RADIUS: f64 = 6371.0088;

pub(super) type Point = [f64; 3];

pub(super) fn dot(one: Point, other: Point) -> f64 {
    one[0] * other[0] + one[1] * other[1] + one[2] * other[2]
}

pub(super) fn each_axis(value: impl FnMut(usize) -> f64) -> Point {
    std::array::from_fn(value)
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Space {
    Plane,
    Globe,
}

impl Space {
    /// What follows a distance in a message.
    pub(super) fn unit(self) -> &'static str {
        if self == Self::Globe { " km" } else { "" }
    }

    /// The points, small enough to square, and the straight length that this distance on the map has among them.
    ///
    /// The length is rounded up, so that a row at just that distance is within it however it was rounded.
    pub(super) fn embed(self, coordinates: &[[f64; 2]], distance: f64) -> Result<(Vec<Point>, f64)> {
        let (limits, rule) = match self {
            Self::Plane => ([f64::MAX; 2], "give finite numbers"),
            Self::Globe => ([360.0, 90.0], "give the longitude first, in degrees, then a latitude from -90 to 90"),
        };
        let is_valid = |place: &[f64; 2]| place[0].abs() <= limits[0] && place[1].abs() <= limits[1];
        if let Some(row) = coordinates.iter().position(|place| !is_valid(place)) {
            return Err(error!(InvalidData, "the coordinates are {:?}; {rule}", coordinates[row]).in_row(row));
        }
        let (points, length) = match self {
            Self::Plane => {
                let unit = binary_unit(largest_magnitude(coordinates.as_flattened()));
                (coordinates.iter().map(|[x, y]| [x / unit, y / unit, 0.0]).collect(), distance / unit)
            }
            Self::Globe => {
                let chord = 2.0 * libm::sin((distance / EARTH_RADIUS / 2.0).min(FRAC_PI_2));
                (coordinates.iter().map(on_unit_sphere).collect(), chord)
            }
        };
        Ok((points, length + 16.0 * f64::EPSILON))
    }
}

/// The system's sines differ in the last digit between platforms, and `libm`'s do not.
fn on_unit_sphere(place: &[f64; 2]) -> Point {
    let [(east, prime), (north, across)] = place.map(|degrees| libm::sincos(degrees.to_radians()));
    [across * prime, across * east, north]
}
