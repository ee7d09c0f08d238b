//! The models against the definition, on data that takes each route through the search.

use foldwise::ndarray::{Array2, ArrayView1, s};
use foldwise::prelude::*;

use crate::DISTANCES;
use crate::common::{Noise, assert_close};

/// The mean of the `k` nearest targets, with the last places shared.
fn by_definition(data: &Dataset<Array2<f64>, f64>, query: ArrayView1<'_, f64>, k: usize, distance: Distance) -> f64 {
    let (x, query) = (data.x().as_slice().unwrap(), query.to_vec());
    let measure = |row: &[f64]| {
        let gaps = row.iter().zip(&query).map(|(a, b)| (a - b).abs());
        match distance {
            Distance::Euclidean => gaps.map(|gap| gap * gap).sum(),
            Distance::Manhattan => gaps.sum(),
            Distance::Minkowski(p) => gaps.map(|gap| gap.powf(p)).sum(),
            _ => gaps.fold(0.0, f64::max),
        }
    };
    let distances: Vec<f64> = x.chunks(query.len()).map(measure).collect();
    let last = *distances.clone().select_nth_unstable_by(k - 1, f64::total_cmp).1;
    let (mut nearer, mut tied) = (Vec::new(), Vec::new());
    for (&distance, &y) in distances.iter().zip(data.y()) {
        if (distance - last).abs() <= 1e-13 * last {
            tied.push(y);
        } else if distance < last {
            nearer.push(y);
        }
    }
    let share = (k - nearer.len()) as f64 / tied.len() as f64;
    (nearer.iter().sum::<f64>() + share * tied.iter().sum::<f64>()) / k as f64
}

/// The first `queries` rows are the queries, and the rest train.
fn check(x: &Array2<f64>, queries: usize, k: usize, distances: &[Distance]) -> Result<()> {
    let data = Dataset::new(x.slice(s![queries.., ..]), Noise(0).matrix(x.nrows() - queries, 1))?;
    let queries = x.slice(s![..queries, ..]).to_owned();
    for &distance in distances {
        let expected: Vec<_> = queries.outer_iter().map(|query| by_definition(&data, query, k, distance)).collect();
        assert_close(&KnnRegressor::new(k).distance(distance).fit(&data)?.predict(&queries)?, &expected, 1e-12);
    }
    Ok(())
}

#[test]
fn many_rows_of_few_columns() -> Result<()> {
    check(&Noise(1).matrix(17_000, 2), 4, 9, &DISTANCES[..2])
}

#[test]
fn more_columns_than_rows() -> Result<()> {
    check(&Noise(2).matrix(40, 300), 6, 3, &DISTANCES)
}

#[test]
fn any_k_and_any_number_of_queries() -> Result<()> {
    let x = Noise(3).matrix(200, 5);
    [(1, 1), (70, 2), (17, 100), (5, 195)].into_iter().try_for_each(|(rows, k)| check(&x, rows, k, &DISTANCES[..1]))
}

#[test]
fn binary_columns_with_many_copies() -> Result<()> {
    let mut noise = Noise(4);
    check(&Array2::from_shape_simple_fn((700, 7), || noise.below(2) as f64), 8, 12, &DISTANCES)
}

#[test]
fn sparse_rows_with_huge_ties() -> Result<()> {
    let mut noise = Noise(5);
    let value = |(_, column)| column as f64 + if noise.below(25) == 0 { noise.below(4) as f64 - 1.0 } else { 0.0 };
    check(&Array2::from_shape_fn((200, 70), value), 8, 20, &DISTANCES)
}

#[test]
fn differences_far_below_what_f32_can_see() -> Result<()> {
    let mut noise = Noise(6);
    let x = Array2::from_shape_fn((300, 4), |(row, _)| (row % 3) as f64 + 1e-9 * noise.normal());
    check(&x, 9, 5, &DISTANCES)
}

#[test]
fn two_clusters_far_apart_in_one_column() -> Result<()> {
    for gap in [1e3, 1e5, 1e7, 1e12] {
        let mut x = Noise(9).matrix(400, 12);
        x.slice_mut(s![..;2, 3]).mapv_inplace(|value| value + gap);
        check(&x, 40, 5, &DISTANCES[..1])?;
    }
    Ok(())
}

#[test]
fn queries_within_and_far_beyond_the_rows_of_many_columns() -> Result<()> {
    let mut x = Noise(10).matrix(500, 21);
    (0..30).for_each(|row| x.row_mut(row).mapv_inplace(|value| value * 1.2f64.powi(row as i32)));
    x.row_mut(30).fill(0.0);
    x[[30, 4]] = 28.0;
    check(&x, 70, 5, &DISTANCES[..1])
}

#[test]
fn one_far_outlier() -> Result<()> {
    let mut x = Noise(7).matrix(100, 6);
    x[[50, 2]] = 1e100;
    check(&x, 8, 5, &DISTANCES)?;
    check(&x, 8, 92, &DISTANCES)
}

#[test]
fn a_query_too_far_to_screen_with_any_number_of_rows() -> Result<()> {
    let mut x = Noise(8).matrix(60, 2);
    x[[0, 1]] = 1e100;
    (3..=60).try_for_each(|rows| check(&x.slice(s![..rows, ..]).to_owned(), 2, 1, &DISTANCES[..1]))
}
