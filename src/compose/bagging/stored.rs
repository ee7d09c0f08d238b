//! The stored form of a bagged model.

use std::marker::PhantomData;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Averaged, Bagging, BaggingModel};
use crate::error::{Result, ensure};
use crate::pipeline::WithClosures;
use crate::stored::{Measured, damaged, ensure_filled};

/// Written out, since the members are loaded with their widths.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
enum Stored<Classes, Members> {
    V1 { classes: Classes, members: Members },
}

impl<M: Serialize, Y: Serialize, Kind> Serialize for BaggingModel<M, Y, Kind> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored::V1 { classes: &self.classes, members: &self.members }.serialize(serializer)
    }
}

impl<'de, M: Deserialize<'de>, Y: Averaged<Kind> + Deserialize<'de>, Kind> Deserialize<'de>
    for BaggingModel<M, Y, Kind>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored::<Arc<[Y]>, Vec<Measured<M>>>::V1 { classes, members } = Stored::deserialize(deserializer)?;
        let check = || {
            ensure!(Y::are_classes(&classes), Storage, "`classes` is not a list of this target's classes, in order");
            ensure_filled("members", &members)
        };
        check().map_err(|error| damaged::<D::Error>("BaggingModel", &error))?;
        members[0].1.report::<Self>();
        Ok(Self { members: members.into_iter().map(|member| member.0).collect(), classes, kind: PhantomData })
    }
}

impl<M: WithClosures<E>, Y, E, Kind> WithClosures<Bagging<E, Kind>> for BaggingModel<M, Y, Kind> {
    fn with_closures(self, settings: &Bagging<E, Kind>) -> Result<Self> {
        let members = self.members.into_iter().map(|member| member.with_closures(&settings.estimator));
        Ok(Self { members: members.collect::<Result<_>>()?, ..self })
    }
}

#[cfg(feature = "models")]
impl<Y> WithClosures<super::ForestClassifier> for super::ForestClassifierModel<Y> {}
#[cfg(feature = "models")]
impl<Y> WithClosures<super::ForestRegressor> for super::ForestRegressorModel<Y> {}
