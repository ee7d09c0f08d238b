//! The parameters that may be set, and the values that each takes.
//!
//! LightGBM writes to standard error before it refuses a value, and cannot be told not to, so values are checked
//! here first. The types and bounds are those in its `config.h`, of version 4.7.

/// What a parameter's value may be.
#[derive(Clone, Copy)]
pub(crate) enum Rule {
    Flag,
    /// From the first to the second.
    Integer(i32, i32),
    /// Those that pass the test, which the text describes.
    Number(fn(f64) -> bool, &'static str),
    OneOf(&'static [&'static str]),
    /// A list of numbers, one for each column.
    ByColumn,
    Text,
}

/// Those that decide how rows are binned. Candidates that agree on them share bins.
pub(crate) const BINNING: [&str; 13] = [
    "bin_construct_sample_cnt",
    "categorical_feature",
    "data_random_seed",
    "enable_bundle",
    "forcedbins_filename",
    "is_enable_sparse",
    "linear_tree",
    "max_bin",
    "max_bin_by_feature",
    "min_data_in_bin",
    "seed",
    "use_missing",
    "zero_as_missing",
];

impl Rule {
    /// The rule for a parameter's main name, or why it cannot be set.
    pub(crate) fn of(name: &str) -> Result<Self, &'static str> {
        Ok(match name {
            "boost_from_average"
            | "deterministic"
            | "enable_bundle"
            | "extra_trees"
            | "force_col_wise"
            | "force_row_wise"
            | "is_enable_sparse"
            | "is_unbalance"
            | "linear_tree"
            | "quant_train_renew_leaf"
            | "reg_sqrt"
            | "stochastic_rounding"
            | "uniform_drop"
            | "use_missing"
            | "use_quantized_grad"
            | "xgboost_dart_mode"
            | "zero_as_missing" => Self::Flag,

            "bagging_freq"
            | "bagging_seed"
            | "data_random_seed"
            | "drop_seed"
            | "extra_seed"
            | "feature_fraction_seed"
            | "max_depth"
            | "max_drop"
            | "num_threads"
            | "objective_seed"
            | "seed"
            | "verbosity" => Self::Integer(i32::MIN, i32::MAX),
            "min_data_in_leaf" => Self::Integer(0, i32::MAX),
            "bin_construct_sample_cnt"
            | "max_cat_threshold"
            | "max_cat_to_onehot"
            | "min_data_in_bin"
            | "min_data_per_group" => Self::Integer(1, i32::MAX),
            "max_bin" | "num_grad_quant_bins" => Self::Integer(2, i32::MAX),
            "num_leaves" => Self::Integer(2, 131_072),

            "histogram_pool_size" | "max_delta_step" => Self::Number(|_| true, "a finite number"),
            "alpha" | "fair_c" | "learning_rate" | "poisson_max_delta_step" | "scale_pos_weight" | "sigmoid" => {
                Self::Number(|value| value > 0.0, "a number above 0")
            }
            "cat_l2"
            | "cat_smooth"
            | "cegb_penalty_split"
            | "cegb_tradeoff"
            | "lambda_l1"
            | "lambda_l2"
            | "linear_lambda"
            | "min_gain_to_split"
            | "min_sum_hessian_in_leaf"
            | "monotone_penalty"
            | "path_smooth" => Self::Number(|value| value >= 0.0, "a number of at least 0"),
            "bagging_fraction"
            | "feature_fraction"
            | "feature_fraction_bynode"
            | "neg_bagging_fraction"
            | "other_rate"
            | "pos_bagging_fraction"
            | "top_rate" => Self::Number(|value| value > 0.0 && value <= 1.0, "a number above 0 and at most 1"),
            "drop_rate" | "skip_drop" => Self::Number(|value| (0.0..=1.0).contains(&value), "a number from 0 to 1"),
            "tweedie_variance_power" => Self::Number(|value| (1.0..2.0).contains(&value), "a number from 1 to below 2"),

            "boosting" => Self::OneOf(&["gbdt", "gbrt", "dart", "goss", "rf", "random_forest"]),
            "data_sample_strategy" => Self::OneOf(&["bagging", "goss"]),
            "device_type" => Self::OneOf(&["cpu"]),
            "monotone_constraints_method" => Self::OneOf(&["basic", "intermediate", "advanced"]),

            "cegb_penalty_feature_coupled"
            | "cegb_penalty_feature_lazy"
            | "feature_contri"
            | "max_bin_by_feature"
            | "monotone_constraints" => Self::ByColumn,
            "categorical_feature"
            | "forcedbins_filename"
            | "forcedsplits_filename"
            | "interaction_constraints"
            | "objective" => Self::Text,

            "num_iterations" => return Err("give the count to `regressor` or `classifier`"),
            "early_stopping_min_delta" | "early_stopping_round" | "first_metric_only" | "metric" => {
                return Err("score with a foldwise scorer, and stop with `EarlyStopping`");
            }
            "num_class" => return Err("the classes are taken from the data, so leave it out"),
            _ => return Err("it has no effect on a fit to rows in memory on one machine, so leave it out"),
        })
    }

    /// What is wanted, if this value is not that.
    pub(crate) fn complaint(self, value: &str, columns: usize) -> Option<String> {
        let is_number =
            |text: &str, test: fn(f64) -> bool| text.parse().is_ok_and(|it: f64| it.is_finite() && test(it));
        let (is_valid, wanted) = match self {
            Self::Flag => (["true", "false"].contains(&value), "true or false".into()),
            Self::Integer(least, most) => (
                value.parse().is_ok_and(|value| (least..=most).contains(&value)),
                format!("an integer from {least} to {most}"),
            ),
            Self::Number(test, wanted) => (is_number(value, test), wanted.into()),
            Self::OneOf(options) => (options.contains(&value), format!("one of {}", options.join(", "))),
            Self::ByColumn => (
                value.split(',').count() == columns && value.split(',').all(|item| is_number(item, |_| true)),
                format!("a number for each of the {columns} columns, with only commas between"),
            ),
            Self::Text => (
                !value.is_empty() && !value.contains(|letter: char| letter.is_whitespace() || letter == '='),
                "some text without spaces or `=`".into(),
            ),
        };
        (!is_valid).then_some(wanted)
    }
}
