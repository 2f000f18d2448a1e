//! A vertex stage that moves a sprite's corners, as `vertex()`.
//!
//! `VERTEX` is a place in the item's own plane, with no depth and no `w`. So the stage works out
//! its place on the screen as it did, and that is taken back to the item.

use shadewright_frame::Direction::{Down, Up};
use shadewright_glsl::tree::{Scalar, Storage};
use shadewright_rewrite::{Component, Draft, Edit, Result, heading_end, text};

use super::version::is_3;
use crate::shader::input::{Binding, Input, Source, bound, given};
use crate::shader::job::{Fidelity, Job, Program};
use crate::shader::lift;

const INPUTS: &str = "vec2 VERTEX;\nuniform mat4 MODEL_MATRIX, CANVAS_MATRIX, SCREEN_MATRIX, \
    WORLD_MATRIX, EXTRA_MATRIX, PROJECTION_MATRIX;\n";

/// In Godot 4 and in 3: the matrix that takes a vertex to pixels, a vertex there, and how many there are.
const SPACES: [[&str; 3]; 2] = [
    [
        "CANVAS_MATRIX * MODEL_MATRIX",
        "(CANVAS_MATRIX * MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy",
        "round(2.0 / abs(vec2(SCREEN_MATRIX[0].x, SCREEN_MATRIX[1].y)))",
    ],
    [
        "WORLD_MATRIX * EXTRA_MATRIX",
        "(WORLD_MATRIX * EXTRA_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy",
        "round(2.0 / abs(vec2(PROJECTION_MATRIX[0].x, PROJECTION_MATRIX[1].y)))",
    ],
];
const CLIP: &str =
    "vec4(shadewright_pixel_down / shadewright_size * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0)";

pub(super) fn binding(job: &Job<'_>, input: Input) -> Option<Binding> {
    let [_, pixel, size] = SPACES[usize::from(is_3(job.engine))];
    Some(match input {
        Input::Clip => bound(CLIP, Source::Formula),
        Input::Pixel(Down) => bound(pixel, Source::Formula),
        Input::Size => bound(size, Source::Formula),
        Input::Normal => bound("vec3(0.0, 0.0, 1.0)", Source::Formula),
        Input::Time => given("TIME"),
        Input::Uv(Down) => given("UV"),
        Input::Colour if job.keeps_tint() && is_3(job.engine) => given("MODULATE"),
        Input::Colour if job.keeps_tint() => given("COLOR"),
        _ => return None,
    })
}

/// Leaves a `main` that does not return early, alone writes the varyings, and ends by storing `gl_Position`.
pub(super) fn prepare(job: &Job<'_>, program: &mut Program) -> Result<()> {
    let (Some(vertex), fragment) = (&mut program.vertex, &mut program.fragment) else {
        return Ok(());
    };
    vertex.declare(INPUTS);
    without_attributes(job, vertex)?;
    with_one_exit(vertex, "move_vertex")?;
    let clip = free_name([vertex, fragment], "clip_position");
    vertex.replace_word("gl_Position", &clip);
    vertex.declare_at_top(format!("vec4 {clip} = vec4(0.0);\n"));
    let depth = (job.fidelity == Fidelity::Exact && job.is_flat())
        .then(|| perspective(vertex, fragment, &clip))
        .transpose()?;
    let parsed = vertex.parse()?;
    let outputs = parsed.globals().map(|it| it.1);
    for varying in outputs.filter(|it| it.storage == Storage::Output) {
        let (name, shape) = (&varying.name, parsed.shader.types.shape(varying.ty));
        let declaration = parsed.bytes(varying.declaration);
        let is_smooth = shape.is_some_and(|it| it.scalar == Scalar::Float)
            && !parsed.text[declaration.clone()].contains("flat ");
        let depth = depth.as_ref().filter(|it| is_smooth && *it != name);
        if depth.is_none() && parsed.only_main_mentions(name, declaration) {
            continue;
        }
        let carried = free_name([vertex, fragment], &format!("{name}_varying"));
        let [own, other] = [name, &carried].map(|it| parsed.declarator(varying.ty, it));
        let other = format!("{}varying {other};", if is_smooth { "" } else { "flat " });
        let [times, over] = ["*", "/"].map(|op| depth.map(|it| format!(" {op} {it}.x")));
        let (times, over) = (times.unwrap_or_default(), over.unwrap_or_default());
        vertex.redeclare(name, &format!("{other}\n{own};"))?;
        vertex.at_exits(&format!("{carried} = {name}{times};"))?;
        fragment.redeclare(name, &format!("{other}\n{own} = {carried}{over};"))?;
    }
    program.cannot_clip = job.is_flat();
    vertex.at_exits(&format!("gl_Position = {clip};"))
}

/// Moves a `main` that returns early into a function with a name like that.
pub(super) fn with_one_exit(draft: &mut Draft, wanted: &str) -> Result<()> {
    let parsed = draft.parse()?;
    if !parsed.returns(parsed.main_body()).is_empty() {
        let name = draft.take_name(wanted);
        draft.replace_word("main", &name);
        draft.append(format!("\nvoid main() {{\n    {name}();\n}}\n"));
    }
    Ok(())
}

fn free_name([first, second]: [&mut Draft; 2], wanted: &str) -> String {
    first.take_name(&second.take_name(&first.free_name(wanted)))
}

