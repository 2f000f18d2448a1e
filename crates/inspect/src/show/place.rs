//! Where in a shader's statements "after that line" is.

use std::ops::Range;

use shadewright_engines::Compiled;
use shadewright_glsl::tree::{Case, ExprId, ExprKind, Shader, StmtId, StmtKind};
use shadewright_source::{FileId, Sources, Span};

/// Where one more statement can go.
pub(super) struct InsertionPoint {
    /// The byte before which it goes.
    pub at: usize,
    /// A statement that stands alone under an `if` or a loop, and so needs braces around both.
    pub braces: Option<Range<usize>>,
}

/// A statement of the file in question.
#[derive(Clone)]
struct Statement {
    id: StmtId,
    bytes: Range<usize>,
    stands_alone: bool,
    is_function_body: bool,
}

/// One line of a fragment stage.
pub(super) struct LineContext<'a> {
    tree: &'a Shader,
    sources: &'a Sources,
    file: FileId,
    line: Range<usize>,
    /// In the order of the text, each before those inside it.
    statements: Vec<Statement>,
}

impl<'a> LineContext<'a> {
    pub fn new(compiled: &'a Compiled, file: FileId, line: Range<usize>) -> Self {
        let mut context = Self {
            tree: &compiled.fragment,
            sources: &compiled.sources,
            file,
            line,
            statements: Vec::new(),
        };
        let bodies = context
            .tree
            .functions
            .iter()
            .filter_map(|(_, own)| own.body);
        for body in bodies {
            context.visit(body, false, true);
        }
        context.statements.sort_by_key(|found| found.bytes.start);
        context
    }

    fn bytes(&self, span: Span) -> Option<Range<usize>> {
        let span = self.sources.outermost(span);
        (span.file() == self.file).then(|| span.range())
    }

    fn visit(&mut self, id: StmtId, stands_alone: bool, is_function_body: bool) {
        if let Some(bytes) = self.bytes(self.tree[id].span) {
            self.statements.push(Statement {
                id,
                bytes,
                stands_alone,
                is_function_body,
            });
        }
        let is_list = matches!(
            self.tree[id].kind,
            StmtKind::Block(_) | StmtKind::Switch(..)
        );
        for inner in self.inside(id) {
            self.visit(inner, !is_list, false);
        }
    }

    fn inside(&self, id: StmtId) -> Vec<StmtId> {
        match &self.tree[id].kind {
            StmtKind::Block(list) => list.clone(),
            StmtKind::If(arms, last) => arms.iter().map(|arm| arm.1).chain(*last).collect(),
            StmtKind::Loop(repeat) => vec![repeat.body],
            StmtKind::Switch(_, cases) => cases.iter().flat_map(|case| case.body.clone()).collect(),
            _ => Vec::new(),
        }
    }

