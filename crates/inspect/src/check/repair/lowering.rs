//! What a version lacks, rewritten where it stands by the passes that ports use.

use std::collections::HashSet;
use std::ops::Range;

use shadewright_glsl::tree::{ExprId, Scalar};
use shadewright_rewrite::lower::{self, Ties};
use shadewright_rewrite::{Edit, Pass};
use shadewright_source::Fix;
use shadewright_source::facts::Feature;

use super::site::{Site, Stage};

fn mentions(site: &Site<'_>, bytes: Range<usize>, names: &HashSet<&str>) -> bool {
    let bytes = bytes.start..bytes.end.max(bytes.start);
    !names.is_empty()
        && site
            .tokens
            .within(bytes)
            .iter()
            .any(|it| names.contains(it.text))
}

/// The edits of a pass, unless what they replace holds one of the `unsure` names.
pub(super) fn lowered(
    site: &Site<'_>,
    stage: &Stage<'_>,
    unsure: &HashSet<&str>,
    run: impl FnOnce(&Pass<'_>) -> Option<()>,
) -> Option<Vec<Edit>> {
    let (done, edits) = (run(&stage.pass), stage.pass.take_edits());
    // An engine that has a language of its own takes none of GLSL's older forms.
    let is_glsl = !site.compiled.engine.rules().translates;
    done.and(edits).filter(|all| {
        is_glsl
            && !all
                .iter()
                .any(|it| mentions(site, it.range.clone(), unsure))
    })
}

/// Whether a value can be given the type that it is converted to here, wherever that text is used.
pub(super) fn can_convert(site: &Site<'_>) -> bool {
    let (tokens, branches) = (site.tokens, site.branches);
    let directive = tokens.get(site.token()).and_then(|it| it.directive);
    if directive.is_some_and(|hash| {
        branches
            .unseen
            .contains(tokens.text(tokens.index_at(hash) + 2))
    }) {
        return false;
    }
    site.stages.iter().all(|stage| {
        let pass = &stage.pass;
        let copies = stage.spelled_at.get(&site.at).into_iter().flatten();
        let copies: Vec<_> = copies
            .filter(|&&id| pass.shape(id).is_some_and(|it| it.scalar == Scalar::Int))
            .collect();
        // In another build, what it is beside may be an integer too, and then they divide as such.
        let is_beside_retyped = |taker: &Option<ExprId>| {
            let whole = match taker
                .map(|id| pass.shader[id].span)
                .filter(|&it| pass.holds(it))
            {
                Some(span) => pass.bytes(span),
                None => {
                    let last = tokens[..site.token()]
                        .iter()
                        .rfind(|it| matches!(it.text, ";" | "{" | "}"));
                    last.map_or(0, |it| it.start)..site.at.end
                }
            };
            match whole.contains(&site.at.start) {
                true => [whole.start..site.at.start, site.at.end..whole.end]
                    .into_iter()
                    .any(|it| mentions(site, it, &branches.retyped)),
                false => mentions(site, whole, &branches.retyped),
            }
        };
        copies.iter().all(|id| match stage.converted.get(id) {
            Some(taker) => branches.retyped.is_empty() || !is_beside_retyped(taker),
            None => copies.len() == 1,
        })
    })
}

/// Rewrites the type, operator, call or statement that the version lacks.
pub(super) fn older_form(site: &Site<'_>, feature: Feature) -> Option<Fix> {
    if let word @ ("mat2x2" | "mat3x3" | "mat4x4") = site.word() {
        return site.fix(
            format!("write `{}`", &word[..4]),
            [Edit::replace(site.at.clone(), &word[..4])],
        );
    }
    let (stage, branches) = (site.stage()?, site.branches);
    let (expression, statement) = (
        stage.expressions[site.token()],
        stage.statements[site.token()],
    );
    let fix = |advice, unsure, run: &dyn Fn(&Pass<'_>) -> Option<()>| {
        site.fix(advice, lowered(site, stage, unsure, run)?)
    };
    let fill = |pass: &Pass<'_>| lower::array_statement(pass, statement?);
    match feature {
        Feature::IntegerOperator => fix("write it as arithmetic", &branches.retyped, &|pass| {
            lower::integer_operator(pass, expression?)
        }),
        Feature::Function => fix(
            "write it with the functions that there are",
            &branches.retyped,
            &|pass| {
                lower::builtin(
                    pass,
                    expression?,
                    Ties::ToEven,
                    is_converted(site, stage, expression?),
                )
            },
        ),
        // Another build may have other labels, and other `break`s.
        Feature::Switch => fix("write it as `if`s", &branches.retyped, &|pass| {
            let is_whole = !pass
                .tokens
                .has_directive(pass.bytes(pass.shader[statement?].span));
            lower::switch(pass, statement.filter(|_| is_whole)?)
        }),
        Feature::ArrayConstructor => fix("assign each element", &branches.retyped, &|pass| {
            fill(pass).or_else(|| lower::name_constructor(pass, statement?))
        }),
        _ => fix("write its length", &branches.changed, &|pass| {
            lower::array_length(pass, expression?)
        })
        .or_else(|| {
            fix("use a constructor", &branches.retyped, &|pass| {
                lower::scalar_swizzle(pass, expression?)
            })
        })
        .or_else(|| fix("assign each element", &branches.changed, &fill))
        .or_else(|| {
            let first = *site.declared()?.1.first()?;
            fix(
                "put its length after its name",
                &branches.retyped,
                &|pass| lower::array_declarator(pass, first),
            )
        }),
    }
}

/// Whether a value is at once turned into floats, by the compiler or by an earlier repair.
fn is_converted(site: &Site<'_>, stage: &Stage<'_>, id: ExprId) -> bool {
    let own = stage.pass.bytes(stage.pass.shader[id].span);
    let is_cast =
        site.text[..own.start].ends_with("float(") && site.text[own.end..].starts_with(')');
    is_cast || stage.converted.contains_key(&id)
}

/// A `{}` list as a constructor.
pub(super) fn constructor(site: &Site<'_>) -> Option<Fix> {
    let stage = site.stage()?;
    let list = |pass: &Pass<'_>| lower::brace_list(pass, stage.expressions[site.token()]?);
    site.fix(
        "use a constructor",
        lowered(site, stage, &site.branches.retyped, list)?,
    )
}

/// Rewrites the nearest loop around the fault that needs it.
pub(super) fn counted_loop(site: &Site<'_>) -> Option<Fix> {
    let (stage, mut token) = (site.stage()?, site.token());
    loop {
        let id = stage.loops[token]?;
        let whole = stage.pass.bytes(stage.pass.shader[id].span);
        let run = |pass: &Pass<'_>| {
            lower::counted_loop(pass, whole.contains(&site.at.start).then_some(id)?)
        };
        let edits = lowered(site, stage, &site.branches.retyped, run);
        if let Some(fix) = site.fix(
            "give it a constant bound, and leave it with `break`",
            edits.unwrap_or_default(),
        ) {
            return Some(fix);
        }
        token = site.tokens.index_at(whole.start).checked_sub(1)?;
    }
}

/// Drops the `const` from a variable whose value is not a constant.
pub(super) fn drop_const(site: &Site<'_>) -> Option<Fix> {
    let (stage, id) = site.initialised()?;
    let (done, edits) = (lower::drop_const(&stage.pass, id), stage.pass.take_edits());
    site.fix("remove `const`", done.and(edits)?)
}
