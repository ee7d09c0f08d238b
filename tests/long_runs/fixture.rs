//! A small search whose fits can be counted.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;

pub type Table = Dataset<Array2<f64>, f64>;

pub fn data() -> Table {
    let x = Array2::from_shape_fn((24, 2), |(row, column)| ((row * 2 + column) as f64).sin());
    Dataset::new(x, (0..24).map(|row| 3.0 + (0.7 * f64::from(row)).cos())).unwrap()
}

/// Predicts the training mean plus `offset`, after calling `on_fit`.
pub struct Offset<'a> {
    pub offset: f64,
    pub on_fit: &'a (dyn Fn(&Table) -> Result<()> + Sync),
}

#[derive(Debug)]
pub struct Constant(f64);

impl Estimator<Array2<f64>, f64> for Offset<'_> {
    type Model = Constant;

    fn fit(&self, train: &Table) -> Result<Constant> {
        (self.on_fit)(train)?;
        Ok(Constant(train.y().iter().sum::<f64>() / train.len() as f64 + self.offset))
    }
}

impl Model<Array2<f64>, f64> for Constant {
    fn predict(&self, x: &Array2<f64>) -> Result<Array1<f64>> {
        Ok(Array1::from_elem(x.nrows(), self.0))
    }
}

pub const OFFSETS: [f64; 6] = [0.9, 0.5, -0.7, 0.01, 0.3, -0.2];
pub const FOLDS: usize = 4;
pub const FITS: usize = OFFSETS.len() * FOLDS;

pub type Scaled<'a> = Pipeline<StandardScaler, Pipeline<Offset<'a>>>;

/// The candidates share a scaler, as those of most real searches do.
pub fn search<'a>(
    offsets: &[f64],
    on_fit: &'a (dyn Fn(&Table) -> Result<()> + Sync),
) -> GridSearch<'a, Array2<f64>, f64, f64, Scaled<'a>> {
    let build = move |&offset: &f64| Pipeline::new(StandardScaler::new()).then(Offset { offset, on_fit });
    GridSearch::new(offsets.to_vec(), build, KFold::new(FOLDS), Mse)
}

pub fn quietly(_: &Table) -> Result<()> {
    Ok(())
}

pub fn counting(count: &AtomicUsize) -> impl Fn(&Table) -> Result<()> + Sync {
    |_| {
        count.fetch_add(1, SeqCst);
        Ok(())
    }
}

/// Every score, to the bit, with the ranks and the winner.
pub fn outcome<P, M>(tuned: &Tuned<P, M>) -> String {
    format!("{:?}", tuned.table())
}

/// A path in a fresh folder of its own.
pub fn scratch(name: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("long_runs").join(name);
    if folder.exists() {
        std::fs::remove_dir_all(&folder).unwrap();
    }
    std::fs::create_dir_all(&folder).unwrap();
    folder.join("search.checkpoint")
}

/// The scores in whole lines.
pub fn stored_scores(path: &std::path::Path) -> usize {
    let text = std::fs::read_to_string(path).unwrap_or_default();
    text.split_inclusive('\n').filter(|line| line.starts_with("score") && line.ends_with('\n')).count()
}

/// `fits` is `needed`, and the checks of `stored` fits: at least one, and at most half of them or 10, or else 2.
#[track_caller]
pub fn assert_fits(fits: usize, needed: usize, stored: usize) {
    let checks = stored.min(1)..=(stored / 2).clamp(2, 10).min(stored);
    assert!(fits.checked_sub(needed).is_some_and(|extra| checks.contains(&extra)), "{fits} fits, {needed} needed");
}
