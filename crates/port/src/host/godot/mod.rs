//! Materials and a script, and a project that draws a scene with them. The scripts are written for
//! Godot 4, and respelled for 3.

mod material;

use shadewright_frame::{Format, Wrap};
use shadewright_glsl::tree::{Scalar, Shape};
use shadewright_ir::Dimension;
use shadewright_scene::Scene;
use shadewright_scene::bound::{BoundDraw, Setting};
use shadewright_scene::write::File;

use super::resources::{FLAT, Kind, PICTURE, Program, Texture};
use super::script::Script;
use super::writer::{Host, Slot, Spelling};
use crate::translate::{Syntax, fill};

pub(super) struct GdScript;

const SYNTAX: Syntax = Syntax {
    comment: "#",
    indent: "\t",
    end: "",
    // A node has hundreds of methods, and a script can replace none.
    function_prefix: "scene_",
    keywords: "and as assert await breakpoint class class_name elif enum export extends func is match not null onready or pass \
               preload range remote self setget signal static super tool var yield seed ease lerp wrap hash len load print str \
               position rotation scale skew transform material modulate visible name owner filename made delta \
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
        ("random", "Passes.random({0}, {1})"),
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
    field: "{0} = {1}",
    given: "controls.get(\"{0}\", {1})",
    usual: [
        "Time.get_ticks_msec() / 1000.0",
        "get_viewport_rect().size.x",
        "get_viewport_rect().size.y",
        "floor(60.0 * time)",
        "null",
        "[0.0, 0.0, 0.0, 0.0]",
    ],
    function: (
        "\n\n# A copy of the material, with these values.\nfunc {0}(changes := {}, more := {}) -> ShaderMaterial:\n\t\
         var controls := merged(changes, more)\n{1}\treturn made\n",
        1,
    ),
    own: "",
    apply: "painter.material = {0}({1})",
    draw: "draw_effect",
    guide: include_str!("guide.md.in"),
    shader: [
        "var made: ShaderMaterial = {0}.duplicate()",
        "painter.material = null",
    ],
    end: ["", "painter.finish()"],
    paint: "painter.{0}({1})",
    solids: "painter.{0}({1})",
    has_lights: false,
};

