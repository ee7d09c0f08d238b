//! Pictures of splits and results, as SVG. It needs the feature `plot`.
//!
//! Each function draws one [`Picture`], with labelled axes, on white, in colours that colour-blind
//! readers can tell apart. However large the input, the picture's size is bounded.
//!
//! ```
//! use foldwise::{plot, prelude::*};
//!
//! let data = foldwise::datasets::iris();
//! let held_out = cross_validate(&KnnClassifier::new(5), &data, StratifiedKFold::new(5))?;
//! let picture = plot::confusion_matrix(&held_out.confusion_matrix())?;
//! assert!(picture.svg().contains("versicolor"));
//! # Ok::<(), foldwise::Error>(())
//! ```

mod canvas;
mod confusion;
mod curves;
mod levels;
mod map;
mod picture;
mod regression;
mod scores;
mod search;
mod split_diagram;
mod subgroups;
mod thresholds;
mod trials;

pub use confusion::confusion_matrix;
pub use curves::{learning_curve, validation_curve};
pub use map::{fold_map, split_map};
pub use picture::Picture;
pub use regression::{Outcomes, normal_qq, predicted_vs_actual, residuals};
pub use scores::fold_scores;
pub(crate) use scores::metric_label;
pub use search::heat_map;
pub use split_diagram::splits;
pub use subgroups::{horizons, subgroups};
pub use thresholds::{calibration, precision_recall, roc};
pub use trials::{best_so_far, setting_scores};
