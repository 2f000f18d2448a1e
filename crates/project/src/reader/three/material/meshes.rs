//! The meshes that have a material.

use shadewright_frame::Topology;

use super::super::library::times;
use super::super::reach::Standing;
use super::super::value::{Id, Value};
use super::view::Lens;
use super::{Describer, shapes};
use crate::Number;
use crate::world::{Attribute, Mesh, Pose, Shape};

/// How many of a material's meshes are drawn.
const MOST_MESHES: usize = 64;
/// How deep a scene's groups may nest.
const MOST_PARENTS: usize = 32;

impl Describer<'_, '_> {
    /// A node, and each of its parents.
    pub(super) fn ancestry(&self, id: Id) -> Vec<Id> {
        let all = std::iter::successors(Some(id), |it| self.walker.own(*it, "parent").id());
        all.take(MOST_PARENTS).collect()
    }

    /// One of a node's vectors, with `usual` for any number that is not known.
    pub(super) fn triple(&mut self, node: Id, name: &str, usual: [f64; 3]) -> [Number; 3] {
        let Some(vector) = self.walker.own(node, name).id() else {
            return usual.map(Number::Known);
        };
        let what = format!("this `{}`", name.trim_start_matches('@'));
        self.note_unfollowed(vector, &what);
        [0, 1, 2].map(|at| {
            let field = self.walker.objects[vector]
                .field(["x", "y", "z"][at])
                .cloned();
            let number = field
                .as_ref()
                .map_or(Number::Known(usual[at]), |it| it.value.number());
            let doubt =
                field.and_then(|it| it.doubt.or((number == Number::Unknown).then_some(it.at)));
            doubt
                .into_iter()
                .for_each(|at| self.note(at, format!("the running page may change {what}")));
            if number == Number::Unknown {
                Number::Known(usual[at])
            } else {
                number
            }
        })
    }

    fn poses(&mut self, node: Id) -> Vec<Pose> {
        let mut all = Vec::new();
        for id in self.ancestry(node) {
            self.note_unfollowed(id, "the mesh");
            (self.walker.own(id, "quaternion").id().into_iter()).for_each(|it| {
                self.note(
                    self.walker.objects[it].at,
                    "what this `quaternion` does is left out",
                )
            });
            let pose = Pose {
                position: self.triple(id, "position", [0.0; 3]),
                rotation: self
                    .triple(id, "rotation", [0.0; 3])
                    .map(|it| times(it, 1_f64.to_degrees())),
                scale: self.triple(id, "scale", [1.0; 3]),
            };
            let order = self
                .walker
                .own(id, "rotation")
                .id()
                .map(|it| (it, self.walker.own(it, "order").plain()));
            if let Some((rotation, Some(order))) = order.filter(|it| it.1.as_deref() != Some("XYZ"))
            {
                self.note(
                    self.written(rotation, "order"),
                    format!("the mesh is turned in the order XYZ, and not {order}"),
                );
            }
            all.extend((pose != Pose::default()).then_some(pose));
        }
        all
    }

    /// Those whose vertices are known or are points, and the scene that they are in.
    pub(super) fn meshes(&mut self) -> (Vec<Mesh>, Option<Id>) {
        let mut nodes = Vec::from_iter(
            self.walker
                .uses
                .iter()
                .filter(|it| it.0 == self.material)
                .map(|it| it.1),
        );
        nodes.sort_unstable();
        nodes.dedup();
        let scene_of = |node| {
            self.ancestry(node)
                .pop()
                .filter(|it| self.walker.objects[*it].is("Scene"))
        };
        let scene = nodes.iter().find_map(|it| scene_of(*it));
        nodes.retain(|it| scene_of(*it) == scene);
        let is_other = |it: &Id| {
            self.walker.objects[*it].is_mesh()
                && !nodes.iter().any(|own| self.ancestry(*own).contains(it))
                && scene_of(*it) == scene
        };
        if let Some(other) =
            (0..self.walker.objects.len()).find(|it| scene.is_some() && is_other(it))
        {
            self.note(
                self.walker.objects[other].at,
                "the scene's other meshes are not drawn",
            );
        }
        if let Some(&extra) = nodes.get(MOST_MESHES) {
            self.note(
                self.walker.objects[extra].at,
                format!("only the first {MOST_MESHES} meshes are drawn"),
            );
        }
        let meshes = nodes
            .iter()
            .take(MOST_MESHES)
            .filter_map(|it| self.mesh(*it))
            .collect();
        let mut scenes =
            (0..self.walker.objects.len()).filter(|it| self.walker.objects[*it].is("Scene"));
        (
            meshes,
            scene.or_else(|| scenes.next().filter(|_| self.standing == Standing::Used)),
        )
    }

