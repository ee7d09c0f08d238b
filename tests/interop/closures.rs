use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;

use crate::common::{assert_error, column};

#[test]
fn closures_may_borrow_and_work_in_a_pipeline_and_a_search() -> Result<()> {
    let fits = AtomicUsize::new(0);
    let slope = |&slope: &f64| {
        let fits = &fits;
        let line = FnEstimator::new(
            move |_: &Dataset<Array2<f64>, f64>| Ok(fits.fetch_add(1, Relaxed)),
            move |_, x| Ok(&x.column(0) * slope),
        );
        Pipeline::new(Elementwise::new(|value| value + 1.0)).then(line)
    };
    let data = Dataset::new(column([0.0, 1.0, 2.0, 3.0]), [3.0, 6.0, 9.0, 12.0])?;
    let tuned = GridSearch::new([2.0, 3.0], slope, KFold::new(2), Mse).fit(&data)?;
    assert_eq!((*tuned.best_params(), fits.load(Relaxed)), (3.0, 5));
    Ok(())
}

#[test]
fn probabilities_and_scores_come_only_from_their_closures() -> Result<()> {
    let data = Dataset::new(vec![0.9, 0.2, 0.6, 0.3], ["yes", "no", "yes", "no"])?;
    let bare = FnEstimator::new(|_: &Dataset<Vec<f64>, &str>| Ok(()), |(), x| Ok(Array1::from_elem(x.len(), "no")));
    assert_error(bare.fit(&data)?.predict_proba(data.x()), ErrorKind::Unsupported, &["no probabilities"]);

    let full = bare
        .probabilities(|(), x| {
            Probabilities::new(["yes", "no"], x.iter().map(|&p| [p, 1.0 - p]).collect::<Vec<_>>().into())
        })
        .decision_scores(|(), x| DecisionScores::binary("no", "yes", x.iter().map(|p| 2.0 * p)));
    let model = full.fit(&data)?;
    assert_eq!(model.predict_proba(data.x())?.of(&"yes")[2], 0.6);
    assert_eq!(model.decision_scores(data.x())?.of(&"no")[2], -1.2);
    Ok(())
}

#[test]
fn weights_are_refused_by_name_until_declared() -> Result<()> {
    let data = Dataset::new(vec![(); 4], [1.0; 4])?.with_weights([1.0; 4])?;
    let zero = FnEstimator::new(|_: &Dataset<Vec<()>, f64>| Ok(()), |(), x| Ok(Array1::zeros(x.len()))).named("Zero");
    assert_error(cross_val_score(&zero, &data, KFold::new(2), Mae), ErrorKind::Unsupported, &["Zero does not"]);
    assert_eq!(cross_val_score(&zero.using_weights(), &data, KFold::new(2), Mae)?.mean(), 1.0);
    Ok(())
}
