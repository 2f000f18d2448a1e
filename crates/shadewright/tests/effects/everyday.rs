//! The effects that games use most: what each must draw, on a texture page or off it, and on a phone.

use std::fs;

use image::RgbaImage;

use crate::support::{
    BLACK, Folder, Pixel, WHITE, assert_near, brightness, byte, mean, pixels, render,
};

const CLEAR: Pixel = [0; 4];
const PAINT: Pixel = [200, 150, 40, 255];
const GREEN: Pixel = [0, 255, 0, 255];

/// Each effect on sprites, with its backdrop.
const ON_SPRITES: [(&str, &str); 4] = [
    ("dissolve", "night.png"),
    ("outline", "evening.png"),
    ("hit-flash", "dusk.png"),
    ("palette-swap", "day.png"),
];

/// A copy of an effect on sprites, with a black backdrop and this art for its main sprite.
fn stage(effect: &str, side: u32, art: impl Fn(u32, u32) -> Pixel) -> Folder {
    let folder = Folder::with_copy_of(effect);
    let (_, backdrop) = ON_SPRITES.into_iter().find(|it| it.0 == effect).unwrap();
    folder.paint(&format!("copy/{backdrop}"), 160, 90, |_, _| BLACK);
    folder.paint("copy/fox.png", side, side, art);
    folder
}

/// The copy's scene, with a pixel for each of its backdrop's.
fn shot(folder: &Folder, arguments: &str) -> RgbaImage {
    folder.render(&format!("copy --size 160x90 {arguments}"))
}

fn count(picture: &RgbaImage, colour: Pixel) -> usize {
    pixels(picture).filter(|it| it.2 == colour).count()
}

#[test]
fn a_phone_draws_each_as_a_desktop_does() {
    let on_sprites = ON_SPRITES.map(|it| it.0);
    for effect in on_sprites.into_iter().chain(["bloom", "crt", "water"]) {
        Folder::new().run(&format!("check {effect} --target mobile --deny warnings"));
    }
}

#[test]
fn a_texture_page_changes_nothing() {
    for (effect, _) in ON_SPRITES {
        let folder = Folder::with_copy_of(effect);
        let scene = fs::read_to_string(folder.path("copy/scene.toml")).unwrap();
        let (pages, rest): (Vec<_>, Vec<_>) = scene
            .split("\n\n")
            .partition(|table| table.starts_with("[pages."));
        assert_eq!(pages.len(), 1, "{effect}");
        folder.write("copy/loose.toml", &rest.join("\n\n"));
        // The largest page of a phone, on which the sprites touch.
        let crowded = format!("{}\nsize = [2048, 2048]\npadding = 0", pages[0]);
        folder.write("copy/crowded.toml", &scene.replace(pages[0], &crowded));
        for time in [0, 2] {
            let [paged, loose, crowded] = ["scene", "loose", "crowded"]
                .map(|it| folder.render(&format!("copy/{it}.toml --size 320x180 --time {time}")));
            assert!(paged == loose && crowded == loose, "{effect} at {time}");
        }
    }
}

#[test]
fn a_dissolve_goes_from_whole_to_nothing_and_no_hole_closes() {
    let folder = stage("dissolve", 24, |_, _| PAINT);
    for other in ["copy/crystal.png", "copy/slime.png"] {
        folder.paint(other, 1, 1, |_, _| BLACK);
    }
    let steps = [0.0, 0.3, 0.5, 0.7, 1.0].map(|amount| shot(&folder, &format!("amount={amount}")));
    assert_eq!(count(&steps[0], PAINT), 48 * 48);
    assert_eq!(count(&steps[4], BLACK), 160 * 90);
    for pair in steps.windows(2) {
        assert!(count(&pair[1], PAINT) < count(&pair[0], PAINT));
        let mut holes =
            pixels(&pair[0]).filter(|&(x, _, it)| it == BLACK && (63..111).contains(&x));
        assert!(holes.all(|(x, y, _)| pair[1][(x, y)].0 == BLACK));
    }
    assert!(shot(&folder, "amount=0.5 seed=4") != steps[2]);
}

#[test]
fn a_dissolves_edge_is_what_goes_next_and_stays_on_the_art() {
    let ring = |x: u32, y: u32| match x.abs_diff(12).max(y.abs_diff(12)) {
        0..4 => CLEAR,
        _ => PAINT,
    };
    let folder = stage("dissolve", 24, ring);
    let at = |amount| {
        shot(
            &folder,
            &format!("edge=0.25 hot=0,1,0 warm=0,1,0 amount={amount}"),
        )
    };
    // The fire crosses 1.25 in all, so an edge of 0.25 is a fifth of the way.
    let (whole, now, later) = (at(0.0), at(0.4), at(0.6));
    assert!(count(&now, GREEN) > 200);
    for (x, y, pixel) in pixels(&now) {
        let is_art = whole[(x, y)].0 != BLACK;
        let goes_next = is_art && pixel != BLACK && later[(x, y)].0 == BLACK;
        assert_eq!(pixel == GREEN, goes_next, "at {x},{y}");
    }
}

