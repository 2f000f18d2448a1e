//! With no option given, the picture is the right one.

use crate::support::{Folder, assert_near, toy};

fn gamemaker(body: &str) -> String {
    format!(
        "varying vec2 v_vTexcoord; varying vec4 v_vColour;
        void main() {{
            float right = step(0.5, v_vTexcoord.x);
            vec4 seen = v_vColour * texture2D(gm_BaseTexture, v_vTexcoord);
            {body}
        }}"
    )
}

fn godot(body: &str) -> String {
    format!("shader_type canvas_item;\n{body}")
}

/// The alpha of a pixel on the left, and of one on the right.
fn alphas(name: &str, shader: &str, options: &str) -> [u8; 2] {
    let picture = Folder::with(name, shader).render(&format!("{name} --size 8x8 {options}"));
    [0, 7].map(|x| picture[(x, 0)][3])
}

#[test]
fn what_the_engine_would_blend_is_transparent() {
    let love = "float cut(float x) { if (x < 0.5) return 0.0; return 1.0; }
        vec4 effect(vec4 c, Image t, vec2 uv, vec2 at) { return c * Texel(t, uv) * cut(uv.x); }";
    for (name, shader) in [
        (
            "cut.gdshader",
            godot("void fragment(){ COLOR = vec4(1.0, UV.x, 0.0, step(0.5, UV.x)); }"),
        ),
        (
            "cut.gdshader",
            godot("void fragment(){ if (UV.x < 0.5) COLOR.a = 0.0; }"),
        ),
        (
            "cut.gdshader",
            godot("void fragment(){ if (UV.x < 0.5) discard; }"),
        ),
        (
            "cut.gdshader",
            godot("render_mode blend_add; void fragment(){ COLOR.a = step(0.5, UV.x); }"),
        ),
        (
            "cut.fsh",
            gamemaker("gl_FragColor = vec4(seen.rgb, seen.a * right);"),
        ),
        (
            "cut.fsh",
            gamemaker("gl_FragColor = vec4(1.0 - seen.rgb, 1.0 - step(right, 0.5));"),
        ),
        (
            "cut.fsh",
            gamemaker("gl_FragColor = mix(vec4(0.0), seen, right);"),
        ),
        ("cut.glsl", love.into()),
    ] {
        assert_eq!(alphas(name, &shader, ""), [0, 255], "{shader}");
        assert_eq!(alphas(name, &shader, "--alpha opaque"), [255; 2]);
    }
}

#[test]
fn an_alpha_that_is_not_meant_or_not_blended_by_is_ignored() {
    for (name, shader) in [
        (
            "a.fsh",
            gamemaker("gl_FragColor = seen; if (right > 0.0) gl_FragColor = 1. - gl_FragColor;"),
        ),
        (
            "a.fsh",
            gamemaker("if (right > 0.0) gl_FragColor.rgb = vec3(0.0); else gl_FragColor = seen;"),
        ),
        (
            "a.gdshader",
            godot("render_mode blend_disabled; void fragment(){ COLOR.a = UV.x; }"),
        ),
        ("a.fsh", gamemaker("gl_FragColor = vec4(seen.rgb, 0.0);")),
        (
            "a.fsh",
            gamemaker(
                "gl_FragColor = vec4(seen.rgb, 1); if (right > 0.0) gl_FragColor = 1. - gl_FragColor;",
            ),
        ),
        ("a.glsl", toy("colour = vec4(at / 8.0, 0.0, at.x / 8.0);")),
        (
            "a.frag",
            "varying vec2 vUv; void main() { gl_FragColor = vUv.xyxy; }".into(),
        ),
    ] {
        assert_eq!(alphas(name, &shader, ""), [255; 2], "{shader}");
    }
}

#[test]
fn the_alpha_of_one_of_several_outputs_is_only_a_number() {
    let shader = gamemaker("gl_FragData[0] = seen; gl_FragData[1] = vec4(seen.rgb, right);");
    assert_eq!(alphas("a.fsh", &shader, "--output 1"), [255; 2]);
}

#[test]
fn a_premultiplied_shader_looks_as_its_plain_twin_does() {
    let colour = "void fragment() { COLOR = vec4(1.0, 0.5, 0.0, 0.4);";
    let folder = Folder::with("plain.gdshader", godot(&format!("{colour} }}")));
    let multiplied = format!("render_mode blend_premul_alpha; {colour} COLOR.rgb *= COLOR.a; }}");
    folder.write("twin.gdshader", godot(&multiplied));
    for options in ["--size 2x2", "--size 2x2 --alpha over"] {
        let [plain, twin] = ["plain", "twin"]
            .map(|name| folder.render(&format!("{name}.gdshader {options}"))[(0, 0)].0);
        assert_near(twin, plain, 1);
        let trace = format!("trace twin.gdshader {options} --pixel 0,0 --format json");
        assert_eq!(folder.run(&trace).json()["pixel"], serde_json::json!(twin));
    }
}

