//! What a version lacks, rewritten where it stands by the passes that ports use.

use std::collections::HashSet;
use std::ops::Range;

use shadewright_glsl::syntax::WordKind;
use shadewright_glsl::tree::{ExprId, Scalar, StmtId};
use shadewright_rewrite::lower;
use shadewright_rewrite::{Edit, Pass};
use shadewright_source::Fix;
use shadewright_source::facts::Feature;

use super::site::{Site, Stage};

fn mentions(site: &Site<'_>, bytes: Range<usize>, names: &HashSet<&str>) -> bool {
    let own = site.tokens.within(bytes.start..bytes.end.max(bytes.start));
    !names.is_empty() && own.iter().any(|it| names.contains(it.text))
}

/// The edits of a pass, if it is `done` and what they replace holds none of the `unsure` names.
pub(super) fn take(
    site: &Site<'_>,
    pass: &Pass<'_>,
    done: Option<()>,
    unsure: &HashSet<&str>,
) -> Option<Vec<Edit>> {
    let edits = done.and(pass.take_edits())?;
    let is_sure = |it: &Edit| !mentions(site, it.range.clone(), unsure);
    // An engine that has a language of its own takes none of GLSL's older forms.
    (!site.compiled.engine.rules().translates && edits.iter().all(is_sure)).then_some(edits)
}

/// The same as a repair, which holds for as long as each name keeps its type.
fn offer(site: &Site<'_>, pass: &Pass<'_>, done: Option<()>, advice: &str) -> Option<Fix> {
    site.fix(advice, take(site, pass, done, &site.branches.retyped)?)
}

/// Whether a value can be given the type that it is converted to here, wherever that text is used.
pub(super) fn can_convert(site: &Site<'_>) -> bool {
    let (tokens, branches) = (site.tokens, site.branches);
    let directive = tokens.get(site.token()).and_then(|it| it.directive);
    let in_macro = directive.map(|hash| tokens.text(tokens.index_at(hash) + 2));
    let suits = |stage: &Stage<'_>| {
        let is_int = |&&id: &&ExprId| {
            stage
                .pass
                .shape(id)
                .is_some_and(|it| it.scalar == Scalar::Int)
        };
        let copies = stage.spelled_at.get(&site.at).into_iter().flatten();
        let copies: Vec<_> = copies.filter(is_int).collect();
        copies.iter().all(|id| match stage.converted.get(id) {
            Some(&taker) => branches.retyped.is_empty() || !is_beside_retyped(site, stage, taker),
            None => copies.len() == 1,
        })
    };
    in_macro.is_none_or(|it| !branches.unseen.contains(it)) && site.stages.iter().all(suits)
}

/// In another build, what a value is beside may be an integer too, and then they divide as such.
fn is_beside_retyped(site: &Site<'_>, stage: &Stage<'_>, taker: Option<ExprId>) -> bool {
    let (pass, Range { start, end }) = (&stage.pass, site.at.clone());
    let mut before = site.tokens[..site.token()].iter();
    let last = before.rfind(|it| matches!(it.text, ";" | "{" | "}"));
    let whole = match taker.map(|id| pass.shader[id].span) {
        Some(span) if pass.holds(span) => pass.bytes(span),
        _ => last.map_or(0, |it| it.start)..end,
    };
    let is_retyped = |bytes: Range<usize>| {
        let [mut at, end] = [bytes.start, bytes.end].map(|it| site.tokens.index_at(it));
        while at < end && !site.branches.retyped.contains(site.tokens.text(at)) {
            // A constructor has one type, whatever it is given.
            let is_type = WordKind::of(site.tokens.text(at)) == Some(WordKind::Type);
            let call = is_type.then(|| site.tokens.call(at)).flatten();
            at = call.map(|it| it.1).filter(|&it| it < end).unwrap_or(at) + 1;
        }
        at < end
    };
    match whole.contains(&start) {
        true => is_retyped(whole.start..start) || is_retyped(end..whole.end),
        false => is_retyped(whole),
    }
}

