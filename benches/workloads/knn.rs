//! The knn workloads.

use crate::Workload;

pub const WORKLOADS: &[Workload] = &[];
