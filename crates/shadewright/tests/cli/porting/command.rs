//! What `port` keeps, refuses and reports.

use super::{ENGINES, SIZE, text, with_shaders};
use crate::support::{Folder, RAMP, toy};

#[test]
fn the_authors_heading_comments_and_names_are_kept() {
    let folder = with_shaders();
    for engine in ENGINES {
        let report = folder
            .run(&format!(
                "port modern.glsl {SIZE} --to {engine} -o {engine} --format json"
            ))
            .succeeds()
            .json();
        let port = text(
            &folder,
            &format!("{engine}/{}", report["files"][0].as_str().unwrap()),
        );
        // These two lines count only before everything else.
        let mut lines = port.lines().filter(|line| {
            !line.is_empty() && !line.starts_with("#pragma") && !line.starts_with("#version")
        });
        assert_eq!(
            lines.next(),
            Some("// Copyright notice: this line stays first."),
            "{port}"
        );
        for kept in [
            "// Each column has a pattern of its own.\nfloat pattern(int column, vec2 p",
            "INKS",
            "TURN",
        ] {
            assert!(port.contains(kept), "{port}");
        }
        assert!(!port.contains("shadewright"), "{port}");
    }
}

#[test]
fn a_plain_look_up_is_not_turned_over() {
    let shader = "varying vec2 v_vTexcoord;\nvarying vec4 v_vColour;\n\nvoid main() {\n    \
                  gl_FragColor = v_vColour * texture2D(gm_BaseTexture, v_vTexcoord);\n}\n";
    let folder = Folder::with("a.fsh", shader);
    folder
        .run(&format!("port a.fsh {SIZE} --to three -o three"))
        .succeeds();
    folder
        .run(&format!("port a.fsh {SIZE} --to love -o love"))
        .succeeds();
    assert_eq!(
        text(&folder, "three/a.frag"),
        "varying vec2 vUv;\nuniform sampler2D tDiffuse;\n\nvoid main() {\n    gl_FragColor = texture2D(tDiffuse, vUv);\n}\n"
    );
    assert_eq!(
        text(&folder, "love/a.glsl"),
        "vec4 effect(vec4 color, Image tex, vec2 texture_coords, vec2 screen_coords) {\n    \
         return color * Texel(tex, texture_coords);\n}\n"
    );
}

#[test]
fn a_file_saved_on_windows_gives_the_same_port() {
    let folder = with_shaders();
    let saved = format!(
        "\u{feff}{}",
        text(&folder, "modern.glsl").replace('\n', "\r\n")
    );
    folder.write("windows/modern.glsl", saved);
    folder
        .run(&format!("port modern.glsl {SIZE} --to love -o plain"))
        .succeeds();
    folder
        .run(&format!(
            "port windows/modern.glsl {SIZE} --to love -o saved"
        ))
        .succeeds();
    assert_eq!(
        text(&folder, "plain/modern.glsl"),
        text(&folder, "saved/modern.glsl")
    );
}

#[test]
fn what_cannot_be_ported_is_named_with_its_line_and_nothing_is_written() {
    let folder = Folder::with(
        "a.glsl",
        toy("\ncolour = vec4(float(uint(at.x) * 2654435761u >> 24) / 255.0);"),
    );
    folder
        .run("port a.glsl --size 8x8 --to gamemaker -o out")
        .fails(1, &["`uint`", "a.glsl:3"]);
    folder.write(
        "b.glsl",
        "vec4 position(mat4 m, vec4 p) {\n  return m * vec4(p.xy * 0.5, p.zw);\n}\n",
    );
    folder
        .run("port b.glsl --size 8x8 --to shadertoy -o out")
        .fails(1, &["moves vertices", "b.glsl:2"]);
    folder
        .run("port a.glsl --to unity -o out")
        .fails(2, &["there is no engine `unity`"]);
    assert_eq!(folder.names(), ["a.glsl", "b.glsl"]);
}

