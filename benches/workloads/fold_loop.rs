//! The fold_loop workloads.

use crate::Workload;

pub const WORKLOADS: &[Workload] = &[];
