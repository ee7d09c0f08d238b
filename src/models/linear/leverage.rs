//! Leave-one-out predictions from a single fit to all the rows.

use super::design::Design;
use super::dual::Dual;
use super::frame::Frame;
use super::moments::{Extent, LEAST_LEFT, Moments};
use super::orthogonal::Orthogonal;
use super::penalty::{Candidates, Penalty};
use super::sample::{BLOCK_ROWS, Sample};
use super::system::{Inverse, MOST_CONDITION};
use crate::estimator::Scaling;
use crate::models::algebra::{apply, product};
use crate::parallel;
use crate::split::Splits;

/// Rounding errors are divided by 1 less the leverage. Leverages sum to the number of columns plus
/// one at most, so few rows can exceed this.
const MOST_LEVERAGE: f64 = 0.9;

/// Badly conditioned data is fitted once a row, up to this many rows. Those fits would be no more
/// accurate than the leverages, and their time grows with the square of the rows.
const MOST_REFITS: usize = 2000;

pub(super) struct Leverages<'a> {
    pub(super) sample: &'a Sample<'a>,
    pub(super) splits: &'a Splits,
    pub(super) is_pending: &'a (dyn Fn(usize) -> bool + Sync),
    /// Takes the candidate, the split and the prediction.
    pub(super) emit: &'a (dyn Fn(usize, usize, f64) + Sync),
}

impl Leverages<'_> {
    /// Serves the splits that leave out one row, where that is sound.
    pub(super) fn run(&self, penalties: &[Penalty], scaling: Scaling) -> Option<()> {
        let sample = self.sample;
        // The identity needs the same objective with and without the row. A scaler would change the
        // penalty with each, and so would a mean of the errors.
        let is_fixed = |candidate: usize| match penalties[candidate] {
            Penalty::Ridge { alpha } => alpha == 0.0 || scaling == Scaling::None,
            Penalty::Net(net) => net.alpha == 0.0,
        };
        if !(0..penalties.len()).any(is_fixed)
            || (0..self.splits.len()).filter_map(|split| self.row(split)).nth(1).is_none()
        {
            return None;
        }
        let rows = sample.counted(0..sample.len());
        let is_wide = rows.len() <= sample.x.columns() + 1;
        let extent = if is_wide { Extent::Variances } else { Extent::Covariances };
        let moments = Moments::of(sample, &rows, extent).filter(Moments::is_finite)?;
        let frame = Frame::new(sample, &moments, scaling);
        let is_nearly_constant = |index: usize| {
            let column = moments.columns[index];
            let is_noise = |factor: f64| sample.is_noise(index, factor * column.deviation(), column.origin);
            is_noise(0.25) && !is_noise(2.0)
        };
        if frame.is_flat() || (0..frame.features()).any(is_nearly_constant) {
            return None;
        }

        let mut shifts = Candidates::new(penalties, frame.weight).shifts;
        shifts.retain(|shift| is_fixed(shift.candidate));
        if is_wide {
            let dual = Dual::new(sample, &rows, &frame, true);
            let serve = &mut |inverse: Inverse<'_>| self.serve_wide(&dual, &inverse);
            return dual.invert_closely(dual.invert(shifts, serve), serve);
        }
        let mut serve = |inverse: Inverse<'_>| self.serve(&frame, &inverse);
        let left = Design::from_covariances(&moments, &frame).invert(&frame, &[], shifts, &mut serve);
        if !left.is_empty() {
            let orthogonal = Orthogonal::new(sample, &rows, &frame)?;
            if orthogonal.has_firm_rank && (orthogonal.condition() <= MOST_CONDITION || rows.len() > MOST_REFITS) {
                orthogonal.invert(left, &mut serve);
            }
        }
        Some(())
    }

    /// The row that a split tests, if it trains on all the others.
    fn row(&self, split: usize) -> Option<usize> {
        let split = self.splits.at(split);
        (split.is_complement() && split.test().len() == 1).then(|| split.test()[0])
    }

    fn serve(&self, frame: &Frame, inverse: &Inverse<'_>) {
        let (coefficients, directions) = (inverse.coefficients(), inverse.in_coefficients(inverse.directions.clone()));
        parallel::for_each(self.splits.len().div_ceil(BLOCK_ROWS), usize::MAX, &|index| {
            let all = index * BLOCK_ROWS..self.splits.len().min((index + 1) * BLOCK_ROWS);
            if !all.clone().any(self.is_pending) {
                return;
            }
            let (splits, rows): (Vec<_>, Vec<_>) = all.filter_map(|split| Some((split, self.row(split)?))).unzip();
            let block = frame.standardize(self.sample.block(&rows));
            let x = block.subrows(0, frame.features()).transpose();
            let fitted = product(x, coefficients.as_ref());
            let distances = inverse.squares(&product(x, directions.as_ref()));

            for (position, (&split, &row)) in splits.iter().zip(&rows).enumerate() {
                let (share, target) = (self.sample.weight(row) / frame.weight, block[(frame.features(), position)]);
                if dwarfs_the_rest(share, target) {
                    continue;
                }
                for (member, &candidate) in inverse.candidates.iter().enumerate() {
                    let leverage = share * (1.0 + distances[(position, member)]);
                    if leverage <= MOST_LEVERAGE {
                        // The fit is a mean of the row's own target, weighted by its leverage, and
                        // of what the other rows predict.
                        let held_out = (fitted[(position, member)] - leverage * target) / (1.0 - leverage);
                        (self.emit)(candidate, split, frame.target(held_out));
                    }
                }
            }
        });
    }

    /// With one unknown a row, a held-out residual is that unknown over the inverse's diagonal (Rifkin and Lippert,
    /// 2007). It stays accurate where the leverages near 1.
    fn serve_wide(&self, dual: &Dual<'_>, inverse: &Inverse<'_>) {
        let Dual { frame, rows, roots, targets, .. } = dual;
        let (unknowns, diagonals) = (inverse.times(&inverse.right), inverse.squares(&inverse.directions));
        let of_roots = inverse.times(&apply(inverse.directions.transpose(), roots));
        for split in 0..self.splits.len() {
            let Some(Ok(place)) = self.row(split).map(|row| rows.binary_search(&row)) else { continue };
            let (root, target) = (roots[place], targets[place] / roots[place]);
            if dwarfs_the_rest(root * root, target) {
                continue;
            }
            for (member, &candidate) in inverse.candidates.iter().enumerate() {
                // The intercept takes the direction of the roots, which was filled only for the conditioning.
                let diagonal = diagonals[(place, member)] - root * of_roots[(place, member)];
                if diagonal >= (1.0 - MOST_LEVERAGE) * diagonals[(place, member)] {
                    (self.emit)(candidate, split, frame.target(target - unknowns[(place, member)] / diagonal / root));
                }
            }
        }
    }
}

/// Whether a standardised target is so large that it could not be taken back out of the fit.
fn dwarfs_the_rest(share: f64, target: f64) -> bool {
    share * target * target > (1.0 - LEAST_LEFT) * (1.0 - share)
}
