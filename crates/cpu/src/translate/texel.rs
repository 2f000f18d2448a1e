//! Texture reads within one mipmap level: wrapping, addressing and filtering.
//!
//! As on GPUs, a position between texels is rounded to 1/256. The weighted sum of four bytes is
//! then exact in a float, so a flat area reads as exactly its colour under any filter.

use shadewright_frame::{Direction, Wrap};
use shadewright_ir::Dimension;
use shadewright_math::{Machine, Primitive::*};

use super::{TexelLayout, TextureKind};
use crate::kernel::{Buffer, Builder, Operation, Origin, Parameter, Reg};

pub type Colour = [Reg; 4];

/// Positions between two texels.
const STEPS: f32 = 256.0;

/// Where a filtered read looks. A cube's direction has become a place on a face and its layer.
pub struct Lookup {
    pub coordinates: Vec<Reg>,
    pub offset: [i32; 3],
    pub reference: Option<Reg>,
}

/// The two texels around a coordinate, along one axis.
#[derive(Clone, Copy)]
struct TexelPair {
    texels: [Reg; 2],
    /// How far it is towards the second, out of [`STEPS`].
    weight: Reg,
}

/// Writes the code that reads one texture. A level of `None` is the first.
pub struct TextureCode<'a> {
    pub b: &'a mut Builder,
    pub texture: u32,
    pub kind: TextureKind,
}

