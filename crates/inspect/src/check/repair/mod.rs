//! Repairs that need both stages, the whole tree or the engine, which the compiler's own lack.

mod branches;
mod directives;
mod globals;
mod lowering;
mod names;
mod precision;
mod site;
mod uniforms;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};

use shadewright_engines::Compiled;
use shadewright_glsl::Shader;
use shadewright_rewrite::{Parsed, Pass, Text};
use shadewright_source::{Code, Diagnostic, Fix, Sources};

use self::branches::{Branches, is_same_text, readers};
use self::site::{Document, Site, Stage};
pub(super) use self::uniforms::unsent;

/// Gives each of a build's refusals the best repair that there is, or takes away one that would do
/// harm. `has_old_es` says whether any build that is checked is GLSL ES 1.00.
pub(super) fn offer(
    all: &mut [Diagnostic],
    sources: &Sources,
    compiled: &Compiled,
    has_old_es: bool,
) {
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for diagnostic in all {
        if let Some(span) = diagnostic.span.filter(|&span| !sources.is_hidden(span)) {
            by_file
                .entry(span.file())
                .or_default()
                .push((span.range(), diagnostic));
        }
    }
    if by_file.is_empty() {
        return;
    }
    let (readers, no_names) = (readers(compiled), HashSet::new());
    let branches = Branches::of(compiled, &readers);
    for (id, own) in by_file {
        // The trees are the lenient build's, since the strict one has none.
        let stages = readers
            .iter()
            .filter(|it| is_same_text(&compiled.sources[it.1], &sources[id]));
        let parse = |&(shader, file): &(&Shader, _)| Parsed {
            text: Text::verbatim(file, &sources[id]),
            shader: shader.clone(),
            sources: compiled.sources.clone(),
            file,
        };
        let trees: Vec<_> = stages.map(parse).collect();
        let Some(tokens) = trees.first().map(Parsed::tokens) else {
            continue;
        };
        let stages = trees
            .iter()
            .map(|tree| Stage::new(Pass::new(tree, &tokens, &no_names)));
        let document = Document {
            compiled,
            branches: &branches,
            text: &trees[0].text,
            tokens: &tokens,
            code: sources[id].code_range(),
            stages: stages.collect(),
            has_old_es,
            id,
            shared: RefCell::default(),
        };
        for (at, diagnostic) in own {
            let document = &document;
            let fix = repair(&Site { document, at }, diagnostic, sources);
            diagnostic.fix = fix.or(diagnostic.fix.take());
        }
    }
}

fn repair(site: &Site<'_>, diagnostic: &mut Diagnostic, sources: &Sources) -> Option<Fix> {
    match diagnostic.code {
        Code::ImplicitConversion => diagnostic
            .fix
            .take()
            .filter(|_| lowering::can_convert(site)),
        Code::ReservedWord
        | Code::ReservedName
        | Code::BuiltinRedefined
        | Code::Redeclared
        | Code::NotAFunction => names::rename(site, diagnostic, sources),
        Code::UniformInitialiser => uniforms::send_instead(site, diagnostic),
        Code::GlobalInitialiser => globals::initialise_later(site),
        Code::NotInVersion(feature) => {
            globals::fill_array(site).or_else(|| lowering::older_form(site, feature))
        }
        Code::BraceInitialiser => lowering::constructor(site),
        Code::WebglLoop => lowering::counted_loop(site),
        Code::NotConstant => lowering::drop_const(site),
        Code::UndefinedMacro => directives::test_defined(site),
        Code::PrecisionMismatch(_) => {
            precision::of_entry(site).or_else(|| precision::of_uniform(site))
        }
        Code::MissingPrecision => directives::add_precision(site),
        Code::NeedsExtension(extension) => {
            directives::enable_extension(site, diagnostic, extension)
        }
        Code::LateExtension => directives::drop_extension(site),
        _ => None,
    }
}
