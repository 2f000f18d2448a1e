//! The sample picture as other passes would hand it on.

use glam::{Vec2, Vec3, Vec4};
use shadewright_frame::{Image, Pixels, Size};

use super::super::pictures::Sample;
use super::{hash, opaque, picture};

/// Each texel is the mean of a square of the sample picture's.
fn shrunk(gap: u32) -> (Size, Vec<Vec3>) {
    let whole = Sample::Picture.image();
    let size = Size::new(whole.size().width / gap, whole.size().height / gap);
    let mean = |at: u32| {
        let (left, top) = (at % size.width * gap, at / size.width * gap);
        // Its art is coarse enough for the diagonal to stand for the square.
        let own = (0..gap).map(|along| Vec4::from(whole.colour(left + along, top + along)));
        own.sum::<Vec4>().truncate() / gap as f32
    };
    (size, (0..size.area() as u32).map(mean).collect())
}

pub(super) fn blurred() -> Image {
    const REACH: u32 = 3;
    let (Size { width, height }, mut texels) = shrunk(4);
    for [across, down] in [[1, 0], [0, 1]] {
        let mean = |at: u32| {
            let near = (0..=2 * REACH).map(|step| {
                let x = (at % width + step * across).saturating_sub(REACH * across);
                let y = (at / width + step * down).saturating_sub(REACH * down);
                texels[(y.min(height - 1) * width + x.min(width - 1)) as usize]
            });
            near.sum::<Vec3>() / (2 * REACH + 1) as f32
        };
        texels = (0..width * height).map(mean).collect();
    }
    picture(width, height, |x, y| {
        opaque(texels[(y * width + x) as usize])
    })
}

/// Dark, with a moon and lamps that are brighter than white, for what spreads or picks out light.
pub(super) fn night() -> Image {
    const LAMPS: u32 = 24;
    const COLOURS: [[f32; 3]; 3] = [[4.0, 2.4, 0.7], [0.7, 2.2, 4.0], [4.0, 1.0, 1.4]];
    let (size, mut texels) = shrunk(2);
    for texel in &mut texels {
        *texel = *texel * *texel * Vec3::new(0.14, 0.16, 0.24);
    }
    let whole = Vec2::new(size.width as f32, size.height as f32);
    let lamps = (0..LAMPS).map(|at| {
        let [across, down, radius, _] = hash(at, 0, 30).to_le_bytes().map(f32::from);
        let cell = Vec2::new((at % 6) as f32, (at / 6) as f32);
        let place = (cell + 0.2 + Vec2::new(across, down) * 0.6 / 255.0) / Vec2::new(6.0, 4.0);
        (place * whole, 7.0 + radius / 40.0, COLOURS[at as usize % 3])
    });
    for (centre, radius, colour) in lamps.chain([(whole * Vec2::new(0.5, 0.25), 32.0, [3.0; 3])]) {
        let [low, high] = [centre - radius, centre + radius].map(|it| it.as_uvec2());
        for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
            let far = Vec2::new(x as f32, y as f32).distance_squared(centre) / (radius * radius);
            let share = (1.0 - far).max(0.0);
            texels[(y * size.width + x) as usize] += Vec3::from(colour) * share * share;
        }
    }
    let texels = texels.iter().map(|it| it.extend(1.0).to_array());
    Image::new(size, Pixels::Float(texels.collect()))
}
