//! A short manual, by task. Start with the [`tutorial`], or look up [`which_call`] answers your question.
//!
//! The pages are those of the repository's `docs` folder, and their programs run as tests.

macro_rules! pages {
    ($($(#[$only_with:meta])? $name:ident: $path:literal,)+) => {$(
        $(#[$only_with])?
        #[doc = include_str!(concat!("../", $path))]
        // The pages link to each other as files, which rustdoc lays out as folders.
        #[doc = "<script>for (const a of document.querySelectorAll('.docblock a')) { \
                 const to = /^([a-z-]+)[.]md(#.*)?$/.exec(a.getAttribute('href')); \
                 if (to) a.href = `../${to[1].replaceAll('-', '_')}/index.html${to[2] ?? ''}`; }</script>"]
        pub mod $name {}
    )+};
}

// A page is always shown, so that links to it hold. Its programs run only with the feature that they need.
pages! {
    tutorial: "docs/tutorial.md",
    which_call: "docs/which-call.md",
    splitting: "docs/splitting.md",
    metrics: "docs/metrics.md",
    tables: "docs/tables.md",
    #[cfg(any(not(doctest), feature = "csv"))]
    csv: "docs/csv.md",
    #[cfg(any(not(doctest), feature = "sparse"))]
    sparse: "docs/sparse.md",
    tuning: "docs/tuning.md",
    forests_and_boosting: "docs/forests-and-boosting.md",
    choosing: "docs/choosing.md",
    uncertainty: "docs/uncertainty.md",
    own_models: "docs/own-models.md",
    checks: "docs/checks.md",
    #[cfg(any(not(doctest), feature = "plot"))]
    plots: "docs/plots.md",
    #[cfg(any(not(doctest), feature = "serde"))]
    saving: "docs/saving.md",
    long_runs: "docs/long-runs.md",
    from_scikit_learn: "docs/from-scikit-learn.md",
    speed: "docs/speed.md",
    limits: "docs/limits.md",
    architecture: "docs/architecture.md",
    #[cfg(all(doctest, feature = "csv"))]
    readme: "README.md",
}
