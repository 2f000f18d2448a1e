//! Edits to one variable, wherever it is named.

use shadewright_glsl::tree::{Storage, Type, Variable, VariableId};

use crate::draft::Draft;
use crate::parsed::Parsed;
use crate::refusal::Result;
use crate::text::Edit;
use crate::tree::all_written;
use crate::vector::{Component, spell, substitution};

impl Draft {
    /// Gives each variable that `wanted` picks a declaration of its own.
    pub fn separate(&mut self, wanted: impl Fn(&Parsed, &Variable) -> bool) -> Result<()> {
        self.rewrite(|pass, _| {
            let all = pass.shader.variables.iter().map(|(_, variable)| variable);
            let is_listed = |variable: &&Variable| {
                !matches!(variable.storage, Storage::Parameter(_))
                    && !variable.name.starts_with("gl_")
                    && variable.block.is_none()
                    && pass.holds(variable.span)
            };
            let variables: Vec<_> = all.filter(is_listed).collect();
            for group in variables.chunk_by(|a, b| a.declaration == b.declaration) {
                if group.len() == 1 || !group.iter().any(|variable| wanted(pass, variable)) {
                    continue;
                }
                let start = pass.place(group[0].declaration).start;
                let specifier = &pass.text[start..pass.spelled(group[0].span).start];
                for variable in &group[1..] {
                    let name = pass.spelled(variable.span).start;
                    let comma = pass.tokens[pass.tokens.index_at(name) - 1];
                    let gap = match &pass.text[comma.end()..name] {
                        gap if gap.contains('\n') => gap.trim_end_matches([' ', '\t']),
                        _ => "\n",
                    };
                    let indent = pass.text.indent(start);
                    let declaration = format!(";{gap}{indent}{specifier}");
                    pass.overwrite(comma.start..name, declaration);
                }
            }
        })
    }

    /// Renames one variable, and nothing else of the same name.
    pub fn rename_variable(&mut self, id: VariableId, new: &str) -> Result<()> {
        let parsed = self.parse()?;
        self.apply(parsed.renaming(id, new));
        Ok(())
    }

    /// Gives a global another declaration, or none.
    pub fn redeclare(&mut self, name: &str, declaration: &str) -> Result<()> {
        self.separate(|_, it| it.name == name && it.storage != Storage::Local)?;
        self.rewrite_once(|pass, _| {
            let own = pass.global(name).map(|id| pass.shader[id].declaration);
            match own.filter(|&it| pass.holds(it)) {
                Some(span) if declaration.is_empty() => pass.remove(span),
                Some(span) => pass.replace(span, declaration),
                None => {}
            }
        })
    }

    /// Removes a global's declaration, and puts a value wherever it was named.
    pub fn substitute(&mut self, name: &str, components: &[Component]) -> Result<()> {
        let parsed = self.parse()?;
        let shape = |id: VariableId| Some((id, parsed.shader.types.shape(parsed.shader[id].ty)?));
        let Some((id, shape)) = parsed.global(name).and_then(shape) else {
            return Ok(());
        };
        if all_written(&parsed.shader).contains(&id) {
            let value = spell(shape, components);
            return self.redeclare(name, &format!("{shape} {name} = {value};"));
        }
        let passing = self.free_name("substituted");
        self.replace_global(name, &passing)?;
        self.respell(|_, tokens| substitution(tokens, &passing, shape, components));
        Ok(())
    }

    /// Removes a global's declaration, and calls it by a name that is declared elsewhere.
    pub fn replace_global(&mut self, name: &str, new: &str) -> Result<()> {
        self.separate(|_, it| it.name == name && it.storage != Storage::Local)?;
        self.rewrite_once(|pass, _| {
            let Some(id) = pass.global(name) else { return };
            if pass.holds(pass.shader[id].span) && !name.starts_with("gl_") {
                pass.remove(pass.shader[id].declaration);
            }
            pass.edits(pass.renaming(id, new));
        })
    }
}

impl Parsed {
    /// The edits that rename one variable, and nothing else of the same name.
    pub fn renaming(&self, id: VariableId, new: &str) -> Vec<Edit> {
        let (shader, tokens) = (&self.shader, self.tokens());
        let old = &shader[id].name;
        let has_field = |variable: &Variable| match shader[variable.ty] {
            Type::Struct(id) => shader[id].fields.iter().any(|field| field.name == *old),
            _ => false,
        };
        let mut others = shader.variables.iter().filter(|(other, _)| *other != id);
        let is_shared = others.any(|(_, other)| other.name == *old || has_field(other));
        let spans = self.mentions(id).into_iter().map(|id| shader[id].span);
        // Brackets in a macro's body take an argument's span for their own.
        let spans = spans.chain([shader[id].span]);
        let spans = spans.flat_map(|it| [it, self.sources.outermost(it)]);
        let spans: Vec<_> = spans.filter(|span| span.file() == self.file).collect();
        let is_meant = |at: &usize| match is_shared {
            true => spans
                .iter()
                .any(|span| span.range().contains(&tokens[*at].start)),
            false => tokens.text(at + 1) != "(",
        };
        tokens.replacing(tokens.uses(old).filter(is_meant), new)
    }
}
