//! What a target can be.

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
