//! Texture look-ups: their names, the way that v runs, and the forms that GLSL ES 1.00 lacks.
//!
//! These edits follow the tokens, so they reach into macros and into what `#if` leaves out.

use std::collections::HashSet;
use std::ops::Range;

use shadewright_frame::Direction;
use shadewright_glsl::tree::{Dimension, ExprKind, Sampler, Storage, TextureOp, Type};
use shadewright_glsl::{Stage, is_builtin_function};
use shadewright_rewrite::tree::has_effects;
use shadewright_rewrite::{Draft, Edit, Parsed, Pass, Result, Text, Tokens, text};
use shadewright_source::Span;

use crate::shader::input::{HostValue, Input};
use crate::shader::job::{Fidelity, Job, Language};

/// A call of a function that takes a sampler.
struct LookUp<'a> {
    name: &'a str,
    /// The bytes of its name, and of all of it.
    word: Range<usize>,
    whole: Range<usize>,
    arguments: Vec<Range<usize>>,
    sampler: &'a str,
}

fn is_look_up(word: &str) -> bool {
    (word.starts_with("texture") || word.starts_with("texel")) && is_builtin_function(word)
}

fn look_ups<'a>(tokens: &Tokens<'a>) -> Vec<LookUp<'a>> {
    let look_up = |at: usize| {
        let (runs, close) = tokens.call(at).filter(|(runs, _)| runs.len() > 1)?;
        runs.iter().all(|run| !run.is_empty()).then(|| LookUp {
            name: tokens.text(at),
            word: tokens[at].range(),
            whole: tokens.bytes(at..close + 1),
            sampler: tokens.text(runs[0].start),
            arguments: runs.into_iter().map(|run| tokens.bytes(run)).collect(),
        })
    };
    let is_macros_name = |at: usize| tokens.before(at) == "define";
    (0..tokens.len())
        .filter(|&at| is_look_up(tokens.text(at)) && !is_macros_name(at))
        .filter_map(look_up)
        .collect()
}

/// The names of the samplers of some kind.
fn samplers(parsed: &Parsed, wanted: impl Fn(Sampler) -> bool) -> HashSet<String> {
    let all = parsed.shader.variables.iter().map(|(_, variable)| variable);
    let all =
        all.filter(|it| matches!(parsed.shader[it.ty], Type::Sampler(sampler) if wanted(sampler)));
    all.map(|variable| variable.name.clone()).collect()
}

/// Whether its coordinate has a third component.
fn is_deep(sampler: Sampler) -> bool {
    sampler.dimension != Dimension::D2 || sampler.arrayed || sampler.shadow
}

fn refuse_foreign_samplers(job: &Job<'_>, draft: &mut Draft) -> Result<()> {
    let parsed = draft.parse()?;
    for (_, uniform) in parsed.globals().filter(|(_, it)| it.used) {
        if let Type::Sampler(kind) = parsed.shader[uniform.ty]
            && !(job.dialect.has_sampler)(kind)
        {
            let what = format!("{} has no `{kind}`", job.engine.title());
            return Err(draft.refusal(parsed.bytes(uniform.span), what));
        }
    }
    Ok(())
}

pub(super) fn settle(
    job: &Job<'_>,
    draft: &mut Draft,
    added: &mut Vec<(String, HostValue)>,
) -> Result<()> {
    refuse_foreign_samplers(job, draft)?;
    draft.expand(|_, it| {
        is_look_up(it.name.text) || matches!(it.body, [only] if is_look_up(only.text))
    })?;
    draft.respell(|_, tokens| {
        let modern = |call: LookUp<'_>| {
            let parts = ["2DArray", "2D", "3D", "Cube", "EXT", "ARB"];
            let name = parts
                .iter()
                .fold(call.name.to_owned(), |name, it| name.replace(it, ""));
            (!name.contains("Rect")).then(|| Edit::replace(call.word, name))
        };
        look_ups(tokens).into_iter().filter_map(modern).collect()
    });
    if job.language == Language::Lowered {
        lower(job, draft, added)?;
    }
    if job.source_v() != job.target_v() {
        flip(job, draft)?;
    }
    Ok(())
}

