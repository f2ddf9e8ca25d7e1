//! Each layer of `src/` uses only those before it.

use regex_lite::Regex;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const LAYERS: [&str; 14] = [
    "model",
    "yaml",
    "api",
    "cluster",
    "controllers",
    "node",
    "sim",
    "traffic",
    "kubectl",
    "scenario",
    "insight",
    "words",
    "view",
    "ui",
];

/// Comments, strings and characters are tokens of their own, so that what they hold is passed over.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        r"//[^\n]*",
        r"/\*.*?\*/",
        r###"b?r##".*?"##|b?r#".*?"#|b?r"[^"]*""###,
        r#"b?"(?:[^"\\]|\\.)*""#,
        r"b?'(?:[^'\\]|\\.[^']*)'",
        r"\w+|::|[{}(),;*]",
    ];
    Regex::new(&format!("(?s){}", patterns.join("|"))).unwrap()
});

/// The first name of each path in `source` that leads to the crate's root.
/// `depth` is how many times `super` has to be written in that file to get there.
fn names_under_the_root(source: &str, depth: usize) -> Vec<&str> {
    let tokens: Vec<&str> = TOKEN
        .find_iter(source)
        .map(|token| token.as_str())
        .filter(|token| !token.starts_with('/'))
        .collect();

    let mut names = Vec::new();
    // For each brace that is open, whether it opened an inline module.
    let mut braces = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let before = &tokens[..index];
        match *token {
            "{" => braces.push(matches!(before, [.., "mod", _])),
            "}" => _ = braces.pop(),
            "crate" | "super" if !matches!(before, [.., "super", "::"]) => {
                let inline_modules = braces.iter().filter(|is_module| **is_module).count();
                follow(&tokens[index..], depth + inline_modules, &mut names);
            }
            _ => {}
        }
    }
    names
}

/// Follows the path that `tokens` begin with, from a module `depth` below the root.
fn follow<'a>(tokens: &[&'a str], depth: usize, names: &mut Vec<&'a str>) {
    match tokens {
        ["crate", "::", rest @ ..] => follow(rest, 0, names),
        ["super", "::", rest @ ..] => follow(rest, depth.saturating_sub(1), names),
        ["{", rest @ ..] => {
            for item in items_of_group(rest) {
                follow(item, depth, names);
            }
        }
        [name, ..] if depth == 0 => names.push(name),
        _ => {}
    }
}

/// Splits what follows a `{` at its own commas, up to its `}`.
fn items_of_group<'t, 'a>(tokens: &'t [&'a str]) -> Vec<&'t [&'a str]> {
    let mut items = Vec::new();
    let mut start = 0;
    let mut nesting = 0;
    for (index, token) in tokens.iter().enumerate() {
        match *token {
            "," | "}" if nesting == 0 => {
                items.push(&tokens[start..index]);
                start = index + 1;
                if *token == "}" {
                    break;
                }
            }
            "{" => nesting += 1,
            "}" => nesting -= 1,
            _ => {}
        }
    }
    items
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(rust_files(&path));
        } else if path.extension().is_some_and(|end| end == "rs") {
            files.push(path);
        }
    }
    files
}

/// `["api", "validate"]` for both `src/api/validate.rs` and `src/api/validate/mod.rs`.
fn module_path(file: &Path) -> Vec<String> {
    let path = file.strip_prefix("src").unwrap().with_extension("");
    let parts = path.iter().map(|part| part.to_string_lossy().into_owned());
    parts.filter(|part| part != "mod").collect()
}

#[test]
fn no_layer_names_a_later_one() {
    let mut offences = Vec::new();
    for file in rust_files(Path::new("src")) {
        let module = module_path(&file);
        if module[0] == "lib" || module[0] == "bin" {
            continue;
        }
        let Some(own) = LAYERS.iter().position(|layer| *layer == module[0]) else {
            panic!("{} is in no layer", file.display());
        };

        let source = fs::read_to_string(&file).unwrap();
        for name in names_under_the_root(&source, module.len()) {
            // A glob of the root would bring in every layer.
            if name == "*" || LAYERS[own + 1..].contains(&name) {
                offences.push(format!("{} uses `{name}`", file.display()));
            }
        }
    }
    assert!(offences.is_empty(), "{}", offences.join("\n"));
}

#[test]
fn the_crate_lists_its_layers_in_this_order() {
    let root = fs::read_to_string("src/lib.rs").unwrap();
    let listed: Vec<&str> = root
        .lines()
        .filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'))
        .collect();
    assert_eq!(listed, LAYERS);
}

#[test]
fn a_layer_is_found_however_its_path_is_written() {
    for (source, expected) in [
        ("use crate::view::Stage;", "view"),
        ("fn f() { crate::view::draw() }", "view"),
        ("use crate::{api::{a, b}, view, ui::{c},};", "api view ui"),
        ("use super::super::view;", "view"),
        ("use super::{sibling, super::{view, ui}};", "view ui"),
        ("use super::view;", ""),
        ("mod tests { use super::super::view; }", ""),
        ("mod tests {} use super::super::view;", "view"),
        ("// crate::view\nlet s = \"crate::ui\";", ""),
        ("let quote = '\"'; crate::view::f(\"\");", "view"),
        ("pub(crate) struct view;", ""),
    ] {
        let found = names_under_the_root(source, 2);
        assert_eq!(found.join(" "), expected, "{source}");
    }
}
