//! foldwise's side of `benches/random_jobs.py`, which runs this as `random_jobs FOLDER JOB`, with the job in JSON.
//! It prints the score and the best time, and leaves the splits in the folder.

#[path = "../workloads/floats.rs"]
mod floats;

use std::path::Path;
use std::time::Instant;

use foldwise::ndarray::Array2;
use foldwise::prelude::*;

type Failure = Box<dyn std::error::Error>;
type Step<F, Y> = Option<BoxedStep<Array2<F>, Y, Array2<F>>>;
type Boxed<F, Y> = BoxedEstimator<Array2<F>, Y>;

#[derive(serde::Deserialize)]
struct Job {
    is_f32: bool,
    is_classification: bool,
    /// The last so many columns are codes.
    fields: usize,
    imputer: String,
    scaler: String,
    reducer: String,
    kept: usize,
    model: String,
    splitter: String,
}

/// What differs between numbers and classes.
trait Task: Clone + PartialEq + Send + Sync + 'static {
    fn of(value: f64) -> Self;
    fn select<F: Real>(columns: usize) -> Step<F, Self>;
    fn model<F: Real>(name: &str) -> Boxed<F, Self>;
    fn stratified<F: Real>() -> Box<dyn Splitter<Array2<F>, Self>>;
    fn scorer() -> impl Scorer<Self>;
}

impl Task for f64 {
    fn of(value: f64) -> Self {
        value
    }

    fn select<F: Real>(columns: usize) -> Step<F, Self> {
        Some(SelectKBest::regression(columns).boxed_step())
    }

    fn model<F: Real>(name: &str) -> Boxed<F, Self> {
        match name {
            "least squares" => LinearRegression::new().boxed(),
            "ridge" => Ridge::new(1.0).boxed(),
            "lasso" => Lasso::new(0.02).boxed(),
            "k-NN" => KnnRegressor::new(5).boxed(),
            "tree" => TreeRegressor::new().min_leaf_rows(5).boxed(),
            _ => ForestRegressor::new(20).min_leaf_rows(5).columns_per_split(2).boxed(),
        }
    }

    fn stratified<F: Real>() -> Box<dyn Splitter<Array2<F>, Self>> {
        Box::new(StratifiedKFold::new(5).by_quantiles(4))
    }

    fn scorer() -> impl Scorer<Self> {
        Mse
    }
}

impl Task for u32 {
    fn of(value: f64) -> Self {
        value as u32
    }

    fn select<F: Real>(columns: usize) -> Step<F, Self> {
        Some(SelectKBest::anova(columns).boxed_step())
    }

    fn model<F: Real>(name: &str) -> Boxed<F, Self> {
        match name {
            "logistic" => LogisticRegression::new(1.0).boxed(),
            "k-NN" => KnnClassifier::new(5).boxed(),
            "tree" => TreeClassifier::new().min_leaf_rows(5).boxed(),
            _ => ForestClassifier::new(20).min_leaf_rows(5).columns_per_split(2).boxed(),
        }
    }

    fn stratified<F: Real>() -> Box<dyn Splitter<Array2<F>, Self>> {
        Box::new(StratifiedKFold::new(5))
    }

    fn scorer() -> impl Scorer<Self> {
        Accuracy
    }
}

/// The steps after any join, and the model.
fn rest<F: Real, Y: Task>(job: &Job) -> Boxed<F, Y> {
    let reducer = match &*job.reducer {
        "PCA" => Some(Pca::new(job.kept).boxed_step()),
        "k best" => Y::select(job.kept),
        "squares" => Some(PolynomialFeatures::new(2).boxed_step()),
        _ => None,
    };
    Pipeline::new(reducer).then(Y::model(&job.model)).boxed()
}

fn pipeline<F: Real, Y: Task>(job: &Job, columns: usize) -> Boxed<F, Y> {
    let imputer = [("mean", Imputer::mean()), ("median", Imputer::median())].into_iter().find(|it| it.0 == job.imputer);
    let scaler: Step<F, Y> = match &*job.scaler {
        "standard" => Some(StandardScaler::new().boxed_step()),
        "min-max" => Some(MinMaxScaler::new().boxed_step()),
        "robust" => Some(RobustScaler::new().boxed_step()),
        _ => None,
    };
    let (numbers, first_field) = (Pipeline::new(imputer.map(|it| it.1)).then(scaler), columns - job.fields);
    if job.fields == 0 {
        return Pipeline::new(numbers).then(rest(job)).boxed();
    }
    let fields = Pipeline::new(Columns::at(first_field..columns)).then(OneHotEncoder::new());
    Pipeline::new(Join::new(Pipeline::new(Columns::at(0..first_field)).then(numbers), fields)).then(rest(job)).boxed()
}

fn run<F: Real, Y: Task>(job: &Job, folder: &Path) -> Result<(), Failure> {
    let (x, y) = (floats::read(&folder.join("x"))?, floats::read(&folder.join("y"))?);
    let (rows, columns) = (y.len(), x.len() / y.len());
    let x = Array2::from_shape_vec((rows, columns), x.into_iter().map(F::narrow).collect())?;
    let mut data = Dataset::new(x, y.into_iter().map(Y::of))?;
    let splitter: Box<dyn Splitter<Array2<F>, Y>> = match &*job.splitter {
        "stratified" => Y::stratified(),
        "grouped" => {
            data = data.with_groups((0..rows).map(|row| row / 5))?;
            Box::new(KFold::new(5))
        }
        "hold-outs" => Box::new(HoldOut::new(0.25).repeats(3)),
        "time series" => Box::new(TimeSeriesSplit::new(5)),
        "leave-one-out" => Box::new(LeaveOneOut),
        _ => Box::new(KFold::new(10)),
    };
    let (model, start, mut seconds) = (pipeline::<F, Y>(job, columns), Instant::now(), f64::MAX);
    let score = loop {
        let this = Instant::now();
        let score = cross_val_score(&model, &data, &splitter, Y::scorer())?.mean();
        seconds = seconds.min(this.elapsed().as_secs_f64());
        if start.elapsed().as_secs_f64() > 0.1 {
            break score;
        }
    };
    println!("{}", serde_json::json!({ "score": score, "seconds": seconds }));

    // A row of the file for each split: 1 for a training row, and 2 for a test row.
    let splits = splitter.split(&data)?;
    let mut sides = vec![0.0; splits.len() * rows];
    for (split, sides) in splits.iter().zip(sides.chunks_mut(rows)) {
        split.train().for_each(|row| sides[row] = 1.0);
        split.test().iter().for_each(|&row| sides[row] = 2.0);
    }
    Ok(floats::write(&folder.join("sides"), &sides)?)
}

fn main() -> Result<(), Failure> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [folder, job] = &arguments[..] else {
        println!("run these jobs with `python3 benches/random_jobs.py`");
        return Ok(());
    };
    let job: Job = serde_json::from_str(job)?;
    let run = match (job.is_f32, job.is_classification) {
        (false, false) => run::<f64, f64>,
        (false, true) => run::<f64, u32>,
        (true, false) => run::<f32, f64>,
        (true, true) => run::<f32, u32>,
    };
    run(&job, Path::new(folder))
}
