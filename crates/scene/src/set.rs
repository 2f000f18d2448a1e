//! Changing controls and uniforms by name.

use shadewright_ir::{Component, Shader};
use shadewright_project::decoded;
use shadewright_source::{Code, Diagnostic, Error, Files};

use crate::error::{fault, offer, unknown, unplaced};
use crate::model::{Binding, Material, Source};
use crate::numbers::{Expected, Literal, Value, type_name};
use crate::{Origin, Scene};

impl Scene {
    /// Changes a control, or else every uniform of that name, as `--set NAME=TEXT` does.
    /// An array control keeps the length that it was opened with.
    pub fn set(&mut self, files: &dyn Files, name: &str, text: &str) -> Result<(), Error> {
        self.try_set(files, name.trim(), text).map_err(unplaced)
    }

    fn try_set(&mut self, files: &dyn Files, name: &str, text: &str) -> Result<(), Diagnostic> {
        if let Some(index) = self.controls().iter().position(|it| it.name == name) {
            let control = &self.controls()[index];
            let numbers = control.parse(files, text)?;
            if numbers.len() != control.value.len() {
                let count = control.value.len();
                return Err(fault(
                    Code::BadValue,
                    format!("`{name}` takes {count} numbers"),
                ));
            }
            self.scope.set_control(index, numbers);
            return Ok(());
        }
        if self
            .materials()
            .all(|material| find_uniform(&material.shader, name).is_none())
        {
            return Err(self.unknown(name));
        }
        let chosen = self
            .choice(name, text.trim())?
            .map(|value| value.to_string());
        let text = chosen.as_deref().unwrap_or(text);
        let value =
            Value::from(Literal::of_option(files, text).map_err(|error| blame(name, error))?);
        for material in self.materials_mut() {
            if let Some(place) = find_uniform(&material.shader, name) {
                let value = match (value.channels(), value.constant()) {
                    (Some(3), Some(channels)) if material.linear_colours.contains(&place.0) => {
                        Vec::from_iter(channels.iter().copied().map(decoded)).into()
                    }
                    _ => value.clone(),
                };
                let binding = bind(&material.shader, place, value, Origin::Set)?;
                let replaced = |other: &mut Binding| {
                    other.origin == Origin::Set
                        && (other.uniform, other.element) == (binding.uniform, binding.element)
                };
                material.bindings.retain_mut(|other| !replaced(other));
                material.bindings.push(binding);
            }
        }
        Ok(())
    }

    /// The number that a word stands for, if the uniform's hints name its values.
    fn choice(&self, name: &str, word: &str) -> Result<Option<i32>, Diagnostic> {
        let hints = self.materials().filter_map(|material| {
            material
                .compiled
                .uniform_hint(find_uniform(&material.shader, name)?.0)
        });
        let choices: Vec<_> = hints.flat_map(|hints| &hints.choices).collect();
        let chosen = choices.iter().find(|it| it.0.eq_ignore_ascii_case(word));
        if chosen.is_some() || choices.is_empty() || word.parse::<f64>().is_ok() {
            return Ok(chosen.map(|it| it.1));
        }
        let message = format!("`{word}` is not a choice of `{name}`");
        let names = choices.iter().map(|it| it.0.as_str());
        Err(offer(fault(Code::BadValue, message), word, names))
    }

    fn unknown(&self, name: &str) -> Diagnostic {
        let shaders = || self.materials().map(|material| &material.shader);
        if shaders()
            .flat_map(|shader| &shader.samplers)
            .any(|sampler| sampler.name == name)
        {
            return fault(
                Code::UnknownName,
                format!("`{name}` is a sampler, which takes a picture"),
            )
            .hint(format!("use --texture {name}=FILE"));
        }
        let controls = self.controls().iter().map(|control| control.name.as_str());
        let uniforms = self.materials().flat_map(Material::uniform_names);
        let sentence = match self.controls() {
            [] => "there is no uniform",
            _ => "there is no control or uniform",
        };
        unknown(sentence, name, controls.chain(uniforms))
    }
}

/// Says which `--set` an error is about.
pub(crate) fn blame(name: &str, mut error: Diagnostic) -> Diagnostic {
    error.message = format!("cannot set `{name}`: {}", error.message);
    error
}

/// A uniform's index, and the element that a name such as `palette[3]` picks.
pub(crate) fn find_uniform(shader: &Shader, name: &str) -> Option<(usize, u32)> {
    let named = |name: &str| {
        shader
            .uniforms
            .iter()
            .position(|uniform| uniform.name == name)
    };
    named(name).map(|index| (index, 0)).or_else(|| {
        let (array, element) = name.strip_suffix(']')?.rsplit_once('[')?;
        let index = named(array).filter(|&index| shader.uniforms[index].array_len.is_some())?;
        Some((index, element.trim().parse().ok()?))
    })
}

/// Checks that a value suits a uniform from that element on.
pub(crate) fn bind(
    shader: &Shader,
    (index, element): (usize, u32),
    value: Value,
    origin: Origin,
) -> Result<Binding, Diagnostic> {
    let uniform = &shader.uniforms[index];
    let name = &uniform.name;
    let declared = format!(
        "it is declared as {}",
        type_name(uniform.shape, uniform.array_len)
    );
    let most = uniform.array_len.unwrap_or(1).saturating_sub(element) as usize;
    if most == 0 {
        return Err(
            fault(Code::BadValue, format!("`{name}` has no element {element}")).hint(declared),
        );
    }
    let wanted = Expected {
        components: uniform.shape.words() as usize,
        most,
        is_colour: false,
    };
    let value = value
        .fitted(wanted, name)
        .map_err(|error| error.hint(&declared))?;
    let (range, kind) = match uniform.shape.component {
        Component::Float => (f64::MIN..=f64::MAX, ""),
        Component::Bool => (0.0..=1.0, "`true` or `false`"),
        Component::Int => (
            f64::from(i32::MIN)..=f64::from(i32::MAX),
            "whole numbers of 32 bits",
        ),
        Component::Uint => (
            0.0..=f64::from(u32::MAX),
            "whole numbers of 32 bits, from 0",
        ),
    };
    let misfit =
        |number: &&f64| !kind.is_empty() && (number.fract() != 0.0 || !range.contains(*number));
    if let Some(number) = value.constant().unwrap_or_default().iter().find(misfit) {
        return Err(fault(
            Code::BadValue,
            format!("`{name}` takes {kind}, not {number}"),
        )
        .hint(declared));
    }
    Ok(Binding {
        uniform: index,
        element,
        source: Source::Value(value),
        origin,
        range: None,
    })
}
