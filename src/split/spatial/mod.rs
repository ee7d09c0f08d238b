//! Folds that are regions of a map.

mod regions;
mod space;
mod tree;

use std::borrow::Borrow;
use std::ops::Range;
use std::sync::Arc;

use self::regions::regions;
use self::space::Space;
use self::tree::Tree;
use super::layout::Layout;
use super::splits::fold_place;
use super::units::{Units, ensure_folds};
use super::{Splits, Splitter};
use crate::data::{Coded, Dataset, joined, listed};
use crate::error::{Result, ensure, error};
use crate::limits::ensure_fits;

/// Tests one compact region at a time, to ask how well a model does in places that it has not seen.
///
/// The map is cut in two along a straight line, and each part again, into regions of about equal
/// numbers of rows. Nothing is random. Rows at one place stay together, and so do groups. Neighbours
/// across a border still resemble each other, which a [`buffer`](Self::buffer) deals with.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec![(); 9], 0..9)?;
/// let along_a_road = (0..9).map(|row| [f64::from(row), 0.0]);
/// let splits = SpatialKFold::new(3, along_a_road).buffer(1.5).split(&data)?;
/// let middle = splits.get(1).unwrap();
/// assert_eq!(middle.test(), [3, 4, 5]);
/// assert_eq!(middle.train().collect::<Vec<_>>(), [0, 1, 7, 8]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[doc(alias = "spatial_clustering_cv", alias = "BlockCV")]
pub struct SpatialKFold {
    folds: usize,
    /// `None` if the list was endless.
    coordinates: Option<Arc<[[f64; 2]]>>,
    buffer: f64,
    space: Space,
    ignores_time: bool,
}

impl SpatialKFold {
    /// This many regions, given planar coordinates for each row of the data set that you built. They
    /// [follow the rows](Dataset::look_up) into any part of it, such as an inner search's.
    pub fn new(folds: usize, coordinates: impl IntoIterator<Item: Borrow<[f64; 2]>>) -> Self {
        let coordinates = listed(coordinates.into_iter().map(|place| *place.borrow()));
        Self { folds, coordinates: coordinates.map(Into::into), buffer: 0.0, space: Space::Plane, ignores_time: false }
    }

    /// Trains on no row that is this near to a test row, or nearer. The distance is in the units of
    /// planar coordinates, and in kilometres for [`longitude_latitude`](Self::longitude_latitude).
    #[must_use]
    pub fn buffer(mut self, distance: f64) -> Self {
        self.buffer = distance;
        self
    }

    /// Takes the coordinates as `[longitude, latitude]` in degrees. Distances are then kilometres along
    /// great circles, on a sphere of the Earth's mean radius, which is right to about 0.5%.
    #[must_use]
    pub fn longitude_latitude(mut self) -> Self {
        self.space = Space::Globe;
        self
    }

    /// Accepts data with times, and trains on rows of any time.
    #[must_use]
    pub fn ignoring_time(mut self) -> Self {
        self.ignores_time = true;
        self
    }

    /// Each row's coordinates.
    fn coordinates_of<X, Y>(&self, data: &Dataset<X, Y>) -> Result<Vec<[f64; 2]>> {
        let endless = || error!(TooLarge, "the list of coordinates is endless; end it with the data");
        let all = self.coordinates.as_ref().ok_or_else(endless)?;
        Ok(data.indices_in(all.len(), "pair of coordinates")?.into_iter().map(|index| all[index]).collect())
    }

    fn split_layout(&self, layout: &Layout<'_>, coordinates: &[[f64; 2]]) -> Result<Splits> {
        let Self { folds, buffer, .. } = *self;
        let mut splits = layout.timeless_splits("SpatialKFold", self.ignores_time)?;
        ensure!(buffer >= 0.0, InvalidSetting, "the buffer is {buffer}; give a distance of 0 or more");
        let (points, reach) = self.space.embed(coordinates, buffer)?;

        // Adding 0 makes the two zeros one.
        let places: Vec<_> = coordinates.iter().map(|place| place.map(|value| (value + 0.0).to_bits())).collect();
        let places = Coded::new(&places).codes;
        let together = layout.groups.map_or_else(|| places.clone(), |groups| joined(&places, groups));
        let units = Units::of(&Layout { groups: Some(&together), ..*layout });
        let units = units.called(if layout.groups.is_some() { "separate group" } else { "distinct place" });
        ensure_folds(folds, units.len(), &units)?;

        let mut unbuffered = splits.clone();
        unbuffered.push_folds(&regions(&points, &units, folds), folds);
        if buffer == 0.0 {
            return Ok(unbuffered);
        }
        let mut stored_runs = 0;
        for (fold, split) in unbuffered.iter().enumerate() {
            let tested = Tree::new(split.test().iter().map(|&row| points[row]).collect());
            let train: Vec<usize> = split.train().filter(|&row| !tested.has_point_within(reach, points[row])).collect();
            if train.is_empty() {
                let error = error!(
                    InvalidSetting,
                    "a buffer of {buffer}{} leaves none of the {} other rows to train on; narrow it, or use more folds",
                    self.space.unit(),
                    split.train_len()
                );
                return Err(error.at(fold_place(fold, folds)));
            }
            stored_runs += train.chunk_by(|row, next| next - row == 1).count();
            ensure_fits::<Range<usize>>(&[stored_runs], "the splits", "use fewer folds")?;
            splits.push(train, split.test().iter().copied());
        }
        Ok(splits)
    }
}

impl<X, Y> Splitter<X, Y> for SpatialKFold {
    fn split(&self, data: &Dataset<X, Y>) -> Result<Splits> {
        self.split_layout(&Layout::of(data)?, &self.coordinates_of(data)?).map_err(|error| data.locate(error))
    }
}
