//! What GameMaker needs of a port beyond its picture: texture pages, its Windows build, and GML.

use std::env;
use std::path::Path;
use std::process::Command;

use image::{Rgba, RgbaImage};

use super::{SHADERS, agreement, flat_effects, text, with_shaders};
use crate::support::{Folder, Outcome, toy};

const FRAGMENT: &str = "out/shaders/shd_a/shd_a.fsh";
const EFFECT: &str = "out/scripts/scr_a_effect/scr_a_effect.gml";

fn effect(before: &str, colour: &str) -> String {
    format!(
        "{before}\nvec4 effect(vec4 tint, Image image, vec2 uv, vec2 at) {{\nreturn {colour};\n}}\n"
    )
}

/// Holds `a.glsl`, a picture with no two pixels alike, and a sprite with empty margins.
fn with_pictures(shader: &str) -> Folder {
    let folder = Folder::with("a.glsl", shader);
    let colour =
        |x: u32, y: u32| Rgba([x * 19, y * 23, (x * y * 37) % 256, 255].map(|it| it as u8));
    RgbaImage::from_fn(13, 11, colour)
        .save(folder.path("full.png"))
        .unwrap();
    let inside = |x, y| (3..10).contains(&x) && (2..7).contains(&y);
    let sprite = RgbaImage::from_fn(12, 10, |x, y| {
        if inside(x, y) {
            colour(x, y)
        } else {
            Rgba([0; 4])
        }
    });
    sprite.save(folder.path("sprite.png")).unwrap();
    folder
}

/// Ports to `out`, holds its picture against the source's, and gives what was said.
#[track_caller]
fn port(folder: &Folder, input: &str) -> String {
    let outcome = folder.run(&format!(
        "port {input} --size 64x32 --to gamemaker -o out --force"
    ));
    let said = outcome.succeeds().stderr;
    let source = folder.render(&format!("{input} --size 64x32"));
    assert_eq!(agreement(&source, &folder.render("out"), 1), 1.0, "{input}");
    said
}

#[track_caller]
fn assert_has(folder: &Folder, file: &str, pieces: &[&str]) {
    let text = text(folder, file);
    for piece in pieces {
        assert!(text.contains(piece), "`{piece}` is not in:\n{text}");
    }
}

/// A scene of one draw under `a.glsl`.
fn scene(folder: &Folder, draw: &str) {
    folder.write(
        "s.toml",
        format!("format = 1\n[[draw]]\nshader = 'a.glsl'\n{draw}"),
    );
}

#[test]
fn every_sampler_clamps_and_repeats_within_its_sprite() {
    let colour = "0.5 * (Texel(image, uv * 3.1 - 1.0) + Texel(other, uv.yx * 2.7 - 0.9))";
    let folder = with_pictures(&effect("extern Image other;", colour));
    let ways = ["nearest", "linear"].map(|filter| {
        ["clamp", "repeat", "mirror"].map(|wrap| format!("filter = '{filter}', wrap = '{wrap}'"))
    });
    let ways = ways.as_flattened();
    for (at, way) in ways.iter().enumerate() {
        for other in [way, &ways[(at + 4) % ways.len()]] {
            let draw = format!(
                "cover = {{ from = 'full.png', {way} }}\ntextures.other = {{ from = 'sprite.png', {other} }}"
            );
            scene(&folder, &draw);
            port(&folder, "s.toml");
            let pages = [
                "images = [\"full.png\"]\ncrop = false",
                "images = [\"sprite.png\"]\n\n",
            ];
            assert_has(&folder, "out/scene.toml", &pages);
        }
    }
    assert_has(&folder, EFFECT, &["sprite_get_uvs(_it.sprite, "]);
    assert_has(
        &folder,
        EFFECT,
        &["(u_other_place, page_place(controls.other_)"],
    );
}

