//! From a CSV file with gaps and categories to a tested model: three families in one search.

use foldwise::prelude::*;
use serde::Deserialize;

#[derive(Clone, Deserialize)]
struct Penguin {
    species: String,
    island: String,
    bill_length_mm: Option<f64>,
    bill_depth_mm: Option<f64>,
    flipper_length_mm: Option<f64>,
    body_mass_g: Option<f64>,
    sex: Option<String>,
}

#[derive(Debug)]
enum Candidate {
    Knn { k: usize },
    Logistic { alpha: f64 },
    Tree { depth: usize },
}

fn main() -> Result<()> {
    // The file writes a gap as "NA"; `csv` reads an empty field as `None`.
    let file = include_str!("data/penguins.csv").replace(",NA", ",");
    let rows = csv::Reader::from_reader(file.as_bytes()).into_deserialize();
    let penguins: Vec<Penguin> = rows.collect::<Result<_, _>>().map_err(Error::custom)?;
    let data = Dataset::new(&penguins[..], penguins.iter().map(|p| p.species.clone()))?;

    let measurements = Columns::new()
        .numeric("bill length", |p: &Penguin| p.bill_length_mm)
        .numeric("bill depth", |p| p.bill_depth_mm)
        .numeric("flipper length", |p| p.flipper_length_mm)
        .numeric("body mass", |p| p.body_mass_g);
    let labels = Columns::new().categorical("island", |p: &Penguin| &p.island).categorical("sex", |p| &p.sex);
    let prepare = Join::new(
        Pipeline::new(measurements).then(Imputer::median()).then(StandardScaler::new()),
        Pipeline::new(labels).then(OneHotEncoder::new()),
    );

    let knn = [1, 5, 15].map(|k| Candidate::Knn { k });
    let logistic = [0.1, 1.0, 10.0].map(|alpha| Candidate::Logistic { alpha });
    let trees = [2, 4, 8].map(|depth| Candidate::Tree { depth });
    let build = |candidate: &Candidate| {
        Pipeline::new(prepare.clone()).then(match *candidate {
            Candidate::Knn { k } => KnnClassifier::new(k).boxed(),
            Candidate::Logistic { alpha } => LogisticRegression::new(alpha).boxed(),
            Candidate::Tree { depth } => TreeClassifier::new().max_depth(depth).boxed(),
        })
    };
    let search =
        GridSearch::new([knn, logistic, trees].into_iter().flatten(), build, StratifiedKFold::new(10), Accuracy);

    let (train, test) = train_test_split(data, HoldOut::new(0.2).stratified())?;
    let tuned = search.fit(&train)?;
    println!("{}\n\ncolumns: {}\n", tuned.table(), tuned.best_model().feature_names().unwrap_or_default().join(", "));

    let verdict = test.evaluate(&tuned)?;
    println!("{:?}: test accuracy {:.3}\n", tuned.best_params(), verdict.score(Accuracy)?);
    println!("{}", verdict.confusion_matrix());
    Ok(())
}
