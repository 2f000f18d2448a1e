//! The pictures, meshes and values that are guessed for a kind of shader.

use crate::support::Folder;

/// The picture of each sampler.
#[track_caller]
fn pictures(folder: &Folder, input: &str) -> Vec<String> {
    let info = folder.run(&format!("info {input} --format json")).json();
    let all = info["shaders"][0]["textures"].as_array().unwrap().iter();
    Vec::from_iter(all.map(|it| it["picture"].as_str().unwrap_or_default().into()))
}

#[test]
fn a_fonts_shader_gets_a_distance_field_in_the_channels_that_it_reads() {
    let shader = |uniform: &str, channel: &str| {
        format!(
            "extern float {uniform};
            vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 place) {{
                return vec4(vec3(step({uniform}, Texel(picture, uv).{channel})), 1.0);
            }}"
        )
    };
    for (file, uniform, channel, picture) in [
        ("a.glsl", "sdf_edge", "a", "distance-field"),
        ("text_msdf.glsl", "edge", "g", "distance-field-rgb"),
    ] {
        let folder = Folder::with(file, shader(uniform, channel));
        assert_eq!(pictures(&folder, file), [format!("built-in {picture}")]);
        // The letters grow thinner as the edge goes up.
        let [bold, usual, thin] = [0.35, 0.5, 0.65].map(|edge| {
            let drawn = folder.render(&format!("{file} --size 320x180 --set {uniform}={edge}"));
            drawn.pixels().filter(|it| it[0] == 255).count()
        });
        assert!(
            bold > usual + 1000 && usual > thin + 1000 && thin > 500,
            "{bold} {usual} {thin}"
        );
    }
    let other = Folder::with("a.glsl", shader("edge", "g"));
    assert_eq!(pictures(&other, "a.glsl"), ["built-in picture"]);
}

#[test]
fn a_second_sampler_gets_a_mask_a_ramp_or_a_blurred_picture_by_its_name() {
    let shader = "uniform sampler2D colours; uniform sampler2D OWN;
    void main() { gl_FragColor = texture2D(colours, vec2(0.5)) * texture2D(OWN, vec2(0.5)); }";
    for (name, kind) in [
        ("wave_mask", "built-in mask"),
        ("heatGradient", "built-in ramp"),
        ("tBloom", "built-in blurred"),
        ("dissolve_mask", "built-in noise"),
    ] {
        let folder = Folder::with("a.frag", shader.replace("OWN", name));
        assert_eq!(pictures(&folder, "a.frag"), ["built-in picture", kind]);
    }
}

#[test]
fn a_material_without_its_picture_gets_a_mask_unless_its_shader_has_a_default() {
    let folder = Folder::with("project.godot", "config_version=5\n");
    folder.write(
        "wave.tres",
        "[gd_resource type=\"ShaderMaterial\" format=3]
[ext_resource type=\"Shader\" path=\"res://wave.gdshader\" id=\"1\"]
[resource]
shader = ExtResource(\"1\")
",
    );
    for (hint, is_guessed) in [("", true), (": hint_default_white", false)] {
        folder.write(
            "wave.gdshader",
            format!(
                "shader_type canvas_item; uniform sampler2D mask {hint};
                void fragment() {{ COLOR = texture(TEXTURE, UV) * vec4(texture(mask, UV).rgb, 1.0); }}"
            ),
        );
        let corner = folder.render("wave.tres --size 32x18")[(0, 0)];
        assert_eq!(corner.0 == [0, 0, 0, 255], is_guessed, "{corner:?}");
    }
}

#[test]
fn a_switch_for_the_whole_effect_is_on_and_a_rectangle_is_whole() {
    let folder = Folder::with(
        "a.frag",
        "uniform bool enabled; uniform bool debug; uniform vec4 maskRect; uniform vec4 objectId;
        void main() { gl_FragColor = vec4(enabled, debug, maskRect.z * objectId.y, 1.0); }",
    );
    assert_eq!(
        folder.render("a.frag --size 1x1")[(0, 0)].0,
        [255, 0, 128, 255]
    );
}

#[test]
fn a_gamemaker_shader_that_mentions_normals_is_drawn_on_a_whole_sphere() {
    let vertex =
        "attribute vec3 in_Position; attribute vec3 in_Normal; attribute vec2 in_TextureCoord;
    varying vec2 uv; varying vec3 facing;
    void main() {
        gl_Position = gm_Matrices[MATRIX_WORLD_VIEW_PROJECTION] * vec4(in_Position, 1.0);
        uv = in_TextureCoord; facing = FACING;
    }";
    let folder = Folder::with(
        "a.fsh",
        "varying vec2 uv; varying vec3 facing;
        void main() { if (texture2D(gm_BaseTexture, uv).a < 0.5) discard; gl_FragColor = vec4(1.0); }",
    );
    for (facing, is_solid) in [("in_Normal", true), ("vec3(0.0)", false)] {
        folder.write("a.vsh", vertex.replace("FACING", facing));
        let said = folder.run("render a.fsh --size 32x18").succeeds().stderr;
        assert_eq!(said.contains("drawn on a sphere"), is_solid, "{said}");
        assert_eq!(said.contains("--image picture"), is_solid, "{said}");
    }
}
