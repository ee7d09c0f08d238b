//! Each index, on each instruction set, against measuring every point.

use ndarray::Array2;
use pulp::Arch;

use super::bound::Formula;
use super::query::{Query, Visit};
use super::screen::Screen;
use super::tree::Tree;
use crate::models::knn::Distance;
use crate::models::knn::distance::Metric;
use crate::models::knn::training::Features;
use crate::random::mix;

const DISTANCES: [Distance; 6] = [
    Distance::Euclidean,
    Distance::Manhattan,
    Distance::Chebyshev,
    Distance::Minkowski(1.5),
    Distance::Minkowski(11.0),
    Distance::Minkowski(40.0),
];

const POINTS: usize = 700;
const QUERIES: usize = 5;

/// Turns a row's number and a uniform draw into a value.
type Shape = fn(usize, f64) -> f64;

/// The first four have few ties and no second scale, so their shortlists must be short too. So must
/// the Euclidean ones of the fifth, which is two clusters.
const SHAPES: [Shape; 12] = [
    |_, u| u,
    |_, u| 1.7e9 + u,
    |_, u| 1e-280 * u,
    |row, u| if row % 200 == 100 { 1e300 * u } else { u },
    |row, u| (row % 2) as f64 * 3e3 + u,
    |row, u| (row % 2) as f64 * 3e6 + u,
    |_, u| (4.0 * u).floor() / 3.0,
    |row, u| if row % 3 == 0 { 1e14 * u } else { u },
    |row, u| if row % 3 == 0 { 1e-22 * u } else { u - 0.5 },
    |_, u| (2.0 * u - 1.0) * f64::MAX,
    |_, u| 1e-322 * u,
    |_, u| if u < 0.85 { 5.0 } else { u },
];

fn instruction_sets() -> Vec<Arch> {
    let mut all = vec![Arch::Scalar, Arch::new()];
    #[cfg(target_arch = "x86_64")]
    all.extend(pulp::x86::V3::try_new().map(Arch::V3));
    all
}

fn check(shape: usize, distance: Distance, search: (usize, usize, f64)) {
    check_on(3, shape, distance, search);
}

/// Gives the screen's formula.
fn check_on(width: usize, shape: usize, distance: Distance, (queries, k, stretch): (usize, usize, f64)) -> Formula {
    let draw = |row: usize, column: usize| (mix(mix(0, row as u64), column as u64) >> 11) as f64 / (1u64 << 53) as f64;
    let x = Array2::from_shape_fn((queries + POINTS, width), |(row, column)| SHAPES[shape](row, draw(row, column)));
    let (x, rows) = (Features::new(&x).unwrap(), (queries..queries + POINTS).collect::<Vec<_>>());
    let metric = Metric::new(distance, (0..width).map(|column| [1.0, 0.7][column % 2]).collect());
    let queries: Vec<_> = (0..queries).map(|row| Query { row: x.row(row), stretch }).collect();
    let within_reach = |query: &Query<'_>| {
        let distances: Vec<f64> = rows.iter().map(|&row| metric.between(query.row, x.row(row))).collect();
        let reach = *distances.clone().select_nth_unstable_by(k - 1, f64::total_cmp).1 * stretch;
        (0..POINTS).filter(|&point| distances[point] <= reach).collect::<Vec<_>>()
    };
    let needed: Vec<_> = queries.iter().map(within_reach).collect();

    let verify = |name: &str, search: &dyn Fn(Visit<'_>)| {
        let mut shortlists = Vec::new();
        search(&mut |position, shortlist| shortlists.push((position, shortlist.to_vec())));
        assert!(shortlists.iter().map(|(position, _)| *position).eq(0..queries.len()));
        for ((_, shortlist), needed) in shortlists.iter().zip(&needed) {
            let case = format!("{name}, shape {shape}, {distance:?}, k = {k}");
            assert!(needed.iter().all(|point| shortlist.contains(point)), "{case} lost a neighbour");
            let may_be_long = shape > 4 || (shape == 4 && distance != Distance::Euclidean);
            assert!(may_be_long || shortlist.len() <= 3 * needed.len() + 10, "{case} kept {}", shortlist.len());
        }
    };
    verify("tree", &|visit| Tree::new(&x, &rows, &metric).search(&queries, k, visit));
    let screen = Screen::new(&x, &rows, &metric, width > 3);
    for arch in instruction_sets() {
        verify(&format!("{arch:?}"), &|visit| screen.search(arch, &queries, k, visit));
    }
    screen.formula
}

#[test]
fn shortlists_hold_every_point_within_reach() {
    for shape in 0..SHAPES.len() {
        for (index, distance) in DISTANCES.into_iter().enumerate() {
            check(shape, distance, [(QUERIES, 1, 1.0), (QUERIES, 7, 1.0), (QUERIES, 20, 1.3)][(shape + index) % 3]);
        }
    }
}

#[test]
fn integers_serve_wide_rows_of_one_scale_and_lose_no_neighbour() {
    let formulas: Vec<_> =
        (0..SHAPES.len()).map(|shape| check_on(17, shape, Distance::Euclidean, (QUERIES, 7, 1.0))).collect();
    assert_eq!(formulas[..3], [Formula::Integers; 3]);
    assert_eq!(formulas[3..5], [Formula::Products, Formula::SumOfSquares]);
}

#[test]
fn queries_keep_their_own_shortlists_across_lanes_and_blocks() {
    check(0, Distance::Euclidean, (99, 3, 1.0));
}

#[test]
fn k_may_be_most_of_the_points() {
    check(0, Distance::Euclidean, (QUERIES, POINTS - 1, 1.0));
}
