//! Loops in other forms, which run exactly as often as they did.

use shadewright_glsl::tree::{
    BinaryOp, ExprId, ExprKind, Loop, Scalar, Step, StmtId, StmtKind, VariableId,
};

use crate::pass::Pass;
use crate::text;
use crate::text::{Edit, Text};
use crate::tree::{continues, declared, expressions, names, parts, variable, written};

/// A loop that is being written anew.
struct LoopRewriter<'a> {
    pass: &'a Pass<'a>,
    id: StmtId,
    repeat: &'a Loop,
}

/// Makes a loop what WebGL 1 and older phones want: a `for` that compares one counter with a
/// constant. That test always holds, and the real one is a `break`.
pub fn counted_loop(pass: &Pass<'_>, id: StmtId) -> Option<()> {
    let old = LoopRewriter::of(pass, id)?;
    if old
        .counter()
        .and_then(|counter| old.keep_counter(counter))
        .is_none()
    {
        old.add_counter();
    }
    Some(())
}

/// Makes a `for` a `while`, with no comma operator in its heading.
pub fn as_while(pass: &Pass<'_>, id: StmtId) -> Option<()> {
    let (old, shader) = (LoopRewriter::of(pass, id)?, &pass.shader);
    let listed = |id: Option<ExprId>| match id.map(|id| &shader[id].kind) {
        Some(ExprKind::Sequence(list)) => list.clone(),
        _ => Vec::from_iter(id),
    };
    let statements =
        |all: &[ExprId]| Vec::from_iter(all.iter().map(|&id| text![pass.source(id), ";"]));
    let steps = statements(&listed(old.repeat.step));
    let (first, condition) = match listed(old.repeat.condition).split_last() {
        Some((&only, [])) => (Vec::new(), pass.bare(only)),
        Some((&last, before)) => (
            [statements(before), vec![old.exit("", last)]].concat(),
            "true".into(),
        ),
        None => (Vec::new(), "true".into()),
    };
    let jumps = continues(shader, old.repeat.body)
        .into_iter()
        .filter(|_| !steps.is_empty());
    let stepped = text!["{ ", Text::join(steps.clone(), " "), " continue; }"];
    let edits = jumps.map(|jump| Edit::replace(pass.place(shader[jump].span), stepped.clone()));
    let lines = [first, vec![old.body(edits.collect())], steps].concat();
    old.write(old.init(), text!["while (", condition, ")"], lines);
    Some(())
}

impl<'a> LoopRewriter<'a> {
    fn of(pass: &'a Pass<'a>, id: StmtId) -> Option<Self> {
        match &pass.shader[id].kind {
            StmtKind::Loop(repeat) => Some(Self { pass, id, repeat }),
            _ => None,
        }
    }

    /// The counter, if it starts from a constant and only the loop's constant step changes it.
    fn counter(&self) -> Option<VariableId> {
        let (pass, shader, repeat) = (self.pass, &self.pass.shader, self.repeat);
        let ([init], step) = (&repeat.init[..], repeat.step?) else {
            return None;
        };
        let &[counter] = declared(shader, *init) else {
            return None;
        };
        let target = match shader[step].kind {
            ExprKind::Increment { target, .. } => target,
            ExprKind::Assign {
                target,
                op: Some(BinaryOp::Add | BinaryOp::Sub),
                value,
            } if pass.is_constant(value) => target,
            _ => return None,
        };
        let tested = repeat
            .condition
            .into_iter()
            .flat_map(|it| parts(shader, it));
        let mut inside = expressions(shader, repeat.body).into_iter().chain(tested);
        (variable(shader, target) == Some(counter)
            && matches!(&*pass.type_name(shader[counter].ty), "int" | "float")
            && pass.is_constant(shader[counter].initialiser?)
            && !inside.any(|id| written(shader, id).contains(&counter)))
        .then_some(counter)
    }

    fn is_bounded(&self, condition: ExprId, counter: VariableId) -> bool {
        let shader = &self.pass.shader;
        matches!(&shader[condition].kind, ExprKind::Binary(left, steps)
            if variable(shader, *left) == Some(counter) && steps.len() == 1 && self.pass.is_constant(steps[0].operand))
    }

