//! Imports run one way, as `docs/architecture.md` lays them out.

use std::collections::{BTreeMap, BTreeSet};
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

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The name of the item that a line starts, if other files can import it.
fn item(line: &str) -> Option<&str> {
    let kinds = ["struct", "enum", "trait", "fn", "type", "const", "static", "macro_rules"];
    let is_visible = line.starts_with("pub") || line.starts_with("macro_rules!");
    words(line).skip_while(|word| !kinds.contains(word)).find(|word| !kinds.contains(word)).filter(|_| is_visible)
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let files = sources(Path::new("src"));
    let texts: Vec<String> = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    let mut homes: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, text) in texts.iter().enumerate() {
        text.lines().filter_map(item).for_each(|name| homes.entry(name).or_default().push(index));
    }
    // Between modules, the layers rule circles out. Of several items of one name, the one whose file is named
    // is meant, or else the nearest.
    let imports = |own: usize| {
        let shared = |other: usize| files[own].iter().zip(&files[other]).take_while(|(a, b)| a == b).count();
        let module = files[own].iter().nth(1).unwrap().to_str().unwrap();
        let paths = texts[own].split("\nuse ").skip(1).map(|rest| rest.split(';').next().unwrap());
        let inside =
            paths.filter(|it| ["super::", "self::", &format!("crate::{module}::")].iter().any(|s| it.starts_with(s)));
        let mut found = BTreeSet::new();
        for path in inside {
            let is_named = |file: usize| path.contains(&format!("{}::", files[file].file_stem().unwrap().display()));
            for name in path.split(',').filter_map(|part| words(part.split(" as ").next().unwrap()).last()) {
                let others = homes.get(name).into_iter().flatten().filter(|&&file| file != own && shared(file) > 1);
                found.extend(others.max_by_key(|&&file| (is_named(file), shared(file))));
            }
        }
        found
    };
    let mut left: BTreeMap<usize, BTreeSet<usize>> = (0..files.len()).map(|file| (file, imports(file))).collect();
    assert!(left.values().map(BTreeSet::len).sum::<usize>() > files.len());
    // Take away the files that import none of those left, or that none imports. Only circles remain.
    while let Some(&free) = left.keys().find(|file| {
        left[file].iter().all(|it| !left.contains_key(it)) || left.values().all(|imported| !imported.contains(file))
    }) {
        left.remove(&free);
    }
    assert!(left.is_empty(), "{:?}", Vec::from_iter(left.keys().map(|&file| &files[file])));
}
