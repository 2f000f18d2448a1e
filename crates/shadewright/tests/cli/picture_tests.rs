//! `shadewright test`.

use std::fs;
use std::path::Path;

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::support::{Folder, RAMP};

/// A 4 by 2 block at 2,3, which moves right a pixel a second.
const BLOCK: &str = r##"format = 1
size = [16, 8]
[controls]
ink = "#808080"
[[draw]]
rectangle = [4, 2]
position = ["2 + time", 3]
tint = "ink"
"##;

fn block(tests: &str) -> Folder {
    Folder::with("a.toml", format!("{BLOCK}{tests}"))
}

/// Runs `test`, whose exit status must agree with what it prints.
#[track_caller]
fn test(folder: &Folder, arguments: &str) -> Value {
    let outcome = folder.run(&format!("test {arguments} --format json"));
    let result = outcome.json();
    let status = i32::from(result["failed"] != 0);
    assert_eq!(outcome.status, Some(status), "{}", outcome.stderr);
    result
}

fn each<'a>(result: &'a Value, key: &str) -> Vec<&'a Value> {
    let cases = result["cases"].as_array().unwrap();
    cases.iter().map(|case| &case[key]).collect()
}

fn first_code(result: &Value) -> &Value {
    &result["cases"][0]["messages"][0]["code"]
}

#[test]
fn a_scene_fails_until_its_picture_is_accepted_and_again_when_it_changes() {
    let folder = block("");
    let first = test(&folder, "");
    assert_eq!(first_code(&first), "no-reference");
    assert!(!folder.path("references").exists());
    let drawn = folder.picture(first["cases"][0]["picture"].as_str().unwrap());
    assert_eq!(drawn, folder.render("a.toml"));

    assert_eq!(each(&test(&folder, "--update"), "verdict"), ["updated"]);
    assert_eq!(folder.picture("references/a.png"), drawn);
    assert_eq!(each(&test(&folder, ""), "verdict"), ["passed"]);

    folder.write("a.toml", BLOCK.replace("#808080", "#80a080"));
    let changed = test(&folder, "");
    assert_eq!(first_code(&changed), "changed-picture");
    let case = &changed["cases"][0];
    assert_eq!([&case["differing"], &case["largest"]], [8, 32]);
    let difference = case["difference"].as_str().unwrap();
    for (x, y, pixel) in folder.picture(difference).enumerate_pixels() {
        let in_block = (2..6).contains(&x) && (3..5).contains(&y);
        assert_eq!(pixel.0 == [255, 32, 0, 255], in_block, "{x},{y}");
    }
    assert_eq!(folder.picture("references/a.png"), drawn);

    folder.write("a.toml", BLOCK);
    assert_eq!(test(&folder, "")["passed"], 1);
    assert!(!folder.path(difference).exists());
}

#[test]
fn each_key_draws_what_its_option_does() {
    let folder = Folder::new();
    folder.write("game/tint.txt", "#336699");
    RgbaImage::from_pixel(2, 2, Rgba([200, 150, 100, 128]))
        .save(folder.path("game/art.png"))
        .unwrap();
    RgbaImage::new(2, 2)
        .save(folder.path("game/none.png"))
        .unwrap();
    folder.write(
        "game/a.toml",
        r#"format = 1
        images.main = "none.png"
        controls = { ink = [1, 1, 1], wide = false }
        [shaders.scaled]
        code = "vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { return c * Texel(t, uv) * (GAIN / 2); }"
        defines = { GAIN = 2 }
        [[draw]]
        sprite = "main"
        shader = "scaled"
        size = ["wide ? 5.5 : 2", "frame"]
        position = "mouse"
        tint = ["ink", 1]
        blend = "replace"
        [[test]]
        name = "all"
        time = [0.5, 1]
        fps = 4
        mouse = [3, 1]
        set = { ink = "@tint.txt", wide = true }
        defines = { GAIN = 1.0 }
        image = "art.png"
        size = [12, 6]
        alpha = "keep"
        oversample = 2"#,
    );
    let result = test(&folder, "--update");
    assert_eq!(each(&result, "name"), ["all at 0.5 s", "all at 1 s"]);
    for time in [0.5, 1.0] {
        let rendered = folder.render(&format!(
            "game/a.toml --time {time} --fps 4 --mouse 3,1 --set ink=#336699 --set wide=true \
             -D GAIN=1.0 --image game/art.png --size 12x6 --alpha keep --oversample 2"
        ));
        assert_ne!(rendered[(4, 2)], rendered[(0, 0)]);
        let stored = folder.picture(&format!("game/references/a.all.{time}s.png"));
        assert_eq!(stored, rendered);
    }
}

