//! One run of a fragment shader, as a record that can be read in any order.

use std::fmt;
use std::sync::Arc;

use shadewright_glsl::tree::{Scalar, Storage, TypeId, Types, VariableId};
use shadewright_ir::Output;
use shadewright_ir::watch::{Site, SiteKind};
use shadewright_scene::DrawOrigin;
use shadewright_source::{Sources, Span};

use super::record::{DebugInfo, Record};
use super::value::{Decoder, scalar};
use super::{Draw, Step, StepKind, Value};

/// The most scalars of one variable that are shown.
const MOST_SCALARS: usize = 256;

/// One run of a fragment shader on the pixel. Its steps are numbered from 0.
#[non_exhaustive]
pub struct Fragment {
    /// The draw that it belongs to.
    pub draw: Draw,
    /// What became of it.
    pub fate: Fate,
    /// From 0 at the near plane to 1 at the far one.
    pub depth: f32,
    /// The colour that the shader gave, if it got that far.
    pub output: Option<[f32; 4]>,
    /// The blend mode, as a formula in `new` and `old`, or `none`.
    pub blend: String,
    /// The pixel before it.
    pub before: [f32; 4],
    /// The pixel after it.
    pub after: [f32; 4],
    origin: Arc<DrawOrigin>,
    info: Arc<DebugInfo>,
    record: Record,
}

/// What became of a [`Fragment`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fate {
    /// It was blended onto the pixel.
    Drawn,
    /// The shader discarded it.
    Discarded,
    /// It is behind something that was drawn earlier.
    Hidden {
        /// That thing's depth.
        by: f32,
    },
    /// Its loops went past the limit on iterations, which ends the frame.
    Endless,
}

/// A variable, and what it holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// Such as `vec3[8]`.
    pub type_name: String,
    /// Its value.
    pub value: Value,
}

impl Fragment {
    pub(super) fn new(
        origin: Arc<DrawOrigin>,
        info: Arc<DebugInfo>,
        record: Record,
        target: u8,
    ) -> Self {
        let mut depth = f32::from_bits(record.words[1]);
        let output = record.end.map(|at| {
            let mut colour = [0.0; 4];
            let (site, words) = report(&info, &record, at);
            let SiteKind::End(outputs) = &site.kind else {
                unreachable!("that is where the outputs are");
            };
            for (output, &word) in outputs.iter().zip(words) {
                match *output {
                    Output::Colour {
                        target: own,
                        channel,
                    } if own == target => {
                        colour[usize::from(channel)] = f32::from_bits(word);
                    }
                    Output::Depth => depth = f32::from_bits(word),
                    _ => {}
                }
            }
            colour
        });
        Self {
            draw: Draw::of(&origin),
            fate: match output {
                Some(_) => Fate::Drawn,
                None if record.has_ended => Fate::Discarded,
                None => Fate::Endless,
            },
            depth: if depth > 0.0 { depth.min(1.0) } else { 0.0 },
            output,
            blend: String::new(),
            before: [0.0; 4],
            after: [0.0; 4],
            origin,
            info,
            record,
        }
    }

    /// How many steps were recorded.
    pub fn step_count(&self) -> usize {
        self.record.steps.len()
    }

    /// Whether it took more steps than a trace has room for. Its output is right all the same.
    pub fn is_cut_short(&self) -> bool {
        self.record.is_cut
    }

    /// The uniforms, varyings and built-in inputs that the user's code reads.
    pub fn inputs(&self) -> Vec<Variable> {
        let tree = &self.info.compiled.fragment;
        let given = self.record.given.iter().filter_map(|&at| {
            let (site, words) = report(&self.info, &self.record, at);
            let SiteKind::Given(id) = site.kind else {
                return None;
            };
            let is_input = matches!(tree[id].storage, Storage::Uniform | Storage::Input);
            (is_input && self.info.known.contains(&id))
                .then(|| self.variable(id, &written(site, words, 0)))
        });
        given.collect()
    }

