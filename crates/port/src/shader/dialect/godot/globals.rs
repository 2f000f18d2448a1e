//! Godot has no global variables, and its inputs exist only inside `fragment()`.

use std::collections::HashMap;

use shadewright_glsl::tree::{ExprKind, FunctionId, Storage, Type, VariableId};
use shadewright_rewrite::tree::{expressions, written};
use shadewright_rewrite::{Draft, Edit, Parsed, Result, Text, text};

use super::grammar::is_outer_array;
use super::version::is_3;
use crate::shader::input::Input;
use crate::shader::job::Job;
use crate::shader::supply::HostValue;

/// What a function calls an input that it is handed; `None` if it can read that for itself.
fn parameter_name(job: &Job<'_>, name: &str) -> Option<&'static str> {
    Some(match (Input::named(name), name) {
        (Some(Input::Uv(_)), _) => "uv item_uv",
        (Some(Input::Pixel(_)), _) => "frag_coord pixel",
        (Some(Input::Texture), _) => "tex image",
        (Some(Input::Time), _) if is_3(job.engine) => "time seconds",
        (Some(Input::Colour), _) => "tint item_tint",
        (_, "SCREEN_PIXEL_SIZE") => "screen_pixel_size",
        (_, "gl_FragCoord") => "whole_frag_coord",
        _ => return None,
    })
}

/// For each function, the globals that it or what it calls needs, and whether it changes them.
fn needs(parsed: &Parsed, passed: &[VariableId]) -> HashMap<FunctionId, Vec<(VariableId, bool)>> {
    let shader = &parsed.shader;
    let mut all = HashMap::<_, Vec<(VariableId, bool)>>::new();
    for (function, body) in parsed.functions() {
        let mut own = Vec::new();
        for id in expressions(shader, body) {
            own.extend(written(shader, id).into_iter().map(|it| (it, true)));
            match shader[id].kind {
                ExprKind::Variable(variable) => own.push((variable, false)),
                ExprKind::Call(callee, _) => own.extend(all.get(&callee).into_iter().flatten()),
                _ => {}
            }
        }
        let need = |id: &VariableId| {
            own.iter()
                .filter(|it| it.0 == *id)
                .map(|it| it.1)
                .max()
                .map(|changes| (*id, changes))
        };
        all.insert(function, passed.iter().filter_map(need).collect());
    }
    all
}

pub(super) fn pass_as_parameters(job: &Job<'_>, draft: &mut Draft) -> Result<()> {
    let is_variable =
        |it: &shadewright_glsl::tree::Variable| it.storage == Storage::Global && !it.is_const;
    draft.separate(|_, it| is_variable(it))?;
    let parsed = draft.parse()?;
    let outside =
        |name: &str| parameter_name(job, name).is_some() && !parsed.only_main_mentions(name, 0..0);
    draft.expand(|_, it| it.body.iter().any(|token| outside(token.text)))?;
    let parsed = draft.parse()?;
    let mut names = HashMap::new();
    for variable in parsed.shader.globals.iter().map(|&id| &parsed.shader[id]) {
        let wanted = parameter_name(job, &variable.name)
            .filter(|_| !parsed.only_main_mentions(&variable.name, 0..0));
        names.extend(wanted.map(|wanted| (variable.name.clone(), draft.take_name(wanted))));
    }
    draft.rewrite_once(|pass, _| {
        let (shader, tokens) = (&pass.shader, pass.tokens);
        let own: Vec<_> = pass
            .globals()
            .filter(|(_, it)| is_variable(it))
            .map(|(id, _)| id)
            .collect();
        let inputs = shader
            .globals
            .iter()
            .copied()
            .filter(|&id| names.contains_key(&shader[id].name));
        let needs = needs(pass, &inputs.chain(own.iter().copied()).collect::<Vec<_>>());
        let inner = |id: VariableId| names.get(&shader[id].name).unwrap_or(&shader[id].name);
        let main = pass.bytes(shader[pass.main_body()].span);
        let extend = |close: usize, more: Vec<String>| {
            let before = tokens[tokens.index_at(close) - 1];
            let comma = if before.text == "(" { "" } else { ", " };
            pass.edit(Edit::insert(
                before.end(),
                format!("{comma}{}", more.join(", ")),
            ));
        };
        for (function, body) in pass.functions() {
            let is_main = function == shader.main;
            if !is_main && !needs[&function].is_empty() {
                let declare = |&(id, changes): &(VariableId, bool)| {
                    format!(
                        "{}{}",
                        if changes { "inout " } else { "" },
                        pass.declarator(shader[id].ty, inner(id))
                    )
                };
                extend(
                    pass.heading(function).end - 1,
                    needs[&function].iter().map(declare).collect(),
                );
            }
            for id in expressions(shader, body) {
                let ExprKind::Call(callee, _) = shader[id].kind else {
                    continue;
                };
                let needed = needs.get(&callee).filter(|it| !it.is_empty());
                if let Some((needed, (_, close))) =
                    needed.and_then(|it| Some((it, tokens.call(pass.callee(id))?)))
                {
                    let argument = |&(id, _): &(VariableId, bool)| {
                        if is_main { &shader[id].name } else { inner(id) }.clone()
                    };
                    extend(tokens[close].start, needed.iter().map(argument).collect());
                }
            }
        }
        for (old, new) in &names {
            let places = tokens
                .uses(old)
                .filter(|&at| !main.contains(&tokens[at].start));
            places.for_each(|at| pass.edit(Edit::replace(tokens[at].range(), new)));
        }
        own.iter()
            .for_each(|&id| pass.remove(shader[id].declaration));
        let used = own.iter().filter(|&&id| shader[id].used);
        pass.prepend(
            pass.main_body(),
            used.map(|&id| pass.text.slice(pass.place(shader[id].declaration))),
        );
    })?;
    Ok(())
}

/// Godot 3 has arrays only inside functions, with plain numbers for their lengths. Each function
/// gets a copy of those outside, and a uniform array becomes a uniform for each element.
pub(super) fn local_arrays(
    job: &Job<'_>,
    draft: &mut Draft,
    added: &mut Vec<(String, HostValue)>,
) -> Result<()> {
    draft.separate(|parsed, it| parsed.is_array(it.ty))?;
    let parsed = draft.parse()?;
    for (id, uniform) in parsed.uniforms() {
        let setting = crate::shader::lower::bake::setting(job, draft, &uniform.name)
            .filter(|_| is_outer_array(&parsed, id));
        for (setting, at) in setting
            .iter()
            .flat_map(|it| (0..it.length.unwrap_or(0)).map(move |at| (it, at)))
        {
            added.push((
                format!("{}_{at}", uniform.name),
                HostValue::Element(setting.name.clone(), at as usize),
            ));
        }
    }
    draft.rewrite_once(|pass, _| {
        let shader = &pass.shader;
        for (id, variable) in shader
            .variables
            .iter()
            .filter(|(_, it)| pass.holds(it.span))
        {
            let Type::Array { element, length } = shader[variable.ty] else {
                continue;
            };
            let (name, declarator) = (&variable.name, pass.declarator(variable.ty, &variable.name));
            let elements: Vec<Text> = match variable.initialiser.map(|it| &shader[it].kind) {
                _ if variable.storage == Storage::Uniform => (0..length)
                    .map(|at| format!("{name}_{at}").into())
                    .collect(),
                Some(ExprKind::Construct(list)) => list.iter().map(|&id| pass.source(id)).collect(),
                None if matches!(variable.storage, Storage::Local | Storage::Global) => Vec::new(),
                _ => continue,
            };
            let whole = match elements.is_empty() {
                true => text![declarator, ";"],
                false => text![
                    declarator,
                    " = {",
                    Text::join(elements.iter().cloned(), ", "),
                    "};"
                ],
            };
            if variable.storage == Storage::Local || !is_outer_array(pass, id) {
                pass.replace(variable.declaration, whole);
                continue;
            }
            let uniforms = elements
                .iter()
                .filter(|_| variable.storage == Storage::Uniform);
            let uniforms = uniforms.map(|it| text!["uniform ", pass.declarator(element, it), ";"]);
            pass.replace(variable.declaration, Text::join(uniforms, "\n"));
            for (_, body) in pass.functions() {
                if expressions(shader, body)
                    .iter()
                    .any(|&it| matches!(shader[it].kind, ExprKind::Variable(it) if it == id))
                {
                    pass.prepend(body, [whole.clone()]);
                }
            }
        }
    })?;
    Ok(())
}
