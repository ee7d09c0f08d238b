//! The logistic workloads.

use crate::Workload;

pub const WORKLOADS: &[Workload] = &[];
