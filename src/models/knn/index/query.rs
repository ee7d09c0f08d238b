//! What every index is asked, and how it answers.

/// The number of queries that is best to search at once: four vectors of AVX-512. With two, 1,000
/// columns took a quarter longer.
pub(in crate::models::knn) const BLOCK: usize = 64;

pub(in crate::models::knn) struct Query<'a> {
    pub(in crate::models::knn) row: &'a [f64],
    /// The shortlist reaches at least this many times as far as the `k`-th nearest point.
    pub(in crate::models::knn) stretch: f64,
}

/// Takes a query's position and its shortlist.
pub(in crate::models::knn) type Visit<'a> = &'a mut dyn FnMut(usize, &[usize]);
