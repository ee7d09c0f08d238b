//! models/linear.
