//! The standard error of any score of some rows, by the jackknife of whatever is independent in them.

use crate::data::RowRoles;
use crate::error::{ErrorKind, Result, ensure, error};
use crate::inference::draws::stream;
use crate::inference::p_value::ROUNDING;
use crate::inference::resampling::{Resampling, jackknife_spread};
use crate::inference::serial::Memory;
use crate::inference::standard_error::{StandardError, degrees_by_kurtosis};
use crate::inference::units::Units;
use crate::stats::{mean, sample_std};
use crate::text::counted;

/// More units than this are left out in pieces of several, so that the cost is linear in the rows.
const MOST_PIECES: usize = 200;

/// From this many pieces on, the jackknife is checked by leaving out a fifth of them, so many times.
const FEWEST_PIECES_TO_CHECK: usize = 20;
const CHECKS: usize = 200;

/// The degrees of freedom of a score whose moves the jackknife does not foretell at all.
const FEWEST_DEGREES: f64 = 3.0;

/// The score of the rows at these ascending positions.
pub(super) type Score<'a> = &'a (dyn Fn(&[usize]) -> Result<f64> + Sync);

/// A score's standard error, and what it was found from.
pub(super) struct SamplingError {
    pub(super) error: StandardError,
    /// `6 groups`, or `a series of 150 times`.
    pub(super) sample: String,
    /// The fewest units that could be independent.
    pub(super) units: usize,
    /// Whether the rows were taken to be independent.
    pub(super) by_row: bool,
}

/// Rows that all have weight, and a score of any of them.
pub(super) struct Sample<'a> {
    pub(super) n_rows: usize,
    pub(super) roles: RowRoles<'a>,
    /// Whether the rows are one unbroken stretch of the caller's, whose order may be time.
    pub(super) is_stretch: bool,
    pub(super) score: Score<'a>,
    pub(super) settings: &'a Resampling,
}

