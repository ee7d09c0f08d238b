//! Tables as CSV files.

mod formulas;
mod layout;
mod read;
mod records;
mod settings;
mod write;

pub use settings::CsvReader;
