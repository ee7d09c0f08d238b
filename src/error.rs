//! The one error type: a kind to match on, a place, and a message with the remedy.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use crate::order::sorted_by;

/// A result whose error is foldwise's [`Error`], unless another is named.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of thing went wrong, for programs to match on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The data is unusable: no rows, unequal lengths, NaN, a negative weight.
    InvalidData,
    /// A setting is out of range, or asks for more than the data holds.
    InvalidSetting,
    /// A split is malformed: a row out of range, or an empty side.
    InvalidSplit,
    /// A split would let held-out rows, their groups or the future reach a fit.
    Leak,
    /// A model or a step returned something impossible, such as too few predictions.
    InvalidOutput,
    /// A score or a statistic has no value on these rows.
    Undefined,
    /// The estimator or scorer cannot do what was asked, such as use weights.
    Unsupported,
    /// An iterative fit did not reach its tolerance.
    NotConverged,
    /// The request is past a documented limit on size.
    TooLarge,
    /// The run was cancelled, or its time ran out.
    Stopped,
    /// A file could not be read or written, or belongs to another run.
    Storage,
    /// An error from the caller's own code, or from another library.
    Custom,
}

/// An error that says where it happened, why, and what to do.
///
/// It is cheap to clone, since one failed step can fail many candidates.
///
/// ```
/// # use foldwise::prelude::*;
/// let error = Dataset::new(vec!['a', 'b'], [1, 2, 3]).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::InvalidData);
/// assert_eq!(error.to_string(), "x has 2 rows but y has 3; give one target for each row");
/// ```
#[derive(Clone, thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone, thiserror::Error)]
#[error("{}{message}", self.prefix())]
struct Details {
    kind: ErrorKind,
    /// Outermost first, as they are printed and stored.
    places: Vec<String>,
    /// A position in whatever rows the failing code was handed, until the caller's row is known.
    row: Option<usize>,
    /// Likewise, until it is known whether the column has a name.
    column: Option<usize>,
    message: String,
    source: Option<Source>,
}

/// Not an error itself, so that `source()` gives what it holds, which can be downcast.
#[derive(Debug, Clone)]
struct Source(Arc<dyn std::error::Error + Send + Sync>);

impl Deref for Source {
    type Target = dyn std::error::Error + Send + Sync;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

const FOLD: &str = "fold ";
const STEP: &str = "step ";
const ROW: &str = "row ";
const COLUMN: &str = "column ";

impl Details {
    /// The row and the column come last.
    fn places(&self) -> Vec<String> {
        let mut places = self.places.clone();
        places.extend(self.row.map(|row| format!("{ROW}{row}")));
        places.extend(self.column.map(|column| format!("{COLUMN}{column}")));
        let key = |place: &String| (place.starts_with(COLUMN), place.starts_with(ROW));
        sorted_by(&places, &|a, b| key(a).cmp(&key(b)))
    }

    fn prefix(&self) -> String {
        let places = self.places();
        if places.is_empty() { String::new() } else { places.join(", ") + ": " }
    }
}

impl Error {
    /// An error of a given kind. The message should give the values and the remedy.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details { kind, places: Vec::new(), row: None, column: None, message, source: None }))
    }