#[test]
fn a_godot_shader_is_told_each_sprites_region_here_and_in_a_port() {
    let local = "void fragment() { COLOR = vec4((UV - REGION_RECT.xy) / REGION_RECT.zw, REGION_RECT.x, 1.0); }";
    let folder = Folder::with("frame.gdshader", godot(local));
    image::RgbaImage::new(64, 32)
        .save(folder.path("sheet.png"))
        .unwrap();
    let sprite = "format = 1\nengine = 'godot'\nsize = [32, 16]
        [[draw]]\nsprite = 'sheet.png'\nshader = 'frame.gdshader'\nposition = ['16 * index', 0]\n";
    folder.write(
        "two.toml",
        format!("{sprite}count = 2\nregion = ['16 + 32 * index', 8, 16, 16]"),
    );
    let picture = folder.render("two.toml");
    assert_near(picture[(0, 0)].0, [8, 8, 64, 255], 1);
    assert_near(picture[(31, 15)].0, [247, 247, 191, 255], 1);

    folder.write("one.toml", format!("{sprite}region = [48, 0, 16, 16]"));
    for engine in ["love", "godot", "godot@3"] {
        folder
            .run(&format!("port one.toml --to {engine} -o {engine}"))
            .succeeds();
    }
}

#[test]
fn a_nearest_filter_can_have_mipmaps() {
    check_nearest_mipmaps("cpu");
}

#[test]
#[cfg(feature = "gpu")]
#[ignore = "needs a GPU driver"]
fn a_nearest_filter_can_have_mipmaps_on_the_gpu() {
    check_nearest_mipmaps("gpu");
}

fn check_nearest_mipmaps(backend: &str) {
    let shader = "uniform sampler2D art : filter_nearest_mipmap;
        void fragment() { COLOR = textureLod(art, UV, 1.0); }";
    let folder = Folder::with("a.gdshader", godot(shader));
    let art = image::GrayImage::from_fn(4, 2, |x, _| [[0, 100, 200, 240][x as usize]].into());
    art.save(folder.path("art.png")).unwrap();
    folder.write("art.png.import", "[params]\nmipmaps/generate=true\n");
    let input = format!("a.gdshader --texture art=art.png --size 4x2 --backend {backend}");
    let picture = folder.render(&input);
    assert_eq!([0, 1, 2, 3].map(|x| picture[(x, 0)][0]), [50, 50, 220, 220]);
    folder
        .run(&format!("port {input} --to three -o port"))
        .succeeds();
    assert_eq!(folder.render("port"), picture);
}

#[test]
fn a_shadertoy_is_as_transparent_as_its_picture_only_if_it_passes_that_on() {
    let alphas = |colour| {
        let body = format!("vec4 seen = texture(iChannel0, at / 8.0); colour = {colour};");
        alphas("a.glsl", &toy(&body), "--image sprite --filter nearest")
    };
    assert_eq!(alphas("vec4(seen.rgb, 0.0)"), [255; 2]);
    assert_eq!(alphas("vec4(seen.bgr, seen.a)"), [0; 2]);
}

#[test]
fn an_alpha_of_zero_is_named_as_the_cause_of_an_empty_picture() {
    let folder = Folder::with(
        "clear.fsh",
        "void main() { gl_FragColor = vec4(1.0, 0.5, 0.0, 0.0); }",
    );
    let scene = "format = 1\nengine = 'gamemaker'\nsize = [64, 64]
        [[draw]]\nsprite = 'white'\nsize = [32, 32]\nshader = 'clear.fsh'\n";
    folder.write("clear.toml", scene);
    folder.write("add.toml", format!("{scene}blend = 'add'"));
    folder.write("away.toml", format!("{scene}position = [99, 0]"));
    for (input, cause) in [
        ("clear.toml", "alpha is 0"),
        ("add.toml", "alpha is 0"),
        ("clear.fsh --size 8x8 --alpha keep", "alpha is 0"),
        ("away.toml", "nothing is covered"),
    ] {
        let said = folder
            .run(&format!("render {input} -o a.png"))
            .succeeds()
            .stderr;
        assert!(said.contains(cause), "{input}: {said}");
    }
}

#[test]
fn depth_changes_only_the_precision() {
    check_depth("cpu");
}

