//! Whether two stages fit together.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_source::facts::Between;
use shadewright_source::{Code, Diagnostic, Severity, Sources, Span};

use crate::context::into_user_text;
use crate::tree::{BuiltinVariable, ExprKind, Shader, Storage, Type, TypeId, Variable};
use crate::{Profile, Stage, Version, limits};

/// Checks that two stages fit together. Under a lenient profile an input that the vertex stage
/// does not supply is allowed, and so is any difference in a variable that is not used.
pub fn check_link(
    sources: &Sources,
    vertex: &Shader,
    fragment: &Shader,
    profile: Profile,
) -> Vec<Diagnostic> {
    let mut link = Link {
        vertex,
        fragment,
        strict: profile.strict,
        named: (profile.strict && profile.webgl).then(|| [vertex, fragment].map(named)),
        alike: FxHashSet::default(),
        errors: Vec::new(),
    };
    if profile.strict
        && vertex.version != fragment.version
        && (vertex.version.is_es() || fragment.version.is_es())
    {
        let message = format!(
            "the vertex stage is {}, but the fragment stage is {}",
            vertex.version, fragment.version
        );
        link.errors.push(Diagnostic::new(
            Severity::Error,
            Code::VersionMismatch,
            message,
        ));
    }
    link.varyings();
    link.uniforms();
    if profile.strict {
        link.blocks();
        link.builtin_invariance();
    }
    link.errors
        .into_iter()
        .take(limits::ERRORS)
        .map(|error| into_user_text(error, sources))
        .collect()
}

struct Link<'a> {
    vertex: &'a Shader,
    fragment: &'a Shader,
    strict: bool,
    /// For WebGL, which passes over the variables that no line of their stage names.
    named: Option<[FxHashSet<Span>; 2]>,
    /// Pairs of structs found to be the same, and whether precisions were compared.
    alike: FxHashSet<(TypeId, TypeId, bool)>,
    errors: Vec<Diagnostic>,
}

fn by_name(shader: &Shader, storage: Storage) -> FxHashMap<&str, &Variable> {
    shader
        .interface(storage)
        .map(|(id, variable)| (shader.interface_name(id), variable))
        .collect()
}

/// Where each variable is declared that an expression names, in any function.
fn named(shader: &Shader) -> FxHashSet<Span> {
    let all = shader.expressions.iter();
    let variables = all.filter_map(|(_, expression)| match expression.kind {
        ExprKind::Variable(id) => Some(shader[id].span),
        _ => None,
    });
    variables.collect()
}

