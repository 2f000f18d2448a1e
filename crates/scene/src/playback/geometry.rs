//! What a draw draws, and the camera that sees it.

use serde_json::{Value as Json, json};
use shadewright_engines::{FlatSpace, Role};
use shadewright_frame::{Direction, Size, Stream};

use super::{Describer, direction, sides};
use crate::build::main_picture;
use crate::model::{Draw, Feed, Figure, Fit, Flat, Geometry, Path, PlacedSolid, Placement};
use crate::picture::Picture;

impl<'a> Describer<'a> {
    /// The picture that `texture_size` and `uvs` tell of.
    pub(super) fn drawn(&self, draw: &Draw) -> Json {
        let main = main_picture(draw);
        draw.geometry.picture().or(main).map_or(Json::Null, |picture| {
            let is_placed = main.is_some_and(|it| !it.place_uniforms.is_empty());
            json!({ "sheet": sheet(picture), "ignoresPage": is_placed && picture.cell.is_some() })
        })
    }

    pub(super) fn geometry(&mut self, draw: &'a Draw) -> Json {
        match &draw.geometry {
            Geometry::Solid(placed) => self.solid(draw, placed),
            Geometry::Flat(flat) => self.flat(draw, flat),
            Geometry::Cover => {
                let conventions = draw.material.compiled.engine.conventions();
                json!({
                    "kind": "cover",
                    "space": space(draw),
                    "isCentred": draw.is_centred,
                    "rows": direction(conventions.image_sampling.v),
                    "sheet": main_picture(draw).filter(|it| it.cell.is_some()).map(sheet),
                })
            }
        }
    }

    fn placement(&mut self, placement: &'a Placement) -> Json {
        json!({
            "position": self.values.value(&placement.position),
            "origin": self.values.value(&placement.origin),
            "rotation": self.values.value(&placement.rotation),
            "scale": self.values.value(&placement.scale),
        })
    }

    fn flat(&mut self, draw: &Draw, flat: &'a Flat) -> Json {
        let camera = flat.camera.as_ref().map(|camera| {
            json!({
                "view": self.values.optional(&camera.view),
                "fit": match camera.fit {
                    Fit::Contain => "contain",
                    Fit::Cover => "cover",
                    Fit::Width => "width",
                    Fit::Height => "height",
                    Fit::Stretch => "stretch",
                },
                "centre": self.values.optional(&camera.centre),
                "zoom": self.values.value(&camera.zoom),
                "rotation": self.values.value(&camera.rotation),
            })
        });
        json!({
            "kind": "flat",
            "space": space(draw),
            "isLocal": draw.material.compiled.sees_local_positions(),
            "camera": camera,
            "placement": self.placement(&flat.placement),
            "anchor": self.values.value(&flat.anchor),
            "figure": self.figure(&flat.figure),
        })
    }

    fn figure(&mut self, figure: &'a Figure) -> Json {
        match figure {
            Figure::Sprite {
                picture,
                region,
                size,
            } => json!({
                "kind": "sprite",
                "sheet": sheet(picture),
                "region": self.values.optional(region),
                "size": self.values.optional(size),
            }),
            Figure::Tiles { picture, layer } => json!({
                "kind": "tiles",
                "sheet": sheet(picture),
                "tile": sides(layer.tile),
                "extent": sides(layer.extent),
                "tiles": self.blob(bytemuck::cast_slice(&layer.tiles).into()),
            }),
            Figure::Shape { path, pen } => json!({
                "kind": "shape",
                "pen": self.values.optional(pen),
                "isClosed": path.is_closed(),
                "path": match path {
                    Path::Rectangle(size) => json!({ "rectangle": self.values.value(size) }),
                    Path::Ellipse { radii, segments } => json!({
                        "radii": self.values.value(radii),
                        "segments": self.values.optional(segments),
                    }),
                    Path::Points { points, corners, .. } => json!({
                        "points": self.values.value(points),
                        "corners": self.values.optional(corners),
                    }),
                },
            }),
        }
    }

    fn solid(&mut self, draw: &Draw, placed: &'a PlacedSolid) -> Json {
        let (feeds, camera) = (&draw.material.attributes, &placed.camera);
        let v = draw.material.compiled.engine.conventions().image_sampling.v;
        let mesh = placed.solid.lay_out(feeds, [1.0; 4], v);
        let streams = Json::from_iter(mesh.streams.iter().enumerate().map(|(at, stream)| {
            let is_own = placed.solid.streams.iter().any(|it| it.0 == at);
            let is_tinted = feeds[at] == Feed::Role(Role::Colour) && !is_own;
            match stream {
                Stream::Constant(values) => json!({ "constant": values, "isTinted": is_tinted }),
                Stream::PerVertex { components, values } => json!({
                    "blob": self.blob(bytemuck::cast_slice(values).into()),
                    "components": components,
                    "isTinted": is_tinted,
                }),
            }
        }));
        json!({
            "kind": "solid",
            "vertices": mesh.vertex_count,
            "indices": self.blob(bytemuck::cast_slice(&mesh.indices).into()),
            "streams": streams,
            "placement": self.placement(&placed.placement),
            "camera": {
                "eye": self.values.value(&camera.eye),
                "target": self.values.value(&camera.target),
                "up": self.values.value(&camera.up),
                "fov": self.values.value(&camera.fov),
                "height": self.values.optional(&camera.height),
                "near": self.values.value(&camera.near),
                "far": self.values.value(&camera.far),
            },
        })
    }
}

/// How its engine takes 2D vertices.
fn space(draw: &Draw) -> Json {
    let engine = draw.material.compiled.engine;
    let (conventions, camera) = (engine.conventions(), engine.pixel_camera(Size::new(2, 2)));
    let feeds = draw.material.attributes.iter().map(|feed| match feed {
        Feed::Constant(numbers) => json!(numbers),
        Feed::Role(Role::Position) => "position".into(),
        Feed::Role(Role::Uv) => "uv".into(),
        Feed::Role(Role::Colour) => "colour".into(),
        Feed::Role(Role::Normal) => json!([0, 0, 1]),
        Feed::Role(Role::Tangent) => json!([1, 0, 0]),
        Feed::Role(Role::One) => json!([1, 1, 1, 1]),
    });
    json!({
        "pixelCamera": (conventions.flat_space == FlatSpace::Pixels).then(|| json!({
            "view": camera.view.to_cols_array(),
            "projection": camera.projection.to_cols_array(),
        })),
        "keepsBrightTints": conventions.keeps_bright_tints,
        "quad": conventions.quad,
        "feeds": Json::from_iter(feeds),
    })
}

fn sheet(picture: &Picture) -> Json {
    json!({
        "texture": match picture.size() {
            Some(size) => json!(sides(size)),
            None => json!(picture.surface().map(|id| id.0)),
        },
        "isUp": picture.sampling.v == Direction::Up,
        "cell": picture.cell.map(|cell| json!({
            "size": cell.size.to_array(),
            "offset": cell.offset.to_array(),
            "kept": cell.kept.map(|it| it.to_array()),
        })),
    })
}
