//! Features, targets and everything else that belongs to a row, sliced together.

use std::borrow::Borrow;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::features::{Handling, HeldFeatures};
use super::roles::{ColumnNames, SharedRoles, ensure_valid_weights, positions_among, select};
use super::{Block, Coded, Context, Expansion, History, IntoRows, RowRoles, Rows, Target};
use crate::error::{Error, NO_TRAINING_WEIGHT, Result, ensure, error};

/// Features and targets, with optional groups, times and weights.
///
/// Whatever belongs to a row is sliced with it, so it reaches every fold, step and inner search.
/// Cloning is cheap.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let data = Dataset::new(array![[1.0], [2.0], [3.0]], ["well", "ill", "ill"])?
///     .with_groups(["ann", "bo", "bo"])?
///     .with_weights([1.0, 0.5, 0.5])?;
/// let last = data.select(&[2])?;
/// assert_eq!(last.y(), ["ill"]);
/// assert_eq!(last.weights(), Some(&[0.5][..]));
/// assert_eq!(last.row_number(0), Some(2));
/// # Ok::<(), foldwise::Error>(())
/// ```
pub struct Dataset<X, Y> {
    pub(super) x: HeldFeatures<X>,
    pub(super) y: Arc<Vec<Y>>,
    pub(super) roles: SharedRoles,
    doubts: Option<Arc<Vec<Doubt<X>>>>,
    /// What these rows were held out from, if they were.
    history: Option<Arc<History<Y>>>,
    /// Kept so that steps and models, which need not know that `X` is [`Rows`], can match columns.
    select_columns: fn(&X, &[usize]) -> Option<X>,
}

/// Two versions of some rows' features that a closure should have made alike, but whose type cannot be compared.
type Doubt<X> = Arc<[X; 2]>;

/// For code that needs only what belongs to the rows. Not being generic, it is not compiled again in each program.
pub(crate) type BareRows = Dataset<Vec<()>, ()>;

impl<Y> Dataset<Vec<()>, Y> {
    pub(super) fn of_targets(y: Arc<Vec<Y>>, roles: &SharedRoles) -> Self {
        let (x, select_columns) = (HeldFeatures::new(Arc::new(vec![(); y.len()])), Rows::select_columns);
        Self { x, y, roles: roles.clone(), doubts: None, history: None, select_columns }
    }
}

impl<X: Rows, Y> Dataset<X, Y> {
    /// Pairs features with one target a row.
    ///
    /// # Errors
    /// If there are no rows, or the lengths differ.
    pub fn new(x: impl IntoRows<Rows = X>, y: impl IntoIterator<Item = Y>) -> Result<Self> {
        let x = x.into_rows();
        ensure!(x.n_rows() > 0, InvalidData, "x has no rows; a data set needs at least one");
        let y = one_a_row(y, x.n_rows(), "y", "target")?;
        let roles = SharedRoles::of_rows(y.len());
        Ok(Self {
            x: HeldFeatures::new(Arc::new(x)),
            y: Arc::new(y),
            roles,
            doubts: None,
            history: None,
            select_columns: X::select_columns,
        })
    }
}

impl<X, Y> Dataset<X, Y> {
    /// Says which rows belong together, such as one patient's visits. Every splitter then keeps
    /// each group on one side.
    ///
    /// A second call keeps both groupings whole. If they are nested, as patients are in hospitals, the
    /// larger groups hold. If they cross, groups that share a row become one.
    ///
    /// # Errors
    /// If there is not one group a row, or two groupings cross so much that all the rows become one group.
    pub fn with_groups<G: Ord + Clone>(mut self, groups: impl IntoIterator<Item = G>) -> Result<Self> {
        let mut groups = Coded::new(&one_a_row(groups, self.len(), "groups", "group")?).codes;
        if let Some(earlier) = self.groups() {
            groups = super::groups::of_both(earlier, &groups)?;
        }
        self.roles.group_count = super::code_count(&groups);
        self.roles.groups = Some(Arc::new(groups));
        Ok(self)
    }

