//! The speed of forward selection, and the loss of ensembles on real data. `benches/choosing.py` runs it.

use std::time::Instant;

use foldwise::compose::Combinable;
use foldwise::prelude::*;

/// Prints the best of five times on one thread, and then the columns.
fn selection(file: &str) -> Result<()> {
    let table = Table::read_csv(file)?.regression("y")?;
    let data = Columns::numbers().fit(&table)?.transform_dataset(&table)?;
    let step = ForwardSelection::new(LinearRegression::new(), KFold::new(5).in_order(), Mse).keep(10);
    let time = |_| {
        let start = Instant::now();
        step.fit(&data).map(|_| start.elapsed())
    };
    let best = (0..5).map(time).collect::<Result<Vec<_>>>()?.into_iter().min().unwrap_or_default();
    println!("{} {:?}", best.as_secs_f64(), step.fit(&data)?.kept());
    Ok(())
}

/// Prints the nested loss of the best single member, which is an ensemble of one round, and then of the ensemble.
fn ensemble<Y: Combinable<Kind>, Kind>(
    data: &Dataset<Table, Y>,
    members: &[BoxedEstimator<foldwise::ndarray::Array2<f64>, Y>],
    loss: impl Scorer<Y>,
) -> Result<()> {
    for rounds in [1, 25] {
        let ensemble = Ensemble::new(members, KFold::new(5), &loss).rounds(rounds);
        let model = Pipeline::new(TableEncoder::new()).then(StandardScaler::new()).then(ensemble);
        println!("{}", cross_val_score(&model, data, KFold::new(5).repeats(2), &loss)?.mean());
    }
    Ok(())
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["selection", file] => selection(file),
        ["numbers", file] => {
            let tree = TreeRegressor::new().min_leaf_rows(10);
            let members =
                [Ridge::new(1.0).boxed(), KnnRegressor::new(5).boxed(), KnnRegressor::new(25).boxed(), tree.boxed()];
            ensemble(&Table::read_csv(file)?.regression("y")?, &members, Mse)
        }
        ["classes", file] => {
            let (logistic, tree) = (LogisticRegression::new(1.0), TreeClassifier::new().min_leaf_rows(10));
            let members =
                [logistic.boxed(), KnnClassifier::new(5).boxed(), KnnClassifier::new(25).boxed(), tree.boxed()];
            ensemble(&Table::read_csv(file)?.classification("y")?, &members, LogLoss)
        }
        _ => {
            println!("run `python benches/choosing.py`");
            Ok(())
        }
    }
}
