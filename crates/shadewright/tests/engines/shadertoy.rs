use crate::*;

fn pass(body: &str) -> Project {
    shader(
        "a.glsl",
        &format!("void mainImage(out vec4 o, in vec2 at) {{\n{body}\n}}"),
    )
}

#[test]
fn counts_from_the_bottom_and_shows_the_image_upright() {
    let gradient = pass("o = vec4(at / iResolution.xy, iResolution.z, 0.0);");
    assert_eq!(
        (gradient.engine().as_str(), gradient.corner()),
        ("shadertoy", [32, 223, 255, 255])
    );
    let copy = pass("o = texture(iChannel0, at / iChannelResolution[0].xy);");
    let pixel = |x, y| copy.pixel(SceneOptions::new().image(copy.image()), x, y);
    assert_eq!(
        [pixel(0, 0), pixel(0, 1), pixel(1, 1)],
        [RED, BLUE, [255, 255, 255, 128]]
    );
}

#[test]
fn the_colour_starts_at_zero() {
    assert_eq!(
        pass("float glow; glow += 0.2; o += glow;").corner(),
        [51, 51, 51, 255]
    );
}

#[test]
fn time_and_pointer_follow_the_moment() {
    let project = pass("o = vec4(iGlobalTime / 10.0, float(iFrame) / 600.0, iMouse.y / 5.0, 1.0);");
    assert_eq!(project.corner(), [0, 0, 0, 255]);
    let picture = project.picture_at(small(), Moment::at(2.0).fps(60.0).mouse(0.0, 1.0));
    assert_eq!(picture.pixel(0, 0), Some([51, 51, 153, 255]));
}

#[test]
fn a_channel_takes_the_shape_that_it_is_read_as() {
    let project = pass(
        "o = texture(iChannel0, at) * 0.0 + texture(iChannel1, vec3(-0.9, 0.9, 1.0))
        + texelFetch(iChannel2, ivec3(0), 0) * 0.0;",
    );
    let options = small()
        .texture("iChannel1", project.image())
        .filter(shadewright::Filter::Nearest);
    assert_eq!(project.pixel(options, 0, 0), RED);
}

#[test]
fn a_size_of_three_numbers_makes_a_channel_a_volume() {
    let project = pass(
        "vec3 size = vec3(textureSize(iChannel0, 0));
        o = texture(iChannel0, 1.0 / size) * 0.0 + vec4(1, 0, 0, 1);",
    );
    assert_eq!(project.pixel(small(), 0, 0), RED);
}

#[test]
fn a_shader_may_bring_its_own_main_and_uniforms() {
    let old = "void main() { gl_FragColor = vec4(gl_FragCoord.xy / iResolution.xy, 0.0, 1.0); }";
    let portable = "uniform vec3 iResolution;
        #ifdef OTHER_HOST
        uniform float iTime;
        #endif
        void mainImage(out vec4 o, vec2 at) { o = vec4(at / iResolution.xy, iTime, 1.0); }
        #ifdef OTHER_HOST
        void main() { mainImage(gl_FragColor, gl_FragCoord.xy); }
        #endif";
    for text in [old, portable] {
        assert_eq!(
            shader("a.glsl", text).pixel(small().engine("shadertoy"), 0, 0),
            [32, 223, 0, 255]
        );
    }
}

#[test]
fn a_tab_without_main_image_says_so() {
    let sound = shader(
        "a.glsl",
        "vec2 mainSound(int n, float t) { return vec2(iTime); }",
    );
    assert_says(sound.error(small()), "no `mainImage`");
}

#[test]
fn macros_do_not_change_which_function_the_site_calls() {
    let text = "void inner(out vec4 o, vec2 at);
        void mainImage(out vec4 o, vec2 at) { inner(o, at); o.g = 1.0; }
        #define mainImage inner
        #define main other
        void mainImage(out vec4 o, vec2 at) { o = vec4(1, 0, 0, 1); }";
    assert_eq!(shader("a.glsl", text).corner(), [255, 255, 0, 255]);
}

#[test]
fn main_image_may_be_a_macro() {
    let project = shader(
        "a.glsl",
        "#define mainImage(O, u) O = vec4(iTime + 1.0, 0, 0, 1)",
    );
    assert_eq!(project.pixel(small(), 0, 0), RED);
}

#[test]
fn the_click_shows_on_its_own_frame_and_the_press_stays() {
    let project = pass("o = vec4(iMouse.zw / 10.0 + 0.5, 0, 1);");
    let at = |time| {
        project
            .picture_at(small(), Moment::at(time).mouse(1.0, 1.0))
            .pixel(0, 0)
    };
    assert_eq!(at(0.0), Some([153, 204, 0, 255]));
    assert_eq!(at(0.5), Some([153, 51, 0, 255]));
}

/// An export with a picture on channel 0 and music on 1.
fn export(colour: &str) -> Project {
    let inputs =
        r#"[{"channel": 0, "type": "texture", "id": 1}, {"channel": 1, "type": "music", "id": 2}]"#;
    let code = format!("void mainImage(out vec4 o, vec2 at) {{ o = {colour}; }}");
    let text =
        format!(r#"{{"renderpass": [{{"type": "image", "inputs": {inputs}, "code": "{code}"}}]}}"#);
    shader("a.json", &text)
}

#[test]
fn only_video_and_sound_have_a_time() {
    let colour = "vec4(iChannelTime[0], iChannelTime[1], iChannelTime[2], 1)";
    let later = |project: Project| project.picture_at(small(), Moment::at(0.2)).pixel(0, 0);
    assert_eq!(later(export(colour)), Some([0, 51, 0, 255]));
    assert_eq!(later(pass(&format!("o = {colour};"))), Some([0, 0, 0, 255]));
}

#[test]
fn an_empty_channel_has_no_resolution() {
    let colour = "vec4(iChannelResolution[2], 1) + texture(iChannel2, at)";
    assert_eq!(export(colour).corner(), [0, 0, 0, 255]);
    assert_eq!(
        pass("o = vec4(iChannelResolution[2], 1);").corner(),
        [0, 0, 0, 255]
    );
}

#[test]
fn a_volumes_resolution_has_its_depth() {
    let code = "void mainImage(out vec4 o, vec2 at) {
        o = vec4(iChannelResolution[1] / 5.0, 1) + 0.0 * texelFetch(iChannel1, ivec3(0), 0);
    }";
    let scene = "format = 1
        [[draw]]
        cover = true
        shader = 'a.glsl'
        textures.iChannel1 = ['image.png', 'image.png', 'image.png']";
    let project = Project::of(&[("scene.toml", scene), ("a.glsl", code)]);
    project.image();
    assert_eq!(project.corner(), [102, 102, 153, 255]);
}
