//! React's hooks, and the objects that react-three-fiber makes of JSX.

use oxc_ast::ast::{
    JSXAttributeItem, JSXAttributeValue, JSXChild, JSXElement, JSXElementName, JSXOpeningElement,
};
use shadewright_engines::{Condition, Operation, Term};

use super::super::value::{Code, Id, Value};
use super::super::walk::{Phase, Walker};
use super::{apply, delta, mathematics, nth, size, times};
use crate::Number;

/// drei's meshes of one shape.
const SHAPES: &str = "Plane Box Sphere Circle Cone Cylinder Ring Torus TorusKnot Icosahedron \
    Octahedron Tetrahedron Dodecahedron";

fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

impl<'a> Walker<'a> {
    pub(super) fn hook(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        let first = nth(arguments, 0);
        Some(match name {
            "useMemo" => self.call(&first, Value::Undefined, &[]),
            "useCallback" | "memo" | "forwardRef" => first,
            "useRef" | "createRef" => self.make_with("", &[("current", first)]),
            "useState" => {
                let value = if self.is_function(&first) {
                    self.call(&first, Value::Undefined, &[])
                } else {
                    first
                };
                self.list(vec![value, Value::Unknown])
            }
            "useEffect" | "useLayoutEffect" => {
                self.later(Phase::Start, &first, Vec::new());
                Value::Undefined
            }
            "useFrame" => {
                let state = Value::Object(self.canvas());
                self.later(Phase::Frame, &first, vec![state, delta()]);
                Value::Undefined
            }
            "useThree" => {
                let state = Value::Object(self.canvas());
                if arguments.is_empty() {
                    state
                } else {
                    self.call(&first, Value::Undefined, &[state])
                }
            }
            "extend" => {
                for field in self.object(&first)?.entries() {
                    self.put(self.window, &format!("@tag {}", field.name), field.value);
                }
                first
            }
            // Leva's controls start at their values.
            "useControls" => {
                let (id, schema) = (
                    self.make(""),
                    arguments.iter().find(|it| it.id().is_some())?,
                );
                for mut field in self.object(schema)?.entries() {
                    let inner = self.object(&field.value).and_then(|it| it.field("value"));
                    field.value = inner.map_or(field.value.clone(), |it| it.value.clone());
                    self.put_field(id, field);
                }
                self.objects[id].is_partial = true;
                Value::Object(id)
            }
            _ => return None,
        })
    }

    /// The state of the page's `<Canvas>`.
    fn canvas(&mut self) -> Id {
        if let Some(id) = self.own(self.window, "@canvas").id() {
            return id;
        }
        let camera = self.construct(
            &Value::library("PerspectiveCamera"),
            &[75.0.into(), Value::Unknown, 0.1.into(), 1000.0.into()],
        );
        let position = self.get(&camera, "position");
        self.set(&position, "z", 5.0.into());
        let pointer = [0, 1].map(|axis| {
            let share = Term::Pointer(axis).y_up(axis) / (Term::Size(axis) / Term::Number(2.0));
            Number::Input(Condition::PointerPlaced.select(share - Term::Number(1.0), 0.0)).into()
        });
        let pointer = self.vector(&pointer);
        let fields = [
            ("camera", camera),
            ("clock", self.make_with("Clock", &[])),
            ("gl", Value::Unknown),
            ("scene", self.make_with("Scene", &[])),
            (
                "size",
                self.make_with("Rectangle", &[("width", size(0)), ("height", size(1))]),
            ),
            ("pointer", pointer.clone()),
            ("mouse", pointer),
        ];
        let id = self.make_with("Canvas", &fields).id().unwrap_or_default();
        self.keep(self.window, "@canvas", Value::Object(id));
        self.measure_viewport(id);
        id
    }

    /// How much the camera sees at the origin.
    fn measure_viewport(&mut self, canvas: Id) {
        let camera = self.own(canvas, "camera");
        let position = self.get(&camera, "position");
        let distance = self.library_method(&position, "length", &[]).number();
        let half = times(self.get(&camera, "fov").number(), 0.5_f64.to_radians());
        let height = times(
            apply(Operation::Multiply, [mathematics("tan", &[half]), distance]),
            2.0,
        );
        let aspect = apply(Operation::Divide, [size(0).number(), size(1).number()]);
        let width = apply(Operation::Multiply, [height.clone(), aspect.clone()]);
        let fields = [
            ("width", width.into()),
            ("height", height.into()),
            ("aspect", aspect.into()),
            ("dpr", 1.0.into()),
        ];
        let viewport = self.make_with("Rectangle", &fields);
        self.put(canvas, "viewport", viewport);
    }

