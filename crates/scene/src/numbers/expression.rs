//! GLSL expressions, compiled as shaders whose uniforms are the scene's names.

use std::fmt::Write;
use std::sync::Arc;

use shadewright_glsl::tree::{self, ExprId, ExprKind, StmtKind};
use shadewright_glsl::{self as glsl, Profile, Stage, Version};
use shadewright_ir::{self as ir, Component, Evaluator, Memory, Op, Output, Program, Shape};
use shadewright_source::facts::Spelling;
use shadewright_source::{Code, Diagnostic, FileId, SourceFile, Sources, Span};

use super::division::{Divisions, Whole, WholeValue};
use super::{Level, Scope, Value, VariableId, type_name};
use crate::reuse::{Key, Reuse};

const PROFILE: Profile = Profile::lenient(Version::Desktop(330));

/// What every expression can use. `random` is named here so that a misspelling of it gets a hint.
const PRELUDE: &str = "
const float PI = 3.14159265358979;
const float TAU = 6.28318530717959;
float random(float a);
";

/// It hashes its arguments' bits, so it is exact everywhere.
const RANDOM: &str = "
float random(float a, float b) {
    uint bits = floatBitsToUint(a == 0.0 ? 0.0 : a) + 0x9e3779b9u;
    bits = (bits ^ (bits >> 16)) * 0x7feb352du + floatBitsToUint(b == 0.0 ? 0.0 : b);
    bits = (bits ^ (bits >> 15)) * 0x846ca68bu;
    bits = (bits ^ (bits >> 16)) * 0x7feb352du;
    return float(int((bits ^ (bits >> 15)) >> 8)) / 16777216.0;
}
float random(float a) { return random(a, 0.0); }
";

/// Names that a scene cannot give to its own controls and values.
pub(crate) const RESERVED: [&str; 4] = ["PI", "TAU", "random", "main"];

/// A compiled expression.
pub(crate) struct Expression {
    pub shape: Shape,
    /// The variables that must be up to date before it runs.
    pub reads: Vec<VariableId>,
    pub level: Level,
    pub text: String,
    /// Its uniforms are the scope's words.
    pub(super) program: Program,
    /// For each of the program's outputs, which of the value's numbers it is.
    pub(super) places: Vec<usize>,
    span: Span,
    /// Held for the next load of the scene.
    pub(super) linked: Arc<Linked>,
}

impl Expression {
    /// Writes its numbers over `numbers`.
    #[inline]
    pub(super) fn run(
        &self,
        evaluator: &mut Evaluator,
        words: &[u32],
        numbers: &mut [f64],
    ) -> Result<(), Diagnostic> {
        let outputs = evaluator.run(&self.program, words).map_err(|limit| {
            Diagnostic::error(Code::LoopLimit, limit.span, "this loop does not end")
                .hint_at(self.span, "while computing this")
        })?;
        for (&place, &bits) in self.places.iter().zip(outputs) {
            if let Some(number) = numbers.get_mut(place) {
                *number = f32::from_bits(bits).into();
            }
        }
        Ok(())
    }
}

/// Compiles the expressions of one scene.
#[derive(Default)]
pub(crate) struct Compiler {
    /// The scene's own GLSL functions.
    pub functions: Option<FileId>,
    /// The vertex stage that linking needs.
    vertex: Option<tree::Shader>,
}

impl Compiler {
    /// Checks the scene's functions, and lets later expressions call them.
    pub fn define_functions(
        &mut self,
        sources: &mut Sources,
        scope: &Scope,
        file: FileId,
        span: Span,
    ) -> Result<(), Diagnostic> {
        let mut job = Job::new(sources, scope, None, file, span);
        let shader = job.between("", "\nvoid main() {}")?;
        if let Some(code) = Divisions::of(&shader, job.sources, &[], None).respelled(file) {
            job.respell(&code);
        }
        self.functions = Some(job.file);
        Ok(())
    }

