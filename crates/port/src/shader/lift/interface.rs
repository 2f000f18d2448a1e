//! Putting inputs in the place of an engine's own names.

use shadewright_engines::{Formula, Role, Target};
use shadewright_frame::Direction;
use shadewright_glsl::Stage;
use shadewright_glsl::tree::{ExprKind, Scalar, Shape, Storage};
use shadewright_rewrite::tree::{assignment, tails};
use shadewright_rewrite::{Component, Draft, Edit, Refusal, Result, Tokens};
use shadewright_scene::Origin as Set;
use shadewright_scene::model::Part;

use crate::shader::input::{Input, Source, opposite};
use crate::shader::job::Job;

/// The edits that put a text wherever some tokens, given with nothing between them, stand.
fn replacing(tokens: &Tokens<'_>, spelled: &str, new: &str) -> Vec<Edit> {
    let wanted = Tokens::of(spelled);
    let fits = |at: &usize| {
        wanted
            .iter()
            .zip(*at..)
            .all(|(it, at)| it.text == tokens.text(at))
    };
    let places = tokens.uses(wanted.text(0)).filter(fits);
    places
        .map(|at| Edit::replace(tokens.bytes(at..at + wanted.len()), new))
        .collect()
}

/// Makes `gl_FragColor` the output, and gives the author's name for it if it had another.
pub(super) fn output(job: &Job<'_>, draft: &mut Draft) -> Result<Option<String>> {
    draft.respell(|_, tokens| replacing(tokens, "gl_FragData[0]", "gl_FragColor"));
    let parsed = draft.parse()?;
    let shader = &parsed.shader;
    let outputs = shader.interface(Storage::Output).map(|(_, output)| output);
    let outputs: Vec<_> = outputs
        .filter(|it| it.used && it.name != "gl_FragDepth")
        .collect();
    let is_colour = |ty| ty == Shape::vector(Scalar::Float, 4).id();
    if let Some(other) = outputs
        .get(1)
        .or(outputs.iter().find(|it| !is_colour(it.ty)))
    {
        let what = "only a shader that writes one `vec4` colour can be ported";
        return Err(draft.refusal(parsed.bytes(other.span), what));
    }
    let own = outputs.first().filter(|output| output.builtin.is_none());
    if let Some(own) = own {
        draft.replace_global(&own.name, "gl_FragColor")?;
    }
    if job.compiled.engine.conventions().ignores_alpha
        && job.drawn_on == Target::Screen
        && !job.engine.conventions().ignores_alpha
        && job.scene.alpha() == shadewright_scene::Alpha::Opaque
        && !ends_opaque(draft)?
    {
        draft.at_exits("gl_FragColor.a = 1.0;")?;
    }
    let is_authors = |span| parsed.text.is_authors(parsed.bytes(span).start);
    Ok(own
        .filter(|own| is_authors(own.span))
        .map(|own| own.name.clone()))
}

/// Whether `main` always ends with `gl_FragColor = vec4(..., 1.0);`.
fn ends_opaque(draft: &mut Draft) -> Result<bool> {
    let parsed = draft.parse()?;
    let (shader, body) = (&parsed.shader, parsed.main_body());
    let is_opaque = |id| match assignment(shader, id) {
        Some((output, value)) if shader[output].name == "gl_FragColor" => match &shader[value].kind
        {
            ExprKind::Construct(list) if list.len() <= 4 => list.last().is_some_and(|&last| {
                let spelled = parsed.sources.text(shader[last].span);
                spelled.trim_end_matches('f').parse() == Ok(1.0)
            }),
            _ => false,
        },
        _ => false,
    };
    Ok(parsed.returns(body).is_empty() && tails(shader, body).into_iter().all(is_opaque))
}

