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

/// The options that were chosen.
#[track_caller]
fn chosen(folder: &Folder, input: &str) -> String {
    let said = folder.run(&format!("info {input}")).succeeds().stderr;
    let note = said.lines().find_map(|it| it.split_once(CHOSEN));
    note.map_or("", |it| &it.1[2..]).into()
}

/// A LÖVE shader of those uniforms, which returns that. `at` reads its picture.
fn returning(uniforms: &str, colour: &str) -> String {
    format!(
        "{uniforms}
        #define at(place) Texel(picture, place).rgb
        vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 place) {{ return {colour}; }}"
    )
}

#[test]
fn what_washes_the_sample_out_or_wants_more_than_white_is_shown_at_night() {
    for colour in [
        "vec4(at(uv) * amount, 1.0)",
        "vec4(at(uv) - amount / 8.0, 1.0)",
    ] {
        let folder = game(&returning("extern float amount;", colour), "8");
        assert_eq!(chosen(&folder, "effect.glsl"), "--image night");
        assert_eq!(told(&folder, "effect.glsl", "amount"), ("game".into(), 8.0));
        assert_eq!(chosen(&folder, "effect.glsl --image picture"), "");
    }
}

#[test]
fn a_guessed_direction_that_smears_is_cut_to_a_few_texels() {
    let blur = "vec4((at(uv) + at(uv + STEP) + at(uv - STEP) + at(uv + 2.0 * STEP) + at(uv - 2.0 * STEP)) / 5.0, 1.0)";
    let with = |step: &str| {
        let shader = returning("extern vec2 direction;", &blur.replace("STEP", step));
        told(&game(&shader, "0"), "effect.glsl", "direction")
    };
    let (origin, across) = with("direction");
    assert!(
        origin == "chosen" && (0.001..0.01).contains(&across),
        "{origin} {across}"
    );
    assert_eq!(with("direction * 0.008"), ("guess".into(), 1.0));
}

#[test]
fn a_faint_picture_is_made_plain() {
    let shader = returning(
        "extern float amount;",
        "vec4(vec3(step(uv.x, 0.15) * (0.04 + amount)), 1.0)",
    );
    assert_eq!(
        told(&game(&shader, "host.amount()"), "effect.glsl", "amount").0,
        "chosen"
    );
}

#[test]
fn a_shader_that_inverts_alpha_gets_a_tint_that_is_seen_through() {
    let shader = returning(
        "",
        "vec4(vec3(1.0 - tint.a) * uv.x, (1.0 - tint.a) * Texel(picture, uv).a)",
    );
    assert_eq!(
        chosen(&game(&shader, "0"), "effect.glsl"),
        "--tint 1,1,1,0.4"
    );
}

#[test]
fn a_lua_librarys_default_gives_way() {
    let script = format!(
        "local shader = love.graphics.newShader([[{FLASH}]])
        shader:send('amount', 0)
        return shader"
    );
    let folder = Folder::with("flash.lua", script);
    assert_eq!(told(&folder, "flash.lua", "amount").0, "chosen");
    folder.write("main.lua", "love.graphics.setShader(require 'flash')");
    assert_eq!(told(&folder, "flash.lua", "amount"), ("game".into(), 0.0));
}

#[test]
fn a_switch_is_turned_on_along_with_the_value_that_it_needs() {
    let folder = Folder::with(
        "ring.js",
        "import * as THREE from 'three';
        export const material = new THREE.ShaderMaterial({
            uniforms: { running: { value: false }, reach: { value: -0.3 } },
            vertexShader: 'varying vec2 vUv; void main() { vUv = uv; gl_Position = vec4(position, 1.0); }',
            fragmentShader: `uniform bool running; uniform float reach; varying vec2 vUv;
                void main() { gl_FragColor = vec4(vec3(running && vUv.x < reach), 1.0); }`,
        });",
    );
    assert_eq!(
        chosen(&folder, "ring.js"),
        "--set running=true --set reach=0.3"
    );
}

#[test]
fn a_colour_that_is_replaced_with_itself_gets_the_games_other_one() {
    let shader = SWAP.replace("vec4(0, 1, 0, 1)", "vec4(amount, 1)");
    let folder = game(
        &format!("extern vec3 amount;\n{shader}"),
        "host.is_well() and {200 / 255, 10 / 255, 90 / 255} or {0, 1, 0}",
    );
    let said = chosen(&folder, "effect.glsl");
    assert!(
        said.starts_with("--image sprite-") && said.ends_with("--set amount=0,1,0"),
        "{said}"
    );
}

#[test]
fn one_white_texel_gives_way_to_a_picture() {
    let folder = Folder::with("effect.glsl", FLASH);
    folder.write(
        "main.lua",
        "local shader, dot = love.graphics.newShader('effect.glsl'), love.graphics.newImage('dot.png')
        function love.draw()
            shader:send('amount', 0.5)
            love.graphics.setShader(shader)
            love.graphics.draw(dot)
        end",
    );
    for (colour, option) in [([255; 4], "--image picture"), ([255, 0, 0, 255], "")] {
        folder.write("dot.png", png(1, 1, |_, _| colour));
        assert_eq!(chosen(&folder, "effect.glsl"), option);
    }
}

#[test]
fn a_reflection_of_what_is_above_the_screen_gets_a_screen_that_repeats() {
    let folder = Folder::with("project.godot", "config_version=5\n");
    for (way, option) in [("-", "--wrap repeat"), ("+", "")] {
        let shader = format!(
            "shader_type canvas_item; uniform sampler2D behind : hint_screen_texture;
            void fragment() {{ COLOR = texture(behind, SCREEN_UV {way} vec2(0.0, 2.0 * UV.y)); }}"
        );
        folder.write("pond.gdshader", shader);
        assert_eq!(chosen(&folder, "pond.gdshader"), option);
    }
}

#[test]
fn a_shader_that_discards_all_but_one_colour_gets_a_sprite_that_has_it() {
    let shader = SWAP.replace(
        "return",
        "if (colour.r != 200.0 / 255.0 || colour.g != 10.0 / 255.0) discard; return",
    );
    let drawn = game(&shader, "0").render("effect.glsl");
    assert!(drawn.pixels().filter(|it| it[3] == 255).count() > 1000);
}
