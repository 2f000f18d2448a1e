//! The methods of the libraries' objects.

use oxc_ast::ast::Expression;
use shadewright_engines::{Operation, Term};

use super::super::value::{Code, Id, Value};
use super::super::walk::{Phase, Walker};
use super::super::{FRAGMENT, VERTEX};
use super::{apply, delta, nth, size, times};
use crate::Number;

/// The starts of the names of methods that change no picture.
const HARMLESS: &str = "dispose update computeBounding computeTangents get is has to traverse \
    remove setUsage addGroup setDrawRange clear then setSize distanceTo dot length equals";

impl Walker<'_> {
    pub fn library_method(&mut self, this: &Value, name: &str, arguments: &[Value]) -> Value {
        let first = nth(arguments, 0);
        let own = match this {
            Value::Text(_) | Value::File(_) | Value::Number(_) => {
                self.of_string(this, name, arguments)
            }
            &Value::Object(id) if self.is_function(this) => match name {
                "bind" => Some(self.callable(Code::Bound(Value::Object(id), first.clone()))),
                "call" => {
                    Some(self.call(this, first.clone(), arguments.get(1..).unwrap_or_default()))
                }
                "apply" => {
                    let all = self
                        .items(&nth(arguments, 1))
                        .unwrap_or(vec![Value::Unknown; 4]);
                    Some(self.call(this, first.clone(), &all))
                }
                _ => None,
            },
            &Value::Object(id) if self.objects[id].is("Array") => {
                self.of_array(id, name, arguments)
            }
            &Value::Object(id) if self.objects[id].is("Map") => self.of_map(id, name, arguments),
            &Value::Object(id) if !self.objects[id].axes().is_empty() => {
                self.of_vector(id, name, arguments)
            }
            &Value::Object(id) => self.of_object(id, name, arguments),
            _ => None,
        };
        if let Some(result) = own.or_else(|| self.of_anything(this, name, arguments)) {
            return result;
        }
        if let Some(id) = this.id()
            && !HARMLESS
                .split_whitespace()
                .any(|start| name.starts_with(start))
        {
            self.objects[id].unfollowed.push((self.at, name.into()));
        }
        // Such a method gives what it changed.
        let is_chained = self.object(this).is_some_and(|it| {
            it.class.ends_with("Geometry") && !name.starts_with("get")
                || ["set", "make", "apply"]
                    .iter()
                    .any(|it| name.starts_with(it))
        });
        if is_chained {
            this.clone()
        } else {
            Value::Unknown
        }
    }

    /// Those whose names say what they do, whatever they are called on.
    fn of_anything(&mut self, this: &Value, name: &str, arguments: &[Value]) -> Option<Value> {
        let (first, second) = (nth(arguments, 0), nth(arguments, 1));
        let is_camera = self
            .object(&second)
            .is_some_and(|it| it.class.ends_with("Camera"));
        Some(match name {
            "then" => {
                let value = self.awaited(this.clone());
                self.call(&first, Value::Undefined, &[value])
            }
            "catch" | "finally" => this.clone(),
            "load" | "loadAsync" => self.load_with(this.id(), arguments),
            "getElapsedTime" | "getElapsed" => self.clock().into(),
            "getDelta" if self.phase == Phase::Frame => delta(),
            "getDelta" => 0.0.into(),
            "getPixelRatio" => 1.0.into(),
            "getSize" | "getDrawingBufferSize" => {
                let target = first
                    .id()
                    .map_or_else(|| self.vector(&[size(0), size(1)]), Value::Object);
                self.library_method(&target, "set", &[size(0), size(1)])
            }
            "getBoundingClientRect" => {
                let zero = Value::from(0.0);
                self.make_with(
                    "Rectangle",
                    &[
                        ("width", size(0)),
                        ("height", size(1)),
                        ("left", zero.clone()),
                        ("top", zero),
                    ],
                )
            }
            "setAnimationLoop" => {
                self.later(
                    Phase::Frame,
                    &first,
                    vec![times(Number::Input(Term::Time), 1000.0).into()],
                );
                Value::Undefined
            }
            "setClearColor" => {
                let (renderer, colour) = (self.renderer(), self.new_colour(&[first]));
                self.put(renderer, "@clear", colour);
                Value::Undefined
            }
            "render" if is_camera => {
                self.renderer();
                first
                    .id()
                    .into_iter()
                    .for_each(|scene| self.put(scene, "@camera", second.clone()));
                Value::Undefined
            }
            "forEach" | "map" | "traverse" if self.is_function(&first) => {
                self.perhaps(|this| {
                    this.call(&first, Value::Undefined, &[Value::Unknown, Value::Unknown])
                });
                Value::Unknown
            }
            _ => return None,
        })
    }

    fn of_object(&mut self, id: Id, name: &str, arguments: &[Value]) -> Option<Value> {
        let (this, first) = (Value::Object(id), nth(arguments, 0));
        let (class, is_node) = (self.objects[id].class.clone(), self.objects[id].is_node());
        match (&*class, name) {
            ("", "hasOwnProperty") => {
                return Some(Value::Switch(
                    self.objects[id].field(&first.plain()?).is_some(),
                ));
            }
            ("", _) => return None,
            ("Window", _) => return Some(self.library_call(name, &Value::Unknown, arguments)),
            ("Response" | "Element", "text" | "html") => return Some(self.own(id, "@text")),
            ("Date", "getTime") => return Some(self.own(id, "@time")),
            (_, "setPath") => self.put(id, "@path", first),
            ("WebGLRenderer", "setSize") => {
                self.put(id, "@width", first);
                self.put(id, "@height", nth(arguments, 1));
            }
            ("BlendMode", "setOpacity") => self.put(self.own(id, "opacity").id()?, "value", first),
            ("BlendMode", "setBlendFunction") => self.put(id, "blendFunction", first),
            ("Effect", "setFragmentShader") => self.put(id, FRAGMENT, first),
            ("Effect", "setVertexShader") => self.put(id, VERTEX, first),
            ("Effect", "setChanged" | "setAttributes") => {}
            (_, "setValues") => self.assign(&this, &first),
            (_, "clone") => {
                let copy = self.copy(id);
                if self.objects[id].is_material() {
                    let uniforms = self.clone_uniforms(&self.own(id, "uniforms"));
                    self.put(copy, "uniforms", uniforms);
                } else if is_node {
                    self.copy_node(copy);
                }
                return Some(Value::Object(copy));
            }
            ("Matrix3" | "Matrix4", "set") => {
                let rows = self.list(arguments.into());
                self.put(id, "@rows", rows);
            }
            ("GPUComputationRenderer", _) => return self.of_computation(id, name, arguments),
            ("Model", "traverse" | "forEach") => {
                let part = self.model_part(id, "Model", None);
                self.call(&first, Value::Undefined, &[Value::Object(part)]);
            }
            ("Model", "getObjectByName") => {
                return Some(Value::Object(self.model_part(
                    id,
                    "Model",
                    Some(&first.plain()?),
                )));
            }
            ("Model", "find") => {
                let name = self.only_string(&first);
                return Some(Value::Object(self.model_part(id, "Model", name.as_deref())));
            }
            (_, "add" | "attach") if is_node => arguments.iter().for_each(|it| self.adopt(id, it)),
            (_, "traverse") if is_node => {
                self.call(&first, Value::Undefined, std::slice::from_ref(&this));
                for child in self.objects[id].items.clone() {
                    self.descend(|walker| walker.library_method(&child, name, arguments));
                }
            }
            (_, "lookAt") if class.ends_with("Camera") => {
                let target = self.components(&first).unwrap_or(arguments.into());
                let position = self.get(&this, "position");
                let steps = target.iter().zip(self.components(&position)?);
                let steps = steps.map(|(to, from)| {
                    apply(Operation::Subtract, [to.number(), from.number()]).into()
                });
                let heading = self.vector(&Vec::from_iter(steps));
                self.put(id, "@heading", heading);
            }
            (_, "rotateX" | "rotateY" | "rotateZ") if is_node => {
                let rotation = self.get(&this, "rotation");
                let axis = name[6..].to_lowercase();
                // It is the same as adding to the angle while the later angles are 0.
                let later = self
                    .components(&rotation)?
                    .into_iter()
                    .skip(usize::from(name.as_bytes()[6] - b'W'));
                later
                    .map(|it| it.known())
                    .all(|it| it == Some(0.0))
                    .then_some(())?;
                let angle = apply(
                    Operation::Add,
                    [self.get(&rotation, &axis).number(), first.number()],
                );
                self.set(&rotation, &axis, angle.into());
            }
            (_, "setAttribute" | "addAttribute") if class.ends_with("Geometry") => {
                let attributes = self.attributes(id);
                self.put(attributes, &first.plain()?, nth(arguments, 1));
            }
            (_, "setIndex") => self.put(id, "index", first),
            (_, "computeVertexNormals" | "toNonIndexed") => {}
            (_, "rotateX" | "rotateY" | "rotateZ" | "translate" | "scale")
                if class.ends_with("Geometry") =>
            {
                let numbers = self.list(arguments.into());
                let step = self.make_with("", &[("method", name.into()), ("numbers", numbers)]);
                self.objects[id].items.push(step);
            }
            _ => return None,
        }
        Some(this)
    }

    pub(super) fn attributes(&mut self, geometry: Id) -> Id {
        self.own(geometry, "attributes").id().unwrap_or_else(|| {
            let id = self.make("Attributes");
            self.keep(geometry, "attributes", Value::Object(id));
            id
        })
    }

    fn copy_node(&mut self, copy: Id) {
        for at in 0..self.objects[copy].fields.len() {
            let field = self.objects[copy].fields[at].clone();
            match (&*field.name, field.value.id()) {
                ("position" | "rotation" | "scale", Some(id)) => {
                    self.objects[copy].fields[at].value = Value::Object(self.copy(id));
                }
                ("material", Some(id)) => self.uses.push((id, copy)),
                _ => {}
            }
        }
    }

    pub(super) fn adopt(&mut self, parent: Id, child: &Value) {
        if let Some(id) = child
            .id()
            .filter(|it| *it != parent && self.objects[*it].is_node())
        {
            self.objects[id].fields.retain(|it| &*it.name != "parent");
            self.keep(id, "parent", Value::Object(parent));
            self.objects[parent].items.push(child.clone());
        }
    }

    /// The name in `child => child.name === "door"`.
    fn only_string(&self, function: &Value) -> Option<String> {
        let Code::Function(function) = &self.object(function)?.code else {
            return None;
        };
        let Expression::BinaryExpression(test) = function.result? else {
            return None;
        };
        [&test.left, &test.right]
            .into_iter()
            .find_map(|it| match it {
                Expression::StringLiteral(name) => Some(name.value.to_string()),
                _ => None,
            })
    }

    fn of_computation(&mut self, id: Id, name: &str, arguments: &[Value]) -> Option<Value> {
        let (first, second) = (nth(arguments, 0), nth(arguments, 1));
        Some(match name {
            "createTexture" => {
                let (texture, sides) = (
                    self.make("DataTexture"),
                    ["@width", "@height"].map(|it| self.own(id, it)),
                );
                let count = times(
                    apply(Operation::Multiply, sides.each_ref().map(Value::number)),
                    4.0,
                );
                let data = self.construct(&Value::library("Float32Array"), &[count.into()]);
                self.data_texture(texture, data, sides);
                Value::Object(texture)
            }
            "addVariable" | "createShaderMaterial" => {
                let is_variable = name == "addVariable";
                let (text, uniforms) = if is_variable {
                    (second, Value::Undefined)
                } else {
                    (first.clone(), second)
                };
                let fields = self.make_with("", &[(FRAGMENT, text), ("uniforms", uniforms)]);
                let material = self.construct(&Value::library("ShaderMaterial"), &[fields]);
                self.put(material.id()?, "@computation", Value::Object(id));
                if !is_variable {
                    return Some(material);
                }
                let fields = [
                    ("name", first),
                    ("material", material.clone()),
                    ("initialValueTexture", nth(arguments, 2)),
                    ("@computation", Value::Object(id)),
                ];
                let variable = self.make_with("Variable", &fields);
                self.put(material.id()?, "@variable", variable.clone());
                self.objects[id].items.push(variable.clone());
                variable
            }
            "setVariableDependencies" => {
                self.put(first.id()?, "dependencies", second);
                Value::Undefined
            }
            "getCurrentRenderTarget" | "getAlternateRenderTarget" => {
                let is_last = Value::Switch(name == "getAlternateRenderTarget");
                let texture =
                    self.make_with("Drawn", &[("@variable", first), ("@is last", is_last)]);
                self.make_with("WebGLRenderTarget", &[("texture", texture)])
            }
            "init" => Value::Null,
            _ => return None,
        })
    }
}
