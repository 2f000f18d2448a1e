//! A constructor, and an object that draws a scene with it, loose and in a package.

mod package;

use shadewright_frame::{Format, Size, Wrap};
use shadewright_glsl::tree::Scalar;
use shadewright_ir::Sampler;
use shadewright_scene::bound::Setting;
use shadewright_scene::write::{File, free_name};

use super::resources::{FLAT, Kind, Program, Texture, hosted};
use super::script::Script;
use super::writer::{Host, Slot, Spelling};
use crate::translate::{Syntax, fill};

pub(super) struct Gml;

const SYNTAX: Syntax = Syntax {
    prefix: "_",
    // GameMaker has thousands of functions, and an instance can replace none.
    function_prefix: "scene_",
    // Its own words and constants, its global variables, and the locals of the Draw event.
    keywords: "all and begin break case catch constructor continue default delete div do else end enum exit false finally for \
               function global globalvar if infinity mod NaN new noone not or other pi repeat return self static switch then \
               throw true try undefined until var while with xor \
               id fps* health lives managed room* score visible application_surface debug_mode delta_time path_index argument* \
               background_* bm_* browser_* c_* collision_* current_* event_* game_* instance_* keyboard_* mouse_* os_* view_* \
               _width _height _mouse_x _mouse_y _view_scale _surface _camera _room_camera _swap _changes _more _colour _alpha _pointer",
    has_exponents: false,
    append: "array_push({0}, {1})",
    select: "({0}) ? {1} : {2}",
    functions: &[
        ("PI", "pi"),
        ("TAU", "(2 * pi)"),
        ("radians", "degtorad({0})"),
        ("degrees", "radtodeg({0})"),
        ("asin", "arcsin({0})"),
        ("acos", "arccos({0})"),
        ("atan", "arctan({0})"),
        ("atan2", "arctan2({0}, {1})"),
        ("pow", "power({0}, {1})"),
        ("log", "ln({0})"),
        ("mix", "lerp({0}, {1}, {2})"),
        ("trunc", "({0} div 1)"),
        ("step", "real({1} >= {0})"),
        ("counter", "{0}"),
        ("mod", "glsl_mod({0}, {1})"),
        ("fract", "glsl_mod({0}, 1)"),
        ("smoothstep", "glsl_smoothstep({0}, {1}, {2})"),
        ("random", "glsl_random({0}, {1})"),
        ("rectangle", "painter_rectangle({0}, {1})"),
        ("ellipse", "painter_ellipse({0}, {1}, {2})"),
    ],
    ..Syntax::C
};

const SPELLING: Spelling = Spelling {
    syntax: SYNTAX,
    is_pointer_placed: None,
    // `mouse_x` is in the room.
    pointer: [
        "device_mouse_x_to_gui(0) * _width / display_get_gui_width()",
        "device_mouse_y_to_gui(0) * _height / display_get_gui_height()",
    ],
    is_button_down: "mouse_check_button(mb_left)",
    own_sampler: Some("gm_BaseTexture"),
    surface_texture: "surface_get_texture({0})",
    field: "{0}: {1}",
    given: "controls[$ \"{0}\"] ?? {1}",
    usual: [
        "current_time / 1000",
        "target_size(0)",
        "target_size(1)",
        "floor(60 * _time)",
        "undefined",
        "[0, 0, 0, 0]",
    ],
    function: (
        "\n    /// @desc Whatever is drawn from here to `shader_reset()` has {2}.\n    \
         {0} = function(_changes = {}, _more = {}) {\n        var controls = merged(_changes, _more);\n{1}    };\n",
        2,
    ),
    own: "",
    apply: "{0}({1});",
    draw: "draw",
    guide: include_str!("guide.md.in"),
    shader: ["shader_set({0});", "shader_reset();"],
    end: [
        "surface_reset_target();",
        "camera_apply(_room_camera);\ncamera_destroy(_camera);",
    ],
    paint: "painter_{0}({1});",
    solids: "",
    has_lights: false,
};

/// A shader's uniforms and samplers, each with the end of the name of the function that finds it.
fn slots<'a>(program: &'a Program<'_>) -> impl Iterator<Item = (&'static str, &'a str)> {
    let uniforms = hosted(program.draw).map(|it| ("uniform", it.name.as_str()));
    uniforms.chain(other_samplers(program).map(|it| ("sampler_index", it.name.as_str())))
}

