//! Working out whether a vertex stage only passes its attributes on.

use std::collections::HashMap;

use shadewright_engines::{FlatSpace, Transform};
use shadewright_glsl::tree::{BinaryOp, ExprId, ExprKind, Scalar, VariableId};
use shadewright_rewrite::tree::{assignment, declared, expressions, written};
use shadewright_rewrite::{Component, Parsed};
use shadewright_scene::model::Part;

use crate::shader::input::Input;
use crate::shader::job::Job;

/// Which of the model, view and projection matrices, as bits.
type Steps = u8;
const ALL_STEPS: Steps = 0b111;

/// What is known of a value.
#[derive(Clone, PartialEq)]
pub(super) enum KnownValue {
    Lanes(Vec<Component>),
    Matrix(Steps),
    /// The vertex, taken through those matrices.
    Placed(Steps),
}

/// Follows the plain assignments of `main`.
pub(super) struct Evaluator<'a> {
    job: &'a Job<'a>,
    parsed: &'a Parsed,
    values: HashMap<VariableId, KnownValue>,
    /// The expressions that give [`Input::Clip`].
    pub clips: Vec<ExprId>,
}

impl<'a> Evaluator<'a> {
    pub fn run(job: &'a Job<'a>, parsed: &'a Parsed) -> Self {
        let shader = &parsed.shader;
        let mut this = Self {
            job,
            parsed,
            values: HashMap::new(),
            clips: Vec::new(),
        };
        let stored = |id| written(shader, id);
        let stores = |id| expressions(shader, id).into_iter().flat_map(stored);
        for &statement in parsed.statements(parsed.main_body()) {
            let own = declared(shader, statement).iter();
            let given = own.filter_map(|&id| Some((id, shader[id].initialiser?)));
            let given = given.chain(assignment(shader, statement));
            let known = given.filter_map(|(id, value)| Some((id, this.value(value)?)));
            let known: Vec<_> = known.collect();
            stores(statement).for_each(|id| _ = this.values.remove(&id));
            this.values.extend(known);
        }
        let others = parsed.functions().filter(|(id, _)| *id != shader.main);
        others
            .flat_map(|(_, body)| stores(body))
            .for_each(|id| _ = this.values.remove(&id));
        if !parsed.returns(parsed.main_body()).is_empty() {
            this.values.clear();
        }
        this
    }

    pub fn global(&self, name: &str) -> Option<&KnownValue> {
        self.values.get(&self.parsed.global(name)?)
    }

    fn variable(&self, id: VariableId) -> Option<KnownValue> {
        let name = &self.parsed.shader[id].name;
        Some(match Input::named(name) {
            Some(Input::Matrix(transform)) => KnownValue::Matrix(match transform {
                Transform::Model => 0b001,
                Transform::View => 0b010,
                Transform::Projection => 0b100,
                Transform::ModelView => 0b011,
                Transform::ViewProjection => 0b110,
                Transform::ModelViewProjection => ALL_STEPS,
            }),
            Some(Input::Clip) => KnownValue::Placed(ALL_STEPS),
            Some(input @ (Input::Position | Input::Uv(_) | Input::Colour)) => {
                KnownValue::Lanes(input.components())
            }
            _ if self.is_guessed_identity(name) => KnownValue::Matrix(0),
            _ => return self.values.get(&id).cloned(),
        })
    }

    /// A host's own name for a matrix that the target's engine will apply instead.
    fn is_guessed_identity(&self, name: &str) -> bool {
        let setting = self.job.setting(name);
        let setting = setting.filter(|it| it.origin == shadewright_scene::Origin::Guess);
        let identity = glam::DMat4::IDENTITY.to_cols_array();
        self.job.is_flat()
            && setting
                .and_then(|it| Part::constants(&it.formula))
                .is_some_and(|it| it == identity)
    }

    /// How far the vertex has been taken, if the value is the vertex.
    fn steps(&self, known: &KnownValue) -> Option<Steps> {
        let own = Input::Position.components();
        match known {
            KnownValue::Placed(steps) => Some(*steps),
            KnownValue::Lanes(lanes) if lanes.len() == 4 => {
                let is_level = self.job.is_flat() && matches!(lanes[2], Component::Scalar(_));
                let is_point = lanes[3] == own[3] || lanes[3] == Component::scalar("1.0");
                (lanes[..2] == own[..2] && (lanes[2] == own[2] || is_level) && is_point)
                    .then_some(0)
            }
            _ => None,
        }
    }

    fn value(&mut self, id: ExprId) -> Option<KnownValue> {
        let shader = &self.parsed.shader;
        let shape = shader.types.shape(shader[id].ty)?;
        let mut lanes = |id| match self.value(id)? {
            KnownValue::Lanes(lanes) => Some(lanes),
            _ => None,
        };
        Some(match &shader[id].kind {
            ExprKind::Variable(variable) => self.variable(*variable)?,
            ExprKind::Literal(bits) => {
                let number = match shape.scalar {
                    Scalar::Float => f32::from_bits(*bits).into(),
                    _ => (*bits as i32).into(),
                };
                KnownValue::Lanes(vec![Component::number(number, Scalar::Float)])
            }
            ExprKind::Convert(inner) => KnownValue::Lanes(lanes(*inner)?),
            ExprKind::Swizzle(base, swizzle) => {
                let (all, picked) = (lanes(*base)?, swizzle.components().iter());
                KnownValue::Lanes(picked.map(|&at| all[usize::from(at)].clone()).collect())
            }
            ExprKind::Construct(list) if shape.scalar == Scalar::Float && !shape.is_matrix() => {
                let all: Option<Vec<_>> = list.iter().map(|&id| lanes(id)).collect();
                let all = all?.concat().into_iter().cycle();
                KnownValue::Lanes(all.take(shape.components()).collect())
            }
            ExprKind::Binary(first, steps) => {
                let mut known = self.value(*first)?;
                for step in steps {
                    let operand = self.value(step.operand)?;
                    (step.op == BinaryOp::Mul).then_some(())?;
                    known = self.product(known, operand)?;
                }
                if known == KnownValue::Placed(ALL_STEPS) {
                    self.clips.push(id);
                }
                known
            }
            _ => return None,
        })
    }

    fn product(&self, left: KnownValue, right: KnownValue) -> Option<KnownValue> {
        let white = KnownValue::Lanes(vec![Component::scalar("1.0"); 4]);
        match (&left, &right) {
            (KnownValue::Lanes(lanes), _) if right == white && lanes.len() == 4 => Some(left),
            (KnownValue::Matrix(a), KnownValue::Matrix(b)) => {
                (a & b == 0).then_some(KnownValue::Matrix(a | b))
            }
            (KnownValue::Matrix(a), _) => self
                .steps(&right)
                .filter(|b| a & b == 0)
                .map(|b| KnownValue::Placed(a | b)),
            _ => None,
        }
    }

    /// Whether the vertices end where the engine's own stage would put them.
    pub fn is_still(&self) -> bool {
        let has_no_matrices = self.job.is_flat()
            && self.job.compiled.engine.conventions().flat_space == FlatSpace::Clip;
        let steps = self
            .global("gl_Position")
            .and_then(|known| self.steps(known));
        steps.is_some_and(|steps| steps == ALL_STEPS || has_no_matrices)
    }
}
