//! Do two fitted classifiers differ on one test set?

use std::fmt;

use statrs::distribution::{Binomial, DiscreteCDF};

use super::p_value::shown;
use super::tested::Tested;
use crate::data::Label;
use crate::error::{Error, Result, error};
use crate::evaluate::Verdict;

/// McNemar's exact test of whether two fitted classifiers are equally accurate, from their verdicts
/// on one test set. [`compare_verdicts`](super::compare_verdicts) takes any metric, and any rows.
///
/// ```
/// # use foldwise::prelude::*;
/// let (train, test) = train_test_split(foldwise::datasets::iris(), HoldOut::new(0.3).stratified())?;
/// let (knn, baseline) = (KnnClassifier::new(5).fit(&train)?, MostFrequentBaseline.fit(&train)?);
/// let verdicts = test.evaluate_all(&[&knn, &baseline])?;
/// assert!(mcnemar(&verdicts[0], &verdicts[1])?.p_value() < 0.001);
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If the verdicts are of different rows, or the rows have groups, times, weights or copies.
#[inline(never)]
pub fn mcnemar<Y: Label>(first: &Verdict<Y>, second: &Verdict<Y>) -> Result<McNemar> {
    let tested = Tested::of(first);
    tested.ensure_paired(&Tested::of(second))?;
    if let Some(role) = tested.roles().any() {
        return Err(error!(
            Unsupported,
            "the test rows have {role}, but McNemar's test counts each row once, as independent; use \
             `compare_verdicts`"
        ));
    }
    let only_right = |one: &Verdict<Y>, other: &Verdict<Y>| {
        let rows = one.truth().iter().zip(one.predictions()).zip(other.predictions());
        rows.filter(|((truth, one), other)| one == truth && other != truth).count()
    };
    let (only_first, only_second) = (only_right(first, second), only_right(second, first));
    let coin = Binomial::new(0.5, (only_first + only_second) as u64).map_err(Error::custom)?;
    Ok(McNemar { only_first, only_second, p_value: (2.0 * coin.cdf(only_first.min(only_second) as u64)).min(1.0) })
}

/// The result of [`mcnemar`].
#[derive(Debug, Clone, PartialEq)]
pub struct McNemar {
    only_first: usize,
    only_second: usize,
    p_value: f64,
}

impl McNemar {
    /// How many rows only the first model got right, and how many only the second.
    pub fn disagreements(&self) -> (usize, usize) {
        (self.only_first, self.only_second)
    }

    /// The two-sided p-value, against equal accuracy. It is 1 if the models never disagree.
    pub fn p_value(&self) -> f64 {
        self.p_value
    }
}

impl fmt::Display for McNemar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { only_first, only_second, p_value } = self;
        write!(f, "rows that only the first model gets right: {only_first}; only the second: {only_second}; ")?;
        write!(f, "two-sided {} (McNemar's exact test)", shown(*p_value))
    }
}
