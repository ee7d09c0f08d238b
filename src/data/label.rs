//! What a target can be, and labels as small integers.

use std::collections::BTreeMap;
use std::fmt::Debug;

/// What is predicted for a row: a class label, a number, or an array of numbers.
pub trait Target: Clone + Send + Sync {}

impl<Y: Clone + Send + Sync> Target for Y {}

/// A class label: an integer, `bool`, `&str`, `String`, or an enum that derives `Ord`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a class label",
    label = "this needs class labels as the target",
    note = "a label is `Ord + Clone + Debug + Send + Sync`: an integer, `bool`, `&str`, `String` or an enum",
    note = "if the classes are stored as floats, convert them: `y.iter().map(|&class| class as i64)`",
    note = "if the target is a quantity, use a regressor, a metric such as `Mse`, and `KFold`"
)]
pub trait Label: Ord + Clone + Debug + Send + Sync {}

#[diagnostic::do_not_recommend]
impl<Y: Ord + Clone + Debug + Send + Sync> Label for Y {}

/// Values replaced by their rank among the distinct values.
#[derive(Debug, Clone)]
pub(crate) struct Coded<T> {
    /// Ascending.
    pub(crate) distinct: Vec<T>,
    pub(crate) codes: Vec<usize>,
}

impl<T: Ord + Clone> Coded<T> {
    pub(crate) fn new(values: &[T]) -> Self {
        let mut first_seen = BTreeMap::new();
        let mut codes: Vec<usize> = values
            .iter()
            .map(|value| {
                let next = first_seen.len();
                *first_seen.entry(value).or_insert(next)
            })
            .collect();
        let mut ranks = vec![0; first_seen.len()];
        for (rank, &code) in first_seen.values().enumerate() {
            ranks[code] = rank;
        }
        codes.iter_mut().for_each(|code| *code = ranks[*code]);
        Self { distinct: first_seen.into_keys().cloned().collect(), codes }
    }
}
