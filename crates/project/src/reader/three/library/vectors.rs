//! Three.js's vectors.

use shadewright_engines::Operation::{self, Add, Divide, Multiply, Sqrt, Subtract};

use super::super::value::{Id, Value};
use super::super::walk::{Phase, Walker};
use super::{apply, nth};
use crate::Number;

impl Walker<'_> {
    pub(super) fn vector(&mut self, numbers: &[Value]) -> Value {
        let class = format!("Vector{}", numbers.len().clamp(2, 4));
        let id = self.make(&class);
        for (axis, number) in self.objects[id].axes().iter().zip(numbers) {
            self.keep(id, axis, number.clone());
        }
        Value::Object(id)
    }

    /// A vector's numbers, or a colour's as they were written.
    pub fn components(&self, value: &Value) -> Option<Vec<Value>> {
        let (id, axes) = (value.id()?, self.object(value)?.axes());
        (!axes.is_empty()).then(|| axes.iter().map(|it| self.own(id, it)).collect())
    }

    pub(super) fn write_axis(&mut self, id: Id, axis: &str, value: Value) {
        if self.objects[id].field("@blank").is_some() && !value.is_unknown() {
            self.objects[id].fields.retain(|it| &*it.name != "@blank");
        }
        self.put(id, axis, value);
    }

    pub(super) fn write_axes(&mut self, id: Id, numbers: &[Value]) {
        for (axis, number) in self.objects[id].axes().iter().zip(numbers) {
            self.write_axis(id, axis, number.clone());
        }
    }

    pub(super) fn of_vector(&mut self, id: Id, name: &str, arguments: &[Value]) -> Option<Value> {
        let (this, first) = (Value::Object(id), nth(arguments, 0));
        if name == "clone" {
            return Some(Value::Object(self.copy(id)));
        }
        if self.objects[id].is("Color") {
            if self.of_colour(id, name, arguments) {
                return Some(this);
            }
            self.make_linear(id);
        }
        let own = Vec::from_iter(self.components(&this)?.iter().map(Value::number));
        let operand = |walker: &mut Self, value: &Value| {
            if let Some(colour) = value.id().filter(|it| walker.objects[*it].is("Color")) {
                return walker.light_of(colour).to_vec();
            }
            let all = walker.spread_items(value).unwrap_or(vec![value.clone(); 4]);
            Vec::from_iter(all.iter().map(Value::number))
        };
        let (other, third) = (operand(self, &first), operand(self, &nth(arguments, 1)));
        let each = |operation: Operation, left: &[Number], right: &[Number]| {
            let pairs = left.iter().cloned().zip(right.iter().cloned());
            Vec::from_iter(pairs.map(|(a, b)| apply(operation, [a, b])))
        };
        let squares = each(Multiply, &own, &own).into_iter();
        let length = apply(Sqrt, [squares.reduce(|all, next| apply(Add, [all, next]))?]);
        let result = match name {
            "set" | "setRGB" => arguments.iter().map(Value::number).collect(),
            "copy" | "fromArray" | "setScalar" => other,
            "setX" | "setY" | "setZ" | "setW" => {
                self.write_axis(id, &name[3..].to_lowercase(), first);
                return Some(this);
            }
            "add" | "addScalar" => each(Add, &own, &other),
            "sub" | "subScalar" => each(Subtract, &own, &other),
            "multiply" | "multiplyScalar" => each(Multiply, &own, &other),
            "divide" | "divideScalar" => each(Divide, &own, &other),
            "addVectors" => each(Add, &other, &third),
            "subVectors" => each(Subtract, &other, &third),
            "setFromSpherical" | "setFromSphericalCoords" => {
                let all = first
                    .id()
                    .map(|it| ["radius", "phi", "theta"].map(|name| self.own(it, name)));
                let [radius, down, around] = all
                    .unwrap_or([0, 1, 2].map(|at| nth(arguments, at)))
                    .map(|it| it.number());
                let [sines, cosines] = [Operation::Sin, Operation::Cos]
                    .map(|it| [&down, &around].map(|angle| apply(it, [angle.clone()])));
                let across = apply(Multiply, [radius.clone(), sines[0].clone()]);
                each(
                    Multiply,
                    &[across.clone(), radius, across],
                    &[sines[1].clone(), cosines[0].clone(), cosines[1].clone()],
                )
            }
            "negate" => each(Multiply, &own, &[-1.0; 4].map(Number::Known)),
            "normalize" => each(Divide, &own, &vec![length; 4]),
            // A step of the way in every frame soon gets there.
            "lerp" if self.phase == Phase::Frame => other,
            "lerp" => each(
                Add,
                &own,
                &each(Multiply, &each(Subtract, &other, &own), &third),
            ),
            "length" => return Some(length.into()),
            "toArray" => return Some(self.list(own.into_iter().map(Value::from).collect())),
            _ => return None,
        };
        self.write_axes(id, &Vec::from_iter(result.into_iter().map(Value::from)));
        Some(this)
    }
}
