//! The stored form of a score's goal.

use super::Goal;
use crate::stored::stored_variants;

stored_variants!(Goal: Maximize, Minimize);
