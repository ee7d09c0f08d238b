//! A column of zeros and ones for each category.

use std::collections::BTreeSet;

use ndarray::Array2;

use super::categories::Categorical;
use super::identity::{Kind, identity};
use super::inputs::{Inputs, Unseen};
use super::vocabulary::Vocabulary;
use super::{Categories, CategoryColumn, plain_text};
use crate::data::{self, Coded, ColumnNames, Dataset, Expansion, RareRule};
use crate::error::{Result, ensure};
use crate::estimator::{Scaling, Transform, Transformer};
use crate::limits::ensure_fits;
use crate::preprocess::common::{lightest_first, name_of};
use crate::preprocess::deferred::by_column;
use crate::preprocess::row_wise::settled_categories;

/// The default limit on the dense columns of one input.
const MOST_DENSE: usize = 100;

const RARE: &str = "(rare)";

/// Gives each training category a column, such as `island=Dream`, that is 1 for its rows.
///
/// A category that training lacks is 0 in every column. Rare ones share a column, `island=(rare)`,
/// so that by default no input makes more than 100. A missing value is a category of its own.
///
/// It takes a table's [categories](crate::preprocess::Columns::categories), [categorical
/// fields](crate::preprocess::Columns::categorical), a `Vec` of labels, or an `Array2` of floats that stand for categories.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let encoder = OneHotEncoder::new().fit(&Dataset::new(vec!["oak", "ash", "oak"], 0..3)?)?;
/// assert_eq!(encoder.transform(&vec!["oak", "elm"])?, array![[0.0, 1.0], [0.0, 0.0]]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct OneHotEncoder<const SPARSE: bool = false> {
    max_categories: Option<usize>,
    min_count: usize,
    unseen: Unseen,
}

impl Default for OneHotEncoder {
    fn default() -> Self {
        Self::new()
    }
}

impl OneHotEncoder {
    /// At most 100 columns for each input, and no minimum count.
    pub fn new() -> Self {
        Self { max_categories: None, min_count: 0, unseen: Unseen::Neutral }
    }

    /// Gives a sparse matrix, with no limit on the columns unless [`max_categories`](Self::max_categories) sets one.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let data = Dataset::new(Vec::from_iter(0..5000), 0..5000)?;
    /// let (_, encoded) = OneHotEncoder::new().sparse().fit_transform(&data)?;
    /// assert_eq!((encoded.x().shape(), encoded.x().nnz()), ((5000, 5000), 5000));
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    #[cfg(feature = "sparse")]
    #[must_use]
    #[doc(alias = "sparse_output")]
    pub fn sparse(self) -> OneHotEncoder<true> {
        OneHotEncoder { max_categories: self.max_categories, min_count: self.min_count, unseen: self.unseen }
    }
}

impl<const SPARSE: bool> OneHotEncoder<SPARSE> {
    /// The most columns that one input may make, the shared one included. The most frequent
    /// categories keep their own; of those tied for the last places, the smallest labels do.
    #[must_use]
    pub fn max_categories(self, max_categories: usize) -> Self {
        Self { max_categories: Some(max_categories), ..self }
    }

    /// A category with fewer training rows than this, or less weight, is rare.
    #[must_use]
    #[doc(alias = "min_frequency")]
    pub fn min_count(self, min_count: usize) -> Self {
        Self { min_count, ..self }
    }

    /// Makes a category that training lacks an error.
    #[must_use]
    #[doc(alias = "handle_unknown")]
    pub fn refuse_unseen(self) -> Self {
        Self { unseen: Unseen::Refused, ..self }
    }

    /// Counts a category that training lacks among the rare ones, where an input has a column for those.
    #[must_use]
    pub fn unseen_as_rare(self) -> Self {
        Self { unseen: Unseen::Rare, ..self }
    }

    /// `x` holds the categories of `train`.
    pub(super) fn fit_to<X: Categorical, Y>(
        self,
        x: &Categories,
        train: &Dataset<X, Y>,
    ) -> Result<FittedOneHotEncoder> {
        ensure!(self.max_categories != Some(0), InvalidSetting, "`max_categories` is 0; allow at least one column");
        let rows = lightest_first(train)?;
        let blocks = x.columns.iter().map(|column| self.learn(column, &rows)).collect();
        Ok(FittedOneHotEncoder { blocks, inputs: Inputs::of(train, self.unseen) })
    }

    fn rare_rule(self) -> RareRule {
        let most = self.max_categories.unwrap_or(if SPARSE { usize::MAX } else { MOST_DENSE });
        RareRule { most, min_count: self.min_count, unseen_is_rare: self.unseen == Unseen::Rare }
    }

    /// The blocks from which a model can learn each fold's columns itself, if it can.
    pub(super) fn levels_to_learn<Y>(
        self,
        data: &Dataset<impl Categorical, Y>,
        pending: Scaling,
    ) -> Option<Vec<data::Block>> {
        let rare_rule = self.rare_rule();
        if pending != Scaling::None || self.unseen == Unseen::Refused || rare_rule.most == 0 {
            return None;
        }
        let block = |column: &CategoryColumn| {
            let Coded { distinct, codes } = Coded::new(&column.codes);
            let may_pool = distinct.len() > rare_rule.most || rare_rule.min_count > 0;
            are_told_apart(distinct.iter().map(|&code| column.texts[code].as_str()))
                .then(|| data::Block::levels(codes.into_iter(), distinct.len(), may_pool.then_some(rare_rule)))
        };
        settled_categories(data).ok()?.columns.iter().map(block).collect()
    }

