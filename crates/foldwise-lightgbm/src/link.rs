//! From the sum of the trees to a prediction.
//!
//! LightGBM would do this itself, but only for a whole model, and running totals spare the earlier trees.

use foldwise::ndarray::{Array2, Axis};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Link {
    function: Function,
    /// A forest takes the mean of its trees.
    is_averaged: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Function {
    Identity,
    SignedSquare,
    Exp,
    Softplus,
    /// With this slope.
    Sigmoid(f64),
    Softmax,
}

impl Link {
    /// From the head of a model's text, which has a line such as `objective=binary sigmoid:1`.
    pub(crate) fn of(model: &str) -> Self {
        let head = || model.lines().take_while(|line| !line.is_empty());
        let words: Vec<&str> =
            head().find_map(|line| line.strip_prefix("objective=")).unwrap_or("").split(' ').collect();
        let slope = words.iter().find_map(|word| word.strip_prefix("sigmoid:")?.parse().ok());
        let function = match words[0] {
            "binary" | "multiclassova" | "cross_entropy" => Function::Sigmoid(slope.unwrap_or(1.0)),
            "multiclass" => Function::Softmax,
            "poisson" | "gamma" | "tweedie" => Function::Exp,
            "cross_entropy_lambda" => Function::Softplus,
            _ if words.contains(&"sqrt") => Function::SignedSquare,
            _ => Function::Identity,
        };
        Self { function, is_averaged: head().any(|line| line == "average_output") }
    }

    /// The raw scores, from the sums over so many iterations.
    pub(crate) fn scores(self, sums: Array2<f64>, iterations: usize) -> Array2<f64> {
        if self.is_averaged { sums / iterations as f64 } else { sums }
    }

    pub(crate) fn apply(self, scores: &Array2<f64>) -> Array2<f64> {
        match self.function {
            Function::Identity => scores.clone(),
            Function::SignedSquare => scores.mapv(|score| score * score.abs()),
            Function::Exp => scores.exp(),
            Function::Softplus => scores.mapv(|score| score.exp().ln_1p()),
            Function::Sigmoid(slope) => scores.mapv(|score| 1.0 / (1.0 + (-slope * score).exp())),
            Function::Softmax => {
                let highest = scores.fold_axis(Axis(1), f64::MIN, |highest, &score| score.max(*highest));
                shares((scores - highest.insert_axis(Axis(1))).exp())
            }
        }
    }
}

/// Each row over its sum.
pub(crate) fn shares(amounts: Array2<f64>) -> Array2<f64> {
    let sums = amounts.sum_axis(Axis(1)).insert_axis(Axis(1));
    amounts / sums
}
