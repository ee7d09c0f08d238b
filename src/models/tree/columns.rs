//! The order in which a node looks at the columns, where it may look only at some.

use crate::random::mix;

pub(super) struct ColumnDraw {
    order: Vec<usize>,
    is_random: bool,
}

impl ColumnDraw {
    pub(super) fn new(columns: usize, per_split: usize) -> Self {
        // Even with every column in the draw, a forest's trees should not all break ties toward the first.
        Self { order: vec![0; columns], is_random: per_split != usize::MAX }
    }

    /// Every column, shuffled as far as it is read. It follows from the node's seed alone, so a shallower
    /// tree is still the top of a deeper one.
    pub(super) fn of_node(&mut self, seed: u64) -> impl Iterator<Item = usize> {
        self.order.iter_mut().enumerate().for_each(|(column, place)| *place = column);
        (0..self.order.len()).map(move |drawn| {
            if self.is_random {
                let left = (self.order.len() - drawn) as u128;
                self.order.swap(drawn, drawn + ((u128::from(mix(seed, drawn as u64)) * left) >> 64) as usize);
            }
            self.order[drawn]
        })
    }
}
