//! A Godot project's materials, with what its scenes, settings and scripts give them.

mod engine;

use crate::support::*;

const SETTINGS: &str = r#"config_version=5
[rendering]
textures/canvas_textures/default_texture_filter=0
[shader_globals]
dusk={
"type": "color",
"value": Color(1, 0.5, 0, 1)
}
"#;

const MAP: &str = "uniform sampler2D ramp : filter_nearest;
uniform vec4 inks[2] : source_color;
instance uniform float gain = 1.0;
void fragment() {
    vec3 low = inks[UV.x < 0.5 ? 0 : 1].rgb * gain;
    COLOR = vec4(UV.y < 0.5 ? texture(ramp, vec2(UV.x, 0.5)).rgb : low, 1.0);
}";

const LEVEL: &str = r#"[gd_scene load_steps=5 format=3 uid="uid://b1"]
[ext_resource type="Shader" uid="uid://c7" path="res://map.gdshader" id="1_a"]
[sub_resource type="Gradient" id="Gradient_a"]
colors = PackedColorArray(1, 0, 0, 1, 0, 0, 1, 1)
[sub_resource type="GradientTexture1D" id="Texture_a"]
gradient = SubResource("Gradient_a")
[sub_resource type="ShaderMaterial" id="Material_a"]
shader = ExtResource("1_a")
shader_parameter/inks = PackedColorArray(0, 1, 0, 1, 1, 1, 0, 1)
shader_parameter/ramp = SubResource("Texture_a")
[node name="Panel" type="ColorRect"]
material = SubResource("Material_a")
instance_shader_parameters/gain = 0.5
offset_right = 64.0
offset_bottom = 64.0
"#;

fn shader(code: &str) -> String {
    format!("shader_type canvas_item;\n{code}\n")
}

/// `two.png` is black on the left and white on the right.
fn game() -> Folder {
    let game = Folder::with("project.godot", SETTINGS);
    let two = image::GrayImage::from_raw(2, 1, vec![0, 255]).unwrap();
    two.save(game.path("two.png")).unwrap();
    game.write("map.gdshader", shader(MAP));
    game.write("level.tscn", LEVEL);
    game
}

/// The notes of a render that succeeds, and its picture.
#[track_caller]
fn drawn(game: &Folder, input: &str) -> (String, image::RgbaImage) {
    let notes = game
        .run(&format!("render {input} -o rendered.png"))
        .succeeds()
        .stderr;
    (notes, game.picture("rendered.png"))
}

#[test]
fn a_shader_with_no_material_has_the_projects_filter_and_globals() {
    let game = game();
    game.write(
        "plain.gdshader",
        shader("void fragment() { COLOR = texture(TEXTURE, UV); }"),
    );
    let dusk = "uniform vec4 dusk = vec4(1.0); void fragment() { COLOR.rgb *= dusk.rgb; }";
    game.write("own.gdshader", shader(dusk));
    game.write(
        "dusk.gdshader",
        shader(&format!("global {}", dusk.replace(" = vec4(1.0)", ""))),
    );
    let at =
        |name, x| game.render(&format!("{name}.gdshader --image two.png --size 16x2"))[(x, 0)].0;
    assert_eq!(at("plain", 6), [0, 0, 0, 255]);
    assert_eq!(at("dusk", 15), [255, 128, 0, 255]);
    assert_eq!(at("own", 15), [255; 4]);
}

#[test]
fn check_holds_a_shader_to_its_project() {
    let game = game();
    game.write(
        "typo.gdshader",
        shader("global uniform vec4 dawn; void fragment() { COLOR = dawn; }"),
    );
    game.write(
        "old.gdshader",
        shader("uniform vec4 wash : hint_color; void fragment() { COLOR = wash; }"),
    );
    game.run("check typo.gdshader")
        .fails(1, &["no global uniform `dawn`"]);
    game.run("check old.gdshader").fails(1, &["`source_color`"]);
}

#[test]
fn a_material_has_its_gradient_and_its_nodes_values_under_any_name() {
    let game = game();
    for input in [
        "level.tscn",
        "level.tscn:Panel",
        "level.tscn:Material_a",
        "level.tscn:12",
        "map.gdshader",
    ] {
        let picture = game.render(input);
        assert_eq!(picture.dimensions(), (64, 64), "{input}");
        assert_near(picture[(0, 8)].0, [255, 0, 0, 255], 3);
        assert_eq!(picture[(8, 56)].0, [0, 128, 0, 255], "{input}");
    }
    for ending in ["\r\n", "\r"] {
        game.write(
            "level.tscn",
            format!("\u{feff}{}", LEVEL.replace('\n', ending)),
        );
        let info = game.run("info level.tscn --format json").succeeds().json();
        let uniforms = info["shaders"][0]["uniforms"].as_array().unwrap();
        let gain = uniforms.iter().find(|it| it["name"] == "gain").unwrap();
        assert_eq!(
            (&gain["origin"], &gain["line"]),
            (&"game".into(), &13.into())
        );
    }
}

