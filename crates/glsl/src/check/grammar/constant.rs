//! What Godot takes for a constant, which is far less than GLSL does.

use shadewright_source::{Code, Span};

use crate::check::texture::TextureFunction;
use crate::check::{Checker, Name, library};
use crate::grammar::Construct;
use crate::tree::{ExprId, ExprKind, Scalar, Shape, Storage, TypeId, Types, UnaryOp, VariableId};

impl Checker<'_, '_> {
    /// Whether it is a number, perhaps with a sign, or a constructor that only gathers such.
    pub(super) fn is_literal(&self, value: ExprId) -> bool {
        match &self.expressions[value].kind {
            // An array's `.length()` is a literal in the tree, but a call to Godot.
            ExprKind::Literal(_) => !self.cx.sources.text(self.span(value)).contains(".length"),
            ExprKind::Unary(UnaryOp::Negate | UnaryOp::Plus, inner) | ExprKind::Convert(inner) => {
                self.is_literal(*inner)
            }
            ExprKind::Construct(parts) => self.shape(value).is_some_and(|whole| {
                parts.iter().all(|&part| {
                    let is_alike = self.shape(part).is_some_and(|it| it.scalar == whole.scalar);
                    let scalar = Shape::vector(whole.scalar, 1).id();
                    self.is_literal(part) && (is_alike || self.may_become(part, scalar))
                })
            }),
            _ => false,
        }
    }

    /// Whether a literal would be turned into that type.
    fn may_become(&self, literal: ExprId, to: TypeId) -> bool {
        let is_negative = matches!(
            self.expressions[literal].kind,
            ExprKind::Unary(UnaryOp::Negate, _)
        );
        [Types::INT, Types::UINT].contains(&self.ty(literal))
            && (to == Types::FLOAT || to == Types::INT || to == Types::UINT && !is_negative)
    }

    /// Whether it has that type, or is a literal that is given it.
    pub(super) fn fits(&self, value: ExprId, to: TypeId) -> bool {
        self.ty(value) == to || self.may_become(value, to) && self.is_literal(value)
    }

    /// Godot turns a literal into another type where it is an argument or a uniform's value.
    pub(in crate::check) fn adopt_literal(&mut self, value: ExprId, to: TypeId) -> ExprId {
        let span = self.span(value);
        match self.ty(value) != to && self.grammar_at(span).is_some() && self.fits(value, to) {
            true => self.add(ExprKind::Convert(value), to, span),
            false => value,
        }
    }

    /// Converts the literals of a call for the first form that they fit, so `max(1, 2)` is a float.
    pub(in crate::check) fn adopt_literals(&mut self, name: Name, arguments: &mut [ExprId]) {
        if self.grammar_at(name.span).is_none() {
            return;
        }
        let text = self.text(name);
        let builtins = library::overloads(text).iter();
        let mut forms = Vec::from_iter(builtins.map(|overload| overload.parameters.clone()));
        if let Some(&[only]) = self.overloads.get(&name.symbol).map(Vec::as_slice)
            && !self.cx.is_engine_code(self.functions[only].span)
        {
            let parameters = self.functions[only].parameters.iter();
            forms.push(parameters.map(|&id| self.variables[id].ty).collect());
        } else if TextureFunction::named(text).is_some() {
            let level = match text {
                "texelFetch" | "textureSize" => Types::INT,
                _ => Types::FLOAT,
            };
            let wanted = |&id: &ExprId| match self.shape(id) {
                Some(shape) if shape.is_scalar() && shape.scalar != Scalar::Bool => level,
                _ => self.ty(id),
            };
            forms.push(arguments.iter().map(wanted).collect());
        }
        let first = forms.into_iter().find(|form| {
            let mut pairs = arguments.iter().zip(form);
            form.len() == arguments.len() && pairs.all(|(&value, &to)| self.fits(value, to))
        });
        for (argument, to) in arguments.iter_mut().zip(first.unwrap_or_default()) {
            *argument = self.adopt_literal(*argument, to);
        }
    }

