//! The progress bar. indicatif draws nothing unless standard error is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::text::number;

pub(super) struct Bar(ProgressBar);

impl Bar {
    pub(super) fn new() -> Self {
        let template = "{elapsed_precise} {wide_bar} {pos}/{len} fits, {eta} left{msg}";
        let style = ProgressStyle::with_template(template).expect("the template is well formed");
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
