//! Plain blending against corrected.

use image::RgbaImage;

use crate::support::{assert_near, mean, render};

/// From a pixel of the plain column to the same one of the corrected column.
const ACROSS: u32 = 316;

fn comparison(settings: &str) -> RgbaImage {
    render(&format!(
        "alpha-blend --size 640x360 --alpha keep {settings}"
    ))
}

/// The pixels of the plain panel that begins at that row.
fn panel(top: u32) -> impl Iterator<Item = (u32, u32)> {
    (top..top + 94).flat_map(|y| (10..314).map(move |x| (x, y)))
}

#[test]
fn half_black_over_white_leaves_three_quarters_alpha_unless_corrected() {
    let picture = comparison("");
    assert_near(picture[(100, 40)].0, [128, 128, 128, 191], 1);
    assert_near(picture[(100 + ACROSS, 40)].0, [128, 128, 128, 255], 1);
}

#[test]
fn the_correction_keeps_the_colour_and_stays_opaque() {
    let picture = comparison("");
    for top in [56, 156, 256] {
        assert!(
            panel(top).any(|at| picture[at][3] < 200),
            "no hole in the panel at {top}"
        );
        for (x, y) in panel(top) {
            let [red, green, blue, _] = picture[(x, y)].0;
            assert_near(picture[(x + ACROSS, y)].0, [red, green, blue, 255], 1);
        }
    }
}

#[test]
fn each_layer_of_fog_wears_the_plain_blend_thinner() {
    let alphas = [0, 1, 2, 4].map(|layers| {
        let picture = comparison(&format!("layers={layers}"));
        mean(panel(256).map(|at| picture[at][3]))
    });
    assert_eq!(alphas[0], 255.0);
    assert!(
        alphas.is_sorted_by(|more, less| *more > less + 3.0),
        "{alphas:?}"
    );
}
