//! What is chosen where a game's shader would show nothing.

use serde_json::Value;

use super::png;
use crate::support::Folder;

const CHOSEN: &str = "chosen to show the effect";

const FLASH: &str = "extern float amount;
vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 place) {
    return mix(Texel(picture, uv), vec4(1.0), amount);
}";

const SWAP: &str = "vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 place) {
    vec4 colour = Texel(picture, uv);
    return distance(colour.rgb, vec3(200.0, 10.0, 90.0) / 255.0) < 0.004 ? vec4(0, 1, 0, 1) : colour;
}";

/// A LÖVE game that sends its shader that `amount`, and draws a picture that is not known.
fn game(shader: &str, amount: &str) -> Folder {
    let script = format!(
        "local shader = love.graphics.newShader('effect.glsl')
        function love.draw()
            shader:send('amount', {amount})
            love.graphics.setShader(shader)
            love.graphics.draw(host.picture())
        end"
    );
    let folder = Folder::with("main.lua", script);
    folder.write("effect.glsl", shader);
    folder
}

/// The origin and the first number of a uniform.
#[track_caller]
fn told(folder: &Folder, arguments: &str, name: &str) -> (String, f64) {
    let info = folder
        .run(&format!("info {arguments} --format json"))
        .json();
    let all = info["shaders"][0]["uniforms"].as_array().unwrap();
    let own: &Value = all.iter().find(|it| it["name"] == name).unwrap();
    let origin = own["origin"].as_str().unwrap().into();
    (origin, own["value"][0].as_f64().unwrap())
}

#[test]
fn an_unknown_amount_is_chosen_the_same_at_any_size_and_an_option_wins() {
    let folder = game(FLASH, "host.amount()");
    let (origin, amount) = told(&folder, "effect.glsl", "amount");
    assert!(
        origin == "chosen" && (0.1..1.0).contains(&amount),
        "{origin} {amount}"
    );
    assert_eq!(told(&folder, "effect.glsl --size 9x5", "amount").1, amount);

    let outcome = folder
        .run("render effect.glsl --size 32x18 -o a.png")
        .succeeds();
    let option = format!("--set amount={}", amount as f32);
    assert!(
        outcome.stderr.contains(&format!("{CHOSEN}: {option}")),
        "{}",
        outcome.stderr
    );
    let with = |option: &str| folder.render(&format!("effect.glsl --size 32x18 {option}"));
    assert_eq!(folder.picture("a.png"), with(&option));
    assert_ne!(folder.picture("a.png"), with("--set amount=0"));
    assert_eq!(
        told(&folder, "effect.glsl --set amount=0", "amount"),
        ("set".into(), 0.0)
    );
}

#[test]
fn a_value_that_the_game_fixes_stays_and_so_does_a_lone_shaders_guess() {
    assert_eq!(
        told(&game(FLASH, "0"), "effect.glsl", "amount"),
        ("game".into(), 0.0)
    );
    let lone = Folder::with("effect.glsl", FLASH);
    assert_eq!(told(&lone, "effect.glsl", "amount"), ("unset".into(), 0.0));
}

#[test]
fn a_shader_in_a_repository_that_is_no_game_keeps_its_guess() {
    let folder = Folder::with("effect.glsl", FLASH);
    folder.write(".git/HEAD", "ref: refs/heads/main\n");
    assert_eq!(told(&folder, "effect.glsl", "amount").0, "unset");
}

#[test]
fn nothing_is_chosen_beside_an_option_that_shows_an_effect() {
    let shader = "extern float amount; extern float shade;
    vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 place) {
        return mix(Texel(picture, uv), vec4(1.0), amount) - vec4(vec3(shade), 0.0);
    }";
    let folder = game(shader, "host.amount()");
    assert_eq!(told(&folder, "effect.glsl", "amount").0, "chosen");
    let (origin, amount) = told(&folder, "effect.glsl --set shade=0.3", "amount");
    assert!(origin != "chosen" && amount == 0.0, "{origin} {amount}");
}

#[test]
fn a_scene_chooses_nothing_so_new_tests_spell_out_what_was_chosen() {
    let folder = game(FLASH, "host.amount()");
    folder.write("view.toml", "format = 1\ninput = \"effect.glsl\"\n");
    assert_eq!(told(&folder, "view.toml", "amount"), ("unset".into(), 0.0));

    let amount = told(&folder, "effect.glsl", "amount").1 as f32;
    folder.run("test . --init").succeeds();
    let tests = String::from_utf8(folder.read("shader-tests/shaders.toml")).unwrap();
    let first = tests.split("[[test]]").nth(1).unwrap();
    assert!(
        first.contains(&format!("set = {{ amount = {amount} }}")),
        "{tests}"
    );
}

