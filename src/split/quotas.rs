//! How many of each stratum's rows a hold-out tests.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter::repeat_n;

use super::strata::Strata;
use crate::random::Random;

/// The sides of the first stratum's rows, then the second's, and so on: 0 trains and 1 is tested.
pub(super) fn sides(strata: Option<&Strata>, n_rows: usize, tested: usize, random: Option<&mut Random>) -> Vec<u32> {
    let sides = |(&size, tested): (&usize, usize)| repeat_n(0, size - tested).chain(repeat_n(1, tested));
    match strata {
        None => sides((&n_rows, tested)).collect(),
        Some(strata) => strata.sizes.iter().zip(quotas(&strata.sizes, tested, random)).flat_map(sides).collect(),
    }
}

/// Each stratum's test rows. One at a time, they go to the stratum that is furthest below its
/// share; but being on both sides comes before that, and being trained on before being tested.
fn quotas(sizes: &[usize], tested: usize, random: Option<&mut Random>) -> Vec<usize> {
    let n_rows = sizes.iter().sum::<usize>() as i128;
    let mut tie_breaks: Vec<usize> = (0..sizes.len()).collect();
    if let Some(random) = random {
        random.shuffle(&mut tie_breaks);
    }
    let claim = |stratum: usize, taken: usize| {
        let size = sizes[stratum];
        let reluctance = match (taken, size - taken) {
            (0, 2..) => 0,
            (_, 2..) => 1,
            (_, 1) => 2,
            _ => 3,
        };
        let surplus = taken as i128 * n_rows - size as i128 * tested as i128;
        Reverse((reluctance, surplus, tie_breaks[stratum], stratum))
    };
    let mut quotas = vec![0; sizes.len()];
    let mut claims: BinaryHeap<_> = (0..sizes.len()).map(|stratum| claim(stratum, 0)).collect();
    for _ in 0..tested {
        if let Some(mut first) = claims.peek_mut() {
            let Reverse((.., stratum)) = *first;
            quotas[stratum] += 1;
            *first = claim(stratum, quotas[stratum]);
        }
    }
    quotas
}
