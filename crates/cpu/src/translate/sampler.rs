//! Texture reads: from a shader's coordinates to a layer and mipmap levels.

use shadewright_ir::{Axis, Dimension, Level, Sample};
use shadewright_math::{Function, Primitive::*};

use super::Translator;
use super::texel::{Colour, Lookup, TextureCode};
use crate::kernel::{Builder, Operation, Rate, Reg};

impl Translator<'_> {
    pub(super) fn texture(&mut self, texture: u32) -> TextureCode<'_> {
        TextureCode {
            b: &mut self.b,
            texture,
            kind: self.variant.textures[texture as usize],
        }
    }

    pub(super) fn sample(&mut self, sample: &Sample) {
        let coordinates = self.regs(&sample.coordinates);
        let colour = match sample.level {
            Level::Fetch(level) => {
                let level = self.reg(level);
                self.texture(sample.texture)
                    .fetch(&coordinates, sample.offset, level)
            }
            _ => {
                let level = self.level_of_detail(sample, &coordinates);
                let reference = sample.reference.map(|reference| self.reg(reference));
                let active = self.active;
                let mut texture = self.texture(sample.texture);
                let coordinates = match texture.kind.dimension {
                    Dimension::Cube => CubeAxis::new(texture.b, &coordinates)
                        .project(texture.b, &coordinates)
                        .to_vec(),
                    _ => coordinates,
                };
                let lookup = Lookup {
                    coordinates,
                    offset: sample.offset,
                    reference,
                };
                match level {
                    Some(level) => texture.between_levels(&lookup, level, active),
                    None => texture.filter(&lookup, None),
                }
            }
        };
        self.bind(&sample.results, &colour);
    }

    /// `None` if the texture has no mipmaps to choose from.
    fn level_of_detail(&mut self, sample: &Sample, coordinates: &[Reg]) -> Option<Reg> {
        if !self.variant.textures[sample.texture as usize]
            .sampling
            .filter
            .has_mipmaps()
        {
            return None;
        }
        let (gradients, bias) = match &sample.level {
            Level::Explicit(level) | Level::Fetch(level) => return Some(self.reg(*level)),
            Level::Gradients(gradients) => (
                gradients.each_ref().map(|gradient| self.regs(gradient)),
                None,
            ),
            Level::Implicit(bias) => {
                let along = |axis| {
                    coordinates
                        .iter()
                        .map(|&coordinate| self.derivative(axis, coordinate))
                        .collect()
                };
                ([Axis::X, Axis::Y].map(along), *bias)
            }
        };
        let bias = bias.map(|bias| self.reg(bias));
        let mut texture = self.texture(sample.texture);
        let [across, down] = gradients.map(|gradient| texture.squared_step(coordinates, &gradient));
        let b = &mut self.b;
        let longest = b.binary(Greater, across, down);
        let doubled = b.operate(Operation::Function(Function::Log2), [longest; 3]);
        let level = b.with_float(Mul, doubled, 0.5);
        Some(bias.map_or(level, |bias| b.binary(Add, level, bias)))
    }
}

