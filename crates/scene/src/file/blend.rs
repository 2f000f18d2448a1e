//! Reading and naming blend modes.

use shadewright_engines::Engine;
use shadewright_frame::{Blend, Equation, Factor, Operation};
use shadewright_source::Diagnostic;

use super::node::Node;
use super::words::{FACTORS, OPERATIONS};

/// The blend mode of a draw of that engine, whose shader may have asked for one.
pub(super) fn read(draw: &Node, engine: Engine, asked: Option<Blend>) -> Result<Blend, Diagnostic> {
    let usual = engine.conventions().blend_modes.first().map(|mode| mode.1);
    let mut blend = match draw.get("blend") {
        None => asked.or(usual).unwrap_or(Blend::REPLACE),
        Some(table) if table.is_table() => formula(table)?,
        Some(name) => named(name, engine)?,
    };
    if draw.read("premultiplied", Node::switch)? == Some(true) {
        (blend.colour, blend.alpha) = (premultiplied(blend.colour), premultiplied(blend.alpha));
    }
    Ok(blend)
}

fn premultiplied(mut equation: Equation) -> Equation {
    if equation.source == Factor::SourceAlpha {
        equation.source = Factor::One;
    }
    equation
}

/// The engine's mode that blends so, or at least blends colour so, and whether it is for
/// premultiplied colours.
pub fn blend_name(engine: Engine, blend: Blend) -> Option<(&'static str, bool)> {
    let modes = engine.conventions().blend_modes;
    let find = |fits: &dyn Fn(Blend) -> bool| modes.iter().find(|it| fits(it.1)).map(|it| it.0);
    let none = (blend == Blend::REPLACE).then_some("none");
    let straight = none
        .or(find(&|it| it == blend))
        .or(find(&|it| it.colour == blend.colour));
    let other = find(&|it| premultiplied(it.colour) == blend.colour);
    straight
        .map(|it| (it, false))
        .or(other.map(|it| (it, true)))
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
    let factor = |key| table.require("a blend formula", key)?.choice(FACTORS);
    Ok(Equation {
        source: factor("source")?,
        destination: factor("destination")?,
        operation: table
            .read("operation", |operation| operation.choice(OPERATIONS))?
            .unwrap_or(Operation::Add),
    })
}