    /// The same rows, in no groups.
    #[must_use]
    pub fn without_groups(mut self) -> Self {
        (self.roles.groups, self.roles.group_count) = (None, 0);
        self
    }

    /// Gives each row's time, in any unit. A split that trains on the future is then refused.
    ///
    /// # Errors
    /// If there is not one time a row, or one is after its [label's end](Self::with_label_ends).
    pub fn with_times(mut self, times: impl IntoIterator<Item: Borrow<i64>>) -> Result<Self> {
        let times = times.into_iter().map(|time| *time.borrow());
        self.roles.times = Some(Arc::new(one_a_row(times, self.len(), "times", "time")?));
        self.with_valid_label_ends()
    }

    /// Weights each row, in every fit and every score. Weight 2 counts as two copies of the row.
    ///
    /// # Errors
    /// If there is not one weight a row, if one is negative or not finite, or if all are zero.
    pub fn with_weights(mut self, weights: impl IntoIterator<Item: Borrow<f64>>) -> Result<Self> {
        let weights = weights.into_iter().map(|weight| *weight.borrow());
        let weights = one_a_row(weights, self.len(), "weights", "weight")?;
        ensure_valid_weights(&weights).map_err(|error| self.locate(error))?;
        ensure!(weights.iter().any(|&weight| weight > 0.0), InvalidData, "every weight is 0; give some row a weight");
        self.roles.weights = Some(Arc::new(weights));
        Ok(self)
    }

    /// The same rows, each counting once.
    #[must_use]
    pub fn without_weights(mut self) -> Self {
        self.roles.weights = None;
        self
    }

