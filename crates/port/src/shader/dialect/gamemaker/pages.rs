//! Texture pages. GameMaker packs a sprite among others and crops it, and pads even a page of its
//! own, so a port is told where each picture lies, and clamps and repeats within that.

use std::collections::HashMap;

use shadewright_frame::Direction::Down;
use shadewright_frame::{Filter, Wrap};
use shadewright_glsl::Stage;
use shadewright_glsl::tree::{
    ExprId, ExprKind, Level, Storage, TextureCall, TextureOp, VariableId,
};
use shadewright_rewrite::tree::variable;
use shadewright_rewrite::{Draft, Edit, Parsed, Pass, Result, text};
use shadewright_scene::model::{Geometry, Part, Picture};

use crate::shader::input::{HostValue, Input};
use crate::shader::job::{Job, Program};
use crate::shader::lower::textures::plain_coordinates;

/// How one picture is read.
#[derive(Clone, Copy)]
struct Reading {
    filter: Filter,
    wrap: Wrap,
    is_surface: bool,
}

/// How each draw reads a sampler, by its name in a draft.
fn readings(job: &Job<'_>, draft: &Draft, sampler: &str) -> Vec<Reading> {
    let of = |picture: Option<&Picture>| Reading {
        filter: picture.map_or(Filter::Nearest, |it| it.sampling.filter),
        wrap: picture.map_or(Wrap::Clamp, |it| it.sampling.wrap),
        is_surface: picture.is_some_and(|it| it.surface().is_some()),
    };
    let all = job.draws.iter().map(|draw| match Input::named(sampler) {
        Some(_) => draw.picture.as_ref(),
        None => (draw.textures.iter())
            .find(|it| draft.renamed(&it.0) == sampler)
            .map(|it| &it.1),
    });
    all.map(of).collect()
}

fn look_ups(parsed: &Parsed) -> impl Iterator<Item = (ExprId, &TextureCall)> {
    (parsed.shader.expressions.iter()).filter_map(|(id, expression)| match &expression.kind {
        ExprKind::Texture(call) => Some((id, &**call)),
        _ => None,
    })
}

pub(super) fn allow_for_pages(job: &Job<'_>, program: &mut Program) -> Result<()> {
    let Program {
        fragment,
        vertex: Some(vertex),
        added,
        needs_highp,
        ..
    } = program
    else {
        return Ok(());
    };
    let (uv, main) = (
        Input::Uv(Down).name(),
        readings(job, fragment, &Input::Texture.name()),
    );
    // The vertex stage always passes it on.
    let vertex_reads = vertex.places(&uv).len() > 1;
    let is_plain = !vertex_reads && reads_under_itself(&*fragment.parse()?, &main);
    let has_quads = job
        .draws
        .iter()
        .any(|it| !matches!(it.geometry, Geometry::Solid(_)));
    if has_quads
        && !is_plain
        && (vertex_reads || fragment.mentions(&uv))
        && !main.iter().all(|it| it.is_surface)
    {
        let name = vertex.take_name(&fragment.free_name("u_sprite_rectangle"));
        let own = format!("({uv} - {name}.xy) / {name}.zw");
        vertex.respell(|_, tokens| {
            let spelled = |at: usize| match (tokens.before(at), tokens.text(at + 1)) {
                ("=", ";") => Edit::replace(tokens[at].range(), &own),
                _ => Edit::replace(tokens[at].range(), format!("({own})")),
            };
            tokens.uses(&uv).map(spelled).collect()
        });
        vertex.declare_at_top(format!(
            "// The sprite's corner and size on its texture page. With these its UVs run from 0 to 1.\nuniform vec4 {name};\n"
        ));
        added.push((name, HostValue::Rectangle));
    }
    // 16 bits cannot tell a page's texels apart.
    *needs_highp |= read_from_pages(job, fragment, is_plain && job.is_flat(), added)?;
    read_from_pages(job, vertex, false, added).map(drop)
}

/// Whether the UV serves only to read the drawn picture, and that is read nowhere else. Such a
/// shader is right on any page.
fn reads_under_itself(parsed: &Parsed, readings: &[Reading]) -> bool {
    let stays_inside = |it: &Reading| {
        !it.filter.has_mipmaps() && (it.wrap != Wrap::Repeat || !it.filter.is_linear())
    };
    let (Some(plain), Some(main)) = (
        plain_coordinates(Down, parsed),
        parsed.global(&Input::Texture.name()),
    ) else {
        return false;
    };
    let is_plain = |call: &TextureCall| {
        let start = call
            .coordinate
            .map(|it| parsed.bytes(parsed.shader[it].span).start);
        variable(&parsed.shader, call.sampler) == Some(main)
            && start.is_some_and(|it| plain.contains(&it))
    };
    let count = look_ups(parsed).filter(|it| is_plain(it.1)).count();
    count == plain.len()
        && count == parsed.mentions(main).len()
        && readings.iter().all(stays_inside)
}

