//! A page that draws a scene with Three.js.

use shadewright_frame::{Cull, Filter, Format, Wrap};
use shadewright_ir::Dimension;
use shadewright_scene::Origin;
use shadewright_scene::bound::Setting;
use shadewright_scene::model::Draw;
use shadewright_scene::write::File;

use super::script::{Kind, Program, Script, Texture, hosted};
use super::writer::{Host, Slot, Spelling};
use crate::translate::Syntax;

pub(super) struct JavaScript;

const SYNTAX: Syntax = Syntax {
    indent: "  ",
    constant: "const {0} = {1}",
    variable: "let {0} = {1}",
    keywords: "await case catch class debugger delete eval export extends finally function import instanceof let new null \
               package private protected super throw try typeof var with yield arguments implements Math THREE glsl \
               painter Painter controls renderer pointer width height mouse_x mouse_y view_scale milliseconds quad camera",
    logic: ["&&", "||", "!", "!==", "==="],
    open_for: "for (let {0} = 0; {0} <= {1} - 1; {0}++) {",
    functions: &[
        ("PI", "Math.PI"),
        ("TAU", "(2 * Math.PI)"),
        ("radians", "THREE.MathUtils.degToRad({0})"),
        ("degrees", "THREE.MathUtils.radToDeg({0})"),
        ("mod", "THREE.MathUtils.euclideanModulo({0}, {1})"),
        ("fract", "THREE.MathUtils.euclideanModulo({0}, 1)"),
        ("clamp", "THREE.MathUtils.clamp({0}, {1}, {2})"),
        ("mix", "THREE.MathUtils.lerp({0}, {1}, {2})"),
        (
            "smoothstep",
            "THREE.MathUtils.smoothstep(THREE.MathUtils.inverseLerp({0}, {1}, {2}), 0, 1)",
        ),
        ("step", "({1} < {0} ? 0 : 1)"),
        ("counter", "{0}"),
        ("random", "Painter.random({0}, {1})"),
        ("rectangle", "Painter.rectangle({0}, {1})"),
        ("ellipse", "Painter.ellipse({0}, {1}, {2})"),
        ("*", "Math.{0}({1})"),
    ],
    ..Syntax::C
};

const SPELLING: Spelling = Spelling {
    syntax: SYNTAX,
    is_pointer_placed: Some("pointer"),
    pointer: ["pointer.x", "pointer.y"],
    is_button_down: "pointer?.isDown",
    own_sampler: None,
    surface_texture: "{0}.texture",
    shader: ["painter.material = {0};", "painter.material = null;"],
    end: ["", ""],
    paint: "painter.{0}({1});",
    keeps_quad: true,
    draws_meshes: true,
};

/// The properties that make a texture be read as it was.
fn sampling(texture: &Texture) -> Vec<(&'static str, &'static str)> {
    let sampling = texture.picture.sampling;
    let filter: &[_] = match (sampling.filter, texture.is_surface()) {
        (Filter::Nearest, _) => &[
            ("magFilter", "THREE.NearestFilter"),
            ("minFilter", "THREE.NearestFilter"),
        ],
        (Filter::NearestMipmap, _) => &[
            ("magFilter", "THREE.NearestFilter"),
            ("minFilter", "THREE.NearestMipmapLinearFilter"),
            ("generateMipmaps", "true"),
        ],
        (Filter::Linear, false) => &[("minFilter", "THREE.LinearFilter")],
        (Filter::Mipmap, true) => &[
            ("minFilter", "THREE.LinearMipmapLinearFilter"),
            ("generateMipmaps", "true"),
        ],
        _ => &[],
    };
    let wrap = match sampling.wrap {
        Wrap::Clamp => return filter.into(),
        Wrap::Repeat => "THREE.RepeatWrapping",
        Wrap::Mirror => "THREE.MirroredRepeatWrapping",
    };
    [filter, &[("wrapS", wrap), ("wrapT", wrap)]].concat()
}

fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

/// Where a uniform, or a member of one, is kept.
fn place(Slot { program, name, .. }: Slot<'_>) -> String {
    let (name, member) = name.split_at(name.find(['.', '[']).unwrap_or(name.len()));
    format!("{}.uniforms.{name}.value{member}", program.variable)
}

