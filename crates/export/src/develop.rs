//! From rendered samples to a picture's pixels: the oversampling average, and alpha.

use shadewright_frame::{Alpha, Image, Pixels, Size};

use crate::rows::Row;

const CHEQUER_SIDE: u32 = 8;
const CHEQUER_GREYS: [f32; 2] = [0.8, 0.6];

/// Makes a pixel of every `oversample` by `oversample` samples. `top` is the row of the finished
/// picture at which this strip starts.
pub fn develop(samples: Image, top: u32, oversample: u32, alpha: Alpha) -> Image {
    let size = Size::new(
        samples.size().width / oversample,
        samples.size().height / oversample,
    );
    match alpha {
        Alpha::Keep if oversample == 1 => return samples,
        Alpha::Opaque if oversample == 1 => return opaque(samples),
        _ => {}
    }
    let mut pixels = Vec::with_capacity(size.area());
    let side = oversample as usize;
    for y in 0..size.height {
        let rows: Vec<_> = (0..oversample)
            .map(|i| Row::of(&samples, y * oversample + i))
            .collect();
        pixels.extend((0..size.width).map(|x| {
            let mut sum = Sum::default();
            for row in &rows {
                (0..side).for_each(|i| sum.add(row.colour(x as usize * side + i)));
            }
            match alpha {
                Alpha::Keep => sum.weighted_mean(),
                Alpha::Opaque => sum.plain_mean(1.0),
                Alpha::Over => sum.over(chequer(x, top + y)),
            }
        }));
    }
    Image::new(size, Pixels::Float(pixels))
}

/// Divides alpha out of colours that were multiplied by it.
pub fn unmultiplied(image: &Image) -> Image {
    let colours = (0..image.size().height).flat_map(|y| Row::of(image, y).colours());
    let pixels = colours.map(|pixel @ [red, green, blue, alpha]| match alpha > 0.0 {
        true => with_alpha([red, green, blue].map(|it| it / alpha.min(1.0)), alpha),
        false => pixel,
    });
    Image::new(image.size(), Pixels::Float(pixels.collect()))
}

fn opaque(image: Image) -> Image {
    let size = image.size();
    let mut pixels = image.into_pixels();
    match &mut pixels {
        Pixels::Bytes(pixels) => pixels.iter_mut().for_each(|pixel| pixel[3] = 255),
        Pixels::Float(pixels) => pixels.iter_mut().for_each(|pixel| pixel[3] = 1.0),
    }
    Image::new(size, pixels)
}

fn chequer(x: u32, y: u32) -> f32 {
    CHEQUER_GREYS[((x / CHEQUER_SIDE + y / CHEQUER_SIDE) % 2) as usize]
}

/// The samples of one pixel.
#[derive(Default)]
struct Sum {
    colour: [f32; 3],
    colour_times_alpha: [f32; 3],
    alpha: f32,
    count: f32,
}

impl Sum {
    fn add(&mut self, sample: [f32; 4]) {
        // One NaN sample counts as black, and does not blot out its neighbours.
        let sample = sample.map(|channel| if channel.is_nan() { 0.0 } else { channel });
        let alpha = sample[3].clamp(0.0, 1.0);
        for (channel, &value) in sample[..3].iter().enumerate() {
            self.colour[channel] += value;
            if alpha > 0.0 {
                self.colour_times_alpha[channel] += value * alpha;
            }
        }
        self.alpha += alpha;
        self.count += 1.0;
    }

    fn plain_mean(&self, alpha: f32) -> [f32; 4] {
        with_alpha(self.colour.map(|sum| sum / self.count), alpha)
    }

    /// Weighted by alpha, so that the colour of clear samples leaves no fringe.
    fn weighted_mean(&self) -> [f32; 4] {
        if self.alpha == 0.0 {
            return self.plain_mean(0.0);
        }
        with_alpha(
            self.colour_times_alpha.map(|sum| sum / self.alpha),
            self.alpha / self.count,
        )
    }

    fn over(&self, grey: f32) -> [f32; 4] {
        let behind = grey * (self.count - self.alpha);
        with_alpha(
            self.colour_times_alpha
                .map(|sum| (sum + behind) / self.count),
            1.0,
        )
    }
}

fn with_alpha([red, green, blue]: [f32; 3], alpha: f32) -> [f32; 4] {
    [red, green, blue, alpha]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::into_bytes;

    /// One opaque red sample among three clear green ones.
    fn edge(alpha: Alpha, top: u32) -> [u8; 4] {
        let clear = [0, 255, 0, 0];
        let samples = Pixels::Bytes(vec![[255, 0, 0, 255], clear, clear, clear]);
        into_bytes(develop(Image::new(Size::new(2, 2), samples), top, 2, alpha))[0]
    }

    #[test]
    fn clear_samples_leave_no_fringe() {
        assert_eq!(edge(Alpha::Keep, 0), [255, 0, 0, 64]);
    }

    #[test]
    fn an_opaque_picture_counts_every_sample_alike() {
        assert_eq!(edge(Alpha::Opaque, 0), [64, 191, 0, 255]);
    }

    #[test]
    fn the_chequerboard_carries_on_from_strip_to_strip() {
        assert_eq!(edge(Alpha::Over, 0), [217, 153, 153, 255]);
        assert_eq!(edge(Alpha::Over, 8), [179, 115, 115, 255]);
    }
}
