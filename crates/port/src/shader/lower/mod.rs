//! From a lifted shader to the GLSL that a target accepts.

pub(crate) mod bake;
mod formula;
pub(crate) mod inputs;
mod names;
pub(crate) mod textures;

use shadewright_glsl::{Stage, Version};
use shadewright_rewrite::lower::{self, Folding, Ties};
use shadewright_rewrite::{Draft, Edit, Item, Result, Tokens, heading_end};

use crate::shader::input::Input;
use crate::shader::job::{Fidelity, Job, Language};
use crate::shader::program::Program;
use crate::shader::supply::HostValue;

/// Leaves drafts that read only the inputs that the target supplies.
pub(crate) fn lower(job: &Job<'_>, program: &mut Program) -> Result<()> {
    names::rename(job, program)?;
    let folding = Folding {
        arrays: job.language != Language::Lowered,
        calls: job.dialect.folds_calls(job),
    };
    let Program {
        fragment,
        vertex,
        added,
        ..
    } = program;
    language(job, fragment, added)?;
    inputs::derive(job, fragment)?;
    lower::settle_globals(fragment, folding)?;
    if vertex.is_none() && job.dialect.needs_vertex_stage() {
        let text = format!(
            "void main() {{\n    gl_Position = {};\n}}\n",
            Input::Clip.name()
        );
        let draft = vertex.insert(Draft::new(text.into(), Stage::Vertex, Version::Es(100)));
        draft.declare(&Input::declarations());
    }
    if let Some(vertex) = vertex {
        language(job, vertex, added)?;
        inputs::pass_on(job, vertex, fragment)?;
        inputs::derive(job, vertex)?;
        lower::settle_globals(vertex, folding)?;
    }
    Ok(())
}

fn language(job: &Job<'_>, draft: &mut Draft, added: &mut Vec<(String, HostValue)>) -> Result<()> {
    lower::plain_spelling(draft, job.language == Language::Modern)?;
    textures::settle(job, draft, added)?;
    lower::initialise(draft)?;
    lower::spell_out_conversions(draft)?;
    match (job.language, job.fidelity) {
        (Language::Lowered, Fidelity::Usual) => lower::to_es_100(draft, Ties::Up),
        (Language::Lowered, Fidelity::Exact) => lower::to_es_100(draft, Ties::ToEven),
        _ => Ok(()),
    }
}

/// Puts lines where the draft's `precision` statement is, or else after its heading.
pub(crate) fn preamble(draft: &mut Draft, lines: &str) {
    draft.respell(|text, tokens| {
        let own = tokens
            .uses("precision")
            .find(|&at| tokens.text(at + 3) == ";");
        let own = own.map(|at| tokens.bytes(at..at + 4));
        match own {
            Some(own) if own.start == tokens[0].start && !lines.is_empty() => {
                vec![Edit::replace(own, lines.trim_end())]
            }
            _ => {
                let new = (!lines.is_empty())
                    .then(|| Edit::insert(heading_end(text), format!("\n{lines}\n")));
                new.into_iter()
                    .chain(own.map(|own| text.removal(own)))
                    .collect()
            }
        }
    });
}

pub(crate) fn uses_derivatives(draft: &Draft) -> bool {
    ["dFdx", "dFdy", "fwidth"]
        .iter()
        .any(|name| draft.mentions(name))
}

/// A phone links two stages only if a uniform has one precision in both, and their defaults differ.
pub(crate) fn match_precisions(program: &mut Program) {
    let Some(vertex) = &program.vertex else {
        return;
    };
    let theirs = Tokens::of(vertex.text());
    let theirs = theirs.items(&[]);
    let is_plain = |item: &Item<'_>| {
        matches!(item.tokens, [first, ty, ..] if first.text == "uniform"
            && ["float", "int", "vec", "ivec", "mat"].iter().any(|it| ty.text.trim_end_matches(['2', '3', '4']) == *it))
    };
    let is_shared = |item: &&Item<'_>| {
        let mut all = theirs.iter().filter(|it| is_plain(it));
        is_plain(item) && all.any(|it| it.names.iter().any(|name| item.names.contains(name)))
    };
    program.fragment.respell(|_, tokens| {
        let items = tokens.items(&[]);
        let shared = items.iter().filter(is_shared);
        shared
            .map(|item| Edit::insert(item.tokens[1].start, "highp "))
            .collect()
    });
}