#[test]
fn values_that_only_matter_together_are_found_and_no_others() {
    let shader = "extern float amount; extern float glow; extern float idle;
    vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 place) {
        return vec4(uv * amount * glow, idle * 0.001, 1.0);
    }";
    let folder = game(shader, "host.amount()");
    folder.write(
        "conf.lua",
        "for _, it in ipairs(all) do it:send(name(), 1) end",
    );
    let origins = ["amount", "glow", "idle"].map(|it| told(&folder, "effect.glsl", it).0);
    assert_eq!(origins, ["chosen", "chosen", "unset"]);
}

#[test]
fn a_shader_that_replaces_a_colour_gets_art_that_has_it() {
    let folder = game(SWAP, "0");
    let is_green = |it: &&image::Rgba<u8>| it.0 == [0, 255, 0, 255];
    let stand_in = folder.render("effect.glsl");
    assert!(stand_in.pixels().filter(is_green).count() > 20);

    let figure = |colour: [u8; 4]| {
        png(32, 32, |x, y| match (x, y) {
            (..6 | 26.., _) => [0; 4],
            (_, ..16) => colour,
            _ => [250, 250, 250, 255],
        })
    };
    folder.write("art/a.png", figure([10, 10, 200, 255]));
    folder.write("art/b.png", figure([200, 10, 90, 255]));
    folder.write("art/broken.png", &figure([200, 10, 90, 255])[..40]);
    let own = folder.render("effect.glsl");
    assert_eq!(own.dimensions(), (32, 32));
    assert_eq!(own.pixels().filter(is_green).count(), 20 * 16);
}

