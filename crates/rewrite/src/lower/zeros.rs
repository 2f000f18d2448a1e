//! Giving a first value to whatever relied on starting at zero, as it does in a browser.

use std::collections::HashMap;

use crate::draft::Draft;
use crate::pass::Pass;
use crate::refusal::Result;
use crate::text::Text;
use crate::tree::{path, variable};
use shadewright_glsl::Shader;
use shadewright_glsl::tree::{
    BinaryOp, Builtin, Direction, ExprId, ExprKind, StmtId, StmtKind, Storage, Type, TypeId,
    VariableId,
};

/// For each variable that is followed, the lanes or elements that may not have been written yet.
type Unwritten = HashMap<VariableId, u64>;

/// Finds the variables of one function that may be read before they are written.
struct DefiniteAssignment<'a> {
    shader: &'a Shader,
    unwritten: Unwritten,
    /// What the caller reads afterwards.
    results: Vec<VariableId>,
    found: Vec<VariableId>,
}

impl DefiniteAssignment<'_> {
    fn follow(&mut self, id: VariableId) {
        let lanes = match self.shader[self.shader[id].ty] {
            Type::Numeric(shape) if !shape.is_matrix() => (1 << shape.rows) - 1,
            Type::Array {
                length: length @ 1..64,
                ..
            } => (1 << length) - 1,
            _ => u64::MAX,
        };
        self.unwritten.insert(id, lanes);
    }

    fn lanes(&self, id: ExprId) -> Option<(VariableId, u64)> {
        if let ExprKind::Index(base, index) = self.shader[id].kind
            && let ExprKind::Literal(at) = self.shader[index].kind
            && let Type::Array {
                length: length @ ..64,
                ..
            } = self.shader[self.shader[base].ty]
        {
            return Some((variable(self.shader, base)?, 1 << at.min(length)));
        }
        let ExprKind::Swizzle(base, swizzle) = self.shader[id].kind else {
            return Some((variable(self.shader, id)?, u64::MAX));
        };
        let lanes = swizzle.components().iter().fold(0, |all, it| all | 1 << it);
        Some((variable(self.shader, base)?, lanes))
    }

    fn read(&mut self, id: VariableId, lanes: u64) {
        let is_unwritten = self.unwritten.get(&id).is_some_and(|own| own & lanes != 0);
        if is_unwritten && !self.found.contains(&id) {
            self.found.push(id);
        }
    }

    fn write(&mut self, place: ExprId) {
        let shader = self.shader;
        for part in path(shader, place) {
            if let ExprKind::Index(_, index) = shader[part].kind {
                self.expression(index);
            }
        }
        if let Some((variable, lanes)) = self.lanes(place) {
            self.unwritten
                .entry(variable)
                .and_modify(|own| *own &= !lanes);
        }
    }

    fn expression(&mut self, id: ExprId) {
        let shader = self.shader;
        if let Some((variable, lanes)) = self.lanes(id) {
            return self.read(variable, lanes);
        }
        match &shader[id].kind {
            ExprKind::Assign {
                target,
                op: None,
                value,
            } => {
                self.expression(*value);
                self.write(*target);
            }
            ExprKind::Builtin(Builtin::Modf, arguments) => {
                self.expression(arguments[0]);
                self.write(arguments[1]);
            }
            ExprKind::Call(function, arguments) => {
                let pairs = shader[*function].parameters.iter().zip(arguments);
                let (outs, ins): (Vec<_>, Vec<_>) = pairs.partition(|(id, _)| {
                    shader[**id].storage == Storage::Parameter(Direction::Out)
                });
                ins.into_iter()
                    .for_each(|(_, &argument)| self.expression(argument));
                outs.into_iter()
                    .for_each(|(_, &argument)| self.write(argument));
            }
            // Only some of their operands are evaluated.
            ExprKind::Binary(first, steps) => {
                self.expression(*first);
                for step in steps {
                    match step.op {
                        BinaryOp::And | BinaryOp::Or => {
                            _ = self.branch(|this| this.expression(step.operand))
                        }
                        _ => self.expression(step.operand),
                    }
                }
            }
            kind @ ExprKind::Select(..) => {
                kind.for_each_operand(|id| _ = self.branch(|this| this.expression(id)))
            }
            kind => kind.for_each_operand(|id| self.expression(id)),
        }
    }

    /// Runs something that may not run, and gives what it would leave unwritten.
    fn branch(&mut self, run: impl FnOnce(&mut Self)) -> Unwritten {
        let before = self.unwritten.clone();
        run(self);
        std::mem::replace(&mut self.unwritten, before)
    }

    fn leave(&mut self) {
        self.results
            .clone()
            .into_iter()
            .for_each(|id| self.read(id, u64::MAX));
        self.unwritten.clear();
    }

    fn statement(&mut self, id: StmtId) {
        let shader = self.shader;
        match &shader[id].kind {
            StmtKind::Block(list) => list.iter().for_each(|&id| self.statement(id)),
            StmtKind::Declare(list) => list.iter().for_each(|&id| match shader[id].initialiser {
                Some(value) => self.expression(value),
                None => self.follow(id),
            }),
            StmtKind::Expr(value) => self.expression(*value),
            StmtKind::If(arms, otherwise) => {
                let mut ends = Vec::new();
                for &(condition, body) in arms {
                    self.expression(condition);
                    ends.push(self.branch(|this| this.statement(body)));
                }
                otherwise.iter().for_each(|&body| self.statement(body));
                for (variable, lanes) in ends.into_iter().flatten() {
                    *self.unwritten.entry(variable).or_default() |= lanes;
                }
            }
            StmtKind::Loop(repeat) => {
                repeat.init.iter().for_each(|&id| self.statement(id));
                if let Some(first) = repeat.condition.filter(|_| !repeat.body_first) {
                    self.expression(first);
                }
                self.branch(|this| {
                    this.statement(repeat.body);
                    let last = repeat.step.into_iter().chain(repeat.condition);
                    last.for_each(|id| this.expression(id));
                });
            }
            StmtKind::Switch(value, cases) => {
                self.expression(*value);
                for case in cases {
                    self.branch(|this| case.body.iter().for_each(|&id| this.statement(id)));
                }
            }
            StmtKind::Return(value) => {
                value.iter().for_each(|&id| self.expression(id));
                self.leave();
            }
            StmtKind::Break | StmtKind::Continue | StmtKind::Discard => self.unwritten.clear(),
        }
    }
}