    /// Changes the seed from which every fit's own [`seed`](Self::seed) is derived.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.roles.context.seed = seed;
        self
    }

    /// The same rows with other features, as a step produces them. Column names are dropped.
    ///
    /// If your code, or a step that you fitted, has read these rows' [targets](Self::y), the new
    /// features may hold them, so holding those rows out is then a [`Leak`](crate::ErrorKind::Leak) error.
    ///
    /// # Errors
    /// If the number of rows changes.
    pub fn with_x<Z: Rows>(&self, x: Z) -> Result<Dataset<Z, Y>> {
        self.with_features(x).map(Dataset::mark_reads)
    }

    /// [`with_x`](Self::with_x), for features that owe the targets nothing.
    pub(crate) fn with_features<Z: Rows>(&self, x: Z) -> Result<Dataset<Z, Y>> {
        ensure!(
            x.n_rows() == self.len(),
            InvalidOutput,
            "the new features have {} rows but the data has {}; keep one row for each",
            x.n_rows(),
            self.len()
        );
        let mut roles = self.roles.clone();
        roles.column_names = None;
        Ok(Dataset {
            x: HeldFeatures::new(Arc::new(x)),
            y: self.y.clone(),
            roles,
            doubts: None,
            history: self.history.clone(),
            select_columns: Z::select_columns,
        })
    }

    pub(crate) fn held_x(&self) -> &HeldFeatures<X> {
        &self.x
    }

    /// The same rows and column names, with other values.
    pub(crate) fn with_held_x(&self, x: HeldFeatures<X>) -> Self {
        Self { x, doubts: None, ..self.clone() }
    }

    /// What stands for the features, if an expansion does.
    pub(crate) fn expansion(&self) -> Option<&Expansion> {
        self.x.description()
    }

    /// The same data, noting here what is done with it.
    pub(crate) fn noting(mut self, handling: Option<Arc<Handling>>) -> Self {
        self.x.handling = handling;
        self
    }

    pub(crate) fn passed_on(self) -> Self {
        self.x.handling.iter().for_each(|handling| handling.is_passed_on.store(true, Relaxed));
        self
    }

    /// Takes blocks, which are written out when [`x`](Self::x) is first read, for a matrix without columns.
    pub(crate) fn expanding(self, blocks: Vec<Block>) -> Self
    where
        X: 'static,
    {
        Self { x: self.x.standing_for(Expansion::new(self.y.len(), blocks), Expansion::written_out), ..self }
    }

    /// All that belongs to these rows but their features.
    pub(crate) fn without_features(&self) -> Dataset<Vec<()>, Y> {
        self.with_features(vec![(); self.len()]).expect("there is one for each row")
    }

    /// The same rows in the same run, without features or targets.
    pub(crate) fn bare(&self) -> BareRows {
        Dataset::of_targets(Arc::new(vec![(); self.len()]), &self.roles)
    }

    /// The same rows with other targets. The features are shared, not copied.
    ///
    /// # Errors
    /// If there is not one target a row.
    pub fn with_y<Z>(&self, y: impl IntoIterator<Item = Z>) -> Result<Dataset<X, Z>> {
        let y = Arc::new(one_a_row(y, self.len(), "y", "target")?);
        Ok(Dataset {
            x: self.x.clone(),
            y,
            roles: self.roles.clone(),
            doubts: self.doubts.clone(),
            history: None,
            select_columns: self.select_columns,
        })
    }

    /// The number of rows, which is never 0.
    #[expect(clippy::len_without_is_empty, reason = "a data set is never empty")]
    pub fn len(&self) -> usize {
        self.y.len()
    }

    /// The features.
    pub fn x(&self) -> &X {
        self.x.get()
    }

    /// The targets. A step that reads them is taken to have learned from them, so the rows that it
    /// was fitted on cannot be held out after it.
    #[track_caller]
    #[inline]
    pub fn y(&self) -> &[Y] {
        self.note_read(std::panic::Location::caller());
        &self.y
    }

    /// Each row's group, as its rank among the groups that were first given.
    pub fn groups(&self) -> Option<&[usize]> {
        self.roles.groups.as_deref().map(Vec::as_slice)
    }

    /// Each row's time.
    pub fn times(&self) -> Option<&[i64]> {
        self.roles.times.as_deref().map(Vec::as_slice)
    }

    /// Each row's weight.
    pub fn weights(&self) -> Option<&[f64]> {
        self.roles.weights.as_deref().map(Vec::as_slice)
    }

    /// The names of the feature columns, if they have any.
    pub fn column_names(&self) -> Option<&ColumnNames> {
        self.roles.column_names.as_ref()
    }

    /// The number that the row at this position had in the data set that you built.
    pub fn row_number(&self, position: usize) -> Option<usize> {
        (position < self.len()).then(|| self.number_of(position))
    }

    /// A seed for a fit that draws random numbers. Each fold has its own, whatever the thread
    /// count, and all candidates in a fold share it, so that luck does not tell them apart.
    pub fn seed(&self) -> u64 {
        self.roles.context.seed
    }

    /// A generator that starts from [`seed`](Self::seed). It is ChaCha8, so its raw stream is the same
    /// on every platform.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// use foldwise::rand::RngExt;
    ///
    /// let train = Dataset::new(vec!['a', 'b'], [0, 1])?;
    /// assert_eq!(train.rng().random_range(0..1000), train.rng().random_range(0..1000));
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    pub fn rng(&self) -> impl rand::Rng + Clone + Send + Sync + use<X, Y> {
        <rand_chacha::ChaCha8Rng as rand::SeedableRng>::seed_from_u64(self.seed())
    }

    /// Whether the run that this training set belongs to was cancelled or is out of time. A long
    /// fit can check it, and give up with an error of kind [`Stopped`](crate::ErrorKind::Stopped).
    pub fn is_stopped(&self) -> bool {
        self.roles.context.enclosing_run().is_some_and(|run| run.is_stopped())
    }

    /// Turns the position given to [`Error::in_row`] into that row's [number](Self::row_number), and
    /// names the column given to [`Error::in_column`].
    pub fn locate(&self, error: Error) -> Error {
        self.name_column(error.renumber(&|position| self.row_number(position)))
    }

    /// Names the column of an error that may be about other rows than these.
    pub(crate) fn name_column(&self, error: Error) -> Error {
        error.name_column(self.roles.column_names.as_deref())
    }

    /// [`row_number`](Self::row_number), for a position known to be in range.
    pub(crate) fn number_of(&self, position: usize) -> usize {
        self.roles.number_of(position)
    }

    /// Whether the two have the same rows in the same order, as a step's input and output may.
    pub(crate) fn has_rows_of<Z>(&self, other: &Dataset<Z, Y>) -> bool {
        self.len() == other.len() && (0..self.len()).all(|row| self.number_of(row) == other.number_of(row))
    }

    /// Whether the two hold the very same features, with no copy made.
    pub(crate) fn shares_x_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.x.given, &other.x.given)
    }

    /// Whether one is a clone of the other, in all that a fit can see.
    pub(crate) fn shares_all_with(&self, other: &Self) -> bool {
        fn address<T>(values: Option<&[T]>) -> Option<*const T> {
            values.map(<[T]>::as_ptr)
        }
        let roles = |data: &Self| (address(data.groups()), address(data.times()), address(data.weights()), data.seed());
        let same_ends = address(self.label_ends()) == address(other.label_ends());
        let same_rows = Arc::ptr_eq(&self.y, &other.y) && roles(self) == roles(other) && same_ends;
        let same_question = self.context().exemptions == other.context().exemptions;
        self.shares_x_with(other) && self.column_names() == other.column_names() && same_rows && same_question
    }

    pub(crate) fn history(&self) -> Option<&History<Y>> {
        self.history.as_deref()
    }

    pub(crate) fn with_history(self, history: Option<History<Y>>) -> Self {
        Self { history: history.map(Arc::new), ..self }
    }

    pub(crate) fn doubts(&self) -> &[Doubt<X>] {
        self.doubts.as_deref().map_or(&[], Vec::as_slice)
    }

    pub(crate) fn with_doubts(self, doubts: Vec<Doubt<X>>) -> Self {
        Self { doubts: (!doubts.is_empty()).then(|| Arc::new(doubts)), ..self }
    }

    /// A row's weight, which is 1 if the data has none.
    pub(crate) fn weight_of(&self, row: usize) -> f64 {
        self.weights().map_or(1.0, |weights| weights[row])
    }

    /// Each row's number, if resampling may have repeated some. Copies share a number.
    pub(crate) fn copies(&self) -> Option<&[usize]> {
        self.roles.numbers.as_deref().filter(|_| self.roles.may_have_copies).map(Vec::as_slice)
    }

    pub(crate) fn context(&self) -> &Context {
        &self.roles.context
    }

    pub(crate) fn with_context(mut self, context: Context) -> Self {
        self.roles.context = context;
        self
    }

    pub(crate) fn named(mut self, column_names: Option<ColumnNames>) -> Self {
        self.roles.column_names = column_names;
        self
    }

    /// The same rows with the columns that a fit saw, in its order, if both sides have names.
    #[inline(never)]
    pub(crate) fn in_columns(&self, fitted: Option<&[String]>) -> Result<Self> {
        let (Some(fitted), Some(names)) = (fitted, self.column_names()) else { return Ok(self.clone()) };
        if **names == *fitted {
            return Ok(self.clone());
        }
        let columns = positions_among(names, fitted)?;
        let x = (self.select_columns)(self.x(), &columns).ok_or_else(|| {
            error!(InvalidData, "x has its columns in another order than the fit saw; put them as in training")
        })?;
        Ok(Self { x: HeldFeatures::new(Arc::new(x)), ..self.clone() }.named(Some(fitted.into())))
    }
}

