//! The stored forms of the steps for sparse matrices.

use super::tf_idf::LONGEST_NGRAM;
use super::{Densify, FittedTfIdf};
use crate::data::ColumnNames;
use crate::error::ensure;
use crate::pipeline::WithClosures;
use crate::preprocess::{FittedOneHotEncoder, FittedSparseOneHotEncoder};
use crate::stored::{Widths, ensure_ascending, ensure_filled, ensure_length, stored};

stored! {
    FittedTfIdf;
    save |this| {
        terms: ColumnNames = this.terms,
        idf: Vec<f64> = this.idf,
        ngrams: usize = this.ngrams,
        input_name: Option<String> = this.input,
    }
    load {
        ensure_filled("terms", &terms)?;
        ensure_ascending("terms", terms.iter())?;
        ensure_length("idf", &idf, terms.len())?;
        let possible = 1.0..=1.0 + f64::MAX.ln();
        ensure!(idf.iter().all(|idf| possible.contains(idf)), Storage, "`idf` holds a value that no fit gives");
        ensure!((1..=LONGEST_NGRAM).contains(&ngrams), Storage, "`ngrams` is {ngrams}, not 1 to {LONGEST_NGRAM}");
        Ok(Self::new(terms, idf, ngrams, input_name))
    }
    widths |this| Widths::Fixed(None, Some(this.terms.len()))
}

stored! {
    FittedSparseOneHotEncoder;
    save |this| { encoder: FittedOneHotEncoder = this.0 }
    load { Ok(Self(encoder)) }
    widths |this| this.0.widths()
}

stored! {
    Densify;
    save |_| {}
    load { Ok(Self) }
    widths |_| Widths::Unchanged
}

impl<S> WithClosures<S> for Densify {}
impl<S> WithClosures<S> for FittedSparseOneHotEncoder {}
impl<S> WithClosures<S> for FittedTfIdf {}