/// The variable that holds a uniform's or a sampler's handle, which no other has.
fn handle(
    Slot {
        script,
        program,
        name,
        ..
    }: Slot<'_>,
) -> String {
    let wanted = |program: &Program<'_>, name: &str| {
        let name = name.replace(']', "").replace(['.', '['], "_");
        let name = name.trim_start_matches("u_");
        match script.programs.len() {
            1 => format!("u_{name}"),
            _ => format!("u_{}_{name}", program.name.trim_start_matches("shd_")),
        }
    };
    let all = script
        .programs
        .iter()
        .flat_map(|own| slots(own).map(move |it| (own, it.1)));
    let mut taken = Vec::<String>::new();
    for (own, other) in all.take_while(|&(own, other)| own.name != program.name || other != name) {
        taken.push(free_name(
            &wanted(own, other),
            taken.iter().map(String::as_str),
        ));
    }
    free_name(&wanted(program, name), taken.iter().map(String::as_str))
}

/// What GameMaker's functions call that kind of picture.
fn kind(picture: &Texture) -> &'static str {
    if picture.is_surface() {
        "surface"
    } else {
        "sprite"
    }
}

/// The lines that set how textures are read: all of them, or the one at a `stage`.
fn sampling(script: &Script<'_>, texture: &Texture, stage: Option<&str>) -> String {
    let call = stage.map_or("(".into(), |stage| format!("_ext({stage}, "));
    let sampling = texture.picture.sampling;
    let (is_smooth, repeats) = (sampling.filter.is_linear(), sampling.wrap != Wrap::Clamp);
    let lines =
        format!("gpu_set_texfilter{call}{is_smooth});\ngpu_set_texrepeat{call}{repeats});\n");
    if !script.images.iter().any(has_mipmaps) {
        return lines;
    }
    let mode = if has_mipmaps(texture) { "on" } else { "off" };
    format!("{lines}gpu_set_tex_mip_enable{call}mip_{mode});\n")
}

fn has_mipmaps(texture: &Texture) -> bool {
    texture.picture.sampling.filter.has_mipmaps()
}

/// The plain functions set every stage, and so would undo what another sampler has been given.
/// Drawing also undoes their repeating.
fn main_sampling(script: &Script<'_>, picture: &Texture) -> String {
    let mut others = script.programs.iter().flat_map(other_samplers);
    let is_staged = others.next().is_some() || picture.picture.sampling.wrap != Wrap::Clamp;
    sampling(script, picture, is_staged.then_some("0"))
}

/// The comment that says which sprite a picture is.
fn import(script: &Script<'_>, image: &Texture) -> String {
    let mut drawn = script
        .scene
        .draws()
        .filter_map(|it| script.texture(it.picture.as_ref()?));
    let is_drawn = drawn.any(|it| it.variable == image.variable);
    let how = if has_mipmaps(image) {
        ", which has Separate Texture Page on, for its mipmaps"
    } else {
        ""
    };
    let crop = match image.picture.margins().any(|it| is_drawn || it != [0.0; 4]) {
        true => {
            "\n// Its transparent margins are needed: turn off Automatically Crop in its texture group."
        }
        false => "",
    };
    format!(
        "// {} {} as the sprite {}{how}.{crop}\n",
        image.files[0],
        if image.files[0].ends_with(".png") {
            "is in the package"
        } else {
            "must become a PNG, and be imported"
        },
        image.variable
    )
}

fn other_samplers<'a>(program: &'a Program<'_>) -> impl Iterator<Item = &'a Sampler> {
    program
        .samplers()
        .filter(|it| SPELLING.own_sampler != Some(&it.name))
}

/// A picture that a function has been given, or `undefined`: there is no usual surface.
fn optional(picture: &Texture) -> String {
    match picture.variable.strip_prefix("controls.") {
        Some(key) if picture.files.is_empty() || picture.shape != FLAT => {
            format!("controls[$ \"{key}\"]")
        }
        _ => picture.variable.clone(),
    }
}

fn colour(channels: &[String]) -> String {
    let byte = |at: usize| match channels[at].parse::<f64>() {
        Ok(known) => ((known * 255.0 + 1e-3) as u8).to_string(),
        Err(_) => format!("255 * clamp({}, 0, 1)", channels[at]),
    };
    match &*[0, 1, 2].map(byte).join(", ") {
        "255, 255, 255" => "c_white".into(),
        "0, 0, 0" => "c_black".into(),
        all => format!("make_colour_rgb({all})"),
    }
}

