//! The built-in functions that take a sampler. Their signatures follow from their names.

use shadewright_source::facts::Extension;
use shadewright_source::{Code, Diagnostic, Span};

use super::{Checker, Name};
use crate::grammar::Construct;
use crate::profile::Since;
use crate::tree::{
    Dimension, ExprId, ExprKind, Level, Sampler, Scalar, Shape, TextureCall, TextureOp, Type,
    TypeId, Types,
};
use crate::{Stage, Version};

pub(super) const COMMON_NAMES: [&str; 8] = [
    "texture",
    "texture2D",
    "textureCube",
    "textureLod",
    "texture2DLod",
    "textureGrad",
    "textureSize",
    "texelFetch",
];

#[derive(Clone, Copy, PartialEq)]
enum LevelForm {
    Implicit,
    Explicit,
    Gradient,
}

/// What a function's name says about it.
#[derive(Clone, Copy)]
pub(crate) struct TextureFunction {
    op: TextureOp,
    level: LevelForm,
    has_offset: bool,
    /// The one sampler type of an old name such as `texture2D`.
    only: Option<Sampler>,
    /// `EXT`, `ARB` or nothing.
    vendor: &'static str,
}

/// One way to call a function: the types after the sampler.
pub(crate) struct Form {
    parameters: Vec<TypeId>,
    has_bias: bool,
}

impl TextureFunction {
    pub fn named(name: &str) -> Option<Self> {
        use Dimension::*;
        let mut rest = name;
        let mut eat = |part: &str| rest.strip_prefix(part).map(|after| rest = after).is_some();
        let mut function = Self {
            op: TextureOp::Sample,
            level: LevelForm::Explicit,
            has_offset: false,
            only: None,
            vendor: "",
        };
        if eat("textureSize") {
            function.op = TextureOp::Size;
        } else if eat("texelFetch") {
            (function.op, function.has_offset) = (TextureOp::Fetch, eat("Offset"));
        } else {
            let shadow = eat("shadow");
            if !shadow && !eat("texture") {
                return None;
            }
            let dimension = [
                ("1D", D1),
                ("2DRect", Rect),
                ("2D", D2),
                ("3D", D3),
                ("Cube", Cube),
            ]
            .into_iter()
            .find(|pair| eat(pair.0));
            function.only = dimension.map(|(_, dimension)| Sampler {
                scalar: Scalar::Float,
                dimension,
                arrayed: eat("Array"),
                shadow,
            });
            if eat("Proj") {
                function.op = TextureOp::SampleProjected;
            }
            let level = [("Lod", LevelForm::Explicit), ("Grad", LevelForm::Gradient)]
                .into_iter()
                .find(|pair| eat(pair.0));
            function.level = level.map_or(LevelForm::Implicit, |pair| pair.1);
            match function.only {
                Some(_) => {
                    function.vendor = ["EXT", "ARB"]
                        .into_iter()
                        .find(|vendor| eat(vendor))
                        .unwrap_or("")
                }
                None if shadow => return None,
                None => function.has_offset = eat("Offset"),
            }
        }
        rest.is_empty().then_some(function)
    }

    pub fn is_in(self, version: Version) -> bool {
        match self.only {
            None => version.is_modern(),
            Some(_) if version.is_es() => {
                version == Version::Es(100) && self.extension(version, Stage::Vertex).is_none()
            }
            Some(_) => self.vendor.is_empty(),
        }
    }

    /// The extension that an old name needs.
    fn extension(self, version: Version, stage: Stage) -> Option<Extension> {
        let sampler = self.only?;
        let picks_level = self.level == LevelForm::Gradient
            || self.level == LevelForm::Explicit && stage == Stage::Fragment;
        match version {
            Version::Es(_) if sampler.shadow => Some(Extension::ShadowSamplers),
            Version::Es(_) if sampler.dimension == Dimension::D3 => Some(Extension::Texture3D),
            Version::Es(_) if self.vendor == "EXT" => Some(Extension::TextureLod),
            Version::Desktop(_) if sampler.arrayed => Some(Extension::TextureArray),
            Version::Desktop(_) if self.vendor == "ARB" => Some(Extension::DesktopTextureLod),
            Version::Desktop(..130) if picks_level => Some(Extension::DesktopTextureLod),
            _ => None,
        }
    }

