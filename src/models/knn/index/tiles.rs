//! The screen's copy of the points, laid out in the order in which the kernel reads it.

use super::bound::Formula;
use super::integers::BEYOND_EVERY_POINT;

/// The points in a tile. Their scores for two vectors of queries fill 12 of 16 registers, and for
/// four vectors 24 of 32.
pub(super) const TILE: usize = 6;

/// One term of each point in a tile.
#[derive(Debug, Clone, Copy)]
pub(super) struct Strip {
    /// Which term: 0 for the one with which a score starts, and then each column.
    pub(super) term: u32,
    pub(super) values: [f32; TILE],
}

/// A tile leaves out the columns that add nothing to any of its scores, so that sparse rows cost
/// what they hold, whatever their width.
#[derive(Debug, Clone)]
pub(super) struct Tiles {
    strips: Vec<Strip>,
    starts: Vec<usize>,
}

impl Tiles {
    /// `fill` writes the `terms` terms of a point.
    pub(super) fn new(formula: Formula, points: usize, terms: usize, mut fill: impl FnMut(usize, &mut [f32])) -> Self {
        let tiles = points.div_ceil(TILE);
        let (mut strips, mut starts) = (Vec::with_capacity(tiles * terms), Vec::with_capacity(tiles + 1));
        let mut row = vec![0.0; terms];
        for first in (0..points).step_by(TILE) {
            let start = strips.len();
            starts.push(start);
            strips.extend((0..terms as u32).map(|term| Strip { term, values: [0.0; TILE] }));
            // Points that are infinitely far fill up the last tile.
            strips[start].values =
                [if formula == Formula::Integers { BEYOND_EVERY_POINT } else { f32::INFINITY }; TILE];
            for place in 0..TILE.min(points - first) {
                fill(first + place, &mut row);
                strips[start..].iter_mut().zip(&row).for_each(|(strip, &value)| strip.values[place] = value);
            }
            if matches!(formula, Formula::Products | Formula::Integers) {
                strips
                    .extract_if(start + 1.., |strip| strip.values.iter().all(|value| value.to_bits() == 0))
                    .for_each(drop);
            }
        }
        starts.push(strips.len());
        strips.shrink_to_fit();
        Self { strips, starts }
    }

    /// The strips of each tile, of which the first is term 0.
    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = &[Strip]> {
        self.starts.windows(2).map(|ends| &self.strips[ends[0]..ends[1]])
    }
}
