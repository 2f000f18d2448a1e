//! The typed tree: one stage of a shader, with every name and overload resolved.
//!
//! Chains of operators, of `?:` and of `else if` are lists, so its depth is bounded by
//! [`limits`](crate::limits). An expression belongs to one parent.

mod annotation;
mod arena;
mod builtin;
mod expression;
mod function;
mod statement;
mod types;

pub use annotation::{Annotations, Hints};
pub use arena::{Arena, Id};
pub use builtin::{BuiltinVariable, Level, TextureCall, TextureOp};
pub use expression::{BinaryOp, Expr, ExprId, ExprKind, Step, Swizzle, UnaryOp};
pub use function::Builtin;
pub(crate) use function::SIGNATURES;
pub use statement::{Case, Loop, Stmt, StmtId, StmtKind};
pub use types::{Dimension, Field, Sampler, Scalar, Shape, Struct, Type, TypeId, Types};

use shadewright_source::Span;

use crate::syntax::Define;
use crate::{Stage, Version};

/// Names a variable of a shader.
pub type VariableId = Id<Variable>;
/// Names a function of a shader.
pub type FunctionId = Id<Function>;

/// A stage that can run: it has no errors, and no function calls itself, directly or not.
#[derive(Clone, Debug)]
pub struct Shader {
    /// What it declares, which the shader itself dereferences to.
    pub tree: Tree,
    /// The entry point.
    pub main: FunctionId,
}

impl std::ops::Deref for Shader {
    type Target = Tree;

    fn deref(&self) -> &Tree {
        &self.tree
    }
}

/// One stage. Index it with the id of a variable, function, expression, statement or type.
#[derive(Clone, Debug)]
pub struct Tree {
    /// Which stage it is.
    pub stage: Stage,
    /// The profile's version, or that of its `#version` line.
    pub version: Version,
    /// Its types.
    pub types: Types,
    /// Every variable, local or global.
    pub variables: Arena<Variable>,
    /// Every function.
    pub functions: Arena<Function>,
    /// Every expression, with some that nothing refers to, such as array sizes.
    pub expressions: Arena<Expr>,
    /// Every statement.
    pub statements: Arena<Stmt>,
    /// Its interface blocks.
    pub blocks: Arena<Block>,
    /// The variables outside functions, in the order that their initialisers run before `main`.
    /// A built-in variable is here only if the text names it.
    pub globals: Vec<VariableId>,
    /// The comments of the user's files with their `//` or `/* */`, in the order read.
    pub comments: Vec<Span>,
    /// The text of the user's files that `#if` left out.
    pub inactive: Vec<Span>,
    /// Its macros, those of its engine too, in the order defined.
    pub defines: Vec<Define>,
    /// What only Godot's grammar can say.
    pub annotations: Annotations,
}

/// A precision qualifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Precision {
    /// `lowp`
    Low,
    /// `mediump`
    Medium,
    /// `highp`
    High,
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    /// Inside a function.
    Local,
    /// A function's parameter.
    Parameter(Direction),
    /// Outside functions, and private to one vertex or fragment.
    Global,
    /// Set by the host.
    Uniform,
    /// An attribute of a vertex stage or a varying of a fragment stage. Under a lenient profile a
    /// shader may assign to its own copy.
    Input,
    /// A varying of a vertex stage or a colour of a fragment stage.
    Output,
}

/// Which way a parameter is copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the GLSL qualifiers of the same names")]
pub enum Direction {
    In,
    Out,
    InOut,
}

/// How a varying changes across a primitive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Interpolation {
    /// With perspective.
    #[default]
    Smooth,
    /// Not at all. Every varying that holds integers is flat.
    Flat,
    /// Linearly on the screen.
    NoPerspective,
}

/// A variable, constant or parameter.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Empty for a parameter that has none.
    pub name: String,
    /// Its type.
    pub ty: TypeId,
    /// Where it lives.
    pub storage: Storage,
    /// Its precision, written or by default.
    pub precision: Option<Precision>,
    /// Whether it was declared `const`.
    pub is_const: bool,
    /// Has exactly the variable's type.
    pub initialiser: Option<ExprId>,
    /// The scalars of a constant, or of a uniform's initialiser, as [`ExprKind::Literal`] has them.
    pub value: Option<Vec<u32>>,
    /// Set if the pipeline itself fills or reads it.
    pub builtin: Option<BuiltinVariable>,
    /// From `layout(location = N)`.
    pub location: Option<u32>,
    /// For a varying.
    pub interpolation: Interpolation,
    /// Whether it was declared `invariant`.
    pub invariant: bool,
    /// The block that it is a member or the instance of.
    pub block: Option<Id<Block>>,
    /// Whether `main`, a function that it reaches or a global's initialiser names it.
    pub used: bool,
    /// Its name in the declaration; the first use, for a `gl_` variable.
    pub span: Span,
    /// The whole declaration with its `;`, which may declare others too.
    pub declaration: Span,
}

/// An interface block.
///
/// With an instance name it is one variable of a struct type, or of an array of that. Without
/// one, each member is a variable.
#[derive(Clone, Debug)]
pub struct Block {
    /// The name before the braces.
    pub name: String,
    /// A struct of its members.
    pub members: TypeId,
    /// The variable, if it has an instance name.
    pub instance: Option<VariableId>,
    /// Its memory layout.
    pub packing: Packing,
    /// For each member, whether it is `row_major`.
    pub row_major: Vec<bool>,
    /// Its name in the source.
    pub span: Span,
}

/// The memory layout of a uniform block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the GLSL qualifiers of the same names")]
pub enum Packing {
    #[default]
    Shared,
    Packed,
    Std140,
}

/// A function of the shader or of its engine.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its name, which overloads share.
    pub name: String,
    /// The type of its result.
    pub result: TypeId,
    /// The precision of its result.
    pub precision: Option<Precision>,
    /// Its parameters, in order.
    pub parameters: Vec<VariableId>,
    /// `None` if it was only declared, and then `main` does not reach it.
    pub body: Option<StmtId>,
    /// Its name in the source.
    pub span: Span,
}

impl Tree {
    /// The global variables that live in `storage`, in the order declared.
    pub fn interface(&self, storage: Storage) -> impl Iterator<Item = (VariableId, &Variable)> {
        let globals = self.globals.iter().map(|&id| (id, &self[id]));
        globals.filter(move |(_, variable)| variable.storage == storage)
    }

    /// The name by which the host and the other stage know a variable: its own, or its block's
    /// if it is a block's instance.
    pub fn interface_name(&self, id: VariableId) -> &str {
        match self[id].block.map(|block| &self.blocks[block]) {
            Some(block) if block.instance.is_some() => &block.name,
            _ => &self[id].name,
        }
    }
}

macro_rules! index_by_id {
    ($($field:ident: $node:ty),*) => {$(
        impl std::ops::Index<Id<$node>> for Tree {
            type Output = $node;

            fn index(&self, id: Id<$node>) -> &$node {
                &self.$field[id]
            }
        }
    )*};
}

index_by_id!(variables: Variable, functions: Function, expressions: Expr, statements: Stmt, types: Type, types: Struct);
