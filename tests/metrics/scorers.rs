//! Every built-in scorer, for the tests that hold for them all.

use foldwise::prelude::*;

pub type Scorers<Y> = Vec<Box<dyn Scorer<Y>>>;

macro_rules! boxed {
    ($($scorer:expr),+ $(,)?) => { vec![$(Box::new($scorer) as Box<dyn Scorer<_>>),+] };
}

pub fn of_quantities<Y: Quantity>() -> Scorers<Y> {
    boxed![
        Mse,
        Rmse,
        Mae,
        R2,
        ExplainedVariance,
        MedianAbsoluteError,
        MaxError,
        Mape,
        Msle,
        Pinball::new(0.9),
        PoissonDeviance,
        GammaDeviance,
    ]
}

pub fn of_classes(classes: &[i32]) -> Scorers<i32> {
    let mut all: Scorers<i32> = boxed![
        Accuracy,
        BalancedAccuracy,
        Mcc,
        CohenKappa,
        LogLoss,
        Brier,
        TopKAccuracy::new(2),
        RocAuc::one_vs_rest(),
        RocAuc::one_vs_rest().weighted_average(),
        RocAuc::one_vs_one(),
        RocAuc::one_vs_one().weighted_average(),
        AveragePrecision::macro_average(),
        AveragePrecision::weighted_average(),
    ];
    macro_rules! add_ratios {
        ($($metric:ident($($beta:literal)?)),+) => {$(
            all.extend(boxed![
                $metric::macro_average($($beta)?),
                $metric::micro_average($($beta)?),
                $metric::weighted_average($($beta)?),
            ]);
            classes.iter().for_each(|&class| all.push(Box::new($metric::of(class $(, $beta)?))));
        )+};
    }
    add_ratios!(Precision(), Recall(), Specificity(), FalsePositiveRate(), Jaccard(), F1(), FBeta(0.3));
    for &class in classes {
        all.extend(boxed![LogLoss::of(class), Brier::of(class), RocAuc::of(class), AveragePrecision::of(class)]);
    }
    all
}

/// Those of classes 0, 1 and 2, with the ones that scikit-learn lacks.
pub fn of_three_classes() -> Scorers<i32> {
    let mut all = of_classes(&[0, 1, 2]);
    all.extend(boxed![
        CostMatrix::new([0, 1, 2], [[0.0, 1.0, 5.0], [2.0, 0.0, 3.0], [9.0, 4.0, 0.5]]),
        FnScorer::per_row("steps off", Goal::Minimize, |y: &i32, p| f64::from((y - p).abs())),
    ]);
    all
}

/// Probabilities of classes 0, 1 and 2 in proportion to these votes, and the most probable labels.
pub fn from_votes(votes: &[[u8; 3]]) -> Predictions<i32> {
    let shares = |votes: &[u8; 3]| votes.map(|vote| f64::from(vote) / f64::from(votes.iter().sum::<u8>()));
    let table = Probabilities::new([0, 1, 2], votes.iter().map(shares).collect::<Vec<_>>().into()).unwrap();
    Predictions::new(Some(table.most_probable()), Some(table), None)
}
