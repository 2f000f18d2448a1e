//! The painter's calls for cameras, sprites, shapes and meshes.

use shadewright_scene::bound::BoundDraw;
use shadewright_scene::model::{Figure, Fit, Flat, FlatCamera, Path, PlacedSolid, Value};

use super::{State, Writer, texts};
use crate::host::resources::Texture;
use crate::translate::{Code, fill};

/// A position, degrees, a scale and an origin, without those at the end that change nothing.
fn placing(all: [Vec<Code>; 4]) -> Vec<String> {
    let (codes, usual) = (all.concat(), [0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0]);
    let needed = (0..usual.len()).rfind(|&at| codes[at].known != Some(usual[at]));
    texts(&codes[..needed.map_or(0, |at| [2, 2, 3, 5, 5, 7, 7][at])])
}

impl Writer<'_> {
    pub(super) fn camera(&mut self, camera: &FlatCamera) -> Option<Vec<String>> {
        let (syntax, size) = (self.syntax, self.size.clone());
        let half = |all: &[Code]| syntax.lanes(all, "/", &[syntax.number(2.0)]);
        let view = self.numbers_or(camera.view.as_ref(), &size)?;
        let centre = self.numbers_or(camera.centre.as_ref(), &half(&view))?;
        let stretch = syntax.lanes(&size, "/", &view);
        let scale = match camera.fit {
            Fit::Contain => vec![syntax.call("min", &stretch); 2],
            Fit::Cover => vec![syntax.call("max", &stretch); 2],
            Fit::Width => vec![stretch[0].clone(); 2],
            Fit::Height => vec![stretch[1].clone(); 2],
            Fit::Stretch => stretch,
        };
        let scale = syntax.lanes(&scale, "*", &self.numbers(&camera.zoom)?);
        let turn = syntax.negated(self.numbers(&camera.rotation)?.pop()?);
        let scale = scale.into_iter().map(|it| self.code.once("view_scale", it));
        Some(placing([half(&size), vec![turn], scale.collect(), centre]))
    }

    /// `whole` is the size of the picture.
    pub(super) fn flat(
        &mut self,
        flat: &Flat,
        picture: Option<&Texture>,
        whole: &[Code],
        zoom: Option<&String>,
    ) -> Option<()> {
        let (syntax, host, script) = (self.syntax, self.host, self.script);
        let mut size = vec![syntax.number(0.0); 2];
        let lines = match &flat.figure {
            Figure::Sprite {
                region, size: own, ..
            } => {
                let region = self.numbers_or(region.as_ref(), &[])?;
                size = self.numbers_or(own.as_ref(), region.get(2..).unwrap_or(whole))?;
                let arguments = texts(&[&size[..], &region].concat()).join(", ");
                host.paint(script, "sprite", picture?, &arguments)
            }
            Figure::Tiles { layer, .. } => {
                let (name, tile) = (
                    format!("tile_map{}", self.code.tables.len() + 1),
                    layer.tile,
                );
                let row = |row: &Vec<i64>| {
                    syntax.list(&row.iter().map(i64::to_string).collect::<Vec<_>>())
                };
                self.code
                    .tables
                    .push((name.clone(), layer.rows().iter().map(row).collect()));
                let sides = [
                    layer.extent.width * tile.width,
                    layer.extent.height * tile.height,
                ];
                size = sides.map(|it| syntax.number(it.into())).into();
                host.paint(
                    script,
                    "tiles",
                    picture?,
                    &format!("{name}, {}, {}", tile.width, tile.height),
                )
            }
            Figure::Shape { path, pen } => {
                let points = self.points(path, zoom, &mut size)?;
                match pen {
                    Some(pen) => {
                        let arguments = [points, self.vector(pen)?, path.is_closed().to_string()];
                        self.painting("stroke", &arguments)
                    }
                    None => self.painting("fill", &[points]),
                }
            }
        };
        let own = &flat.placement;
        let values = [
            &own.position,
            &own.rotation,
            &own.scale,
            &own.origin,
            &flat.anchor,
        ];
        let [position, rotation, scale, origin, anchor] = values.map(|it| self.numbers(it));
        let origin = syntax.lanes(&origin?, "+", &syntax.lanes(&anchor?, "*", &size));
        self.call("place", &placing([position?, rotation?, scale?, origin]));
        self.is_placed = true;
        self.step(&lines);
        Some(())
    }

    /// A list of a shape's corners. A rectangle also gives its `size`.
    fn points(
        &mut self,
        path: &Path,
        zoom: Option<&String>,
        size: &mut Vec<Code>,
    ) -> Option<String> {
        let syntax = self.syntax;
        Some(match path {
            Path::Rectangle(sides) => {
                *size = self.numbers(sides)?;
                syntax.call("rectangle", size).text
            }
            Path::Ellipse { radii, segments } => {
                let radii = self.numbers(radii)?;
                // LÖVE's rule, which keeps a chord within a quarter of a pixel of the curve.
                let factors = [syntax.number(10.0)]
                    .into_iter()
                    .chain(zoom.map(Code::atom));
                let sum = syntax.binary(radii[0].clone(), "+", radii[1].clone());
                let product = factors.fold(sum, |all, it| syntax.binary(all, "*", it));
                let enough = syntax.call(
                    "max",
                    &[syntax.number(8.0), syntax.call("sqrt", &[product])],
                );
                let segments = self.numbers_or(segments.as_ref(), &[enough])?;
                syntax.call("ellipse", &[radii, segments].concat()).text
            }
            Path::Points {
                points, corners, ..
            } => match corners {
                Some(corners) => self.corners(points, corners)?,
                None => syntax.list(&texts(&self.numbers(points)?)),
            },
        })
    }

    /// Fills a list with a point for each corner, and gives its name.
    fn corners(&mut self, point: &Value, corners: &Value) -> Option<String> {
        let syntax = self.syntax;
        let list = match self.code.depth {
            0 => self
                .code
                .made_up(format!("points{}", self.code.lines.len())),
            _ => self.code.made_up("points".into()),
        };
        let (count, outside) = (self.numbers(corners)?, self.code.names.clone());
        self.code
            .statement(&fill(syntax.constant, &[&list, &syntax.list::<&str>(&[])]));
        self.count("corner", "corners", count);
        for lane in self.numbers(point)? {
            self.code
                .statement(&fill(syntax.append, &[&list, &lane.text]));
        }
        self.code.close();
        self.code.names = outside;
        Some(list)
    }

    fn vectors<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Option<Vec<String>> {
        values.into_iter().map(|it| self.vector(it)).collect()
    }

    pub(super) fn solid(
        &mut self,
        draw: &BoundDraw<'_>,
        solid: &PlacedSolid,
        picture: &Texture,
    ) -> Option<()> {
        if !self.host.draws_mesh(draw) {
            self.step(&self.syntax.commented("Draw the mesh here."));
            return Some(());
        }
        let pattern = self.spelling.solids;
        let (camera, own) = (&solid.camera, &solid.placement);
        let view = [
            &camera.eye,
            &camera.target,
            &camera.up,
            &camera.fov,
            &camera.near,
            &camera.far,
        ];
        let view = self.vectors(view.into_iter().chain(&camera.height))?;
        let call = |name: &str, all: &[String]| fill(pattern, &[name, &all.join(", ")]);
        self.set(State::View, call("view", &view));
        let (_, mesh) = self.script.meshes.iter().find(|it| it.0 == solid.name)?;
        let placing = self.vectors([&own.position, &own.rotation, &own.scale, &own.origin])?;
        let state = Vec::from_iter(self.host.mesh_state(draw));
        let own = vec![mesh.clone(), self.host.texture(picture)];
        self.step(&call("mesh", &[own, placing, state].concat()));
        Some(())
    }
}
