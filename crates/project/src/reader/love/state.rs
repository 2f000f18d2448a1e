//! LÖVE's calls that draw, or say how.

use shadewright_frame::{Equation, Factor, Filter};

use super::api::Love;
use crate::reader::engine;
use crate::reader::script::draws::{Act, State, What};
use crate::reader::script::evaluate::Evaluator;
use crate::reader::script::lists;
use crate::reader::script::tree::{Expr, Node};
use crate::reader::script::value::{Assumed, Val};

const STATES: &str = "setShader setColor setBlendMode setColorMask setStencilTest draw drawInstanced drawLayer print printf";
const SHAPES: &str = "rectangle circle ellipse polygon line arc points";

/// Of the filters for shrinking and for growing, the second shows more.
pub(super) fn filter(words: &[String]) -> Option<Filter> {
    match words.last()?.as_str() {
        "nearest" => Some(Filter::Nearest),
        "linear" => Some(Filter::Linear),
        _ => None,
    }
}

impl Love<'_> {
    /// What full brightness is in a colour with those channels.
    pub fn colour_scale(&self, channels: &[f64]) -> f64 {
        match self.is_old.unwrap_or(channels.iter().any(|it| *it > 16.0)) {
            true => 255.0,
            false => 1.0,
        }
    }
}

pub(super) fn act<'a>(
    love: &Love<'_>,
    of: &mut Evaluator<'a>,
    call: Node<'a>,
    assumed: &Assumed<'a>,
    state: &mut State,
) -> Option<Act<'a>> {
    let (name, arguments) = (call.called(), call.arguments());
    if !lists(STATES, name) && !lists(SHAPES, name) {
        return None;
    }
    let is_graphics = |it: Node<'a>, of: &mut Evaluator<'a>| {
        let modules = of.values(it, assumed);
        modules.iter().any(|it| matches!(it.val, Val::Native(_)))
    };
    // The base says it without a search for every method of that name.
    is_graphics(call.callee().base().unwrap_or(call.callee()), of).then_some(())?;
    match name {
        "setShader" => return Some(Act::End),
        "setColor" => {
            let channels = of
                .first_numbers(&arguments, assumed)
                .filter(|it| it.len() >= 3);
            state.tint = channels.map(|all| {
                let scale = love.colour_scale(&all);
                [0, 1, 2, 3].map(|at| all.get(at).map_or(1.0, |it| (it / scale).clamp(0.0, 1.0)))
            });
        }
        "setBlendMode" => {
            let row = of.rows(&arguments, assumed).into_iter().next()?;
            let [mode, alpha] = [0, 1].map(|at| row.vals.get(at).and_then(Val::plain));
            let modes = engine("love").conventions().blend_modes;
            state.blend = modes
                .iter()
                .find(|it| mode.as_deref() == Some(it.0))
                .map(|it| it.1);
            if state.blend.is_none() {
                state.skip(call);
            }
            let colour: Option<&mut Equation> = state.blend.as_mut().map(|it| &mut it.colour);
            if let Some(colour) = colour.filter(|it| it.source == Factor::SourceAlpha)
                && alpha.as_deref() == Some("premultiplied")
            {
                colour.source = Factor::One;
            }
        }
        // With no arguments they are turned off.
        "setColorMask" | "setStencilTest" if arguments.is_empty() => {}
        "setColorMask" | "setStencilTest" => state.skip(call),
        "print" | "printf" => return Some(Act::draw(What::Sprite)),
        _ if lists(SHAPES, name) => return Some(Act::draw(What::Shape)),
        _ => return Some(draw(of, &arguments, assumed)),
    }
    Some(Act::Nothing)
}

fn draw<'a>(of: &mut Evaluator<'a>, arguments: &[Node<'a>], assumed: &Assumed<'a>) -> Act<'a> {
    let Some(&drawable) = arguments.first() else {
        return Act::Nothing;
    };
    let name = |node: Node<'_>| node.name().map(|it| it.to_lowercase()).unwrap_or_default();
    let is_named = |node: Node<'_>, words: &str| words.split(' ').any(|it| name(node).contains(it));
    let quad = arguments
        .get(1)
        .filter(|it| !matches!(it.expr(), Expr::Number(_)));
    let facts = of.values(drawable, assumed);
    let what = facts.iter().map(|fact| match &fact.val {
        Val::Picture(art) => What::Art(art.clone()),
        Val::Surface(_) => What::Surface(fact.val.clone()),
        Val::Native(kind) if &**kind == "newMesh" => What::Mesh,
        Val::Native(_) => What::Sprite,
        _ if is_named(drawable, "canvas buffer screen") => What::Surface(Val::Unknown),
        _ if is_named(drawable, "sprite img sheet atlas frame") => What::Sprite,
        _ if quad.is_some_and(|it| is_named(*it, "quad frame")) => What::Sprite,
        _ => What::Anything,
    });
    let (what, mut region) = (Vec::from_iter(what), None);
    if let Some(&quad) = quad.filter(|_| what.iter().any(|it| matches!(it, What::Art(_)))) {
        region = of
            .values(quad, assumed)
            .iter()
            .find_map(|fact| match &fact.val {
                Val::List(all) => Option::<Vec<_>>::from_iter(all.iter().map(Val::known))?
                    .try_into()
                    .ok(),
                _ => None,
            });
    }
    let tint = None;
    Act::Draw { what, region, tint }
}
