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

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn damage_gives_materials_or_an_error(text in damaged(LEVEL, r#"[()\[\]=;"\\é\r]?"#)) {
        assert_addresses_hold("a.tscn", &text);
    }
}
