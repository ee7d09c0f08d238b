//! Pipelines on tables, and the encoders' settings.

use foldwise::prelude::*;

use crate::support::assert_stored;

fn flats(towns: [&str; 4]) -> Result<Table> {
    Table::new([
        ("town", Column::categories(towns)),
        ("area", Column::numbers([Some(48.5), None, Some(62.0), Some(90.0)])),
        ("sold", Column::parse(["2023-12-31", "2024-01-01 18:00", "NA", "2024-03-05"].map(Some))?),
        ("price", Column::numbers([160, 380, 230, 420])),
    ])
}

#[test]
fn a_pipeline_on_a_table_is_stored_whole() -> Result<()> {
    let data = flats(["Ely", "Bath", "York", "Ely"])?.regression("price")?;
    let new = flats(["Ely", "Hull", "Bath", "York"])?;
    let encoder = TableEncoder::new().categories(OneHotEncoder::new().max_categories(2).unseen_as_rare());
    let model: FittedPipeline<FittedTableEncoder, FittedPipeline<LinearModel>> =
        Pipeline::new(encoder).then(Ridge::new(1.0)).fit(&data)?;
    assert_stored("table-pipeline", &model, |model| Ok(model.predict(&new)?.to_vec()));

    let ranks =
        Pipeline::new(Columns::named(["town"])).then(OrdinalEncoder::new().order(["York", "Hull", "Ely", "Bath"]));
    assert_stored("table-ranks", &ranks.fit(&data)?, |step| Ok(step.transform(&new)?.into_iter().collect()));
    Ok(())
}
