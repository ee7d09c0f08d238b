//! The stored form of a model. Later releases must open it, so a change is a new version beside it.

use std::borrow::Cow;
use std::sync::Arc;

use foldwise::data::{ColumnNames, Target};
use foldwise::pipeline::WithClosures;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::features::{Field, Schema};
use crate::{LightGbmModel, Task, ensure};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
enum Stored<'a, Y> {
    V1 { names: Option<ColumnNames>, fields: Vec<Field>, classes: Vec<Y>, trees: Cow<'a, str>, checksum: u32 },
}

/// FNV-1a. LightGBM may crash on damaged trees, so it never sees them. This guards against accidents, not forgery.
fn checksum_of(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |state, byte| (state ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

impl<Y: Clone + Serialize, T> Serialize for LightGbmModel<Y, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (Schema { names, fields }, classes) = (Schema::clone(&self.schema), self.classes.clone());
        let (trees, checksum) = (self.text().into(), checksum_of(self.text()));
        Stored::V1 { names, fields, classes, trees, checksum }.serialize(serializer)
    }
}

impl<'de, Y: Target + Deserialize<'de>, T: Task<Y>> Deserialize<'de> for LightGbmModel<Y, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored::V1 { names, fields, classes, trees, checksum } = Stored::deserialize(deserializer)?;
        let load = || {
            let is_ordered = |field: &Field| !matches!(field, Field::Categories(known) if !known.is_sorted());
            ensure!(checksum_of(&trees) == checksum, Storage, "`trees` does not match its checksum");
            ensure!(names.iter().all(|it| it.len() == fields.len()), Storage, "`names` and `fields` differ in length");
            ensure!(fields.iter().all(is_ordered), Storage, "a field's categories are out of order");
            Self::new(trees.into_owned(), Arc::new(Schema { names, fields }), classes)
        };
        let damaged = "the stored `LightGbmModel` is damaged, or of another type, so save it again";
        load().map_err(|error| serde::de::Error::custom(format_args!("{damaged}: {error}")))
    }
}

impl<S, Y, T> WithClosures<S> for LightGbmModel<Y, T> {}
