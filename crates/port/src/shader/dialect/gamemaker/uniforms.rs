//! The uniforms that GameMaker's Windows build cannot set, as ones that it can.

use shadewright_glsl::tree::{Precision, Storage, Type, TypeId};
use shadewright_rewrite::{Draft, Edit, Parsed, Result};

use crate::shader::input::HostValue;
use crate::shader::job::{Job, Program};

/// A field of a uniform that holds numbers, in every element of the arrays around it.
#[derive(Clone)]
struct Leaf {
    ty: TypeId,
    precision: Option<Precision>,
    /// Its path, with `[]` for each array around it.
    path: String,
    /// The lengths of those.
    lengths: Vec<u32>,
}

impl Leaf {
    /// Those inside it. `None` if there is a sampler, which only a uniform can hold.
    fn all(self, parsed: &Parsed) -> Option<Vec<Self>> {
        let shader = &parsed.shader;
        match shader[self.ty] {
            Type::Numeric(_) => Some(vec![self]),
            Type::Array { element, length } => {
                let (path, lengths) = (
                    format!("{}[]", self.path),
                    [&self.lengths[..], &[length]].concat(),
                );
                Self {
                    ty: element,
                    path,
                    lengths,
                    ..self
                }
                .all(parsed)
            }
            Type::Struct(id) => {
                let fields = shader[id].fields.iter().map(|field| {
                    let (path, lengths) = (
                        format!("{}.{}", self.path, field.name),
                        self.lengths.clone(),
                    );
                    Self {
                        ty: field.ty,
                        precision: field.precision,
                        path,
                        lengths,
                    }
                    .all(parsed)
                });
                Some(fields.collect::<Option<Vec<_>>>()?.concat())
            }
            _ => None,
        }
    }

    /// What the source's settings for it are called, and how many numbers each has.
    fn value(&self, job: &Job<'_>, draft: &Draft, components: usize) -> HostValue {
        // One setting holds a whole array of numbers.
        let (path, lengths, each) = match (self.path.strip_suffix("[]"), self.lengths.split_last())
        {
            (Some(path), Some((&last, outer))) => (path, outer, last as usize),
            _ => (&*self.path, &self.lengths[..], 1),
        };
        let paths = lengths.iter().fold(vec![path.to_owned()], |all, &length| {
            let elements = |path: String| {
                (0..length).map(move |at| path.replacen("[]", &format!("[{at}]"), 1))
            };
            all.into_iter().flat_map(elements).collect()
        });
        let old = |path: String| {
            job.setting_in(draft, &path)
                .map_or(path, |it| it.name.clone())
        };
        HostValue::Joined(paths.into_iter().map(old).collect(), each * components)
    }

    /// The statement that fills it from a uniform of that name.
    fn copy(&self, name: &str, counters: &[String]) -> String {
        let (mut loops, mut target, mut index) = (String::new(), self.path.clone(), String::new());
        for (depth, (length, at)) in self.lengths.iter().zip(counters).enumerate() {
            loops += &format!("for (int {at} = 0; {at} < {length}; {at}++) ");
            target = target.replacen("[]", &format!("[{at}]"), 1);
            index = match depth {
                0 => at.clone(),
                1 => format!("{index} * {length} + {at}"),
                _ => format!("({index}) * {length} + {at}"),
            };
        }
        match index.is_empty() {
            true => format!("{target} = {name};"),
            false => format!("{loops}{target} = {name}[{index}];"),
        }
    }
}

/// Gives each field of a uniform struct a uniform of its own, from which `main` fills the struct.
pub(super) fn flatten_structs(job: &Job<'_>, program: &mut Program) -> Result<()> {
    for draft in std::iter::once(&mut program.fragment).chain(&mut program.vertex) {
        let parsed = draft.parse()?;
        let (tokens, mut edits, mut copies) = (parsed.tokens(), Vec::new(), Vec::new());
        for (_, uniform) in parsed.uniforms() {
            let (path, lengths) = (uniform.name.clone(), Vec::new());
            let leaves = Leaf {
                ty: uniform.ty,
                precision: None,
                path,
                lengths,
            }
            .all(&parsed);
            let whole = parsed.bytes(uniform.declaration);
            let word = tokens
                .within(whole.clone())
                .iter()
                .find(|it| it.text == "uniform");
            let Some((leaves, word)) = leaves
                .filter(|all| all.iter().any(|it| it.path.contains('.')))
                .zip(word)
            else {
                continue;
            };
            let mut declarations =
                "// On Windows, GameMaker cannot set a struct's fields.\n".to_owned();
            for leaf in leaves.iter().filter(|_| uniform.used) {
                let name = draft.take_name(
                    &leaf
                        .path
                        .replace("[]", "")
                        .replace('.', "_")
                        .replace("__", "_"),
                );
                let (ty, count) = (
                    parsed.type_name(leaf.ty),
                    leaf.lengths.iter().product::<u32>(),
                );
                let size = (!leaf.lengths.is_empty()).then(|| format!("[{count}]"));
                let highp = if leaf.precision == Some(Precision::High) && !program.needs_highp {
                    "highp "
                } else {
                    ""
                };
                declarations +=
                    &format!("uniform {highp}{ty} {name}{};\n", size.unwrap_or_default());
                let counters =
                    (0..leaf.lengths.len()).map(|depth| draft.free_name(&format!("at{depth}")));
                copies.push(leaf.copy(&name, &Vec::from_iter(counters)));
                let components = parsed
                    .shader
                    .types
                    .shape(leaf.ty)
                    .map_or(1, |it| it.components());
                program
                    .added
                    .push((name, leaf.value(job, draft, components)));
            }
            edits.extend(
                uniform
                    .used
                    .then(|| Edit::insert(whole.start, declarations)),
            );
            edits.push(Edit::replace(
                word.start..tokens[tokens.index_at(word.end())].start,
                "",
            ));
        }
        if draft.apply(edits) && !copies.is_empty() {
            draft.rewrite_once(|pass, _| {
                pass.prepend(pass.main_body(), copies.iter().map(|it| it.clone().into()))
            })?;
        }
    }
    Ok(())
}

/// Gives the vertex stage its own name for each uniform that the fragment stage has too.
pub(super) fn part_stages(job: &Job<'_>, program: &mut Program) -> Result<()> {
    let Program {
        fragment,
        vertex: Some(vertex),
        added,
        ..
    } = program
    else {
        return Ok(());
    };
    let (theirs, own) = (fragment.parse()?, vertex.parse()?);
    for (_, uniform) in own.uniforms() {
        let name = &uniform.name;
        let is_shared = theirs
            .global(name)
            .is_some_and(|it| theirs.shader[it].storage == Storage::Uniform);
        let element = match own.shader[uniform.ty] {
            Type::Array { element, .. } => element,
            _ => uniform.ty,
        };
        if !is_shared || own.shader.types.shape(element).is_none() {
            continue;
        }
        let value = match added.iter().rposition(|it| it.0 == *name) {
            Some(at) => added[at].1.clone(),
            None => {
                let Some(setting) = job.setting_in(fragment, name) else {
                    continue;
                };
                // Its name now sets only half of what it did.
                let value = HostValue::Joined(vec![setting.name.clone()], 0);
                added.push((name.clone(), value.clone()));
                value
            }
        };
        let new = vertex
            .take_name(&fragment.free_name(&format!("{}_vertex", name.trim_end_matches('_'))));
        if let Some(id) = vertex.parse()?.global(name) {
            vertex.rename_variable(id, &new)?;
            added.push((new, value));
        }
    }
    Ok(())
}
