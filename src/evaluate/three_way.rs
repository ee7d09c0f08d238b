//! Training, validation and test rows.

use super::{TestSet, train_test_split};
use crate::data::{Dataset, Rows, Target};
use crate::error::Result;
use crate::split::{HoldOut, Splits, Splitter};

/// Locks test rows away, and splits the rest into training and validation rows. Both fractions are
/// of all the rows.
///
/// It gives the rows that are not locked away, their split, and the test set. A search that takes
/// the split as its splitter picks a winner on the validation rows, then refits it on both parts.
/// [`Dataset::cut`] gives the two parts themselves.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec!['a'; 2500], (0..2500).map(f64::from))?;
/// let (rest, split, test) = train_validation_test_split(data, HoldOut::new(0.16), HoldOut::new(0.2))?;
/// let (train, validation) = rest.cut(&split)?;
/// assert_eq!((train.len(), validation.len(), test.len()), (1600, 400, 500));
///
/// let tuned = GridSearch::new([()], |_| MeanBaseline, split, Mse).fit(&rest)?;
/// let verdict = test.evaluate(&tuned)?;
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If a splitter fails or breaks a rule, if `test` does not give exactly one split, or if the two
/// leave no rows to train on.
#[expect(clippy::type_complexity, reason = "the three parts are taken apart at once")]
pub fn train_validation_test_split<X: Rows, Y: Target, By>(
    data: Dataset<X, Y>,
    validation: HoldOut<By>,
    test: impl Splitter<X, Y>,
) -> Result<(Dataset<X, Y>, Splits, TestSet<X, Y>)>
where
    HoldOut<By>: Splitter<X, Y>,
{
    let validation = validation.sized_for(data.len()).map_err(|error| error.at("validation split"))?;
    let (rest, test) = train_test_split(data, test).map_err(|error| error.at("test split"))?;
    let split = rest.checked_splits(&validation).map_err(|error| error.at("validation split"))?;
    Ok((rest, split, test))
}