impl Sample<'_> {
    /// The widest of the errors that rows, groups and times give. Dependence seldom makes a score
    /// surer, but a few groups or cosines often agree by chance.
    pub(super) fn sampling_error(&self) -> Result<SamplingError> {
        let Self { n_rows, roles, settings, .. } = *self;
        let is_series = settings.block.is_some() || (roles.times.is_some() && !settings.ignoring_time);
        let may_be_series = self.is_stretch && roles.groups.is_none() && !settings.ignoring_time;

        let rows = Units::independent(n_rows, RowRoles { groups: None, ..roles }, None)?;
        let (by_row, left_out) = self.jackknife(&rows, may_be_series && !is_series)?;
        let (units, sample) = (rows.len(), counted(rows.len(), "row"));
        let mut widest = SamplingError { error: by_row, sample, units, by_row: true };
        let mut consider = |error: StandardError, sample: String, units: usize| {
            if widest.by_row || error.exceeds(&widest.error) {
                widest.sample = sample;
            }
            if error.exceeds(&widest.error) {
                widest.error = error;
            }
            (widest.units, widest.by_row) = (widest.units.min(units), false);
        };

        if roles.groups.is_some() {
            let groups = Units::independent(n_rows, roles, None)?;
            // One group's series says how that group will do later.
            if groups.len() > 1 || !is_series {
                let mut error = self.jackknife(&groups, false)?.0;
                error.value = error.value.max(by_row.value);
                consider(error, counted(groups.len(), "group"), groups.len());
            }
        }
        if is_series {
            let times = Units::in_time_order(n_rows, roles);
            ensure!(
                times.len() > 1,
                InvalidData,
                "the test rows all have one time, which cannot show how the score varies over time; test on \
                 more times, or ask about this one with `Resampling::new().ignoring_time()`"
            );
            let (plain, left_out) = self.jackknife(&times, true)?;
            let sample = format!("a series of {}", counted(times.len(), "time"));
            consider(Memory::of(&left_out, times.len()).widen(plain.value), sample.clone(), times.len());
            consider(plain, sample, times.len());
        } else if may_be_series {
            let memory = Memory::of(&left_out, units);
            if memory.is_evident() {
                consider(memory.widen(by_row.value), format!("a series of {}", counted(units, "row")), units);
            }
        }
        Ok(widest)
    }

    /// The error if these units are independent, and the score without each piece of them. Pieces
    /// of several units are consecutive if they are to be `in_order`, and otherwise random.
    fn jackknife(&self, units: &Units, in_order: bool) -> Result<(StandardError, Vec<f64>)> {
        units.ensure_at_least(2, "an interval for a test score")?;
        let (count, noun) = (units.len().min(MOST_PIECES), units.noun);
        let order = match in_order || count == units.len() {
            true => (0..units.len()).collect(),
            false => units.shuffled(&mut stream(self.settings.seed, CHECKS)),
        };
        let mut piece_of = vec![0; self.n_rows];
        for (place, unit) in order.into_iter().enumerate() {
            let piece = (place as u64 * count as u64 / units.len() as u64) as usize;
            units.rows_of(unit).iter().for_each(|&row| piece_of[row] = piece);
        }
        let without = |pieces: &[usize]| {
            let mut kept = vec![true; count];
            pieces.iter().for_each(|&piece| kept[piece] = false);
            (self.score)(&(0..self.n_rows).filter(|&row| kept[piece_of[row]]).collect::<Vec<_>>())
        };
        let rests_on_one = |detail: &dyn std::fmt::Display| {
            error!(Undefined, "the score rests on one {noun}, so it has no interval ({detail}); test on more {noun}s")
        };
        let left_out = self.settings.in_batches(count, &|batch| batch.map(|piece| without(&[piece])).collect());
        let left_out = left_out.map_err(|e| if e.kind() == ErrorKind::Undefined { rests_on_one(&e) } else { e })?;
        let whole = without(&[])?;
        let changes = left_out.iter().filter(|&&value| value != whole).map(|value| value - whole);
        // A maximum moves with one piece alone, and a mean with every piece.
        if let [change] = changes.collect::<Vec<_>>()[..]
            && count >= FEWEST_PIECES_TO_CHECK
            && change.abs() > ROUNDING * whole.abs()
        {
            return Err(rests_on_one(&"no other changes it, as with a maximum"));
        }

        let centre = mean(&left_out);
        let deviations: Vec<f64> = left_out.iter().map(|value| value - centre).collect();
        let spread = jackknife_spread(&left_out);
        let (error, degrees) = match count >= FEWEST_PIECES_TO_CHECK {
            true => self.checked(spread, &deviations, &without)?,
            false => (spread, f64::INFINITY),
        };
        let degrees = degrees.min(degrees_by_kurtosis(&deviations)).min(count as f64);
        Ok((StandardError::of_units(error, units.effective(self.roles.weights), degrees), left_out))
    }

    /// Leaving out one piece misjudges a score that moves in steps, such as a median; leaving out a
    /// fifth does not. This scales the `error` by how far the score then moves, over how far the
    /// jackknife foretold. For a mean that is 1 on any draws.
    ///
    /// It also gives degrees of freedom: one over the share of the moves' variance that was not
    /// foretold. Without them, the median of 20 to 150 errors is covered 91% of the time, not 94%.
    fn checked(&self, error: f64, deviations: &[f64], without: Score<'_>) -> Result<(f64, f64)> {
        let (count, fifth) = (deviations.len(), deviations.len() / 5);
        let drawn = |draw: usize| {
            let mut pieces: Vec<usize> = (0..count).collect();
            stream(self.settings.seed, draw).shuffle(&mut pieces);
            pieces.truncate(fifth);
            pieces
        };
        let score = |draw: usize| match without(&drawn(draw)) {
            Err(error) if error.kind() == ErrorKind::Undefined => Ok(f64::NAN),
            score => score,
        };
        let scores = self.settings.in_batches(CHECKS, &|batch| batch.map(score).collect())?;
        let stretch = (count - 1) as f64 / (count - fifth) as f64;
        let foretold = |draw: usize| stretch * drawn(draw).iter().map(|&piece| deviations[piece]).sum::<f64>();
        let defined = scores.iter().enumerate().filter(|(_, score)| !score.is_nan());
        let (moves, foretold): (Vec<f64>, Vec<f64>) = defined.map(|(draw, &score)| (score, foretold(draw))).unzip();
        let Some((moved, expected)) = sample_std(&moves).zip(sample_std(&foretold)) else {
            return Ok((error, FEWEST_DEGREES));
        };
        if moved == 0.0 || expected == 0.0 {
            return Ok((error.max(moved * ((count - fifth) as f64 / fifth as f64).sqrt()), FEWEST_DEGREES));
        }
        let centre = mean(&moves);
        let products = moves.iter().zip(&foretold).map(|(one, other)| (one - centre) / moved * (other / expected));
        let correlation = products.sum::<f64>() / (moves.len() - 1) as f64;
        Ok((error * (moved / expected), (1.0 - correlation.powi(2)).abs().recip().max(FEWEST_DEGREES)))
    }
}
