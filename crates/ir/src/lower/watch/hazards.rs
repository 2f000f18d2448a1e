//! Marks the values that GLSL may leave undefined, for [`Watch::Undefined`].

use shadewright_glsl::arithmetic::Operand;
use shadewright_glsl::tree::{BinaryOp, Builtin, ExprId, FunctionId, Scalar, Storage};
use shadewright_math::{FALSE, Kind, Primitive};
use shadewright_source::Span;

use crate::lower::expression::Typed;
use crate::lower::{Lowerer, Term, usage, values};
use crate::watch::{Hazard, HazardMark, Watch};
use crate::{Axis, Input, Level, Memory, Op, Sample, Value};

impl Lowerer<'_> {
    fn seeks_undefined(&self) -> bool {
        matches!(self.watch(), Some(Watch::Undefined { .. })) && self.is_visible(self.b.span)
    }

    /// Puts a copy in a value's place, so that its other uses are not suspected too.
    fn mark(&mut self, value: &mut Value, mark: HazardMark) {
        if mark.fault.and_then(|fault| self.b.bits(fault)) != Some(FALSE) {
            *value = self.b.copy(*value);
            self.notes.marks.insert(*value, mark);
        }
    }

    fn mark_if(&mut self, fault: Value, value: &mut Value, hazard: Hazard, operands: &[Value]) {
        let mark = HazardMark {
            hazard,
            span: self.b.span,
            fault: Some(fault),
            operands: operands.to_vec(),
        };
        self.mark(value, mark);
    }

    fn mark_unwritten(&mut self, values: &mut [Value], hazard: Hazard, span: Span) {
        let count = values.len() as u32;
        for (index, value) in (0..).zip(values) {
            // The last two are how a boolean comes out of memory.
            if let Op::Unwritten
            | Op::Bound
            | Op::Load(Memory::Array(_), _)
            | Op::Primitive(Primitive::Select | Primitive::Not | Primitive::IntEqual, _) =
                self.b.op(*value)
            {
                let mark = HazardMark {
                    hazard,
                    span,
                    fault: None,
                    operands: vec![self.b.int(index), self.b.int(count)],
                };
                self.mark(value, mark);
            }
        }
    }

    /// Checks what was read from a variable or a part of one.
    pub(in crate::lower) fn check_read(&mut self, place: ExprId, values: &mut [Value]) {
        if !self.seeks_undefined() || self.context.in_engine {
            return;
        }
        let hazard = match usage::root(self.shader, place).map(|id| self.shader[id].storage) {
            None | Some(Storage::Uniform) => return,
            Some(Storage::Input) => Hazard::Unfed,
            Some(_) => Hazard::Unwritten,
        };
        self.mark_unwritten(values, hazard, self.shader[place].span);
    }

    pub(in crate::lower) fn check_result(&mut self, function: FunctionId, terms: &mut [Term]) {
        let name = self.shader[function].span;
        if matches!(self.watch(), Some(Watch::Undefined { .. })) && self.is_visible(name) {
            for term in terms {
                let value = std::slice::from_mut(&mut term.value);
                self.mark_unwritten(value, Hazard::NoReturn, name);
            }
        }
    }

    pub(in crate::lower) fn check_index(&mut self, given: Value, clamped: &mut Value, count: u32) {
        if self.seeks_undefined() {
            let is_inside = self.b.binary(Primitive::IntEqual, given, *clamped);
            let (fault, count) = (self.b.unary(Primitive::Not, is_inside), self.b.int(count));
            self.mark_if(fault, clamped, Hazard::Index, &[given, count]);
        }
    }

    pub(in crate::lower) fn check_division(
        &mut self,
        op: BinaryOp,
        sides: [Operand<'_, Term>; 2],
        results: &mut [Term],
    ) {
        let scalar = sides[0].shape.scalar;
        let divides = matches!(op, BinaryOp::Div | BinaryOp::Rem) && scalar.kind() == Kind::Int;
        if !divides || !self.seeks_undefined() {
            return;
        }
        for (index, Term { value, .. }) in results.iter_mut().enumerate() {
            let [a, b] = sides.map(|side| component(side.values, index));
            let is_zero = self.b.with_int(Primitive::IntEqual, b, 0);
            self.mark_if(is_zero, value, Hazard::ZeroDivisor, &[a, b]);
            if op == BinaryOp::Rem && scalar == Scalar::Int {
                let least = self.b.binary(Primitive::IntMin, a, b);
                let is_negative = self.b.with_int(Primitive::IntLess, least, 0);
                self.mark_if(is_negative, value, Hazard::NegativeRemainder, &[a, b]);
            }
        }
    }

    /// `normalize` ends in a product that a sum may fuse, so its argument is what gets marked.
    pub(in crate::lower) fn check_arguments(&mut self, function: Builtin, all: &mut [Typed]) {
        if function != Builtin::Normalize || !self.seeks_undefined() {
            return;
        }
        let vector = values(&all[0].terms);
        let (mut fault, zero) = (self.b.boolean(true), self.b.float(0.0));
        for &part in &vector {
            let is_zero = self.b.binary(Primitive::Equal, part, zero);
            fault = self.both(fault, is_zero);
        }
        let first = &mut all[0].terms[0].value;
        self.mark_if(fault, first, Hazard::Domain(function), &vector);
    }

    pub(in crate::lower) fn check_domain(
        &mut self,
        function: Builtin,
        arguments: &[Typed],
        results: &mut [Term],
    ) {
        if !self.seeks_undefined() || self.shape(arguments[0].ty).scalar != Scalar::Float {
            return;
        }
        for (index, Term { value, .. }) in results.iter_mut().enumerate() {
            let operands = arguments.iter();
            let operands: Vec<_> = operands.map(|one| component(&one.terms, index)).collect();
            if let Some(fault) = self.outside_domain(function, &operands) {
                self.mark_if(fault, value, Hazard::Domain(function), &operands);
            }
        }
    }

    /// Poles such as `log(0.0)` are left out: every driver gives an infinity there.
    fn outside_domain(&mut self, function: Builtin, operands: &[Value]) -> Option<Value> {
        use Builtin::*;
        use Primitive::{Equal, Less, LessEqual, Or};
        let (zero, one) = (self.b.float(0.0), self.b.float(1.0));
        Some(match (function, operands) {
            (Sqrt | InverseSqrt | Log | Log2, &[x]) => self.b.binary(Less, x, zero),
            (Asin | Acos | Atanh, &[x]) => {
                let size = self.b.unary(Primitive::Abs, x);
                self.b.binary(Less, one, size)
            }
            (Acosh, &[x]) => self.b.binary(Less, x, one),
            (Mod, &[_, y]) => self.b.binary(Equal, y, zero),
            (Atan2, &[y, x]) => {
                let [y, x] = [y, x].map(|side| self.b.binary(Equal, side, zero));
                self.both(y, x)
            }
            (Pow, &[x, y]) => {
                let is_negative = self.b.binary(Less, x, zero);
                let is_zero = self.b.binary(Equal, x, zero);
                let is_inverse = self.b.binary(LessEqual, y, zero);
                let is_pole = self.both(is_zero, is_inverse);
                self.b.binary(Or, is_negative, is_pole)
            }
            (Clamp, &[_, low, high]) | (SmoothStep, &[low, high, _]) => {
                self.b.binary(Less, high, low)
            }
            _ => return None,
        })
    }

    fn both(&mut self, a: Value, b: Value) -> Value {
        let never = self.b.boolean(false);
        if b == never {
            return never;
        }
        self.b.select(a, b, never)
    }

    /// Whether the neighbour along an axis is not running this code too.
    fn is_alone(&mut self, axis: Axis) -> Value {
        let input = Input::FragCoord(u8::from(axis == Axis::Y));
        let place = self.b.define(Op::Input(input), Kind::Float);
        let change = self.b.define(Op::Derivative(axis, place), Kind::Float);
        let zero = self.b.float(0.0);
        self.b.binary(Primitive::Equal, change, zero)
    }

    pub(in crate::lower) fn check_derivative(&mut self, axis: Axis, change: &mut Value) {
        if self.seeks_undefined() {
            let fault = self.is_alone(axis);
            self.mark_if(fault, change, Hazard::Derivative, &[]);
        }
    }

    pub(in crate::lower) fn check_sample(&mut self, sample: &Sample, texel: &mut [Value; 4]) {
        let Some(watching) = self.watching.filter(|_| self.seeks_undefined()) else {
            return;
        };
        let Watch::Undefined { page, mipmapped } = watching.watch else {
            return;
        };
        let has_mipmaps = mipmapped.unbounded_shr(sample.texture) & 1 != 0;
        let mut faults = Vec::new();
        if has_mipmaps && matches!(sample.level, Level::Implicit(_)) {
            let [across, up] = [Axis::X, Axis::Y].map(|axis| self.is_alone(axis));
            let fault = self.b.binary(Primitive::Or, across, up);
            faults.push((fault, Hazard::Mipmap));
        }

        if let [u, v] = sample.coordinates[..]
            && page == Some(sample.texture)
            && !matches!(sample.level, Level::Fetch(_))
        {
            let [left, top, right, bottom] = [0, 1, 2, 3].map(|word| {
                self.b
                    .define(Op::Uniform(watching.draw_facts + word), Kind::Float)
            });
            let mut fault = self.b.boolean(false);
            for (lesser, greater) in [(u, left), (v, top), (right, u), (bottom, v)] {
                let is_past = self.b.binary(Primitive::Less, lesser, greater);
                fault = self.b.binary(Primitive::Or, fault, is_past);
            }
            faults.push((fault, Hazard::OutsideBounds));
        }
        for (fault, hazard) in faults {
            for channel in &mut *texel {
                self.mark_if(fault, channel, hazard, &sample.coordinates);
            }
        }
    }
}

/// A vector's component, or the scalar that stands for them all.
fn component(terms: &[Term], index: usize) -> Value {
    terms[index.min(terms.len() - 1)].value
}
