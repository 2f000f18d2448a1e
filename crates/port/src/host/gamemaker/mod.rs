//! The events of a GameMaker object that draws a scene.

use shadewright_frame::{Format, Wrap};
use shadewright_glsl::tree::Scalar;
use shadewright_ir::Sampler;
use shadewright_scene::bound::Setting;
use shadewright_scene::write::File;

use super::script::{Kind, Program, Script, Texture, hosted};
use super::writer::{Host, Slot, Spelling};
use crate::translate::Syntax;

pub(super) struct Gml;

const SYNTAX: Syntax = Syntax {
    prefix: "_",
    keywords: "all and begin catch constructor delete div end enum exit finally function global globalvar mod new noone not \
               or other pi repeat self static then throw try until var with xor _width _height _mouse_x _mouse_y _view_scale",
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
    pointer: ["mouse_x", "mouse_y"],
    is_button_down: "mouse_check_button(mb_left)",
    own_sampler: Some("gm_BaseTexture"),
    surface_texture: "surface_get_texture({0})",
    shader: ["shader_set({0});", "shader_reset();"],
    end: ["surface_reset_target();", ""],
    paint: "painter_{0}({1});",
    keeps_quad: false,
    draws_meshes: false,
};

/// The variable that holds a uniform's or a sampler's handle.
fn handle(slot: Slot<'_>) -> String {
    let name = slot.name.replace(']', "").replace(['.', '['], "_");
    let name = name.trim_start_matches("u_");
    match slot.script.programs.len() {
        1 => format!("u_{name}"),
        _ => format!("u_{}_{name}", slot.program.name.trim_start_matches("shd_")),
    }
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
fn sampling(texture: &Texture, stage: Option<&str>) -> String {
    let call = stage.map_or("(".into(), |stage| format!("_ext({stage}, "));
    let sampling = texture.picture.sampling;
    let (is_smooth, repeats) = (sampling.filter.is_linear(), sampling.wrap != Wrap::Clamp);
    let lines =
        format!("gpu_set_texfilter{call}{is_smooth});\ngpu_set_texrepeat{call}{repeats});\n");
    match sampling.filter {
        filter if filter.has_mipmaps() => format!("{lines}gpu_set_tex_mip_enable{call}mip_on);\n"),
        _ => lines,
    }
}

/// The plain functions set every stage, and so would undo what another sampler has been given.
fn main_sampling(script: &Script<'_>, picture: &Texture) -> String {
    let mut others = script.programs.iter().flat_map(other_samplers);
    sampling(picture, others.next().map(|_| "0"))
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
    let uniforms = hosted(program.draw).map(|it| ("uniform", &it.name));
    let samplers = other_samplers(program).map(|it| ("sampler_index", &it.name));
    let line = |(kind, name): (_, &String)| {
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
    uniforms.chain(samplers).map(line).collect()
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

    fn begin(
        &self,
        script: &Script<'_>,
        surface: Option<&Texture>,
        size: &str,
        clear: &[String],
    ) -> String {
        let mut lines = String::new();
        if let Some(surface) = surface {
            let format = match surface.format {
                Format::Rgba8 => "",
                Format::Rgba16 | Format::Rgba16Float => ", surface_rgba16float",
                Format::Rgba32Float => ", surface_rgba32float",
            };
            for it in surface.variables() {
                lines +=
                    &format!("if (!surface_exists({it})) {it} = surface_create({size}{format});\n");
            }
            lines += &format!("surface_set_target({});\n", surface.variable);
        }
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
        format!("texture_set_stage({stage}, {texture});\n") + &sampling(picture, Some(&stage))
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

    fn files(&self, script: &Script<'_>) -> Result<Vec<File>, &'static str> {
        let import = |it: &Texture| {
            format!(
                "// Import {} as the sprite {}, on a separate texture page.\n",
                it.files[0], it.variable
            )
        };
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
