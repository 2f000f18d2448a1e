//! Shadertoy's shaders: exports, folders of tabs, and files for the extension of VS Code.

mod channels;
mod directives;
mod export;
mod files;
mod media;
mod tabs;

use std::path::PathBuf;

use shadewright_engines::Stages;
use shadewright_frame::{Format, Size};
use shadewright_glsl::identifiers;
use shadewright_source::Files;

pub(super) use self::export::READER;
pub(crate) use self::tabs::{Tab, Tabs};
use super::engine;
use crate::passes::{Channel, Feed, Pass, Passes};
use crate::{Content, Kind, Material, Project};

const CUBE_SIDE: u32 = 1024;
const MOST_PASSES: usize = 16;

/// Draws a cube's faces one below another.
const CUBE_MAIN: &str = "
void mainImage(out vec4 sw_colour, in vec2 sw_place) {
    float sw_row = 6.0 * iResolution.y - sw_place.y;
    int sw_face = int(sw_row / iResolution.y);
    vec2 sw_texel = vec2(sw_place.x, mod(sw_row, iResolution.y));
    vec2 sw_at = 2.0 * sw_texel / iResolution.xy - 1.0;
    float sw_side = sw_face % 2 == 0 ? 1.0 : -1.0;
    vec3 sw_ray = sw_face < 2 ? vec3(sw_side, -sw_at.y, -sw_side * sw_at.x)
        : sw_face < 4 ? vec3(sw_at.x, sw_side, sw_side * sw_at.y)
        : vec3(sw_side * sw_at.x, -sw_at.y, sw_side);
    mainCubemap(sw_colour, sw_texel, vec3(0.0), normalize(sw_ray));
}
";

/// Makes passes of a shader's file, if it is a tab or has directives.
pub(crate) fn complete(project: &Project, files: &dyn Files, material: &mut Material) {
    let path = &material.address.file;
    let Some(text) = material
        .shader()
        .filter(|_| !Kind::of(path).is_host())
        .and_then(|it| it.stages.fragment.as_ref())
    else {
        return;
    };
    let listing = project.listing(files, path.parent().unwrap_or(path));
    let is_pass = ["mainImage", "mainCubemap"]
        .iter()
        .any(|it| text.code().contains(it));
    let tabs = is_pass.then(|| listing.tabs.with(files, path)).flatten();
    let may_have_directives = ["#iC", "#iU", "#iK", "#iV", "#iF"]
        .iter()
        .any(|it| text.code().contains(it));
    if (is_pass || may_have_directives)
        && let Some(read) = files::passes(files, text, &tabs.unwrap_or_default()).transpose()
    {
        material.content = read.map_or_else(Content::Unreadable, Content::Passes);
    }
}

/// The file that a shader's `#iVertex` names.
pub(crate) fn vertex_stage(files: &dyn Files, stages: &Stages) -> Option<PathBuf> {
    let text = stages.fragment.as_ref();
    let text = text.filter(|it| it.code().contains("#iVertex"))?;
    let (name, place) = directives::Directives::read(files, text.clone()).vertex?;
    Some(directives::locate(files, &place, &name))
}

fn passes(all: Vec<Pass>) -> Passes {
    Passes {
        engine: engine(READER.engine),
        all,
        is_export: false,
        left_out: None,
        unhonoured: Vec::new(),
    }
}

fn pass(tab: Tab, title: String, stages: Stages, channels: Vec<Channel>) -> Pass {
    let (is_cube, side) = (tab == Tab::Cube, CUBE_SIDE as f32);
    let discards = stages
        .texts()
        .any(|it| identifiers(it.code()).any(|it| it.1 == "discard"));
    Pass {
        title,
        size: is_cube.then_some(Size::new(CUBE_SIDE, CUBE_SIDE * 6)),
        format: if is_cube {
            Format::Rgba16Float
        } else {
            Format::Rgba32Float
        },
        // The site never clears a buffer, which only shows where its shader discards.
        keeps_last_frame: tab != Tab::Image && discards,
        uniforms: Vec::from_iter(is_cube.then(|| ("iResolution", [side, side, 1.0].into()))),
        settings: Vec::new(),
        sliders: Vec::new(),
        stages,
        channels,
    }
}

impl Channel {
    /// As the site reads a picture at first.
    fn of(sampler: &'static str, feed: Feed) -> Self {
        Self {
            sampler,
            feed,
            sampling: engine(READER.engine).conventions().image_sampling,
            dimension: None,
            is_guessed: false,
        }
    }
}
