//! What a GameMaker project gives its shaders.

mod api;
mod assets;
mod colours;
mod expressions;
mod state;
mod statements;
mod tokens;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadewright_engines::Term;
use shadewright_source::{Code, Error, Files, tidy};

use self::api::GameMaker;
use self::assets::{Assets, Sort};
use super::engine;
use super::script::draws::What;
use super::script::evaluate::Evaluator;
use super::script::scripts::{Mention, Scripts};
use super::script::value::Val;
use super::script::{Subject, noted};
use crate::game::Game;
use crate::{Content, Kind, Material, Place, Sends, Setting, Sprite, Value};

struct Gml(Scripts);

fn assets(game: &Game<'_>) -> Option<Arc<Assets>> {
    let project = game.project_file().filter(|it| {
        it.extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("yyp"))
    })?;
    Some(game.index(|| Assets::read(game, &project)))
}

fn scripts(game: &Game<'_>, assets: &Assets) -> Arc<Gml> {
    game.index(|| {
        Gml(Scripts::read(
            game.files,
            &assets.scripts,
            statements::script,
        ))
    })
}

/// Why a script that has to do with shaders may not be understood.
pub(crate) fn fault(files: &dyn Files, path: &Path) -> Option<Error> {
    match super::read(files, path) {
        Ok(file) if file.text().contains("shader_") => statements::script(file).fault,
        read => read.err(),
    }
}

/// What a project's scripts send.
pub(crate) fn sends(game: &Game<'_>) -> Option<Sends> {
    let (files, assets) = (game.files, &*assets(game)?);
    Some(Evaluator::new(&scripts(game, assets).0, &GameMaker { files, assets }).summary())
}

/// The folder of each of a project's sprites.
pub(crate) fn sprite_folders(game: &Game<'_>) -> Option<HashSet<PathBuf>> {
    let assets = assets(game)?;
    let sprites = assets.named.values().filter(|it| it.sort == Sort::Sprite);
    Some(
        sprites
            .filter_map(|it| Some(tidy(it.path.parent()?)))
            .collect(),
    )
}

/// A sprite by its name, with `:FRAME` after it for any but the first.
pub(crate) fn sprite(game: &Game<'_>, name: &str) -> Option<Result<Sprite, Error>> {
    let framed =
        (name.rsplit_once(':')).and_then(|(name, frame)| Some((name, frame.parse().ok()?)));
    let ((name, frame), assets) = (framed.unwrap_or((name, 0)), assets(game)?);
    Some(assets.sprite(game.files, name, frame).unwrap_or_else(|| {
        let sprites = assets.named.iter().filter(|it| it.1.sort == Sort::Sprite);
        let mut names = Vec::from_iter(sprites.map(|it| &**it.0));
        names.sort_unstable();
        let mut error = Error::new(
            Code::UnknownName,
            format!("there is no file or sprite `{name}`"),
        );
        error.diagnostics[0] = error.diagnostics[0].clone().suggest(name, names);
        Err(error)
    }))
}

/// Adds what the rest of its game says of a material.
pub(super) fn complete(game: &Game<'_>, material: &mut Material) {
    let (file, files) = (&material.address.file, game.files);
    let is_own = Kind::of(file) == Kind::GameMakerStage;
    let (Content::Shader(shader), Some(assets)) = (
        &mut material.content,
        is_own.then(|| assets(game)).flatten(),
    ) else {
        return;
    };
    let name = Path::file_stem(file).unwrap_or_default().to_string_lossy();
    let (gml, assets) = (scripts(game, &assets), &*assets);
    let language = GameMaker { files, assets };
    let mut of = Evaluator::new(&gml.0, &language);
    shader.engine = Some(engine("gamemaker"));
    let drawing = &mut shader.drawing;
    (drawing.main_reading.filter, drawing.other_reading.filter) = (assets.filter, assets.filter);
    let subject = Subject {
        is_own: &|val| matches!(val, Val::Shader(own) if own[0].plain().is_some_and(|it| it == name)),
        word: &name,
        is_whole: true,
    };
    let draws = of.complete(&subject, shader);
    let is_place = |Setting { name, value, .. }: &Setting| match value {
        Value::Formula(numbers) if numbers.iter().any(|it| it.follows(&Term::Region(0))) => true,
        _ => name.to_lowercase().contains("uv"),
    };
    let shares_page = |what: &What<'_>| matches!(what, What::Art(art) if art.shares_page);
    let is_told = shader.settings.iter().any(is_place);
    let is_used = draws.iter().any(|it| it.what != What::Nothing) || is_told;
    // A sprite that is not known is on a page, unless it may have been loaded from a file.
    let is_any_sprite = gml.0.mentioning("sprite_add", Mention::Called).is_empty()
        && draws.iter().any(|it| it.what == What::Sprite)
        && draws.iter().all(|it| !matches!(it.what, What::Art(_)));
    let is_shared = is_any_sprite || draws.iter().any(|it| shares_page(&it.what));
    shader.drawing.shares_page = is_used.then_some(is_shared && !is_told);
    if let (Some(fault), Some(text)) = (&assets.fault, shader.stages.texts().next()) {
        let (file, offset) = (text.clone(), 0);
        shader
            .unhonoured
            .push(noted(fault, &Place { file, offset }));
    }
    of.finish(shader);
}
