//! What the rest of a LÖVE game, a mod or a library says of one shader.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadewright_engines::Engine;
use shadewright_source::{Code, Entry, Error, Files, SourceFile, enclosing, tidy};

use super::api::Love;
use super::made::Own;
use super::{host, nested, state};
use crate::game::Game;
use crate::reader::engine;
use crate::reader::script::evaluate::Evaluator;
use crate::reader::script::scripts::Scripts;
use crate::reader::script::tree::Node;
use crate::reader::script::value::{Assumed, Val};
use crate::reader::script::{Subject, lists};
use crate::{Content, Kind, Material, Project, Sends, Shader};

/// Those of GLSL, and `#include`.
const DIRECTIVES: &str =
    "define undef if ifdef ifndef else elif endif error pragma extension version line include";
/// How far above a shader, and below that folder, scripts are looked for where nothing marks a game.
const LOOSE_DEPTH: usize = 3;
const MOST_LOOSE_FOLDERS: usize = 200;

/// A game's scripts, and the folders of other games inside it.
struct Lua(Scripts, Vec<PathBuf>);

fn is_lua(path: &Path) -> bool {
    Kind::of(path) == Kind::Lua
}

/// The folder that a file's scripts are in, and whether it is a game that runs by itself.
fn home(project: &Project, files: &dyn Files, file: &Path) -> Option<(PathBuf, bool)> {
    let has = |folder: &Path, name| files.open(&folder.join(name)).is_ok();
    let mut all = enclosing(file);
    // What is above another kind of root belongs to something else.
    let is_top = |it: &PathBuf| {
        project.listing(files, it).is_root && !has(it, "main.lua")
            || files.list(&it.join(".git")).is_ok()
    };
    all.truncate(all.iter().position(is_top).map_or(all.len(), |it| it + 1));
    // A `main.lua` with no `conf.lua` may be only a module of the game above it.
    let nearest = all.iter().position(|it| has(it, "main.lua"));
    if let Some(nearest) = nearest {
        let is_top = |it: &&PathBuf| has(it, "main.lua") && has(it, "conf.lua");
        let top = all[nearest..].iter().take(LOOSE_DEPTH).find(is_top);
        return Some((top.unwrap_or(&all[nearest]).clone(), true));
    }
    all.truncate(LOOSE_DEPTH);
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
    let (mut root, is_game) = home(project, files, file)?;
    let lua = loop {
        let game: Game<'_> = project.game_at(files, root.clone());
        let lua = game.index(|| {
            let paths = match is_game {
                true => game.paths(is_lua),
                false => loose_scripts(files, &root),
            };
            let (scripts, others) = nested::read(files, &root, paths);
            Lua(scripts, others)
        });
        match lua.1.iter().find(|it| file.starts_with(it)) {
            Some(inner) => root = inner.clone(),
            None => break lua,
        }
    };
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
    if let Some(error) = material
        .shader()
        .filter(|_| !is_lua(&file))
        .and_then(|it| unfinished(it, &lua.0))
    {
        material.content = Content::Unreadable(error);
        return;
    }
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
    let (mut made, mut is_certain) = (Vec::new(), true);
    for call in of.calls_of(&["newShader"], &stem).0 {
        let facts = of.ask(|of| of.values(call, &Assumed::default()));
        for fact in facts.into_iter().filter(|it| own.is(&it.val)) {
            is_certain &= fact.is_exact;
            made.push((call, fact.val));
        }
    }
    let (finished, is_alike) = own.finished(&made);
    let mut shader = match (&material.content, finished.clone()) {
        (Content::Shader(own), _) if is_lua(&file) => own.clone(),
        (_, Some(shader)) if is_certain || !is_lua(&file) => shader,
        (Content::Shader(own), _) => own.clone(),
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

    of.complete(&subject, &mut shader);
    if made.is_empty() {
        host::add_values(&mut of, &file, &mut shader);
    }
    // A library's or a mod's host may set more.
    shader.has_all_settings &= is_game;
    for setting in shader.settings.iter_mut().filter(|_| !is_game) {
        setting.changes_to.get_or_insert_default();
    }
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

/// The directives of a shader that are none of GLSL's, each with its text and its offset there.
fn own_directives(shader: &Shader) -> impl Iterator<Item = (&SourceFile, usize, &str)> {
    shader.stages.texts().flat_map(|text| {
        let code = text.code();
        code.match_indices('#').filter_map(move |(at, _)| {
            let word = code[at + 1..]
                .split(|it: char| !it.is_ascii_alphabetic())
                .next()?;
            let starts_line = code[..at]
                .trim_end_matches([' ', '\t'])
                .ends_with(['\r', '\n'])
                || at == 0;
            (starts_line && !word.is_empty() && !lists(DIRECTIVES, word)).then(|| {
                (
                    text,
                    text.code_range().start + at,
                    &code[at..=at + word.len()],
                )
            })
        })
    })
}

/// Whether the rest of its game may change what a search says of a material.
pub(crate) fn is_unsettled(material: &Material) -> bool {
    material
        .shader()
        .is_none_or(|it| own_directives(it).next().is_some())
}

/// Why a shader cannot be drawn, if it has a directive that the game's scripts replace.
fn unfinished(shader: &Shader, scripts: &Scripts) -> Option<Error> {
    let is_replaced = |word: &str| scripts.all().any(|it| it.file.text().contains(word));
    let (text, at, word) = own_directives(shader)
        .take(4)
        .find(|it| is_replaced(it.2))?;
    let message =
        format!("this shader is put together while the game runs, which fills in `{word}`");
    let error = Error::at(Code::NotAShader, text, at..at + word.len(), message);
    Some(error.hint("save the finished text to a file, and name that"))
}