/// Gives ordinary names to the varyings that old OpenGL had built in.
pub(super) fn old_varyings(vertex: &mut Draft, fragment: &mut Draft) {
    vertex.respell(|text, tokens| {
        let mut edits = replacing(
            tokens,
            "ftransform()",
            "(gl_ModelViewProjectionMatrix * gl_Vertex)",
        );
        // The engine's own stage fills every element with a loop.
        let filled = tokens
            .uses("stock_at")
            .next()
            .filter(|_| tokens.mentions("gl_TexCoord"));
        edits.extend(filled.map(|at| {
            let line = text.line_start(tokens[at].start)..text.next_line(tokens[at].start);
            Edit::replace(line, "gl_TexCoord[0] = stock_uv;\n")
        }));
        edits
    });
    let table = [
        ("gl_TexCoord[0]", "gl_TexCoord[0]", "tex_coord"),
        ("gl_FrontColor", "gl_Color", "front_colour"),
    ];
    for (written, read, wanted) in table {
        let name = vertex.free_name(&fragment.free_name(wanted));
        for (draft, old) in [(&mut *vertex, written), (&mut *fragment, read)] {
            if draft.respell(|_, tokens| replacing(tokens, old, &name)) {
                draft.declare_at_top(format!("varying vec4 {name};\n"));
            }
        }
    }
}

/// Spells every input and output with `attribute` or `varying`, and with no `layout`.
pub(super) fn qualifiers(draft: &mut Draft) -> Result<()> {
    draft.rewrite(|pass, draft| {
        for (_, block) in pass.shader.blocks.iter() {
            let what = "an interface block cannot be ported; declare its members one by one";
            pass.refuse(block.span, what);
        }
        for (_, variable) in pass.globals().filter(|(_, it)| !it.name.starts_with("gl_")) {
            let word = match (variable.storage, draft.stage) {
                (Storage::Input, Stage::Vertex) => "attribute",
                (Storage::Input | Storage::Output, _) => "varying",
                (Storage::Uniform, _) => "uniform",
                _ => continue,
            };
            let is_colour = (variable.storage, draft.stage) == (Storage::Output, Stage::Fragment);
            let bytes = pass.bytes(variable.declaration);
            let tokens = pass.tokens.within(bytes.clone());
            let is_storage = |it| matches!(it, "in" | "out" | "uniform" | "attribute" | "varying");
            let has = |words: &[&str]| tokens.iter().any(|it| words.contains(&it.text));
            let last = tokens.iter().rfind(|it| is_storage(it.text));
            if is_colour {
                pass.remove(variable.declaration);
            } else if let Some(last) = last.filter(|_| has(&["in", "out", "layout", "smooth"])) {
                let flat = if has(&["flat"]) { "flat " } else { "" };
                pass.overwrite(bytes.start..last.end(), format!("{flat}{word}"));
            }
        }
    })
}

/// The picture, the size and the clock become inputs. The engine's other uniforms stay uniforms.
pub(super) fn uniforms(job: &Job<'_>, draft: &mut Draft) -> Result<()> {
    let compiled = job.compiled;
    let parsed = draft.parse()?;
    if let Some(main) = compiled
        .main_sampler
        .map(|at| &compiled.shader.samplers[at].name)
        && let Some(id) = parsed.global(main)
        && parsed.type_name(parsed.shader[id].ty) == "sampler2D"
    {
        draft.replace_global(main, &Input::Texture.name())?;
    }
    for setting in job.settings() {
        let parsed = draft.parse()?;
        let Some(id) = parsed.global(&setting.name) else {
            continue;
        };
        let is_hidden = parsed.is_engines(parsed.shader[id].span);
        let is_native = |input| {
            let supply = job.binding(draft.stage, input);
            supply.is_some_and(|supply| !matches!(supply.source, Source::Host(_)))
        };
        let lane = |input: Input, lane: usize| {
            let is_wanted =
                is_hidden || is_native(input) && matches!(setting.origin, Set::Engine | Set::Guess);
            is_wanted.then(|| input.components().swap_remove(lane))
        };
        let component = |part: &Part| match part {
            Part::Number(number) => Some(Component::number(*number, Scalar::Float)),
            Part::Glsl(text, _) => match text.trim_start_matches("target_") {
                "size.x" => lane(Input::Size, 0),
                "size.y" => lane(Input::Size, 1),
                "time" => lane(Input::Time, 0),
                _ => None,
            },
        };
        let components: Option<Vec<_>> = setting.formula.iter().map(component).collect();
        let is_float = setting.shape.scalar == Scalar::Float && setting.length.is_none();
        let varies = |all: &Vec<_>| all.iter().any(|it| matches!(it, Component::Lane(..)));
        if let Some(components) = components.filter(|all| is_float && varies(all)) {
            draft.substitute(&setting.name, &components)?;
        }
    }
    Ok(())
}

