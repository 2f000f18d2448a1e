//! A page that draws a scene with Three.js.

use std::fmt::Write;

use shadewright_frame::{Filter, Format, Wrap};
use shadewright_ir::Dimension;
use shadewright_rewrite::Result;
use shadewright_scene::Origin;
use shadewright_scene::blueprint::Mesh;

use crate::bundle::File;
use crate::host::{Host, Kind, Program, Resource, Script, Step, Syntax, hosted};

pub(super) struct JavaScript;

const SYNTAX: Syntax = Syntax {
    comment: "//",
    indent: "  ",
    end: ";",
    constant: "const {0} = {1}",
    variable: "let {0} = {1}",
    prefix: "",
    keywords: "await case catch class debugger delete eval export extends finally function import instanceof let new null \
               package private protected super throw try typeof var with yield arguments implements Math THREE glsl \
               painter Painter controls renderer pointer width height mouse_x mouse_y view_scale milliseconds quad camera",
    has_integers: false,
    list: "[{0}]",
    element: "{0}[{1}]",
    first_index: 0,
    append: "{0}.push({1})",
    logic: ["&&", "||", "!", "!==", "==="],
    select: "{0} ? {1} : {2}",
    open_if: "if ({0}) {",
    open_else: "} else {",
    open_while: "while ({0}) {",
    open_for: "for (let {0} = 0; {0} <= {1} - 1; {0}++) {",
    open_function: "function {0}({1}) {",
    close: "}",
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
};

const PAGE: &str = r#"<!doctype html>
<html lang="en">
  <meta charset="utf-8">
  <title>NAME</title>
  <style>body { margin: 0; background: black; }</style>
  <script type="importmap">
    {
      "imports": {
        "three": "https://cdn.jsdelivr.net/npm/three@0.188.0/build/three.module.js",
        "three/addons/": "https://cdn.jsdelivr.net/npm/three@0.188.0/examples/jsm/"
      }
    }
  </script>
  <script type="module" src="main.js"></script>
</html>
"#;

/// The properties that make a texture be read as it was.
fn sampling(resource: &Resource) -> Vec<(&'static str, &'static str)> {
    let mut all = match resource.sampling.filter {
        Filter::Nearest => vec![
            ("magFilter", "THREE.NearestFilter"),
            ("minFilter", "THREE.NearestFilter"),
        ],
        Filter::Linear if !resource.files.is_empty() => vec![("minFilter", "THREE.LinearFilter")],
        Filter::Mipmap if resource.files.is_empty() => vec![
            ("minFilter", "THREE.LinearMipmapLinearFilter"),
            ("generateMipmaps", "true"),
        ],
        _ => Vec::new(),
    };
    let wrap = match resource.sampling.wrap {
        Wrap::Clamp => None,
        Wrap::Repeat => Some("THREE.RepeatWrapping"),
        Wrap::Mirror => Some("THREE.MirroredRepeatWrapping"),
    };
    all.extend(
        wrap.into_iter()
            .flat_map(|wrap| [("wrapS", wrap), ("wrapT", wrap)]),
    );
    all
}

fn texture(picture: &Resource) -> String {
    format!(
        "{}{}",
        picture.variable,
        if picture.files.is_empty() {
            ".texture"
        } else {
            ""
        }
    )
}

fn blending(mode: &str) -> String {
    let (first, rest) = if mode == "none" { "no" } else { mode }.split_at(1);
    format!("THREE.{}{rest}Blending", first.to_uppercase())
}

/// Where a uniform, or a member of one, is kept.
fn slot(program: &Program<'_>, name: &str) -> String {
    let (name, member) = name.split_at(name.find(['.', '[']).unwrap_or(name.len()));
    format!("{}.uniforms.{name}.value{member}", program.variable)
}

