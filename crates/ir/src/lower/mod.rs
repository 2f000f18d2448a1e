//! One stage's typed tree to a [`Program`].
//!
//! A value of any type is a list of scalars, and every call is inlined. Constants are folded on
//! the way, whether or not the optimiser runs afterwards.

mod arithmetic;
mod call;
mod expression;
mod half;
mod interface;
mod place;
mod statement;
mod texture;
mod usage;
mod watch;

use rustc_hash::FxHashMap;
use shadewright_glsl::tree::{self, Precision, Scalar, StmtId, Type, TypeId, VariableId};
use shadewright_source::{Diagnostic, Span};

use crate::build::{Arm, Builder, Slot};
use crate::limits::{
    Limit, MAX_DEPTH, MAX_INSTRUCTIONS, MAX_NESTING, MAX_WORK, with_stack_for_a_level,
};
use crate::watch::Subject;
use crate::{Label, Program, Value};
use arithmetic::Term;
pub(crate) use interface::{Export, Feed, Interface};
use place::Backing;
use usage::Usage;
pub(crate) use watch::StageWatch;
use watch::{Context, WatchInfo};

type Result<T = ()> = std::result::Result<T, Box<Diagnostic>>;

pub(crate) fn lower(
    shader: &tree::Shader,
    interface: &Interface<'_>,
    half: bool,
    watching: Option<StageWatch<'_>>,
) -> Result<(Program, WatchInfo)> {
    let span = shader[shader.main].span;
    let size = usage::inlined_size(shader);
    if size > MAX_INSTRUCTIONS {
        return Err(Limit::Instructions.at(span));
    }
    let mut lowerer = Lowerer {
        shader,
        interface,
        b: Builder::new(span, MAX_WORK),
        usage: usage::analyse(shader),
        homes: vec![None; shader.variables.len()],
        loop_writes: FxHashMap::default(),
        jumps: Jumps::default(),
        array_words: 0,
        depth: 0,
        half,
        narrow: FxHashMap::default(),
        subject: None,
        watching,
        notes: WatchInfo::default(),
        context: Context::default(),
    };
    lowerer.b.reserve(2 * size);
    lowerer.begin_map();
    lowerer.step_begin();
    lowerer.declare_globals()?;
    lowerer.b.span = span;
    lowerer.call(shader.main, &[])?;
    let outputs = lowerer.outputs();
    lowerer.step_end(&outputs);
    lowerer.check_size()?;
    let program = lowerer.b.finish(outputs);
    if program.body.nesting() > MAX_NESTING {
        return Err(Limit::Nesting.at(span));
    }
    Ok((program, lowerer.notes))
}

struct Lowerer<'a> {
    shader: &'a tree::Shader,
    interface: &'a Interface<'a>,
    b: Builder,
    /// By variable.
    usage: Vec<Usage>,
    /// By variable: where it was last declared to live. Nothing recurses, so one place is enough.
    homes: Vec<Option<Backing>>,
    /// By a loop's body: the variables that it carries.
    loop_writes: FxHashMap<StmtId, Vec<VariableId>>,
    jumps: Jumps,
    array_words: usize,
    depth: usize,
    /// Whether `mediump` numbers have 16 bits.
    half: bool,
    /// The values that are already narrowed, with the type that they were narrowed as.
    narrow: FxHashMap<Value, Scalar>,
    /// What gave the precision at hand.
    subject: Option<Subject>,
    watching: Option<StageWatch<'a>>,
    notes: WatchInfo,
    context: Context,
}

/// Where each kind of jump goes from here.
#[derive(Clone, Copy, Default)]
struct Jumps {
    on_break: Option<Label>,
    on_continue: Option<Label>,
    /// The function's scope, and the first slot of its result.
    on_return: Option<(Label, Slot)>,
    /// The outermost loop: a discarded fragment has no reason to stay in any.
    on_discard: Option<Label>,
}

