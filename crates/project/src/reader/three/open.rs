//! Opening a material: following its page, from the script that starts it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use oxc_allocator::Allocator;
use shadewright_engines::Engine;
use shadewright_source::{Entry, Files, enclosing, tidy};

use super::importers::Importers;
use super::material::{self, Texts};
use super::package::Package;
use super::reach::{self, Standing};
use super::walk::{Phase, Walker};
use super::{READER, bundle_files, sites, unsupported};
use crate::game::Game;
use crate::reader::text::defines;
use crate::{Content, Kind, Material, Place, Project, reader};

/// How many of the pages that use a script, or of the scripts that use a file, are tried.
const MOST_TRIED: usize = 3;
/// How many folders are looked through for scripts, where there is no `package.json`.
const MOST_LOOSE_FOLDERS: usize = 256;

/// Adds what its page says of a script's material, or of a shader file that a script uses.
pub(crate) fn complete(project: &Project, files: &dyn Files, material: &mut Material) {
    let file = tidy(&material.address.file);
    let is_free = material
        .shader()
        .is_some_and(|it| it.engine.is_none() && it.stages.has_entry_point());
    if let Some(error) = material.shader().and_then(|it| unsupported(&it.stages)) {
        material.content = Content::Unreadable(error);
    } else if material.site.is_some() {
        let importers = importers(project, files, &file);
        material.content =
            followed(files, &importers, material).unwrap_or(material.content.clone());
    } else if Kind::of(&file) == Kind::Glsl && is_free {
        let mut faults = Vec::new();
        match of_file(project, files, &file, &mut faults) {
            Some(content) => material.content = content,
            None => {
                // Compiling names the line of a module that is missing.
                if let Content::Shader(shader) = &mut material.content {
                    _ = bundle_files(files, &mut shader.stages);
                }
                lone_effect(material);
            }
        }
        if let Content::Shader(shader) = &mut material.content {
            shader.unhonoured.extend(faults);
        }
    }
}

struct IsSmall(bool);

/// Whether a folder that may be anything, such as a user's home, has few enough to look through.
fn is_small(files: &dyn Files, top: &Path) -> bool {
    let mut folders = vec![top.to_path_buf()];
    (0..MOST_LOOSE_FOLDERS).any(|_| {
        let Some(folder) = folders.pop() else {
            return true;
        };
        let is_own = |it: &PathBuf| !it.ends_with("node_modules") && !it.ends_with(".git");
        let inside = files
            .list(&folder)
            .unwrap_or_default()
            .into_iter()
            .filter(is_own);
        folders.extend(inside.filter(|it| files.entry(it) == Entry::Folder));
        false
    })
}

/// Outside a package or a small game, only the scripts near a file are looked at.
fn importers(project: &Project, files: &dyn Files, file: &Path) -> Arc<Importers> {
    let is_script = |path: &Path| Kind::of(path) == Kind::Script;
    let has_page = |game: &Game<'_>| {
        files.open(&game.root.join("package.json")).is_ok()
            || game.index(|| IsSmall(is_small(files, &game.root))).0
    };
    let Some(game) = project.game(files, file).filter(has_page) else {
        let near = enclosing(file)
            .into_iter()
            .take(2)
            .flat_map(|it| files.list(&it).unwrap_or_default());
        let mut scripts = Vec::from_iter(near.filter(|it| is_script(it)));
        scripts.sort();
        return Importers::of(files, scripts).into();
    };
    game.index(|| Importers::of(files, game.paths(is_script)))
}

