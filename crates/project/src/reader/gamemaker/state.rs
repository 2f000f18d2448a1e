//! GameMaker's calls that draw, or say how.

use shadewright_frame::{Blend, Equation, Factor, Filter, Wrap};

use super::api::GameMaker;
use super::colours;
use crate::Reading;
use crate::reader::engine;
use crate::reader::script::draws::{Act, State, What};
use crate::reader::script::evaluate::Evaluator;
use crate::reader::script::tree::Node;
use crate::reader::script::value::{Assumed, Val};

const SHAPES: [&str; 7] = [
    "rectangle",
    "circle",
    "ellipse",
    "line",
    "triangle",
    "roundrect",
    "point",
];
const FACTORS: [(&str, Factor); 11] = [
    ("zero", Factor::Zero),
    ("one", Factor::One),
    ("src_color", Factor::SourceColour),
    ("inv_src_color", Factor::OneMinusSourceColour),
    ("src_alpha", Factor::SourceAlpha),
    ("inv_src_alpha", Factor::OneMinusSourceAlpha),
    ("dest_color", Factor::DestinationColour),
    ("inv_dest_color", Factor::OneMinusDestinationColour),
    ("dest_alpha", Factor::DestinationAlpha),
    ("inv_dest_alpha", Factor::OneMinusDestinationAlpha),
    ("src_alpha_sat", Factor::SourceAlphaSaturate),
];

pub(super) fn act<'a>(
    game: &GameMaker<'_>,
    of: &mut Evaluator<'a>,
    call: Node<'a>,
    assumed: &Assumed<'a>,
    state: &mut State,
) -> Option<Act<'a>> {
    let (name, arguments) = (call.called().replace("colour", "color"), call.arguments());
    let number = |of: &mut Evaluator<'a>, at: usize| {
        of.first_numbers(arguments.get(at..=at)?, assumed)?
            .first()
            .copied()
    };
    let is_shape = |it: &str| SHAPES.iter().any(|shape| it.starts_with(shape));
    match name.as_str() {
        "shader_set" | "shader_reset" => return Some(Act::End),
        "layer_shader" => return Some(Act::draw(What::Anything)),
        "gpu_set_blendmode" | "gpu_set_blendmode_ext" | "gpu_set_blendmode_ext_sepalpha" => {
            let row = of.rows(&arguments, assumed).into_iter().next();
            state.blend = row.and_then(|it| blend(&it.vals));
            if state.blend.is_none() {
                state.skip(call);
            }
        }
        "gpu_set_tex_filter" | "gpu_set_texfilter" | "gpu_set_tex_repeat" | "gpu_set_texrepeat" => {
            read(&mut state.reading, &name, number(of, 0));
        }
        "gpu_set_tex_filter_ext"
        | "gpu_set_texfilter_ext"
        | "gpu_set_tex_repeat_ext"
        | "gpu_set_texrepeat_ext" => {
            for fact in of.values(*arguments.first()?, assumed) {
                if let Val::Handle(_, sampler) = fact.val {
                    let mut reading = Reading::default();
                    read(&mut reading, &name, number(of, 1));
                    state.stages.push((sampler.to_string(), reading));
                }
            }
        }
        // Only shapes and text take these.
        "draw_set_color" => state.pen[0] = number(of, 0),
        "draw_set_alpha" => state.pen[1] = number(of, 0),
        "draw_self" => {
            let [sprites, frames, colours, alphas] =
                ["sprite_index", "image_index", "image_blend", "image_alpha"]
                    .map(|name| of.own_field(name, call, assumed));
            let [frame, colour, alpha] =
                [frames, colours, alphas].map(|all| all.iter().find_map(|it| it.val.known()));
            let sprites = Vec::from_iter(
                sprites
                    .iter()
                    .map(|it| game.frame(of, &it.val, frame, call)),
            );
            return Some(drawn(&sprites, What::Sprite, None, tint(colour, alpha)));
        }
        "gpu_set_blendequation"
        | "gpu_set_colorwriteenable"
        | "gpu_set_alphatestenable"
        | "gpu_set_fog"
        | "gpu_set_tex_mip_enable" => state.skip(call),
        "vertex_submit" | "vertex_submit_ext" => return Some(Act::draw(What::Mesh)),
        "draw_primitive_begin_texture" => {
            let textures = Vec::from_iter(
                of.values(*arguments.get(1)?, assumed)
                    .into_iter()
                    .map(|it| it.val),
            );
            return Some(drawn(&textures, What::Anything, None, None));
        }
        "draw_tilemap" => return Some(Act::draw(What::Anything)),
        _ if name.starts_with("draw_text") => return Some(Act::draw(What::Sprite)),
        _ if name.strip_prefix("draw_").is_some_and(is_shape) => {
            let tint = tint(state.pen[0], state.pen[1]);
            return Some(drawn(&[Val::Unknown], What::Shape, None, tint));
        }
        _ => {
            let (rest, is_sprite) = match name.strip_prefix("draw_sprite") {
                Some(rest) => (rest, true),
                None => (name.strip_prefix("draw_surface")?, false),
            };
            let kinds = ["", "_part", "_stretched", "_tiled", "_general", "_pos"];
            kinds
                .contains(&rest.strip_suffix("_ext").unwrap_or(rest))
                .then_some(())?;
            let last = arguments.len().checked_sub(1)?;
            let colour = rest
                .ends_with("_ext")
                .then(|| tint(number(of, last.checked_sub(1)?), number(of, last)));
            if !is_sprite {
                return Some(drawn(
                    &[Val::Surface(None)],
                    What::Anything,
                    None,
                    colour.flatten(),
                ));
            }
            let is_part = rest.starts_with("_part") || rest == "_general";
            let region = (arguments.get(2..6).filter(|_| is_part))
                .and_then(|it| of.first_numbers(it, assumed)?.try_into().ok());
            let (sprites, frame) = (of.values(arguments[0], assumed), number(of, 1));
            let sprites = Vec::from_iter(
                sprites
                    .iter()
                    .map(|it| game.frame(of, &it.val, frame, call)),
            );
            return Some(drawn(&sprites, What::Sprite, region, colour.flatten()));
        }
    }
    Some(Act::Nothing)
}

