//! The stored forms of calibrated, blended, stacked and per-target models, and of chosen columns.

use std::marker::PhantomData;

use serde::{Deserialize, Serialize};

use super::calibrated::Curve;
use super::{
    Calibrated, CalibratedModel, Ensemble, EnsembleModel, FittedSelection, PerTarget, PerTargetModel, Stack, StackModel,
};
use crate::data::{ColumnNames, Label};
use crate::error::{Result, ensure};
use crate::pipeline::WithClosures;
use crate::stats::LogisticLine;
use crate::stored::{
    Widths, ensure_ascending, ensure_below, ensure_filled, ensure_length, ensure_numbers, ensure_shares, stored,
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
enum StoredCurve {
    Sigmoid { slope: f64, intercept: f64 },
    Knots(Vec<[f64; 2]>),
}

impl StoredCurve {
    fn of(curve: &Curve) -> Self {
        match curve.clone() {
            Curve::Sigmoid(LogisticLine { slope, intercept }) => Self::Sigmoid { slope, intercept },
            Curve::Knots(knots) => Self::Knots(knots),
        }
    }

    fn load(self) -> Result<Curve> {
        match self {
            Self::Sigmoid { slope, intercept } => ensure_numbers("sigmoid", &[slope, intercept])
                .map(|()| Curve::Sigmoid(LogisticLine { slope, intercept })),
            Self::Knots(knots) => {
                ensure_filled("knots", &knots).and(ensure_numbers("knots", knots.as_flattened()))?;
                let rise = knots.is_sorted_by(|knot, next| knot[0] < next[0] && knot[1] <= next[1]);
                let are_shares = knots.iter().all(|knot| (0.0..=1.0).contains(&knot[1]));
                ensure!(rise && are_shares, Storage, "`knots` are not rising probabilities");
                Ok(Curve::Knots(knots))
            }
        }
    }
}

stored! {
    CalibratedModel<M, Y: Label> holding M, Y;
    save |this| {
        model: M = this.model,
        classes: Vec<Y> = this.classes,
        curves: Vec<StoredCurve> = this.curves.iter().map(StoredCurve::of).collect(),
        on_scores: bool = this.on_scores,
    }
    load {
        ensure_filled("classes", &classes).and(ensure_ascending("classes", &classes))?;
        ensure_length("curves", &curves, classes.len() - usize::from(classes.len() == 2))?;
        Ok(Self { model, classes, curves: curves.into_iter().map(StoredCurve::load).collect::<Result<_>>()?, on_scores })
    }
}

stored! {
    EnsembleModel<M, Y, Kind> holding M, Y;
    save |this| {
        names: Vec<String> = this.names,
        weights: Vec<f64> = this.weights,
        models: Vec<Option<M>> = this.models,
        classes: Vec<Y> = this.classes,
        input_names: Option<ColumnNames> = this.input_names,
    }
    load {
        ensure_shares("weights", &weights).and(ensure_length("names", &names, weights.len()))?;
        let agree = models.iter().map(Option::is_some).eq(weights.iter().map(|&weight| weight > 0.0));
        ensure!(agree, Storage, "`models` are not those that have weight");
        Ok(Self { names, weights, models, classes, input_names, kind: PhantomData })
    }
}

stored! {
    StackModel<M, H, Y, Kind> holding M, H, Y;
    save |this| {
        models: Vec<M> = this.models,
        head: H = this.head,
        classes: Vec<Y> = this.classes,
        input_names: Option<ColumnNames> = this.input_names,
    }
    load { ensure_filled("models", &models).map(|()| Self { models, head, classes, input_names, kind: PhantomData }) }
}

stored! {
    PerTargetModel<M, All> holding M;
    save |this| { models: Vec<M> = this.0 }
    load { ensure_filled("models", &models).map(|()| Self::new(models)) }
}

stored! {
    FittedSelection;
    save |this| {
        inputs: usize = this.inputs,
        input_names: Option<ColumnNames> = this.input_names,
        kept: Vec<usize> = this.kept,
        order: Vec<usize> = this.order,
        scores: Vec<(usize, f64)> = this.scores,
    }
    load {
        ensure_filled("kept", &kept).and(ensure_ascending("kept", &kept))?;
        ensure_below("kept", kept.iter().copied(), inputs).and(ensure_below("order", order.iter().copied(), inputs))?;
        input_names.iter().try_for_each(|names| ensure_length("input_names", names, inputs))?;
        scores.iter().try_for_each(|&(_, score)| ensure_numbers("scores", &[score]))?;
        Ok(Self { inputs, input_names, kept, order, scores })
    }
    widths |this| Widths::of_step(this.inputs, this.kept.len())
}

impl<S> WithClosures<S> for FittedSelection {}

impl<M: WithClosures<E>, Y, E, S> WithClosures<Calibrated<E, S>> for CalibratedModel<M, Y> {
    fn with_closures(self, settings: &Calibrated<E, S>) -> Result<Self> {
        Ok(Self { model: self.model.with_closures(&settings.classifier)?, ..self })
    }
}

impl<M: WithClosures<E>, E, All> WithClosures<PerTarget<E>> for PerTargetModel<M, All> {
    fn with_closures(self, settings: &PerTarget<E>) -> Result<Self> {
        self.0.into_iter().map(|model| model.with_closures(&settings.0)).collect::<Result<_>>().map(Self::new)
    }
}

fn each_member<M, E>(models: Vec<M>, members: &[E], give: fn(M, &E) -> Result<M>) -> Result<Vec<M>> {
    let (saved, given) = (models.len(), members.len());
    ensure!(
        saved == given,
        InvalidSetting,
        "{saved} members were saved, not {given}; build the settings as in training"
    );
    models.into_iter().zip(members).map(|(model, member)| give(model, member)).collect()
}

impl<M: WithClosures<E>, Y, Kind, E, S, C> WithClosures<Ensemble<E, S, C, Kind>> for EnsembleModel<M, Y, Kind> {
    fn with_closures(self, settings: &Ensemble<E, S, C, Kind>) -> Result<Self> {
        let give = |model: Option<M>, member: &E| model.map(|model| model.with_closures(member)).transpose();
        Ok(Self { models: each_member(self.models, &settings.members, give)?, ..self })
    }
}

impl<M: WithClosures<E>, H: WithClosures<G>, Y, Kind, E, G, S> WithClosures<Stack<E, G, S, Kind>>
    for StackModel<M, H, Y, Kind>
{
    fn with_closures(self, settings: &Stack<E, G, S, Kind>) -> Result<Self> {
        let models = each_member(self.models, &settings.members, M::with_closures)?;
        Ok(Self { models, head: self.head.with_closures(&settings.head)?, ..self })
    }
}
