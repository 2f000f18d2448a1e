//! The texture functions against OpenGL's formulas in `f64`.

use std::sync::Arc;

use fastrand::Rng;
use shadewright_frame::{
    Direction, Filter, Image, Mipmaps, Pixels, Sampling, Size, Texture, TextureSource, Wrap,
};

use crate::rig::{Job, Rig};

const CASES: usize = 96;
/// A position between texels is rounded to 1/256, so each axis may be off by half of that.
const PER_AXIS: f64 = 1.0 / 512.0 + 1e-5;
const WRAPS: [Wrap; 3] = [Wrap::Clamp, Wrap::Repeat, Wrap::Mirror];

type Colour = [f64; 4];

/// Layers of random texels, and how they are read.
struct Model {
    layers: Vec<Image>,
    sampling: Sampling,
}

fn mix(a: Colour, b: Colour, part: f64) -> Colour {
    std::array::from_fn(|channel| a[channel] + (b[channel] - a[channel]) * part)
}

impl Model {
    fn new(
        [width, height, layers]: [u32; 3],
        is_float: bool,
        filter: Filter,
        wrap: Wrap,
        v: Direction,
    ) -> Self {
        let (mut rng, size) = (Rng::with_seed(2), Size::new(width, height));
        let layer = |_| {
            let bytes = (0..size.area()).map(|_| rng.u32(..).to_le_bytes());
            Image::new(
                size,
                if is_float {
                    Pixels::Float(
                        bytes
                            .map(|texel| texel.map(|byte| f32::from(byte) / 257.0))
                            .collect(),
                    )
                } else {
                    Pixels::Bytes(bytes.collect())
                },
            )
        };
        Self {
            layers: (0..layers).map(layer).collect(),
            sampling: Sampling { filter, wrap, v },
        }
    }

    fn texture(&self) -> Texture {
        let source = match &self.layers[..] {
            [only] => TextureSource::Image(Arc::new(only.clone())),
            layers => TextureSource::Layers(layers.into()),
        };
        Texture {
            mipmaps: Mipmaps::Averaged,
            source,
            sampling: self.sampling,
        }
    }

    /// A texel of a mipmap level, as the mean of those that it covers.
    fn texel(&self, [x, y]: [u32; 2], layer: u32, level: u32) -> Colour {
        if level > 0 {
            let finer = |dx, dy| self.texel([2 * x + dx, 2 * y + dy], layer, level - 1);
            return mix(
                mix(finer(0, 0), finer(1, 0), 0.5),
                mix(finer(0, 1), finer(1, 1), 0.5),
                0.5,
            );
        }
        let image = &self.layers[layer as usize];
        let row = if self.sampling.v == Direction::Up {
            image.size().height - 1 - y
        } else {
            y
        };
        image.colour(x, row).map(f64::from)
    }

    /// Filters along one axis of `extent` texels.
    fn along(&self, coordinate: f64, extent: u32, read: impl Fn(u32) -> Colour) -> Colour {
        let count = f64::from(extent);
        let read = |index: f64| {
            read(match self.sampling.wrap {
                Wrap::Clamp => index.clamp(0.0, count - 1.0),
                Wrap::Repeat => index.rem_euclid(count),
                Wrap::Mirror => index
                    .rem_euclid(2.0 * count)
                    .min((-1.0 - index).rem_euclid(2.0 * count)),
            } as u32)
        };
        if self.sampling.filter == Filter::Nearest {
            return read((coordinate * count).floor());
        }
        let place = coordinate * count - 0.5;
        mix(
            read(place.floor()),
            read(place.floor() + 1.0),
            place - place.floor(),
        )
    }

    fn flat(&self, s: f64, t: f64, layer: u32, level: u32) -> Colour {
        let Size { width, height } = self.layers[0].size();
        self.along(t, height >> level, |y| {
            self.along(s, width >> level, |x| self.texel([x, y], layer, level))
        })
    }

    fn between_levels(&self, s: f64, t: f64, level: f64) -> Colour {
        let level = level.clamp(0.0, self.layers[0].size().width.ilog2().into());
        mix(
            self.flat(s, t, 0, level.floor() as u32),
            self.flat(s, t, 0, level.ceil() as u32),
            level.fract(),
        )
    }