    /// Wraps an error of your own, or a message. [`source`](std::error::Error::source) returns it.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let error = "x".parse::<f64>().map_err(Error::custom).unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::Custom);
    /// ```
    pub fn custom(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        let source = error.into();
        let mut error = Self::new(ErrorKind::Custom, source.to_string());
        error.0.source = Some(Source(source.into()));
        error
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The index, from 0, of the outermost fold in which it happened. The message counts from 1.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let x = foldwise::ndarray::array![[1.0, 2.0], [3.0, 5.0], [4.0, f64::NAN], [0.0, 1.0]];
    /// let data = Dataset::new(x, [1.0, 2.0, 3.0, 4.0])?.with_column_names(["age", "dose"])?;
    /// let model = Pipeline::new(Ridge::new(1.0));
    /// let error = cross_val_score(&model, &data, KFold::new(2).in_order(), Mse).unwrap_err();
    /// assert_eq!((error.fold(), error.step(), error.row()), (Some(0), Some(0), Some(2)));
    /// assert_eq!((error.column(), error.column_name()), (Some(1), Some("dose")));
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    pub fn fold(&self) -> Option<usize> {
        self.number_after(FOLD)?.checked_sub(1)
    }

    /// The index, from 0, of the step that failed, in the outermost pipeline.
    pub fn step(&self) -> Option<usize> {
        self.number_after(STEP)?.checked_sub(1)
    }

    /// The row at fault, by its number in the data set that you built.
    pub fn row(&self) -> Option<usize> {
        self.number_after(ROW)
    }

    /// The column at fault, by its position among those that the failing step was given.
    pub fn column(&self) -> Option<usize> {
        self.number_after(COLUMN)
    }

    /// The name of the column at fault, if it has one.
    pub fn column_name(&self) -> Option<&str> {
        self.0.places.iter().find_map(|place| place.strip_prefix(COLUMN)?.split_once(" (")?.1.strip_suffix(')'))
    }

    /// Places are read from their text, so that an error that was stored or sent still has them.
    fn number_after(&self, word: &str) -> Option<usize> {
        self.0.places().iter().find_map(|place| place.strip_prefix(word)?.split(' ').next()?.parse().ok())
    }

    /// Names the row at fault, by its position in the rows that you were handed.
    ///
    /// The fold loop turns the position into the row's number in the caller's data.
    #[must_use]
    pub fn in_row(mut self, position: usize) -> Self {
        self.0.places.retain(|place| !place.starts_with(ROW));
        self.0.row = Some(position);
        self
    }

    /// Names the column at fault, by its position in the features that you were handed.
    ///
    /// The fold loop adds the column's name, if it has one.
    #[must_use]
    pub fn in_column(mut self, position: usize) -> Self {
        self.0.places.retain(|place| !place.starts_with(COLUMN));
        self.0.column = Some(position);
        self
    }

    /// Names a place that encloses those already named, such as `member 2`.
    #[must_use]
    pub fn at(mut self, place: impl Into<String>) -> Self {
        self.0.places.insert(0, place.into());
        self
    }

    /// Turns a row's position into the caller's row number. Only the first call has an effect.
    pub(crate) fn renumber(mut self, number: &dyn Fn(usize) -> Option<usize>) -> Self {
        let number = self.0.row.take().and_then(number);
        self.0.places.extend(number.map(|number| format!("{ROW}{number}")));
        self
    }

    /// Adds the column's name. Only the first call has an effect, since outer steps have other columns.
    pub(crate) fn name_column(mut self, names: Option<&[String]>) -> Self {
        if let Some(column) = self.0.column.take() {
            let name = names.and_then(|names| names.get(column)).map(|name| format!(" ({name})"));
            self.0.places.push(format!("{COLUMN}{column}{}", name.unwrap_or_default()));
        }
        self
    }
}

impl ErrorKind {
    const ALL: [Self; 12] = [
        Self::InvalidData,
        Self::InvalidSetting,
        Self::InvalidSplit,
        Self::Leak,
        Self::InvalidOutput,
        Self::Undefined,
        Self::Unsupported,
        Self::NotConverged,
        Self::TooLarge,
        Self::Stopped,
        Self::Storage,
        Self::Custom,
    ];
}

impl Error {
    /// What a caught panic said.
    pub(crate) fn from_panic(payload: &(dyn std::any::Any + Send)) -> Self {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Self::new(ErrorKind::Custom, format!("panicked: {}", text.unwrap_or("no message")))
    }

    /// The kind, the message and the places: all but the source, for storing or sending.
    pub(crate) fn to_parts(&self) -> Vec<String> {
        [vec![format!("{:?}", self.kind()), self.0.message.clone()], self.0.places()].concat()
    }

    pub(crate) fn from_parts(parts: &[String]) -> Option<Self> {
        let [kind, message, places @ ..] = parts else { return None };
        let mut error = Self::new(ErrorKind::ALL.into_iter().find(|known| format!("{known:?}") == *kind)?, message);
        error.0.places = places.to_vec();
        Some(error)
    }
}

/// What a fit says when no row counts.
pub(crate) const NO_TRAINING_WEIGHT: &str = "every training row has weight 0; drop such rows before splitting";

/// `error!(Kind, "format", args..)` builds an [`Error`].
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::error::Error::new($crate::error::ErrorKind::$kind, format!($($message)+))
    };
}

/// `ensure!(condition, Kind, "format", args..)` returns an [`Error`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($error:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::error!($($error)+));
        }
    }};
}

pub(crate) use {ensure, error};

// `main` and `unwrap` print with `Debug`, so it has to read as well as `Display` does.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} [{:?}]", self.kind())
    }
}
