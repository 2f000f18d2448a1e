//! Making the author's entry point the `main`, where the engine's own `main` only calls it.

use shadewright_glsl::tree::{Direction, ExprId, ExprKind, FunctionId, StmtKind, Storage, Type};
use shadewright_rewrite::tree::tails;
use shadewright_rewrite::{Draft, Parsed, Pass, Result, Text, text};

struct Call {
    function: FunctionId,
    arguments: Vec<ExprId>,
    /// Where its result goes.
    result: Option<ExprId>,
}

fn entry_call(parsed: &Parsed) -> Option<Call> {
    let shader = &parsed.shader;
    let name = parsed.bytes(shader[shader.main].span).start;
    let last = parsed.statements(parsed.main_body()).last();
    let StmtKind::Expr(last) = shader[*last?].kind else {
        return None;
    };
    let (call, result) = match shader[last].kind {
        ExprKind::Assign { target, value, .. } => (value, Some(target)),
        _ => (last, None),
    };
    let ExprKind::Call(function, arguments) = &shader[call].kind else {
        return None;
    };
    let own = &shader[*function];
    let is_called_once = parsed.tokens().uses(&own.name).count() == 2
        && parsed.sources.expansions(own.span).next().is_none();
    (parsed.text.is_engines(name) && is_called_once).then(|| Call {
        function: *function,
        arguments: arguments.clone(),
        result,
    })
}

/// Gives the author's name for the output, if the entry point had one.
pub(super) fn inline(draft: &mut Draft) -> Result<Option<String>> {
    let mut output = None;
    let parsed = draft.parse()?;
    let (shader, Some(call)) = (&parsed.shader, entry_call(&parsed)) else {
        return Ok(None);
    };
    // A sampler or the output cannot be a local, so it takes the name of what it stands for.
    for (&id, &argument) in shader[call.function].parameters.iter().zip(&call.arguments) {
        if shader[id].storage != Storage::Parameter(Direction::In) {
            output = Some(shader[id].name.clone());
        } else if !is_copied(&parsed, id) {
            draft.rename_variable(id, &parsed.text[parsed.bytes(shader[argument].span)])?;
        }
    }
    draft.rewrite_once(|pass, _| {
        if let Some(call) = entry_call(pass) {
            become_main(pass, &call);
        }
    })?;
    Ok(output)
}

fn is_copied(parsed: &Parsed, parameter: shadewright_glsl::tree::VariableId) -> bool {
    let variable = &parsed.shader[parameter];
    variable.storage == Storage::Parameter(Direction::In)
        && !matches!(parsed.shader[variable.ty], Type::Sampler(_))
}

fn become_main(pass: &Pass<'_>, call: &Call) {
    let shader = &pass.shader;
    let (function, old) = (&shader[call.function], pass.main_body());
    let Some(body) = function.body else { return };
    let before = pass.statements(old).split_last().map_or(&[][..], |it| it.1);
    let mut lines: Vec<Text> = before
        .iter()
        .map(|&id| pass.text.slice(pass.place(shader[id].span)))
        .collect();
    let inside = pass.tokens.within(pass.bytes(shader[body].span));
    for (&id, &argument) in function.parameters.iter().zip(&call.arguments) {
        let is_named = inside.iter().any(|token| token.text == shader[id].name)
            || !pass.mentions(id).is_empty();
        if shader[id].storage != Storage::Parameter(Direction::In) {
            pass.edits(pass.renaming(id, "gl_FragColor"));
        } else if is_copied(pass, id) && is_named {
            let declarator = pass.declarator(shader[id].ty, &shader[id].name);
            lines.push(text![declarator, " = ", pass.source(argument), ";"]);
        }
    }
    pass.prepend(body, lines);
    pass.overwrite(pass.heading(call.function), "void main()");
    let start = pass.heading(shader.main).start;
    pass.edit(pass.text.removal(start..pass.bytes(shader[old].span).end));
    let Some(result) = call.result else { return };
    let last = tails(shader, body);
    for exit in pass.returns(body) {
        if let StmtKind::Return(Some(value)) = shader[exit].kind {
            let mut lines = vec![text![pass.source(result), " = ", pass.source(value), ";"]];
            lines.extend((!last.contains(&exit)).then(|| "return;".into()));
            pass.replace_with_lines(exit, lines);
        }
    }
}
