//! What is a house worth in a part of town with no sales on record? Random folds answer another question.
//!
//! The data is 2,930 sales in Ames, Iowa; `examples/data/README.md` gives its source.

use foldwise::ndarray::Array2;
use foldwise::prelude::*;

fn main() -> Result<()> {
    let mut file = csv::Reader::from_reader(include_str!("data/ames.csv").as_bytes());
    let sales: Vec<[f64; 4]> = file.deserialize().collect::<Result<_, _>>().map_err(Error::custom)?;
    let x: Vec<_> = sales.iter().map(|&[longitude, latitude, area, _]| [longitude, latitude, area.ln()]).collect();
    let data = Dataset::new(Array2::from(x), sales.iter().map(|[.., price]| price.log10()))?;
    let model = |&k: &usize| Pipeline::new(StandardScaler::new()).then(KnnRegressor::new(k));

    // Each search is nested in folds of its own kind. The coordinates follow the rows inside.
    let random = KFold::new(5);
    let search = GridSearch::new([5, 20, 80], model, random, Rmse);
    println!("Random folds:          {}", cross_val_score(&search, &data, random, Rmse)?);

    let places = sales.iter().map(|&[longitude, latitude, ..]| [longitude, latitude]);
    let regions = SpatialKFold::new(5, places).longitude_latitude().buffer(0.5);
    let search = GridSearch::new([5, 20, 80], model, &regions, Rmse);
    let held_out = cross_validate(&search, &data, &regions)?;
    println!("Regions, 500 m buffer: {}", held_out.fold_scores(Rmse)?);
    Ok(())
}
