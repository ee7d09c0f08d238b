//! Every way to choose a few of several things.

/// The most splits that choosing two or more things to test may make.
pub(super) const MOST_SPLITS: usize = 1_000_000;

/// `n` choose `p`, exact while it is small. Past the range of `f64` it is infinite.
pub(super) fn count_combinations(n: usize, p: usize) -> f64 {
    (0..p.min(n - p)).fold(1.0, |count, taken| (count * (n - taken) as f64 / (taken + 1) as f64).round())
}

/// Such a count, for errors.
pub(super) fn in_words(count: f64) -> String {
    if count < 1e15 { format!("{count}") } else { "over 1e15".to_owned() }
}

/// Each ascending list of `p` numbers below `n`, in dictionary order. `p` is at most `n`.
pub(crate) fn combinations(n: usize, p: usize) -> impl Iterator<Item = Vec<usize>> {
    std::iter::successors(Some((0..p).collect()), move |chosen: &Vec<usize>| {
        let moved = (0..p).rfind(|&place| chosen[place] < n - p + place)?;
        Some(chosen[..moved].iter().copied().chain(chosen[moved] + 1..).take(p).collect())
    })
}
