//! Confusion matrices of held-out predictions.
