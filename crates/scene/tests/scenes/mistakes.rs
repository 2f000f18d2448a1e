//! What a scene file's author is told.

use proptest::prelude::*;

use crate::support::*;

/// Each case is a scene from its second line on, the place of its mistake, and part of the message.
#[track_caller]
fn assert_all_refused(cases: &[(&str, &str, &str)]) {
    for (text, place, words) in cases {
        scene(text)
            .with_quarters()
            .assert_refuses("scene.toml", &[&format!("scene.toml:{place}"), words]);
    }
}

#[test]
fn a_slip_gets_its_place_and_a_did_you_mean() {
    assert_all_refused(&[
        ("duraton = 2", "2:1", "did you mean `duration`?"),
        ("[[draws]]\ncover = true", "2:3", "did you mean `draw`?"),
        (
            "[[draw]]\nsprit = 'quarters.png'",
            "3:1",
            "did you mean `sprite`?",
        ),
        (
            "[[draw]]\nsprite = 'quartres.png'",
            "3:10",
            "did you mean `quarters.png`?",
        ),
        ("[[draw]]\nmesh = 'spere'", "3:8", "did you mean `sphere`?"),
        (
            "[[draw]]\ncircle = 1\nblend = 'mutliply'",
            "4:9",
            "did you mean `multiply`?",
        ),
        ("engine = 'gamemakr'", "2:10", "did you mean `gamemaker`?"),
        ("filter = 'nearset'", "2:10", "did you mean `nearest`?"),
        (
            "surfaces.glow = {}\n[[draw]]\ncover = true\non = 'glwo'",
            "5:6",
            "did you mean `glow`?",
        ),
        (
            "surfaces.glow = {}\n[[draw]]\ncover = 'glwo'",
            "4:9",
            "did you mean `glow`?",
        ),
        (
            "controls.speed = 1\nclear = 'sin(time * sped)'",
            "3:21",
            "did you mean `speed`?",
        ),
        (
            "clear = '''\n  1 +\n  cso(time)'''",
            "4:3",
            "did you mean `cos`?",
        ),
        (
            "[[draw]]\ncover = true\nset.TransformMatrx = 1",
            "4:5",
            "no uniform `TransformMatrx`",
        ),
    ]);
}

#[test]
fn a_wrong_value_is_explained() {
    assert_all_refused(&[
        ("clear = #fff", "2:", "a colour needs quotes"),
        ("clear = time", "2:9", "needs quotes"),
        ("draw.sprite = \"C:\\Users\\a.png\"", "2:", "with / between"),
        ("clear = 'crimson'", "2:10", "add it to [controls]"),
        ("clear = 'gl_FragCoord'", "2:9", "belongs in a shader"),
        ("camera.view = [320, 0]", "2:21", "more than 0"),
        ("draw.color = '#f00'", "2:6", "did you mean `tint`?"),
        ("clear = '#ffggff'", "2:9", "is not a colour"),
        ("clear = '1 +'", "2:", "not whole GLSL"),
        ("clear = '1, 2'", "2:9", "a comma does not make a vector"),
        ("clear = '1); discard; (1'", "2:9", "not one expression"),
        (
            "mouse = [1, 2, 3]",
            "2:9",
            "takes 2 numbers, but was given 3",
        ),
        ("clear = nan", "2:9", "not a number"),
        ("clear = 'index'", "2:9", "cannot depend on `index`"),
        ("controls.a = 'time'", "2:14", "cannot depend on `time`"),
        ("controls.time = 1", "2:10", "already has a meaning"),
        (
            "[values]\na = 'later'\nlater = 1",
            "3:6",
            "only the values above it",
        ),
        (
            "[[draw]]\ncircle = 1\nrectangle = 1",
            "4:1",
            "both `circle` and `rectangle`",
        ),
        (
            "[[draw]]\ncircle = 1\nwidth = 1",
            "4:1",
            "a `circle` draw has no key `width`",
        ),
        (
            "[[draw]]\ncircle = 1\nduration = 1",
            "4:1",
            "before the first [table]",
        ),
        ("[[draw]]\ntint = 1", "2:1", "needs one of `cover`"),
        (
            "[[draw]]\ntiles = 'quarters.png'\ntile_size = 1\nmap = [[0, 4]]",
            "5:12",
            "there is no tile 4",
        ),
        (
            "[[draw]]\ntiles = 'quarters.png'\ntile_size = 1\nlegend.a = 0\nmap = '''\na\n.b'''",
            "8:2",
            "not in the legend",
        ),
        (
            "[shaders.s]\ncode = '''\nvoid mainImage(out vec4 c, vec2 at) {\n c = oops; }'''",
            "5:6",
            "oops",
        ),
        (
            "[[draw]]\ncover = true\nshader = 'absent.fsh'",
            "4:10",
            "absent.fsh",
        ),
    ]);
}

