//! ROC, precision-recall and calibration curves.

use super::Picture;
use super::canvas::palette::SERIES;
use super::canvas::{Axis, Frame, Key, Mark, Point, SQUARE, short_name};
use crate::error::{Result, ensure};
use crate::metrics::{CalibrationCurve, PrecisionRecallCurve, RocCurve};
use crate::stats;
use crate::text::number;

/// The most curves that are drawn for one model.
const MOST_CURVES: usize = 25;

/// Each model's name and curves.
type Models<'a, C> = Vec<(String, Vec<&'a C>)>;

/// ROC curves, in one colour a model. A model has one curve a fold, or one for a test set, as in
/// `[("final", [&curve])]`.
///
/// The key gives the mean AUC of all a model's curves, of which the first 25 are drawn.
///
/// ```
/// # use foldwise::{plot, prelude::*};
/// let held_out = cross_validate(&KnnClassifier::new(15), &foldwise::datasets::iris(), StratifiedKFold::new(5))?;
/// let picture = plot::roc([("k-NN", &held_out.roc_curves(&"virginica")?)])?;
/// assert!(picture.svg().contains("k-NN: mean AUC"));
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If there are no models or more than 7, or one has no curves.
pub fn roc<'a>(
    models: impl IntoIterator<Item = (impl ToString, impl IntoIterator<Item = &'a RocCurve>)>,
) -> Result<Picture> {
    let models = listed(models)?;
    let mut frame = unit_square("ROC", ["false positive rate", "true positive rate"]);
    frame.marks.push(Mark::guide([(0.0, 0.0), (1.0, 1.0)]));
    add_curves(&mut frame, &models, "AUC", RocCurve::auc, |curve| {
        curve.false_positive_rates().iter().copied().zip(curve.true_positive_rates().iter().copied()).collect()
    });
    frame.draw()
}

/// Precision-recall curves, given as for [`roc`]. They are drawn as steps, whose area is the
/// average precision (AP). Chance is the class's share of the rows.
///
/// ```
/// # use foldwise::{plot, prelude::*};
/// let curve = PrecisionRecallCurve::new(&1, &[1, 0, 0, 1], &[0.9, 0.5, 0.2, 0.2])?;
/// assert!(plot::precision_recall([("final", [&curve])])?.svg().contains("final: AP 0.750"));
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// As for [`roc`].
pub fn precision_recall<'a>(
    models: impl IntoIterator<Item = (impl ToString, impl IntoIterator<Item = &'a PrecisionRecallCurve>)>,
) -> Result<Picture> {
    let models = listed(models)?;
    let mut frame = unit_square("Precision and recall", ["recall", "precision"]);
    for (_, curves) in &models {
        // The lowest threshold takes every row, so its precision is the class's share.
        let shares: Vec<f64> = curves.iter().filter_map(|curve| curve.precisions().last().copied()).collect();
        frame.marks.push(Mark::guide([0.0, 1.0].map(|recall| (recall, stats::mean(&shares)))));
    }
    add_curves(&mut frame, &models, "AP", PrecisionRecallCurve::average_precision, |curve| {
        let steps = [0.0].iter().chain(curve.recalls()).zip(curve.recalls()).zip(curve.precisions());
        steps.flat_map(|((&from, &to), &precision)| [(from, precision), (to, precision)]).collect()
    });
    frame.draw()
}

/// How often a class was true, against the probability that it was given, in one colour a model.
///
/// ```
/// # use foldwise::{plot, prelude::*};
/// let curve = CalibrationCurve::new(&1, &[1, 0, 0, 1], &[0.9, 0.6, 0.2, 0.2], CalibrationBins::Uniform(2))?;
/// assert!(plot::calibration([("final", &curve)])?.svg().contains("observed share"));
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If there are no models or more than 7.
pub fn calibration<'a>(models: impl IntoIterator<Item = (impl ToString, &'a CalibrationCurve)>) -> Result<Picture> {
    let mut frame = unit_square("Calibration", ["predicted probability", "observed share"]);
    frame.marks.push(Mark::guide([(0.0, 0.0), (1.0, 1.0)]));
    for ((name, curves), colour) in listed(models.into_iter().map(|(name, curve)| (name, [curve])))?.iter().zip(SERIES)
    {
        let points: Vec<Point> =
            curves[0].predicted().iter().copied().zip(curves[0].observed().iter().copied()).collect();
        frame.marks.extend([Mark::line(points.clone(), colour), Mark::Dots { points, colour, opacity: 1.0 }]);
        frame.keys.push(Key::line(colour, short_name(name)));
    }
    frame.keys.push(Key::guide("perfect calibration"));
    frame.draw()
}

pub(super) fn listed<'a, C>(
    models: impl IntoIterator<Item = (impl ToString, impl IntoIterator<Item = &'a C>)>,
) -> Result<Models<'a, C>> {
    let models: Models<'a, C> =
        models.into_iter().map(|(name, curves)| (name.to_string(), curves.into_iter().collect())).collect();
    let (count, most) = (models.len(), SERIES.len());
    ensure!(count > 0, InvalidSetting, "there are no curves to draw; pass at least one model's");
    ensure!(count <= most, TooLarge, "there are {count} models but {most} distinct colours; draw several pictures");
    for (name, curves) in &models {
        ensure!(!curves.is_empty(), InvalidSetting, "{name} has no curves; pass at least one");
    }
    Ok(models)
}

fn unit_square(title: &'static str, names: [&str; 2]) -> Frame {
    let [x, y] = names.map(|name| Axis::around(name, [0.0, 1.0]));
    Frame::new(title, x, y, SQUARE)
}

fn add_curves<C>(
    frame: &mut Frame,
    models: &Models<'_, C>,
    summary_name: &str,
    summary: fn(&C) -> f64,
    path: fn(&C) -> Vec<Point>,
) {
    for ((name, curves), colour) in models.iter().zip(SERIES) {
        let opacity = if curves.len() == 1 { 1.0 } else { 0.55 };
        let line = |curve: &&C| Mark::Line { points: path(curve), colour, width: 2, opacity };
        frame.marks.extend(curves.iter().take(MOST_CURVES).map(line));
        let mean = number(stats::mean(&curves.iter().map(|curve| summary(curve)).collect::<Vec<_>>()));
        let figure = match curves.len() {
            1 => format!("{summary_name} {mean}"),
            folds @ ..=MOST_CURVES => format!("mean {summary_name} {mean}, {folds} folds"),
            folds => format!("mean {summary_name} {mean} ({MOST_CURVES} of {folds} drawn)"),
        };
        frame.keys.push(Key::line(colour, format!("{}: {figure}", short_name(name))));
    }
    frame.keys.push(Key::guide("chance"));
}
