//! Draws every picture, into the folder given as the argument or else `target/plots`.

use std::path::PathBuf;

use foldwise::plot::{self, Picture};
use foldwise::{datasets, prelude::*};

fn main() -> Result<()> {
    let folder = std::env::args_os().nth(1).map_or_else(|| PathBuf::from("target/plots"), PathBuf::from);
    std::fs::create_dir_all(&folder).map_err(Error::custom)?;
    for (name, picture) in [splitting()?, tuning()?, classification()?, regression()?, dependent()?].concat() {
        let path = folder.join(name);
        picture.save(&path)?;
        println!("{}", path.display());
    }
    Ok(())
}

type Pictures = Vec<(&'static str, Picture)>;

fn splitting() -> Result<Pictures> {
    let days = Dataset::new(vec![(); 120], 0..120)?;
    Ok(vec![
        ("splits.svg", plot::splits(&TimeSeriesSplit::new(5).gap(4).split(&days)?)?),
        ("splits-shuffled.svg", plot::splits(&StratifiedKFold::new(5).split(&datasets::iris())?)?),
    ])
}

fn tuning() -> Result<Pictures> {
    let (data, folds) = (datasets::diabetes(), KFold::new(5));
    let tree = |&rows: &usize| TreeRegressor::new().min_leaf_rows(rows);
    let by_leaf = validation_curve([1, 2, 4, 8, 16, 32, 64, 128], tree, &data, folds, Rmse)?;
    let by_rows = learning_curve(&Ridge::new(1.0), &data, folds, Rmse)?;

    // There are fewer than 500 rows, so the last column fails.
    let search = GridSearch::new(
        grid![k = [1, 3, 10, 30, 100, 500], components = [1, 2, 4, 7, 10]],
        |p| Pipeline::new(StandardScaler::new()).then(Pca::new(p.components)).then(KnnRegressor::new(p.k)),
        KFold::new(5),
        Rmse,
    );
    let tuned = search.fit_without_refit(&data)?;

    let space = |draw: &mut Draw| (draw.log_integer("k", 1..=500), draw.integer("components", 1..=10));
    let build = |&(k, components): &(usize, usize)| {
        Pipeline::new(StandardScaler::new()).then(Pca::new(components)).then(KnnRegressor::new(k))
    };
    let adaptive = BayesSearch::new(25, space, build, folds, Rmse).fit_without_refit(&data)?;
    Ok(vec![
        ("best-so-far.svg", plot::best_so_far(&adaptive)?),
        ("setting-scores.svg", plot::setting_scores(&adaptive, "k", |p| Some(p.0))?),
        ("validation-curve.svg", plot::validation_curve(&by_leaf, "least rows in a leaf")?),
        ("learning-curve.svg", plot::learning_curve(&by_rows)?),
        ("heat-map.svg", plot::heat_map(&tuned, ["k", "components"], |p| (p.k, p.components))?),
    ])
}

fn classification() -> Result<Pictures> {
    let (data, folds, class) = (datasets::breast_cancer(), StratifiedKFold::new(5), &"malignant");
    let knn = cross_validate(&KnnClassifier::new(25), &data, folds)?;
    let tree = cross_validate(&TreeClassifier::new().max_depth(2), &data, folds)?;
    let roc = [("k-NN", &knn.roc_curves(class)?), ("tree", &tree.roc_curves(class)?)];
    let recall = [("k-NN", &knn.precision_recall_curves(class)?), ("tree", &tree.precision_recall_curves(class)?)];
    let flowers = cross_validate(&TreeClassifier::new().max_depth(2), &datasets::iris(), folds)?;
    Ok(vec![
        ("roc.svg", plot::roc(roc)?),
        ("precision-recall.svg", plot::precision_recall(recall)?),
        ("confusion-matrix.svg", plot::confusion_matrix(&flowers.confusion_matrix())?),
    ])
}

fn regression() -> Result<Pictures> {
    let (data, folds) = (datasets::diabetes(), KFold::new(10));
    let ridge = cross_validate(&Ridge::new(1.0), &data, folds)?;
    let tree = cross_val_score(&TreeRegressor::new().max_depth(3), &data, folds, Rmse)?;
    let mean = cross_val_score(&MeanBaseline, &data, folds, Rmse)?;
    let models = [("ridge", &ridge.fold_scores(Rmse)?), ("tree", &tree), ("baseline", &mean)];
    Ok(vec![
        ("fold-scores.svg", plot::fold_scores(models)?),
        ("predicted-vs-actual.svg", plot::predicted_vs_actual(&ridge)?),
        ("residuals.svg", plot::residuals(&ridge)?),
        ("normal-qq.svg", plot::normal_qq(&ridge)?),
    ])
}

fn dependent() -> Result<Pictures> {
    let mut file = csv::Reader::from_reader(include_str!("data/ames.csv").as_bytes());
    let sales: Vec<[f64; 4]> = file.deserialize().collect::<Result<_, _>>().map_err(Error::custom)?;
    let places: Vec<_> = sales.iter().map(|&[longitude, latitude, ..]| [longitude, latitude]).collect();
    let houses = Dataset::new(vec![(); sales.len()], sales.iter().map(|[.., price]| price.log10()))?;
    let regions = SpatialKFold::new(5, &places).longitude_latitude().buffer(0.5).split(&houses)?;
    let sizes = sales.iter().map(|[_, _, area, _]| (area / 500.0) as u32 * 500);
    let by_size = cross_validate(&MeanBaseline, &houses, KFold::new(5))?.by(sizes)?.scores(Mae)?;

    let waves =
        Dataset::new(vec![(); 120], (0..120).map(f64::from).map(|month| (month / 1.91).sin() + month.powi(2).sin()))?;
    let rolling = TimeSeriesSplit::new(80).horizon(12).step(1);
    let last = cross_validate(&LastValueBaseline, &waves, rolling)?.by_horizon()?.scores(Mase::new(12))?;
    let seasonal = cross_validate(&SeasonalBaseline::new(12), &waves, rolling)?.by_horizon()?.scores(Mase::new(12))?;
    Ok(vec![
        ("fold-map.svg", plot::fold_map(&regions, &places)?),
        ("split-map.svg", plot::split_map(&regions, 0, &places)?),
        ("subgroups.svg", plot::subgroups(&by_size)?),
        ("horizons.svg", plot::horizons([("last value", &last), ("a year before", &seasonal)])?),
    ])
}
