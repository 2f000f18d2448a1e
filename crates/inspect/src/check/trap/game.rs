//! What a game sends that its shader cannot take, and what it never sends.

use std::collections::HashSet;

use shadewright_engines::Compiled;
use shadewright_glsl::identifiers;
use shadewright_project::{Setting, Shader, Value};
use shadewright_scene::live_uniforms;
use shadewright_source::{Code, Diagnostic, Severity, counted};

use crate::Finding;

/// The variable of a name such as `lamps[2].reach`.
fn variable(name: &str) -> &str {
    name.split(['.', '[']).next().unwrap_or(name)
}

/// A warning at each of the game's lines whose name or count is wrong.
pub(super) fn misfits(compiled: &Compiled, game: &Shader) -> Vec<Finding> {
    let (shader, sources) = (&compiled.shader, &compiled.sources);
    let uniforms = shader.uniforms.iter().map(|it| (&it.name, it.span));
    let declared = uniforms.chain(shader.samplers.iter().map(|it| (&it.name, it.span)));
    let own = declared.clone().filter(|it| !sources.is_hidden(it.1));
    let mut known = HashSet::<&str>::from_iter(declared.map(|it| variable(it.0)));
    // Another platform or macro may declare it.
    let left_out = (compiled.fragment.inactive.iter()).chain(&compiled.vertex.inactive);
    known.extend(left_out.flat_map(|&span| identifiers(sources.text(span)).map(|it| it.1)));
    let file = compiled.stages.texts().filter(|it| !it.is_hidden()).last();
    let file = file.map_or("the shader", |it| it.name());
    let certain = game.settings.iter().filter(|it| it.must_fit);
    // A wrong name is told where it is spelled, if that is apart from where its value is sent.
    let named = certain.clone().filter(|it| it.value == Value::Unread);
    let named = HashSet::<_>::from_iter(named.map(|it| &it.name));
    let finding = |setting: &Setting| {
        let name = &setting.name;
        let warning = |code, message| Diagnostic::new(Severity::Warning, code, message);
        let mut found = if known.contains(variable(name)) {
            let hint = "send as many as the shader declares, or change its type";
            warning(Code::WrongCount, wrong_count(compiled, setting)?).hint(hint)
        } else if setting.value != Value::Unread && named.contains(name) {
            return None;
        } else {
            let message = format!("`{name}` names no uniform of {file}");
            let found = warning(Code::UnknownUniform, message);
            let found = found.suggest(name, own.clone().map(|it| it.0.as_str()));
            match compiled.engine.rules().removed_uniform {
                Some(_) => found.hint("the game stops with an error when it gets here"),
                None => found.hint("whatever is sent to it is lost"),
            }
        };
        let place = setting.place.error(found.code, "");
        found.span = place.diagnostics[0].span;
        Some(Finding::new(found, &place.sources))
    };
    certain.filter_map(finding).collect()
}

fn wrong_count(compiled: &Compiled, Setting { name, value, .. }: &Setting) -> Option<String> {
    let shader = &compiled.shader;
    let uniform = shader.uniforms.iter().find(|it| it.name == *name);
    let sent = match value {
        Value::Formula(numbers) => numbers.len(),
        Value::Picture(_) => {
            return uniform.map(|_| format!("`{name}` takes numbers, and is sent a picture"));
        }
        _ => value.numbers(None)?.len(),
    };
    if shader.samplers.iter().any(|it| it.name == *name) {
        return Some(format!("`{name}` takes a picture, and is sent numbers"));
    }
    let (wanted, is_array) = (
        uniform?.shape.words() as usize,
        uniform?.array_len.is_some(),
    );
    // A game often fills only the start of an array, and what is past its end is dropped.
    let (fits, each) = match is_array {
        true => (sent % wanted == 0, " for each element"),
        false => (sent == wanted, ""),
    };
    let wanted = counted(wanted, "number");
    (!fits).then(|| format!("`{name}` takes {wanted}{each}, and is sent {sent}"))
}

/// The uniforms that the picture depends on, and that no line of the game names.
pub(super) fn never_set(compiled: &Compiled, game: &Shader) -> Vec<Diagnostic> {
    if !game.has_all_settings {
        return Vec::new();
    }
    let (shader, mut unset) = (&compiled.shader, live_uniforms(compiled));
    for setting in &game.settings {
        unset.remove(variable(&setting.name));
    }
    let uniforms = (shader.uniforms.iter().enumerate())
        .filter(|(at, it)| !compiled.is_built_in(*at) && it.initial.is_none())
        .map(|(_, it)| (&it.name, it.span, "is 0"));
    let samplers = (shader.samplers.iter().enumerate())
        .filter(|(at, _)| Some(*at) != compiled.main_sampler)
        .map(|(_, it)| (&it.name, it.span, "has no picture of its own"));
    let all = uniforms.chain(samplers);
    let all = all.filter(|it| !compiled.sources.is_hidden(it.1) && unset.remove(variable(it.0)));
    let warning = |(name, span, result): (&String, _, _)| {
        let name = variable(name);
        let message = format!("nothing in the game sets `{name}`, so it {result}");
        Diagnostic::warning(Code::NeverSet, span, message)
            .hint("send it a value before drawing, or take it out of the shader")
    };
    all.map(warning).collect()
}