/// An attribute that Godot lacks reads as it does in OpenGL.
fn without_attributes(job: &Job<'_>, vertex: &mut Draft) -> Result<()> {
    let (parsed, figure) = (vertex.parse()?, job.figure());
    for (_, own) in parsed.globals().filter(|it| it.1.storage == Storage::Input) {
        let shape = parsed.shader.types.shape(own.ty);
        let Some(shape) = shape.filter(|it| !it.is_matrix()) else {
            let what = format!("a Godot {figure} has no such attribute");
            return Err(vertex.refusal(parsed.bytes(own.span), what));
        };
        let note = format!("a {figure} has no `{}`, so it reads as zeros", own.name);
        vertex.note(vertex.places(&own.name).first().cloned(), note);
        vertex.substitute(&own.name, &Component::padded(Vec::new(), shape.rows))?;
    }
    Ok(())
}

/// Adds the varying whose `x` undoes Godot's flat interpolation, and gives its name. The inputs that
/// Godot would interpolate become varyings too.
fn perspective(vertex: &mut Draft, fragment: &mut Draft, clip: &str) -> Result<String> {
    for input in [Input::Uv(Down), Input::Uv(Up), Input::Colour] {
        if let Some(shape) = input.shape().filter(|_| fragment.mentions(&input.name())) {
            let wanted = if shape.rows == 2 { "uv" } else { "tint" };
            let name = free_name([vertex, fragment], wanted);
            fragment.replace_word(&input.name(), &name);
            fragment.declare_at_top(format!("varying {shape} {name};\n"));
            vertex.declare_at_top(format!("varying {shape} {name};\n"));
            vertex.at_exits(&format!("{name} = {input};"))?;
        }
    }
    let name = free_name([vertex, fragment], "perspective");
    let comment = "// 1 / w and z / w. Godot interpolates with no perspective, so each varying is sent over w.";
    fragment.declare_at_top(format!("{comment}\nvarying vec2 {name};\n"));
    vertex.declare_at_top(format!("varying vec2 {name};\n"));
    vertex.at_exits(&format!("{name} = vec2(1.0, {clip}.z) / {clip}.w;"))?;
    let test = format!("if ({name}.x <= 0.0 || abs({name}.y) > 1.0) discard;");
    fragment.rewrite_once(|pass, _| pass.prepend(pass.main_body(), [test.clone().into()]))?;
    Ok(name)
}

/// Turns the last store of `gl_Position` into one of `VERTEX`.
pub(super) fn store(job: &Job<'_>, vertex: &mut Draft) {
    let [matrix, _, size] = SPACES[usize::from(is_3(job.engine))];
    let pixel = vertex.take_name("pixel");
    vertex.respell(|text, tokens| {
        let edit = |at: usize| {
            let (clip, indent) = (tokens.text(at + 2), text.indent(tokens[at].start));
            let lines = format!(
                "vec2 {pixel} = ({clip}.xy / {clip}.w * vec2(0.5, -0.5) + 0.5) * {size};\n\
                 {indent}VERTEX = (inverse({matrix}) * vec4({pixel}, 0.0, 1.0)).xy"
            );
            Edit::replace(tokens.bytes(at..at + 3), lines)
        };
        tokens.uses("gl_Position").map(edit).collect()
    });
}

/// Puts the finished vertex stage above `fragment()`. Nothing in one text may hide a name of the other's.
pub(super) fn join(mut vertex: Draft, fragment: &mut Draft) {
    let heading = heading_end(vertex.text());
    if fragment.text().starts_with(&vertex.text()[..heading]) {
        vertex.apply(vec![Edit::replace(0..heading, "")]);
    }
    let shared = lift::without_rivals(&mut vertex, fragment, [&[], &[]]);
    let names = |draft: &Draft| {
        let tokens = shadewright_rewrite::Tokens::of(draft.text());
        let items = tokens.items(&[]);
        let all = items.iter().flat_map(|it| &it.names);
        Vec::from_iter(
            all.map(|it| it.to_string())
                .filter(|it| !shared.contains(it)),
        )
    };
    let (ours, theirs) = (names(&vertex), names(fragment));
    for (names, is_vertex) in [(theirs, true), (ours, false)] {
        for name in names {
            let new = free_name([&mut vertex, fragment], &format!("{name}_"));
            let hider = if is_vertex {
                &mut vertex
            } else {
                &mut *fragment
            };
            hider.replace_word(&name, &new);
        }
    }
    fragment.respell(|text, tokens| {
        let items = tokens.items(&[]);
        let main = items.iter().find(|it| it.names == ["fragment"]);
        let Some(own) = main.map(|it| it.range()) else {
            return Vec::new();
        };
        // What the author declared below `fragment()` comes up too.
        let below = own.end..text.len();
        let moved = text![text.slice(below.clone()), "\n", vertex.finished(), "\n"];
        vec![Edit::insert(own.start, moved), Edit::replace(below, "\n")]
    });
    fragment.respell(|_, tokens| {
        let flat = tokens
            .uses("flat")
            .filter(|at| tokens.text(at + 1) == "varying");
        flat.map(|at| Edit::replace(tokens.bytes(at..at + 2), "varying flat"))
            .collect()
    });
    fragment.notes.append(&mut vertex.notes);
}
