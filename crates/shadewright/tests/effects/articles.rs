//! Our effects against the articles that inspired them, whose shaders lie in `../shared/articles`.

use std::fs;

use image::RgbaImage;

use crate::support::{Folder, agreement, assert_near, difference, mean, open, pixels, repository};

/// A folder with a copy of the effect, and the articles' shaders and pictures.
fn beside_articles(effect: &str) -> Folder {
    let folder = Folder::with_copy_of(effect);
    for part in ["", "shaders", "expected"] {
        for entry in fs::read_dir(repository().join("../shared/articles").join(part)).unwrap() {
            let entry = entry.unwrap();
            if entry.path().is_file() {
                fs::copy(entry.path(), folder.path("").join(entry.file_name())).unwrap();
            }
        }
    }
    folder
}

#[track_caller]
fn assert_agree(ours: &RgbaImage, theirs: &RgbaImage) {
    let share = agreement(ours, theirs, 2);
    assert!(share >= 0.995, "only {share} of the pixels agree");
}

/// The mask is white where the article's random numbers play no part. Elsewhere, means must agree.
#[track_caller]
fn assert_agree_but_for_noise(ours: &RgbaImage, theirs: &RgbaImage, mask: &RgbaImage) {
    let places = |certain| pixels(mask).filter(move |(.., pixel)| (pixel[0] > 127) == certain);
    let share =
        mean(places(true).map(|(x, y, _)| difference(ours[(x, y)].0, theirs[(x, y)].0) <= 2));
    assert!(share >= 0.995, "only {share} of the pixels agree");
    for channel in 0..3 {
        let level =
            |picture: &RgbaImage| mean(places(false).map(|(x, y, _)| picture[(x, y)][channel]));
        assert!(
            (level(ours) - level(theirs)).abs() <= 5.0,
            "channel {channel}"
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn lantern_agrees_at_each_stage() {
    let folder = beside_articles("lantern");
    let ours = |off| {
        folder.render(&format!(
            "lantern --image picture.png --size 320x180 --mouse 96,72 lamp=0 {off}"
        ))
    };
    let theirs = |stage, source| {
        folder.render(&format!(
            "{stage}.fsh --image picture.png --filter linear u_uSource={source}"
        ))
    };
    assert_agree(
        &ours("diffusion=0 aberration=0 ring=0"),
        &theirs("inversion", "0.3,0.4,0.15"),
    );
    for (stage, off) in [
        ("diffusion", "aberration=0 ring=0"),
        ("aberration", "ring=0"),
        ("ring", ""),
    ] {
        let mask = open(&folder.path(&format!("{stage}.mask.png")));
        assert_agree_but_for_noise(&ours(off), &theirs(stage, "0.3,0.4,0.15,1.5"), &mask);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn both_night_lights_shaders_agree() {
    let folder = beside_articles("night-lights");
    let picture = "--image picture.png --filter linear";
    for (shader, ambient) in [
        ("layer.fsh u_ambient=0.5,0.5,0.8", "0.5,0.5,0.8"),
        ("sprite.fsh", "1,1,1"),
    ] {
        let ours = folder.render(&format!(
            "copy/lit-{shader} --vertex copy/lit.vsh {picture} --texture=s_lights=lights.png \
             u_strength=1 u_night=0.9 u_boost=4 u_weights=0.33333,0.33333,0.33333 u_light_view=0.1,0,1,1"
        ));
        let theirs = folder.render(&format!(
            "light-surface.fsh {picture} --texture=s_lightsurf=lights.png \
             blendColor={ambient} strength=1 ambience=0.9 surface_offset=0.1,0"
        ));
        assert_agree(&ours, &theirs);
    }
}

/// A sphere under an ambient light, a sun at that place, and these further lights.
fn sphere(folder: &Folder, material: &str, sun: &str, lights: &str) -> RgbaImage {
    let scene = format!(
        r##"format = 1
        size = [129, 129]
        camera = {{ eye = [0, 0, 5] }}
        light = [
          {{ ambient = [0.1255, 0.1255, 0.1255] }},
          {{ directional = [0.502, 0.251, 0.1255], intensity = 1.5, position = [{sun}] }},
          {lights}
        ]
        [[draw]]
        mesh = "sphere"
        {material}"##
    );
    folder.write("sphere.toml", &scene);
    folder.render("sphere.toml")
}

const LISTING: &str = "shader = 'toon.frag'\nengine = 'three@71'";

#[test]
#[ignore = "needs ../shared"]
fn the_toon_listing_renders_unmodified() {
    let folder = beside_articles("toon");
    // Its grain adds from 0 to 13 levels, and it lights the side that faces away from the sun.
    assert_near(
        sphere(&folder, LISTING, "0, 0, 1", "")[(64, 64)].0,
        [38, 38, 38, 255],
        7,
    );
    assert_near(
        sphere(&folder, LISTING, "0, 0, -1", "")[(64, 64)].0,
        [230, 134, 86, 255],
        7,
    );
}

#[test]
#[ignore = "needs ../shared"]
fn toon_agrees_once_the_sun_is_turned_round() {
    let folder = beside_articles("toon");
    let material = "shader = 'copy/toon.frag'\nengine = 'three'\ntexture = 'white'\n\
                    set = { paint = 1, banded = false, bands = 5, grain = 0.05, specks = 100 }";
    let lamp = "{ point = [0.1, 0.3, 0.6], position = [3, -1, 2] }";
    let ours = sphere(&folder, material, "-1, 1, 1", lamp);
    let theirs = sphere(&folder, LISTING, "1, -1, -1", lamp);
    // The specks are other random numbers from the same range of 13 levels.
    assert_eq!(agreement(&ours, &theirs, 14), 1.0);
    for channel in 0..3 {
        let level = |picture: &RgbaImage| {
            mean(
                picture
                    .pixels()
                    .filter(|pixel| pixel[0] > 0)
                    .map(|pixel| pixel[channel]),
            )
        };
        assert!(
            (level(&ours) - level(&theirs)).abs() < 1.0,
            "channel {channel}"
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn corrected_blending_agrees() {
    let folder = beside_articles("alpha-blend");
    folder.paint("bottom.png", 256, 256, |_, y| [255, 255, 255, y as u8]);
    folder.paint("top.png", 256, 256, |x, _| [0, 51, 102, x as u8]);
    let ours = folder.render(
        "copy/blend.fsh --image bottom.png --texture=s_top=top.png --alpha keep \
         u_corrected=true u_layers=1 u_drift=0,0 u_top_tint=1,1,1,1",
    );
    assert_agree(
        &ours,
        &folder.render("blend-alpha.fsh --size 256x256 --alpha keep"),
    );
}

#[test]
#[ignore = "needs ../shared"]
fn waves_agree() {
    let folder = beside_articles("waves");
    let theirs = folder.render("weighted-average.fsh --engine gamemaker --size 320x180");
    assert_agree(&folder.render("waves --size 320x180 stripes=true"), &theirs);
}

#[test]
#[ignore = "needs ../shared"]
fn perspective_agrees() {
    let folder = beside_articles("perspective");
    let picture = "--image picture.png --size 320x180 --filter linear";
    // The listing expects y to run up. In GameMaker it runs down, which makes a ceiling.
    let ours = folder.render(&format!(
        "perspective {picture} plane=ceiling haze=0 flying=false"
    ));
    assert_agree(
        &ours,
        &folder.render(&format!("perspective.fsh {picture} --wrap repeat")),
    );
}

#[test]
#[ignore = "needs ../shared"]
fn rainbow_agrees() {
    let folder = beside_articles("rainbow");
    let ours = folder.render("rainbow --size 320x180 --time 2 whole_wheel=true");
    assert_agree(&ours, &folder.render("wheel.glsl --size 320x180 --time 2"));
}

#[test]
#[ignore = "needs ../shared"]
fn the_mandelbrot_disc_and_mask_agree() {
    let folder = beside_articles("mandelbrot-discs");
    let theirs = folder.render("mandelbrot-disc.glsl --size 256x256 --alpha keep");
    let disc = folder.render(
        "copy/disc.glsl --size 256x256 --alpha keep \
         window=-2.5,-1,3.35,2 iterations=100 ramp=1,30,10 inside=1,1,1 round_off=true rim=0",
    );
    assert_agree(&disc, &theirs);

    let mut mask =
        folder.render("mandelbrot-mask --size 256x256 radius=2 ramp=1,30,10 inside=1,1,1");
    for (x, y, pixel) in pixels(&theirs).filter(|(.., pixel)| pixel[3] == 0) {
        mask[(x, y)].0 = pixel;
    }
    assert_agree(&mask, &theirs);
}
