//! Cutting points into compact regions of equal size. Changing anything here changes users' splits.

use super::space::{Point, dot, each_axis};
use crate::split::units::Units;

/// About how many sites a cut's direction is chosen on, so that choosing costs the same at any size.
const SAMPLE: usize = 1024;
/// How often the best direction is turned to join the centres of the two parts, as in k-means.
const TURNS: usize = 4;

/// Rows that stay together.
#[derive(Clone, Copy)]
struct Site {
    centre: Point,
    rows: f64,
    unit: usize,
}

/// Each row's region. There are at least as many units as regions.
pub(super) fn regions(points: &[Point], units: &Units, count: usize) -> Vec<u32> {
    let mut sites: Vec<Site> = (0..units.len()).map(|unit| Site { centre: [0.0; 3], rows: 0.0, unit }).collect();
    for (row, point) in points.iter().enumerate() {
        let site = &mut sites[units.of_row(row)];
        site.rows += 1.0;
        site.centre = each_axis(|axis| site.centre[axis] + (point[axis] - site.centre[axis]) / site.rows);
    }
    // From here on, the order of the rows has no say.
    sort_along([0.0; 3], &mut sites);
    let mut region_of_unit = vec![0; units.len()];
    divide(&mut sites, 0, count, &mut region_of_unit);
    (0..points.len()).map(|row| region_of_unit[units.of_row(row)]).collect()
}

/// Shares the sites among `count` regions, numbered from `first`.
fn divide(sites: &mut [Site], first: usize, count: usize, region_of_unit: &mut [u32]) {
    if count == 1 {
        return sites.iter().for_each(|site| region_of_unit[site.unit] = first as u32);
    }
    let counts = [count / 2, count - count / 2];
    let step = (sites.len() / SAMPLE.max(count)).max(1);
    sort_along(best_direction(sites.iter().step_by(step).copied().collect(), counts), sites);
    let (low, high) = sites.split_at_mut(cut(sites, counts));
    divide(low, first, counts[0], region_of_unit);
    divide(high, first + counts[0], counts[1], region_of_unit);
}

/// The direction to cut across that leaves the least squared distance to the parts' centres.
fn best_direction(mut sites: Vec<Site>, counts: [usize; 2]) -> Point {
    let mut try_out = |direction: Point| {
        sort_along(direction, &mut sites);
        let (low, high) = sites.split_at(cut(&sites, counts));
        let [(low, low_rows), (high, high_rows)] = [low, high].map(centre);
        let between = each_axis(|axis| high[axis] - low[axis]);
        (dot(between, between) * low_rows * high_rows, direction, between)
    };
    // A gain within rounding is a tie, which the earlier direction wins.
    let better =
        |best: (f64, Point, Point), next: (f64, _, _)| if next.0 > best.0 * (1.0 + 1e-9) { next } else { best };
    // Towards each face, edge and corner of a cube.
    let compass = (1..27).map(|index| [index % 3, index / 3 % 3, index / 9].map(|digit| [0.0, 1.0, -1.0][digit]));
    let start = compass.map(&mut try_out).fold((-1.0, [0.0; 3], [0.0; 3]), better);
    (0..TURNS).fold(start, |best, _| better(best, try_out(best.2))).1
}

fn sort_along(direction: Point, sites: &mut [Site]) {
    let key = |site: &Site| (dot(site.centre, direction), site.centre, site.unit);
    sites.sort_unstable_by(|one, other| key(one).partial_cmp(&key(other)).unwrap_or(std::cmp::Ordering::Equal));
}

/// How many of the sites go to the first part, for rows in proportion to `counts` and a site for each region.
fn cut(sites: &[Site], [low, high]: [usize; 2]) -> usize {
    let mut lacking = sites.iter().map(|site| site.rows).sum::<f64>() * low as f64 / (low + high) as f64;
    let is_wanted = |site: &&Site| {
        lacking -= site.rows;
        lacking >= -site.rows / 2.0
    };
    sites.iter().take_while(is_wanted).count().clamp(low, sites.len() - high)
}

/// The mean place of the rows, and their number.
fn centre(sites: &[Site]) -> (Point, f64) {
    let rows = sites.iter().map(|site| site.rows).sum();
    (each_axis(|axis| sites.iter().map(|site| site.centre[axis] * site.rows).sum::<f64>() / rows), rows)
}
