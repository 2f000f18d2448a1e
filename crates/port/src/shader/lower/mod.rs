//! From a lifted shader to the GLSL that a target accepts.

pub(crate) mod bake;
mod blurred;
mod formula;
pub(crate) mod inputs;
mod names;
mod pixels;
pub(crate) mod textures;

use shadewright_engines::Platform;
use shadewright_glsl::{Stage, Version};
use shadewright_rewrite::lower::{self, Folding};
use shadewright_rewrite::{Draft, Edit, Item, Result, Tokens, heading_end};

use crate::shader::input::{HostValue, Input};
use crate::shader::job::{Job, Language, Program, VertexStage};

/// Searching a longer array for an element would slow every device down for the sake of WebGL 1.
const LONGEST_SEARCHED: u32 = 32;

/// Leaves drafts that read only the inputs that the target supplies.
pub(crate) fn lower(job: &Job<'_>, program: &mut Program) -> Result<()> {
    names::rename(job, program)?;
    let guarded = program.drafts().map(|it| lower::guard(it, job.guards));
    program.guarded = guarded.collect::<Result<Vec<_>>>()?.concat();
    let folding = Folding {
        arrays: job.language != Language::Lowered,
        calls: (job.dialect.folds_calls)(job.engine),
    };
    let (fragment, vertex) = (&mut program.fragment, &mut program.vertex);
    let added = &mut program.added;
    language(job, fragment, added)?;
    inputs::derive(job, fragment)?;
    let place = pixels::from_varying(job, fragment, vertex.is_some());
    lower::settle_globals(fragment, folding)?;
    if vertex.is_none() && (job.dialect.vertex_stage == VertexStage::Always || place.is_some()) {
        let text = format!("void main() {{\n    gl_Position = {};\n}}\n", Input::Clip);
        let draft = vertex.insert(Draft::new(text.into(), Stage::Vertex, Version::Es(100)));
        draft.declare(&Input::declarations());
    }
    if let Some(vertex) = vertex {
        language(job, vertex, added)?;
        inputs::pass_on(job, vertex, fragment)?;
        inputs::derive(job, vertex)?;
        if let Some(place) = place {
            pixels::fill(job, vertex, &place)?;
        }
        lower::settle_globals(vertex, folding)?;
    }
    Ok(())
}

fn language(job: &Job<'_>, draft: &mut Draft, added: &mut Vec<(String, HostValue)>) -> Result<()> {
    lower::plain_spelling(draft, job.language == Language::Modern)?;
    textures::settle(job, draft, added)?;
    blurred::limit_levels(job, draft)?;
    lower::initialise(draft)?;
    lower::without_struct_choices(draft)?;
    lower::spell_out_conversions(draft)?;
    if job.language != Language::Lowered {
        return Ok(());
    }
    lower::to_es_100(draft)?;
    let is_web = |it: &Platform| matches!(it, Platform::WebGl1 | Platform::WebGl2);
    match job.target {
        Some(named) if is_web(&named) => lower::constant_indices(draft, u32::MAX),
        None if job.owed.iter().any(is_web) => lower::constant_indices(draft, LONGEST_SEARCHED),
        _ => Ok(()),
    }
}

/// The statements that give a fragment stage 32 bits, for its `int`s too if it has any.
pub(crate) fn highp(draft: &Draft) -> &'static str {
    let mut integers = "int ivec2 ivec3 ivec4 uint uvec2 uvec3 uvec4".split(' ');
    match integers.any(|it| draft.mentions(it)) {
        true => "precision highp float;\nprecision highp int;\n",
        false => "precision highp float;\n",
    }
}

/// Puts lines where the draft's `precision` statement is, or else after its heading.
pub(crate) fn preamble(draft: &mut Draft, lines: &str) {
    draft.respell(|text, tokens| {
        let own = tokens.precision_statements().next();
        let own = own.map(|at| tokens.bytes(at..at + 4));
        let new = Some(lines).filter(|it| !it.is_empty());
        if let (Some(own), Some(new)) = (own.clone().filter(|it| it.start == tokens[0].start), new)
        {
            return vec![Edit::replace(own, new.trim_end())];
        }
        let new = new.map(|it| Edit::insert(heading_end(text), format!("\n{it}\n")));
        Vec::from_iter(new.into_iter().chain(own.map(|it| text.removal(it))))
    });
}

/// Those lines, if the draft takes derivatives.
pub(crate) fn for_derivatives<'a>(draft: &Draft, lines: &'a str) -> &'a str {
    let is_needed = ["dFdx", "dFdy", "fwidth"]
        .iter()
        .any(|it| draft.mentions(it));
    if is_needed { lines } else { "" }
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
