//! The three-way split.