    pub fn children(&mut self, all: &'a [JSXChild<'a>]) -> Value {
        let values = all.iter().map(|child| {
            self.descend(|this| match child {
                JSXChild::Element(element) => this.element(element),
                JSXChild::Fragment(fragment) => this.children(&fragment.children),
                JSXChild::ExpressionContainer(braces) => (braces.expression.as_expression())
                    .map_or(Value::Unknown, |it| this.evaluate(it)),
                _ => Value::Unknown,
            })
        });
        let values = values.filter(|it| it.id().is_some()).collect();
        self.list(values)
    }

    fn properties(&mut self, tag: &'a JSXOpeningElement<'a>) -> Id {
        let id = self.make("");
        for item in &tag.attributes {
            self.doubt = None;
            let own = match item {
                JSXAttributeItem::Attribute(own) => own,
                JSXAttributeItem::SpreadAttribute(spread) => {
                    let from = self.evaluate(&spread.argument);
                    self.spread(id, &from);
                    continue;
                }
            };
            let value = match &own.value {
                None => Value::Switch(true),
                Some(JSXAttributeValue::StringLiteral(it)) => {
                    self.module().string(it.span, &it.value).into()
                }
                Some(JSXAttributeValue::ExpressionContainer(braces)) => {
                    (braces.expression.as_expression())
                        .map_or(Value::Unknown, |it| self.evaluate(it))
                }
                Some(_) => Value::Unknown,
            };
            self.at = self.here(own.span);
            self.put(id, &own.name.get_identifier().name, value);
        }
        id
    }

    /// What a tag stands for, and its name if that is a library's.
    fn tag(&mut self, name: &'a JSXElementName<'a>) -> Value {
        match name {
            JSXElementName::IdentifierReference(name) => self.variable(name),
            JSXElementName::Identifier(name) => {
                let name = capitalised(&name.name);
                let own = self.module().semantic.scoping().get_root_binding(&name);
                let known = self.objects[self.window].field(&format!("@tag {name}"));
                // `extend` may be called later, or in a script that was not come to.
                let class = known.map(|it| it.value.clone()).or_else(|| {
                    Some(self.declared(own.filter(|_| name.ends_with("Material"))?))
                        .filter(|it| self.is_class(it))
                });
                class.unwrap_or_else(|| Value::library(&format!("THREE.{name}")))
            }
            _ => Value::library("Group"),
        }
    }

    fn is_class(&self, value: &Value) -> bool {
        self.object(value)
            .is_some_and(|it| matches!(it.code, Code::Class(..) | Code::Template(_)))
    }

    pub fn element(&mut self, element: &'a JSXElement<'a>) -> Value {
        let (tag, at) = (
            self.tag(&element.opening_element.name),
            self.here(element.span),
        );
        self.at = at;
        let own = self.properties(&element.opening_element);
        if self.is_function(&tag) && !self.is_class(&tag) {
            let children = self.children(&element.children);
            self.put(own, "children", children);
            let reference = self.own(own, "ref");
            return self.call(&tag, Value::Undefined, &[Value::Object(own), reference]);
        }
        self.at = at;
        let object = self.object_of_tag(&tag, own);
        if tag.constant() != Some("Canvas") {
            self.apply_properties(&object, own);
        }
        let children = self.children(&element.children);
        if let Some(id) = object.id() {
            self.attach(id, &children);
            self.attach(id, &self.own(own, "children"));
        }
        // A component of React's own.
        match self
            .object(&object)
            .and_then(|it| it.prototype)
            .and_then(|it| self.find(it, "render"))
        {
            Some(render)
                if self
                    .object(&object)
                    .is_some_and(|it| it.class.ends_with("Component")) =>
            {
                self.set(&object, "props", Value::Object(own));
                self.call(&render, object, &[])
            }
            _ => object,
        }
    }

    fn object_of_tag(&mut self, tag: &Value, own: Id) -> Value {
        let arguments = match self.own(own, "args") {
            Value::Undefined => Vec::new(),
            given => self.items(&given).unwrap_or_default(),
        };
        let name = tag.constant().unwrap_or_default();
        let is_on = |this: &Self, name| this.own(own, name).truth() == Some(true);
        let make = |this: &mut Self, class: &str, arguments: &[Value]| {
            this.construct(&Value::library(class), arguments)
        };
        match name {
            "Primitive" => self.own(own, "object"),
            "Canvas" => {
                let (canvas, renderer) = (self.canvas(), Value::Object(self.renderer()));
                let curve = if is_on(self, "flat") {
                    "NoToneMapping"
                } else {
                    "ACESFilmicToneMapping"
                };
                self.set(&renderer, "toneMapping", Value::library(curve));
                if is_on(self, "linear") {
                    self.set(
                        &renderer,
                        "outputColorSpace",
                        Value::library("LinearSRGBColorSpace"),
                    );
                }
                self.assign(&renderer, &self.own(own, "gl"));
                self.put(canvas, "gl", renderer);
                let [camera, scene] = ["camera", "scene"].map(|it| self.own(canvas, it));
                if let Some(settings) = self.own(own, "camera").id() {
                    self.apply_properties(&camera, settings);
                }
                if is_on(self, "orthographic") {
                    camera.id().into_iter().for_each(|it| self.see_pixels(it));
                }
                self.library_method(&camera, "lookAt", &[0.0; 3].map(Value::from));
                self.measure_viewport(canvas);
                self.set(&scene, "@camera", camera);
                scene
            }
            "OrbitControls" | "CameraControls" => {
                let canvas = self.canvas();
                make(self, "OrbitControls", &[self.own(canvas, "camera")])
            }
            "PerspectiveCamera" | "OrthographicCamera" if is_on(self, "makeDefault") => {
                let (canvas, camera) = (self.canvas(), make(self, name, &arguments));
                if name == "OrthographicCamera" && arguments.is_empty() {
                    camera.id().into_iter().for_each(|it| self.see_pixels(it));
                }
                self.put(canvas, "camera", camera.clone());
                self.set(&self.own(canvas, "scene"), "@camera", camera.clone());
                camera
            }
            "ScreenQuad" => make(self, "FullScreenQuad", &[]),
            _ if SHAPES.split_whitespace().any(|it| it == name) => {
                let geometry = make(self, &format!("{name}Geometry"), &arguments);
                make(self, "Mesh", &[geometry])
            }
            "" if tag.id().is_none() => make(self, "Group", &[]),
            _ => {
                let made = self.construct(tag, &arguments);
                let is_threes = matches!(tag, Value::Library(path) if path.starts_with("THREE."));
                // Any other component of a package's is taken to hold its children as they are.
                if let Some(id) = made
                    .id()
                    .filter(|_| !is_threes && tag.id().is_none() && !name.ends_with("Material"))
                    && !self.objects[id].is_node()
                {
                    self.objects[id].class = "Group".into();
                }
                made
            }
        }
    }

    /// Makes a camera one with no perspective, whose units are pixels.
    fn see_pixels(&mut self, camera: Id) {
        self.objects[camera].class = "OrthographicCamera".into();
        for (side, axis, share) in [
            ("left", 0, -0.5),
            ("right", 0, 0.5),
            ("top", 1, 0.5),
            ("bottom", 1, -0.5),
        ] {
            self.put(camera, side, times(size(axis).number(), share).into());
        }
    }

    fn apply_properties(&mut self, object: &Value, own: Id) {
        for field in self.objects[own].entries() {
            (self.at, self.doubt) = (field.at, field.doubt);
            match &*field.name {
                _ if matches!(field.value, Value::Undefined) => {}
                "args" | "children" | "key" | "object" => {}
                "ref" if self.is_function(&field.value) => {
                    self.call(&field.value, Value::Undefined, std::slice::from_ref(object));
                }
                "ref" => self.set(&field.value, "current", object.clone()),
                "attach" => self.set(object, "@attach", field.value),
                path => self.apply_property(object, path, field.value),
            }
        }
    }

    /// `uniforms-glow-value={2}` reaches into the object, and a vector or a colour is set in place.
    fn apply_property(&mut self, object: &Value, path: &str, value: Value) {
        let (owners, name) = path.rsplit_once('-').unwrap_or(("", path));
        let at = self.at;
        let mut owner = object.clone();
        for name in owners.split('-').filter(|it| !it.is_empty()) {
            if self.get(&owner, name).is_nullish() {
                let part = self.make_with("", &[]);
                self.set(&owner, name, part);
            }
            owner = self.get(&owner, name);
        }
        let old = self.get(&owner, name);
        self.at = at;
        match old.id().filter(|it| !self.objects[*it].axes().is_empty()) {
            Some(id) if self.objects[id].is("Color") => self.set_colour(id, &[value]),
            Some(id) => {
                let numbers = self.spread_items(&value).unwrap_or(vec![value; 4]);
                self.write_axes(id, &numbers);
            }
            None => self.set(&owner, name, value),
        }
    }

    fn attach(&mut self, parent: Id, child: &Value) {
        let Some(object) = self.object(child) else {
            return;
        };
        if object.is("Array") {
            for item in object.items.clone() {
                self.descend(|this| this.attach(parent, &item));
            }
            return;
        }
        let said = object.field("@attach").and_then(|it| it.value.plain());
        let path = match said.as_deref() {
            Some(path) => path,
            None if object.class.ends_with("Material") => "material",
            None if object.class.ends_with("Geometry") => "geometry",
            None => return self.adopt(parent, child),
        };
        self.at = object.at;
        self.apply_property(&Value::Object(parent), path, child.clone());
    }
}