#[test]
fn a_test_can_draw_as_a_phone_does() {
    // 16 bits cannot hold 2048.5.
    let scene = r#"format = 1
        size = [1, 1]
        shaders.a.code = """vec4 effect(vec4 c, Image t, vec2 uv, vec2 px) {
            return vec4(vec3(fract(2048.0 + uv.x)), 1.0); }"""
        draw = [{ cover = true, shader = "a" }]
        [[test]]
        name = "desktop"
        pixels = [{ at = [0, 0], colour = [0.5, 0.5, 0.5] }]
        [[test]]
        name = "phone"
        target = "mobile"
        pixels = [{ at = [0, 0], colour = [0, 0, 0] }]"#;
    assert_eq!(
        test(&Folder::with("a.toml", scene), "--update")["updated"],
        2
    );
}

#[test]
fn tolerance_and_percent_are_exact_bounds() {
    // The block is 6.25% of the picture.
    for (keys, ink, passes) in [
        ("", "#818080", true),
        ("", "#828080", false),
        ("tolerance = 0", "#818080", false),
        ("tolerance = 5", "#858080", true),
        ("tolerance = 5", "#868080", false),
        ("percent = 6.25", "#ffffff", true),
        ("percent = 6.2", "#ffffff", false),
    ] {
        let folder = block(&format!("[[test]]\nset.ink = '#808080'\n{keys}"));
        test(&folder, "--update");
        let stored = folder.read("references/a.png");
        let result = test(&folder, &format!("--set ink={ink}"));
        assert_eq!(result["passed"] == 1, passes, "{keys} {ink}");
        test(&folder, &format!("--set ink={ink} --update"));
        assert_eq!(folder.read("references/a.png") == stored, passes);
    }
}

#[test]
fn another_size_fails_whatever_is_allowed() {
    let folder = block("[[test]]\npercent = 99");
    test(&folder, "--update");
    folder.write(
        "a.toml",
        format!("{BLOCK}[[test]]\npercent = 99\nsize = [17, 8]"),
    );
    folder.run("test").fails(1, &["17x8", "16x8"]);
}

#[test]
fn a_wrong_pixel_points_at_its_line_and_cannot_be_accepted() {
    let folder = block(
        "[[test]]\npixels = [
        { at = [2, 3], color = [0.5, 0.5, 0.5] },
        { at = [1, 3], colour = '#808080' },
        { at = [16, 0], colour = '#000' }]",
    );
    let words = ["pixel 1,3 is #000000", "a.toml:12:", "no pixel 16,0"];
    let outcome = folder.run("test --update").fails(1, &words);
    assert!(!outcome.stderr.contains("pixel 2,3"));
    assert!(!folder.path("references").exists());
}

#[test]
fn nan_in_a_float_surface_fails_though_the_picture_hides_it() {
    let scene = r#"format = 1
        engine = "three"
        size = [4, 4]
        surfaces.flow.format = "rgba16f"
        shaders.flow.code = """
            varying vec2 vUv;
            void main() { gl_FragColor = vec4(normalize(dFdx(vUv)) * 0.5 + 0.5, 0.0, 1.0); }"""
        [[draw]]
        on = "flow"
        rectangle = [2, 4]
        shader = "flow"
        [[draw]]
        cover = "flow"
        [[test]]
        "#;
    let folder = Folder::with("a.toml", scene);
    folder
        .run("test --update")
        .fails(1, &["`flow` holds NaN in 8 pixels"]);
    folder.write("a.toml", format!("{scene}allow_nan = true"));
    assert_eq!(test(&folder, "--update")["updated"], 1);
}

#[test]
fn update_keeps_inputs_and_the_first_of_a_shared_reference() {
    let folder = block(
        "[[test]]\nname = 'a'\nreference = 'both.png'
        [[test]]\nname = 'b'\nreference = './both.png'\nset.ink = '#fff'",
    );
    for verdict in ["updated", "passed"] {
        let result = test(&folder, "--update");
        assert_eq!(each(&result, "verdict"), [verdict, "failed"]);
    }

    let art = folder.read("both.png");
    let dims = "format = 1\nsize = [16, 8]\n[[draw]]\ncover = 'both.png'\ntint = '#888'
        [[test]]\nreference = 'both.png'";
    folder.write("a.toml", dims);
    folder.run("test --update").fails(1, &["is an input"]);
    assert_eq!(folder.read("both.png"), art);
}

#[test]
fn a_folder_is_searched_and_a_broken_scene_does_not_stop_the_rest() {
    let folder = block("");
    folder.write(
        "Cargo.toml",
        "[package]\nname = 'game'\n[[test]]\nname = 'x'",
    );
    folder.write("left-out.toml", format!("test = []\n{BLOCK}"));
    folder.write(".backup/a.toml", BLOCK);
    folder.write("target/a.toml", BLOCK);
    folder.write("target/CACHEDIR.TAG", "");
    folder.write("b/broken.toml", format!("{BLOCK}[[test"));
    folder.write(
        "c/A.TOML",
        format!("\u{feff}{}", BLOCK.replace('\n', "\r\n")),
    );
    let result = test(&folder, "--update");
    let scenes = each(&result, "scene").into_iter();
    assert_eq!(
        Vec::from_iter(scenes.map(|scene| Path::new(scene.as_str().unwrap()))),
        ["a.toml", "b/broken.toml", "c/A.TOML"].map(Path::new)
    );
    assert_eq!(each(&result, "verdict"), ["updated", "failed", "updated"]);
    assert_eq!(test(&folder, "c")["passed"], 1);
}

