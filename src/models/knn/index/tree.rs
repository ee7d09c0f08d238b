//! A k-d tree, for many rows of few columns.

use std::collections::BinaryHeap;
use std::ops::Range;

use super::query::{Query, Visit};
use crate::models::knn::Distance;
use crate::models::knn::distance::Metric;
use crate::models::knn::training::Features;

/// The most points in a leaf. On 1 to 6 columns, 16 and 64 were within a quarter of it either way.
const LEAF: usize = 32;

/// The number of a node's points from which its widest column is judged. It is not tuned.
const SAMPLE: usize = 64;

#[derive(Debug, Clone, Copy, Default)]
struct Cut {
    column: usize,
    /// No value in the node's first half is greater, and none in its second half is less.
    value: f64,
}

/// Each node cuts its points in half. The children of node `i` are `2i + 1` and `2i + 2`.
#[derive(Debug, Clone)]
pub(super) struct Tree {
    metric: Metric,
    cuts: Vec<Cut>,
    /// Leaf after leaf.
    points: Vec<usize>,
    /// The rows of `points`.
    values: Vec<f64>,
}

impl Tree {
    /// Whether it beats the screen. With 2,000 to 4,000 queries they were level at about 14,000 points of
    /// 2 columns and 70,000 of 4, and the tree took 2.4 times as long at 260,000 of 6. Tripling for each column
    /// roughly follows those. Fewer queries do not repay its build. The 1,024 and the 12 are not tuned.
    pub(super) fn pays(points: usize, width: usize, queries: usize) -> bool {
        (1..=12).contains(&width) && points >= 1200 * 3usize.pow(width as u32) && queries >= 1024
    }

    pub(super) fn new(x: &Features<'_>, rows: &[usize], metric: &Metric) -> Self {
        let mut cuts = vec![Cut::default(); rows.len().div_ceil(LEAF).next_power_of_two()];
        let mut keyed: Vec<(f64, usize)> = (0..rows.len()).map(|point| (0.0, point)).collect();
        let mut open = vec![(0, &mut keyed[..])];
        while let Some((node, keyed)) = open.pop() {
            if keyed.len() <= LEAF {
                continue;
            }
            let value = |point: usize, column: usize| x.row(rows[point])[column];
            let extent = |column: usize| {
                let values = keyed.iter().step_by(keyed.len().div_ceil(SAMPLE)).map(|&(_, point)| value(point, column));
                let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), x| (x.min(low), x.max(high)));
                ((high - low) * metric.factors[column], column)
            };
            let column = (0..x.width).map(extent).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |widest| widest.1);
            keyed.iter_mut().for_each(|(key, point)| *key = value(*point, column));
            let middle = keyed.len() / 2;
            cuts[node] = Cut { column, value: keyed.select_nth_unstable_by(middle, |a, b| a.0.total_cmp(&b.0)).1.0 };
            let (first, second) = keyed.split_at_mut(middle);
            open.extend([(2 * node + 1, first), (2 * node + 2, second)]);
        }
        let points: Vec<usize> = keyed.into_iter().map(|(_, point)| point).collect();
        let mut values = Vec::with_capacity(points.len() * x.width);
        points.iter().for_each(|&point| values.extend_from_slice(x.row(rows[point])));
        Self { metric: metric.clone(), cuts, points, values }
    }

    pub(super) fn search(&self, queries: &[Query<'_>], k: usize, visit: Visit<'_>) {
        let (mut nearest, mut found, mut corner, mut shortlist) = Default::default();
        for (position, query) in queries.iter().enumerate() {
            let mut walk = Walk { tree: self, query, k, reach: f64::INFINITY, nearest, found, corner };
            query.row.clone_into(&mut walk.corner);
            walk.descend(0, 0..self.points.len());
            let reach = walk.reach;
            Walk { nearest, found, corner, .. } = walk;
            nearest.clear();
            Vec::clear(&mut shortlist);
            shortlist.extend(found.drain(..).filter(|&(distance, _)| distance <= reach).map(|(_, point)| point));
            visit(position, &shortlist);
        }
    }
}

struct Walk<'a> {
    tree: &'a Tree,
    query: &'a Query<'a>,
    k: usize,
    /// Nothing farther than this belongs on the shortlist.
    reach: f64,
    /// The bits of the `k` least distances so far, which are ordered as the distances are.
    nearest: BinaryHeap<u64>,
    found: Vec<(f64, usize)>,
    /// The spot in the current node's box that is nearest to the query.
    corner: Vec<f64>,
}

impl Walk<'_> {
    fn descend(&mut self, node: usize, span: Range<usize>) {
        if span.len() <= LEAF {
            return self.scan(span);
        }
        let (Cut { column, value }, middle) = (self.tree.cuts[node], span.start + span.len() / 2);
        let (first, second) = ((2 * node + 1, span.start..middle), (2 * node + 2, middle..span.end));
        let (near, far) = if self.query.row[column] < value { (first, second) } else { (second, first) };
        self.descend(near.0, near.1);
        let before = std::mem::replace(&mut self.corner[column], value);
        if self.within_reach(&self.corner).is_some() {
            self.descend(far.0, far.1);
        }
        self.corner[column] = before;
    }

    #[inline(always)]
    fn within_reach(&self, row: &[f64]) -> Option<f64> {
        let metric = &self.tree.metric;
        // Powers are slow, so a cheaper distance goes first.
        if matches!(metric.distance, Distance::Minkowski(_)) && metric.largest_gap(self.query.row, row) > self.reach {
            return None;
        }
        Some(metric.between(self.query.row, row)).filter(|&distance| distance <= self.reach)
    }

    fn scan(&mut self, span: Range<usize>) {
        let (tree, width) = (self.tree, self.query.row.len());
        for (row, &point) in tree.values[span.start * width..].chunks_exact(width).zip(&tree.points[span]) {
            let Some(distance) = self.within_reach(row) else { continue };
            self.found.push((distance, point));
            if self.nearest.len() < self.k {
                self.nearest.push(distance.to_bits());
            } else if let Some(mut farthest) = self.nearest.peek_mut() {
                *farthest = distance.to_bits().min(*farthest);
            }
            if let Some(&farthest) = self.nearest.peek().filter(|_| self.nearest.len() == self.k) {
                // Subnormal distances round by more than any stretch.
                self.reach = f64::from_bits(farthest) * self.query.stretch + f64::MIN_POSITIVE;
            }
        }
    }
}