#[test]
fn an_outline_is_every_pixel_within_its_width_of_the_art() {
    // It touches two sides of its picture, is cropped at the others, and has a lone pixel.
    let is_art = |x: i32, y: i32| (0..3).contains(&x) && (0..4).contains(&y) || (x, y) == (4, 6);
    let art = |x, y| [CLEAR, PAINT][usize::from(is_art(x as i32, y as i32))];
    let folder = stage("outline", 12, art);
    for neighbour in ["copy/lantern.png", "copy/slime.png"] {
        folder.paint(neighbour, 8, 8, |_, _| WHITE);
    }
    for width in [0.0, 1.0, 1.5, 2.5, 4.0] {
        let picture = shot(&folder, &format!("colour=#00ff00 width={width}"));
        for (x, y, pixel) in pixels(&picture).filter(|it| (50..110).contains(&it.0)) {
            let [u, v] = [x as i32 - 70, y as i32 - 50].map(|it| it.div_euclid(2));
            let mut around = (-4..=4).flat_map(|i| (-4..=4).map(move |j| (i, j)));
            let is_near = around
                .any(|(i, j)| f64::from(i * i + j * j) <= width * width && is_art(u + i, v + j));
            let expected = match (is_art(u, v), is_near) {
                (true, _) => PAINT,
                (false, true) => GREEN,
                (false, false) => BLACK,
            };
            assert_eq!(pixel, expected, "at {x},{y} with a width of {width}");
        }
    }
}

#[test]
fn an_outline_is_whole_on_a_turned_or_mirrored_sprite() {
    let folder = stage("outline", 8, |_, _| PAINT);
    for other in ["copy/lantern.png", "copy/slime.png"] {
        folder.paint(other, 8, 8, |_, _| PAINT);
    }
    for sway in [0, 90, 180] {
        let picture = shot(&folder, &format!("colour=#00ff00 sway={sway} --time 1"));
        assert_eq!(count(&picture, PAINT), 3 * 16 * 16);
        assert_eq!(count(&picture, GREEN), 3 * 4 * 16 * 2);
    }
}

#[test]
fn a_flash_keeps_alpha_fades_and_can_spare_dark_lines() {
    const INK: Pixel = [40, 20, 60, 255];
    let art = |x, _| [PAINT, INK, [200, 150, 40, 51], CLEAR][x as usize];
    let folder = stage("hit-flash", 4, art);
    let row = |arguments| {
        let picture = shot(&folder, &format!("colour=0,1,0 {arguments}"));
        [46, 48, 50, 52].map(|x| picture[(x, 70)].0)
    };
    assert_eq!(row(""), [GREEN, GREEN, [0, 51, 0, 255], BLACK]);
    assert_eq!(row("lines=1")[..2], [GREEN, INK]);
    assert_eq!(row("strength=0.2")[0], [160, 171, 32, 255]);
    assert_eq!(row("--time 0.6"), [PAINT, INK, [40, 30, 8, 255], BLACK]);
}

#[test]
fn a_swap_replaces_exactly_the_colours_of_the_top_row() {
    const NEARLY: Pixel = [201, 150, 40, 255];
    const BLUE: Pixel = [0, 0, 200, 255];
    let art = |x, _| [PAINT, WHITE, NEARLY, [200, 150, 40, 51]][x as usize];
    let folder = stage("palette-swap", 4, art);
    let palettes = [[PAINT, WHITE], [GREEN, BLUE], [BLUE, PAINT]];
    folder.paint("copy/palettes.png", 2, 3, |x, y| {
        palettes[y as usize][x as usize]
    });
    let first = |row| {
        let picture = shot(&folder, &format!("grid=2,3 row={row}"));
        [18, 19, 20, 21].map(|x| picture[(x, 72)].0)
    };
    assert_eq!(first(0.0), [PAINT, WHITE, NEARLY, [40, 30, 8, 255]]);
    assert_eq!(first(1.0), [GREEN, BLUE, NEARLY, [0, 51, 0, 255]]);
    assert_eq!(first(2.0), [BLUE, PAINT, NEARLY, [0, 0, 40, 255]]);
    assert_eq!(first(1.2)[0], [0, 204, 40, 255]);
}

#[test]
fn bloom_leaves_a_dim_picture_alone() {
    let paint = |x, y| [x as u8 * 2, y as u8 * 4, 150, 255];
    let picture = Folder::with_picture(64, 36, paint).render("bloom --image in.png --size 64x36");
    assert!(pixels(&picture).all(|(x, y, pixel)| pixel == paint(x, y)));
}

