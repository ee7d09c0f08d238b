use foldwise::datasets::{diabetes, iris};
use foldwise::prelude::*;

const MARKUP: &str = "<script>a & \"b\"</script><img src=x>";

#[track_caller]
fn assert_holds(report: &Report, parts: &[&str]) {
    let page = report.html();
    parts.iter().for_each(|part| assert!(page.contains(part), "{part:?} is not in the page"));
    for active in ["<script", "<img", "<link", "href=", "url(", "@import"] {
        assert!(!page.contains(active), "{active:?} is in the page");
    }
}

#[test]
fn a_leaderboard_says_what_was_done_and_text_stays_text() -> Result<()> {
    let iris = iris().with_column_names([MARKUP, "b", "c", "d"])?;
    let data = iris.with_y(iris.y().iter().map(|&class| if class == "virginica" { MARKUP } else { "other" }))?;
    let board = Leaderboard::new(StratifiedKFold::new(5).seed(41), Brier)
        .add(MARKUP, KnnClassifier::new(9))
        .add("<img>", KnnClassifier::new(999))
        .run(&data.with_seed(42))?;
    let report = board.report().title(MARKUP).with_table(MARKUP, &board.to_table());
    assert_holds(
        &report,
        &[
            "150 rows",
            "5 splits",
            "41 for the splits, 42 for the fits",
            env!("CARGO_PKG_VERSION"),
            "&lt;img&gt; failed",
        ],
    );
    assert_holds(&report, &["Fold scores", "Confusion matrix", "ROC", "Calibration", "duplicates: "]);
    Ok(())
}

#[test]
fn a_search_and_a_verdict_share_a_page() -> Result<()> {
    let (train, test) = train_test_split(diabetes(), HoldOut::new(0.25))?;
    let tuned = GridSearch::new(logspace(0.1, 1e3, 300), |&alpha| Ridge::new(alpha), KFold::new(3), Mse).fit(&train)?;
    let report = tuned.report().and(test.evaluate(&tuned)?.report());
    assert_holds(
        &report,
        &["Of 300 candidates", "100 more rows", "331 rows", "111 rows", "442 rows", "RMSE", "residual", "None was run"],
    );
    assert_holds(&report.with_audit(&audit_leaks(&train, KFold::new(3))?), &["no duplicates"]);
    Ok(())
}
