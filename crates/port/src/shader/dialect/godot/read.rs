//! A Godot shader as GLSL.

use shadewright_glsl::{Stage, syntax};
use shadewright_rewrite::lower::reads_unwritten;
use shadewright_rewrite::{Draft, Edit, Result, Text, Tokens};

use super::centre::centre;
use super::version::is_3;
use crate::shader::input::Input;
use crate::shader::job::Job;

/// The names of `fragment()` that GLSL has its own words for.
const IN_GLSL: [(&str, &str); 5] = [
    ("COLOR", "gl_FragColor"),
    ("FRAGCOORD", "gl_FragCoord"),
    ("VERTEX", "gl_FragCoord.xy"),
    ("SCREEN_UV", "(gl_FragCoord.xy / shadewright_size)"),
    ("SCREEN_PIXEL_SIZE", "(1.0 / shadewright_size)"),
];

/// The varying that holds `COLOR` as `vertex()` left it.
fn colour(job: &Job<'_>) -> &'static str {
    match (
        job.compiled.stages.vertex.is_some(),
        is_3(job.compiled.engine),
    ) {
        (true, _) => "vertex_colour",
        (false, true) => "godot_vertex_colour",
        (false, false) => "godot_colour",
    }
}

/// What a stage's own text uses without declaring it, as the engine's prelude has it.
pub(super) fn prelude(job: &Job<'_>, stage: Stage, own: &str) -> String {
    let (sources, tokens) = (&job.compiled.sources, Tokens::of(own));
    let (tree, respelled) = match stage {
        Stage::Vertex => (&job.compiled.vertex, &[][..]),
        Stage::Fragment => (&job.compiled.fragment, &IN_GLSL[..]),
    };
    let is_declared = |name: &str| {
        tokens.uses(name).any(|at| {
            matches!(
                tokens.before(at),
                "float" | "sampler2D" | "define" | "vec2" | "vec3" | "vec4"
            )
        })
    };
    let variables = tree.globals.iter().map(|&id| &tree[id]);
    let variables = variables.filter(|it| it.builtin.is_none() && sources.is_hidden(it.span));
    let variables = variables.filter_map(|it| {
        let without_hints = sources.text(it.declaration).split([':', ';']).next()?;
        let is_own_matter = it.name == "MODULATE" || IN_GLSL.iter().any(|row| row.0 == it.name);
        // What the prelude works out from a `gl_` variable is not the same in another engine.
        (!is_own_matter && !without_hints.contains("gl_"))
            .then(|| (it.name.as_str(), format!("{};", without_hints.trim_end())))
    });
    let macros = tree.defines.iter().filter(|it| sources.is_hidden(it.name));
    let macros = macros.filter_map(|it| {
        let name = Some(sources.text(it.name)).filter(|name| tokens.mentions(name))?;
        let body = syntax::expand(sources, it.body?, &tree.defines)?;
        let is_given = job.compiled.options.defines.iter().any(|it| it.0 == name);
        let body = String::from_iter(body.into_iter().map(|piece| piece.text));
        (!is_given && name != "main" && !name.starts_with("__"))
            .then(|| (name, format!("#define {name} {body}")))
    });
    let respelled = respelled
        .iter()
        .map(|&(name, glsl)| (name, format!("#define {name} {glsl}")));
    let modulate = ("MODULATE", "varying vec4 MODULATE;".into());
    let lines = variables.chain([modulate]).chain(macros).chain(respelled);
    let lines = lines.filter(|&(name, _)| {
        !is_declared(name)
            && (tokens.mentions(name) || matches!(name, "UV" | "TEXTURE" | "MODULATE"))
    });
    let lines = String::from_iter(lines.map(|(_, line)| line + "\n"));
    format!("{lines}varying vec4 {};\n", colour(job))
}

/// Removes the statements and hints that GLSL has no words for, and the other stages' functions.
fn without_godots_own(text: &Text, tokens: &Tokens<'_>, entry: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        match (token.text, tokens.text(at + 1)) {
            ("shader_type" | "render_mode" | "group_uniforms", _) => {
                edits.extend(
                    tokens
                        .next(at, &[";"])
                        .map(|end| text.removal(tokens.bytes(at..end + 1))),
                );
            }
            ("global" | "instance", "uniform") => edits.push(text.removal(token.range())),
            ("uniform", _) => {
                let colon = tokens
                    .next(at, &[":", "=", ";"])
                    .filter(|&it| tokens.text(it) == ":");
                let hints = colon.and_then(|colon| {
                    Some(
                        tokens[colon - 1].end()..tokens[tokens.next(colon, &["=", ";"])? - 1].end(),
                    )
                });
                edits.extend(hints.map(|hints| Edit::replace(hints, "")));
            }
            ("void", name @ ("vertex" | "fragment" | "light")) if tokens.text(at + 2) == "(" => {
                let body = tokens
                    .next(at, &["{"])
                    .and_then(|open| tokens.arguments(open));
                edits.extend(body.map(|(_, close)| match name == entry {
                    true => Edit::replace(tokens[at + 1].range(), "main"),
                    false => text.removal(tokens.bytes(at..close + 1)),
                }));
            }
            ("main", _) => edits.push(Edit::replace(token.range(), "main_")),
            _ => {}
        }
    }
    edits
}

