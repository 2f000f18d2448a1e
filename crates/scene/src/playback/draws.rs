//! A draw's shader, and what that is fed.

use serde_json::{Value as Json, json};
use shadewright_emit::{Overruns, Variant};
use shadewright_frame::{
    Blend, Compare, Cull, Equation, Factor, Image, Mipmaps, Operation, Pixels, Texture,
    TextureSource, Topology, Wrap,
};
use shadewright_ir::{Dimension, Uniform};
use shadewright_source::{Code, Diagnostic};

use super::formulas::Formulas;
use super::{Describer, direction, sides};
use crate::error::fault;
use crate::live::KEYBOARD;
use crate::model::{Draw, Geometry, Material, Source};
use crate::numbers::component_name;

impl<'a> Describer<'a> {
    pub(super) fn draw(&mut self, draw: &'a Draw, targets: usize) -> Result<Json, Diagnostic> {
        let (material, state) = (&draw.material, self.builder.first_state(draw)?);
        let variant = Variant {
            topology: match &draw.geometry {
                Geometry::Solid(placed) => placed.solid.topology,
                _ => Topology::Triangles,
            },
            targets,
            tests_depth: draw.depth.is_some(),
            filters: state.textures.iter().map(|it| it.sampling.filter).collect(),
            counts_steps: [false; 2],
            overruns: Overruns::Painted,
            has_large_block: false,
        };
        let program = self.programs.index_of(&material.shader, variant);
        let program = program.map_err(|error| fault(Code::Render, error.to_string()))?;
        let textures = state.textures.iter().enumerate();
        let textures = Json::from_iter(textures.map(|(at, it)| self.texture(material, at, it)));
        let uniforms = material.shader.uniforms.iter();
        let tuned = uniforms.filter(|uniform| {
            let mut all = self.parameters.iter();
            all.any(|it| it.uniform.is_some() && it.name == uniform.name)
        });
        let tuned = Json::from_iter(tuned.map(|it| json!([it.name, slot(it, 0)])));
        Ok(json!({
            "program": program,
            "words": material.compiled.uniform_words(&self.builder.situation),
            "writes": self.writes(material),
            "tuned": tuned,
            "textures": textures,
            "axes": {
                "clip": direction(state.axes.clip_y),
                "fragment": direction(state.axes.frag_coord_y),
            },
            "blend": (draw.blend != Blend::REPLACE).then(|| json!({
                "color": equation(draw.blend.colour),
                "alpha": equation(draw.blend.alpha),
            })),
            "depth": draw.depth.map(|test| json!({
                "compare": match test.compare {
                    Compare::Less => "less",
                    Compare::LessEqual => "less-equal",
                    Compare::Always => "always",
                },
                "write": test.write,
            })),
            "cull": match draw.cull {
                Cull::None => "none",
                Cull::Back => "back",
                Cull::Front => "front",
            },
            "tint": self.values.value(&draw.tint),
            "count": self.values.value(&draw.count),
            "when": self.values.value(&draw.when),
            "drawn": self.drawn(draw),
            "geometry": self.geometry(draw),
        }))
    }

    /// The engine's formulas, and then the bindings.
    fn writes(&mut self, material: &'a Material) -> Vec<Json> {
        let uniforms = &material.shader.uniforms;
        let formulas = Formulas {
            material,
            now: &self.builder.situation,
        };
        let own = material.used_uniforms().filter_map(|at| {
            let formula = material
                .compiled
                .formula(at)
                .filter(|it| !it.is_constant())?;
            Some(json!([slot(&uniforms[at], 0), formulas.formula(formula)]))
        });
        let bindings = material
            .bindings
            .iter()
            .filter(|it| uniforms[it.uniform].used);
        let given = bindings.map(|binding| {
            let source = match &binding.source {
                Source::Value(value) => json!({ "value": self.values.value(value) }),
                Source::Formula(formula) => formulas.formula(formula),
            };
            json!([slot(&uniforms[binding.uniform], binding.element), source])
        });
        own.chain(given).collect()
    }

