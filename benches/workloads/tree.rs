//! The tree workloads.

use crate::Workload;

pub const WORKLOADS: &[Workload] = &[];
