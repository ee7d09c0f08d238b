//! The penalty on one parameter.

/// A squared penalty this strong leaves a column no effect on any score, and its square is still finite.
pub(in crate::models) const OVERWHELMING: f64 = 1e100;

/// `l2 β² / 2`, plus a part that has one slope below 0 and another above. An infinite slope bars that side.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::models) struct Term {
    pub(super) below: f64,
    pub(super) above: f64,
    pub(in crate::models) l2: f64,
}

impl Term {
    pub(super) const FREE: Self = Self { below: 0.0, above: 0.0, l2: 0.0 };
    pub(super) const HELD_AT_ZERO: Self = Self { below: f64::NEG_INFINITY, above: f64::INFINITY, l2: 0.0 };

    pub(super) fn new(l1: f64, l2: f64) -> Self {
        if l2 < OVERWHELMING { Self { below: -l1, above: l1, l2 } } else { Self::HELD_AT_ZERO }
    }

    #[cfg(feature = "sparse")]
    pub(in crate::models) fn l1(self) -> f64 {
        self.above
    }

    pub(super) fn is_smooth(self) -> bool {
        self.below == self.above
    }

    /// Whether the parameter may leave 0, and may stop there.
    pub(super) fn selects(self) -> bool {
        !self.is_smooth() && self != Self::HELD_AT_ZERO
    }

    pub(in crate::models) fn value(self, at: f64) -> f64 {
        if at == 0.0 { 0.0 } else { at * (if at > 0.0 { self.above } else { self.below } + self.l2 * at / 2.0) }
    }

    /// How fast the objective falls as the parameter grows, given the loss's slope. It is 0 at the optimum.
    pub(super) fn pull(self, at: f64, slope: f64) -> f64 {
        let smooth = -slope - self.l2 * at;
        match at {
            _ if at > 0.0 => smooth - self.above,
            _ if at < 0.0 => smooth - self.below,
            _ => self.shrunk(smooth),
        }
    }

    /// The best value of the parameter alone, given the loss's slope and curvature.
    pub(super) fn best(self, at: f64, slope: f64, curvature: f64) -> f64 {
        self.shrunk(at * curvature - slope) / (curvature + self.l2)
    }

    fn shrunk(self, pull: f64) -> f64 {
        pull - pull.max(self.below).min(self.above)
    }
}

/// The least squared penalty of these terms, or 1 if that is less.
pub(in crate::models) fn weakest(terms: &[Term]) -> f64 {
    terms.iter().map(|term| term.l2).fold(1.0, f64::min)
}
