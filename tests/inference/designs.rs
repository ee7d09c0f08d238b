//! Simulated data that is grouped, serial or lopsided. The coverage benchmark shares it.
//!
//! Each design takes a count of independent units, be they rows, groups or times.

use foldwise::ndarray::{Array1, Array2, Axis};
use foldwise::prelude::*;

use crate::common::Noise;
use crate::simulation::X;

pub type Design<Y> = fn(usize, &mut Noise) -> Dataset<X, Y>;

/// Normal columns, and a target made from each row.
pub fn rows<Y>(count: usize, columns: usize, noise: &mut Noise, target: fn(&[f64], &mut Noise) -> Y) -> Dataset<X, Y> {
    let x = noise.matrix(count, columns);
    let y: Vec<Y> = x.as_slice().unwrap().chunks(columns).map(|row| target(row, noise)).collect();
    Dataset::new(x, y).unwrap()
}

pub fn with_log_odds(log_odds: f64, noise: &mut Noise) -> bool {
    noise.uniform() < 1.0 / (1.0 + (-log_odds).exp())
}

/// The target is the sum of two columns, and as much noise as either has.
pub fn normal(count: usize, noise: &mut Noise) -> Dataset<X, f64> {
    rows(count, 2, noise, |x, noise| x[0] + x[1] + noise.normal())
}

/// One row in ten is positive.
pub fn rare(count: usize, noise: &mut Noise) -> Dataset<X, bool> {
    rows(count, 2, noise, |x, noise| with_log_odds(x[0] + x[1] - 2.9, noise))
}

/// As [`normal`], where the first column is the site's own, and each site has an effect of sd 1 too.
pub fn sites(sizes: impl Iterator<Item = usize>, noise: &mut Noise) -> Dataset<X, f64> {
    let (mut x, mut y, mut groups) = (Vec::new(), Vec::new(), Vec::new());
    for (site, size) in sizes.enumerate() {
        let (shared, effect) = (noise.normal(), noise.normal());
        for _ in 0..size {
            let own = noise.normal();
            x.push([shared, own]);
            y.push(shared + own + effect + noise.normal());
            groups.push(site);
        }
    }
    Dataset::new(Array2::from(x), y).unwrap().with_groups(groups).unwrap()
}

pub fn equal_sites(count: usize, noise: &mut Noise) -> Dataset<X, f64> {
    sites(std::iter::repeat_n(20, count), noise)
}

/// An AR(1) series of variance 1.
pub fn series(length: usize, memory: f64, noise: &mut Noise) -> Vec<f64> {
    let first = noise.normal();
    let next = |last: &f64| Some(memory * last + (1.0 - memory * memory).sqrt() * noise.normal());
    std::iter::successors(Some(first), next).take(length).collect()
}

/// As [`normal`], where both columns and the noise have this memory. Row order is time.
pub fn serial(count: usize, memory: f64, noise: &mut Noise) -> Dataset<X, f64> {
    let [a, b, error] = [(); 3].map(|()| series(count, memory, noise));
    let x = Array2::from_shape_fn((count, 2), |(row, column)| [&a, &b][column][row]);
    Dataset::new(x, (0..count).map(|row| a[row] + b[row] + error[row])).unwrap()
}

pub fn timed<Y>(data: Dataset<X, Y>) -> Dataset<X, Y> {
    let times = 0..data.len() as i64;
    data.with_times(times).unwrap()
}

/// Patients whose one feature and target are unrelated series, each with memory 0.8.
pub fn drifting_patients(visits: impl Iterator<Item = usize>, noise: &mut Noise) -> Dataset<X, f64> {
    let (mut x, mut y, mut groups) = (Vec::new(), Vec::new(), Vec::new());
    for (patient, count) in visits.enumerate() {
        x.extend(series(count, 0.8, noise).into_iter().map(|value| [value]));
        y.extend(series(count, 0.8, noise));
        groups.resize(y.len(), patient);
    }
    Dataset::new(Array2::from(x), y).unwrap().with_groups(groups).unwrap()
}

/// 40 patients of 5 visits, whose class shows clearly in their feature. One visit has the wrong class.
pub fn relabelled_patients(noise: &mut Noise) -> Dataset<X, bool> {
    let is_ill = |row: usize| row / 5 < 20;
    let x = Array2::from_shape_fn((200, 1), |(row, _)| 2.0 * f64::from(is_ill(row)) + noise.normal());
    Dataset::new(x, (0..200).map(|row| is_ill(row) && row > 0))
        .unwrap()
        .with_groups((0..200).map(|row| row / 5))
        .unwrap()
}

/// All the units but one, locked away. That one is the first if the rows are to stay one stretch,
/// and otherwise the middle one.
pub fn test_set<Y: Target>(data: Dataset<X, Y>, as_stretch: bool) -> TestSet<X, Y> {
    let (unit, mut splits) = (|row: usize| data.groups().map_or(row, |groups| groups[row]), Splits::new(data.len()));
    let spared = unit(if as_stretch { 0 } else { data.len() / 2 });
    splits.push_complement((0..data.len()).filter(|&row| unit(row) != spared));
    train_test_split(data, splits).unwrap().1
}

/// An estimator, or its model, that sees only the column at this index.
pub struct OnColumn<E>(pub usize, pub E);

impl<Y: Target, E: Estimator<X, Y>> Estimator<X, Y> for OnColumn<E> {
    type Model = OnColumn<E::Model>;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<Self::Model> {
        Ok(OnColumn(self.0, self.1.fit(&train.with_x(self.column(train.x()))?)?))
    }
}

impl<Y, M: Model<X, Y>> Model<X, Y> for OnColumn<M> {
    fn predict(&self, x: &X) -> Result<Array1<Y>> {
        self.1.predict(&self.column(x))
    }

    fn predict_all(&self, x: &X, wants: Wants) -> Result<Predictions<Y>> {
        self.1.predict_all(&self.column(x), wants)
    }
}

impl<E> OnColumn<E> {
    pub fn column(&self, x: &X) -> X {
        x.column(self.0).to_owned().insert_axis(Axis(1))
    }
}
