//! A shader's IR as one WGSL module, with the entry points `vertex` and `fragment`.
//!
//! Value `n` is named `vn`, and every integer is a `u32`.

mod arithmetic;
mod control;
mod interface;
mod reflection;
mod sample;

use std::fmt::{Display, Formatter};

use shadewright_frame::{Filter, Topology};
use shadewright_ir::{Program, Value};
use shadewright_math::Kind;

use control::Construct;
pub use interface::{Header, OVERRUNS_BINDING, texture_binding, varying_words};
pub use reflection::{Reflection, Stage};

/// Everything besides the shader that its WGSL depends on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    /// Points are drawn as an instance of a square each.
    pub topology: Topology,
    /// How many colour targets the pass has.
    pub targets: usize,
    /// Whether the draw tests depth.
    pub tests_depth: bool,
    /// One for each of the shader's samplers.
    pub filters: Vec<Filter>,
    /// For the vertex and the fragment stage: whether its loops could pass the limit.
    pub counts_steps: [bool; 2],
    /// Whether the driver may end a long loop and say nothing.
    pub driver_cuts_loops: bool,
    /// Whether the uniforms and tables are too large for a uniform buffer.
    pub has_large_block: bool,
}

/// The module for a shader, given its [`Reflection`].
pub fn module(
    shader: &shadewright_ir::Shader,
    reflection: &Reflection,
    variant: &Variant,
) -> String {
    let mut text = interface::declarations(shader, reflection, variant);
    for stage in Stage::BOTH {
        let program = stage.of(shader);
        let mut writer = Writer {
            shader,
            reflection,
            variant,
            stage,
            program,
            needs_neighbours: reflection.stage(stage).needs_neighbours(&variant.filters),
            text: &mut text,
            depth: 0,
            names: program.instructions.len() as u32,
            loops: 0,
            enclosing: Vec::new(),
        };
        writer.entry_point();
    }
    text
}

/// A `let` or a `var`: one of the program's values, or a step towards one.
#[derive(Clone, Copy, PartialEq)]
struct Name(u32);

impl From<Value> for Name {
    fn from(value: Value) -> Self {
        Self(value.0)
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut Formatter<'_>) -> std::fmt::Result {
        write!(f, "v{}", self.0)
    }
}

/// Writes one stage.
struct Writer<'a> {
    shader: &'a shadewright_ir::Shader,
    reflection: &'a Reflection,
    variant: &'a Variant,
    stage: Stage,
    program: &'a Program,
    /// Whether a fragment's values matter to the others of its quad.
    needs_neighbours: bool,
    text: &'a mut String,
    depth: usize,
    names: u32,
    /// How many have been started.
    loops: u32,
    enclosing: Vec<Construct<'a>>,
}

impl Writer<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend(std::iter::repeat_n("  ", self.depth));
        self.text.push_str(line.as_ref());
        self.text.push('\n');
    }

    fn open(&mut self, head: impl Display) {
        self.line(format!("{head} {{"));
        self.depth += 1;
    }

    fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    fn fresh_name(&mut self) -> Name {
        self.names += 1;
        Name(self.names - 1)
    }

    fn bind(&mut self, expression: impl Display) -> Name {
        let name = self.fresh_name();
        self.line(format!("let {name} = {expression};"));
        name
    }

    fn kind(&self, value: Value) -> Kind {
        self.program.instruction(value).kind
    }

    fn counts_steps(&self) -> bool {
        self.variant.counts_steps[self.stage as usize]
    }
}

fn type_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Bool => "bool",
        Kind::Int => "u32",
        Kind::Float => "f32",
    }
}

/// A `u32` expression's bits as a value of that kind.
fn from_word(kind: Kind, word: impl Display) -> String {
    match kind {
        Kind::Bool => format!("{word} != 0u"),
        Kind::Int => word.to_string(),
        Kind::Float => format!("bitcast<f32>({word})"),
    }
}

fn to_word(kind: Kind, value: Name) -> String {
    match kind {
        Kind::Bool => format!("u32({value})"),
        Kind::Int => value.to_string(),
        Kind::Float => format!("bitcast<u32>({value})"),
    }
}

fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(", ")
}
