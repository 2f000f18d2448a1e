//! Where a strict build refused something, beside the trees that the lenient one made of the text.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::ops::{Deref, Range};

use shadewright_engines::Compiled;
use shadewright_glsl::tree::{ExprId, ExprKind, StmtId, StmtKind, VariableId};
use shadewright_rewrite::{Edit, Pass, Text, Tokens};
use shadewright_source::{FileId, Fix, Span};

use super::branches::{Branches, covers};

/// One stage's tree of a text, with what finds its nodes in a time that does not grow with it.
pub(super) struct Stage<'a> {
    pub pass: Pass<'a>,
    inactive: Vec<Range<usize>>,
    /// For each token, the innermost of each kind that holds it.
    pub expressions: Vec<Option<ExprId>>,
    pub statements: Vec<Option<StmtId>>,
    pub loops: Vec<Option<StmtId>>,
    declarations: Vec<Option<Span>>,
    declared: HashMap<Span, Vec<VariableId>>,
    /// What is implicitly converted, each with the expression that then takes it, if any.
    pub converted: HashMap<ExprId, Option<ExprId>>,
    /// The expressions that an edit at some bytes would change: several, in a macro.
    pub spelled_at: HashMap<Range<usize>, Vec<ExprId>>,
    /// The globals that cannot be constants, and those that may not be in another build.
    pub computed: OnceCell<[HashSet<VariableId>; 2]>,
}

fn innermost<T: Copy>(pass: &Pass<'_>, nodes: impl Iterator<Item = (T, Span)>) -> Vec<Option<T>> {
    let own = nodes.filter(|it| pass.holds(it.1));
    let mut nodes: Vec<_> = own.map(|(node, span)| (node, pass.bytes(span))).collect();
    nodes.sort_by_key(|(_, bytes)| std::cmp::Reverse(bytes.len()));
    let mut all = vec![None; pass.tokens.len() + 1];
    for (node, bytes) in nodes {
        all[pass.tokens.index_at(bytes.start)..pass.tokens.index_at(bytes.end)].fill(Some(node));
    }
    all
}

impl<'a> Stage<'a> {
    pub fn new(pass: Pass<'a>) -> Self {
        let shader = &pass.parsed.shader;
        let mut declared = HashMap::<_, Vec<_>>::new();
        let mut spelled_at = HashMap::<_, Vec<_>>::new();
        let own = shader
            .variables
            .iter()
            .filter(|it| !it.1.name.starts_with("gl_"));
        own.for_each(|(id, it)| declared.entry(it.declaration).or_default().push(id));
        let inner = |id: ExprId| match shader[id].kind {
            ExprKind::Convert(inner) => Some(inner),
            _ => None,
        };
        let written = || shader.expressions.iter().filter(|it| inner(it.0).is_none());
        let all = shader.expressions.iter().filter_map(|it| inner(it.0));
        let mut converted: HashMap<_, _> = all.map(|id| (id, None)).collect();
        for (id, own) in written() {
            own.kind
                .for_each_operand(|it| converted.extend(inner(it).map(|it| (it, Some(id)))));
            let place = pass.sources.editable(own.span);
            if place.file() == pass.file {
                spelled_at.entry(place.range()).or_default().push(id);
            }
        }
        let statements = || shader.statements.iter().map(|(id, it)| (id, it.span));
        let spans = shader.variables.iter().map(|it| it.1.declaration);
        let is_loop = |it: &(StmtId, Span)| matches!(shader[it.0].kind, StmtKind::Loop(_));
        Self {
            inactive: pass.inactive(),
            expressions: innermost(&pass, written().map(|(id, it)| (id, it.span))),
            statements: innermost(&pass, statements()),
            loops: innermost(&pass, statements().filter(is_loop)),
            declarations: innermost(&pass, spans.map(|it| (it, it))),
            declared,
            converted,
            spelled_at,
            computed: OnceCell::new(),
            pass,
        }
    }

    /// The variables of one declaration.
    pub fn declared_in(&self, declaration: Span) -> &[VariableId] {
        self.declared.get(&declaration).map_or(&[], Vec::as_slice)
    }
}

/// One of the user's texts, with the stages that read it: at least one.
pub(super) struct Document<'a> {
    pub compiled: &'a Compiled,
    pub branches: &'a Branches<'a>,
    pub text: &'a Text,
    pub tokens: &'a Tokens<'a>,
    /// The bytes that are shader code.
    pub code: Range<usize>,
    pub stages: Vec<Stage<'a>>,
    pub has_old_es: bool,
    /// The text among the strict build's.
    pub id: FileId,
    pub shared: RefCell<HashMap<String, Option<Fix>>>,
}

impl Document<'_> {
    /// Whether some stage has compiled a token.
    pub fn is_compiled(&self, token: usize) -> bool {
        let start = self.tokens[token].start;
        self.stages
            .iter()
            .any(|stage| !covers(&stage.inactive, start))
    }

    /// A repair that mends several faults, which is worked out for the first of them.
    pub fn shared(&self, key: String, make: impl FnOnce() -> Option<Fix>) -> Option<Fix> {
        self.shared
            .borrow_mut()
            .entry(key)
            .or_insert_with(make)
            .clone()
    }

    /// `None` if there are no edits, or they would copy bytes that were not text.
    pub fn fix(
        &self,
        advice: impl Into<String>,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Option<Fix> {
        let edit = |Edit { range, text }| shadewright_source::Edit {
            span: Span::new(self.id, range),
            text: text.to_string(),
        };
        let mut edits: Vec<_> = edits.into_iter().map(edit).collect();
        edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
        edits.dedup();
        let is_safe = |edit: &shadewright_source::Edit| {
            let Range { start, end } = edit.span.range();
            self.code.start <= start
                && start <= end
                && end <= self.code.end
                && !edit.text.contains(char::REPLACEMENT_CHARACTER)
        };
        (!edits.is_empty() && edits.iter().all(is_safe)).then(|| Fix {
            message: advice.into(),
            edits: edits.into(),
        })
    }
}

pub(super) struct Site<'a> {
    pub document: &'a Document<'a>,
    pub at: Range<usize>,
}

impl<'a> Site<'a> {
    /// The refused text.
    pub fn word(&self) -> &'a str {
        &self.document.text[self.at.clone()]
    }

    /// The index of its first token.
    pub fn token(&self) -> usize {
        self.tokens.index_at(self.at.start)
    }

    /// The first stage that has compiled it, unless it is in a directive.
    pub fn stage(&self) -> Option<&'a Stage<'a>> {
        self.tokens
            .get(self.token())
            .filter(|it| it.directive.is_none())?;
        let mut all = self.document.stages.iter();
        all.find(|stage| !covers(&stage.inactive, self.at.start))
    }

    /// The variables of the declaration that holds it.
    pub fn declared(&self) -> Option<(&'a Stage<'a>, &'a [VariableId])> {
        let stage = self.stage()?;
        Some((stage, stage.declared_in(stage.declarations[self.token()]?)))
    }

    /// The variable whose first value holds it.
    pub fn initialised(&self) -> Option<(&'a Stage<'a>, VariableId)> {
        let (stage, all) = self.declared()?;
        let (pass, shader) = (&stage.pass, &stage.pass.shader);
        let holds = |id: ExprId| pass.bytes(shader[id].span).contains(&self.at.start);
        let own = all
            .iter()
            .find(|&&id| shader[id].initialiser.is_some_and(holds));
        Some((stage, *own?))
    }
}

impl<'a> Deref for Site<'a> {
    type Target = Document<'a>;

    fn deref(&self) -> &Document<'a> {
        self.document
    }
}
