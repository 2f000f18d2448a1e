//! The properties of a material that say how it blends.

use shadewright_frame::{Blend, Factor, Operation};

pub(super) fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

pub(super) fn named(mode: &str, is_premultiplied: bool) -> Vec<String> {
    let name = capitalised(&mode.replace("none", "no"));
    let mut all = vec![format!("blending: THREE.{name}Blending")];
    let needs_it = is_premultiplied || matches!(mode, "subtractive" | "multiply");
    all.extend(needs_it.then(|| "premultipliedAlpha: true".into()));
    all
}

pub(super) fn custom(blend: Blend) -> Vec<String> {
    let factor = |it| match it {
        Factor::Zero => "Zero",
        Factor::One => "One",
        Factor::SourceColour => "SrcColor",
        Factor::OneMinusSourceColour => "OneMinusSrcColor",
        Factor::SourceAlpha => "SrcAlpha",
        Factor::OneMinusSourceAlpha => "OneMinusSrcAlpha",
        Factor::DestinationColour => "DstColor",
        Factor::OneMinusDestinationColour => "OneMinusDstColor",
        Factor::DestinationAlpha => "DstAlpha",
        Factor::OneMinusDestinationAlpha => "OneMinusDstAlpha",
        Factor::SourceAlphaSaturate => "SrcAlphaSaturate",
    };
    let operation = |it| match it {
        Operation::Add => "Add",
        Operation::Subtract => "Subtract",
        Operation::ReverseSubtract => "ReverseSubtract",
        Operation::Min => "Min",
        Operation::Max => "Max",
    };
    let mut all = named("custom", false);
    for (own, part) in [(blend.colour, ""), (blend.alpha, "Alpha")] {
        all.extend([
            format!(
                "blendEquation{part}: THREE.{}Equation",
                operation(own.operation)
            ),
            format!("blendSrc{part}: THREE.{}Factor", factor(own.source)),
            format!("blendDst{part}: THREE.{}Factor", factor(own.destination)),
        ]);
    }
    all
}

/// Has the painter blend with those properties.
pub(super) fn step(properties: &[String]) -> String {
    match properties.len() {
        ..=2 => format!("painter.blend({{ {} }});", properties.join(", ")),
        _ => format!("painter.blend({{\n  {},\n}});", properties.join(",\n  ")),
    }
}
