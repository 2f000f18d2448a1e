//! Finding out why a picture is one flat colour, by drawing it again with one thing changed.

use std::sync::Arc;

use shadewright_frame::{Backend, Blend, Factor, Format, Frame, Pixels, Run, Size};
use shadewright_ir::{Program, Shader, Uniform};

use super::reads::Reads;
use super::uniforms::set_option;
use crate::numbers::{decode, encode};
use crate::{Alpha, Moment, Scene};

/// No shader is likely to write it, so it marks the pixels that were never written.
const UNTOUCHED: [f32; 4] = [-12_345.0, 0.0, 54_321.0, -7.0];
/// The longest side of the pictures that are tried.
const LONGEST_SIDE: u32 = 320;
/// The most uniforms that are tried at another value.
const MOST_TRIED: usize = 12;

/// Draws variations of one frame.
struct TestRenderer<'a> {
    backend: &'a mut dyn Backend,
    run: &'a Run,
    /// Whether alpha is saved or blended by.
    shows_alpha: bool,
}

impl Scene {
    /// The likely reason that a scene of one draw gives one flat colour, as a sentence.
    /// It draws small pictures on `backend`, which then needs a reset.
    pub fn why_flat(
        &self,
        backend: &mut dyn Backend,
        moment: &Moment,
        run: &Run,
    ) -> Option<String> {
        let mut materials = self.materials();
        let material = materials.next().filter(|_| materials.next().is_none())?;
        let reads = Reads::of(&material.compiled);
        let mut draws = self.passes.iter().flat_map(|pass| &pass.draws);
        let is_blended = draws.any(|draw| draw.blend.colour.source == Factor::SourceAlpha);
        let mut renderer = TestRenderer {
            backend,
            run,
            shows_alpha: is_blended || self.alpha != Alpha::Opaque,
        };
        let frame = self.small_frame(moment)?;
        let pixels = renderer.draw(&frame)?;
        let cause = match pixels.iter().all(|pixel| *pixel == UNTOUCHED) {
            true if reads.fragment.discards && renderer.covers_anything(&frame)? => {
                Some("every pixel is discarded")
            }
            true => Some(
                "nothing is covered: the vertex stage puts the geometry outside the picture, or gives it no area",
            ),
            false if renderer.shows_alpha && written(&pixels).all(is_clear) => {
                Some(match is_blended {
                    true => "alpha is 0 everywhere, so blending leaves the background as it was",
                    false => "alpha is 0 everywhere: see the colours with --alpha opaque",
                })
            }
            false => cause_in(&pixels, renderer.shows_alpha),
        };
        let uniforms = material.shader.uniforms.iter().enumerate();
        let uniforms = uniforms.filter(|&(index, uniform)| {
            !material.compiled.is_built_in(index) && reads.uniform(uniform)
        });
        let zeros: Vec<_> = uniforms
            .map(|(_, uniform)| uniform)
            .filter(|uniform| is_zero(&frame, uniform))
            .collect();
        let later = Moment {
            time: moment.time + 1.0,
            frame: moment.frame.saturating_add(60),
            ..*moment
        };
        let remedy = if self
            .small_frame(&later)
            .is_some_and(|frame| renderer.shows_something(&frame))
        {
            Some(format!(
                "it shows more at another time: try --time {}",
                later.time
            ))
        } else {
            renderer.blame(&frame, &zeros)
        };
        let parts: Vec<_> = cause.map(str::to_owned).into_iter().chain(remedy).collect();
        Some(parts.join("; ")).filter(|text| !text.is_empty())
    }

    /// A frame that is quick to draw, and that keeps values as the shader wrote them.
    fn small_frame(&self, moment: &Moment) -> Option<Frame> {
        let Size { width, height } = self.size;
        let divisor = width.max(height).div_ceil(LONGEST_SIDE);
        let small = Self {
            size: Size::new(width.div_ceil(divisor), height.div_ceil(divisor)),
            ..self.clone()
        };
        let mut frame = small
            .frame(&Moment {
                region: None,
                ..*moment
            })
            .ok()?;
        frame
            .surfaces
            .iter_mut()
            .for_each(|surface| surface.format = Format::Rgba32Float);
        for draw in &mut frame.passes.last_mut()?.draws {
            draw.blend = Blend::REPLACE;
        }
        frame.passes.last_mut()?.clear = Some(UNTOUCHED);
        Some(frame)
    }
}