/// That of the first material which has a file as a stage. `faults` gets the scripts on the way
/// that cannot be parsed.
fn of_file(
    project: &Project,
    files: &dyn Files,
    file: &Path,
    faults: &mut Vec<(Place, String)>,
) -> Option<Content> {
    let importers = Some(importers(project, files, file)).filter(|it| !it.is_empty())?;
    let package = Package::of(files, file);
    let mut scripts = importers.direct(files, &package, file);
    // A script may only pass the text on.
    for at in 0..scripts.len().min(MOST_TRIED) {
        scripts.extend(importers.direct(files, &package, &scripts[at]));
    }
    let has_file = |content: &Content| match content {
        Content::Shader(shader) => shader
            .stages
            .texts()
            .any(|it| tidy(it.name().as_ref()) == file),
        _ => false,
    };
    let mut seen = HashSet::new();
    let tried = scripts.iter().filter(|it| seen.insert(*it));
    let all = tried.take(4 * MOST_TRIED).filter_map(|script| {
        let contents = project.contents(files, script);
        if let Err(error) = &contents
            && let Ok(text) = reader::read(files, script)
        {
            faults.push(reader::passed_over(error, text));
        }
        contents.ok()
    });
    let all = Vec::from_iter(all);
    let materials = || {
        all.iter()
            .flat_map(|it| &it.materials)
            .filter(|it| it.site.is_some())
    };
    let known = materials().filter(|it| has_file(&it.content));
    let unknown = materials().filter(|it| it.shader().is_none());
    let mut contents = known
        .chain(unknown)
        .take(MOST_TRIED)
        .filter_map(|it| followed(files, &importers, it));
    let patch = || {
        all.iter()
            .flat_map(|it| &it.patches)
            .find(|it| it.0 == file)
    };
    let patch = || patch().map(|it| Content::Unreadable(it.1.clone()));
    contents.find(has_file).or_else(patch)
}

/// An effect works on light, whether or not its script is there.
fn lone_effect(material: &mut Material) {
    if let Content::Shader(shader) = &mut material.content
        && !shader.stages.texts().any(|it| defines(it.code(), "main"))
        && let Ok(engine) = Engine::recognise(&shader.stages)
        && engine.name() == READER.engine
    {
        shader.engine = Some(engine);
        shader.drawing.main_reading.is_decoded = true;
    }
}

/// A script's material, as the page that says most of it has it.
fn followed(files: &dyn Files, importers: &Importers, material: &Material) -> Option<Content> {
    let script = tidy(&material.address.file);
    let package = Package::of(files, &script);
    let (wanted, mut tops) = importers.above(files, &package, &script);
    if tops == std::slice::from_ref(&script) {
        // With no top to its game, its page may be farther up than was looked.
        let pages = package.pages_loading(files, &script);
        tops = pages.into_iter().take(MOST_TRIED - 1).chain(tops).collect();
    }
    let mut best: Option<(Standing, Content)> = None;
    for top in tops.iter().take(MOST_TRIED) {
        let found = from_top(files, top, &wanted, material);
        if found.as_ref().map(|it| it.0) > best.as_ref().map(|it| it.0) {
            best = found;
        }
        if best.as_ref().is_some_and(|it| it.0 == Standing::Used) {
            break;
        }
    }
    best.map(|it| it.1)
}

fn from_top(
    files: &dyn Files,
    top: &Path,
    wanted: &HashSet<PathBuf>,
    material: &Material,
) -> Option<(Standing, Content)> {
    let (allocator, script) = (Allocator::new(), &material.address.file);
    let mut walker = Walker::new(files, &allocator, script);
    walker.wanted.clone_from(wanted);
    // Its messages name the script as it was given.
    let first = walker.load(if tidy(script) == top { script } else { top });
    walker.settle(Phase::Start);
    walker.restart();
    let own = walker.load(script)?;
    let module = walker.modules[own].0.clone();
    let sites = sites::find(&module);
    let site = sites
        .iter()
        .find(|it| Some(it.span.start) == material.site && it.form.refusal().is_none())?;
    // One site may make several materials, of different texts.
    let code = material
        .shader()
        .and_then(|it| Some(it.stages.fragment.as_ref()?.code()));
    let is_shown = |walker: &Walker<'_>| {
        let best = reach::objects(walker, own, site).first().copied();
        let has_page = walker.own(walker.window, "@renderer").id().is_some();
        has_page && best.is_some_and(|it| reach::standing(walker, it) == Standing::Used)
    };
    for module in first.into_iter().chain([own]) {
        reach::exports(&mut walker, module, is_shown);
    }
    reach::site(&mut walker, own, site);
    walker.restart();
    let all = Texts::each(&mut walker, own, site);
    let is_same = |it: &&Texts| {
        it.fragment
            .as_ref()
            .and_then(|it| it.source())
            .is_some_and(|it| Some(it.code()) == code)
    };
    let id = all.iter().find(is_same).or(all.first())?.object?;
    reach::frames(&mut walker, id);
    walker.restart();
    let mut content = Texts::of(&mut walker, id).content(&walker, &module, site);
    match &mut content {
        Content::Shader(shader) => material::describe(&mut walker, id, shader),
        _ if material.shader().is_some() => return None,
        Content::NoVertex(shader, _) => material::describe(&mut walker, id, shader),
        _ => {}
    }
    Some((reach::standing(&walker, id), content))
}
