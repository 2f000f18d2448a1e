//! Drawing a material as its game does: on its part of its picture, tinted and blended.

use shadewright_engines::Target;
use shadewright_frame::{Blend, Factor, Operation, Size};
use shadewright_project::Drawing;

use crate::model::{Figure, Fit, Flat, FlatCamera, Geometry, Placement};
use crate::numbers::Value;
use crate::picture::{LONGEST_SIDE, Picture};
use crate::{Alpha, Scene};

/// The size that the game draws it at, if its picture or its node says.
pub(super) fn size(drawing: &Drawing, picture: Option<&Picture>) -> Option<Size> {
    let of_region = drawing.region.map(|[.., width, height]| [width, height]);
    let side = |side: f64| (side.abs().round() as u32).clamp(1, LONGEST_SIDE);
    let scale = drawing.scale.unwrap_or([1.0; 2]);
    let said = (drawing.size.or(of_region)).map(|it| [0, 1].map(|at| side(it[at] * scale[at])));
    let said = said.map(|[width, height]| Size::new(width, height));
    said.or_else(|| picture?.size())
}

/// Changes the one draw of a bare shader's scene. `own` is the game's [`size`].
pub(super) fn apply(scene: &mut Scene, drawing: &Drawing, own: Size) {
    let pass = &mut scene.passes[0];
    let draw = &mut pass.draws[0];
    if let Some(tint) = drawing.tint {
        draw.tint = tint.into();
        if tint[3] < 1.0 {
            scene.alpha = Alpha::Keep;
        }
    }
    let main = draw.material.compiled.main_sampler;
    let picture = main.and_then(|at| draw.material.textures[at].clone());
    if let (Geometry::Cover, Some(picture)) = (&draw.geometry, picture)
        && (drawing.region.is_some() || drawing.anchor.is_some())
    {
        draw.geometry = sprite(drawing, picture, own);
    }
    let is_drawn = drawing.place.is_some() || drawing.blend.is_some();
    let asked = draw.material.compiled.blend(Target::Screen);
    let blend = asked.or(drawing.blend).filter(|_| is_drawn);
    if let Some(clear) = drawing.clear.or_else(|| backdrop(blend?)) {
        let usual = draw.material.compiled.engine.conventions().blend_modes[0].1;
        draw.blend = blend.unwrap_or(usual);
        pass.clear = Some(clear.into());
        scene.alpha = Alpha::Opaque;
    }
}

/// A colour that shows a blend: black under one that brightens, white under one that darkens.
/// One that only covers needs none, since the picture keeps its alpha.
fn backdrop(blend: Blend) -> Option<[f64; 4]> {
    let (source, destination) = (blend.colour.source, blend.colour.destination);
    let darkens = matches!(source, Factor::Zero | Factor::DestinationColour)
        || matches!(
            blend.colour.operation,
            Operation::ReverseSubtract | Operation::Min
        );
    match destination {
        _ if darkens => Some([1.0; 4]),
        Factor::Zero | Factor::OneMinusSourceAlpha => None,
        _ => Some([0.0, 0.0, 0.0, 1.0]),
    }
}

/// It keeps the game's own positions, and fills a picture of any size.
pub(super) fn sprite(drawing: &Drawing, picture: Picture, own: Size) -> Geometry {
    let size = [own.width, own.height].map(f64::from);
    let (anchor, scale) = (
        drawing.anchor.unwrap_or_default(),
        drawing.scale.unwrap_or([1.0; 2]),
    );
    let position = drawing.position.unwrap_or_default();
    Geometry::Flat(Box::new(Flat {
        figure: Figure::Sprite {
            picture,
            region: drawing.region.map(Value::from),
            size: Some([0, 1].map(|at| size[at] / scale[at]).into()),
        },
        placement: Placement {
            position: position.into(),
            origin: [0.0; 2].into(),
            rotation: [0.0].into(),
            scale: scale.into(),
        },
        anchor: anchor.into(),
        camera: Some(FlatCamera {
            view: Some(size.into()),
            fit: Fit::Stretch,
            centre: Some(
                [0, 1]
                    .map(|at| position[at] + size[at] * (0.5 - anchor[at]))
                    .into(),
            ),
            zoom: [1.0].into(),
            rotation: [0.0].into(),
        }),
    }))
}