impl Lowerer<'_> {
    /// Lowers one statement or expression, within the limits.
    fn descend<T>(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(Limit::Depth.at(span));
        }
        self.b.work += 1;
        self.check_size()?;
        let span = self.seen_at(span);
        let outer = (std::mem::replace(&mut self.b.span, span), self.b.precision);
        let subject = self.subject;
        self.depth += 1;
        let lowered = with_stack_for_a_level(|| lower(self));
        self.depth -= 1;
        (self.b.span, self.b.precision) = outer;
        self.subject = subject;
        lowered
    }

    fn check_size(&self) -> Result {
        if self.b.instruction_count() > MAX_INSTRUCTIONS || self.b.is_overworked() {
            return Err(Limit::Instructions.at(self.b.span));
        }
        Ok(())
    }

    fn set_precision(&mut self, precision: Option<Precision>, subject: Subject) {
        self.subject = Some(subject);
        self.b.precision = precision.unwrap_or(Precision::High);
    }

    /// Lowers a choice of two, or only one of them if the condition is constant.
    fn branch(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Result,
        otherwise: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        match self.b.bits(condition) {
            Some(0) => otherwise(self),
            Some(_) => then(self),
            None => {
                let (then, otherwise) = (self.arm(then)?, self.arm(otherwise)?);
                self.b.end_if(condition, then, otherwise);
                Ok(())
            }
        }
    }

    fn arm(&mut self, lower: impl FnOnce(&mut Self) -> Result) -> Result<Arm> {
        self.b.begin_arm();
        lower(self)?;
        Ok(self.b.end_arm())
    }

    /// Lowers code that may be left early, and puts back the jumps that it changes.
    fn scope(&mut self, lower: impl FnOnce(&mut Self, Label) -> Result) -> Result {
        let (label, jumps) = (self.b.begin_scope(), self.jumps);
        lower(self, label)?;
        self.jumps = jumps;
        self.b.end_scope();
        Ok(())
    }

    /// Gives the value of a type that `lower` stores, from the slot that it is given on.
    fn produce(
        &mut self,
        ty: TypeId,
        lower: impl FnOnce(&mut Self, Slot) -> Result,
    ) -> Result<Vec<Term>> {
        let unwritten = self.unwritten(ty);
        let first = self.b.slots.allocate(&unwritten);
        lower(self, first)?;
        self.b.slots.release(first + unwritten.len());
        Ok(terms(self.b.slots.take(first)))
    }

    fn store(&mut self, first: Slot, values: &[Term]) {
        for (slot, term) in (first..).zip(values) {
            self.b.slots.set(slot, term.value);
        }
    }

    /// The type of each scalar in a value. A sampler is the integer that numbers it.
    fn scalars(&mut self, ty: TypeId) -> Vec<Scalar> {
        let mut scalars = Vec::with_capacity(self.shader.types.scalars(ty));
        list_scalars(self.shader, ty, &mut scalars);
        self.b.work += scalars.len();
        scalars
    }

    fn unwritten(&mut self, ty: TypeId) -> Vec<Value> {
        let scalars = self.scalars(ty).into_iter();
        scalars
            .map(|scalar| self.b.unwritten(scalar.kind()))
            .collect()
    }
}

fn list_scalars(shader: &tree::Shader, ty: TypeId, scalars: &mut Vec<Scalar>) {
    match shader[ty] {
        Type::Void => {}
        Type::Numeric(shape) => {
            scalars.extend(std::iter::repeat_n(shape.scalar, shape.components()))
        }
        Type::Sampler(_) => scalars.push(Scalar::Int),
        Type::Array { element, length } => {
            (0..length).for_each(|_| list_scalars(shader, element, scalars))
        }
        Type::Struct(id) => shader[id]
            .fields
            .iter()
            .for_each(|field| list_scalars(shader, field.ty, scalars)),
    }
}

fn terms(values: Vec<Value>) -> Vec<Term> {
    values.into_iter().map(Term::from).collect()
}

fn values(terms: &[Term]) -> Vec<Value> {
    terms.iter().map(|term| term.value).collect()
}