#[test]
fn a_node_is_listed_if_it_looks_unlike_those_before_it() {
    let game = game();
    let node = |name, gain| {
        format!(
            "[node name=\"{name}\" type=\"ColorRect\" parent=\".\"]\nmaterial = SubResource(\"Material_a\")\n\
            instance_shader_parameters/gain = {gain}\noffset_right = 4.0\noffset_bottom = 4.0\n"
        )
    };
    game.write(
        "level.tscn",
        [LEVEL.into(), node("Twin", 0.5), node("Dim", 0.25)].concat(),
    );
    let listed = game.run("list level.tscn --format json").succeeds().json();
    let names = Vec::from_iter(listed.as_array().unwrap().iter().map(|it| &it["name"]));
    assert_eq!(names, ["Panel", "Dim"]);
    assert_eq!(
        game.render(listed[1]["input"].as_str().unwrap())[(0, 3)].0[1],
        64
    );
    assert_eq!(game.render("level.tscn:Twin").dimensions(), (4, 4));
}

#[test]
fn a_port_moves_vertices_in_the_nodes_own_pixels() {
    let game = game();
    let sway = "void vertex() { VERTEX.x = VERTEX.x * 0.75 + sin(MODEL_MATRIX[3].x) * MODEL_MATRIX[0].x; }";
    game.write("map.gdshader", shader(sway));
    for place in [
        "",
        "position = Vector2(7, 3)\n",
        "position = Vector2(7, 3)\nscale = Vector2(2, 0.5)\n",
    ] {
        game.write("level.tscn", LEVEL.to_owned() + place);
        let port = game.run(&format!(
            "port map.gdshader --to love -o .port{}",
            place.len()
        ));
        port.fails(0, &["proved"]);
    }
}

#[test]
fn a_uid_counts_for_more_than_a_stale_path() {
    let game = game();
    game.write("moved/new.gdshader", shader(MAP));
    game.write("moved/new.gdshader.uid", "uid://c7\r\n");
    game.write(
        "map.gdshader",
        shader("void fragment() { COLOR = vec4(1.0); }"),
    );
    game.write("map.gdshader.uid", "uid://other\n");
    for input in ["level.tscn", "moved/new.gdshader"] {
        assert_eq!(game.render(input)[(8, 56)].0, [0, 128, 0, 255], "{input}");
    }
    assert_eq!(game.render("map.gdshader --size 2x2")[(0, 0)].0, [255; 4]);
}

