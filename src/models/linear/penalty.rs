//! What tells the four estimators apart.

use super::system::Shift;
use crate::error::{Result, ensure};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Penalty {
    /// `alpha` times the squared coefficients, beside the summed squared error.
    Ridge {
        alpha: f64,
    },
    Net(Net),
}

/// The elastic net's penalty, beside half the mean squared error, and when its solver stops.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Net {
    pub(super) alpha: f64,
    pub(super) l1_ratio: f64,
    pub(super) tolerance: f64,
    pub(super) max_iterations: usize,
}

impl Net {
    /// Without absolute values in the penalty, the solution is ridge's.
    pub(super) fn is_iterative(&self) -> bool {
        self.alpha > 0.0 && self.l1_ratio > 0.0
    }
}

impl Penalty {
    pub(super) fn check(&self) -> Result<()> {
        let (Self::Ridge { alpha } | Self::Net(Net { alpha, .. })) = *self;
        ensure!(
            (0.0..f64::INFINITY).contains(&alpha),
            InvalidSetting,
            "alpha is {alpha:?}; use a finite penalty of 0 or more"
        );
        if let Self::Net(Net { l1_ratio, tolerance, max_iterations, .. }) = *self {
            ensure!(
                (0.0..=1.0).contains(&l1_ratio),
                InvalidSetting,
                "l1_ratio is {l1_ratio:?}; use a share from 0 (ridge) to 1 (lasso)"
            );
            ensure!(
                tolerance > 0.0 && tolerance < 1.0,
                InvalidSetting,
                "the tolerance is {tolerance:?}; use a number between 0 and 1, such as 1e-10"
            );
            ensure!(max_iterations > 0, InvalidSetting, "`max_iterations` is 0; allow at least one iteration");
        }
        Ok(())
    }
}

/// The valid candidates, by the solver that they need. A plain fit reports the others.
#[derive(Default)]
pub(super) struct Candidates {
    pub(super) shifts: Vec<Shift>,
    /// By falling `l1_ratio` and then `alpha`, so that those of one ratio make a path.
    pub(super) nets: Vec<(usize, Net)>,
}

impl Candidates {
    /// For training rows of this total weight.
    pub(super) fn new(penalties: &[Penalty], weight: f64) -> Self {
        let mut all = Self::default();
        for (candidate, penalty) in penalties.iter().enumerate().filter(|(_, penalty)| penalty.check().is_ok()) {
            match *penalty {
                Penalty::Net(net) if net.is_iterative() => all.nets.push((candidate, net)),
                Penalty::Net(net) => all.shifts.push(Shift { candidate, root: net.alpha.sqrt() }),
                Penalty::Ridge { alpha } => all.shifts.push(Shift { candidate, root: alpha.sqrt() / weight.sqrt() }),
            }
        }
        all.nets.sort_by(|(_, a), (_, b)| b.l1_ratio.total_cmp(&a.l1_ratio).then(b.alpha.total_cmp(&a.alpha)));
        all
    }
}
