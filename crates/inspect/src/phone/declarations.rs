//! The declarations that give each rounding its precision, and the edits that make them `highp`.

use std::collections::{HashMap, HashSet};

use shadewright_engines::Compiled;
use shadewright_glsl::Stage;
use shadewright_glsl::tree::{
    BinaryOp, ExprId, ExprKind, Function, FunctionId, Precision, Scalar, Shader, Storage, Type,
    TypeId, VariableId,
};
use shadewright_ir::watch::{Rounding, Subject};
use shadewright_rewrite::{Tokens, is_precision};
use shadewright_source::{FileId, Span};

/// What may stand before a type, and is surely no macro for a precision.
const QUALIFIERS: &str =
    "const uniform extern varying attribute in out inout flat smooth centroid invariant";

/// What has a precision of its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Variable(VariableId),
    Result(FunctionId),
    /// A struct's field, by its name's place.
    Field(Span),
}

/// One change to the text, which may raise several names.
pub(super) struct Declaration {
    /// As a message has it.
    pub name: String,
    /// `None` for the engine's own, and the language's.
    pub span: Option<Span>,
    /// What must be read in its place, if it is a parameter that cannot be `highp`.
    pub instead: Option<&'static str>,
    /// Empty if it cannot be changed mechanically.
    pub edits: Vec<(Span, String)>,
}

pub(super) struct Declarations {
    pub all: Vec<Declaration>,
    /// For each rounding, those of which any one turns it off by being `highp`.
    pub of_rounding: Vec<Vec<usize>>,
}

pub(super) fn tree(compiled: &Compiled, stage: Stage) -> &Shader {
    match stage {
        Stage::Vertex => &compiled.vertex,
        Stage::Fragment => &compiled.fragment,
    }
}

impl Declarations {
    pub fn of(compiled: &Compiled, roundings: &[Rounding]) -> Self {
        let own = compiled.sources.files().filter(|it| !it.1.is_hidden());
        let tokens = own.map(|(id, file)| (id, Tokens::of_part(file.text(), file.code_range())));
        let editor = Editor {
            compiled,
            tokens: tokens.collect(),
        };
        let (mut all, mut known, mut by_edit) = (Vec::new(), HashMap::new(), HashMap::new());
        let mut index = |stage: Stage, holder: Holder| {
            *known.entry((stage, holder)).or_insert_with(|| {
                let declaration = editor.declaration(tree(compiled, stage), holder);
                let place = declaration.edits.iter().map(|it| editor.place(it.0)).min();
                let key = place.map(|place| (place, declaration.edits[0].1.clone()));
                let at = key.map_or(all.len(), |key| *by_edit.entry(key).or_insert(all.len()));
                all.extend((at == all.len()).then_some(declaration));
                at
            })
        };
        let of_rounding = Vec::from_iter(roundings.iter().map(|own| {
            let holders = holders(tree(compiled, own.stage), own.subject).into_iter();
            Vec::from_iter(holders.map(|holder| index(own.stage, holder)))
        }));
        Self { all, of_rounding }
    }

    /// Which roundings are left on when those declarations are `highp`.
    pub fn roundings(&self, raised: &[bool]) -> Vec<bool> {
        let is_on = |own: &Vec<usize>| !own.iter().any(|&at| raised[at]);
        self.of_rounding.iter().map(is_on).collect()
    }
}

/// An operation has the highest precision among its operands, and so among these.
fn holders(tree: &Shader, subject: Subject) -> Vec<Holder> {
    let chain = |id: ExprId, count: usize, pending: &mut Vec<ExprId>| {
        if let ExprKind::Binary(first, steps) = &tree[id].kind {
            let is_shift = |op| matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
            let steps = steps.iter().take(count).filter(|step| !is_shift(step.op));
            pending.extend(steps.map(|step| step.operand).chain([*first]));
        }
    };
    let (mut all, mut pending) = (Vec::new(), Vec::new());
    match subject {
        Subject::Variable(id) => all.push(Holder::Variable(id)),
        Subject::Expression(id) => pending.push(id),
        Subject::Step(id, step) => chain(id, step + 1, &mut pending),
        Subject::Compound(id) => tree[id].kind.for_each_operand(|it| pending.push(it)),
    }
    while let Some(id) = pending.pop() {
        match &tree[id].kind {
            _ if tree[id].precision.is_none() => {}
            ExprKind::Variable(id) => all.push(Holder::Variable(*id)),
            ExprKind::Call(id, _) => all.push(Holder::Result(*id)),
            ExprKind::Field(base, index) => {
                if let Type::Struct(own) = tree[tree[*base].ty] {
                    all.push(Holder::Field(tree[own].fields[*index].span));
                }
            }
            ExprKind::Index(base, _) | ExprKind::Assign { target: base, .. } => pending.push(*base),
            ExprKind::Sequence(list) => pending.extend(list.last()),
            ExprKind::Texture(call) => pending.push(call.sampler),
            ExprKind::Binary(..) => chain(id, usize::MAX, &mut pending),
            other => other.for_each_operand(|it| pending.push(it)),
        }
    }
    let mut seen = HashSet::new();
    all.retain(|&holder| seen.insert(holder));
    all
}