    /// Rewrites only the condition, so that the counter can still be an index.
    fn keep_counter(&self, counter: VariableId) -> Option<()> {
        let (pass, shader) = (self.pass, &self.pass.shader);
        let condition = self.repeat.condition?;
        let (bound, exits) = match &shader[condition].kind {
            _ if self.is_bounded(condition, counter) => return Some(()),
            ExprKind::Binary(first, steps) if self.starts_bounded(*first, steps, counter) => {
                let end = pass.place(shader[steps[0].operand].span).end;
                let bound = match steps[0].op {
                    BinaryOp::And => pass.bare(*first),
                    _ => pass.text.slice(pass.place(shader[*first].span).start..end),
                };
                let rest = steps.iter().filter(|step| step.op == BinaryOp::And);
                (
                    bound,
                    rest.map(|step| self.exit("", step.operand)).collect(),
                )
            }
            _ => {
                let start = pass.operand(shader[counter].initialiser?);
                (
                    text![&shader[counter].name, self.direction()?, start],
                    vec![self.exit("", condition)],
                )
            }
        };
        let (whole, old) = (
            pass.spelled(shader[self.id].span),
            pass.place(shader[condition].span),
        );
        let close = pass.tokens.call(pass.tokens.index_at(whole.start))?.1;
        let after = pass
            .text
            .slice(old.end..pass.tokens[close].end().max(old.end));
        let heading = text![
            pass.text.slice(whole.start..old.start.max(whole.start)),
            bound,
            after
        ];
        self.write(
            Vec::new(),
            heading,
            [exits, vec![self.body(Vec::new())]].concat(),
        );
        Some(())
    }

    /// Whether a chain is a comparison of the counter with a constant, and then only `&&`s.
    fn starts_bounded(&self, first: ExprId, steps: &[Step], counter: VariableId) -> bool {
        let compares = variable(&self.pass.shader, first) == Some(counter)
            && self.pass.is_constant(steps[0].operand);
        let rest = &steps[usize::from(compares)..];
        (compares || self.is_bounded(first, counter))
            && rest.iter().all(|step| step.op == BinaryOp::And)
    }

