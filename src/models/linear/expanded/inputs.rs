//! An expansion's columns of numbers and of categories, one by one.

use super::levels::Field;
use super::numbers::Number;
use crate::data::{Expansion, Source};

pub(super) struct Inputs<'a> {
    pub(super) numbers: Vec<Number<'a>>,
    pub(super) fields: Vec<Field<'a>>,
    /// Whether each input is a field, in the order of the features.
    pub(super) is_field: Vec<bool>,
}

impl<'a> Inputs<'a> {
    pub(super) fn new(expansion: &'a Expansion) -> Self {
        let (mut numbers, mut fields, mut is_field) = (Vec::new(), Vec::new(), Vec::new());
        for block in &expansion.blocks {
            let is_scaled = block.is_scaled;
            match block.source {
                Source::Numbers { ref values, fill, is_narrow } => {
                    numbers.extend((0..values.ncols()).map(|it| Number::new(values, it, fill, is_narrow, is_scaled)));
                }
                Source::Levels { ref codes, count, rare_rule } => {
                    fields.push(Field { codes, count, rare_rule, is_scaled })
                }
            }
            is_field.resize(numbers.len() + fields.len(), matches!(block.source, Source::Levels { .. }));
        }
        let first_gaps = numbers.len();
        let all_gaps = numbers.iter_mut().filter_map(|number| number.gaps.as_mut());
        all_gaps.zip(first_gaps..).for_each(|(gaps, source)| gaps.source = source);
        Self { numbers, fields, is_field }
    }
}
