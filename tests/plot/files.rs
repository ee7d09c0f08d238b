use std::path::Path;

use foldwise::plot::{self, Outcomes};
use foldwise::prelude::*;

use crate::common::assert_error;

#[test]
fn a_picture_is_saved_as_its_text_and_only_as_svg() {
    let picture = plot::residuals(Outcomes::new(&[1.0, 2.0], &[1.5, 4.0])).unwrap();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    picture.save(folder.join("residuals.svg")).unwrap();
    assert_eq!(std::fs::read_to_string(folder.join("residuals.svg")).unwrap(), picture.svg());
    assert!(picture.svg().starts_with("<svg") && picture.svg().ends_with("</svg>\n"));

    assert_error(picture.save(folder.join("residuals.png")), ErrorKind::InvalidSetting, &["residuals.png", ".svg"]);
    assert_error(picture.save(folder.join("absent/residuals.svg")), ErrorKind::Storage, &["absent", "folder"]);
}
