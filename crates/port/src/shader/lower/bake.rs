//! Writing uniforms' values into the shader, for a target that has no host to set them.

use shadewright_glsl::tree::{Scalar, Shape, Storage, Type, TypeId, Variable};
use shadewright_rewrite::{Component, Draft, Edit, Parsed, Result, spell, text};
use shadewright_scene::bound::Setting;
use shadewright_scene::model::Part;

use super::formula::in_shader;
use crate::shader::job::Job;

pub(crate) struct Baking<'a> {
    /// The target's number of the frame, as a float.
    pub frame: &'a str,
    /// Picks uniforms by their settings. A struct has none, nor has a uniform that is not read.
    pub wanted: &'a dyn Fn(Option<&Setting>) -> bool,
    /// While this macro is defined, the uniforms stay.
    pub unless: Option<&'a str>,
}

/// The setting of a uniform, or of a member of one, by its name in the draft.
pub(crate) fn setting<'a>(job: &'a Job<'_>, draft: &Draft, name: &str) -> Option<&'a Setting> {
    job.settings()
        .iter()
        .find(|setting| draft.renamed_path(&setting.name) == name)
}

impl Baking<'_> {
    /// A value of that type, and whether it is constant.
    fn value(
        &self,
        job: &Job<'_>,
        draft: &Draft,
        parsed: &Parsed,
        ty: TypeId,
        path: &str,
    ) -> Option<(String, bool)> {
        let own = setting(job, draft, path);
        let list = |parts: Vec<(String, bool)>| {
            let is_constant = parts.iter().all(|part| part.1);
            let parts: Vec<_> = parts.into_iter().map(|part| part.0).collect();
            (
                format!("{}({})", parsed.type_name(ty), parts.join(", ")),
                is_constant,
            )
        };
        let inner = |ty, path: String| self.value(job, draft, parsed, ty, &path);
        Some(match parsed.shader[ty] {
            Type::Numeric(shape) => self.elements(job, own, shape, 1).swap_remove(0),
            Type::Array { element, length } => list(match parsed.shader[element] {
                Type::Numeric(shape) => self.elements(job, own, shape, length as usize),
                _ => (0..length)
                    .map(|at| inner(element, format!("{path}[{at}]")))
                    .collect::<Option<_>>()?,
            }),
            Type::Struct(id) => {
                let fields = parsed.shader[id].fields.iter();
                list(
                    fields
                        .map(|field| inner(field.ty, format!("{path}.{}", field.name)))
                        .collect::<Option<_>>()?,
                )
            }
            _ => return None,
        })
    }

    fn elements(
        &self,
        job: &Job<'_>,
        setting: Option<&Setting>,
        shape: Shape,
        count: usize,
    ) -> Vec<(String, bool)> {
        let varying = setting.filter(|it| Part::constants(&it.formula).is_none());
        let computed = varying
            .and_then(|it| in_shader(job, &it.formula, self.frame))
            .unwrap_or_default();
        let component = |at: usize| {
            let number = setting
                .and_then(|it| it.numbers.get(at).copied())
                .unwrap_or(0.0);
            match computed.get(at) {
                Some(code) if code.parse::<f64>().is_err() => match shape.scalar {
                    Scalar::Float => (Component::scalar(code), false),
                    scalar => (
                        Component::scalar(format!("{}({code})", Shape::vector(scalar, 1))),
                        false,
                    ),
                },
                _ => (Component::number(number, shape.scalar), true),
            }
        };
        let element = |at: usize| {
            let (lanes, constants): (Vec<_>, Vec<_>) = (at * shape.components()
                ..(at + 1) * shape.components())
                .map(component)
                .unzip();
            let is_constant = !constants.contains(&false);
            (
                if is_constant && shape.is_scalar() {
                    lanes[0].text()
                } else {
                    spell(shape, &lanes)
                },
                is_constant,
            )
        };
        (0..count).map(element).collect()
    }

    pub fn run(&self, job: &Job<'_>, draft: &mut Draft) -> Result<()> {
        let is_wanted = |draft: &Draft, variable: &Variable| {
            variable.storage == Storage::Uniform
                && (self.wanted)(setting(job, draft, &variable.name))
        };
        let names = draft.clone();
        draft.separate(|_, variable| is_wanted(&names, variable))?;
        // A macro would also replace any local of the same name.
        let parsed = draft.parse()?;
        for (id, uniform) in parsed.globals().filter(|(_, it)| is_wanted(&names, it)) {
            let is_shared = parsed
                .shader
                .variables
                .iter()
                .any(|(other, it)| other != id && it.name == uniform.name)
                || draft.text().contains(&format!(".{}", uniform.name));
            if is_shared
                && matches!(
                    self.value(job, draft, &parsed, uniform.ty, &uniform.name),
                    Some((_, false))
                )
            {
                let new = draft.take_name(&format!("u_{}", uniform.name));
                if let Some(id) = draft.parse()?.global(&uniform.name) {
                    draft.rename_variable(id, &new)?;
                    draft.renames.push((uniform.name.clone(), new));
                }
            }
        }
        draft.rewrite_once(|pass, draft| {
            let mut runs: Vec<(std::ops::Range<usize>, String)> = Vec::new();
            for (_, uniform) in pass.globals().filter(|(_, it)| is_wanted(draft, it)) {
                let line = match self.value(job, draft, pass, uniform.ty, &uniform.name) {
                    Some((value, true)) => format!(
                        "const {} = {value};",
                        pass.declarator(uniform.ty, &uniform.name)
                    ),
                    Some((value, false)) => format!("#define {} {value}", uniform.name),
                    None => continue,
                };
                let place = pass.place(uniform.declaration);
                let is_alone = pass
                    .tokens
                    .within(pass.text.line_start(place.start)..pass.text.next_line(place.end))
                    .len()
                    == pass.tokens.within(place.clone()).len();
                let end = if is_alone {
                    pass.text.next_line(place.end) - 1
                } else {
                    place.end
                };
                match runs.last_mut() {
                    _ if self.unless.is_none() && (is_alone || line.starts_with("const")) => {
                        pass.edit(Edit::replace(place, line))
                    }
                    _ if self.unless.is_none() => {
                        pass.edit(Edit::replace(place, format!("\n{line}\n")))
                    }
                    Some((run, lines)) if pass.tokens.within(run.end..place.start).is_empty() => {
                        (run.end, *lines) = (end, format!("{lines}\n{line}"));
                    }
                    _ => runs.push((place.start..end, line)),
                }
            }
            for ((run, lines), name) in runs.into_iter().zip(self.unless.iter().cycle()) {
                let kept = pass.text.slice(run.clone());
                let before = if pass.text.line_start(run.start) == run.start {
                    ""
                } else {
                    "\n"
                };
                pass.edit(Edit::replace(
                    run,
                    text![
                        format!("{before}#ifdef {name}\n"),
                        kept,
                        format!("\n#else\n{lines}\n#endif\n")
                    ],
                ));
            }
        })?;
        Ok(())
    }
}
