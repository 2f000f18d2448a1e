//! A Godot project that draws a scene.

use std::fmt::Write;

use shadewright_frame::{Filter, Format, Wrap};
use shadewright_glsl::tree::{Scalar, Shape};
use shadewright_ir::Dimension;
use shadewright_rewrite::{Refusal, Result};

use crate::bundle::File;
use crate::host::{Host, Kind, Resource, Script, Step, Syntax, reads_screen};

/// It is written for Godot 4, and respelled for 3.
pub(super) struct GdScript {
    pub is_3: bool,
}

const SYNTAX: Syntax = Syntax {
    comment: "#",
    indent: "\t",
    end: "",
    constant: "var {0} = {1}",
    variable: "var {0} = {1}",
    prefix: "",
    keywords: "and as assert await breakpoint class class_name elif enum export extends func is match not null onready or pass \
               preload range remote self setget signal static super tool var yield seed ease lerp wrap hash len load print str \
               position rotation scale skew transform material modulate visible name owner filename painter Painter \
               behind controls pointer delta width height mouse_x mouse_y view_scale",
    has_integers: true,
    list: "[{0}]",
    element: "{0}[int({1})]",
    first_index: 0,
    append: "{0}.append({1})",
    logic: ["and", "or", "not ", "!=", "=="],
    select: "{1} if {0} else {2}",
    open_if: "if {0}:",
    open_else: "else:",
    open_while: "while {0}:",
    open_for: "for {0} in range(int({1})):",
    open_function: "func {0}({1}):",
    close: "",
    functions: &[
        ("PI", "PI"),
        ("TAU", "TAU"),
        ("radians", "deg_to_rad({0})"),
        ("degrees", "rad_to_deg({0})"),
        ("mod", "fposmod({0}, {1})"),
        ("fract", "fposmod({0}, 1.0)"),
        ("mix", "lerp({0}, {1}, {2})"),
        ("trunc", "float(int({0}))"),
        ("step", "float({1} >= {0})"),
        ("counter", "float({0})"),
        ("random", "Painter.random({0}, {1})"),
        ("rectangle", "Painter.rectangle({0}, {1})"),
        ("ellipse", "Painter.ellipse({0}, {1}, {2})"),
    ],
};

const NAMES_IN_3: [(&str, &str); 10] = [
    ("Sprite2D", "Sprite"),
    (": Texture2D", ": Texture"),
    ("deg_to_rad(", "deg2rad("),
    ("rad_to_deg(", "rad2deg("),
    (".set_shader_parameter(", ".set_shader_param("),
    ("PackedVector2Array", "PoolVector2Array"),
    ("PackedInt32Array", "PoolIntArray"),
    ("SubViewport", "Viewport"),
    ("RefCounted", "Reference"),
    ("Vector4(", "Plane("),
];

const LOAD_4: &str = "
func load_texture(file: String, has_mipmaps := false) -> Texture2D:
\tvar texture: Texture2D = load(file)
\tif not has_mipmaps:
\t\treturn texture
\tvar image := texture.get_image()
\timage.generate_mipmaps()
\treturn ImageTexture.create_from_image(image)
";

const LOAD_3: &str = "
func load_texture(file: String, flags: int) -> Texture:
\tvar image := Image.new()
\tvar texture := ImageTexture.new()
\tif image.load(file) == OK:
\t\ttexture.create_from_image(image, flags)
\treturn texture
";

impl GdScript {
    /// Keeps the lines that end in `# 3` or `# 4` only for that version. A user's words never come here.
    fn chosen(&self, text: &str) -> String {
        let (own, other) = if self.is_3 {
            (" # 3", " # 4")
        } else {
            (" # 4", " # 3")
        };
        let lines = text.lines().filter(|line| !line.ends_with(other));
        lines
            .flat_map(|line| [line.strip_suffix(own).unwrap_or(line), "\n"])
            .collect()
    }