impl<T, Y> Dataset<ndarray::Array2<T>, Y> {
    /// Names the columns. Steps carry the names along, so that coefficients can be read by name.
    ///
    /// # Errors
    /// If there is not one name a column.
    pub fn with_column_names(self, names: impl IntoIterator<Item: Into<String>>) -> Result<Self> {
        let columns = self.x().ncols();
        self.with_names_for(columns, names)
    }
}

impl<X, Y> Dataset<X, Y> {
    pub(super) fn with_names_for(self, columns: usize, names: impl IntoIterator<Item: Into<String>>) -> Result<Self> {
        let names = exactly(columns, names.into_iter().map(Into::into)).map_err(|given| {
            error!(InvalidData, "x has {columns} columns but there are {given} names; name each once")
        })?;
        Ok(self.named(Some(names.into())))
    }
}

impl<X: Rows, Y: Target> Dataset<X, Y> {
    /// Copies the rows at these positions, in this order. Copies of one row stay on one side of
    /// every later split.
    ///
    /// # Errors
    /// If `rows` is empty or one is out of range.
    #[inline(never)]
    pub fn select(&self, rows: &[usize]) -> Result<Self> {
        ensure!(!rows.is_empty(), InvalidData, "no rows are selected; a data set needs at least one");
        if let Some(row) = rows.iter().find(|&&row| row >= self.len()) {
            return Err(error!(InvalidData, "row {row} is out of range; the data has {} rows", self.len()));
        }
        Ok(self.select_rows(rows, None).into_part())
    }

