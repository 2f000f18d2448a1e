//! What the rest of a LÖVE game, a mod or a library says of one shader.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadewright_engines::{Engine, Stages};
use shadewright_source::{Entry, Files, SourceFile, enclosing, tidy};

use super::api::Love;
use super::{lower, stage_of, state};
use crate::game::Game;
use crate::reader::host::Host;
use crate::reader::script::Subject;
use crate::reader::script::calls::written_field;
use crate::reader::script::evaluate::Evaluator;
use crate::reader::script::scripts::Scripts;
use crate::reader::script::tree::{Expr, Node};
use crate::reader::script::value::{Assumed, Part, Text, Val};
use crate::reader::{engine, shader_file, text};
use crate::{Content, Kind, Material, Project, Sends, Setting, Shader, Value};

/// How far above a shader, and below that folder, scripts are looked for where nothing marks a game.
const LOOSE_DEPTH: usize = 3;
const MOST_LOOSE_FOLDERS: usize = 200;

struct Lua(Scripts);

fn is_lua(path: &Path) -> bool {
    Kind::of(path) == Kind::Lua
}

/// The folder that a file's scripts are in, and whether it is a game that runs by itself.
fn home(project: &Project, files: &dyn Files, file: &Path) -> Option<(PathBuf, bool)> {
    let has = |folder: &Path, name| files.open(&folder.join(name)).is_ok();
    let mut all = enclosing(file);
    // A `main.lua` with no `conf.lua` may be only a module of the game above it.
    let nearest = all.iter().position(|it| has(it, "main.lua"));
    if let Some(nearest) = nearest {
        let is_top = |it: &&PathBuf| has(it, "main.lua") && has(it, "conf.lua");
        let top = all[nearest..].iter().take(LOOSE_DEPTH).find(is_top);
        return Some((top.unwrap_or(&all[nearest]).clone(), true));
    }
    let root = project.root(files, file);
    all.truncate(
        root.and_then(|root| all.iter().position(|it| *it == root))
            .map_or(LOOSE_DEPTH, |it| LOOSE_DEPTH.min(it + 1)),
    );
    let has_scripts = |it: &PathBuf| {
        files
            .list(it)
            .is_ok_and(|all| all.iter().any(|it| is_lua(it)))
    };
    Some((all.into_iter().find(has_scripts)?, false))
}

/// The scripts near the top of a folder that may be anything, such as a user's home.
fn loose_scripts(files: &dyn Files, top: &Path) -> Vec<PathBuf> {
    let (mut folders, mut all) = (vec![(top.to_owned(), 0)], Vec::new());
    for at in 0..MOST_LOOSE_FOLDERS {
        let Some((folder, depth)) = folders.get(at).cloned() else {
            break;
        };
        let mut paths = files.list(&folder).unwrap_or_default();
        paths.sort();
        let is_game = paths.iter().any(|it| it.ends_with("main.lua"));
        for path in paths.into_iter().filter(|_| !is_game) {
            match files.entry(&path) {
                Entry::File if is_lua(&path) => all.push(path),
                Entry::Folder if depth < LOOSE_DEPTH => folders.push((path, depth + 1)),
                _ => {}
            }
        }
    }
    all
}

fn read<'f>(
    project: &'f Project,
    files: &'f dyn Files,
    file: &Path,
) -> Option<(Love<'f>, Arc<Lua>, bool)> {
    let (root, is_game) = home(project, files, file)?;
    let game: Game<'_> = project.game_at(files, root.clone());
    let lua = game.index(|| {
        let paths = match is_game {
            true => game.paths(is_lua),
            false => loose_scripts(files, &root),
        };
        Lua(Scripts::read(files, &paths, lower::script))
    });
    let is_old = None;
    Some((
        Love {
            files,
            root,
            is_old,
        },
        lua,
        is_game,
    ))
}

