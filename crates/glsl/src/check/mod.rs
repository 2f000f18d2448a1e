//! The meaning of what the parser reads: names, types, constants, and each version's rules.
//!
//! A mistake yields a value of the error type, which everything accepts in silence, so that one
//! mistake makes one message.

mod access;
mod advice;
mod block;
mod call;
mod constant;
mod construct;
mod convert;
mod expression;
mod function;
mod grammar;
pub(crate) mod library;
mod name;
mod operator;
mod place;
pub(crate) mod predeclared;
mod program;
mod qualifier;
mod sampler;
mod scope;
mod statement;
pub(crate) mod texture;
mod types;
mod variable;
mod webgl;

pub(crate) use call::is_builtin_function;
pub(crate) use function::Signature;
pub(crate) use grammar::HintArgument;
pub(crate) use name::Role;
pub(crate) use operator::SelectArm;
pub(crate) use qualifier::{Qualifier, Qualifiers};
use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_source::{Code, Diagnostic, Span};
pub(crate) use statement::Breakable;

use crate::context::Context;
use crate::lex::Symbol;
use crate::tree::{
    Annotations, Arena, Block, Expr, Function, FunctionId, Precision, Stmt, TypeId, Types,
    Variable, VariableId,
};
use crate::{Input, Scopes};
use expression::Facts;
use scope::{Binding, ScopedMap};

/// The most work that [`Checker::charge`] allows.
const MOST_STEPS: usize = 50_000_000;

/// A name where it is written.
#[derive(Clone, Copy)]
pub(crate) struct Name {
    pub symbol: Symbol,
    pub span: Span,
}

/// A type where it is written.
#[derive(Clone, Copy)]
pub(crate) struct TypeSpecifier {
    pub ty: TypeId,
    pub span: Span,
    pub defines_struct: bool,
}

/// One name of a declaration.
#[derive(Clone, Copy)]
pub(crate) struct Declarator {
    pub name: Name,
    /// The specifier's type, in any array sizes that follow the name.
    pub ty: TypeId,
    pub specifier: TypeSpecifier,
}

/// What one function, or the initialisers of globals, refer to.
#[derive(Default)]
struct References {
    variables: Vec<VariableId>,
    calls: Vec<(FunctionId, Span)>,
}

pub(crate) struct Checker<'a, 's> {
    pub cx: &'a mut Context<'s>,
    advice: &'a [(&'a str, &'a str)],
    open_samplers: &'a [&'a str],

    pub types: Types,
    variables: Arena<Variable>,
    functions: Arena<Function>,
    expressions: Arena<Expr>,
    statements: Arena<Stmt>,
    blocks: Arena<Block>,
    globals: Vec<VariableId>,
    pub annotations: Annotations,
    /// One for each expression.
    facts: Vec<Facts>,

    bindings: ScopedMap<Symbol, Binding>,
    scopes: Scopes,
    /// The declarations of the scopes that are open inside a function.
    locals: Vec<usize>,
    default_precisions: ScopedMap<TypeId, Precision>,
    default_layout: qualifier::Layout,
    overloads: FxHashMap<Symbol, Vec<FunctionId>>,
    field_indices: FxHashMap<(TypeId, Symbol), usize>,
    /// How many structs deep each is, where 1 holds no other.
    struct_depths: FxHashMap<TypeId, usize>,
    /// The `gl_` variables that have been named.
    predeclared: FxHashMap<Symbol, VariableId>,
    /// Names that raise no error when undeclared, each with the error that it has raised.
    excused: FxHashMap<Symbol, Option<Span>>,
    reserved_names: FxHashMap<Symbol, name::ReservedUses>,
    /// Arrays declared with `[]`, and the length that their indices call for.
    implied_lengths: FxHashMap<VariableId, u32>,
    written: FxHashSet<VariableId>,

    reading: grammar::Reading,
    current: Option<function::OpenFunction>,
    breakables: Vec<Breakable>,
    /// One for each function.
    references: Vec<References>,
    global_references: References,
    scalars: usize,
    /// Steps whose number is not bounded by the length of the text.
    work: usize,
}

impl<'a, 's> Checker<'a, 's> {
    pub fn new(cx: &'a mut Context<'s>, input: &Input<'a>) -> Self {
        let mut checker = Self {
            cx,
            advice: input.advice,
            open_samplers: input.open_samplers,
            types: Types::new(),
            variables: Arena::default(),
            functions: Arena::default(),
            expressions: Arena::default(),
            statements: Arena::default(),
            blocks: Arena::default(),
            globals: Vec::new(),
            annotations: Annotations::default(),
            facts: Vec::new(),
            bindings: ScopedMap::default(),
            scopes: Scopes {
                pieces: input.pieces.to_vec(),
                ..Scopes::default()
            },
            locals: Vec::new(),
            default_precisions: ScopedMap::default(),
            default_layout: qualifier::Layout::default(),
            overloads: FxHashMap::default(),
            field_indices: FxHashMap::default(),
            struct_depths: FxHashMap::default(),
            predeclared: FxHashMap::default(),
            excused: FxHashMap::default(),
            reserved_names: FxHashMap::default(),
            implied_lengths: FxHashMap::default(),
            written: FxHashSet::default(),
            reading: grammar::Reading::default(),
            current: None,
            breakables: Vec::new(),
            references: Vec::new(),
            global_references: References::default(),
            scalars: 0,
            work: 0,
        };
        checker.set_initial_precisions();
        checker
    }

    fn text(&self, name: Name) -> &str {
        &self.cx.names[name.symbol]
    }

    /// Whether the body of a function of that name is being read.
    fn is_in(&self, function: &str) -> bool {
        let current = self.current.as_ref();
        current.is_some_and(|current| self.functions[current.id].name == function)
    }

    fn references(&mut self) -> &mut References {
        match &self.current {
            Some(current) => &mut self.references[current.id.index()],
            None => &mut self.global_references,
        }
    }

    /// Counts work on constants and overloads, and returns whether to go on.
    fn charge(&mut self, steps: usize, span: Span) -> bool {
        self.work += steps;
        if self.work > MOST_STEPS {
            let message = "working out this shader's constants and overloads takes more than the limit of 50 million steps";
            self.cx
                .halt(Diagnostic::error(Code::WorkLimit, span, message));
        }
        !self.cx.halted
    }
}
