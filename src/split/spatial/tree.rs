//! A k-d tree that says whether any of its points is near another.

use super::space::{Point, dot, each_axis};

const LEAF_POINTS: usize = 16;

pub(super) struct Tree {
    /// Each node has a stretch of them, and its children a half each.
    points: Vec<Point>,
    /// The least and greatest corner of each node's box. Node `i` has the children `2i + 1` and `2i + 2`.
    boxes: Vec<[Point; 2]>,
}

impl Tree {
    pub(super) fn new(mut points: Vec<Point>) -> Self {
        let mut boxes = vec![[[0.0; 3]; 2]; 2 * points.len().div_ceil(LEAF_POINTS).next_power_of_two()];
        build(&mut points, 0, &mut boxes);
        Self { points, boxes }
    }

    pub(super) fn has_point_within(&self, distance: f64, of: Point) -> bool {
        let most = distance * distance;
        self.squared_gap(0, of) <= most && self.search(0, &self.points, of, most)
    }

    fn search(&self, node: usize, points: &[Point], of: Point, most: f64) -> bool {
        if points.len() <= LEAF_POINTS {
            return points.iter().any(|point| squared(each_axis(|axis| point[axis] - of[axis])) <= most);
        }
        let (low, high) = points.split_at(points.len() / 2);
        let mut children = [(2 * node + 1, low), (2 * node + 2, high)].map(|it| (self.squared_gap(it.0, of), it));
        if children[1].0 < children[0].0 {
            children.swap(0, 1);
        }
        children.into_iter().any(|(gap, (child, points))| gap <= most && self.search(child, points, of, most))
    }

    fn squared_gap(&self, node: usize, to: Point) -> f64 {
        let [least, greatest] = self.boxes[node];
        squared(each_axis(|axis| (least[axis] - to[axis]).max(to[axis] - greatest[axis]).max(0.0)))
    }
}

fn squared(offset: Point) -> f64 {
    dot(offset, offset)
}

fn build(points: &mut [Point], node: usize, boxes: &mut [[Point; 2]]) {
    let widen = |[least, greatest]: [Point; 2], point: &Point| {
        [each_axis(|axis| least[axis].min(point[axis])), each_axis(|axis| greatest[axis].max(point[axis]))]
    };
    let [least, greatest] = points.iter().fold([[f64::INFINITY; 3], [f64::NEG_INFINITY; 3]], widen);
    boxes[node] = [least, greatest];
    if points.len() > LEAF_POINTS {
        let width = each_axis(|axis| greatest[axis] - least[axis]);
        let widest = (1..3).fold(0, |widest, axis| if width[axis] > width[widest] { axis } else { widest });
        let half = points.len() / 2;
        points.select_nth_unstable_by(half, |one, other| one[widest].total_cmp(&other[widest]));
        let (low, high) = points.split_at_mut(half);
        build(low, 2 * node + 1, boxes);
        build(high, 2 * node + 2, boxes);
    }
}
