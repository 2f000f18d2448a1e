//! What the user has made of a scene's parameters.

use shadewright_core::live::Edits;
use shadewright_scene::{Moment, Parameter, Scene, TextureInfo};

fn is_same(a: &[f64], b: &[f64]) -> bool {
    let bits = |&number: &f64| (number as f32).to_bits();
    a.iter().map(bits).eq(b.iter().map(bits))
}

#[derive(Default)]
pub struct Controls {
    parameters: Vec<Parameter>,
    pictures: Vec<TextureInfo>,
}

impl Controls {
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// What each sampler reads.
    pub fn pictures(&self) -> &[TextureInfo] {
        &self.pictures
    }

    pub fn is_edited(&self) -> bool {
        self.edited().next().is_some()
    }

    pub fn edited(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters
            .iter()
            .filter(|parameter| parameter.is_edited)
    }

    /// Takes its parameters from a scene. An edit stays, unless the files now give that parameter another
    /// type or value: whichever was changed last wins.
    pub fn load(&mut self, scene: &Scene) {
        let shaders = scene.info(&Moment::default()).unwrap_or_default();
        let pictures = shaders.into_iter().flat_map(|it| it.textures);
        self.pictures = pictures.filter(|it| it.picture.is_some()).collect();
        let old = std::mem::replace(&mut self.parameters, scene.parameters());
        for old in old.into_iter().filter(|parameter| parameter.is_edited) {
            let is_untouched = |new: &&mut Parameter| {
                (&new.name, &new.kind, new.whole) == (&old.name, &old.kind, old.whole)
                    && is_same(&new.written, &old.written)
                    && !is_same(&new.written, &old.value)
            };
            if let Some(new) = self.parameters.iter_mut().find(is_untouched) {
                (new.value, new.is_edited) = (old.value, true);
            }
        }
    }

    /// Numbers that its type cannot hold are brought within it.
    pub fn set(&mut self, name: &str, numbers: &[f64]) {
        let Some(parameter) = self
            .parameters
            .iter_mut()
            .find(|parameter| parameter.name == name)
        else {
            return;
        };
        for (held, &number) in parameter.value.iter_mut().zip(numbers) {
            *held = match parameter.whole {
                _ if number.is_nan() => 0.0,
                Some([least, most]) => number.round().clamp(least, most),
                None => number.clamp(f32::MIN.into(), f32::MAX.into()),
            };
        }
        parameter.is_edited = true;
    }

    /// With no name, all of them.
    pub fn reset(&mut self, name: Option<&str>) {
        for parameter in &mut self.parameters {
            if name.is_none_or(|name| name == parameter.name) {
                parameter.value.clone_from(&parameter.written);
                parameter.is_edited = false;
            }
        }
    }

    pub fn edits(&self) -> Edits {
        self.edited()
            .map(|parameter| (parameter.name.clone(), parameter.text()))
            .collect()
    }

    /// Brings up to date the uniforms that follow the clock, the pointer or a control.
    pub fn follow(&mut self, scene: &Scene, moment: &Moment) {
        let shaders = scene.info(moment).unwrap_or_default();
        let uniforms = || shaders.iter().flat_map(|shader| &shader.uniforms);
        for parameter in &mut self.parameters {
            if parameter.uniform.is_some()
                && !parameter.is_edited
                && let Some(now) = uniforms().find(|uniform| uniform.name == parameter.name)
            {
                parameter.value.clone_from(&now.value);
            }
        }
    }

    /// The edits as command-line options.
    pub fn as_options(&self) -> String {
        let option = |parameter: &Parameter| {
            let assignment = format!("{}={}", parameter.name, parameter.text());
            let is_plain = |c: char| c.is_ascii_alphanumeric() || "_=,.-#".contains(c);
            match assignment.chars().all(is_plain) {
                true => format!("--set {assignment}"),
                false => format!("--set '{}'", assignment.replace('\'', r"'\''")),
            }
        };
        self.edited().map(option).collect::<Vec<_>>().join(" ")
    }
}
