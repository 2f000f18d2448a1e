//! Shader files, with the extra passes that glslViewer, glslCanvas and GLSL Sandbox find in them.

use std::collections::BTreeSet;

use shadewright_engines::{Engine, Stages};
use shadewright_frame::{Format, Size, SurfaceId};
use shadewright_glsl::identifiers;
use shadewright_source::{Code, Error, Files};

use crate::bare::{self, Given};
use crate::error::{fault, unplaced};
use crate::model::{Extent, Surface};
use crate::picture::Picture;
use crate::{Options, Scene};

/// The start of the macro that selects a pass, and of the sampler that reads it. They run in this order.
const KINDS: [(&str, &str); 2] = [
    ("BUFFER_", "u_buffer"),
    ("DOUBLE_BUFFER_", "u_doubleBuffer"),
];
/// GLSL Sandbox's sampler for the last frame.
const BACKBUFFER: &str = "backbuffer";
const MOST_BUFFERS: usize = 32;

/// A pass that the same text gives when a macro is defined.
struct Buffer {
    define: String,
    sampler: String,
}

fn find_buffers(code: &str) -> Vec<Buffer> {
    let mut found = BTreeSet::new();
    for (at, word) in identifiers(code) {
        for (kind, (prefix, _)) in KINDS.iter().enumerate() {
            let Some(number) = word
                .strip_prefix(prefix)
                .and_then(|number| number.parse::<u32>().ok())
            else {
                continue;
            };
            let line = code[..at].rsplit(['\n', '\r']).next().unwrap_or_default();
            let directive = line
                .trim_start()
                .strip_prefix('#')
                .unwrap_or_default()
                .trim_start();
            if directive.starts_with("if") || directive.starts_with("elif") {
                found.insert((kind, number));
            }
        }
    }
    let buffer = |(kind, number): (usize, u32)| {
        let (define, sampler) = KINDS[kind];
        Buffer {
            define: format!("{define}{number}"),
            sampler: format!("{sampler}{number}"),
        }
    };
    found.into_iter().map(buffer).collect()
}

/// The size in the comment after a buffer's sampler: `512x512`, or a fraction of the picture.
fn extent(code: &str, sampler: &str, picture: Size) -> Option<Extent> {
    let (at, _) = identifiers(code).find(|&(_, word)| word == sampler)?;
    let rest = code[at + sampler.len()..].lines().next()?;
    let comment = rest
        .trim_start()
        .strip_prefix(';')?
        .trim_start()
        .strip_prefix("//")?
        .trim();
    let size = match comment.split_once('x') {
        Some((width, height)) => [width.parse().ok()?, height.parse().ok()?],
        None => {
            let scale: f64 = comment.parse().ok()?;
            [picture.width, picture.height].map(|side| f64::from(side) * scale)
        }
    };
    Some(Extent::Given(size.into()))
}

/// A bare shader, after any buffers that it has.
pub(crate) fn open(files: &dyn Files, stages: &Stages, options: &Options) -> Result<Scene, Error> {
    let code = stages
        .fragment
        .as_ref()
        .map_or("", |fragment| fragment.code());
    let mut buffers = find_buffers(code);
    if buffers.iter().any(|buffer| {
        options
            .defines
            .iter()
            .any(|(name, _)| *name == buffer.define)
    }) {
        buffers.clear();
    }
    let has_passes = !buffers.is_empty() || identifiers(code).any(|(_, word)| word == BACKBUFFER);
    let engine = has_passes
        .then(|| options.engine.or_else(|| Engine::recognise(stages).ok()))
        .flatten();
    let Some(engine) = engine.filter(|engine| engine.name() == "glsl") else {
        return bare::open(files, stages, options, &Given::default());
    };
    if buffers.len() > MOST_BUFFERS {
        let message = format!(
            "the shader has {} buffers, and the limit is {MOST_BUFFERS}",
            buffers.len()
        );
        return Err(unplaced(fault(Code::Limit, message)));
    }
    let samplers = [BACKBUFFER]
        .into_iter()
        .chain(buffers.iter().map(|buffer| buffer.sampler.as_str()));
    let sampling = engine.conventions().surface_sampling;
    let pictures = samplers
        .zip((0..).map(SurfaceId))
        .filter(|(name, _)| options.textures.iter().all(|(given, _)| given != name))
        .map(|(name, surface)| {
            (
                name.to_owned(),
                Picture::of_surface(surface, name, sampling),
            )
        });
    let mut given = Given {
        pictures: pictures.collect(),
        ..Given::default()
    };
    if let Some((_, last_frame)) = given
        .pictures
        .iter_mut()
        .find(|(name, _)| name == BACKBUFFER)
    {
        last_frame.label = "the last frame".into();
    }
    let mut scene = bare::open(files, stages, options, &given)?;
    for Buffer { define, sampler } in buffers {
        let mut options = Options {
            mesh: None,
            vertex: None,
            size: Some(scene.size),
            ..options.clone()
        };
        options.defines.push((define, "1".into()));
        let flat = Stages {
            vertex: None,
            ..stages.clone()
        };
        let size = extent(code, &sampler, scene.size).unwrap_or(Extent::Picture);
        let target = scene.add_surface(Surface {
            name: sampler,
            size,
            format: Format::Rgba32Float,
        });
        scene.adopt(bare::open(files, &flat, &options, &given)?, target);
    }
    Ok(scene)
}
