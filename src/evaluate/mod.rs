//! The fold loop, and the questions that it answers.

mod answers;
mod confusion;
mod cross_validation;
mod curves;
mod fold_loop;
mod held_out;
mod journal;
mod keeping;
mod score_board;
mod score_sheet;
mod scores;
#[cfg(feature = "serde")]
mod stored;
mod test_set;
mod three_way;

pub(crate) use answers::{Answers, Truth};
pub use cross_validation::{CrossValidation, KeepModels, cross_val_predict, cross_val_score, cross_validate};
pub use curves::*;
pub use held_out::HeldOut;
pub(crate) use journal::Journal;
pub(crate) use score_board::ScoreBoard;
pub use scores::Scores;
pub use test_set::{TestSet, Verdict, train_test_split};
pub use three_way::*;
