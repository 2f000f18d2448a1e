//! Structs, arrays, constants and parameters, declared as Godot can read them.

use shadewright_glsl::tree::{ExprId, ExprKind, Scalar, Shape, Storage, Type, VariableId};
use shadewright_rewrite::tree::parts;
use shadewright_rewrite::{Draft, Edit, Pass, Result, Text, Tokens, text};

/// A `struct` has a name, and a statement of its own outside functions.
pub(super) fn outer_structs(draft: &mut Draft) {
    loop {
        let spare = draft.free_name("Record");
        let first = |text: &Text, tokens: &Tokens<'_>| {
            let mut all = tokens
                .uses("struct")
                .filter(|&at| tokens[at].directive.is_none());
            all.find_map(|at| hoisted(text, tokens, at, &spare))
                .unwrap_or_default()
        };
        if !draft.respell(first) {
            return;
        }
    }
}

/// It takes the `spare` name if it has none, or if its own means something else outside its block.
fn hoisted(text: &Text, tokens: &Tokens<'_>, at: usize, spare: &str) -> Option<Vec<Edit>> {
    let open = tokens.next(at, &["{"])?;
    let (close, start) = (tokens.arguments(open)?.1, tokens[at].start);
    let items = tokens.items(&[]);
    let item = items
        .iter()
        .map(|it| it.range())
        .find(|it| it.contains(&start))?;
    let is_alone = tokens.text(close + 1) == ";";
    (item.start != start || !is_alone).then_some(())?;
    let mut depth = 0;
    let block_end = (close + 1..tokens.len()).find(|&it| {
        depth += i32::from(tokens.text(it) == "{") - i32::from(tokens.text(it) == "}");
        depth < 0
    });
    let (own, scope) = (tokens.text(at + 1), at..block_end.unwrap_or(tokens.len()));
    let is_free = own != "{" && tokens.uses(own).all(|it| scope.contains(&it));
    let name = if is_free { own } else { spare };
    let fields = text.slice(tokens.bytes(open..close + 1));
    let fields = fields.reindented(text.indent(start), "");
    let uses = tokens
        .uses(own)
        .filter(|it| !is_free && (close..scope.end).contains(it));
    let mut edits = tokens.replacing(uses, name);
    edits.push(Edit::insert(
        item.start,
        text!["struct ", name, " ", fields, ";\n\n"],
    ));
    edits.push(match is_alone {
        true => text.removal(tokens.bytes(at..close + 2)),
        false => Edit::replace(tokens.bytes(at..close + 1), name),
    });
    Some(edits)
}

pub(super) fn settle(draft: &mut Draft) -> Result<()> {
    draft.separate(|parsed, it| parsed.is_array(it.ty))?;
    draft.rewrite(|pass, _| {
        let all = pass.shader.variables.iter();
        let own = all.filter(|(_, it)| pass.holds(it.span) && !it.name.is_empty());
        own.for_each(|(id, _)| _ = array(pass, id));
        name_parameters(pass);
    })?;
    draft.rewrite_once(|pass, _| {
        let all = pass.shader.variables.iter();
        all.for_each(|(id, _)| _ = worked_out(pass, id));
    })
}

