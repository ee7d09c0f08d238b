//! models/tree.
