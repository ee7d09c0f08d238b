use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldwise::ndarray::Array1;
use foldwise::prelude::*;

use crate::common::{Noise, assert_close, assert_error};

/// Takes its one feature for the probability of "ill", or else for its decision score.
#[derive(Debug, Clone, Copy)]
enum Echo {
    Probability,
    Margin,
}

impl Estimator<Vec<f64>, &'static str> for Echo {
    type Model = Self;

    fn fit(&self, _train: &Dataset<Vec<f64>, &'static str>) -> Result<Self> {
        Ok(*self)
    }

    fn uses_weights(&self) -> bool {
        true
    }
}

impl Model<Vec<f64>, &'static str> for Echo {
    fn predict(&self, _x: &Vec<f64>) -> Result<Array1<&'static str>> {
        Err(Error::custom("the classifier's own labels are not needed"))
    }

    fn predict_proba(&self, x: &Vec<f64>) -> Result<Probabilities<&'static str>> {
        match self {
            Self::Probability => {
                Probabilities::new(["ill", "well"], x.iter().map(|&p| [p, 1.0 - p]).collect::<Vec<_>>().into())
            }
            Self::Margin => Err(Error::new(ErrorKind::Unsupported, "no probabilities")),
        }
    }

    fn decision_scores(&self, x: &Vec<f64>) -> Result<DecisionScores<&'static str>> {
        DecisionScores::binary("well", "ill", x.iter().copied())
    }
}

fn label(is_ill: bool) -> &'static str {
    if is_ill { "ill" } else { "well" }
}

fn patients() -> Result<Dataset<Vec<f64>, &'static str>> {
    Dataset::new(vec![0.0, 0.125, 0.25, 0.375, 0.5, 0.75], ["well", "well", "ill", "ill", "well", "ill"])
}

#[test]
fn the_threshold_lies_midway_in_the_best_gap_and_decides_the_labels() -> Result<()> {
    let model = ThresholdTuner::new(Echo::Probability, "ill", KFold::new(3), F1::of("ill")).fit(&patients()?)?;
    assert_close(&[model.threshold(), model.best_score()], &[0.1875, 6.0 / 7.0], 1e-15);
    let x = vec![0.18, 0.1875];
    let all = model.predict_all(&x, Wants::ALL)?;
    assert_eq!((all.labels()?, model.predict(&x)?.to_vec()), (&["well", "ill"][..], vec!["well", "ill"]));
    assert_eq!((all.probabilities()?.of(&"ill").to_vec(), all.decision_scores()?.of(&"ill").to_vec()), (x.clone(), x));
    Ok(())
}

#[test]
fn weights_move_the_threshold() -> Result<()> {
    let data = patients()?.with_weights([1.0, 1.0, 1.0, 1.0, 3.0, 1.0])?;
    assert_eq!(ThresholdTuner::new(Echo::Probability, "ill", KFold::new(3), Accuracy).fit(&data)?.threshold(), 0.625);
    Ok(())
}

#[test]
fn among_tied_thresholds_the_nearest_to_neutral_wins() -> Result<()> {
    let data = patients()?.with_weights([1.0, 1.0, 1.0, 1.0, 2.0, 1.0])?;
    let threshold =
        |echo| ThresholdTuner::new(echo, "ill", KFold::new(3), Accuracy).fit(&data).map(|it| it.threshold());
    assert_eq!([threshold(Echo::Probability)?, threshold(Echo::Margin)?], [0.625, 0.1875]);
    Ok(())
}

#[test]
fn the_sweep_finds_what_trying_every_threshold_finds() -> Result<()> {
    let mut noise = Noise(5);
    let scorers: [&dyn Scorer<&str>; 4] = [&Accuracy, &F1::of("ill"), &F1::macro_average(), &Mcc];
    for scorer in scorers.into_iter().cycle().take(20) {
        let x: Vec<f64> = (0..40).map(|_| noise.below(12) as f64 - 5.0).collect();
        let y: Vec<_> = x.iter().map(|x| label(x + 3.0 * noise.normal() > 2.0)).collect();
        let weights: Vec<f64> = x.iter().map(|_| noise.below(4) as f64 / 3.0).collect();
        let score_at = |threshold: f64| {
            let labels: Vec<_> = x.iter().map(|&x| label(x >= threshold)).collect();
            scorer.score(&y, &labels.into(), Some(&weights))
        };
        let best = (-5..=7).filter_map(|threshold| score_at(f64::from(threshold)).ok()).fold(f64::MIN, f64::max);
        let data = Dataset::new(x.clone(), y.clone())?.with_weights(weights.clone())?;
        let model = ThresholdTuner::new(Echo::Margin, "ill", KFold::new(4), scorer).fit(&data)?;
        assert_close(&[model.best_score(), score_at(model.threshold())?], &[best; 2], 1e-12);
    }
    Ok(())
}