    fn mesh(&mut self, node: Id) -> Option<Mesh> {
        let (class, at) = (
            self.walker.objects[node].class.clone(),
            self.walker.objects[node].at,
        );
        let geometry = self.walker.own(node, "geometry").id();
        let mut mesh = Mesh {
            shape: Shape::Unknown,
            topology: match &*class {
                "Points" => Topology::Points,
                _ if class.starts_with("Line") || self.is_on("wireframe") => Topology::Lines,
                _ => Topology::Triangles,
            },
            reshaping: Vec::new(),
            attributes: Vec::new(),
            poses: self.poses(node),
            place: self.walker.place(at),
        };
        match (&*class, geometry) {
            ("Model", _) => {
                mesh.shape = self.model(node, true).map_or(Shape::Unknown, Shape::Model)
            }
            (_, Some(geometry)) => self.geometry(geometry, &class, &mut mesh),
            _ => {}
        }
        if &*class == "InstancedMesh"
            || geometry.is_some_and(|it| self.walker.objects[it].class.starts_with("Instanced"))
        {
            self.note(at, "only one of the mesh's instances is drawn");
        }
        if matches!(mesh.shape, Shape::Unknown) && mesh.topology != Topology::Points {
            self.note(at, "only the running page has this mesh's vertices");
            return None;
        }
        Some(mesh)
    }

    fn geometry(&mut self, id: Id, owner: &str, mesh: &mut Mesh) {
        self.note_unfollowed(id, "the geometry");
        let object = self.walker.objects[id].clone();
        let table = self
            .walker
            .object(&self.walker.own(id, "attributes"))
            .map(|it| it.entries());
        for field in table.unwrap_or_default() {
            let own = field.value.id().unwrap_or(id);
            let width = self
                .walker
                .own(own, "itemSize")
                .known()
                .filter(|it| (1.0..=4.0).contains(it));
            let is_whole = self.walker.objects[own].unfollowed.is_empty()
                && !self.walker.objects[own].class.starts_with("Instanced");
            let array = self.walker.own(own, "array");
            let numbers = self
                .known_numbers(&array)
                .or_else(|| self.sample(&array).filter(|_| owner == "Points"));
            let numbers = numbers.filter(|_| is_whole && width.is_some());
            if numbers.is_some()
                && self
                    .walker
                    .object(&array)
                    .is_some_and(|it| it.is_partial || it.doubt.is_some())
            {
                self.note(field.at, "only the running page has this geometry's data, so a sample of the like stands in");
            }
            mesh.attributes.push(Attribute {
                name: field.name.to_string(),
                width: width.unwrap_or(4.0) as usize,
                numbers: numbers.map(|all| all.into_iter().map(|it| it as f32).collect()),
                place: self.walker.place(field.at),
            });
        }
        for step in object.items.iter().filter_map(Value::id) {
            let numbers = self
                .walker
                .items(&self.walker.own(step, "numbers"))
                .unwrap_or_default();
            let nth = |at: usize| numbers.get(at).map_or(Number::Unknown, Value::number);
            let (method, mut pose) = (
                self.walker.own(step, "method").plain().unwrap_or_default(),
                Pose::default(),
            );
            match ["rotateX", "rotateY", "rotateZ"]
                .iter()
                .position(|it| *it == method)
            {
                Some(axis) => pose.rotation[axis] = times(nth(0), 1_f64.to_degrees()),
                None if method == "scale" => pose.scale = [0, 1, 2].map(nth),
                None => pose.position = [0, 1, 2].map(nth),
            }
            let is_unknown = [&pose.position, &pose.rotation, &pose.scale]
                .into_iter()
                .flatten()
                .any(|it| *it == Number::Unknown);
            match is_unknown {
                true => self.note(
                    self.walker.objects[step].at,
                    format!("what `{method}` does to the geometry is left out"),
                ),
                false => mesh.reshaping.push(pose),
            }
        }
        let kind = object
            .class
            .trim_end_matches("Geometry")
            .trim_end_matches("Buffer");
        let arguments = self
            .walker
            .items(&self.walker.own(id, "@arguments"))
            .unwrap_or_default();
        mesh.shape = if let Some((make, usual)) = shapes::find(kind) {
            let given = |(at, usual): (usize, &f64)| match arguments
                .get(at)
                .filter(|it| !it.is_nullish())
                .map(Value::number)
            {
                Some(Number::Unknown) => {
                    self.note(
                        object.at,
                        "only the running page has some of this geometry's arguments",
                    );
                    Number::Known(*usual)
                }
                given => given.unwrap_or(Number::Known(*usual)),
            };
            Shape::Made(make, usual.iter().enumerate().map(given).collect())
        } else if kind == "Model" {
            self.model(id, false).map_or(Shape::Unknown, Shape::Model)
        } else {
            self.listed(id, owner, mesh)
                .map_or(Shape::Unknown, Shape::Listed)
        };
    }