    /// Draws `call` once for each case `a`, whose numbers run from -2 to 2.
    #[track_caller]
    fn check(
        &self,
        rig: &mut Rig,
        sampler: &str,
        call: &str,
        bound: f64,
        exact: impl Fn(Colour) -> Colour,
    ) {
        let mut rng = Rng::with_seed(3);
        let cases: Vec<f32> = (0..4 * CASES).map(|_| rng.f32() * 4.0 - 2.0).collect();
        let given = self.draw(rig, sampler, call, &cases);
        for (case, given) in cases.chunks(4).zip(given) {
            let exact = exact(std::array::from_fn(|index| case[index].into()));
            let is_near = given
                .iter()
                .zip(exact)
                .all(|(&given, exact)| (f64::from(given) - exact).abs() <= bound);
            assert!(
                is_near,
                "{call} is {given:?}, not {exact:?}, for {case:?} and {:?}",
                self.sampling
            );
        }
    }

    /// Each case fills a 2x2 quad, so that `a` has no derivative.
    #[track_caller]
    fn draw(&self, rig: &mut Rig, sampler: &str, call: &str, cases: &[f32]) -> Vec<[f32; 4]> {
        let count = cases.len() / 4;
        let fragment = format!(
            "uniform vec4 cases[{count}]; uniform {sampler} image; out vec4 o;
            void main() {{ vec4 a = cases[int(gl_FragCoord.x) / 2]; vec2 inner = vec2(ivec2(gl_FragCoord.xy) & 1); o = {call}; }}"
        );
        let uniforms: Vec<_> = cases.iter().map(|number| number.to_bits()).collect();
        let job = Job {
            fragment: &fragment,
            uniforms: &uniforms,
            textures: &[self.texture()],
            size: Size::new(2 * count as u32, 2),
        };
        let firsts = rig.run_in_quads(&job).into_iter().step_by(2).take(count);
        firsts.map(|pixel| pixel.map(f32::from_bits)).collect()
    }
}

#[test]
fn pictures_under_each_filter_and_wrap() {
    let mut rig = Rig::new();
    for (filter, bound) in [(Filter::Nearest, 1e-7), (Filter::Linear, 2.0 * PER_AXIS)] {
        for wrap in WRAPS {
            for (extent, is_float, v) in [
                ([70, 5, 1], false, Direction::Down),
                ([16, 8, 1], false, Direction::Up),
                ([3, 1, 1], true, Direction::Up),
            ] {
                let model = Model::new(extent, is_float, filter, wrap, v);
                let [width, height, _] = extent.map(f64::from);
                let mut check = |call, exact: &dyn Fn(Colour) -> [f64; 2]| {
                    model.check(&mut rig, "sampler2D", call, bound, |a| {
                        model.flat(exact(a)[0], exact(a)[1], 0, 0)
                    });
                };
                check("texture(image, a.xy)", &|[s, t, ..]| [s, t]);
                // Reads that lie close together, which a back end may load in another way.
                check("texture(image, a.xy / 16.0)", &|[s, t, ..]| {
                    [s / 16.0, t / 16.0]
                });
                check(
                    "textureProj(image, vec3(a.xy, a.z + 3.0))",
                    &|[s, t, q, _]| [s / (q + 3.0), t / (q + 3.0)],
                );
                check("textureOffset(image, a.xy, ivec2(-3, 2))", &|[s, t, ..]| {
                    [s - 3.0 / width, t + 2.0 / height]
                });
            }
        }
    }
}

#[test]
fn texels_by_number() {
    let mut rig = Rig::new();
    let model = Model::new(
        [8, 4, 1],
        false,
        Filter::Mipmap,
        Wrap::Repeat,
        Direction::Up,
    );
    model.check(
        &mut rig,
        "sampler2D",
        "texelFetch(image, ivec2(a.xy * 5.0), 0)",
        1e-7,
        |[x, y, ..]| match [x, y].map(|number| u32::try_from((number * 5.0) as i32)) {
            [Ok(x @ ..8), Ok(y @ ..4)] => model.texel([x, y], 0, 0),
            _ => [0.0; 4],
        },
    );
    model.check(
        &mut rig,
        "sampler2D",
        "vec4(textureSize(image, 0), textureSize(image, int(a.x + 2.0)))",
        0.0,
        |[x, ..]| {
            let [width, height] =
                [8, 4].map(|side: u32| f64::from((side >> (x + 2.0) as u32).max(1)));
            [8.0, 4.0, width, height]
        },
    );
}

