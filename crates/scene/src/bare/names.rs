//! What names suggest: every table that a bare shader's inputs are guessed from.

use std::ops::RangeInclusive;

use shadewright_engines::{Role, Transform};
use shadewright_ir::{Dimension, Sampler, Shape};

use super::guess::Guess::{self, *};
use super::pictures::Sample;

/// The first row that has a uniform's number of components, and a word of its name, decides.
#[rustfmt::skip]
const UNIFORMS: &[(RangeInclusive<u32>, &str, Guess)] = &[
    (16..=16, "mvp wvp modelviewprojection worldviewprojection modelviewproj", Camera(Transform::ModelViewProjection)),
    (16..=16, "vp viewprojection viewproj transformproj", Camera(Transform::ViewProjection)),
    (16..=16, "projection proj", Camera(Transform::Projection)),
    (16..=16, "mv modelview worldview", Camera(Transform::ModelView)),
    (16..=16, "view", Camera(Transform::View)),
    (16..=16, "model world geo", Camera(Transform::Model)),
    (1..=1, "*threshold *thresh *cutoff alphatest alpharef", Fixed(&[0.5])),
    (2..=2, "minmax range =level =levels", Fixed(&[0.0, 1.0])),
    (1..=1, "start end duration offset fogintensity", Zero),
    (1..=1, "=dt =delta deltatime timedelta", Delta),
    (1..=1, "pixelw pixelwidth texelw texelwidth texelx", Texel(Some(0))),
    (1..=1, "pixelh pixelheight texelh texelheight texely", Texel(Some(1))),
    (1..=1, "texturewidth texwidth imagewidth spritewidth", ImageSize(Some(0))),
    (1..=1, "textureheight texheight imageheight spriteheight", ImageSize(Some(1))),
    (1..=1, "=width =w screenwidth canvaswidth windowwidth viewwidth resolutionx", Size(Some(0))),
    (1..=1, "=height =h screenheight canvasheight windowheight viewheight resolutiony", Size(Some(1))),
    (1..=1, "aspect", Aspect),
    (1..=1, "=mx mousex", Pointer(Some(0))),
    (1..=1, "=my mousey", Pointer(Some(1))),
    (2..=2, "=px texel pixelsize texoffset invres invresolution invsize invtexsize rcpframe", Texel(None)),
    (2..=2, "texturesize texsize imagesize imgsize spritesize inputsize textureresolution \
             imagedetails imgdetails", ImageSize(None)),
    (2..=3, "=size =screen resolution res screensize viewport canvassize windowsize outputsize \
             dimensions =dimension =dim =dims", Size(None)),
    (2..=4, "mouse pointer cursor", Pointer(None)),
    (4..=4, "viewport", Bounds),
    (4..=4, "texturedetails", ImageBounds),
    (4..=4, "uv uvs rect region transform", Fixed(&[0.0, 0.0, 1.0, 1.0])),
    (3..=4, "id", Fixed(&[1.0, 0.5, 0.1, 1.0])),
    (3..=4, "palette colors colours ramp", Palette),
    (3..=4, "*color *colour col tint rgb rgba albedo diffuse ambient", One),
    (1..=4, "*scale *zoom *factor *multiplier *mult mul ratio *size *radius *strength *intensity intense \
             *brightness *exposure *contrast *saturation gamma *alpha *opacity power *speed *frequency freq \
             *density *thickness sigma gain boost factors tiling amplitude", One),
    (1..=1, "count rate", One),
    (1..=1, "octaves =iteration", Fixed(&[4.0])),
    (1..=1, "samples taps levels bands segments", Fixed(&[8.0])),
    (1..=1, "steps iterations iters", Fixed(&[32.0])),
    (1..=2, "=pixels cells tiles columns rows", Fixed(&[32.0, 32.0])),
    (1..=1, "=near znear cameranear nearplane nearclip", Fixed(&[0.1])),
    (1..=1, "far zfar maxdistance maxdist", Fixed(&[100.0])),
    (1..=1, "=t time timer seconds clock elapsed", Time),
    (1..=1, "frame", Frame),
    (3..=3, "camerapos cameraposition campos viewpos eyepos =camera =eye", Eye),
    (3..=3, "light sun", Fixed(&[0.48, 0.6, 0.64])),
    (3..=3, "=right", Fixed(&[1.0, 0.0, 0.0])),
    (3..=3, "=up", Fixed(&[0.0, 1.0, 0.0])),
    (3..=3, "=normal", Fixed(&[0.0, 0.0, 1.0])),
    (2..=2, "dir direction vector", Fixed(&[1.0, 0.0])),
    (2..=2, "center centre", Fixed(&[0.5, 0.5])),
];

/// For attributes and varyings alike.
#[rustfmt::skip]
const ROLES: &[(RangeInclusive<u32>, &str, Role)] = &[
    (3..=4, "normal norm nor", Role::Normal),
    (3..=4, "tangent", Role::Tangent),
    (2..=4, "uv uvs texcoord texcoords texturecoord st tc", Role::Uv),
    (3..=4, "color colour col tint", Role::Colour),
    (2..=4, "position pos vertex vert", Role::Position),
    (2..=4, "coord coords tex", Role::Uv),
    (1..=4, "scale size alpha opacity", Role::One),
];

