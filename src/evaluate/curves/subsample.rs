//! Shrinking the training sides of some splits, while their test sides stay as they are.

use std::any::type_name;
use std::ops::Range;

use crate::data::{Dataset, code_count};
use crate::error::Result;
use crate::limits::ensure_fits;
use crate::order::{order_of, pick, sort_positions};
use crate::random::{Random, mix};
use crate::split::Splits;

/// Sets these draws apart from those of a splitter that has the same seed.
const SALT: u64 = u64::from_le_bytes(*b"subsampl");

/// Targets can only be tested for equality, so each row is compared with up to this many others.
const MOST_CLASSES: usize = 1 << 15;

/// Takes part of each training side. Every part lies within each larger one.
///
/// Rows are taken in units: whole groups, else whole timestamps, else single rows. Where the splits
/// go forward in time the latest units come first; otherwise the order is random, with the classes
/// in proportion. Each class's first unit is always taken.
pub(crate) struct Subsampler<'a> {
    splits: &'a Splits,
    groups: Option<&'a [usize]>,
    times: Option<&'a [i64]>,
    weights: Option<&'a [f64]>,
    forward: bool,
    /// Each row's class; all 0 for a numeric target.
    classes: Vec<usize>,
    class_count: usize,
    seed: u64,
}

impl<'a> Subsampler<'a> {
    /// `splits` must be checked against the data.
    #[inline(never)]
    pub(crate) fn new<X, Y: PartialEq>(data: &'a Dataset<X, Y>, splits: &'a Splits) -> Self {
        let exempt = splits.exemptions();
        let times = data.times().filter(|_| !exempt.time);
        let classes = class_codes(data.y()).unwrap_or_else(|| vec![0; data.len()]);
        Self {
            splits,
            groups: data.groups().filter(|_| !exempt.groups),
            times,
            weights: data.weights(),
            forward: splits.go_forward(data),
            class_count: code_count(&classes),
            classes,
            seed: mix(data.seed(), SALT),
        }
    }

    /// The splits with about this share of each training side, which is above 0 and at most 1.
    pub(crate) fn splits(&self, share: f64) -> Result<Splits> {
        if share >= 1.0 {
            return Ok(self.splits.clone());
        }
        let wanted = |index: usize| ((self.splits.at(index).train_len() as f64 * share).round() as usize).max(1);
        let rows = (0..self.splits.len()).map(wanted).fold(0, usize::saturating_add);
        ensure_fits::<Range<usize>>(&[rows], "the lists of training rows", "use fewer folds")?;
        let mut smaller = Splits::new(self.splits.n_rows());
        for repeat in self.splits.repeats() {
            smaller.start_repeat();
            for index in repeat {
                smaller.push(self.part(index, wanted(index)), self.splits.at(index).test().iter().copied());
            }
        }
        Ok(smaller.exempt_from(self.splits.exemptions()))
    }

    fn time(&self, row: usize) -> i64 {
        self.times.map_or(row as i64, |times| times[row])
    }

    /// At least `wanted` of a split's training rows.
    fn part(&self, index: usize, wanted: usize) -> Vec<usize> {
        let unit_of = |row: usize| self.groups.map_or_else(|| self.time(row), |groups| groups[row] as i64);
        let mut rows: Vec<usize> = self.splits.at(index).train().collect();
        sort_positions(&mut rows, &|a, b| unit_of(a).cmp(&unit_of(b)));
        let mut units: Vec<&[usize]> = rows.chunk_by(|&row, &next| unit_of(row) == unit_of(next)).collect();
        if self.forward {
            let ends: Vec<_> = units.iter().map(|unit| unit.iter().map(|&row| self.time(row)).max()).collect();
            units = pick(&units, &order_of(units.len(), &|a, b| ends[b].cmp(&ends[a])));
        } else {
            Random::new(self.seed, index as u64).shuffle(&mut units);
            units = self.in_proportion(units);
        }

        let mut seen = vec![false; self.class_count];
        let (first, rest): (Vec<_>, Vec<_>) = units.into_iter().partition(|unit| {
            let counted = unit.iter().filter(|&&row| self.weights.is_none_or(|weights| weights[row] > 0.0));
            counted.fold(false, |is_new, &row| is_new | !std::mem::replace(&mut seen[self.classes[row]], true))
        });
        let mut part = first.concat();
        for unit in rest {
            if part.len() >= wanted {
                break;
            }
            part.extend(unit);
        }
        part
    }

    /// Spaces each class's units evenly along the list, so that any start of it is stratified.
    fn in_proportion<'u>(&self, units: Vec<&'u [usize]>) -> Vec<&'u [usize]> {
        let class_of = |unit: &[usize]| self.classes[unit[0]];
        let (mut sizes, mut placed) = (vec![0.0; self.class_count], vec![0.0; self.class_count]);
        units.iter().for_each(|unit| sizes[class_of(unit)] += 1.0);
        let place = |unit: &&[usize]| {
            let class = class_of(unit);
            placed[class] += 1.0;
            (placed[class] - 0.5) / sizes[class]
        };
        let places: Vec<f64> = units.iter().map(place).collect();
        pick(&units, &order_of(units.len(), &|a, b| places[a].total_cmp(&places[b])))
    }
}

/// `None` if the targets take too many values to be classes: more than one for every two rows, or
/// for every ten if they are floats.
pub(crate) fn class_codes<Y: PartialEq>(y: &[Y]) -> Option<Vec<usize>> {
    // The bound on `Y` admits floats and labels alike, so only its name tells them apart.
    let is_float =
        type_name::<Y>().split(|letter: char| !letter.is_alphanumeric()).any(|word| matches!(word, "f32" | "f64"));
    let most = if is_float { (y.len() / 10).clamp(5, 1000) } else { (y.len() / 2).clamp(5, MOST_CLASSES) };
    let mut classes: Vec<&Y> = Vec::new();
    let code = |target| {
        let code = classes.iter().position(|&class| class == target).unwrap_or(classes.len());
        if code == classes.len() {
            classes.push(target);
        }
        (code < most).then_some(code)
    };
    y.iter().map(code).collect()
}

impl Splits {
    pub(crate) fn mean_train_len(&self) -> f64 {
        self.iter().map(|split| split.train_len() as f64).sum::<f64>() / self.len() as f64
    }
}
