//! Which rows go into a bootstrap draw, and which the jackknife leaves out.

use crate::error::{Result, ensure};
use crate::inference::draws::fill_below;
use crate::inference::units::Units;
use crate::random::Random;
use crate::text::counted;

pub(in crate::inference) struct Plan {
    units: Units,
    /// How many consecutive units are drawn at a time, for a time series.
    block: Option<usize>,
    units_are_rows: bool,
}

/// The parts that the jackknife leaves out, one at a time.
pub(super) struct Pieces {
    of_unit: Vec<usize>,
    /// How many pieces each stratum has.
    pub(super) counts: Vec<usize>,
}

impl Plan {
    pub(in crate::inference) fn independent(units: Units) -> Result<Self> {
        units.ensure_at_least(2, "resampling")?;
        ensure!(
            units.strata().iter().all(|stratum| stratum.len() > 1),
            InvalidData,
            "a stratum has a single {}, so it would never vary; merge it with another",
            units.noun
        );
        Ok(Self { units_are_rows: units.are_the_rows(), units, block: None })
    }

    pub(super) fn in_blocks(units: Units, block: usize) -> Result<Self> {
        ensure!(
            (1..=units.len() / 2).contains(&block),
            InvalidSetting,
            "blocks of {block} do not fit twice into {}; use a length from 1 to half of that",
            counted(units.len(), "time")
        );
        Ok(Self { units_are_rows: units.are_the_rows(), units, block: Some(block) })
    }

    /// How many groups or whole blocks there are, unless single rows are drawn.
    pub(super) fn bundles(&self) -> Option<usize> {
        self.block.map(|block| self.units.len() / block).or((self.units.noun == "group").then(|| self.units.len()))
    }

    /// `12 groups`, or `200 times in blocks of 10`.
    pub(super) fn describe(&self) -> String {
        let units = counted(self.units.len(), self.units.noun);
        match (self.block, self.units.strata().len()) {
            (Some(block), _) => format!("{units} in blocks of {block}"),
            (None, 1) => units,
            (None, strata) => format!("{units} in {strata} strata"),
        }
    }

    /// Overwrites `rows` with a draw of as many units as there are, with replacement.
    pub(in crate::inference) fn draw(&self, random: &mut Random, rows: &mut Vec<usize>) {
        let count = self.units.len();
        rows.resize(count, 0);
        if let Some(block) = self.block {
            for block in rows.chunks_mut(block) {
                let start = random.below(count);
                block.iter_mut().zip((start..count).chain(0..start)).for_each(|(slot, unit)| *slot = unit);
            }
        } else {
            for stratum in self.units.strata() {
                let drawn = &mut rows[stratum.clone()];
                fill_below(random, stratum.len(), drawn);
                if stratum.start > 0 {
                    drawn.iter_mut().for_each(|unit| *unit += stratum.start);
                }
            }
        }
        if !self.units_are_rows {
            // The drawn units' rows are written after them, and then take their place.
            (0..count).for_each(|position| rows.extend_from_slice(self.units.rows_of(rows[position])));
            rows.drain(..count);
        }
    }

    /// One piece a unit or a block, or about `most` larger pieces if that is fewer.
    pub(super) fn pieces(&self, most: usize, random: &mut Random) -> Pieces {
        let total = self.units.len();
        if let Some(block) = self.block {
            let count = (total / block).min(most);
            let piece = |unit: usize| (unit as u128 * count as u128 / total as u128) as usize;
            return Pieces { of_unit: (0..total).map(piece).collect(), counts: vec![count] };
        }
        let units_a_piece = total.div_ceil(most);
        let order = if units_a_piece == 1 { (0..total).collect() } else { self.units.shuffled(random) };
        let (mut pieces, mut first) = (Pieces { of_unit: vec![0; total], counts: Vec::new() }, 0);
        for stratum in self.units.strata() {
            let count = (stratum.len() / units_a_piece).max(2);
            stratum
                .clone()
                .for_each(|position| pieces.of_unit[order[position]] = first + (position - stratum.start) % count);
            pieces.counts.push(count);
            first += count;
        }
        pieces
    }

    /// Overwrites `rows` with all but those of one piece.
    pub(super) fn leave_out(&self, pieces: &Pieces, piece: usize, rows: &mut Vec<usize>) {
        let kept = (0..self.units.len()).filter(|&unit| pieces.of_unit[unit] != piece);
        rows.clear();
        if self.units_are_rows { rows.extend(kept) } else { rows.extend(self.units.rows_in(kept)) }
    }
}
