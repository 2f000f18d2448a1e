//! Operators.

use crate::check::Checker;
use crate::grammar::Construct;
use crate::tree::{BinaryOp, ExprId, ExprKind, Step, Type, TypeId, UnaryOp};

impl Checker<'_, '_> {
    pub(super) fn check_operation(&mut self, id: ExprId, kind: &ExprKind) {
        let span = self.span(id);
        let is_matrix = self.shape(id).is_some_and(|it| it.is_matrix());
        match *kind {
            ExprKind::Unary(UnaryOp::Negate, _) | ExprKind::Increment { .. } if is_matrix => {
                self.require(Construct::MatrixArithmetic, span);
            }
            ExprKind::Increment { target, .. } => self.check_written(target),
            ExprKind::Unary(_, operand)
            | ExprKind::Swizzle(operand, _)
            | ExprKind::Field(operand, _)
            | ExprKind::Index(operand, _) => self.check_operand(operand),
            ExprKind::Binary(first, ref steps) => {
                self.check_operand(first);
                let mut left = self.ty(first);
                for step in steps {
                    self.check_step(id, left, step);
                    left = step.ty;
                }
                if matches!(steps[0].op, BinaryOp::Div | BinaryOp::Rem) && !self.is_initial(id) {
                    self.check_divisor(first, steps[0].operand, steps[0].span);
                }
            }
            ExprKind::Select(..) if self.shape(id).is_none() => {
                self.require_of_driver(Construct::StructChoice, span);
            }
            ExprKind::Assign { target, op, value } => {
                self.check_written(target);
                let is_shift = matches!(op, Some(BinaryOp::ShiftLeft | BinaryOp::ShiftRight));
                // Godot groups a chain from the left as it checks types.
                let is_chain = matches!(
                    self.expressions[value].kind,
                    ExprKind::Assign { op: None, .. }
                ) && !self.facts[value.index()].parenthesised;
                if is_shift && self.mixes_signs(self.ty(target), value) {
                    self.require(Construct::MixedShift, span);
                } else if is_chain && self.ty(value) != self.ty(target) {
                    self.require(Construct::ChainedAssignment, span);
                }
            }
            _ => {}
        }
    }

    fn check_operand(&mut self, operand: ExprId) {
        if matches!(self.expressions[operand].kind, ExprKind::Assign { .. }) {
            self.require_of_driver(Construct::AssignmentAsOperand, self.span(operand));
        }
    }

    fn mixes_signs(&self, left: TypeId, right: ExprId) -> bool {
        self.types.shape(left).map(|it| it.scalar) != self.shape(right).map(|it| it.scalar)
    }

    fn check_step(&mut self, chain: ExprId, left: TypeId, step: &Step) {
        use BinaryOp::*;
        self.check_operand(step.operand);
        let rows = [left, self.ty(step.operand)].map(|ty| self.types.shape(ty).map(|it| it.rows));
        let construct = match (step.op, self.types[left]) {
            (Xor, _) => Construct::LogicalXor,
            (BitAnd | BitOr | BitXor, _) if rows[0] != rows[1] => Construct::ScalarBits,
            (Rem, _) if rows[0] < rows[1] => Construct::ScalarBits,
            (ShiftLeft | ShiftRight, _) if self.mixes_signs(left, step.operand) => {
                Construct::MixedShift
            }
            (_, Type::Array { .. }) => Construct::ArrayComparison,
            (_, Type::Struct(_)) if !self.is_initial(chain) => Construct::StructComparison,
            _ => return,
        };
        self.require(construct, step.span);
    }
}
