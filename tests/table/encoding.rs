use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use foldwise::ndarray::{Array2, array};
use foldwise::prelude::*;

use crate::assert_refused;
use crate::common::{Noise, assert_close};

fn flats() -> Table {
    Table::new([
        ("town", Column::categories_with_gaps([Some("Ely"), None, Some("Bath"), Some("Ely")])),
        ("area", Column::numbers([Some(1.0), None, Some(3.0), Some(7.0)])),
        ("sold", Column::parse(["2023-12-31", "2024-01-01 18:00", "NA", "2024-03-05"].map(Some)).unwrap()),
        ("price", Column::numbers([160, 380, 230, 420])),
    ])
    .unwrap()
}

fn one(name: &str, texts: &[&str]) -> Table {
    Table::new([(name, Column::categories(texts))]).unwrap()
}

/// Noise, with a column of many categories and one of few.
fn shops() -> Dataset<Table, f64> {
    let mut noise = Noise(5);
    let table = Table::new([
        ("street", Column::categories((0..200).map(|_| noise.below(90).to_string()))),
        ("kind", Column::categories((0..200).map(|_| ["bar", "inn", "spa"][noise.below(3)]))),
        ("size", Column::numbers((0..200).map(|row| (row % 7 > 0).then(|| noise.normal())))),
        ("rent", Column::numbers((0..200).map(|_| noise.normal()))),
    ]);
    table.and_then(|table| table.regression("rent")).unwrap()
}

#[cfg(feature = "csv")]
#[test]
fn scores_equal_those_of_scikit_learn() -> Result<()> {
    let reference: std::collections::BTreeMap<String, Vec<f64>> = crate::common::reference("table");
    let penguins = Table::read_csv("examples/data/penguins.csv")?.without_gaps_in(["body_mass_g"])?;
    let model = Pipeline::new(TableEncoder::new()).then(Ridge::new(1.0));
    let scores = cross_val_score(&model, &penguins.regression("body_mass_g")?, KFold::new(5).in_order(), R2)?;
    assert_close(scores.values(), &reference["ridge_r2"], 1e-9);
    Ok(())
}

#[test]
fn each_kind_of_column_gets_its_step() -> Result<()> {
    let data = flats().regression("price")?;
    let unscaled = TableEncoder::new().times(Pipeline::new(CalendarParts::new()).then(Imputer::constant(0.0)));
    let (_, output) = unscaled.fit_transform(&data)?;
    let names = "area|sold year|sold month|sold day|sold weekday|sold hour|town=None|town=Bath|town=Ely";
    assert_eq!(output.column_names().unwrap().join("|"), names);
    // With the median the areas are 1, 3, 3 and 7: mean 3.5, variance 4.75.
    let area = |value: f64| (value - 3.5) / 4.75f64.sqrt();
    let expected = array![
        [area(1.0), 2023.0, 12.0, 31.0, 7.0, 0.0, 0.0, 0.0, 1.0],
        [area(3.0), 2024.0, 1.0, 1.0, 1.0, 18.0, 1.0, 0.0, 0.0],
        [area(3.0), 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0],
        [area(7.0), 2024.0, 3.0, 5.0, 2.0, 0.0, 0.0, 0.0, 1.0],
    ];
    assert_close(output.x(), &expected, 1e-15);
    Ok(())
}

#[test]
fn at_prediction_columns_are_found_by_name() -> Result<()> {
    let data = flats().regression("price")?;
    let model = Pipeline::new(TableEncoder::new()).then(Ridge::new(1.0)).fit(&data)?;
    let mut reversed: Vec<_> = flats().columns().map(|(name, column)| (name.to_owned(), column.clone())).collect();
    reversed.reverse();
    assert_eq!(model.predict(&Table::new(reversed)?)?, model.predict(data.x())?);

    assert_refused(model.predict(&flats().without(["area"])?), &["lacks", "\"area\""]);
    assert_refused(model.predict(&flats().with_categories(["area"])?), &["(area)", "categories", "numbers"]);
    assert_refused(model.predict(&flats().with("town", Column::numbers(0..4))?), &["(town)", "\"0\""]);
    // A file cannot show the kind of a column that is empty.
    let second = flats().select_rows(&[1], None);
    assert_eq!(model.predict(&second.with("town", Column::numbers([f64::NAN]))?)?, model.predict(&second)?);
    Ok(())
}

