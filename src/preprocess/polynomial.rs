//! Powers and products of columns.

use ndarray::{Array2, ArrayView1};

use super::common::{finite_output, learns_nothing, name_of};
use crate::data::{ColumnNames, Dataset, Real, ensure_width};
use crate::error::{Result, ensure, error};
use crate::estimator::{Transform, Transformer};
use crate::limits::ensure_fits;

/// The most columns that an expansion may have.
const MAX_TERMS: usize = 1_000_000;
const REMEDY: &str = "lower the degree, or use fewer columns";
const SCALE_FIRST: &str = "lower the degree, or put a scaler first";

/// Every product of up to `degree` columns: `a, b, a^2, a b, b^2` for degree 2.
///
/// There is no constant column, since models fit their own intercept. More than a million
/// columns, a product that overflows, or a column whose powers all underflow, is an error.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let data = Dataset::new(array![[2.0, 3.0]], [0.0])?.with_column_names(["a", "b"])?;
/// let (_, expanded) = PolynomialFeatures::new(2).fit_transform(&data)?;
/// assert_eq!(expanded.x(), array![[2.0, 3.0, 4.0, 6.0, 9.0]]);
/// assert_eq!(expanded.column_names().unwrap()[3], "a b");
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PolynomialFeatures {
    degree: usize,
}

impl PolynomialFeatures {
    /// The degree must be at least 1, which leaves the columns as they are.
    pub fn new(degree: usize) -> Self {
        Self { degree }
    }

    /// C(inputs + degree, degree) - 1, if it is within the limit.
    pub(super) fn width(self, inputs: usize) -> Result<usize> {
        let degree = self.degree;
        ensure!(degree > 0, InvalidSetting, "degree 0 leaves no columns; use a degree of at least 1");
        let mut count: u128 = 1;
        for step in 1..=inputs.min(degree) as u128 {
            count = count * (inputs.max(degree) as u128 + step) / step;
            ensure!(
                count - 1 <= MAX_TERMS as u128,
                TooLarge,
                "degree {degree} of {} gives more than {MAX_TERMS} terms; {REMEDY}",
                crate::text::counted(inputs, "column")
            );
        }
        Ok(count as usize - 1)
    }

    /// A value may round to 0 beside larger ones, but not a whole column of powers.
    fn ensure_no_underflow<F: Real, Y>(self, train: &Dataset<Array2<F>, Y>) -> Result<()> {
        let least = F::min_positive_value().widen().powf(1.0 / self.degree as f64);
        let underflows = |column: ArrayView1<'_, F>| {
            let counted = column.iter().enumerate().filter(|&(row, _)| train.weight_of(row) > 0.0);
            let mut sizes = counted.map(|(_, value)| value.widen().abs()).filter(|&size| size > 0.0).peekable();
            sizes.peek().is_some() && sizes.all(|size| size < least)
        };
        let Some(column) = train.x().columns().into_iter().position(underflows) else { return Ok(()) };
        Err(error!(InvalidData, "the values' powers underflow; {SCALE_FIRST}").in_column(column))
    }
}

/// A fitted [`PolynomialFeatures`]. It has learned only which columns there are.
#[derive(Debug, Clone, PartialEq)]
pub struct FittedPolynomialFeatures {
    pub(super) inputs: usize,
    pub(super) outputs: usize,
    pub(super) input_names: Option<ColumnNames>,
}

/// An input column times an earlier term, none of whose columns comes before it.
#[derive(Clone, Copy)]
struct Term {
    column: usize,
    times: Option<usize>,
}

impl FittedPolynomialFeatures {
    /// By degree, then in dictionary order.
    fn terms(&self) -> Vec<Term> {
        let mut terms: Vec<Term> = (0..self.inputs).map(|column| Term { column, times: None }).collect();
        let mut last_degree = 0..terms.len();
        while terms.len() < self.outputs {
            for column in 0..self.inputs {
                last_degree.start += terms[last_degree.clone()].partition_point(|term| term.column < column);
                terms.extend(last_degree.clone().map(|earlier| Term { column, times: Some(earlier) }));
            }
            last_degree = last_degree.end..terms.len();
        }
        terms
    }
}

impl<F: Real, Y> Transformer<Array2<F>, Y> for PolynomialFeatures {
    type Fitted = FittedPolynomialFeatures;

    fn fit(&self, train: &Dataset<Array2<F>, Y>) -> Result<FittedPolynomialFeatures> {
        let inputs = train.x().ncols();
        let outputs = self.width(inputs)?;
        ensure_room::<F>(train.len(), outputs)?;
        self.ensure_no_underflow(train)?;
        Ok(FittedPolynomialFeatures { inputs, outputs, input_names: train.column_names().cloned() })
    }

    learns_nothing!(Array2<F>);
}

fn ensure_room<F>(rows: usize, terms: usize) -> Result<()> {
    ensure_fits::<F>(&[rows, terms], &format!("{terms} polynomial terms of {rows} rows"), REMEDY)
}

impl<F: Real> Transform<Array2<F>> for FittedPolynomialFeatures {
    type Output = Array2<F>;

    fn transform(&self, x: &Array2<F>) -> Result<Array2<F>> {
        ensure_width(x.ncols(), self.inputs)?;
        ensure_room::<F>(x.nrows(), self.outputs)?;
        let (terms, mut products) = (self.terms(), vec![0.0; self.outputs]);
        let mut output = Array2::zeros((x.nrows(), self.outputs));
        for (row, expanded) in x.rows().into_iter().zip(output.rows_mut()) {
            for (index, (term, cell)) in terms.iter().zip(expanded).enumerate() {
                products[index] = row[term.column].widen() * term.times.map_or(1.0, |earlier| products[earlier]);
                *cell = F::narrow(products[index]);
            }
        }
        finite_output(x, output, SCALE_FIRST)
    }

    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        let terms = self.terms();
        let mut names: Vec<String> = Vec::with_capacity(terms.len());
        // Each term's power of its first column, and the term that is left without that column.
        let mut factored: Vec<(usize, Option<usize>)> = Vec::with_capacity(terms.len());
        for term in &terms {
            let (power, rest) = match term.times {
                Some(earlier) if terms[earlier].column == term.column => (factored[earlier].0 + 1, factored[earlier].1),
                rest => (1, rest),
            };
            let exponent = if power > 1 { format!("^{power}") } else { String::new() };
            let others = rest.map_or_else(String::new, |rest| format!(" {}", names[rest]));
            names.push(name_of(input, term.column) + &exponent + &others);
            factored.push((power, rest));
        }
        Some(names.into())
    }

    fn input_names(&self) -> Option<&[String]> {
        self.input_names.as_deref()
    }
}
