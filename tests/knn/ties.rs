//! Tied distances and tied votes.

use foldwise::ndarray::{Array2, array};
use foldwise::prelude::*;

use crate::common::{Noise, assert_close};
use crate::{DISTANCES, WEIGHTINGS, on_a_line, predict_at, probabilities_at, scaled};

#[test]
fn a_tied_vote_goes_to_the_nearer_row_whatever_its_label() {
    assert_eq!(predict_at(KnnClassifier::new(2), &on_a_line([1.0, 5.0], ['B', 'A']), 1.5), 'B');
    assert_eq!(predict_at(KnnClassifier::new(2), &on_a_line([1.0, 5.0], ['A', 'B']), 1.5), 'A');
}

#[test]
fn a_tied_vote_passes_over_rows_that_do_not_tell_the_leaders_apart() {
    let data = on_a_line([1.0, 2.0, -2.0, 3.0, 4.0], "ABCCB".chars());
    assert_eq!(predict_at(KnnClassifier::new(5), &data, 0.0), 'C');
}

#[test]
fn votes_that_differ_by_rounding_are_tied() -> Result<()> {
    let data = on_a_line([1.0, 2.0, 3.0], "BAA".chars()).with_weights([0.3, 0.1, 0.2])?;
    assert_eq!(predict_at(KnnClassifier::new(3), &data, 0.0), 'B');
    let data = on_a_line([1e6 + 0.3, 1e6 + 0.1, 1e6 + 0.1], "BAA".chars());
    for at in [1e6 + 0.7 / 3.0, 1e6 + 0.5] {
        assert_eq!(predict_at(KnnClassifier::new(3).weighting(Weighting::Distance), &data, at), 'B');
    }
    Ok(())
}

#[test]
fn in_a_perfect_tie_the_smallest_label_wins() {
    for data in [on_a_line([2.0, 6.0], ['A', 'B']), on_a_line([6.0, 2.0], ['B', 'A'])] {
        assert_eq!(probabilities_at(KnnClassifier::new(1), &data, 4.0), [0.5, 0.5]);
        assert_eq!(predict_at(KnnClassifier::new(1), &data, 4.0), 'A');
    }
}

#[test]
fn rows_tied_for_the_last_places_share_their_votes() {
    let data = on_a_line([1.0, 2.0, -2.0, 2.0, 9.0], [60.0, 3.0, 6.0, 18.0, 1000.0]);
    assert_eq!(predict_at(KnnRegressor::new(2), &data, 0.0), (60.0 + 9.0) / 2.0);
    assert_eq!(predict_at(KnnRegressor::new(3), &data, 0.0), (60.0 + 18.0) / 3.0);
    assert_eq!(predict_at(KnnRegressor::new(2).weighting(Weighting::Distance), &data, 0.0), (60.0 + 4.5) / 1.5);
}

#[test]
fn exact_matches_take_the_whole_vote_under_distance_weighting() {
    let data = on_a_line([5.0, 5.0, 5.0, 5.1, 5.2], "ABBAA".chars());
    for k in 1..=5 {
        let model = KnnClassifier::new(k).weighting(Weighting::Distance);
        assert_eq!(probabilities_at(model, &data, 5.0), [1.0 / 3.0, 2.0 / 3.0]);
    }
}

#[test]
fn distances_that_differ_by_more_than_rounding_are_not_tied() -> Result<()> {
    assert_eq!(probabilities_at(KnnClassifier::new(1), &on_a_line([1.0 + 1e-10, -1.0], "AB".chars()), 0.0), [0.0, 1.0]);
    let data = Dataset::new(array![[1e300, 1.001], [1e300, 1.0]], "AB".chars())?;
    assert_eq!(KnnClassifier::new(1).fit(&data)?.predict(&array![[1e300, 0.0]])?[0], 'B');
    Ok(())
}

#[test]
fn scaling_keeps_the_ties_of_whole_numbers() -> Result<()> {
    let x = Array2::from_shape_fn((200, 1), |(row, _)| 2.0 * row as f64);
    let y: Vec<f64> = (0..200).map(f64::from).collect();
    let (between, halves) = (x.mapv(|x| x + 1.0), y.iter().map(|y| (y + 0.5).min(199.0)).collect::<Vec<_>>());
    let model = scaled(KnnRegressor::new(1));
    assert_eq!(model.fit(&Dataset::new(&x, y.clone())?)?.predict(&between)?.to_vec(), halves);
    let narrow = |x: &Array2<f64>| x.mapv(|value| value as f32);
    assert_eq!(model.fit(&Dataset::new(narrow(&x), y)?)?.predict(&narrow(&between))?.to_vec(), halves);
    Ok(())
}

#[test]
fn no_result_depends_on_the_order_of_the_rows() -> Result<()> {
    let mut noise = Noise(1);
    let x = Array2::from_shape_simple_fn((80, 3), || noise.below(3) as f64);
    let weights: Vec<f64> = (0..80).map(|_| noise.uniform()).collect();
    let data = Dataset::new(&x, noise.matrix(80, 1))?.with_weights(weights)?;
    let shuffled = data.select(&(0..80).map(|row| row * 37 % 80).collect::<Vec<_>>())?;
    let queries = x.mapv(|value| value + noise.below(2) as f64);
    for (distance, weighting) in DISTANCES.into_iter().zip(WEIGHTINGS.into_iter().cycle()) {
        let model = KnnRegressor::new(7).distance(distance).weighting(weighting);
        assert_eq!(model.fit(&data)?.predict(&queries)?, model.fit(&shuffled)?.predict(&queries)?);
        let model = scaled(model);
        assert_close(&model.fit(&data)?.predict(&queries)?, &model.fit(&shuffled)?.predict(&queries)?, 1e-12);
    }
    Ok(())
}
