//! No module of the judge imports one that imports it, however indirectly.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::support::folder;

/// For each of a folder's modules, the others of that folder that it names after `prefix`.
fn imports(folder: &Path, prefix: &str) -> BTreeMap<String, BTreeSet<String>> {
    let paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    let name = |path: &Path| path.file_stem().unwrap().display().to_string();
    let named_in = |path: &Path| {
        let files = std::fs::read_dir(path)
            .map_or_else(|_| vec![path.into()], |inner| inner.map(|file| file.unwrap().path()).collect());
        let text: String = files.iter().map(|file| std::fs::read_to_string(file).unwrap()).collect();
        let code: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        let first_word =
            |path: &str| path.trim_start().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect::<String>();
        let modules = |rest: &str| match rest.strip_prefix('{') {
            Some(list) => list.split('}').next().unwrap().split(',').map(first_word).collect(),
            None => vec![first_word(rest)],
        };
        code.split(prefix).skip(1).flat_map(modules).filter(|other| *other != name(path)).collect()
    };
    paths
        .iter()
        .filter(|path| !["lib", "mod", "tests"].contains(&name(path).as_str()))
        .map(|path| (name(path), named_in(path)))
        .collect()
}

/// What is left once every module that imports none of the rest has been taken away, again and again.
fn in_a_circle(mut imports: BTreeMap<String, BTreeSet<String>>) -> Vec<String> {
    while let Some(free) = imports.iter().find(|(_, own)| own.iter().all(|other| !imports.contains_key(other))) {
        imports.remove(&free.0.clone());
    }
    imports.into_keys().collect()
}

#[test]
fn no_modules_import_each_other() {
    let top = imports(&folder("src"), "crate::");
    assert!(top["decide"].contains("locate"));
    assert_eq!(in_a_circle(top), [""; 0]);
    for inner in
        std::fs::read_dir(folder("src")).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir())
    {
        assert_eq!(in_a_circle(imports(&inner, "super::")), [""; 0], "{}", inner.display());
    }
}
