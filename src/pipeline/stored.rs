//! The stored form of a fitted pipeline, and giving a loaded one its closures.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{End, FittedPipeline, Pipeline};
use crate::data::ColumnNames;
use crate::error::{Result, ensure};
use crate::stored::{Measured, Widths, damaged, stored};

/// Gives a loaded model its closures, which no file can hold, from the settings that it was fitted
/// with. [`Fields`](crate::preprocess::Fields) and [`FnStep`](crate::preprocess::FnStep) refuse to run until then.
///
/// Only names can be checked: the closures must compute what they did in training. A step or model
/// of your own takes part with `impl<S> WithClosures<S> for Mine {}`.
///
/// ```
/// # use foldwise::prelude::*;
/// let words = vec!["a", "to", "the", "fold"];
/// let length = Columns::new().numeric("length", |word: &&str| word.len() as f64);
/// let settings = Pipeline::new(length).then(MeanBaseline);
/// let file = serde_json::to_string(&settings.fit(&Dataset::new(words.clone(), [1.0, 2.0, 3.0, 6.0])?)?)?;
///
/// let loaded: FittedPipeline<NumericFields<&str>, FittedPipeline<MeanModel>> = serde_json::from_str(&file)?;
/// assert!(loaded.predict(&words).is_err());
/// assert_eq!(loaded.with_closures(&settings)?.predict(&words)?[0], 3.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot take closures from `{Settings}`",
    note = "pass the settings that were fitted, with the same steps in the same order; for a search, the winner's",
    note = "for a step or model of your own, write `impl<S> WithClosures<S> for Mine {{}}`"
)]
pub trait WithClosures<Settings>: Sized {
    /// This model, with each step's closures taken from the same step of `settings`.
    ///
    /// # Errors
    /// If a step's columns have other names, or another order, than when it was saved.
    fn with_closures(self, _settings: &Settings) -> Result<Self> {
        Ok(self)
    }
}

impl WithClosures<End> for End {}

impl<Step: WithClosures<S>, S> WithClosures<Option<S>> for Option<Step> {
    fn with_closures(self, settings: &Option<S>) -> Result<Self> {
        ensure!(
            self.is_some() == settings.is_some(),
            InvalidSetting,
            "an optional step is in only one of the saved model and the settings; build the settings as in training"
        );
        self.zip(settings.as_ref()).map(|(step, settings)| step.with_closures(settings)).transpose()
    }
}

impl<Step: WithClosures<S>, Rest: WithClosures<R>, S, R> WithClosures<Pipeline<S, R>> for FittedPipeline<Step, Rest> {
    fn with_closures(self, settings: &Pipeline<S, R>) -> Result<Self> {
        let step = self.step.with_closures(&settings.step).map_err(|error| error.at(&self.place))?;
        Ok(Self { step, rest: self.rest.with_closures(&settings.rest)?, ..self })
    }
}

stored! {
    End;
    save |_| {}
    load { Ok(Self) }
    widths |_| Widths::Unchanged
}

/// Written out, since the steps are loaded with their widths.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
enum Stored<Step, Rest> {
    V1 { place: String, input_names: Option<ColumnNames>, step: Step, rest: Rest },
}

impl<Step: Serialize, Rest: Serialize> Serialize for FittedPipeline<Step, Rest> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (place, input_names) = (self.place.clone(), self.input_names.clone());
        Stored::V1 { place, input_names, step: &self.step, rest: &self.rest }.serialize(serializer)
    }
}

impl<'de, Step: Deserialize<'de>, Rest: Deserialize<'de>> Deserialize<'de> for FittedPipeline<Step, Rest> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored::V1 { place, input_names, step: Measured(step, first), rest: Measured(rest, next) } =
            Stored::deserialize(deserializer)?;
        first.then(next).map_err(|error| damaged::<D::Error>("FittedPipeline", &error.at(&place)))?.report::<Self>();
        Ok(Self { step, rest, place, input_names })
    }
}
