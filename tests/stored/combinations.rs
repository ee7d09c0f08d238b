//! Models that are made of others, and chosen columns.

use foldwise::prelude::*;
use serde_json::json;

use crate::support::*;

#[test]
fn calibrated_models_are_stored() -> Result<()> {
    let (logistic, folds) = (LogisticRegression::new(0.3), StratifiedKFold::new(2));
    assert_stored("calibrated-sigmoid", &Calibrated::sigmoid(logistic, folds).fit(&classes(2))?, classification)
        .refuses("classes", json!([0, 1, 2]), "`curves` has length 1, not 3");
    assert_stored("calibrated-isotonic", &Calibrated::isotonic(logistic, folds).fit(&classes(3))?, classification)
        .refuses("curves/0", json!({"knots": [[0.0, 0.9], [1.0, 0.1]]}), "not rising");
    Ok(())
}

#[test]
fn combined_models_are_stored() -> Result<()> {
    let (members, folds, data) = ([0.3, 30.0].map(Ridge::new), KFold::new(2), quantities());
    assert_stored("ensemble", &Ensemble::new(members, folds, Mse).fit(&data)?, regression).refuses(
        "models",
        json!([null, null]),
        "not those that have weight",
    );
    assert_stored("stack", &Stack::new(members, members[0], folds).fit(&data)?, regression).refuses(
        "models",
        json!([]),
        "is empty",
    );
    let both = PerTarget::new(members[0]).fit(&data.with_y(data.y().iter().map(|&y| [y, -y]))?)?;
    assert_stored("per-target", &both, |model| Ok(model.predict(&features(2, 5))?.into_iter().flatten().collect()));
    Ok(())
}

#[test]
fn chosen_columns_are_stored() -> Result<()> {
    let chosen = ForwardSelection::new(Ridge::new(0.3), KFold::new(2), Mse).keep(2).fit(&quantities())?;
    assert_stored("selection", &chosen, |step| Ok(step.transform(&features(2, 5))?.into_iter().collect())).refuses(
        "kept",
        json!([0, 3]),
        "`kept` holds 3",
    );
    Ok(())
}
