//! A LÖVE game that draws a scene.

use std::fmt::Write;

use shadewright_frame::{Filter, Format, Wrap};
use shadewright_ir::Dimension;
use shadewright_rewrite::Result;

use crate::bundle::File;
use crate::host::{Host, Kind, Resource, Script, Step, Syntax};

pub(super) struct Lua;

const SYNTAX: Syntax = Syntax {
    comment: "--",
    indent: "    ",
    end: "",
    constant: "local {0} = {1}",
    variable: "local {0} = {1}",
    prefix: "",
    keywords: "and break do else elseif end false for function goto if in local nil not or repeat return then true \
               until while love math table glsl painter controls send pointer width height mouse_x mouse_y view_scale",
    has_integers: false,
    list: "{ {0} }",
    element: "{0}[{1} + 1]",
    first_index: 1,
    append: "table.insert({0}, {1})",
    logic: ["and", "or", "not ", "~=", "=="],
    select: "{0} and {1} or {2}",
    open_if: "if {0} then",
    open_else: "else",
    open_while: "while {0} do",
    open_for: "for {0} = 0, {1} - 1 do",
    open_function: "local function {0}({1})",
    close: "end",
    functions: &[
        ("PI", "math.pi"),
        ("TAU", "(2 * math.pi)"),
        ("radians", "math.rad({0})"),
        ("degrees", "math.deg({0})"),
        ("pow", "({0} ^ {1})"),
        ("mod", "({0} % {1})"),
        ("fract", "({0} % 1)"),
        ("counter", "{0}"),
        ("sign", "glsl.sign({0})"),
        ("trunc", "glsl.trunc({0})"),
        ("step", "glsl.step({0}, {1})"),
        ("random", "glsl.random({0}, {1})"),
        ("clamp", "glsl.clamp({0}, {1}, {2})"),
        ("mix", "glsl.mix({0}, {1}, {2})"),
        ("smoothstep", "glsl.smoothstep({0}, {1}, {2})"),
        ("rectangle", "painter.rectangle({0}, {1})"),
        ("ellipse", "painter.ellipse({0}, {1}, {2})"),
        ("*", "math.{0}({1})"),
    ],
};

/// Lua refuses a call with some 250 arguments.
const MOST_ARGUMENTS: usize = 100;

const SEND: &str = "\
-- A driver drops a uniform that cannot affect the picture, and sending that would be an error.
local function send(shader, name, ...)
    if shader:hasUniform(name) then
        shader:send(name, ...)
    end
end

";

/// The lines that make a texture be read as it was.
fn sampling(resource: &Resource, variable: &str) -> String {
    let mut lines = String::new();
    if resource.sampling.filter == Filter::Nearest {
        _ = write!(lines, "\n{variable}:setFilter(\"nearest\", \"nearest\")");
    }
    match resource.sampling.wrap {
        Wrap::Clamp => {}
        Wrap::Repeat => _ = write!(lines, "\n{variable}:setWrap(\"repeat\", \"repeat\")"),
        Wrap::Mirror => {
            _ = write!(
                lines,
                "\n{variable}:setWrap(\"mirroredrepeat\", \"mirroredrepeat\")"
            )
        }
    }
    lines
}

fn new_canvas(surface: &Resource, variable: &str, size: &[String]) -> String {
    let format = match surface.format {
        Format::Rgba8 => "",
        Format::Rgba16 | Format::Rgba16Float => ", { format = \"rgba16f\" }",
        Format::Rgba32Float => ", { format = \"rgba32f\" }",
    };
    let lines = format!(
        "\n{variable} = love.graphics.newCanvas({}{format}){}",
        size.join(", "),
        sampling(surface, variable)
    );
    format!(
        "if not {variable} then{}\nend\n",
        lines.replace('\n', "\n    ")
    )
}

impl Host for Lua {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn variable(&self, name: &str, kind: Kind) -> String {
        format!("{name}_{}", ["image", "canvas", "shader"][kind as usize])
    }

