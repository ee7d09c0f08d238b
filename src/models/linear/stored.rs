//! The stored form of a linear model: `level + (x - centre) · coefficients`.

use std::marker::PhantomData;

use super::LinearModel;
use super::model::Plane;
use crate::data::ColumnNames;
use crate::pipeline::WithClosures;
use crate::stored::{Widths, ensure_length, ensure_numbers, stored};

stored! {
    LinearModel<Y>;
    save |this| {
        coefficients: Vec<f64> = this.plane.coefficients,
        centre: Vec<f64> = this.plane.centre,
        level: f64 = this.plane.level;
        input_names: Option<ColumnNames> = this.input_names => None,
    }
    load {
        ensure_length("centre", &centre, coefficients.len())?;
        ensure_numbers("coefficients", &coefficients)?;
        ensure_numbers("centre", &centre)?;
        let model = Self { plane: Plane { coefficients, centre, level }, input_names, target: PhantomData };
        ensure_numbers("level", &[level, model.intercept()]).map(|()| model)
    }
    widths |this| Widths::of_model(this.coefficients().len())
}

impl<S, Y> WithClosures<S> for LinearModel<Y> {}