#[test]
fn a_port_that_differs_fails() {
    // GameMaker's camera puts a sprite at another depth than any other engine's does.
    let folder = Folder::with(
        "a.fsh",
        "void main() { gl_FragColor = vec4(fract(gl_FragCoord.z * 2.0 + gl_FragCoord.x / 64.0)); }",
    );
    folder
        .run("port a.fsh --size 64x64 --to love -o out")
        .fails(1, &["draws another picture", "nothing was written"]);
    assert_eq!(folder.names(), ["a.fsh"]);
}

#[test]
fn a_flat_picture_is_unproved() {
    let folder = Folder::with("a.glsl", toy("colour = vec4(0.5);"));
    let outcome = folder
        .run("port a.glsl --size 8x8 --to love -o out")
        .succeeds();
    assert!(outcome.stderr.contains("unproved"), "{}", outcome.stderr);
    let report = folder
        .run("port a.glsl --size 8x8 --to love -o json --format json")
        .json();
    assert_eq!(report["proved"], false);
}

#[test]
fn nothing_is_replaced_without_force_and_an_input_never() {
    let folder = Folder::with("a.glsl", RAMP);
    folder.write("out/main.lua", "mine");
    let port = "port a.glsl --size 8x8 --to love -o";
    folder
        .run(&format!("{port} out"))
        .fails(1, &["main.lua", "--force"]);
    assert_eq!(text(&folder, "out/main.lua"), "mine");
    assert!(!folder.path("out/a.glsl").exists());
    folder.run(&format!("{port} out --force")).succeeds();
    assert_ne!(text(&folder, "out/main.lua"), "mine");
    folder
        .run(&format!("{port} . --force"))
        .fails(1, &["is an input"]);
    assert_eq!(text(&folder, "a.glsl"), RAMP);
}

#[test]
fn new_gives_an_effect_with_its_passes_and_its_palette() {
    let folder = Folder::new();
    folder.run("new blur blur --engine three").succeeds();
    assert_eq!(
        text(&folder, "blur/main.js")
            .matches("new THREE.WebGLRenderTarget")
            .count(),
        3
    );
    folder
        .run("new mandelbrot set --engine gamemaker")
        .succeeds();
    assert!(
        text(
            &folder,
            "set/scripts/scr_mandelbrot_effect/scr_mandelbrot_effect.gml"
        )
        .contains("shader_set_uniform_f_array(u_palette")
    );
    folder
        .run("new blur blur --engine three")
        .fails(1, &["exists already"]);
}

#[test]
fn a_scenes_words_stay_comments_in_host_code() {
    let scene = r#"format = 1
about = "Two lines\nos.exit() ]] */ </script>"
size = [16, 16]
[controls]
end = { value = 0.5, about = "3" }
level = { value = 0.25, about = "Sprite2D a == b # 4" }
[[draw]]
cover = true
shader = "a.frag"
set = { amount = "end + level" }
"#;
    let folder = Folder::with("scene.toml", scene);
    folder.write(
        "a.frag",
        "uniform float amount;\nvoid main() { gl_FragColor = vec4(amount * gl_FragCoord.xy / 16.0, 0.0, 1.0); }",
    );
    let hosts = [
        ("gamemaker", "scripts/scr_a_effect/scr_a_effect.gml", "//"),
        ("love", "a_effect.lua", "--"),
        ("three", "a_effect.js", "//"),
        ("godot", "a_effect.gd", "#"),
        ("godot@3", "a_effect.gd", "#"),
    ];
    for (engine, file, comment) in hosts {
        folder
            .run(&format!("port scene.toml --to {engine} -o {engine}"))
            .succeeds();
        let host = text(&folder, &format!("{engine}/{file}"));
        for line in [
            format!("{comment} Two lines os.exit() ]] */ </script>.\n"),
            format!("0.5, {comment} 3\n"),
            format!("0.25, {comment} Sprite2D a == b # 4\n"),
        ] {
            assert!(host.contains(&line), "{host}");
        }
    }
}

