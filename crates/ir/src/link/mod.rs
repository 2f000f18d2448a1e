//! Two checked stages to one shader.

mod ends;
mod members;
mod uniforms;
mod varyings;

use rustc_hash::FxHashMap;
use shadewright_glsl::tree::{self, Storage, VariableId};
use shadewright_source::{Code, Diagnostic, Sources};

use crate::limits::with_stack_for_blocks;
use crate::lower::{Export, Feed, Interface, StageWatch, lower};
use crate::optimise::optimise;
use crate::watch::{DrawFacts, Watch, Watched, draw_map, follow};
use crate::{Program, Shader};
use members::Member;
use uniforms::Uniforms;
use varyings::Varyings;

type Feeds = FxHashMap<VariableId, Vec<Feed>>;
type Exports = Vec<(VariableId, Vec<Export>)>;

/// How shaders are lowered. Only `half` changes a value.
#[derive(Clone, Debug)]
pub struct Options {
    /// Whether the optimiser runs.
    pub optimise: bool,
    /// About how many primitives a loop may become when it is unrolled.
    pub unroll_budget: u32,
    /// Whether `mediump` and `lowp` numbers have 16 bits.
    pub half: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            optimise: true,
            unroll_budget: 1500,
            half: false,
        }
    }
}

/// Lowers two stages and joins them.
///
/// An input of the fragment stage that the vertex stage does not supply reads as 0.
pub fn link(
    vertex: &tree::Shader,
    fragment: &tree::Shader,
    options: &Options,
) -> Result<Shader, Vec<Diagnostic>> {
    with_stack_for_blocks(|| join(vertex, fragment, options, None)).map(|linked| linked.shader)
}

/// As [`link`], under a watch. `sources` tells the user's code from an engine's.
pub fn link_watched(
    vertex: &tree::Shader,
    fragment: &tree::Shader,
    options: &Options,
    sources: &Sources,
    watch: Watch,
) -> Result<Watched, Vec<Diagnostic>> {
    with_stack_for_blocks(|| join(vertex, fragment, options, Some((watch, sources))))
}

fn join(
    vertex: &tree::Shader,
    fragment: &tree::Shader,
    options: &Options,
    watch: Option<(Watch, &Sources)>,
) -> Result<Watched, Vec<Diagnostic>> {
    let mut errors = Vec::new();
    let mut uniforms = Uniforms::default();
    let (attributes, mut vertex_feeds) = ends::attributes(vertex);
    let (mut varyings, mut fragment_feeds) = Varyings::pair(vertex, fragment, &mut errors);
    vertex_feeds.extend(uniforms.add_stage(vertex, &mut errors));
    fragment_feeds.extend(uniforms.add_stage(fragment, &mut errors));
    let colours = ends::fragment_exports(fragment, &mut errors);
    if !errors.is_empty() {
        return Err(errors);
    }

    let samplers = &uniforms.sampler_types;
    let watching = watch.map(|(watch, sources)| StageWatch {
        watch,
        sources,
        draw_facts: uniforms.words,
        earlier_roundings: 0,
    });
    let mut watched = Watched::default();
    let mut fragment = compile(
        fragment,
        &Interface {
            feeds: fragment_feeds,
            exports: colours,
            samplers,
        },
        options,
        watching,
        &mut watched,
    )?;
    varyings.keep_read(&mut fragment);
    let in_vertex = watching
        .filter(|it| it.watch.covers_vertices())
        .map(|it| StageWatch {
            earlier_roundings: watched.roundings.len() as u32,
            ..it
        });
    let exports = [ends::builtin_exports(vertex), varyings.exports()].concat();
    let vertex = compile(
        vertex,
        &Interface {
            feeds: vertex_feeds,
            exports,
            samplers,
        },
        options,
        in_vertex,
        &mut watched,
    )?;
    let added_words = match in_vertex.map(|it| it.watch) {
        Some(Watch::Roundings { .. }) => watched.roundings.len() as u32,
        Some(_) => DrawFacts::WORDS,
        None => 0,
    };
    watched.shader = Shader {
        vertex,
        fragment,
        uniforms: uniforms.uniforms,
        uniform_words: uniforms.words + added_words,
        samplers: uniforms.samplers,
        attributes,
        varyings: varyings.interpolations(),
    };
    Ok(watched)
}

fn compile(
    shader: &tree::Shader,
    interface: &Interface<'_>,
    options: &Options,
    watching: Option<StageWatch<'_>>,
    watched: &mut Watched,
) -> Result<Program, Vec<Diagnostic>> {
    let span = shader[shader.main].span;
    let (mut program, notes) =
        lower(shader, interface, options.half, watching).map_err(|error| vec![*error])?;
    watched.sites.extend(notes.sites);
    watched.scopes.extend(notes.scopes);
    let mut roundings = Vec::from_iter(notes.roundings);
    roundings.sort_by_key(|it| it.1);
    watched.roundings.extend(roundings.iter().map(|it| it.0));
    if let Some(StageWatch {
        watch, draw_facts, ..
    }) = watching
    {
        if watch.is_map() {
            program = draw_map(program, watch, span);
        } else if watch.finds_hazards() {
            let (job, hazards) = ((watch, shader.stage, span), &mut watched.hazards);
            program = follow(program, &notes.marks, job, draw_facts, hazards);
        }
    }
    // A watched shader is run on few pixels, which is quicker than optimising it.
    if options.optimise && watching.is_none_or(|watching| watching.watch.is_map()) {
        program = optimise(program, span, options.unroll_budget);
    }
    debug_assert_eq!(program.validate(), Ok(()));
    Ok(program)
}

/// The variables of that storage, without those that the pipeline itself fills or reads.
fn declared(
    shader: &tree::Shader,
    storage: Storage,
) -> impl Iterator<Item = (VariableId, &tree::Variable)> {
    shader
        .interface(storage)
        .filter(|(_, variable)| variable.builtin.is_none())
}

fn mismatch(what: &str, vertex: &Member, fragment: &Member) -> Diagnostic {
    let message = format!(
        "the {what} `{}` is `{}` in the fragment stage, but `{}` in the vertex stage",
        fragment.name, fragment.ty, vertex.ty
    );
    Diagnostic::error(Code::LinkMismatch, fragment.span, message)
        .hint_at(vertex.span, "the vertex stage declares it here")
        .hint("give both the same type, or rename one")
}
