//! The loop that a careful user would write: folds on rayon, each cut and scaled once for all the candidates.

use std::time::Instant;

use ndarray::{Array1, Array2, Axis};
use rayon::prelude::*;

use crate::{Model, Result};

/// No fit starts after this many seconds. The time of the rest is then extrapolated.
const DEADLINE: f64 = 10.0;

/// Candidates are taken this far apart, so that the first few stand for all. No grid's size is a multiple of it.
const STRIDE: usize = 37;

pub struct Rows {
    pub x: Array2<f64>,
    pub y: Array1<f64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Metric {
    Accuracy,
    Mse,
    /// Of the predicted probability of class 1.
    LogLoss,
}

impl Metric {
    fn score(self, truth: &Array1<f64>, predicted: &Array1<f64>) -> f64 {
        let of_row = |(&truth, &predicted): (&f64, &f64)| match self {
            Self::Accuracy => f64::from(truth == predicted),
            Self::Mse => (truth - predicted).powi(2),
            Self::LogLoss => -(if truth == 1.0 { predicted } else { 1.0 - predicted }).max(f64::EPSILON).ln(),
        };
        truth.iter().zip(predicted).map(of_row).sum::<f64>() / truth.len() as f64
    }
}

pub struct Job {
    pub rows: Rows,
    pub fold_of_row: Vec<usize>,
    pub candidates: Vec<Model>,
    pub metric: Metric,
    pub fit_predict: fn(Model, &Rows, &Array2<f64>) -> Result<Array1<f64>>,
}

/// As much of one fold as was run.
struct FoldRun {
    fold: usize,
    scores: Vec<(usize, f64)>,
    cutting_seconds: f64,
    fitting_seconds: f64,
}

impl Job {
    /// The best time of runs that take a second in all, and every fold's score, one candidate after another.
    pub fn best_run(&self) -> Result<(f64, Vec<f64>)> {
        let start = Instant::now();
        let (mut seconds, scores) = self.run()?;
        while start.elapsed().as_secs() < 1 {
            seconds = seconds.min(self.run()?.0);
        }
        Ok((seconds, scores))
    }

    fn run(&self) -> Result<(f64, Vec<f64>)> {
        let (start, folds) = (Instant::now(), self.fold_of_row.iter().max().map_or(0, |last| last + 1));
        let is_early = || start.elapsed().as_secs_f64() < DEADLINE;
        let started = (0..folds).into_par_iter().filter(|_| is_early());
        let runs: Vec<FoldRun> = started.map(|fold| self.run_fold(fold, &is_early)).collect::<Result<_>>()?;

        let mut scores = vec![f64::NAN; self.candidates.len() * folds];
        for run in &runs {
            run.scores.iter().for_each(|&(candidate, score)| scores[candidate * folds + run.fold] = score);
        }
        let fits: usize = runs.iter().map(|run| run.scores.len()).sum();
        if fits < scores.len() {
            let cut = runs.iter().map(|run| run.cutting_seconds).sum::<f64>() / runs.len() as f64;
            let fit = runs.iter().map(|run| run.fitting_seconds).sum::<f64>() / fits as f64;
            let threads = rayon::current_num_threads().min(folds);
            return Ok(((cut * folds as f64 + fit * scores.len() as f64) / threads as f64, scores));
        }
        if self.candidates.len() > 1 {
            self.refit(scores.chunks(folds).map(|scores| scores.iter().sum()).collect())?;
        }
        Ok((start.elapsed().as_secs_f64(), scores))
    }

    fn run_fold(&self, fold: usize, is_early: &impl Fn() -> bool) -> Result<FoldRun> {
        let start = Instant::now();
        let (test, train): (Vec<_>, Vec<_>) = (0..self.rows.y.len()).partition(|&row| self.fold_of_row[row] == fold);
        let (train, test) = self.cut(&train, &test)?;
        let cutting_seconds = start.elapsed().as_secs_f64();
        let (count, mut scores) = (self.candidates.len(), Vec::new());
        while scores.is_empty() || scores.len() < count && is_early() {
            let candidate = (fold + scores.len() * STRIDE) % count;
            let predicted = (self.fit_predict)(self.candidates[candidate], &train, &test.x)?;
            scores.push((candidate, self.metric.score(&test.y, &predicted)));
        }
        Ok(FoldRun { fold, scores, cutting_seconds, fitting_seconds: start.elapsed().as_secs_f64() - cutting_seconds })
    }

    fn refit(&self, totals: Vec<f64>) -> Result<()> {
        let loss = |index: usize| if self.metric == Metric::Accuracy { -totals[index] } else { totals[index] };
        let best = (0..totals.len()).min_by(|&a, &b| loss(a).total_cmp(&loss(b))).ok_or("no candidates")?;
        let (all, first) = self.cut(&Vec::from_iter(0..self.rows.y.len()), &[0])?;
        (self.fit_predict)(self.candidates[best], &all, &first.x).map(drop)
    }

    /// Both sides of a split, scaled by the training side for any model but a tree.
    fn cut(&self, train: &[usize], test: &[usize]) -> Result<(Rows, Rows)> {
        let (mut train, mut test) = (self.select(train), self.select(test));
        if !matches!(self.candidates[0], Model::Tree(_)) {
            let means = train.x.mean_axis(Axis(0)).ok_or("no training rows")?;
            let deviations = train.x.std_axis(Axis(0), 0.0);
            for x in [&mut train.x, &mut test.x] {
                *x -= &means;
                *x /= &deviations;
            }
        }
        Ok((train, test))
    }

    fn select(&self, rows: &[usize]) -> Rows {
        let Rows { x, y } = &self.rows;
        Rows { x: x.select(Axis(0), rows), y: rows.iter().map(|&row| y[row]).collect() }
    }
}
