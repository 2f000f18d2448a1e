use shadewright_project::Value;

use crate::*;

const LEVEL: &str = r#"[gd_scene format=3]
[ext_resource type="Shader" path="res://wave.gdshader" id="1"]

[sub_resource type="Shader" id="spare"]
code = "shader_type canvas_item; // nothing uses it
"

[sub_resource type="ShaderMaterial" id="empty"]
shader = null

[sub_resource type="ShaderMaterial" id="M1"]
resource_name = "Water"
shader = ExtResource("1")
shader_parameter/depth = 0.5

[sub_resource type="Resource" id="language"]
code = "en"
"#;

#[test]
fn every_material_and_every_unused_shader_is_found_whatever_ends_the_lines() {
    for ending in ["\n", "\r\n", "\r"] {
        let level = LEVEL.replace('\n', ending);
        let game = game(&[
            ("a.tscn", &level),
            (
                "wave.gdshader",
                "shader_type canvas_item; uniform float depth;",
            ),
        ]);
        assert_eq!(
            listed(&game, "a.tscn"),
            ["a.tscn:4 spare", "a.tscn:11 Water"]
        );
        let water = material(&game, "a.tscn:Water").unwrap();
        let depth = &water.shader().unwrap().settings[0];
        assert_eq!(
            (&depth.value, depth.place.line()),
            (&Value::Elements(vec![vec![0.5]]), 14)
        );
        let solid = self::game(&[
            ("a.tscn", &level),
            ("wave.gdshader", "shader_type spatial;"),
        ]);
        let reason = material(&solid, "a.tscn:Water").unwrap().unsupported();
        assert!(reason.unwrap().to_string().contains("`spatial`"));
        assert!(material(&game, "a.tscn:5").unwrap().unsupported().is_none());
    }
}

const PUSH: &str = "shader_type canvas_item; uniform float push;";
const ZOMBIE: &str = r#"[gd_scene format=3]
[ext_resource type="Shader" path="res://push.gdshader" id="1"]
[ext_resource type="Script" path="res://a.gd" id="2"]
[sub_resource type="ShaderMaterial" id="M"]
shader = ExtResource("1")
shader_parameter/push = 0.0
[sub_resource type="GradientTexture2D" id="sheet"]
gradient = SubResource("G")
[sub_resource type="Gradient" id="G"]
[sub_resource type="AtlasTexture" id="cell"]
atlas = SubResource("sheet")
region = Rect2(16, 0, 16, 8)
[sub_resource type="SpriteFrames" id="F"]
animations = [{"frames": [{"texture": SubResource("sheet")}, {"texture": SubResource("cell")}], "name": &"default"}]
[node name="Zombie" type="AnimatedSprite2D"]
material = SubResource("M")
script = ExtResource("2")
sprite_frames = SubResource("F")
frame = 1
"#;

fn with_scene(scene: &str) -> Overlay<'static> {
    game(&[
        ("project.godot", "config_version=5"),
        ("push.gdshader", PUSH),
        (
            "a.gd",
            "func hit(by):\n\tmaterial.set_shader_parameter(\"push\", by)\n",
        ),
        ("a.tscn", scene),
    ])
}

#[test]
fn an_animated_sprites_frame_picks_a_texture_and_no_cell_of_it() {
    let shader = shader(&with_scene(ZOMBIE), "a.tscn").unwrap();
    assert_eq!(shader.drawing.region, Some([16.0, 0.0, 16.0, 8.0]));
}

#[test]
fn a_saved_zero_that_a_script_moves_is_not_guessed_to_be_zero() {
    let shader = shader(&with_scene(ZOMBIE), "push.gdshader").unwrap();
    let push = shader
        .settings
        .iter()
        .rfind(|it| it.name == "push")
        .unwrap();
    assert_eq!((&push.value, push.leaves_zero), (&Value::Unread, true));
}

#[test]
fn a_broken_scene_that_names_a_shader_is_noted() {
    let game = with_scene(&ZOMBIE.replace("16, 8)", "16, 8"));
    let notes = shader(&game, "push.gdshader").unwrap().unhonoured;
    assert_eq!(
        Vec::from_iter(notes.iter().map(|it| it.0.to_string())),
        ["a.tscn:12"]
    );
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn damage_gives_materials_or_an_error(text in damaged(LEVEL, r#"[()\[\]=;"\\é\r]?"#)) {
        assert_addresses_hold("a.tscn", &text);
    }
}
