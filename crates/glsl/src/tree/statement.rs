//! Statements.

use shadewright_source::Span;

use super::{ExprId, Id, VariableId};

/// Names a statement of a shader.
pub type StmtId = Id<Stmt>;

/// A checked statement.
#[derive(Clone, Debug)]
pub struct Stmt {
    /// What it does.
    pub kind: StmtKind,
    /// All of its text.
    pub span: Span,
}

/// What a statement does.
#[derive(Clone, Debug)]
pub enum StmtKind {
    /// Statements in braces, or none for an empty statement.
    Block(Vec<StmtId>),
    /// Brings local variables into being, in order, each with its initialiser if it has one.
    Declare(Vec<VariableId>),
    /// Evaluates an expression.
    Expr(ExprId),
    /// `if`, any `else if`s, and `else`: runs the statement paired with the first true condition.
    If(Vec<(ExprId, StmtId)>, Option<StmtId>),
    /// `for`, `while` or `do`.
    Loop(Loop),
    /// Runs on from the case that matches an `int` or `uint`, until a `break`.
    Switch(ExprId, Vec<Case>),
    /// Leaves the innermost loop or `switch`.
    Break,
    /// Goes to the innermost loop's step.
    Continue,
    /// Leaves the function. A function with a result may also end without one.
    Return(Option<ExprId>),
    /// Drops the fragment.
    Discard,
}

/// A loop.
#[derive(Clone, Debug)]
pub struct Loop {
    /// Runs once, first.
    pub init: Vec<StmtId>,
    /// `None` is true.
    pub condition: Option<ExprId>,
    /// Whether the body runs once before the first test, as in `do`.
    pub body_first: bool,
    /// The body.
    pub body: StmtId,
    /// Evaluated after the body.
    pub step: Option<ExprId>,
}

/// A label of a `switch`, and the statements up to the next.
#[derive(Clone, Debug)]
pub struct Case {
    /// The label's bits; `None` for `default`.
    pub value: Option<u32>,
    /// The label's text.
    pub span: Span,
    /// May be empty.
    pub body: Vec<StmtId>,
}
