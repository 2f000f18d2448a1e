//! An ES module, and a page that draws a scene with it.

mod blending;

use shadewright_frame::{Blend, Cull, Filter, Format, Mipmaps, Pixels, Wrap};
use shadewright_ir::Dimension;
use shadewright_scene::Origin;
use shadewright_scene::bound::{BoundDraw, Setting};
use shadewright_scene::model::{Draw, Geometry};
use shadewright_scene::write::File;

use self::blending::capitalised;
use super::resources::{FLAT, Kind, Program, Texture, hosted};
use super::script::Script;
use super::writer::{Host, Slot, Spelling};
use crate::translate::Syntax;

pub(super) struct JavaScript;

const SYNTAX: Syntax = Syntax {
    indent: "  ",
    constant: "const {0} = {1}",
    variable: "let {0} = {1}",
    keywords: "await case catch class debugger delete eval export extends finally function import instanceof let new null \
               package private protected super throw try typeof var with yield arguments implements Math THREE glsl \
               renderer milliseconds files createEffect mipmapped",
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
        ("random", "Passes.random({0}, {1})"),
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
    field: "{0}: {1}",
    given: "controls.{0} ?? {1}",
    usual: [
        "performance.now() / 1000",
        "target_size().width",
        "target_size().height",
        "Math.floor(60 * time)",
        "null",
        "[0, 0, 0, 0]",
    ],
    function: (
        "  /** Sets the material's uniforms, and gives it. */\n  effect.{0} = (changes, more) => {\n    \
         const controls = merged(changes, more);\n{1}    return {2};\n  };\n\n",
        2,
    ),
    own: "effect.",
    apply: "painter.material = {0}({1});",
    draw: "draw",
    guide: include_str!("guide.md.in"),
    shader: ["", "painter.material = null;"],
    end: ["", ""],
    paint: "painter.{0}({1});",
    solids: "painter.{0}({1});",
    has_lights: true,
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

/// A file beside the script, in the form that bundlers look for.
fn beside(file: &str) -> String {
    format!("new URL(\"./{file}\", import.meta.url).href")
}

/// The properties of a mesh whose culling or depth test is not the usual one.
fn solid_state(draw: &Draw) -> Vec<&'static str> {
    let sides = match draw.cull {
        Cull::Back => None,
        Cull::Front => Some("side: THREE.BackSide"),
        Cull::None => Some("side: THREE.DoubleSide"),
    };
    let depth = match draw.depth {
        Some(test) => (!test.write).then_some("depthWrite: false"),
        None => Some("depthTest: false"),
    };
    sides.into_iter().chain(depth).collect()
}

fn material(script: &Script<'_>, program: &Program<'_>) -> String {
    let mut state = match script.blend_name(program.draw) {
        Some(("none", _)) => Vec::new(),
        Some((mode, is_premultiplied)) => blending::named(mode, is_premultiplied),
        None => blending::custom(script.blend(program.draw)),
    };
    state.extend((!state.is_empty()).then(|| "transparent: true".into()));
    if let Geometry::Solid(_) = program.draw.geometry {
        state.extend(solid_state(program.draw).into_iter().map(String::from));
    }
    let state: String = state.iter().map(|it| format!("  {it},\n")).collect();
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
        ("vertex", &beside(vertex)),
        ("fragment", &beside(fragment)),
        ("state", &state),
        ("uniforms", &uniforms),
    ];
    let holds = |test: &str| is_lit || test == "uniforms" && !uniforms.is_empty();
    super::template::fill(include_str!("material.js.in"), &holes, holds)
}

/// The texels of a 3D or an array texture, from the bottom row up. A browser would premultiply a PNG's.
fn texels(image: &Texture) -> Option<File> {
    matches!(image.shape.0, Dimension::D3 | Dimension::Array).then_some(())?;
    let mut bytes = Vec::new();
    for layer in image.picture.images() {
        let Pixels::Bytes(all) = layer.pixels() else {
            return None;
        };
        let rows = all.chunks(layer.size().width as usize).rev();
        bytes.extend(rows.flat_map(|it| it.as_flattened()));
    }
    let name = format!("{}.rgba", image.variable);
    (!bytes.is_empty()).then_some(File { name, bytes })
}

