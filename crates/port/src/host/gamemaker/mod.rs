//! The events of a GameMaker object that draws a scene.

use shadewright_frame::{Format, Size, Wrap};
use shadewright_glsl::tree::Scalar;
use shadewright_ir::Sampler;
use shadewright_scene::bound::Setting;
use shadewright_scene::write::{File, free_name};

use super::script::{Kind, Program, Script, Texture, hosted};
use super::writer::{Host, Slot, Spelling};
use crate::translate::Syntax;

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
               _width _height _mouse_x _mouse_y _view_scale _surface _camera _room_camera _swap",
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
        ("mod", "painter_mod({0}, {1})"),
        ("fract", "painter_mod({0}, 1)"),
        ("smoothstep", "painter_smoothstep({0}, {1}, {2})"),
        ("random", "painter_random({0}, {1})"),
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
    shader: ["shader_set({0});", "shader_reset();"],
    end: ["surface_reset_target();", ""],
    paint: "painter_{0}({1});",
    keeps_quad: false,
    draws_meshes: false,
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

/// The comment that says how to make a sprite of a picture.
fn import(script: &Script<'_>, image: &Texture) -> String {
    let mut drawn = script
        .scene
        .draws()
        .filter_map(|it| script.texture(it.picture.as_ref()?));
    let is_drawn = drawn.any(|it| it.variable == image.variable);
    let how = if has_mipmaps(image) {
        ", with Separate Texture Page on, for its mipmaps"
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
        "// Import {} as the sprite {}{how}.{crop}\n",
        image.files[0], image.variable
    )
}

fn other_samplers<'a>(program: &'a Program<'_>) -> impl Iterator<Item = &'a Sampler> {
    program
        .samplers()
        .filter(|it| SPELLING.own_sampler != Some(&it.name))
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
    fn variable(&self, name: &str, kind: Kind) -> String {
        format!("{}{name}", ["spr_", "surf_", ""][kind as usize])
    }

    fn size_of(&self, picture: &Texture) -> [String; 2] {
        ["width", "height"]
            .map(|side| format!("{}_get_{side}({})", kind(picture), picture.variable))
    }

    /// The textures of its stages are not a shader's own, and not every device keeps its uniforms.
    fn keeps_inputs(&self) -> bool {
        false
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
        let (sprite, [is_smooth, wrap]) = (&picture.variable, picture.picture.reading());
        let numbers = match setting.length {
            _ if picture.is_surface() => return None,
            Some(_) => format!("page_place({sprite}, 0, {}, {wrap})", is_smooth == 1),
            None => format!("page_rectangle({sprite}, 0)"),
        };
        Some(format!(
            "shader_set_uniform_f_array({}, {numbers});",
            handle(slot)
        ))
    }

    fn begin(
        &self,
        script: &Script<'_>,
        surface: Option<&Texture>,
        _: &str,
        clear: &[String],
    ) -> String {
        let mut lines = match surface.map(|it| (&it.variable, &it.previous)) {
            None => "camera_apply(_camera);\n".into(),
            // The two were swapped, so it holds the frame before the last.
            Some((own, Some(last))) if clear.is_empty() => {
                format!("surface_copy({own}, 0, 0, {last});\nsurface_set_target({own});\n")
            }
            Some((own, _)) => format!("surface_set_target({own});\n"),
        };
        if let Some(alpha) = clear.last().filter(|_| !script.is_simple) {
            lines += &format!("draw_clear_alpha({}, {alpha});", colour(clear));
        }
        lines
    }

    fn uniform(&self, slot: Slot<'_>, setting: &Setting, elements: &[Vec<String>]) -> String {
        let kind = if setting.shape.scalar == Scalar::Float {
            'f'
        } else {
            'i'
        };
        let handle = handle(slot);
        match elements {
            [only] if !setting.shape.is_matrix() => {
                format!("shader_set_uniform_{kind}({handle}, {});", only.join(", "))
            }
            _ => format!(
                "shader_set_uniform_{kind}_array({handle}, {});",
                SYNTAX.rows(elements)
            ),
        }
    }

    fn sampler(&self, slot: Slot<'_>, picture: &Texture) -> String {
        let stage = handle(slot);
        let texture = match picture.is_surface() {
            true => self.texture(picture),
            false => format!("sprite_get_texture({}, 0)", picture.variable),
        };
        format!("texture_set_stage({stage}, {texture});\n")
            + &sampling(slot.script, picture, Some(&stage))
    }

    fn blend(&self, _: &Script<'_>, mode: &str, is_premultiplied: bool) -> String {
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
        let (ending, tint) = match script.is_simple {
            true => ("", ""),
            false => ("_ext", ", draw_get_colour(), draw_get_alpha()"),
        };
        main_sampling(script, picture)
            + &format!("draw_{kind}_stretched{ending}({name}{image}, 0, 0, {size}{tint});")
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

    fn files(&self, script: &Script<'_>) -> Result<Vec<File>, &'static str> {
        let import = |it| import(script, it);
        let surfaces = || script.surfaces.iter().flat_map(Texture::variables);
        let mut variables = script.definitions("{0} = {1}", "{0}: {1}");
        variables.extend(script.programs.iter().map(|it| handles(script, it)));
        variables.extend(surfaces().map(|it| format!("{it} = -1;\n")));
        variables.extend(script.mentions("_frame").then_some("frames_drawn = 0;\n"));
        let holes = [
            (
                "imports",
                &*script.images.iter().map(import).collect::<String>(),
            ),
            ("variables", &format!("{}\n", variables.trim_end())),
            (
                "frame",
                &script.body(0, "\nvar _swap = {0};\n{0} = {1};\n{1} = _swap;"),
            ),
        ];
        let event = |name| format!("objects/obj_{}/{name}_0.gml", script.name);
        let mut files = vec![
            script.file(
                &event("Create"),
                include_str!("create.gml.in"),
                &holes,
                &[("variables", !variables.is_empty())],
            ),
            script.file(&event("Draw"), include_str!("draw.gml.in"), &holes, &[]),
        ];
        let freeing: String = surfaces()
            .map(|it| format!("if (surface_exists({it})) surface_free({it});\n"))
            .collect();
        files.extend((!freeing.is_empty()).then(|| File::text(event("CleanUp"), freeing)));
        if script.words.iter().any(|it| it.starts_with("painter_")) {
            files.push(File::text(
                "scripts/scr_painter/scr_painter.gml",
                include_str!("painter.gml"),
            ));
        }
        Ok(files)
    }
}