/// Sends look-ups through a function that knows of pages, and says whether there were any.
fn read_from_pages(
    job: &Job<'_>,
    draft: &mut Draft,
    spares_main: bool,
    added: &mut Vec<(String, HostValue)>,
) -> Result<bool> {
    let parsed = draft.parse()?;
    let shader = &parsed.shader;
    let is_flat = |id: VariableId| parsed.type_name(shader[id].ty) == "sampler2D";
    let variables = || shader.variables.iter().filter(|it| is_flat(it.0));
    // A function's parameter may be any of them.
    let are_passed = variables().any(|it| matches!(it.1.storage, Storage::Parameter(_)));
    let (mut places, mut all, mut declarations) = (HashMap::new(), Vec::new(), String::new());
    for (id, sampler) in variables().filter(|it| it.1.storage == Storage::Uniform) {
        let (is_main, own) = (
            Input::named(&sampler.name).is_some(),
            readings(job, draft, &sampler.name),
        );
        let is_needless =
            is_main && spares_main || !are_passed && own.iter().all(|it| it.is_surface);
        if is_needless || parsed.mentions(id).is_empty() {
            continue;
        }
        let stem = if is_main {
            "u_sprite"
        } else {
            sampler.name.trim_end_matches('_')
        };
        let name = draft.take_name(&format!("{stem}_place"));
        declarations += &format!("uniform vec4 {name}[3];\n");
        // One that only an unused function names has no picture.
        let value = HostValue::Place((!is_main).then(|| sampler.name.clone()));
        added.push((
            name.clone(),
            if sampler.used {
                value
            } else {
                HostValue::Formula(vec![Part::Number(0.0)])
            },
        ));
        places.insert(sampler.name.clone(), name);
        all.extend(own.into_iter().filter(|_| sampler.used));
    }
    note_unplaced(draft, &parsed);
    if all.iter().all(|it| it.is_surface) {
        added.retain(|it| places.values().all(|name| *name != it.0));
        return Ok(false);
    }
    let mut parameters = HashMap::new();
    for (_, own) in variables().filter(|it| it.1.storage != Storage::Uniform) {
        let name = || draft.take_name(&format!("{}_place", own.name.trim_end_matches('_')));
        parameters.entry(own.name.clone()).or_insert_with(name);
    }
    let names = ["read_sprite", "read_page"].map(|it| draft.take_name(it));
    if are_passed {
        draft.expand(|_, it| it.body.iter().any(|word| word.text == "sampler2D"))?;
    }
    draft.rewrite_once(|pass, _| redirect(pass, &names[0], [&places, &parameters]))?;
    let functions = functions(&names, &all, draft.stage, &parsed);
    draft.declare_at_top(format!("{ABOUT}{declarations}\n{functions}"));
    Ok(true)
}

/// A sampler in an array or a struct has no name to give a uniform of its own.
fn note_unplaced(draft: &mut Draft, parsed: &Parsed) {
    let shader = &parsed.shader;
    let mut samplers = look_ups(parsed).map(|it| it.1.sampler);
    let is_flat = |id: ExprId| parsed.type_name(shader[id].ty) == "sampler2D";
    if let Some(id) = samplers.find(|&it| is_flat(it) && variable(shader, it).is_none()) {
        let message = "this reads a whole texture page: give it a surface, or a sprite that has a \
            separate texture page and sides that are powers of two";
        draft.note(Some(parsed.bytes(shader[id].span)), message);
    }
}

/// Wherever a sampler is handed on, its place follows it. `places` are those of uniforms and of parameters.
fn redirect(pass: &Pass<'_>, function: &str, places: [&HashMap<String, String>; 2]) {
    let (shader, tokens) = (&pass.shader, pass.tokens);
    let place_of = |id: ExprId| {
        let sampler = &shader[variable(shader, id)?];
        let place = places[usize::from(sampler.storage != Storage::Uniform)].get(&sampler.name);
        // An overload may give a cube the same name.
        place.filter(|_| pass.type_name(sampler.ty) == "sampler2D")
    };
    let follow = |id: ExprId, place: &str| {
        pass.replace(shader[id].span, text![pass.source(id), ", ", place])
    };
    for (id, call) in
        look_ups(pass).filter(|it| matches!(it.1.level, Level::Implicit | Level::Bias(_)))
    {
        if let Some(place) = place_of(call.sampler) {
            pass.redirect(id, function);
            follow(call.sampler, place);
        }
    }
    for (_, expression) in shader.expressions.iter() {
        let ExprKind::Call(_, arguments) = &expression.kind else {
            continue;
        };
        for &id in arguments
            .iter()
            .filter(|&&it| pass.type_name(shader[it].ty) == "sampler2D")
        {
            match place_of(id) {
                Some(place) => follow(id, place),
                None => pass.refuse(
                    shader[id].span,
                    "the place of this picture on its texture page cannot be passed with it; give it a `uniform sampler2D` of its own",
                ),
            }
        }
    }
    // A macro that writes a function's heading is written out.
    for (_, own) in shader
        .variables
        .iter()
        .filter(|it| matches!(it.1.storage, Storage::Parameter(_)))
    {
        if pass.type_name(own.ty) == "sampler2D" && !own.name.is_empty() {
            pass.spelled(own.span);
        }
    }
    // By their tokens, since a prototype has parameters too.
    for at in tokens.uses("sampler2D") {
        let last = at + usize::from(tokens.get(at + 1).is_some_and(|it| it.is_word()));
        let before = (0..at)
            .rev()
            .find(|&it| !tokens[it].is_word() || tokens.text(it) == "uniform");
        let is_parameter = before.is_some_and(|it| matches!(tokens.text(it), "(" | ","));
        if is_parameter && matches!(tokens.text(last + 1), "," | ")") {
            let name = places[1]
                .get(tokens.text(last))
                .map_or("place", String::as_str);
            pass.insert(tokens[last].end(), format!(", vec4 {name}[3]"));
        }
    }
}