    /// Whether Godot knows its value as it parses. A minus sign is folded only into a whole literal.
    fn is_evaluated(&self, value: ExprId, is_operand: bool) -> bool {
        match &self.expressions[value].kind {
            ExprKind::Variable(id) => match self.cx.is_engine_code(self.variables[*id].span) {
                true => self.variables[*id].value.is_some(),
                false => self.reading.evaluated.contains(id),
            },
            ExprKind::Binary(first, steps) => {
                let mut operands = steps.iter().map(|step| step.operand).chain([*first]);
                operands.all(|operand| self.is_evaluated(operand, true))
            }
            ExprKind::Unary(UnaryOp::Negate, _) if is_operand => {
                self.facts[value.index()].parenthesised && self.is_literal(value)
            }
            _ => self.is_literal(value),
        }
    }

    /// Notes whether a new constant can stand in an array's size or a hint.
    pub(in crate::check) fn note_constant(&mut self, id: VariableId) {
        let variable = &self.variables[id];
        if let Some(value) = variable.initialiser
            && variable.is_const
            && self.cx.reads_whole()
            && !matches!(self.expressions[value].kind, ExprKind::Variable(_))
            && self.is_evaluated(value, false)
        {
            self.reading.evaluated.insert(id);
        }
    }

    /// For an array's size, or a number in a hint.
    pub fn require_evaluated(&mut self, value: ExprId) {
        if !self.cx.reads_whole() || !self.is_constant(value) {
            return;
        }
        let mut is_engines = false;
        self.for_each_part(value, &mut |kind| {
            is_engines |= matches!(kind, ExprKind::Variable(id) if self.cx.is_engine_code(self.variables[*id].span));
        });
        if !self.is_evaluated(value, false) {
            self.require(Construct::UnevaluatedNumber, self.span(value));
        } else if is_engines {
            self.require(Construct::NamedLimit, self.span(value));
        }
    }

    fn for_each_part(&self, value: ExprId, visit: &mut impl FnMut(&ExprKind)) {
        let kind = &self.expressions[value].kind;
        visit(kind);
        kind.for_each_operand(|operand| self.for_each_part(operand, visit));
    }

    /// Refuses an integer that Godot would divide by zero as it parses.
    pub(super) fn check_divisor(&mut self, left: ExprId, divisor: ExprId, span: Span) {
        if self.is_evaluated(left, true)
            && self.is_evaluated(divisor, true)
            && self.integer(divisor) == Some(0)
        {
            self.cx
                .strict_error(Code::BadOperands, span, "this divides by zero");
        }
    }

    pub(super) fn check_constant(&mut self, id: VariableId, value: ExprId) {
        let (span, mut is_const) = (self.span(value), true);
        self.for_each_part(value, &mut |kind| match *kind {
            ExprKind::Variable(id) => is_const &= self.variables[id].is_const,
            ExprKind::Call(id, _) => is_const &= self.cx.is_engine_code(self.functions[id].span),
            _ => {}
        });
        if !is_const {
            let error = self.not_constant(value, "the value of a `const`");
            return self.cx.strict(error.hint("or remove `const`"));
        }
        let is_call = |id: &ExprId| matches!(self.expressions[*id].kind, ExprKind::Builtin(..));
        let refused = match &self.expressions[value].kind {
            ExprKind::Builtin(_, arguments) => arguments.iter().find(|&&it| !self.is_plain(it)),
            ExprKind::Construct(parts)
                if self.types.innermost(self.ty(value)) != self.ty(value) =>
            {
                parts.iter().find(|it| is_call(it))
            }
            _ => None,
        };
        if let Some(&refused) = refused {
            self.require(Construct::ConstantCall, self.span(refused));
        } else if !self.is_constant(value) && self.variables[id].storage == Storage::Local {
            self.require_of_driver(Construct::RuntimeConstant, span);
        }
    }

    /// Whether it can be an argument of the call that gives a `const` its value.
    fn is_plain(&self, value: ExprId) -> bool {
        let kind = &self.expressions[value].kind;
        let mut is_plain = !matches!(
            kind,
            ExprKind::Swizzle(..) | ExprKind::Field(..) | ExprKind::Construct(_)
        );
        kind.for_each_operand(|operand| is_plain = is_plain && self.is_plain(operand));
        is_plain || self.is_literal(value)
    }
}
