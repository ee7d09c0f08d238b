//! A report as HTML. The template escapes all text; only this crate's own style sheet and pictures go in raw.

use horrorshow::helper::doctype;
use horrorshow::{Raw, RenderOnce, html};

use super::{Block, Report};
use crate::text::{TextTable, counted};

/// A browser is slow to lay out more, and nobody reads them.
const MOST_ROWS: usize = 200;

pub(super) fn document(report: &Report) -> String {
    let page = html! {
        : doctype::HTML;
        html(lang = "en") {
            head {
                meta(charset = "utf-8");
                meta(name = "viewport", content = "width=device-width, initial-scale=1");
                meta(http-equiv = "Content-Security-Policy", content = "default-src 'none'; style-src 'unsafe-inline'");
                title : &report.title;
                style : Raw(include_str!("style.css"));
            }
            body {
                h1 : &report.title;
                h2 : "What was done";
                dl {
                    @ for (name, fact) in &report.facts {
                        dt : *name;
                        dd : fact;
                    }
                    dt : "Version";
                    dd : concat!("foldwise ", env!("CARGO_PKG_VERSION"));
                }
                @ for part in &report.sections {
                    h2 : &part.heading;
                    section {
                        @ for each in &part.blocks { : block(each); }
                    }
                }
                h2 : "Leak audit";
                @ for finding in report.audit.iter().flatten() { p : finding; }
                @ if report.audit.is_none() {
                    p(class = "note") : "None was run, since this result does not hold the features. Add one with Report::with_audit.";
                }
            }
        }
    };
    page.to_string()
}

/// In a frame, so that its styles leave a notebook's alone.
pub(super) fn framed(report: &Report) -> String {
    let page = document(report);
    html! { iframe(srcdoc = &page, sandbox = "", style = "width: 100%; height: 40em; border: 0") {} }.to_string()
}

fn block(block: &Block) -> impl RenderOnce {
    horrorshow::owned_html! {
        |page| match block {
            Block::Text(text) => page << html! { p : text; },
            Block::Note(text) => page << html! { p(class = "note") : text; },
            Block::Table(cells) => page << table(cells),
            Block::Picture(picture) => page << html! { figure : Raw(picture.svg()); },
        };
    }
}

fn table(cells: &TextTable) -> impl RenderOnce {
    let side = |column: usize| if cells.left_aligned.contains(&column) { "text" } else { "number" };
    let is_shown = |row: &usize| *row <= MOST_ROWS || cells.pinned.contains(row);
    let shown: Vec<usize> = (1..cells.rows.len()).filter(is_shown).collect();
    let left_out = cells.rows.len() - 1 - shown.len();
    horrorshow::owned_html! {
        div(class = "table") {
            table {
                thead { tr {
                    @ for (column, name) in cells.rows[0].iter().enumerate() { th(class = side(column)) : name; }
                } }
                tbody {
                    @ for row in &shown {
                        tr(class ?= cells.pinned.contains(row).then_some("marked")) {
                            @ for (column, cell) in cells.rows[*row].iter().enumerate() { td(class = side(column)) : cell; }
                        }
                    }
                }
            }
        }
        @ if left_out > 0 { p(class = "note") : format!("… {}", counted(left_out, "more row")); }
    }
}
