//! Scenes that are written, read again and drawn.

use std::path::Path;
use std::sync::Arc;

use serde_json::json;
use shadewright_engines::Compiled;
use shadewright_frame::Size;
use shadewright_scene::write::{File, Folder, SCENE_FILE, ShaderFiles};
use shadewright_scene::{Moment, Mouse, Options, Scene};

use crate::support::*;

/// The scene as a scene file, beside its shaders' own texts.
fn written(scene: &Scene) -> Folder {
    let (scene, mut folder) = (scene.bound().unwrap(), Folder::default());
    let mut shaders: Vec<(&Arc<Compiled>, [String; 3])> = Vec::new();
    for compiled in scene.draws().filter_map(|draw| draw.shader) {
        if shaders.iter().any(|it| Arc::ptr_eq(it.0, compiled)) {
            continue;
        }
        let names = ["", ".frag", ".vert"].map(|it| format!("shader{}{it}", shaders.len()));
        let stages = &compiled.stages;
        let fragment = stages.common.iter().chain(&stages.fragment);
        let fragment: Vec<_> = fragment.map(|it| it.code()).collect();
        let vertex = stages
            .vertex
            .iter()
            .map(|it| File::text(&names[2], it.code()));
        folder
            .files
            .push(File::text(&names[1], fragment.join("\n")));
        folder.files.extend(vertex);
        shaders.push((compiled, names));
    }
    let files = shaders
        .iter()
        .map(|(compiled, [name, fragment, vertex])| ShaderFiles {
            source: compiled,
            compiled,
            name,
            fragment,
            vertex: compiled.stages.vertex.as_ref().map(|_| vertex.as_str()),
        });
    let engine = scene.draws().next().unwrap().engine;
    scene
        .write(engine, &files.collect::<Vec<_>>(), &mut folder)
        .unwrap();
    folder
}

fn text(folder: &Folder) -> String {
    let file = folder.files.iter().find(|it| it.name == SCENE_FILE);
    String::from_utf8(file.unwrap().bytes.clone()).unwrap()
}

#[track_caller]
fn assert_round_trip(project: &Project, input: &str) -> String {
    let scene = project.load(input);
    assert_written_as(&scene, &scene)
}

/// Gives the file of `source`, which must draw as `scene` does, and be the same when it is written again.
#[track_caller]
fn assert_written_as(source: &Scene, scene: &Scene) -> String {
    let folder = written(source);
    let read = Scene::open(&folder, Path::new(SCENE_FILE), &Options::default());
    let read = read.unwrap_or_else(|error| panic!("{error}"));
    let position = glam::Vec2::new(21.0, 13.0);
    let later = Moment {
        mouse: Some(Mouse::resting(position)),
        ..Moment::at(0.7, 10.0)
    };
    for moment in [Moment::default(), later] {
        let (before, after) = (render_moment(scene, &moment), render_moment(&read, &moment));
        assert!(before == after, "at {moment:?}:\n{}", text(&folder));
    }
    let last = render_moment(&read, &later);
    let (width, height) = (scene.size().width, scene.size().height);
    assert!((0..width * height).any(|at| last.at(at % width, at / width) != last.at(0, 0)));
    assert_eq!(read.controls().len(), scene.controls().len());
    assert_eq!(
        (read.alpha(), read.duration(), read.about()),
        (scene.alpha(), scene.duration(), scene.about())
    );
    assert_eq!(text(&written(&read)), text(&folder));
    text(&folder)
}

fn small(mut project: Project) -> Project {
    project.options.size = Some(Size::new(96, 54));
    project
}

#[test]
fn every_effect_is_written_as_it_draws() {
    for effect in shadewright_effects::ALL {
        println!("{}", effect.name);
        let files = effect.files.iter();
        let project = files.fold(Project::default(), |all, it| all.with(it.name, it.bytes));
        // A page is written as its pictures, whose texels' edges round a little differently.
        let scene = effect
            .files
            .iter()
            .find(|it| it.name == SCENE_FILE)
            .unwrap();
        let tables = str::from_utf8(scene.bytes).unwrap().split("\n\n");
        let unpaged: Vec<_> = tables.filter(|it| !it.starts_with("[pages.")).collect();
        let project = small(project).with("unpaged.toml", unpaged.join("\n\n"));
        assert_written_as(&project.load(SCENE_FILE), &project.load("unpaged.toml"));
    }
}