/// Paths such as `lamps[2].tint`, grouped by their first step.
fn members<'a>(paths: &[&'a str]) -> Vec<(&'a str, Vec<&'a str>)> {
    let mut all: Vec<(&str, Vec<&str>)> = Vec::new();
    for path in paths.iter().filter(|path| !path.is_empty()) {
        let (first, rest) =
            path.split_at(path[1..].find(['.', '[']).map_or(path.len(), |at| at + 1));
        match all.iter_mut().find(|it| it.0 == first) {
            Some(member) => member.1.push(rest),
            None => all.push((first, vec![rest])),
        }
    }
    all
}

/// The nested objects and lists that these paths lead into.
fn skeleton(paths: &[&str]) -> String {
    let members = members(paths);
    let spelled = members
        .iter()
        .map(|(name, rest)| match name.strip_prefix('.') {
            Some(name) => format!("{name}: {}", skeleton(rest)),
            None => skeleton(rest),
        });
    let spelled = spelled.collect::<Vec<_>>().join(", ");
    match members.first() {
        None => "null".into(),
        Some((name, _)) if name.starts_with('.') => format!("{{ {spelled} }}"),
        Some(_) => format!("[{spelled}]"),
    }
}

fn material(program: &Program<'_>) -> String {
    let samplers = program.samplers().map(|it| &*it.name);
    let paths: Vec<_> = hosted(program.draw)
        .map(|it| &*it.name)
        .chain(samplers)
        .collect();
    let line =
        |(name, rest): &(_, Vec<_>)| format!("    {name}: {{ value: {} }},\n", skeleton(rest));
    let uniforms: String = members(&paths).iter().map(line).collect();
    let mut settings = program.draw.settings.iter();
    let is_lit = settings.any(|it| it.origin == Origin::Engine && it.name.contains("Light"));
    let [fragment, vertex] = program.files().map(Option::unwrap_or_default);
    let holes = [
        ("variable", &*program.variable),
        ("vertex", vertex),
        ("fragment", fragment),
        ("uniforms", &uniforms),
    ];
    let holds = |test: &str| is_lit || test == "uniforms" && !uniforms.is_empty();
    super::template::fill(include_str!("material.js.in"), &holes, holds)
}

fn image(script: &Script<'_>, image: &Texture) -> String {
    let (name, files) = (&image.variable, &image.files);
    let mut text = String::new();
    if script.mentions(name) {
        text += &format!(
            "const {name} = await new THREE.TextureLoader().loadAsync(\"{}\");\n",
            files[0]
        );
        text.extend(
            sampling(image)
                .iter()
                .map(|(key, value)| format!("{name}.{key} = {value};\n")),
        );
    }
    if script.mentions(&format!("{name}Cube")) {
        let faces = files.join("\", \"");
        text += &format!(
            "const {name}Cube = await new THREE.CubeTextureLoader().loadAsync([\"{faces}\"]);\n"
        );
    }
    text
}

fn render_target(surface: &Texture) -> String {
    let mut options = sampling(surface);
    options.extend(match surface.format {
        Format::Rgba8 => None,
        Format::Rgba16 | Format::Rgba16Float => Some(("type", "THREE.HalfFloatType")),
        Format::Rgba32Float => Some(("type", "THREE.FloatType")),
    });
    let options: Vec<_> = options
        .iter()
        .map(|(key, value)| format!("{key}: {value}"))
        .collect();
    let options = format!(", {{ {} }}", options.join(", ")).replace(", {  }", "");
    let word = surface.previous.as_ref().map_or("const", |_| "let");
    let line = |name| format!("{word} {name} = new THREE.WebGLRenderTarget(1, 1{options});\n");
    surface.variables().map(line).collect()
}

fn geometry((source, variable): &(&str, String)) -> String {
    let made = match *source {
        "sphere" => "new THREE.SphereGeometry(1, 64, 32)",
        "cube" => "new THREE.BoxGeometry(2, 2, 2)",
        "torus" => "new THREE.TorusGeometry(0.7, 0.3, 32, 64)",
        "plane" => "new THREE.PlaneGeometry(2, 2, 64, 64)",
        _ => &format!("(await new OBJLoader().loadAsync(\"{source}\")).children[0].geometry"),
    };
    format!("const {variable} = {made};\n")
}

impl Host for JavaScript {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn variable(&self, name: &str, kind: Kind) -> String {
        let mut words = name.split('_').filter(|word| !word.is_empty());
        let first = words.next().unwrap_or_default().to_owned();
        words.fold(first, |all, it| all + &capitalised(it))
            + ["Texture", "Target", "Material"][kind as usize]
    }