/// What the scripts around a file send, if there are any.
pub(crate) fn sends(project: &Project, files: &dyn Files, file: &Path) -> Option<Arc<Sends>> {
    let (love, lua, _) = read(project, files, file)?;
    let summary = || Evaluator::new(&lua.0, &love).summary();
    Some(project.game_at(files, love.root.clone()).index(summary))
}

/// What `conf.lua` assigns to a field of one of its tables.
fn setting<'a>(
    of: &mut Evaluator<'a>,
    root: &Path,
    table: Option<&str>,
    field: &str,
) -> Option<(Val<'a>, Node<'a>)> {
    let source = of
        .scripts
        .all()
        .find(|it| it.path() == root.join("conf.lua"))?;
    let script = of.open(source)?;
    let is_own = |target: Node<'_>| {
        let base = target.base().and_then(Node::name);
        base.is_some_and(|base| table.is_none_or(|it| it == &**base))
    };
    let last = script
        .assigned(field)
        .iter()
        .rfind(|it| is_own(script.node(it.target)))?;
    let value = script.node(last.value);
    Some((
        of.ask(|of| of.values(value, &Assumed::default()))
            .swap_remove(0)
            .val,
        value,
    ))
}

/// Adds what the scripts around it say of a material.
pub(crate) fn complete(project: &Project, files: &dyn Files, material: &mut Material) {
    let file = tidy(&material.address.file);
    let is_love = |it: &Shader| Engine::recognise(&it.stages).is_ok_and(|it| it.name() == "love");
    let is_own =
        is_lua(&file) || !Kind::of(&file).is_host() && material.shader().is_some_and(is_love);
    let Some((mut love, lua, is_game)) = is_own.then(|| read(project, files, &file)).flatten()
    else {
        return;
    };
    let version = setting(
        &mut Evaluator::new(&lua.0, &love),
        &love.root,
        None,
        "version",
    )
    .and_then(|it| it.0.plain());
    love.is_old = version.map(|it| it.starts_with("0."));
    let refreshed = lua.0.refreshed(files, &file);
    let mut of = Evaluator::new(refreshed.as_ref().unwrap_or(&lua.0), &love);
    let own = Own {
        love: &love,
        file: &file,
        line: is_lua(&file).then_some(material.line),
    };
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let mut made = Vec::new();
    for call in of.calls_of(&["newShader"], &stem).0 {
        let facts = of.ask(|of| of.values(call, &Assumed::default()));
        made.extend(
            facts
                .into_iter()
                .filter(|it| own.is(&it.val))
                .map(|it| (call, it.val)),
        );
    }
    let (finished, is_alike) = own.finished(&made);
    let mut shader = match (&material.content, finished.clone()) {
        (Content::Shader(own), _) if is_lua(&file) => own.clone(),
        (_, Some(shader)) => shader,
        (Content::Shader(own), None) => own.clone(),
        _ => return,
    };
    let is_whole = finished.is_some() && is_alike;
    shader.engine = Some(engine("love"));
    defaults(&mut of, &love, &stem, &mut shader);
    let subject = Subject {
        is_own: &|val| own.is(val),
        word: &stem,
        is_whole,
    };
    let window = shader.drawing.size;
    let draws = of.complete(&subject, &mut shader);
    if shader.drawing.is_sprite {
        shader.drawing.size = None;
    }
    if made.is_empty() {
        hosts_values(&mut of, &file, &mut shader);
        shader.drawing.size = window.filter(|_| !draws.is_empty());
    }
    // A library's or a mod's host may set more.
    shader.has_all_settings &= is_game;
    of.finish(&mut shader);
    let says_nothing =
        shader.settings.is_empty() && shader.unhonoured.is_empty() && made.is_empty();
    if !says_nothing || shader.drawing.main_reading.filter.is_some() {
        material.content = Content::Shader(shader);
    }
}

