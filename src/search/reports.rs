//! The scorers that a search reports but does not rank by, as a list of types.

use crate::metrics::Scorer;

/// `()` is the empty list, and `(list, scorer)` adds one.
#[diagnostic::on_unimplemented(message = "a scorer given to `also_report` cannot score targets of type `{Y}`")]
pub trait Reports<Y>: Sync {
    fn append_to<'a>(&'a self, scorers: &mut Vec<&'a dyn Scorer<Y>>);
}

impl<Y> Reports<Y> for () {
    fn append_to<'a>(&'a self, _scorers: &mut Vec<&'a dyn Scorer<Y>>) {}
}

impl<Y, R: Reports<Y>, M: Scorer<Y>> Reports<Y> for (R, M) {
    fn append_to<'a>(&'a self, scorers: &mut Vec<&'a dyn Scorer<Y>>) {
        self.0.append_to(scorers);
        scorers.push(&self.1);
    }
}
