//! The three questions that follow a score: how sure, better than chance, better than the others?
//!
//! Run it with `cargo run --release --example compare_models`.

use foldwise::prelude::*;

fn main() -> Result<()> {
    let (train, test) = train_test_split(foldwise::datasets::breast_cancer(), HoldOut::new(0.25).stratified())?;
    let logistic = Pipeline::new(StandardScaler::new()).then(LogisticRegression::new(1.0));
    let knn = Pipeline::new(StandardScaler::new()).then(KnnClassifier::new(9));
    let tree = TreeClassifier::new().max_depth(3);
    let folds = StratifiedKFold::new(10);

    println!("How sure?\n{}\n", generalization_interval(&logistic, &train, Accuracy)?);
    println!("Better than chance?\n{}\n", permutation_test_score(&knn, &train, folds, Accuracy, 199)?);

    let scores = [
        ("logistic", &cross_val_score(&logistic, &train, folds, Accuracy)?),
        ("9-NN", &cross_val_score(&knn, &train, folds, Accuracy)?),
        ("tree", &cross_val_score(&tree, &train, folds, Accuracy)?),
    ];
    println!("Better than the others?\n{}\n", compare_all(scores)?);

    println!(
        "The two best, refitted for a sharper answer:\n{}\n",
        compare_estimators(&logistic, &knn, &train, Accuracy)?
    );

    let verdicts = test.evaluate_all(&[&logistic.fit(&train)?, &tree.fit(&train)?])?;
    println!("The logistic model on the test set:");
    println!("{}", verdicts[0].interval(Accuracy, 0.95)?);
    println!("{}\n", verdicts[0].interval(LogLoss, 0.95)?);
    println!("Against the tree:\n{}", compare_verdicts(&verdicts[0], &verdicts[1], Accuracy)?);
    println!("{}", mcnemar(&verdicts[0], &verdicts[1])?);
    Ok(())
}
