//! models/knn.
