//! The events of a GameMaker object that draws a scene.

use std::fmt::Write;

use shadewright_frame::{Filter, Format, Wrap};
use shadewright_glsl::tree::Scalar;
use shadewright_ir::Sampler;
use shadewright_rewrite::Result;

use crate::bundle::File;
use crate::dialect::gamemaker::asset;
use crate::host::{Host, Kind, Program, Resource, Script, Step, Syntax, hosted};

pub(super) struct Gml;

const SYNTAX: Syntax = Syntax {
    comment: "//",
    indent: "    ",
    end: ";",
    constant: "var {0} = {1}",
    variable: "var {0} = {1}",
    prefix: "_",
    keywords: "all and begin catch constructor delete div end enum exit finally function global globalvar mod new noone not \
               or other pi repeat self static then throw try until var with xor _width _height _mouse_x _mouse_y _view_scale",
    has_integers: false,
    list: "[{0}]",
    element: "{0}[{1}]",
    first_index: 0,
    append: "array_push({0}, {1})",
    logic: ["&&", "||", "!", "!=", "=="],
    select: "({0}) ? {1} : {2}",
    open_if: "if ({0}) {",
    open_else: "} else {",
    open_while: "while ({0}) {",
    open_for: "for (var {0} = 0; {0} <= {1} - 1; {0}++) {",
    open_function: "function {0}({1}) {",
    close: "}",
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
};

/// The variable that holds a uniform's or a sampler's handle.
fn handle(script: &Script<'_>, program: &Program<'_>, name: &str) -> String {
    let name = name.replace(']', "").replace(['.', '['], "_");
    let name = name.trim_start_matches("u_");
    if script.programs.len() == 1 {
        format!("u_{name}")
    } else {
        format!("u_{}_{name}", program.name.trim_start_matches("shd_"))
    }
}

fn is_surface(picture: &Resource) -> bool {
    picture.files.is_empty()
}

fn texture(picture: &Resource) -> String {
    match is_surface(picture) {
        true => format!("surface_get_texture({})", picture.variable),
        false => format!("sprite_get_texture({}, 0)", picture.variable),
    }
}

/// The lines that set how textures are read: all of them, or the one at a `stage`.
fn sampling(picture: &Resource, stage: Option<&str>) -> String {
    let (ending, stage) = stage.map_or(("", String::new()), |stage| ("_ext", format!("{stage}, ")));
    let (is_smooth, repeats) = (
        picture.sampling.filter != Filter::Nearest,
        picture.sampling.wrap != Wrap::Clamp,
    );
    let mipmaps = match picture.sampling.filter {
        Filter::Mipmap => format!("\ngpu_set_tex_mip_enable{ending}({stage}mip_on);"),
        _ => String::new(),
    };
    format!(
        "gpu_set_texfilter{ending}({stage}{is_smooth});\ngpu_set_texrepeat{ending}({stage}{repeats});{mipmaps}"
    )
}

/// The plain functions set every stage, and so would undo what another sampler has been given.
fn main_sampling(script: &Script<'_>, picture: &Resource) -> String {
    let has_others = script
        .programs
        .iter()
        .any(|it| other_samplers(it).next().is_some());
    sampling(picture, has_others.then_some("0"))
}

fn other_samplers<'a>(program: &Program<'a>) -> impl Iterator<Item = &'a Sampler> {
    let all = program.compiled.shader.samplers.iter();
    all.filter(|it| it.used && it.name != "gm_BaseTexture")
}

fn colour(channels: &[String]) -> String {
    let byte = |channel: &String| match channel.parse::<f64>() {
        Ok(known) => ((known * 255.0 + 1e-3) as u8).to_string(),
        Err(_) => format!("255 * clamp({channel}, 0, 1)"),
    };
    match channels[..3]
        .iter()
        .map(byte)
        .collect::<Vec<_>>()
        .join(", ")
    {
        all if all == "255, 255, 255" => "c_white".into(),
        all if all == "0, 0, 0" => "c_black".into(),
        all => format!("make_colour_rgb({all})"),
    }
}

