//! Shaders, in a browser's languages.

use std::sync::Arc;

use serde_json::{Value as Json, json};
use shadewright_emit::{self as emit, Overruns, Reflection, Variant};
use shadewright_frame::{RenderError, Topology};
use shadewright_ir::{Dimension, Interpolation, Shader};

/// What a browser's GPU is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// For WebGL 2.
    Glsl,
    /// For WebGPU.
    Wgsl,
}

/// The programs of the draws that have been described.
pub(super) struct Programs {
    language: Language,
    max_steps: u32,
    known: Vec<(Arc<Shader>, Variant)>,
    pub described: Vec<Json>,
}

impl Programs {
    pub fn new(language: Language, max_steps: u32) -> Self {
        Self {
            language,
            max_steps,
            known: Vec::new(),
            described: Vec::new(),
        }
    }

    pub fn index_of(
        &mut self,
        shader: &Arc<Shader>,
        variant: Variant,
    ) -> Result<usize, RenderError> {
        let is_it = |it: &(Arc<Shader>, Variant)| Arc::ptr_eq(&it.0, shader) && it.1 == variant;
        if let Some(index) = self.known.iter().position(is_it) {
            return Ok(index);
        }
        self.described.push(program(
            shader,
            variant.clone(),
            self.language,
            self.max_steps,
        )?);
        self.known.push((shader.clone(), variant));
        Ok(self.known.len() - 1)
    }
}

/// One shader, with its loops counted and painted as a browser needs, whatever `variant` says.
pub fn program(
    shader: &Shader,
    mut variant: Variant,
    language: Language,
    max_steps: u32,
) -> Result<Json, RenderError> {
    let reflection = Reflection::new(shader)?;
    (variant.counts_steps, variant.overruns) =
        (reflection.could_pass(max_steps), Overruns::Painted);
    let texture = |&index: &u32| {
        let dimension = match shader.samplers[index as usize].dimension {
            Dimension::D2 => "2d",
            Dimension::D3 => "3d",
            Dimension::Cube => "cube",
            Dimension::Array => "2d-array",
        };
        let filter = variant.filters[index as usize];
        let is_filtered = filter.is_linear() || filter.has_mipmaps();
        json!({ "sampler": index, "dimension": dimension, "isFiltered": is_filtered })
    };
    Ok(json!({
        "texts": match language {
            Language::Glsl => emit::glsl(shader, &reflection, &variant).to_vec(),
            Language::Wgsl => vec![emit::wgsl(shader, &reflection, &variant)],
        },
        "topology": match variant.topology {
            Topology::Triangles => "triangles",
            Topology::Lines => "lines",
            Topology::Points => "points",
        },
        "attributes": reflection.attributes,
        "hasFlatVaryings": shader.varyings.contains(&Interpolation::Flat),
        "textures": Json::from_iter(reflection.textures.iter().map(texture)),
        "tables": reflection.tables,
        "vectors": reflection.block_vectors(shader),
        "countsSteps": variant.counts_steps.contains(&true),
    }))
}
