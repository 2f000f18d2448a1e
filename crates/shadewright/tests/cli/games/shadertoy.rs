//! Folders of tabs, the directives of the VS Code extension, and stand-ins for the site's media.

use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::support::*;

const FETCH: &str = "colour = texelFetch(iChannel0, ivec2(at), 0);";

fn solid(folder: &Folder, name: &str, colour: [u8; 4]) {
    RgbaImage::from_pixel(2, 2, Rgba(colour))
        .save(folder.path(name))
        .unwrap();
}

/// An export whose one channel is that file of the site's.
fn export(kind: &str, file: &str, is_flipped: bool, body: &str) -> Folder {
    let sampler = json!({ "filter": "linear", "wrap": "repeat", "vflip": is_flipped });
    let input = json!({ "channel": 0, "type": kind, "filepath": format!("/media/a/{file}"), "sampler": sampler });
    let tabs = json!({ "renderpass": [{ "type": "image", "code": toy(body), "inputs": [input] }] });
    Folder::with("toy.json", tabs.to_string())
}

#[test]
fn directives_give_pictures_and_values_and_keep_their_places() {
    let head = "#iChannel7 \"file://tex.png\" // art\r\n#iChannel7::WrapMode \"Mirror\"\r\n\
        #iChannel7::MagFilter \"Nearest\"\r\n#include \"values.glsl\"\r\n#iKeyboard\r\n";
    let body =
        "colour = gain * texture(iChannel7, at) + vec4(lift, 0.0) + float(isKeyDown(Key_A));";
    let folder = Folder::with("a.glsl", head.to_owned() + &toy(body));
    folder.write("values.glsl", "#iUniform float gain = 0.5 in { -1, 2.0 } step 0.25\n#iUniform color3 lift = color3(0.2)\n");
    solid(&folder, "tex.png", [200, 100, 0, 255]);
    assert_eq!(
        folder.render("a.glsl --size 2x2")[(0, 0)].0,
        [151, 101, 51, 255]
    );
    assert_eq!(
        folder.render("a.glsl --size 2x2 --set gain=1")[(0, 0)].0,
        [251, 151, 51, 255]
    );
    let info = folder.run("info a.glsl --format json").succeeds().json();
    let find = |list: &str, name: &str| {
        let all = info["shaders"][0][list].as_array().unwrap();
        all.iter().find(|it| it["name"] == name).unwrap().clone()
    };
    let (gain, picture) = (find("uniforms", "gain"), find("textures", "iChannel7"));
    assert_eq!(
        json!([gain["range"], gain["file"], gain["line"]]),
        json!([[-1.0, 2.0], "values.glsl", 1])
    );
    assert_eq!(
        [&picture["filter"], &picture["wrap"]],
        ["nearest", "mirror"]
    );
    folder.run("check a.glsl").succeeds();
    folder.run("port a.glsl --to love -o ported").succeeds();
    folder.write("a.glsl", head.to_owned() + &toy("colour = oops;"));
    folder.run("render a.glsl").fails(1, &["a.glsl:7:10"]);
}

#[test]
fn a_file_may_read_another_and_its_own_last_frame() {
    let folder = Folder::with(
        "a.glsl",
        "#iChannel0 \"passes/b.glsl\"\n".to_owned() + &toy(FETCH),
    );
    let count = toy(&format!("{FETCH} colour += 0.2;"));
    folder.write("passes/b.glsl", format!("#iChannel0 \"self\"\n{count}"));
    for input in ["a.glsl", "passes/b.glsl"] {
        assert_eq!(
            folder.render(&format!("{input} --size 2x2 --time 2 --fps 1"))[(0, 0)].0[0],
            153
        );
    }
    folder.write(
        "passes/b.glsl",
        format!("#iChannel0 \"../a.glsl\"\n{count}"),
    );
    assert_eq!(
        folder.render("a.glsl --size 2x2 --time 2 --fps 1")[(0, 0)].0[0],
        153
    );
    folder.write(
        "passes/b.glsl",
        format!("\n#iChannel0 \"gone.glsl\"\n{count}"),
    );
    folder
        .run("render a.glsl")
        .fails(1, &["b.glsl:2:1", "gone.glsl"]);
    folder.write(
        "passes/b.glsl",
        format!("#iChannel0 \"gone.png\"\n#iChannel0::Size \"2\"\n{count}"),
    );
    folder
        .run("render a.glsl --size 2x2")
        .fails(0, &["b.glsl:1: gone.png", "b.glsl:2: this"]);
}

#[test]
fn a_cube_is_six_files() {
    let head = "#iChannel0 \"file://sky_{}.png\"\n#iChannel0::Type \"CubeMap\"\n";
    let body = "colour = texture(iChannel0, vec3(0.0, 1.0 - at.x, 0.0));";
    let folder = Folder::with("a.glsl", head.to_owned() + &toy(body));
    for (face, red) in ["px", "nx", "py", "ny", "pz", "nz"].into_iter().zip(1..) {
        solid(&folder, &format!("sky_{face}.png"), [red, 0, 0, 255]);
    }
    let picture = folder.render("a.glsl --size 2x1");
    assert_eq!([0, 1].map(|x| picture[(x, 0)].0[0]), [3, 4]);
}