struct Editor<'a> {
    compiled: &'a Compiled,
    tokens: HashMap<FileId, Tokens<'a>>,
}

impl<'a> Editor<'a> {
    /// The same in each stage that reads a text.
    fn place(&self, span: Span) -> (&'a str, usize) {
        (
            self.compiled.sources[span.file()].name(),
            span.range().start,
        )
    }

    /// The index of a name's token, unless a macro or the engine spelled it.
    fn token(&self, name: Span) -> Option<(&Tokens<'a>, usize)> {
        let tokens = self.tokens.get(&name.file())?;
        (self.compiled.sources.outermost(name) == name)
            .then(|| (tokens, tokens.index_at(name.range().start)))
    }

    fn declaration(&self, tree: &Shader, holder: Holder) -> Declaration {
        let sources = &self.compiled.sources;
        let (name, span) = match holder {
            Holder::Variable(id) => (format!("`{}`", tree[id].name), tree[id].span),
            Holder::Result(id) => (format!("the result of `{}`", tree[id].name), tree[id].span),
            Holder::Field(span) => (format!("`{}`", sources.text(span)), span),
        };
        let is_built_in =
            matches!(holder, Holder::Variable(id) if tree[id].name.starts_with("gl_"));
        let span = (!is_built_in && !sources.is_hidden(span)).then_some(span);
        let edits = span
            .and_then(|span| self.edits(tree, holder, span))
            .unwrap_or_default();
        let is_default = |edit: &(Span, String)| {
            self.token(edit.0)
                .is_some_and(|(all, at)| all.before(at) == "precision")
        };
        let name = match edits.first().is_some_and(is_default) {
            true => "the default precision".into(),
            false => name,
        };
        let instead = self.precise_input(tree, holder);
        Declaration {
            name,
            span,
            instead,
            edits,
        }
    }