#[test]
fn a_games_cropped_sprite_keeps_its_uvs_and_its_texels() {
    let colour = "texelFetch(image, ivec2(uv * vec2(textureSize(image, 0))) + ivec2(1, 0), 0) * vec4(uv, 1, 1)
        * Texel(image, uv).a";
    let folder = with_pictures(&effect("#pragma language glsl3", colour));
    scene(
        &folder,
        "sprite = { from = 'sprite.png', filter = 'nearest' }\nscale = 3\nposition = [5, 1]",
    );
    port(&folder, "s.toml");
    assert_has(&folder, EFFECT, &["turn off Automatically Crop"]);
    let (whole, file) = (folder.render("out"), text(&folder, "out/scene.toml"));
    folder.write(
        "out/scene.toml",
        file.replace("crop = false", "padding = 7"),
    );
    assert_eq!(agreement(&whole, &folder.render("out"), 1), 1.0);
    // The page is really there: told nothing of it, the shader goes wrong.
    let line = file.lines().find(|it| it.starts_with("places")).unwrap();
    folder.write("out/scene.toml", file.replace(line, ""));
    assert!(agreement(&whole, &folder.render("out"), 1) < 0.95);
}

#[test]
fn a_place_follows_its_sampler_through_functions_and_macros() {
    let before = "extern Image other;
        #define READ(picture, place) Texel(picture, (place) * 2.0)
        #define KIND sampler2D
        #define READER(kind) vec4 plain(kind picture, vec2 uv) { return Texel(picture, uv); }
        READER(sampler2D)
        vec4 twice(KIND, vec2);
        vec4 once(KIND own, vec2 uv) { return plain(own, -uv) * READ(own, uv) + texture2DProj(own, vec3(uv, 0.5)); }
        vec4 twice(Image own, vec2 uv) { return once(own, uv) + texture2D(own, uv.yx, 1.0); }";
    let folder = with_pictures(&effect(
        before,
        "0.15 * (twice(image, uv) + twice(other, uv))",
    ));
    let surface = "\n[surfaces.level]\n[[draw]]\non = 'level'\ncover = 'full.png'";
    for other in ["'sprite.png'".into(), format!("'level'{surface}")] {
        scene(
            &folder,
            &format!("cover = 'full.png'\ntextures.other = {other}"),
        );
        port(&folder, "s.toml");
    }
}

#[test]
fn a_port_on_pages_ports_again_and_its_mistakes_are_named() {
    let folder = with_pictures(&effect("", "Texel(image, uv * uv)"));
    port(&folder, "a.glsl --image full.png");
    for engine in ["love", "gamemaker"] {
        folder
            .run(&format!("port out --to {engine} -o {engine}"))
            .succeeds();
        assert_eq!(
            agreement(&folder.render("out"), &folder.render(engine), 1),
            1.0
        );
    }
    let file = text(&folder, "out/scene.toml");
    for (right, wrong) in [
        ("gm_BaseTexture", "gm_Base"),
        ("u_sprite_place", "u_sprit_place"),
    ] {
        folder.write("out/scene.toml", file.replace(right, wrong));
        folder.run("info out").fails(1, &[wrong, right]);
    }
}

#[test]
fn a_shader_that_reads_only_its_own_pixel_stays_as_short() {
    let folder = with_pictures(&effect("", "Texel(image, uv).bgra"));
    port(&folder, "a.glsl --image full.png");
    assert!(!text(&folder, FRAGMENT).contains("place") && !text(&folder, EFFECT).contains("page_"));
}

#[test]
fn mipmaps_need_a_page_that_is_not_padded() {
    let folder = with_pictures(&toy("colour = texture(iChannel0, at / 7.0);"));
    assert!(port(&folder, "a.glsl --image full.png").contains("without mipmaps"));
    folder
        .run("render a.glsl --size 16x8 -o even.png")
        .succeeds();
    assert!(!port(&folder, "a.glsl --image even.png").contains("without mipmaps"));
    assert_has(&folder, EFFECT, &["Separate Texture Page"]);
}

#[test]
fn sizes_are_the_surfaces_and_not_the_rooms() {
    let folder = with_pictures(&toy(
        "colour = vec4(step(length((at - iMouse.xy) / iResolution.xy - 0.5), 0.3));",
    ));
    port(&folder, "a.glsl");
    let lines = [
        "surface_get_width(_surface)",
        "camera_create_view(0, 0, _width, _height)",
        "camera_apply(_camera)",
    ];
    assert_has(&folder, EFFECT, &lines);
    assert_has(&folder, EFFECT, &["mouse_check_button(mb_left)"]);
    let draw = text(&folder, EFFECT);
    assert!(
        !draw.contains("room_width") && !draw.contains("= mouse_x"),
        "{draw}"
    );
}

