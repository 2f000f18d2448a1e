//! A program as text for people.

use std::fmt::{self, Display, Formatter};

use rustc_hash::FxHashMap;
use shadewright_math::Kind;

use crate::{Block, Exit, Input, Label, Level, Memory, Node, Op, Output, Program, Sample, Value};

/// One node a line. Constants, uniforms and inputs are spelled where they are used.
impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, array) in self.arrays.iter().enumerate() {
            writeln!(f, "array{index}: {} words", array.len)?;
        }
        for (index, table) in self.tables.iter().enumerate() {
            writeln!(f, "table{index}: {} words", table.len())?;
        }
        let mut lister = Lister {
            program: self,
            f,
            numbers: FxHashMap::default(),
            labels: FxHashMap::default(),
            depth: 0,
        };
        self.body
            .nodes
            .iter()
            .try_for_each(|node| lister.node(node))?;
        for (&output, &value) in self.outputs.iter().zip(self.body.exit.values()) {
            let text = format!("{} = {}", output_name(output), lister.name(value));
            lister.line(&text)?;
        }
        Ok(())
    }
}

struct Lister<'a, 'f> {
    program: &'a Program,
    f: &'a mut Formatter<'f>,
    /// Values and labels are numbered as they appear, so that dead code leaves no gaps.
    numbers: FxHashMap<Value, usize>,
    labels: FxHashMap<Label, usize>,
    depth: usize,
}

impl Lister<'_, '_> {
    fn line(&mut self, text: &str) -> fmt::Result {
        writeln!(self.f, "{:indent$}{text}", "", indent = 2 * self.depth)
    }

    fn name(&mut self, value: Value) -> String {
        let instruction = self.program.instruction(value);
        match (instruction.op, instruction.kind) {
            (Op::Constant(bits), Kind::Float) => format!("{:?}", f32::from_bits(bits)),
            (Op::Constant(bits), Kind::Int) => (bits as i32).to_string(),
            (Op::Constant(bits), Kind::Bool) => (bits != 0).to_string(),
            (Op::Unwritten, _) => "unwritten".into(),
            (Op::Uniform(word), _) => format!("uniform{word}"),
            (Op::Input(input), _) => input_name(input),
            _ => {
                let next = self.numbers.len();
                format!("%{}", self.numbers.entry(value).or_insert(next))
            }
        }
    }

    fn names(&mut self, values: &[Value]) -> String {
        let names: Vec<_> = values.iter().map(|&value| self.name(value)).collect();
        names.join(", ")
    }

    fn label(&mut self, label: Label) -> String {
        let next = self.labels.len();
        format!("@{}", self.labels.entry(label).or_insert(next))
    }

    fn node(&mut self, node: &Node) -> fmt::Result {
        if matches!(node, Node::Define(value) if self.program.instruction(*value).op.operands().is_empty())
        {
            return Ok(());
        }
        let results = self.names(node.results());
        let head = self.head(node);
        self.line(&if results.is_empty() {
            head
        } else {
            format!("{results} = {head}")
        })?;
        for (index, block) in node.blocks().enumerate() {
            if index > 0
                && !(block.nodes.is_empty() && block.yields() && block.exit.values().is_empty())
            {
                self.line("else")?;
            }
            self.block(block)?;
        }
        Ok(())
    }

    fn head(&mut self, node: &Node) -> String {
        match node {
            Node::Define(value) => self.operation(self.program.instruction(*value).op),
            Node::Store {
                array,
                index,
                value,
            } => format!(
                "array{}[{}] = {}",
                array.0,
                self.name(*index),
                self.name(*value)
            ),
            Node::Sample(sample) => self.sample(sample),
            Node::Discard(_) => "discard".into(),
            Node::Report { when, word } => {
                format!("report {} if {}", self.name(*word), self.name(*when))
            }
            Node::If(branch) => format!("if {}", self.name(branch.condition)),
            Node::Scope(scope) => format!("scope {}", self.label(scope.label)),
            Node::Loop(repeat) => {
                let pairs = repeat.carried.iter().zip(&repeat.initial);
                let pairs: Vec<_> = pairs
                    .map(|(&carried, &initial)| {
                        format!("{} = {}", self.name(carried), self.name(initial))
                    })
                    .collect();
                format!("loop {} ({})", self.label(repeat.label), pairs.join(", "))
            }
        }
    }

    fn block(&mut self, block: &Block) -> fmt::Result {
        self.depth += 1;
        block.nodes.iter().try_for_each(|node| self.node(node))?;
        let values = self.names(block.exit.values());
        match block.exit {
            Exit::Yield(_) if values.is_empty() => {}
            Exit::Yield(_) => self.line(&format!("yield {values}"))?,
            Exit::Leave(label, _) => {
                let text = format!("leave {} {values}", self.label(label));
                self.line(text.trim_end())?;
            }
            Exit::Unreachable => self.line("unreachable")?,
        }
        self.depth -= 1;
        Ok(())
    }

    fn operation(&mut self, op: Op) -> String {
        let operands = self.names(op.operands());
        match op {
            Op::Primitive(primitive, _) => format!("{primitive:?} {operands}"),
            Op::Function(function, _) => format!("{function:?} {operands}"),
            Op::Derivative(axis, _) => format!("Derivative{axis:?} {operands}"),
            Op::Load(Memory::Uniforms { start, len }, _) => {
                format!("uniforms{start}..{}[{operands}]", start + len)
            }
            Op::Load(Memory::Table(table), _) => format!("table{}[{operands}]", table.0),
            Op::Load(Memory::Array(array), _) => format!("array{}[{operands}]", array.0),
            Op::TextureSize { texture, axis, .. } => {
                format!("size texture{texture}.{} level {operands}", component(axis))
            }
            _ => format!("{op:?}"),
        }
    }

    fn sample(&mut self, sample: &Sample) -> String {
        let mut text = format!(
            "sample texture{} ({})",
            sample.texture,
            self.names(&sample.coordinates)
        );
        text += &match &sample.level {
            Level::Implicit(None) => String::new(),
            Level::Implicit(Some(bias)) => format!(" bias {}", self.name(*bias)),
            Level::Explicit(level) => format!(" level {}", self.name(*level)),
            Level::Fetch(level) => format!(" fetch {}", self.name(*level)),
            Level::Gradients([x, y]) => {
                format!(" gradients ({}) ({})", self.names(x), self.names(y))
            }
        };
        if sample.offset != [0; 3] {
            text += &format!(" offset {:?}", sample.offset);
        }
        if let Some(reference) = sample.reference {
            text += &format!(" compare {}", self.name(reference));
        }
        text
    }
}

fn component(index: u8) -> char {
    ['x', 'y', 'z', 'w'][usize::from(index % 4)]
}

fn input_name(input: Input) -> String {
    match input {
        Input::Attribute { index, component } => format!("attribute{index}.{component}"),
        Input::VertexId => "vertex_id".into(),
        Input::InstanceId => "instance_id".into(),
        Input::Varying(index) => format!("varying{index}"),
        Input::FragCoord(index) => format!("frag_coord.{}", component(index)),
        Input::FrontFacing => "front_facing".into(),
        Input::PointCoord(index) => format!("point_coord.{}", component(index)),
    }
}

fn output_name(output: Output) -> String {
    match output {
        Output::Position(index) => format!("position.{}", component(index)),
        Output::PointSize => "point_size".into(),
        Output::Varying(index) => format!("varying{index}"),
        Output::Colour { target, channel } => format!("colour{target}.{}", component(channel)),
        Output::Depth => "depth".into(),
    }
}