    fn pointer(&self) -> (Option<&'static str>, [&'static str; 2]) {
        (Some("pointer"), ["pointer.x", "pointer.y"])
    }

    fn size_of(&self, picture: &Resource) -> [String; 2] {
        ["Width", "Height"].map(|side| format!("{}:get{side}()", picture.variable))
    }

    fn spell(&self, _script: &Script<'_>, step: Step<'_>) -> String {
        match step {
            Step::Begin {
                surface,
                size,
                clear,
            } => {
                let mut lines = String::new();
                if let Some(surface) = surface {
                    lines.extend(
                        [&surface.variable]
                            .into_iter()
                            .chain(&surface.previous)
                            .map(|it| new_canvas(surface, it, size)),
                    );
                    _ = writeln!(lines, "love.graphics.setCanvas({})", surface.variable);
                }
                let clear = clear
                    .filter(|it| surface.is_some() || it[..3].iter().any(|channel| channel != "0"));
                lines.extend(clear.map(|it| format!("love.graphics.clear({})", it.join(", "))));
                lines.trim_end().into()
            }
            Step::End { surface: Some(_) } => "love.graphics.setCanvas()".into(),
            Step::End { surface: None } => "love.graphics.setBlendMode(\"alpha\")".into(),
            Step::Shader(program) => format!(
                "love.graphics.setShader({})",
                program.map_or("", |it| &it.variable)
            ),
            Step::Uniform {
                program,
                setting,
                elements,
            } => {
                let element = |all: &Vec<String>| {
                    if let [only] = &all[..] {
                        only.clone()
                    } else {
                        SYNTAX.list(all)
                    }
                };
                let layout = if setting.shape.is_matrix() {
                    " \"column\","
                } else {
                    ""
                };
                let gap = if elements.len() > 1 && !setting.shape.is_scalar() {
                    "\n    "
                } else {
                    " "
                };
                let values: Vec<_> = elements
                    .iter()
                    .map(|it| format!("{gap}{}", element(it)))
                    .collect();
                let values = match values.join(",") {
                    all if elements.len() > MOST_ARGUMENTS => format!(" unpack({{{all} }})"),
                    all => all,
                };
                format!(
                    "send({}, \"{}\",{layout}{values})",
                    program.variable, setting.name
                )
            }
            Step::Texture { sampler, .. } if sampler.name == "MainTex" => String::new(),
            Step::Texture {
                program,
                sampler,
                picture,
            } if sampler.dimension == Dimension::D2 => {
                format!(
                    "send({}, \"{}\", {})",
                    program.variable, sampler.name, picture.variable
                )
            }
            Step::Texture { sampler, .. } => format!(
                "-- Send a cube, volume or array image to `{}` here.",
                sampler.name
            ),
            Step::Blend("none", _) => {
                "love.graphics.setBlendMode(\"replace\", \"premultiplied\")".into()
            }
            Step::Blend(mode, is_premultiplied) => {
                let is_premultiplied =
                    is_premultiplied || matches!(mode, "multiply" | "lighten" | "darken");
                format!(
                    "love.graphics.setBlendMode(\"{mode}\"{})",
                    if is_premultiplied {
                        ", \"premultiplied\""
                    } else {
                        ""
                    }
                )
            }
            Step::Tint(tint) => format!("love.graphics.setColor({})", tint.join(", ")),
            Step::Cover { picture, size } => {
                let [width, height] = self.size_of(picture);
                let grouped = |it: &String| {
                    if it.contains(' ') {
                        format!("({it})")
                    } else {
                        it.clone()
                    }
                };
                format!(
                    "love.graphics.draw({}, 0, 0, 0, {} / {width}, {} / {height})",
                    picture.variable,
                    grouped(&size[0]),
                    grouped(&size[1])
                )
            }
            Step::Paint {
                function,
                picture,
                arguments,
            } => {
                let all: Vec<_> = picture
                    .iter()
                    .map(|it| &it.variable)
                    .chain(arguments)
                    .cloned()
                    .collect();
                format!("painter.{function}({})", all.join(", "))
            }
        }
    }

    fn files(&self, script: &Script<'_>) -> Result<Vec<File>> {
        let modules = [
            ("glsl", include_str!("glsl.lua")),
            ("painter", include_str!("painter.lua")),
        ];
        let modules: Vec<_> = modules
            .into_iter()
            .filter(|it| script.mentions(it.0))
            .collect();
        let mut text = script.heading("Run it with `love .` in this folder.") + "\n";
        text.extend(
            modules
                .iter()
                .map(|(name, _)| format!("local {name} = require(\"{name}\")\n")),
        );
        text += if modules.is_empty() { "" } else { "\n" };
        text += &script.definitions("local {0} = {1}", "{0} = {1}");
        for program in &script.programs {
            let files: Vec<_> = [false, true]
                .iter()
                .filter_map(|&it| program.file(it))
                .map(|it| format!("\"{it}\""))
                .collect();
            _ = writeln!(
                text,
                "local {} = love.graphics.newShader({})",
                program.variable,
                files.join(", ")
            );
        }
        for image in script
            .images
            .iter()
            .filter(|it| script.mentions(&it.variable))
        {
            let options = if image.sampling.filter == Filter::Mipmap {
                ", { mipmaps = true }"
            } else {
                ""
            };
            let (variable, file) = (&image.variable, &image.files[0]);
            _ = writeln!(
                text,
                "local {variable} = love.graphics.newImage(\"{file}\"{options}){}",
                sampling(image, variable)
            );
        }
        let mut swaps = String::new();
        for Resource {
            variable, previous, ..
        } in &script.surfaces
        {
            text.extend(
                [variable]
                    .into_iter()
                    .chain(previous)
                    .map(|it| format!("local {it}\n")),
            );
            swaps.extend(
                previous
                    .iter()
                    .map(|last| format!("    {variable}, {last} = {last}, {variable}\n")),
            );
        }
        let (has_time, has_frame) = (script.mentions("time"), script.mentions("frame"));
        let parts = [
            (has_time, "local time = 0\n"),
            (has_frame, "local frame = 0\n"),
            (script.mentions("pointer"), "local pointer\n"),
            (true, "\n"),
            (script.mentions("send"), SEND),
            (
                has_time,
                "function love.update(dt)\n    time = time + dt\nend\n\n",
            ),
            (
                script.mentions("pointer"),
                "function love.mousemoved(x, y)\n    pointer = { x = x, y = y }\nend\n\n",
            ),
            (true, "function love.draw()\n"),
            (
                script.mentions("width") || script.mentions("height"),
                "    local width, height = love.graphics.getDimensions()\n",
            ),
            (true, &script.body(1)),
            (true, &swaps),
            (has_frame, "    frame = frame + 1\n"),
            (true, "end\n"),
        ];
        text.extend(parts.iter().filter(|it| it.0).map(|it| it.1));
        let (name, size) = (script.name, script.size());
        let settings = format!(
            "function love.conf(t)\n    t.window.title = \"{name}\"\n    t.window.width = {}\n    t.window.height = {}\n    \
             t.modules.audio = false\nend\n",
            size.width, size.height
        );
        let modules = modules
            .iter()
            .map(|(name, text)| File::text(format!("{name}.lua"), *text));
        Ok([
            File::text("main.lua", text),
            File::text("conf.lua", settings),
        ]
        .into_iter()
        .chain(modules)
        .collect())
    }
}
