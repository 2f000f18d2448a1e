//! Reading blend modes.

use shadewright_engines::Engine;
use shadewright_frame::{Blend, Equation, Factor, Operation};
use shadewright_source::Diagnostic;

use super::node::Node;

const FACTORS: [(&str, Factor); 11] = [
    ("zero", Factor::Zero),
    ("one", Factor::One),
    ("src_colour", Factor::SourceColour),
    ("inv_src_colour", Factor::OneMinusSourceColour),
    ("src_alpha", Factor::SourceAlpha),
    ("inv_src_alpha", Factor::OneMinusSourceAlpha),
    ("dest_colour", Factor::DestinationColour),
    ("inv_dest_colour", Factor::OneMinusDestinationColour),
    ("dest_alpha", Factor::DestinationAlpha),
    ("inv_dest_alpha", Factor::OneMinusDestinationAlpha),
    ("src_alpha_sat", Factor::SourceAlphaSaturate),
];

const OPERATIONS: [(&str, Operation); 5] = [
    ("add", Operation::Add),
    ("subtract", Operation::Subtract),
    ("reverse_subtract", Operation::ReverseSubtract),
    ("min", Operation::Min),
    ("max", Operation::Max),
];

/// The blend mode of a draw of that engine, whose shader may have asked for one.
pub(super) fn read(draw: &Node, engine: Engine, asked: Option<Blend>) -> Result<Blend, Diagnostic> {
    let usual = engine.conventions().blend_modes.first().map(|mode| mode.1);
    let mut blend = match draw.get("blend") {
        None => asked.or(usual).unwrap_or(Blend::REPLACE),
        Some(table) if table.is_table() => formula(table)?,
        Some(name) => named(name, engine)?,
    };
    if draw.read("premultiplied", Node::switch)? == Some(true) {
        for equation in [&mut blend.colour, &mut blend.alpha] {
            if equation.source == Factor::SourceAlpha {
                equation.source = Factor::One;
            }
        }
    }
    Ok(blend)
}

fn named(node: &Node, engine: Engine) -> Result<Blend, Diagnostic> {
    let spelled = node.text()?.to_lowercase();
    // GameMaker's own spelling is `bm_add`.
    let name = spelled.strip_prefix("bm_").unwrap_or(&spelled);
    engine
        .blend(name)
        .or((name == "none").then_some(Blend::REPLACE))
        .ok_or_else(|| {
            let names = engine
                .conventions()
                .blend_modes
                .iter()
                .map(|&(name, _)| name)
                .chain(["none"]);
            node.unknown(&format!("{} blend mode", engine.title()), name, names)
        })
}

fn formula(table: &Node) -> Result<Blend, Diagnostic> {
    const KEYS: [&str; 4] = ["source", "destination", "operation", "alpha"];
    table.check_keys("a blend formula", &KEYS)?;
    let colour = equation(table)?;
    let alpha = table.read("alpha", |alpha| {
        alpha.check_keys("the formula for alpha", &KEYS[..3])?;
        equation(alpha)
    })?;
    Ok(Blend {
        colour,
        alpha: alpha.unwrap_or(colour),
    })
}

fn equation(table: &Node) -> Result<Equation, Diagnostic> {
    let factor = |key| table.require("a blend formula", key)?.choice(&FACTORS);
    Ok(Equation {
        source: factor("source")?,
        destination: factor("destination")?,
        operation: table
            .read("operation", |operation| operation.choice(&OPERATIONS))?
            .unwrap_or(Operation::Add),
    })
}