#[test]
fn named_columns_go_to_an_encoder_or_into_a_matrix() -> Result<()> {
    let data = flats().regression("price")?;
    let towns = Pipeline::new(Columns::named(["town"])).then(OrdinalEncoder::new());
    let areas = Pipeline::new(Columns::named(["area"]).numbers()).then(Imputer::constant(0.0));
    assert_eq!(Join::new(towns, areas).fit_transform(&data)?.1.x(), array![[2., 1.], [0., 0.], [1., 3.], [2., 7.]]);
    assert_eq!(Columns::except(["area"]).fit(&data)?.names(), ["town", "sold"]);
    assert_refused(Columns::named(["town"]).numbers().fit(&data), &["\"town\" holds categories"]);
    assert_refused(Columns::named(["town", "town"]).fit(&data), &["twice"]);
    assert_refused(Columns::named(["twon"]).fit(&data), &["[\"town\""]);
    assert_refused(OneHotEncoder::new().fit(&data), &["\"area\" holds numbers"]);

    let pair = one("a", &["x", "y"]).with("b", Column::categories(["y", "x"]))?;
    let encoder = OrdinalEncoder::new().fit(&Dataset::new(pair, [0.0; 2])?)?;
    assert_eq!(encoder.transform(&one("b", &["x"]).with("a", Column::categories(["y"]))?)?, array![[1.0, 0.0]]);
    Ok(())
}

#[test]
fn unseen_categories_follow_the_settings() -> Result<()> {
    let train = Dataset::new(one("tree", &["oak", "oak", "ash", "fir"]), [1.0, 2.0, 3.0, 4.0])?;
    let new = one("tree", &["oak", "elm"]);
    let capped = OneHotEncoder::new().max_categories(2);
    assert_eq!(capped.fit(&train)?.transform(&new)?, array![[1.0, 0.0], [0.0, 0.0]]);
    assert_eq!(capped.unseen_as_rare().fit(&train)?.transform(&new)?, array![[1.0, 0.0], [0.0, 1.0]]);
    let place = ["row 1, column 0 (tree)", "\"elm\""];
    assert_refused(capped.refuse_unseen().fit(&train)?.transform(&new), &place);
    assert_refused(OrdinalEncoder::new().refuse_unseen().fit(&train)?.transform(&new), &place);
    assert_refused(TargetEncoder::regression().refuse_unseen().fit(&train)?.transform(&new), &place);

    let ordered = OrdinalEncoder::new().order(["oak", "fir", "elm", "ash"]).fit(&train)?;
    assert_eq!(ordered.transform(&new)?, array![[0.0], [2.0]]);
    assert_refused(ordered.transform(&one("tree", &["yew"])), &["\"yew\"", "order"]);
    assert_refused(OrdinalEncoder::new().order(["oak", "oak"]).fit(&train), &["once"]);
    Ok(())
}

#[test]
fn many_categories_are_capped_or_get_their_own_encoder() -> Result<()> {
    let data = shops();
    assert_eq!(TableEncoder::new().fit_transform(&data)?.1.x().ncols(), 1 + 40 + 3);
    let (_, output) = TableEncoder::new().many_categories(TargetEncoder::regression()).fit_transform(&data)?;
    assert_eq!(output.column_names().unwrap()[..], ["size", "street", "kind=bar", "kind=inn", "kind=spa"]);
    let alone = Pipeline::new(Columns::named(["street"])).then(TargetEncoder::regression()).fit_transform(&data)?.1;
    assert_eq!(output.x().column(1), alone.x().column(0));

    // What counts as many is learned from the training rows, though they share the whole list of texts.
    let few = data.select(&(0..30).collect::<Vec<_>>())?;
    let (_, output) = TableEncoder::new().many_categories(TargetEncoder::regression()).fit_transform(&few)?;
    assert!(output.column_names().unwrap()[1].starts_with("street="));
    Ok(())
}

#[test]
fn rows_whose_targets_the_encoder_has_read_cannot_be_held_out() -> Result<()> {
    let score = |data: &Dataset<Array2<f64>, f64>| cross_val_score(&Ridge::new(1.0), data, KFold::new(3), R2);
    let encoder = TableEncoder::new().many_categories(TargetEncoder::regression());
    let data = shops();
    assert_eq!(score(&encoder.fit_transform(&data)?.1).unwrap_err().kind(), ErrorKind::Leak);
    assert_eq!(score(&encoder.fit(&data)?.transform_dataset(&data)?).unwrap_err().kind(), ErrorKind::Leak);
    // Reading the targets elsewhere does not taint the table, or the roles taken from it.
    assert_eq!(data.y().len(), 200);
    let model = Pipeline::new(encoder).then(Ridge::new(1.0));
    assert!(cross_val_score(&model, &data.groups_from("kind")?, KFold::new(3), R2)?.mean() < 0.05);
    Ok(())
}

