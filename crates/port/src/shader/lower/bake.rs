//! Writing uniforms' values into the shader, for a target that has no host to set them.

use std::ops::Range;

use shadewright_glsl::tree::{Scalar, Shape, Storage, Type, TypeId, Variable};
use shadewright_rewrite::{Component, Draft, Parsed, Result, spell, text};
use shadewright_scene::bound::Setting;
use shadewright_scene::model::Part;

use super::formula::in_shader;
use crate::shader::job::Job;

/// A value as GLSL, and whether it is constant.
type Value = (String, bool);

struct Values<'a> {
    job: &'a Job<'a>,
    /// Knows what the uniforms are called now.
    draft: &'a Draft,
    parsed: &'a Parsed,
    frame: &'a str,
}

impl Values<'_> {
    fn of(&self, ty: TypeId, path: &str) -> Option<Value> {
        let shader = &self.parsed.shader;
        let parts: Option<Vec<_>> = match shader[ty] {
            Type::Numeric(shape) => return self.elements(path, shape, 1).pop(),
            Type::Array { element, length } => match shader[element] {
                Type::Numeric(shape) => Some(self.elements(path, shape, length as usize)),
                _ => (0..length)
                    .map(|at| self.of(element, &format!("{path}[{at}]")))
                    .collect(),
            },
            Type::Struct(id) => {
                let fields = shader[id].fields.iter();
                fields
                    .map(|it| self.of(it.ty, &format!("{path}.{}", it.name)))
                    .collect()
            }
            _ => None,
        };
        let (parts, constants): (Vec<_>, Vec<_>) = parts?.into_iter().unzip();
        let whole = format!("{}({})", self.parsed.type_name(ty), parts.join(", "));
        Some((whole, !constants.contains(&false)))
    }

    fn elements(&self, path: &str, shape: Shape, count: usize) -> Vec<Value> {
        let setting = self.job.setting_in(self.draft, path);
        let varying = setting.filter(|it| Part::constants(&it.formula).is_none());
        let codes = varying.and_then(|it| in_shader(self.job, &it.formula, self.frame));
        let code = |at: usize| {
            codes
                .as_ref()?
                .get(at)
                .filter(|it| it.parse::<f64>().is_err())
        };
        let number = |at: usize| setting.and_then(|it| it.numbers.get(at).copied());
        let component = |at: usize| match (code(at), Shape::vector(shape.scalar, 1)) {
            (Some(code), _) if shape.scalar == Scalar::Float => Component::scalar(code),
            (Some(code), scalar) => Component::scalar(format!("{scalar}({code})")),
            (None, _) => Component::number(number(at).unwrap_or(0.0), shape.scalar),
        };
        let element = |at: usize| {
            let mut own = at * shape.components()..(at + 1) * shape.components();
            let lanes: Vec<_> = own.clone().map(component).collect();
            match own.all(|at| code(at).is_none()) {
                true if shape.is_scalar() => (lanes[0].text(), true),
                is_constant => (spell(shape, &lanes), is_constant),
            }
        };
        (0..count).map(element).collect()
    }
}

/// Bakes the uniforms that are `wanted`, by their settings: a struct has none, nor has a uniform that
/// is not read. `frame` is the target's number of the frame, as a float. While the macro `unless` is
/// defined, the uniforms stay.
pub(crate) fn bake(
    job: &Job<'_>,
    draft: &mut Draft,
    frame: &str,
    wanted: fn(Option<&Setting>) -> bool,
    unless: Option<&str>,
) -> Result<()> {
    let is_wanted = |draft: &Draft, it: &Variable| {
        it.storage == Storage::Uniform && wanted(job.setting_in(draft, &it.name))
    };
    let value = |draft: &Draft, parsed: &Parsed, it: &Variable| {
        let values = Values {
            job,
            draft,
            parsed,
            frame,
        };
        is_wanted(draft, it).then(|| values.of(it.ty, &it.name))?
    };
    let names = draft.clone();
    draft.separate(|_, variable| is_wanted(&names, variable))?;
    // A macro would also replace any local of the same name.
    let parsed = draft.parse()?;
    for (id, uniform) in parsed.uniforms() {
        let (name, mut all) = (&uniform.name, parsed.shader.variables.iter());
        if (all.any(|it| it.0 != id && it.1.name == *name)
            || draft.text().contains(&format!(".{name}")))
            && matches!(value(&names, &parsed, uniform), Some((_, false)))
            && let Some(id) = draft.parse()?.global(name)
        {
            let new = draft.take_name(&format!("u_{name}"));
            draft.rename_variable(id, &new)?;
            draft.renames.push((name.clone(), new));
        }
    }
    draft.rewrite_once(|pass, draft| {
        let mut runs: Vec<(Range<usize>, String)> = Vec::new();
        for (_, uniform) in pass.uniforms() {
            let declarator = pass.declarator(uniform.ty, &uniform.name);
            let line = match value(draft, pass, uniform) {
                Some((value, true)) => format!("const {declarator} = {value};"),
                Some((value, false)) => format!("#define {} {value}", uniform.name),
                None => continue,
            };
            let place = pass.place(uniform.declaration);
            let lines = pass.text.lines_of(place.clone());
            let is_alone = pass.tokens.within(lines.clone()) == pass.tokens.within(place.clone());
            let end = if is_alone { lines.end - 1 } else { place.end };
            match (unless, runs.last_mut()) {
                (None, _) if is_alone || line.starts_with("const") => pass.overwrite(place, line),
                (None, _) => pass.overwrite(place, format!("\n{line}\n")),
                (_, Some((run, lines))) if pass.tokens.within(run.end..place.start).is_empty() => {
                    (run.end, *lines) = (end, format!("{lines}\n{line}"));
                }
                _ => runs.push((place.start..end, line)),
            }
        }
        for ((run, lines), name) in runs.into_iter().zip(unless.iter().cycle()) {
            let is_first = pass.text.line_start(run.start) == run.start;
            let opening = format!("{}#ifdef {name}\n", if is_first { "" } else { "\n" });
            let closing = format!("\n#else\n{lines}\n#endif\n");
            pass.overwrite(run.clone(), text![opening, pass.text.slice(run), closing]);
        }
    })
}
