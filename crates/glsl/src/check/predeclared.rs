//! The `gl_` variables, each declared when it is first named.

use shadewright_source::facts::Extension;
use shadewright_source::{Code, Diagnostic, Span};

use super::{Checker, Name, library};
use crate::profile::Since;
use crate::tree::{
    BinaryOp, BuiltinVariable, ExprId, ExprKind, Field, Precision, Storage, Struct, TypeId, Types,
    VariableId,
};
use crate::{Stage, Version, limits};

#[derive(Clone, Copy)]
enum Kind {
    Pipeline(Stage, Storage, BuiltinVariable, Since),
    /// An input or output of desktop OpenGL's fixed pipeline.
    Legacy(Stage, Storage),
    LegacyVarying,
    LegacyUniform,
    DepthRange,
    /// With the versions that have it.
    Limit(i32, Since),
}

/// Names, their type, and their length if they are arrays.
#[rustfmt::skip]
const TABLE: &[(&str, &str, u32, Kind)] = {
    use {BuiltinVariable::*, Kind::*, Stage::*, Storage::*};
    &[
        ("gl_Position", "vec4", 0, Pipeline(Vertex, Output, Position, Since::ALWAYS)),
        ("gl_PointSize", "float", 0, Pipeline(Vertex, Output, PointSize, Since::ALWAYS)),
        ("gl_VertexID", "int", 0, Pipeline(Vertex, Input, VertexId, Since::MODERN)),
        ("gl_InstanceID", "int", 0, Pipeline(Vertex, Input, InstanceId, Since::both(300, 140))),
        ("gl_FragCoord", "vec4", 0, Pipeline(Fragment, Input, FragCoord, Since::ALWAYS)),
        ("gl_FrontFacing", "bool", 0, Pipeline(Fragment, Input, FrontFacing, Since::ALWAYS)),
        ("gl_PointCoord", "vec2", 0, Pipeline(Fragment, Input, PointCoord, Since::ALWAYS)),
        ("gl_FragColor", "vec4", 0, Pipeline(Fragment, Output, FragColor, Since::ALWAYS)),
        ("gl_FragData", "vec4", limits::DRAW_BUFFERS, Pipeline(Fragment, Output, FragData, Since::ALWAYS)),
        ("gl_FragDepth", "float", 0, Pipeline(Fragment, Output, FragDepth, Since::both(300, 110))),
        ("gl_FragDepthEXT", "float", 0, Pipeline(Fragment, Output, FragDepth, Since::es(100))),
        ("gl_DepthRange", "gl_DepthRangeParameters", 0, DepthRange),
        ("gl_MaxDrawBuffers", "int", 0, Limit(limits::DRAW_BUFFERS as i32, Since::ALWAYS)),
        ("gl_MaxVertexAttribs gl_MaxTextureImageUnits gl_MaxVertexTextureImageUnits", "int", 0, Limit(16, Since::ALWAYS)),
        ("gl_MaxVaryingVectors", "int", 0, Limit(16, Since::both(100, 410))),
        ("gl_MaxVertexOutputVectors gl_MaxFragmentInputVectors", "int", 0, Limit(16, Since::es(300))),
        ("gl_MaxCombinedTextureImageUnits", "int", 0, Limit(32, Since::ALWAYS)),
        ("gl_MaxVaryingFloats gl_MaxVaryingComponents", "int", 0, Limit(64, Since::desktop(110))),
        ("gl_MaxVertexUniformVectors gl_MaxFragmentUniformVectors", "int", 0, Limit(1024, Since::both(100, 410))),
        ("gl_MaxVertexUniformComponents gl_MaxFragmentUniformComponents", "int", 0, Limit(4096, Since::desktop(110))),
        ("gl_MaxLights gl_MaxClipPlanes gl_MaxTextureUnits gl_MaxTextureCoords", "int", 0, Limit(8, Since::desktop(110))),
        ("gl_MinProgramTexelOffset", "int", 0, Limit(-8, Since::both(300, 420))),
        ("gl_MaxProgramTexelOffset", "int", 0, Limit(7, Since::both(300, 420))),
        ("gl_Vertex gl_Color gl_SecondaryColor gl_MultiTexCoord0 gl_MultiTexCoord1 gl_MultiTexCoord2 \
          gl_MultiTexCoord3 gl_MultiTexCoord4 gl_MultiTexCoord5 gl_MultiTexCoord6 gl_MultiTexCoord7",
          "vec4", 0, Legacy(Vertex, Input)),
        ("gl_Normal", "vec3", 0, Legacy(Vertex, Input)),
        ("gl_FogCoord", "float", 0, Legacy(Vertex, Input)),
        ("gl_BackColor gl_BackSecondaryColor gl_ClipVertex", "vec4", 0, Legacy(Vertex, Output)),
        ("gl_FrontColor gl_FrontSecondaryColor", "vec4", 0, LegacyVarying),
        ("gl_TexCoord", "vec4", 8, LegacyVarying),
        ("gl_FogFragCoord", "float", 0, LegacyVarying),
        ("gl_ModelViewMatrix gl_ModelViewMatrixInverse gl_ModelViewMatrixTranspose \
          gl_ModelViewMatrixInverseTranspose gl_ProjectionMatrix gl_ProjectionMatrixInverse \
          gl_ProjectionMatrixTranspose gl_ProjectionMatrixInverseTranspose gl_ModelViewProjectionMatrix \
          gl_ModelViewProjectionMatrixInverse gl_ModelViewProjectionMatrixTranspose \
          gl_ModelViewProjectionMatrixInverseTranspose", "mat4", 0, LegacyUniform),
        ("gl_TextureMatrix", "mat4", 8, LegacyUniform),
        ("gl_NormalMatrix", "mat3", 0, LegacyUniform),
        ("gl_NormalScale", "float", 0, LegacyUniform),
        ("gl_ClipPlane gl_TextureEnvColor", "vec4", 8, LegacyUniform),
        ("gl_Fog", "gl_FogParameters", 0, LegacyUniform),
        ("gl_LightModel", "gl_LightModelParameters", 0, LegacyUniform),
        ("gl_LightSource", "gl_LightSourceParameters", 8, LegacyUniform),
        ("gl_FrontMaterial gl_BackMaterial", "gl_MaterialParameters", 0, LegacyUniform),
    ]
};