    /// The step of that number, if there is one.
    pub fn step(&self, index: usize) -> Option<Step<'_>> {
        let at = *self.record.steps.get(index)?;
        let (site, words) = report(&self.info, &self.record, at);
        let compiled = &self.info.compiled;
        let tree = &compiled.fragment;
        let step = |kind, name: &str, value| Step {
            line: self.info.line(self.record.words[at as usize] as usize),
            depth: site.depth,
            kind,
            name: name.into(),
            value,
            coordinates: None,
        };
        let value = |ty, skipped| Some(self.decode(ty, &written(site, words, skipped)));
        Some(match site.kind {
            SiteKind::Declare(id) => step(StepKind::Declare, &tree[id].name, None),
            SiteKind::Set(id, ty) => {
                let path = self.decoder().path(tree[id].ty, ty, words[0] as usize);
                step(StepKind::Set, &(self.name(id) + &path), value(ty, 1))
            }
            SiteKind::Branch => step(StepKind::Branch, "", Some(Value::Bool(words[0] != 0))),
            SiteKind::Switch(ty) => step(StepKind::Branch, "", value(ty, 0)),
            SiteKind::Loop => step(StepKind::Loop, "", None),
            SiteKind::Round => {
                let number = self.record.words[at as usize + 1];
                step(StepKind::Round, "", Some(Value::Int(number.into())))
            }
            SiteKind::LoopEnd => step(StepKind::LoopEnd, "", None),
            SiteKind::Break => step(StepKind::Break, "", None),
            SiteKind::Continue => step(StepKind::Continue, "", None),
            SiteKind::Discard => step(StepKind::Discard, "", None),
            SiteKind::Call(id) => step(StepKind::Call, &tree[id].name, None),
            SiteKind::Return(ty) if ty == Types::VOID => step(StepKind::Return, "", None),
            SiteKind::Return(ty) => step(StepKind::Return, "", value(ty, 0)),
            SiteKind::Sample { texture, is_fetch } => {
                let (at, texel) = words.split_at(words.len() - 4);
                let vector = |words: &[u32], kind| {
                    Some(Value::Vector(
                        words.iter().map(|&word| scalar(kind, Some(word))).collect(),
                    ))
                };
                let name = &compiled.shader.samplers[texture as usize].name;
                Step {
                    coordinates: vector(at, if is_fetch { Scalar::Int } else { Scalar::Float }),
                    ..step(StepKind::Sample, name, vector(texel, Scalar::Float))
                }
            }
            SiteKind::Begin | SiteKind::Given(_) | SiteKind::End(_) => {
                unreachable!("these are not steps")
            }
        })
    }

    /// The text of a step, and the texts that it points into.
    #[doc(hidden)]
    pub fn span_of(&self, index: usize) -> (&Sources, Span) {
        (&self.info.compiled.sources, self.site(index).span)
    }

    /// The variables in scope once that step is done, the last declared first.
    pub fn variables(&self, index: usize) -> Vec<Variable> {
        let Some(steps) = self.record.steps.get(..=index) else {
            return Vec::new();
        };
        let (info, tree) = (&self.info, &self.info.compiled.fragment);
        let entry = |at: Option<u32>| Some(info.scopes[at? as usize]);
        let chain = std::iter::successors(entry(self.site(index).scope), |own| entry(own.previous));
        let mut found: Vec<(VariableId, Vec<Option<u32>>)> = Vec::new();
        for id in chain.map(|own| own.variable) {
            let is_shadowed = found
                .iter()
                .any(|&(inner, _)| tree[inner].name == tree[id].name);
            if info.known.contains(&id) && !is_shadowed {
                let scalars = tree.types.scalars(tree[id].ty).min(MOST_SCALARS);
                found.push((id, vec![None; scalars]));
            }
        }
        let mut places = vec![None; tree.variables.len()];
        for (place, (id, _)) in found.iter().enumerate() {
            places[id.index()] = Some(place);
        }
        for &at in self.record.given.iter().chain(steps) {
            let (site, words) = report(info, &self.record, at);
            let (id, first, skipped) = match site.kind {
                SiteKind::Given(id) | SiteKind::Declare(id) => (id, 0, 0),
                SiteKind::Set(id, _) => (id, words[0] as usize, 1),
                _ => continue,
            };
            let Some(place) = places[id.index()] else {
                continue;
            };
            let scalars = &mut found[place].1;
            if words.is_empty() {
                scalars.fill(None);
            }
            for (scalar, at) in scalars.iter_mut().skip(first).zip(skipped..words.len()) {
                *scalar = word_of(site, words, at);
            }
        }
        let found = found.iter();
        found.map(|(id, words)| self.variable(*id, words)).collect()
    }

    /// The next step that is not inside a call or a round that this one starts.
    pub fn step_over(&self, index: usize) -> Option<usize> {
        let depth = self.depth_of(index)?;
        (index + 1..self.step_count()).find(|&later| self.site(later).depth <= depth)
    }

    /// The last step before this one that is no deeper.
    pub fn step_back_over(&self, index: usize) -> Option<usize> {
        let depth = self.depth_of(index)?;
        (0..index).rfind(|&earlier| self.site(earlier).depth <= depth)
    }

    /// The first step after the call or the round that this one is in.
    pub fn step_out(&self, index: usize) -> Option<usize> {
        let depth = self.depth_of(index)?;
        (index + 1..self.step_count()).find(|&later| self.site(later).depth < depth)
    }

    /// The first step that writes or returns a NaN or an infinity.
    pub fn first_non_finite(&self) -> Option<usize> {
        let types = &self.info.compiled.fragment.types;
        self.record.steps.iter().position(|&at| {
            let (site, words) = report(&self.info, &self.record, at);
            let (SiteKind::Set(_, ty) | SiteKind::Return(ty)) = site.kind else {
                return false;
            };
            types
                .shape(ty)
                .is_some_and(|shape| shape.scalar == Scalar::Float)
                && words.iter().any(|&word| !f32::from_bits(word).is_finite())
        })
    }

    fn depth_of(&self, index: usize) -> Option<u32> {
        (index < self.step_count()).then(|| self.site(index).depth)
    }

    pub(super) fn site(&self, index: usize) -> &Site {
        report(&self.info, &self.record, self.record.steps[index]).0
    }

    fn decoder(&self) -> Decoder<'_> {
        Decoder {
            tree: &self.info.compiled.fragment,
            pictures: &self.origin.pictures,
        }
    }

    fn decode(&self, ty: TypeId, mut words: &[Option<u32>]) -> Value {
        self.decoder().decode(ty, &mut words)
    }

    fn name(&self, id: VariableId) -> String {
        self.info.compiled.fragment[id].name.clone()
    }

    fn variable(&self, id: VariableId, words: &[Option<u32>]) -> Variable {
        let tree = &self.info.compiled.fragment;
        Variable {
            name: self.name(id),
            type_name: tree.types.name(tree[id].ty),
            value: self.decode(tree[id].ty, words),
        }
    }
}

/// The site whose index is at that place in a record, and its words.
fn report<'a>(info: &'a DebugInfo, record: &'a Record, at: u32) -> (&'a Site, &'a [u32]) {
    let site = &info.sites[record.words[at as usize] as usize];
    (
        site,
        &record.words[at as usize + 1..][..site.words as usize],
    )
}

fn word_of(site: &Site, words: &[u32], at: usize) -> Option<u32> {
    (site.unwritten.unbounded_shr(at as u32) & 1 == 0).then_some(words[at])
}

fn written(site: &Site, words: &[u32], skipped: usize) -> Vec<Option<u32>> {
    let places = skipped..words.len();
    places.map(|at| word_of(site, words, at)).collect()
}

impl fmt::Debug for Fragment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fragment")
            .field("draw", &self.draw)
            .field("fate", &self.fate)
            .field("output", &self.output)
            .finish_non_exhaustive()
    }
}
