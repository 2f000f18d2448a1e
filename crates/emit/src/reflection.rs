//! What a shader needs from a device, found once.

use std::collections::BTreeSet;

use shadewright_frame::{Filter, RenderError};
use shadewright_ir::{Block, Input, Level, Loop, Node, Op, Program, Shader};

/// Drivers take minutes over more.
const MAX_NODES: usize = 100_000;
/// WGSL allows 127, but llvmpipe computes nonsense past 80, and adds levels of its own.
const MAX_NESTING: usize = 60;
/// The words of one invocation's arrays.
const MAX_ARRAY_WORDS: u64 = 16_384;
/// How many nodes may be looked at to find how long one stage's loops can run.
const EFFORT: usize = 1 << 18;

/// One of a shader's two programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Runs for each vertex.
    Vertex,
    /// Runs for each pixel.
    Fragment,
}

impl Stage {
    /// In the order that they run.
    pub const BOTH: [Self; 2] = [Self::Vertex, Self::Fragment];

    /// Its program.
    pub fn of(self, shader: &Shader) -> &Program {
        match self {
            Self::Vertex => &shader.vertex,
            Self::Fragment => &shader.fragment,
        }
    }

    /// Its loops, in the order that they start.
    pub fn loops(self, shader: &Shader) -> Vec<&Loop> {
        let mut loops = Vec::new();
        self.of(shader).body.for_each_node(&mut |node| {
            if let Node::Loop(repeat) = node {
                loops.push(&**repeat);
            }
        });
        loops
    }
}

/// What a shader reads, and where that is laid out.
#[derive(Debug)]
pub struct Reflection {
    stages: [StageReflection; 2],
    /// The attributes and components that are read. A vertex is its index, then these.
    pub attributes: Vec<(u32, u8)>,
    /// The samplers that either stage reads.
    pub textures: BTreeSet<u32>,
    /// Both stages' tables, which follow the uniforms in a draw's block.
    pub tables: Vec<u32>,
}

/// The same for one stage.
#[derive(Debug, Default)]
pub struct StageReflection {
    /// How many it has.
    pub loops: u32,
    /// At least the steps of one invocation, and as many as a software driver counts.
    pub most_steps: u64,
    /// Where each of its tables starts in the block's words.
    pub(crate) table_starts: Vec<u32>,
    /// The samplers that it reads.
    pub textures: BTreeSet<u32>,
    /// The samplers whose mipmap level would come from derivatives.
    implicit: BTreeSet<u32>,
    has_derivatives: bool,
}

impl StageReflection {
    pub(crate) fn needs_neighbours(&self, filters: &[Filter]) -> bool {
        let has_levels = |&texture: &u32| filters[texture as usize].has_mipmaps();
        self.has_derivatives || self.implicit.iter().any(has_levels)
    }
}

impl Reflection {
    /// Fails for a shader that is too large for a GPU.
    pub fn new(shader: &Shader) -> Result<Self, RenderError> {
        let mut reflection = Self {
            stages: Default::default(),
            attributes: Vec::new(),
            textures: BTreeSet::new(),
            tables: Vec::new(),
        };
        for stage in Stage::BOTH {
            check_size(stage.of(shader))?;
            reflection.stages[stage as usize] =
                reflection.add(stage.of(shader), shader.uniform_words);
        }
        reflection.attributes.sort_unstable();
        reflection.attributes.dedup();
        Ok(reflection)
    }