#[test]
fn numbers_have_no_exponent_and_handles_are_not_shared() {
    let before = "extern number u_k = 0.00005; extern number k = 3e20; extern number k_2 = 0.5;";
    let folder = with_pictures(&effect(
        before,
        "vec4(uv * u_k * 10000.0, k / 4e20 * k_2, 1.0)",
    ));
    port(&folder, "a.glsl");
    let set = [
        "u_k: 0.00005,",
        " k: 300000000000000000000.0,",
        "(u_k_2, controls.k)",
        "(u_k_2_2, controls.k_2)",
    ];
    assert_has(&folder, EFFECT, &set);
    assert_has(
        &folder,
        EFFECT,
        &["u_k_2 = shader_get_uniform(shd_a, \"k\")"],
    );
}

/// Names that GameMaker has, or that would be spelled alike, with a surface that reads its last frame.
const CLASHES: &str = "format = 1
    functions = 'float lerp(float x) { return x / 2.0; } float speed(float x) { return x * 1e-7; }'
    controls = { score = 1, room = 0.5, background_colour = '#203040' }
    values = { spot = 'vec2(4.0 + time, 4.0)', spot_x = 'time + 9.0', camera = 'time * room' }
    surfaces = { t = {}, last_t = { size = 'size / 2', clear = '#000' } }
    draw = [
        { on = 'last_t', cover = { from = 't', previous = true }, tint = 'background_colour' },
        { on = 't', cover = 'last_t', shader = 'a.glsl' },
        { on = 't', rectangle = ['spot_x', 3], position = 'spot + lerp(score) + speed(camera)' },
        { cover = 't', shader = 'shd_a.glsl' },
    ]";

fn with_clashes(folder: &Folder) {
    folder.write(
        "a.glsl",
        effect("", "vec4(Texel(image, uv).rgb * 0.9, 1.0)"),
    );
    folder.write("shd_a.glsl", effect("", "Texel(image, uv).bgra"));
    folder.write("s.toml", CLASHES);
}

#[test]
fn names_keep_apart_and_surfaces_are_cleared_before_any_is_read() {
    let folder = Folder::new();
    with_clashes(&folder);
    port(&folder, "s.toml");
    let [create, draw] = ["Create", "Draw"].map(|it| format!("out/objects/obj_shd_a/{it}_0.gml"));
    let fields = [
        "function scene_lerp(",
        "function scene_speed(",
        "draw_clear_alpha(c_black, 0)",
    ];
    assert_has(&folder, &create, &fields);
    let script = "out/scripts/scr_shd_a_effect/scr_shd_a_effect.gml";
    assert_has(&folder, script, &["score_: 1", "shd_shd_a"]);
    assert_has(
        &folder,
        &draw,
        &["var _spot_x_ =", "var _spot_x =", "var _camera_ ="],
    );
    let draw = text(&folder, &draw);
    let before = draw.split("surface_set_target").next().unwrap();
    let made = before
        .lines()
        .filter_map(|it| it.split_once(" = ready_surface("));
    assert_eq!(
        Vec::from_iter(made.map(|it| it.0)),
        ["surf_last_t", "surf_t", "surf_last_t_2"]
    );
    assert_has(
        &folder,
        "out/scripts/scr_painter/scr_painter.gml",
        &["painter_strip(_strip)"],
    );
}

