//! The libraries' constructors, and the fields of what they make.

use super::super::value::{Code, Field, Id, Value};
use super::super::walk::{MOST_ITEMS, Walker};
use super::super::{FRAGMENT, VERTEX};
use super::{nth, size};

/// The fields that a class's arguments go to, with the defaults of those that have one.
const PARAMETERS: &[(&str, &str)] = &[
    ("Uniform", "value"),
    (
        "Mesh Points Line LineSegments LineLoop SkinnedMesh",
        "geometry material",
    ),
    ("InstancedMesh", "geometry material count"),
    ("FullScreenQuad", "material"),
    ("PerspectiveCamera", "fov=50 aspect=1 near=0.1 far=2000"),
    (
        "OrthographicCamera",
        "left=-1 right=1 top=1 bottom=-1 near=0.1 far=2000",
    ),
    (
        "AmbientLight DirectionalLight",
        "color=16777215 intensity=1",
    ),
    ("PointLight", "color=16777215 intensity=1 distance=0 decay"),
    ("Fog", "color=0 near=1 far=1000"),
    ("FogExp2", "color=0 density=0.00025"),
    (
        "BufferAttribute InstancedBufferAttribute Float32BufferAttribute Uint16BufferAttribute Uint32BufferAttribute",
        "array itemSize",
    ),
    ("GPUComputationRenderer", "@width @height"),
    ("Spherical", "radius=1 phi=0 theta=0"),
    ("Vector2", "x=0 y=0"),
    ("Vector3", "x=0 y=0 z=0"),
    ("Euler", "x=0 y=0 z=0 order"),
    ("Vector4 Quaternion", "x=0 y=0 z=0 w=1"),
];