#[test]
fn only_picks_by_name_and_finding_nothing_is_a_failure() {
    let folder = block("[[test]]\nname = 'day'\n[[test]]\nname = 'night'");
    assert_eq!(
        each(&test(&folder, "--only nig --update"), "name"),
        ["night"]
    );
    folder.run("test --only dusk").fails(1, &["`dusk`"]);
    folder.run("test references").fails(1, &["nothing to test"]);
    folder
        .run("test nowhere")
        .fails(1, &["cannot read nowhere"]);
}

#[test]
fn a_bare_shader_is_one_test() {
    let folder = Folder::with("ramp.glsl", RAMP.replace("iTime", "TONE"));
    assert_eq!(
        test(&folder, "ramp.glsl -D TONE=1.0 --update")["updated"],
        1
    );
    assert!(folder.path("references/ramp.glsl.png").exists());
    assert_eq!(test(&folder, "ramp.glsl -D TONE=2.0")["failed"], 1);
}

#[test]
fn a_mistake_in_a_test_gets_its_line() {
    for (tests, words) in [
        ("[[tests]]", "did you mean `test`"),
        ("[[test]]\ntolerence = 2", "did you mean `tolerance`"),
        ("[[test]]\nset.inc = 1", "did you mean `ink`"),
        ("[[test]]\ntime = []", "from 1 to 1000"),
        ("[[test]]\ntime = [1, 1.0]", "twice"),
        ("[[test]]\ntolerance = 0.01", "whole numbers"),
        ("[[test]]\nsize = [9000, 1]", "limit of 8192"),
        ("[[test]]\nreference = 'a.toml'", "must be a .png"),
        ("[[test]]\nreference = false", "needs `pixels`"),
        ("[[test]]\nreference = 'a.png'\ntime = [0, 1]", "2 times"),
        (
            "[[test]]\npixels = [{ at = [0, 0], colour = [255, 0, 0] }]",
            "#rrggbb",
        ),
        (
            "[[test]]\nname = 'A b'\n[[test]]\nname = 'a/b'",
            "`a.a-b.png`",
        ),
    ] {
        let folder = block(tests);
        folder
            .run("test --update")
            .fails(1, &[words, "--> a.toml:"]);
        assert!(!folder.path("references").exists(), "{tests}");
    }
}

#[test]
fn a_damaged_reference_is_named_and_can_be_replaced() {
    let folder = block("");
    test(&folder, "--update");
    folder.write("references/a.png", &folder.read("references/a.png")[..50]);
    folder
        .run("test")
        .fails(1, &["cannot read the image", "a.png"]);
    assert_eq!(test(&folder, "--update")["updated"], 1);
}

#[test]
fn names_and_source_stay_text_and_name_no_other_folder() {
    let name = r#"../../<img src=x>"&amp;"#;
    let folder = block(&format!(
        "[[test]]\nname = '{name}' # </pre><marquee>\ntime = 0\n[[test]]\nname = '<i>'"
    ));
    let broken = "format = 1\nshaders.a.code = 'oops; // </pre><script>'\n[[draw]]\ncover = true";
    folder.write("b&'.toml", broken);
    test(&folder, "--update --only <i>");
    let result = test(&folder, "-o out");
    assert_eq!(each(&result, "verdict"), ["failed", "passed", "failed"]);
    assert_eq!(result["cases"][0]["name"], json!(format!("{name} at 0 s")));

    let page = String::from_utf8(folder.read("out/report.html")).unwrap();
    for markup in ["<img src=x", "<marquee", "<i>", "<script"] {
        assert!(!page.contains(markup), "{markup}");
        assert!(page.contains(&markup.replace('<', "&lt;").replace('>', "&gt;")));
    }
    assert!(page.contains("&quot;&amp;amp;") && page.contains("b&amp;&#39;.toml"));
    let shown = page.split(" src=\"").nth(1).unwrap().split('"').next();
    assert!(folder.path("out").join(shown.unwrap()).is_file());

    test(&folder, "a.toml --update");
    assert_eq!(fs::read_dir(folder.path("references")).unwrap().count(), 2);
}

#[test]
fn the_manuals_example_passes() {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/manual/testing.md");
    let page = fs::read_to_string(page).unwrap();
    let scene = page.split("```toml").last().unwrap().split("```").next();
    let folder = Folder::with("dot.toml", scene.unwrap());
    test(&folder, "--update");
    assert_eq!(test(&folder, "")["passed"], 4);
}
