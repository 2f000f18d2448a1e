//! Other values for the inputs that were made up. A fault is the game's only if it survives them.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use shadewright_frame::{Draw, Image, Pixels, Size, Stream, TextureSource};
use shadewright_ir::Component;
use shadewright_scene::{DrawOrigin, Guessed};
use shadewright_source::{Diagnostic, Severity};

const PICTURE: Size = Size::new(32, 32);
const MOST_NAMED: usize = 6;

/// Which way every guess is moved.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spread {
    /// To fractions at which nothing special happens.
    Mild,
    /// To the hundreds, as of a size or a place in pixels.
    Large,
    /// To thousandths, as of a texel, and a picture that is almost black.
    Tiny,
}

impl Spread {
    pub const ALL: [Self; 3] = [Self::Mild, Self::Large, Self::Tiny];

    fn pick<T: Copy>(self, all: [T; 3]) -> T {
        all[self as usize]
    }

    /// Moves the guessed uniforms and attributes.
    pub fn move_numbers(self, draw: &mut Draw, origin: &DrawOrigin) {
        for &guess in &origin.guessed {
            match guess {
                Guessed::Value(at) | Guessed::Timer(at) => self.move_uniform(draw, origin, at),
                Guessed::Attribute(at) => {
                    let mesh = Arc::make_mut(&mut draw.mesh);
                    let mut random = fastrand::Rng::with_seed(3 * at as u64 + self as u64);
                    let values = (0..4 * mesh.vertex_count).map(|_| 0.1 + 0.8 * random.f32());
                    let (components, values) = (4, values.collect());
                    mesh.streams[at] = Stream::PerVertex { components, values };
                }
                _ => {}
            }
        }
    }

    fn move_uniform(self, draw: &mut Draw, origin: &DrawOrigin, index: usize) {
        let shader = &origin.compiled.shader;
        let uniform = &shader.uniforms[index];
        let words = &mut draw.uniforms[uniform.words()];
        let is_all = |number: f32| words.iter().all(|&word| word == number.to_bits());
        let base = match (is_all(0.0), is_all(1.0)) {
            (true, _) => Some(self.pick([0.3, 600.0, 0.002])),
            (_, true) => Some(self.pick([0.6, 700.0, 0.004])),
            _ => None,
        };
        for (word, place) in words.iter_mut().zip(uniform.offset..) {
            // They grow in the order declared, as the two ends of a range usually do.
            let along = place as f32 / shader.uniform_words as f32;
            let own = f32::from_bits(*word);
            *word = match (uniform.shape.component, base) {
                (Component::Bool, _) => self.pick([1, 1, 0]),
                (Component::Int | Component::Uint, _) => self.pick([*word + 1, *word + 3, 2]),
                // A matrix may place the geometry, which must stay in sight.
                _ if uniform.shape.columns > 1 => (own + 0.02 * along).to_bits(),
                (_, Some(base)) => (base * (1.0 + 0.6 * along)).to_bits(),
                (_, None) if own > 64.0 => (own / self.pick([40.0, 2.0, 400.0])).to_bits(),
                (_, None) => (own * self.pick([0.9, 2.0, 0.5]) + 0.05 * along).to_bits(),
            };
        }
    }

    /// Puts noise in the place of the guessed pictures.
    pub fn move_pictures(self, draw: &mut Draw, origin: &DrawOrigin) {
        static NOISE: LazyLock<[Arc<Image>; 3]> = LazyLock::new(|| Spread::ALL.map(Spread::noise));
        for guess in &origin.guessed {
            if let &Guessed::Picture(at) = guess {
                draw.textures[at].source = TextureSource::Image(NOISE[self as usize].clone());
            }
        }
    }

    fn noise(self) -> Arc<Image> {
        let mut random = fastrand::Rng::with_seed(self as u64);
        let (brightest, faintest) = (self.pick([255, 255, 3]), self.pick([255, 64, 255]));
        let pixel = |_| {
            let [red, green, blue] = [(); 3].map(|()| random.u8(..=brightest));
            [red, green, blue, random.u8(faintest..)]
        };
        let pixels = (0..PICTURE.area()).map(pixel).collect();
        Arc::new(Image::new(PICTURE, Pixels::Bytes(pixels)))
    }

    /// The scale and the offset for guessed varyings, which keep a UV inside its picture.
    pub fn of_varyings(self) -> [f32; 2] {
        self.pick([[0.8, 0.13], [-0.9, 0.95], [0.6, 0.3]])
    }
}

/// What the user calls an input that a [`Spread`] moves.
pub(crate) fn name(origin: &DrawOrigin, guess: Guessed) -> Option<String> {
    let (compiled, shader) = (&origin.compiled, &origin.compiled.shader);
    Some(match guess {
        Guessed::Value(at) | Guessed::Timer(at) => format!("`{}`", shader.uniforms[at].name),
        Guessed::Attribute(at) => format!("`{}`", shader.attributes[at].name),
        Guessed::Varying(at) => format!("`{}`", compiled.guessed_varyings[at].0),
        Guessed::Picture(at) if Some(at) == compiled.main_sampler => "the picture".into(),
        Guessed::Picture(at) => format!("`{}`", shader.samplers[at].name),
        Guessed::Clock(_) | Guessed::Mipmaps(_) => return None,
    })
}

/// A finding that holds for only some values of those inputs, as a note that names them.
pub(crate) fn doubted(mut finding: Diagnostic, names: &BTreeSet<String>) -> Diagnostic {
    let mut list = Vec::from_iter(names.iter().take(MOST_NAMED).cloned()).join(", ");
    if let more @ 1.. = names.len().saturating_sub(MOST_NAMED) {
        list += &format!(" and {more} more");
    }
    (finding.severity, finding.fix) = (Severity::Note, None);
    finding.hint(format!(
        "this depends on a guess at {list}: check again with your game's own, by --set, --image, --texture or --size"
    ))
}
