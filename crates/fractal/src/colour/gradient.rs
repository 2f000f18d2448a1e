//! Blending in HCL, the polar form of CIELAB.

use palette::{FromColor, Lch, LinSrgb, Mix, Srgb};

use super::Rgb;

/// A colour with less chroma than this is a grey, whose hue means nothing.
const GREY: f32 = 1.0;

/// Red, green and blue in linear light.
pub fn linear(colour: Rgb) -> [f32; 3] {
    Srgb::from(colour.0).into_linear::<f32>().into()
}

/// `steps` colours in linear light, evenly spaced round the cycle of `stops`.
pub fn cycle(stops: &[Rgb], steps: usize) -> Vec<[f32; 3]> {
    let to_hcl = |&stop| Lch::from_color(LinSrgb::from(linear(stop)));
    let stops: Vec<Lch> = stops.iter().map(to_hcl).collect();
    let colours = (0..steps).map(|step| {
        let (stop, part) = (step * stops.len() / steps, step * stops.len() % steps);
        let (mut from, mut to) = (stops[stop], stops[(stop + 1) % stops.len()]);
        if from.chroma < GREY {
            from.hue = to.hue;
        } else if to.chroma < GREY {
            to.hue = from.hue;
        }
        LinSrgb::from_color(from.mix(to, part as f32 / steps as f32)).into()
    });
    colours.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn halfway(from: [u8; 3], to: [u8; 3]) -> Lch {
        Lch::from_color(LinSrgb::from(cycle(&[Rgb(from), Rgb(to)], 4)[1]))
    }

    #[test]
    fn a_blend_keeps_its_chroma_where_one_in_rgb_turns_grey() {
        assert!(halfway([200, 120, 90], [70, 140, 200]).chroma > 35.0);
    }

    #[test]
    fn a_blend_with_grey_keeps_its_hue() {
        let blue = Lch::from_color(LinSrgb::from(linear(Rgb([70, 140, 200]))));
        let hue = halfway([255; 3], [70, 140, 200]).hue;
        assert!((hue - blue.hue).into_degrees().abs() < 0.5);
    }
}