#[test]
fn the_absurd_meets_a_limit() {
    assert_all_refused(&[
        ("size = [100000, 1]", "2:8", "from 1 to 65535"),
        ("size = 0", "2:8", "whole numbers from 1"),
        ("surfaces.s.size = '1e9 + time'", "2:19", "from 1 to 16384"),
        (
            "surfaces.s = { size = 16384, format = 'rgba32f' }",
            "2:23",
            "limit of 2 GiB",
        ),
        (
            "[[draw]]\ncircle = 1\ncount = 1e12",
            "4:9",
            "the limit is 4000000",
        ),
        (
            "[[draw]]\ncircle = 1\nsegments = 1e9",
            "4:12",
            "the limit is 10000",
        ),
        (
            "pages.p = { images = 'quarters.png', size = 1 }",
            "2:7",
            "cannot hold its images",
        ),
        (
            "functions = 'float f() { while (time < 1.0) {} return 0.0; }'\nclear = 'f()'",
            "2:",
            "does not end",
        ),
        (&format!("clear = {}", "[".repeat(100_000)), "2:", "recurs"),
    ]);
}

#[test]
fn a_file_that_is_no_scene_says_so() {
    let project = Project::default()
        .with("Cargo.toml", "[package]")
        .with("empty.toml", "")
        .with("next.toml", "format = 2");
    project.assert_refuses("Cargo.toml", &["Cargo.toml", "not a scene", "format = 1"]);
    project.assert_refuses("empty.toml", &["empty.toml", "not a scene"]);
    project.assert_refuses("next.toml", &["next.toml:1:10", "reads format 1"]);
    project.assert_refuses("absent.toml", &["cannot read absent.toml"]);
    scene("[[draw]]\nsprite = \"cut").assert_refuses("scene.toml", &["scene.toml:3:"]);
}

#[test]
fn a_broken_image_is_refused_with_its_name_and_cause() {
    let noise = image::RgbImage::from_fn(64, 64, |x, y| {
        [(x * y * 37) as u8, (x * 91) as u8, y as u8].into()
    });
    let half = |format| {
        let mut bytes = std::io::Cursor::new(Vec::new());
        noise.write_to(&mut bytes, format).unwrap();
        bytes.get_ref()[..bytes.get_ref().len() / 2].to_vec()
    };
    let cases = [
        (Vec::new(), "empty"),
        (b"<html>".to_vec(), "not a PNG"),
        (half(image::ImageFormat::Png), "cut short"),
        (half(image::ImageFormat::Jpeg), "cut short"),
        (png(20_000, 1, |_, _| RED), "from 1 to 16384"),
    ];
    for (bytes, cause) in cases {
        scene("draw.cover = 'p.png'")
            .with("p.png", bytes)
            .assert_refuses("scene.toml", &["scene.toml:2:14", "p.png", cause]);
    }
}

const VARIED: &str = "format = 1 # größe
size = [8, 6]
controls = { n = { value = 3, range = [1, 9] }, inks = ['#f00', '#0f08'] }
values.turn = '''TAU *
  index / count'''
camera = { view = 4, zoom = 1.5 }
surfaces.s = { size = 'size / 2', clear = false }
pages.p.images = ['quarters.png']
draw = [
  { on = 's', circle = 1, outline = 0.5, count = 'n', position = '2 + sin(turn)', tint = 'inks[int(index)]' },
  { cover = 's' },
  { polygon = [[0, 0], [2, 1], [0, 2], [1, 1]], rotation = 10 },
  { tiles = 'quarters.png', tile_size = 1, legend.a = 1, map = '''
a.a
.a.''' },
]";

#[test]
fn how_a_file_was_saved_changes_nothing() {
    let picture = |name: &str, bytes: Vec<u8>| {
        render(
            &Project::default()
                .with(name, bytes)
                .with_quarters()
                .load(name),
            1,
        )
    };
    let plain = picture("a.toml", VARIED.into());
    let windows = format!("\u{feff}{}", VARIED.replace('\n', "\r\n"));
    assert_eq!(picture("A.TOML", windows.clone().into()), plain);
    assert_eq!(
        picture(
            "a.toml",
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect()
        ),
        plain
    );
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_damaged_scene_never_panics(edits in edits("[0-9]|-|e9|'|,|é| |\\[|\\]|\\\\|\\.0/0\\.0")) {
        Project::default().with("a.toml", edited(VARIED, &edits)).with_quarters().assert_survives("a.toml");
    }
}