#[test]
fn mipmap_levels() {
    let mut rig = Rig::new();
    for wrap in WRAPS {
        let model = Model::new([8, 8, 1], true, Filter::Mipmap, wrap, Direction::Down);
        let mut check = |call, level: fn(f64, f64) -> f64| {
            model.check(
                &mut rig,
                "sampler2D",
                call,
                2.0 * PER_AXIS,
                |[s, t, x, y]| model.between_levels(s, t, level(x, y)),
            );
        };
        check("textureLod(image, a.xy, a.z + 1.5)", |x, _| x + 1.5);
        check(
            "textureGrad(image, a.xy, a.zw / 4.0, vec2(0.2, 0))",
            |x, y| (2.0 * x.hypot(y)).max(1.6).log2(),
        );
        check("texture(image, a.xy + inner * a.zw / 4.0)", |x, y| {
            (2.0 * x.abs().max(y.abs())).log2()
        });
        check("texture(image, a.xy + inner / 4.0, a.z)", |x, _| 1.0 + x);
    }
}

#[test]
fn stacks_of_pictures() {
    let mut rig = Rig::new();
    for (filter, wrap) in [Filter::Nearest, Filter::Linear]
        .into_iter()
        .flat_map(|filter| WRAPS.map(|wrap| (filter, wrap)))
    {
        let model = Model::new([5, 4, 3], false, filter, wrap, Direction::Down);
        model.check(
            &mut rig,
            "sampler3D",
            "texture(image, a.xyz)",
            3.0 * PER_AXIS,
            |[s, t, r, _]| model.along(r, 3, |layer| model.flat(s, t, layer, 0)),
        );
        model.check(
            &mut rig,
            "sampler2DArray",
            "texture(image, a.xyz + vec3(0, 0, 1))",
            2.0 * PER_AXIS,
            |[s, t, r, _]| model.flat(s, t, (r + 1.0).round().clamp(0.0, 2.0) as u32, 0),
        );
    }
}

#[test]
fn cube_faces() {
    let model = Model::new(
        [4, 4, 6],
        false,
        Filter::Nearest,
        Wrap::Clamp,
        Direction::Down,
    );
    model.check(
        &mut Rig::new(),
        "samplerCube",
        "texture(image, a.xyz)",
        1e-7,
        |[x, y, z, _]| {
            let faces = [
                [x, -z, -y],
                [-x, z, -y],
                [y, x, z],
                [-y, x, -z],
                [z, x, -y],
                [-z, -x, -y],
            ];
            let (face, [major, s, t]) = (0..)
                .zip(faces)
                .max_by(|a, b| a.1[0].total_cmp(&b.1[0]))
                .unwrap();
            model.flat((s / major + 1.0) / 2.0, (t / major + 1.0) / 2.0, face, 0)
        },
    );
}

/// Every texel lies in 0..1, so a read from outside the texture would be likely to show.
#[test]
fn wild_coordinates_stay_inside_the_texture() {
    const WILD: [f32; 10] = [
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        3e38,
        -3e9,
        1e-45,
        -1e-9,
        -0.0,
        1.0,
        0.4,
    ];
    let (mut rig, mut rng) = (Rig::new(), Rng::with_seed(4));
    let cases: Vec<_> = (0..4 * CASES)
        .map(|_| WILD[rng.usize(..WILD.len())])
        .collect();
    let shapes = [
        ("sampler2D", "xy", [7, 3, 1]),
        ("sampler3D", "xyz", [3, 1, 5]),
        ("sampler2DArray", "xyz", [2, 5, 3]),
        ("samplerCube", "xyz", [3, 3, 6]),
    ];
    for (index, filter) in [Filter::Nearest, Filter::Linear, Filter::Mipmap]
        .into_iter()
        .enumerate()
    {
        for (wrap, (sampler, axes, extent)) in WRAPS
            .into_iter()
            .flat_map(|wrap| shapes.map(|shape| (wrap, shape)))
        {
            let model = Model::new(
                extent,
                (index + wrap as usize).is_multiple_of(2),
                filter,
                wrap,
                Direction::Up,
            );
            let fetch = match sampler {
                "samplerCube" => "0.0".to_owned(),
                _ => format!("texelFetch(image, ivec4(a).{axes}, int(a.w))"),
            };
            let call = format!(
                "(textureLod(image, a.{axes}, a.w) + texture(image, a.{axes} + inner.x * a.w) + {fetch}) / 3.0"
            );
            let drawn = model.draw(&mut rig, sampler, &call, &cases);
            assert!(
                drawn
                    .as_flattened()
                    .iter()
                    .all(|channel| (0.0..=1.0).contains(channel)),
                "{sampler}, {:?}",
                model.sampling
            );
        }
    }
}
