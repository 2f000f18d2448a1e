//! Where variables live, and how their parts are read and written.

use shadewright_glsl::limits::SCALARS;
use shadewright_glsl::tree::{ExprId, ExprKind, Scalar, Shape, Type, TypeId, VariableId};
use shadewright_math::{Kind, Primitive};

use super::interface::stored_as;
use super::usage::SELECTED_ELEMENTS;
use super::{Lowerer, Result, values};
use crate::build::Slot;
use crate::limits::Limit;
use crate::{Array, ArrayId, Memory, Node, Op, Value};

/// A variable with more scalars than this is too large to carry through loops and branches.
const MERGED_SCALARS: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub(super) enum Backing {
    /// SSA values, from this slot on.
    Slots(Slot),
    Array(ArrayId),
}

/// A variable or a part of one, with its indices already evaluated.
#[derive(Clone, Debug)]
pub(super) struct Place {
    home: Backing,
    /// Its first scalar, when all of `indices` are 0.
    offset: usize,
    indices: Vec<Index>,
    /// Under a swizzle, where each scalar lies from the first.
    components: Option<Vec<u8>>,
    ty: TypeId,
}

/// An index that is not constant.
#[derive(Clone, Copy, Debug)]
struct Index {
    /// Clamped below `count`.
    value: Value,
    count: u32,
    stride: usize,
}

impl Place {
    fn new(home: Backing, ty: TypeId) -> Self {
        Self {
            home,
            offset: 0,
            indices: Vec::new(),
            components: None,
            ty,
        }
    }

    /// The vector of that type that it is a swizzle of, or else itself.
    pub fn unswizzled(&self, ty: TypeId) -> Self {
        Self {
            components: None,
            ty,
            ..self.clone()
        }
    }

    /// Where one of its scalars lies in its home, when all of `indices` are 0.
    fn position(&self, scalar: usize) -> usize {
        self.offset
            + self
                .components
                .as_ref()
                .map_or(scalar, |components| components[scalar].into())
    }
}

