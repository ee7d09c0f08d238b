//! Keeping the columns that say most about the target, each judged alone.

use ndarray::{Array1, Array2, Axis, aview1};

use super::common::{emit_each, weighted_rows};
use super::outcomes::{Outcomes, TargetKind};
use super::{ForClassification, ForRegression, SelectedColumns};
use crate::data::{ColumnNames, Dataset, Real};
use crate::error::{Result, ensure};
use crate::estimator::{Transform, TransformedFold, Transformer};
use crate::order::order_of;
use crate::stats::Standardization;

/// Correlations this close differ only by rounding, which follows the order of the rows.
const TIE: f64 = 1e-12;

/// Keeps the `k` columns with the largest F statistic against the target, in their original order.
///
/// If there are fewer, as in a fold that lacks a rare category, it keeps them all. Of columns tied but for
/// rounding, the earlier wins. A search over `k` scores the columns once a fold.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let x = array![[5.0, 1.0], [9.0, 2.0], [6.0, 8.0], [8.0, 9.0]];
/// let train = Dataset::new(x, ["low", "low", "high", "high"])?;
/// assert_eq!(SelectKBest::anova(1).fit(&train)?.kept(), [1]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SelectKBest<Kind = ForClassification> {
    k: usize,
    kind: Kind,
}

impl SelectKBest<ForClassification> {
    /// For class labels: ranks the columns by one-way analysis of variance.
    #[doc(alias = "f_classif")]
    pub fn anova(k: usize) -> Self {
        Self { k, kind: ForClassification }
    }
}

impl SelectKBest<ForRegression> {
    /// For a numeric target: ranks the columns by their squared correlation with it.
    #[doc(alias = "f_regression")]
    pub fn regression(k: usize) -> Self {
        Self { k, kind: ForRegression }
    }
}

/// A fitted [`SelectKBest`].
#[derive(Debug, Clone, PartialEq)]
pub struct FittedSelectKBest {
    pub(super) selected: SelectedColumns,
    pub(super) scores: Vec<f64>,
}

impl FittedSelectKBest {
    fn new(k: usize, scores: Vec<f64>, names: Option<&ColumnNames>) -> Result<Self> {
        let inputs = scores.len();
        ensure!(k > 0, InvalidSetting, "k = 0 keeps no column; keep at least one");
        ensure!(inputs > 0, InvalidData, "x has no columns to choose from; give it at least one");
        let k = k.min(inputs);
        let mut kept = order_of(inputs, &|a, b| scores[b].total_cmp(&scores[a]));
        let last_place = scores[kept[k - 1]].sqrt();
        let lead = |column: usize| scores[column].sqrt() - last_place;
        let tied = kept.partition_point(|&it| lead(it) > TIE)..kept.partition_point(|&it| lead(it) >= -TIE);
        kept[tied].sort_unstable();
        kept.truncate(k);
        kept.sort_unstable();
        Ok(Self { selected: SelectedColumns { inputs, kept, input_names: names.cloned() }, scores })
    }

    /// The positions of the columns that it keeps, ascending.
    pub fn kept(&self) -> &[usize] {
        self.selected.kept()
    }

    /// For each input column, the share of its variance that the target explains, from 0 to 1.
    ///
    /// It ranks the columns as the F statistic does, and stays finite where that is infinite.
    pub fn scores(&self) -> &[f64] {
        &self.scores
    }
}

fn score_columns<F: Real, Y, Kind: TargetKind<Y>>(train: &Dataset<Array2<F>, Y>) -> Result<Vec<f64>> {
    let rows = weighted_rows(train)?;
    let (standardized, _) = Standardization::fit(train.x().view(), train.weights())?.apply(train.x().view());
    explained_shares(&standardized, &rows, &Kind::outcomes(train.y(), &rows)?)
}

/// The columns have unit variance, so the variance explained is also the share.
fn explained_shares(x: &Array2<f64>, rows: &[(usize, f64)], outcomes: &Outcomes) -> Result<Vec<f64>> {
    let total: f64 = rows.iter().map(|&(_, weight)| weight).sum();
    let shares: Vec<f64> = rows.iter().map(|&(_, weight)| weight / total).collect();
    let values = rows.iter().map(|&(row, _)| x.row(row)).zip(&shares);
    let explained = match outcomes {
        Outcomes::Numbers(y) => {
            let y = aview1(y).insert_axis(Axis(1));
            let target = Standardization::fit(y, Some(&shares))?;
            ensure!(
                target.deviations[0] > 0.0,
                InvalidData,
                "the target is constant, so no column is better than another; train on rows where it varies"
            );
            let mut correlations = Array1::zeros(x.ncols());
            for ((row, share), y) in values.zip(target.apply::<f64, f64>(y).0) {
                correlations.scaled_add(share * y, &row);
            }
            correlations.pow2()
        }
        Outcomes::Classes { codes, names } => {
            ensure!(
                names.len() > 1,
                InvalidData,
                "every training row is of class {}, so no column is better than another; use stratified splits",
                names[0]
            );
            let (mut sums, mut sizes) = (Array2::zeros((names.len(), x.ncols())), vec![0.0; names.len()]);
            for ((row, &share), &class) in values.zip(codes) {
                sums.row_mut(class).scaled_add(share, &row);
                sizes[class] += share;
            }
            let mut between = Array1::zeros(x.ncols());
            for (sum, size) in sums.rows().into_iter().zip(sizes).filter(|&(_, size)| size > 0.0) {
                between += &(sum.pow2() / size);
            }
            between
        }
    };
    Ok(explained.iter().map(|share| share.min(1.0)).collect())
}

impl<F: Real, Y, Kind: TargetKind<Y>> Transformer<Array2<F>, Y> for SelectKBest<Kind> {
    type Fitted = FittedSelectKBest;

    fn fit(&self, train: &Dataset<Array2<F>, Y>) -> Result<FittedSelectKBest> {
        train.note_step::<FittedSelectKBest>("SelectKBest", false);
        FittedSelectKBest::new(self.k, score_columns::<F, Y, Kind>(train)?, train.column_names())
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn same_as(&self, other: &Self) -> bool {
        self == other
    }

    fn shares_work_with(&self, _other: &Self) -> bool {
        true
    }

    fn across_candidates(
        all: &[&Self],
        train: &Dataset<Array2<F>, Y>,
        test: &Array2<F>,
        emit: &mut dyn FnMut(&[usize], Result<TransformedFold<Self, Array2<F>, Y>>),
    ) {
        let scores = score_columns::<F, Y, Kind>(train);
        emit_each(all, train, test, emit, |step| FittedSelectKBest::new(step.k, scores.clone()?, train.column_names()));
    }
}

impl<F: Real> Transform<Array2<F>> for FittedSelectKBest {
    type Output = Array2<F>;

    fn transform(&self, x: &Array2<F>) -> Result<Array2<F>> {
        self.selected.transform(x)
    }

    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        Transform::<Array2<F>>::column_names(&self.selected, input)
    }

    fn input_names(&self) -> Option<&[String]> {
        self.selected.input_names.as_deref()
    }
}
