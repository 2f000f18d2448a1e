//! Writing a scene file, with the pictures and meshes that it names.

mod draws;
mod folder;
mod pages;
mod toml;
mod view;

use shadewright_engines::Engine;
use shadewright_frame::Format;
use shadewright_ir::Component;
use shadewright_source::Error;

pub use self::draws::ShaderFiles;
use self::draws::Writer;
pub use self::folder::{File, Folder, free_name, identifier};
pub use self::toml::number;
use self::toml::{Table, colour, control, elements, key, list, numbers, quoted};
pub use self::view::heading;
pub use super::blend::blend_name;
use super::words::{ALPHAS, FORMATS};
use crate::bound::{BoundPass, BoundScene};
use crate::error::unplaced;
use crate::model::{Geometry, Part};
use crate::{Alpha, Scene};

/// What the scene file is called in its folder.
pub const SCENE_FILE: &str = "scene.toml";

impl BoundScene<'_> {
    /// Adds [`SCENE_FILE`] for that engine to a folder that already holds the shaders' texts.
    pub fn write(
        &self,
        engine: Engine,
        shaders: &[ShaderFiles<'_>],
        folder: &mut Folder,
    ) -> Result<(), Error> {
        let mut writer = Writer {
            scene: self,
            engine,
            shaders,
            folder,
            main: None,
            cameras: Vec::new(),
            pages: pages::Pages::default(),
        };
        let mut draws = String::new();
        for pass in &self.passes {
            for draw in &pass.draws {
                draws += &writer.draw(pass, draw).map_err(unplaced)?;
            }
        }
        let mut text = self.settings(engine).under("") + &self.names();
        text.extend(
            writer
                .main
                .map(|main| format!("\n[images]\nmain = {main}\n")),
        );
        text += &writer.pages.tables();
        for (name, camera) in &writer.cameras {
            text += &camera.under(&format!("\n[cameras.{name}]\n"));
        }
        if self
            .draws()
            .any(|it| matches!(it.geometry, Geometry::Solid(_)))
        {
            for light in self.lights() {
                let mut table = Table::default();
                table.put(light.kind.name(), colour(&light.colour.parts()));
                light
                    .keys()
                    .for_each(|(key, value)| table.value(key, value));
                text += &table.under("\n[[light]]\n");
            }
        }
        text.extend(
            self.passes
                .iter()
                .filter(|it| it.id != Scene::SCREEN)
                .map(surface),
        );
        text.extend(shaders.iter().map(|it| shader(it, engine)));
        folder.files.push(File::text(SCENE_FILE, text + &draws));
        Ok(())
    }

    fn settings(&self, engine: Engine) -> Table {
        let screen = self.passes.iter().find(|pass| pass.id == Scene::SCREEN);
        let mut table = Table::default();
        table.put("format", number(super::FORMAT));
        table.put("about", self.about().map(quoted));
        table.put("engine", quoted(&engine.to_string()));
        table.put("size", list([self.size.width, self.size.height]));
        table.put("duration", self.duration.map(|it| number(it.into())));
        table.word("alpha", ALPHAS, self.alpha, Some(Alpha::Opaque));
        table.put("clear", screen.and_then(|it| clear(it, "#000000")));
        table.put("mouse", self.mouse.as_deref().map(numbers));
        table.put("functions", self.functions().map(quoted));
        table
    }

    /// The tables of controls and of values.
    fn names(&self) -> String {
        let controls = self
            .controls()
            .iter()
            .map(|it| (it.name.clone(), control(it)));
        let values = self.scope.values().map(|(variable, value)| {
            let (parts, shape) = (value.parts(), variable.shape);
            let spelled = match (&parts[..], variable.array_len) {
                ([Part::Number(on)], None) if shape.component == Component::Bool => {
                    (*on != 0.0).to_string()
                }
                ([_, _, ..], Some(_)) => elements(&parts, shape.words() as usize),
                _ => numbers(&parts),
            };
            (variable.name.clone(), spelled)
        });
        let tables = [
            ("controls", Table(controls.collect())),
            ("values", Table(values.collect())),
        ];
        let tables = tables.iter().filter(|(_, table)| !table.0.is_empty());
        tables
            .map(|(name, table)| table.under(&format!("\n[{name}]\n")))
            .collect()
    }
}

fn clear(pass: &BoundPass<'_>, usual: &str) -> Option<String> {
    let spelled = pass.clear.map_or("false".into(), |it| colour(&it.parts()));
    (spelled != quoted(usual)).then_some(spelled)
}

fn surface(pass: &BoundPass<'_>) -> String {
    let mut table = Table::default();
    table.value("size", pass.surface.own_size());
    table.word("format", FORMATS, pass.surface.format, Some(Format::Rgba8));
    table.put("clear", clear(pass, "#00000000"));
    table.under(&format!("\n[surfaces.{}]\n", key(&pass.surface.name)))
}

fn shader(shader: &ShaderFiles<'_>, usual: Engine) -> String {
    let defines = shader.compiled.options.defines.iter().map(|(name, text)| {
        let is_whole = text.parse().is_ok_and(|it: i32| it.to_string() == *text);
        (
            name.clone(),
            if is_whole { text.clone() } else { quoted(text) },
        )
    });
    let mut table = Table::default();
    table.put("file", quoted(shader.fragment));
    table.put("vertex", shader.vertex.map(quoted));
    let engine = shader.compiled.engine;
    table.put(
        "engine",
        (engine != usual).then(|| quoted(&engine.to_string())),
    );
    table.put("defines", Table(defines.collect()).inline());
    table.under(&format!("\n[shaders.{}]\n", shader.name))
}