fn handles(script: &Script<'_>, program: &Program<'_>) -> String {
    let line = |(kind, name)| {
        let (handle, shader) = (
            handle(Slot {
                script,
                program,
                name,
                key: None,
            }),
            &program.variable,
        );
        format!("{handle} = shader_get_{kind}({shader}, \"{name}\");\n")
    };
    slots(program).map(line).collect()
}

impl Host for Gml {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    /// A shader's variable is its asset, which its file is named after.
    fn variable(&self, effect: &str, name: &str, kind: Kind) -> String {
        let patterns = ["spr_{1}_{0}", "surf_{0}", "{0}", "apply_{0}"];
        fill(patterns[kind as usize], &[name, effect])
    }

    fn size_of(&self, picture: &Texture) -> [String; 2] {
        let name = &picture.variable;
        [0, 1].map(|axis| match picture.is_given {
            true => format!("picture_size({name}, {axis})"),
            false => format!(
                "{}_get_{}({name})",
                kind(picture),
                ["width", "height"][axis]
            ),
        })
    }

    fn passed(&self, picture: &Texture) -> String {
        let (kind, [is_smooth, wrap]) = (kind(picture), picture.picture.reading());
        let mipmaps = if has_mipmaps(picture) {
            ", mipmaps: true"
        } else {
            ""
        };
        format!(
            "{{ {kind}: {}, smooth: {}, wrap: {wrap}{mipmaps} }}",
            picture.variable,
            is_smooth == 1
        )
    }

    fn feeds(&self, _: &Script<'_>, picture: &Texture) -> bool {
        picture.shape == FLAT
    }

    fn prepare(&self, surface: &Texture, size: &str) -> String {
        let format = match surface.format {
            Format::Rgba8 => "",
            Format::Rgba16 | Format::Rgba16Float => ", surface_rgba16float",
            Format::Rgba32Float => ", surface_rgba32float",
        };
        let line = |it| format!("{it} = ready_surface({it}, {size}{format});\n");
        surface.variables().map(line).collect()
    }

    fn place(&self, slot: Slot<'_>, setting: &Setting, picture: &Texture) -> Option<String> {
        let function = setting.length.map_or("page_rectangle", |_| "page_place");
        let numbers = format!("{function}({})", optional(picture));
        Some(format!(
            "shader_set_uniform_f_array({}, {numbers});",
            handle(slot)
        ))
    }

    fn begin(
        &self,
        _: &Script<'_>,
        surface: Option<&Texture>,
        size: &str,
        clear: &[String],
    ) -> String {
        let mut lines = match surface.map(|it| (&it.variable, &it.previous)) {
            None => format!(
                "var _room_camera = camera_get_active();\nvar _camera = camera_create_view(0, 0, {size});\n\
                 camera_apply(_camera);\n"
            ),
            // The two were swapped, so it holds the frame before the last.
            Some((own, Some(last))) if clear.is_empty() => {
                format!("surface_copy({own}, 0, 0, {last});\nsurface_set_target({own});\n")
            }
            Some((own, _)) => format!("surface_set_target({own});\n"),
        };
        if let Some(alpha) = clear.last() {
            lines += &format!("draw_clear_alpha({}, {alpha});", colour(clear));
        }
        lines
    }

    fn value(&self, _: &Script<'_>, setting: &Setting, elements: &[Vec<String>]) -> String {
        match elements {
            [only] if setting.length.is_none() => SYNTAX.vector(only),
            _ if setting.shape.is_scalar() => SYNTAX.list(&elements.concat()),
            _ => SYNTAX.rows(elements),
        }
    }

    fn uniform(&self, slot: Slot<'_>, setting: &Setting, value: &str) -> String {
        let kind = if setting.shape.scalar == Scalar::Float {
            'f'
        } else {
            'i'
        };
        let is_one = setting.shape.is_scalar() && setting.length.is_none();
        let many = if is_one { "" } else { "_array" };
        format!(
            "shader_set_uniform_{kind}{many}({}, {value});",
            handle(slot)
        )
    }

    fn sampler(&self, slot: Slot<'_>, picture: &Texture) -> String {
        format!("set_stage({}, {});", handle(slot), optional(picture))
    }

    fn blend(&self, mode: &str, is_premultiplied: bool) -> String {
        let call = match (mode, is_premultiplied) {
            ("none", _) => return "gpu_set_blendenable(false);".into(),
            ("normal", true) => "_ext(bm_one, bm_inv_src_alpha)".into(),
            ("add", true) => "_ext(bm_one, bm_one)".into(),
            _ => format!("(bm_{mode})"),
        };
        format!("gpu_set_blendenable(true);\ngpu_set_blendmode{call};")
    }

