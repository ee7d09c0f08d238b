//! All the rows of a run, from which a shortcut takes each split's view without copying any.

use super::distance::Metric;
use super::questions::Questions;
use super::space::{Scale, Space, scaled};
use super::training::{Features, Training};

pub(super) struct AllRows<'a> {
    /// Every row, whatever its weight.
    pub(super) x: &'a Features<'a>,
    /// The rows of positive weight.
    pub(super) training: &'a Training<'a>,
    /// Every `k` fits in each split's training rows.
    pub(super) questions: Questions<'a>,
    /// The position in `training` of each row of `x`.
    positions: Vec<Option<usize>>,
    class_sizes: Vec<usize>,
}

impl<'a> AllRows<'a> {
    /// `weights` are those of the rows of `x`.
    pub(super) fn new(
        x: &'a Features<'a>,
        weights: Option<&[f64]>,
        training: &'a Training<'a>,
        questions: Questions<'a>,
    ) -> Self {
        let mut next = 0..;
        let has_weight = |row: usize| weights.is_none_or(|weights| weights[row] > 0.0);
        let positions = (0..x.rows).map(|row| if has_weight(row) { next.next() } else { None }).collect();
        let mut class_sizes = vec![0; training.targets.class_count()];
        (0..training.x.rows).for_each(|row| class_sizes[training.targets.class_of(row)] += 1);
        Self { x, training, questions, positions, class_sizes }
    }

    /// The test rows' positions in `training`, ascending. `None` declines the split.
    pub(super) fn held_out(&self, test: &[usize]) -> Option<Vec<usize>> {
        let held_out: Vec<usize> = test.iter().filter_map(|&row| self.positions[row]).collect();
        (self.questions.probabilities == 0 || !self.takes_a_whole_class(&held_out)).then_some(held_out)
    }

    /// The split's model would then have one column of probabilities fewer.
    fn takes_a_whole_class(&self, held_out: &[usize]) -> bool {
        let mut classes: Vec<usize> = held_out.iter().map(|&row| self.training.targets.class_of(row)).collect();
        classes.sort_unstable();
        classes.chunk_by(usize::eq).any(|rows| rows.len() == self.class_sizes[rows[0]])
    }

    pub(super) fn unscaled_space(&self) -> Space {
        Space::whole(Metric::unscaled(self.questions.distance(), self.x.width))
    }

    /// `None` declines the split, if a test row lies too far out to scale.
    pub(super) fn scaled_space(&self, scale: Scale, test: &[usize]) -> Option<Space> {
        let Scale { means, factors, distortion } = scale;
        let can_scale = |&row: &usize| scaled(self.x.row(row), &means, &factors).all(f64::is_finite);
        test.iter().all(can_scale).then(|| Space {
            metric: Metric::new(self.questions.distance(), factors),
            distortion,
            origin: means,
            stands_for_scaler: true,
            remainders: Vec::new(),
        })
    }
}

/// Whether a shortcut may emit these answers. If not, the plain loop gives the answers or the error.
pub(super) fn are_complete(answers: &[f64]) -> bool {
    !answers.iter().any(|answer| answer.is_nan())
}
