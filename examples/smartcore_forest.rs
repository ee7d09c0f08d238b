//! Tunes smartcore's random forest inside a foldwise pipeline. It needs the feature `smartcore`.

use foldwise::ndarray::{Array2, Axis};
use foldwise::prelude::*;
use smartcore::ensemble::random_forest_classifier::{RandomForestClassifier, RandomForestClassifierParameters};

fn forest(trees: u16, depth: u16) -> RandomForestClassifierParameters {
    RandomForestClassifierParameters::default().with_n_trees(trees).with_max_depth(depth).with_seed(7)
}

fn main() -> Result<()> {
    let data = foldwise::datasets::iris();
    let folds = StratifiedKFold::new(5);

    let search = GridSearch::new(
        grid![trees = [5, 25], depth = [2, 3, 5]],
        |p| {
            let classifier = Smartcore::classifier(RandomForestClassifier::fit, forest(p.trees, p.depth));
            Pipeline::new(Columns::at([0, 1, 3])).then(classifier)
        },
        folds,
        Accuracy,
    );
    let tuned = search.fit(&data)?;
    println!("{}", tuned.table());

    // The same folds with smartcore alone, which needs the classes as numbers.
    let best = tuned.best_params();
    let x: Array2<f64> = data.x().select(Axis(1), &[0, 1, 3]);
    let code = |row: usize| ["setosa", "versicolor", "virginica"].partition_point(|&class| class < data.y()[row]);
    let mut by_hand = Vec::new();
    for split in &folds.split(&data)? {
        let train: Vec<usize> = split.train().collect();
        let y: Vec<usize> = split.train().map(code).collect();
        let model = RandomForestClassifier::fit(&x.select(Axis(0), &train), &y, forest(best.trees, best.depth));
        let predicted =
            model.and_then(|model| model.predict(&x.select(Axis(0), split.test()))).map_err(Error::custom)?;
        let right = split.test().iter().zip(predicted).filter(|&(&row, predicted)| code(row) == predicted).count();
        by_hand.push(right as f64 / split.test().len() as f64);
    }
    assert_eq!(tuned.best_scores().values(), by_hand);
    println!("\nthe winner's fold scores equal those of a loop over smartcore alone: {by_hand:.3?}");
    Ok(())
}