    fn tint(&self, tint: &[String]) -> String {
        format!(
            "draw_set_colour({});\ndraw_set_alpha({});",
            colour(tint),
            tint[3]
        )
    }

    fn cover(&self, script: &Script<'_>, picture: &Texture, size: &[String]) -> String {
        let (kind, name, size) = (kind(picture), &picture.variable, size.join(", "));
        let image = if picture.is_surface() { "" } else { ", 0" };
        let call = match picture.is_given {
            true => format!("draw_picture({name}, {size});"),
            false => format!(
                "draw_{kind}_stretched_ext({name}{image}, 0, 0, {size}, draw_get_colour(), draw_get_alpha());"
            ),
        };
        main_sampling(script, picture) + &call
    }

    fn paint(
        &self,
        script: &Script<'_>,
        function: &str,
        picture: &Texture,
        arguments: &str,
    ) -> String {
        let function = if picture.is_surface() {
            "surface"
        } else {
            function
        };
        main_sampling(script, picture)
            + &format!("painter_{function}({}, {arguments});", picture.variable)
    }

    fn left_out(&self, script: &Script<'_>) -> Vec<String> {
        let is_padded = |it: Size| !it.width.is_power_of_two() || !it.height.is_power_of_two();
        let padded = script
            .images
            .iter()
            .filter(|it| has_mipmaps(it) && it.picture.size().is_some_and(is_padded));
        let padded = padded.map(|it| {
            format!(
                "GameMaker pads {} on its texture page, so the port reads it without mipmaps, and it is grainier \
                 wherever it is drawn small; give it sides that are powers of two, such as 512x256",
                it.files[0]
            )
        });
        let mirrored = script
            .surfaces
            .iter()
            .filter(|it| it.picture.sampling.wrap == Wrap::Mirror);
        let mirrored = mirrored.map(|it| {
            format!(
                "GameMaker cannot mirror a surface, so {} repeats",
                it.variable
            )
        });
        padded.chain(mirrored).collect()
    }

    fn files(
        &self,
        effect: &Script<'_>,
        demo: &Script<'_>,
        ported: &[File],
    ) -> Result<[Vec<File>; 2], &'static str> {
        let text = |script: &Script<'_>, template, depth| {
            let surfaces = || script.used_surfaces().flat_map(Texture::variables);
            let mut variables = script.definitions("{0} = {1}");
            let programs = script.programs.iter().filter(|_| script.is_effect);
            variables.extend(programs.map(|it| handles(script, it)));
            variables.extend(surfaces().map(|it| format!("{it} = -1;\n")));
            let freeing =
                surfaces().map(|it| format!("if (surface_exists({it})) surface_free({it});\n"));
            let imports = script.used_images().map(|it| import(script, it));
            let flags = [("demo", !script.is_effect)];
            let helpers = script.text(include_str!("helpers.gml.in"), &[], &flags);
            let swap = "\nvar _swap = {0};\n{0} = {1};\n{1} = _swap;";
            let holes = [
                ("imports", &*imports.collect::<String>()),
                ("variables", &script.indented(&variables, depth)),
                ("helpers", &script.indented(&helpers, depth)),
                ("values", &script.fields(SPELLING.field, 2)),
                ("applies", &script.applies(SPELLING.function)),
                ("frame", &script.body(2 * depth, swap)),
                (
                    "freeing",
                    &script.indented(&freeing.collect::<String>(), 2 * depth),
                ),
            ];
            script.text(template, &holes, &[])
        };
        let (name, code) = (effect.name, text(effect, include_str!("effect.gml.in"), 1));
        let own = package::script(effect, &format!("scr_{name}_effect"), code);
        let event = |(event, template)| {
            File::text(
                format!("objects/obj_{name}/{event}_0.gml"),
                text(demo, template, 0),
            )
        };
        let events = [
            ("Create", include_str!("create.gml.in")),
            ("Draw", include_str!("draw.gml.in")),
            ("CleanUp", "effect.clean_up();\n$freeing$"),
        ];
        let mut others = Vec::from(events.map(event));
        others.push(package::object(demo));
        if demo.words.iter().any(|it| it.starts_with("painter_")) {
            others.extend(package::script(
                demo,
                "scr_painter",
                include_str!("painter.gml").into(),
            ));
        }
        let package = package::write([effect, demo], &[&own[..], &others].concat(), ported);
        others.push(package.ok_or("the package is too large for a zip file")?);
        Ok([own.into(), others])
    }
}
