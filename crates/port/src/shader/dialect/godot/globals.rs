//! Godot has no global variables, and its inputs exist only inside `fragment()`.

use std::collections::HashMap;

use shadewright_glsl::tree::{ExprKind, FunctionId, Storage, Type, Variable, VariableId};
use shadewright_rewrite::tree::{expressions, variable, written};
use shadewright_rewrite::{Draft, Parsed, Result, Text, text};

use super::version::is_3;
use crate::shader::input::{HostValue, Input};
use crate::shader::job::Job;

/// What a function calls an input that it is handed; `None` if it can read that for itself.
fn parameter_name(job: &Job<'_>, name: &str) -> Option<&'static str> {
    Some(match (Input::named(name), name) {
        (Some(Input::Uv(_)), _) => "uv item_uv",
        (Some(Input::Pixel(_)), _) => "frag_coord pixel",
        (Some(Input::Texture), _) => "tex image",
        (Some(Input::Time), _) if is_3(job.engine) => "time seconds",
        (Some(Input::Colour), _) => "tint item_tint",
        (Some(input @ (Input::Position | Input::Normal | Input::Size | Input::Matrix(_))), _) => {
            input.word()
        }
        (_, "gl_FrontFacing") => "is_front",
        (_, "SCREEN_PIXEL_SIZE") => "screen_pixel_size",
        (_, "VERTEX") => "item_vertex",
        (_, "MODEL_MATRIX" | "WORLD_MATRIX") => "item_to_world",
        (_, "CANVAS_MATRIX" | "EXTRA_MATRIX") => "canvas_matrix",
        (_, "SCREEN_MATRIX" | "PROJECTION_MATRIX") => "screen_matrix",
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
        let changes = |id| own.iter().filter(|it| it.0 == id).map(|it| it.1).max();
        let need = |&id: &VariableId| Some((id, changes(id)?));
        all.insert(function, passed.iter().filter_map(need).collect());
    }
    all
}

pub(super) fn pass_as_parameters(job: &Job<'_>, draft: &mut Draft) -> Result<()> {
    let is_variable = |it: &Variable| it.storage == Storage::Global && !it.is_const;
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
        let own = Vec::from_iter(pass.globals().filter(|it| is_variable(it.1)).map(|it| it.0));
        let inputs = shader.globals.iter().copied();
        let inputs = inputs.filter(|&id| names.contains_key(&shader[id].name));
        let needs = needs(pass, &inputs.chain(own.iter().copied()).collect::<Vec<_>>());
        let inner = |id: VariableId| names.get(&shader[id].name).unwrap_or(&shader[id].name);
        let main = pass.bytes(shader[pass.main_body()].span);
        let extend = |close: usize, more: Vec<String>| {
            let before = tokens[tokens.index_at(close) - 1];
            let comma = if before.text == "(" { "" } else { ", " };
            pass.insert(before.end(), format!("{comma}{}", more.join(", ")));
        };
        for (function, body) in pass.functions() {
            let is_main = function == shader.main;
            if !is_main && !needs[&function].is_empty() {
                let declare = |&(id, changes): &(VariableId, bool)| {
                    let direction = if changes { "inout " } else { "" };
                    direction.to_owned() + &pass.declarator(shader[id].ty, inner(id))
                };
                let close = pass.heading(function).end - 1;
                extend(close, needs[&function].iter().map(declare).collect());
            }
            for id in expressions(shader, body) {
                if let ExprKind::Call(callee, _) = shader[id].kind
                    && let Some(needed) = needs.get(&callee).filter(|it| !it.is_empty())
                    && let Some((_, close)) = tokens.call(pass.callee(id))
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
            pass.edits(tokens.replacing(places, new));
        }
        let own = own.iter().map(|&id| &shader[id]);
        own.clone().for_each(|it| pass.remove(it.declaration));
        let used = own
            .filter(|it| it.used)
            .map(|it| pass.place(it.declaration));
        pass.prepend(pass.main_body(), used.map(|it| pass.text.slice(it)));
    })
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
    for (_, uniform) in parsed.uniforms() {
        let setting = job
            .setting_in(draft, &uniform.name)
            .filter(|_| parsed.is_array(uniform.ty));
        let Some(setting) = setting else { continue };
        for at in 0..setting.length.unwrap_or(0) {
            let element = HostValue::Element(setting.name.clone(), at as usize);
            added.push((format!("{}_{at}", uniform.name), element));
        }
    }
    draft.rewrite_once(|pass, _| {
        let shader = &pass.shader;
        for (id, array) in shader.variables.iter().filter(|it| pass.holds(it.1.span)) {
            let Type::Array { element, length } = shader[array.ty] else {
                continue;
            };
            let (name, is_uniform) = (&array.name, array.storage == Storage::Uniform);
            // A refusal of an element then points at the author's name.
            let own = pass.text.slice(pass.bytes(array.span));
            let spelled = if *own == **name { own } else { name.into() };
            let numbered = |at: u32| text![spelled.clone(), format!("_{at}")];
            let elements: Vec<Text> = match array.initialiser.map(|it| &shader[it].kind) {
                _ if is_uniform => (0..length).map(numbered).collect(),
                Some(ExprKind::Construct(list)) => list.iter().map(|&id| pass.source(id)).collect(),
                None if matches!(array.storage, Storage::Local | Storage::Global) => Vec::new(),
                _ => continue,
            };
            let (declarator, list) = (
                pass.declarator(array.ty, name),
                Text::join(elements.clone(), ", "),
            );
            let whole = match elements.is_empty() {
                true => text![declarator, ";"],
                false => text![declarator, " = {", list, "};"],
            };
            if array.storage == Storage::Local || !(array.is_const || is_uniform) {
                pass.replace(array.declaration, whole);
                continue;
            }
            let uniforms = elements.iter().filter(|_| is_uniform);
            let uniforms =
                uniforms.map(|it| text!["uniform ", pass.type_name(element), " ", it.clone(), ";"]);
            pass.replace(array.declaration, Text::join(uniforms, "\n"));
            for (_, body) in pass.functions() {
                let mut all = expressions(shader, body).into_iter();
                if all.any(|it| variable(shader, it) == Some(id)) {
                    pass.prepend(body, [whole.clone()]);
                }
            }
        }
    })
}
