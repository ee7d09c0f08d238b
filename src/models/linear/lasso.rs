//! The linear models that set coefficients to 0.

use super::hooks::linear_estimator;
use super::penalty::{Net, Penalty};

/// Least squares that selects features: minimises `Σ wᵢ (yᵢ - ŷᵢ)² / (2 Σ wᵢ) + alpha Σ |βⱼ|`, as
/// scikit-learn does.
///
/// The penalty depends on the columns' units, so a `StandardScaler` usually comes first. In a search
/// over `alpha`, each fit starts from the one before. Where the columns in use are collinear, several
/// sets of coefficients fit equally well, and it takes the one of least norm on standardised columns.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let x = array![[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];
/// let model = Lasso::new(1.0).fit(&Dataset::new(x, [-3.5, -2.5, 2.5, 3.5])?)?;
/// assert!((model.coefficients()[0] - 2.0).abs() < 1e-9);
/// assert_eq!(model.coefficients()[1], 0.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// A fit fails as for [`ElasticNet`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias = "LassoCV")]
pub struct Lasso(ElasticNet);

impl Lasso {
    /// With `alpha` 0, it is [`LinearRegression`](super::LinearRegression).
    pub fn new(alpha: f64) -> Self {
        Self(ElasticNet::new(alpha, 1.0))
    }

    /// As [`ElasticNet::tolerance`].
    #[must_use]
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self(self.0.tolerance(tolerance))
    }

    /// As [`ElasticNet::max_iterations`].
    #[must_use]
    pub fn max_iterations(self, iterations: usize) -> Self {
        Self(self.0.max_iterations(iterations))
    }

    fn penalty(&self) -> Penalty {
        self.0.penalty()
    }
}

linear_estimator!(Lasso);

/// A [`Lasso`] that keeps correlated features together. As in scikit-learn, the penalty is
/// `alpha (l1_ratio Σ |βⱼ| + (1 - l1_ratio) Σ βⱼ² / 2)`.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let twins = Dataset::new(array![[-1.0, -1.0], [1.0, 1.0]], [-4.0, 4.0])?;
/// let model = ElasticNet::new(2.0, 0.5).fit(&twins)?;
/// assert!(model.coefficients().iter().all(|coefficient| (coefficient - 1.0).abs() < 1e-9));
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// A fit fails as for [`LinearRegression`](super::LinearRegression), if a setting is out of range,
/// and with [`ErrorKind::NotConverged`](crate::ErrorKind::NotConverged) if the iterations run out.
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias = "ElasticNetCV", alias = "glmnet")]
pub struct ElasticNet(Net);

impl ElasticNet {
    /// `alpha` is 0 or more. `l1_ratio` runs from 0, a ridge penalty, to 1, the lasso's.
    pub fn new(alpha: f64, l1_ratio: f64) -> Self {
        Self(Net { alpha, l1_ratio, tolerance: 1e-10, max_iterations: 1000 })
    }

    /// How far from 0 the objective's slope in any coefficient may stay, as a share of that
    /// coefficient's absolute-value penalty, or as far as rounding allows. By default 1e-10.
    #[must_use]
    #[doc(alias = "tol")]
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self(Net { tolerance, ..self.0 })
    }

    /// The most rounds of coordinate descent and Newton steps. By default 1,000; most fits take a few.
    #[must_use]
    #[doc(alias = "max_iter")]
    pub fn max_iterations(self, iterations: usize) -> Self {
        Self(Net { max_iterations: iterations, ..self.0 })
    }

    fn penalty(&self) -> Penalty {
        Penalty::Net(self.0)
    }
}

linear_estimator!(ElasticNet);
