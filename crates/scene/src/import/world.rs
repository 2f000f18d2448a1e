//! Drawing a material on its game's meshes, under its camera and lights.

use std::sync::Arc;

use glam::{Mat4, Vec3, Vec4};
use shadewright_engines::{Engine, Situation, Term};
use shadewright_frame::{Size, Topology};
use shadewright_math::Function;
use shadewright_project::Number;
use shadewright_project::world::{self, Pose, World};
use shadewright_source::{SourceFile, Span};

use super::mesh::Shaped;
use crate::Scene;
use crate::build::rotation;
use crate::formula::FormulaWriter;
use crate::model::{Geometry, Light, Material, PlacedSolid, Placement, SolidCamera};
use crate::numbers::{BuiltIn, Compiler, Evaluation, Value};

/// Works out a game's numbers for the first frame.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub engine: Engine,
    pub size: Size,
}

impl Start {
    pub fn number(self, number: &Number) -> f64 {
        let now = Situation::new(self.size);
        let worked_out = || Some(number.term(&|_| None)?.value(self.engine, &now).into());
        number.known().or_else(worked_out).unwrap_or_default()
    }

    pub fn vector(self, numbers: &[Number; 3]) -> Vec3 {
        numbers.each_ref().map(|it| self.number(it) as f32).into()
    }

    /// Of poses that are applied in this order.
    pub fn matrix(self, poses: &[Pose]) -> Mat4 {
        poses.iter().fold(Mat4::IDENTITY, |inner, pose| {
            Mat4::from_translation(self.vector(&pose.position))
                * rotation(self.vector(&pose.rotation))
                * Mat4::from_scale(self.vector(&pose.scale))
                * inner
        })
    }
}

/// The game's lights, as they are at the start.
pub(super) fn lights(lights: &[world::Light], start: Start) -> Vec<Light> {
    let one = |number| Value::from([start.number(number)]);
    let lights = lights.iter().map(|light| Light {
        kind: light.kind,
        colour: light.colour.into(),
        intensity: one(&light.intensity),
        position: start.vector(&light.position).as_dvec3().to_array().into(),
        range: one(&light.range),
        decay: light.decay.as_ref().map(one),
    });
    lights.collect()
}

/// Makes the one draw of a bare shader's scene a draw for each mesh.
pub(super) fn apply(scene: &mut Scene, world: &World, shapes: Vec<Shaped>, start: Start) {
    let first = scene.passes[0].draws[0].clone();
    let mut placer = Placer {
        compiler: Compiler::default(),
        material: first.material.clone(),
        scene,
        start,
    };
    for (at, light) in world.lights.iter().flatten().enumerate() {
        placer.scene.lights[at].position = placer.value(&light.position);
        placer.scene.lights[at].intensity = placer.value(std::slice::from_ref(&light.intensity));
    }
    if shapes.is_empty() {
        return;
    }
    let camera = placer.camera(world, &shapes);
    let mut draws = Vec::new();
    for (shaped, mesh) in shapes.into_iter().zip(&world.meshes) {
        let mut draw = first.clone();
        let solid = shaped.feed(mesh, &mut draw.material, &mut placer.scene.notes);
        draw.geometry = Geometry::Solid(Box::new(PlacedSolid {
            placement: placer.placement(mesh),
            camera: camera.clone(),
            ..PlacedSolid::new(Arc::new(solid))
        }));
        (draw.cull, draw.depth) = (world.cull, world.depth);
        draws.push(draw);
    }
    scene.passes[0].draws = draws;
}

struct Placer<'a> {
    scene: &'a mut Scene,
    compiler: Compiler,
    material: Material,
    start: Start,
}

