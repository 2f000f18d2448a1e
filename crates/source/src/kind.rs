//! The one table of extensions.

use std::path::Path;

/// What a file's name says that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Shader text of any engine, whose bytes may reach a driver as they are.
    Glsl,
    /// A shader as Godot 3 and GameMaker: Studio 1 kept it.
    OldShader,
    /// One of a GameMaker shader's two stages.
    GameMakerStage,
    /// What GameMaker keeps about a shader or any other asset.
    GameMakerAsset,
    /// A Godot shader, or a file that one includes.
    GodotShader,
    /// A Godot resource or scene, as text.
    GodotResource,
    /// A Lua script.
    Lua,
    /// JavaScript or TypeScript, or a page that may hold some.
    Script,
    /// A Shadertoy export, or any other JSON.
    Json,
    /// A scene, or any other TOML.
    Toml,
    /// A game's settings, which stand for its folder.
    Game,
    /// It holds shaders that are not read. This completes "FILE is".
    Unsupported(&'static str),
    /// Art, sound or prose.
    Asset,
    /// Anything else. It is read as a shader if it is named.
    Unknown,
}

#[rustfmt::skip]
const EXTENSIONS: &[(Kind, &[&str])] = &[
    (Kind::Glsl, &[
        "glsl", "frag", "vert", "fragment", "vertex", "pixel", "fs", "vs", "ps", "fp", "vp",
        "glslf", "glslv", "fshader", "vshader",
    ]),
    (Kind::OldShader, &["shader"]),
    (Kind::GameMakerStage, &["fsh", "vsh"]),
    (Kind::GameMakerAsset, &["yy"]),
    (Kind::GodotShader, &["gdshader", "gdshaderinc"]),
    (Kind::GodotResource, &["tres", "tscn"]),
    (Kind::Lua, &["lua"]),
    (Kind::Script, &["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "html", "htm"]),
    (Kind::Json, &["json"]),
    (Kind::Toml, &["toml"]),
    (Kind::Game, &["yyp", "godot"]),
    (Kind::Unsupported("not written in GLSL"), &["hlsl", "fx", "cginc", "wgsl", "metal"]),
    (Kind::Unsupported(Kind::OTHER_STAGE), &["comp", "compute", "geom", "gsh", "tesc", "tese"]),
    (Kind::BINARY_RESOURCE, &["material", "res", "scn"]),
    (Kind::Unsupported("a packed game (it reads once it is unzipped)"), &["yyz", "yymps"]),
    (Kind::Unsupported("a packed game (it reads when it is named itself)"), &["love"]),
    (Kind::Asset, &[
        "png", "jpg", "jpeg", "webp", "gif", "svg", "ogg", "wav", "mp3", "ttf", "glb", "gltf",
        "obj", "import", "uid", "map", "md", "rst",
    ]),
];

impl Kind {
    /// What a stage that is never drawn is called.
    pub const OTHER_STAGE: &str = "a compute, geometry or tessellation stage";

    /// A Godot resource or scene that is not text.
    pub const BINARY_RESOURCE: Self =
        Self::Unsupported("a resource in another format than .tres or .tscn");

    /// By the extension, in any case.
    pub fn of(path: &Path) -> Self {
        let own = path.extension().unwrap_or_default();
        let has_it = |all: &[&str]| all.iter().any(|each| own.eq_ignore_ascii_case(each));
        let row = EXTENSIONS.iter().find(|(_, all)| has_it(all));
        row.map_or(Self::Unknown, |&(kind, _)| kind)
    }

    /// Whether the whole file is shader text.
    pub fn is_shader(self) -> bool {
        matches!(
            self,
            Self::Glsl | Self::OldShader | Self::GameMakerStage | Self::GodotShader
        )
    }

    /// Whether the file holds any number of materials, of which an address picks one.
    pub fn is_host(self) -> bool {
        matches!(
            self,
            Self::GodotResource | Self::Lua | Self::Script | Self::Json
        )
    }

    /// Those that it is known by.
    pub fn extensions(self) -> &'static [&'static str] {
        let row = EXTENSIONS.iter().find(|(kind, _)| *kind == self);
        row.map_or(&[], |(_, all)| all)
    }
}
