//! A LÖVE game that draws a scene.

use shadewright_frame::{Format, Wrap};
use shadewright_scene::bound::Setting;
use shadewright_scene::write::File;

use super::script::{Kind, Script, Texture};
use super::writer::{Host, Slot, Spelling};
use crate::translate::Syntax;

pub(super) struct Lua;

const SYNTAX: Syntax = Syntax {
    comment: "--",
    indent: "    ",
    end: "",
    constant: "local {0} = {1}",
    variable: "local {0} = {1}",
    prefix: "",
    function_prefix: "",
    keywords: "and break do else elseif end false for function goto if in local nil not or repeat return then true \
               until while love math table glsl painter controls send pointer width height mouse_x mouse_y view_scale",
    has_integers: false,
    has_exponents: true,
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

const SPELLING: Spelling = Spelling {
    syntax: SYNTAX,
    is_pointer_placed: Some("pointer"),
    pointer: ["pointer.x", "pointer.y"],
    is_button_down: "love.mouse.isDown(1)",
    own_sampler: Some("MainTex"),
    surface_texture: "{0}",
    shader: ["love.graphics.setShader({0})", "love.graphics.setShader()"],
    end: [
        "love.graphics.setCanvas()",
        "love.graphics.setBlendMode(\"alpha\")",
    ],
    paint: "painter.{0}({1})",
    keeps_quad: false,
    draws_meshes: false,
};

/// Lua refuses a call with some 250 arguments.
const MOST_ARGUMENTS: usize = 100;

/// The lines that make a texture be read as it was.
fn sampling(texture: &Texture, variable: &str, indent: &str) -> String {
    let sampling = texture.picture.sampling;
    let filter = (!sampling.filter.is_linear()).then_some(("Filter", "nearest"));
    let wrap = match sampling.wrap {
        Wrap::Clamp => None,
        Wrap::Repeat => Some(("Wrap", "repeat")),
        Wrap::Mirror => Some(("Wrap", "mirroredrepeat")),
    };
    let line = |(what, how)| format!("{indent}{variable}:set{what}(\"{how}\", \"{how}\")\n");
    filter.into_iter().chain(wrap).map(line).collect()
}

fn resources(script: &Script<'_>) -> String {
    let shaders = script.programs.iter().map(|program| {
        let files = Vec::from_iter(program.files().into_iter().flatten()).join("\", \"");
        format!(
            "local {} = love.graphics.newShader(\"{files}\")\n",
            program.variable
        )
    });
    let images = script
        .images
        .iter()
        .filter(|it| script.mentions(&it.variable));
    let images = images.map(|image| {
        let (name, file) = (&image.variable, &image.files[0]);
        let options = match image.picture.sampling.filter {
            filter if filter.has_mipmaps() => ", { mipmaps = true }",
            _ => "",
        };
        format!("local {name} = love.graphics.newImage(\"{file}\"{options})\n")
            + &sampling(image, name, "")
    });
    let canvases = script.surfaces.iter().flat_map(Texture::variables);
    shaders
        .chain(images)
        .chain(canvases.map(|it| format!("local {it}\n")))
        .collect()
}

fn send(Slot { program, name, .. }: Slot<'_>, values: &str) -> String {
    format!("send({}, \"{name}\",{values})", program.variable)
}

impl Host for Lua {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn variable(&self, name: &str, kind: Kind) -> String {
        format!("{name}_{}", ["image", "canvas", "shader"][kind as usize])
    }

    fn size_of(&self, picture: &Texture) -> [String; 2] {
        ["Width", "Height"].map(|side| format!("{}:get{side}()", picture.variable))
    }

    fn prepare(&self, surface: &Texture, size: &str) -> String {
        let format = match surface.format {
            Format::Rgba8 => "",
            Format::Rgba16 | Format::Rgba16Float => ", { format = \"rgba16f\" }",
            Format::Rgba32Float => ", { format = \"rgba32f\" }",
        };
        let make = |it: &String| {
            let sampling = sampling(surface, it, SYNTAX.indent);
            format!(
                "if not {it} then\n    {it} = love.graphics.newCanvas({size}{format})\n{sampling}end\n"
            )
        };
        surface.variables().map(make).collect()
    }

    fn begin(
        &self,
        _: &Script<'_>,
        surface: Option<&Texture>,
        _size: &str,
        clear: &[String],
    ) -> String {
        let target = |it: &Texture| format!("love.graphics.setCanvas({})\n", it.variable);
        let mut lines = surface.map(target).unwrap_or_default();
        // LÖVE has cleared the screen to black.
        if clear
            .iter()
            .take(3)
            .any(|it| surface.is_some() || it != "0")
        {
            lines += &format!("love.graphics.clear({})", clear.join(", "));
        }
        lines
    }

    fn uniform(&self, slot: Slot<'_>, setting: &Setting, elements: &[Vec<String>]) -> String {
        let layout = if setting.shape.is_matrix() {
            " \"column\","
        } else {
            ""
        };
        let is_long = elements.len() > 1 && !setting.shape.is_scalar();
        let gap = if is_long { "\n    " } else { " " };
        let values = elements
            .iter()
            .map(|it| format!("{gap}{}", SYNTAX.vector(it)));
        let mut values = values.collect::<Vec<_>>().join(",");
        if elements.len() > MOST_ARGUMENTS {
            values = format!(" unpack({{{values} }})");
        }
        send(slot, &format!("{layout}{values}"))
    }

    fn sampler(&self, slot: Slot<'_>, picture: &Texture) -> String {
        send(slot, &format!(" {}", picture.variable))
    }

    fn blend(&self, _: &Script<'_>, mode: &str, is_premultiplied: bool) -> String {
        let needs_it = matches!(mode, "none" | "multiply" | "lighten" | "darken");
        let alpha = if is_premultiplied || needs_it {
            ", \"premultiplied\""
        } else {
            ""
        };
        let mode = mode.replace("none", "replace");
        format!("love.graphics.setBlendMode(\"{mode}\"{alpha})")
    }

    fn tint(&self, tint: &[String]) -> String {
        format!("love.graphics.setColor({})", tint.join(", "))
    }

    fn cover(&self, _: &Script<'_>, picture: &Texture, size: &[String]) -> String {
        let own = self.size_of(picture);
        let [x, y] = [0, 1].map(|at| match size[at].contains(' ') {
            true => format!("({}) / {}", size[at], own[at]),
            false => format!("{} / {}", size[at], own[at]),
        });
        format!(
            "love.graphics.draw({}, 0, 0, 0, {x}, {y})",
            picture.variable
        )
    }

    fn files(&self, script: &Script<'_>) -> Result<Vec<File>, &'static str> {
        let holes = [
            (
                "definitions",
                &*script.definitions("local {0} = {1}", "{0} = {1}"),
            ),
            ("resources", &resources(script)),
            ("frame", &script.body(1, "{0}, {1} = {1}, {0}")),
        ];
        let mut files = vec![
            script.file("main.lua", include_str!("main.lua.in"), &holes, &[]),
            script.file("conf.lua", include_str!("conf.lua.in"), &[], &[]),
        ];
        let modules = [
            ("glsl", include_str!("glsl.lua")),
            ("painter", include_str!("painter.lua")),
        ];
        let used = modules.into_iter().filter(|it| script.mentions(it.0));
        files.extend(used.map(|(name, text)| File::text(format!("{name}.lua"), text)));
        Ok(files)
    }
}
