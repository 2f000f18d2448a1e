//! A Godot project that draws a scene. It is written for Godot 4, and respelled for 3.

use shadewright_frame::{Format, Wrap};
use shadewright_glsl::tree::{Scalar, Shape};
use shadewright_scene::Scene;
use shadewright_scene::bound::Setting;
use shadewright_scene::write::File;

use super::script::{Kind, Program, Script, Texture, reads_screen};
use super::writer::{Host, Slot, Spelling};
use crate::translate::Syntax;

pub(super) struct GdScript;

const SYNTAX: Syntax = Syntax {
    comment: "#",
    indent: "\t",
    end: "",
    // A node has hundreds of methods, and a script can replace none.
    function_prefix: "scene_",
    keywords: "and as assert await breakpoint class class_name elif enum export extends func is match not null onready or pass \
               preload range remote self setget signal static super tool var yield seed ease lerp wrap hash len load print str \
               position rotation scale skew transform material modulate visible name owner filename painter Painter \
               behind controls pointer delta width height mouse_x mouse_y view_scale \
               when trait namespace INF NAN Color Vector2 Vector3 Vector4 Transform2D Basis Projection",
    has_integers: true,
    element: "{0}[int({1})]",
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
    ..Syntax::C
};

const SPELLING: Spelling = Spelling {
    syntax: SYNTAX,
    is_pointer_placed: Some("pointer"),
    pointer: ["pointer.x", "pointer.y"],
    is_button_down: "Input.get_mouse_button_mask() & 1",
    own_sampler: Some("TEXTURE"),
    surface_texture: "{0}.get_texture()",
    shader: ["painter.shader = {0}", "painter.shader = null"],
    end: ["", "painter.finish()"],
    paint: "painter.{0}({1})",
    keeps_quad: true,
    draws_meshes: false,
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

fn is_3(script: &Script<'_>) -> bool {
    script.engine.release() == Some(3)
}

/// Gives code Godot 3's names. Comments and strings stay as they are.
fn respelled(script: &str) -> String {
    let renamed = |code: &str| {
        let names = NAMES_IN_3.iter();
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
fn flags(texture: &Texture) -> String {
    let sampling = texture.picture.sampling;
    let all = [
        ("Texture.FLAG_FILTER", sampling.filter.is_linear()),
        ("Texture.FLAG_MIPMAPS", sampling.filter.has_mipmaps()),
        ("Texture.FLAG_REPEAT", sampling.wrap != Wrap::Clamp),
        (
            "Texture.FLAG_MIRRORED_REPEAT",
            sampling.wrap == Wrap::Mirror,
        ),
    ];
    let set = all.iter().filter(|it| it.1).map(|it| it.0.to_owned());
    set.reduce(|all, it| format!("{all} | {it}"))
        .unwrap_or("0".into())
}

/// Godot 4's settings of whatever draws a texture.
fn sampling(script: &Script<'_>, texture: &Texture, owner: &str) -> String {
    let sampling = texture.picture.sampling;
    let filter = ["NEAREST", "LINEAR", "LINEAR_WITH_MIPMAPS"][sampling.filter as usize];
    let repeat = ["DISABLED", "ENABLED", "MIRROR"][sampling.wrap as usize];
    match is_3(script) {
        true => String::new(),
        false => format!(
            "{owner}texture_filter = TEXTURE_FILTER_{filter}\n{owner}texture_repeat = TEXTURE_REPEAT_{repeat}\n"
        ),
    }
}

fn value(is_3: bool, shape: Shape, lanes: &[String]) -> String {
    let whole = |lane: &String| {
        let digits = lane
            .strip_suffix(".0")
            .filter(|it| it.parse::<i64>().is_ok());
        digits.map_or(format!("int({lane})"), String::from)
    };
    let wholes = || lanes.iter().map(whole).collect::<Vec<_>>().join(", ");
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
            _ if is_3 => format!("Transform({})", columns(3)),
            _ => format!("Projection({})", columns(4)),
        },
        (Scalar::Float, _) => columns(lanes.len()),
        (Scalar::Bool, _) => {
            let bits = lanes.iter().enumerate();
            let bits = bits.map(|(at, lane)| format!("{} * int({lane})", 1 << at));
            bits.collect::<Vec<_>>().join(" + ")
        }
        _ if is_3 => format!("PoolIntArray([{}])", wholes()),
        _ => format!("Vector{}i({})", lanes.len(), wholes()),
    }
}

fn set(Slot { script, name, .. }: Slot<'_>, value: &str) -> String {
    match script.is_simple {
        true => format!("material.set_shader_parameter(\"{name}\", {value})"),
        false => format!("painter.set_uniform(\"{name}\", {value})"),
    }
}

/// The script's variables, and the lines of `_ready` that finish its viewports.
fn resources(script: &Script<'_>) -> (String, String) {
    let (mut text, mut ready) = (String::new(), String::new());
    for program in &script.programs {
        let file = program.files()[0].unwrap_or_default();
        text += &format!("var {} = preload(\"res://{file}\")\n", program.variable);
    }
    for image in &script.images {
        let how = match image.picture.sampling.filter {
            _ if is_3(script) => &format!(", {}", flags(image)),
            filter if filter.has_mipmaps() => ", true",
            _ => "",
        };
        let (name, file) = (&image.variable, &image.files[0]);
        text += &format!("var {name} = load_texture(\"res://{file}\"{how})\n");
    }
    for surface in &script.surfaces {
        let is_float = surface.format != Format::Rgba8;
        for name in surface.variables() {
            text += &format!("var {name} = Painter.new_viewport({is_float})\n");
            ready += &format!("\tadd_child({name})\n");
            if is_3(script) {
                ready += &format!("\t{name}.get_texture().flags = {}\n", flags(surface));
            }
        }
    }
    (text, ready)
}

impl Host for GdScript {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn variable(&self, name: &str, kind: Kind) -> String {
        let kind = ["texture", "viewport", "shader"][kind as usize];
        format!("{name}_{kind}")
    }

    fn size_of(&self, picture: &Texture) -> [String; 2] {
        ["x", "y"].map(|side| format!("{}.get_size().{side}", self.texture(picture)))
    }

    fn begin(
        &self,
        _: &Script<'_>,
        surface: Option<&Texture>,
        size: &str,
        clear: &[String],
    ) -> String {
        let target = surface.map_or("self", |it| &it.variable);
        match clear.join(", ").as_str() {
            "" => format!("painter.begin({target}, Vector2({size}))"),
            clear => format!("painter.begin({target}, Vector2({size}), Color({clear}))"),
        }
    }

    fn prepare(&self, surface: &Texture, size: &str) -> String {
        let last = surface.previous.as_ref();
        last.map_or(String::new(), |it| format!("{it}.size = Vector2({size})"))
    }

    fn uniform(&self, slot: Slot<'_>, setting: &Setting, elements: &[Vec<String>]) -> String {
        let (script, name, shape) = (slot.script, slot.name, setting.shape);
        // A `Transform` has no last row, so such a matrix keeps the shader's own default.
        let last_row = elements[0].iter().skip(3).step_by(4);
        if is_3(script) && shape == Shape::matrix(4, 4) && last_row.ne(["0.0", "0.0", "0.0", "1.0"])
        {
            return format!("# Godot 3 cannot send `{name}`, whose last row is not 0, 0, 0, 1.");
        }
        if setting.length.is_some() && shape.is_matrix() {
            // Godot 4 reads only a flat list of these, and leaves the rest as the identity.
            let count = setting.length.unwrap_or(0) as usize * shape.components();
            let mut lanes = elements.concat();
            lanes.resize(count.max(lanes.len()), "0.0".into());
            return set(
                slot,
                &format!("PackedFloat32Array({})", SYNTAX.list(&lanes)),
            );
        }
        if setting.length.is_some() && shape.scalar == Scalar::Bool {
            let lanes = elements.iter().flatten().map(|it| format!("int({it})"));
            let lanes = SYNTAX.list(&Vec::from_iter(lanes));
            return set(slot, &format!("PackedInt32Array({lanes})"));
        }
        let all: Vec<_> = elements
            .iter()
            .map(|it| value(is_3(script), shape, it))
            .collect();
        match setting.length {
            Some(_) => set(slot, &SYNTAX.list(&all)),
            None => set(slot, &all[0]),
        }
    }

    fn sampler(&self, slot: Slot<'_>, picture: &Texture) -> String {
        let texture = self.texture(picture);
        match (
            reads_screen(slot.program.draw, slot.name),
            slot.script.is_simple,
        ) {
            (false, _) => set(slot, &texture),
            (true, false) => String::new(),
            (true, true) => format!(
                "behind.texture = {texture}\nbehind.scale = get_viewport_rect().size / {texture}.get_size()"
            ),
        }
    }

    fn blend(&self, script: &Script<'_>, mode: &str, is_premultiplied: bool) -> String {
        let mode = match mode {
            _ if script.is_simple => return String::new(),
            _ if is_premultiplied || mode == "premul_alpha" => "premult_alpha",
            "none" => "mix",
            _ => mode,
        };
        format!(
            "painter.blend = CanvasItemMaterial.BLEND_MODE_{}",
            mode.to_uppercase()
        )
    }

    fn tint(&self, tint: &[String]) -> String {
        format!("painter.tint = Color({})", tint.join(", "))
    }

    fn cover(&self, script: &Script<'_>, picture: &Texture, size: &[String]) -> String {
        let (texture, size) = (self.texture(picture), size.join(", "));
        match script.is_simple {
            true => String::new(),
            false => {
                sampling(script, picture, "painter.")
                    + &format!("painter.place()\npainter.sprite({texture}, {size})")
            }
        }
    }

    fn paint(
        &self,
        script: &Script<'_>,
        function: &str,
        picture: &Texture,
        arguments: &str,
    ) -> String {
        sampling(script, picture, "painter.")
            + &format!("painter.{function}({}, {arguments})", self.texture(picture))
    }

    fn files(&self, script: &Script<'_>) -> Result<Vec<File>, &'static str> {
        let mut kept = script.scene.passes.iter().filter(|it| it.clear.is_none());
        if kept.any(|it| it.id == Scene::SCREEN) {
            return Err("Godot clears the screen for each frame");
        }
        let (resources, viewports) = resources(script);
        // A simple script draws the first of them.
        let (program, picture) = (script.programs.first(), script.images.first());
        let holes = [
            (
                "definitions",
                &*script.definitions("var {0} = {1}", "{0} = {1}"),
            ),
            ("resources", &resources),
            ("viewports", &viewports),
            ("shader", program.map_or("", |it| &it.variable)),
            ("picture", picture.map_or("", |it| &it.variable)),
            (
                "sampling",
                &picture.map_or(String::new(), |it| sampling(script, it, "\t")),
            ),
            (
                "frame",
                &script.body(1, "var drawn_{0} = {0}\n\t{0} = {1}\n\t{1} = drawn_{0}"),
            ),
        ];
        let mut texts = script
            .programs
            .iter()
            .flat_map(|it| it.compiled.stages.texts());
        let lines = || script.frame.iter().filter(|line| !line.is_empty());
        let flags = [
            ("3", is_3(script)),
            ("4", !is_3(script)),
            ("viewports", !viewports.is_empty()),
            (
                "floats",
                !is_3(script) && script.surfaces.iter().any(|it| it.format != Format::Rgba8),
            ),
            (
                "unblended",
                is_3(script) && texts.any(|it| it.code().contains("blend_disabled")),
            ),
            ("lines", lines().next().is_some()),
            ("statements", lines().any(|line| !line.starts_with('#'))),
        ];
        let has_painter = !script.is_simple || script.mentions("Painter");
        let templates = [
            ("project.godot", include_str!("project.godot.in")),
            ("main.tscn", include_str!("main.tscn.in")),
            ("main.gd", include_str!("main.gd.in")),
        ];
        let painter = has_painter.then_some(("painter.gd", include_str!("painter.gd")));
        let file = |(name, template)| match script.file(name, template, &holes, &flags) {
            file if is_3(script) => {
                File::text(name, respelled(&String::from_utf8_lossy(&file.bytes)))
            }
            file => file,
        };
        Ok(templates.into_iter().chain(painter).map(file).collect())
    }

    fn left_out(&self, script: &Script<'_>) -> Vec<String> {
        let blends_otherwise = |program: &&Program<'_>| {
            let mut draws = script.scene.draws();
            draws.any(|it| program.draws(it) && it.blend != program.draw.blend)
        };
        let note = |it: &Program<'_>| {
            format!(
                "a Godot shader has one blend mode, so in the engine every draw with `{}` blends as the first does",
                it.name
            )
        };
        script
            .programs
            .iter()
            .filter(blends_otherwise)
            .map(note)
            .collect()
    }
}
