//! The scene file that draws a port as its source was drawn.

mod draws;
mod numbers;

use std::fmt::Write;

use shadewright_engines::Engine;
use shadewright_frame::Format;
use shadewright_glsl::tree::Scalar;
use shadewright_scene::blueprint::{Blueprint, Figure, Part};
use shadewright_scene::{Alpha, Origin};

pub(crate) use self::draws::blend_name;
pub(crate) use self::numbers::number;
use self::numbers::{colour, control, elements, formula, key, quoted, table};
use crate::bundle::Folder;
use crate::job::{Care, constant, is_all};
use crate::shader::Ported;
use shadewright_rewrite::Result;

/// Keys with their values, as they are spelled.
type Entries = Vec<(String, String)>;

struct Writer<'a> {
    blueprint: &'a Blueprint,
    shaders: &'a [Ported],
    engine: Engine,
    care: Care,
    folder: &'a mut Folder,
    /// The first picture that is drawn, which `--image` replaces.
    main: Option<String>,
    cameras: Vec<Entries>,
}

fn entries<const N: usize>(all: [(&str, Option<String>); N]) -> Entries {
    all.into_iter()
        .filter_map(|(name, value)| Some((name.into(), value?)))
        .collect()
}

fn section(text: &mut String, heading: &str, entries: &Entries) {
    *text += heading;
    for (name, value) in entries {
        _ = writeln!(text, "{} = {value}", key(name));
    }
}

/// Where the pointer is until it is moved. The engines that have one start it at the bottom left.
pub(crate) fn resting_mouse(blueprint: &Blueprint) -> Option<Vec<Part>> {
    let draws = blueprint.surfaces.iter().flat_map(|surface| &surface.draws);
    let mut settings = draws.flat_map(|draw| &draw.settings);
    let starts_at_zero = settings.any(|setting| {
        setting.origin == Origin::Engine
            && setting.formula[0] == Part::Glsl("mouse.x".into(), 1)
            && setting.numbers[0] == 0.0
    });
    let corner = || vec![Part::Number(0.0), Part::Glsl("size.y".into(), 1)];
    blueprint
        .mouse
        .clone()
        .or_else(|| starts_at_zero.then(corner))
}

pub(crate) fn write(
    blueprint: &Blueprint,
    shaders: &[Ported],
    engine: Engine,
    care: Care,
    folder: &mut Folder,
) -> Result<String> {
    let mut writer = Writer {
        blueprint,
        shaders,
        engine,
        care,
        folder,
        main: None,
        cameras: Vec::new(),
    };
    let mut draws = String::new();
    for surface in &blueprint.surfaces {
        for draw in &surface.draws {
            let comment: String = draw
                .comment
                .iter()
                .map(|line| format!("# {line}\n"))
                .collect();
            let (keys, set) = writer.draw(surface, draw)?;
            section(&mut draws, &format!("\n{comment}[[draw]]\n"), &keys);
            match table(&set) {
                _ if set.is_empty() => {}
                inline if inline.len() < 90 => _ = writeln!(draws, "set = {inline}"),
                _ => section(&mut draws, "\n[draw.set]\n", &set),
            }
        }
    }
    Ok(writer.head() + &writer.tables() + &draws)
}

impl Writer<'_> {
    fn head(&self) -> String {
        let blueprint = self.blueprint;
        let screen = blueprint
            .surfaces
            .iter()
            .find(|surface| surface.name.is_none());
        let clear = screen.map(|screen| screen.clear.as_ref().map_or("false".into(), colour));
        let alpha = match blueprint.alpha {
            Alpha::Opaque => None,
            Alpha::Keep => Some(quoted("keep")),
            Alpha::Over => Some(quoted("over")),
        };
        let keys = entries([
            ("format", Some("1".into())),
            ("about", blueprint.about.as_deref().map(quoted)),
            ("engine", Some(quoted(&self.engine.to_string()))),
            (
                "size",
                Some(format!(
                    "[{}, {}]",
                    blueprint.size.width, blueprint.size.height
                )),
            ),
            (
                "duration",
                blueprint.duration.map(|seconds| number(seconds.into())),
            ),
            ("alpha", alpha),
            ("clear", clear.filter(|clear| *clear != quoted("#000000"))),
            (
                "mouse",
                resting_mouse(blueprint).map(|mouse| formula(&mouse)),
            ),
            ("functions", blueprint.functions.as_deref().map(quoted)),
        ]);
        let mut text = String::new();
        section(&mut text, "", &keys);
        text
    }

    fn tables(&self) -> String {
        let blueprint = self.blueprint;
        let mut text = String::new();
        let controls = blueprint
            .controls
            .iter()
            .map(|it| (it.name.clone(), control(it)));
        let values = blueprint.values.iter().map(|value| {
            let spelled = match (constant(&value.formula).as_deref(), value.length) {
                (Some([only]), None) if value.shape.scalar == Scalar::Bool => {
                    (*only != 0.0).to_string()
                }
                (_, Some(_)) if value.formula.len() > 1 => {
                    elements(&value.formula, value.shape.components())
                }
                _ => formula(&value.formula),
            };
            (value.name.clone(), spelled)
        });
        let lists = [
            ("controls", controls.collect()),
            ("values", values.collect()),
            ("images", entries([("main", self.main.clone())])),
        ];
        for (name, all) in lists.iter().filter(|(_, all)| !all.is_empty()) {
            section(&mut text, &format!("\n[{name}]\n"), all);
        }
        for (at, camera) in self.cameras.iter().enumerate() {
            section(
                &mut text,
                &format!("\n[cameras.{}]\n", draws::camera_name(at)),
                camera,
            );
        }
        let mut all = blueprint.surfaces.iter().flat_map(|surface| &surface.draws);
        let has_meshes = all.any(|draw| matches!(draw.figure, Figure::Solid(_)));
        for light in blueprint.lights.iter().filter(|_| has_meshes) {
            let mut keys = entries([(light.kind, Some(colour(&light.colour)))]);
            keys.extend(
                light
                    .keys
                    .iter()
                    .map(|(name, value)| ((*name).into(), formula(value))),
            );
            section(&mut text, "\n[[light]]\n", &keys);
        }
        for (name, surface) in blueprint
            .surfaces
            .iter()
            .filter_map(|it| Some((it.name.as_ref()?, it)))
        {
            let format = match surface.format {
                Format::Rgba8 => None,
                Format::Rgba16 | Format::Rgba16Float => Some(quoted("rgba16f")),
                Format::Rgba32Float => Some(quoted("rgba32f")),
            };
            let clear = surface.clear.as_ref().map_or(Some("false".into()), |it| {
                (!is_all(it, 0.0)).then(|| colour(it))
            });
            let keys = entries([
                ("size", surface.size.as_deref().map(formula)),
                ("format", format),
                ("clear", clear),
            ]);
            section(&mut text, &format!("\n[surfaces.{}]\n", key(name)), &keys);
        }
        for shader in self.shaders {
            let defines: Entries = shader
                .defines
                .iter()
                .map(|&name| (name.into(), "1".into()))
                .collect();
            let keys = entries([
                ("file", Some(quoted(&shader.fragment))),
                ("vertex", shader.vertex.as_deref().map(quoted)),
                ("defines", (!defines.is_empty()).then(|| table(&defines))),
            ]);
            section(&mut text, &format!("\n[shaders.{}]\n", shader.name), &keys);
        }
        text
    }
}
