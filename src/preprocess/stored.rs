//! The stored forms of the steps that work on numbers, or wrap a function.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::closure::{Closure, Function, missing_closures};
use super::{
    Elementwise, FittedCategoryImputer, FittedImputer, FittedPolynomialFeatures, FittedRangeScaler, FittedRebalancer,
    FittedSelectKBest, FittedStandardScaler, FnStep, PolynomialFeatures, SelectedColumns, TransformedTarget,
    TransformedTargetModel,
};
use crate::data::ColumnNames;
use crate::error::{Result, ensure};
use crate::pipeline::WithClosures;
use crate::stats::Standardization;
use crate::stored::{
    Widths, ensure_amounts, ensure_ascending, ensure_below, ensure_filled, ensure_length, ensure_numbers, stored,
};

stored! {
    FittedStandardScaler;
    save |this| {
        means: Vec<f64> = this.scaling.means, deviations: Vec<f64> = this.scaling.deviations;
        input_names: Option<ColumnNames> = this.input_names => None,
    }
    load {
        ensure_length("deviations", &deviations, means.len())?;
        ensure_numbers("means", &means)?;
        ensure_amounts("deviations", &deviations)?;
        Ok(Self { scaling: Standardization { means, deviations }, input_names })
    }
    widths |this| Widths::of_step(this.scaling.means.len(), this.scaling.means.len())
}

stored! {
    FittedRangeScaler;
    save |this| {
        origins: Vec<f64> = this.origins, ranges: Vec<f64> = this.ranges;
        input_names: Option<ColumnNames> = this.input_names => None,
    }
    load {
        ensure_length("ranges", &ranges, origins.len())?;
        ensure_numbers("origins", &origins)?;
        ensure_amounts("ranges", &ranges)?;
        Ok(Self { origins, ranges, input_names })
    }
    widths |this| Widths::of_step(this.origins.len(), this.origins.len())
}

stored! {
    FittedImputer;
    save |this| {
        inputs: usize = this.fills.len(), fills: Vec<f64> = this.fills, indicators: bool = this.indicators;
        input_names: Option<ColumnNames> = this.input_names => None,
    }
    load {
        ensure_length("fills", &fills, inputs)?;
        ensure_numbers("fills", &fills)?;
        Ok(Self { fills, indicators, input_names })
    }
    widths |this| Widths::of_step(this.fills.len(), this.fills.len() * (1 + usize::from(this.indicators)))
}

stored! {
    FittedCategoryImputer;
    save |this| {
        inputs: usize = this.fills.len(), fills: Vec<Option<String>> = this.fills;
        input_names: Option<ColumnNames> = this.input_names => None,
    }
    load { ensure_length("fills", &fills, inputs).map(|()| Self { fills, input_names }) }
    widths |this| Widths::of_step(this.fills.len(), this.fills.len())
}

stored! {
    FittedPolynomialFeatures;
    save |this| {
        inputs: usize = this.inputs, degree: usize = degree_of(this);
        input_names: Option<ColumnNames> = this.input_names => None,
    }
    load { Ok(Self { inputs, outputs: PolynomialFeatures::new(degree).width(inputs)?, input_names }) }
    widths |this| Widths::of_step(this.inputs, this.outputs)
}

fn degree_of(fitted: &FittedPolynomialFeatures) -> usize {
    let falls_short = |degree| PolynomialFeatures::new(degree).width(fitted.inputs).is_ok_and(|w| w < fitted.outputs);
    1 + (1..).take_while(|&degree| falls_short(degree)).count()
}

fn selection(inputs: usize, kept: Vec<usize>, input_names: Option<ColumnNames>) -> Result<SelectedColumns> {
    ensure_filled("kept", &kept)?;
    ensure_below("kept", kept.iter().copied(), inputs)?;
    Ok(SelectedColumns { inputs, kept, input_names })
}

stored! {
    SelectedColumns;
    save |this| {
        inputs: usize = this.inputs, kept: Vec<usize> = this.kept;
        input_names: Option<ColumnNames> = this.input_names => None,
    }
    load { selection(inputs, kept, input_names) }
    widths |this| Widths::of_step(this.inputs, this.kept.len())
}

stored! {
    FittedSelectKBest;
    save |this| {
        inputs: usize = this.selected.inputs,
        kept: Vec<usize> = this.selected.kept,
        scores: Vec<f64> = this.scores;
        input_names: Option<ColumnNames> = this.selected.input_names => None,
    }
    load {
        ensure_ascending("kept", &kept)?;
        ensure_length("scores", &scores, inputs)?;
        ensure_amounts("scores", &scores)?;
        Ok(Self { selected: selection(inputs, kept, input_names)?, scores })
    }
    widths |this| Widths::of_step(this.selected.inputs, this.kept().len())
}