#[test]
#[cfg(feature = "gpu")]
#[ignore = "needs a GPU driver"]
fn depth_changes_only_the_precision_on_the_gpu() {
    check_depth("gpu");
}

fn check_depth(backend: &str) {
    let veil = "[[draw]]\ncover = true\ntint = '#00000080'";
    let shader = "shaders.s.code = '''vec4 effect(vec4 c, Image t, vec2 uv, vec2 at) {
        return vec4(at.x < 1.0 ? 3.0 : -1.0, 0.3, sqrt(-at.x), 0.4 + 2.0 * uv.y); }'''";
    for (scene, options) in [
        (
            format!("[[draw]]\ncover = true\nblend = 'add'\ncount = 2\n{veil}"),
            "",
        ),
        (format!("clear = [2, -1, 0.5]\n{veil}"), ""),
        (
            format!("{shader}\n[[draw]]\ncover = true\nshader = 's'\n{veil}"),
            "",
        ),
        (
            format!("{shader}\n[[draw]]\ncover = true\nshader = 's'\nblend = 'none'"),
            "--oversample 2",
        ),
        (
            format!("clear = false\n[[draw]]\ncover = true\nblend = 'add'\n{veil}"),
            "--time 1",
        ),
    ] {
        let folder = Folder::with("s.toml", format!("format = 1\nsize = [2, 2]\n{scene}"));
        let [eight, sixteen] = [8, 16].map(|depth| {
            folder.render(&format!(
                "s.toml {options} --depth {depth} --backend {backend}"
            ))
        });
        for (eight, sixteen) in eight.pixels().zip(sixteen.pixels()) {
            assert_near(sixteen.0, eight.0, 1);
        }
    }
}

const FEEDBACK: &str = "format = 1\nsize = [1, 1]\nclear = false
    [[draw]]\ncover = true\nblend = 'add'\ntint = '#020202'";

#[test]
fn one_time_gives_one_picture_in_a_still_and_an_animation() {
    let folder = Folder::with("feedback.toml", FEEDBACK);
    let counter = "colour = vec4(float(2 * iFrame + 2) / 255.0, iTimeDelta * 20.0, 0.0, 1.0);";
    folder.write("counter.glsl", toy(counter));
    for input in ["feedback.toml", "counter.glsl --size 1x1"] {
        let still = folder.render(&format!("{input} --time 1"))[(0, 0)].0;
        assert_eq!(still[0], 0x7a);
        let frames = |options: &str| {
            let run = folder
                .run(&format!("render {input} {options} -o -"))
                .succeeds();
            run.stdout.as_chunks::<4>().0.to_vec()
        };
        assert_eq!(frames("--duration 2").len(), 60);
        assert_eq!(frames("--duration 2")[30], still);
        assert_eq!(frames("--frames 30-30"), [still]);
        assert_eq!(frames("--time 0.5 --frames 16")[15], still);
        assert_eq!(frames("--fps 30 --frames 31")[30][0], 0x3e);
    }
}

#[test]
fn feedback_at_a_time_out_of_reach_is_an_error() {
    let shader = "vec4 effect(vec4 tint, Image t, vec2 uv, vec2 at) { return tint; }";
    let folder = Folder::with("tint.glsl", shader);
    folder.write("feedback.toml", format!("{FEEDBACK}\nshader = 'tint.glsl'"));
    for command in [
        "render",
        "render -o a.gif",
        "render --show cost",
        "trace --pixel 0,0",
        "port --to love -o p",
        "check",
    ] {
        for time in ["1e9", "1e5"] {
            let arguments = format!("{command} feedback.toml --time {time} --timeout 60");
            folder.run(&arguments).fails(1, &["feedback", "limit"]);
        }
    }
    assert_eq!(folder.names(), ["feedback.toml", "tint.glsl"]);
    folder.render("waves --size 8x8 --time 1e9");
}

#[test]
fn a_half_is_a_half_here_and_in_a_port() {
    let scene = "format = 1\nsize = [4, 1]\nvalues.part = '3/4'
        [[draw]]\ncover = true\ntint = ['1/2', 'part', 'part % 2']\nshader = 'tint.glsl'";
    let folder = Folder::with("half.toml", scene);
    folder.write(
        "tint.glsl",
        "vec4 effect(vec4 tint, Image t, vec2 uv, vec2 at) { return tint; }",
    );
    assert_near(folder.render("half.toml")[(0, 0)].0, [128, 191, 0, 255], 1);
    folder.run("port half.toml --to love -o port").succeeds();
    assert_eq!(folder.render("port"), folder.render("half.toml"));
}
