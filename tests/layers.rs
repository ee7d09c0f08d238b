//! Imports run one way, as `docs/architecture.md` lays them out.

use std::fs;
use std::path::{Path, PathBuf};

/// The modules in each row of the page's first table, from the top.
fn layers() -> Vec<Vec<String>> {
    let page = fs::read_to_string("docs/architecture.md").unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| `")).take_while(|line| line.starts_with("| `"));
    let modules = |row: &str| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2).map(String::from).collect();
    rows.map(modules).collect()
}

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|end| end == "rs").then(|| path.to_owned())),
    }
}

#[test]
fn a_module_imports_only_from_rows_below_its_own() {
    let layers = layers();
    let row_of = |module: &str| layers.iter().position(|row| row.iter().any(|name| name == module));
    for file in sources(Path::new("src")).iter().filter(|file| !file.ends_with("lib.rs")) {
        let own = Path::new(file.iter().nth(1).unwrap()).file_stem().unwrap().to_str().unwrap();
        let own_row = row_of(own).unwrap_or_else(|| panic!("{own} is not in the table"));
        let text = fs::read_to_string(file).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        for path in code.flat_map(|line| line.split("crate::").skip(1)) {
            let module = path.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap();
            assert!(module == own || row_of(module).is_none_or(|row| row > own_row), "{file:?} imports {module}");
        }
    }
}
