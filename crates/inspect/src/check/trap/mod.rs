//! What compiles everywhere, and still goes wrong in an engine.

mod alpha;
mod colour;
mod game;
mod uniform;
mod uvs;

use std::io::Read;
use std::path::Path;

use shadewright_engines::Compiled;
use shadewright_project::Kind;
use shadewright_scene::Scene;
use shadewright_source::{Code, Diagnostic, Files, SourceFile, Sources, Span};

pub(super) use self::alpha::alpha_twice;
use crate::Finding;
use crate::phone::Sends;

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(super) fn in_shader(
    compiled: &Compiled,
    scene: &Scene,
    files: &dyn Files,
    sends: &Sends<'_>,
) -> Vec<Finding> {
    let mut all = uniform::idle(compiled, sends);
    let rules = compiled.engine.rules();
    all.extend(rules.traps.iter().filter_map(|find| find(compiled)));
    if scene.draws_flat(compiled) {
        all.extend(rules.sprite_traps.iter().filter_map(|find| find(compiled)));
    }
    if scene.draws_from_page(compiled) {
        all.extend(uvs::taken_as_whole(compiled));
    }
    let game = scene.game_of(compiled).into_iter();
    all.extend(game.clone().flat_map(|it| game::never_set(compiled, it)));
    if !scene.has_float_surfaces() && !rules.images_may_be_floats {
        all.extend(colour::impossible_matches(&compiled.fragment));
    }
    all.retain(|each| {
        each.span
            .and_then(|span| compiled.sources.visible(span))
            .is_some()
    });
    let mut all = Finding::all(all, compiled.sources.clone());
    all.extend(game.flat_map(|it| game::misfits(compiled, it)));
    all.extend(byte_order_marks(&compiled.sources, files));
    all
}

/// Reading a file drops its byte-order mark, but an engine hands it to the driver.
pub(super) fn byte_order_marks(sources: &Sources, files: &dyn Files) -> Vec<Finding> {
    let has_mark = |file: &SourceFile| {
        let mut start = [0; BYTE_ORDER_MARK.len()];
        let opened = files.open(Path::new(file.name()));
        opened
            .and_then(|mut file| file.read_exact(&mut start))
            .is_ok()
            && start == BYTE_ORDER_MARK.as_bytes()
    };
    let finding = |file: &SourceFile| {
        let mut sources = Sources::new();
        let text = format!("{BYTE_ORDER_MARK}{}", file.text());
        let id = sources.add(SourceFile::user(file.name(), text));
        let span = Span::new(id, 0..BYTE_ORDER_MARK.len());
        let message = "the byte-order mark (U+FEFF) cannot be seen, and many drivers refuse it";
        let warning = Diagnostic::warning(Code::InvisibleCharacter, span, message);
        Finding::new(warning.fix("delete it", [(span, String::new())]), &sources)
    };
    let own = sources.files().map(|(_, file)| file);
    let own = own.filter(|file| !file.is_hidden() && is_read_by_driver(file));
    own.filter(|file| has_mark(file)).map(finding).collect()
}

/// Whether the file's own first bytes reach a driver: not so for a host program, a scene, or the
/// files that GameMaker's compiler decodes.
fn is_read_by_driver(file: &SourceFile) -> bool {
    let kind = Kind::of(Path::new(file.name()));
    file.code_range().start == 0 && matches!(kind, Kind::Glsl | Kind::OldShader | Kind::Unknown)
}