    /// How the counter always compares with its first value, if the step's sign is plain to see.
    fn direction(&self) -> Option<&'static str> {
        let shader = &self.pass.shader;
        let is_positive = |id: ExprId| {
            let id = if let ExprKind::Convert(inner) = shader[id].kind {
                inner
            } else {
                id
            };
            matches!(shader[id].kind, ExprKind::Literal(..0x8000_0000))
                && shader[id].span.expansion == 0
        };
        let op = match shader[self.repeat.step?].kind {
            ExprKind::Increment { op, .. } => op,
            ExprKind::Assign { op, value, .. } if is_positive(value) => op?,
            _ => return None,
        };
        Some(if op == BinaryOp::Add { " >= " } else { " <= " })
    }

    /// Makes the whole heading ordinary statements, around a counter of its own.
    fn add_counter(&self) {
        let (pass, shader, repeat) = (self.pass, &self.pass.shader, self.repeat);
        let count = pass.free_name("iteration");
        let (mut first, mut step) = (
            Vec::new(),
            repeat.step.map(|step| text![pass.source(step), ";"]),
        );
        if repeat.step.is_some_and(|step| !self.can_end_body(step)) {
            first.extend(
                step.take()
                    .map(|step| text![format!("if ({count} > 0) "), step]),
            );
        }
        let guard = if repeat.body_first {
            format!("{count} > 0 && ")
        } else {
            String::new()
        };
        let is_true = |&id: &ExprId| {
            matches!(shader[id].kind, ExprKind::Literal(1..)) && shader[id].span.expansion == 0
        };
        first.extend(
            repeat
                .condition
                .filter(|it| !is_true(it))
                .map(|it| self.exit(&guard, it)),
        );
        first.push(self.body(Vec::new()));
        first.extend(step);
        self.write(
            self.init(),
            format!("for (int {count} = 0; {count} >= 0; {count}++)").into(),
            first,
        );
    }

    /// Whether the step would be reached, and mean the same, at the end of the body in every build.
    fn can_end_body(&self, step: ExprId) -> bool {
        let (pass, shader, body) = (self.pass, &self.pass.shader, self.repeat.body);
        let locals = pass
            .statements(body)
            .iter()
            .flat_map(|&id| declared(shader, id));
        let locals: Vec<_> = locals.map(|&id| shader[id].name.as_str()).collect();
        continues(shader, body).is_empty()
            && !names(shader, step).any(|name| locals.contains(&name))
            && !pass.tokens.has_directive(pass.bytes(shader[body].span))
    }

    /// Orderings of floats are not turned round, since a NaN fails both ways.
    fn exit(&self, guard: &str, condition: ExprId) -> Text {
        let (pass, shader) = (self.pass, &self.pass.shader);
        let negated = if let ExprKind::Binary(left, steps) = &shader[condition].kind
            && let [step] = steps[..]
            && pass.shape(*left).is_some_and(|it| it.scalar == Scalar::Int)
            && let Some(at) = ["<", "<=", ">", ">="]
                .iter()
                .position(|&it| it == step.op.symbol())
        {
            text![
                pass.source(*left),
                [" >= ", " > ", " <= ", " < "][at],
                pass.source(step.operand)
            ]
        } else if let ExprKind::Assign {
            target,
            value,
            op: None,
        } = shader[condition].kind
            && let Some(own) = variable(shader, target)
        {
            // It may be declared here, and then its declaration has moved.
            text!["!(", &shader[own].name, " = ", pass.source(value), ")"]
        } else {
            text!["!", pass.operand(condition)]
        };
        text!["if (", guard, negated, ") break;"]
    }

    /// What the heading runs first, as statements.
    fn init(&self) -> Vec<Text> {
        let (pass, shader) = (self.pass, &self.pass.shader);
        let all = self
            .repeat
            .init
            .iter()
            .map(|&id| match *declared(shader, id) {
                [only] if shader[only].initialiser.is_none() => {
                    text![pass.declaration(only, &shader[only].name), ";"]
                }
                _ => pass.text.slice(pass.place(shader[id].span)),
            });
        all.filter(|it| it.trim() != ";").collect()
    }

    /// The body without its braces, after edits inside it.
    fn body(&self, edits: Vec<Edit>) -> Text {
        let place = self.pass.spelled(self.pass.shader[self.repeat.body].span);
        let ends = usize::from(self.pass.text[place.clone()].starts_with('{'));
        let own = self.pass.text.edited_part(place, edits);
        own.slice(ends..own.len() - ends).trimmed()
    }

    fn write(&self, before: Vec<Text>, heading: Text, lines: Vec<Text>) {
        let (pass, shader, repeat) = (self.pass, &self.pass.shader, self.repeat);
        let whole = pass.spelled(shader[self.id].span);
        let (indent, deeper) = (
            pass.text.indent(whole.start),
            pass.text.deeper_indent(whole.start),
        );
        let inner = match shader[repeat.body].kind {
            StmtKind::Block(_) => pass.inner_indent(repeat.body),
            _ => deeper.clone(),
        };
        let lines = lines
            .into_iter()
            .filter(|line| !line.is_empty() && &**line != ";");
        let lines = Text::join(lines.map(|line| text!["\n", &inner, line]), "");
        let is_outside = |at: usize| !whole.contains(&pass.tokens[at].start);
        let mut counters = repeat.init.iter().flat_map(|&id| declared(shader, id));
        let is_shared = !before.is_empty()
            && counters.any(|&id| pass.tokens.uses(&shader[id].name).any(is_outside));
        let all = [before, vec![text![heading, " {", lines, "\n", indent, "}"]]].concat();
        if !is_shared {
            return pass.replace_with_lines(self.id, all);
        }
        // The braces keep the counter to this loop.
        let all = Text::join(all, &format!("\n{indent}")).reindented(indent, &deeper);
        pass.overwrite(whole, text!["{\n", deeper, all, "\n", indent, "}"]);
    }
}
