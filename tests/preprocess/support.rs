use std::collections::BTreeMap;
use std::sync::LazyLock;

use foldwise::ndarray::{Array1, Array2, Axis, aview1, s};
use foldwise::prelude::*;
use serde::Deserialize;

use crate::common::{assert_close, read_csv, reference};

pub type Matrix = Array2<f64>;

pub fn stored(name: &str) -> &'static [f64] {
    static VALUES: LazyLock<BTreeMap<String, Vec<f64>>> = LazyLock::new(|| reference("preprocess"));
    &VALUES[name]
}

/// Fits on the first 300 diabetes patients, and compares the next three value by value.
#[track_caller]
pub fn assert_matches_on_diabetes<Fitted: Transform<Matrix, Output = Matrix>>(
    step: impl Transformer<Matrix, f64, Fitted = Fitted>,
    name: &str,
) {
    let data = foldwise::datasets::diabetes();
    let fitted = step.fit(&data.select(&(0..300).collect::<Vec<_>>()).unwrap()).unwrap();
    let output = fitted.transform(&data.x().slice(s![300..303, ..]).to_owned()).unwrap();
    assert_eq!(output.len(), stored(name).len());
    output.iter().zip(stored(name)).for_each(|(actual, expected)| assert_close([actual], [expected], 1e-9));
}

/// A data set whose targets are its row numbers.
pub fn rows_of<X: Rows>(x: X) -> Dataset<X, f64> {
    let rows = x.n_rows();
    Dataset::new(x, (0..rows).map(|row| row as f64)).unwrap()
}

/// What the step makes of its own training rows.
#[track_caller]
pub fn output<X, Y, T>(step: T, train: &Dataset<X, Y>) -> Transformed<T, X, Y>
where
    T: Transformer<X, Y, Fitted: Transform<X, Output: Clone>>,
{
    step.fit_transform(train).unwrap().1.x().clone()
}

/// The names that reach the next step, which the fitted step must give too.
#[track_caller]
pub fn names<X, Y>(step: impl Transformer<X, Y>, train: &Dataset<X, Y>) -> Vec<String> {
    let (fitted, output) = step.fit_transform(train).unwrap();
    assert_eq!(fitted.column_names(train.column_names()).as_ref(), output.column_names());
    output.column_names().unwrap().to_vec()
}

#[derive(Debug, Clone, Deserialize)]
pub struct Penguin {
    pub species: String,
    pub island: String,
    #[serde(deserialize_with = "csv::invalid_option")]
    pub bill_length_mm: Option<f64>,
    #[serde(deserialize_with = "csv::invalid_option")]
    pub bill_depth_mm: Option<f64>,
    #[serde(deserialize_with = "csv::invalid_option")]
    pub flipper_length_mm: Option<f64>,
    #[serde(deserialize_with = "csv::invalid_option")]
    pub body_mass_g: Option<f64>,
    #[serde(deserialize_with = "csv::invalid_option")]
    pub sex: Option<Sex>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sex {
    Female,
    Male,
}

/// The target is the body mass.
pub fn penguins() -> Dataset<Vec<Penguin>, f64> {
    let penguins: Vec<Penguin> = read_csv("examples/data/penguins.csv");
    Dataset::new(&penguins[..], penguins.iter().map(|penguin| penguin.body_mass_g.unwrap_or(4000.0))).unwrap()
}

pub fn measurements() -> NumericFields<Penguin> {
    Columns::new()
        .numeric("bill length", |p: &Penguin| p.bill_length_mm)
        .numeric("bill depth", |p| p.bill_depth_mm)
        .numeric("flipper", |p| p.flipper_length_mm)
}

pub fn labels() -> CategoricalFields<Penguin> {
    Columns::new().categorical("island", |p: &Penguin| &p.island).categorical("sex", |p| &p.sex)
}

/// An estimator whose predictions depend on every training value, target and weight, and on
/// every test value, so that any change in a step shows.
pub struct Probe;
pub struct ProbeModel(Array1<f64>);

impl Estimator<Matrix, f64> for Probe {
    type Model = ProbeModel;

    fn fit(&self, train: &Dataset<Matrix, f64>) -> Result<ProbeModel> {
        let weights = train.weights().map_or_else(|| Array1::ones(train.len()), |weights| aview1(weights).to_owned());
        Ok(ProbeModel(train.x().t().dot(&(&weights * &aview1(train.y()))) / weights.sum()))
    }

    fn uses_weights(&self) -> bool {
        true
    }
}

impl Model<Matrix, f64> for ProbeModel {
    fn predict(&self, x: &Matrix) -> Result<Array1<f64>> {
        if x.ncols() != self.0.len() {
            return Err(Error::new(ErrorKind::InvalidData, "the width changed"));
        }
        Ok((x * &self.0).sum_axis(Axis(1)))
    }
}

/// Each candidate's fold scores, by mean squared error.
pub fn search_scores<X: Rows, P: std::fmt::Debug + Send + Sync, E: Estimator<X, f64>>(
    candidates: impl Candidates<Params = P>,
    build: impl Fn(&P) -> E + Send + Sync,
    data: &Dataset<X, f64>,
) -> Vec<Vec<f64>> {
    let tuned = GridSearch::new(candidates, build, KFold::new(3), Mse).fit(data).unwrap();
    tuned.table().rows().iter().map(|row| row.scores().unwrap().values().to_vec()).collect()
}