/// A `const` can come from a call only if its arguments are plain, and an array's elements not at
/// all. Another is given its numbers, with its formula in a comment.
fn worked_out(pass: &Pass<'_>, id: VariableId) -> Option<()> {
    use ExprKind::{Builtin, Construct, Field, Literal, Swizzle, Unary};
    let (shader, own) = (&pass.shader, &pass.shader[id]);
    let value = own
        .initialiser
        .filter(|_| own.is_const && pass.holds(own.span))?;
    let is_plain = |part: ExprId| match shader[part].kind {
        Swizzle(..) | Field(..) => false,
        Construct(_) => {
            let mut all = parts(shader, part).into_iter();
            all.all(|it| matches!(shader[it].kind, Literal(_) | Unary(..) | Construct(_)))
        }
        _ => true,
    };
    let calls = match &shader[value].kind {
        Builtin(..) if !parts(shader, value).into_iter().all(is_plain) => vec![value],
        Construct(list) if pass.is_array(own.ty) => list.clone(),
        _ => return None,
    };
    let shape = pass.shape(*calls.first()?)?;
    for (&call, bits) in calls
        .iter()
        .zip(own.value.as_ref()?.chunks(shape.components()))
    {
        let lane = |&bits: &u32| match shape.scalar {
            Scalar::Float => Some(f32::from_bits(bits))
                .filter(|it| it.is_finite())
                .map(|it| format!("{it:?}")),
            Scalar::Int => Some(bits.cast_signed().to_string()),
            Scalar::Uint => Some(format!("{bits}u")),
            Scalar::Bool => Some((bits != 0).to_string()),
        };
        let lanes = bits.iter().map(lane).collect::<Option<Vec<_>>>()?;
        let column = Shape::vector(shape.scalar, shape.rows);
        let columns = lanes.chunks(shape.rows.into()).map(|it| match it {
            [only] => only.clone(),
            _ => format!("{column}({})", it.join(", ")),
        });
        let mut numbers = Vec::from_iter(columns).join(", ");
        if shape.is_matrix() {
            numbers = format!("{shape}({numbers})");
        }
        if let Builtin(..) = shader[call].kind {
            let formula = pass.source(call).replace("*/", "* /");
            pass.replace(shader[call].span, format!("{numbers} /* {formula} */"));
        }
    }
    Some(())
}

/// Godot cannot count an array's elements or work out much of its length, and needs braces for
/// a local's structs, or after a precision.
fn array(pass: &Pass<'_>, id: VariableId) -> Option<()> {
    let (shader, tokens, own) = (&pass.shader, pass.tokens, &pass.shader[id]);
    let Type::Array { element, length } = shader[own.ty] else {
        return None;
    };
    let name = tokens.index_at(pass.spelled(own.span).start);
    let open = match (tokens.before(name), tokens.text(name + 1)) {
        (_, "[") => name + 1,
        ("]", _) => (0..name).rfind(|&at| tokens.text(at) == "[")?,
        _ => return None,
    };
    let close = tokens.arguments(open)?.1;
    let is_number = |name: &str| {
        let mut variables = shader.variables.iter().filter(|it| it.1.name == name);
        let mut defines = shader
            .defines
            .iter()
            .filter(|it| pass.sources.text(it.name) == name);
        variables.all(|(_, it)| {
            it.initialiser
                .is_some_and(|it| matches!(shader[it].kind, ExprKind::Literal(_)))
        }) && defines.all(|it| {
            it.body
                .is_some_and(|it| pass.sources.text(it).parse::<u32>().is_ok())
        })
    };
    let is_hard = |at: usize| match tokens[at].is_word() {
        true => tokens.text(at + 1) == "(" || !is_number(tokens.text(at)),
        false => !tokens[at].is_number() && !"+-*/()".contains(tokens.text(at)),
    };
    if close == open + 1 || (open + 1..close).any(is_hard) {
        pass.overwrite(tokens[open].end()..tokens[close].start, length.to_string());
    }
    let value = &shader[own.initialiser?];
    let is_of_structs = own.storage == Storage::Local && matches!(shader[element], Type::Struct(_));
    if let ExprKind::Construct(list) = &value.kind
        && (is_of_structs || !pass.precision(id).is_empty())
        && !pass.sources.text(value.span).starts_with('{')
    {
        let all = Text::join(list.iter().map(|&it| pass.source(it)), ", ");
        pass.replace(value.span, text!["{", all, "}"]);
    }
    Some(())
}

fn name_parameters(pass: &Pass<'_>) {
    let (shader, tokens) = (&pass.shader, pass.tokens);
    for (function, _) in pass.functions() {
        let all = shader[function].parameters.iter().enumerate();
        for (at, _) in all.filter(|it| shader[*it.1].name.is_empty()) {
            let name = tokens.index_at(pass.spelled(shader[function].span).start);
            if let Some(run) = tokens.call(name).and_then(|it| it.0.into_iter().nth(at)) {
                let new = pass.free_name(&format!("unused{}", at + 1));
                pass.insert(tokens.bytes(run).end, format!(" {new}"));
            }
        }
    }
}