#[test]
fn the_rows_scored_grow_linearly() -> Result<()> {
    let seen = AtomicUsize::new(0);
    let errors = FnScorer::per_row("errors", Goal::Minimize, |truth: &&str, predicted| {
        seen.fetch_add(1, Relaxed);
        f64::from(truth != predicted)
    });
    let data = Dataset::new((0..2000).map(f64::from).collect::<Vec<_>>(), (0..2000).map(|row| label(row > 1234)))?;
    assert_eq!(ThresholdTuner::new(Echo::Margin, "ill", KFold::new(2), errors).fit(&data)?.threshold(), 1234.5);
    assert!(seen.load(Relaxed) < 12 * 2000);
    Ok(())
}

#[test]
fn a_scorer_that_ignores_or_refuses_weights_is_still_served() -> Result<()> {
    let hits = |truth: &[&str], predicted: &[&str]| truth.iter().zip(predicted).filter(|(a, b)| a == b).count() as f64;
    let ignoring = FnScorer::weighted("hits", Goal::Maximize, |truth, predicted, _| hits(truth, predicted));
    for scorer in [FnScorer::new("hits", Goal::Maximize, hits), ignoring] {
        let model = ThresholdTuner::new(Echo::Probability, "ill", KFold::new(3), scorer).fit(&patients()?)?;
        assert_eq!((model.threshold(), model.best_score()), (0.1875, 5.0));
    }
    Ok(())
}

#[test]
fn what_no_threshold_can_serve_is_refused() -> Result<()> {
    let data = patients()?;
    let tuner = |class| ThresholdTuner::new(Echo::Probability, class, KFold::new(2), Accuracy);
    assert_error(tuner("sick").fit(&data), ErrorKind::InvalidSetting, &["\"sick\" is neither \"ill\" nor \"well\""]);
    assert_error(tuner("ill").fit(&data.with_y(["ill"; 6])?), ErrorKind::InvalidData, &["has 1"]);
    assert_error(tuner("a").fit(&data.with_y(["a", "b", "c", "a", "b", "c"])?), ErrorKind::InvalidData, &["has 3"]);
    let by_loss = ThresholdTuner::new(Echo::Probability, "ill", KFold::new(2), LogLoss);
    assert_error(by_loss.fit(&data), ErrorKind::Unsupported, &["does not score labels"]);
    Ok(())
}

#[test]
fn a_threshold_among_saturated_probabilities_is_found_on_the_decision_scores() -> Result<()> {
    let logistic = FnEstimator::new(|_: &Dataset<Vec<f64>, &'static str>| Ok(()), |(), x| Echo::Margin.predict(x))
        .probabilities(|(), x| Echo::Probability.predict_proba(&x.iter().map(|x| 1.0 / (1.0 + (-x).exp())).collect()))
        .decision_scores(|(), x| Echo::Margin.decision_scores(x));
    let tuned = |x: [f64; 4]| {
        let data = Dataset::new(x.to_vec(), [false, false, true, true].map(label))?;
        let model = ThresholdTuner::new(&logistic, "ill", KFold::new(2), Accuracy).fit(&data)?;
        assert_eq!(model.predict(data.x())?.to_vec(), data.y());
        Ok::<_, Error>((model.threshold(), model.is_on_probabilities()))
    };
    assert_eq!(tuned([60.0, 70.0, 80.0, 90.0])?, (75.0, false));
    assert_eq!(tuned([-1.0, 0.0, 80.0, 90.0])?, (0.75, true));
    Ok(())
}
