//! Reading a sparse matrix, one column at a time.

use sprs::CsMat;

use super::{ColumnValues, Inspect};

impl Inspect for CsMat<f64> {
    fn column_values(&self) -> impl Iterator<Item = ColumnValues> {
        let by_columns = self.to_csc();
        (0..self.cols()).map(move |column| {
            let mut values = vec![0.0; by_columns.rows()];
            by_columns.outer_view(column).iter().for_each(|stored| stored.scatter(&mut values));
            ColumnValues::Numbers(values)
        })
    }
}