    fn size_of(&self, picture: &Texture) -> [String; 2] {
        ["width", "height"].map(|side| format!("{}.image.{side}", self.texture(picture)))
    }

    fn feeds(&self, dimension: Dimension, images: usize) -> bool {
        dimension == Dimension::D2 || dimension == Dimension::Cube && images == 6
    }

    fn begin(
        &self,
        _: &Script<'_>,
        surface: Option<&Texture>,
        size: &str,
        clear: &[String],
    ) -> String {
        let all = surface.into_iter().flat_map(Texture::variables);
        let sizing: String = all.map(|it| format!("{it}.setSize({size});\n")).collect();
        let target = surface.map_or("null", |it| &it.variable);
        match clear {
            [] => format!("{sizing}painter.begin({target});"),
            _ => format!("{sizing}painter.begin({target}, {});", SYNTAX.list(clear)),
        }
    }

    fn uniform(&self, slot: Slot<'_>, setting: &Setting, elements: &[Vec<String>]) -> String {
        let value = match elements {
            [only] if setting.length.is_none() => SYNTAX.vector(only),
            [_, _, ..] if !setting.shape.is_scalar() => SYNTAX.rows(elements),
            _ => SYNTAX.list(&elements.concat()),
        };
        format!("{} = {value};", place(slot))
    }

    fn sampler(&self, slot: Slot<'_>, picture: &Texture) -> String {
        let mut samplers = slot.program.samplers();
        let is_cube = samplers.any(|it| it.name == slot.name && it.dimension == Dimension::Cube);
        let cube = if is_cube { "Cube" } else { "" };
        format!("{} = {}{cube};", place(slot), self.texture(picture))
    }

    fn blend(&self, script: &Script<'_>, mode: &str, is_premultiplied: bool) -> String {
        let blending = format!("THREE.{}Blending", capitalised(&mode.replace("none", "no")));
        match script.programs.first().filter(|_| script.is_simple) {
            Some(_) if mode == "none" => String::new(),
            Some(Program { variable, .. }) => {
                format!("{variable}.transparent = true;\n{variable}.blending = {blending};")
            }
            None if is_premultiplied || matches!(mode, "subtractive" | "multiply") => {
                format!("painter.blend({blending}, true);")
            }
            None => format!("painter.blend({blending});"),
        }
    }

    fn tint(&self, tint: &[String]) -> String {
        format!("painter.tint = {};", SYNTAX.list(tint))
    }

    fn mesh_state(&self, draw: &Draw) -> Option<String> {
        let sides = match draw.cull {
            Cull::Back => None,
            Cull::Front => Some("side: THREE.BackSide"),
            Cull::None => Some("side: THREE.DoubleSide"),
        };
        let depth = match draw.depth {
            Some(test) => (!test.write).then_some("depthWrite: false"),
            None => Some("depthTest: false"),
        };
        let state = Vec::from_iter(sides.into_iter().chain(depth)).join(", ");
        (!state.is_empty()).then(|| format!("{{ {state} }}"))
    }

    fn cover(&self, script: &Script<'_>, picture: &Texture, _size: &[String]) -> String {
        match script.is_simple {
            true => "renderer.render(quad, camera);".into(),
            false => format!("painter.cover({});", self.texture(picture)),
        }
    }

    fn files(&self, script: &Script<'_>) -> Result<Vec<File>, &'static str> {
        let mut resources: String = script.programs.iter().map(material).collect();
        resources.extend(script.images.iter().map(|it| image(script, it)));
        resources.extend(script.surfaces.iter().map(render_target));
        resources.extend(script.meshes.iter().map(geometry));
        let holes = [
            (
                "definitions",
                &*script.definitions("const {0} = {1}", "{0}: {1}"),
            ),
            ("resources", &resources),
            (
                "material",
                script.programs.first().map_or("", |it| &it.variable),
            ),
            ("frame", &script.body(1, "[{0}, {1}] = [{1}, {0}];")),
        ];
        let has_files = script.meshes.iter().any(|it| it.0.ends_with(".obj"));
        let mut files = vec![
            script.file("index.html", include_str!("index.html.in"), &[], &[]),
            script.file(
                "main.js",
                include_str!("main.js.in"),
                &holes,
                &[("obj", has_files)],
            ),
        ];
        if script.mentions("painter") || script.mentions("Painter") {
            files.push(File::text("painter.js", include_str!("painter.js")));
        }
        Ok(files)
    }
}