#[test]
fn a_material_that_is_saved_unseen_gets_the_value_of_its_animation() {
    let scene = |track: &str| {
        format!(
            "[gd_scene format=3]
[sub_resource type=\"Shader\" id=\"1\"]
code = \"shader_type canvas_item;
uniform float opacity;
void fragment() {{ COLOR = vec4(UV, 1.0, opacity); }}\"
[sub_resource type=\"ShaderMaterial\" id=\"2\"]
shader = SubResource(\"1\")
shader_parameter/opacity = 0.0
[sub_resource type=\"Animation\" id=\"3\"]
tracks/0/path = NodePath(\"Puff:material:shader_parameter/{track}\")
tracks/0/keys = {{ \"values\": [0.0, 1.5] }}
[node name=\"Top\" type=\"Node2D\"]
[node name=\"Puff\" type=\"ColorRect\" parent=\".\"]
material = SubResource(\"2\")
offset_right = 40.0
offset_bottom = 40.0
"
        )
    };
    let folder = Folder::with("project.godot", "config_version=5\n");
    folder.write("moved.tscn", scene("opacity"));
    folder.write("still.tscn", scene("other"));
    assert_eq!(
        told(&folder, "moved.tscn", "opacity"),
        ("chosen".into(), 0.75)
    );
    assert_eq!(told(&folder, "still.tscn", "opacity"), ("game".into(), 0.0));
}

#[test]
fn a_librarys_default_gives_way_and_a_pages_value_does_not() {
    let material = "import * as THREE from 'three';
    export const material = new THREE.ShaderMaterial({
        uniforms: { tDiffuse: { value: null }, lift: { value: 0 } },
        vertexShader: 'varying vec2 vUv; void main() { vUv = uv; gl_Position = vec4(position, 1.0); }',
        fragmentShader: `uniform sampler2D tDiffuse; uniform float lift; varying vec2 vUv;
            void main() { gl_FragColor = vec4(vUv * lift, 0.0, 1.0); }`,
    });";
    let page = "const scene = new THREE.Scene();
    scene.add(new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material));
    new THREE.WebGLRenderer().render(scene, new THREE.Camera());";
    let folder = Folder::with("library.js", material);
    folder.write("page.js", [material, page].concat());
    assert_eq!(told(&folder, "library.js", "lift").0, "chosen");
    assert_eq!(told(&folder, "page.js", "lift"), ("game".into(), 0.0));
}

#[test]
fn a_mesh_past_a_corner_of_the_view_gets_a_camera_that_sees_it() {
    let page = |x: f32| {
        format!(
            "import * as THREE from 'three';
            const camera = new THREE.PerspectiveCamera(75, 16 / 9, 0.1, 1000);
            camera.position.set(0, 1, 1.5);
            camera.lookAt(0, 0, 0);
            const mesh = new THREE.Mesh(new THREE.PlaneGeometry(1, 1), new THREE.ShaderMaterial({{
                fragmentShader: 'void main() {{ gl_FragColor = vec4(1.0); }}',
            }}));
            mesh.position.set({x}, 0, 1);
            const scene = new THREE.Scene();
            scene.add(mesh);
            new THREE.WebGLRenderer().render(scene, camera);"
        )
    };
    for (x, is_moved) in [(1.0, false), (2.0, true)] {
        let folder = Folder::with("page.js", page(x));
        let said = folder.run("render page.js --size 64x36").succeeds().stderr;
        assert_eq!(said.contains("does not see"), is_moved, "{said}");
        assert!(folder.picture("page.png").pixels().any(|it| it[0] == 255));
    }
}

#[test]
fn a_pair_with_csm_names_that_places_no_vertex_is_a_patch() {
    let folder = Folder::with(
        "fs.glsl",
        "varying vec2 csm_vUv; vec4 lit(vec4 it) { return it; }",
    );
    for (rest, is_patch) in [("", true), ("gl_Position = vec4(position, 1.0);", false)] {
        let vertex = format!("varying vec2 csm_vUv; void main() {{ csm_vUv = uv; {rest} }}");
        folder.write("vs.glsl", vertex);
        let listed = folder.run("list --format json").json();
        assert_eq!(listed[0]["unsupported"].is_string(), is_patch, "{listed}");
    }
}

#[test]
fn a_buffer_gets_a_stand_in_of_its_kind_and_the_picture_goes_to_the_other_sampler() {
    let shader = "uniform sampler2D OWN; uniform sampler2D colours;
    void main() { gl_FragColor = texture2D(OWN, vec2(0.5)) * texture2D(colours, vec2(0.5)); }";
    for (name, kind) in [
        ("sceneDepth", "built-in depth"),
        ("u_sLightMap", "built-in lights"),
    ] {
        let info = Folder::with("a.frag", shader.replace("OWN", name))
            .run("info a.frag --format json")
            .json();
        let all = info["shaders"][0]["textures"].as_array().unwrap();
        let pictures = Vec::from_iter(all.iter().map(|it| it["picture"].as_str().unwrap()));
        assert_eq!(pictures, [kind, "built-in picture"]);
    }
}

#[test]
fn list_tells_what_cannot_be_drawn_alone() {
    let folder = Folder::with("package.json", "{}");
    folder.write(
        "patch.glsl",
        "void main() { gl_FragColor = vec4(ripple()); }",
    );
    folder.write(
        "page.js",
        "import text from './patch.glsl'; import { withRipples } from 'ripples';
        new Custom({ baseMaterial: base, fragmentShader: withRipples(text) });",
    );
    folder.write("corners.glsl", "void main() { gl_Position = vec4(0.0); }");
    folder.write(
        "toy.glsl",
        "#iVertex \"file://corners.glsl\"\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(1); }",
    );
    folder.write(
        "bundled.glsl",
        "#pragma glslify: level = require('levels/half')\nvoid main() { gl_FragColor = vec4(0, level(), 0, 1); }",
    );
    let listed = || {
        let all = folder.run("list --format json").json();
        let row = |it: &Value| format!("{} {}", it["file"], it["unsupported"].is_string());
        Vec::from_iter(all.as_array().unwrap().iter().map(row))
            .join(", ")
            .replace('"', "")
    };
    assert_eq!(
        listed(),
        "bundled.glsl true, page.js true, patch.glsl true, toy.glsl false"
    );
    folder.run("render patch.glsl").fails(1, &["baseMaterial"]);

    let module = "float value() { return 0.2; }\n#pragma glslify: export(value)\n";
    folder.write("node_modules/levels/half.glsl", module);
    assert!(listed().starts_with("bundled.glsl false"));
    assert_eq!(
        folder.render("bundled.glsl --size 2x2")[(0, 0)].0,
        [0, 51, 0, 255]
    );
}

#[test]
fn an_option_at_its_usual_value_wins_over_a_scenes_own() {
    let shader = "void main() { gl_FragData[0] = vec4(vec3(step(0.4, gl_FragCoord.x)), 1); gl_FragData[1] = vec4(0, 0, 1, 1); }";
    let folder = Folder::with("two.frag", shader);
    let scene = "format = 1\ninput = \"two.frag\"\nsize = [1, 1]\noutput = 1\noversample = 2\n";
    folder.write("view.toml", scene);
    let pixel = |options| folder.render(&format!("view.toml {options}"))[(0, 0)].0;
    assert_eq!(pixel(""), [0, 0, 255, 255]);
    assert!((100..200).contains(&pixel("--output 0")[0]));
    assert_eq!(pixel("--output 0 --oversample 1"), [255; 4]);
}
