//! A cell's rate beside its target, as a row of a Markdown table.

use foldwise::prelude::*;

/// The rate that a cell must reach, in percent.
#[derive(Clone, Copy)]
pub enum Aim {
    AtLeast(f64),
    AtMost(f64),
    None,
}

pub fn print_header(corner: &str, columns: &[&str]) {
    println!("\n| {corner} | {} |\n|---|{}", columns.join(" | "), "--:|".repeat(columns.len()));
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// The results that are not refusals, and the percentage that are. The first refusal is shown.
pub fn answered<T>(results: Vec<Result<T>>) -> (Vec<T>, f64) {
    if let Some(Err(error)) = results.iter().find(|result| result.is_err()) {
        eprintln!("  refused: {error}");
    }
    let count = results.len();
    let answers: Vec<T> = results.into_iter().flatten().collect();
    let refused = 100.0 * (count - answers.len()) as f64 / count as f64;
    (answers, refused)
}

/// The columns for a share and its target.
pub fn rate(share: f64, aim: Aim) -> String {
    let percent = (1000.0 * share).round() / 10.0;
    let (target, is_met) = match aim {
        Aim::AtLeast(least) => (format!("≥ {least}"), percent >= least),
        Aim::AtMost(most) => (format!("≤ {most}"), percent <= most),
        Aim::None => ("–".into(), true),
    };
    format!("{percent:.1} | {target}{}", if is_met { "" } else { ", **missed**" })
}

/// The intervals' median width, over that of the one interval about the estimate that would cover 95% of the time.
pub fn width_over_ideal(intervals: &[&ConfidenceInterval]) -> f64 {
    let quantile = |of: fn(&ConfidenceInterval) -> f64, share: f64| {
        let mut values: Vec<f64> = intervals.iter().map(|interval| of(interval)).collect();
        values.sort_unstable_by(f64::total_cmp);
        values.get((share * values.len() as f64) as usize).copied().unwrap_or(f64::NAN)
    };
    let ideal = quantile(ConfidenceInterval::estimate, 0.975) - quantile(ConfidenceInterval::estimate, 0.025);
    quantile(|interval| interval.high() - interval.low(), 0.5) / ideal
}
