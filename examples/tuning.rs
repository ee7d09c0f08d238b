//! Four ways to tune k-NN on the breast cancer data, then the checks that follow a search.

use foldwise::prelude::*;

fn main() -> Result<()> {
    let (train, test) = train_test_split(foldwise::datasets::breast_cancer(), HoldOut::new(0.2).stratified())?;
    let knn = |k, weighting| Pipeline::new(StandardScaler::new()).then(KnnClassifier::new(k).weighting(weighting));
    let folds = StratifiedKFold::new(10);

    let candidates = grid![k = (1..80).step_by(2), weighting = [Weighting::Uniform, Weighting::Distance]];
    let search = GridSearch::new(candidates, |p| knn(p.k, p.weighting), &folds, Brier);

    // The full grid suits models whose candidates share work, as k-NN's do. Race or halve when each
    // fit is dear, and take the one-standard-error rule when the simpler model matters.
    let simplest = search.clone().one_standard_error(|p| std::cmp::Reverse(p.k));
    report("full grid", search.fit_without_refit(&train)?.table());
    report("racing", search.clone().racing().fit_without_refit(&train)?.table());
    report("halving", search.clone().halving().fit_without_refit(&train)?.table());
    report("one standard error", simplest.fit_without_refit(&train)?.table());

    println!("\nA few candidates spread over the ranges, for when a grid would be too large:");
    let sample = random_grid![8; k = integer(1..80), weighting = choice([Weighting::Uniform, Weighting::Distance])];
    let sampled = GridSearch::new(sample.space_filling(), |p| knn(p.k, p.weighting), &folds, Brier);
    println!("{}", sampled.also_report(Accuracy).racing().fit_without_refit(&train)?.table());

    println!("\nIs the choice stable, and how good is the search as a whole?");
    println!("{}", nested_cross_validate(&search, &train, StratifiedKFold::new(5), Brier)?);

    let best = *search.fit_without_refit(&train)?.best_params();
    let winner = knn(best.k, best.weighting);
    println!("\nWould more rows help?\n{}", learning_curve(&winner, &train, folds, Brier)?);

    println!("\nWhat does the winner rely on?");
    for feature in permutation_importance(&winner, &train, folds, Brier)?.ranked().iter().take(3) {
        println!("{:<22}{:.4}", feature.name, feature.mean());
    }

    // A missed tumour costs more than a false alarm, so recall counts for more than precision.
    let plain = winner.fit(&train)?;
    let cautious = ThresholdTuner::new(winner, "malignant", &folds, FBeta::of("malignant", 2.0)).fit(&train)?;
    println!("\nOn the test set:");
    for (threshold, verdict) in [0.5, cautious.threshold()].iter().zip(test.evaluate_all(&[&plain, &cautious])?) {
        let (recall, precision) = (verdict.score(Recall::of("malignant"))?, verdict.score(Precision::of("malignant"))?);
        println!("threshold {threshold:.2}: recall {recall:.3}, precision {precision:.3}");
    }
    Ok(())
}

fn report(method: &str, table: &SearchTable) {
    let finished = table.rows().iter().filter(|row| row.rank().is_some()).count();
    println!("{method:<20}{:<32}{}; {finished} fully scored", table.best_row().settings(), table.best_scores());
}
