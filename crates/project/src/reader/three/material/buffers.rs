//! The variables of a `GPUComputationRenderer`.

use std::sync::Arc;

use shadewright_engines::Stages;
use shadewright_frame::{Filter, Size};
use shadewright_source::SourceFile;

use super::super::value::{Id, Value};
use super::super::walk::Walker;
use super::textures::{Data, LONGEST_SIDE};
use super::{Describer, Texts};
use crate::world::Buffer;
use crate::{Reading, Shader, Texels, Texture, Value as Given};

const MOST_BUFFERS: usize = 32;
/// The side of a variable whose size only the running page has.
const USUAL_SIDE: f64 = 128.0;

fn size(walker: &Walker<'_>, computation: Id) -> Size {
    let side = |name| {
        walker
            .own(computation, name)
            .known()
            .unwrap_or(USUAL_SIDE)
            .clamp(1.0, LONGEST_SIDE) as u32
    };
    Size::new(side("@width"), side("@height"))
}

impl Describer<'_, '_> {
    /// What reads a variable.
    pub(super) fn buffer(&mut self, variable: Id, is_last_frame: bool) -> Texture {
        let known = self.variables.iter().position(|it| *it == variable);
        let index = known.unwrap_or(self.variables.len()).min(MOST_BUFFERS - 1);
        self.variables
            .extend((index == self.variables.len()).then_some(variable));
        let name = self
            .walker
            .own(variable, "name")
            .plain()
            .unwrap_or_default();
        let usual = Reading {
            filter: Some(Filter::Nearest),
            ..Reading::default()
        };
        Texture {
            texels: Texels::Buffer(index, is_last_frame),
            reading: self.reading(variable, &name, usual),
        }
    }

    /// Adds what a `GPUComputationRenderer` gives a material of its own.
    pub(super) fn computation(&mut self) {
        let Some(computation) = self.field("@computation").id() else {
            return;
        };
        let (Size { width, height }, at) = (
            size(self.walker, computation),
            self.walker.objects[computation].at,
        );
        self.define("resolution", format!("vec2({width}.0, {height}.0)"), at);
        if self.walker.own(computation, "@width").known().is_none() {
            self.note(
                at,
                format!("only the running page has this size, so it is {width}x{height}"),
            );
        }
        let Some(variable) = self.field("@variable").id() else {
            return self.shader.drawing.size = Some([width, height].map(f64::from));
        };
        let (all, mut declarations) = (self.walker.own(variable, "dependencies"), String::new());
        for other in self
            .walker
            .items(&all)
            .iter()
            .flatten()
            .filter_map(Value::id)
        {
            let (name, texture) = (
                self.walker.own(other, "name").plain().unwrap_or_default(),
                self.buffer(other, true),
            );
            declarations += &format!("uniform sampler2D {name};\n");
            self.give(
                &name,
                Given::Picture(texture),
                self.written(variable, "dependencies"),
            );
        }
        self.shader.stages.common = Some(SourceFile::hidden(
            "the variable's dependencies",
            declarations,
        ));
    }
}

/// A buffer for each variable, and for those that they read in turn.
pub(super) fn all(
    walker: &mut Walker<'_>,
    variables: &mut Vec<Id>,
    user: &mut Shader,
) -> Vec<Buffer> {
    let mut buffers = Vec::new();
    while let Some(&variable) = variables.get(buffers.len()) {
        let [material, computation] = ["material", "@computation"]
            .map(|it| walker.own(variable, it).id().unwrap_or(variable));
        let name = walker
            .own(variable, "name")
            .plain()
            .unwrap_or("variable".into());
        let text = Texts::of(walker, material)
            .fragment
            .filter(|it| it.is_known());
        let mut shader = Shader {
            engine: user.engine,
            ..Shader::of(Stages::pair(None, text.and_then(|it| it.source())))
        };
        let (size, start) = (
            size(walker, computation),
            walker.own(variable, "initialValueTexture").id(),
        );
        let mut describer = Describer::new(walker, material, &mut shader, variables);
        describer.all();
        let start = start
            .and_then(|it| describer.texture(it, &name))
            .filter(|it| !matches!(it.texels, Texels::Buffer(..)));
        let at = describer.walker.objects[variable].at;
        if describer.shader.stages.fragment.is_none() {
            describer.note(
                at,
                format!("only the running page has the shader of `{name}`"),
            );
        } else if start.is_none() {
            describer.note(
                at,
                format!("only the running page has the data of `{name}`, so noise stands in"),
            );
        }
        let noise = || Texture {
            texels: Texels::Generated(Arc::new(Data { size, texels: None })),
            reading: Reading::default(),
        };
        buffers.push(Buffer {
            name,
            shader,
            size,
            start: start.unwrap_or_else(noise),
        });
    }
    buffers
}
