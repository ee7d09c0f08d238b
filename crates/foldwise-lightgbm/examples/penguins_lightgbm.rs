//! Tunes LightGBM on a CSV file with categories and gaps, stopping each fit early, and tests once.

use foldwise::prelude::*;
use foldwise_lightgbm::LightGbm;

#[derive(Debug)]
struct Params {
    rate: f64,
    leaves: usize,
    leaf_rows: usize,
}

fn main() -> Result<()> {
    let table = Table::read_csv(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/data/penguins.csv"))?;
    let data = table.without_gaps_in(["sex"])?.classification("sex")?;
    let (train, test) = train_test_split(data, HoldOut::new(0.25).stratified())?;

    let space = |draw: &mut Draw| Params {
        rate: draw.log_uniform("rate", 0.02, 0.5),
        leaves: draw.log_integer("leaves", 2..=32),
        leaf_rows: draw.log_integer("leaf_rows", 2..=40),
    };
    // Each fit stops on a fifth of its own training rows, so neither a fold's test rows nor the test set have a say.
    let build = |p: &Params| {
        let boosting = LightGbm::classifier(1000).learning_rate(p.rate).leaves(p.leaves).min_leaf_rows(p.leaf_rows);
        EarlyStopping::new(boosting, HoldOut::new(0.2).stratified(), LogLoss).patience(20).refit()
    };
    let tuned = BayesSearch::new(20, space, build, StratifiedKFold::new(5), LogLoss).seed(7).fit(&train)?;
    println!("{}\n", tuned.table());
    println!("the winner stopped at {} rounds", tuned.best_model().rounds());

    let verdict = test.evaluate(&tuned)?;
    let accuracy = verdict.score(Accuracy)?;
    println!("test accuracy {accuracy:.3}, log loss {:.3}", verdict.score(LogLoss)?);
    assert!(accuracy > 0.8);
    Ok(())
}
