//! How a target gives a shader its inputs.

use shadewright_scene::model::Part;

/// What a uniform that the port adds is set to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum HostValue {
    Formula(Vec<Part>),
    /// One element of what the source's array of that name is set to.
    Element(String, usize),
    /// The draw's tint.
    Tint,
    /// The size of what a sampler reads; `None` is the picture that is drawn.
    TextureSize(Option<String>),
}

/// Where an input's value comes from.
pub(crate) enum Source {
    /// The engine declares it.
    Given,
    /// The shader declares it, with this qualifier.
    Declared(&'static str),
    /// It is a uniform that the host code sets. Its name is the first free one of several.
    Host(HostValue),
    /// Its "name" is an expression.
    Formula,
}

/// How a target gives a shader an input.
pub(crate) struct InputBinding {
    pub name: &'static str,
    pub source: Source,
    /// How many lanes it has, if not as many as the input.
    pub width: Option<u8>,
    /// Names for the entry point's parameter that also holds it.
    pub parameter: Option<&'static str>,
    /// Whether it is declared even where nothing reads it.
    pub is_usual: bool,
    /// Its place among the declarations.
    pub order: u8,
}

impl InputBinding {
    pub fn new(name: &'static str, source: Source) -> Self {
        Self {
            name,
            source,
            width: None,
            parameter: None,
            is_usual: false,
            order: 0,
        }
    }

    pub fn given(name: &'static str) -> Self {
        Self::new(name, Source::Given)
    }

    pub fn declared(qualifier: &'static str, name: &'static str) -> Self {
        Self::new(name, Source::Declared(qualifier))
    }

    /// A uniform that is set to one of the scene's names.
    pub fn hosted(names: &'static str, value: &str, width: usize) -> Self {
        Self::new(
            names,
            Source::Host(HostValue::Formula(vec![Part::Glsl(value.into(), width)])),
        )
    }

    pub fn wide(self, width: u8) -> Self {
        Self {
            width: Some(width),
            ..self
        }
    }

    pub fn parameter(self, names: &'static str) -> Self {
        Self {
            parameter: Some(names),
            ..self
        }
    }

    pub fn usual(self, order: u8) -> Self {
        Self {
            is_usual: true,
            order,
            ..self
        }
    }
}
