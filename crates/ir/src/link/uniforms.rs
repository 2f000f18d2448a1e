//! The uniforms and samplers of both stages, as one list of each.

use rustc_hash::FxHashMap;
use shadewright_glsl::tree::{self, Scalar, Storage};
use shadewright_source::Diagnostic;

use super::members::{Element, Member, members};
use super::{Feeds, mismatch};
use crate::lower::Feed;
use crate::{Dimension, Sampler, Uniform};

#[derive(Default)]
pub(super) struct Uniforms {
    pub uniforms: Vec<Uniform>,
    pub words: u32,
    pub samplers: Vec<Sampler>,
    /// One for each of `samplers`.
    pub sampler_types: Vec<tree::Sampler>,
    /// By name: each member, and its first index into `uniforms` or `samplers`.
    declared: FxHashMap<String, (Member, usize)>,
}

impl Uniforms {
    /// Adds those of a stage that are new, and gives what feeds the ones that it uses.
    pub fn add_stage(&mut self, shader: &tree::Shader, errors: &mut Vec<Diagnostic>) -> Feeds {
        let mut all_feeds = Feeds::default();
        for (id, variable) in shader.interface(Storage::Uniform) {
            let mut feeds = Vec::new();
            for member in members(shader, id) {
                let index = match self.declared.get(&member.name) {
                    Some((earlier, index)) if earlier.ty == member.ty => *index,
                    Some((earlier, _)) => {
                        errors.push(mismatch("uniform", earlier, &member));
                        break;
                    }
                    None => self.declare(&member),
                };
                self.feed(index, &member, variable, &mut feeds);
            }
            all_feeds.insert(id, feeds);
        }
        all_feeds
    }

    fn declare(&mut self, member: &Member) -> usize {
        let span = member.span;
        let index = match member.ty.element {
            Element::Numeric(shape) => {
                self.uniforms.push(Uniform {
                    name: member.name.clone(),
                    shape: shape.into(),
                    array_len: member.ty.array_len,
                    offset: self.words,
                    initial: None,
                    used: false,
                    span,
                });
                self.words += member.scalars() as u32;
                self.uniforms.len() - 1
            }
            Element::Sampler(sampler) => {
                let (first, dimension) = (self.samplers.len(), dimension(sampler));
                self.samplers
                    .extend(member.element_names().into_iter().map(|name| Sampler {
                        name,
                        dimension,
                        used: false,
                        span,
                    }));
                self.sampler_types.resize(self.samplers.len(), sampler);
                first
            }
        };
        self.declared
            .insert(member.name.clone(), (member.clone(), index));
        index
    }

    fn feed(
        &mut self,
        index: usize,
        member: &Member,
        variable: &tree::Variable,
        feeds: &mut Vec<Feed>,
    ) {
        let count = member.scalars();
        let Element::Numeric(shape) = member.ty.element else {
            self.samplers[index..][..count]
                .iter_mut()
                .for_each(|sampler| sampler.used |= variable.used);
            feeds.extend((index as u32..).take(count).map(Feed::Sampler));
            return;
        };
        let uniform = &mut self.uniforms[index];
        uniform.used |= variable.used;
        if let Some(value) = &variable.value {
            let mask = if shape.scalar == Scalar::Bool {
                1
            } else {
                u32::MAX
            };
            uniform.initial = Some(
                value[member.offset..][..count]
                    .iter()
                    .map(|word| word & mask)
                    .collect(),
            );
        }
        feeds.extend((uniform.offset..).take(count).map(Feed::Uniform));
    }
}

fn dimension(sampler: tree::Sampler) -> Dimension {
    match sampler.dimension {
        tree::Dimension::Cube => Dimension::Cube,
        tree::Dimension::D3 => Dimension::D3,
        _ if sampler.arrayed => Dimension::Array,
        tree::Dimension::D1 | tree::Dimension::D2 | tree::Dimension::Rect => Dimension::D2,
    }
}