#[test]
fn every_kind_of_input_is_written_as_it_draws() {
    let pass = |kind, name, body: &str| {
        let sampler = json!({ "filter": "linear", "wrap": "repeat" });
        let inputs = json!([{ "channel": 1, "type": "buffer", "id": "A", "sampler": sampler }]);
        let code = format!(
            "void mainImage(out vec4 c, vec2 at) {{ c = texture(iChannel1, at / iChannelResolution[1].xy); {body} }}"
        );
        json!({ "type": kind, "name": name, "code": code, "inputs": inputs, "outputs": [{ "id": name }] })
    };
    let export = json!({ "renderpass": [
        pass("image", "Image", "c.b = iMouse.x / at.x;"),
        pass("buffer", "A", "c += STEP * vec4(at / iResolution.xy, iTime, 1);"),
        { "type": "common", "code": "#define STEP 0.125" },
    ]});
    let script = "const Glow = { defines: { HALF: '0.5' }, uniforms: { tint: { value: new Color(0x8040c0) } },
        fragmentShader: `uniform vec3 tint; varying vec2 vUv; void main() { gl_FragColor = vec4(tint * vUv.x, HALF); }` };";
    let material = "[gd_resource type=\"ShaderMaterial\" format=3]
        [ext_resource type=\"Shader\" path=\"res://item.gdshader\" id=\"1\"]
        [ext_resource type=\"Texture2D\" path=\"res://quarters.png\" id=\"2\"]
        [resource]
        shader = ExtResource(\"1\")
        shader_parameter/shifts = PackedVector2Array(0, 0, 0.5, 0)
        shader_parameter/sheet = ExtResource(\"2\")";
    let item = "shader_type canvas_item; render_mode blend_add;
        uniform vec2 shifts[2]; uniform sampler2D sheet : repeat_enable, filter_nearest;
        void fragment() { COLOR.rgb *= texture(sheet, UV + shifts[1] + TIME).rgb; }";
    let buffers = "uniform sampler2D u_doubleBuffer0; uniform vec2 u_resolution, u_mouse;
        void main() { vec4 last = texture2D(u_doubleBuffer0, gl_FragCoord.xy / u_resolution);
        #ifdef DOUBLE_BUFFER_0
            last += 1.0 / (1.0 + distance(gl_FragCoord.xy, u_mouse));
        #endif
            gl_FragColor = last; }";
    let guessed = "extern float time; extern vec2 mouse, texel; extern vec3 palette[4]; extern Image noise;
        vec4 effect(vec4 tint, Image image, vec2 uv, vec2 at) {
            return Texel(image, uv + 9.0 * texel * Texel(noise, uv + time).r) * vec4(palette[2], 1) + 1.0 / distance(at, mouse); }";
    let sprite = "varying vec2 v_vTexcoord; uniform bool u_on; uniform int u_steps; // = 3
        void main() { gl_FragColor = texture2D(gm_BaseTexture, v_vTexcoord) * (u_on ? 0.0 : float(u_steps)); }";
    let inputs = [
        ("toy.json", export.to_string()),
        ("glow.js", script.into()),
        ("item.tres", material.replace("        ", "")),
        ("item.gdshader", item.into()),
        ("buffers.frag", buffers.into()),
        ("guessed.glsl", guessed.into()),
        ("sprite.fsh", sprite.into()),
    ];
    let project = Project::default()
        .with_quarters()
        .with("project.godot", "config_version=5");
    let project = small(
        inputs
            .iter()
            .fold(project, |all, it| all.with(it.0, &*it.1)),
    );
    for (name, _) in inputs {
        println!("{name}");
        assert_round_trip(&project, name);
    }
}

#[test]
fn every_key_of_a_draw_is_written() {
    let text = r##"
        functions = "float twice(float x) { return 2.0 * x; }"
        camera = { view = [48, 27], fit = "cover", rotation = "time", zoom = 0.9 }
        cameras.above = { eye = [1, 2, 3], up = [0, 0, 1], height = 9, far = 50 }
        light = [{ ambient = "#404040" }, { point = "#ff8000", position = [0, 3, 3], decay = 0 }]
        controls = { kind = { value = "b", choices = ["a", "b"] }, on = true, inks = ["#ff0000", "#00ff00"] }
        values = { spots = [[4, 4], [30, 9], [12, 22]], turn = "twice(index) * 20" }
        surfaces."the trail" = { size = "size / 2", clear = false, format = "rgba16f" }
        draw = [
            { on = "the trail", circle = [3, 2], segments = 5, position = ["40 * time", 9] },
            { cover = "the trail", blend = { source = "src_colour", destination = "inv_dest_alpha" } },
            { cover = { from = "the trail", previous = true, filter = "nearest" }, blend = "add" },
            { polygon = "spots", outline = 2, tint = "inks[int(kind)]", when = "on" },
            { line = "vec2(corner * 9, mouse.y + corner)", corners = 4, width = 3 },
            { rectangle = [5, 3], anchor = 0.5, count = 3, rotation = "turn", position = [30, 20], scale = [1, 2] },
            { sprite = "quarters.png", region = [0, 0, 2, 1], size = 8, origin = [-3, -1], premultiplied = true },
            { tiles = "quarters.png", tile_size = 1, map = [[0, -1], [3, 2]], scale = 4, camera = "none" },
            { mesh = "torus", camera = "above", cull = "none", depth = "test", texture = "quarters.png" },
            { mesh = "wedge.obj", camera = "above", position = [2, 0, 0] },
        ]"##;
    let wedge = "v 0 0 0\nv 2 0 0\nv 0 2 0.5\nf 1 2 3\n";
    let project = scene(text).with_quarters().with("wedge.obj", wedge);
    let written = assert_round_trip(&small(project), SCENE_FILE);
    assert!(written.contains("mesh = \"torus\"") && written.contains("mesh = \"mesh.obj\""));
}