    /// The value of the code in `file`, which is at `span` in the scene.
    pub fn compile(
        &mut self,
        sources: &mut Sources,
        scope: &Scope,
        file: FileId,
        span: Span,
    ) -> Result<Value, Diagnostic> {
        if let Some(id) = scope.find(sources[file].code().trim()) {
            return Ok(Value::variable(scope, id));
        }
        let mut job = Job::new(sources, scope, self.functions, file, span);
        // A loop would be reported at its place among another scene's sources.
        let linked = if self.functions.is_some() {
            Arc::new(self.link(&mut job)?)
        } else {
            static LINKED: Reuse<Linked> = Reuse::new();
            let key = Key::of((&job.header, &job.whole_values, job.sources[file].code()));
            LINKED.get(key, || self.link(&mut job))?
        };
        if let Some(code) = linked.respelled.as_ref().filter(|_| job.file == file) {
            job.respell(code);
        }
        Ok(Value::expression(bind(linked, &job)))
    }

    fn link(&mut self, job: &mut Job<'_>) -> Result<Linked, Diagnostic> {
        let header = job.header.clone();
        for WholeValue { name, .. } in &job.whole_values {
            job.header = (job.header).replace(&format!("float {name};"), &format!("int {name};"));
        }
        let (mut shader, mut result) = job.expression()?;
        let divisions = Divisions::of(&shader, job.sources, &job.whole_values, Some(result));
        let whole = divisions.whole(result);
        let respelled = divisions.respelled(job.file);
        if respelled.is_some() || job.header != header {
            job.header = header;
            respelled.iter().for_each(|code| job.respell(code));
            (shader, result) = job.expression()?;
        }
        let shape = job.shape(&shader, result)?;
        let fragment = job.with_outputs(shape)?;
        let vertex = match &mut self.vertex {
            Some(vertex) => vertex,
            empty => {
                let main = job.hidden("void main() { gl_Position = vec4(0.0); }");
                empty.insert(job.compile(Stage::Vertex, &[main])?)
            }
        };
        let linked = ir::link(vertex, &fragment, &ir::Options::default());
        let shader = linked.map_err(|errors| job.blame(errors))?;
        Ok(Linked {
            shape,
            shader,
            respelled,
            whole,
        })
    }
}

impl Scope {
    /// The typed tree of an expression that can call `functions`. The scope's names are uniforms.
    pub fn tree(&self, functions: &str, text: &str) -> Option<(tree::Shader, ExprId)> {
        let header = declarations(self, [functions, text].into_iter());
        let whole = format!("{header}{functions}\nvoid main() {{ ({text}\n); }}");
        let mut sources = Sources::new();
        let pieces = [sources.add(SourceFile::user("expression", whole))];
        let input = glsl::Input::new(Stage::Fragment, PROFILE, &pieces);
        let shader = glsl::compile(&mut sources, &input).shader?;
        only_expression(&shader).map(|id| (shader, id))
    }
}

fn only_expression(shader: &tree::Shader) -> Option<ExprId> {
    let StmtKind::Block(statements) = &shader[shader[shader.main].body?].kind else {
        return None;
    };
    match shader[*statements.first()?].kind {
        StmtKind::Expr(expression) if statements.len() == 1 => Some(expression),
        _ => None,
    }
}

/// An expression as a shader with uniforms of its own.
pub(super) struct Linked {
    shape: Shape,
    shader: ir::Shader,
    /// Its code, if a division in it had to be spelled with floats.
    respelled: Option<String>,
    pub whole: Option<Whole>,
}