    fn add(&mut self, program: &Program, uniform_words: u32) -> StageReflection {
        let mut effort = EFFORT;
        let mut stage = StageReflection {
            most_steps: most_steps(program, &program.body, &mut effort),
            ..StageReflection::default()
        };
        for table in &program.tables {
            let start = uniform_words + self.tables.len() as u32;
            stage.table_starts.push(start);
            self.tables.extend(table);
        }
        program.body.for_each_node(&mut |node| match node {
            Node::Loop(_) => stage.loops += 1,
            Node::Sample(sample) => {
                stage.textures.insert(sample.texture);
                if matches!(sample.level, Level::Implicit(_)) {
                    stage.implicit.insert(sample.texture);
                }
            }
            Node::Define(value) => match program.instruction(*value).op {
                Op::Derivative(..) => stage.has_derivatives = true,
                Op::TextureSize { texture, .. } => stage.textures.extend([texture]),
                Op::Input(Input::Attribute { index, component }) => {
                    self.attributes.push((index, component));
                }
                _ => {}
            },
            _ => {}
        });
        self.textures.extend(&stage.textures);
        stage
    }

    /// What one stage needs.
    pub fn stage(&self, stage: Stage) -> &StageReflection {
        &self.stages[stage as usize]
    }

    /// For each stage, whether its loops could take more than `limit` iterations.
    pub fn could_pass(&self, limit: u32) -> [bool; 2] {
        let could = |stage: &StageReflection| stage.loops > 0 && stage.most_steps > limit.into();
        self.stages.each_ref().map(could)
    }

    /// How many `vec4u` a vertex takes.
    pub fn vertex_vectors(&self) -> usize {
        (1 + self.attributes.len()).div_ceil(4)
    }

    /// How many `vec4u` follow the header in a draw's block.
    pub fn block_vectors(&self, shader: &Shader) -> usize {
        let words = shader.uniform_words as usize + self.tables.len();
        words.div_ceil(4).max(1)
    }

    /// Where a stage's words start among a draw's overruns: one for the stage, and one a loop.
    pub fn overrun_offset(&self, stage: Stage) -> u32 {
        match stage {
            Stage::Vertex => 0,
            Stage::Fragment => 1 + self.stage(Stage::Vertex).loops,
        }
    }

    /// How many words a draw has among the overruns.
    pub fn overrun_words(&self) -> u32 {
        self.stages.iter().map(|stage| 1 + stage.loops).sum()
    }
}

/// A scope becomes a loop that runs once, and vector code runs both arms of a branch.
fn most_steps(program: &Program, block: &Block, effort: &mut usize) -> u64 {
    let mut steps = 0u64;
    for node in &block.nodes {
        let inner = node
            .blocks()
            .map(|block| most_steps(program, block, effort))
            .fold(0, u64::saturating_add);
        steps = steps.saturating_add(match node {
            Node::Scope(_) => inner.saturating_add(1),
            Node::Loop(repeat) => {
                let size = repeat.body.nodes.len().max(1);
                let Some(iterations) = program.most_iterations(repeat, *effort / size) else {
                    *effort = 0;
                    return u64::MAX;
                };
                *effort -= iterations * size;
                let round = inner.saturating_add(program.steps_per_round(repeat).into());
                round.saturating_mul(iterations as u64)
            }
            _ => inner,
        });
    }
    steps
}

fn nesting(block: &Block) -> usize {
    let inner = block.nodes.iter().flat_map(Node::blocks);
    inner.map(|block| 1 + nesting(block)).max().unwrap_or(0)
}

fn check_size(program: &Program) -> Result<(), RenderError> {
    let mut nodes = 0;
    program.body.for_each_node(&mut |_| nodes += 1);
    let array_words: u64 = program
        .arrays
        .iter()
        .map(|array| u64::from(array.len))
        .sum();
    let limit = if nodes > MAX_NODES {
        format!("{MAX_NODES} instructions")
    } else if nesting(&program.body) > MAX_NESTING {
        format!("{MAX_NESTING} branches and loops within one another")
    } else if array_words > MAX_ARRAY_WORDS {
        format!("{MAX_ARRAY_WORDS} numbers in its arrays")
    } else {
        return Ok(());
    };
    Err(RenderError::BeyondGpu(format!(
        "this shader is past the GPU's limit of {limit}"
    )))
}
