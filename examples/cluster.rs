//! One program, on threads or on any number of MPI ranks, with the same output.
//!
//! ```sh
//! cargo run --release --example cluster
//! cargo build --release --example cluster --features mpi
//! mpirun -n 3 --bind-to none target/release/examples/cluster [CHECKPOINT]
//! ```

use foldwise::prelude::*;

fn main() -> Result<()> {
    let data = foldwise::datasets::breast_cancer();

    #[cfg(feature = "mpi")]
    let cluster = Cluster::join()?;
    #[cfg(feature = "mpi")]
    let (data, prints) = (cluster.share(data)?, cluster.rank() == 0);
    #[cfg(not(feature = "mpi"))]
    let prints = true;

    let search = GridSearch::new(
        grid![distance = [Distance::Euclidean, Distance::Manhattan], k = [1, 5, 15, 600]],
        |p| Pipeline::new(StandardScaler::new()).then(KnnClassifier::new(p.k).distance(p.distance)),
        StratifiedKFold::new(5),
        Accuracy,
    );
    let nested = cross_val_score(&search, &data, StratifiedKFold::new(4), Accuracy)?;
    let tuned = match std::env::args().nth(1) {
        Some(path) => search.checkpoint(path).fit(&data)?,
        None => search.fit(&data)?,
    };

    // Every rank has the results; one prints them.
    if prints {
        println!("{}\n", tuned.table());
        println!("The winner's folds, in full: {:?}", tuned.best_scores().values());
        println!("Nested: {nested}, from {:?}", nested.values());
    }
    Ok(())
}
