//! The one way out for every result: `to_table()`, and from there CSV, Markdown, a data frame or a notebook.

#[cfg(feature = "compose")]
mod choices;
mod inference;
mod metrics;
mod printed;
mod runs;

use crate::data::{Column, Number, Rows, Table};
use crate::text::{SCREENFUL, counted};

type Named = (String, Column);

fn numbers(name: impl Into<String>, values: impl IntoIterator<Item: Number>) -> Named {
    (name.into(), Column::numbers(values))
}

fn texts(name: impl Into<String>, values: impl IntoIterator<Item = Option<impl AsRef<str>>>) -> Named {
    (name.into(), Column::categories_with_gaps(values))
}

/// The columns of a table with one row.
fn figures<const N: usize>(all: [(&str, f64); N]) -> [Named; N] {
    all.map(|(name, value)| numbers(name, [value]))
}

/// Writes `to_table` from an expression that gives the named columns, and `evcxr_display` from that.
macro_rules! tables {
    ($($(#[$docs:meta])+ impl[$($parameters:tt)*] $result:ty: |$this:ident| $columns:expr;)+) => {$(
        impl<$($parameters)*> $result {
            $(#[$docs])+
            pub fn to_table(&self) -> $crate::data::Table {
                let $this = self;
                $crate::data::Table::of_result($columns)
            }

            /// Shows its [table](Self::to_table) in an evcxr notebook, which calls this by itself.
            pub fn evcxr_display(&self) {
                self.to_table().evcxr_display();
            }
        }
    )+};
}

use tables;

/// Hands a notebook something to show, by evcxr's protocol. No line of it may be the closing one.
pub(crate) fn show_in_notebook(mime_type: &str, content: &str) {
    println!("EVCXR_BEGIN_CONTENT {mime_type}\n{}\nEVCXR_END_CONTENT", content.replace("\nEVCXR_", "\n EVCXR_"));
}

impl Table {
    /// Shows the first rows in an evcxr notebook, which calls this by itself.
    pub fn evcxr_display(&self) {
        let shown = self.select_rows(&Vec::from_iter(0..self.n_rows().min(SCREENFUL)), None);
        let left_out = self.n_rows() - shown.n_rows();
        let more = if left_out > 0 { format!("\n… {}", counted(left_out, "more row")) } else { String::new() };
        show_in_notebook("text/markdown", &(shown.to_markdown() + &more));
    }
}