const SAMPLERS: &[(&str, Sample)] = &[
    ("normal normals bump", Sample::Normals),
    (
        "noise noisetex noisemap random rand perlin dissolve displacement distortion channel position",
        Sample::Noise,
    ),
    (
        "screen scene background bg viewport buffer canvas prepass",
        Sample::Picture,
    ),
];

/// Samplers whose texels are no picture, with the stand-in of that kind.
const KINDS: &[(Dimension, &str, &str)] = &[
    (Dimension::D2, "depth depths zbuffer", "depth"),
    (Dimension::D2, "lightmap lightsurface lightbuffer", "lights"),
    (Dimension::D2, "emissive subsurface", "black"),
    (Dimension::D3, "lut lookup grade grading", "grade-3d"),
];

/// What a sampler beside the main one may hold.
const EXTRAS: &[(&str, &str)] = &[
    ("mask", "mask"),
    ("gradient ramp palette", "ramp"),
    ("blur blurred bloom", "blurred"),
];

/// Switches without which a shader would not show what it is for.
const SWITCHES_ON: &str = "=active =isactive =enable =enabled =isenabled glow outline";

const DISTANCE_FIELDS: &str = "sdf msdf mtsdf distancefield pxrange";

/// A name as its lower-case words: `u_vScreenSize2` is `screen` and `size`.
pub(crate) struct Name(Vec<String>);

impl Name {
    pub fn of(name: &str) -> Self {
        let mut words: Vec<String> = Vec::new();
        let bytes = name.as_bytes();
        for (at, letter) in bytes
            .iter()
            .enumerate()
            .filter(|(_, byte)| byte.is_ascii_alphabetic())
        {
            let before = bytes[..at].last().filter(|byte| byte.is_ascii_alphabetic());
            let lower_follows = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            let begins = before.is_none_or(|before| {
                letter.is_ascii_uppercase() && (before.is_ascii_lowercase() || lower_follows)
            });
            let letter = char::from(letter.to_ascii_lowercase());
            match words.last_mut() {
                Some(word) if !begins => word.push(letter),
                _ => words.push(letter.into()),
            }
        }
        // Single letters in front say where a value comes from, or its type.
        let prefixes = words
            .iter()
            .take(words.len().saturating_sub(1))
            .take_while(|word| word.len() == 1)
            .count();
        Self(words.split_off(prefixes))
    }

    /// Whether one of the keywords is a run of its words, or with `=` in front, all of them. With
    /// `*` in front it may also end a word, as `speed` ends `starspeed`.
    pub fn has(&self, keywords: &str) -> bool {
        let spelled_from = |start: usize, keyword: &str| {
            let rests = self.0[start..].iter().scan(keyword, |rest, word| {
                *rest = rest.strip_prefix(word.as_str())?;
                Some(*rest)
            });
            rests.last().is_some_and(str::is_empty)
        };
        keywords
            .split_whitespace()
            .any(|keyword| match keyword.split_at(1) {
                ("=", whole) => self.0.concat() == whole,
                ("*", ending) => self.0.iter().any(|word| word.ends_with(ending)),
                _ => (0..self.0.len()).any(|start| spelled_from(start, keyword)),
            })
    }

    fn look_up<T: Copy>(
        &self,
        table: &[(RangeInclusive<u32>, &str, T)],
        shape: Shape,
    ) -> Option<T> {
        let row = table
            .iter()
            .find(|(sizes, keywords, _)| sizes.contains(&shape.words()) && self.has(keywords));
        row.map(|row| row.2)
    }
}

pub(super) fn uniform_guess(name: &str, shape: Shape) -> Guess {
    let name = Name::of(name);
    match name.look_up(UNIFORMS, shape) {
        Some(camera @ Camera(_)) if !name.has("inverse inv shadow light") => camera,
        _ if shape.columns > 1 => Identity,
        guess => guess.unwrap_or(Zero),
    }
}

pub(super) fn attribute_role(name: &str, shape: Shape) -> Option<Role> {
    Name::of(name).look_up(ROLES, shape)
}

pub(super) fn varying_role(name: &str, shape: Shape) -> Role {
    attribute_role(name, shape).unwrap_or(match shape.rows {
        2 => Role::Uv,
        3 => Role::Position,
        _ => Role::One,
    })
}

pub(super) fn stand_in_for(sampler: &Sampler) -> Option<&'static str> {
    let name = Name::of(&sampler.name);
    let mut kinds = KINDS.iter().filter(|it| it.0 == sampler.dimension);
    kinds.find(|it| name.has(it.1)).map(|it| it.2)
}

pub(super) fn extra_for(sampler: &str) -> Option<&'static str> {
    let name = Name::of(sampler);
    EXTRAS.iter().find(|it| name.has(it.0)).map(|it| it.1)
}

pub(super) fn is_switched_on(uniform: &str) -> bool {
    Name::of(uniform).has(SWITCHES_ON)
}

pub(super) fn tells_of_distance_field(name: &str) -> bool {
    Name::of(name).has(DISTANCE_FIELDS)
}

pub(super) fn sample_for(sampler: &str) -> Sample {
    let name = Name::of(sampler);
    SAMPLERS
        .iter()
        .find(|(keywords, _)| name.has(keywords))
        .map_or(Sample::Pattern, |row| row.1)
}
