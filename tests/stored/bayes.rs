//! The result of a Bayesian search.

use foldwise::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Penalty {
    None,
    Ridge { alpha: f64 },
}

/// Loads a value as the type that was saved.
fn saved_and_loaded<T: Storable>(value: &T) -> T {
    reloaded(value)
}

#[test]
fn a_bayesian_search_loads_with_its_trials_its_table_and_its_model() -> Result<()> {
    let space = |draw: &mut Draw| match draw.choice("penalised", [false, true]) {
        false => Penalty::None,
        true => Penalty::Ridge { alpha: draw.log_uniform("alpha", 1e-3, 1e5) },
    };
    let build = |penalty: &Penalty| Ridge::new(if let Penalty::Ridge { alpha } = penalty { *alpha } else { 0.0 });
    let tuned = BayesSearch::new(12, space, build, KFold::new(6), Mae).racing().fit(&quantities())?;
    assert!(tuned.table().rows().iter().any(|row| row.dropped().is_some()), "{tuned}");

    let loaded = saved_and_loaded(&tuned);
    assert_eq!((loaded.candidates(), loaded.best_params()), (tuned.candidates(), tuned.best_params()));
    assert_eq!(loaded.best_scores().values(), tuned.best_scores().values());
    assert_eq!(loaded.table().to_string(), tuned.table().to_string());
    assert_eq!(regression(&loaded)?, regression(&tuned)?);
    Ok(())
}
