//! The files that a page loads, and the elements that it looks up.

use std::path::{Path, PathBuf};

use super::super::value::{Id, Value};
use super::super::walk::{Phase, Walker};
use super::nth;
use crate::Kind;

const PICTURES: &str = "png jpg jpeg webp gif bmp tga exr hdr avif svg ktx2 mp4 webm";
const MODELS: &str = "glb gltf obj fbx stl ply";

fn has_extension(name: &str, all: &str) -> bool {
    let own = name
        .split(['?', '#'])
        .next()
        .and_then(|it| it.rsplit('.').next());
    all.split(' ')
        .any(|it| own.is_some_and(|own| own.eq_ignore_ascii_case(it)))
}

impl Walker<'_> {
    /// A function that loads something, or finds it in the page.
    pub(super) fn fetch(&mut self, owner: &str, name: &str, arguments: &[Value]) -> Option<Value> {
        let first = nth(arguments, 0);
        Some(match (owner, name) {
            (_, "useTexture" | "useGLTF" | "loadTexture") => {
                let asset = self.asset(&first, "");
                if name == "useTexture" {
                    self.later(Phase::Start, &nth(arguments, 1), vec![asset.clone()]);
                }
                asset
            }
            (_, "useLoader") => self.asset(&nth(arguments, 1), ""),
            (_, "fetch") => {
                let text = self.asset(&first, "");
                self.make_with("Response", &[("@text", text), ("ok", Value::Switch(true))])
            }
            ("glslify", _) | (_, "glslify" | "readFileSync") => match first.plain() {
                Some(name) if !name.contains(['\n', '{']) => self.import(&name),
                _ => first,
            },
            (_, "getElementById" | "querySelector" | "$") => {
                let wanted = first.plain().unwrap_or_default();
                let text = self.script_element(wanted.rsplit('#').next().unwrap_or_default());
                self.make_with("Element", &[("@text", text)])
            }
            _ => return None,
        })
    }

    fn script_element(&mut self, id: &str) -> Value {
        let find = |this: &Self| this.modules.iter().find_map(|it| it.0.script_element(id));
        if self.modules.iter().all(|it| it.0.page.is_none()) {
            let is_skimming = std::mem::replace(&mut self.is_skimming, true);
            for page in self
                .package
                .pages_around(self.files, self.module().host.path())
            {
                self.load(&page);
            }
            self.is_skimming = is_skimming;
        }
        find(self).map_or(Value::Unknown, Value::from)
    }

    /// `loader.load(name, then)`.
    pub(super) fn load_with(&mut self, loader: Option<Id>, arguments: &[Value]) -> Value {
        let folder = loader
            .and_then(|it| self.own(it, "@path").plain())
            .unwrap_or_default();
        let mut asset = self.asset(&nth(arguments, 0), &folder);
        if let Some(faces) = self.items(&asset) {
            let names = faces.iter().map(|it| self.get(it, "@file")).collect();
            let (faces, srgb) = (self.list(names), Value::library("SRGBColorSpace"));
            asset = self.make_with("Texture", &[("@faces", faces), ("colorSpace", srgb)]);
        }
        self.later(Phase::Start, &nth(arguments, 1), vec![asset.clone()]);
        asset
    }

    /// What loading a name gives, or each of a list or a table of them.
    fn asset(&mut self, name: &Value, folder: &str) -> Value {
        if let Some(id) = name.id().map(|it| self.copy(it)) {
            for (at, item) in self.objects[id].items.clone().iter().enumerate() {
                self.objects[id].items[at] = self.descend(|this| this.asset(item, folder));
            }
            for (at, field) in self.objects[id].fields.clone().iter().enumerate() {
                self.objects[id].fields[at].value =
                    self.descend(|this| this.asset(&field.value, folder));
            }
            return Value::Object(id);
        }
        let (spelled, file) = match (name, name.plain()) {
            (Value::File(path), _) => (path.to_string_lossy().into_owned(), name.clone()),
            (_, Some(name)) => (name.clone(), format!("{folder}{name}").as_str().into()),
            _ => return Value::Unknown,
        };
        let is_shader = Kind::of(Path::new(&spelled)).is_shader() || has_extension(&spelled, "txt");
        match () {
            _ if has_extension(&spelled, MODELS) => self.make_with("Model", &[("@file", file)]),
            _ if has_extension(&spelled, PICTURES) || spelled.contains(':') && !is_shader => {
                self.make_with("Texture", &[("@file", file)])
            }
            _ if is_shader => {
                let path = self.path_of(&file, self.scopes[self.scope].module);
                path.map_or(Value::Unknown, |it| Value::File(it.into()))
            }
            _ => Value::Unknown,
        }
    }

    /// The file that a script's name for it means. `None` is one on the web.
    pub fn path_of(&self, name: &Value, module: usize) -> Option<PathBuf> {
        let Value::File(path) = name else {
            let pages = self.modules.iter().filter(|it| it.0.page.is_some());
            let users = pages
                .chain([&self.modules[module]])
                .map(|it| it.0.host.path());
            return self
                .package
                .asset(self.files, &Vec::from_iter(users), &name.plain()?);
        };
        Some(path.to_path_buf())
    }

    /// A model's insides are not read here, so each part stands for all that is asked of it.
    pub(super) fn part_of_model(&mut self, id: Id, name: &str) -> Value {
        let is_material = self.objects[id].is("ModelMaterial");
        let is_table = self.objects[id].field("@by name").is_some();
        let class = match name {
            _ if is_table => "Model",
            "isMesh" | "isObject3D" => return Value::Switch(true),
            "geometry" => "ModelGeometry",
            "material" | "materials" => "ModelMaterial",
            _ if is_material && (name == "map" || name.ends_with("Map")) => "Texture",
            _ if is_material && self.objects[id].field("@all").is_some() => "ModelMaterial",
            _ if is_material => return Value::Unknown,
            "scene" | "scenes" | "children" | "nodes" => "Model",
            _ if name.parse::<usize>().is_ok() => "Model",
            _ => return Value::Unknown,
        };
        let part = self.model_part(id, class, is_table.then_some(name));
        match name {
            "nodes" => self.put(part, "@by name", Value::Switch(true)),
            "materials" => self.put(part, "@all", Value::Switch(true)),
            _ if class == "Texture" => self.put(part, "@map", name.into()),
            _ => {}
        }
        self.keep(id, name, Value::Object(part));
        Value::Object(part)
    }

    pub(super) fn model_part(&mut self, whole: Id, class: &str, node: Option<&str>) -> Id {
        let id = self.make(class);
        self.objects[id].at = self.objects[whole].at;
        self.put(id, "@file", self.own(whole, "@file"));
        self.put(
            id,
            "@node",
            node.map_or(self.own(whole, "@node"), Value::from),
        );
        if class == "Model" {
            self.put(id, "parent", Value::Object(whole));
        }
        id
    }
}
