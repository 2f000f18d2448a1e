//! LÖVE shaders in the strings of a Lua file.

mod api;
mod game;
mod host;
mod library;
mod lower;
mod made;
mod nested;
mod state;
mod strings;
mod tokens;

use std::collections::HashSet;

use full_moon::LuaVersion;
use full_moon::visitors::Visitor;
use shadewright_engines::Stages;
use shadewright_source::{Code, Error, Files, enclosing};

pub(crate) use self::game::{complete, is_unsettled, sends};
use self::strings::{Strings, Use};
use super::text::{Text, defines};
use super::{Host, Reader};
use crate::{Contents, Material, Shader};

pub(super) const READER: Reader = Reader {
    engine: "love",
    code: Code::NotAShader,
    signs: &[
        "vec4",
        "main(",
        "void effect",
        "newShader",
        "setShader",
        ":send(",
    ],
    wanted: "string with an `effect` or `position` function",
    read: |_, files, host| read(files, host),
};

const UNKNOWN: &str = "what this shader is made from is known only while the game runs";

fn read(files: &dyn Files, host: Host) -> Result<Contents, Error> {
    let text = host.with_line_feeds();
    tokens::nesting(&host, &text)?.with_stack(|| {
        let parsed = full_moon::parse_fallible(&text, LuaVersion::new());
        let mut strings = Strings::new(&host);
        strings.visit_ast(parsed.ast());
        let fault = (parsed.errors().first())
            .map(|error| host.syntax_error(error.range().0.bytes(), &error.error_message()));
        let unknown = |&at: &usize| host.place(at).error(Code::NotAShader, UNKNOWN);
        // A path starts at the game's folder, which is one of those that hold the script.
        let folders = enclosing(host.path());
        let missing = strings.paths.iter().filter_map(|(at, path)| {
            let mut places = folders
                .iter()
                .map(|it| it.join(path.trim_start_matches('/')));
            let message = format!("the game has no file `{path}`, spelled in just that way");
            (!places.any(|it| files.open(&it).is_ok()))
                .then(|| host.place(*at).error(Code::NotAShader, message))
        });
        Ok(Contents {
            left_out: fault
                .into_iter()
                .chain(strings.unknown.iter().map(unknown))
                .chain(missing)
                .collect(),
            materials: materials(&host, &strings),
            ..Contents::default()
        })
    })
}

/// Each shader that is made from strings, then each string that no such shader has, in the last
/// form that the file gives it.
fn materials(host: &Host, strings: &Strings<'_>) -> Vec<Material> {
    let starts = |made: &Use| {
        let spellings = made.texts.iter().flat_map(Text::entry_points);
        Vec::from_iter(spellings.map(|spelling| spelling.start()))
    };

    let (mut seen, mut all) = (HashSet::new(), Vec::new());
    let mut taken: HashSet<_> = strings.made.iter().flat_map(starts).collect();
    for made in &strings.made {
        let texts: Vec<_> = made.texts.iter().map(Text::plain).collect();
        if seen.insert((starts(made), texts)) {
            all.push(material(host, made, false));
        }
    }
    for (start, last) in &strings.last_forms {
        if taken.insert(*start) {
            taken.extend(starts(last));
            all.push(material(host, last, strings.fills_in));
        }
    }
    all
}

fn material(host: &Host, made: &Use, may_be_template: bool) -> Material {
    let own = || made.texts.iter().flat_map(Text::entry_points);
    let start = own().map(|spelling| spelling.start()).min().unwrap_or(1);
    let lines = [host.lines(start..start), host.lines(made.bytes.clone())];
    let lines = lines.into_iter().chain(own().map(|it| it.lines.clone()));
    let refuse = |message| host.place(start - 1).error(Code::NotAShader, message);
    let is_finished =
        |text: &Text| (text.plain()).is_some_and(|code| !(may_be_template && is_template(&code)));
    let mut sources = made.texts.iter().filter_map(Text::source);
    let shader = if !made.texts.iter().all(is_finished) {
        let error = refuse("this shader is put together while the game runs");
        Err(error.hint("save the finished text to a file, and name that"))
    } else if (made.texts.iter()).all(|text| stage_of(text) == (false, false)) {
        Err(refuse("this shader has no `effect` or `position` function"))
    } else {
        let fragment = sources.next();
        Ok(Shader::of(Stages::pair(sources.next(), fragment)))
    };
    let (name, lines) = (made.name.clone(), lines.collect());
    let drafts = made.texts.iter().filter(|_| shader.is_err());
    Material {
        drafts: drafts.filter_map(Text::source).collect(),
        ..Material::new(host.path(), name, lines, shader.into())
    }
}

/// Whether a text has the vertex stage's function, and whether the pixel stage's.
fn stage_of(text: &Text) -> (bool, bool) {
    let has = |name| text.pieces.iter().any(|piece| defines(&piece.text, name));
    (has("position"), has("effect") || has("effects"))
}

/// Whether it has places to fill in, or is only the start of a shader.
fn is_template(code: &str) -> bool {
    const PLACEHOLDERS: [&str; 6] = ["%s", "%d", "%f", "%.", "$", "{{"];
    let lines = code.split(['\r', '\n']);
    let mut lines = lines.map(|line| line.split("//").next().unwrap_or_default());
    code.matches('{').count() > code.matches('}').count() && !code.contains("#else")
        || lines.any(|line| PLACEHOLDERS.iter().any(|mark| line.contains(mark)))
}
