//! A draft's typed tree, and what passes ask of it.

use std::ops::Range;

use shadewright_glsl::Shader;
use shadewright_glsl::tree::{
    ExprId, ExprKind, FunctionId, Scalar, StmtId, StmtKind, Storage, Type, TypeId, Variable,
    VariableId,
};
use shadewright_source::{FileId, Sources, Span};

use crate::{Text, Tokens, each_statement, is_written, parts};

/// A text with its tree.
pub struct Parsed {
    /// The text.
    pub text: Text,
    /// Its tree.
    pub shader: Shader,
    /// What the tree's spans point into.
    pub sources: Sources,
    /// The text, among those.
    pub file: FileId,
}

impl Parsed {
    /// The text's tokens.
    pub fn tokens(&self) -> Tokens<'_> {
        Tokens::of(&self.text)
    }

    /// Where a span stands in the draft, outside any macro.
    pub fn bytes(&self, span: Span) -> Range<usize> {
        self.sources.outermost(span).range()
    }

    /// Whether it is in the draft, and not among the declarations put before it.
    pub fn holds(&self, span: Span) -> bool {
        self.sources.outermost(span).file() == self.file
    }

    /// The bytes that `#if` left out.
    pub fn inactive(&self) -> Vec<Range<usize>> {
        self.shader
            .inactive
            .iter()
            .map(|span| span.range())
            .collect()
    }

    /// The globals that the text itself declares.
    pub fn globals(&self) -> impl Iterator<Item = (VariableId, &Variable)> {
        let all = self.shader.globals.iter().map(|&id| (id, &self.shader[id]));
        all.filter(|(_, variable)| self.holds(variable.span))
    }

    /// The global of that name.
    pub fn global(&self, name: &str) -> Option<VariableId> {
        let mut all = self.shader.globals.iter().rev().copied();
        all.find(|&id| self.shader[id].name == name)
    }

    /// Each function that has a body, with it.
    pub fn functions(&self) -> impl Iterator<Item = (FunctionId, StmtId)> {
        let all = self.shader.functions.iter();
        all.filter_map(|(id, function)| Some((id, function.body?)))
    }

    /// The block of `main`.
    pub fn main_body(&self) -> StmtId {
        self.shader[self.shader.main]
            .body
            .expect("`main` has a body")
    }

    /// Whether a name is spelled nowhere but in `main` and in the `declaration`.
    pub fn only_main_mentions(&self, name: &str, declaration: Range<usize>) -> bool {
        let (main, tokens) = (
            self.bytes(self.shader[self.main_body()].span),
            self.tokens(),
        );
        let mut places = tokens.uses(name).map(|at| tokens[at].start);
        places.all(|place| main.contains(&place) || declaration.contains(&place))
    }

    /// The expressions that name a variable.
    pub fn mentions(&self, variable: VariableId) -> Vec<ExprId> {
        let all = self.shader.expressions.iter();
        let all = all.filter(|(_, it)| matches!(it.kind, ExprKind::Variable(id) if id == variable));
        all.map(|(id, _)| id).collect()
    }

    /// The variable that an expression names, seen through locals that only copy another.
    pub fn resolves_to(&self, id: ExprId) -> Option<VariableId> {
        let ExprKind::Variable(variable) = self.shader[id].kind else {
            return None;
        };
        let is_copy = |_: &ExprId| {
            self.shader[variable].storage == Storage::Local && !is_written(&self.shader, variable)
        };
        let copied = self.shader[variable].initialiser;
        let copied =
            copied.filter(|&value| matches!(self.shader[value].kind, ExprKind::Variable(_)));
        copied
            .filter(is_copy)
            .map_or(Some(variable), |value| self.resolves_to(value))
    }

    /// The `return`s in a statement.
    pub fn returns(&self, body: StmtId) -> Vec<StmtId> {
        let mut all = Vec::new();
        each_statement(&self.shader, body, &mut |id| {
            all.extend(matches!(self.shader[id].kind, StmtKind::Return(_)).then_some(id));
        });
        all
    }

    /// What a block holds.
    pub fn statements(&self, block: StmtId) -> &[StmtId] {
        match &self.shader[block].kind {
            StmtKind::Block(list) => list,
            _ => &[],
        }
    }

    /// A type as GLSL spells it.
    pub fn type_name(&self, ty: TypeId) -> String {
        self.shader.types.name(ty)
    }

    /// A declaration in the form that every version has, without its `;`.
    pub fn declarator(&self, ty: TypeId, name: &str) -> String {
        match self.shader[ty] {
            Type::Array { element, length } => {
                self.declarator(element, &format!("{name}[{length}]"))
            }
            _ => format!("{} {name}", self.type_name(ty)),
        }
    }

    /// The zero of a type that holds no array.
    pub fn zero(&self, ty: TypeId) -> Option<String> {
        let inner = match self.shader[ty] {
            Type::Numeric(shape) => {
                let zero = match shape.scalar {
                    Scalar::Bool => "false",
                    Scalar::Int => "0",
                    Scalar::Uint => "0u",
                    Scalar::Float => "0.0",
                };
                if shape.is_scalar() {
                    return Some(zero.into());
                }
                zero.to_owned()
            }
            Type::Struct(id) => {
                let fields = self.shader[id]
                    .fields
                    .iter()
                    .map(|field| self.zero(field.ty));
                fields.collect::<Option<Vec<_>>>()?.join(", ")
            }
            _ => return None,
        };
        Some(format!("{}({inner})", self.type_name(ty)))
    }

    /// Whether it is a constant expression, given which `const` variables stay constants.
    pub fn is_constant(&self, id: ExprId, stays: &dyn Fn(VariableId) -> bool) -> bool {
        parts(&self.shader, id)
            .into_iter()
            .all(|part| match self.shader[part].kind {
                ExprKind::Variable(id) => {
                    self.shader[id].is_const && self.shader[id].value.is_some() && stays(id)
                }
                ExprKind::Call(..)
                | ExprKind::Texture(_)
                | ExprKind::Assign { .. }
                | ExprKind::Increment { .. }
                | ExprKind::Sequence(_) => false,
                _ => true,
            })
    }
}