    fn learn(self, column: &CategoryColumn, rows: &[(usize, f64)]) -> Block {
        let tally: Vec<(&str, f64)> = column.tally(rows).collect();
        let (common, rare) = self.rare_rule().divide(&Vec::from_iter(tally.iter().map(|&(_, total)| total)));
        let [common, rare] = [common, rare].map(|part| part.iter().map(|&index| tally[index].0).collect::<Vec<_>>());
        let own_slots = common.iter().copied().zip(0..);
        let known = Vocabulary::new(own_slots.chain(rare.iter().map(|&text| (text, common.len()))));
        let labels = common.iter().map(|&text| plain_text(text)).chain(rare.first().map(|_| RARE.to_owned()));
        Block { known, labels: labels.collect() }
    }
}

/// A fitted [`OneHotEncoder`].
#[derive(Debug, Clone, PartialEq)]
pub struct FittedOneHotEncoder {
    pub(super) blocks: Vec<Block>,
    pub(super) inputs: Inputs,
}

/// The output columns of one input.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Block {
    pub(super) known: Vocabulary,
    /// One for each slot.
    pub(super) labels: Vec<String>,
}

impl FittedOneHotEncoder {
    pub(super) fn width(&self) -> usize {
        self.blocks.iter().map(|block| block.labels.len()).sum()
    }

    /// For each input, the number of its columns, and which of them has each row's 1.
    pub(super) fn ones(&self, x: &Categories) -> Result<Vec<(usize, impl Iterator<Item = Option<usize>>)>> {
        let of_input = |(input, (block, column)): (usize, (&Block, _))| {
            let has_rare = block.labels.last().is_some_and(|label| label == RARE);
            let rare = (has_rare && self.inputs.unseen == Unseen::Rare).then(|| block.labels.len() - 1);
            let slots = self.inputs.slots(&block.known, column, input)?;
            Ok((block.labels.len(), slots.into_iter().map(move |slot| slot.or(rare))))
        };
        self.blocks.iter().zip(&x.columns).enumerate().map(of_input).collect()
    }

    /// The dense columns, not yet written out.
    fn describe(&self, x: &Categories) -> Result<Vec<data::Block>> {
        let (rows, width, remedy) =
            (x.rows, self.width(), "lower `max_categories`, or use `sparse` or a `TargetEncoder`");
        ensure_fits::<f64>(&[rows, width], &format!("{width} one-hot columns of {rows} rows"), remedy)?;
        let inputs = self.ones(x)?.into_iter();
        Ok(inputs.map(|(count, ones)| data::Block::levels(ones.map(|one| one.unwrap_or(count)), count, None)).collect())
    }
}

/// Whether a fit that lacks any of these categories would take it for unseen, and not for another or for an error.
fn are_told_apart<'a>(texts: impl ExactSizeIterator<Item = &'a str> + Clone) -> bool {
    let mut kinds = texts.clone().filter_map(Kind::of);
    kinds.next().is_none_or(|first| kinds.all(|kind| kind == first))
        && texts.len() == BTreeSet::from_iter(texts.map(identity)).len()
}

impl<X: Categorical, Y> Transformer<X, Y> for OneHotEncoder {
    type Fitted = FittedOneHotEncoder;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<FittedOneHotEncoder> {
        self.fit_to(&*settled_categories(train)?, train)
    }

    /// The columns are written out only if something reads them, which a linear model does not.
    fn fit_transform(&self, train: &Dataset<X, Y>) -> Result<(Self::Fitted, Dataset<Array2<f64>, Y>)> {
        let x = settled_categories(train)?;
        let fitted = self.fit_to(&x, train)?;
        let blocks = fitted.describe(&x).map_err(|error| train.locate(error))?;
        let names = Transform::<X>::column_names(&fitted, train.column_names());
        Ok((fitted, train.with_features(Array2::zeros((train.len(), 0)))?.expanding(blocks).named(names)))
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn same_as(&self, other: &Self) -> bool {
        self == other
    }

    fn defer(&self, data: &Dataset<X, Y>, pending: Scaling) -> Option<(Dataset<Array2<f64>, Y>, Scaling)> {
        by_column(data, self.levels_to_learn(data, pending)?)
    }
}

impl<X: Categorical> Transform<X> for FittedOneHotEncoder {
    type Output = Array2<f64>;

    fn transform(&self, x: &X) -> Result<Array2<f64>> {
        let x = self.inputs.read(x, self.blocks.len())?;
        Ok(Expansion::new(x.rows, self.describe(&x)?).matrix())
    }

    fn input_names(&self) -> Option<&[String]> {
        self.inputs.names.as_deref()
    }

    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        let input = self.inputs.names(input);
        let names = self.blocks.iter().enumerate().flat_map(|(column, block)| {
            let name = name_of(input, column);
            block.labels.iter().map(move |label| [&name, "=", label].concat())
        });
        Some(names.collect())
    }
}
