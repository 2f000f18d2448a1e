//! The painter's calls for cameras, sprites, shapes and meshes.

use shadewright_scene::blueprint::{Fit, Flat, FlatCamera, FlatShape, Formula, Solid};

use super::{Writer, texts};
use crate::host::{Code, Resource, Step, fill};

impl Writer<'_> {
    /// A position, degrees, a scale and an origin, without those at the end that change nothing.
    fn placing(codes: Vec<Code>) -> Vec<String> {
        let usual = [0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0];
        let needed = codes
            .iter()
            .zip(usual)
            .rposition(|(code, usual)| code.known != Some(usual));
        texts(&codes[..needed.map_or(0, |at| [2, 2, 3, 5, 5, 7, 7][at])])
    }

    pub(super) fn camera(&mut self, camera: &FlatCamera) -> Option<Vec<String>> {
        let (syntax, size) = (self.script.syntax, self.size.clone());
        let view = camera
            .view
            .as_ref()
            .map_or(Some(size.clone()), |it| self.code.numbers(it))?;
        let half = |all: &[Code]| {
            [0, 1]
                .map(|at| syntax.binary(all[at].clone(), "/", syntax.number(2.0)))
                .to_vec()
        };
        let centre = camera
            .centre
            .as_ref()
            .map_or(Some(half(&view)), |it| self.code.numbers(it))?;
        let stretch = [0, 1].map(|at| syntax.binary(size[at].clone(), "/", view[at].clone()));
        let scale = match camera.fit {
            Fit::Contain => vec![syntax.call("min", &stretch); 2],
            Fit::Cover => vec![syntax.call("max", &stretch); 2],
            Fit::Width => vec![stretch[0].clone(); 2],
            Fit::Height => vec![stretch[1].clone(); 2],
            Fit::Stretch => stretch.to_vec(),
        };
        let (zoom, turn) = (
            self.code.numbers(&camera.zoom)?.pop()?,
            self.code.numbers(&camera.rotation)?.pop()?,
        );
        let scale = scale.into_iter().map(|it| {
            self.code
                .once("view_scale", syntax.binary(it, "*", zoom.clone()))
        });
        let scale = scale.collect();
        Some(Self::placing(
            [half(&size), vec![syntax.negated(turn)], scale, centre].concat(),
        ))
    }

    pub(super) fn flat(
        &mut self,
        flat: &Flat,
        picture: Option<&Resource>,
        whole: [Code; 2],
        zoom: Option<&String>,
    ) -> Option<()> {
        let syntax = self.script.syntax;
        let zero = syntax.number(0.0);
        let mut size = vec![zero.clone(); 2];
        let (mut function, mut arguments) = ("fill", Vec::new());
        match &flat.shape {
            FlatShape::Sprite { region, size: own } => {
                let region = region
                    .as_ref()
                    .map_or(Some(Vec::new()), |it| self.code.numbers(it))?;
                size = own
                    .as_ref()
                    .map_or(Some(region.get(2..).unwrap_or(&whole).to_vec()), |it| {
                        self.code.numbers(it)
                    })?;
                (function, arguments) = ("sprite", texts(&[size.clone(), region].concat()));
            }
            FlatShape::Tiles { tile, map } => {
                let name = format!("tile_map{}", self.code.tables.len() + 1);
                let rows = map
                    .iter()
                    .map(|row| syntax.list(&row.iter().map(i64::to_string).collect::<Vec<_>>()));
                self.code.tables.push((name.clone(), rows.collect()));
                size = [
                    map[0].len() as u32 * tile.width,
                    map.len() as u32 * tile.height,
                ]
                .map(|it| syntax.number(it.into()))
                .to_vec();
                (function, arguments) = (
                    "tiles",
                    vec![name, tile.width.to_string(), tile.height.to_string()],
                );
            }
            FlatShape::Rectangle(sides) => {
                size = self.code.numbers(sides)?;
                arguments.push(syntax.call("rectangle", &size).text);
            }
            FlatShape::Ellipse { radii, segments } => {
                let mut all = self.code.numbers(radii)?;
                // LÖVE's rule, which keeps a chord within a quarter of a pixel of the curve.
                let sum = syntax.binary(
                    syntax.binary(all[0].clone(), "+", all[1].clone()),
                    "*",
                    syntax.number(10.0),
                );
                let sum = zoom.map_or(sum.clone(), |zoom| {
                    syntax.binary(sum, "*", Code::atom(zoom))
                });
                let enough = syntax.call("max", &[syntax.number(8.0), syntax.call("sqrt", &[sum])]);
                all.extend(
                    segments
                        .as_ref()
                        .map_or(Some(vec![enough]), |it| self.code.numbers(it))?,
                );
                arguments.push(syntax.call("ellipse", &all).text);
            }
            FlatShape::Points {
                points,
                corners: None,
                ..
            } => arguments.push(syntax.list(&texts(&self.code.numbers(points)?))),
            FlatShape::Points {
                points,
                corners: Some(corners),
                ..
            } => arguments.push(self.corners(points, corners)?),
        }
        if let Some(pen) = &flat.pen {
            let is_closed = !matches!(flat.shape, FlatShape::Points { closed: false, .. });
            arguments.extend([self.vector(pen)?, is_closed.to_string()]);
            function = "stroke";
        }
        let placement = &flat.placement;
        let [position, rotation, scale, origin, anchor] = [
            &placement.position,
            &placement.rotation,
            &placement.scale,
            &placement.origin,
            &flat.anchor,
        ]
        .map(|it| self.code.numbers(it));
        let (origin, anchor) = (origin?, anchor?);
        let origin = [0, 1].map(|at| {
            syntax.binary(
                origin[at].clone(),
                "+",
                syntax.binary(anchor[at].clone(), "*", size[at].clone()),
            )
        });
        let placing = Self::placing([position?, rotation?, scale?, origin.to_vec()].concat());
        self.paint("place", None, &placing);
        self.state.insert("place".into(), String::new());
        self.paint(
            function,
            picture.filter(|_| matches!(function, "sprite" | "tiles")),
            &arguments,
        );
        Some(())
    }

    /// Fills a list with a point for each corner, and gives its name.
    fn corners(&mut self, point: &Formula, corners: &Formula) -> Option<String> {
        let syntax = self.script.syntax;
        let list = if self.code.depth > 0 {
            "points".into()
        } else {
            format!("points{}", self.code.lines.len())
        };
        let (list, corner, count) = (
            syntax.local(&list),
            syntax.local("corner"),
            self.code.numbers(corners)?,
        );
        let outside = self.code.names.clone();
        self.code
            .statement(&fill(syntax.constant, &[&list, &syntax.list::<&str>(&[])]));
        self.code.open(syntax.open_for, &[&corner, &count[0].text]);
        self.code.names.insert(
            "corner".into(),
            vec![syntax.call("counter", &[Code::atom(corner)])],
        );
        self.code.names.insert("corners".into(), count);
        for lane in self.code.numbers(point)? {
            self.code
                .statement(&fill(syntax.append, &[&list, &lane.text]));
        }
        self.code.close();
        self.code.names = outside;
        Some(list)
    }

    pub(super) fn solid(&mut self, solid: &Solid) -> Option<()> {
        if !self.host.draws_meshes() {
            self.code.line(&format!(
                "{} Draw the mesh here.",
                self.script.syntax.comment
            ));
            return Some(());
        }
        let (camera, placement) = (&solid.camera, &solid.placement);
        let view = [
            &camera.eye,
            &camera.target,
            &camera.up,
            &camera.fov,
            &camera.near,
            &camera.far,
        ];
        let view = view
            .into_iter()
            .chain(&camera.height)
            .map(|it| self.vector(it))
            .collect::<Option<Vec<_>>>()?;
        self.set(
            "view",
            Step::Paint {
                function: "view",
                picture: None,
                arguments: &view,
            },
        );
        let mesh = self
            .script
            .meshes
            .iter()
            .find(|it| *it.0 == solid.mesh)?
            .1
            .clone();
        let placing = [
            &placement.position,
            &placement.rotation,
            &placement.scale,
            &placement.origin,
        ]
        .map(|it| self.vector(it));
        let arguments = [Some(mesh)]
            .into_iter()
            .chain(placing)
            .collect::<Option<Vec<_>>>()?;
        self.paint("mesh", None, &arguments);
        Some(())
    }
}
