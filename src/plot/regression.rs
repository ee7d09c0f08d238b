//! Predicted numbers against the true ones, and their residuals.

use statrs::distribution::{ContinuousCDF, Normal};

use super::Picture;
use super::canvas::palette::BLUE;
use super::canvas::{Axis, Frame, Key, Mark, Point, SQUARE};
use crate::data::{Real, ensure_finite};
use crate::error::{Result, ensure};
use crate::evaluate::{HeldOut, Verdict};
use crate::stats::sorted_pairs;

const RESIDUAL: &str = "residual (actual − predicted)";

/// True and predicted numbers, side by side. A [`&HeldOut`](HeldOut) or a [`&Verdict`](Verdict)
/// converts to this, less its rows of weight 0.
///
/// ```
/// # use foldwise::plot::{self, Outcomes};
/// let picture = plot::residuals(Outcomes::new(&[1.0, 2.0, 4.0], &[1.5, 2.0, 3.0]))?;
/// assert!(picture.svg().contains("residual"));
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Outcomes {
    truth: Vec<f64>,
    predicted: Vec<f64>,
    weights: Option<Vec<f64>>,
    /// The caller's row numbers, for errors.
    numbers: Vec<usize>,
}

struct Row {
    truth: f64,
    predicted: f64,
    weight: f64,
}

impl Outcomes {
    /// From numbers of your own. They are checked when drawn.
    pub fn new<F: Real>(truth: &[F], predicted: &[F]) -> Self {
        Self::of_rows(truth, predicted, None, (0..truth.len()).collect())
    }

    fn of_rows<F: Real>(truth: &[F], predicted: &[F], weights: Option<&[f64]>, numbers: Vec<usize>) -> Self {
        let [truth, predicted] = [truth, predicted].map(|values| values.iter().map(|value| value.widen()).collect());
        Self { truth, predicted, weights: weights.map(<[f64]>::to_vec), numbers }
    }

    /// At least one row, each with weight and finite numbers.
    fn rows(&self) -> Result<Vec<Row>> {
        let (count, predictions) = (self.truth.len(), self.predicted.len());
        ensure!(
            count == predictions,
            InvalidData,
            "the truth has length {count} but the predictions {predictions}; give one prediction for each row"
        );
        let weight = |index: usize| self.weights.as_ref().map_or(1.0, |weights| weights[index]);
        let row = |index: usize| {
            let (truth, predicted) = (self.truth[index], self.predicted[index]);
            let finite = ensure_finite(&[truth], "the target").and(ensure_finite(&[predicted], "the prediction"));
            finite.map_err(|error| error.renumber(&|_| Some(self.numbers[index])))?;
            Ok(Row { truth, predicted, weight: weight(index) })
        };
        let rows: Vec<Row> = (0..count).filter(|&index| weight(index) > 0.0).map(row).collect::<Result<_>>()?;
        ensure!(!rows.is_empty(), InvalidData, "there are no rows to draw; pass at least one, of weight above 0");
        Ok(rows)
    }
}

impl<F: Real, M> From<&HeldOut<F, M>> for Outcomes {
    fn from(held_out: &HeldOut<F, M>) -> Self {
        Self::of_rows(held_out.truth(), held_out.predictions(), held_out.weights(), held_out.rows().to_vec())
    }
}

impl<F: Real> From<&Verdict<F>> for Outcomes {
    fn from(verdict: &Verdict<F>) -> Self {
        Self::of_rows(verdict.truth(), verdict.predictions(), verdict.weights(), verdict.rows().to_vec())
    }
}

/// One dot a prediction, against its true value, on equal axes. Where dots crowd they are merged,
/// and darker; a lone one is never left out.
///
/// ```
/// # use foldwise::{plot, prelude::*};
/// let held_out = cross_validate(&Ridge::new(1.0), &foldwise::datasets::diabetes(), KFold::new(5))?;
/// assert!(plot::predicted_vs_actual(&held_out)?.svg().contains("actual"));
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If there are no rows, the lengths differ, or a number is not finite.
pub fn predicted_vs_actual(outcomes: impl Into<Outcomes>) -> Result<Picture> {
    let points: Vec<Point> = outcomes.into().rows()?.iter().map(|row| (row.truth, row.predicted)).collect();
    let [x, y] = ["actual", "predicted"].map(|name| Axis::around(name, points.iter().flat_map(|&(x, y)| [x, y])));
    let frame = Frame::new("Predicted against actual", x, y, SQUARE);
    scatter(frame, points, [(f64::MIN, f64::MIN), (f64::MAX, f64::MAX)], "perfect prediction")
}

