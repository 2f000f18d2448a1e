//! Loops as WebGL 1 and older phones want them: one counter, between two constants.

use shadewright_glsl::tree::{
    BinaryOp, ExprId, ExprKind, Loop, Scalar, StmtId, StmtKind, VariableId,
};
use shadewright_rewrite::{
    Draft, Edit, Pass, Result, Text, each_statement, expressions, text, written,
};

use super::switches::jumps;

const MOST_ITERATIONS: u32 = 10_000;

pub(super) fn lower(draft: &mut Draft) -> Result<()> {
    let limit = draft.take_name("MOST_ITERATIONS");
    let counter = draft.take_name("iteration pass round_");
    draft.rewrite(|pass, _| {
        for (_, function) in pass.functions() {
            each_statement(&pass.shader, function, &mut |id| {
                if let StmtKind::Loop(repeat) = &pass.shader[id].kind {
                    Rewriter {
                        pass,
                        function,
                        id,
                        repeat,
                        limit: &limit,
                    }
                    .run(&counter);
                }
            });
        }
    })?;
    let tokens = shadewright_rewrite::Tokens::of(draft.text());
    let place = tokens.uses(&limit).nth(1).map(|at| tokens[at].range());
    if let Some(place) = place {
        let message = format!(
            "WebGL 1 needs a constant bound, so this loop now ends after {MOST_ITERATIONS} iterations (`{limit}`)"
        );
        draft.note(Some(place), message);
    }
    Ok(())
}

struct Rewriter<'a> {
    pass: &'a Pass<'a>,
    function: StmtId,
    id: StmtId,
    repeat: &'a Loop,
    limit: &'a str,
}

