//! Labels as small integers.

use std::hint::select_unpredictable;

use crate::order::sorted_by;

/// Values replaced by their rank among the distinct values.
#[derive(Debug, Clone)]
pub(crate) struct Coded<T> {
    /// Ascending.
    pub(crate) distinct: Vec<T>,
    pub(crate) codes: Vec<usize>,
}

/// The length of a table that has a place for each code.
pub(crate) fn code_count(codes: &[usize]) -> usize {
    codes.iter().max().map_or(0, |last| last + 1)
}

/// Up to this many distinct values, looking each row up beats sorting the rows.
const FEW: usize = 1 << 17;
const BUCKETS: usize = 2048;
/// How many searches run side by side, so that their waits for memory overlap.
const LANES: usize = 16;

impl<T: Ord + Clone> Coded<T> {
    #[inline(never)]
    pub(crate) fn new(values: &[T]) -> Self {
        // Values that own memory are dear to clone, so references stand in for them. The `const`
        // spares a debug build from compiling both ways.
        if const { std::mem::needs_drop::<T>() } {
            let Coded { distinct, codes } = Coded::of_keys(values, |value| value);
            Self { distinct: distinct.into_iter().cloned().collect(), codes }
        } else {
            Self::of_keys(values, T::clone)
        }
    }

    fn of_keys<'a, V>(values: &'a [V], key: impl Fn(&'a V) -> T + Copy) -> Self {
        Self::by_lookup(values, key).unwrap_or_else(|| Self::by_sorting(values, key))
    }

    /// Looks a batch of rows up among the values seen so far, then merges its new values in.
    /// `None` if they are not few.
    fn by_lookup<'a, V>(values: &'a [V], key: impl Fn(&'a V) -> T + Copy) -> Option<Self> {
        // Ascending, each with its number in order of arrival, which merging does not change.
        let mut seen: Vec<(T, usize)> = values.iter().take(1).map(key).zip(0..).collect();
        let (mut codes, mut unseen) = (Vec::with_capacity(values.len()), Vec::new());
        while codes.len() < values.len() {
            // Batches grow with the values seen, so that merging takes linear time in all.
            let batch = codes.len()..values.len().min(codes.len() + seen.len().max(LANES));
            search(&seen, &values[batch], key, |value, place| {
                if seen[place].0 != value {
                    unseen.push((value, codes.len()));
                }
                codes.push(seen[place].1);
            });
            if !unseen.is_empty() {
                number(&unseen, seen.len(), &mut codes, &mut |value, code| seen.push((value, code)));
                unseen.clear();
                // The stable sort finds the two ascending runs, and merges them.
                seen = sorted(&seen);
            }
            if seen.len() > FEW {
                return None;
            }
        }
        let mut ranks = vec![0; seen.len()];
        seen.iter().enumerate().for_each(|(rank, &(_, arrival))| ranks[arrival] = rank);
        codes.iter_mut().for_each(|code| *code = ranks[*code]);
        Some(Self { distinct: seen.into_iter().map(|(value, _)| value).collect(), codes })
    }

    /// A sample sort. One pass in memory order cuts the rows into buckets that fit the cache, which
    /// matters most where each comparison follows a reference.
    fn by_sorting<'a, V>(values: &'a [V], key: impl Fn(&'a V) -> T + Copy) -> Self {
        let sample = values.iter().step_by(values.len().div_ceil(BUCKETS));
        let bounds = sorted(&Vec::from_iter(sample.map(key).zip(0..)));
        let (mut codes, mut sizes) = (Vec::with_capacity(values.len()), vec![0; bounds.len()]);
        search(&bounds, values, key, |_, bucket| {
            codes.push(bucket);
            sizes[bucket] += 1;
        });
        let mut buckets: Vec<Vec<(T, usize)>> = sizes.into_iter().map(Vec::with_capacity).collect();
        values.iter().enumerate().for_each(|(row, value)| buckets[codes[row]].push((key(value), row)));

        let mut distinct = Vec::new();
        for bucket in buckets {
            number(&bucket, distinct.len(), &mut codes, &mut |value, _| distinct.push(value));
        }
        Self { distinct, codes }
    }
}

fn sorted<T: Ord + Clone>(pairs: &[(T, usize)]) -> Vec<(T, usize)> {
    sorted_by(pairs, &|a, b| a.0.cmp(&b.0))
}

/// Numbers the distinct values of `(value, row)` pairs in ascending order from `first`, writes each
/// row's code, and reports each value with its own.
fn number<T: Ord + Clone>(pairs: &[(T, usize)], first: usize, codes: &mut [usize], report: &mut dyn FnMut(T, usize)) {
    for (equal, code) in sorted(pairs).chunk_by(|one, next| one.0 == next.0).zip(first..) {
        equal.iter().for_each(|&(_, row)| codes[row] = code);
        report(equal[0].0.clone(), code);
    }
}

/// Reports each value's key, with the last place in an ascending list that is not above it, or else 0.
fn search<'a, V, T: Ord>(
    ascending: &[(T, usize)],
    values: &'a [V],
    key: impl Fn(&'a V) -> T,
    mut report: impl FnMut(T, usize),
) {
    for lanes in values.chunks(LANES) {
        let keys: [T; LANES] = std::array::from_fn(|lane| key(&lanes[lane.min(lanes.len() - 1)]));
        let (mut places, mut width) = ([0; LANES], ascending.len());
        while width > 1 {
            let half = width / 2;
            for (place, key) in places.iter_mut().zip(&keys) {
                *place = select_unpredictable(ascending[*place + half].0 <= *key, *place + half, *place);
            }
            width -= half;
        }
        keys.into_iter().zip(places).take(lanes.len()).for_each(|(key, place)| report(key, place));
    }
}
