//! Holds out a fifth of the breast cancer data, tunes a scaled k-NN on the rest, and tests it once.

use foldwise::prelude::*;

fn main() -> Result<()> {
    let data = foldwise::datasets::breast_cancer();
    let (train, test) = train_test_split(data, HoldOut::new(0.2).stratified().seed(42))?;

    let search = GridSearch::new(
        grid![k = [3, 7, 15, 31], weighting = [Weighting::Uniform, Weighting::Distance]],
        |p| Pipeline::new(StandardScaler::new()).then(KnnClassifier::new(p.k).weighting(p.weighting)),
        StratifiedKFold::new(10),
        Accuracy,
    );
    let tuned = search.fit(&train)?;
    println!("{}\n", tuned.table());
    println!("Refitted with {:?} on {} rows.", tuned.best_params(), train.len());

    let verdict = test.evaluate(&tuned)?;
    println!("Test accuracy: {:.3}\n", verdict.score(Accuracy)?);
    println!("{}", verdict.confusion_matrix());
    Ok(())
}