    fn texture(&mut self, material: &Material, at: usize, texture: &Texture) -> Json {
        let sampler = &material.shader.samplers[at];
        let label = material.textures[at].as_ref().map(|it| it.label.as_str());
        let source = match &texture.source {
            _ if !sampler.used => return Json::Null,
            _ if label == Some(KEYBOARD) => json!({ "keyboard": true }),
            TextureSource::Surface(id) => json!({ "surface": id.0 }),
            TextureSource::Image(image) => self.strip(std::slice::from_ref(image)),
            TextureSource::Layers(all) if sampler.dimension == Dimension::D2 => {
                self.strip(&all[..1])
            }
            TextureSource::Layers(all) => self.strip(all),
        };
        let (sampling, mipmaps) = (texture.sampling, texture.wanted_mipmaps());
        json!({
            "source": source,
            "isLinear": sampling.filter.is_linear(),
            "wrap": match sampling.wrap {
                Wrap::Clamp => "clamp-to-edge",
                Wrap::Repeat => "repeat",
                Wrap::Mirror => "mirror-repeat",
            },
            "rows": direction(sampling.v),
            "mipmaps": mipmaps.map(Mipmaps::name),
            "smallest": match mipmaps {
                Some(Mipmaps::Blurred { smallest }) => smallest.max(1),
                _ => 1,
            },
        })
    }

    /// Layers below each other.
    fn strip(&mut self, layers: &[Image]) -> Json {
        let is_float = layers
            .iter()
            .any(|it| matches!(it.pixels(), Pixels::Float(_)));
        let mut bytes = Vec::new();
        for layer in layers {
            match layer.pixels() {
                Pixels::Float(all) => bytes.extend_from_slice(bytemuck::cast_slice(all)),
                Pixels::Bytes(all) if is_float => {
                    let channels = all.as_flattened().iter();
                    bytes.extend(channels.flat_map(|&it| (f32::from(it) / 255.0).to_le_bytes()));
                }
                Pixels::Bytes(all) => bytes.extend_from_slice(all.as_flattened()),
            }
        }
        let [width, height] = sides(layers[0].size());
        json!({
            "blob": self.blob(bytes),
            "extent": [width, height, layers.len()],
            "format": if is_float { "rgba32float" } else { "rgba8unorm" },
        })
    }
}

/// A uniform's words, from that element on.
fn slot(uniform: &Uniform, element: u32) -> Json {
    json!({
        "start": uniform.offset + element * uniform.shape.words(),
        "end": uniform.words().end,
        "component": component_name(uniform.shape.component),
    })
}

/// In WebGPU's words.
fn equation(equation: Equation) -> Json {
    let factors = [equation.source, equation.destination];
    let (operation, factors) = match equation.operation {
        Operation::Add => ("add", factors),
        Operation::Subtract => ("subtract", factors),
        Operation::ReverseSubtract => ("reverse-subtract", factors),
        Operation::Min => ("min", [Factor::One; 2]),
        Operation::Max => ("max", [Factor::One; 2]),
    };
    let [source, destination] = factors.map(|factor| match factor {
        Factor::Zero => "zero",
        Factor::One => "one",
        Factor::SourceColour => "src",
        Factor::OneMinusSourceColour => "one-minus-src",
        Factor::SourceAlpha => "src-alpha",
        Factor::OneMinusSourceAlpha => "one-minus-src-alpha",
        Factor::DestinationColour => "dst",
        Factor::OneMinusDestinationColour => "one-minus-dst",
        Factor::DestinationAlpha => "dst-alpha",
        Factor::OneMinusDestinationAlpha => "one-minus-dst-alpha",
        Factor::SourceAlphaSaturate => "src-alpha-saturated",
    });
    json!({ "operation": operation, "srcFactor": source, "dstFactor": destination })
}
