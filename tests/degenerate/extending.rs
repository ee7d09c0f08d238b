//! A user's own wrapper, hook, growing model, scorer and strategy, each of which breaks its contract now and then.

use foldwise::estimator::tools;
use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;
use foldwise::search::{Search, Strategy, Trials};

use crate::draw::Sample;
use crate::searching::{ridge, shown};
use crate::{Draw, assert_all_survive, entries};

type Matrix = Array2<f64>;

/// Predicts any value, for any number of rows.
#[derive(Clone, Copy)]
struct Erratic {
    value: f64,
    missing: usize,
}

impl Erratic {
    fn new(d: &Draw) -> Self {
        Self { value: d.real(1.0), missing: d.count(0) }
    }

    fn values(&self, rows: usize) -> Vec<f64> {
        vec![self.value; rows.saturating_sub(self.missing)]
    }
}

impl Model<Matrix, f64> for Erratic {
    fn predict(&self, x: &Matrix) -> Result<Array1<f64>> {
        Ok(self.values(x.nrows()).into())
    }
}

/// Drops training rows, and replaces the predictions.
struct Meddler {
    inner: Ridge,
    dropped: usize,
    is_row_wise: bool,
    output: Erratic,
}

impl Wrapper<Matrix, f64> for Meddler {
    type Inner = Ridge;

    fn inner(&self) -> &Ridge {
        &self.inner
    }

    fn data(&self, train: Sample<f64>) -> Result<Sample<f64>> {
        train.select(&Vec::from_iter(self.dropped..train.len()))
    }

    fn predictions(&self, predicted: Predictions<f64>) -> Result<Predictions<f64>> {
        Ok(self.output.values(predicted.labels()?.len()).into())
    }

    fn is_row_wise(&self) -> bool {
        self.is_row_wise
    }
}

/// Emits for any candidate and split, any number of times.
struct Emitter {
    output: Erratic,
    offsets: [usize; 2],
    times: usize,
}

impl Estimator<Matrix, f64> for Emitter {
    type Model = Erratic;

    fn fit(&self, _: &Sample<f64>) -> Result<Erratic> {
        Ok(self.output)
    }

    fn across_folds(all: &[&Self], _: &Sample<f64>, _: Scaling, folds: Folds<'_, f64>) {
        let Self { output, offsets, times } = all[0];
        for (index, split) in folds.splits().iter().enumerate() {
            let predicted = || Ok(output.values(split.test().len()).into());
            (0..*times).for_each(|_| folds.emit(offsets[0], index.saturating_add(offsets[1]), predicted()));
        }
    }
}

/// Hands its folds to any of its members, with any of the tools.
struct Delegate {
    members: Vec<Ridge>,
    chosen: Vec<usize>,
    tool: usize,
}

impl Delegate {
    fn new(d: &Draw) -> Self {
        let members = (0..d.below(3)).map(|_| Ridge::new(d.real(1.0))).collect();
        Self { members, chosen: (0..d.below(3)).map(|_| d.count(0)).collect(), tool: d.below(4) }
    }
}

impl Estimator<Matrix, f64> for Delegate {
    type Model = LinearModel;

    fn fit(&self, train: &Sample<f64>) -> Result<LinearModel> {
        tools::fit_checked(&Ridge::new(1.0), train)
    }

    fn across_folds(all: &[&Self], data: &Sample<f64>, _: Scaling, folds: Folds<'_, f64>) {
        let members = Vec::from_iter(&all[0].members);
        folds.among(&all[0].chosen, |folds| match all[0].tool {
            0 => tools::offer_folds(&members, data, Scaling::Standard, folds),
            1 => tools::offer_folds(&members, data, Scaling::ByColumn, folds),
            2 => tools::run_folds(&members, data, folds),
            _ => {}
        });
    }

    fn across_candidates(all: &[&Self], train: &Sample<f64>, test: &Matrix, fold: Fold<'_, f64>) {
        let members = Vec::from_iter(&all[0].members);
        let scalers = vec![&StandardScaler; tools::partition(&members, Ridge::eq).len()];
        tools::share_steps(&scalers, train, test, &mut |_, scaled| {
            if let Ok((train, test)) = scaled {
                fold.among(&all[0].chosen, |fold| tools::run_candidates(&members, &train, &test, fold));
            }
        });
    }
}

/// Draws any number of references, and scores by their sum.
impl RelativeScorer<f64> for Erratic {
    fn references(&self, _: &Dataset<Vec<()>, f64>, _: &[usize], test: &[usize]) -> Result<Vec<f64>> {
        Ok(self.values(test.len()))
    }

    fn score_against(&self, rows: &Referenced<'_, f64>) -> Result<f64> {
        Ok((0..rows.truth.len()).map(|row| rows.references[row]).sum())
    }
}

impl Scorer<f64> for Erratic {
    fn name(&self) -> String {
        "erratic".into()
    }

    fn goal(&self) -> Goal {
        Goal::Minimize
    }