impl Walker<'_> {
    /// A page has one that matters.
    pub fn renderer(&mut self) -> Id {
        self.own(self.window, "@renderer").id().unwrap_or_else(|| {
            let id = self.make("WebGLRenderer");
            self.put(self.window, "@renderer", Value::Object(id));
            id
        })
    }

    /// Sets an object up as one of a class, or gives what stands in its place.
    pub fn library_class(&mut self, class: &str, id: Id, arguments: &[Value]) -> Value {
        let (this, first) = (Value::Object(id), nth(arguments, 0));
        self.objects[id].class = class.into();
        let names = PARAMETERS
            .iter()
            .find(|it| it.0.split(' ').any(|it| it == class));
        for (at, parameter) in names.into_iter().flat_map(|it| it.1.split(' ')).enumerate() {
            let (name, usual) = parameter.split_once('=').unwrap_or((parameter, ""));
            let value = match nth(arguments, at) {
                Value::Undefined => usual.parse::<f64>().map_or(Value::Undefined, Value::from),
                given => given,
            };
            let value = if name == "color" {
                self.new_colour(&[value])
            } else {
                value
            };
            self.put(id, name, value);
        }
        match class {
            "ShaderMaterial" | "RawShaderMaterial" => self.material(id, &first),
            "Effect" => {
                self.material(id, &nth(arguments, 2));
                self.put(id, FRAGMENT, nth(arguments, 1));
                let opacity = self.make_with("Uniform", &[("value", 1.0.into())]);
                let fields = [
                    ("opacity", opacity),
                    ("blendFunction", self.own(id, "blendFunction")),
                ];
                let mode = self.make_with("BlendMode", &fields);
                self.put(id, "blendMode", mode);
            }
            "ShaderPass" => {
                let material = match self.object(&first).is_some_and(|it| it.is_material()) {
                    true => first,
                    false => self.pass_material(&first),
                };
                let uniforms = self.get(&material, "uniforms");
                self.put(id, "uniforms", uniforms);
                self.put(id, "material", material);
            }
            "Color" => self.set_colour(id, arguments),
            "WebGLRenderer" => return Value::Object(self.renderer()),
            "Promise" => self.promise(id, &first),
            "URL" => {
                let name = first.plain().map(|it| {
                    if it.starts_with(['.', '/']) {
                        it
                    } else {
                        format!("./{it}")
                    }
                });
                return name.map_or(Value::Unknown, |it| self.import(&it));
            }
            "Date" => self.put(id, "@time", super::times(self.clock(), 1000.0).into()),
            "Map" => {
                for pair in self.items(&first).unwrap_or_default() {
                    let [key, value] = ["0", "1"].map(|at| self.get(&pair, at));
                    self.at = self.object(&pair).map_or(self.at, |it| it.at);
                    key.plain()
                        .into_iter()
                        .for_each(|key| self.put(id, &key, value.clone()));
                }
            }
            "OrbitControls" | "TrackballControls" | "MapControls" | "ArcballControls" => {
                let target = self.vector(&[0.0; 3].map(Value::from));
                self.put(id, "target", target);
                first
                    .id()
                    .into_iter()
                    .for_each(|camera| self.put(camera, "@controls", this.clone()));
            }
            "DataTexture" => self.data_texture(id, first, [1, 2].map(|at| nth(arguments, at))),
            _ if class.ends_with("Geometry") => {
                let (attributes, arguments) = (
                    self.make_with("Attributes", &[]),
                    self.list(arguments.into()),
                );
                self.put(id, "attributes", attributes);
                self.put(id, "@arguments", arguments);
            }
            _ if class.ends_with("Array") => {
                self.array_of(id, &first, class == "Array");
                self.put(id, "@kind", class.into());
            }
            _ if !self.objects[id].axes().is_empty() && arguments.is_empty() => {
                self.put(id, "@blank", Value::Switch(true));
            }
            _ => {
                // What a loading manager does when all is loaded.
                (class == "LoadingManager").then(|| self.await_event("load", &first));
            }
        }
        Value::Undefined
    }

    fn material(&mut self, id: Id, parameters: &Value) {
        let class = if self.objects[id].is("Effect") {
            "Map"
        } else {
            ""
        };
        self.spread(id, parameters);
        let sites = self.object(parameters).map(|it| it.sites.clone());
        self.objects[id].sites.extend(sites.unwrap_or_default());
        for name in ["uniforms", "defines"] {
            if self.own(id, name).id().is_none() {
                let table = self.make_with(class, &[]);
                self.put(id, name, table);
            }
        }
    }

    fn pass_material(&mut self, shader: &Value) -> Value {
        let id = self.make("ShaderMaterial");
        self.material(id, shader);
        let uniforms = self.clone_uniforms(&self.own(id, "uniforms"));
        self.put(id, "uniforms", uniforms);
        self.put(id, "@is pass", Value::Switch(true));
        Value::Object(id)
    }

    pub(super) fn data_texture(&mut self, id: Id, data: Value, [width, height]: [Value; 2]) {
        let image = self.make_with("", &[("data", data), ("width", width), ("height", height)]);
        self.put(id, "image", image);
    }

    fn array_of(&mut self, id: Id, source: &Value, is_plain: bool) {
        if let Some(other) = self.object(source).filter(|it| it.is("Array")).cloned() {
            self.spend(other.items.len() / 8);
            self.objects[id] = other;
            return;
        }
        let fill = if is_plain {
            Value::Undefined
        } else {
            0.0.into()
        };
        let count = if source.is_nullish() {
            Some(0.0)
        } else {
            source.known()
        };
        let count = count.filter(|it| (0.0..=MOST_ITEMS as f64).contains(it));
        let items = count.map(|it| vec![fill; it as usize]);
        self.spend(items.as_ref().map_or(0, |it| it.len() / 8));
        let array = &mut self.objects[id];
        (array.class, array.is_partial) = ("Array".into(), items.is_none());
        array.items = items.unwrap_or_default();
        self.put(id, "@length", source.number().into());
    }

    /// drei's `shaderMaterial(uniforms, vertex, fragment)`, which gives a class.
    pub(super) fn drei_material(&mut self, arguments: &[Value]) -> Value {
        let (id, uniforms) = (self.make("ShaderMaterial"), self.make(""));
        for mut field in self
            .object(&arguments[0])
            .map_or(Vec::new(), |it| it.entries())
        {
            let (uniform, name) = (
                self.make("Uniform"),
                std::mem::replace(&mut field.name, "value".into()),
            );
            self.put_field(uniform, field);
            self.put(uniforms, &name, Value::Object(uniform));
        }
        self.put(id, "uniforms", Value::Object(uniforms));
        self.put(id, VERTEX, arguments[1].clone());
        self.put(id, FRAGMENT, arguments[2].clone());
        self.put(id, "@forwards", Value::Switch(true));
        self.put(id, "@is template", Value::Switch(true));
        self.callable(Code::Template(id))
    }

    pub fn instantiate(&mut self, template: Id, id: Id, arguments: &[Value]) -> Value {
        let prototype = self.objects[id].prototype;
        self.objects[id] = self.objects[template].clone();
        self.objects[id].prototype = prototype;
        self.objects[id]
            .fields
            .retain(|it| &*it.name != "@is template");
        let uniforms = self.clone_uniforms(&self.own(id, "uniforms"));
        self.put(id, "uniforms", uniforms);
        let defines = self.make_with("", &[]);
        self.put(id, "defines", defines);
        self.assign(&Value::Object(id), &nth(arguments, 0));
        Value::Undefined
    }

    /// As `Object.assign` does.
    pub(super) fn assign(&mut self, target: &Value, source: &Value) {
        for field in self.object(source).map_or(Vec::new(), |it| it.entries()) {
            (self.at, self.doubt) = (field.at, field.doubt);
            self.set(target, &field.name, field.value);
        }
    }

    /// The uniform that a field of one of drei's materials stands for.
    fn forwarded(&self, id: Id, name: &str) -> Option<Id> {
        self.objects[id].field("@forwards")?;
        self.own(self.own(id, "uniforms").id()?, name).id()
    }

    /// A field that no script has written.
    pub fn library_field(&mut self, id: Id, name: &str) -> Value {
        if let Some(uniform) = self.forwarded(id, name) {
            return self.get(&Value::Object(uniform), "value");
        }
        let object = &self.objects[id];
        let class = object.class.clone();
        let made = match (&*class, name) {
            ("Window", _) => return self.library_member("window", name),
            ("Vector2", "width") => return self.own(id, "x"),
            ("Vector2", "height") => return self.own(id, "y"),
            ("Element", "textContent" | "innerHTML" | "innerText" | "text" | "nodeValue") => {
                return self.own(id, "@text");
            }
            ("Element", "firstChild") => return Value::Object(id),
            ("Element", "width") => return size(0),
            ("Element", "height") => return size(1),
            ("Map", "size") => return (object.entries().len() as f64).into(),
            ("Map", _) => return Value::Unknown,
            ("WebGLRenderer", "domElement") => self.make_with("Element", &[]),
            ("WebGLRenderer", "capabilities") => {
                let fields = [
                    ("precision", "highp".into()),
                    ("isWebGL2", Value::Switch(true)),
                ];
                self.make_with("Capabilities", &fields)
            }
            (_, "texture" | "depthTexture") if class.ends_with("RenderTarget") => {
                self.make_with("Drawn", &[])
            }
            ("Model", _) if object.field("@by name").is_some() => {
                return self.part_of_model(id, name);
            }
            (_, "position") if class.ends_with("DirectionalLight") => {
                self.vector(&[0.0, 1.0, 0.0].map(Value::from))
            }
            (_, "up") if object.is_node() => self.vector(&[0.0, 1.0, 0.0].map(Value::from)),
            (_, "position" | "rotation") if object.is_node() => {
                self.vector(&[0.0; 3].map(Value::from))
            }
            (_, "scale") if object.is_node() => self.vector(&[1.0; 3].map(Value::from)),
            (_, "quaternion") if object.is_node() => self.make_with("Quaternion", &[]),
            (_, "target") if class.ends_with("Light") => self.make_with("Object3D", &[]),
            ("Model" | "ModelMaterial", _) => return self.part_of_model(id, name),
            (_, "children") if object.is_node() => return self.list(object.items.clone()),
            (_, "userData") => self.make_with("", &[]),
            _ => {
                let is_plain = !object.axes().is_empty() || class.ends_with("Texture");
                return match name
                    .strip_prefix("is")
                    .filter(|it| it.starts_with(char::is_uppercase))
                {
                    Some(asked) if class.ends_with(asked) || is_plain => {
                        Value::Switch(class.ends_with(asked))
                    }
                    _ => self.member_of_unknown(name),
                };
            }
        };
        self.keep(id, name, made.clone());
        made
    }

    /// Writes a field that the object has had all along.
    pub(super) fn keep(&mut self, id: Id, name: &str, value: Value) {
        let (name, at) = (name.into(), self.objects[id].at);
        let field = Field {
            name,
            value,
            at,
            doubt: None,
        };
        self.objects[id].fields.push(field);
    }

    /// Says whether the library does something else than keep the value.
    pub fn set_library_field(&mut self, id: Id, name: &str, value: &Value) -> bool {
        if let Some(uniform) = self.forwarded(id, name) {
            self.put(uniform, "value", value.clone());
            return true;
        }
        match (&*self.objects[id].class, name) {
            ("", _) => return false,
            ("Vector2", "width") => self.write_axis(id, "x", value.clone()),
            ("Vector2", "height") => self.write_axis(id, "y", value.clone()),
            ("Color", "r" | "g" | "b") => {
                self.make_linear(id);
                self.write_axis(id, name, value.clone());
            }
            _ if self.objects[id].axes().contains(&name) => {
                self.write_axis(id, name, value.clone())
            }
            _ => {
                self.handle(name, value);
                return false;
            }
        }
        true
    }
}