/// Writes each look-up as a plain one, with a uniform for the picture's size where it needs that.
fn lower(job: &Job<'_>, draft: &mut Draft, added: &mut Vec<(String, HostValue)>) -> Result<()> {
    let parsed = draft.parse()?;
    let (tokens, inactive) = (parsed.tokens(), parsed.inactive());
    let uniforms = parsed.shader.interface(Storage::Uniform).map(|it| it.1);
    let uniforms =
        uniforms.filter(|it| it.used && matches!(parsed.shader[it.ty], Type::Sampler(_)));
    let uniforms: Vec<_> = uniforms.map(|it| it.name.as_str()).collect();
    let (mut edits, mut sizes) = (Vec::new(), Vec::<(&str, String)>::new());
    for call in look_ups(&tokens) {
        if inactive.iter().any(|it| it.contains(&call.whole.start)) {
            continue;
        }
        if has_idle_effects(&parsed, &call) {
            continue;
        }
        let (name, mut size) = (call.name, String::new());
        if name.contains("Offset") || matches!(name, "texelFetch" | "textureSize") {
            let mut all = parsed.shader.variables.iter().map(|it| it.1);
            let is_passed = all.any(|it| {
                it.name == call.sampler
                    && it.storage != Storage::Uniform
                    && matches!(parsed.shader[it.ty], Type::Sampler(_))
            });
            let own = uniforms
                .iter()
                .find(|&&it| it == call.sampler && !is_passed || uniforms.len() == 1);
            let what = format!(
                "GLSL ES 1.00 has no `{name}`, and which picture's size it needs is not known here"
            );
            let &sampler = own.ok_or_else(|| draft.refusal(call.whole.clone(), what))?;
            if sizes.iter().all(|it| it.0 != sampler) {
                let stem = Input::named(sampler).map_or(sampler, |_| "u_texture");
                sizes.push((sampler, draft.take_name(&format!("{stem}_size"))));
            }
            size.extend(sizes.iter().find(|it| it.0 == sampler).map(|it| &*it.1));
        }
        edits.extend(plain_look_up(job, draft, &call, &size));
    }
    draft.apply(edits);
    for (sampler, name) in sizes {
        draft.declare_at_top(format!("uniform vec2 {name};\n"));
        let own = Input::named(sampler).is_none().then(|| sampler.to_owned());
        added.push((name, HostValue::TextureSize(own)));
    }
    Ok(())
}

/// Whether an argument after the coordinate, which a rewrite may drop or repeat, changes anything.
fn has_idle_effects(parsed: &Parsed, call: &LookUp<'_>) -> bool {
    let later = call.arguments[1].end..call.whole.end;
    let all = parsed.shader.expressions.iter();
    let inside =
        all.filter(|it| parsed.holds(it.1.span) && later.contains(&parsed.bytes(it.1.span).start));
    has_effects(&parsed.shader, &Vec::from_iter(inside.map(|it| it.0)))
}

fn plain_look_up(job: &Job<'_>, draft: &Draft, call: &LookUp<'_>, size: &str) -> Vec<Edit> {
    let textures = job.draws.iter().flat_map(|it| &it.textures).map(|it| &it.1);
    let mut pictures = textures.chain(job.draws.iter().flat_map(|it| &it.picture));
    let has_mipmaps = pictures.any(|it| it.sampling.filter.has_mipmaps());
    let argument = |at: usize| {
        draft
            .text()
            .slice(call.arguments.get(at).cloned().unwrap_or(0..0))
    };
    let is_first_level = argument(2).trim_end_matches(['f', 'F']).parse() == Ok(0.0);
    // A large negative bias reads the first level, where no level can be named.
    let is_biased = has_mipmaps && draft.stage == Stage::Fragment;
    let sharpest = if is_biased { ", -16.0" } else { "" };
    let centre = format!(") + 0.5) / {size}{sharpest}");
    let (before, after): (&str, Text) = match call.name {
        "textureSize" if &*argument(1) == "0" => {
            return vec![Edit::replace(call.whole.clone(), format!("ivec2({size})"))];
        }
        "textureSize" => {
            let (whole, level) = (&call.whole, &call.arguments[1]);
            return vec![
                Edit::replace(
                    whole.start..level.start,
                    format!("ivec2(max(({size} + 0.5) / exp2(float("),
                ),
                Edit::replace(level.end..whole.end, ")), 1.0))"),
            ];
        }
        "texelFetch" if is_first_level => ("(vec2(", centre.into()),
        "texelFetchOffset" if is_first_level => ("(vec2((", text![") + ", argument(3), centre]),
        "textureOffset" => {
            let comma = if call.arguments.len() > 3 { ", " } else { "" };
            (
                "(",
                text![") + vec2(", argument(2), ") / ", size, comma, argument(3)],
            )
        }
        "textureLod" if is_first_level || !has_mipmaps => ("", sharpest.into()),
        "textureGrad" if !has_mipmaps => ("", "".into()),
        _ => return Vec::new(),
    };
    vec![
        Edit::replace(call.word.clone(), "texture"),
        Edit::insert(call.arguments[1].start, before),
        Edit::replace(call.arguments[1].end..call.whole.end - 1, after),
    ]
}

/// The places of the coordinates that are just the UV, if nothing else reads the UV. Those can
/// take the target's own UV, and nothing need be turned over.
pub(crate) fn plain_coordinates(v: Direction, parsed: &Parsed) -> Option<Vec<usize>> {
    let shader = &parsed.shader;
    let uv = parsed.global(&Input::Uv(v).name())?;
    let all = shader.expressions.iter();
    let coordinates = all.filter_map(|(_, expression)| match &expression.kind {
        ExprKind::Texture(call) if call.op == TextureOp::Sample && call.offset.is_none() => call
            .coordinate
            .filter(|_| parsed.sources.expansions(expression.span).next().is_none()),
        _ => None,
    });
    let is_uv = |id: &_| parsed.resolves_to(*id) == Some(uv);
    let plain: Vec<_> = coordinates.filter(is_uv).collect();
    let is_copy = |id| {
        let mut all = shader.variables.iter();
        all.any(|(own, it)| it.initialiser == Some(id) && parsed.mentions(own).iter().all(is_uv))
    };
    let mut reads = shader.expressions.iter().map(|it| it.0).filter(is_uv);
    let is_all = reads.all(|id| plain.contains(&id) || is_copy(id)) && parsed.inactive().is_empty();
    let starts = plain.iter().map(|&id| parsed.bytes(shader[id].span).start);
    is_all.then(|| starts.collect())
}

