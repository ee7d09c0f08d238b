//! Shortlisting the points that may be near a query. An index decides only how long a search
//! takes: its shortlist always holds the true neighbours, which are then ranked exactly.

mod bound;
mod integers;
mod kernel;
mod query;
mod screen;
mod sieve;
mod steps;
#[cfg(test)]
mod tests;
mod tiles;
mod tree;

use self::query::Visit;
pub(super) use self::query::{BLOCK, Query};
use self::screen::Screen;
use self::tree::Tree;
use super::distance::Metric;
use super::training::Features;

/// With fewer queries than this, measuring every point is quicker than building a screen. With 3
/// queries on 27 rows, it took from half to four fifths of the time.
const FEWEST_SCREENED: usize = 4;

#[derive(Debug, Clone)]
pub(super) struct Index {
    points: usize,
    method: Method,
}

#[derive(Debug, Clone)]
enum Method {
    /// Every point is on the shortlist.
    Scan,
    Screen(Screen),
    Tree(Tree),
}

impl Index {
    /// Indexes these `rows` of `x`, for about this many `queries`. A point is a position in `rows`.
    pub(super) fn new(x: &Features<'_>, rows: &[usize], metric: &Metric, queries: usize) -> Self {
        let points = rows.len();
        let method = if queries < FEWEST_SCREENED || points < 2 {
            Method::Scan
        } else if Tree::pays(points, x.width, queries) {
            Method::Tree(Tree::new(x, rows, metric))
        } else if Screen::can_hold(points, x.width) {
            Method::Screen(Screen::new(x, rows, metric, integers::pays(x.width, queries)))
        } else {
            Method::Scan
        };
        Self { points, method }
    }

    /// Visits each query in turn. `k` is at least 1.
    pub(super) fn search(&self, queries: &[Query<'_>], k: usize, visit: Visit<'_>) {
        match &self.method {
            Method::Tree(tree) if k < self.points / 2 => tree.search(queries, k, visit),
            Method::Screen(screen) if k < self.points => screen.search(pulp::Arch::new(), queries, k, visit),
            _ => {
                let all: Vec<usize> = (0..self.points).collect();
                (0..queries.len()).for_each(|position| visit(position, &all));
            }
        }
    }
}
