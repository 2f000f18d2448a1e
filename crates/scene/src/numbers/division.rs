//! Making `1/2` a half, where GLSL would make it 0.
//!
//! Whole numbers that are written out divide to a fraction wherever one can be used. An index, an
//! operand of `%` or of a bit operation, and whatever is declared or converted to `int` stay whole.

use std::ops::Range;

use shadewright_glsl::tree::{
    BinaryOp, ExprId, ExprKind, Scalar, Shader, Shape, Step, TypeId, UnaryOp,
};
use shadewright_source::{FileId, Sources};

/// Why GLSL's own rules make a value an `int`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Whole {
    /// Its numbers were written with no point.
    Written,
    /// It was asked for, as by `int(index)`.
    Declared,
}

/// One of the scene's values that GLSL's own rules make an `int`.
#[derive(Clone, Copy, Hash)]
pub(super) struct WholeValue<'a> {
    pub name: &'a str,
    pub whole: Whole,
    /// Whether a division has made it a float.
    pub is_fraction: bool,
}

/// The divisions of a text that was compiled by GLSL's own rules.
pub(super) struct Divisions<'a> {
    shader: &'a Shader,
    sources: &'a Sources,
    values: &'a [WholeValue<'a>],
    /// Those that are to be floats.
    divisors: Vec<ExprId>,
    /// The variables that stand where a float would do.
    floats: Vec<ExprId>,
}

impl<'a> Divisions<'a> {
    /// `result` is the text's value, if it is an expression.
    pub fn of(
        shader: &'a Shader,
        sources: &'a Sources,
        values: &'a [WholeValue],
        result: Option<ExprId>,
    ) -> Self {
        let mut found = Self {
            shader,
            sources,
            values,
            divisors: Vec::new(),
            floats: Vec::new(),
        };
        result.into_iter().for_each(|id| found.visit(id));
        for (_, expression) in shader.expressions.iter() {
            let scalar = shader.types.shape(expression.ty).map(|it| it.scalar);
            match (&expression.kind, scalar) {
                (kind @ ExprKind::Convert(_), Some(Scalar::Float))
                | (kind @ ExprKind::Construct(_), Some(_)) => {
                    kind.for_each_operand(|operand| found.visit(operand));
                }
                (ExprKind::Binary(first, steps), _) => found.compared(*first, steps),
                _ => {}
            }
        }
        found
    }

    /// The code of `file` as GLSL must have it, if that differs.
    pub fn respelled(&self, file: FileId) -> Option<String> {
        let sources = self.sources;
        let all = self.shader.expressions.iter().map(|(id, _)| id);
        let fractions = all.filter(|&id| self.value(id).is_some_and(|it| it.is_fraction));
        let as_ints = fractions.filter(|id| !self.floats.contains(id));
        let as_floats = self.divisors.iter().map(|&id| (id, "float("));
        let mut insertions = Vec::new();
        for (id, conversion) in as_floats.chain(as_ints.map(|id| (id, "int("))) {
            let span = self.shader[id].span;
            let (Range { start, end }, text) = (span.range(), sources.text(span));
            match text.bytes().all(|it| it.is_ascii_digit()) && !text.starts_with('0') {
                // A macro's other uses may need it whole.
                _ if span.file() != file || sources.outermost(span) != span => {}
                true => insertions.push((end, ".0")),
                false => insertions.extend([(start, conversion), (end, ")")]),
            }
        }
        // At one place, a number ends before the brackets round it.
        insertions.sort_by_key(|&(at, text)| (at, text == ")"));
        let Range { start, end } = sources[file].code_range();
        let (text, mut code, mut done) = (sources[file].text(), String::new(), start);
        for (at, insertion) in insertions {
            code.extend([&text[done..at], insertion]);
            done = at;
        }
        (!code.is_empty()).then(|| code + &text[done..end])
    }

    pub fn whole(&self, id: ExprId) -> Option<Whole> {
        let shape = self.shader.types.shape(self.shader[id].ty);
        (shape == Some(Shape::vector(Scalar::Int, 1))).then(|| match self.is_written(id) {
            true => Whole::Written,
            false => Whole::Declared,
        })
    }

    fn value(&self, id: ExprId) -> Option<&WholeValue<'_>> {
        let ExprKind::Variable(variable) = self.shader[id].kind else {
            return None;
        };
        let name = self.shader[variable].name.as_str();
        self.values.iter().find(|value| value.name == name)
    }

    fn is_int(&self, ty: TypeId) -> bool {
        let shape = self.shader.types.shape(ty);
        shape.is_some_and(|shape| shape.scalar == Scalar::Int)
    }

    fn is_written(&self, id: ExprId) -> bool {
        let expression = &self.shader[id];
        let mut all = true;
        match &expression.kind {
            ExprKind::Select(arms, otherwise) => {
                all = arms.iter().all(|arm| self.is_written(arm.1)) && self.is_written(*otherwise);
            }
            // An array's `length()` is a literal too.
            ExprKind::Literal(_) => all = !self.sources.text(expression.span).contains("length"),
            kind @ (ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Builtin(..)) => {
                kind.for_each_operand(|it| all &= self.is_written(it))
            }
            _ => all = self.value(id).is_some_and(|it| it.whole == Whole::Written),
        }
        all && self.is_int(expression.ty)
    }

    /// Looks into an `int` that is used where a float would do.
    fn visit(&mut self, id: ExprId) {
        match &self.shader[id].kind {
            _ if !self.is_int(self.shader[id].ty) => {}
            ExprKind::Variable(_) => self.floats.push(id),
            ExprKind::Binary(first, steps) => self.chain(*first, steps),
            ExprKind::Unary(UnaryOp::Plus | UnaryOp::Negate, only) => self.visit(*only),
            ExprKind::Select(arms, otherwise) => {
                let values = arms.iter().map(|arm| arm.1).chain([*otherwise]);
                values.for_each(|value| self.visit(value));
            }
            // Those that give an `int` of `int`s, such as `max`, all take floats too.
            ExprKind::Builtin(_, list) => list.iter().for_each(|&it| self.visit(it)),
            _ => {}
        }
    }

    fn chain(&mut self, first: ExprId, steps: &[Step]) {
        use BinaryOp::{Add, Div, Mul, Sub};
        let needs_ints = |step: &Step| !matches!(step.op, Add | Sub | Mul | Div);
        let last_whole = steps.iter().rposition(needs_ints);
        if last_whole.is_none() {
            self.visit(first);
        }
        let mut is_written = self.is_written(first);
        for (at, step) in steps.iter().enumerate() {
            is_written &= self.is_written(step.operand);
            if Some(at) > last_whole {
                self.visit(step.operand);
                (self.divisors).extend((is_written && step.op == Div).then_some(step.operand));
            }
        }
    }

    /// Both sides of a comparison of written numbers. A loop's counter keeps its bound whole.
    fn compared(&mut self, first: ExprId, steps: &[Step]) {
        let Some(at) = steps.iter().position(|step| !self.is_int(step.ty)) else {
            return;
        };
        let operands = steps[..=at].iter().map(|step| step.operand);
        if operands.chain([first]).all(|it| self.is_written(it)) {
            self.chain(first, &steps[..at]);
            self.visit(steps[at].operand);
        }
    }
}