#[test]
fn a_folder_of_tabs_is_one_shader() {
    for [image, common, first, second] in [
        [
            "Image.glsl",
            "Common.glsl",
            "Buffer A.glsl",
            "Buffer B.glsl",
        ],
        [
            "3-image.frag",
            "0-common.frag",
            "1-bufA.frag",
            "2-bufB.frag",
        ],
        [
            "sea.glsl",
            "sea_common.glsl",
            "sea.buffer0.glsl",
            "sea.buffer1.glsl",
        ],
        ["main.txt", "common.txt", "a.txt", "b.txt"],
    ] {
        let folder = Folder::new();
        let write = |name: &str, text: &str| folder.write(&format!("sea/{name}"), text);
        write(common, "#define STEP 0.2\n");
        write(first, &toy(&format!("{FETCH} colour.r += STEP;")));
        write(second, &toy(&format!("{FETCH} colour.g = STEP;")));
        write(image, &toy(FETCH));
        let listed = folder.run("list --format json").succeeds().json();
        assert_eq!(
            json!([listed[0]["input"], listed[0]["engine"], listed[1]]),
            json!(["sea", "shadertoy", null])
        );
        let drawn = || folder.render("sea --size 2x2 --time 1 --fps 1")[(0, 0)].0;
        assert_eq!(drawn(), [102, 51, 0, 255], "{image}");
        write(image, &format!("// iChannel0: Buffer A\n{}", toy(FETCH)));
        assert_eq!(drawn(), [102, 0, 0, 255], "{image}");
        write(second, &toy("colour = oops;"));
        folder
            .run("check .")
            .fails(1, &[&format!("{second}:2:10"), "1 error"]);
    }
}

#[test]
fn noise_has_the_sites_size_and_shift() {
    let folder = export("texture", "f735bee5b64e.png", false, "colour = vec4(texture(iChannel0, at / 256.0).r,
        texture(iChannel0, (at + vec2(37.0, 17.0)) / 256.0).g, iChannelResolution[0].x / 1024.0, 1.0);");
    let picture = folder.render("toy.json --size 64x64");
    assert!(picture.pixels().all(|it| it[0] == it[1] && it[2] == 64));
    let levels = std::collections::HashSet::<_>::from_iter(picture.pixels().map(|it| it[0]));
    assert!(levels.len() > 250);
    for name in ["noise", "font", "sky"] {
        assert_ne!(
            folder.render(&format!("toy.json --size 64x64 --image {name}")),
            picture
        );
    }
    let body = "colour = vec4(iChannelResolution[0] / 255.0, 1.0);";
    let volume = export(
        "volume",
        "27012b4eadd0.bin",
        false,
        &format!("{body} colour.a = texture(iChannel0, at.xyy).r;"),
    );
    assert_eq!(
        volume.render("toy.json --size 1x1")[(0, 0)].0,
        [32, 32, 32, 255]
    );
}

#[test]
fn the_font_has_each_letter_in_its_cell_with_its_distance() {
    // `L` is 76.
    let body = "colour = vec4(texture(iChannel0, (vec2(12.0, 11.0) + at / 64.0) / 16.0).raa, 1.0);";
    let picture = export("texture", "08b42b43ae9d.png", true, body).render("toy.json --size 64x64");
    let [stem, foot, gap] = [(21, 20), (38, 44), (38, 20)].map(|at| picture[at].0);
    assert_eq!([stem[0], foot[0], gap[0]], [255, 255, 0]);
    assert!(stem[1] < 128 && gap[1] > 160, "{stem:?} {gap:?}");
}

#[test]
fn a_cube_map_is_a_sky_over_ground_with_no_seam() {
    let body = "colour = texture(iChannel0, vec3(at.x / 4.0 - 8.0, at.y / 4.0 - 8.0, -4.0));";
    let picture = export("cubemap", "any.jpg", false, body).render("toy.json --size 64x64");
    let (up, down) = (picture[(32, 0)].0, picture[(32, 63)].0);
    assert!(
        up[2] > 200 && up[2] >= up[1] && down[2] < down[1],
        "{up:?} {down:?}"
    );
    assert!((0..63).all(|x| difference(picture[(x, 40)].0, picture[(x + 1, 40)].0) < 30));
}

#[test]
fn shaders_of_their_own_are_no_tabs_for_their_names_alone() {
    let folder = Folder::with("main.glsl", toy("colour = vec4(1, 0, 0, 1);"));
    for name in ["cubemap.glsl", "common.glsl", "a.glsl"] {
        folder.write(name, toy("colour = vec4(0, 1, 0, 1);"));
    }
    folder.write("sound.glsl", toy("colour = oops;"));
    assert_eq!(
        folder.render("main.glsl --size 1x1")[(0, 0)].0,
        [255, 0, 0, 255]
    );
    let listed = folder.run("list --format json").json();
    assert_eq!(listed.as_array().unwrap().len(), 5);
    assert_eq!(folder.run("check . --size 4x4").status, Some(1));
}
