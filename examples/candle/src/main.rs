//! Tunes a neural network written in candle. Run it with `cargo run` in this directory.

mod network;

use foldwise::prelude::*;
use network::Perceptron;

const MOST_EPOCHS: usize = 40;

fn main() -> Result<()> {
    let (train, test) = train_test_split(foldwise::datasets::iris(), HoldOut::new(0.2).stratified())?;
    let scaled = |network: Perceptron| Pipeline::new(StandardScaler::new()).then(network);
    // The rows that stop training are cut from the training fold, so the test fold has no say.
    let model = |network| EarlyStopping::new(scaled(network), HoldOut::new(0.2).stratified(), LogLoss).patience(3);
    let folds = StratifiedKFold::new(3);

    let search = GridSearch::new(
        grid![learning_rate = [0.01, 0.05], hidden_layers = [1, 2], width = [8, 16], batch_size = [16, 64]],
        |p| {
            let (learning_rate, hidden_layers, width) = (p.learning_rate, p.hidden_layers, p.width);
            model(Perceptron { epochs: MOST_EPOCHS, learning_rate, hidden_layers, width, batch_size: p.batch_size })
        },
        folds,
        LogLoss,
    );
    let tuned = search.fit(&train)?;
    println!("{}\n", tuned.table());
    println!("the refitted winner did best in epoch {}", tuned.best_model().rounds());

    // The search ran on all threads. One thread, and one candidate, must give the same bits.
    let p = tuned.best_params();
    let (learning_rate, hidden_layers, width) = (p.learning_rate, p.hidden_layers, p.width);
    let network = Perceptron { epochs: MOST_EPOCHS, learning_rate, hidden_layers, width, batch_size: p.batch_size };
    let winner = model(network);
    let again = CrossValidation::new(folds).jobs(1).score(&winner, &train, LogLoss)?;
    assert_eq!(again.values(), tuned.best_scores().values());

    // So must a loop by hand, given each fold's seed.
    let seeds = FnEstimator::new(
        |fold: &Dataset<_, &str>| Ok(fold.seed()),
        |_, x: &foldwise::ndarray::Array2<f64>| Ok(vec![""; x.nrows()].into()),
    );
    let seeds = CrossValidation::new(folds).keep_models().run(&seeds, &train)?;
    for ((split, seed), &score) in seeds.splits().iter().zip(seeds.models()).zip(again.values()) {
        let fold = train.select(&split.train().collect::<Vec<_>>())?.with_seed(*seed.inner());
        let held_out = train.select(split.test())?;
        let probabilities = winner.fit(&fold)?.predict_proba(held_out.x())?;
        let losses = held_out.y().iter().enumerate().map(|(row, class)| -probabilities.of(class)[row].ln());
        assert!((losses.sum::<f64>() / held_out.len() as f64 - score).abs() < 1e-6);
    }

    // One fit a fold serves every count of epochs.
    let by_epochs = |&epochs: &usize| scaled(Perceptron { epochs, ..network });
    println!("{}\n", validation_curve([1, 5, 20, MOST_EPOCHS], by_epochs, &train, folds, LogLoss)?);

    let accuracy = test.evaluate(&tuned)?.score(Accuracy)?;
    println!("test accuracy {accuracy:.3}");
    assert!(accuracy > 0.85);
    Ok(())
}