fn flip(job: &Job<'_>, draft: &mut Draft) -> Result<()> {
    let plain = plain_coordinates(job.source_v(), &*draft.parse()?)
        .filter(|_| job.fidelity == Fidelity::Usual && draft.stage == Stage::Fragment);
    let is_plain = |call: &LookUp<'_>| {
        plain
            .iter()
            .flatten()
            .any(|&it| it == call.arguments[1].start)
    };
    draft.rewrite_once(|pass, _| {
        let cubes = samplers(pass, |it| it.dimension == Dimension::Cube);
        let deep = samplers(pass, is_deep);
        for call in look_ups(pass.tokens) {
            if call.name != "textureSize" && !cubes.contains(call.sampler) && !is_plain(&call) {
                flip_call(job, pass, &call, deep.contains(call.sampler));
            }
        }
    })?;
    if plain.is_some() {
        draft.replace_word(
            &Input::Uv(job.source_v()).name(),
            &Input::Uv(job.target_v()).name(),
        );
    }
    Ok(())
}

const FLIP_LAYER: &str = "vec3 NAME(vec3 at) {\n    return vec3(at.x, 1.0 - at.y, at.z);\n}";
const FLIP_ROW: &str = "ivec2 NAME(sampler2D image, int level, ivec2 at) {\n    return ivec2(at.x, textureSize(image, level).y - 1 - at.y);\n}";

fn flip_call(job: &Job<'_>, pass: &Pass<'_>, call: &LookUp<'_>, is_deep: bool) {
    if call.name.contains("Proj") {
        let what = format!(
            "`{}` cannot be turned upside down; divide the coordinate by its last component instead",
            call.name
        );
        return pass.refuse(Span::new(pass.file, call.whole.clone()), what);
    }
    let wrap = |bytes: &Range<usize>, opening: String| {
        pass.edits(Edit::around(bytes.clone(), opening, ")"))
    };
    let opening = if is_deep {
        pass.helper("flip_layer", |name| FLIP_LAYER.replace("NAME", name)) + "("
    } else if call.name.starts_with("texelFetch") {
        let name = pass.helper("flip_row", |name| FLIP_ROW.replace("NAME", name));
        if has_idle_effects(pass, call) {
            let what =
                "this look-up's level changes a variable; work it out in a statement of its own";
            pass.refuse(Span::new(pass.file, call.whole.clone()), what);
        }
        let spelled = |at: usize| {
            call.arguments
                .get(at)
                .map_or("0", |it| &pass.text[it.clone()])
        };
        format!("{name}({}, {}, ", spelled(0), spelled(2))
    } else {
        pass.helper("flip_y", |name| flip_helper(job, name)) + "("
    };
    wrap(&call.arguments[1], opening);
    let offset = match call.name {
        "textureOffset" => call.arguments.get(2),
        name => call.arguments.last().filter(|_| name.ends_with("Offset")),
    };
    offset
        .into_iter()
        .for_each(|it| wrap(it, "ivec2(1, -1) * (".into()));
}

fn flip_helper(job: &Job<'_>, name: &str) -> String {
    let word = |v| if v == Direction::Up { "up" } else { "down" };
    let (source, target) = (word(job.source_v()), word(job.target_v()));
    let mut comment = format!(
        "// This shader's v runs {source} a picture, and {}'s runs {target}.",
        job.engine.title()
    );
    let mut one = "1.0";
    if job.fidelity == Fidelity::Exact {
        comment += "\n// A little less than 1 keeps the edge between two texels on its own side.";
        one = "0.999999";
    }
    format!("{comment}\nvec2 {name}(vec2 uv) {{\n    return vec2(uv.x, {one} - uv.y);\n}}")
}

/// Gives look-ups the names that GLSL ES 1.00 has: `all` of them, or only the plain ones of flat pictures.
pub(crate) fn old_names(draft: &mut Draft, all: bool) -> Result<()> {
    let cubes = samplers(&*draft.parse()?, |it| it.dimension == Dimension::Cube);
    let others = samplers(&*draft.parse()?, is_deep);
    let is_vertex = draft.stage == Stage::Vertex;
    draft.respell(|_, tokens| {
        let calls = look_ups(tokens).into_iter().filter(|call| match call.name {
            "texture" => all || !others.contains(call.sampler),
            "textureProj" => all,
            "textureLod" => all && is_vertex,
            _ => false,
        });
        let old = |call: LookUp<'_>| {
            let is_cube = cubes.contains(call.sampler);
            let shape = if is_cube { "textureCube" } else { "texture2D" };
            Edit::replace(call.word, call.name.replace("texture", shape))
        };
        calls.map(old).collect()
    });
    Ok(())
}
