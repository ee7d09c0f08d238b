//! Alone, it times `BayesSearch`'s proposals. With `serve`, it runs the searches that benches/bayes.py asks for.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;
use serde_json::{Value, json};

const FOLDS: usize = 10;

type Data = Dataset<Array2<f64>, f64>;

#[derive(Debug)]
struct Params {
    scaler: &'static str,
    columns: usize,
    components: Option<usize>,
    model: Family,
}

#[derive(Debug)]
enum Family {
    Ridge { degree: usize, alpha: f64 },
    Knn { k: usize, weighting: &'static str, distance: &'static str },
    Tree { depth: usize, leaf_rows: usize },
}

/// benches/bayes.py has the same space, and `start_from` refuses any value of its that is not in this one.
fn space(draw: &mut Draw, width: usize) -> Params {
    let columns = draw.integer("columns", 1..=width);
    Params {
        scaler: draw.choice("scaler", ["standard", "robust", "range"]),
        columns,
        components: (draw.choice("pca", ["no", "yes"]) == "yes")
            .then(|| (draw.uniform("components", 0.1, 1.0) * columns as f64).ceil() as usize),
        model: match draw.choice("family", ["ridge", "knn", "tree"]) {
            "ridge" => {
                Family::Ridge { degree: draw.integer("degree", 1..=2), alpha: draw.log_uniform("alpha", 1e-4, 1e4) }
            }
            "knn" => Family::Knn {
                k: draw.log_integer("k", 1..=100),
                weighting: draw.choice("weighting", ["uniform", "distance"]),
                distance: draw.choice("distance", ["euclidean", "manhattan"]),
            },
            _ => {
                Family::Tree { depth: draw.integer("depth", 1..=12), leaf_rows: draw.log_integer("leaf_rows", 1..=50) }
            }
        },
    }
}

fn build(p: &Params) -> impl Estimator<Array2<f64>, f64, Model: Send> + use<> {
    let scaler = match p.scaler {
        "standard" => StandardScaler::new().boxed_step(),
        "robust" => RobustScaler::new().boxed_step(),
        _ => MinMaxScaler::new().boxed_step(),
    };
    let model = match p.model {
        Family::Ridge { degree, alpha } => {
            Pipeline::new(PolynomialFeatures::new(degree)).then(Ridge::new(alpha)).boxed()
        }
        Family::Knn { k, weighting, distance } => KnnRegressor::new(k)
            .weighting(if weighting == "uniform" { Weighting::Uniform } else { Weighting::Distance })
            .distance(if distance == "euclidean" { Distance::Euclidean } else { Distance::Manhattan })
            .boxed(),
        Family::Tree { depth, leaf_rows } => TreeRegressor::new().max_depth(depth).min_leaf_rows(leaf_rows).boxed(),
    };
    Pipeline::new(scaler).then(SelectKBest::regression(p.columns)).then(p.components.map(Pca::new)).then(model)
}

/// Prints as JSON does, which for numbers and plain words is as `Debug` does.
struct Plain<'a>(&'a Value);

impl fmt::Debug for Plain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}

#[derive(serde::Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    /// The rows to search on and those to test on, each with its target last.
    Load([Vec<Vec<f64>>; 2]),
    Score(BTreeMap<String, Value>),
    Search {
        method: String,
        fits: usize,
        seed: u64,
    },
}

fn dataset(rows: &[Vec<f64>]) -> Result<Data> {
    let width = rows[0].len() - 1;
    Dataset::new(Array2::from_shape_fn((rows.len(), width), |(i, j)| rows[i][j]), rows.iter().map(|row| row[width]))
}

fn answer(request: &Request, train: &Data, test: &Data) -> Result<Value> {
    let width = train.x().ncols();
    let of = |trials| BayesSearch::new(trials, move |draw| space(draw, width), build, KFold::new(FOLDS), Rmse).jobs(1);
    let (search, most_fits) = match request {
        Request::Load(_) => return Ok(Value::Null),
        Request::Score(values) => {
            let values: Vec<_> = values.iter().map(|(name, value)| (name.as_str(), Plain(value))).collect();
            (of(1).start_from(&Vec::from_iter(values.iter().map(|(name, value)| (*name, value as _)))), FOLDS)
        }
        Request::Search { method, fits, seed } => match method.as_str() {
            "random" => (of(fits / FOLDS).seed(*seed).random(), *fits),
            "racing" => (of(*fits).seed(*seed).racing(), *fits),
            _ => (of(fits / FOLDS).seed(*seed), *fits),
        },
    };
    let (fits, handle) = (Arc::new(AtomicUsize::new(0)), CancelHandle::new());
    let (counter, canceller) = (fits.clone(), handle.clone());
    let search = search.cancel_with(&handle).observe(move |fit| {
        if !fit.is_refit && counter.fetch_add(1, Relaxed) + 1 == most_fits {
            canceller.cancel();
        }
    });
    let tuned = search.fit(train)?;
    let errors = tuned.predict(test.x())? - Array1::from(test.y().to_vec());
    let test_rmse = (errors.dot(&errors) / errors.len() as f64).sqrt();
    Ok(
        json!({"cv": tuned.best_scores().mean(), "test": test_rmse, "fits": fits.load(Relaxed), "trials": tuned.candidates().len()}),
    )
}

fn serve() -> Result<()> {
    let mut sides = None;
    for line in std::io::stdin().lines() {
        let request = serde_json::from_str(&line.map_err(Error::custom)?).map_err(Error::custom)?;
        if let Request::Load([train, test]) = &request {
            sides = Some((dataset(train)?, dataset(test)?));
        }
        let (train, test) = sides.as_ref().expect("the data comes first");
        println!("{}", answer(&request, train, test)?);
    }
    Ok(())
}

/// The median time from one candidate to the next, after this many others, with fits that cost nothing.
fn proposal_milliseconds(earlier: usize) -> Result<f64> {
    const TIMED: usize = 21;
    let names = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];
    let times = Mutex::new(Vec::new());
    let build = |p: &[f64; 10]| {
        times.lock().unwrap().push(Instant::now());
        let loss: f64 = p.iter().zip(1..).map(|(x, weight)| (x - 0.3).powi(2) * f64::from(weight)).sum();
        FnEstimator::new(move |_: &Dataset<Vec<()>, f64>| Ok(loss), |&loss, x| Ok(Array1::from_elem(x.len(), loss)))
    };
    let space = |draw: &mut Draw| names.map(|name| draw.uniform(name, 0.0, 1.0));
    let of = |trials| BayesSearch::new(trials, space, build, HoldOut::new(0.5), Mae).jobs(1);
    let data = Dataset::new(vec![(); 2], [0.0; 2])?;
    let mut search = of(earlier + TIMED);
    for p in of(earlier).random().fit_without_refit(&data)?.candidates() {
        search = search.start_from(&Vec::from_iter(names.iter().zip(p).map(|(name, value)| (*name, value as _))));
    }
    search.fit_without_refit(&data)?;
    let times = times.lock().unwrap();
    let mut gaps: Vec<_> = times.windows(2).rev().take(TIMED).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort();
    Ok(gaps[TIMED / 2].as_secs_f64() * 1e3)
}

fn main() -> Result<()> {
    if std::env::args().any(|argument| argument == "serve") {
        return serve();
    }
    for earlier in [100, 2000] {
        println!("a proposal after {earlier} trials of 10 settings: {:.1} ms", proposal_milliseconds(earlier)?);
    }
    Ok(())
}