fn drawn<'a>(
    vals: &[Val<'a>],
    unknown: What<'a>,
    region: Option<[f64; 4]>,
    tint: Option<[f64; 4]>,
) -> Act<'a> {
    let what = |val: &Val<'a>| match val {
        Val::Picture(art) => What::Art(art.clone()),
        Val::Surface(_) => What::Surface(val.clone()),
        _ => unknown.clone(),
    };
    let what = vals
        .iter()
        .map(what)
        .chain([unknown.clone()].into_iter().filter(|_| vals.is_empty()))
        .collect();
    Act::Draw { what, region, tint }
}

fn tint(colour: Option<f64>, alpha: Option<f64>) -> Option<[f64; 4]> {
    let [red, green, blue] = colour
        .map_or([255.0; 3], colours::channels)
        .map(|it| it / 255.0);
    Some([red, green, blue, alpha.unwrap_or(1.0).clamp(0.0, 1.0)]).filter(|it| *it != [1.0; 4])
}

fn read(reading: &mut Reading, function: &str, truth: Option<f64>) {
    let is_on = truth.map(|it| it > 0.5);
    match function.contains("filter") {
        true => reading.filter = is_on.map(|it| if it { Filter::Linear } else { Filter::Nearest }),
        false => reading.wrap = is_on.map(|it| if it { Wrap::Repeat } else { Wrap::Clamp }),
    }
}

/// A mode, or two or four factors.
fn blend(vals: &[Val<'_>]) -> Option<Blend> {
    let name = |val: &Val<'_>| match val {
        Val::Native(name) => Some(name.strip_prefix("bm_")?.replace("colour", "color")),
        _ => None,
    };
    let names = Option::<Vec<_>>::from_iter(vals.iter().map(name))?;
    let factor = |name: &String| Some(FACTORS.iter().find(|it| it.0 == name)?.1);
    let equation =
        |pair: &[String]| Some(Equation::add(factor(pair.first()?)?, factor(pair.get(1)?)?));
    match &names[..] {
        [mode] => Some(
            engine("gamemaker")
                .conventions()
                .blend_modes
                .iter()
                .find(|it| it.0 == mode)?
                .1,
        ),
        _ => Some(Blend {
            colour: equation(&names)?,
            alpha: equation(&names[names.len() - 2..])?,
        }),
    }
}
