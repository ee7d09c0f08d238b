//! Results as tables, printed and exported.

use std::collections::BTreeSet;
use std::fmt::Debug;

use foldwise::datasets::diabetes;
use foldwise::prelude::*;

/// The columns that these settings get in a search's table.
fn settings<P: Debug>(candidates: impl Candidates<Params = P>) -> Result<String> {
    let tuned = GridSearch::new(candidates, |_| MeanBaseline, KFold::new(2), Mse).fit(&diabetes())?;
    Ok(tuned.to_table().without(["rank", "MSE", "sd", "seconds", "chosen", "note"])?.to_markdown())
}

#[test]
fn each_setting_has_a_column() -> Result<()> {
    #[derive(Debug)]
    #[expect(dead_code, reason = "it is only printed")]
    enum Family {
        Knn { k: usize, name: &'static str },
        Tree { depth: Option<u8> },
        Mean,
    }
    assert_eq!(settings(grid![k = [3], rate = [0.5, 1e-9]])?, "| k | rate |\n|--:|--:|\n| 3 | 0.5 |\n| 3 | 1e-9 |\n");
    assert_eq!(settings([(1, true)])?, "| setting 0 | setting 1 |\n|--:|---|\n| 1 | true |\n");
    assert_eq!(
        settings([Family::Knn { k: 2, name: "a, b: \"c}" }, Family::Tree { depth: Some(4) }, Family::Mean])?,
        "| setting | k | name | depth |\n|---|--:|---|--:|\n| Knn | 2 | a, b: \"c} |  |\n| Tree |  |  | 4 |\n| Mean |  |  |  |\n"
    );
    Ok(())
}

#[test]
fn held_out_predictions_and_their_confusion_are_tables() -> Result<()> {
    let data = Dataset::new(vec![(); 4], ["cat", "7", "7", "7"])?;
    let held_out = cross_validate(&MostFrequentBaseline, &data, KFold::new(2).in_order())?;
    let table = held_out.to_table();
    assert_eq!(table.names(), ["row", "fold", "truth", "predicted", "probability of 7", "probability of cat"]);
    assert_eq!(table.column("truth")?, &Column::categories(["cat", "7", "7", "7"]));
    assert_eq!(table.column("probability of cat")?, &Column::numbers([0.0, 0.0, 0.5, 0.5]));
    let counts = held_out.confusion_matrix().to_table().to_markdown();
    assert!(counts.ends_with("| 7 | 7 | 3 |\n| cat | 7 | 1 |\n"), "{counts}");
    Ok(())
}

#[test]
fn a_long_search_prints_its_ends_and_its_choice_with_digits_that_differ() -> Result<()> {
    let search = GridSearch::new(linspace(1.0, 1.001, 100), |&alpha| Ridge::new(alpha), KFold::new(3), R2);
    let tuned = search.select_with(|_| Some(60)).fit(&diabetes())?;
    let printed = tuned.to_string();
    assert_eq!(printed.lines().count(), 1 + 25 + 3 + 5, "{printed}");
    assert!(printed.contains("… 35 more rows") && printed.contains("chosen"), "{printed}");
    assert_eq!(format!("{tuned:#}").lines().count(), 101);
    let scores = printed.lines().skip(1).take(25).map(|line| line.split_whitespace().nth(2));
    assert_eq!(BTreeSet::from_iter(scores).len(), 25, "{printed}");
    assert!(tuned.to_table().column("seconds")?.as_numbers().unwrap().iter().all(|&seconds| seconds > 0.0));
    Ok(())
}
