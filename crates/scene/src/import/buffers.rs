//! Shader files, with the extra passes that glslViewer, glslCanvas and GLSL Sandbox find in them.

use std::collections::BTreeSet;

use shadewright_engines::{Buffers, Engine, Stages};
use shadewright_frame::{Format, Size, SurfaceId};
use shadewright_glsl::identifiers;
use shadewright_source::{Code, Error, Files};

use crate::bare::{self, Given};
use crate::error::{fault, unplaced};
use crate::model::{Extent, Surface};
use crate::picture::Picture;
use crate::{Options, Scene};

const MOST_BUFFERS: usize = 32;

/// A pass that the same text gives when a macro is defined.
struct Buffer {
    define: String,
    sampler: String,
}

fn find_buffers(code: &str, names: Buffers) -> Vec<Buffer> {
    let mut found = BTreeSet::new();
    for (at, word) in identifiers(code) {
        for (kind, (prefix, _)) in names.kinds.iter().enumerate() {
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
        let (define, sampler) = names.kinds[kind];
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
    let passes = |names: Buffers| {
        let mut buffers = find_buffers(code, names);
        let is_chosen = |it: &Buffer| options.defines.iter().any(|(name, _)| *name == it.define);
        if buffers.iter().any(is_chosen) {
            buffers.clear();
        }
        let has_passes =
            !buffers.is_empty() || identifiers(code).any(|it| it.1 == names.last_frame);
        // Recognising takes longer, so it comes last.
        has_passes.then_some(())?;
        let engine = options.engine.or_else(|| Engine::recognise(stages).ok())?;
        (engine.conventions().buffers == Some(names)).then_some((engine, buffers, names.last_frame))
    };
    let mut known = Engine::all().filter_map(|it| it.conventions().buffers);
    let Some((engine, buffers, last_frame)) = known.find_map(passes) else {
        return bare::open(files, stages, options, &Given::default());
    };
    if buffers.len() > MOST_BUFFERS {
        let message = format!(
            "the shader has {} buffers, and the limit is {MOST_BUFFERS}",
            buffers.len()
        );
        return Err(unplaced(fault(Code::Limit, message)));
    }
    let samplers = [last_frame]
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
    if let Some((_, picture)) = given
        .pictures
        .iter_mut()
        .find(|(name, _)| name == last_frame)
    {
        picture.label = "the last frame".into();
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