/// The window's size, the default filter, and what else holds for the whole game.
fn defaults<'a>(of: &mut Evaluator<'a>, love: &Love<'_>, word: &str, shader: &mut Shader) {
    let root = &love.root;
    let mut sides = ["width", "height"].map(|it| setting(of, root, Some("window"), it)?.0.known());
    for call in of.calls_of(&["setMode"], word).0.into_iter().take(1) {
        let arguments = call.arguments();
        let own = of.ask(|of| of.first_numbers(arguments.get(..2)?, &Assumed::default()));
        sides = own.map_or(sides, |own| [0, 1].map(|at| own.get(at).copied()));
    }
    if sides.iter().any(Option::is_some)
        && sides.iter().flatten().all(|it| (1.0..=4096.0).contains(it))
    {
        shader.drawing.size = Some([sides[0].unwrap_or(800.0), sides[1].unwrap_or(600.0)]);
    }
    if let Some((Val::Truth(true), at)) = setting(of, root, None, "gammacorrect") {
        of.note(
            at,
            "`gammacorrect` is not followed, so colours are not made linear here",
        );
    }
    let calls = of.calls_of(&["setDefaultFilter"], word).0.into_iter();
    let filter = calls.take(16).find_map(|call| {
        let rows = of.ask(|of| of.rows(&call.arguments(), &Assumed::default()));
        let words = |vals: &[Val<'a>]| Vec::from_iter(vals.iter().take(2).filter_map(Val::plain));
        rows.iter().find_map(|row| state::filter(&words(&row.vals)))
    });
    (
        shader.drawing.main_reading.filter,
        shader.drawing.other_reading.filter,
    ) = (filter, filter);
}

/// For a shader that a mod hands to its host: the values in tables such as `{name = "glow", val = 2}`
/// in the scripts that name its file.
fn hosts_values<'a>(of: &mut Evaluator<'a>, file: &Path, shader: &mut Shader) {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let quoted = ['"', '\'', '/'].map(|it| format!("{it}{name}"));
    let names_it = |text: &str| text.contains(&*name) && quoted.iter().any(|it| text.contains(it));
    let sources = Vec::from_iter(
        of.scripts
            .all()
            .filter(|it| names_it(it.file.text()))
            .take(4),
    );
    let code = String::from_iter(shader.stages.texts().map(SourceFile::code));
    for script in Vec::from_iter(sources.into_iter().filter_map(|it| of.open(it))) {
        for named in script.assigned("name").iter().take(256) {
            let (Some(table), Expr::Text(name)) = (
                script.node(named.target).base(),
                script.node(named.value).expr(),
            ) else {
                continue;
            };
            let table = Val::Table(table, Assumed::default());
            let value = ["val", "value", "func"]
                .iter()
                .find_map(|it| written_field(&table, it));
            let value = value.and_then(|value| match *value.expr() {
                Expr::Function(it) => Some(value.with(*script.functions[it].returns.last()?)),
                _ => Some(value),
            });
            if let Some(value) = value.filter(|_| code.contains(&**name)) {
                of.add_value(name, value, shader);
            }
        }
    }
}

/// One material, as the scripts know it.
struct Own<'s> {
    love: &'s Love<'s>,
    file: &'s Path,
    /// Where its string starts, if it is one.
    line: Option<u32>,
}

fn is_name(text: &Text<'_>) -> bool {
    let is_code = |part: &Part<'_>| match part {
        Part::Plain(text, _) => text.contains(['\n', '\r', ';', '(']),
        Part::File(_) => true,
        Part::Gap => false,
    };
    !text.0.iter().any(is_code)
}