    /// The start of an array that a long loop fills.
    fn sample(&self, array: &Value) -> Option<Vec<f64>> {
        let array = self.walker.object(array).filter(|it| it.written > 0)?;
        array
            .items
            .get(..array.written)?
            .iter()
            .map(Value::known)
            .collect()
    }

    fn known_numbers(&self, array: &Value) -> Option<Vec<f64>> {
        self.walker.items(array)?.iter().map(Value::known).collect()
    }

    /// The indices of a geometry whose positions are written out.
    fn listed(&self, id: Id, owner: &str, mesh: &Mesh) -> Option<Vec<u32>> {
        let position = mesh.attributes.iter().find(|it| it.name == "position")?;
        // A buffer of zeros is there to be filled.
        let numbers = position
            .numbers
            .as_ref()
            .filter(|it| it.iter().any(|it| *it != 0.0))?;
        let mut order: Vec<u32> = match self.walker.own(id, "index") {
            Value::Undefined | Value::Null => {
                (0..(numbers.len() / position.width) as u32).collect()
            }
            index => {
                let list = self
                    .known_numbers(&index)
                    .or_else(|| self.known_numbers(&self.walker.own(index.id()?, "array")))?;
                list.into_iter().map(|it| it as u32).collect()
            }
        };
        order.extend(order.first().copied().filter(|_| owner == "LineLoop"));
        let whole = |corners: usize| order[..order.len() / corners * corners].to_vec();
        Some(match owner {
            "Line" | "LineLoop" => order.windows(2).flatten().copied().collect(),
            "LineSegments" => whole(2),
            "Points" => order,
            _ if mesh.topology == Topology::Lines => (order.as_chunks().0.iter())
                .flat_map(|&[a, b, c]| [a, b, b, c, c, a])
                .collect(),
            _ => whole(3),
        })
    }

    /// The meshes, or the screen if they are one quad or triangle that is there to fill it.
    pub(super) fn filling(&self, mut meshes: Vec<Mesh>, lens: Option<&Lens>) -> Vec<Mesh> {
        let [mesh] = &mut meshes[..] else {
            return meshes;
        };
        let is_projected = self.shader.stages.vertex.as_ref().is_none_or(|it| {
            it.code().contains("projectionMatrix") || it.code().contains("project_vertex")
        });
        let whole = Some([2.0; 2].map(Number::Known)).filter(|_| !is_projected);
        let seen = whole
            .or(lens.and_then(|it| it.extent.clone()))
            .filter(|_| !is_projected || mesh.poses.is_empty());
        let fills = match (&mesh.shape, &mesh.attributes[..], seen) {
            (Shape::Made(_, arguments), [], Some(seen)) => {
                shapes::is_quad(arguments) && arguments[..2] == seen
            }
            (Shape::Listed(indices), [position, rest @ ..], _) if mesh.poses.is_empty() => {
                let numbers = || position.numbers.iter().flatten();
                let is_large = numbers().any(|it| it.abs() == 3.0)
                    && numbers().all(|it| [0.0, 1.0, 3.0].contains(&it.abs()));
                indices.len() == 3 && is_large && rest.iter().all(|it| it.name == "uv")
            }
            _ => false,
        };
        if fills && mesh.reshaping.is_empty() && mesh.topology == Topology::Triangles {
            mesh.shape = Shape::Screen;
        }
        meshes
    }
}