#[test]
fn the_encoder_passes_the_checks_on_steps() -> Result<()> {
    let report = check_transformer(&TableEncoder::new(), &shops())?;
    let checks = [Check::Output, Check::Determinism, Check::RowIndependence, Check::Weights, Check::AcrossCandidates];
    assert!(checks.into_iter().all(|check| report.passed(check)), "{report}");
    Ok(())
}

#[test]
fn a_search_fits_each_distinct_part_once_a_fold() -> Result<()> {
    static FITS: AtomicUsize = AtomicUsize::new(0);
    struct Counted;

    impl Transformer<Array2<f64>, f64> for Counted {
        type Fitted = FittedImputer;

        fn fit(&self, train: &Dataset<Array2<f64>, f64>) -> Result<FittedImputer> {
            FITS.fetch_add(1, SeqCst);
            Imputer::mean().fit(train)
        }

        fn same_as(&self, _other: &Self) -> bool {
            true
        }
    }

    let build = |&(most, alpha): &(usize, f64)| {
        let encoder = TableEncoder::new().numbers(Counted).categories(OneHotEncoder::new().max_categories(most));
        Pipeline::new(encoder).then(Ridge::new(alpha))
    };
    let (data, candidates) = (shops(), [(2, 1.0), (2, 90.0), (9, 1.0), (9, 90.0)]);
    let tuned = GridSearch::new(candidates, build, KFold::new(3), Mse).fit(&data)?;
    assert_eq!(FITS.load(SeqCst), 3 + 1);
    let alone = cross_val_score(&build(tuned.best_params()), &data, KFold::new(3), Mse)?;
    assert_close(tuned.best_scores().values(), alone.values(), 1e-9);
    Ok(())
}

#[test]
fn a_join_by_kind_takes_a_table_that_lacks_a_kind() -> Result<()> {
    let prepare = Join::new(
        Pipeline::new(Columns::numbers()).then(Imputer::median()).then(StandardScaler::new()),
        Pipeline::new(Columns::categories()).then(OneHotEncoder::new()),
    );
    for (left_out, width) in [("town", 1), ("area", 3)] {
        assert_eq!(prepare.fit_transform(&flats().without([left_out])?.regression("price")?)?.1.x().ncols(), width);
    }
    Ok(())
}

#[test]
fn struct_fields_may_be_of_any_numeric_type() -> Result<()> {
    type Row = (u8, f32, Option<i64>);
    let fields = Columns::new().numeric("a", |row: &Row| row.0).numeric("b", |row| row.1).numeric("c", |row| row.2);
    let x = fields.transform(&vec![(3, 0.5, Some(-2)), (4, 1.5, None)])?;
    assert_eq!(format!("{:?}", x.as_slice().unwrap()), "[3.0, 0.5, -2.0, 4.0, 1.5, NaN]");
    Ok(())
}

#[test]
fn the_audit_names_a_column_that_gives_the_target_away() -> Result<()> {
    let data = shops();
    let leaky = Dataset::new(data.x().with("rent copy", Column::numbers(data.y()))?, data.y().to_vec())?;
    assert!(audit_leaks(&leaky, KFold::new(5))?.to_string().contains("rent copy"));
    Ok(())
}

#[test]
fn permutation_importance_names_the_columns_that_the_target_follows() {
    let table = Table::new([
        ("size", Column::numbers((0..60).map(|row| row % 7))),
        ("kind", Column::categories((0..60).map(|row| ["oak", "ash", "elm"][row % 3]))),
        ("noise", Column::numbers((0..60).map(|row| row % 5))),
        ("y", Column::numbers((0..60).map(|row| row % 7 + if row % 3 == 0 { 20 } else { 0 }))),
    ]);
    let model = Pipeline::new(TableEncoder::new()).then(LinearRegression::new());
    let data = table.unwrap().regression("y").unwrap();
    let importances = permutation_importance(&model, &data, KFold::new(3), Mse).unwrap();
    assert!(importances.ranked().iter().map(|it| &it.name).eq(["kind", "size", "noise"]));
    assert!(importances.of("noise").unwrap().mean().abs() < 1e-12);
}
