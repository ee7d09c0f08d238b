//! A finished picture.

use std::fmt;
use std::path::Path;

use crate::error::{Result, error};

/// An SVG document, which is what it prints as.
///
/// ```no_run
/// # use foldwise::{plot, prelude::*};
/// let splits = KFold::new(5).split(&foldwise::datasets::iris())?;
/// plot::splits(&splits)?.save("splits.svg")?;
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[must_use = "a picture is not shown until you save it or take its text"]
pub struct Picture(pub(super) String);

impl Picture {
    /// The SVG text, which can also go straight into an HTML page.
    pub fn svg(&self) -> &str {
        &self.0
    }

    /// Shows it in an evcxr notebook, which calls this by itself.
    pub fn evcxr_display(&self) {
        crate::export::show_in_notebook("image/svg+xml", &self.0);
    }

    /// Writes the SVG text to a file, replacing any that is there.
    ///
    /// # Errors
    /// If the name ends in anything but `.svg`, or the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, shown) = (path.as_ref(), path.as_ref().display());
        if path.extension().is_some_and(|ending| !ending.eq_ignore_ascii_case("svg")) {
            return Err(error!(InvalidSetting, "pictures are SVG, but the file is {shown}; end its name in `.svg`"));
        }
        std::fs::write(path, &self.0).map_err(|cause| {
            error!(Storage, "cannot write {shown}: {cause}; check that its folder exists and is writable")
        })
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
