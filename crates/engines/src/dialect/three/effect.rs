//! The effects of the `postprocessing` package, whose pass supplies each stage's `main`.

use shadewright_glsl::{Stage, syntax};

use super::{NEWEST, chunks};
use crate::dialect::{Entry, Unit};
use crate::outline::Outline;
use crate::prelude::Prelude;

const IMAGE: Entry =
    Entry("void mainImage(const in vec4 inputColor, const in vec2 uv, out vec4 outputColor)");
const UV: Entry = Entry("void mainUv(inout vec2 uv)");
const SUPPORT: Entry = Entry("void mainSupport(const in vec2 uv)");

const IN_BOTH: &str = "uniform vec2 resolution;\nuniform vec2 texelSize;\nuniform float cameraNear;\n\
    uniform float cameraFar;\nuniform float aspect;\nuniform float time;\nvarying vec2 vUv;\n";

/// The words of each parameter of the first function of that name.
fn parameters<'a>(code: &'a str, function: &str) -> Vec<Vec<&'a str>> {
    let words = syntax::tokens(code).filter(|it| !it.is_trivia());
    let after = words.map(|it| it.text).skip_while(|it| *it != function);
    let inside = Vec::from_iter(after.skip(2).take_while(|it| *it != ")"));
    let each = inside.split(|it| *it == ",").map(Vec::from);
    each.filter(|it| !matches!(it[..], [] | ["void"])).collect()
}

/// Shadertoy's `mainImage` has two parameters, and starts with its output.
pub(super) fn is_effect(code: &str, outline: &Outline<'_>) -> bool {
    let takes_colour = || match &parameters(code, "mainImage")[..] {
        [first, _, _, ..] => !first.contains(&"out") && !first.contains(&"inout"),
        _ => false,
    };
    !outline.defines("main")
        && match outline.defines("mainImage") {
            true => takes_colour(),
            false => outline.defines("mainUv") || outline.defines("mainSupport"),
        }
}

/// The pass's `main`, and the first function that it calls.
pub(super) fn main(unit: &Unit<'_>) -> (String, Entry) {
    if unit.stage == Stage::Vertex {
        let uv = parameters(unit.code, "mainSupport")
            .first()
            .map_or("", |_| "vUv");
        let main = format!(
            "\nvoid main() {{\n    vUv = position.xy * 0.5 + 0.5;\n    mainSupport({uv});\n    \
             gl_Position = vec4(position.xy, 0.0, 1.0);\n}}\n"
        );
        return (main, SUPPORT);
    }
    let defined = |name| {
        let found = unit.options.defines.iter().rfind(|it| it.0 == name);
        found.map(|it| it.1.as_str())
    };
    let mut lines = vec!["vec2 effect_uv = vUv;".to_owned()];
    let mut line = |text: &str| lines.push(text.into());
    if unit.outline.defines("mainUv") {
        line("mainUv(effect_uv);");
    }
    line("vec4 effect_under = texture2D(inputBuffer, effect_uv);");
    let has_image = unit.outline.defines("mainImage");
    if has_image {
        let is_encoded = defined("EFFECT_IN_SRGB").is_some();
        if is_encoded {
            line("effect_under = sRGBTransferOETF(effect_under);");
        }
        line("vec4 effect_over = vec4(0.0);");
        line(match parameters(unit.code, "mainImage").len() {
            4 => "mainImage(effect_under, effect_uv, readDepth(effect_uv), effect_over);",
            _ => "mainImage(effect_under, effect_uv, effect_over);",
        });
        if let Some(blend) = defined("EFFECT_BLEND") {
            let colour = blend.replace("UNDER", "effect_under.rgb");
            let colour = colour.replace("OVER", "effect_over.rgb");
            line(&format!(
                "effect_over = vec4({colour}, max(effect_under.a, effect_over.a));"
            ));
        }
        line(&match defined("EFFECT_OPACITY") {
            Some(opacity) => {
                let opacity = opacity.replace("ALPHA", "effect_over.a");
                format!("effect_under = mix(effect_under, effect_over, {opacity});")
            }
            None => "effect_under = effect_over;".into(),
        });
        if is_encoded {
            line("effect_under = sRGBTransferEOTF(effect_under);");
        }
    }
    line(
        "gl_FragColor = vec4(linearToOutputTexel(effect_under).rgb, clamp(effect_under.a, 0.0, 1.0));",
    );
    let main = format!("\nvoid main() {{\n    {}\n}}\n", lines.join("\n    "));
    (main, if has_image { IMAGE } else { UV })
}

/// The pass renames what an effect declares, so that none of it clashes with the pass's own.
pub(super) fn declare(prelude: &mut Prelude, unit: &Unit<'_>, main: &str) {
    let mut outline = Outline::of([unit.code, main]);
    let own = include_str!("effect.glsl");
    if unit.stage == Stage::Vertex {
        return prelude.add(IN_BOTH, &outline);
    }
    let mut library = String::new();
    for name in ["common", "packing"] {
        if !unit.code.contains(&format!("<{name}>")) {
            library += chunks::find(name, NEWEST).unwrap_or_default();
        }
    }
    // A macro of the game's may call any of them.
    (unit.options.defines.iter()).for_each(|it| outline.read(&it.1));
    prelude.add(&[&library, IN_BOTH, own].concat(), &outline);
}
