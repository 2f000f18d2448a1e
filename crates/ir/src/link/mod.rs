//! Two checked stages to one shader.

mod ends;
mod members;
mod uniforms;
mod varyings;

use rustc_hash::FxHashMap;
use shadewright_glsl::tree::{self, Storage, VariableId};
use shadewright_glsl::{Diagnostic, Severity};

use crate::limits::STACK_BYTES;
use crate::lower::{Export, Feed, Interface, lower};
use crate::optimise::optimise;
use crate::{Program, Shader};
use members::Member;
use uniforms::Uniforms;
use varyings::Varyings;

type Feeds = FxHashMap<VariableId, Vec<Feed>>;
type Exports = Vec<(VariableId, Vec<Export>)>;

/// How shaders are lowered. None of these changes a value.
#[derive(Clone, Debug)]
pub struct Options {
    /// Whether the optimiser runs.
    pub optimise: bool,
    /// About how many primitives a loop may become when it is unrolled.
    pub unroll_budget: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            optimise: true,
            unroll_budget: 1500,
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
    // Inlining recurses far deeper than the caller's stack can be trusted to allow.
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    std::thread::scope(|scope| {
        match thread.spawn_scoped(scope, || join(vertex, fragment, options)) {
            Ok(running) => running
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(error) => Err(vec![Diagnostic::new(
                Severity::Error,
                "system",
                format!("cannot start the compiler's thread: {error}"),
            )]),
        }
    })
}

fn join(
    vertex: &tree::Shader,
    fragment: &tree::Shader,
    options: &Options,
) -> Result<Shader, Vec<Diagnostic>> {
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
    let mut fragment = compile(
        fragment,
        &Interface {
            feeds: fragment_feeds,
            exports: colours,
            samplers,
        },
        options,
    )?;
    varyings.keep_read(&mut fragment);
    let exports = [ends::builtin_exports(vertex), varyings.exports()].concat();
    let vertex = compile(
        vertex,
        &Interface {
            feeds: vertex_feeds,
            exports,
            samplers,
        },
        options,
    )?;
    Ok(Shader {
        vertex,
        fragment,
        uniforms: uniforms.uniforms,
        uniform_words: uniforms.words,
        samplers: uniforms.samplers,
        attributes,
        varyings: varyings.interpolations(),
    })
}

fn compile(
    shader: &tree::Shader,
    interface: &Interface<'_>,
    options: &Options,
) -> Result<Program, Vec<Diagnostic>> {
    let mut program = lower(shader, interface).map_err(|error| vec![*error])?;
    if options.optimise {
        program = optimise(program, shader[shader.main].span, options.unroll_budget);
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
    Diagnostic::error("link-mismatch", fragment.span, message)
        .hint_at(vertex.span, "the vertex stage declares it here")
        .hint("give both the same type, or rename one")
}
