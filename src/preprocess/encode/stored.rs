//! The stored forms of the encoders. A category is stored as its `Debug` text.

use serde::{Deserialize, Serialize};

use super::inputs::{Inputs, Unseen};
use super::one_hot::Block;
use super::vocabulary::Vocabulary;
use super::{FittedOneHotEncoder, FittedOrdinalEncoder, FittedTargetEncoder};
use crate::data::ColumnNames;
use crate::error::{Result, ensure};
use crate::pipeline::WithClosures;
use crate::stored::{Widths, ensure_filled, ensure_length, matrix_of, rows_of, stored, stored_variants};

impl Vocabulary {
    /// The categories in each slot.
    fn by_slot(&self, slots: usize) -> Vec<Vec<String>> {
        let mut texts = vec![Vec::new(); slots];
        self.by_text.iter().for_each(|(text, &slot)| texts[slot].push(text.clone()));
        texts
    }

    fn from_slots<'a>(slots: impl Iterator<Item = &'a [String]>) -> Result<Self> {
        let mut listed = Vec::new();
        for (slot, texts) in slots.enumerate() {
            ensure_filled("categories", texts)?;
            listed.extend(texts.iter().map(|text| (text.as_str(), slot)));
        }
        ensure_filled("categories", &listed)?;
        let known = Self::new(listed.iter().copied());
        ensure!(known.len() == listed.len(), Storage, "`categories` repeats an item");
        Ok(known)
    }

    fn by_rank(&self) -> Vec<String> {
        self.by_slot(self.len()).concat()
    }

    fn from_ranks(texts: &[String]) -> Result<Self> {
        Self::from_slots(texts.chunks(1))
    }
}

stored_variants!(Unseen: Neutral, Rare, Refused, Unlisted);

impl Inputs {
    fn load(names: Option<ColumnNames>, width: usize, unseen: Unseen) -> Result<Self> {
        names.iter().try_for_each(|names| ensure_length("input_names", names, width))?;
        Ok(Self { names, unseen })
    }
}

/// One input's output columns: the label of each, and the categories that it stands for.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct OneHot {
    labels: Vec<String>,
    categories: Vec<Vec<String>>,
}

impl OneHot {
    fn of(block: &Block) -> Self {
        Self { labels: block.labels.clone(), categories: block.known.by_slot(block.labels.len()) }
    }

    fn load(self) -> Result<Block> {
        ensure_length("categories", &self.categories, self.labels.len())?;
        Ok(Block { known: Vocabulary::from_slots(self.categories.iter().map(Vec::as_slice))?, labels: self.labels })
    }
}

stored! {
    FittedOneHotEncoder;
    save |this| {
        inputs: usize = this.blocks.len(),
        blocks: Vec<OneHot> = this.blocks.iter().map(OneHot::of).collect();
        input_names: Option<ColumnNames> = this.inputs.names => None,
        unseen: Unseen = this.inputs.unseen => Unseen::Neutral,
    }
    load {
        ensure_length("blocks", &blocks, inputs)?;
        let blocks = blocks.into_iter().map(OneHot::load).collect::<Result<_>>()?;
        Ok(Self { blocks, inputs: Inputs::load(input_names, inputs, unseen)? })
    }
    widths |this| this.widths()
}

impl FittedOneHotEncoder {
    pub(in crate::preprocess) fn widths(&self) -> Widths {
        Widths::of_step(self.blocks.len(), self.width())
    }
}

stored! {
    FittedOrdinalEncoder;
    save |this| {
        inputs: usize = this.columns.len(),
        categories: Vec<Vec<String>> = this.columns.iter().map(Vocabulary::by_rank).collect();
        input_names: Option<ColumnNames> = this.inputs.names => None,
        unseen: Unseen = this.inputs.unseen => Unseen::Neutral,
    }
    load {
        ensure_length("categories", &categories, inputs)?;
        let columns = categories.iter().map(|texts| Vocabulary::from_ranks(texts)).collect::<Result<_>>()?;
        Ok(Self { columns, inputs: Inputs::load(input_names, inputs, unseen)? })
    }
    widths |this| Widths::of_step(this.columns.len(), this.columns.len())
}

stored! {
    FittedTargetEncoder;
    save |this| {
        classes: Vec<String> = this.classes,
        categories: Vec<Vec<String>> = this.inputs.iter().map(|(known, _)| known.by_rank()).collect(),
        // For each input, a row for each category, and one for those that training lacked.
        encodings: Vec<Vec<Vec<f64>>> = this.inputs.iter().map(|(_, table)| rows_of(table)).collect();
        input_names: Option<ColumnNames> = this.given.names => None,
        unseen: Unseen = this.given.unseen => Unseen::Neutral,
    }
    load {
        ensure_length("encodings", &encodings, categories.len())?;
        let inputs = categories.iter().zip(&encodings).map(|(texts, rows)| {
            let table = matrix_of("encodings", rows, [texts.len() + 1, classes.len().max(1)])?;
            Ok((Vocabulary::from_ranks(texts)?, table))
        });
        let given = Inputs::load(input_names, categories.len(), unseen)?;
        Ok(Self { inputs: inputs.collect::<Result<_>>()?, classes, given })
    }
    widths |this| Widths::of_step(this.inputs.len(), this.inputs.len() * this.classes.len().max(1))
}

impl<S> WithClosures<S> for FittedOneHotEncoder {}
impl<S> WithClosures<S> for FittedOrdinalEncoder {}
impl<S> WithClosures<S> for FittedTargetEncoder {}