fn image(image: &Texture) -> String {
    let (name, mut set) = (&image.variable, sampling(image));
    let made = match (image.shape.0, image.picture.size()) {
        (Dimension::Cube, _) => {
            let faces = Vec::from_iter(image.layers().into_iter().flatten().map(beside));
            format!(
                "await new THREE.CubeTextureLoader().loadAsync({})",
                SYNTAX.long_list(&faces, 0)
            )
        }
        (kind @ (Dimension::D3 | Dimension::Array), Some(size)) => {
            let usual = [
                ("magFilter", "THREE.LinearFilter"),
                ("minFilter", "THREE.LinearMipmapLinearFilter"),
                ("generateMipmaps", "true"),
                ("needsUpdate", "true"),
            ];
            set.extend(
                set.iter()
                    .find(|it| it.0 == "wrapS")
                    .map(|it| ("wrapR", it.1)),
            );
            set.extend(Vec::from_iter(
                usual
                    .into_iter()
                    .filter(|it| set.iter().all(|own| own.0 != it.0)),
            ));
            let (file, layers) = (beside(&format!("{name}.rgba")), image.files.len());
            format!(
                "new THREE.Data{}Texture(\n  new Uint8Array(await (await fetch({file})).arrayBuffer()),\n  {}, {}, {layers},\n)",
                if kind == Dimension::D3 { "3D" } else { "Array" },
                size.width,
                size.height,
            )
        }
        _ => format!(
            "await new THREE.TextureLoader().loadAsync({})",
            beside(&image.files[0])
        ),
    };
    // A cube's loader takes its colours for sRGB.
    set.extend((image.shape.0 == Dimension::Cube).then_some(("colorSpace", "THREE.NoColorSpace")));
    let set: String = set
        .iter()
        .map(|(key, value)| format!("{name}.{key} = {value};\n"))
        .collect();
    match image.shape.1 {
        true => format!("let {name} = {made};\n{set}{name} = passes.depths({name});\n"),
        false => format!("const {name} = {made};\n{set}"),
    }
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

/// Three.js's own shapes have other triangles than the scene's, so each mesh is a file.
fn geometry((variable, file, _): (&str, String, Option<File>)) -> String {
    format!(
        "const {variable} = (await new OBJLoader().loadAsync(\"{file}\")).children[0].geometry;\n"
    )
}

impl Host for JavaScript {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn variable(&self, _: &str, name: &str, kind: Kind) -> String {
        let name = match kind {
            Kind::Function => &format!("apply_{name}"),
            _ => name,
        };
        let mut words = name.split('_').filter(|word| !word.is_empty());
        let first = words.next().unwrap_or_default().to_owned();
        words.fold(first, |all, it| all + &capitalised(it))
            + ["Texture", "Target", "Material", ""][kind as usize]
    }

    fn size_of(&self, picture: &Texture) -> [String; 2] {
        ["width", "height"].map(|side| format!("{}.image.{side}", self.texture(picture)))
    }

    fn feeds(&self, _: &Script<'_>, picture: &Texture) -> bool {
        match picture.shape {
            FLAT => true,
            (Dimension::D2, _) | (Dimension::Cube, false) => picture.layers().is_some(),
            (_, compares) => !compares && texels(picture).is_some(),
        }
    }

    fn draws_mesh(&self, _: &BoundDraw<'_>) -> bool {
        true
    }

    fn prepare(&self, surface: &Texture, size: &str) -> String {
        let line = |it| format!("{it}.setSize({size});\n");
        surface.variables().map(line).collect()
    }

    fn begin(
        &self,
        _: &Script<'_>,
        surface: Option<&Texture>,
        _size: &str,
        clear: &[String],
    ) -> String {
        let target = surface.map_or("null", |it| &it.variable);
        match clear {
            [] => format!("painter.begin({target});"),
            _ => format!("painter.begin({target}, {});", SYNTAX.list(clear)),
        }
    }

    fn value(&self, _: &Script<'_>, setting: &Setting, elements: &[Vec<String>]) -> String {
        match elements {
            [only] if setting.length.is_none() => SYNTAX.vector(only),
            [_, _, ..] if !setting.shape.is_scalar() => SYNTAX.rows(elements),
            _ => SYNTAX.list(&elements.concat()),
        }
    }

    fn uniform(&self, slot: Slot<'_>, _: &Setting, value: &str) -> String {
        format!("{} = {value};", place(slot))
    }

    fn sampler(&self, slot: Slot<'_>, picture: &Texture) -> String {
        format!("{} = {};", place(slot), self.texture(picture))
    }

    fn blend(&self, mode: &str, is_premultiplied: bool) -> String {
        blending::step(&blending::named(mode, is_premultiplied))
    }

    fn formula(&self, blend: Blend) -> Option<String> {
        Some(blending::step(&blending::custom(blend)))
    }

    fn mipmapped(&self, texture: &str, kind: Mipmaps) -> Option<String> {
        Some(format!(
            "mipmapped(renderer, {texture}, \"{}\")",
            kind.name()
        ))
    }

    fn tint(&self, tint: &[String]) -> String {
        format!("painter.tint = {};", SYNTAX.list(tint))
    }

    fn mesh_state(&self, draw: &Draw) -> Option<String> {
        let state = solid_state(draw).join(", ");
        (!state.is_empty()).then(|| format!("{{ {state} }}"))
    }

    fn left_out(&self, script: &Script<'_>) -> Vec<String> {
        let note = "the demo leaves a mesh that has no shader unlit";
        Vec::from_iter(
            script
                .scene
                .draws()
                .any(|it| it.is_lit())
                .then(|| note.into()),
        )
    }

    fn cover(&self, _: &Script<'_>, picture: &Texture, _size: &[String]) -> String {
        format!("painter.cover({});", self.texture(picture))
    }

    fn files(
        &self,
        effect: &Script<'_>,
        demo: &Script<'_>,
        _: &[File],
    ) -> Result<[Vec<File>; 2], &'static str> {
        let has_depths = effect.used_images().any(|it| it.shape.1);
        let code = |script: &Script<'_>, name: &str, template| {
            let programs = script.programs.iter().filter(|_| script.is_effect);
            let mut resources: String = programs.map(|it| material(script, it)).collect();
            resources.extend(script.used_images().map(image));
            resources.extend(script.used_surfaces().map(render_target));
            resources.extend(script.used_meshes().map(geometry));
            let depth = usize::from(script.is_effect);
            let holes = [
                (
                    "definitions",
                    &*script.indented(&script.definitions("const {0} = {1}"), depth),
                ),
                ("resources", &script.indented(&resources, depth)),
                ("values", &script.fields(SPELLING.field, 2)),
                ("applies", &script.applies(SPELLING.function)),
                ("frame", &script.body(depth + 1, "[{0}, {1}] = [{1}, {0}];")),
            ];
            let flags = [
                ("obj", !script.meshes.is_empty()),
                (
                    "passes",
                    script.mentions("passes") || resources.contains("passes."),
                ),
            ];
            script.file(name, template, &holes, &flags)
        };
        let name = format!("{}_effect.js", effect.name);
        let mut own = vec![code(effect, &name, include_str!("effect.js.in"))];
        own.extend(effect.used_images().filter_map(texels));
        let mut others = vec![
            demo.file("index.html", include_str!("index.html.in"), &[], &[]),
            code(demo, "main.js", include_str!("main.js.in")),
        ];
        let demos = demo
            .used_images()
            .filter(|it| !effect.mentions(&it.variable));
        others.extend(demos.filter_map(texels));
        others.extend(demo.used_meshes().filter_map(|it| it.2));
        let mipmapped = || File::text("mipmapped.js", include_str!("mipmapped.js"));
        own.extend(effect.mentions("mipmapped").then(mipmapped));
        let passes = File::text("passes.js", include_str!("passes.js"));
        match effect.is_whole || effect.mentions("Passes") || has_depths {
            true => own.push(passes),
            false => others.push(passes),
        }
        others
            .extend((!demo.is_whole).then(|| File::text("painter.js", include_str!("painter.js"))));
        Ok([own, others])
    }
}