    /// Gives code the version's names. Comments and strings stay as they are.
    fn respelled(&self, script: &str) -> String {
        let renamed = |code: &str| {
            let names = NAMES_IN_3.iter().filter(|_| self.is_3);
            names.fold(code.to_owned(), |code, (new, old)| code.replace(new, old))
        };
        let line = |line: &str| {
            let (code, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
            let pieces = code.split_inclusive('"').enumerate();
            let pieces = pieces.map(|(at, it)| if at % 2 == 0 { renamed(it) } else { it.into() });
            pieces.collect::<String>() + comment
        };
        script.split_inclusive('\n').map(line).collect()
    }

    /// Godot 3's flags of a texture.
    fn flags(picture: &Resource) -> String {
        let filter: &[&str] = match picture.sampling.filter {
            Filter::Nearest => &[],
            Filter::Linear => &["FILTER"],
            Filter::Mipmap => &["FILTER", "MIPMAPS"],
        };
        let wrap: &[&str] = match picture.sampling.wrap {
            Wrap::Clamp => &[],
            Wrap::Repeat => &["REPEAT"],
            Wrap::Mirror => &["REPEAT", "MIRRORED_REPEAT"],
        };
        let all: Vec<_> = filter
            .iter()
            .chain(wrap)
            .map(|flag| format!("Texture.FLAG_{flag}"))
            .collect();
        if all.is_empty() {
            "0".into()
        } else {
            all.join(" | ")
        }
    }

    /// Godot 4's settings of whatever draws a texture.
    fn sampling(&self, picture: &Resource, owner: &str) -> String {
        let filter = ["NEAREST", "LINEAR", "LINEAR_WITH_MIPMAPS"][picture.sampling.filter as usize];
        let repeat = ["DISABLED", "ENABLED", "MIRROR"][picture.sampling.wrap as usize];
        match self.is_3 {
            true => String::new(),
            false => format!(
                "{owner}texture_filter = TEXTURE_FILTER_{filter}\n{owner}texture_repeat = TEXTURE_REPEAT_{repeat}\n"
            ),
        }
    }

    fn value(&self, shape: Shape, lanes: &[String]) -> String {
        let whole = |lane: &String| {
            let digits = lane
                .strip_suffix(".0")
                .filter(|it| it.parse::<i64>().is_ok());
            digits.map_or(format!("int({lane})"), String::from)
        };
        let columns = |rows: usize| {
            let all = lanes.chunks(shape.rows.into());
            let all = all.map(|it| format!("Vector{rows}({})", it[..rows].join(", ")));
            all.collect::<Vec<_>>().join(", ")
        };
        match (shape.scalar, lanes) {
            (Scalar::Float | Scalar::Bool, [only]) => only.clone(),
            (_, [only]) => whole(only),
            _ if shape.is_matrix() => match shape.rows {
                2 => format!("Transform2D({}, Vector2.ZERO)", columns(2)),
                3 => format!("Basis({})", columns(3)),
                _ if self.is_3 => format!("Transform({})", columns(3)),
                _ => format!("Projection({})", columns(4)),
            },
            (Scalar::Float, _) => columns(lanes.len()),
            (Scalar::Bool, _) => {
                let bits = lanes.iter().enumerate();
                let bits = bits.map(|(at, lane)| format!("{} * int({lane})", 1 << at));
                bits.collect::<Vec<_>>().join(" + ")
            }
            _ => {
                let all = lanes.iter().map(whole).collect::<Vec<_>>().join(", ");
                match self.is_3 {
                    true => format!("PoolIntArray([{all}])"),
                    false => format!("Vector{}i({all})", lanes.len()),
                }
            }
        }
    }
}

fn texture(picture: &Resource) -> String {
    format!(
        "{}{}",
        picture.variable,
        if picture.files.is_empty() {
            ".get_texture()"
        } else {
            ""
        }
    )
}

impl Host for GdScript {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn variable(&self, name: &str, kind: Kind) -> String {
        format!(
            "{name}_{}",
            ["texture", "viewport", "shader"][kind as usize]
        )
    }

    fn pointer(&self) -> (Option<&'static str>, [&'static str; 2]) {
        (Some("pointer"), ["pointer.x", "pointer.y"])
    }

    fn size_of(&self, picture: &Resource) -> [String; 2] {
        ["x", "y"].map(|side| format!("{}.get_size().{side}", texture(picture)))
    }

