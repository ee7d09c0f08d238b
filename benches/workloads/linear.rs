//! The linear workloads.

use crate::Workload;

pub const WORKLOADS: &[Workload] = &[];