/// Each residual against its prediction. A bend means a pattern that the model missed, and a
/// funnel means errors that grow with the prediction.
///
/// ```
/// # use foldwise::{plot, prelude::*};
/// let held_out = cross_validate(&Ridge::new(1.0), &foldwise::datasets::diabetes(), KFold::new(5))?;
/// assert!(plot::residuals(&held_out)?.svg().contains("residual"));
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// As for [`predicted_vs_actual`], or if a residual overflows.
pub fn residuals(outcomes: impl Into<Outcomes>) -> Result<Picture> {
    let rows = outcomes.into().rows()?;
    let points: Vec<Point> = rows.iter().map(|row| Ok((row.predicted, row.residual()?))).collect::<Result<_>>()?;
    let x = Axis::around("predicted", points.iter().map(|point| point.0));
    let y = Axis::around(RESIDUAL, points.iter().map(|point| point.1).chain([0.0]));
    scatter(Frame::new("Residuals", x, y, SQUARE), points, [(f64::MIN, 0.0), (f64::MAX, 0.0)], "no error")
}

/// The sorted residuals against the quantiles of the standard normal distribution. Normal residuals
/// follow the line, which joins the dots at the two quartiles; heavy tails bend away at both ends.
///
/// Of n residuals, the i-th is put at the (i − ½) / n quantile. With weights, each takes up its
/// weight's share in place of 1 / n.
///
/// ```
/// # use foldwise::{plot, prelude::*};
/// let held_out = cross_validate(&Ridge::new(1.0), &foldwise::datasets::diabetes(), KFold::new(5))?;
/// assert!(plot::normal_qq(&held_out)?.svg().contains("normal quantile"));
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// As for [`residuals`].
pub fn normal_qq(outcomes: impl Into<Outcomes>) -> Result<Picture> {
    let points = quantile_pairs(&outcomes.into().rows()?)?;
    let upper_quartile = Normal::standard().inverse_cdf(0.75);
    let nearest = |quantile: f64| {
        let distance = |point: &Point| (point.0 - quantile).abs();
        points.iter().fold(points[0], |best, point| if distance(point) < distance(&best) { *point } else { best })
    };
    let (low, high) = (nearest(-upper_quartile), nearest(upper_quartile));
    let slope = if high.0 > low.0 { (high.1 - low.1) / (high.0 - low.0) } else { 0.0 };
    let guide = [points[0].0, points[points.len() - 1].0].map(|x| (x, low.1 + slope * (x - low.0)));
    ensure!(
        guide.iter().all(|end| end.1.is_finite()),
        InvalidData,
        "the residuals' spread overflows; rescale the target"
    );

    let x = Axis::around("normal quantile", points.iter().map(|point| point.0));
    let y = Axis::around(RESIDUAL, points.iter().chain(&guide).map(|point| point.1));
    scatter(Frame::new("Normal Q-Q plot", x, y, SQUARE), points, guide, "normal, through the quartiles")
}

impl Row {
    fn residual(&self) -> Result<f64> {
        let Self { truth, predicted, .. } = self;
        ensure!(
            (truth - predicted).is_finite(),
            InvalidData,
            "{truth:e} − {predicted:e} overflows; rescale the target"
        );
        Ok(truth - predicted)
    }
}

/// Each residual's normal quantile and its value, ascending.
fn quantile_pairs(rows: &[Row]) -> Result<Vec<Point>> {
    let heaviest = rows.iter().map(|row| row.weight).fold(0.0, f64::max);
    let weighted = rows.iter().map(|row| Ok((row.residual()?, row.weight / heaviest)));
    let sorted = sorted_pairs(weighted.collect::<Result<_>>()?);
    let (total, mut below) = (sorted.iter().map(|row| row.1).sum::<f64>(), 0.0);
    let pair = |(residual, weight): (f64, f64)| {
        let share = ((below + weight / 2.0) / total).clamp(f64::EPSILON, 1.0 - f64::EPSILON);
        below += weight;
        (Normal::standard().inverse_cdf(share), residual)
    };
    Ok(sorted.into_iter().map(pair).collect())
}

/// An end of the guide that lies past an axis is drawn at that axis's end.
fn scatter(mut frame: Frame, points: Vec<Point>, guide: [Point; 2], meaning: &str) -> Result<Picture> {
    frame.marks = vec![Mark::Dots { points, colour: BLUE, opacity: 0.45 }, Mark::guide(guide)];
    frame.keys.push(Key::guide(meaning));
    frame.draw()
}