    fn forms(self, sampler: Sampler) -> Vec<Form> {
        let vector = |scalar, length| Shape::vector(scalar, length).id();
        let (axes, is_cube) = (
            sampler.dimension.coordinates(),
            sampler.dimension == Dimension::Cube,
        );
        let has_levels = sampler.dimension != Dimension::Rect;
        let position = axes + u8::from(sampler.arrayed);
        let compared = if sampler.shadow {
            position.max(2) + 1
        } else {
            position
        };
        let coordinates = match self.op {
            _ if is_cube && self.has_offset || compared > 4 => Vec::new(),
            TextureOp::Size => vec![None],
            TextureOp::Fetch if is_cube || sampler.shadow => Vec::new(),
            TextureOp::Fetch => vec![Some(vector(Scalar::Int, position))],
            TextureOp::Sample => vec![Some(vector(Scalar::Float, compared))],
            TextureOp::SampleProjected if is_cube || sampler.arrayed => Vec::new(),
            TextureOp::SampleProjected => (compared + 1..=4)
                .filter(|&n| n == compared + 1 || n == 4)
                .map(|n| Some(vector(Scalar::Float, n)))
                .collect(),
        };
        let level = match (self.level, self.op) {
            (LevelForm::Implicit, _) => Vec::new(),
            (LevelForm::Gradient, _) => vec![vector(Scalar::Float, axes); 2],
            (_, TextureOp::Size | TextureOp::Fetch) => {
                Vec::from_iter(has_levels.then_some(Types::INT))
            }
            _ if !has_levels || sampler.shadow && compared == 4 => return Vec::new(),
            _ => vec![Types::FLOAT],
        };
        let offset = self.has_offset.then(|| vector(Scalar::Int, axes));
        let takes_bias = self.level == LevelForm::Implicit
            && has_levels
            && !(sampler.shadow && position == 3 && sampler.arrayed);
        let biases = if takes_bias {
            &[None, Some(Types::FLOAT)][..]
        } else {
            &[None]
        };
        let form = |coordinate: Option<TypeId>, bias: Option<TypeId>| Form {
            parameters: coordinate
                .into_iter()
                .chain(level.iter().copied())
                .chain(offset)
                .chain(bias)
                .collect(),
            has_bias: bias.is_some(),
        };
        coordinates
            .into_iter()
            .flat_map(|coordinate| biases.iter().map(move |&bias| form(coordinate, bias)))
            .collect()
    }

    /// Each way to call it with that sampler: the result, and each parameter's type and name.
    pub(crate) fn headings(self, sampler: Sampler) -> Vec<(TypeId, Vec<(TypeId, &'static str)>)> {
        let forms = self.forms(sampler).into_iter();
        let forms = forms.filter(|_| self.only.is_none_or(|only| only == sampler));
        let heading = |form: Form| {
            let levels: &[_] = match self.level {
                LevelForm::Gradient => &["dx", "dy"],
                LevelForm::Explicit if sampler.dimension != Dimension::Rect => &["lod"],
                _ => &[],
            };
            let place = match self.op {
                TextureOp::Size => None,
                TextureOp::Fetch => Some("texel"),
                _ if sampler.dimension == Dimension::Cube => Some("direction"),
                _ => Some("uv"),
            };
            let names = place.into_iter().chain(levels.iter().copied());
            let names = names
                .chain(self.has_offset.then_some("offset"))
                .chain(["bias"]);
            (
                self.result(sampler),
                form.parameters.into_iter().zip(names).collect(),
            )
        };
        forms.map(heading).collect()
    }

    fn result(self, sampler: Sampler) -> TypeId {
        let sides = if sampler.dimension == Dimension::Cube {
            2
        } else {
            sampler.dimension.coordinates()
        };
        match self.op {
            TextureOp::Size => Shape::vector(Scalar::Int, sides + u8::from(sampler.arrayed)).id(),
            _ if sampler.shadow => Types::FLOAT,
            _ => Shape::vector(sampler.scalar, 4).id(),
        }
    }
}

impl Checker<'_, '_> {
    pub(super) fn call_texture(
        &mut self,
        name: Name,
        function: TextureFunction,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let sampler = match arguments.first().map(|&first| self.types[self.ty(first)]) {
            Some(Type::Sampler(sampler)) if function.only.is_none_or(|only| only == sampler) => {
                sampler
            }
            _ => {
                let wanted = function
                    .only
                    .map_or("sampler".to_owned(), |only| format!("`{only}`"));
                let error = self.bad_texture_call(name, arguments, span);
                return self.refuse(
                    error.hint(format!("its first argument must be a {wanted}")),
                    span,
                );
            }
        };
        let Some(form) = &self.texture_form(function, sampler, arguments) else {
            let error = function.forms(sampler).first().into_iter().fold(
                self.bad_texture_call(name, arguments, span),
                |error, form| {
                    let types: Vec<_> = form
                        .parameters
                        .iter()
                        .map(|&ty| format!(", {}", self.type_name(ty)))
                        .collect();
                    error.hint(format!(
                        "it can be called as `{}({sampler}{})`",
                        self.text(name),
                        types.concat()
                    ))
                },
            );
            return self.refuse(error, span);
        };
        self.require_texture_function(name, function, form.has_bias);
        let compares_layers = sampler.shadow && sampler.arrayed;
        if compares_layers && function.has_offset && function.level == LevelForm::Implicit {
            let what = format!("`textureOffset` for a `{sampler}`");
            self.cx.require(Since::desktop(130), name.span, &what);
        }
        let call = self.texture_call(function, form, arguments);
        let value = self.add(
            ExprKind::Texture(Box::new(call)),
            function.result(sampler),
            span,
        );
        if sampler.shadow && function.only.is_some() && function.vendor != "EXT" {
            self.as_grey(value)
        } else {
            value
        }
    }

