//! The function that chooses a shader and sets its uniforms, and the calls of it.

use shadewright_scene::bound::BoundDraw;

use super::Writer;
use super::pointer::DRAG;
use crate::host::parameters::elements;
use crate::host::resources::{GIVEN, PICTURE, Program, Texture, Usual, hosted, reads_screen};
use crate::host::writer::Slot;
use crate::translate::fill;

/// A call with longer fields than this has a line for each.
const LONGEST: usize = 70;

impl Writer<'_> {
    pub(super) fn function(&mut self, program: &Program<'_>) -> Option<()> {
        let (script, host, compiled) = (self.script, self.host, program.compiled);
        let draws = || script.scene.draws().filter(|it| program.draws(it));
        let slot = |name| Slot {
            script,
            program,
            name,
            key: script.parameter(program, name).map(|it| it.key.as_str()),
        };
        let main = compiled.main_sampler;
        let main = main.map(|at| compiled.shader.samplers[at].name.as_str());
        let read = |sampler: &str| match script.parameter(program, sampler) {
            Some(own) => Some(script.read_by(program.draw, sampler)?.given(&own.key)),
            None if main != Some(sampler) || reads_screen(program.draw, sampler) => None,
            None => Some(script.drawn_by(program.draw)?.given(PICTURE)),
        };
        self.step(&fill(self.spelling.shader[0], &[&program.variable]));
        for setting in hosted(program.draw) {
            let slot = slot(&setting.name);
            let placed = draws().find_map(|it| read(it.placed_by(slot.name)?));
            let value = match slot.key {
                Some(key) => format!("controls.{key}"),
                None => host.value(script, setting, &elements(&mut self.code, setting)?),
            };
            let lines = placed.and_then(|it| host.place(slot, setting, &it));
            self.step(&lines.unwrap_or_else(|| host.uniform(slot, setting, &value)));
        }
        for sampler in program.samplers() {
            let is_engines = self.spelling.own_sampler == Some(&sampler.name);
            if let Some(mut picture) = read(&sampler.name).filter(|_| !is_engines) {
                let mut fed = compiled
                    .shader
                    .samplers
                    .iter()
                    .zip(&program.draw.material.textures);
                let own = fed.find(|it| it.0.name == sampler.name);
                if let Some(kind) = own.and_then(|it| it.1.as_ref()?.mipmaps) {
                    picture.variable = host.mipmapped(&host.texture(&picture), kind)?;
                }
                self.step(&host.sampler(slot(&sampler.name), &picture));
            }
        }
        Some(())
    }

    fn local(&self, given: &str) -> String {
        let prefix = if given == DRAG {
            ""
        } else {
            self.syntax.prefix
        };
        format!("{prefix}{given}")
    }

    /// Declares what the lines read of [`GIVEN`], and says which those are.
    pub(super) fn read_given(&mut self, is_frame: bool) -> Vec<&'static str> {
        let mut all = Vec::from_iter(self.mentions(PICTURE).then_some(PICTURE));
        for (name, usual) in GIVEN.into_iter().zip(self.spelling.usual).rev() {
            let usual = match name {
                _ if !self.mentions(&self.local(name)) => continue,
                DRAG if is_frame => continue,
                "frame" if is_frame => "frames_drawn",
                _ => usual,
            };
            let value = fill(self.spelling.given, &[name, usual]);
            let line = fill(self.syntax.constant, &[self.local(name), value]);
            self.code.prologue.insert(0, line + self.syntax.end);
            all.insert(0, name);
        }
        all
    }

    /// The field that hands on one of [`GIVEN`].
    pub(super) fn handed(&self, name: &str) -> (String, String) {
        (name.into(), self.local(name))
    }

    pub(super) fn table(&self, fields: Vec<(String, String)>) -> String {
        let fields = Vec::from_iter(
            fields
                .iter()
                .map(|it| fill(self.spelling.field, &[&it.0, &it.1])),
        );
        match fields.join(", ") {
            line if line.is_empty() => "{}".into(),
            line if line.len() <= LONGEST => format!("{{ {line} }}"),
            _ => format!(
                "{{\n{}}}",
                self.script.indented(&(fields.join(",\n") + ","), 1)
            ),
        }
    }

    /// The call that gives a draw its shader, with whatever the draw has of its own.
    pub(super) fn apply(&mut self, draw: &BoundDraw<'_>, picture: &Texture) -> Option<String> {
        let (script, host) = (self.script, self.host);
        let at = script.programs.iter().position(|it| it.draws(draw))?;
        let (program, mut fields) = (&script.programs[at], Vec::new());
        for &name in &self.applies[at].given {
            match name {
                PICTURE if picture.is_given => {}
                PICTURE => fields.push((name.into(), host.passed(picture))),
                _ => fields.push(self.handed(name)),
            }
        }
        let own = script.parameters.iter();
        for parameter in own.filter(|it| it.program == program.name && !it.is_shared) {
            let value = match &parameter.usual {
                Usual::Numbers(..) => match hosted(draw).find(|it| it.name == parameter.name) {
                    Some(own) => Some(host.value(script, own, &elements(&mut self.code, own)?)),
                    None => None,
                },
                Usual::Picture(_) => (script.read_by(draw, &parameter.name))
                    .filter(|it| host.feeds(script, it))
                    .map(|it| host.passed(&it)),
            };
            let is_new = fields.iter().all(|it| it.0 != parameter.key);
            fields.extend(
                value
                    .filter(|_| is_new)
                    .map(|it| (parameter.key.clone(), it)),
            );
        }
        let (owner, arguments) = match (script.is_effect, self.table(fields)) {
            (false, table) => ("effect.", table),
            (true, table) if table == "{}" => (self.spelling.own, "controls".into()),
            (true, table) => (self.spelling.own, format!("controls, {table}")),
        };
        let function = format!("{owner}{}", program.function);
        Some(fill(self.spelling.apply, &[function, arguments]))
    }
}
