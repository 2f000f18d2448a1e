//! Which of the crate's modules import which.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// A module's path below the crate's root.
type Module = Vec<String>;
type Imports = BTreeMap<Module, BTreeSet<Module>>;

fn read_modules(folder: &Path, module: &[String], all: &mut BTreeMap<Module, String>) {
    for path in fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()) {
        let mut own = module.to_vec();
        let stem = path.file_stem().unwrap().to_str().unwrap();
        own.extend((stem != "mod" && stem != "lib").then(|| stem.into()));
        if path.is_dir() {
            read_modules(&path, &own, all);
        } else if path.extension().is_some_and(|it| it == "rs") {
            all.insert(own, fs::read_to_string(path).unwrap());
        }
    }
}

/// Every path with `::` in a module's code, with groups such as `a::{b, c}` written out.
fn paths(text: &str) -> Vec<Vec<String>> {
    let code = text.split("#[cfg(test)]").next().unwrap().lines();
    let code: Vec<_> = code.filter(|it| !it.trim().starts_with("//")).collect();
    let code = code.join(" ");
    let (mut all, mut groups, mut path) = (Vec::new(), Vec::new(), String::new());
    for character in code.chars() {
        if character.is_alphanumeric() || matches!(character, '_' | ':') {
            path.push(character);
            continue;
        }
        let is_whole = !path.is_empty() && !path.ends_with("::") || character == '*';
        let whole = groups.last().cloned().unwrap_or(String::new()) + &std::mem::take(&mut path);
        match character {
            '{' if whole.ends_with("::") => groups.push(whole.clone()),
            '}' => _ = groups.pop(),
            _ => {}
        }
        if whole.contains("::") && is_whole {
            all.push(whole.split("::").map(String::from).collect());
        }
    }
    all
}

fn imports(modules: &BTreeMap<Module, String>) -> Imports {
    let target = |from: &Module, path: Vec<String>| {
        let mut module = from.clone();
        for step in path {
            match &*step {
                "crate" => module.clear(),
                "super" => _ = module.pop(),
                "self" => {}
                _ if modules.contains_key(&[&module[..], std::slice::from_ref(&step)].concat()) => {
                    module.push(step)
                }
                _ => break,
            }
        }
        (module != *from).then_some(module)
    };
    let of = |(module, text): (&Module, &String)| {
        let targets = paths(text).into_iter().filter_map(|it| target(module, it));
        (module.clone(), targets.collect())
    };
    modules.iter().map(of).collect()
}

/// All that a module imports, at any remove.
fn reached<'a>(imports: &'a Imports, from: &Module) -> BTreeSet<&'a Module> {
    let (mut all, mut waiting) = (BTreeSet::new(), Vec::from_iter(&imports[from]));
    while let Some(module) = waiting.pop() {
        if all.insert(module) {
            waiting.extend(&imports[module]);
        }
    }
    all
}

fn in_circles(imports: &Imports) -> Vec<String> {
    let circular = imports
        .keys()
        .filter(|it| reached(imports, it).contains(it));
    circular.map(|it| it.join("::")).collect()
}

fn own_imports() -> Imports {
    let mut modules = BTreeMap::new();
    read_modules(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("src"),
        &[],
        &mut modules,
    );
    imports(&modules)
}

#[test]
fn a_circle_is_found_however_its_imports_are_spelled() {
    let modules = [
        ("", ""),
        ("a", "use crate::{x::Y, b::{self, Thing}};"),
        ("b", "mod c; fn f() { c::g() }"),
        ("b c", "use super::super::a::*;"),
        ("d", "use crate::a;\n// crate::e;"),
        ("e", "use crate::d::I;"),
    ];
    let modules = modules.map(|(name, text)| {
        (
            name.split_whitespace().map(String::from).collect(),
            text.into(),
        )
    });
    assert_eq!(in_circles(&imports(&modules.into())), ["a", "b", "b::c"]);
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    assert_eq!(in_circles(&own_imports()), [""; 0]);
}

#[test]
fn host_code_and_shaders_are_written_apart() {
    let imports = own_imports();
    let is_in = |module: &Module, part: &str| module.first().is_some_and(|it| it == part);
    for (part, other) in [("host", "shader"), ("shader", "host")] {
        let own = imports.keys().filter(|it| is_in(it, part));
        let all: BTreeSet<_> = own.flat_map(|it| reached(&imports, it)).collect();
        assert!(all.iter().any(|it| is_in(it, "translate")));
        assert!(!all.iter().any(|it| is_in(it, other)), "{part}: {all:?}");
    }
}