/// Rewrites the type, operator, call or statement that the version lacks.
pub(super) fn older_form(site: &Site<'_>, feature: Feature) -> Option<Fix> {
    if let word @ ("mat2x2" | "mat3x3" | "mat4x4") = site.word() {
        let edit = Edit::replace(site.at.clone(), &word[..4]);
        return site.fix(format!("write `{}`", &word[..4]), [edit]);
    }
    let (stage, token) = (site.stage()?, site.token());
    let (pass, value, statement) = (
        &stage.pass,
        stage.expressions[token],
        stage.statements[token],
    );
    let (done, advice) = match feature {
        Feature::IntegerOperator => (lower::integer_operator(pass, value?), "use arithmetic"),
        Feature::Function => {
            let done = lower::builtin(pass, value?, is_converted(site, stage, value?));
            (done, "write it with the functions that there are")
        }
        // Another build may have other labels, and other `break`s.
        Feature::Switch
            if pass
                .tokens
                .has_directive(pass.bytes(pass.shader[statement?].span)) =>
        {
            return None;
        }
        Feature::Switch => (lower::switch(pass, statement?), "write it as `if`s"),
        Feature::ArrayConstructor => {
            let id = statement?;
            let done =
                lower::array_statement(pass, id).or_else(|| lower::name_constructor(pass, id));
            (done, "assign each element")
        }
        _ => return other_form(site, pass, value, statement),
    };
    offer(site, pass, done, advice)
}

fn other_form(
    site: &Site<'_>,
    pass: &Pass<'_>,
    value: Option<ExprId>,
    statement: Option<StmtId>,
) -> Option<Fix> {
    // These write out a length, which another build must have too.
    let sized =
        |done, advice: &str| site.fix(advice, take(site, pass, done, &site.branches.changed)?);
    let length = sized(
        value.and_then(|id| lower::array_length(pass, id)),
        "write its length",
    );
    let copy = || statement.and_then(|id| lower::array_statement(pass, id));
    let swizzle = || value.and_then(|id| lower::scalar_swizzle(pass, id));
    let declarator = || lower::array_declarator(pass, *site.declared()?.1.first()?);
    length
        .or_else(|| offer(site, pass, swizzle(), "use a constructor"))
        .or_else(|| sized(copy(), "assign each element"))
        .or_else(|| offer(site, pass, declarator(), "put its length after its name"))
}

/// Whether a value is at once turned into floats, by the compiler or by an earlier repair.
fn is_converted(site: &Site<'_>, stage: &Stage<'_>, id: ExprId) -> bool {
    let Range { start, end } = stage.pass.bytes(stage.pass.shader[id].span);
    let is_cast = site.text[..start].ends_with("float(") && site.text[end..].starts_with(')');
    is_cast || stage.converted.contains_key(&id)
}

/// A `{}` list as a constructor.
pub(super) fn constructor(site: &Site<'_>) -> Option<Fix> {
    let stage = site.stage()?;
    let done = lower::brace_list(&stage.pass, stage.expressions[site.token()]?);
    offer(site, &stage.pass, done, "use a constructor")
}

/// Rewrites the nearest loop around the fault that needs it.
pub(super) fn counted_loop(site: &Site<'_>) -> Option<Fix> {
    let (Stage { pass, loops, .. }, mut token) = (site.stage()?, site.token());
    let advice = "give it a constant bound, and leave it with `break`";
    loop {
        let whole = pass.bytes(pass.shader[loops[token]?].span);
        let around = loops[token].filter(|_| whole.contains(&site.at.start));
        let done = around.and_then(|id| lower::counted_loop(pass, id));
        if let Some(fix) = offer(site, pass, done, advice) {
            return Some(fix);
        }
        token = site.tokens.index_at(whole.start).checked_sub(1)?;
    }
}

/// Drops the `const` from a variable whose value is not a constant.
pub(super) fn drop_const(site: &Site<'_>) -> Option<Fix> {
    let (Stage { pass, .. }, id) = site.initialised()?;
    let edits = lower::drop_const(pass, id).and(pass.take_edits());
    site.fix("remove `const`", edits?)
}
