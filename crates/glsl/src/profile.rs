//! Which language to read, and how strictly.

use std::fmt;

use shadewright_source::Code;

use crate::grammar::Grammar;

/// A stage of the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// Runs for each vertex.
    Vertex,
    /// Runs for each pixel.
    Fragment,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Vertex => "vertex",
            Self::Fragment => "fragment",
        })
    }
}

/// A version of GLSL, by the number in its `#version` line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Version {
    /// GLSL ES: 100 or 300.
    Es(u16),
    /// Desktop GLSL: 110 to 330.
    Desktop(u16),
}

impl Version {
    /// The value of `__VERSION__`.
    pub fn number(self) -> u16 {
        let (Self::Es(number) | Self::Desktop(number)) = self;
        number
    }

    /// Whether it is GLSL ES.
    pub fn is_es(self) -> bool {
        matches!(self, Self::Es(_))
    }

    /// Whether it has `in` and `out` variables, `uint`, `switch` and `texture()`.
    pub fn is_modern(self) -> bool {
        Since::MODERN.holds(self)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let family = if self.is_es() { "GLSL ES" } else { "GLSL" };
        write!(
            f,
            "{family} {}.{:02}",
            self.number() / 100,
            self.number() % 100
        )
    }
}

/// The rules of one compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Profile {
    /// The version, unless the user's text has a `#version` line.
    pub version: Version,
    /// Applies the version's rules to the letter. Otherwise whatever any version or a common
    /// driver accepts is accepted, and the version only sets `__VERSION__` and `GL_ES`.
    pub strict: bool,
    /// Adds WebGL's rules to a strict profile: in version 1, simple loops and constant indices.
    pub webgl: bool,
    /// Whether that is WebGL 2, which takes version 1 without any of its extensions.
    pub webgl2: bool,
    /// Adds what glslang or Mesa refuses, though some desktop drivers take it.
    pub mesa: bool,
    /// Whether a text that is written in an older version is compiled as this one.
    pub is_upgraded: bool,
    /// Whether `gl_TexCoord`, `gl_Vertex`, `gl_ModelViewMatrix` and the like exist.
    pub legacy_builtins: bool,
    /// The tables of an engine's own language; `None` for GLSL itself.
    pub grammar: Option<&'static Grammar>,
    /// What the version's rules forbid, but the engine lets pass or never hands to a driver.
    pub excused: &'static [Code],
    /// The directives that a tool takes out before any compiler sees the text.
    pub tools_directives: &'static [&'static str],
}

impl Profile {
    /// The profile for rendering.
    pub const fn lenient(version: Version) -> Self {
        Self {
            version,
            strict: false,
            webgl: false,
            webgl2: false,
            mesa: false,
            is_upgraded: false,
            legacy_builtins: true,
            grammar: None,
            excused: &[],
            tools_directives: &[],
        }
    }

    /// The profile for checking.
    pub const fn strict(version: Version) -> Self {
        Self {
            strict: true,
            ..Self::lenient(version)
        }
    }
}

/// The first version of GLSL ES, and of desktop GLSL, that has some feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Since {
    es: u16,
    desktop: u16,
}

impl Since {
    pub const ALWAYS: Self = Self::both(100, 110);
    pub const MODERN: Self = Self::both(300, 130);
    pub const NEVER: Self = Self::both(u16::MAX, u16::MAX);

    pub const fn both(es: u16, desktop: u16) -> Self {
        Self { es, desktop }
    }

    pub const fn es(es: u16) -> Self {
        Self { es, ..Self::NEVER }
    }

    pub const fn desktop(desktop: u16) -> Self {
        Self {
            desktop,
            ..Self::NEVER
        }
    }

    /// The first version with the feature in the same family as `version`.
    pub fn first(self, version: Version) -> Option<Version> {
        let first = if version.is_es() {
            Version::Es(self.es)
        } else {
            Version::Desktop(self.desktop)
        };
        (first.number() != u16::MAX).then_some(first)
    }

    pub fn holds(self, version: Version) -> bool {
        version.number()
            >= if version.is_es() {
                self.es
            } else {
                self.desktop
            }
    }
}
