//! The names that programs write, for `use foldwise::prelude::*`.
//!
//! It leaves out markers, bounds that only signatures name, and the tools for writing a search
//! strategy. Take those from their modules.

// A private import hides its name from the globs below.
#[cfg(feature = "compose")]
#[expect(hidden_glob_reexports, unused_imports)]
use crate::compose::{Averaged, BaggingProgress, Columnar, Combinable, ImportanceElimination};
#[cfg(feature = "linfa")]
#[expect(hidden_glob_reexports, unused_imports)]
use crate::interop::Answer;
#[cfg(any(feature = "linfa", feature = "smartcore"))]
#[expect(hidden_glob_reexports, unused_imports)]
use crate::interop::{IntoColumns, Library};
#[cfg(feature = "sparse")]
#[expect(hidden_glob_reexports, unused_imports)]
use crate::preprocess::Texts;
#[cfg(feature = "tables")]
#[expect(hidden_glob_reexports, unused_imports)]
use crate::preprocess::{ColumnsOfKind, FromTable};
#[cfg(feature = "serde")]
#[expect(hidden_glob_reexports, unused_imports)]
use crate::search::__serde;
#[cfg(feature = "models")]
#[expect(hidden_glob_reexports, unused_imports)]
use crate::search::Bayes;
#[expect(hidden_glob_reexports, unused_imports)]
use crate::{
    data::RowRoles,
    estimator::{Judge, Judgement, Until},
    evaluate::{EveryColumn, KeepModels},
    pipeline::{Append, End, Tail},
    preprocess::{Beside, BranchOutput, Categorical, CategoryColumn, Outcomes, TargetKind},
    search::{Dropped, ParamRange, ParamsRecord, Schedule, Search, Strategy, Trials},
};

#[cfg(feature = "compose")]
#[doc(no_inline)]
pub use crate::compose::*;
#[cfg(feature = "plot")]
#[doc(no_inline)]
pub use crate::report::Report;
#[doc(no_inline)]
pub use crate::{
    check::*,
    data::*,
    error::{Error, ErrorKind, Result},
    estimator::*,
    evaluate::*,
    grid,
    inference::*,
    interop::*,
    metrics::*,
    models::*,
    pipeline::*,
    preprocess::*,
    run::*,
    search::*,
    split::*,
};