impl Own<'_> {
    fn is_named_by(&self, name: &Text<'_>) -> bool {
        let (ending, is_whole) = name.ending();
        let ending = tidy(ending.trim_start_matches('/').as_ref());
        let is_at_root = self.file == tidy(&self.love.root.join(&ending));
        let is_elsewhere =
            || is_whole && self.love.files.open(&self.love.root.join(&ending)).is_ok();
        ending.file_name().is_some()
            && (is_at_root || self.file.ends_with(&ending) && !is_elsewhere())
    }

    fn is(&self, val: &Val<'_>) -> bool {
        let Val::Shader(texts) = val else {
            return false;
        };
        let is_part = |part: &Part<'_>| match (part, self.line) {
            (Part::File(name), None) => self.is_named_by(name),
            (Part::Plain(text, Some(at)), Some(line)) => {
                tidy(at.script.file.name().as_ref()) == self.file
                    && ["effect", "position"]
                        .iter()
                        .any(|it| text::defines(text, it))
                    && at.place().line() == line
            }
            _ => false,
        };
        texts.iter().any(|text| match is_name(text) {
            true => self.line.is_none() && self.is_named_by(text),
            false => text.0.iter().any(is_part),
        })
    }

    /// The shader as the first of those calls makes it, if all of it is known, and whether each of
    /// them makes the same.
    fn finished(&self, made: &[(Node<'_>, Val<'_>)]) -> (Option<Shader>, bool) {
        let mut all = made.iter().take(8).map(|(call, val)| self.made(*call, val));
        let first = all.next().flatten();
        let same = |it: &Shader| {
            let macros = it
                .settings
                .iter()
                .map(|it| (it.name.clone(), it.value.clone()));
            (
                String::from_iter(it.stages.texts().map(SourceFile::code)),
                Vec::from_iter(macros),
            )
        };
        let is_alike = all.all(|it| it.as_ref().map(same) == first.as_ref().map(same));
        (first, is_alike)
    }

    fn made(&self, call: Node<'_>, val: &Val<'_>) -> Option<Shader> {
        let Val::Shader(texts) = val else { return None };
        let (mut shader, mut stages) = (Shader::default(), Vec::new());
        let open = |name: &Text<'_>, parts: &mut Vec<PathBuf>| {
            let path = match self.is_named_by(name) {
                true => self.file.to_owned(),
                false => self.love.locate(name, call.script.file.name().as_ref())?,
            };
            let file = shader_file::text(self.love.files, &path).ok()?;
            parts.push(path);
            Some(text::Text::spelled(
                &Host::new(file.clone()),
                0..file.text().len(),
                None,
            ))
        };
        for text in texts.iter() {
            let whole = [Part::File(text.clone())];
            let mut parts = if is_name(text) { &whole } else { &text.0[..] };
            // Macros in front of a file leave it as it is, with its own lines.
            if let [front @ .., Part::File(_)] = parts
                && let Some(macros) = Text(front.into()).plain().and_then(|it| macros(&it))
            {
                let each = macros
                    .into_iter()
                    .map(|(name, text)| Setting::new(name, Value::Macro(text), call.place()));
                shader.settings.extend(each);
                parts = &parts[front.len()..];
            }
            let mut joined = text::Text::default();
            for part in parts {
                joined = joined.join(match part {
                    Part::File(name) => open(name, &mut shader.parts)?,
                    Part::Plain(text, None) => text::Text::computed(text.to_string()),
                    Part::Plain(text, Some(at)) => {
                        let start = at.offset() + 1;
                        text::Text::spelled(
                            &Host::new(at.script.file.clone()),
                            start..start,
                            Some(text.to_string()),
                        )
                    }
                    Part::Gap => return None,
                });
            }
            stages.push(joined.is_known().then_some(joined)?);
        }
        stages.sort_by_key(|it| stage_of(it).1);
        let fragment = stages.pop()?.source();
        shader.stages = Stages::pair(stages.pop().and_then(|it| it.source()), fragment);
        Some(shader)
    }
}

/// The names and texts of some lines, if all are plain macros.
fn macros(text: &str) -> Option<Vec<(String, String)>> {
    let lines = text.lines().map(str::trim).filter(|it| !it.is_empty());
    let each = lines.map(|line| {
        let rest = line.strip_prefix("#define ")?.trim_start();
        let (name, text) = rest.split_once([' ', '\t']).unwrap_or((rest, ""));
        (!name.contains('(')).then(|| (name.into(), text.trim().into()))
    });
    each.collect()
}