impl TextureCode<'_> {
    /// The square of how many texels a step of one pixel covers.
    fn squared_step(&mut self, coordinates: &[Reg], gradient: &[Reg]) -> Reg {
        let steps: Vec<Reg> = match self.kind.dimension {
            Dimension::Cube => {
                let side = self.float_extent(0, None);
                let b = &mut *self.b;
                let axis = CubeAxis::new(b, coordinates);
                let (major, major_step) =
                    (axis.component(b, coordinates), axis.component(b, gradient));
                let relative_step = b.binary(Div, major_step, major);
                let half_side = b.with_float(Mul, side, 0.5);
                let scale = b.binary(Div, half_side, major);
                let on_face = |(&coordinate, &step)| {
                    let step = b.operate(
                        Operation::Primitive(NegMulAdd),
                        [coordinate, relative_step, step],
                    );
                    b.binary(Mul, step, scale)
                };
                coordinates.iter().zip(gradient).map(on_face).collect()
            }
            dimension => {
                let axes = if dimension == Dimension::D3 { 3 } else { 2 };
                let in_texels = |(axis, &step)| {
                    let extent = self.float_extent(axis, None);
                    self.b.binary(Mul, step, extent)
                };
                (0..axes).zip(gradient).map(in_texels).collect()
            }
        };
        let zero = self.b.float(0.0);
        steps
            .into_iter()
            .fold(zero, |sum, step| self.b.mul_add(step, step, sum))
    }

    fn between_levels(&mut self, lookup: &Lookup, level: Reg, active: Reg) -> Colour {
        let last = self.last_level();
        let last_float = self.b.unary(IntToFloat, last);
        let level = self.b.with_float(Greater, level, 0.0);
        let level = self.b.binary(Lesser, level, last_float);
        let whole = self.b.unary(Floor, level);
        let fraction = self.b.binary(Sub, level, whole);
        let finer_level = self.b.unary(FloatToInt, whole);
        let finer = self.filter(lookup, Some(finer_level));
        if self.b.as_constant(fraction) == Some(0) {
            return finer;
        }

        let rate = if self.b.rate(finer[0]) <= Rate::Batch {
            Rate::Batch
        } else {
            Rate::Lane
        };
        let colour = finer.map(|channel| self.b.cell(rate, channel));
        let end = self.b.begin_region();
        let is_between = self.b.with_float(NotEqual, fraction, 0.0);
        let needed = self.b.binary(And, is_between, active);
        self.b.jump_if_none(needed, end);
        let coarser_level = self.b.with_int(IntAdd, finer_level, 1);
        let coarser_level = self.b.binary(IntMin, coarser_level, last);
        let coarser = self.filter(lookup, Some(coarser_level));
        for (cell, mixed) in colour.into_iter().zip(self.mix(finer, coarser, fraction)) {
            self.b.copy_if(cell, is_between, mixed);
        }
        self.b.end_region();
        colour
    }
}

/// The axis along which a direction is longest.
#[derive(Clone, Copy)]
struct CubeAxis {
    is_x: Reg,
    /// Only where it is not x.
    is_y: Reg,
}

impl CubeAxis {
    fn new(b: &mut Builder, direction: &[Reg]) -> Self {
        let [x, y, z] = [0, 1, 2].map(|axis| b.unary(Abs, direction[axis]));
        let rest = b.binary(Greater, y, z);
        Self {
            is_x: b.binary(LessEqual, rest, x),
            is_y: b.binary(LessEqual, z, y),
        }
    }

    fn component(self, b: &mut Builder, vector: &[Reg]) -> Reg {
        let y_or_z = b.select(self.is_y, vector[1], vector[2]);
        b.select(self.is_x, vector[0], y_or_z)
    }

    /// The two coordinates on a face, and the face as a layer, by OpenGL's table.
    fn project(self, b: &mut Builder, direction: &[Reg]) -> [Reg; 3] {
        let major = self.component(b, direction);
        let zero = b.float(0.0);
        let is_negative = b.binary(Less, major, zero);
        let [x, z] = [direction[0], direction[2]].map(|component| {
            let opposite = b.unary(Neg, component);
            b.select(is_negative, opposite, component)
        });
        let (minus_y, minus_z) = (b.unary(Neg, direction[1]), b.unary(Neg, z));
        let across = self.component(b, &[minus_z, direction[0], x]);
        let down = self.component(b, &[minus_y, z, minus_y]);
        let (half, length) = (b.float(0.5), b.unary(Abs, major));
        let scale = b.binary(Div, half, length);
        let pairs = [0.0, 2.0, 4.0].map(|face| b.float(face));
        let positive_face = self.component(b, &pairs);
        let negative_face = b.with_float(Add, positive_face, 1.0);
        [
            b.mul_add(across, scale, half),
            b.mul_add(down, scale, half),
            b.select(is_negative, negative_face, positive_face),
        ]
    }
}