#[test]
fn what_windows_cannot_set_is_written_another_way() {
    let before = "struct Lamp { vec2 at; float reach[2]; };
        struct Room { Lamp lamps[2]; bool lit; };
        extern Room hall; extern float gust;
        #ifdef VERTEX
        vec4 position(mat4 transform, vec4 place) { return transform * (place + vec4(gust * 4.0, 0, 0, 0)); }
        #endif
        #ifdef PIXEL";
    let colour = "vec4(hall.lamps[1].at * uv, hall.lit ? hall.lamps[1].reach[1] * gust : 0.0, 1.0)";
    let folder = with_pictures(&(effect(before, colour) + "#endif\n"));
    let values = "--set hall.lamps[1].at=0.5,0.9 --set hall.lamps[1].reach=0.1,0.7 --set hall.lit=true --set gust=0.5";
    port(&folder, &format!("a.glsl {values}"));
    assert_has(
        &folder,
        EFFECT,
        &[
            "gust: 0.5,",
            "(u_gust_vertex, controls.gust)",
            "hall_lit: true,",
        ],
    );
    folder
        .run("check out --size 4x4 --deny warnings")
        .succeeds();
}

#[test]
fn a_loop_that_windows_may_not_unroll_is_warned_of_at_its_line() {
    let body = "colour = vec4(0);\nfloat n = 0.0;
        while (colour.r < 4.0 && n < 40.0) { colour += textureLod(iChannel0, at / 64.0 + n * 0.002, 0.0); n++; }
        colour /= n;";
    let said = port(&with_pictures(&toy(body)), "a.glsl");
    assert!(
        said.contains("warning[long-texture-loop]") && said.contains("a.glsl:4"),
        "{said}"
    );
}

#[test]
fn a_sprite_is_not_asked_for_its_normal() {
    let folder = Folder::with(
        "a.fsh",
        "varying vec3 n; void main() { gl_FragColor = vec4(n * 0.5, 1.0); }",
    );
    let vertex = "attribute vec3 in_Position; attribute vec3 in_Normal; varying vec3 n;
        void main() { n = in_Normal + 0.25; gl_Position = gm_Matrices[4] * vec4(in_Position, 1.0); }";
    folder.write("a.vsh", vertex);
    folder.write(
        "s.toml",
        "format = 1\ndraw = [{ sprite = 'white', size = [9, 9], shader = 'a.fsh' }]",
    );
    port(&folder, "s.toml");
    assert!(!text(&folder, &FRAGMENT.replace(".fsh", ".vsh")).contains("in_Normal"));
}

#[test]
#[ignore = "needs node, and @bscotch/gml-parser in SHADEWRIGHT_NODE_MODULES"]
fn a_gml_parser_accepts_the_host_code_and_the_package() {
    let folder = with_shaders();
    with_clashes(&folder);
    for (at, input) in SHADERS.into_iter().chain(["s.toml"]).enumerate() {
        folder
            .run(&format!(
                "port {input} --size 64x32 --to gamemaker -o ports/{at}"
            ))
            .succeeds();
    }
    for effect in flat_effects() {
        folder
            .run(&format!("new {effect} ports/{effect} --engine gamemaker"))
            .succeeds();
    }
    let judge = || {
        let mut node = Command::new("node");
        node.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../judges/gml.mjs"));
        Outcome::of(
            node.arg(env::var_os("SHADEWRIGHT_NODE_MODULES").unwrap())
                .arg(folder.path("ports")),
        )
    };
    judge().succeeds();
    let mut package = folder.read("ports/0/modern.yymps");
    let at = package.windows(8).position(|it| it == b"GMScript").unwrap();
    package[at] = b'X';
    folder.write("ports/0/modern.yymps", package);
    judge().fails(1, &["scr_modern_effect.yy"]);
    folder.write(
        "ports/wrong/a.gml",
        "speed = draw_clear(1, 2) + missing(5e-5);",
    );
    folder.write("ports/wrong/b.gml", "if (true {");
    judge().fails(1, &["speed", "draw_clear", "missing", "b.gml"]);
}

#[test]
fn a_cube_has_no_place_on_a_page() {
    let code = "extern CubeImage sky; vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) {
        return Texel(sky, Texel(t, uv * 0.5).xyz - 0.5); }";
    let folder = Folder::with("a.glsl", code);
    folder
        .run("port a.glsl --size 32x16 --to gamemaker -o out")
        .succeeds();
    let ours = folder.render("a.glsl --size 32x16");
    assert!(super::agreement(&ours, &folder.render("out"), 1) > 0.995);
}