impl TextureCode<'_> {
    pub fn last_level(&mut self) -> Reg {
        self.b.given(Origin::Parameter(Parameter::LastLevel {
            texture: self.texture,
        }))
    }

    pub fn extent(&mut self, axis: u8, level: Option<Reg>) -> Reg {
        let full = self.b.given(Origin::Parameter(Parameter::TextureExtent {
            texture: self.texture,
            axis,
        }));
        match level {
            Some(level) if axis < 2 || self.kind.dimension == Dimension::D3 => {
                let halved = self.b.binary(UintShiftRight, full, level);
                self.b.with_int(IntMax, halved, 1)
            }
            _ => full,
        }
    }

    pub fn float_extent(&mut self, axis: u8, level: Option<Reg>) -> Reg {
        let extent = self.extent(axis, level);
        self.b.unary(IntToFloat, extent)
    }

    fn last_texel(&mut self, axis: u8, level: Option<Reg>) -> Reg {
        let extent = self.extent(axis, level);
        self.b.with_int(IntSub, extent, 1)
    }

    /// Cube faces are stored with a border of their neighbours' texels, so that edges filter well.
    fn stored_extent(&mut self, axis: u8, level: Option<Reg>) -> Reg {
        let extent = self.extent(axis, level);
        self.b.with_int(
            IntAdd,
            extent,
            if self.kind.dimension == Dimension::Cube {
                2
            } else {
                0
            },
        )
    }

    /// The index of the first word of a row.
    fn row_start(&mut self, row: Reg, layer: Reg, level: Option<Reg>) -> Reg {
        let (width, height) = (self.stored_extent(0, level), self.stored_extent(1, level));
        let last_row = self.last_texel(1, level);
        let b = &mut *self.b;
        let stride = b.with_int(
            IntMul,
            width,
            if self.kind.layout == TexelLayout::Floats {
                4
            } else {
                1
            },
        );
        let is_flipped =
            self.kind.sampling.v == Direction::Up && self.kind.dimension != Dimension::Cube;
        let row = if is_flipped {
            b.binary(IntSub, last_row, row)
        } else {
            row
        };
        let rows_above = b.binary(IntMul, layer, height);
        let row = b.binary(IntAdd, row, rows_above);
        let start = b.binary(IntMul, row, stride);
        let Some(level) = level else { return start };
        let level_start = b.load(Buffer::LevelStarts(self.texture), level);
        b.binary(IntAdd, start, level_start)
    }

    /// Brings a coordinate into 0..=1.
    fn wrapped(&mut self, lookup: &Lookup, axis: u8, level: Option<Reg>) -> Reg {
        let mut coordinate = lookup.coordinates[usize::from(axis)];
        let offset = lookup.offset[usize::from(axis)];
        if offset != 0 {
            let (offset, extent) = (self.b.float(offset as f32), self.float_extent(axis, level));
            let shift = self.b.binary(Div, offset, extent);
            coordinate = self.b.binary(Add, coordinate, shift);
        }
        let wrap = if self.kind.dimension == Dimension::Cube {
            Wrap::Clamp
        } else {
            self.kind.sampling.wrap
        };
        let b = &mut *self.b;
        match wrap {
            Wrap::Clamp => {
                let positive = b.with_float(Greater, coordinate, 0.0);
                b.with_float(Lesser, positive, 1.0)
            }
            Wrap::Repeat => {
                let whole = b.unary(Floor, coordinate);
                b.binary(Sub, coordinate, whole)
            }
            Wrap::Mirror => {
                let periods = b.with_float(Mul, coordinate, 0.5);
                let (periods, two) = (b.unary(RoundEven, periods), b.float(2.0));
                let centred = b.apply(NegMulAdd, [periods, two, coordinate]);
                b.unary(Abs, centred)
            }
        }
    }

    fn nearest(&mut self, lookup: &Lookup, axis: u8, level: Option<Reg>) -> Reg {
        let coordinate = self.wrapped(lookup, axis, level);
        let (extent, last) = (self.float_extent(axis, level), self.last_texel(axis, level));
        let position = self.b.binary(Mul, coordinate, extent);
        let texel = self.b.unary(FloatToInt, position);
        let texel = self.b.binary(UintMin, texel, last);
        self.b.with_int(
            IntAdd,
            texel,
            u32::from(self.kind.dimension == Dimension::Cube),
        )
    }

    fn texel_pair(&mut self, lookup: &Lookup, axis: u8, level: Option<Reg>) -> TexelPair {
        let coordinate = self.wrapped(lookup, axis, level);
        let (extent, last) = (self.extent(axis, level), self.last_texel(axis, level));
        let float_extent = self.float_extent(axis, level);
        let b = &mut *self.b;
        // Counted from the centre of the texel before the first, so that truncating rounds it.
        let (scale, bias) = (
            b.with_float(Mul, float_extent, STEPS),
            b.float(STEPS / 2.0 + 0.5),
        );
        let position = b.mul_add(coordinate, scale, bias);
        let position = b.unary(FloatToInt, position);
        let weight = b.with_int(BitAnd, position, STEPS as u32 - 1);

        let after = b.with_int(UintShiftRight, position, (STEPS as u32).ilog2());
        let before = b.with_int(IntSub, after, 1);
        let texels = match (self.kind.dimension, self.kind.sampling.wrap) {
            (Dimension::Cube, _) => [after, b.with_int(IntAdd, after, 1)],
            (_, Wrap::Clamp | Wrap::Mirror) => [
                b.with_int(IntMax, before, 0),
                b.binary(UintMin, after, last),
            ],
            // Below zero is huge when unsigned, so each minimum changes only the texel past an edge.
            (_, Wrap::Repeat) => {
                let around = b.binary(IntSub, after, extent);
                [
                    b.binary(UintMin, before, last),
                    b.binary(UintMin, after, around),
                ]
            }
        };
        TexelPair { texels, weight }
    }

    pub fn filter(&mut self, lookup: &Lookup, level: Option<Reg>) -> Colour {
        let level = level.filter(|&level| self.b.as_constant(level) != Some(0));
        let is_nearest = !self.kind.sampling.filter.is_linear();
        let layer = match self.kind.dimension {
            Dimension::D2 => self.b.int(0),
            Dimension::D3 if is_nearest => self.nearest(lookup, 2, level),
            Dimension::D3 => {
                let TexelPair { texels, weight } = self.texel_pair(lookup, 2, level);
                let [near, far] = texels.map(|layer| self.bilinear(lookup, layer, level));
                let fraction = self.fraction(weight);
                return self.mix(near, far, fraction);
            }
            Dimension::Cube | Dimension::Array => {
                let last = self.last_texel(2, level);
                let last = self.b.unary(IntToFloat, last);
                let layer = self.b.with_float(Add, lookup.coordinates[2], 0.5);
                let layer = self.b.with_float(Greater, layer, 0.0);
                let layer = self.b.binary(Lesser, layer, last);
                self.b.unary(FloatToInt, layer)
            }
        };
        if !is_nearest {
            return self.bilinear(lookup, layer, level);
        }
        let [column, row] = [0, 1].map(|axis| self.nearest(lookup, axis, level));
        let colour = self.texel([column, row, layer], level);
        self.compare(colour, lookup.reference)
    }

    /// `texelFetch`.
    pub fn fetch(&mut self, coordinates: &[Reg], offset: [i32; 3], level: Reg) -> Colour {
        let last_level = self.last_level();
        let mut is_inside = self.is_at_most(level, last_level);
        let level = Some(level).filter(|&level| self.b.as_constant(level) != Some(0));
        let zero = self.b.int(0);
        let mut place = [zero; 3];
        for (axis, &coordinate) in coordinates.iter().enumerate() {
            place[axis] = self.b.with_int(IntAdd, coordinate, offset[axis] as u32);
            let last = self.last_texel(axis as u8, level);
            let fits = self.is_at_most(place[axis], last);
            is_inside = self.b.binary(And, is_inside, fits);
        }
        self.texel(place, level)
            .map(|channel| self.b.select(is_inside, channel, zero))
    }

    fn is_at_most(&mut self, unsigned: Reg, limit: Reg) -> Reg {
        let limited = self.b.binary(UintMin, unsigned, limit);
        self.b.binary(IntEqual, limited, unsigned)
    }

    fn texel(&mut self, [column, row, layer]: [Reg; 3], level: Option<Reg>) -> Colour {
        let start = self.row_start(row, layer, level);
        let index = self.b.binary(IntAdd, start, column);
        match self.kind.layout {
            TexelLayout::Bytes => {
                let word = self.b.load(Buffer::Texels(self.texture), index);
                self.unpack(word)
            }
            TexelLayout::Floats => [0, 1, 2, 3].map(|channel| {
                let index = self.in_plane(index, channel, level);
                self.b.load(Buffer::Texels(self.texture), index)
            }),
        }
    }

    fn in_plane(&mut self, index: Reg, channel: u32, level: Option<Reg>) -> Reg {
        let width = self.stored_extent(0, level);
        let skipped = self.b.with_int(IntMul, width, channel);
        self.b.binary(IntAdd, index, skipped)
    }

    fn bilinear(&mut self, lookup: &Lookup, layer: Reg, level: Option<Reg>) -> Colour {
        let [across, down] = [0, 1].map(|axis| self.texel_pair(lookup, axis, level));
        let buffer = Buffer::Texels(self.texture);
        let indices = down.texels.map(|row| {
            let start = self.row_start(row, layer, level);
            across
                .texels
                .map(|column| self.b.binary(IntAdd, start, column))
        });
        let corners: [[Colour; 2]; 2] = match self.kind.layout {
            TexelLayout::Bytes => {
                let words = indices.map(|pair| self.b.load_pair(buffer, pair));
                if lookup.reference.is_none() {
                    return self.mix_words(words, across.weight, down.weight);
                }
                words.map(|pair| pair.map(|word| self.unpack(word)))
            }
            TexelLayout::Floats => indices.map(|pair| {
                let channels = [0, 1, 2, 3].map(|channel| {
                    let pair = pair.map(|index| self.in_plane(index, channel, level));
                    self.b.load_pair(buffer, pair)
                });
                [0, 1].map(|side| channels.map(|pair| pair[side]))
            }),
        };
        let [across, down] = [across, down].map(|axis| self.fraction(axis.weight));
        let [upper, lower] = corners.map(|pair| {
            let [left, right] = pair.map(|colour| self.compare(colour, lookup.reference));
            self.mix(left, right, across)
        });
        self.mix(upper, lower, down)
    }

    fn fraction(&mut self, weight: Reg) -> Reg {
        let weight = self.b.unary(IntToFloat, weight);
        self.b.with_float(Mul, weight, 1.0 / STEPS)
    }

    fn unpack(&mut self, word: Reg) -> Colour {
        [0, 1, 2, 3].map(|byte| self.b.operate(Operation::UnpackByte(byte), [word; 3]))
    }

    /// Filters two rows of two packed texels, two channels at a time along the rows.
    fn mix_words(&mut self, rows: [[Reg; 2]; 2], across: Reg, down: Reg) -> Colour {
        let fraction = self.fraction(down);
        let [[red, blue], [green, alpha]] = [0, 1].map(|parity| {
            let [upper, lower] = rows.map(|[left, right]| {
                self.b
                    .operate(Operation::MixBytes(parity), [left, right, across])
            });
            [0, 1].map(|half| {
                self.b
                    .operate(Operation::MixHalves(half), [upper, lower, fraction])
            })
        });
        [red, green, blue, alpha]
    }

    fn compare(&mut self, colour: Colour, reference: Option<Reg>) -> Colour {
        let Some(reference) = reference else {
            return colour;
        };
        let is_lit = self.b.binary(LessEqual, reference, colour[0]);
        let (zero, one) = (self.b.float(0.0), self.b.float(1.0));
        let lit = self.b.select(is_lit, one, zero);
        [lit, lit, lit, one]
    }

    pub fn mix(&mut self, from: Colour, to: Colour, fraction: Reg) -> Colour {
        [0, 1, 2, 3].map(|channel| {
            let change = self.b.binary(Sub, to[channel], from[channel]);
            self.b.mul_add(change, fraction, from[channel])
        })
    }
}
