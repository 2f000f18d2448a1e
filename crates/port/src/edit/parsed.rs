//! A draft's typed tree, and what passes ask of it.

use std::ops::Range;

use shadewright_glsl::Shader;
use shadewright_glsl::tree::{
    Builtin, Direction, ExprId, ExprKind, FunctionId, Scalar, StmtId, StmtKind, Storage, Type,
    TypeId, Variable, VariableId,
};
use shadewright_source::{FileId, Sources, Span};

use super::{Text, Tokens};

pub(crate) struct Parsed {
    pub text: Text,
    pub shader: Shader,
    pub sources: Sources,
    pub file: FileId,
}

/// Calls `visit` with a statement and each one inside it.
pub(crate) fn each_statement(shader: &Shader, id: StmtId, visit: &mut impl FnMut(StmtId)) {
    visit(id);
    let inner: Vec<StmtId> = match &shader[id].kind {
        StmtKind::Block(list) => list.clone(),
        StmtKind::If(arms, otherwise) => arms.iter().map(|arm| arm.1).chain(*otherwise).collect(),
        StmtKind::Loop(repeat) => repeat.init.iter().copied().chain([repeat.body]).collect(),
        StmtKind::Switch(_, cases) => cases.iter().flat_map(|case| case.body.clone()).collect(),
        _ => Vec::new(),
    };
    inner
        .into_iter()
        .for_each(|id| each_statement(shader, id, visit));
}

/// An expression and all those inside it.
pub(crate) fn parts(shader: &Shader, id: ExprId) -> Vec<ExprId> {
    let (mut all, mut done) = (vec![id], 0);
    while let Some(&next) = all.get(done) {
        shader[next]
            .kind
            .for_each_operand(|operand| all.push(operand));
        done += 1;
    }
    all
}

/// Every expression in a statement.
pub(crate) fn expressions(shader: &Shader, id: StmtId) -> Vec<ExprId> {
    let mut roots = Vec::new();
    each_statement(shader, id, &mut |id| match &shader[id].kind {
        StmtKind::Declare(list) => {
            roots.extend(list.iter().filter_map(|&id| shader[id].initialiser))
        }
        StmtKind::Expr(value) | StmtKind::Return(Some(value)) | StmtKind::Switch(value, _) => {
            roots.push(*value);
        }
        StmtKind::If(arms, _) => roots.extend(arms.iter().map(|arm| arm.0)),
        StmtKind::Loop(repeat) => roots.extend(repeat.condition.into_iter().chain(repeat.step)),
        _ => {}
    });
    roots
        .into_iter()
        .flat_map(|root| parts(shader, root))
        .collect()
}

/// The variable under any fields, swizzles and indices.
pub(crate) fn root(shader: &Shader, id: ExprId) -> Option<VariableId> {
    match shader[id].kind {
        ExprKind::Variable(variable) => Some(variable),
        ExprKind::Field(base, _) | ExprKind::Swizzle(base, _) | ExprKind::Index(base, _) => {
            root(shader, base)
        }
        _ => None,
    }
}

/// The variables that an expression itself stores into.
pub(crate) fn written(shader: &Shader, id: ExprId) -> Vec<VariableId> {
    let places = match &shader[id].kind {
        ExprKind::Assign { target, .. } | ExprKind::Increment { target, .. } => vec![*target],
        ExprKind::Builtin(Builtin::Modf, arguments) => arguments[1..].to_vec(),
        ExprKind::Call(function, arguments) => {
            let pairs = shader[*function].parameters.iter().zip(arguments);
            pairs
                .filter(|(id, _)| shader[**id].storage != Storage::Parameter(Direction::In))
                .map(|(_, &argument)| argument)
                .collect()
        }
        _ => Vec::new(),
    };
    places
        .into_iter()
        .filter_map(|place| root(shader, place))
        .collect()
}

pub(crate) fn is_written(shader: &Shader, variable: VariableId) -> bool {
    let mut all = shader.expressions.iter();
    all.any(|(id, _)| written(shader, id).contains(&variable))
}

impl Parsed {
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

    pub fn inactive(&self) -> Vec<Range<usize>> {
        self.shader
            .inactive
            .iter()
            .map(|span| span.range())
            .collect()
    }

    pub fn globals(&self) -> impl Iterator<Item = (VariableId, &Variable)> {
        let all = self.shader.globals.iter().map(|&id| (id, &self.shader[id]));
        all.filter(|(_, variable)| self.holds(variable.span))
    }

    pub fn global(&self, name: &str) -> Option<VariableId> {
        let mut all = self.shader.globals.iter().rev().copied();
        all.find(|&id| self.shader[id].name == name)
    }

    /// Each function that has a body, with it.
    pub fn functions(&self) -> impl Iterator<Item = (FunctionId, StmtId)> {
        let all = self.shader.functions.iter();
        all.filter_map(|(id, function)| Some((id, function.body?)))
    }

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

    pub fn returns(&self, body: StmtId) -> Vec<StmtId> {
        let mut all = Vec::new();
        each_statement(&self.shader, body, &mut |id| {
            all.extend(matches!(self.shader[id].kind, StmtKind::Return(_)).then_some(id));
        });
        all
    }

    pub fn statements(&self, block: StmtId) -> &[StmtId] {
        match &self.shader[block].kind {
            StmtKind::Block(list) => list,
            _ => &[],
        }
    }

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
