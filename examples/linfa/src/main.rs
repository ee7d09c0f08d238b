//! Tunes linfa's SVM inside a foldwise pipeline. Run it with `cargo run` in this directory.

use foldwise::prelude::*;
use linfa::traits::{Fit, Predict};
use linfa_svm::{Svm, SvmParams};

/// The kernel is exp(-distance² / width).
fn svm(c: f64, width: f64) -> SvmParams<f64, bool> {
    Svm::params().pos_neg_weights(c, c).gaussian_kernel(width)
}

fn main() -> Result<()> {
    // Every third row, since linfa's kernels are slow without optimisation.
    let data = foldwise::datasets::breast_cancer();
    let data = data.select(&(0..data.len()).step_by(3).collect::<Vec<_>>())?;
    let folds = StratifiedKFold::new(5);

    let search = GridSearch::new(
        grid![c = [1.0, 10.0], width = [10.0, 100.0]],
        |p| {
            let classifier = Linfa::binary_classifier(svm(p.c, p.width)).decision_scores(|svm, x| {
                x.outer_iter().map(|row| svm.weighted_sum(&row) - svm.rho).collect::<Vec<_>>()
            });
            Pipeline::new(StandardScaler::new()).then(classifier)
        },
        folds,
        Accuracy,
    );
    let tuned = search.also_report(RocAuc::of("malignant")).fit(&data)?;
    println!("{}", tuned.table());

    let best = tuned.best_params();
    let by_hand = folds
        .split(&data)?
        .iter()
        .map(|split| accuracy_by_hand(&svm(best.c, best.width), &data, split))
        .collect::<Result<Vec<_>>>()?;
    assert_eq!(tuned.best_scores().values(), by_hand);
    println!("\nthe winner's fold scores equal those of a loop over linfa alone: {by_hand:.3?}");
    Ok(())
}

/// One fold with linfa alone, in its own version of ndarray.
fn accuracy_by_hand(
    svm: &SvmParams<f64, bool>,
    data: &Dataset<foldwise::ndarray::Array2<f64>, &str>,
    split: Split<'_>,
) -> Result<f64> {
    use ndarray::{Array1, Array2, Axis};

    let x = Array2::from_shape_fn(data.x().dim(), |position| data.x()[position]);
    let y: Array1<bool> = data.y().iter().map(|&class| class == "malignant").collect();
    let train: Vec<usize> = split.train().collect();
    let train_x = x.select(Axis(0), &train);
    let scaled = (&x - train_x.sum_axis(Axis(0)) / train.len() as f64) / train_x.std_axis(Axis(0), 0.0);

    let fold = linfa::Dataset::new(scaled.select(Axis(0), &train), y.select(Axis(0), &train));
    let model = svm.fit(&fold).map_err(Error::custom)?;
    let predicted: Array1<bool> = model.predict(&scaled.select(Axis(0), split.test()));
    let right = split.test().iter().zip(predicted).filter(|&(&row, predicted)| y[row] == predicted).count();
    Ok(right as f64 / split.test().len() as f64)
}