/// The prelude, and a uniform for each of the scene's names that the texts mention.
fn declarations<'a>(scope: &Scope, texts: impl Iterator<Item = &'a str> + Clone) -> String {
    let mut mentioned: Vec<VariableId> = texts
        .clone()
        .flat_map(|text| {
            // A control may be called `length` or `step` and leave the function usable.
            let is_call = move |end: usize| text[end..].trim_start().starts_with('(');
            glsl::identifiers(text).filter(move |(at, name)| !is_call(at + name.len()))
        })
        .filter_map(|(_, name)| scope.find(name))
        .collect();
    mentioned.sort_unstable();
    mentioned.dedup();
    let mut header = PRELUDE.to_owned();
    // It takes longer to compile than most expressions do.
    if texts
        .flat_map(glsl::identifiers)
        .any(|(_, name)| name == "random")
    {
        header.push_str(RANDOM);
    }
    for variable in mentioned.into_iter().map(|id| &scope[id]) {
        let length = variable
            .array_len
            .map_or(String::new(), |len| format!("[{len}]"));
        let element = type_name(variable.shape, None);
        writeln!(header, "uniform {element} {}{length};", variable.name).ok();
    }
    header
}

/// One expression on its way through the compiler.
struct Job<'a> {
    sources: &'a mut Sources,
    scope: &'a Scope,
    header: String,
    /// Of the values that it mentions.
    whole_values: Vec<WholeValue<'a>>,
    functions: Option<FileId>,
    file: FileId,
    span: Span,
}

impl<'a> Job<'a> {
    fn new(
        sources: &'a mut Sources,
        scope: &'a Scope,
        functions: Option<FileId>,
        file: FileId,
        span: Span,
    ) -> Self {
        let pieces = functions.into_iter().chain([file]);
        let header = declarations(scope, pieces.map(|piece| sources[piece].code()));
        let mentioned = glsl::identifiers(&header).filter_map(|(_, name)| scope.find(name));
        let whole = mentioned.map(|id| &scope[id]).filter_map(|variable| {
            Some(WholeValue {
                name: &variable.name,
                whole: variable.whole?,
                is_fraction: variable.shape.component == Component::Float,
            })
        });
        Self {
            whole_values: whole.collect(),
            sources,
            scope,
            header,
            functions,
            file,
            span,
        }
    }

    /// Goes on with other code on the same lines, which is also what a port is given.
    fn respell(&mut self, code: &str) {
        let written = &self.sources[self.file];
        let (line, _) = written.line_at(written.code_range().start);
        let respelled = SourceFile::user(written.name(), code).starting_at_line(line);
        self.file = self.sources.add(respelled);
    }

    fn hidden(&mut self, text: &str) -> FileId {
        self.sources
            .add(SourceFile::hidden("scene expression", text))
    }

    fn compile(&mut self, stage: Stage, pieces: &[FileId]) -> Result<tree::Shader, Diagnostic> {
        let compiled = glsl::compile(self.sources, &glsl::Input::new(stage, PROFILE, pieces));
        compiled
            .shader
            .ok_or_else(|| self.blame(compiled.diagnostics))
    }

    fn between(&mut self, before: &str, after: &str) -> Result<tree::Shader, Diagnostic> {
        let mut pieces = vec![self.hidden(&self.header.clone())];
        pieces.extend(self.functions);
        pieces.extend([self.hidden(before), self.file, self.hidden(after)]);
        self.compile(Stage::Fragment, &pieces)
    }

    /// The first error, placed in the scene.
    fn blame(&self, diagnostics: Vec<Diagnostic>) -> Diagnostic {
        let first = diagnostics.into_iter().find(Diagnostic::is_error);
        let place = |error: &Diagnostic| self.sources.visible(error.span?);
        let Some((span, mut error)) = first.and_then(|error| Some((place(&error)?, error))) else {
            return Diagnostic::error(Code::BadExpression, self.span, "this is not whole GLSL")
                .hint("check its brackets, and that no name in it is a word that GLSL keeps");
        };
        let Code::Undeclared(spelling) = error.code else {
            return error;
        };
        // The compiler knows only the names that were mentioned, and its advice is for shaders.
        let name = self.sources.text(span);
        let advice = match shadewright_source::closest(name, self.scope.names()) {
            Some(close) => format!("did you mean `{close}`?"),
            None if spelling == Spelling::Close => return error,
            None => "add it to [controls] or [values]; a colour is written as \"#ff8800\"".into(),
        };
        (error.hints, error.fix) = (Vec::new(), None);
        error.hint(advice)
    }