fn words<'a>(frame: &'a Frame, uniform: &Uniform) -> impl Iterator<Item = &'a u32> {
    let (start, count) = (uniform.offset as usize, uniform.words().len());
    let draws = frame.passes.iter().flat_map(|pass| &pass.draws);
    draws.flat_map(move |draw| &draw.uniforms[start..][..count])
}

fn is_zero(frame: &Frame, uniform: &Uniform) -> bool {
    words(frame, uniform).all(|&word| decode(word, uniform.shape.component) == 0.0)
}

/// A channel as a picture file would hold it.
fn byte(channel: f32) -> u8 {
    (channel * 255.0).round() as u8
}

fn varies<T: PartialEq>(mut values: impl Iterator<Item = T>) -> bool {
    values
        .next()
        .is_some_and(|first| values.any(|value| value != first))
}

fn written(pixels: &[[f32; 4]]) -> impl Iterator<Item = &[f32; 4]> {
    pixels.iter().filter(|pixel| **pixel != UNTOUCHED)
}

/// A NaN is stored as 0 too, but is a cause of its own.
fn is_clear(pixel: &[f32; 4]) -> bool {
    pixel[3] * 255.0 < 0.5
}

fn cause_in(pixels: &[[f32; 4]], shows_alpha: bool) -> Option<&'static str> {
    let colours = || written(pixels).flat_map(|pixel| &pixel[..3]);
    if colours().any(|channel| channel.is_nan()) {
        Some(
            "its colour is NaN, as from 0/0 or the root of a negative number, and NaN is stored as 0",
        )
    } else if !shows_alpha && varies(written(pixels).map(|pixel| byte(pixel[3]))) {
        Some("only alpha varies: see it with --alpha keep or --alpha over")
    } else if varies(written(pixels).map(|pixel| &pixel[..3]))
        && colours().any(|channel| !(0.0..=1.0).contains(channel))
    {
        Some("its colour varies, but only outside 0..1: an .exr file keeps such values")
    } else {
        None
    }
}

impl TestRenderer<'_> {
    fn draw(&mut self, frame: &Frame) -> Option<Vec<[f32; 4]>> {
        self.backend.render(frame, self.run).ok()?;
        match self.backend.read(Scene::SCREEN).ok()?.into_pixels() {
            Pixels::Float(pixels) => Some(pixels),
            Pixels::Bytes(_) => None,
        }
    }

    fn shows_something(&mut self, frame: &Frame) -> bool {
        let shows_alpha = self.shows_alpha;
        let channels = if shows_alpha { 4 } else { 3 };
        let seen = |pixel: &[f32; 4]| {
            let mut bytes = if *pixel == UNTOUCHED || shows_alpha && is_clear(pixel) {
                [0; 4]
            } else {
                pixel.map(byte)
            };
            bytes[channels..].fill(0);
            bytes
        };
        self.draw(frame)
            .is_some_and(|pixels| varies(pixels.iter().map(seen)))
    }

    /// Whether anything is drawn once the fragment stage is taken out.
    fn covers_anything(&mut self, frame: &Frame) -> Option<bool> {
        let mut frame = frame.clone();
        for draw in frame.passes.iter_mut().flat_map(|pass| &mut pass.draws) {
            draw.shader = Arc::new(Shader {
                fragment: Program::default(),
                ..Shader::clone(&draw.shader)
            });
        }
        Some(self.draw(&frame)?.iter().any(|pixel| *pixel != UNTOUCHED))
    }

    /// Names a uniform that shows more when it is not 0, or else those that are 0.
    fn blame(&mut self, frame: &Frame, zeros: &[&Uniform]) -> Option<String> {
        for uniform in zeros.iter().take(MOST_TRIED) {
            let value = if uniform.shape.component == shadewright_ir::Component::Float {
                0.5
            } else {
                1.0
            };
            let numbers = vec![value; uniform.shape.words() as usize];
            let mut frame = frame.clone();
            for draw in frame.passes.iter_mut().flat_map(|pass| &mut pass.draws) {
                draw.uniforms[uniform.offset as usize..][..numbers.len()]
                    .fill(encode(value.into(), uniform.shape.component));
            }
            if self.shows_something(&frame) {
                return Some(format!(
                    "`{}` is left at 0: try {}",
                    uniform.name,
                    set_option(uniform, &numbers)
                ));
            }
        }
        let names: Vec<_> = zeros
            .iter()
            .take(MOST_TRIED)
            .map(|uniform| format!("`{}`", uniform.name))
            .collect();
        let verb = if names.len() == 1 { "is" } else { "are" };
        (!names.is_empty()).then(|| format!("{} {verb} left at 0", names.join(", ")))
    }
}