/// The locals of a function, and those of its `results`, that may be read before they are written.
fn read_unwritten(shader: &Shader, body: StmtId, results: &[VariableId]) -> Vec<VariableId> {
    let mut walk = DefiniteAssignment {
        shader,
        unwritten: Unwritten::new(),
        results: results.to_vec(),
        found: Vec::new(),
    };
    results.iter().for_each(|&id| walk.follow(id));
    walk.statement(body);
    walk.leave();
    walk.found
}

/// Whether any of an output's first value may be read, or left, by a function.
pub fn reads_unwritten(shader: &Shader, body: StmtId, output: VariableId) -> bool {
    read_unwritten(shader, body, &[output]).contains(&output)
}

/// Gives a zero to each variable that may be read before it is written.
pub fn initialise(draft: &mut Draft) -> Result<()> {
    draft.rewrite_once(|pass, draft| {
        let shader = &pass.shader;
        let counter = draft.free_name("i at element");
        let colour = pass.global("gl_FragColor");
        for (function, body) in pass.functions() {
            let parameters = shader[function].parameters.iter().copied();
            let mut results: Vec<_> = parameters
                .filter(|&id| shader[id].storage == Storage::Parameter(Direction::Out))
                .collect();
            results.extend(colour.filter(|_| function == shader.main));
            let mut found = read_unwritten(shader, body, &results);
            if function == shader.main && !pass.only_main_mentions("gl_FragColor", 0..0) {
                found.extend(colour.filter(|id| !found.contains(id)));
            }
            let (outer, locals): (Vec<_>, Vec<_>) =
                found.into_iter().partition(|id| results.contains(id));
            let clear = |id| clearing(pass, id, &counter);
            pass.prepend(body, outer.into_iter().filter_map(clear));
            for id in locals {
                start_at_zero(pass, body, id, &counter);
            }
        }
        for (id, global) in pass.globals() {
            if global.storage == Storage::Global && global.initialiser.is_none() && global.used {
                start_at_zero(pass, pass.main_body(), id, &counter);
            }
        }
    })
}

/// The statements that set a variable to zero.
fn clearing(pass: &Pass<'_>, id: VariableId, counter: &str) -> Option<Text> {
    zeroing(pass, &pass.shader[id].name, pass.shader[id].ty, counter).map(Text::from)
}

fn zeroing(pass: &Pass<'_>, place: &str, ty: TypeId, at: &str) -> Option<String> {
    Some(match (pass.zero(ty), pass.shader[ty]) {
        (Some(zero), _) => format!("{place} = {zero};"),
        (_, Type::Array { element, length }) => {
            let each = zeroing(
                pass,
                &format!("{place}[{at}]"),
                element,
                &format!("{at}_in"),
            )?;
            format!("for (int {at} = 0; {at} < {length}; {at}++) {each}")
        }
        (_, Type::Struct(id)) => {
            let fields = pass.shader[id].fields.iter();
            let all = fields.map(|it| zeroing(pass, &format!("{place}.{}", it.name), it.ty, at));
            format!("{{ {} }}", all.collect::<Option<Vec<_>>>()?.join(" "))
        }
        _ => return None,
    })
}

fn start_at_zero(pass: &Pass<'_>, body: StmtId, id: VariableId, counter: &str) {
    let variable = &pass.shader[id];
    if let Some(zero) = pass.zero(variable.ty) {
        return pass.insert(pass.place(variable.span).end, format!(" = {zero}"));
    }
    let Some(line) = clearing(pass, id, counter) else {
        return;
    };
    if variable.storage == Storage::Global {
        return pass.prepend(body, [line]);
    }
    let place = pass.place(variable.declaration);
    let indent = pass.text.indent(place.start);
    pass.insert(place.end, format!("\n{indent}{}", &*line));
}