/// Each struct's fields, grouped by type.
#[rustfmt::skip]
const STRUCTS: &[(&str, &[(&str, &str)])] = &[
    ("gl_DepthRangeParameters", &[("float", "near far diff")]),
    ("gl_FogParameters", &[("vec4", "color"), ("float", "density start end scale")]),
    ("gl_LightModelParameters", &[("vec4", "ambient")]),
    ("gl_MaterialParameters", &[("vec4", "emission ambient diffuse specular"), ("float", "shininess")]),
    ("gl_LightSourceParameters", &[
        ("vec4", "ambient diffuse specular position halfVector"),
        ("vec3", "spotDirection"),
        ("float", "spotExponent spotCutoff spotCosCutoff constantAttenuation linearAttenuation quadraticAttenuation"),
    ]),
];

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    TABLE.iter().flat_map(|row| row.0.split_whitespace())
}

/// Each name and its type, of those that a stage has in that version, or else in any.
pub(crate) fn of(stage: Stage, version: Option<Version>) -> Vec<(&'static str, String)> {
    let has = |since: Since| version.is_none_or(|it| since.holds(it));
    let rows = TABLE.iter().filter(|row| match row.3 {
        Kind::Pipeline(own, .., since) => own == stage && has(since),
        Kind::Limit(_, since) => has(since),
        Kind::DepthRange => true,
        Kind::Legacy(own, _) => own == stage && has(Since::desktop(110)),
        Kind::LegacyVarying | Kind::LegacyUniform => has(Since::desktop(110)),
    });
    let each = rows.flat_map(|&(names, ty, length, _)| {
        let ty = if length > 0 {
            format!("{ty}[{length}]")
        } else {
            ty.to_owned()
        };
        names.split_whitespace().map(move |name| (name, ty.clone()))
    });
    each.collect()
}

/// Whether it belongs to desktop OpenGL's fixed pipeline.
pub(crate) fn is_legacy(name: &str) -> bool {
    let row = TABLE.iter().find(|row| crate::grammar::lists(row.0, name));
    row.is_some_and(|row| row.3.is_legacy())
}

impl Kind {
    fn is_legacy(self) -> bool {
        matches!(
            self,
            Self::Legacy(..) | Self::LegacyVarying | Self::LegacyUniform
        )
    }
}

impl Checker<'_, '_> {
    pub(super) fn predeclared(&mut self, name: Name) -> Option<VariableId> {
        let text = self.text(name);
        if !text.starts_with("gl_") {
            return None;
        }
        let text = match (text, self.cx.stage) {
            ("gl_Color", Stage::Fragment) => "gl_FrontColor",
            ("gl_SecondaryColor", Stage::Fragment) => "gl_FrontSecondaryColor",
            _ => text,
        };
        let (text, &(_, type_name, length, kind)) = TABLE
            .iter()
            .find_map(|row| Some((row.0.split_whitespace().find(|known| *known == text)?, row)))?;
        if !self.check_predeclared(name, kind) {
            return None;
        }
        let text = text.trim_end_matches("EXT");
        let symbol = self.cx.names.intern(text);
        if let Some(&id) = self.predeclared.get(&symbol) {
            return Some(id);
        }
        let mut ty = self.predeclared_type(type_name, name.span);
        if length > 0 {
            ty = self.sized_array(ty, length, name.span);
        }
        let id = self.add_predeclared(Name { symbol, ..name }, ty, kind);
        self.predeclared.insert(symbol, id);
        Some(id)
    }

