use foldwise::prelude::*;

use crate::inference::{mean, two_models, two_verdicts};
use crate::scoring::held_out;
use crate::searching::{ridge, search};
use crate::{Draw, assert_all_survive, entries};

/// A failed candidate's row may quote a NaN, so only the length is shown.
fn printed(table: Table) -> usize {
    crate::tables::shown(table).len()
}

#[test]
fn results_as_tables_survive() {
    assert_all_survive(
        30,
        entries![d;
            { let all = held_out(d)?; [all.to_table(), all.fold_scores(Accuracy)?.to_table(), all.fold_scores(Pooled(Accuracy))?.to_table()].map(printed) },
            { let matrix = held_out(d)?.confusion_matrix(); [matrix.to_table(), matrix.report().to_table(), matrix.normalized(Normalize::ByTruth).to_table()].map(printed) },
            { let all = held_out(d)?; [all.calibration_curve(&1, CalibrationBins::Uniform(d.count(4)))?.to_table(), all.roc_curves(&1)?[0].to_table(), all.precision_recall_curves(&1)?[0].to_table()].map(printed) },
            { let both = two_verdicts(d)?; [both[1].to_table(), both[1].interval(Accuracy, 0.9)?.to_table(), mcnemar(&both[0], &both[1])?.to_table()].map(printed) },
            { let [a, b] = two_models(d)?; [compare(&a, &b)?.to_table(), compare_all([("", &a), ("|", &b)])?.to_table()].map(printed) },
            { let tuned = search(d).also_report(R2).fit(&d.numbers()?)?; [tuned.to_table(), tuned.optimism()?.to_table()].map(printed) },
            printed(search(d).halving().fit(&d.numbers()?)?.to_table()),
            printed(nested_cross_validate(&search(d), &d.numbers()?, KFold::new(2), Mae)?.to_table()),
            printed(validation_curve([0.1, d.real(1.0)], ridge, &d.numbers()?, KFold::new(2), Mse)?.to_table()),
            printed(PermutationImportance::new(Mse).run(&Ridge::new(1.0), &d.numbers()?, KFold::new(2))?.to_table()),
            printed(cv_plus(&MeanBaseline, &d.numbers()?, d.folds())?.intervals(d.numbers()?.x(), d.real(0.5))?.to_table()),
            [Resampling::new().draws(20).bootstrap(&d.values(d.rows), mean)?.to_table(), jackknife(&d.values(d.rows), mean)?.to_table()].map(printed),
            printed(paired_permutation_test(&d.values(3), &d.values(3), |a, b| a[0] - b[0])?.to_table()),
            printed(permutation_test_score(&MeanBaseline, &d.numbers()?, KFold::new(2), Mae, 3)?.to_table()),
            printed(out_of_bag_scores(&MeanBaseline, &d.numbers()?, Bootstrap::new(3), Mae)?.to_table()),
            printed(BiasVariance::new(HoldOut::new(0.3)).draws(2).run(&MeanBaseline, &d.numbers()?)?.to_table()),
        ],
    );
}

#[cfg(feature = "plot")]
#[test]
fn reports_survive() {
    use crate::combining::{classifier_board, regressor_board};

    assert_all_survive(
        20,
        entries![d;
            regressor_board(d).run(&d.numbers()?)?.report().html().len(),
            classifier_board(d).run(&d.classes()?)?.report().html().len(),
            search(d).racing().fit(&d.numbers()?)?.report().with_audit(&audit_leaks(&d.numbers()?, d.folds())?).html().len(),
            { let data = d.classes()?; TestSet::new(data.clone()).evaluate(&MostFrequentBaseline.fit(&data)?)?.report().html().len() },
            TestSet::new(d.numbers()?).evaluate(&MeanBaseline.fit(&d.numbers()?)?)?.report().html().len(),
            two_verdicts(d)?[1].report().title("").with_table("\0", &d.mixed_columns()?).with_picture("", foldwise::plot::splits(&d.folds().split(&d.numbers()?)?)?).html().len(),
        ],
    );
}
