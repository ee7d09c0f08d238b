//! Settings and data that are ordinary most of the time, so that calls get past their first check.

use std::cell::RefCell;

use foldwise::ndarray::{Array2, ShapeBuilder};
use foldwise::prelude::*;

use crate::common::Noise;

const EXTREME: [f64; 9] = [0.0, 1.0, -1.0, 1e300, -1e300, 1e-300, f64::MAX, f64::MIN, 5e-324];
const NOT_FINITE: [f64; 3] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY];

pub type Sample<Y> = Dataset<Array2<f64>, Y>;

pub struct Draw {
    noise: RefCell<Noise>,
    pub rows: usize,
}

impl Draw {
    pub fn new(seed: u64) -> Self {
        let mut noise = Noise(seed);
        Self { rows: [1, 2, 3, 6, 24, 24, 24, 24][noise.below(8)], noise: RefCell::new(noise) }
    }

    pub fn below(&self, bound: usize) -> usize {
        self.noise.borrow_mut().below(bound)
    }

    pub fn pick<T: Clone>(&self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    pub fn count(&self, ordinary: usize) -> usize {
        if self.below(4) > 0 { ordinary } else { self.pick(&[0, 1, 2, usize::MAX, usize::MAX / 2, 1 << 40]) }
    }

    pub fn real(&self, ordinary: f64) -> f64 {
        if self.below(4) > 0 { ordinary } else { self.pick(&[&EXTREME[..], &NOT_FINITE].concat()) }
    }

    /// Ordinary, constant, all huge or all tiny, all extreme, or with one odd value.
    pub fn values(&self, count: usize) -> Vec<f64> {
        let mut values: Vec<f64> = (0..count).map(|_| 0.1 + self.noise.borrow_mut().uniform()).collect();
        let (extreme, row) = (self.pick(&EXTREME), self.below(count));
        match self.below(12) {
            _ if count == 0 => {}
            0 => values.fill(extreme),
            1 | 2 => values.iter_mut().for_each(|value| *value *= 0.9 * extreme),
            3 => values.fill_with(|| self.pick(&EXTREME)),
            4 => values[row] = extreme,
            5 => values[row] = self.pick(&NOT_FINITE),
            _ => {}
        }
        values
    }

    pub fn labels(&self) -> Vec<usize> {
        let classes = self.pick(&[1, 2, 2, 2, 2, 3, 100]);
        (0..self.rows).map(|_| self.below(classes)).collect()
    }

    pub fn weights(&self) -> Vec<f64> {
        self.values(self.rows).iter().map(|weight| weight.abs() * f64::from(self.below(8) > 0)).collect()
    }

    pub fn numbers(&self) -> Result<Sample<f64>> {
        self.sample(self.values(self.rows))
    }

    pub fn classes(&self) -> Result<Sample<usize>> {
        self.sample(self.labels())
    }

    fn sample<Y: Target>(&self, y: Vec<Y>) -> Result<Sample<Y>> {
        let columns = self.pick(&[0, 1, 2, 2, 2, 3]);
        let values = (0..columns).flat_map(|_| self.values(self.rows)).collect();
        let x = Array2::from_shape_vec((self.rows, columns).f(), values).unwrap();
        let mut data = if self.below(2) == 0 { Dataset::new(x, y) } else { Dataset::new(x.view(), y) }?;
        if self.below(4) == 0 {
            data = data.with_weights(self.weights())?;
        }
        if self.below(6) == 0 {
            let groups = self.pick(&[1, 2, 8]);
            data = data.with_groups((0..self.rows).map(|_| self.below(groups)))?;
        }
        if self.below(8) == 0 {
            let time = |row| self.pick(&[row, row, row, row, 0, i64::MIN, i64::MAX]);
            data = data.with_times((0..self.rows as i64).map(time))?;
        }
        if self.below(8) == 0 {
            data = data.select(&(0..self.rows).map(|_| self.below(self.rows)).collect::<Vec<_>>())?;
        }
        Ok(data)
    }

    /// Columns `a`, `b` and `c`, each of any kind.
    pub fn mixed_columns(&self) -> Result<Table> {
        let column = |usual: usize| match self.pick(&[usual, usual, usual, 0, 1, 2]) {
            0 => Ok(Column::numbers(self.values(self.rows))),
            1 => Ok(Column::categories(self.labels().iter().map(usize::to_string))),
            _ => Column::times(self.values(self.rows).iter().map(|time| (time * 1e15) as i64)),
        };
        Table::new([("a", column(0)?), ("b", column(1)?), ("c", column(1)?)])
    }

    pub fn folds(&self) -> KFold {
        KFold::new(if self.below(4) == 0 { self.rows } else { 3 })
    }
}
