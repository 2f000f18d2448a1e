//! A text's typed tree, and what passes ask of it.

use std::ops::Range;

use shadewright_glsl::Shader;
use shadewright_glsl::syntax::Define;
use shadewright_glsl::tree::{
    ExprId, ExprKind, FunctionId, Scalar, Shape, StmtId, StmtKind, Storage, Type, TypeId, Variable,
    VariableId,
};
use shadewright_source::{FileId, Sources, Span};

use crate::text::Text;
use crate::tokens::{Item, Tokens};
use crate::tree::{all_written, is_return, parts, statements, variable};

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
        Tokens::of_part(&self.text, self.sources[self.file].code_range())
    }

    /// Where a span stands in the text, outside any macro.
    pub fn bytes(&self, span: Span) -> Range<usize> {
        self.sources.outermost(span).range()
    }

    /// Whether it is in the text, and not among the declarations put before it.
    pub fn holds(&self, span: Span) -> bool {
        self.sources.outermost(span).file() == self.file
    }

    /// Whether an engine wrote it.
    pub fn is_engines(&self, span: Span) -> bool {
        self.text.is_engines(self.bytes(span).start)
    }

    fn own(&self, spans: &[Span]) -> impl DoubleEndedIterator<Item = Range<usize>> {
        spans
            .iter()
            .filter(|it| it.file() == self.file)
            .map(|it| it.range())
    }

    /// The bytes that `#if` left out.
    pub fn inactive(&self) -> Vec<Range<usize>> {
        self.own(&self.shader.inactive).collect()
    }

    /// The bytes of each use of a macro that is spelled in the text, outside any macro's body.
    pub(crate) fn macro_uses(&self) -> impl Iterator<Item = (&Define, Range<usize>)> {
        self.shader.defines.iter().flat_map(move |define| {
            let name = self.sources.text(define.name);
            let uses = define.uses.iter().filter(move |&&it| {
                it.expansion == 0
                    && it.file() == self.file
                    && self.sources.text(it).starts_with(name)
            });
            uses.map(move |it| (define, it.range()))
        })
    }

    /// The shape of an expression that is a scalar, a vector or a matrix.
    pub fn shape(&self, id: ExprId) -> Option<Shape> {
        self.shader.types.shape(self.shader[id].ty)
    }

    /// Whether a type is an array.
    pub fn is_array(&self, ty: TypeId) -> bool {
        matches!(self.shader[ty], Type::Array { .. })
    }

    /// The uniforms that the text itself declares.
    pub fn uniforms(&self) -> impl Iterator<Item = (VariableId, &Variable)> {
        self.globals()
            .filter(|(_, it)| it.storage == Storage::Uniform)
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
        let own = variable(&self.shader, id)?;
        let is_copy = |&value: &ExprId| {
            variable(&self.shader, value).is_some()
                && self.shader[own].storage == Storage::Local
                && !all_written(&self.shader).contains(&own)
        };
        let copied = self.shader[own].initialiser.filter(is_copy);
        copied.map_or(Some(own), |value| self.resolves_to(value))
    }

    /// The `return`s in a statement.
    pub fn returns(&self, body: StmtId) -> Vec<StmtId> {
        let all = statements(&self.shader, body).into_iter();
        all.filter(|&id| is_return(&self.shader, id)).collect()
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

    /// Whether a variable is a constant.
    pub fn has_constant(&self, id: VariableId) -> bool {
        self.shader[id].is_const && self.shader[id].value.is_some()
    }

    /// Whether it is a constant expression.
    pub fn is_constant(&self, id: ExprId) -> bool {
        self.is_made_of(id, &|it| self.has_constant(it))
    }

    /// Whether it is a constant expression, given which variables are constants.
    pub fn is_made_of(&self, id: ExprId, is_constant: &dyn Fn(VariableId) -> bool) -> bool {
        use ExprKind::{Assign, Call, Increment, Sequence, Texture, Variable};
        parts(&self.shader, id)
            .into_iter()
            .all(|part| match self.shader[part].kind {
                Variable(id) => is_constant(id),
                Call(..) | Texture(_) | Assign { .. } | Increment { .. } | Sequence(_) => false,
                _ => true,
            })
    }

    /// The start of the line of the top-level item at an offset, above its comments and any `#if`.
    pub fn item_start(&self, offset: usize) -> usize {
        let tokens = self.tokens();
        let items = tokens.items(&self.inactive());
        let ranges = items.iter().map(Item::range);
        let ranges = ranges.chain(tokens.conditionals().into_iter().map(|each| each.range()));
        let around = ranges.filter(|range| range.contains(&offset));
        let start = around.map(|range| range.start).fold(offset, usize::min);
        let previous = tokens
            .index_at(start)
            .checked_sub(1)
            .map(|at| tokens[at].end());
        if previous.is_some_and(|end| end > self.text.line_start(start)) {
            return start;
        }
        let mut start = self.text.line_start(start);
        let comments = self.own(&self.shader.comments).rev();
        for comment in comments {
            let line = self.text.line_start(comment.start);
            let stands_alone = self.text.starts_line(comment.start);
            // A comment that opens the file is its heading, and stays first.
            if stands_alone && previous.is_some() && self.text.next_line(comment.end) == start {
                start = line;
            }
        }
        start
    }
}