const ABOUT: &str = "\
// GameMaker packs a sprite on a texture page with others, and crops its empty margins. A place is its
// rectangle there, then the pixels that were kept, then its size, filter and wrap.
";

/// The functions that read a sprite, with only the steps that these readings need.
fn functions(
    [sprite, page]: &[String; 2],
    all: &[Reading],
    stage: Stage,
    parsed: &Parsed,
) -> String {
    let has_mipmaps = all.iter().any(|it| it.filter.has_mipmaps());
    let sprites = || all.iter().filter(|it| !it.is_surface);
    // What to put before a step that only some need; `None` if none does.
    let when = |test: &str, needs: &dyn Fn(&Reading) -> bool| match sprites().all(needs) {
        true => Some(String::new()),
        false => sprites()
            .any(needs)
            .then(|| format!("if (place[2].{test}) ")),
    };
    let fills_page = "if (place[0] == vec4(0.0, 0.0, 1.0, 1.0))";
    let read = |at: &str| format!("{page}(page, place, {at})");
    let mut lines = Vec::new();
    if has_mipmaps || all.iter().any(|it| it.is_surface) {
        lines.push(format!("{fills_page} return texture2D(page, uv);"));
    }
    let mirrors = when("w == 2.0", &|it| it.wrap == Wrap::Mirror);
    lines.extend(mirrors.map(|it| it + "uv = abs(uv - 2.0 * floor(0.5 * uv + 0.5));"));
    let repeats = when("w == 1.0", &|it| it.wrap == Wrap::Repeat);
    lines.extend(repeats.clone().map(|it| it + "uv = fract(uv);"));
    lines.extend(["vec2 size = place[2].xy;", "vec2 at = uv * size;"].map(String::from));
    let sharp = when("z == 0.0", &|it| !it.filter.is_linear());
    lines.extend(sharp.map(|it| it + "at = floor(at) + 0.5;"));
    let blends_edges = sprites().any(|it| it.wrap == Wrap::Repeat && it.filter.is_linear());
    if let Some(test) = repeats.as_ref().filter(|_| blends_edges) {
        let [own, far, across, down] =
            ["at", "far", "vec2(far.x, at.y)", "vec2(at.x, far.y)"].map(read);
        lines.push("vec2 far = at + size - 2.0 * size * step(0.5 * size, at); // Each edge blends with the other.".into());
        lines.push(format!(
            "{test}return {own} + {far}\n        + {across} + {down};"
        ));
    }
    if !blends_edges || repeats.is_some_and(|it| !it.is_empty()) {
        lines.push(format!(
            "return {};",
            read("clamp(at, vec2(0.5), size - 0.5)")
        ));
    }
    // A page's mipmaps would mix its sprites.
    let sharpest = if has_mipmaps && stage == Stage::Fragment {
        ", -16.0"
    } else {
        ""
    };
    let heading = |rest: &str| format!("vec4 {sprite}(sampler2D page, vec4 place[3], {rest}) {{");
    let mut text = format!(
        "vec4 {page}(sampler2D page, vec4 place[3], vec2 at) {{
    vec2 kept = clamp(at, place[1].xy + 0.5, place[1].zw - 0.5);
    vec2 share = max(1.0 - abs(at - kept), 0.0);
    return texture2D(page, place[0].xy + place[0].zw * kept / place[2].xy{sharpest}) * share.x * share.y;
}}

{}
    {}
}}
",
        heading("vec2 uv"),
        lines.join("\n    ")
    );
    let mut overload = |rest: &str, first: &str, uv: &str| {
        text += &format!(
            "\n{}{first}\n    return {sprite}(page, place, {uv});\n}}\n",
            heading(rest)
        );
    };
    if look_ups(parsed).any(|it| matches!(it.1.level, Level::Bias(_))) {
        let whole = format!("\n    {fills_page} return texture2D(page, uv, bias);");
        overload("vec2 uv, float bias", &whole, "uv");
    }
    if look_ups(parsed).any(|it| it.1.op == TextureOp::SampleProjected) {
        overload("vec3 uv", "", "uv.xy / uv.z");
        overload("vec4 uv", "", "uv.xy / uv.w");
    }
    text
}