    fn relative(&self) -> Option<&dyn RelativeScorer<f64>> {
        Some(self)
    }

    fn score(&self, _: &[f64], _: &Predictions<f64>, _: Option<&[f64]>) -> Result<f64> {
        Ok(self.value)
    }
}

#[test]
fn own_relative_scorers_survive() {
    assert_all_survive(
        100,
        entries![d;
            cross_val_score(&MeanBaseline, &d.numbers()?, d.folds(), Erratic::new(d))?,
            cross_validate(&MeanBaseline, &d.numbers()?, d.folds())?.fold_scores(Pooled(Erratic::new(d)))?,
        ],
    );
}

#[derive(Clone, Copy)]
struct Grower {
    output: Erratic,
    rounds: usize,
    bytes: usize,
}

impl Grower {
    fn new(d: &Draw) -> Self {
        Self { output: Erratic::new(d), rounds: d.count(4).min(9), bytes: d.count(8) }
    }
}

impl Estimator<Matrix, f64> for Grower {
    type Model = Erratic;

    foldwise::fit_by_growing!(Matrix, f64);
}

impl Grow<Matrix, f64> for Grower {
    type Progress = ();

    fn rounds(&self) -> usize {
        self.rounds
    }

    fn with_rounds(&self, rounds: usize) -> Self {
        Self { rounds, ..*self }
    }

    fn grows_like(&self, _: &Self) -> bool {
        true
    }

    fn start(&self, _: &Sample<f64>) -> Result<()> {
        Ok(())
    }

    fn grow(&self, (): &mut (), _: &Sample<f64>) -> Result<()> {
        Ok(())
    }

    fn model(&self, (): &(), _: &Sample<f64>) -> Result<Erratic> {
        Ok(self.output)
    }

    fn bytes(&self, (): &()) -> usize {
        self.bytes
    }
}

/// A model's own NaN is handed on as a prediction, and must be refused when it is scored.
fn score(d: &Draw, estimator: BoxedEstimator<Matrix, f64>) -> Result<Scores> {
    cross_val_score(&estimator, &d.numbers()?, d.folds(), Mae)
}

#[test]
fn own_estimators_survive() {
    assert_all_survive(
        100,
        entries![d;
            score(d, Wrapped::new(Meddler { inner: Ridge::new(1.0), dropped: d.count(0), is_row_wise: d.below(2) == 0, output: Erratic::new(d) }).boxed())?,
            score(d, Emitter { output: Erratic::new(d), offsets: [d.count(0), d.count(0)], times: d.below(3) }.boxed())?,
            score(d, Delegate::new(d).boxed())?,
            score(d, EarlyStopping::new(Grower::new(d), HoldOut::new(0.3), Mae).patience(d.count(2)).boxed())?,
            { let grower = Grower::new(d); shown(GridSearch::with_budget([0.0, 1.0, 2.0], d.count(9).min(27), move |_, rounds| grower.with_rounds(rounds).boxed(), KFold::new(2), Mae).fit(&d.numbers()?)?.table()) },
        ],
    );
}

/// Makes any calls, in any order, from this seed.
struct Aimless(u64);

impl Strategy<f64> for Aimless {
    fn run(&self, trials: &mut dyn Trials<f64>) -> Result<()> {
        let d = Draw::new(self.0);
        for _ in 0..d.below(8) {
            let id = d.count(trials.add(d.values(1)[0].abs())?);
            match d.below(8) {
                0 => trials.dismiss(id),
                1 => trials.expect(d.count(3))?,
                2 => drop(trials.use_share(d.real(0.5))?),
                3 => drop((
                    trials.values(id),
                    trials.failure(id),
                    trials.merit(id),
                    trials.ranks(&[id, 0]),
                    trials.p_value(id, 0),
                )),
                _ => trials.score(&[id, 0][..d.below(3)], d.count(trials.folds()))?,
            }
        }
        Ok(())
    }
}

#[test]
fn own_strategies_survive() {
    assert_all_survive(
        200,
        entries![d; Search::with_strategy(Aimless(d.below(1 << 20) as u64), ridge, d.folds(), Mse).fit(&d.numbers()?)?.best_scores(),],
    );
}

#[test]
fn what_a_fit_may_ask_of_its_data_survives() {
    assert_all_survive(
        150,
        entries![d;
            d.numbers()?.without_groups().look_up(&vec![0; d.count(d.rows).min(99)])?,
            { let (data, row) = (d.numbers()?, d.count(0)); let keys = data.row_keys(); (keys.group(row), keys.time(row), keys.number(row)) },
            d.numbers()?.under(&d.numbers()?.checked_splits(&d.folds())?).inner_splits(d.count(2))?.to_string(),
            d.numbers()?.with_times(0..d.rows as i64)?.with_label_ends(d.values(d.rows).iter().map(|end| (end * 300.0) as i64))?.label_ends(),
        ],
    );
}
