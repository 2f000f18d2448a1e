//! Arguments that Godot cannot hand to a function as they stand.

use std::collections::HashMap;

use shadewright_glsl::tree::{
    Direction, ExprId, ExprKind, FunctionId, Storage, Type, Types, VariableId,
};
use shadewright_rewrite::tree::{expressions, parts, reached, root, written};
use shadewright_rewrite::{Draft, Edit, Parsed, Pass, Result, Text, text};

use super::hints;
use crate::shader::input::Input;
use crate::shader::job::Job;

/// Past this many new functions of a kind, the port is refused.
const MOST_FUNCTIONS: usize = 200;

/// Writes one function at a time, each named after the one that `find` gives, until it gives none.
fn add_functions<T>(
    draft: &mut Draft,
    ending: &str,
    find: impl Fn(&Parsed, &Draft) -> Option<(FunctionId, T)>,
    write: impl Fn(&Pass<'_>, FunctionId, T, &str),
) -> Result<()> {
    for count in 0.. {
        let parsed = draft.parse()?;
        let Some((function, _)) = find(&parsed, draft) else {
            break;
        };
        let function = &parsed.shader[function];
        if count == MOST_FUNCTIONS {
            let what =
                format!("Godot would need over {MOST_FUNCTIONS} new functions for such calls");
            return Err(draft.refusal(parsed.bytes(function.span), what));
        }
        let name = draft.take_name(&format!("{}_{ending}", function.name.trim_end_matches('_')));
        draft.rewrite_once(|pass, draft| {
            if let Some((function, found)) = find(pass, draft) {
                write(pass, function, found, &name);
            }
        })?;
    }
    Ok(())
}

/// An `out` argument cannot be a vector's element. Nor can it be a global that the function changes,
/// since that becomes a second `out`, and which is stored last is up to the driver. Such a call
/// goes through a function that copies it in and out.
pub(super) fn through_copies(draft: &mut Draft) -> Result<()> {
    let find = |parsed: &Parsed, _: &Draft| {
        parsed.functions().find_map(|(caller, body)| {
            let mut all = expressions(&parsed.shader, body).into_iter();
            all.find_map(|call| Some((needs_copies(parsed, call)?, (caller, call))))
        })
    };
    add_functions(draft, "by_copy", find, |pass, _, (caller, call), name| {
        _ = copying_function(pass, caller, call, name);
    })
}

fn is_out(parsed: &Parsed, parameter: VariableId) -> bool {
    parsed.shader[parameter].storage != Storage::Parameter(Direction::In)
}

fn changed_by(parsed: &Parsed, all: Vec<ExprId>) -> Vec<VariableId> {
    Vec::from_iter(all.into_iter().flat_map(|it| written(&parsed.shader, it)))
}

/// The function that a call calls, if it needs them.
fn needs_copies(parsed: &Parsed, call: ExprId) -> Option<FunctionId> {
    let shader = &parsed.shader;
    let ExprKind::Call(callee, arguments) = &shader[call].kind else {
        return None;
    };
    let is_element = |id: ExprId| matches!(shader[id].kind, ExprKind::Index(base, _) if !parsed.is_array(shader[base].ty));
    let is_shared = |id: VariableId| {
        shader[id].storage == Storage::Global
            && changed_by(parsed, reached(shader, &[call])).contains(&id)
    };
    let pairs = shader[*callee].parameters.iter().zip(arguments);
    let mut places = pairs.filter(|it| is_out(parsed, *it.0)).map(|it| *it.1);
    let is_hard = |place| {
        parts(shader, place).into_iter().any(is_element)
            || root(shader, place).is_some_and(is_shared)
    };
    places.any(is_hard).then_some(*callee)
}

/// Spells a place with a name from `pass_on` for each of its indices.
fn spelled_place(pass: &Pass<'_>, id: ExprId, pass_on: &mut dyn FnMut(ExprId) -> String) -> String {
    let shader = &pass.shader;
    match shader[id].kind {
        ExprKind::Variable(variable) => shader[variable].name.clone(),
        ExprKind::Index(base, index) => {
            let base = spelled_place(pass, base, pass_on);
            format!("{base}[{}]", pass_on(index))
        }
        ExprKind::Swizzle(base, swizzle) => {
            let lanes = swizzle.components().iter();
            let lanes = String::from_iter(lanes.map(|&at| char::from(b"xyzw"[usize::from(at)])));
            format!("{}.{lanes}", spelled_place(pass, base, pass_on))
        }
        ExprKind::Field(base, at) => match shader[shader[base].ty] {
            Type::Struct(own) => {
                let base = spelled_place(pass, base, pass_on);
                format!("{base}.{}", shader[own].fields[at].name)
            }
            _ => String::new(),
        },
        _ => String::new(),
    }
}

fn copying_function(pass: &Pass<'_>, caller: FunctionId, call: ExprId, name: &str) -> Option<()> {
    let shader = &pass.shader;
    let ExprKind::Call(callee, arguments) = &shader[call].kind else {
        return None;
    };
    let inside = Vec::from_iter(arguments.iter().flat_map(|&it| parts(shader, it)));
    let changed = changed_by(pass, [reached(shader, &inside), inside].concat());
    let mut wholes = written(shader, call);
    if wholes.iter().any(|it| changed.contains(it)) {
        let what = "one of this call's arguments changes a variable that another is stored in, \
                    which Godot cannot follow; make that change before the call";
        pass.refuse(shader[call].span, what);
    }
    let (mut parameters, mut values) = (Vec::new(), Vec::new());
    let mut pass_on = |id: ExprId| {
        let name = pass.free_name(&format!("given{}", values.len() + 1));
        parameters.push(pass.declarator(shader[id].ty, &name));
        values.push(pass.source(id));
        name
    };
    let (mut lines, mut stores, mut handed) = (Vec::new(), Vec::new(), Vec::new());
    for (&parameter, &argument) in shader[*callee].parameters.iter().zip(arguments) {
        if !is_out(pass, parameter) {
            handed.push(pass_on(argument));
            continue;
        }
        let place = spelled_place(pass, argument, &mut pass_on);
        let copy = pass.free_name(&format!("copy{}", stores.len() + 1));
        lines.push(format!(
            "{} = {place};",
            pass.declarator(shader[argument].ty, &copy)
        ));
        stores.push(format!("{place} = {copy};"));
        handed.push(copy);
    }
    wholes.retain(|&it| shader[it].storage != Storage::Global);
    wholes.sort_by_key(|it| it.index());
    wholes.dedup();
    for whole in wholes.into_iter().map(|it| &shader[it]) {
        parameters.push(format!("inout {}", pass.declarator(whole.ty, &whole.name)));
        values.push(whole.name.as_str().into());
    }
    let (ty, result) = (shader[call].ty, pass.free_name("result"));
    let inner = format!("{}({});", shader[*callee].name, handed.join(", "));
    if ty == Types::VOID {
        lines.push(inner);
    } else {
        lines.push(format!("{} = {inner}", pass.declarator(ty, &result)));
        stores.push(format!("return {result};"));
    }
    let (ty, body) = (pass.type_name(ty), [lines, stores].concat().join("\n    "));
    let definition = format!(
        "{ty} {name}({}) {{\n    {body}\n}}\n\n",
        parameters.join(", ")
    );
    pass.insert(pass.item_start(pass.heading(caller).start), definition);
    pass.replace(
        shader[call].span,
        text![name, "(", Text::join(values, ", "), ")"],
    );
    Some(())
}

/// Godot 4 builds a picture's filter and wrap into the function that reads it, so a function gets a
/// copy for each kind of picture that it is handed.
pub(super) fn one_sampler_each(job: &Job<'_>, draft: &mut Draft) -> Result<()> {
    let find = |parsed: &Parsed, draft: &Draft| other_samplers(job, draft, parsed);
    add_functions(draft, "again", find, |pass, function, calls, name| {
        let own = &pass.shader[function];
        let Some(body) = own.body else { return };
        let whole = pass.heading(function).start..pass.place(pass.shader[body].span).end;
        let renaming = vec![Edit::replace(pass.spelled(own.span), name)];
        let why = "\n\n// Godot needs a function of its own for each kind of sampler.\n";
        pass.insert(
            whole.end,
            text![why, pass.text.edited_part(whole.clone(), renaming)],
        );
        calls.into_iter().for_each(|call| pass.redirect(call, name));
    })
}

/// The last function that is handed two kinds of sampler, and the calls that hand it the second.
fn other_samplers(
    job: &Job<'_>,
    draft: &Draft,
    parsed: &Parsed,
) -> Option<(FunctionId, Vec<ExprId>)> {
    let shader = &parsed.shader;
    let is_sampler = |id: VariableId| matches!(shader[shader[id].ty], Type::Sampler(_));
    let mut kinds = HashMap::new();
    for &id in &shader.globals {
        let own = &shader[id];
        let kind = match Input::named(&own.name) {
            Some(_) => own.name.clone(),
            None if is_sampler(id) => {
                hints::write(job, draft, &own.name, shader[own.ty]).unwrap_or_default()
            }
            None => String::new(),
        };
        kinds.insert(id, kind);
    }
    // Callers come after what they call, so their own parameters are known first.
    for (function, _) in Vec::from_iter(parsed.functions()).into_iter().rev() {
        let parameters = || shader[function].parameters.iter().copied();
        if !parameters().any(is_sampler) {
            continue;
        }
        let calls = shader
            .expressions
            .iter()
            .filter_map(|(id, it)| match &it.kind {
                ExprKind::Call(callee, arguments) if *callee == function => {
                    let pairs = parameters().zip(arguments).filter(|it| is_sampler(it.0));
                    let own = pairs.map(|(_, &it)| kinds.get(&root(shader, it)?).cloned());
                    Some((id, own.collect::<Option<Vec<String>>>()?))
                }
                _ => None,
            });
        let calls = Vec::from_iter(calls);
        let Some((_, first)) = calls.first() else {
            continue;
        };
        if let Some((_, second)) = calls.iter().find(|it| it.1 != *first) {
            let same = calls.iter().filter(|it| it.1 == *second);
            return Some((function, same.map(|it| it.0).collect()));
        }
        kinds.extend(parameters().filter(|&it| is_sampler(it)).zip(first.clone()));
    }
    None
}
