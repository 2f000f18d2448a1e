//! Where the tilted picture is read.

use image::RgbaImage;

use crate::support::{Folder, pixels};

/// The effect on a picture whose red and green are its own UV.
fn tilted(settings: &str) -> RgbaImage {
    Folder::with_picture(256, 256, |x, y| [x as u8, y as u8, 0, 255]).render(&format!(
        "perspective --image in.png --size 160x90 flying=false haze=0 {settings}"
    ))
}

#[test]
fn any_axis_ratio_and_fit_follow_the_formula_and_repeat() {
    let diagonal = 0.5_f64.sqrt();
    for (settings, fit, (lean_x, lean_y)) in [
        ("ratio=0", 90.0, (0.0, 0.0)),
        ("ratio=0 fit=width", 160.0, (0.0, 0.0)),
        ("", 90.0, (0.0, -1.0)),
        ("plane=ceiling ratio=1.5", 90.0, (0.0, 1.5)),
        ("plane=left-wall fit=width", 160.0, (1.0, 0.0)),
        ("plane=right-wall ratio=0.5", 90.0, (-0.5, 0.0)),
        ("angle=45 fit=width", 160.0, (diagonal, -diagonal)),
    ] {
        for (x, y, pixel) in pixels(&tilted(settings)) {
            let (x, y) = (f64::from(x) - 79.5, f64::from(y) - 44.5);
            let span = fit - x * lean_x - y * lean_y;
            for (found, offset) in pixel.into_iter().zip([x, y]) {
                let texel = ((offset / span + 0.5).rem_euclid(1.0) * 256.0) as u8;
                let miss = found.wrapping_sub(texel) as i8;
                assert!(
                    miss.unsigned_abs() <= 1,
                    "`{settings}` at {x},{y} from the middle"
                );
            }
        }
    }
}

#[test]
fn nothing_is_drawn_past_the_horizon_or_beside_a_single_copy() {
    let is_sky = |picture: &RgbaImage, x, y| picture[(x, y)][2] == 255;
    let steep = tilted("ratio=3");
    assert!((0..160).all(|x| is_sky(&steep, x, 14) && !is_sky(&steep, x, 16)));
    let single = tilted("ratio=0 repeat=false");
    assert!((0..160).all(|x| is_sky(&single, x, 45) != (35..125).contains(&x)));
}