impl Link<'_> {
    /// `None` unless the rules are WebGL's.
    fn is_named(&self, stage: Stage, variable: &Variable) -> Option<bool> {
        Some(self.named.as_ref()?[stage as usize].contains(&variable.span))
    }

    fn is_strict_es(&self) -> bool {
        self.strict && self.fragment.version.is_es()
    }

    fn same_type(&mut self, ours: TypeId, theirs: TypeId, with_precision: bool) -> bool {
        let (vertex, fragment) = (self.vertex, self.fragment);
        match (vertex[ours], fragment[theirs]) {
            (
                Type::Array {
                    element: a,
                    length: m,
                },
                Type::Array {
                    element: b,
                    length: n,
                },
            ) => m == n && self.same_type(a, b, with_precision),
            (Type::Struct(_), Type::Struct(_))
                if self.alike.contains(&(ours, theirs, with_precision)) =>
            {
                true
            }
            (Type::Struct(a), Type::Struct(b)) => {
                let (a, b) = (&vertex[a], &fragment[b]);
                let same = (a.name == b.name || !self.strict)
                    && a.fields.len() == b.fields.len()
                    && a.fields.iter().zip(&b.fields).all(|(a, b)| {
                        a.name == b.name
                            && (!with_precision || a.precision == b.precision)
                            && self.same_type(a.ty, b.ty, with_precision)
                    });
                same && self.alike.insert((ours, theirs, with_precision))
            }
            (a, b) => a == b,
        }
    }

    fn differ(&mut self, code: Code, ours: &Variable, theirs: &Variable, how: &str) {
        let error = Diagnostic::error(code, theirs.span, format!("`{}` {how}", theirs.name));
        self.errors.push(
            error
                .hint_at(ours.span, "the vertex stage declares it here")
                .hint("declare it the same way in both stages"),
        );
    }

    /// Returns whether the types agree.
    fn check_types(&mut self, code: Code, ours: &Variable, theirs: &Variable) -> bool {
        let same = self.same_type(ours.ty, theirs.ty, false);
        if !same {
            let (a, b) = (
                self.vertex.types.name(ours.ty),
                self.fragment.types.name(theirs.ty),
            );
            let how = if a == b {
                "has other fields in the vertex stage".to_owned()
            } else {
                format!("is `{a}` in the vertex stage, but `{b}` in the fragment stage")
            };
            self.differ(code, ours, theirs, &how);
        }
        same
    }

    fn varyings(&mut self) {
        let (vertex, fragment) = (self.vertex, self.fragment);
        let outputs = by_name(vertex, Storage::Output);
        for (id, input) in fragment
            .interface(Storage::Input)
            .filter(|(_, input)| input.builtin.is_none())
        {
            let is_named = self.is_named(Stage::Fragment, input);
            let Some(&output) = outputs.get(fragment.interface_name(id)) else {
                if self.strict
                    && is_named.unwrap_or(input.used)
                    && !input.name.starts_with("gl_")
                    && self.errors.len() < limits::ERRORS
                {
                    let error = Diagnostic::error(
                        Code::MissingVarying,
                        input.span,
                        format!("the vertex stage does not declare `{}`", input.name),
                    );
                    self.errors
                        .push(error.suggest(&input.name, outputs.keys().copied()));
                }
                continue;
            };
            let matters = is_named.unwrap_or(self.strict || input.used);
            let is_same_type = matters && self.check_types(Code::VaryingMismatch, output, input);
            if !is_same_type || !self.strict {
                continue;
            }
            let how = if output.interpolation != input.interpolation {
                "is interpolated differently in the two stages"
            } else if output.invariant != input.invariant
                && !matches!(fragment.version, Version::Es(300..))
            {
                "is `invariant` in only one stage"
            } else {
                continue;
            };
            self.differ(Code::VaryingMismatch, output, input, how);
        }
    }

    fn uniforms(&mut self) {
        let (vertex, fragment) = (self.vertex, self.fragment);
        let uniforms = by_name(vertex, Storage::Uniform);
        for (id, theirs) in fragment.interface(Storage::Uniform) {
            let Some(&ours) = uniforms.get(fragment.interface_name(id)) else {
                continue;
            };
            let both_use = ours.used && theirs.used;
            if !(self.strict || both_use) || !self.check_types(Code::UniformMismatch, ours, theirs)
            {
                continue;
            }
            if self.strict
                && ours.value.is_some()
                && theirs.value.is_some()
                && ours.value != theirs.value
            {
                let how = "starts with a different value in each stage";
                self.differ(Code::UniformMismatch, ours, theirs, how);
            }
            let named = [(Stage::Vertex, ours), (Stage::Fragment, theirs)];
            let precision_matters = self.is_strict_es()
                && theirs.block.is_none()
                && !(self.named.is_some() && fragment.types.summary(theirs.ty).has_sampler)
                && named.iter().all(|&(stage, variable)| {
                    (self.is_named(stage, variable))
                        .unwrap_or(both_use || fragment.version.is_modern())
                });
            if precision_matters
                && (ours.precision != theirs.precision || !self.same_type(ours.ty, theirs.ty, true))
            {
                self.differ(
                    Code::PrecisionMismatch(Between::Stages),
                    ours,
                    theirs,
                    "has a different precision in each stage",
                );
            }
        }
    }

    fn blocks(&mut self) {
        let (vertex, fragment) = (self.vertex, self.fragment);
        let blocks: FxHashMap<_, _> = vertex
            .blocks
            .iter()
            .map(|(_, block)| (block.name.as_str(), block))
            .collect();
        for (_, theirs) in fragment.blocks.iter() {
            let Some(ours) = blocks.get(theirs.name.as_str()) else {
                continue;
            };
            let same_layout = ours.packing == theirs.packing && ours.row_major == theirs.row_major;
            if !same_layout || !self.same_type(ours.members, theirs.members, false) {
                let message = format!(
                    "the block `{}` has other members or another layout in the vertex stage",
                    theirs.name
                );
                self.errors.push(
                    Diagnostic::error(Code::UniformMismatch, theirs.span, message)
                        .hint_at(ours.span, "declared here"),
                );
            }
        }
    }

    /// In GLSL ES 1.00, what is worked out from an output is only invariant if that output is.
    fn builtin_invariance(&mut self) {
        use BuiltinVariable::*;
        fn invariant(shader: &Shader, builtin: BuiltinVariable) -> Option<&Variable> {
            shader
                .globals
                .iter()
                .map(|&id| &shader[id])
                .find(|variable| variable.builtin == Some(builtin) && variable.invariant)
        }
        for (source, name, derived) in [
            (Position, "gl_Position", FragCoord),
            (PointSize, "gl_PointSize", PointCoord),
        ] {
            if let (None, Some(input), true) = (
                invariant(self.vertex, source),
                invariant(self.fragment, derived),
                self.is_strict_es(),
            ) {
                let message = format!("`{}` can only be `invariant` if `{name}` is", input.name);
                self.errors.push(Diagnostic::error(
                    Code::VaryingMismatch,
                    input.span,
                    message,
                ));
            }
        }
    }
}
