//! A Lua module, and a LÖVE game that draws a scene with it.

use shadewright_engines::{Formula, Transform};
use shadewright_frame::{Cull, Format, Mipmaps, Wrap};
use shadewright_ir::Dimension;
use shadewright_scene::bound::{BoundDraw, Setting};
use shadewright_scene::model::Draw;
use shadewright_scene::write::File;

use super::resources::{FLAT, Kind, Texture};
use super::script::Script;
use super::writer::{Host, Slot, Spelling};
use crate::translate::{Syntax, fill};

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
               until while love math table glsl meshes mipmapped send ready folder unpack",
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
    field: "{0} = {1}",
    given: "controls.{0} or {1}",
    usual: [
        "love.timer.getTime()",
        "target_size(1)",
        "target_size(2)",
        "math.floor(60 * time)",
        "nil",
        "{ 0, 0, 0, 0 }",
    ],
    function: (
        "-- Whatever is drawn from here to `love.graphics.setShader()` has this shader.\n\
         function effect.{0}(changes, more)\n    local controls = merged(changes, more)\n{1}end\n\n",
        1,
    ),
    own: "effect.",
    apply: "{0}({1})",
    draw: "draw",
    guide: include_str!("guide.md.in"),
    shader: ["love.graphics.setShader({0})", "love.graphics.setShader()"],
    end: ["love.graphics.pop()", ""],
    paint: "painter.{0}({1})",
    solids: "meshes.{0}({1})",
    has_lights: false,
};

/// LÖVE's names for how a texture is filtered, and for how it wraps.
fn sampling(texture: &Texture) -> [&'static str; 2] {
    let sampling = texture.picture.sampling;
    let wrap = match sampling.wrap {
        Wrap::Clamp => "clamp",
        Wrap::Repeat => "repeat",
        Wrap::Mirror => "mirroredrepeat",
    };
    [
        if sampling.filter.is_linear() {
            "linear"
        } else {
            "nearest"
        },
        wrap,
    ]
}

fn resources(script: &Script<'_>) -> String {
    let folder = if script.is_effect { "folder .. " } else { "" };
    let paths = |all: Vec<&str>| {
        Vec::from_iter(all.iter().map(|it| format!("{folder}\"{it}\""))).join(", ")
    };
    let shaders = script
        .programs
        .iter()
        .filter(|_| script.is_effect)
        .map(|program| {
            let files = paths(program.files().into_iter().flatten().collect());
            format!(
                "local {} = love.graphics.newShader({files})\n",
                program.variable
            )
        });
    let images = script.used_images().map(|image| {
        let (name, [filter, wrap]) = (&image.variable, sampling(image));
        let layers = paths(image.layers().unwrap_or_default());
        let made = match image.shape.0 {
            Dimension::D2 => format!("Image({}", paths(vec![&image.files[0]])),
            Dimension::D3 => format!("VolumeImage({{ {layers} }}"),
            Dimension::Cube => format!("CubeImage({{ {layers} }}"),
            Dimension::Array => format!("ArrayImage({{ {layers} }}"),
        };
        let (options, levels) = match image.picture.sampling.filter.has_mipmaps() {
            true => (", { mipmaps = true }", format!("{name}:setMipmapFilter(\"linear\")\n")),
            false => ("", String::new()),
        };
        let cropped = match image.picture.mipmaps {
            Some(Mipmaps::Cropped) => format!("{name} = mipmapped({name}, \"cropped\")\n"),
            _ => String::new(),
        };
        // A game may have set another default filter.
        format!(
            "local {name} = love.graphics.new{made}{options})\n{name}:setFilter(\"{filter}\")\n{levels}\
             {name}:setWrap(\"{wrap}\")\n{cropped}"
        )
    });
    let canvases = script.used_surfaces().flat_map(Texture::variables);
    let canvases = canvases.map(|it| format!("local {it}\n"));
    let meshes = script.used_meshes();
    let meshes = meshes.map(|(name, file, _)| format!("local {name} = meshes.load(\"{file}\")\n"));
    let all: String = shaders
        .chain(images)
        .chain(canvases)
        .chain(meshes)
        .collect();
    all + &script.text(include_str!("ready.lua.in"), &[], &[])
}

fn send(Slot { program, name, .. }: Slot<'_>, values: &str) -> String {
    format!("send({}, \"{name}\", {values})", program.variable)
}

impl Host for Lua {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn variable(&self, _: &str, name: &str, kind: Kind) -> String {
        fill(
            ["{0}_image", "{0}_canvas", "{0}_shader", "apply_{0}"][kind as usize],
            &[name],
        )
    }

    fn feeds(&self, _: &Script<'_>, picture: &Texture) -> bool {
        picture.shape == FLAT || !picture.shape.1 && picture.layers().is_some()
    }

    /// Only the product of LÖVE's matrices can be set, and it has no lights.
    fn draws_mesh(&self, draw: &BoundDraw<'_>) -> bool {
        let compiled = &draw.material.compiled;
        let is_apart = |at: usize| match compiled.formula(at) {
            Some(Formula::Matrices(all)) => all[..] != [Transform::ModelViewProjection],
            other => matches!(other, Some(Formula::NormalMatrix)),
        };
        let mut uniforms = compiled.shader.uniforms.iter().enumerate();
        draw.shader.is_some() && !uniforms.any(|(at, it)| it.used && is_apart(at))
    }

