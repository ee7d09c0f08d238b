//! Scores by subgroup, and backtest overfitting.

use foldwise::ndarray::Array1;
use foldwise::prelude::*;

use crate::common::{Noise, assert_close, assert_error, column};

/// Predicts the feature at this index.
struct Echo(usize);

type Rows = Vec<Vec<f64>>;

impl Estimator<Rows, f64> for Echo {
    type Model = Self;

    fn fit(&self, _: &Dataset<Rows, f64>) -> Result<Self> {
        Ok(Self(self.0))
    }

    fn uses_weights(&self) -> bool {
        true
    }
}

impl Model<Rows, f64> for Echo {
    fn predict(&self, x: &Rows) -> Result<Array1<f64>> {
        Ok(x.iter().map(|row| row[self.0]).collect())
    }
}

/// Each candidate's error on each row.
fn errors(rows: impl IntoIterator<Item = Vec<f64>>) -> Dataset<Rows, f64> {
    let rows = Vec::from_iter(rows);
    Dataset::new(rows.clone(), vec![0.0; rows.len()]).unwrap()
}

#[test]
fn each_subgroup_has_the_score_of_its_own_rows_counted_once() -> Result<()> {
    let data = errors([1.0, 10.0, 3.0, 30.0, 7.0, 99.0].map(|error| vec![error]));
    let (data, sites) = (data.with_weights([1.0, 3.0, 1.0, 1.0, 1.0, 0.0])?, ["b", "a", "b", "a", "c", "d"]);
    let held_out = cross_validate(&Echo(0), &data.select(&[4, 3, 2, 1, 0, 5])?, KFold::new(2).repeats(3))?;
    let scores = held_out.by(sites)?.scores(Mae)?;
    let rows: Vec<_> = scores.rows().iter().map(|row| (row.name(), row.n_rows(), row.score().unwrap())).collect();
    assert_eq!(rows, [("a", 2, 15.0), ("b", 2, 2.0), ("c", 1, 7.0)]);
    assert!(scores.rows()[1].interval().is_ok() && scores.rows()[2].interval().is_err(), "{scores}");
    assert_eq!(scores.to_table().names(), ["subgroup", "rows", "weighted MAE", "low", "high", "note"]);
    assert_error(held_out.by(&sites[1..]), ErrorKind::InvalidData, &["6 rows but 5"]);
    assert_error(held_out.by(sites)?.scores(R2), ErrorKind::Undefined, &["subgroup a"]);
    Ok(())
}

#[test]
fn a_subgroup_of_a_test_set_has_the_interval_of_a_test_set_of_its_own() -> Result<()> {
    let mut noise = Noise(1);
    let data = errors((0..80).map(|_| vec![noise.normal()]));
    let (_, test) = train_test_split(data.clone(), HoldOut::new(0.5))?;
    let verdict = test.evaluate(&Echo(0))?;
    let odd = Vec::from_iter(verdict.rows().iter().copied().filter(|row| row % 2 == 1));
    let alone = TestSet::new(data.select(&odd)?).evaluate(&Echo(0))?.interval(Rmse, 0.8)?;
    let scores = verdict.by((0..80).map(|row| row % 2))?.level(0.8).scores(Rmse)?;
    let within = scores.row("1").unwrap().interval()?;
    assert_eq!((within.low(), within.high()), (alone.low(), alone.high()));
    Ok(())
}

#[test]
fn auc_in_a_subgroup_ranks_only_within_folds() -> Result<()> {
    let mut noise = Noise(2);
    let y = Vec::from_iter((0..120).map(|row| row % 2));
    let data = Dataset::new(column(y.iter().map(|&y| f64::from(y) + noise.normal())), y)?;
    let held_out = cross_validate(&LogisticRegression::new(1.0), &data, StratifiedKFold::new(3))?;
    let whole = held_out.by([(); 120])?.scores(RocAuc::of(1))?;
    assert_close(&[whole.rows()[0].interval()?.estimate()], &[held_out.fold_scores(RocAuc::of(1))?.mean()], 1e-12);
    Ok(())
}