#[test]
fn a_difference_beside_something_undefined_is_not_proved() {
    let code = "uniform float k; void mainImage(out vec4 o, vec2 p) {
        vec2 uv = p / iResolution.xy; o = vec4(pow(uv.x - 0.02, 2.0), uv.y, 0.0, 1.0);
        if (k > 2.0) o.b = fract(gl_FragCoord.z * 2.0 + 0.25); }";
    let port = Folder::with("a.glsl", code).run("port a.glsl --size 64x32 --to gamemaker -o out");
    let said = port.succeeds().stderr;
    assert!(said.contains("unproved") && said.contains("k="), "{said}");
}

#[test]
fn a_shadertoy_that_passes_its_pictures_alpha_on_keeps_it() {
    let code = "void mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, p / iResolution.xy); }";
    let folder = Folder::with("a.glsl", code);
    let input = "a.glsl --image sprite --size 64x64";
    folder
        .run(&format!("port {input} --to love -o out"))
        .succeeds();
    let alphas = |input| Vec::from_iter(folder.render(input).pixels().map(|it| it[3] < 128));
    assert!(alphas(input).contains(&true));
    assert_eq!(alphas("out"), alphas(input));
}

#[test]
fn a_slope_keeps_its_sign_on_loves_screen_and_on_its_canvases() {
    let code = "shader_type canvas_item; float slope(float v) { return dFdy(v); }
        void fragment() { COLOR = vec4(step(0.0, slope(UV.y)), UV, 1.0); }";
    let folder = Folder::with("a.gdshader", code);
    folder
        .run("port a.gdshader --size 16x16 --to love -o out")
        .succeeds();
    let draws = "[{ on = 's', cover = true, shader = 'out/a.glsl' }, { cover = 's' }]";
    folder.write(
        "canvas.toml",
        format!("format = 1\nsize = [16, 16]\nsurfaces.s = {{}}\ndraw = {draws}"),
    );
    for input in ["out", "canvas.toml"] {
        assert_eq!(folder.render(input)[(8, 8)][0], 255, "{input}");
    }
}

#[test]
fn a_comparison_that_does_not_count_is_called_set_aside() {
    let grain = "varying vec2 vUv;
    void main() {
        gl_FragColor = vec4(vec3(fract(sin(dot(vUv, vec2(12.9, 78.2))) * 43758.5)), 1.0);
    }";
    let folder = Folder::with("grain.frag", grain);
    let outcome = folder.run("port grain.frag --size 100x70 --to love -o out");
    let said = &outcome.stderr;
    assert!(
        said.contains("set aside: as given") && !said.contains("unproved"),
        "{said}"
    );
    assert!(said.contains("except where the last bit"), "{said}");
}

#[test]
fn a_test_for_an_exact_colour_is_said_to_be_left_to_the_driver() {
    let shader = |test: &str| {
        format!(
            "vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) {{
                float off = Texel(t, uv).r - 200.0 / 255.0;
                return {test} ? vec4(1.0) : Texel(t, uv);
            }}"
        )
    };
    for (test, is_said) in [("off == 0.0", true), ("abs(off) < 0.01", false)] {
        let folder = Folder::with("a.glsl", shader(test));
        let outcome =
            folder.run("port a.glsl --image sprite-c80000 --filter nearest --to three -o out");
        let said = outcome.succeeds().stderr;
        assert_eq!(said.contains("magnifies-rounding"), is_said, "{said}");
    }
}

#[test]
fn a_picture_whose_16_bits_show_ports_only_to_an_engine_that_loads_them() {
    let shader = "uniform sampler2D depth; varying vec2 vUv;
        void main() { gl_FragColor = vec4(vec3(1.0 - texture2D(depth, vUv).r) * 9.0, 1.0); }";
    let folder = Folder::with("a.frag", shader);
    let port = |to: &str| folder.run(&format!("port a.frag --size 64x36 --to {to} -o {to}"));
    port("godot").fails(1, &["8 bits", "--texture"]);
    port("love").succeeds();
}
