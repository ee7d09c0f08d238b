//! The progress bar. indicatif draws nothing unless standard error is a terminal.

use std::fmt::Write;
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use crate::text::number;

pub(super) struct Bar(ProgressBar);

impl Bar {
    pub(super) fn new() -> Self {
        let template = "{elapsed_precise} {wide_bar} {pos}/{len} fits{left}{msg}";
        let style = ProgressStyle::with_template(template).expect("the template is well formed");
        let style = style.with_key("left", |state: &ProgressState, text: &mut dyn Write| {
            let left = time_left(state.elapsed(), state.pos(), state.len().unwrap_or(0));
            // A bar that cannot be drawn is no reason to stop.
            let _ = left.map_or(Ok(()), |left| write!(text, ", {:#} left", HumanDuration(left)));
        });
        let bar = ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            // The clock should move during a long fit too.
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        Self(bar)
    }

    pub(super) fn show(&self, finished: usize, planned: usize, best_score: Option<f64>) {
        if self.0.is_hidden() {
            return;
        }
        self.0.update(|state| {
            state.set_len(planned as u64);
            // Threads may report out of order.
            state.set_pos(state.pos().max(finished as u64));
        });
        if let Some(score) = best_score {
            self.0.set_message(format!(", best {}", number(score)));
        }
    }
}

/// At the mean pace so far. indicatif's own estimate forgets within seconds, and so fails on long fits.
fn time_left(elapsed: Duration, finished: u64, planned: u64) -> Option<Duration> {
    Duration::try_from_secs_f64(elapsed.as_secs_f64() / finished as f64 * planned.saturating_sub(finished) as f64).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_the_mean_pace() {
        assert_eq!(time_left(Duration::from_secs(75), 1, 4), Some(Duration::from_secs(225)));
        assert_eq!(time_left(Duration::from_secs(75), 0, 4), None);
    }
}