    fn precise_input(&self, tree: &Shader, holder: Holder) -> Option<&'static str> {
        let mut inputs = self.compiled.engine.rules().precise_inputs.iter();
        let input = inputs.find(|&&(entry, place, _)| {
            let entries = tree.functions.iter().filter(|it| it.1.name == entry);
            let mut parameters = entries.filter_map(|it| it.1.parameters.get(place));
            parameters.any(|&id| holder == Holder::Variable(id))
        });
        input.map(|it| it.2)
    }

    fn edits(&self, tree: &Shader, holder: Holder, name: Span) -> Option<Vec<(Span, String)>> {
        let function = match holder {
            Holder::Result(id) => Some(&tree[id]),
            Holder::Variable(id) => tree
                .functions
                .iter()
                .map(|it| it.1)
                .find(|it| it.parameters.contains(&id)),
            Holder::Field(_) => None,
        };
        let entries = self.compiled.engine.rules().entry_precisions;
        if let Some(entry) = function.filter(|own| entries.iter().any(|it| it.0 == own.name)) {
            return self.bypass(entry, name, self.precise_input(tree, holder)?);
        }
        let edit = self.raise(tree, holder, name)?;
        let is_default = self
            .token(edit.0)
            .is_some_and(|(all, at)| all.before(at) == "precision");
        if function.is_some_and(|own| !is_default && self.has_prototype(own)) {
            return None;
        }
        let mut edits = vec![edit];
        // A uniform must have the same precision in both stages.
        if let Holder::Variable(id) = holder
            && tree[id].storage == Storage::Uniform
        {
            for other in [&self.compiled.vertex, &self.compiled.fragment] {
                let twin = other
                    .interface(Storage::Uniform)
                    .find(|it| it.1.name == tree[id].name);
                if let Some((id, twin)) = twin.filter(|it| it.1.precision < Some(Precision::High)) {
                    let edit = self.raise(other, Holder::Variable(id), twin.span)?;
                    let is_new = edits
                        .iter()
                        .all(|old| self.place(old.0) != self.place(edit.0));
                    edits.extend(is_new.then_some(edit));
                }
            }
        }
        Some(edits)
    }

    /// Writes `highp` on a declaration, or on the `precision` statement that it takes its own from.
    fn raise(&self, tree: &Shader, holder: Holder, name: Span) -> Option<(Span, String)> {
        let (first, ty) = match holder {
            Holder::Variable(id) if !matches!(tree[id].storage, Storage::Parameter(_)) => {
                let mut all = tree.variables.iter().map(|it| it.1);
                let first = all.find(|it| {
                    it.declaration == tree[id].declaration && !it.name.starts_with("gl_")
                });
                (first?.span, Some(tree[id].ty))
            }
            Holder::Variable(id) => (name, Some(tree[id].ty)),
            Holder::Result(id) => (name, Some(tree[id].result)),
            Holder::Field(_) => (name, None),
        };
        let (tokens, at) = self.token(first)?;
        let span = |bytes| Span::new(first.file(), bytes);
        let ty_at = at.checked_sub(1).filter(|&at| tokens[at].is_word())?;
        let before = ty_at
            .checked_sub(1)
            .map(|at| tokens[at])
            .filter(|it| it.directive.is_none());
        if let Some(word) = before.filter(|it| it.is_word()) {
            if is_precision(word.text) {
                return Some((span(word.range()), "highp".into()));
            }
            QUALIFIERS.split(' ').find(|&it| it == word.text)?;
        }
        let default = ty.and_then(|ty| self.default_precision(tree, first, ty));
        Some(match default {
            Some(word) => (word, "highp".into()),
            None => (span(tokens[ty_at].range()).before(), "highp ".into()),
        })
    }

    /// The user's own statement for that type, unless raising it would clash with the engine's
    /// declarations. It is often under `#ifdef GL_ES`, for desktops that have no `highp`.
    fn default_precision(&self, tree: &Shader, name: Span, mut ty: TypeId) -> Option<Span> {
        while let Type::Array { element, .. } = tree[ty] {
            ty = element;
        }
        let is_float = tree.types.shape(ty)?.scalar == Scalar::Float;
        let (tokens, at) = self.token(name)?;
        let is_active = |start: usize| {
            !tree
                .inactive
                .iter()
                .any(|it| it.file() == name.file() && it.range().contains(&start))
        };
        let statements = tokens.precision_statements().filter(|&first| {
            first < at
                && tokens.text(first + 2) == if is_float { "float" } else { "int" }
                && is_active(tokens[first].start)
        });
        let word = tokens[statements.last()? + 1];
        let is_free = self.compiled.engine.rules().entry_precisions.is_empty();
        (is_free && is_precision(word.text)).then(|| Span::new(name.file(), word.range()))
    }

    fn has_prototype(&self, function: &Function) -> bool {
        self.tokens.values().any(|tokens| {
            tokens.uses(&function.name).any(|at| {
                let is_declared = at > 0
                    && tokens[at - 1].is_word()
                    && !["return", "else"].contains(&tokens.before(at));
                is_declared
                    && tokens
                        .call(at)
                        .is_some_and(|(_, close)| tokens.text(close + 1) == ";")
            })
        })
    }

    /// The engine fixes the precision of its entry point's parameters, so a local takes one's name.
    fn bypass(&self, entry: &Function, name: Span, value: &str) -> Option<Vec<(Span, String)>> {
        let (tokens, at) = self.token(name)?;
        let (own, ty) = (tokens.text(at), tokens.before(at));
        let spare = format!("rough_{}", own.trim_start_matches('_'));
        // Another caller would hand it other numbers.
        if tokens.mentions(&spare) || tokens.uses(&entry.name).count() > 1 {
            return None;
        }
        let open = (at..tokens.len()).find(|&at| tokens.text(at) == "{")?;
        let start = Span::new(name.file(), tokens[open].range()).after();
        Some(vec![
            (name, spare),
            (start, format!(" highp {ty} {own} = {value};")),
        ])
    }
}
