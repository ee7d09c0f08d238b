//! Four models of one measurement of iron content from another, compared by leave-one-out.

use foldwise::prelude::*;

fn main() -> Result<()> {
    let data = foldwise::datasets::ironslag();
    let line = LinearRegression::new;
    let polynomial = |degree| Pipeline::new(PolynomialFeatures::new(degree)).then(line());

    // `TransformedTarget` maps predictions back, so all four errors are on one scale.
    let models = [
        ("linear", line().boxed()),
        ("quadratic", polynomial(2).boxed()),
        ("log y", TransformedTarget::log(line()).boxed()),
        ("log y on log x", TransformedTarget::log(Pipeline::new(Elementwise::log()).then(line())).boxed()),
    ];
    println!("{:<14}  {:>7}", "model", "MSE");
    for (name, model) in &models {
        println!("{name:<14}  {:>7.4}", cross_val_score(model, &data, LeaveOneOut, Mse)?.mean());
    }

    let tuned = GridSearch::new(grid![degree = 1..=5], |p| polynomial(p.degree), LeaveOneOut, Mse).fit(&data)?;
    println!("\n{}\n", tuned.table());

    let best = tuned.best_model();
    print!("degree {}: magnetic = {:.5}", tuned.best_params().degree, best.last().intercept());
    for (coefficient, term) in best.last().coefficients().iter().zip(best.feature_names().unwrap_or_default()) {
        print!(" {coefficient:+.5} {term}");
    }
    println!();
    Ok(())
}