#[test]
fn a_lamp_blooms_evenly_in_its_own_colour_at_any_size() {
    let lamp = |x, y| {
        let is_lit = (86..94).contains(&x) && (86..94).contains(&y);
        if is_lit { [0, 0, 255, 255] } else { BLACK }
    };
    let folder = Folder::with_picture(180, 180, lamp);
    let picture = folder.render("bloom --image in.png --size 180x180");
    assert!(pixels(&picture).all(|(.., it)| it[..2] == [0, 0]));
    let glow = [95, 100, 110, 170].map(|x| picture[(x, 90)][2]);
    assert!(glow.is_sorted_by(|a, b| a > b) && glow[3] == 0, "{glow:?}");
    let tight = folder.render("bloom --image in.png --size 180x180 far=0");
    assert!(tight[(95, 90)][2] > 0 && tight[(110, 90)][2] == 0);

    let large = folder.render("bloom --image in.png --size 540x540");
    for x in [95, 100, 110] {
        let right = picture[(x, 90)].0;
        assert_near(picture[(179 - x, 90)].0, right, 1);
        assert_near(picture[(90, x)].0, right, 2);
        assert_near(large[(3 * x + 1, 271)].0, right, 1);
    }
}

/// The television on a flat grey, with every part off but those in `arguments`.
fn television(arguments: &str) -> RgbaImage {
    let parts = ["curve=", "scanlines=", "stripes=", "vignette="];
    let off = parts.into_iter().filter(|it| !arguments.contains(it));
    let off = off.map(|it| format!("{it}0")).collect::<Vec<_>>().join(" ");
    let folder = Folder::with_picture(4, 4, |_, _| [100, 100, 100, 255]);
    folder.render(&format!(
        "crt --image in.png --size 120x90 {off} {arguments}"
    ))
}

#[test]
fn scanlines_and_stripes_keep_the_brightness() {
    let lines = television("scanlines=0.4 lines=30");
    assert!(pixels(&lines).all(|(_, y, it)| it[0] == [80, 140, 80][y as usize % 3]));
    let stripes = television("stripes=0.2");
    for (x, _, pixel) in pixels(&stripes) {
        let mut expected = [80, 80, 80, 255];
        expected[x as usize % 3] = 140;
        assert_eq!(pixel, expected);
    }
}

#[test]
fn scanlines_too_fine_for_the_screen_make_no_bands() {
    let picture = television("scanlines=1 u_lines=80");
    assert_eq!(count(&picture, [100, 100, 100, 255]), 120 * 90);
    assert!(television("scanlines=1 lines=60") == television("scanlines=1 u_lines=30"));
}

#[test]
fn the_glass_bulges_and_its_corners_darken() {
    let curved = television("curve=0.2");
    for corner in [(3, 3), (116, 3), (3, 86), (116, 86)] {
        assert_eq!(curved[corner].0, BLACK);
    }
    for side in [(0, 45), (119, 45), (60, 0), (60, 89)] {
        assert_eq!(curved[side][0], 100);
    }
    let shaded = television("vignette=0.5");
    let along = [(60, 45), (0, 45), (0, 0)].map(|at| shaded[at][0]);
    assert_eq!(along, [100, 75, 51]);
}

#[test]
fn still_water_mirrors_what_is_above_it_and_leaves_that_alone() {
    let paint = |x, y| [x as u8 * 4, y as u8 * 4, 0, 255];
    let folder = Folder::with_picture(60, 60, paint);
    let picture = folder.render(
        "water --image in.png --size 60x60 level=0.75 ripple=0 foam=0 mirror=1 murk=1 colour=0,0,1",
    );
    for (x, y, pixel) in pixels(&picture) {
        if y < 45 {
            assert_eq!(pixel, paint(x, y));
        } else {
            let mirror = 1.0 - 0.5 * (f64::from(y) + 0.5 - 45.0) / 15.0;
            let [red, green, ..] = paint(x, 89 - y).map(|it| byte(mirror * f64::from(it) / 255.0));
            assert_near(pixel, [red, green, byte(1.0 - mirror), 255], 1);
        }
    }
}

#[test]
fn ripples_move_sideways_within_their_reach_and_follow_the_camera() {
    let folder = Folder::with_picture(60, 60, |x, y| [x as u8 * 4, y as u8 * 4, 0, 255]);
    let clear = "water --image in.png --size 60x60 level=0 ripple=4 foam=0 mirror=0 murk=0";
    let picture = folder.render(clear);
    let shift = |picture: &RgbaImage, x: u32, y| i32::from(picture[(x, y)][0] / 4) - x as i32;
    for (x, y, pixel) in pixels(&picture) {
        assert!(shift(&picture, x, y).abs() <= 4 && pixel[1] == y as u8 * 4);
    }
    assert!(mean(pixels(&picture).map(|(x, y, _)| shift(&picture, x, y) != 0)) > 0.5);

    let scrolled = folder.render(&format!("{clear} scroll=10"));
    for (x, y, _) in pixels(&picture).filter(|it| (4..46).contains(&it.0)) {
        assert_eq!(shift(&scrolled, x, y), shift(&picture, x + 10, y));
    }
}

#[test]
fn water_moves_loops_and_foams_at_the_bank() {
    let at = |arguments| render(&format!("water --size 320x180 {arguments}"));
    let start = at("");
    assert!(start != at("--time 1"));
    assert!(start == at("--time 4"));
    let bank = [0, 115, 320, 1];
    assert!(brightness(&start, bank) > brightness(&at("foam=0"), bank) + 80.0);
}