    fn spell(&self, script: &Script<'_>, step: Step<'_>) -> String {
        let setter = if script.is_simple {
            "material.set_shader_parameter"
        } else {
            "painter.set_uniform"
        };
        match step {
            Step::Uniform {
                setting, elements, ..
            } => {
                let shape = setting.shape;
                // A `Transform` has no last row, so such a matrix keeps the shader's own default.
                let is_affine = |lanes: &[String]| {
                    lanes
                        .iter()
                        .skip(3)
                        .step_by(4)
                        .eq(["0.0", "0.0", "0.0", "1.0"])
                };
                if self.is_3 && shape == Shape::matrix(4, 4) && !is_affine(&elements[0]) {
                    return format!(
                        "# Godot 3 cannot send `{}`, whose last row is not 0, 0, 0, 1.",
                        setting.name
                    );
                }
                let mut all: Vec<_> = elements.iter().map(|it| self.value(shape, it)).collect();
                let value = match setting.length {
                    Some(_) => SYNTAX.list(&all),
                    None => all.swap_remove(0),
                };
                format!("{setter}(\"{}\", {value})", setting.name)
            }
            Step::Texture { sampler, .. } if sampler.name == "TEXTURE" => String::new(),
            Step::Texture {
                program,
                sampler,
                picture,
            } if reads_screen(program.draw, &sampler.name) => match script.is_simple {
                true => format!(
                    "behind.texture = {0}\nbehind.scale = get_viewport_rect().size / {0}.get_size()",
                    texture(picture)
                ),
                false => String::new(),
            },
            Step::Texture {
                sampler, picture, ..
            } if sampler.dimension == Dimension::D2 => {
                format!("{setter}(\"{}\", {})", sampler.name, texture(picture))
            }
            Step::Texture { sampler, .. } => format!(
                "# Give `{}` a cube, 3D or array texture here.",
                sampler.name
            ),
            Step::End { surface: None } if !script.is_simple => "painter.finish()".into(),
            Step::End { .. } => String::new(),
            _ if script.is_simple => String::new(),
            Step::Begin {
                surface,
                size,
                clear,
            } => {
                let target = surface.map_or("self", |it| &it.variable);
                format!(
                    "painter.begin({target}, Vector2({}), Color({}))",
                    size.join(", "),
                    clear.unwrap_or_default().join(", ")
                )
            }
            Step::Shader(program) => format!(
                "painter.shader = {}",
                program.map_or("null", |it| &it.variable)
            ),
            Step::Blend(mode, is_premultiplied) => {
                let mode = if is_premultiplied {
                    "premul_alpha"
                } else {
                    mode
                }
                .replace("none", "mix")
                .replace("premul_", "premult_");
                format!(
                    "painter.blend = CanvasItemMaterial.BLEND_MODE_{}",
                    mode.to_uppercase()
                )
            }
            Step::Tint(tint) => format!("painter.tint = Color({})", tint.join(", ")),
            Step::Cover { picture, size } => {
                format!(
                    "{}painter.place()\npainter.sprite({}, {})",
                    self.sampling(picture, "painter."),
                    texture(picture),
                    size.join(", ")
                )
            }
            Step::Paint {
                function,
                picture,
                arguments,
            } => {
                let all: Vec<_> = picture
                    .map(texture)
                    .into_iter()
                    .chain(arguments.iter().cloned())
                    .collect();
                format!(
                    "{}painter.{function}({})",
                    picture.map_or(String::new(), |it| self.sampling(it, "painter.")),
                    all.join(", ")
                )
            }
        }
    }

