//! From a CSV file to a leaderboard, an ensemble, one test and a report: which penguins are female?
//!
//! `cargo run --example leaderboard --features csv,plot` writes `target/penguins.html`.

use foldwise::prelude::*;

fn main() -> Result<()> {
    let table = Table::read_csv("examples/data/penguins.csv")?.without(["year"])?.without_gaps_in(["sex"])?;
    let (train, test) = train_test_split(table.classification("sex")?, HoldOut::new(0.25).stratified())?;

    let folds = StratifiedKFold::new(10);
    let prepare = || Pipeline::new(TableEncoder::new()).then(StandardScaler::new());
    let knn = GridSearch::new([5, 15, 45], move |&k| prepare().then(KnnClassifier::new(k)), folds, LogLoss);
    let tree = TreeClassifier::new().max_depth(4);
    let board = Leaderboard::new(folds, LogLoss)
        .add("logistic", prepare().then(LogisticRegression::new(1.0)))
        .add("tuned k-NN", knn)
        .add("tree", prepare().then(tree))
        .add("calibrated tree", prepare().then(Calibrated::sigmoid(tree, folds)))
        .also_report(Accuracy)
        .run(&train)?;
    println!("{board}");

    let ensemble = board.ensemble()?;
    let verdict = test.evaluate(&ensemble)?;
    println!("\nThe ensemble's {}", verdict.interval(Accuracy, 0.95)?);

    let report = board.report().with_table("The ensemble that was tested", &ensemble.to_table()).and(verdict.report());
    report.title("Which penguins are female?").save("target/penguins.html")
}
