//! glslify's modules: `#pragma glslify: name = require(file)` and `#pragma glslify: export(name)`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use oxc_allocator::Allocator;
use shadewright_engines::Stages;
use shadewright_glsl::syntax;
use shadewright_source::{Code, Error, Files};

use super::walk::Walker;
use crate::reader::Host;
use crate::reader::text::Text;

/// A text with the modules that it requires in place.
pub(super) fn bundle(walker: &mut Walker<'_>, text: Text) -> Text {
    let mut bundle = Bundle {
        walker,
        exports: HashMap::new(),
    };
    let mut result = text.clone();
    for piece in text.pieces.iter().filter(|it| it.text.contains("glslify")) {
        let Some(home) = piece.spelling.as_ref().or(text.spellings().next()) else {
            continue;
        };
        for line in piece.text.lines() {
            match pragma(line) {
                Some(Pragma::Require(name, file, given)) => {
                    let Some((code, own)) = bundle.module(home.file.name().as_ref(), file, &given)
                    else {
                        // Without the bundler's step it is a pragma that a driver ignores.
                        match piece.text.contains(&format!("{name}(")) {
                            true => return Text::unknown(),
                            false => continue,
                        }
                    };
                    let code = Text::computed(format!("{code}#define {name} {own}"));
                    result = result.replace(line, &code, false);
                }
                Some(Pragma::Export(_)) => result = result.replace(line, &Text::default(), false),
                None => {}
            }
        }
    }
    result
}

/// Puts in the modules of a shader's file that no script uses. It fails if one is not installed.
pub(crate) fn bundle_files(files: &dyn Files, stages: &mut Stages) -> Result<(), Error> {
    for stage in [&mut stages.vertex, &mut stages.fragment]
        .into_iter()
        .flatten()
    {
        let required = stage.code().lines().find_map(|line| match pragma(line)? {
            Pragma::Require(..) => stage.text().find(line).map(|at| at..at + line.len()),
            Pragma::Export(_) => None,
        });
        let Some(bytes) = required else { continue };
        let allocator = Allocator::new();
        let mut walker = Walker::new(files, &allocator, stage.name().as_ref());
        let own = Text::spelled(&Host::new(stage.clone()), stage.code_range(), None);
        let text = Some(bundle(&mut walker, own)).filter(Text::is_known);
        let message = "this shader requires a glslify module that is not installed";
        let missing = || Error::at(Code::NeedsBundler, stage, bytes, message);
        *stage = text.and_then(|it| it.source()).ok_or_else(missing)?;
    }
    Ok(())
}

enum Pragma<'a> {
    /// The name, the file, and what is given for the names that the file leaves open.
    Require(&'a str, &'a str, Vec<(&'a str, &'a str)>),
    Export(&'a str),
}

fn pragma(line: &str) -> Option<Pragma<'_>> {
    let rest = line
        .trim()
        .strip_prefix("#pragma")?
        .trim_start()
        .strip_prefix("glslify")?;
    let (head, inside) = rest
        .trim_start_matches([':', ' '])
        .rsplit_once(')')?
        .0
        .split_once('(')?;
    let Some((name, _)) = head.split_once('=') else {
        return (head.trim() == "export").then(|| Pragma::Export(inside.trim()));
    };
    let mut words = inside.split(',');
    let file = words.next()?.trim_matches([' ', '\'', '"']);
    let given = words
        .filter_map(|it| it.split_once('='))
        .map(|it| (it.0.trim(), it.1.trim()));
    Some(Pragma::Require(name.trim(), file, given.collect()))
}

/// The functions, structs and variables that a text declares for itself alone.
fn own_names(code: &str) -> Vec<&str> {
    let tokens = syntax::tokens(code).filter(|it| !it.is_trivia() && it.directive.is_none());
    let words = Vec::from_iter(tokens.map(|it| it.text));
    let is_name = |word: &str| word.starts_with(|it: char| it.is_alphabetic() || it == '_');
    let (mut names, mut depth, mut is_shared) = (Vec::new(), 0_usize, false);
    for (at, &word) in words.iter().enumerate() {
        match word {
            "{" | "(" => depth += 1,
            "}" | ")" => depth = depth.saturating_sub(1),
            "uniform" | "varying" | "attribute" | "precision" | "in" | "out" if depth == 0 => {
                is_shared = true
            }
            ";" => is_shared = false,
            _ if depth == 0 && !is_shared && at > 0 && is_name(word) && is_name(words[at - 1]) => {
                let next = words.get(at + 1).copied();
                names.extend(matches!(next, Some("(" | "{" | "=" | ";" | "[")).then_some(word));
            }
            _ => {}
        }
    }
    names
}

struct Bundle<'w, 'a> {
    walker: &'w mut Walker<'a>,
    /// What each module that is in already exports, as it has been renamed.
    exports: HashMap<(PathBuf, String), String>,
}

impl Bundle<'_, '_> {
    /// A module's code unless it is in already, and the name of what it exports.
    fn module(
        &mut self,
        from: &Path,
        name: &str,
        given: &[(&str, &str)],
    ) -> Option<(String, String)> {
        let files = self.walker.files;
        let spellings = [
            format!("{name}.glsl"),
            format!("{name}/index.glsl"),
            name.into(),
        ];
        let paths = spellings.map(|it| self.walker.package.resolve(files, from, &it));
        let is_there = |it: &&PathBuf| files.list(it).is_err() && files.open(it).is_ok();
        let path = paths
            .iter()
            .flatten()
            .find(is_there)
            .or(paths[0].as_ref())?
            .clone();
        let key = (path.clone(), format!("{given:?}"));
        if let Some(known) = self.exports.get(&key) {
            return Some((String::new(), known.clone()));
        }
        let text = self
            .walker
            .file_text(&path)
            .plain()
            .filter(|_| !self.walker.is_exhausted())?;
        self.walker.spend(text.len() / 4 + 1024);
        let number = self.exports.len();
        let renamed = own_names(&text)
            .into_iter()
            .map(|it| (it, format!("{it}_{number}")));
        let mut names: HashMap<_, _> = renamed
            .chain(given.iter().map(|it| (it.0, it.1.into())))
            .collect();
        let exported = text.lines().find_map(|it| match pragma(it)? {
            Pragma::Export(name) => Some(name),
            Pragma::Require(..) => None,
        });
        let result = |names: &HashMap<&str, String>| {
            exported.map(|it| names.get(it).map_or(it.into(), String::clone))
        };
        self.exports
            .insert(key.clone(), result(&names).unwrap_or_default());
        let (mut code, mut own) = (String::new(), String::new());
        for line in text.lines() {
            match pragma(line) {
                Some(Pragma::Require(name, file, given)) => {
                    let (more, export) = stacker::maybe_grow(64 << 10, 1 << 20, || {
                        self.module(&path, file, &given)
                    })?;
                    code += &more;
                    names.insert(name, export);
                }
                Some(Pragma::Export(_)) => {}
                None => own.extend([line, "\n"]),
            }
        }
        let (mut done, mut before) = (0, "");
        for token in syntax::tokens(&own).filter(|it| !it.is_trivia()) {
            if let Some(name) = names.get(token.text).filter(|_| before != ".") {
                code.extend([&own[done..token.start], name]);
                done = token.start + token.text.len();
            }
            before = token.text;
        }
        let export = result(&names).unwrap_or_default();
        self.exports.insert(key, export.clone());
        Some((code + &own[done..], export))
    }
}
