//! The stored forms of fields and joined branches.

use super::join::Place;
use super::{Fields, FittedJoin, Join};
use crate::error::Result;
use crate::pipeline::WithClosures;
use crate::preprocess::stored::ensure_same_names;
use crate::stored::{Widths, ensure_below, ensure_filled, stored};

/// A join makes a name for each column, so a damaged width must not be believed.
const TOO_WIDE: usize = 1 << 24;

stored! {
    Fields<T, Value>;
    save |this| { fields: Vec<String> = this.names }
    load { ensure_filled("fields", &fields).map(|()| Self { names: fields, readers: Vec::new() }) }
    widths |this| Widths::Fixed(None, Some(this.names.len()))
}

impl<T, Value> WithClosures<Self> for Fields<T, Value> {
    fn with_closures(self, settings: &Self) -> Result<Self> {
        ensure_same_names(&self.names, &settings.names).map(|()| settings.clone())
    }
}

stored! {
    FittedJoin<Left, Right> holding Left, Right;
    save |this| {
        left: Left = this.left,
        right: Right = this.right,
        left_number: Option<usize> = this.places[0].0,
        right_number: Option<usize> = this.places[1].0,
        widths: [usize; 2] = this.widths,
    }
    load {
        ensure_below("widths", widths, TOO_WIDE)?;
        Ok(Self { left, right, places: [Place(left_number), Place(right_number)], widths })
    }
    widths |this| Widths::Fixed(None, Some(this.widths.iter().sum()))
}

impl<Left: WithClosures<L>, Right: WithClosures<R>, L, R> WithClosures<Join<L, R>> for FittedJoin<Left, Right> {
    fn with_closures(self, settings: &Join<L, R>) -> Result<Self> {
        let left = self.left.with_closures(&settings.left).map_err(|error| self.places[0].of(error))?;
        let right = self.right.with_closures(&settings.right).map_err(|error| self.places[1].of(error))?;
        Ok(Self { left, right, ..self })
    }
}
