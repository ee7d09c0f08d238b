//! Scores a linear model on any CSV file, beside a baseline that ignores the features.
//!
//! `cargo run --features csv --example score_csv -- examples/data/penguins.csv species`
//!
//! A target of numbers is a quantity, unless it has only two values. Further names are columns to leave out.

use std::collections::BTreeSet;

use foldwise::prelude::*;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, target, left_out @ ..] = &arguments[..] else {
        return Err(Error::custom("give a CSV file, its target's name, and any columns to leave out"));
    };
    let file = CsvReader::new().without(left_out).read(path)?;
    let table = file.without_gaps_in([target])?;
    println!("{table}\n\nrows left out for lack of a target: {}\n", file.n_rows() - table.n_rows());

    let (encoder, values) = (Pipeline::new(TableEncoder::new()), table.column(target)?);
    let (model, baseline) = if values.kind() == ColumnKind::Numbers && BTreeSet::from_iter(values.texts()).len() > 2 {
        let (data, folds) = (table.regression(target)?, KFold::new(5));
        let model = encoder.then(Ridge::new(1.0));
        (cross_val_score(&model, &data, folds, Mae)?, cross_val_score(&MeanBaseline, &data, folds, Mae)?)
    } else {
        let (data, folds) = (table.classification(target)?, StratifiedKFold::new(5));
        let model = encoder.then(LogisticRegression::new(1.0));
        let baseline = cross_val_score(&MostFrequentBaseline, &data, folds, Accuracy)?;
        (cross_val_score(&model, &data, folds, Accuracy)?, baseline)
    };
    println!("model:    {model}\nbaseline: {baseline}");
    Ok(())
}
