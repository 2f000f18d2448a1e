//! The rules of a frame that its types cannot state.

use crate::{
    Draw, Frame, Pass, Rect, RenderError, Stream, Surface, SurfaceId, Texture, TextureSource,
};

/// The longest side of a surface.
const MAX_SIDE: u32 = 1 << 19;

fn require(holds: bool, rule: &str) -> Result<(), RenderError> {
    if holds {
        Ok(())
    } else {
        Err(RenderError::Unsupported(format!(
            "the frame is not valid: {rule}"
        )))
    }
}

impl Frame {
    /// Checks everything that a back end would otherwise have to, so that it can index freely.
    pub fn validate(&self) -> Result<(), RenderError> {
        self.surfaces.iter().try_for_each(validate_surface)?;
        self.passes
            .iter()
            .try_for_each(|pass| self.validate_pass(pass))
    }

    fn surface(&self, id: SurfaceId) -> Result<&Surface, RenderError> {
        require(
            (id.0 as usize) < self.surfaces.len(),
            "every surface must be declared",
        )?;
        Ok(&self.surfaces[id.0 as usize])
    }

    fn validate_pass(&self, pass: &Pass) -> Result<(), RenderError> {
        require(!pass.targets.is_empty(), "a pass must have a target")?;
        let first = self.surface(pass.targets[0])?;
        for (index, &id) in pass.targets.iter().enumerate() {
            let target = self.surface(id)?;
            require(
                !pass.targets[..index].contains(&id),
                "a pass's targets must all differ",
            )?;
            require(
                (target.size, target.stored()) == (first.size, first.stored()),
                "a pass's targets must have one size and region",
            )?;
        }
        for draw in &pass.draws {
            validate_draw(draw)?;
            draw.textures
                .iter()
                .try_for_each(|texture| self.validate_texture(texture))?;
        }
        Ok(())
    }

    fn validate_texture(&self, texture: &Texture) -> Result<(), RenderError> {
        let layers = match &texture.source {
            TextureSource::Surface(id) => {
                return require(
                    self.surface(*id)?.region.is_none(),
                    "a surface with a region cannot be sampled",
                );
            }
            TextureSource::Image(image) => std::slice::from_ref(&**image),
            TextureSource::Layers(layers) => layers,
        };
        require(
            layers.first().is_some_and(|first| first.size().area() > 0),
            "a texture must have a texel",
        )?;
        require(
            layers.iter().all(|layer| layer.size() == layers[0].size()),
            "a texture's layers must have one size",
        )
    }
}

fn validate_surface(surface: &Surface) -> Result<(), RenderError> {
    let Rect { x, y, size } = surface.stored();
    require(size.area() > 0, "a surface must have a pixel")?;
    require(
        surface.size.width.max(surface.size.height) <= MAX_SIDE,
        "a surface's side must be at most 524288",
    )?;
    let fits = x.saturating_add(size.width) <= surface.size.width
        && y.saturating_add(size.height) <= surface.size.height;
    require(fits, "a region must lie inside its surface")
}

fn validate_draw(
    Draw {
        shader,
        mesh,
        uniforms,
        textures,
        ..
    }: &Draw,
) -> Result<(), RenderError> {
    require(
        uniforms.len() == shader.uniform_words as usize,
        "a draw must give every uniform",
    )?;
    require(
        textures.len() == shader.samplers.len(),
        "a draw must bind every sampler",
    )?;
    require(
        mesh.streams.len() == shader.attributes.len(),
        "a mesh must feed every attribute",
    )?;
    let is_whole = |stream: &Stream| match stream {
        Stream::Constant(_) => true,
        Stream::PerVertex { components, values } => {
            values.len() >= usize::from(*components) * mesh.vertex_count as usize
        }
    };
    require(
        mesh.streams.iter().all(is_whole),
        "a stream must describe every vertex",
    )?;
    require(
        mesh.indices
            .iter()
            .max()
            .is_none_or(|&index| index < mesh.vertex_count),
        "an index must name a vertex",
    )
}