    fn mesh_state(&self, draw: &Draw) -> Option<String> {
        let cull = match draw.cull {
            Cull::Back => "back",
            Cull::Front => "front",
            Cull::None => "none",
        };
        let (test, write) = draw
            .depth
            .map_or(("always", false), |it| ("lequal", it.write));
        Some(format!(
            "{{ cull = \"{cull}\", test = \"{test}\", write = {write} }}"
        ))
    }

    fn size_of(&self, picture: &Texture) -> [String; 2] {
        ["Width", "Height"].map(|side| format!("{}:get{side}()", picture.variable))
    }

    fn prepare(&self, surface: &Texture, size: &str) -> String {
        let format = match surface.format {
            Format::Rgba8 => "normal",
            Format::Rgba16 | Format::Rgba16Float => "rgba16f",
            Format::Rgba32Float => "rgba32f",
        };
        let [filter, wrap] = sampling(surface);
        let line =
            |it| format!("{it} = ready({it}, {size}, \"{format}\", \"{filter}\", \"{wrap}\")\n");
        surface.variables().map(line).collect()
    }

    fn begin(
        &self,
        script: &Script<'_>,
        surface: Option<&Texture>,
        _size: &str,
        clear: &[String],
    ) -> String {
        let target = |it: &Texture| match script.meshes.is_empty() {
            true => it.variable.clone(),
            false => format!("{{ {}, depth = true }}", it.variable),
        };
        let lines = surface.map(target).map(|it| {
            format!("love.graphics.push(\"all\")\nlove.graphics.setCanvas({it})\nlove.graphics.setScissor()\n")
        });
        let clear =
            (!clear.is_empty()).then(|| format!("love.graphics.clear({})", clear.join(", ")));
        lines.into_iter().chain(clear).collect()
    }

    fn value(&self, _: &Script<'_>, setting: &Setting, elements: &[Vec<String>]) -> String {
        let mut all = Vec::from_iter(elements.iter().map(|it| SYNTAX.vector(it)));
        match setting.length {
            None => all.swap_remove(0),
            Some(_) if setting.shape.is_scalar() => SYNTAX.list(&all),
            Some(_) => SYNTAX.long_list(&all, 0),
        }
    }

    fn uniform(&self, slot: Slot<'_>, setting: &Setting, value: &str) -> String {
        let layout = if setting.shape.is_matrix() {
            "\"column\", "
        } else {
            ""
        };
        match setting.length {
            Some(_) => send(slot, &format!("{layout}unpack({value})")),
            None => send(slot, &format!("{layout}{value}")),
        }
    }

    fn sampler(&self, slot: Slot<'_>, picture: &Texture) -> String {
        send(slot, &picture.variable)
    }

    fn blend(&self, mode: &str, is_premultiplied: bool) -> String {
        let needs_it = matches!(mode, "none" | "multiply" | "lighten" | "darken");
        let alpha = if is_premultiplied || needs_it {
            ", \"premultiplied\""
        } else {
            ""
        };
        let mode = mode.replace("none", "replace");
        format!("love.graphics.setBlendMode(\"{mode}\"{alpha})")
    }

    fn loads_16_bits(&self) -> bool {
        true
    }

    fn mipmapped(&self, texture: &str, kind: Mipmaps) -> Option<String> {
        Some(match kind {
            // That was done as it was loaded, since it may be what is drawn and not a uniform.
            Mipmaps::Cropped => texture.into(),
            _ => format!("mipmapped({texture}, \"{}\")", kind.name()),
        })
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

    fn files(
        &self,
        effect: &Script<'_>,
        demo: &Script<'_>,
        _: &[File],
    ) -> Result<[Vec<File>; 2], &'static str> {
        let needs = |script: &Script<'_>, module: &str| {
            let mut images = script.used_images();
            script.mentions(module)
                || module == "mipmapped"
                    && images.any(|it| it.picture.mipmaps == Some(Mipmaps::Cropped))
        };
        let code = |script: &Script<'_>, name: &str, template| {
            let holes = [
                ("definitions", &*script.definitions("local {0} = {1}")),
                ("resources", &resources(script)),
                ("values", &script.fields(SPELLING.field, 1)),
                ("applies", &script.applies(SPELLING.function)),
                ("frame", &script.body(1, "{0}, {1} = {1}, {0}")),
            ];
            script.file(
                name,
                template,
                &holes,
                &[("mipmapped", needs(script, "mipmapped"))],
            )
        };
        let name = format!("{}_effect.lua", effect.name);
        let mut own = vec![code(effect, &name, include_str!("effect.lua.in"))];
        let mut others = vec![
            code(demo, "main.lua", include_str!("main.lua.in")),
            demo.file("conf.lua", include_str!("conf.lua.in"), &[], &[]),
        ];
        for (name, text) in [
            ("glsl", include_str!("glsl.lua")),
            ("painter", include_str!("painter.lua")),
            ("mipmapped", include_str!("mipmapped.lua")),
            ("meshes", include_str!("meshes.lua")),
        ] {
            let file = File::text(format!("{name}.lua"), text);
            match needs(effect, name) {
                true => own.push(file),
                false => others.extend(needs(demo, name).then_some(file)),
            }
        }
        others.extend(demo.used_meshes().filter_map(|it| it.2));
        Ok([own, others])
    }
}
