//! A scene's camera and lights.

use shadewright_engines::Operation::{Add, Cos, Divide, Multiply, Sin, Subtract};

use super::super::library::{apply, times};
use super::super::reach::Standing;
use super::super::value::Id;
use super::Describer;
use crate::Number;
use crate::world::{Camera, Light, LightKind};

/// The height of a picture of which a page gives only the shape.
const USUAL_HEIGHT: f64 = 720.0;

/// A page's camera.
pub(super) struct Lens {
    pub view: Camera,
    /// The width and height that it sees, if it has no perspective and looks at the origin.
    pub extent: Option<[Number; 2]>,
}

fn sum(a: [Number; 3], b: &[Number; 3]) -> [Number; 3] {
    [0, 1, 2].map(|at| apply(Add, [a[at].clone(), b[at].clone()]))
}

impl Describer<'_, '_> {
    pub(super) fn camera(&mut self, scene: Option<Id>) -> Option<Lens> {
        let canvas = self.walker.own(self.walker.window, "@canvas").id();
        let unused = canvas.and_then(|it| self.walker.own(it, "camera").id());
        let first = |end| {
            (0..self.walker.objects.len())
                .find(|it| self.walker.objects[*it].class.ends_with(end) && Some(*it) != unused)
        };
        let own = self.walker.own(scene?, "@camera").id();
        let id = own
            .or_else(|| first("PerspectiveCamera"))
            .or_else(|| first("Camera"))?;
        let (class, at) = (
            self.walker.objects[id].class.clone(),
            self.walker.objects[id].at,
        );
        self.note_unfollowed(id, "the camera");
        self.size(id);
        let mut eye = self.triple(id, "position", [0.0; 3]);
        for parent in self.ancestry(id).into_iter().skip(1) {
            eye = sum(eye, &self.triple(parent, "position", [0.0; 3]));
        }
        let mut up = self.triple(id, "up", [0.0, 1.0, 0.0]);
        let target = if let Some(controls) = self.walker.own(id, "@controls").id() {
            self.triple(controls, "target", [0.0; 3])
        } else if self.walker.own(id, "@heading").id().is_some() {
            sum(self.triple(id, "@heading", [0.0, 0.0, -1.0]), &eye)
        } else {
            let back;
            (back, up) = axes(self.triple(id, "rotation", [0.0; 3]));
            sum(back.map(|it| times(it, -1.0)), &eye)
        };
        let number = |name, usual| {
            Some(self.walker.own(id, name))
                .filter(|it| !it.is_nullish())
                .map(|it| it.number())
                .filter(|it| *it != Number::Unknown)
                .unwrap_or(Number::Known(usual))
        };
        let span = |low, high| {
            apply(
                Divide,
                [
                    apply(Subtract, [number(high, 1.0), number(low, -1.0)]),
                    number("zoom", 1.0),
                ],
            )
        };
        let is_flat = &*class != "PerspectiveCamera";
        let extent = is_flat.then(|| [span("left", "right"), span("bottom", "top")]);
        let view = Camera {
            fov: number("fov", 50.0),
            height: extent.as_ref().map(|it| it[1].clone()),
            near: number("near", -1.0),
            far: number("far", 2000.0),
            place: self.walker.place(at),
            eye,
            target,
            up,
        };
        let is_centred = view.eye[..2].iter().all(|it| it.known() == Some(0.0));
        Some(Lens {
            view,
            extent: extent.filter(|_| is_centred),
        })
    }

    /// A page of a fixed size or shape is shown at that.
    fn size(&mut self, camera: Id) {
        let sides = self
            .renderer()
            .map(|it| ["@width", "@height"].map(|name| self.walker.own(it, name).known()));
        let aspect = self
            .walker
            .own(camera, "aspect")
            .known()
            .filter(|it| *it != 1.0 && (0.25..=4.0).contains(it));
        self.shader.drawing.size = match sides {
            Some([Some(width @ 1.0..), Some(height @ 1.0..)]) => Some([width, height]),
            _ => aspect.map(|it| [it * USUAL_HEIGHT, USUAL_HEIGHT]),
        };
    }

    /// `None` if it has lights and none is seen.
    pub(super) fn lights(&mut self, scene: Option<Id>) -> Option<Vec<Light>> {
        let is_lit = self.field("lights").truth() != Some(false);
        let asks = ["lights_pars", "_LIGHTS", "ambientLightColor"]
            .iter()
            .any(|it| self.has(it));
        if !asks || self.standing < Standing::Material || scene.is_none() && is_lit {
            return None;
        }
        let mut all = Vec::new();
        for id in 0..self.walker.objects.len() {
            let (class, at) = (
                self.walker.objects[id].class.clone(),
                self.walker.objects[id].at,
            );
            let kind = match class.strip_suffix("Light") {
                Some(_) if self.ancestry(id).last().copied() != scene => continue,
                Some("Ambient") => LightKind::Ambient,
                Some("Directional") => LightKind::Directional,
                Some("Point") => LightKind::Point,
                Some(_) => {
                    self.note(at, format!("the scene is drawn without its `{class}`"));
                    continue;
                }
                None => continue,
            };
            let is_sun = kind == LightKind::Directional;
            let mut position = self.triple(id, "position", [0.0, f64::from(is_sun), 0.0]);
            for parent in self.ancestry(id).into_iter().skip(1) {
                position = sum(position, &self.triple(parent, "position", [0.0; 3]));
            }
            if let Some(target) = self.walker.own(id, "target").id().filter(|_| is_sun) {
                position = sum(
                    position,
                    &self
                        .triple(target, "position", [0.0; 3])
                        .map(|it| times(it, -1.0)),
                );
            }
            let number =
                |name| Some(self.walker.own(id, name).number()).filter(|it| *it != Number::Unknown);
            let colour = self
                .walker
                .own(id, "color")
                .id()
                .map(|it| self.walker.light_of(it));
            all.push(Light {
                kind,
                colour: colour.map_or([1.0; 3], |it| it.map(|it| it.known().unwrap_or(1.0))),
                intensity: if is_lit {
                    number("intensity").unwrap_or(Number::Known(1.0))
                } else {
                    Number::Known(0.0)
                },
                position,
                range: number("distance").unwrap_or(Number::Known(0.0)),
                decay: number("decay"),
            });
        }
        if !is_lit && !all.is_empty() {
            let at = self.written(self.material, "lights");
            self.note(
                at,
                "the material gets no light, since it does not have `lights: true`",
            );
        }
        Some(all).filter(|it| !it.is_empty())
    }
}

/// Where z and y point after turning by those radians about z, then y, then x.
fn axes(angles: [Number; 3]) -> ([Number; 3], [Number; 3]) {
    let [sx, sy, sz] = angles.clone().map(|it| apply(Sin, [it]));
    let [cx, cy, cz] = angles.map(|it| apply(Cos, [it]));
    let product = |all: &[&Number]| {
        all.iter().fold(Number::Known(1.0), |so_far, it| {
            apply(Multiply, [so_far, (*it).clone()])
        })
    };
    let back = [
        sy.clone(),
        times(product(&[&sx, &cy]), -1.0),
        product(&[&cx, &cy]),
    ];
    let up = [
        times(product(&[&cy, &sz]), -1.0),
        apply(Subtract, [product(&[&cx, &cz]), product(&[&sx, &sy, &sz])]),
        apply(Add, [product(&[&sx, &cz]), product(&[&cx, &sy, &sz])]),
    ];
    (back, up)
}
