//! Texture functions. Every sampler type becomes a read of one of the IR's four shapes.

use shadewright_glsl::Stage;
use shadewright_glsl::tree::{self, Dimension, Scalar, TextureCall, TextureOp, Type, TypeId};
use shadewright_math::{Kind, Primitive};
use shadewright_source::{Code, Diagnostic};

use super::{Lowerer, Result, Term, terms, values};
use crate::{Level, Op, Sample, Value};

/// A texture call with its arguments evaluated.
struct Lookup {
    op: TextureOp,
    sampler: tree::Sampler,
    coordinates: Vec<Value>,
    level: Level,
    offset: [i32; 3],
    /// How many components it gives.
    width: usize,
}

impl Lowerer<'_> {
    pub(super) fn texture(&mut self, call: &TextureCall, ty: TypeId) -> Result<Vec<Term>> {
        let chosen = self.scalar(call.sampler)?;
        let lookup = self.lookup(call, ty)?;
        if let Some(texture) = self.b.bits(chosen) {
            return Ok(terms(self.look_up(texture, &lookup)));
        }
        // An array of samplers, most often under a loop that the optimiser will unroll.
        self.produce(ty, |this, result| {
            let textures = (0..).zip(this.interface.samplers);
            for (texture, _) in textures.filter(|(_, sampler)| **sampler == lookup.sampler) {
                let is_chosen = this.b.with_int(Primitive::IntEqual, chosen, texture);
                let then = |this: &mut Self| {
                    let read = terms(this.look_up(texture, &lookup));
                    this.store(result, &read);
                    this.check_size()
                };
                this.branch(is_chosen, then, |_| Ok(()))?;
            }
            Ok(())
        })
    }

    fn lookup(&mut self, call: &TextureCall, ty: TypeId) -> Result<Lookup> {
        let Type::Sampler(sampler) = self.shader[self.shader[call.sampler].ty] else {
            unreachable!("the checker allows only samplers here");
        };
        let coordinates = match call.coordinate {
            Some(coordinate) => values(&self.expression(coordinate)?),
            None => Vec::new(),
        };
        let level = self.level(call)?;
        let mut offset = [0; 3];
        if let Some(id) = call.offset {
            for (texels, term) in offset.iter_mut().zip(self.expression(id)?) {
                let varies = || {
                    Diagnostic::error(
                        Code::NotConstant,
                        self.shader[id].span,
                        "a texture's offset must be a constant",
                    )
                };
                *texels = self.b.bits(term.value).ok_or_else(varies)? as i32;
            }
        }
        let width = self.shader.types.scalars(ty);
        Ok(Lookup {
            op: call.op,
            sampler,
            coordinates,
            level,
            offset,
            width,
        })
    }

    fn level(&mut self, call: &TextureCall) -> Result<Level> {
        let is_whole = matches!(call.op, TextureOp::Fetch | TextureOp::Size);
        let has_neighbours = self.shader.stage == Stage::Fragment;
        Ok(match call.level {
            tree::Level::Implicit if is_whole => Level::Fetch(self.b.int(0)),
            tree::Level::Implicit if has_neighbours => Level::Implicit(None),
            tree::Level::Implicit => Level::Explicit(self.b.float(0.0)),
            tree::Level::Explicit(level) if is_whole => Level::Fetch(self.scalar(level)?),
            tree::Level::Bias(bias) if has_neighbours => Level::Implicit(Some(self.scalar(bias)?)),
            tree::Level::Explicit(level) | tree::Level::Bias(level) => {
                Level::Explicit(self.scalar(level)?)
            }
            tree::Level::Gradient(x, y) => {
                Level::Gradients([values(&self.expression(x)?), values(&self.expression(y)?)])
            }
        })
    }

    fn look_up(&mut self, texture: u32, lookup: &Lookup) -> Vec<Value> {
        let sampler = lookup.sampler;
        if let (TextureOp::Size, &Level::Fetch(level)) = (lookup.op, &lookup.level) {
            let axes = match sampler.dimension {
                Dimension::D1 => [0, 2, 2],
                _ => [0, 1, 2],
            };
            return axes[..lookup.width]
                .iter()
                .map(|&axis| {
                    self.b.define(
                        Op::TextureSize {
                            texture,
                            axis,
                            level,
                        },
                        Kind::Int,
                    )
                })
                .collect();
        }
        let sample = self.sample(texture, lookup);
        let mut texel = self.b.sample(sample.clone());
        self.step_sample(&sample, texel);
        self.check_sample(&sample, &mut texel);
        if sampler.shadow {
            texel = [texel[0], texel[0], texel[0], self.b.float(1.0)];
        }
        texel[..lookup.width]
            .iter()
            .map(|&channel| self.convert(channel, Scalar::Float, sampler.scalar))
            .collect()
    }

    fn sample(&mut self, texture: u32, lookup: &Lookup) -> Sample {
        let (sampler, mut level) = (lookup.sampler, lookup.level.clone());
        let mut coordinates = lookup.coordinates.clone();
        if lookup.op == TextureOp::SampleProjected
            && let Some(divisor) = coordinates.pop()
        {
            coordinates
                .iter_mut()
                .for_each(|value| *value = self.b.binary(Primitive::Div, *value, divisor));
        }
        let count = usize::from(sampler.dimension.coordinates()) + usize::from(sampler.arrayed);
        let reference = sampler.shadow.then(|| coordinates[count.max(2)]);
        coordinates.truncate(count);
        let is_fetch = lookup.op == TextureOp::Fetch;
        match sampler.dimension {
            Dimension::D1 => {
                coordinates.insert(
                    1,
                    if is_fetch {
                        self.b.int(0)
                    } else {
                        self.b.float(0.5)
                    },
                );
                if let Level::Gradients(gradients) = &mut level {
                    gradients
                        .iter_mut()
                        .for_each(|gradient| gradient.push(self.b.float(0.0)));
                }
            }
            Dimension::Rect if !is_fetch => {
                self.normalise(texture, &mut coordinates);
                level = Level::Explicit(self.b.float(0.0));
            }
            _ => {}
        }
        let (offset, span) = (lookup.offset, self.b.span);
        Sample {
            texture,
            results: [coordinates[0]; 4],
            coordinates,
            level,
            offset,
            reference,
            span,
        }
    }

    /// Turns coordinates counted in texels into fractions of the texture.
    fn normalise(&mut self, texture: u32, coordinates: &mut [Value]) {
        let level = self.b.int(0);
        for (axis, coordinate) in (0..).zip(coordinates) {
            let size = self.b.define(
                Op::TextureSize {
                    texture,
                    axis,
                    level,
                },
                Kind::Int,
            );
            let size = self.b.unary(Primitive::IntToFloat, size);
            *coordinate = self.b.binary(Primitive::Div, *coordinate, size);
        }
    }
}
