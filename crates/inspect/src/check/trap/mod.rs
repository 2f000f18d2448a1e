//! What compiles everywhere, and still goes wrong in an engine.

mod alpha;
mod colour;
mod uniform;

use std::io::Read;
use std::path::Path;

use shadewright_engines::Compiled;
use shadewright_glsl::identifiers;
use shadewright_glsl::tree::{Builtin, BuiltinVariable, ExprId, ExprKind};
use shadewright_scene::Scene;
use shadewright_source::facts::Extension;
use shadewright_source::{Code, Diagnostic, Files, SourceFile, Sources, Span};

pub(super) use self::alpha::alpha_twice;
use crate::Finding;

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(super) fn in_shader(compiled: &Compiled, scene: &Scene, files: &dyn Files) -> Vec<Finding> {
    let mut all = uniform::idle(compiled);
    match compiled.engine.name() {
        "love" => all.extend(
            [frag_coord, ignored_pragma]
                .map(|find| find(compiled))
                .into_iter()
                .flatten(),
        ),
        "gamemaker" => all.extend(derivative(compiled)),
        _ => {}
    }
    // A Shadertoy channel is as likely to be a buffer of floats as a picture.
    if !scene.has_float_surfaces() && compiled.engine.name() != "shadertoy" {
        all.extend(colour::impossible_matches(&compiled.fragment));
    }
    all.retain(|each| each.location(&compiled.sources).is_some());
    let mut all = Finding::all(all, compiled.sources.clone());
    all.extend(byte_order_marks(&compiled.sources, files));
    all
}

/// The first use of `gl_FragCoord.y`, unless the shader corrects it as LÖVE itself does.
fn frag_coord(
    Compiled {
        fragment, sources, ..
    }: &Compiled,
) -> Option<Diagnostic> {
    let own = || {
        let all = fragment.expressions.iter();
        all.filter(|(_, expression)| !sources.is_hidden(expression.span))
    };
    let lanes = |id: ExprId| match fragment[id].kind {
        ExprKind::Swizzle(base, swizzle) => Some((base, swizzle.components().to_vec())),
        ExprKind::Index(base, index) => match fragment[index].kind {
            ExprKind::Literal(lane) => Some((base, vec![lane as u8])),
            _ => None,
        },
        _ => None,
    };
    let variable = |id: ExprId| match fragment[id].kind {
        ExprKind::Variable(variable) => Some(&fragment[variable]),
        _ => None,
    };
    let picks: Vec<_> = own().filter_map(|(id, _)| lanes(id)).collect();
    let is_corrected = picks.iter().any(|(base, lanes)| {
        let is_size = variable(*base).is_some_and(|each| each.name == "love_ScreenSize");
        is_size && lanes.iter().any(|&lane| lane >= 2)
    });
    let (_, first) = own().find(|&(id, _)| {
        let builtin = variable(id).and_then(|each| each.builtin);
        let lacks_y = |(base, lanes): &(ExprId, Vec<u8>)| *base == id && !lanes.contains(&1);
        builtin == Some(BuiltinVariable::FragCoord) && !picks.iter().any(lacks_y)
    })?;
    let message = "in LÖVE, `gl_FragCoord.y` counts from the bottom on the screen, and from the top on a canvas";
    let hint = "use the fourth parameter of `effect`, or `love_PixelCoord`: they always count from the top";
    (!is_corrected)
        .then(|| Diagnostic::warning(Code::FragCoordFlip, first.span, message).hint(hint))
}

/// LÖVE looks for its pragma only at the very start.
fn ignored_pragma(Compiled { sources, .. }: &Compiled) -> Option<Diagnostic> {
    const PRAGMA: &str = "#pragma language glsl3";
    let mut own = sources.files().filter(|(_, file)| !file.is_hidden());
    let (id, start) = own.find_map(|(id, file)| {
        let code = file.code();
        let starts = identifiers(code).filter_map(|(at, _)| at.checked_sub(1));
        let mut pragmas =
            starts.filter(|&at| code.get(at..).is_some_and(|rest| rest.starts_with(PRAGMA)));
        let at = pragmas.next().filter(|&at| !code[..at].trim().is_empty())?;
        Some((id, file.code_range().start + at))
    })?;
    let span = Span::new(id, start..start + PRAGMA.len());
    let message = "LÖVE ignores this line, because it is not the first thing in the shader";
    Some(
        Diagnostic::warning(Code::IgnoredPragma, span, message)
            .hint("move it above everything, comments too"),
    )
}

/// The first derivative of a GameMaker shader that asks for the extension, and so passes for ES.
fn derivative(
    Compiled {
        fragment, stages, ..
    }: &Compiled,
) -> Option<Diagnostic> {
    let mut words = identifiers(stages.fragment.as_ref()?.code());
    words.find(|&(_, word)| word == "GL_OES_standard_derivatives")?;
    let (_, first) = fragment.expressions.iter().find(|(_, expression)| {
        use Builtin::{DFdx, DFdy, Fwidth};
        matches!(expression.kind, ExprKind::Builtin(DFdx | DFdy | Fwidth, _))
    })?;
    let message = "this needs an extension, which GameMaker cannot turn on for iOS";
    let hint = "work the step out from a uniform, such as the size of a texel";
    Some(Diagnostic::warning(Code::NeedsExtension(Extension::Derivatives), first.span, message).hint(hint))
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
    const DECODED: [&str; 11] = [
        "lua", "toml", "json", "js", "mjs", "jsx", "ts", "tsx", "fsh", "vsh", "gdshader",
    ];
    let extension = Path::new(file.name()).extension().unwrap_or_default();
    file.code_range().start == 0
        && !DECODED
            .iter()
            .any(|each| extension.eq_ignore_ascii_case(each))
}