impl Lowerer<'_> {
    /// Brings a variable into being with these scalars.
    pub(super) fn declare(&mut self, id: VariableId, values: &[Value]) -> Result {
        let usage = self.usage[id.index()];
        let needs_memory = if usage.is_written {
            usage.is_indexed || values.len() > MERGED_SCALARS
        } else {
            let is_given = |&value: &Value| {
                self.b.op(value).is_same_everywhere() || self.b.kind(value) == Kind::Bool
            };
            usage.is_indexed && !values.iter().all(is_given)
        };
        if !needs_memory {
            self.homes[id.index()] = Some(Backing::Slots(self.b.slots.allocate(values)));
            return Ok(());
        }
        self.array_words += values.len();
        if self.array_words > SCALARS {
            return Err(Limit::Scalars.at(self.shader[id].span));
        }
        let array = self.b.add_array(Array {
            len: values.len() as u32,
        });
        self.homes[id.index()] = Some(Backing::Array(array));
        let may_have_run = self.jumps.on_discard.is_some();
        if may_have_run
            || values
                .iter()
                .any(|&value| self.b.op(value) != Op::Unwritten)
        {
            self.write(&self.whole(id), values);
        }
        Ok(())
    }

    /// The slots of a variable, which are none if it lives in memory.
    pub(super) fn slots_of(&self, id: VariableId) -> std::ops::Range<Slot> {
        match self.homes[id.index()] {
            Some(Backing::Slots(first)) => {
                first..first + self.shader.types.scalars(self.shader[id].ty)
            }
            Some(Backing::Array(_)) | None => 0..0,
        }
    }

    pub(super) fn whole(&self, id: VariableId) -> Place {
        let home = self.homes[id.index()].expect("variables are declared before they are used");
        Place::new(home, self.shader[id].ty)
    }

    /// An expression as a place. One that names no variable is kept in new slots.
    pub(super) fn place(&mut self, id: ExprId) -> Result<Place> {
        let shader = self.shader;
        let expression = &shader[id];
        let mut place = self.descend(expression.span, |this| match expression.kind {
            ExprKind::Variable(variable) => Ok(this.whole(variable)),
            ExprKind::Field(base, field) => {
                let mut place = this.place(base)?;
                if let Type::Struct(declaration) = shader[place.ty] {
                    place.offset += shader[declaration].fields[field].offset;
                }
                Ok(place)
            }
            ExprKind::Swizzle(base, swizzle) => {
                let mut place = this.place(base)?;
                let picked = swizzle.components().iter();
                place.components = Some(
                    picked
                        .map(|&index| (place.position(index.into()) - place.offset) as u8)
                        .collect(),
                );
                Ok(place)
            }
            ExprKind::Index(base, index) => {
                let place = this.place(base)?;
                this.element(place, index, shader.types.scalars(expression.ty))
            }
            _ => {
                let values = values(&this.expression(id)?);
                Ok(Place::new(
                    Backing::Slots(this.b.slots.allocate(&values)),
                    expression.ty,
                ))
            }
        })?;
        place.ty = expression.ty;
        self.show_place(id, &place)?;
        Ok(place)
    }

    fn element(&mut self, mut place: Place, index: ExprId, stride: usize) -> Result<Place> {
        let mut count = (self.shader.types.scalars(place.ty) / stride) as u32;
        let given = self.scalar(index)?;
        let mut value = if self.shader[index].ty == Shape::vector(Scalar::Uint, 1).id() {
            self.b.with_int(Primitive::UintMin, given, count - 1)
        } else {
            let raised = self.b.with_int(Primitive::IntMax, given, 0);
            self.b.with_int(Primitive::IntMin, raised, count - 1)
        };
        self.check_index(given, &mut value, count);
        if let Some(components) = place.components.take() {
            let choices: Vec<_> = components
                .iter()
                .map(|&component| self.b.int(component.into()))
                .collect();
            value = self.choose(value, &choices);
            count = 1 + u32::from(components.into_iter().max().unwrap_or(0));
        }
        match self.b.bits(value) {
            Some(index) => place.offset += index as usize * stride,
            None => place.indices.push(Index {
                value,
                count,
                stride,
            }),
        }
        Ok(place)
    }

    pub(super) fn read(&mut self, place: &Place) -> Vec<Value> {
        let positions =
            (0..self.shader.types.scalars(place.ty)).map(|scalar| place.position(scalar));
        self.b.work += positions.len();
        match place.home {
            Backing::Slots(first) if place.indices.is_empty() => positions
                .map(|position| self.b.slots.get(first + position))
                .collect(),
            Backing::Slots(first) => {
                let (index, offsets) = self.candidates(place);
                let choose = |position| {
                    let choices: Vec<_> = offsets
                        .iter()
                        .map(|offset| self.b.slots.get(first + position + offset))
                        .collect();
                    self.choose(index, &choices)
                };
                positions.map(choose).collect()
            }
            Backing::Array(array) => {
                let scalars = self.scalars(place.ty);
                let load = |(position, scalar)| {
                    let load = Op::Load(Memory::Array(array), self.address(place, position));
                    let word = self.b.define(load, stored_as(scalar).kind());
                    self.convert(word, stored_as(scalar), scalar)
                };
                positions.zip(scalars).map(load).collect()
            }
        }
    }

    pub(super) fn write(&mut self, place: &Place, values: &[Value]) {
        let writes = values
            .iter()
            .enumerate()
            .map(|(scalar, &value)| (place.position(scalar), value));
        match place.home {
            Backing::Slots(first) if place.indices.is_empty() => {
                writes.for_each(|(position, value)| self.b.slots.set(first + position, value))
            }
            Backing::Slots(first) => {
                let (index, offsets) = self.candidates(place);
                for (number, offset) in (0..).zip(offsets) {
                    let is_chosen = self.b.with_int(Primitive::IntEqual, index, number);
                    for (position, value) in writes.clone() {
                        let slot = first + position + offset;
                        let kept = self.b.select(is_chosen, value, self.b.slots.get(slot));
                        self.b.slots.set(slot, kept);
                    }
                }
            }
            Backing::Array(array) => {
                for ((position, value), scalar) in writes.zip(self.scalars(place.ty)) {
                    let index = self.address(place, position);
                    let value = self.convert(value, scalar, stored_as(scalar));
                    self.b.push(Node::Store {
                        array,
                        index,
                        value,
                    });
                    // A store counts as an instruction.
                    self.b.work += crate::limits::MAX_WORK / crate::MAX_INSTRUCTIONS;
                }
            }
        }
    }

    /// `value * factor + addend`.
    fn scale_and_add(&mut self, value: Value, factor: usize, addend: Value) -> Value {
        let scaled = if factor == 1 {
            value
        } else {
            self.b.with_int(Primitive::IntMul, value, factor as u32)
        };
        match (self.b.bits(scaled), self.b.bits(addend)) {
            (_, Some(0)) => scaled,
            (Some(0), _) => addend,
            _ => self.b.binary(Primitive::IntAdd, scaled, addend),
        }
    }

    /// How many of its variable's scalars come before a place.
    pub(super) fn first_scalar(&mut self, place: &Place) -> Value {
        self.address(place, place.offset)
    }

    fn address(&mut self, place: &Place, position: usize) -> Value {
        let start = self.b.int(position as u32);
        place.indices.iter().fold(start, |sum, index| {
            self.scale_and_add(index.value, index.stride, sum)
        })
    }

    /// All of a place's indices as one, and how far each value of that moves the place.
    fn candidates(&mut self, place: &Place) -> (Value, Vec<usize>) {
        let (mut combined, mut offsets) = (self.b.int(0), vec![0]);
        for index in &place.indices {
            combined = self.scale_and_add(combined, index.count as usize, index.value);
            let steps = (0..index.count as usize).map(|step| step * index.stride);
            offsets = offsets
                .iter()
                .flat_map(|offset| steps.clone().map(move |step| offset + step))
                .collect();
        }
        // Looking at a candidate is far cheaper than making an instruction.
        self.b.work += offsets.len() * self.shader.types.scalars(place.ty) / 4;
        (combined, offsets)
    }

    /// The choice at an index, which is in range.
    fn choose(&mut self, index: Value, choices: &[Value]) -> Value {
        if choices.len() > SELECTED_ELEMENTS as usize {
            let loaded = self
                .load_constant(index, choices)
                .or_else(|| self.load_uniform(index, choices));
            if let Some(loaded) = loaded {
                return loaded;
            }
        }
        (1..)
            .zip(&choices[1..])
            .fold(choices[0], |otherwise, (number, &choice)| {
                let is_chosen = self.b.with_int(Primitive::IntEqual, index, number);
                self.b.select(is_chosen, choice, otherwise)
            })
    }

    fn load_constant(&mut self, index: Value, choices: &[Value]) -> Option<Value> {
        let mut words: Vec<_> = choices
            .iter()
            .map(|&choice| self.b.bits(choice))
            .collect::<Option<_>>()?;
        let kind = self.b.kind(choices[0]);
        if kind != Kind::Bool {
            let table = self.b.table(words);
            return Some(self.b.define(Op::Load(table, index), kind));
        }
        words.iter_mut().for_each(|word| *word &= 1);
        let table = self.b.table(words);
        let word = self.b.define(Op::Load(table, index), Kind::Int);
        Some(self.convert(word, Scalar::Int, Scalar::Bool))
    }

    /// A load, if the choices are evenly spaced uniforms.
    fn load_uniform(&mut self, index: Value, choices: &[Value]) -> Option<Value> {
        let word = |number: usize| match self.b.op(choices[number]) {
            Op::Uniform(word) => Some(word as usize),
            _ => None,
        };
        let start = word(0)?;
        let stride = word(1)?.checked_sub(start)?;
        if (2..choices.len()).any(|number| word(number) != Some(start + number * stride)) {
            return None;
        }
        let len = (choices.len() - 1) * stride + 1;
        let uniforms = Memory::Uniforms {
            start: start as u32,
            len: len as u32,
        };
        let zero = self.b.int(0);
        let address = self.scale_and_add(index, stride, zero);
        Some(
            self.b
                .define(Op::Load(uniforms, address), self.b.kind(choices[0])),
        )
    }
}
