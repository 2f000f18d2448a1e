//! What a script's expressions stand for.

use std::path::Path;
use std::rc::Rc;

use oxc_ast::ast::{Class, Expression, FormalParameters, FunctionBody};

use crate::Number;
use crate::reader::text::Text;

/// An object's index.
pub(super) type Id = usize;

/// A byte of one of the modules that have been read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct At {
    pub module: usize,
    pub offset: u32,
}

/// What an expression gives.
#[derive(Clone, Default)]
pub(super) enum Value {
    /// It cannot be known without running the script.
    #[default]
    Unknown,
    Undefined,
    Null,
    Switch(bool),
    /// Never [`Number::Unknown`].
    Number(Number),
    Text(Rc<Text>),
    /// An imported file that is no script.
    File(Rc<Path>),
    /// All that a script exports.
    Exports(Rc<Path>),
    /// Something of a package's or the browser's, by its name after its owner's: `Math.PI`.
    Library(Rc<str>),
    Object(Id),
}

/// A variable, or a field of an object.
#[derive(Clone)]
pub(super) struct Field {
    pub name: Rc<str>,
    pub value: Value,
    pub at: At,
    /// Where the running page may make it something else.
    pub doubt: Option<At>,
}

/// Fields whose names start with `@` hold what a library's object keeps to itself.
#[derive(Clone)]
pub(super) struct Object<'a> {
    /// The library's class that it is or extends. Empty for a script's own.
    pub class: Rc<str>,
    pub at: At,
    pub fields: Vec<Field>,
    /// An array's items, or a mesh's children.
    pub items: Vec<Value>,
    /// Whether it may have fields or items that were not seen.
    pub is_partial: bool,
    /// How many items there are up to the last that was written.
    pub written: usize,
    /// Where the running page may make an item something else.
    pub doubt: Option<At>,
    pub prototype: Option<Id>,
    /// By name, and whether each is a setter.
    pub accessors: Vec<(Rc<str>, bool, Value)>,
    pub code: Code<'a>,
    /// Each place that gave it a stage.
    pub sites: Vec<At>,
    /// The library's methods that were called on it, and whose effect is not known.
    pub unfollowed: Vec<(At, Rc<str>)>,
}

/// What calling an object does.
#[derive(Clone, Default)]
pub(super) enum Code<'a> {
    #[default]
    None,
    Function(Function<'a>),
    /// With the scope around it, and what it extends.
    Class(&'a Class<'a>, usize, Value),
    /// A function, and its `this`.
    Bound(Value, Value),
    /// drei's class for materials like this one.
    Template(Id),
    /// It keeps that promise.
    Resolve(Id),
}

#[derive(Clone, Copy)]
pub(super) struct Function<'a> {
    pub parameters: &'a FormalParameters<'a>,
    pub body: &'a FunctionBody<'a>,
    /// The whole body of a short arrow function.
    pub result: Option<&'a Expression<'a>>,
    pub is_arrow: bool,
    pub scope: usize,
    /// The class that it is a method of.
    pub home: Option<Id>,
}

impl Object<'_> {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| &*field.name == name)
    }

    /// Its fields that a script can see.
    pub fn entries(&self) -> Vec<Field> {
        let seen = self.fields.iter().filter(|it| !it.name.starts_with('@'));
        seen.cloned().collect()
    }

    pub fn is(&self, class: &str) -> bool {
        &*self.class == class
    }

    /// Whether it is drawn with stages of the script's.
    pub fn is_material(&self) -> bool {
        self.is("ShaderMaterial") || self.is("RawShaderMaterial") || self.is("Effect")
    }

    /// Whether it is drawn with a material.
    pub fn is_mesh(&self) -> bool {
        let others = ["Points", "Line", "LineSegments", "LineLoop", "Model"];
        self.class.ends_with("Mesh") || others.contains(&&*self.class)
    }

    /// Whether it has a place in a scene.
    pub fn is_node(&self) -> bool {
        let ends = ["Camera", "Light", "Scene", "Group", "Object3D"];
        self.is_mesh() || ends.iter().any(|end| self.class.ends_with(end))
    }

    /// The names of its numbers, if it is a vector or a colour.
    pub fn axes(&self) -> &'static [&'static str] {
        match &*self.class {
            "Vector2" => &["x", "y"],
            "Vector3" | "Euler" => &["x", "y", "z"],
            "Vector4" | "Quaternion" => &["x", "y", "z", "w"],
            "Color" => &["r", "g", "b"],
            _ => &[],
        }
    }
}

impl Value {
    pub fn library(name: &str) -> Self {
        Self::Library(name.into())
    }

    pub fn id(&self) -> Option<Id> {
        match self {
            Self::Object(id) => Some(*id),
            _ => None,
        }
    }

    pub fn number(&self) -> Number {
        match self {
            Self::Number(number) => number.clone(),
            Self::Switch(on) => Number::Known(f64::from(*on)),
            Self::Null => Number::Known(0.0),
            Self::Text(text) => (text.plain().and_then(|it| it.trim().parse().ok()))
                .filter(|it: &f64| it.is_finite())
                .map_or(Number::Unknown, Number::Known),
            _ => Number::Unknown,
        }
    }

    pub fn known(&self) -> Option<f64> {
        self.number().known()
    }

    /// A string's or a constant's text.
    pub fn plain(&self) -> Option<String> {
        match self {
            Self::Text(text) => text.plain(),
            Self::Number(number) => Some(number.known()?.to_string()),
            Self::Switch(on) => Some(on.to_string()),
            _ => None,
        }
    }

    /// A library's constant, without its owner.
    pub fn constant(&self) -> Option<&str> {
        match self {
            Self::Library(name) => name.rsplit('.').next(),
            _ => None,
        }
    }

    pub fn is_nullish(&self) -> bool {
        matches!(self, Self::Undefined | Self::Null)
    }

    /// Whether nothing at all is known of it.
    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown)
    }

    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Undefined | Self::Null => Some(false),
            Self::Switch(on) => Some(*on),
            Self::Number(number) => Some(number.known()? != 0.0),
            Self::Text(text) if text.pieces.iter().any(|it| !it.text.is_empty()) => Some(true),
            Self::Text(text) => (!text.has_gap).then_some(false),
            Self::File(_) | Self::Exports(_) | Self::Object(_) => Some(true),
            Self::Unknown | Self::Library(_) => None,
        }
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        match number {
            Number::Unknown => Self::Unknown,
            number => Self::Number(number),
        }
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        match number.is_finite() {
            true => Self::Number(Number::Known(number + 0.0)),
            false => Self::Unknown,
        }
    }
}

impl From<Text> for Value {
    fn from(text: Text) -> Self {
        Self::Text(text.into())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Text::computed(text.into()).into()
    }
}
