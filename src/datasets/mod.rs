//! Small, well-known data sets, compiled in, with named columns.
//!
//! ```
//! let data = foldwise::datasets::iris();
//! assert_eq!(data.x().dim(), (150, 4));
//! assert_eq!(data.y()[0], "setosa");
//! ```
//!
#![doc = include_str!("values/README.md")]
#![allow(clippy::approx_constant, reason = "a measurement may happen to be 3.14")]

use ndarray::Array2;

use crate::data::Dataset;

/// 150 irises: four measurements in centimetres, and the species: `"setosa"`, `"versicolor"` or
/// `"virginica"`.
///
/// From R. A. Fisher's paper, as scikit-learn ships it.
pub fn iris() -> Dataset<Array2<f64>, &'static str> {
    build(&include!("values/iris.in"), ["sepal length", "sepal width", "petal length", "petal width"])
}

/// 569 breast masses: 30 features of their cell nuclei, and the diagnosis: `"malignant"` (212) or
/// `"benign"` (357).
///
/// The UCI Breast Cancer Wisconsin (Diagnostic) data, by W. H. Wolberg, W. N. Street and
/// O. L. Mangasarian, as scikit-learn ships it, under [CC BY 4.0](self#sources-and-terms).
pub fn breast_cancer() -> Dataset<Array2<f64>, &'static str> {
    const FEATURES: [&str; 10] = [
        "radius",
        "texture",
        "perimeter",
        "area",
        "smoothness",
        "compactness",
        "concavity",
        "concave points",
        "symmetry",
        "fractal dimension",
    ];
    let named = |before: &str, after: &str| FEATURES.map(|feature| format!("{before}{feature}{after}"));
    build(&include!("values/breast_cancer.in"), [named("mean ", ""), named("", " error"), named("worst ", "")].concat())
}

/// 442 patients: ten measurements in their own units, and the disease's progress a year later.
///
/// From Efron, Hastie, Johnstone and Tibshirani, "Least Angle Regression" (2004), as scikit-learn's
/// `load_diabetes(scaled=False)` gives it.
pub fn diabetes() -> Dataset<Array2<f64>, f64> {
    build(&include!("values/diabetes.in"), ["age", "sex", "bmi", "bp", "s1", "s2", "s3", "s4", "s5", "s6"])
}

/// 53 samples of slag: the iron content by a chemical method, and, as the target, by a magnetic one.
///
/// From Hand, Daly, McConway, Lunn and Ostrowski, *A Handbook of Small Data Sets* (1993), as the R
/// package DAAG ships it.
pub fn ironslag() -> Dataset<Array2<f64>, f64> {
    build(&include!("values/ironslag.in"), ["chemical"])
}

fn build<const COLUMNS: usize, Y: Copy>(
    rows: &[([f64; COLUMNS], Y)],
    names: impl IntoIterator<Item: Into<String>>,
) -> Dataset<Array2<f64>, Y> {
    let (x, y): (Vec<_>, Vec<_>) = rows.iter().copied().unzip();
    let data = Dataset::new(Array2::from(x), y).and_then(|data| data.with_column_names(names));
    data.expect("the compiled-in data has rows, and a name for each column")
}
