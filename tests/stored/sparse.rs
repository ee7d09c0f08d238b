//! Steps that make or take sparse matrices.

use foldwise::prelude::*;
use serde_json::json;

use crate::support::*;

#[test]
fn a_model_of_texts_is_stored() -> Result<()> {
    let data = Dataset::new(vec!["red wine", "white wine", "green tea"], [9.0, 7.0, 2.0])?;
    let new = vec!["red wine tea", "water"];
    let words = TfIdf::new().ngrams(2).fit(&data)?;
    assert_stored("tf-idf", &words, |step| Ok(step.transform(&new)?.data().to_vec()))
        .refuses("idf/0", json!(0.0), "`idf` holds a value that no fit gives")
        .refuses("terms/0", json!("zebra"), "`terms` is out of order");
    let model = Pipeline::new(TfIdf::new()).then(Densify::new()).then(Ridge::new(0.1)).fit(&data)?;
    assert_stored("dense-tf-idf-ridge", &model, |model| Ok(model.predict(&new)?.to_vec()));
    Ok(())
}

#[test]
fn a_model_of_sparse_one_hot_columns_is_stored() -> Result<()> {
    let data = Dataset::new(vec!["oak", "ash", "oak"], [1.0, 4.0, 2.0])?;
    let model = Pipeline::new(OneHotEncoder::new().sparse()).then(Ridge::new(0.1)).fit(&data)?;
    assert_stored("sparse-one-hot-ridge", &model, |model| Ok(model.predict(&vec!["ash", "elm"])?.to_vec()));
    Ok(())
}
