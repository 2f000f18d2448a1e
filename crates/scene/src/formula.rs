//! An engine's or a guessed formula, in the names that a scene's expressions use.

use shadewright_engines::{Condition, Formula, Operation, Situation, Term};

use crate::Scene;
use crate::model::{Extent, Material, Part};

const STILL_CAMERA: &str = "the camera and what it sees stand still";

/// Spells the formulas of one draw.
#[derive(Clone, Copy)]
pub(crate) struct FormulaWriter<'a> {
    pub scene: &'a Scene,
    pub material: &'a Material,
    /// The draw's, in the first frame.
    pub now: &'a Situation,
    /// What had to be taken for granted, where a scene has no name for something.
    pub assumption: Option<&'static str>,
}

impl FormulaWriter<'_> {
    /// A part for each of `numbers`, which are the uniform's in the first frame.
    pub fn parts(&mut self, formula: &Formula, numbers: &[f64]) -> Vec<Part> {
        let mut parts: Vec<_> = numbers.iter().copied().map(Part::Number).collect();
        let Formula::Terms(terms) = formula else {
            self.assumption = Some(STILL_CAMERA);
            return parts;
        };
        for (part, term) in parts.iter_mut().zip(terms) {
            if let Some(text) = self.text(term) {
                *part = Part::Glsl(text, 1);
            }
        }
        parts
    }

    /// `None` if it keeps the value that it has now.
    pub fn text(&mut self, term: &Term) -> Option<String> {
        let lane = |name: &str, axis: usize| Some(format!("{name}.{}", ["x", "y"][axis]));
        match *term {
            Term::Number(_) | Term::Layers(_) => None,
            // Starting again only guards a float's precision, which is the target's own affair.
            Term::Time | Term::WrappedTime(_) => Some("time".into()),
            Term::Frame => Some("frame".into()),
            Term::Size(axis) if self.now.size == self.scene.size => lane("size", axis),
            Term::Size(axis) => lane("target_size", axis),
            Term::Pointer(axis) => lane("mouse", axis),
            Term::Drag(at) => Some(format!("mouse_drag.{}", ["x", "y", "z", "w"][at])),
            Term::TextureSize(sampler, axis) => lane(self.texture_size(sampler)?, axis),
            Term::Negated(ref term) => match &**term {
                Term::Result(Operation::Subtract, pair) => {
                    self.result(Operation::Subtract, &[pair[1].clone(), pair[0].clone()])
                }
                other => self.result(Operation::Subtract, &[Term::Number(0.0), other.clone()]),
            },
            Term::Result(operation, ref operands) => self.result(operation, operands),
            Term::If(condition, ref pair) => {
                let holds = self.holds(condition);
                self.text(&pair[usize::from(!holds)])
            }
            Term::Delta => self.assume("every frame lasts 1/60 of a second"),
            Term::Region(_) => self.assume("the sprite's region stays as it begins"),
            Term::Eye(_) => self.assume(STILL_CAMERA),
            Term::Ambient(_) | Term::Light(..) => {
                self.assume("the lights and the camera stay as they begin")
            }
        }
    }

    fn assume<T>(&mut self, what: &'static str) -> Option<T> {
        self.assumption = Some(what);
        None
    }

    fn holds(&self, condition: Condition) -> bool {
        // A scene's pointer is always somewhere. The others hold in every frame or in none.
        condition == Condition::PointerPlaced || condition.holds(self.now)
    }

    fn texture_size(&mut self, sampler: usize) -> Option<&'static str> {
        let picture = self.material.textures[sampler].as_ref()?;
        if Some(sampler) == self.material.compiled.main_sampler {
            return Some("texture_size");
        }
        match &self.scene.surface(picture.surface()?).size {
            Extent::Screen | Extent::Picture => Some("size"),
            Extent::Given(size) if size.constant().is_some() => None,
            Extent::Given(_) => self.assume("the surface that is read keeps its size"),
        }
    }

    fn result(&mut self, operation: Operation, operands: &[Term]) -> Option<String> {
        let texts = Vec::from_iter(operands.iter().map(|it| self.text(it)));
        texts.iter().flatten().next()?;
        let operand = |(text, term): (Option<String>, &Term)| match text {
            Some(text) if operation.is_operator() && text.contains(' ') => format!("({text})"),
            Some(text) => text,
            None => format!("{:?}", term.value(self.material.compiled.engine, self.now)),
        };
        let texts = Vec::from_iter(texts.into_iter().zip(operands).map(operand));
        let name = operation.spelling();
        Some(match operation.is_operator() {
            true => texts.join(&format!(" {name} ")),
            false => format!("{name}({})", texts.join(", ")),
        })
    }
}