impl Rewriter<'_> {
    fn is_constant(&self, id: ExprId) -> bool {
        self.pass.is_constant(id, &|_| true)
    }

    fn names(&self, id: ExprId, counter: VariableId) -> bool {
        matches!(self.pass.shader[id].kind, ExprKind::Variable(other) if other == counter)
    }

    /// The counter, if it starts from a constant and only the loop's constant step changes it.
    fn counter(&self) -> Option<VariableId> {
        let shader = &self.pass.shader;
        let [init] = self.repeat.init[..] else {
            return None;
        };
        let StmtKind::Declare(list) = &shader[init].kind else {
            return None;
        };
        let [counter] = list[..] else { return None };
        let steps = match shader[self.repeat.step?].kind {
            ExprKind::Increment { target, .. } => self.names(target, counter),
            ExprKind::Assign {
                target,
                op: Some(BinaryOp::Add | BinaryOp::Sub),
                value,
            } => self.names(target, counter) && self.is_constant(value),
            _ => false,
        };
        let mut inside = expressions(shader, self.repeat.body).into_iter();
        (steps
            && shader.types.scalars(shader[counter].ty) == 1
            && self.is_constant(shader[counter].initialiser?)
            && !inside.any(|id| written(shader, id).contains(&counter)))
        .then_some(counter)
    }

    fn is_bounded(&self, condition: ExprId, counter: VariableId) -> bool {
        matches!(&self.pass.shader[condition].kind, ExprKind::Binary(left, steps)
            if self.names(*left, counter) && steps.len() == 1 && self.is_constant(steps[0].operand))
    }

    /// Orderings of floats are not turned round, since a NaN fails both ways.
    fn negated(&self, condition: ExprId) -> Text {
        let (pass, shader) = (self.pass, &self.pass.shader);
        if let ExprKind::Binary(left, steps) = &shader[condition].kind
            && let [step] = steps[..]
            && shader
                .types
                .shape(shader[*left].ty)
                .is_some_and(|it| it.scalar == Scalar::Int)
            && let Some(at) = ["<", "<=", ">", ">="]
                .iter()
                .position(|&it| it == step.op.symbol())
        {
            return text![
                pass.source(*left),
                [" >= ", " > ", " <= ", " < "][at],
                pass.source(step.operand)
            ];
        }
        text!["!", pass.operand(condition)]
    }

    fn exit(&self, before: &str, condition: ExprId) -> Text {
        text!["if (", before, self.negated(condition), ") break;"]
    }

    fn run(&self, spare: &str) {
        let (pass, shader, repeat) = (self.pass, &self.pass.shader, self.repeat);
        if let (Some(counter), Some(condition)) = (self.counter(), repeat.condition) {
            if self.is_bounded(condition, counter) {
                return;
            }
            let heading = |new: Text| {
                let (whole, old) = (
                    pass.spelled(shader[self.id].span),
                    pass.place(shader[condition].span),
                );
                let body = pass.place(shader[repeat.body].span).start;
                let after = pass.text.slice(old.end..pass.text[..body].trim_end().len());
                text![pass.text.slice(whole.start..old.start), new, after]
            };
            if let ExprKind::Binary(first, steps) = &shader[condition].kind
                && self.is_bounded(*first, counter)
                && steps.iter().all(|step| step.op == BinaryOp::And)
            {
                let exits = steps
                    .iter()
                    .map(|step| self.exit("", step.operand))
                    .collect();
                return self.write(Vec::new(), heading(pass.source(*first)), exits, None);
            }
            let counts_up = repeat.step.is_some_and(|it| {
                matches!(
                    shader[it].kind,
                    ExprKind::Increment {
                        op: BinaryOp::Add,
                        ..
                    }
                )
            });
            if counts_up {
                let is_float = pass.type_name(shader[counter].ty) == "float";
                let bound = if is_float {
                    format!("float({})", self.limit)
                } else {
                    self.limit.into()
                };
                let bounded = heading(format!("{} < {bound}", shader[counter].name).into());
                self.declare_limit();
                return self.write(Vec::new(), bounded, vec![self.exit("", condition)], None);
            }
        }
        let not_first = format!("{spare} > 0");
        let mut first = Vec::new();
        let mut step = repeat.step.map(|step| text![pass.source(step), ";"]);
        if !jumps(shader, repeat.body, false).is_empty() {
            first.extend(
                step.take()
                    .map(|step| text!["if (", &not_first, ") ", step]),
            );
        }
        let before = if repeat.body_first {
            not_first + " && "
        } else {
            String::new()
        };
        let condition = repeat
            .condition
            .filter(|&it| !matches!(shader[it].kind, ExprKind::Literal(1..)));
        first.extend(condition.map(|condition| self.exit(&before, condition)));
        let init = repeat
            .init
            .iter()
            .map(|&id| pass.text.slice(pass.place(shader[id].span)));
        let init = init.filter(|it| it.trim() != ";").collect();
        self.declare_limit();
        let heading = format!("for (int {spare} = 0; {spare} < {}; {spare}++)", self.limit);
        self.write(init, heading.into(), first, step);
    }

    fn declare_limit(&self) {
        let comment =
            "// WebGL 1 needs a constant bound on every loop, so the real one is a `break`.";
        self.pass.helper(format!(
            "{comment}\nconst int {} = {MOST_ITERATIONS};",
            self.limit
        ));
    }

    /// Writes the loop anew, with lines before it, at the start of its body and at the end.
    fn write(&self, before: Vec<Text>, heading: Text, first: Vec<Text>, last: Option<Text>) {
        let (pass, shader, body) = (self.pass, &self.pass.shader, self.repeat.body);
        let whole = pass.spelled(shader[self.id].span);
        let indent = pass.text.indent(whole.start);
        let place = pass.spelled(shader[body].span);
        let (inner, own) = match pass.text[place.clone()].starts_with('{') {
            true => (
                pass.inner_indent(body),
                pass.text.slice(place.start + 1..place.end - 1),
            ),
            false => (format!("{indent}    "), pass.text.slice(place)),
        };
        let start = own.len() - own.trim_start().len();
        let own = own.slice(start..own.trim_end().len().max(start));
        let lines = first
            .into_iter()
            .chain([own])
            .chain(last)
            .filter(|line| !line.is_empty() && &**line != ";");
        let lines = Text::join(lines.map(|line| text!["\n", &inner, line]), "");
        let new = text![heading, " {", lines, "\n", indent, "}"];
        let declared = self
            .repeat
            .init
            .iter()
            .flat_map(|&id| match &shader[id].kind {
                StmtKind::Declare(list) => &list[..],
                _ => &[],
            });
        let is_shared = |id: &VariableId| {
            shader
                .variables
                .iter()
                .any(|(other, it)| other != *id && it.name == shader[*id].name)
        };
        if before.is_empty() || !declared.into_iter().any(is_shared) {
            return pass.replace_with_lines(self.function, self.id, [before, vec![new]].concat());
        }
        // The braces keep the counter to this loop.
        let deeper = format!("{indent}    ");
        let all = Text::join(before.into_iter().chain([new]), &format!("\n{indent}"))
            .reindented(indent, &deeper);
        pass.edit(Edit::replace(
            whole,
            text!["{\n", deeper, all, "\n", indent, "}"],
        ));
    }
}