    fn kind(&self, found: &Statement) -> &'a StmtKind {
        &self.tree[found.id].kind
    }

    fn is_simple(&self, found: &Statement) -> bool {
        use StmtKind::{Block, If, Loop, Switch};
        !matches!(self.kind(found), Block(_) | If(..) | Loop(_) | Switch(..))
    }

    fn touches(&self, bytes: &Range<usize>) -> bool {
        bytes.start < self.line.end && bytes.end > self.line.start
    }

    /// Whether `#if` lets the line into this stage.
    pub fn has_code(&self) -> bool {
        let mut left_out = self
            .tree
            .inactive
            .iter()
            .filter_map(|&span| self.bytes(span));
        !left_out.any(|bytes| bytes.start <= self.line.start && self.line.end <= bytes.end)
    }

    fn before(found: &Statement) -> InsertionPoint {
        InsertionPoint {
            at: found.bytes.start,
            braces: found.stands_alone.then(|| found.bytes.clone()),
        }
    }

    /// Nothing runs after a jump, so the gap is before one.
    fn after(&self, found: &Statement) -> InsertionPoint {
        use StmtKind::{Break, Continue, Discard, Return};
        match self.kind(found) {
            Break | Continue | Discard | Return(_) => Self::before(found),
            _ => InsertionPoint {
                at: found.bytes.end,
                ..Self::before(found)
            },
        }
    }

    fn at_start(&self, found: &Statement) -> InsertionPoint {
        match self.kind(found) {
            StmtKind::Block(_) => InsertionPoint {
                at: found.bytes.start + 1,
                braces: None,
            },
            _ => Self::before(found),
        }
    }

    fn find(&self, id: StmtId) -> Option<&Statement> {
        self.statements.iter().find(|found| found.id == id)
    }

    /// The gaps that the line may mean, best first. An expression may be in scope in only some.
    pub fn gaps(&self) -> Vec<InsertionPoint> {
        let Range { start, end } = self.line;
        let all = || self.statements.iter();
        let open = all().rfind(|found| found.bytes.start < end && end < found.bytes.end);
        let on_line = || all().filter(|found| self.touches(&found.bytes));
        let ended = on_line().filter(|found| {
            let is_closed_here = found.bytes.start >= start || self.closes_with_brace(found);
            found.bytes.end <= end && is_closed_here && !found.is_function_body
        });
        let outermost = ended.min_by_key(|found| std::cmp::Reverse(found.bytes.end));
        let opens_here = open.is_some_and(|open| open.bytes.start >= start);
        let simple = on_line().rfind(|found| self.is_simple(found));
        let [first, second] = [outermost.filter(|_| !opens_here), simple]
            .map(|found| found.map(|found| self.after(found)));
        let within = open.and_then(|open| self.within(open));
        let mut gaps = Vec::from_iter(first);
        if opens_here {
            gaps.extend(within.into_iter().chain(second));
        } else {
            gaps.extend(second.into_iter().chain(within));
        }
        if gaps.is_empty() {
            gaps.extend(self.outside_functions());
        }
        gaps
    }

    fn closes_with_brace(&self, found: &Statement) -> bool {
        let text = self.sources[self.file].text();
        text.get(..found.bytes.end)
            .is_some_and(|text| text.ends_with('}'))
    }

    /// The gap at the line's end, in a statement that goes on past it.
    fn within(&self, open: &Statement) -> Option<InsertionPoint> {
        let inner = self.inside(open.id);
        let mut inner = inner.iter().filter_map(|&id| self.find(id));
        Some(match self.kind(open) {
            StmtKind::Switch(_, cases) if self.ends_in_label(open, cases) => {
                Self::before(inner.find(|found| found.bytes.end > self.line.end)?)
            }
            StmtKind::Block(_) | StmtKind::Switch(..) => {
                match inner.rfind(|found| found.bytes.end <= self.line.end) {
                    Some(last) => self.after(last),
                    None => self.at_start(open),
                }
            }
            StmtKind::If(..) | StmtKind::Loop(_) => {
                self.at_start(inner.find(|found| found.bytes.start >= self.line.end)?)
            }
            _ => self.after(open),
        })
    }

    /// Whether no statement of a `switch` comes between its latest label and the line's end.
    fn ends_in_label(&self, switch: &Statement, cases: &[Case]) -> bool {
        let labels = cases.iter().filter_map(|case| self.bytes(case.span));
        let statements = self.inside(switch.id).into_iter();
        let statements = statements.filter_map(|id| Some(self.find(id)?.bytes.end));
        let so_far = |end: &usize| *end <= self.line.end;
        labels.map(|label| label.end).filter(so_far).max() >= statements.filter(so_far).max()
    }

    /// The end of a function that closes on the line, or the start of one that is named on it.
    /// Anywhere else only globals are in scope, so the last function's start will do.
    fn outside_functions(&self) -> Option<InsertionPoint> {
        let bodies = || self.statements.iter().filter(|own| own.is_function_body);
        if let Some(closed) = bodies().find(|body| self.touches(&body.bytes)) {
            return self.within(closed);
        }
        let mut functions = self.tree.functions.iter().map(|(_, function)| function);
        let named = functions.find(|own| self.bytes(own.span).is_some_and(|at| self.touches(&at)));
        let named = named.and_then(|function| self.find(function.body?));
        let last = || {
            self.find(self.tree[self.tree.main].body?)
                .or(bodies().next_back())
        };
        Some(self.at_start(named.or_else(last)?))
    }

    /// What the line itself assigns, returns or tests, and where that has its value.
    pub fn subject(&self) -> Option<(String, InsertionPoint)> {
        let text = |id: ExprId| {
            let span = self.sources.outermost(self.tree[id].span);
            self.sources.text(span).to_owned()
        };
        let on_line = self.statements.iter().rev();
        let mut on_line = on_line.filter(|found| self.touches(&found.bytes));
        on_line.find_map(|found| match self.kind(found) {
            StmtKind::Declare(variables) => Some((
                self.tree[*variables.last()?].name.clone(),
                self.after(found),
            )),
            &StmtKind::Expr(id) => match self.tree[id].kind {
                ExprKind::Assign { target, .. } | ExprKind::Increment { target, .. } => {
                    Some((text(target), self.after(found)))
                }
                _ => None,
            },
            &StmtKind::Return(Some(id)) => Some((text(id), Self::before(found))),
            StmtKind::If(arms, _) => {
                let is_here = |id: &ExprId| {
                    let bytes = self.bytes(self.tree[*id].span);
                    bytes.is_some_and(|bytes| self.touches(&bytes))
                };
                let condition = arms.iter().map(|arm| arm.0).find(is_here)?;
                Some((text(condition), Self::before(found)))
            }
            _ => None,
        })
    }
}
