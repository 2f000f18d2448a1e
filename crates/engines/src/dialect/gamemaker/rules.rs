//! What GameMaker refuses, lets pass and trips over.

use shadewright_glsl::identifiers;
use shadewright_glsl::tree::{Builtin, ExprKind, Shape};
use shadewright_source::facts::{Directive, Extension};
use shadewright_source::{Code, Diagnostic};

use super::windows;
use crate::rules::{number_or_array, suffix};
use crate::{Compiled, Rules};

/// Its editor folds these, and its compiler leaves them out.
const REGION: Code = Code::UnknownDirective(Directive::Region);

pub(super) const RULES: Rules = Rules {
    excused: |build| match build.desktop {
        true => &[REGION, Code::LateExtension],
        false => &[REGION],
    },
    version_advice: Some("delete it"),
    mark_of_built_game: Some("LOWPREC"),
    prefix_of_own_files: Some("__yy_"),
    extension_advice: Some(
        "GameMaker cannot turn an extension on for macOS or iOS, so do without it there",
    ),
    traps: &[
        derivative,
        windows::struct_uniform,
        windows::shared_uniform,
        windows::vertex_texture,
        windows::texture_stages,
        windows::long_texture_loop,
    ],
    sprite_traps: &[windows::sprite_attribute],
    set_uniform,
    ..Rules::OPENGL
};

fn set_uniform(name: &str, shape: Shape, numbers: &[String]) -> String {
    let form = if numbers.len() == 1 { "" } else { "_array" };
    // GML's numbers have no exponent.
    let plain = |text: &String| match text.parse::<f64>() {
        Ok(number) if text.contains('e') => number.to_string(),
        _ => text.clone(),
    };
    let numbers = Vec::from_iter(numbers.iter().map(plain));
    let (kind, value) = (suffix(shape), number_or_array(&numbers));
    format!("shader_set_uniform_{kind}{form}(shader_get_uniform(shader, \"{name}\"), {value});")
}

/// The first derivative of a shader that asks for the extension, and so passes for ES.
fn derivative(compiled: &Compiled) -> Option<Diagnostic> {
    let mut words = identifiers(compiled.stages.fragment.as_ref()?.code());
    words.find(|&(_, word)| word == Extension::Derivatives.name())?;
    let (_, first) = compiled.fragment.expressions.iter().find(|(_, it)| {
        use Builtin::{DFdx, DFdy, Fwidth};
        matches!(it.kind, ExprKind::Builtin(DFdx | DFdy | Fwidth, _))
    })?;
    let code = Code::NeedsExtension(Extension::Derivatives);
    let message = "this needs an extension, which GameMaker cannot turn on for iOS";
    let hint = "work the step out from a uniform, such as the size of a texel";
    Some(Diagnostic::warning(code, first.span, message).hint(hint))
}
