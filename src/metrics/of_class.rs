//! The class that a binary metric names.

/// Marks a metric as that of one class against all the others, as in `F1::of("yes")`.
///
/// The class is matched with `==`, so a `&str` finds `String` labels.
///
/// ```
/// # use foldwise::prelude::*;
/// let scorer: Recall<OfClass<&str>> = Recall::of("yes");
/// let labels = ["yes", "no"].map(String::from);
/// assert_eq!(scorer.compute(&labels, &labels)?, 1.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct OfClass<C>(pub(super) C);