/// Reads `gl_FragCoord` and `dFdy` with y running as the source had it.
pub(super) fn window(job: &Job<'_>, draft: &mut Draft) -> Result<()> {
    let source = job.compiled.engine.axes(job.drawn_on).frag_coord_y;
    let from_top = Input::Pixel(Direction::Down).name();
    for form in job.source.pixel_from_top {
        draft.respell(|_, tokens| replacing(tokens, form, &from_top));
    }
    let mut components = Input::Pixel(source).components();
    components.extend([2, 3].map(|lane| Component::Lane("gl_FragCoord".into(), lane, 4)));
    draft.substitute("gl_FragCoord", &components)?;
    // Where y runs one way on the screen and the other on a surface, only the pixel knows which.
    let is_open = !job.dialect.pixel_from_top.is_empty() && job.source.pixel_from_top.is_empty();
    let (before, after) = if is_open {
        ("(", format!(" * dFdy({}.y))", Input::Pixel(source)))
    } else if job.engine.axes(job.drawn_on).frag_coord_y == opposite(source) {
        ("(-", ")".into())
    } else {
        return Ok(());
    };
    draft.respell(|_, tokens| {
        let call = |at| Some(tokens.bytes(at..tokens.call(at)?.1 + 1));
        let calls = tokens.uses("dFdy").filter_map(call);
        calls
            .flat_map(|it| Edit::around(it, before, &after))
            .collect()
    });
    Ok(())
}

/// The attributes and matrices of a vertex stage.
pub(super) fn attributes(job: &Job<'_>, draft: &mut Draft) -> Result<()> {
    let attributes = job.compiled.shader.attributes.iter();
    let material = &job.draws[0].material;
    for (at, (attribute, role)) in attributes.zip(material.roles()).enumerate() {
        let guess = material.constant(at).filter(|it| *it != [0.0]);
        let components = match role {
            Some(Role::Position) => Input::Position.components(),
            Some(Role::Uv) => Input::Uv(job.source_v()).components(),
            Some(Role::Colour) => Input::Colour.components(),
            Some(Role::Normal) => Input::Normal.components(),
            Some(Role::One) => vec![Component::scalar("1.0"); 4],
            Some(Role::Tangent) if job.is_flat() => vec![Component::scalar("1.0")],
            None if (job.is_flat() || job.is_for_meshes())
                && guess.is_some()
                && attribute.shape.columns == 1 =>
            {
                let (figure, name) = (job.figure(), &attribute.name);
                let note = format!("a {figure} has no `{name}`, so it is a constant");
                draft.note(draft.places(&attribute.name).first().cloned(), note);
                let lane = |&it: &f32| Component::number(it.into(), Scalar::Float);
                guess.into_iter().flatten().map(lane).collect()
            }
            Some(Role::Tangent) | None => continue,
        };
        let components = Component::padded(components, attribute.shape.rows);
        draft.substitute(&attribute.name, &components)?;
    }
    for (at, uniform) in job.compiled.shader.uniforms.iter().enumerate() {
        let name = &uniform.name;
        let is_engines = job.setting(name).is_none_or(|it| it.origin == Set::Engine);
        let inputs: Vec<_> = match job.compiled.formula(at) {
            Some(Formula::Matrices(all)) => all.iter().copied().map(Input::Matrix).collect(),
            Some(Formula::NormalMatrix) => vec![Input::NormalMatrix],
            _ => continue,
        };
        for (at, input) in inputs.into_iter().map(Input::name).enumerate() {
            if uniform.array_len.is_some() {
                draft.respell(|_, tokens| replacing(tokens, &format!("{name}[{at}]"), &input));
            } else if is_engines {
                draft.replace_global(name, &input)?;
            }
        }
    }
    super::text::prune(draft)
}

/// The refusal of an input that the target has nothing for.
pub(crate) fn lacking(job: &Job<'_>, draft: &Draft, input: Input) -> Refusal {
    let place = draft.places(&input.name()).first().cloned().unwrap_or(0..0);
    let (title, word) = (job.engine.title(), input.word().replace('_', " "));
    let noun = if let Input::Matrix(_) = input {
        " matrix"
    } else {
        ""
    };
    let what = format!("{title} gives this stage no {word}{noun} that means the same");
    draft.refusal(place, what)
}
