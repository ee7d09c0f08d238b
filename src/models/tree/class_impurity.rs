//! Splitting by Gini impurity or entropy, at a cost a row that does not grow with the classes.

use super::choice::{Choice, Mixed, Side, Totals};
use super::grow::{Criterion, Limits, Sample, Weights, grow};
use super::nodes::Tree;
use super::sorted::Entry;
use super::squared_error::SquaredError;
use super::votes::Votes;

/// How a [`TreeClassifier`](super::TreeClassifier) measures the mixing of classes in a node.
///
/// ```
/// # use foldwise::prelude::*;
/// let tree = TreeClassifier::new().impurity(Impurity::Entropy);
/// assert_ne!(tree, TreeClassifier::new());
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[doc(alias = "criterion")]
#[non_exhaustive]
pub enum Impurity {
    /// One less the sum of the squared class shares.
    #[default]
    Gini,
    /// Minus the sum of each share times its logarithm.
    Entropy,
}

/// `codes` gives each training row's class, below `classes`.
pub(super) fn grow_classes(
    sample: Sample<'_>,
    limits: Limits,
    impurity: Impurity,
    codes: &[usize],
    classes: usize,
) -> (Tree, Votes) {
    let indicators: Vec<f64>;
    let weights = sample.weights;
    let method = match impurity {
        Impurity::Gini if classes == 2 => {
            indicators = codes.iter().map(|&code| code as f64).collect();
            Method::TwoClassGini(SquaredError::new(&indicators, weights))
        }
        Impurity::Gini => Method::Gini,
        Impurity::Entropy if weights.all_one => {
            Method::CountedEntropy((0..=sample.sorted.rows()).map(|count| x_ln_x(count as f64)).collect())
        }
        Impurity::Entropy => Method::Entropy,
    };
    let tally = ClassWeights { codes, weights, present: Vec::new(), classes: vec![(0.0, 0.0); classes] };
    let mut criterion = ClassImpurity { method, tally, votes: Votes::default(), right_merits: Vec::new() };
    (grow(sample, limits, &mut criterion), criterion.votes)
}

enum Method<'a> {
    /// Gini impurity is then twice the squared error of a class's indicator, which is faster to scan.
    TwoClassGini(SquaredError<'a>),
    Gini,
    /// With `x ln x` of every count.
    CountedEntropy(Vec<f64>),
    Entropy,
}

struct ClassImpurity<'a> {
    method: Method<'a>,
    tally: ClassWeights<'a>,
    votes: Votes,
    right_merits: Vec<f64>,
}

struct ClassWeights<'a> {
    codes: &'a [usize],
    weights: &'a Weights,
    /// The classes in the current node. All others have zeros in `classes`.
    present: Vec<usize>,
    /// Each class's weight, and its term in the impurity.
    classes: Vec<(f64, f64)>,
}

impl ClassWeights<'_> {
    fn clear(&mut self) {
        self.present.iter().for_each(|&class| self.classes[class] = (0.0, 0.0));
    }

    /// Finds the classes of these rows, and gives their total weight.
    fn count(&mut self, rows: &[Entry]) -> f64 {
        self.clear();
        self.present.clear();
        for entry in rows {
            let class = self.codes[entry.row()];
            if self.classes[class].0 == 0.0 {
                self.present.push(class);
            }
            self.classes[class].0 += self.weights.values[entry.row()];
        }
        self.present.sort_unstable();
        self.present.iter().map(|&class| self.classes[class].0).sum()
    }
}

impl Criterion for ClassImpurity<'_> {
    fn enter(&mut self, rows: &[Entry], parent: Option<usize>) -> Option<Mixed> {
        let weight = self.tally.count(rows);
        let ClassWeights { present, classes, .. } = &self.tally;
        self.votes.push(present.iter().map(|&class| (class, classes[class].0 / weight)), parent);
        match &mut self.method {
            _ if present.len() == 1 => None,
            Method::TwoClassGini(indicator) => indicator.enter(rows, parent),
            _ => Some(Mixed { weight, scale: weight, gain_unit: 1.0 }),
        }
    }

    fn scan(&mut self, rows: &[Entry], choice: &mut Choice) {
        let (tally, room) = (&mut self.tally, &mut self.right_merits);
        match &mut self.method {
            Method::TwoClassGini(indicator) => indicator.scan(rows, choice),
            Method::Gini => choice.scan(rows, &mut Terms::new(tally, |x| x * x, |sum, weight| sum / weight), room),
            Method::CountedEntropy(table) => {
                let term = |count: f64| table[count as u32 as usize];
                choice.scan(rows, &mut Terms::new(tally, term, |sum, count| sum - term(count)), room);
            }
            Method::Entropy => {
                choice.scan(rows, &mut Terms::new(tally, x_ln_x, |sum, weight| sum - x_ln_x(weight)), room);
            }
        }
    }
}

fn x_ln_x(x: f64) -> f64 {
    if x > 0.0 { x * x.ln() } else { 0.0 }
}

/// A side whose merit follows from its weight and a sum of one term a class.
struct Terms<'a, 'b, Term, Merit> {
    tally: &'a mut ClassWeights<'b>,
    term: Term,
    merit: Merit,
    sum: f64,
    weight: f64,
}

impl<'a, 'b, Term: Fn(f64) -> f64, Merit: Fn(f64, f64) -> f64> Terms<'a, 'b, Term, Merit> {
    fn new(tally: &'a mut ClassWeights<'b>, term: Term, merit: Merit) -> Self {
        Self { tally, term, merit, sum: 0.0, weight: 0.0 }
    }
}

impl<Term: Fn(f64) -> f64, Merit: Fn(f64, f64) -> f64> Side for Terms<'_, '_, Term, Merit> {
    fn clear(&mut self) {
        self.tally.clear();
        (self.sum, self.weight) = (0.0, 0.0);
    }

    #[inline]
    fn add(&mut self, row: usize) -> Totals {
        let weight = self.tally.weights.values[row];
        let class = &mut self.tally.classes[self.tally.codes[row]];
        let grown = class.0 + weight;
        let term = (self.term)(grown);
        self.sum += term - class.1;
        self.weight += weight;
        *class = (grown, term);
        Totals { weight: self.weight, merit: (self.merit)(self.sum, self.weight) }
    }
}
