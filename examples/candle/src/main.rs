//! Tunes a neural network written in candle. Run it with `cargo run` in this directory.

mod network;

use foldwise::prelude::*;
use network::Perceptron;

fn main() -> Result<()> {
    let (train, test) = train_test_split(foldwise::datasets::iris(), HoldOut::new(0.2).stratified())?;
    let model = |network: Perceptron| Pipeline::new(StandardScaler::new()).then(network);
    let folds = StratifiedKFold::new(3);

    let search = GridSearch::new(
        grid![learning_rate = [0.01, 0.05], hidden_layers = [1, 2], width = [8, 16], batch_size = [16, 64]],
        |p| {
            let (learning_rate, hidden_layers, width) = (p.learning_rate, p.hidden_layers, p.width);
            model(Perceptron { learning_rate, hidden_layers, width, batch_size: p.batch_size })
        },
        folds,
        LogLoss,
    );
    let tuned = search.fit(&train)?;
    println!("{}\n", tuned.table());
    println!("the refitted winner did best in epoch {}", tuned.best_model().last().best_epoch);

    // The search ran on all threads. One thread, and one candidate, must give the same bits.
    let p = tuned.best_params();
    let (learning_rate, hidden_layers, width) = (p.learning_rate, p.hidden_layers, p.width);
    let winner = model(Perceptron { learning_rate, hidden_layers, width, batch_size: p.batch_size });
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

    let accuracy = test.evaluate(&tuned)?.score(Accuracy)?;
    println!("test accuracy {accuracy:.3}");
    assert!(accuracy > 0.85);
    Ok(())
}