/// The nested objects and lists that these paths, such as `[2].tint`, lead into.
fn skeleton(paths: &[&str]) -> String {
    let mut members: Vec<(&str, Vec<&str>)> = Vec::new();
    for path in paths.iter().filter(|path| !path.is_empty()) {
        let (first, rest) =
            path.split_at(path[1..].find(['.', '[']).map_or(path.len(), |at| at + 1));
        match members.iter_mut().find(|it| it.0 == first) {
            Some(member) => member.1.push(rest),
            None => members.push((first, vec![rest])),
        }
    }
    let spelled = members
        .iter()
        .map(|(name, rest)| match name.strip_prefix('.') {
            Some(name) => format!("{name}: {}", skeleton(rest)),
            None => skeleton(rest),
        });
    match members.first().map(|it| it.0.starts_with('.')) {
        None => "null".into(),
        Some(true) => format!("{{ {} }}", spelled.collect::<Vec<_>>().join(", ")),
        Some(false) => SYNTAX.list(&spelled.collect::<Vec<_>>()),
    }
}

fn material(program: &Program<'_>) -> String {
    let samplers = program
        .compiled
        .shader
        .samplers
        .iter()
        .filter(|it| it.used)
        .map(|it| it.name.as_str());
    let names: Vec<_> = hosted(program.draw)
        .map(|it| it.name.as_str())
        .chain(samplers)
        .collect();
    let root = |name: &'_ str| name.find(['.', '[']).unwrap_or(name.len());
    let mut lines: Vec<String> = Vec::new();
    for name in names.iter().map(|name| &name[..root(name)]) {
        let paths: Vec<_> = names
            .iter()
            .filter(|it| it[..root(it)] == *name)
            .map(|it| &it[name.len()..])
            .collect();
        let line = format!("    {name}: {{ value: {} }},\n", skeleton(&paths));
        lines.extend((!lines.contains(&line)).then_some(line));
    }
    let mut settings = program.draw.settings.iter();
    let is_lit = settings.any(|it| it.origin == Origin::Engine && it.name.contains("Light"));
    let (lights, lit) = if is_lit {
        (
            "    ...THREE.UniformsUtils.clone(THREE.UniformsLib.lights),\n",
            "  lights: true,\n",
        )
    } else {
        ("", "")
    };
    let [fragment, vertex] = [false, true].map(|it| program.file(it).unwrap_or_default());
    let uniforms = if lines.is_empty() && !is_lit {
        String::new()
    } else {
        format!("  uniforms: {{\n{lights}{}  }},\n", lines.concat())
    };
    format!(
        "const {} = new THREE.ShaderMaterial({{\n  vertexShader: await files.loadAsync(\"{vertex}\"),\n  \
         fragmentShader: await files.loadAsync(\"{fragment}\"),\n{lit}{uniforms}}});\n",
        program.variable
    )
}

fn resources(script: &Script<'_>) -> String {
    let mut text = String::new();
    let is_cube = |image: &Resource| script.mentions(&format!("{}Cube", image.variable));
    for image in &script.images {
        let Resource {
            variable, files, ..
        } = image;
        if script.mentions(variable) {
            _ = writeln!(
                text,
                "const {variable} = await new THREE.TextureLoader().loadAsync(\"{}\");",
                files[0]
            );
            text.extend(
                sampling(image)
                    .iter()
                    .map(|(key, value)| format!("{variable}.{key} = {value};\n")),
            );
        }
        if is_cube(image) {
            let faces: Vec<_> = files
                .iter()
                .cycle()
                .take(6)
                .map(|it| format!("\"{it}\""))
                .collect();
            _ = writeln!(
                text,
                "const {variable}Cube = await new THREE.CubeTextureLoader().loadAsync({});",
                SYNTAX.list(&faces)
            );
        }
    }
    for surface in &script.surfaces {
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
        let options = if options.is_empty() {
            String::new()
        } else {
            format!(", {{ {} }}", options.join(", "))
        };
        let word = if surface.previous.is_some() {
            "let"
        } else {
            "const"
        };
        for variable in [&surface.variable].into_iter().chain(&surface.previous) {
            _ = writeln!(
                text,
                "{word} {variable} = new THREE.WebGLRenderTarget(1, 1{options});"
            );
        }
    }
    for (mesh, variable, source) in &script.meshes {
        let made = match mesh {
            Mesh::BuiltIn("sphere") => "new THREE.SphereGeometry(1, 64, 32)".into(),
            Mesh::BuiltIn("cube") => "new THREE.BoxGeometry(2, 2, 2)".into(),
            Mesh::BuiltIn("torus") => "new THREE.TorusGeometry(0.7, 0.3, 32, 64)".into(),
            Mesh::BuiltIn(_) => "new THREE.PlaneGeometry(2, 2, 64, 64)".into(),
            _ => format!("(await new OBJLoader().loadAsync(\"{source}\")).children[0].geometry"),
        };
        _ = writeln!(text, "const {variable} = {made};");
    }
    text
}

impl Host for JavaScript {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn variable(&self, name: &str, kind: Kind) -> String {
        let words = name.split('_').filter(|word| !word.is_empty()).enumerate();
        let camel = words.map(|(at, word)| {
            if at == 0 {
                word.into()
            } else {
                word[..1].to_uppercase() + &word[1..]
            }
        });
        camel.collect::<String>() + ["Texture", "Target", "Material"][kind as usize]
    }

    fn pointer(&self) -> (Option<&'static str>, [&'static str; 2]) {
        (Some("pointer"), ["pointer.x", "pointer.y"])
    }

    fn size_of(&self, picture: &Resource) -> [String; 2] {
        ["width", "height"].map(|side| format!("{}.image.{side}", texture(picture)))
    }

    fn draws_meshes(&self) -> bool {
        true
    }

    fn feeds(&self, dimension: Dimension, files: usize) -> bool {
        dimension == Dimension::D2 || dimension == Dimension::Cube && files == 6
    }

    fn spell(&self, script: &Script<'_>, step: Step<'_>) -> String {
        let simple = script
            .programs
            .first()
            .filter(|_| script.is_simple)
            .map(|it| &it.variable);
        match (step, simple) {
            (
                Step::Uniform {
                    program,
                    setting,
                    elements,
                },
                _,
            ) => {
                let value = match elements {
                    [only] if only.len() == 1 && setting.length.is_none() => only[0].clone(),
                    [_, _, ..] if !setting.shape.is_scalar() => {
                        format!(
                            "[\n{}]",
                            elements
                                .iter()
                                .map(|it| format!("  {},\n", it.join(", ")))
                                .collect::<String>()
                        )
                    }
                    _ => SYNTAX.list(&elements.concat()),
                };
                format!("{} = {value};", slot(program, &setting.name))
            }
            (
                Step::Texture {
                    program,
                    sampler,
                    picture,
                },
                _,
            ) => match sampler.dimension {
                Dimension::D2 => {
                    format!("{} = {};", slot(program, &sampler.name), texture(picture))
                }
                Dimension::Cube if picture.files.len() == 6 => format!(
                    "{} = {}Cube;",
                    slot(program, &sampler.name),
                    picture.variable
                ),
                _ => format!(
                    "// Give `{}` a cube, 3D or array texture here.",
                    sampler.name
                ),
            },
            (Step::Blend("none", _), Some(_)) => String::new(),
            (Step::Blend(mode, _), Some(material)) => format!(
                "{material}.transparent = true;\n{material}.blending = {};",
                blending(mode)
            ),
            (Step::Cover { .. }, Some(_)) => "renderer.render(quad, camera);".into(),
            (Step::End { .. }, _) | (_, Some(_)) => String::new(),
            (
                Step::Begin {
                    surface,
                    size,
                    clear,
                },
                _,
            ) => {
                let all = surface
                    .iter()
                    .flat_map(|it| [&it.variable].into_iter().chain(&it.previous));
                let sizing: String = all
                    .map(|it| format!("{it}.setSize({});\n", size.join(", ")))
                    .collect();
                let clear = clear.map_or(String::new(), |it| format!(", {}", SYNTAX.list(it)));
                format!(
                    "{sizing}painter.begin({}{clear});",
                    surface.map_or("null", |it| &it.variable)
                )
            }
            (Step::Shader(program), _) => format!(
                "painter.material = {};",
                program.map_or("null", |it| &it.variable)
            ),
            (Step::Blend(mode, is_premultiplied), _) => {
                let is_premultiplied =
                    is_premultiplied || matches!(mode, "subtractive" | "multiply");
                format!(
                    "painter.blend({}{});",
                    blending(mode),
                    if is_premultiplied { ", true" } else { "" }
                )
            }
            (Step::Tint(tint), _) => format!("painter.tint = {};", SYNTAX.list(tint)),
            (Step::Cover { picture, .. }, _) => format!("painter.cover({});", texture(picture)),
            (
                Step::Paint {
                    function,
                    picture,
                    arguments,
                },
                _,
            ) => {
                let all: Vec<_> = picture
                    .map(texture)
                    .into_iter()
                    .chain(arguments.iter().cloned())
                    .collect();
                format!("painter.{function}({});", all.join(", "))
            }
        }
    }

    fn files(&self, script: &Script<'_>) -> Result<Vec<File>> {
        let has_painter = script.mentions("painter") || script.mentions("Painter");
        let has_pointer = script.mentions("pointer");
        let size = script.size();
        let materials: String = script.programs.iter().map(material).collect();
        let stage = match script.programs.first().filter(|_| script.is_simple) {
            Some(only) => format!(
                "const quad = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), {});\nconst camera = new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1);\n",
                only.variable
            ),
            None => "const painter = new Painter(renderer);\n".into(),
        };
        let swaps = script
            .surfaces
            .iter()
            .filter_map(|it| Some((&it.variable, it.previous.as_ref()?)));
        let swaps: String = swaps
            .map(|(now, last)| format!("  [{now}, {last}] = [{last}, {now}];\n"))
            .collect();
        let parts = [
            (
                true,
                &script.heading(
                    "Serve this folder, as `python3 -m http.server` does, and open index.html.",
                )[..],
            ),
            (true, "\nimport * as THREE from \"three\";\n"),
            (
                script.meshes.iter().any(|it| matches!(it.0, Mesh::Obj(_))),
                "import { OBJLoader } from \"three/addons/loaders/OBJLoader.js\";\n",
            ),
            (has_painter, "import { Painter } from \"./painter.js\";\n"),
            (true, "\n"),
            (true, &script.definitions("const {0} = {1}", "{0}: {1}")),
            (
                true,
                &format!(
                    "const width = {};\nconst height = {};\n",
                    size.width, size.height
                ),
            ),
            (
                true,
                "const renderer = new THREE.WebGLRenderer();\nrenderer.setSize(width, height);\ndocument.body.append(renderer.domElement);\n\n",
            ),
            (
                true,
                &format!(
                    "const files = new THREE.FileLoader();\n{materials}{}{stage}\n",
                    resources(script)
                ),
            ),
            (
                has_pointer,
                "let pointer = null;\nrenderer.domElement.addEventListener(\"pointermove\", (event) => {\n  pointer = { x: event.offsetX, y: event.offsetY };\n});\n\n",
            ),
            (script.mentions("frame"), "let frame = 0;\n\n"),
            (
                !script.mentions("time"),
                "renderer.setAnimationLoop(() => {\n",
            ),
            (
                script.mentions("time"),
                "renderer.setAnimationLoop((milliseconds) => {\n  const time = milliseconds / 1000;\n",
            ),
            (true, &script.body(1)),
            (true, &swaps),
            (script.mentions("frame"), "  frame++;\n"),
            (true, "});\n"),
        ];
        let main = File::text(
            "main.js",
            parts
                .iter()
                .filter(|it| it.0)
                .map(|it| it.1)
                .collect::<String>(),
        );
        let painter = has_painter.then(|| File::text("painter.js", include_str!("painter.js")));
        Ok([
            File::text("index.html", PAGE.replace("NAME", script.name)),
            main,
        ]
        .into_iter()
        .chain(painter)
        .collect())
    }
}