const NAMES_IN_3: [(&str, &str); 10] = [
    ("Time.get_ticks_msec", "OS.get_ticks_msec"),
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
fn sampling(script: &Script<'_>, texture: &Texture) -> String {
    let sampling = texture.picture.sampling;
    let filter = [
        "NEAREST",
        "LINEAR",
        "LINEAR_WITH_MIPMAPS",
        "NEAREST_WITH_MIPMAPS",
    ][sampling.filter as usize];
    let repeat = ["DISABLED", "ENABLED", "MIRROR"][sampling.wrap as usize];
    match is_3(script) {
        true => String::new(),
        false => format!(
            "painter.texture_filter = TEXTURE_FILTER_{filter}\npainter.texture_repeat = TEXTURE_REPEAT_{repeat}\n"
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

/// A parameter that is not given stays as the material has it.
fn set(Slot { name, key, .. }: Slot<'_>, value: &str) -> String {
    let line = format!("made.set_shader_parameter(\"{name}\", {value})");
    match key {
        Some(key) => format!("if controls.has(\"{key}\"):\n\t{line}"),
        None => line,
    }
}

/// The effect, without the values that its materials hold.
fn beside_materials<'a>(effect: &Script<'a>) -> Script<'a> {
    let mut effect = effect.clone();
    let is_loaded = |it: &Texture| {
        is_3(&effect) || it.shape != FLAT || it.picture.sampling.filter.has_mipmaps()
    };
    let pictures = effect.usual_pictures().into_iter();
    let kept = pictures.filter(|it| it.0 == PICTURE || is_loaded(&it.1));
    let kept = Vec::from_iter(kept.map(|it| it.0.to_owned()));
    effect.values.retain(|it| kept.contains(&it.0));
    let mut code = effect.frame.lines.clone();
    code.extend(effect.values.iter().map(|it| it.1.clone()));
    let words = Vec::from_iter(code.iter().flat_map(|it| SYNTAX.words(it)));
    effect.images.retain(|it| words.contains(&&*it.variable));
    effect
}

/// The script's variables, and the lines of `_ready` that finish its viewports.
fn resources(script: &Script<'_>) -> (String, String) {
    let (mut text, mut ready) = (String::new(), String::new());
    for Program { variable, name, .. } in script.programs.iter().filter(|_| script.is_effect) {
        text += &format!("var {variable} = preload(\"{name}.tres\")\n");
    }
    for image in script.used_images() {
        let how = match image.picture.sampling.filter {
            _ if is_3(script) => &format!(", {}", flags(image)),
            filter if filter.has_mipmaps() => ", true",
            _ => "",
        };
        let layers = image.layers().unwrap_or_default().join("\", \"");
        let layers = |kind| format!("load_layers({kind}.new(), [\"{layers}\"]");
        let load = match image.shape.0 {
            Dimension::D2 => format!("load_texture(\"{}\"", image.files[0]),
            Dimension::D3 => layers("ImageTexture3D"),
            Dimension::Cube => layers("Cubemap"),
            Dimension::Array => layers("Texture2DArray"),
        };
        text += &format!("var {} = {load}{how})\n", image.variable);
    }
    for (variable, file, _) in script.used_meshes() {
        text += &format!("var {variable} = Painter.load_mesh(get_script(), \"{file}\")\n");
    }
    let maker = if script.is_whole { "Passes" } else { "Painter" };
    for surface in script.used_surfaces() {
        let is_float = surface.format != Format::Rgba8;
        for name in surface.variables() {
            text += &format!("var {name} = {maker}.new_viewport({is_float})\n");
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

    fn variable(&self, _: &str, name: &str, kind: Kind) -> String {
        let patterns = ["{0}_texture", "{0}_viewport", "{0}_material", "apply_{0}"];
        fill(patterns[kind as usize], &[name])
    }

    fn feeds(&self, script: &Script<'_>, picture: &Texture) -> bool {
        picture.shape == FLAT || !is_3(script) && picture.layers().is_some()
    }

    fn draws_mesh(&self, draw: &BoundDraw<'_>) -> bool {
        let mut texts = draw.shader.iter().flat_map(|it| it.stages.texts());
        texts.any(|it| it.code().contains("shader_type spatial;"))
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

    fn value(&self, script: &Script<'_>, setting: &Setting, elements: &[Vec<String>]) -> String {
        let shape = setting.shape;
        // A `Transform` has no last row, so such a matrix keeps the shader's own default.
        let last_row = elements[0].iter().skip(3).step_by(4);
        if is_3(script) && shape == Shape::matrix(4, 4) && last_row.ne(["0.0", "0.0", "0.0", "1.0"])
        {
            return "null".into();
        }
        if setting.length.is_some() && shape.is_matrix() {
            // Godot 4 reads only a flat list of these, and leaves the rest as the identity.
            let count = setting.length.unwrap_or(0) as usize * shape.components();
            let mut lanes = elements.concat();
            lanes.resize(count.max(lanes.len()), "0.0".into());
            return format!("PackedFloat32Array({})", SYNTAX.list(&lanes));
        }
        if setting.length.is_some() && shape.scalar == Scalar::Bool {
            let lanes = elements.iter().flatten().map(|it| format!("int({it})"));
            let lanes = SYNTAX.list(&Vec::from_iter(lanes));
            return format!("PackedInt32Array({lanes})");
        }
        let all: Vec<_> = elements
            .iter()
            .map(|it| value(is_3(script), shape, it))
            .collect();
        match setting.length {
            Some(_) => SYNTAX.list(&all),
            None => all[0].clone(),
        }
    }

    fn uniform(&self, slot: Slot<'_>, _: &Setting, value: &str) -> String {
        set(slot, value)
    }

    fn sampler(&self, slot: Slot<'_>, picture: &Texture) -> String {
        set(slot, &self.texture(picture))
    }

    fn premultiplies(&self) -> bool {
        false
    }

    fn blend(&self, mode: &str, _: bool) -> String {
        let mode = match mode {
            "premul_alpha" => "premult_alpha",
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
        sampling(script, picture) + &format!("painter.cover({texture}, {size})")
    }

    fn paint(
        &self,
        script: &Script<'_>,
        function: &str,
        picture: &Texture,
        arguments: &str,
    ) -> String {
        sampling(script, picture)
            + &format!("painter.{function}({}, {arguments})", self.texture(picture))
    }

    fn files(
        &self,
        effect: &Script<'_>,
        demo: &Script<'_>,
        _: &[File],
    ) -> Result<[Vec<File>; 2], &'static str> {
        let mut kept = demo.scene.passes.iter().filter(|it| it.clear.is_none());
        if kept.any(|it| it.id == Scene::SCREEN) {
            return Err("Godot clears the screen for each frame");
        }
        let is_3 = is_3(demo);
        let mut texts = demo
            .programs
            .iter()
            .flat_map(|it| it.compiled.stages.texts());
        let is_unblended = is_3 && texts.any(|it| it.code().contains("blend_disabled"));
        let has_meshes = demo.used_meshes().next().is_some();
        let file = |script: &Script<'_>, name: &str, template| {
            let (resources, viewports) = resources(script);
            let flags = [
                ("3", is_3),
                ("4", !is_3),
                ("viewports", !viewports.is_empty()),
                (
                    "floats",
                    !is_3 && demo.surfaces.iter().any(|it| it.format != Format::Rgba8),
                ),
                ("meshes", has_meshes),
                ("unblended", is_unblended),
                ("images", script.used_images().next().is_some()),
                ("layers", script.used_images().any(|it| it.shape != FLAT)),
            ];
            let swap = "var drawn_{0} = {0}\n{0} = {1}\n{1} = drawn_{0}";
            let holes = [
                ("definitions", &*script.definitions("var {0} = {1}")),
                ("resources", &resources),
                ("viewports", &viewports),
                ("values", &script.fields(SPELLING.field, 1)),
                ("applies", &script.applies(SPELLING.function)),
                ("frame", &script.body(1, swap)),
                (
                    "loading",
                    &script.text(include_str!("loading.gd.in"), &[], &flags),
                ),
            ];
            let text = script.text(template, &holes, &flags);
            File::text(name, if is_3 { respelled(&text) } else { text })
        };
        let materials = effect
            .programs
            .iter()
            .map(|it| material::write(effect, it, is_3));
        let mut own = Vec::from_iter(materials);
        let name = format!("{}_effect.gd", effect.name);
        own.push(file(
            &beside_materials(effect),
            &name,
            include_str!("effect.gd.in"),
        ));
        let mut others = vec![
            file(demo, "project.godot", include_str!("project.godot.in")),
            file(demo, "main.tscn", include_str!("main.tscn.in")),
            file(demo, "main.gd", include_str!("main.gd.in")),
        ];
        let passes = file(demo, "passes.gd", include_str!("passes.gd"));
        match effect.is_whole || effect.mentions("Passes") {
            true => own.push(passes),
            false => others.push(passes),
        }
        others
            .extend((!demo.is_whole).then(|| file(demo, "painter.gd", include_str!("painter.gd"))));
        others.extend(has_meshes.then(|| file(demo, "meshes.gd", include_str!("meshes.gd"))));
        others.extend(demo.used_meshes().filter_map(|it| it.2));
        Ok([own, others])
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