    /// Reports a variable that this stage or version lacks, and returns whether it can be used.
    fn check_predeclared(&mut self, name: Name, kind: Kind) -> bool {
        let is_legacy = kind.is_legacy();
        if is_legacy && !self.cx.profile.legacy_builtins {
            return false;
        }
        if let Kind::Pipeline(stage, ..) | Kind::Legacy(stage, _) = kind
            && stage != self.cx.stage
        {
            let error = Diagnostic::error(
                Code::WrongStage,
                name.span,
                format!("`{}` only exists in the {stage} stage", self.text(name)),
            );
            if self.excused.insert(name.symbol, None).is_none() {
                self.cx
                    .report(error.hint(format!("this is compiled as the {} stage", self.cx.stage)));
            }
            return false;
        }
        if self.cx.profile.strict {
            let what = format!("`{}`", self.text(name));
            match kind {
                Kind::Pipeline(_, _, BuiltinVariable::FragColor | BuiltinVariable::FragData, _)
                    if matches!(self.cx.version(), Version::Es(300..)) =>
                {
                    let advice = "declare an output, as in `out vec4 colour;`, and write to that";
                    self.cx.refuse_removed(name.span, &what, advice);
                }
                Kind::Pipeline(..) if what.contains("EXT") => {
                    self.require_extension(Extension::FragDepth, name.span, &what)
                }
                Kind::Pipeline(.., since) | Kind::Limit(_, since) => {
                    self.cx.require(since, name.span, &what)
                }
                _ if is_legacy => self.cx.require(Since::desktop(110), name.span, &what),
                _ => {}
            }
        }
        true
    }

    fn predeclared_type(&mut self, name: &str, span: Span) -> TypeId {
        let Some((_, groups)) = STRUCTS.iter().find(|row| row.0 == name) else {
            return library::shape_named(name).id();
        };
        let fields = groups.iter().flat_map(|&(ty, names)| {
            let ty = library::shape_named(ty).id();
            names.split(' ').map(move |name| Field {
                name: name.to_owned(),
                ty,
                precision: Some(Precision::High),
                offset: 0,
                span,
            })
        });
        self.add_struct(Struct {
            name: name.to_owned(),
            fields: fields.collect(),
            span,
        })
    }

    fn add_predeclared(&mut self, name: Name, ty: TypeId, kind: Kind) -> VariableId {
        let storage = match kind {
            Kind::Pipeline(_, storage, ..) | Kind::Legacy(_, storage) => storage,
            Kind::LegacyVarying if self.cx.stage == Stage::Vertex => Storage::Output,
            Kind::LegacyVarying => Storage::Input,
            Kind::LegacyUniform | Kind::DepthRange => Storage::Uniform,
            Kind::Limit(..) => Storage::Global,
        };
        let mut variable = self.plain_variable(name, ty, storage);
        match kind {
            Kind::Pipeline(_, _, builtin, _) => {
                variable.builtin = Some(builtin);
                variable.precision = self
                    .pipeline_precision(builtin)
                    .filter(|_| self.takes_precision(ty));
            }
            Kind::Limit(value, _) => {
                let single = self.text(name) == "gl_MaxDrawBuffers" && self.has_one_draw_buffer();
                variable.initialiser = Some(self.add(
                    ExprKind::Literal(if single { 1 } else { value as u32 }),
                    ty,
                    name.span,
                ));
                variable.is_const = true;
            }
            Kind::DepthRange => {
                let fields = [0f32, 1.0, 1.0].map(|value| {
                    self.add(ExprKind::Literal(value.to_bits()), Types::FLOAT, name.span)
                });
                variable.initialiser =
                    Some(self.add(ExprKind::Construct(fields.to_vec()), ty, name.span));
            }
            _ => {}
        }
        variable.value = variable.initialiser.and_then(|value| self.evaluate(value));
        self.add_variable(variable)
    }

    fn pipeline_precision(&self, builtin: BuiltinVariable) -> Option<Precision> {
        use BuiltinVariable::*;
        match (self.cx.version(), builtin) {
            (Version::Desktop(_), _) => None,
            (_, PointCoord | FragColor | FragData) | (Version::Es(100), FragCoord | PointSize) => {
                Some(Precision::Medium)
            }
            _ => Some(Precision::High),
        }
    }

    fn has_one_draw_buffer(&self) -> bool {
        self.cx.profile.strict
            && self.cx.version() == Version::Es(100)
            && !self.cx.has_extension(&["GL_EXT_draw_buffers"])
    }

    pub(super) fn is_single_draw_buffer(&self, id: VariableId) -> bool {
        self.variables[id].builtin == Some(BuiltinVariable::FragData) && self.has_one_draw_buffer()
    }

    /// `ftransform()`.
    pub(super) fn fixed_transform(&mut self, span: Span) -> ExprId {
        let [matrix, vertex] = ["gl_ModelViewProjectionMatrix", "gl_Vertex"].map(|text| {
            let symbol = self.cx.names.intern(text);
            self.variable(Name { symbol, span }, false)
        });
        let product = self.binary(matrix, BinaryOp::Mul, span, vertex);
        self.parenthesise(product, span)
    }
}
