//! The kinds of device that a game ships on, and how an engine compiles a shader for each.

use std::fmt;
use std::str::FromStr;

use shadewright_glsl::{Profile, Stage, Version};
use shadewright_source::facts::Extension;

use crate::dialect::Unit;
use crate::{Engine, Stages};

/// A kind of device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Platform {
    /// What the engine runs on a PC, be that OpenGL, Direct3D or a browser.
    #[default]
    Desktop,
    /// OpenGL ES 2.
    Gles2,
    /// OpenGL ES 3.
    Gles3,
    /// WebGL 1.
    WebGl1,
    /// WebGL 2.
    WebGl2,
    /// A phone, whose `mediump` has 16 bits.
    Mobile,
}

impl Platform {
    /// Every platform.
    pub const ALL: [Self; 6] = [
        Self::Desktop,
        Self::Gles2,
        Self::Gles3,
        Self::WebGl1,
        Self::WebGl2,
        Self::Mobile,
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["desktop", "gles2", "gles3", "webgl1", "webgl2", "mobile"][self as usize]
    }

    /// Whether it can compile that version of GLSL.
    #[doc(hidden)]
    pub fn has(self, version: Version) -> bool {
        match self {
            Self::Desktop => true,
            Self::Gles2 | Self::WebGl1 => version == Version::Es(100),
            Self::WebGl2 => matches!(version, Version::Es(..=300)),
            Self::Gles3 | Self::Mobile => version.is_es(),
        }
    }

    /// How its shaders are lowered.
    #[doc(hidden)]
    pub fn lowering(self) -> shadewright_ir::Options {
        shadewright_ir::Options {
            half: self == Self::Mobile,
            ..Default::default()
        }
    }

    /// The least that its specification promises. A desktop has more than any of the others.
    #[doc(hidden)]
    pub fn limits(self) -> Option<Limits> {
        (self != Self::Desktop).then(|| match self.has(Version::Es(300)) {
            true => Limits {
                uniforms: [256, 224],
                samplers: [16, 16],
                varyings: 15,
                attributes: 16,
            },
            false => Limits {
                uniforms: [128, 16],
                samplers: [0, 8],
                varyings: 8,
                attributes: 8,
            },
        })
    }

    /// The newest GLSL ES that it has and this program reads.
    pub(crate) fn newest_es(self) -> Version {
        Version::Es(if self.has(Version::Es(300)) { 300 } else { 100 })
    }

    pub(crate) fn is_web(self) -> bool {
        matches!(self, Self::WebGl1 | Self::WebGl2)
    }
}

/// What a device has room for. A pair is for the vertex stage, and then the fragment stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Vectors of four numbers, outside blocks.
    pub uniforms: [u32; 2],
    /// Textures.
    pub samplers: [u32; 2],
    /// Vectors of four numbers.
    pub varyings: u32,
    /// Vectors, of any length.
    pub attributes: u32,
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Platform {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL
            .into_iter()
            .find(|platform| platform.name().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            format!("there is no target `{text}`; the targets are {names}")
        })
    }
}

/// One way in which an engine compiles a shader. Several platforms may share it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Build {
    /// The language, unless the text names its own.
    pub version: Version,
    /// Whether WebGL's rules apply too.
    pub webgl: bool,
    /// Whether that is WebGL 2.
    pub webgl2: bool,
    /// Whether it is the engine's build for PCs, which may have macros and extensions of its own.
    pub desktop: bool,
}

impl Build {
    /// GLSL ES on that platform.
    pub(crate) fn es(version: Version, platform: Platform) -> Self {
        Self {
            version,
            webgl: platform.is_web(),
            webgl2: platform == Platform::WebGl2,
            desktop: false,
        }
    }

    pub(crate) fn profile(self, usual: Profile, strict: bool) -> Profile {
        let mut profile = usual;
        (profile.version, profile.strict, profile.webgl) = (self.version, strict, self.webgl);
        profile.webgl2 = self.webgl2;
        profile
    }
}

impl Engine {
    /// The builds that must each accept a shader for it to run on a platform. The last is the one
    /// that runs. With none, whatever renders is accepted.
    pub fn builds(self, stages: &Stages, platform: Platform) -> Vec<Build> {
        (self.dialect.builds)(platform, self.release, stages)
    }

    /// The platforms that its games usually ship on besides the desktop.
    pub fn other_platforms(self) -> &'static [Platform] {
        self.dialect.other_platforms
    }
}

impl Stages {
    /// The version that a text's own `#version` line names.
    pub fn declared_version(&self) -> Option<Version> {
        self.texts()
            .find_map(|text| shadewright_glsl::declared_version(text.code()))
    }
}

/// Turns on extensions of GLSL ES 1.00.
pub(crate) fn enable(extensions: &[Extension]) -> String {
    let line = |it: &Extension| format!("#extension {} : enable\n", it.name());
    extensions.iter().map(line).collect()
}

/// Lets `attribute` and `varying` stand in GLSL ES 3.00.
pub(crate) fn old_qualifiers(stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex => "#define attribute in\n#define varying out\n",
        Stage::Fragment => "#define varying in\n",
    }
}

/// Gives GLSL ES 1.00's look-ups their names in 3.00.
pub(crate) fn old_names() -> String {
    const RENAMED: [(&str, &str); 10] = [
        ("texture2D", "texture"),
        ("textureCube", "texture"),
        ("texture2DProj", "textureProj"),
        ("texture2DLodEXT", "textureLod"),
        ("texture2DProjLodEXT", "textureProjLod"),
        ("textureCubeLodEXT", "textureLod"),
        ("texture2DGradEXT", "textureGrad"),
        ("texture2DProjGradEXT", "textureProjGrad"),
        ("textureCubeGradEXT", "textureGrad"),
        ("gl_FragDepthEXT", "gl_FragDepth"),
    ];
    (RENAMED.map(|(old, new)| format!("#define {old} {new}\n"))).concat()
}

/// Gives a precision to each sampler of GLSL ES 3.00 that has none.
pub(crate) fn sampler_precisions() -> String {
    let shadows = ["2DShadow", "CubeShadow", "2DArrayShadow"].map(|it| format!("sampler{it}"));
    let others = ["2D", "3D", "Cube", "2DArray"]
        .into_iter()
        .flat_map(|shape| ["", "i", "u"].map(|scalar| format!("{scalar}sampler{shape}")));
    let all = others.chain(shadows);
    all.map(|it| format!("precision highp {it};\n")).collect()
}

/// What a host adds so that a text written in GLSL ES 1.00 compiles as 3.00.
pub(crate) fn upgrade(unit: &Unit<'_>) -> String {
    let mut text = [
        old_qualifiers(unit.stage),
        &old_names(),
        &sampler_precisions(),
    ]
    .concat();
    text += "#define texture2DLod textureLod\n";
    if unit.stage == Stage::Fragment && unit.outline.mentions("gl_FragData") {
        text += "layout(location = 0) out highp vec4 host_colours[8];\n#define gl_FragData host_colours\n";
        text += "#define gl_FragColor host_colours[0]\n";
    } else if unit.stage == Stage::Fragment && unit.outline.mentions("gl_FragColor") {
        text +=
            "layout(location = 0) out highp vec4 host_colour;\n#define gl_FragColor host_colour\n";
    }
    text
}