impl Placer<'_> {
    /// Those that follow the clock, the pointer or the size become a scene's expressions.
    fn value(&mut self, numbers: &[Number]) -> Value {
        let each = numbers.iter().map(|number| {
            let expression = number.term(&|_| None).and_then(|it| self.expression(&it));
            expression.unwrap_or_else(|| [self.start.number(number)].into())
        });
        Value::list(each.collect())
    }

    fn expression(&mut self, term: &Term) -> Option<Value> {
        let mut writer = FormulaWriter {
            scene: self.scene,
            material: &self.material,
            now: &Situation::new(self.scene.size),
            assumption: None,
        };
        let text = writer.text(term)?;
        let Scene { sources, scope, .. } = &mut *self.scene;
        let length = text.len();
        let file = sources.add(SourceFile::hidden("the game's formula", text));
        (self
            .compiler
            .compile(sources, scope, file, Span::new(file, 0..length)))
        .ok()
    }

    fn placement(&mut self, mesh: &world::Mesh) -> Placement {
        let origin = [0.0; 3].into();
        let pose = match &mesh.poses[..] {
            [] => &Pose::default(),
            [only] => only,
            all => {
                let numbers = all
                    .iter()
                    .flat_map(|it| [&it.position, &it.rotation, &it.scale]);
                if numbers.flatten().any(|it| it.known().is_none()) {
                    let note = "the mesh is drawn where its group has it at the start";
                    self.scene.notes.push(format!("{}: {note}", mesh.place));
                }
                &decompose(self.start.matrix(all))
            }
        };
        Placement {
            position: self.value(&pose.position),
            rotation: self.value(&pose.rotation),
            scale: self.value(&pose.scale),
            origin,
        }
    }

    fn camera(&mut self, world: &World, shapes: &[Shaped]) -> SolidCamera {
        let (mut points, mut triangles) = (Vec::new(), Vec::new());
        for (Shaped { solid, .. }, mesh) in shapes.iter().zip(&world.meshes) {
            let (matrix, first) = (self.start.matrix(&mesh.poses), points.len());
            let own = solid.vertices.iter();
            points.extend(own.map(|it| matrix.transform_point3(it.position)));
            if solid.topology == Topology::Triangles {
                let corners = solid.indices.as_chunks().0.iter();
                triangles.extend(corners.map(|it| it.map(|at| points[first + at as usize])));
            }
        }
        let Some(own) = &world.camera else {
            return framing(&points);
        };
        let mut one = |number: &Number| self.value(std::slice::from_ref(number));
        let camera = SolidCamera {
            fov: one(&own.fov),
            height: own.height.as_ref().map(&mut one),
            near: one(&own.near),
            far: one(&own.far),
            eye: self.value(&own.eye),
            target: self.value(&own.target),
            up: self.value(&own.up),
        };
        let uniforms = &self.material.shader.uniforms;
        if !uniforms.iter().any(|it| it.used && it.shape.columns == 4)
            || self.sees(&camera, &points, &triangles)
        {
            return camera;
        }
        let note = "this camera does not see the mesh at the start, so one that does is used";
        self.scene.notes.push(format!("{}: {note}", own.place));
        framing(&points)
    }

    /// Whether the points do not all lie beyond one side of the view, nor the triangles past a corner.
    fn sees(&self, camera: &SolidCamera, points: &[Vec3], triangles: &[[Vec3; 3]]) -> bool {
        let mut evaluation = Evaluation::new(&self.scene.scope);
        let size = [self.scene.size.width, self.scene.size.height].map(|it| it as f32);
        evaluation.set(BuiltIn::Size, &size);
        evaluation.set(BuiltIn::Mouse, &size.map(|it| it / 2.0));
        let view = camera.at(self.scene.size, Default::default(), &mut evaluation);
        let matrix = view.projection * view.view;
        let beyond = points.iter().map(|point| {
            let clip = matrix * point.extend(1.0);
            let (inside, limit) = (clip.truncate(), Vec3::splat(clip.w));
            inside.cmpgt(limit).bitmask() << 3 | inside.cmplt(-limit).bitmask()
        });
        let is_beyond = beyond.reduce(|all, next| all & next).unwrap_or(0) != 0;
        let is_seen = |corners: &[Vec3; 3]| is_in_view(corners.map(|it| matrix * it.extend(1.0)));
        !is_beyond && (triangles.is_empty() || triangles.iter().any(is_seen))
    }
}

/// Whether clipping to the four sides leaves more of a triangle than a sliver in a corner. Depth is
/// not tested, since a sky sets its own.
fn is_in_view(corners: [Vec4; 3]) -> bool {
    let mut polygon = Vec::from(corners);
    let sides = [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)];
    let bevels = [(0.56, 0.56), (-0.56, 0.56), (0.56, -0.56), (-0.56, -0.56)];
    for (x, y) in sides.into_iter().chain(bevels) {
        let inside = |it: Vec4| it.w + it.x * x + it.y * y;
        let mut kept = Vec::new();
        for (at, &from) in polygon.iter().enumerate() {
            let to = polygon[(at + 1) % polygon.len()];
            let (start, end) = (inside(from), inside(to));
            kept.extend((start >= 0.0).then_some(from));
            if (start >= 0.0) != (end >= 0.0) {
                kept.push(from + (to - from) * (start / (start - end)));
            }
        }
        polygon = kept;
    }
    !polygon.is_empty()
}

/// The usual camera if that shows the points well, and else one that does.
fn framing(points: &[Vec3]) -> SolidCamera {
    let [low, high] = [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick));
    let (low, high) = (low.unwrap_or_default(), high.unwrap_or_default());
    let (centre, sides) = (low.midpoint(high), high - low);
    let radius = sides.max_element() / 2.0;
    let is_floor = sides.y < sides.z / 8.0;
    if radius == 0.0 || !is_floor && (0.7..=1.6).contains(&radius) && centre.length() < 0.5 {
        return SolidCamera::default();
    }
    let way = match is_floor {
        true => Vec3::new(0.0, 0.6, 0.8),
        false => Vec3::Z,
    };
    let value = |vector: Vec3| Value::from(vector.as_dvec3().to_array());
    SolidCamera {
        eye: value(centre + way * (radius * 2.6 + sides.z / 4.0)),
        target: value(centre),
        near: [f64::from(radius) / 20.0].into(),
        far: [f64::from(radius) * 1000.0].into(),
        ..SolidCamera::default()
    }
}

/// The pose that gives a matrix, but for any shear.
fn decompose(matrix: Mat4) -> Pose {
    let axes = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|it| it.truncate());
    let mut scale = axes.map(Vec3::length);
    scale[0] = scale[0].copysign(matrix.as_dmat4().determinant() as f32);
    let [x, y, z] = [0, 1, 2].map(|at| axes[at] / scale[at]);
    let angle = |rise: f32, run: f32| {
        f32::from_bits(Function::Atan2.evaluate([rise, run, 0.0].map(f32::to_bits))).to_degrees()
    };
    let level = (z.y * z.y + z.z * z.z).sqrt();
    let rotation = match level > 1e-6 {
        true => [angle(-z.y, z.z), angle(z.x, level), angle(-y.x, x.x)],
        false => [angle(y.z, y.y), angle(z.x, level), 0.0],
    };
    let known =
        |all: [f32; 3]| all.map(|it| Number::Known(if it.is_finite() { it.into() } else { 0.0 }));
    Pose {
        position: known(matrix.w_axis.truncate().into()),
        rotation: known(rotation),
        scale: known(scale),
    }
}
