//! Samplers whose shape only their use shows.

use super::texture::TextureFunction;
use super::{Checker, Name};
use crate::tree::{Dimension, ExprId, ExprKind, FunctionId, Sampler, Type, TypeId};

/// The likeliest first. A later use can move a sampler along this list, but never back.
const SHAPES: [Dimension; 3] = [Dimension::D2, Dimension::Cube, Dimension::D3];

impl Checker<'_, '_> {
    /// Gives each open sampler among the arguments the first shape that the callee takes.
    pub(super) fn shape_open_samplers(&mut self, name: Name, arguments: &[ExprId]) {
        for (position, &argument) in arguments.iter().enumerate() {
            let (ExprKind::Variable(id), Type::Sampler(now)) = (
                &self.expressions[argument].kind,
                self.types[self.ty(argument)],
            ) else {
                continue;
            };
            let (id, variable) = (*id, &self.variables[*id]);
            if !self.open_samplers.contains(&variable.name.as_str()) {
                continue;
            }
            for dimension in SHAPES.into_iter().skip_while(|&it| it != now.dimension) {
                let sampler = Sampler { dimension, ..now };
                let ty = self.types.intern(Type::Sampler(sampler));
                let mut own = self.overloads.get(&name.symbol).into_iter().flatten();
                let texture = TextureFunction::named(self.text(name));
                if own.any(|&function| self.takes(function, arguments, position, ty))
                    || texture.is_some_and(|it| self.texture_form(it, sampler, arguments).is_some())
                {
                    (self.variables[id].ty, self.expressions[argument].ty) = (ty, ty);
                    break;
                }
            }
        }
    }

    /// Whether a function takes the arguments once one has that type, whatever other samplers are.
    fn takes(
        &self,
        function: FunctionId,
        arguments: &[ExprId],
        position: usize,
        ty: TypeId,
    ) -> bool {
        let parameters = &self.functions[function].parameters;
        let wanted = |at: usize| self.variables[parameters[at]].ty;
        let fits = |at: usize| {
            self.types.summary(wanted(at)).has_sampler
                || self.cost(arguments[at], wanted(at)).is_some()
        };
        parameters.len() == arguments.len()
            && wanted(position) == ty
            && (0..arguments.len()).all(fits)
    }
}
