//! The one error type: a kind to match on, a place, and a message with the remedy.

use std::fmt;
use std::sync::Arc;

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
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    /// Outermost first.
    places: Vec<String>,
    row: Option<Row>,
    message: String,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

#[derive(Clone, Copy)]
enum Row {
    /// A position in whatever rows the failing code was handed.
    Position(usize),
    /// A row number of the caller's data.
    Number(usize),
}

impl Error {
    /// An error of a given kind. The message should give the values and the remedy.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details { kind, places: Vec::new(), row: None, message, source: None }))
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
        error.0.source = Some(source.into());
        error
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Names the row at fault, by its position in the rows that you were handed.
    ///
    /// The fold loop turns the position into the row's number in the caller's data.
    #[must_use]
    pub fn in_row(mut self, position: usize) -> Self {
        self.0.row = Some(Row::Position(position));
        self
    }

    /// Names a place that encloses those already named.
    pub(crate) fn at(mut self, place: impl Into<String>) -> Self {
        self.0.places.insert(0, place.into());
        self
    }

    /// Turns a row's position into the caller's row number. Only the first call has an effect.
    pub(crate) fn renumber(mut self, number: impl FnOnce(usize) -> Option<usize>) -> Self {
        if let Some(Row::Position(position)) = self.0.row {
            self.0.row = number(position).map(Row::Number);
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

    fn places(&self) -> Vec<String> {
        let row = self.0.row.map(|(Row::Position(row) | Row::Number(row))| format!("row {row}"));
        self.0.places.iter().cloned().chain(row).collect()
    }

    /// The kind, the message and the places: all but the source, for storing or sending.
    pub(crate) fn to_parts(&self) -> Vec<String> {
        [vec![format!("{:?}", self.kind()), self.0.message.clone()], self.places()].concat()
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

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = self.places();
        if !places.is_empty() {
            write!(f, "{}: ", places.join(", "))?;
        }
        f.write_str(&self.0.message)
    }
}

// `main` and `unwrap` print with `Debug`, so it has to read as well as `Display` does.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} [{:?}]", self.kind())
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_deref().map(|source| source as _)
    }
}