    fn files(&self, script: &Script<'_>) -> Result<Vec<File>> {
        let mut surfaces = script.blueprint.surfaces.iter();
        if script.surfaces.iter().any(|it| it.previous.is_some())
            || surfaces.any(|it| it.clear.is_none())
        {
            return Err(Refusal::new(
                "a Godot viewport cannot read its own last frame",
            ));
        }
        let has_painter = !script.is_simple || script.mentions("Painter");
        let mut text = script.heading("Open project.godot, and run it.") + "extends Node2D\n\n";
        text += if has_painter {
            "const Painter = preload(\"res://painter.gd\")\n\n"
        } else {
            ""
        };
        text += &script.definitions("var {0} = {1}", "{0} = {1}");
        for program in &script.programs {
            _ = writeln!(
                text,
                "var {} = preload(\"res://{}\")",
                program.variable,
                program.file(false).unwrap_or_default()
            );
        }
        for image in &script.images {
            let how = match (self.is_3, image.sampling.filter) {
                (true, _) => format!(", {}", Self::flags(image)),
                (_, Filter::Mipmap) => ", true".into(),
                _ => String::new(),
            };
            _ = writeln!(
                text,
                "var {} = load_texture(\"res://{}\"{how})",
                image.variable, image.files[0]
            );
        }
        let mut ready = String::new();
        for surface in &script.surfaces {
            let variable = &surface.variable;
            _ = writeln!(
                text,
                "var {variable} = Painter.new_viewport({})",
                surface.format != Format::Rgba8
            );
            _ = writeln!(ready, "add_child({variable})");
            if self.is_3 {
                _ = writeln!(
                    ready,
                    "{variable}.get_texture().flags = {}",
                    Self::flags(surface)
                );
            }
        }
        let mut texts = script
            .programs
            .iter()
            .flat_map(|it| it.compiled.stages.texts());
        if self.is_3 && texts.any(|it| it.code().contains("blend_disabled")) {
            ready += "# Godot 3 blends onto an opaque viewport whatever the shader says.\nget_viewport().transparent_bg = true\n";
        }
        if script.is_simple && script.mentions("behind") {
            text += "var behind = Sprite2D.new() # What the shader finds on the screen.\n";
            ready +=
                "behind.centered = false\nbehind.show_behind_parent = true\nadd_child(behind)\n";
        }
        let mut draw = String::new();
        if let Some(program) = script.programs.first().filter(|_| script.is_simple) {
            let own = program
                .draw
                .picture
                .as_ref()
                .and_then(|own| script.images.iter().find(|it| it.sampling == own.sampling));
            let picture = own.unwrap_or(&script.images[0]);
            _ = write!(
                ready,
                "material = ShaderMaterial.new()\nmaterial.shader = {}\n{}",
                program.variable,
                self.sampling(picture, "")
            );
            draw = format!(
                "\n\nfunc _draw() -> void:\n\tdraw_texture_rect({}, get_viewport_rect(), false)\n",
                picture.variable
            );
        }
        let (has_time, has_frame, has_pointer) = (
            script.mentions("time"),
            script.mentions("frame"),
            script.mentions("pointer"),
        );
        let has_frames = script.frame.iter().any(|line| !line.is_empty());
        let is_idle = script
            .frame
            .iter()
            .all(|line| line.is_empty() || line.starts_with('#'));
        let ready: String = ready.lines().map(|line| format!("\t{line}\n")).collect();
        let parts = [
            (!script.is_simple, "var painter = Painter.new()\n"),
            (has_time, "var time := 0.0\n"),
            (has_frame, "var frame := 0.0\n"),
            (has_pointer, "var pointer = null\n"),
            (
                !ready.is_empty(),
                &format!("\n\nfunc _ready() -> void:\n{ready}"),
            ),
            (
                has_pointer,
                "\n\nfunc _input(event: InputEvent) -> void:\n\tif event is InputEventMouseMotion:\n\t\tpointer = event.position\n",
            ),
            (
                has_frames && has_time,
                "\n\nfunc _process(delta: float) -> void:\n\ttime += delta\n",
            ),
            (
                has_frames && !has_time,
                "\n\nfunc _process(_delta: float) -> void:\n",
            ),
            (
                script.mentions("width"),
                "\tvar width = get_viewport_rect().size.x\n",
            ),
            (
                script.mentions("height"),
                "\tvar height = get_viewport_rect().size.y\n",
            ),
            (true, &script.body(1)),
            (has_frames && is_idle, "\tpass\n"),
            (has_frame, "\tframe += 1.0\n"),
            (true, &draw),
            (true, "\n"),
            (true, if self.is_3 { LOAD_3 } else { LOAD_4 }),
        ];
        text.extend(parts.iter().filter(|it| it.0).map(|it| it.1));
        let (name, size) = (script.name, script.size());
        let project = format!(
            "config_version=4 # 3\nconfig_version=5 # 4\n\n[application]\n\nconfig/name=\"{name}\"\nrun/main_scene=\"res://main.tscn\"\n\n\
             [display]\n\nwindow/size/width={0} # 3\nwindow/size/height={1} # 3\nwindow/size/viewport_width={0} # 4\nwindow/size/viewport_height={1} # 4\n\n\
             [rendering]\n\nquality/depth/hdr=false # 3\nenvironment/default_clear_color=Color(0, 0, 0, 1) # 3\nenvironment/defaults/default_clear_color=Color(0, 0, 0, 1) # 4\n",
            size.width, size.height
        );
        let scene = "[gd_scene load_steps=2 format=2] # 3\n[gd_scene load_steps=2 format=3] # 4\n\n\
             [ext_resource path=\"res://main.gd\" type=\"Script\" id=1] # 3\n[ext_resource type=\"Script\" path=\"res://main.gd\" id=\"1\"] # 4\n\n\
             [node name=\"Main\" type=\"Node2D\"]\nscript = ExtResource( 1 ) # 3\nscript = ExtResource(\"1\") # 4\n";
        let painter = has_painter.then(|| ("painter.gd", self.chosen(include_str!("painter.gd"))));
        let all = [
            ("project.godot", self.chosen(&project)),
            ("main.tscn", self.chosen(scene)),
            ("main.gd", text),
        ];
        Ok(all
            .into_iter()
            .chain(painter)
            .map(|(name, text)| File::text(name, self.respelled(&text)))
            .collect())
    }
}
