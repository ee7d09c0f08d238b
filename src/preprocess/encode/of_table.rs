//! A table's columns of categories, as an encoder reads them.

use std::borrow::Cow;

use super::identity::MISSING;
use super::{Categorical, Categories, CategoryColumn};
use crate::data::{ColumnKind, Table};
use crate::error::{Result, ensure};

impl Categories {
    /// A table's codes are kept as they are, and its gap is `None`.
    pub(in crate::preprocess) fn of_table(table: &Table) -> Result<Self> {
        let columns = table.columns().map(|(name, column)| {
            let kind = column.kind();
            ensure!(
                kind == ColumnKind::Categories,
                InvalidData,
                "column {name:?} holds {kind}, not categories; start with `TableEncoder` or `Columns::categories()`, \
                 or if they are codes, use the table's `with_categories`"
            );
            let levels = column.to_levels()?;
            let texts = [MISSING.to_owned()].into_iter().chain(levels.texts.iter().map(|text| format!("{text:?}")));
            Ok(CategoryColumn { texts: texts.collect(), codes: levels.codes.to_vec() })
        });
        Ok(Self { rows: table.n_rows(), columns: columns.collect::<Result<_>>()? })
    }
}

impl Categorical for Table {
    fn own_names(&self) -> Option<&[String]> {
        Some(self.names())
    }

    fn categories(&self, fitted: Option<&[String]>) -> Result<Cow<'_, Categories>> {
        let Some(names) = fitted else { return Categories::of_table(self).map(Cow::Owned) };
        Categories::of_table(&self.as_in_training(names, &vec![ColumnKind::Categories; names.len()])?).map(Cow::Owned)
    }
}
