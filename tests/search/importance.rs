use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;

use crate::common::{Noise, assert_close, assert_error, column};
use crate::fixtures::Log;

/// A model that is given, not learned.
#[derive(Clone)]
struct Formula<X>(fn(&X) -> Array1<f64>);

impl<X: Clone> Estimator<X, f64> for Formula<X> {
    type Model = Self;

    fn fit(&self, _train: &Dataset<X, f64>) -> Result<Self> {
        Ok(self.clone())
    }
}

impl<X> Model<X, f64> for Formula<X> {
    fn predict(&self, x: &X) -> Result<Array1<f64>> {
        Ok((self.0)(x))
    }
}

const LINE: Formula<Array2<f64>> = Formula(|x| &x.column(0) + 3.0 * &x.column(2));

fn line_data() -> Result<Dataset<Array2<f64>, f64>> {
    let x = Noise(3).matrix(600, 3);
    Dataset::new(&x, LINE.predict(&x)?)?.with_column_names(["weak", "unused", "strong"])
}

#[test]
fn shuffling_a_column_costs_twice_the_variance_that_it_explains() -> Result<()> {
    let (log, data) = (Log::default(), line_data()?);
    let importances = permutation_importance(&log.watch(LINE), &data, KFold::new(3), Mse)?;
    assert_eq!(log.take().len(), 3);
    for (name, index, slope) in [("weak", 0, 1.0), ("strong", 2, 3.0)] {
        let expected = 2.0 * slope * slope * data.x().column(index).var(0.0);
        assert!((importances.of(name).unwrap().mean() / expected - 1.0).abs() < 0.06, "{importances}");
    }
    assert_eq!((importances.baseline, &importances.features[1].values), (0.0, &vec![0.0; 3]));
    let printed = importances.to_string();
    let names: Vec<_> = printed.lines().skip(1).filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names, ["strong", "weak", "unused"]);
    Ok(())
}

#[test]
fn importance_is_positive_for_a_gain_too_and_follows_the_seed_not_the_threads() -> Result<()> {
    let data = line_data()?;
    let run = |seed, jobs| PermutationImportance::new(R2).repeats(2).seed(seed).jobs(jobs).run_fitted(&LINE, &data);
    assert!(run(1, 1)?.features[2].mean() > 1.5);
    assert_eq!(run(1, 1)?, run(1, 3)?);
    assert_ne!(run(1, 1)?, run(2, 1)?);
    Ok(())
}

#[test]
fn a_trait_of_the_site_counts_when_one_site_is_left_out_at_a_time() -> Result<()> {
    let x = Array2::from_shape_fn((60, 3), |(row, column)| if column == 2 { (row / 10) as f64 } else { 0.0 });
    let data = Dataset::new(&x, LINE.predict(&x)?)?.with_groups((0..60).map(|row| row / 10))?;
    // Shuffling costs twice the variance of y, which is 9 × 35 / 12. R² is undefined within a site, and is pooled.
    for (scorer, expected) in [(&Mse as &dyn Scorer<f64>, 52.5), (&R2, 2.0)] {
        let importances = PermutationImportance::new(scorer).repeats(40).run(&LINE, &data, LeaveOneOut)?;
        assert_eq!(importances.ranked()[0].name, "column 2");
        assert_close([&importances.features[2].mean()], [&expected], 0.05);
    }
    Ok(())
}

#[test]
fn a_row_lends_its_value_as_often_as_its_weight_says() -> Result<()> {
    let first = Formula(|x: &Array2<f64>| x.column(0).to_owned());
    let data = Dataset::new(column([0.0, 1.0, 10.0]), [0.0, 1.0, 10.0])?.with_weights([9.0, 9.0, 1.0])?;
    // Twice the weighted variance. The standard error over 4,000 shuffles is about 0.2.
    let importances = PermutationImportance::new(Mse).repeats(4000).run_fitted(&first, &data)?;
    assert_close([&importances.features[0].mean()], [&(180.0 / 19.0)], 0.07);

    let values = [1.0, 1.0, 1.0, 5.0, 5.0, 5.0];
    let weighted = Dataset::new(column(values), values)?.with_weights([1.0, 2.0, 1.0, 0.0, 0.0, 0.0])?;
    assert_eq!(PermutationImportance::new(Mse).run_fitted(&first, &weighted)?.of("column 0").unwrap().mean(), 0.0);
    Ok(())
}

#[test]
fn fields_of_structs_have_the_importance_of_the_same_columns() -> Result<()> {
    let data = line_data()?;
    let records: Vec<(f64, f64)> = data.x().rows().into_iter().map(|row| (row[0], row[2])).collect();
    let line = Formula(|rows: &Vec<(f64, f64)>| rows.iter().map(|row| row.0 + 3.0 * row.1).collect());
    let fields = FieldSet::<(f64, f64)>::new().field("strong", |row| &mut row.1);
    let of_fields =
        PermutationImportance::new(Mae).features(fields).run(&line, &data.with_x(records)?, KFold::new(2))?;
    assert_eq!(of_fields.features[0], permutation_importance(&LINE, &data, KFold::new(2), Mae)?.features[2]);
    Ok(())
}

#[test]
fn what_cannot_be_shuffled_is_refused() -> Result<()> {
    let data = line_data()?;
    let repeated = |repeats| PermutationImportance::new(Mse).repeats(repeats).run_fitted(&LINE, &data);
    assert_error(repeated(0), ErrorKind::InvalidSetting, &["repeats = 0"]);
    assert_error(repeated(usize::MAX), ErrorKind::TooLarge, &["fewer repeats"]);
    let no_columns = data.with_x(Array2::<f64>::zeros((600, 0)))?;
    assert_error(permutation_importance(&LINE, &no_columns, KFold::new(2), Mse), ErrorKind::InvalidData, &[]);
    Ok(())
}

#[test]
fn two_rows_are_enough_and_half_of_their_shuffles_swap_them() -> Result<()> {
    let first = Formula(|x: &Array2<f64>| x.column(0).to_owned());
    let data = Dataset::new(column([0.0, 1.0, 9.0]), [0.0, 1.0, 9.0])?;
    let run = |weights: [f64; 3]| {
        PermutationImportance::new(Mse).repeats(400).run_fitted(&first, &data.clone().with_weights(weights)?)
    };
    // Each of the two rows costs 1 half of the time. Over 400 tosses the mean has a standard error under 0.025.
    let importance = &run([1.0, 1.0, 0.0])?.features[0];
    assert!((importance.mean() - 0.5).abs() < 0.1, "{importance:?}");
    assert_error(run([1.0, 0.0, 0.0]), ErrorKind::InvalidSetting, &["at least 2 held-out rows, not 1"]);
    Ok(())
}