    /// Drops the rows of weight 0, so that they equal removed rows in every respect.
    pub(crate) fn without_weightless_rows(&self) -> Result<Self> {
        if !self.weights().is_some_and(|weights| weights.contains(&0.0)) {
            return Ok(self.clone());
        }
        let rows = self.row_roles().counted_rows(self.len());
        ensure!(!rows.is_empty(), InvalidData, "{NO_TRAINING_WEIGHT}");
        Ok(self.select_rows(&rows, None))
    }
}

impl<X: Rows, Y: Target> Rows for Dataset<X, Y> {
    fn n_rows(&self) -> usize {
        self.len()
    }

    fn row_roles(&self) -> RowRoles<'_> {
        RowRoles { groups: self.groups(), copies: self.copies(), times: self.times(), weights: self.weights() }
    }

    #[inline(never)]
    fn select_rows(&self, rows: &[usize], spare: Option<Self>) -> Self {
        let (x, y, roles) =
            spare.map_or_else(Default::default, |spare| (Some(spare.x.given), Some(spare.y), Some(spare.roles)));
        let x = HeldFeatures::new(select(self.x(), rows, x));
        let (y, roles) = (select(&*self.y, rows, y), self.roles.select(rows, roles));
        let history = self.history.as_ref().map(|history| Arc::new(history.select(rows)));
        Self { x, y, roles, history, doubts: self.doubts.clone(), select_columns: self.select_columns }
    }
}

pub(super) fn one_a_row<T>(values: impl IntoIterator<Item = T>, rows: usize, name: &str, noun: &str) -> Result<Vec<T>> {
    exactly(rows, values)
        .map_err(|given| error!(InvalidData, "x has {rows} rows but {name} has {given}; give one {noun} for each row"))
}

/// The values if there are `count`, or else their number in words. They may be endless.
fn exactly<T>(count: usize, values: impl IntoIterator<Item = T>) -> Result<Vec<T>, String> {
    const MOST_COUNTED: usize = 10_000_000;
    let mut values = values.into_iter();
    let taken: Vec<T> = values.by_ref().take(count).collect();
    match values.take(MOST_COUNTED).count() {
        0 if taken.len() == count => Ok(taken),
        MOST_COUNTED => Err(format!("at least {}", taken.len() + MOST_COUNTED)),
        extra => Err((taken.len() + extra).to_string()),
    }
}

impl<X, Y> Clone for Dataset<X, Y> {
    fn clone(&self) -> Self {
        Self {
            x: self.x.clone(),
            y: self.y.clone(),
            roles: self.roles.clone(),
            doubts: self.doubts.clone(),
            history: self.history.clone(),
            ..*self
        }
    }
}

impl<X, Y> fmt::Debug for Dataset<X, Y> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dataset")
            .field("rows", &self.len())
            .field("has_groups", &self.groups().is_some())
            .field("has_times", &self.times().is_some())
            .field("has_weights", &self.weights().is_some())
            .finish_non_exhaustive()
    }
}