    /// The form that takes the arguments after the first, if that is such a sampler.
    pub(super) fn texture_form(
        &self,
        function: TextureFunction,
        sampler: Sampler,
        arguments: &[ExprId],
    ) -> Option<Form> {
        let fits = |(&argument, &ty): (&ExprId, &TypeId)| {
            self.ty(argument) == ty || self.conversion(self.ty(argument), ty).is_some()
        };
        function.forms(sampler).into_iter().find(|form| {
            function.only.is_none_or(|only| only == sampler)
                && form.parameters.len() == arguments.len() - 1
                && arguments[1..].iter().zip(&form.parameters).all(fits)
        })
    }

    fn bad_texture_call(&self, name: Name, arguments: &[ExprId], span: Span) -> Diagnostic {
        Diagnostic::error(
            Code::NoOverload,
            span,
            format!(
                "`{}` cannot take ({})",
                self.text(name),
                self.argument_types(arguments)
            ),
        )
    }

    fn texture_call(
        &mut self,
        function: TextureFunction,
        form: &Form,
        arguments: &[ExprId],
    ) -> TextureCall {
        let converted = arguments[1..]
            .iter()
            .zip(&form.parameters)
            .map(|(&argument, &ty)| self.convert_argument(argument, ty));
        let mut rest: Vec<_> = converted.collect();
        let bias = rest.pop_if(|_| form.has_bias);
        let offset = rest.pop_if(|_| function.has_offset);
        let coordinate = (function.op != TextureOp::Size).then(|| rest.remove(0));
        let level = match rest[..] {
            [x, y] => Level::Gradient(x, y),
            [level] => Level::Explicit(level),
            _ => bias.map_or(Level::Implicit, Level::Bias),
        };
        if let Some(offset) = offset.filter(|&offset| !self.is_constant(offset)) {
            self.cx.report(self.not_constant(offset, "a texel offset"));
        } else if let Some(offset) = offset.filter(|_| self.cx.is_known_compiler())
            && let Some(value) = self.evaluate(offset)
            && value.iter().any(|&it| !(-8..8).contains(&(it as i32)))
        {
            let message = "a texel offset must be from -8 to 7";
            self.cx
                .strict_error(Code::IndexOutOfRange, self.span(offset), message);
        }
        TextureCall {
            op: function.op,
            sampler: arguments[0],
            coordinate,
            level,
            offset,
        }
    }

    /// The old shadow functions give their one number as an opaque grey.
    fn as_grey(&mut self, value: ExprId) -> ExprId {
        let span = self.span(value);
        let grey = self.add(
            ExprKind::Construct(vec![value]),
            Shape::vector(Scalar::Float, 3).id(),
            span,
        );
        let alpha = self.add(ExprKind::Literal(1f32.to_bits()), Types::FLOAT, span);
        self.add(
            ExprKind::Construct(vec![grey, alpha]),
            Shape::vector(Scalar::Float, 4).id(),
            span,
        )
    }

    fn require_texture_function(&mut self, name: Name, function: TextureFunction, has_bias: bool) {
        if !self.cx.profile.strict {
            return;
        }
        let (version, stage) = (self.cx.version(), self.cx.stage);
        if function.has_offset {
            self.cx.require_construct(Construct::TexelOffset, name.span);
        }
        let what = format!("`{}`", self.text(name));
        let foreign_vendor = function.vendor == if version.is_es() { "ARB" } else { "EXT" };
        // glslang asks a vertex stage for the same extensions.
        let judged_as = if self.cx.is_mesa() {
            Stage::Fragment
        } else {
            stage
        };
        if function.only.is_none() {
            self.cx.require(Since::MODERN, name.span, &what);
        } else if version.is_es() && version.is_modern() || foreign_vendor {
            let advice =
                "newer versions have `texture`, `textureLod` and so on, for every kind of sampler";
            self.cx.refuse_removed(name.span, &what, advice);
        } else if let Some(extension) = function.extension(version, judged_as) {
            self.require_extension(extension, name.span, &what);
        } else if version.is_es()
            && function.level != LevelForm::Implicit
            && stage == Stage::Fragment
        {
            let error = Diagnostic::error(
                Code::WrongStage,
                name.span,
                format!("in {version}, {what} only works in the vertex stage"),
            );
            self.cx.strict(error.hint(format!(
                "`{}EXT` works here, with `GL_EXT_shader_texture_lod`",
                self.text(name)
            )));
        }
        if has_bias && stage == Stage::Vertex {
            self.cx.strict_error(
                Code::WrongStage,
                name.span,
                "a bias only works in the fragment stage",
            );
        }
    }
}