#[cfg(feature = "models")]
mod pca {
    use crate::data::ColumnNames;
    use crate::pipeline::WithClosures;
    use crate::preprocess::FittedPca;
    use crate::stored::{Widths, ensure_amounts, ensure_filled, ensure_numbers, matrix_of, rows_of, stored};

    stored! {
        FittedPca;
        save |this| {
            means: Vec<f64> = this.means,
            components: Vec<Vec<f64>> = rows_of(&this.components),
            variance_ratios: Vec<f64> = this.variance_ratios;
            input_names: Option<ColumnNames> = this.input_names => None,
        }
        load {
            ensure_filled("components", &components)?;
            ensure_numbers("means", &means)?;
            ensure_amounts("variance_ratios", &variance_ratios)?;
            let components = matrix_of("components", &components, [variance_ratios.len(), means.len()])?;
            Ok(Self { means, components, variance_ratios, input_names })
        }
        widths |this| Widths::of_step(this.means.len(), this.components.nrows())
    }

    impl<S> WithClosures<S> for FittedPca {}
}

stored! {
    FittedRebalancer;
    save |_| {}
    load { Ok(Self) }
    widths |_| Widths::Unchanged
}

#[derive(Serialize, Deserialize)]
enum NamedFunction {
    Log,
    Exp,
    Ln1p,
    ExpM1,
    Closure,
}

impl Serialize for Function {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Log => NamedFunction::Log.serialize(serializer),
            Self::Exp => NamedFunction::Exp.serialize(serializer),
            Self::Ln1p => NamedFunction::Ln1p.serialize(serializer),
            Self::ExpM1 => NamedFunction::ExpM1.serialize(serializer),
            Self::Custom(_) | Self::Missing => NamedFunction::Closure.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Function {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match NamedFunction::deserialize(deserializer)? {
            NamedFunction::Log => Self::Log,
            NamedFunction::Exp => Self::Exp,
            NamedFunction::Ln1p => Self::Ln1p,
            NamedFunction::ExpM1 => Self::ExpM1,
            NamedFunction::Closure => Self::Missing,
        })
    }
}

impl Function {
    fn or_from(self, settings: &Self) -> Self {
        if self == Self::Missing { settings.clone() } else { self }
    }
}

stored! {
    Elementwise;
    save |this| { function: Function = this.0 }
    load { Ok(Self(function)) }
    widths |_| Widths::Unchanged
}

stored! {
    TransformedTargetModel<M> holding M;
    save |this| { model: M = this.model, back: Function = this.back }
    load { Ok(Self { model, back }) }
}

impl<M: WithClosures<E>, E> WithClosures<TransformedTarget<E>> for TransformedTargetModel<M> {
    fn with_closures(self, settings: &TransformedTarget<E>) -> Result<Self> {
        Ok(Self { model: self.model.with_closures(&settings.estimator)?, back: self.back.or_from(&settings.back) })
    }
}

stored! {
    FnStep<X, Output>;
    save |this| { names: Option<ColumnNames> = this.names }
    load { Ok(Self { function: Closure::new(|_: &X| Err(missing_closures())), names }) }
}

pub(super) fn ensure_same_names(saved: &[String], given: &[String]) -> Result<()> {
    ensure!(
        saved == given,
        InvalidSetting,
        "the model was saved with the columns {saved:?}, but the settings give {given:?}; build the settings as in \
         training, or fit again"
    );
    Ok(())
}

impl<X, Output> WithClosures<Self> for FnStep<X, Output> {
    fn with_closures(self, settings: &Self) -> Result<Self> {
        ensure_same_names(self.names.as_deref().unwrap_or_default(), settings.names.as_deref().unwrap_or_default())?;
        Ok(settings.clone())
    }
}

impl WithClosures<Self> for Elementwise {
    fn with_closures(self, settings: &Self) -> Result<Self> {
        Ok(Self(self.0.or_from(&settings.0)))
    }
}

impl<S> WithClosures<S> for FittedCategoryImputer {}
impl<S> WithClosures<S> for FittedImputer {}
impl<S> WithClosures<S> for FittedPolynomialFeatures {}
impl<S> WithClosures<S> for FittedRangeScaler {}
impl<S> WithClosures<S> for FittedRebalancer {}
impl<S> WithClosures<S> for FittedSelectKBest {}
impl<S> WithClosures<S> for FittedStandardScaler {}
impl<S> WithClosures<S> for SelectedColumns {}
