//! Do the last two days' returns predict whether the market rises? Three ways to ask.
//!
//! The data is the S&P 500 from 2001 to 2005; `examples/data/README.md` gives its source.

use foldwise::ndarray::Array2;
use foldwise::prelude::*;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Day {
    year: i64,
    lag1: f64,
    lag2: f64,
    direction: String,
}

fn main() -> Result<()> {
    let mut file = csv::Reader::from_reader(include_str!("data/smarket.csv").as_bytes());
    let days: Vec<Day> = file.deserialize().collect::<Result<_, _>>().map_err(Error::custom)?;
    let x = Array2::from(days.iter().map(|day| [day.lag1, day.lag2]).collect::<Vec<_>>());
    let data = Dataset::new(x, days.iter().map(|day| day.direction.as_str()))?;
    let data = data.with_times(days.iter().map(|day| day.year))?;
    let model = LogisticRegression::new(0.0);

    let days_of_2005 = days.iter().filter(|day| day.year == 2005).count();
    let by_year = cross_validate(&model, &data, HoldOut::latest_rows(days_of_2005))?;
    println!("Trained on 2001 to 2004, tested on 2005: accuracy {:.3}", by_year.score(Accuracy)?);
    println!("{}\n", by_year.confusion_matrix());

    // These two train on days that follow their test days. The data has times, so they must say so.
    let folds = KFold::new(5).repeats(10).ignoring_time();
    println!("5-fold, repeated 10 times: {}", cross_val_score(&model, &data, folds, Accuracy)?);
    let one_out = cross_validate(&model, &data, LeaveOneOut::new().ignoring_time())?;
    println!("Leave-one-out: accuracy {:.3}", one_out.score(Accuracy)?);

    println!("Always guessing \"Up\": {}", cross_val_score(&MostFrequentBaseline, &data, folds, Accuracy)?);
    Ok(())
}
