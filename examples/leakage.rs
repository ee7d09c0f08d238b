//! Selecting features on pure noise, the wrong way and the right way.
//!
//! The classes are coin flips, so no model can beat 0.5 on new rows. Columns picked before
//! splitting have seen the held-out classes, and cross-validation would report a skill that is
//! not there, so it is refused.

use foldwise::ndarray::Array2;
use foldwise::prelude::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const ROWS: usize = 50;
const COLUMNS: usize = 5000;
const SEEDS: u32 = 20;

fn noise(seed: u32) -> Result<Dataset<Array2<f64>, bool>> {
    let mut random = ChaCha8Rng::seed_from_u64(seed.into());
    let mut uniform = || f64::from(random.next_u32()) / f64::from(u32::MAX);
    let x = Array2::from_shape_simple_fn((ROWS, COLUMNS), &mut uniform);
    Dataset::new(x, (0..ROWS).map(|_| uniform() < 0.5))
}

fn main() -> Result<()> {
    let (select, nearest, folds) = (SelectKBest::anova(100), KnnClassifier::new(1), StratifiedKFold::new(5));
    let pipeline = Pipeline::new(select).then(KnnClassifier::new(1));

    let (mut wrong, mut right) = (0.0, 0.0);
    for seed in 0..SEEDS {
        let data = noise(seed)?;

        // Wrong: every row helps to pick the columns, and only the model is cross-validated.
        let (_, picked) = select.fit_transform(&data)?;
        if let (0, Err(refusal)) = (seed, cross_val_score(&nearest, &picked, folds, Accuracy)) {
            println!("Refused: {refusal}\n");
        }
        // A data set built anew hides where its features came from, and shows what was refused.
        let picked = Dataset::new(picked.x(), picked.y().to_vec())?;
        wrong += cross_val_score(&nearest, &picked, folds, Accuracy)?.mean();

        // Right: each fold picks its own columns, from its training rows.
        right += cross_val_score(&pipeline, &data, folds, Accuracy)?.mean();
    }

    println!("1-NN on the best 100 of {COLUMNS} noise columns; mean accuracy over {SEEDS} data sets of {ROWS} rows");
    println!("  selected before splitting  {:.3}", wrong / f64::from(SEEDS));
    println!("  selected inside each fold  {:.3}", right / f64::from(SEEDS));
    Ok(())
}
