//! How many will be out of work in the coming year? Random folds promise far more than a forecast can keep.
//!
//! The data is monthly, from the United States; `examples/data/README.md` gives its source.

use foldwise::ndarray::Array2;
use foldwise::prelude::*;

/// Each is at least a year, so every feature is known at an origin up to 12 months back.
const LAGS: [usize; 4] = [12, 18, 24, 36];

fn main() -> Result<()> {
    let mut file = csv::Reader::from_reader(include_str!("data/unemployment.csv").as_bytes());
    let months: Vec<(String, f64)> = file.deserialize().collect::<Result<_, _>>().map_err(Error::custom)?;
    let rows = 36..months.len();
    let x = Array2::from(rows.clone().map(|month| LAGS.map(|lag| months[month - lag].1)).collect::<Vec<_>>());
    let data = Dataset::new(x, rows.clone().map(|month| months[month].1))?;
    let data = data.with_times(rows.map(|month| month as i64))?;
    let model = KnnRegressor::new(3);

    let random = KFold::new(10).ignoring_time();
    println!("Random folds:    {}", cross_val_score(&model, &data, random, Mase::new(12))?);

    let rolling = TimeSeriesSplit::new(300).horizon(12).step(1);
    println!("Rolling origins: {}", cross_val_score(&model, &data, rolling, Mase::new(12))?);
    println!("A year before:   {}", cross_val_score(&SeasonalBaseline::new(12), &data, rolling, Mase::new(12))?);

    let last_value = cross_validate(&LastValueBaseline, &data, rolling)?;
    println!("The last value:  {}\n", last_value.fold_scores(Mase::new(12))?);
    println!("{}", last_value.by_horizon()?.scores(Mase::new(12))?);
    Ok(())
}