/// What is meant for Godot's lights changes nothing in the picture, so the proof cannot miss it.
fn note_lighting(draft: &mut Draft) {
    let tokens = Tokens::of(draft.text());
    let light = tokens.uses("light").find(|&at| tokens.before(at) == "void");
    let normal_maps = tokens.uses("NORMAL_MAP").chain(tokens.uses("NORMALMAP"));
    let normal_map = normal_maps
        .filter(|&at| draft.text().is_authors(tokens[at].start))
        .min();
    if let Some(place) = light.or(normal_map).map(|at| tokens[at].range()) {
        draft.note(
            Some(place),
            "this is for Godot's lights, and has no effect in the port",
        );
    }
}

fn note_screen(job: &Job<'_>, draft: &mut Draft) {
    let samplers = job.compiled.shader.samplers.iter().enumerate();
    for (_, sampler) in samplers.filter(|&(at, it)| it.used && job.compiled.reads_screen(at)) {
        let name = &sampler.name;
        let message = format!(
            "`{name}` read the screen, and is now an ordinary sampler: draw what is behind on a surface, and give it that"
        );
        draft.note(None, message);
    }
}

pub(super) fn read(job: &Job<'_>, draft: &mut Draft) -> Result<()> {
    let is_3 = is_3(job.compiled.engine);
    if draft.stage == Stage::Vertex && job.compiled.stages.vertex.is_none() {
        return Ok(());
    }
    let names = |name: &str| {
        job.compiled
            .stages
            .texts()
            .any(|text| Tokens::of(text.code()).mentions(name))
    };
    let tokens = Tokens::of(draft.text());
    let kind = (tokens.uses("spatial")).find(|&at| tokens.before(at) == "shader_type");
    if let Some(at) = kind {
        return Err(draft.refusal(tokens[at].range(), "a `spatial` shader cannot be ported"));
    }
    let entry = draft.stage.to_string();
    if draft.stage == Stage::Fragment {
        note_lighting(draft);
        note_screen(job, draft);
    }
    draft.respell(|text, tokens| without_godots_own(text, tokens, &entry));
    if !draft.mentions("main") {
        draft.append("\nvoid main() {\n}\n");
    }
    for name in ["TEXTURE_PIXEL_SIZE", "REGION_RECT"] {
        // Both stages must agree, so it is the whole source that may have taken the name.
        let (plain, mut texts) = (name.to_lowercase(), job.compiled.sources.files());
        let is_taken =
            texts.any(|(_, text)| syntax::identifiers(text.code()).any(|it| it.1 == plain));
        if draft.mentions(name) && !is_taken {
            draft.rename(name, &plain);
        }
    }
    if draft.stage == Stage::Vertex {
        return vertex(
            job,
            draft,
            names("skip_vertex_transform"),
            names("world_vertex_coords"),
        );
    }
    draft.expand(|_, it| it.name.text == "COLOR")?;
    let parsed = draft.parse()?;
    let is_read = |id| reads_unwritten(&parsed.shader, parsed.main_body(), id);
    if parsed.global("gl_FragColor").is_none_or(is_read) {
        let picture = if is_3 && names("COLOR") {
            ""
        } else {
            " * texture(TEXTURE, UV)"
        };
        let first = format!("gl_FragColor = {}{picture};", colour(job));
        draft.rewrite_once(|pass, _| pass.prepend(pass.main_body(), [first.as_str().into()]))?;
    }
    if is_3 && !names("MODULATE") && job.keeps_tint() {
        draft.at_exits("gl_FragColor *= MODULATE;")?;
    }
    Ok(())
}

fn vertex(
    job: &Job<'_>,
    draft: &mut Draft,
    skips_transform: bool,
    is_in_world: bool,
) -> Result<()> {
    use shadewright_engines::Transform::{ModelViewProjection, Projection, ViewProjection};
    let is_3 = is_3(job.compiled.engine);
    let (position, tint) = (Input::Position.name(), Input::Colour.name());
    let corner = draft.take_name("vertex corner");
    let model = if is_3 { "WORLD_MATRIX" } else { "MODEL_MATRIX" };
    let back = centre(job, draft, model, is_in_world).filter(|_| !skips_transform);
    draft.replace_word("VERTEX", &corner);
    draft.replace_word("COLOR", colour(job));
    let (uv, own) = (
        Input::Uv(job.source_v()),
        if is_3 { "vec4(1.0)" } else { &tint },
    );
    let first = format!(
        "\n    vec2 {corner} = {position}.xy;\n    UV = {uv};\n    {} = {own};\n    MODULATE = {tint};",
        colour(job)
    );
    draft.respell(|_, tokens| {
        let open = tokens.uses("main").find_map(|at| tokens.next(at, &["{"]));
        Vec::from_iter(open.map(|open| Edit::insert(tokens[open].end(), &first)))
    });
    // One text holds both stages, and what only the other uses may not even compile in this one.
    crate::shader::lift::prune_all(draft);
    let transform = match (skips_transform, is_3) {
        (false, _) => ModelViewProjection,
        (true, true) => Projection,
        (true, false) => ViewProjection,
    };
    if let Some(back) = back {
        draft.at_exits(&back.replace("VERTEX", &corner))?;
    }
    draft.at_exits(&format!(
        "gl_Position = {} * vec4({corner}, 0.0, 1.0);",
        Input::Matrix(transform).name()
    ))
}
