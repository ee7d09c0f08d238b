//! The fold loop beside the loop that people write by hand, with a model that does next to nothing.

#![allow(missing_docs, reason = "criterion's macros make undocumented functions")]

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use foldwise::ndarray::{Array2, Axis};
use foldwise::prelude::*;

type Table = Dataset<Array2<f64>, f64>;

fn by_hand(data: &Table, folds: usize) -> Result<f64> {
    let mut total = 0.0;
    for split in &KFold::new(folds).split(data)? {
        let side = |rows: &[usize]| Dataset::new(data.x().select(Axis(0), rows), rows.iter().map(|&row| data.y()[row]));
        let (train, test) = (side(&split.train().collect::<Vec<_>>())?, side(split.test())?);
        total += Mse.compute(test.y(), &MeanBaseline.fit(&train)?.predict(test.x())?.to_vec())?;
    }
    Ok(total / folds as f64)
}

fn fold_loop(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("fold loop");
    group.sample_size(10);
    for (rows, folds) in [(150, 10), (1_000, 1_000), (100_000, 10)] {
        let x = Array2::from_shape_fn((rows, 20), |(row, column)| ((row * 20 + column) as f64).sin());
        let data = Dataset::new(x, (0..rows).map(|row| (row as f64).cos())).unwrap();
        let size = format!("{rows} rows, {folds} folds");
        group.bench_function(BenchmarkId::new("cross_val_score", &size), |bencher| {
            bencher.iter(|| cross_val_score(&MeanBaseline, &data, KFold::new(folds), Mse).unwrap());
        });
        group.bench_function(BenchmarkId::new("by hand", &size), |bencher| {
            bencher.iter(|| by_hand(&data, folds).unwrap())
        });
    }
    group.finish();
}

criterion_group!(benches, fold_loop);
criterion_main!(benches);
