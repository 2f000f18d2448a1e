//! The passes in their order, over a whole shader.

use std::collections::HashSet;

use shadewright_glsl::tree::{ExprKind, Scalar, Storage};

use super::arrays::{array_declarator, array_length, array_statement, name_constructor};
use super::builtins::builtin;
use super::globals::{Folding, assign_at_start, computed, drop_const};
use super::integers::integer_operator;
use super::loops::counted_loop;
use super::spelling::{brace_list, convert, scalar_swizzle, uniform_initialiser};
use super::switches::switch;
use crate::draft::Draft;
use crate::parsed::Parsed;
use crate::refusal::Result;
use crate::text::Edit;

/// Rewrites `1.0f` unless the version `has_suffix`, `;` after a function, `{}` lists and swizzled
/// scalars. Uniforms lose their initial values, which the host must set instead.
pub fn plain_spelling(draft: &mut Draft, has_suffix: bool) -> Result<()> {
    for size in 2..=4 {
        draft.replace_word(&format!("mat{size}x{size}"), &format!("mat{size}"));
    }
    let inactive = draft.parse()?.inactive();
    draft.respell(|text, tokens| {
        let numbers = tokens.iter().filter(|it| {
            it.is_number() && !it.text.starts_with("0x") && !it.text.starts_with("0X")
        });
        let suffixed = numbers.filter_map(|it| Some((it, it.text.strip_suffix(['f', 'F'])?)));
        let plain = suffixed.filter_map(|(token, digits)| match digits.contains(['.', 'e', 'E']) {
            true => (!has_suffix).then(|| Edit::replace(token.range(), digits)),
            false => Some(Edit::replace(token.range(), format!("{digits}.0"))),
        });
        let items = tokens.items(&inactive);
        let empty = items
            .iter()
            .filter(|item| matches!(item.tokens, [only] if only.text == ";"));
        plain
            .chain(empty.map(|item| text.removal(item.range())))
            .collect()
    });
    draft.rewrite_once(|pass, _| {
        let uniforms = pass
            .globals()
            .filter(|(_, it)| it.storage == Storage::Uniform);
        let edits = uniforms.filter_map(|(id, _)| uniform_initialiser(pass, id));
        edits.flatten().for_each(|edit| pass.edit(edit));
    })?;
    draft.rewrite_expressions(|pass, id| brace_list(pass, id).or_else(|| scalar_swizzle(pass, id)))
}

/// Makes every implicit conversion an explicit one.
pub fn spell_out_conversions(draft: &mut Draft) -> Result<()> {
    draft.rewrite(|pass, _| {
        let all = pass.shader.expressions.iter();
        let converted = all.filter_map(|(id, expression)| match expression.kind {
            ExprKind::Convert(inner) => Some((inner, pass.shape(id)?.scalar)),
            _ => None,
        });
        convert(pass, &converted.collect::<Vec<_>>());
    })
}

/// Assigns the first values that cannot be worked out while compiling as `main` starts.
pub fn settle_globals(draft: &mut Draft, folding: Folding) -> Result<()> {
    let late = |parsed: &Parsed| computed(parsed, folding, &|id| parsed.has_constant(id));
    let parsed = draft.parse()?;
    let names: HashSet<_> = late(&parsed)
        .into_iter()
        .map(|id| &parsed.shader[id].name)
        .collect();
    if names.is_empty() {
        return Ok(());
    }
    draft.separate(|_, it| {
        names.contains(&it.name) && (it.is_const || it.storage == Storage::Global)
    })?;
    draft.rewrite_once(|pass, _| {
        let is_local = |&id: &_| pass.shader.variables[id].storage == Storage::Local;
        let (locals, globals): (Vec<_>, Vec<_>) = late(pass).into_iter().partition(is_local);
        locals.into_iter().for_each(|id| _ = drop_const(pass, id));
        assign_at_start(pass, pass.shader.main, &globals);
    })
}

/// Gives a name to each array that is built in the middle of a statement.
pub fn name_constructors(draft: &mut Draft) -> Result<()> {
    draft.rewrite_statements(name_constructor)
}

/// Rewrites the statements, operators, built-in functions and arrays that GLSL ES 1.00 lacks, and
/// the loops that WebGL 1 does.
pub fn to_es_100(draft: &mut Draft) -> Result<()> {
    let parsed = draft.parse()?;
    let mut all = parsed.shader.expressions.iter();
    if let Some((_, first)) = all.find(|it| {
        parsed
            .shape(it.0)
            .is_some_and(|it| it.scalar == Scalar::Uint)
    }) {
        let what = "GLSL ES 1.00 has no `uint`, and its `int` may be too small to stand in for one";
        return Err(draft.refusal(parsed.bytes(first.span), what));
    }
    draft.rewrite_statements(switch)?;
    draft.rewrite_expressions(|pass, id| {
        let call = || builtin(pass, id, false);
        integer_operator(pass, id)
            .or_else(call)
            .or_else(|| array_length(pass, id))
    })?;
    settle_globals(
        draft,
        Folding {
            arrays: false,
            calls: true,
        },
    )?;
    name_constructors(draft)?;
    draft.separate(|parsed, it| parsed.is_array(it.ty))?;
    draft.rewrite_statements(array_statement)?;
    draft.rewrite(|pass, _| {
        let all = pass.shader.variables.iter();
        all.for_each(|(id, _)| _ = array_declarator(pass, id));
    })?;
    draft.rewrite_statements(counted_loop)
}