    /// The code as the only statement of a shader.
    fn expression(&mut self) -> Result<(tree::Shader, ExprId), Diagnostic> {
        let shader = self.between("\nvoid main() { (", "\n); }")?;
        let refuse = |message: String| Diagnostic::error(Code::BadExpression, self.span, message);
        if let Some((_, variable)) = shader
            .variables
            .iter()
            .find(|(_, variable)| variable.builtin.is_some())
        {
            return Err(refuse(format!(
                "`{}` belongs in a shader; a scene has no pixels yet",
                variable.name
            )));
        }
        let expression = only_expression(&shader);
        let expression = expression.ok_or_else(|| refuse("this is not one expression".into()))?;
        if matches!(shader[expression].kind, ExprKind::Sequence(_)) {
            return Err(refuse("a comma does not make a vector".into())
                .hint("write \"vec2(a, b)\", or a list such as [\"a\", \"b\"]"));
        }
        Ok((shader, expression))
    }

    fn shape(&self, shader: &tree::Shader, expression: ExprId) -> Result<Shape, Diagnostic> {
        let ty = shader[expression].ty;
        shader.types.shape(ty).map(Shape::from).ok_or_else(|| {
            let name = shader.types.name(ty);
            let message = format!("an expression must give a scalar, vector or matrix, not {name}");
            Diagnostic::error(Code::BadExpression, self.span, message)
        })
    }

    /// A stage that writes each column of the value, as floats, to a colour output.
    fn with_outputs(&mut self, shape: Shape) -> Result<tree::Shader, Diagnostic> {
        let (mut outputs, mut stores) = (String::new(), String::new());
        let padding = ", 0.0".repeat(4 - usize::from(shape.rows));
        for at in 0..shape.columns {
            let column = match shape.columns {
                1 => "sw_value".into(),
                _ => format!("sw_value[{at}]"),
            };
            outputs += &format!("\nlayout(location = {at}) out vec4 sw_column{at};");
            stores += &format!(" sw_column{at} = vec4({column}{padding});");
        }
        let name = type_name(shape, None);
        let before = format!("{outputs}\nvoid main() {{ {name} sw_value = (");
        self.between(&before, &format!("\n);{stores} }}"))
    }
}

/// Makes a linked shader read the scope's words where it read its own uniforms.
fn bind(linked: Arc<Linked>, job: &Job<'_>) -> Expression {
    let (shape, shader) = (linked.shape, &linked.shader);
    let Job { scope, span, .. } = *job;
    let mut words = vec![u32::MAX / 2; shader.uniform_words as usize];
    let mut reads = Vec::new();
    for uniform in shader.uniforms.iter().filter(|uniform| uniform.used) {
        if let Some(id) = scope.find(&uniform.name) {
            let own = words[uniform.offset as usize..]
                .iter_mut()
                .take(scope[id].words());
            own.zip(scope[id].offset as u32..)
                .for_each(|(word, place)| *word = place);
            reads.push(id);
        }
    }
    let mut program = shader.fragment.clone();
    for instruction in &mut program.instructions {
        if let Op::Uniform(word) | Op::Load(Memory::Uniforms { start: word, .. }, _) =
            &mut instruction.op
        {
            *word = words[*word as usize];
        }
    }
    let places = program.outputs.iter().map(|output| match *output {
        Output::Colour { target, channel } if channel < shape.rows => {
            usize::from(target * shape.rows + channel)
        }
        _ => usize::MAX,
    });
    Expression {
        linked: linked.clone(),
        text: job.sources[job.file].code().trim().into(),
        shape,
        level: reads
            .iter()
            .map(|&id| scope[id].level)
            .max()
            .unwrap_or(Level::Scene),
        reads,
        places: places.collect(),
        program,
        span,
    }
}
