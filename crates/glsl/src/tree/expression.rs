//! Expressions. Operands are evaluated once each, from left to right.

use shadewright_source::Span;

use super::{Builtin, FunctionId, Id, Precision, TextureCall, TypeId, VariableId};

/// Names an expression of a shader.
pub type ExprId = Id<Expr>;

/// A checked expression.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it does.
    pub kind: ExprKind,
    /// The type of its value.
    pub ty: TypeId,
    /// The precision that it is computed in: the highest among its operands. `None` when none has
    /// one, as with literals and booleans.
    pub precision: Option<Precision>,
    /// All of its text, with any parentheses around it.
    pub span: Span,
}

/// What an expression does.
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// The bits of one scalar; a boolean is the math crate's `TRUE` or `FALSE`.
    Literal(u32),
    /// A variable.
    Variable(VariableId),
    /// A struct and the index of one of its fields.
    Field(ExprId, usize),
    /// Components of a vector, or of a scalar as if it had one.
    Swizzle(ExprId, Swizzle),
    /// An array, matrix or vector, and an `int` or `uint` that picks an element, column or component.
    Index(ExprId, ExprId),
    /// An implicit conversion of each component to this expression's scalar type.
    Convert(ExprId),
    /// A constructor or a `{}` list. For an array or struct, each argument has exactly its
    /// element's or field's type; otherwise see [`arithmetic::construct`](crate::arithmetic::construct).
    Construct(Vec<ExprId>),
    /// An operator on one value.
    Unary(UnaryOp, ExprId),
    /// A first value and at least one step, each of which combines the value so far with one more.
    Binary(ExprId, Vec<Step>),
    /// `a ? b : c ? d : e`: the value paired with the first true condition, else the last one.
    /// Nothing after that condition is evaluated but its value.
    Select(Vec<(ExprId, ExprId)>, ExprId),
    /// `target = value`, or `target op= value`. Its value is what was stored.
    Assign {
        /// A variable under any fields, swizzles and indices.
        target: ExprId,
        /// The operator of a compound assignment.
        op: Option<BinaryOp>,
        /// Has the target's type, or suits `op` as a [`Step`]'s operand does.
        value: ExprId,
    },
    /// `++` or `--`.
    Increment {
        /// As for `Assign`.
        target: ExprId,
        /// `Add` or `Sub`.
        op: BinaryOp,
        /// Whether the expression's value is the old one.
        postfix: bool,
    },
    /// The comma operator: at least two expressions, with the value of the last.
    Sequence(Vec<ExprId>),
    /// A call of a function that has a body. Arguments have exactly their parameters' types.
    Call(FunctionId, Vec<ExprId>),
    /// A call of a built-in function.
    Builtin(Builtin, Vec<ExprId>),
    /// A call of a built-in function that takes a sampler.
    Texture(Box<TextureCall>),
}

/// One operator in a chain.
///
/// Both sides have the same scalar type, except that a shift may mix `int` and `uint`. Either may
/// be a scalar beside a vector or matrix. The operand of `&&` and `||` is evaluated only if needed.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The operator.
    pub op: BinaryOp,
    /// Its right side.
    pub operand: ExprId,
    /// The type of the value after this step.
    pub ty: TypeId,
    /// The precision of this step.
    pub precision: Option<Precision>,
    /// The operator's own text.
    pub span: Span,
}

/// One to four components, each from 0 to 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swizzle {
    pub(crate) components: [u8; 4],
    pub(crate) length: u8,
}

impl Swizzle {
    /// The components, in order.
    pub fn components(&self) -> &[u8] {
        &self.components[..self.length as usize]
    }
}

/// An operator on one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    /// `+`
    Plus,
    /// `-`
    Negate,
    /// `!`
    Not,
    /// `~`
    BitNot,
}

/// An operator on two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "`symbol` spells each")]
pub enum BinaryOp {
    Add,
    Sub,
    /// The linear-algebra product when one side is a matrix and the other is not a scalar.
    Mul,
    Div,
    Rem,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    /// One boolean, for two values of any one type.
    Equal,
    /// One boolean, for two values of any one type.
    NotEqual,
    And,
    Or,
    Xor,
}

impl BinaryOp {
    /// As GLSL spells it.
    pub fn symbol(self) -> &'static str {
        const SYMBOLS: [&str; 19] = [
            "+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "<", "<=", ">", ">=", "==", "!=",
            "&&", "||", "^^",
        ];
        SYMBOLS[self as usize]
    }
}

impl ExprKind {
    /// Calls `visit` with each expression directly inside this one, in the order of the text.
    pub fn for_each_operand(&self, mut visit: impl FnMut(ExprId)) {
        match self {
            Self::Literal(_) | Self::Variable(_) => {}
            Self::Field(only, _)
            | Self::Swizzle(only, _)
            | Self::Convert(only)
            | Self::Unary(_, only)
            | Self::Increment { target: only, .. } => visit(*only),
            Self::Index(first, second)
            | Self::Assign {
                target: first,
                value: second,
                ..
            } => {
                visit(*first);
                visit(*second);
            }
            Self::Construct(list)
            | Self::Sequence(list)
            | Self::Call(_, list)
            | Self::Builtin(_, list) => {
                list.iter().copied().for_each(visit);
            }
            Self::Binary(first, steps) => {
                visit(*first);
                steps.iter().for_each(|step| visit(step.operand));
            }
            Self::Select(arms, otherwise) => {
                arms.iter()
                    .flat_map(|&(condition, value)| [condition, value])
                    .for_each(&mut visit);
                visit(*otherwise);
            }
            Self::Texture(call) => call.operands().for_each(visit),
        }
    }
}