impl Host for Gml {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn variable(&self, name: &str, kind: Kind) -> String {
        asset(["spr_", "surf_", "shd_"][kind as usize], name)
    }

    fn pointer(&self) -> (Option<&'static str>, [&'static str; 2]) {
        (None, ["mouse_x", "mouse_y"])
    }

    fn size_of(&self, picture: &Resource) -> [String; 2] {
        let kind = if is_surface(picture) {
            "surface"
        } else {
            "sprite"
        };
        ["width", "height"].map(|side| format!("{kind}_get_{side}({})", picture.variable))
    }

    fn spell(&self, script: &Script<'_>, step: Step<'_>) -> String {
        match step {
            Step::Begin {
                surface,
                size,
                clear,
            } => {
                let mut lines = String::new();
                if let Some(surface) = surface {
                    let format = match surface.format {
                        Format::Rgba8 => "",
                        Format::Rgba16 | Format::Rgba16Float => ", surface_rgba16float",
                        Format::Rgba32Float => ", surface_rgba32float",
                    };
                    for it in [&surface.variable].into_iter().chain(&surface.previous) {
                        _ = writeln!(
                            lines,
                            "if (!surface_exists({it})) {it} = surface_create({}{format});",
                            size.join(", ")
                        );
                    }
                    _ = writeln!(lines, "surface_set_target({});", surface.variable);
                }
                let clear = clear.filter(|_| !script.is_simple);
                lines.extend(
                    clear.map(|it| format!("draw_clear_alpha({}, {});", colour(it), it[3])),
                );
                lines.trim_end().into()
            }
            Step::End { surface } => surface.map_or("", |_| "surface_reset_target();").into(),
            Step::Shader(program) => program.map_or("shader_reset();".into(), |it| {
                format!("shader_set({});", it.variable)
            }),
            Step::Uniform {
                program,
                setting,
                elements,
            } => {
                let kind = if setting.shape.scalar == Scalar::Float {
                    "f"
                } else {
                    "i"
                };
                let handle = handle(script, program, &setting.name);
                match elements {
                    [only] if only.len() <= 4 && !setting.shape.is_matrix() => {
                        format!("shader_set_uniform_{kind}({handle}, {});", only.join(", "))
                    }
                    _ => {
                        let rows: String = elements
                            .iter()
                            .map(|it| format!("    {},\n", it.join(", ")))
                            .collect();
                        format!("shader_set_uniform_{kind}_array({handle}, [\n{rows}]);")
                    }
                }
            }
            Step::Texture { sampler, .. } if sampler.name == "gm_BaseTexture" => String::new(),
            Step::Texture {
                program,
                sampler,
                picture,
            } => {
                let stage = handle(script, program, &sampler.name);
                format!(
                    "texture_set_stage({stage}, {});\n{}",
                    texture(picture),
                    sampling(picture, Some(&stage))
                )
            }
            Step::Blend("none", _) => "gpu_set_blendenable(false);".into(),
            Step::Blend(mode, is_premultiplied) => {
                let mode = mode.trim_start_matches("bm_");
                let call = match (mode, is_premultiplied) {
                    ("normal", true) => "_ext(bm_one, bm_inv_src_alpha)".into(),
                    ("add", true) => "_ext(bm_one, bm_one)".into(),
                    _ => format!("(bm_{mode})"),
                };
                format!("gpu_set_blendenable(true);\ngpu_set_blendmode{call};")
            }
            Step::Tint(tint) => format!(
                "draw_set_colour({});\ndraw_set_alpha({});",
                colour(tint),
                tint[3]
            ),
            Step::Cover { picture, size } if script.is_simple => {
                format!(
                    "{}\ndraw_sprite_stretched({}, 0, 0, 0, {});",
                    main_sampling(script, picture),
                    picture.variable,
                    size.join(", ")
                )
            }
            Step::Cover { picture, size } => {
                let (variable, size) = (&picture.variable, size.join(", "));
                let thing = if is_surface(picture) {
                    format!("surface_stretched_ext({variable}")
                } else {
                    format!("sprite_stretched_ext({variable}, 0")
                };
                format!(
                    "{}\ndraw_{thing}, 0, 0, {size}, draw_get_colour(), draw_get_alpha());",
                    main_sampling(script, picture)
                )
            }
            Step::Paint {
                function,
                picture,
                arguments,
            } => {
                let before = picture.map_or(String::new(), |it| main_sampling(script, it) + "\n");
                let function = if picture.is_some_and(is_surface) {
                    "surface"
                } else {
                    function
                };
                let all: Vec<_> = picture
                    .iter()
                    .map(|it| &it.variable)
                    .chain(arguments)
                    .cloned()
                    .collect();
                format!("{before}painter_{function}({});", all.join(", "))
            }
        }
    }

    fn files(&self, script: &Script<'_>) -> Result<Vec<File>> {
        let has_painter = script
            .frame
            .iter()
            .chain(&script.functions)
            .any(|line| line.contains("painter_"));
        let mut advice = "Put this in an object's Create event, and the other files beside it in the events of their names.\n".to_owned();
        for image in &script.images {
            _ = writeln!(
                advice,
                "Import {} as the sprite {}, on a separate texture page.",
                image.files[0], image.variable
            );
        }
        let mut create =
            script.heading(&advice) + "\n" + &script.definitions("{0} = {1}", "{0}: {1}");
        for program in &script.programs {
            let samplers = other_samplers(program);
            let uniforms = hosted(program.draw).map(|it| ("uniform", &it.name));
            for (kind, name) in uniforms.chain(samplers.map(|it| ("sampler_index", &it.name))) {
                _ = writeln!(
                    create,
                    "{} = shader_get_{kind}({}, \"{name}\");",
                    handle(script, program, name),
                    program.variable
                );
            }
        }
        let surfaces = || {
            script
                .surfaces
                .iter()
                .flat_map(|it| [&it.variable].into_iter().chain(&it.previous))
        };
        create.extend(surfaces().map(|it| format!("{it} = -1;\n")));
        create += if script.mentions("_frame") {
            "frames_drawn = 0;\n"
        } else {
            ""
        };
        let locals = [
            ("_time", "current_time / 1000"),
            ("_frame", "frames_drawn++"),
            ("_width", "room_width"),
            ("_height", "room_height"),
        ];
        let mut draw: String = locals
            .iter()
            .filter(|it| script.mentions(it.0))
            .map(|(name, value)| format!("var {name} = {value};\n"))
            .collect();
        _ = writeln!(
            draw,
            "\ngpu_push_state();\n{}gpu_pop_state();",
            script.body(0)
        );
        for (now, last) in script
            .surfaces
            .iter()
            .filter_map(|it| Some((&it.variable, it.previous.as_ref()?)))
        {
            _ = writeln!(
                draw,
                "\nvar _swap = {now};\n{now} = {last};\n{last} = _swap;"
            );
        }
        let clean: String = surfaces()
            .map(|it| format!("if (surface_exists({it})) surface_free({it});\n"))
            .collect();
        let events = [
            ("Create", create.trim_end().to_owned() + "\n"),
            ("Draw", draw),
            ("CleanUp", clean),
        ];
        let events = events.into_iter().filter(|it| !it.1.is_empty());
        let object = asset("obj_", script.name);
        let painter = has_painter.then(|| {
            File::text(
                "scripts/scr_painter/scr_painter.gml",
                include_str!("painter.gml"),
            )
        });
        Ok(events
            .map(|(event, text)| File::text(format!("objects/{object}/{event}_0.gml"), text))
            .chain(painter)
            .collect())
    }
}