/// The share of 150 samples whose first subgroup's interval holds the mean of a folded normal error.
fn coverage(mut sample: impl FnMut(&mut Noise) -> Result<Subgroups<f64>>) -> Result<f64> {
    let (mut noise, mut hits) = (Noise(3), 0.0);
    for _ in 0..150 {
        let scores = sample(&mut noise)?.scores(Mae)?;
        hits += f64::from(scores.rows()[0].interval()?.contains(std::f64::consts::FRAC_2_PI.sqrt()));
    }
    Ok(hits / 150.0)
}

/// Taking a patient's six equal rows for independent would cover about 60% of the time.
#[test]
fn intervals_hold_with_patients_and_within_one_site() -> Result<()> {
    let with_patients = coverage(|noise| {
        let patients = (0..180).map(|row| row / 6);
        let data = errors((0..30).flat_map(|_| vec![vec![noise.normal()]; 6])).with_groups(patients.clone())?;
        cross_validate(&Echo(0), &data, KFold::new(2))?.by(patients.map(|patient| patient % 2))
    })?;
    let within_a_site = coverage(|noise| {
        let sites = (0..36).map(|row| row % 2);
        let data = errors((0..36).map(|_| vec![noise.normal()])).with_groups(sites.clone())?;
        cross_validate(&Echo(0), &data, LeaveOneOut)?.by(sites)
    })?;
    assert!(with_patients > 0.88 && within_a_site > 0.88, "{with_patients} {within_a_site}");
    Ok(())
}

fn overfitting(data: &Dataset<Rows, f64>, splitter: &dyn Splitter<Rows, f64>) -> Result<f64> {
    let (splits, candidates) = (splitter.split(data)?, Vec::from_iter(0..data.x()[0].len()));
    backtest_overfitting(GridSearch::new(candidates, |&it| Echo(it), &splits, Mae).fit(data)?.table(), &splits)
}

#[test]
fn overfitting_is_the_share_of_halves_whose_winner_loses_on_the_rest() -> Result<()> {
    // The first leads by 5, 1, 1 and -3. Halves that part the 5 from the -3 have different winners.
    let data = errors([[0.0, 5.0], [0.0, 1.0], [0.0, 1.0], [3.0, 0.0]].map(Vec::from));
    assert_eq!(overfitting(&data, &PurgedKFold::new(4, 0))?, 4.0 / 6.0);
    assert_eq!(overfitting(&data, &CombinatorialPurgedKFold::new(4, 2, 0))?, 4.0 / 6.0);
    assert_eq!(overfitting(&errors(vec![vec![1.0; 3]; 4]), &KFold::new(4))?, 0.5);

    assert_error(overfitting(&data, &CombinatorialPurgedKFold::new(4, 3, 0)), ErrorKind::Unsupported, &["no half"]);
    assert_error(overfitting(&errors(vec![vec![1.0]; 4]), &KFold::new(4)), ErrorKind::Undefined, &["1 candidate"]);
    let tuned = GridSearch::new([0, 1], |&it| Echo(it), KFold::new(2), Mae).fit(&data)?;
    assert_error(
        backtest_overfitting(tuned.table(), &KFold::new(4).split(&data)?),
        ErrorKind::InvalidSplit,
        &["other"],
    );
    Ok(())
}

#[test]
fn overfitting_is_even_odds_on_noise_and_nil_for_a_real_lead() -> Result<()> {
    let mut noise = Noise(4);
    let mut sample =
        |lead: f64| errors((0..40).map(|_| (0..7).map(|it| noise.uniform() + lead * f64::from(it)).collect()));
    let on_noise = (0..100).map(|_| overfitting(&sample(0.0), &PurgedKFold::new(8, 0))).sum::<Result<f64>>()? / 100.0;
    assert!((0.43..0.57).contains(&on_noise), "{on_noise}");
    assert_eq!(overfitting(&sample(0.5), &TimeSeriesSplit::new(30).horizon(3).step(1))?, 0.0);
    Ok(())
}
