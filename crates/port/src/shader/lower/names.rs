//! Renaming what the target keeps for itself.

use std::collections::BTreeSet;

use shadewright_glsl::tree::{ExprKind, Storage, Type, TypeId};
use shadewright_glsl::{Version, is_builtin_function, is_reserved};
use shadewright_rewrite::{Draft, Parsed, Result};

use crate::shader::job::{Job, Program};

/// A port may be compiled as any of these, as LÖVE and GameMaker do on different devices.
const VERSIONS: [Version; 3] = [Version::Es(100), Version::Es(300), Version::Desktop(330)];

pub(super) fn rename(job: &Job<'_>, program: &mut Program) -> Result<()> {
    let mut shared = BTreeSet::new();
    for draft in program.drafts() {
        functions(draft)?;
        let parsed = draft.parse()?;
        for name in clashes(job, draft, &parsed) {
            if is_shared(&parsed, &name) {
                shared.insert(name);
            } else {
                let new = draft.take_name(&alternatives(&name));
                respell(draft, &parsed, &name, &new);
            }
        }
    }
    // Both stages must agree on what a uniform or a varying is called.
    for name in shared {
        let new = program
            .drafts()
            .fold(alternatives(&name), |new, draft| draft.free_name(&new));
        for draft in program.drafts() {
            let parsed = draft.parse()?;
            respell(draft, &parsed, &name, &new);
            draft.renames.push((name.clone(), new.clone()));
        }
    }
    Ok(())
}

fn is_shared(parsed: &Parsed, name: &str) -> bool {
    let mut outside = parsed
        .globals()
        .filter(|(_, it)| it.storage != Storage::Global);
    outside
        .any(|(_, variable)| variable.name == name || fields(parsed, variable.ty).contains(&name))
}

fn fields(parsed: &Parsed, ty: TypeId) -> Vec<&str> {
    match parsed.shader[ty] {
        Type::Array { element, .. } => fields(parsed, element),
        Type::Struct(id) => {
            let all = parsed.shader[id].fields.iter();
            all.flat_map(|it| [it.name.as_str()].into_iter().chain(fields(parsed, it.ty)))
                .collect()
        }
        _ => Vec::new(),
    }
}

fn alternatives(name: &str) -> String {
    let words: Vec<_> = name.split('_').filter(|word| !word.is_empty()).collect();
    match (name, &words[..]) {
        ("texture", _) => "tex image".into(),
        (_, ["gl" | "gm" | "love" | "webgl", ..] | []) => format!("my_{}", words.join("_")),
        _ if words[0].starts_with(|it: char| it.is_ascii_digit()) => {
            format!("my_{}", words.join("_"))
        }
        _ => format!("{}_", words.join("_")),
    }
}

/// The author's names that cannot stay.
fn clashes(job: &Job<'_>, draft: &Draft, parsed: &Parsed) -> BTreeSet<String> {
    let (shader, tokens) = (&parsed.shader, parsed.tokens());
    let reserved = (job.dialect.reserved)(job, draft.stage);
    let is_kept = |name: &str| {
        let listed = |word: &str| {
            word.strip_suffix('*')
                .map_or(word == name, |start| name.starts_with(start))
        };
        VERSIONS.iter().any(|&version| is_reserved(name, version))
            || name.contains("__")
            || name.starts_with("webgl_")
            || reserved.split_whitespace().any(listed)
    };
    let is_called = |name: &str| tokens.uses(name).any(|at| tokens.text(at + 1) == "(");
    let mut all = BTreeSet::new();
    for (_, variable) in shader.variables.iter() {
        let name = variable.name.as_str();
        if !parsed.holds(variable.span) || name.starts_with("gl_") || name.is_empty() {
            continue;
        }
        let is_local = matches!(variable.storage, Storage::Local | Storage::Parameter(_));
        let hides = is_builtin_function(name) && (!is_local || name.starts_with("texture"));
        if is_kept(name) || hides || is_called(name) {
            all.insert(name.to_owned());
        }
        let own = fields(parsed, variable.ty).into_iter();
        all.extend(own.filter(|it| is_kept(it)).map(String::from));
    }
    let functions = shader.functions.iter().map(|it| it.1.name.as_str());
    let structs = tokens.uses("struct").map(|at| tokens.text(at + 1));
    let macros = tokens.directives().filter(|it| it.name == "define");
    let macros = macros.filter_map(|it| it.rest.first().map(|name| name.text));
    // A macro with a keyword's name stands in for that keyword, which is still needed.
    let macros = macros.filter(|name| !is_reserved(name, Version::Es(100)));
    let others = functions.chain(structs).chain(macros);
    all.extend(others.filter(|it| is_kept(it)).map(String::from));
    all
}

/// A variable's name is left where a function of the same name is called.
fn respell(draft: &mut Draft, parsed: &Parsed, old: &str, new: &str) {
    let shader = &parsed.shader;
    let variables = || shader.variables.iter().map(|it| it.1);
    let is_function =
        is_builtin_function(old) || shader.functions.iter().any(|it| it.1.name == old);
    let is_both = is_function && variables().any(|it| it.name == old);
    let is_field = variables().any(|it| fields(parsed, it.ty).contains(&old));
    draft.respell(|_, tokens| {
        let all = tokens
            .words(old)
            .filter(|&at| is_field || tokens.before(at) != ".");
        tokens.replacing(all.filter(|at| !is_both || tokens.text(at + 1) != "("), new)
    });
}

/// The author's functions that newer versions of GLSL have built in.
fn functions(draft: &mut Draft) -> Result<()> {
    let parsed = draft.parse()?;
    let names = parsed.shader.functions.iter().map(|it| it.1.name.as_str());
    for old in BTreeSet::from_iter(names.filter(|it| is_builtin_function(it))) {
        let new = draft.take_name(&format!("{old}_"));
        draft.rewrite_once(|pass, _| {
            let (shader, tokens) = (&pass.shader, pass.tokens);
            let calls = shader.expressions.iter().filter(|(_, it)| {
                matches!(it.kind, ExprKind::Builtin(..) | ExprKind::Texture(_))
                    && (pass.sources.text(it.span).contains(old)
                        || pass.sources.expansions(it.span).count() > 0)
            });
            let builtin: Vec<_> = calls.map(|(id, _)| pass.callee(id)).collect();
            let own = tokens
                .uses(old)
                .filter(|at| tokens.text(at + 1) == "(" && !builtin.contains(at));
            own.for_each(|at| pass.overwrite(tokens[at].range(), &new));
        })?;
    }
    Ok(())
}
