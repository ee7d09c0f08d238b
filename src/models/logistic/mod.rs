//! models/logistic.