#[test]
fn a_saved_value_wins_for_a_material_and_an_animations_for_its_shader() {
    let game = game();
    let track = r#"[sub_resource type="Animation" id="fade"]
tracks/0/path = NodePath(".:instance_shader_parameters/gain")
tracks/0/keys = {
"times": PackedFloat32Array(0, 1),
"values": [0.0, 0.5]
}
[node"#;
    let level = LEVEL.replace("gain = 0.5", "gain = 0.0");
    let player = "[node name=\"Player\" type=\"AnimationPlayer\" parent=\".\"]\n";
    game.write("level.tscn", level.replace("[node", track) + player);
    let (notes, picture) = drawn(&game, "level.tscn");
    assert!(
        notes.contains("level.tscn:12") && notes.contains("--set gain=0.25"),
        "{notes}"
    );
    assert_eq!(picture[(8, 56)].0[1], 0);
    let (notes, picture) = drawn(&game, "map.gdshader");
    assert!(notes.contains("the material level.tscn:7"), "{notes}");
    assert_eq!(picture[(8, 56)].0[1], 64);

    let script = "[ext_resource type=\"Script\" path=\"res://panel.gd\" id=\"2\"]\n";
    game.write(
        "level.tscn",
        level + "script = ExtResource(\"2\")\n" + script,
    );
    for (code, green) in [
        ("set_instance_shader_parameter(&\"gain\", 0.75)", 191),
        (
            "tween.tween_property(self, \"instance_shader_parameters/gain\", 1.0, 0.2)",
            128,
        ),
        ("# set_instance_shader_parameter(\"gain\", 0.75)", 0),
    ] {
        game.write("panel.gd", format!("func hit():\n\t{code}\n"));
        assert_eq!(game.render("map.gdshader")[(8, 56)].0[1], green, "{code}");
    }
}

#[test]
fn what_cannot_be_read_is_named_and_the_rest_is_drawn() {
    let game = game();
    game.write(
        "cut.tres",
        "[gd_resource type=\"GradientTexture1D\"]\n[resource]\ngradient = (",
    );
    game.write("art.svg", "<svg/>");
    let texture = r#"[sub_resource type="GradientTexture1D" id="Texture_a"]"#;
    let outside = |path| {
        format!(
            "[ext_resource path=\"res://{path}\" id=\"x\"]\n[sub_resource type=\"AtlasTexture\" id=\"Texture_a\"]\natlas = ExtResource(\"x\")"
        )
    };
    for (section, cause) in [
        (outside("gone.png"), "gone.png"),
        (outside("cut.tres"), "cut.tres:3"),
        (outside("art.svg"), "art.svg"),
        (
            outside("").replace("ExtResource(\"x\")", "SubResource(\"Texture_a\")"),
            "made of itself",
        ),
        (
            texture.replace("GradientTexture1D", "ViewportTexture"),
            "running game",
        ),
        (
            texture.replace("1D", "2D") + "\nwidth = 1e9\nheight = 1e9",
            "larger than",
        ),
    ] {
        game.write("level.tscn", LEVEL.replace(texture, &section));
        let (notes, picture) = drawn(&game, "level.tscn");
        assert!(notes.contains(cause), "{notes}");
        assert_eq!(picture[(8, 56)].0, [0, 128, 0, 255]);
    }
    let circle = LEVEL.replace("type=\"ColorRect\"", "instance=ExtResource(\"x\")");
    game.write(
        "level.tscn",
        circle + "[ext_resource path=\"res://level.tscn\" id=\"x\"]\n",
    );
    assert!(
        drawn(&game, "level.tscn")
            .0
            .contains("an instance of itself")
    );
    game.write("project.godot", "config_version=5\n[rendering]\nbroken={");
    assert!(drawn(&game, "map.gdshader").0.contains("project.godot:3"));
}

#[test]
fn the_editors_copy_stands_for_a_picture_that_cannot_be_read() {
    let game = game();
    game.write("art.svg", "<svg/>");
    game.write(
        "art.svg.import",
        "[remap]\npath=\"res://.godot/imported/art.ctex\"\n",
    );
    game.write(
        ".godot/imported/art.ctex",
        [&b"GST2"[..], &[0; 52], &game.read("two.png")].concat(),
    );
    let art = "[ext_resource path=\"res://art.svg\" id=\"art\"]\n";
    game.write(
        "level.tscn",
        LEVEL.replace("SubResource(\"Texture_a\")", "ExtResource(\"art\")") + art,
    );
    let picture = game.render("level.tscn");
    assert_eq!([8, 56].map(|x| picture[(x, 8)].0[0]), [0, 255]);
}

#[test]
fn godot_3_reads_a_picture_as_its_importer_says_and_starts_on_the_saved_frame() {
    let game = game();
    game.write("project.godot", "config_version=4\n");
    game.write(
        "two.png.import",
        "[params]\nflags/filter=false\nflags/repeat=1\n",
    );
    game.write(
        "wide.shader",
        shader("void fragment() { COLOR = texture(TEXTURE, UV * 2.0); }"),
    );
    game.write(
        "old.tscn",
        r#"[gd_scene format=2]
[ext_resource path="res://wide.shader" type="Shader" id=1]
[ext_resource path="res://two.png" type="Texture" id=2]
[sub_resource type="ShaderMaterial" id=1]
shader = ExtResource( 1 )
[sub_resource type="SpriteFrames" id=2]
animations = [ { "frames": [  ], "name": "default" }, {
"frames": [ null, ExtResource( 2 ) ],
"name": "run"
} ]
[node name="Hero" type="AnimatedSprite"]
material = SubResource( 1 )
scale = Vector2( 8, 1 )
frames = SubResource( 2 )
animation = "run"
frame = 1
"#,
    );
    let picture = game.render("old.tscn");
    assert_eq!(
        [3, 4, 8, 15].map(|x| picture[(x, 0)].0[0]),
        [0, 255, 0, 255]
    );
}
