//! Formulas, with all that cannot change between frames worked out.

use serde_json::{Value as Json, json};
use shadewright_engines::{Condition, Formula, LightProperty, Situation, Term, Transform};

use crate::model::Material;
use crate::numbers::json_number;

/// Describes the formulas of one draw.
#[derive(Clone, Copy)]
pub(super) struct Formulas<'a> {
    pub material: &'a Material,
    /// The draw's, in the first frame.
    pub now: &'a Situation,
}

impl Formulas<'_> {
    pub fn formula(self, formula: &Formula) -> Json {
        match formula {
            Formula::Terms(terms) => json!({ "terms": self.terms(terms) }),
            Formula::Matrices(all) => {
                json!({ "matrices": Json::from_iter(all.iter().map(transform)) })
            }
            Formula::NormalMatrix => json!({ "normalMatrix": true }),
        }
    }

    fn terms(self, terms: &[Term]) -> Json {
        terms.iter().map(|it| self.term(it)).collect()
    }

    fn term(self, term: &Term) -> Json {
        let read = |name: &str, at: usize| json!({ "read": name, "at": at });
        let fixed = || json_number(term.value(self.material.compiled.engine, self.now).into());
        match *term {
            Term::Number(_) | Term::Layers(_) => fixed(),
            Term::Time => read("clock", 0),
            Term::Delta => read("clock", 1),
            Term::Frame => read("clock", 2),
            Term::WrappedTime(period) => {
                json!({ "apply": "mod", "to": [read("clock", 0), period] })
            }
            Term::Size(axis) => read("size", axis),
            Term::Region(at) => read("region", at),
            Term::Pointer(axis) => read("pointer", axis),
            Term::Drag(at) => read("drag", at),
            Term::Eye(axis) => read("eye", axis),
            Term::Ambient(axis) => read("ambient", axis),
            Term::TextureSize(sampler, axis) => {
                let picture = self.material.textures.get(sampler).and_then(Option::as_ref);
                let surface = picture.and_then(|it| it.surface());
                surface.map_or_else(fixed, |id| json!({ "surface": id.0, "at": axis }))
            }
            Term::Light(property, index, axis) => light(property, index, axis),
            Term::Negated(ref term) => json!({ "apply": "*", "to": [-1, self.term(term)] }),
            Term::Result(operation, ref operands) => {
                json!({ "apply": operation.spelling(), "to": self.terms(operands) })
            }
            Term::If(Condition::PointerPlaced, ref pair) => {
                json!({ "when": "isPointerPlaced", "pair": self.terms(&pair[..]) })
            }
            Term::If(Condition::Lit, ref pair) => {
                json!({ "when": "isLit", "pair": self.terms(&pair[..]) })
            }
            Term::If(condition, ref pair) => {
                self.term(&pair[usize::from(!condition.holds(self.now))])
            }
        }
    }
}

fn light(property: LightProperty, index: usize, axis: usize) -> Json {
    let (kind, name, space, usual) = match property {
        LightProperty::DirectionalColour => ("directional", "colour", None, 0.0),
        LightProperty::Direction(space) => ("directional", "position", space, 0.0),
        LightProperty::PointColour => ("point", "colour", None, 0.0),
        LightProperty::Position(space) => ("point", "position", space, 0.0),
        LightProperty::Range => ("point", "range", None, 0.0),
        LightProperty::Decay(usual) => ("point", "decay", None, usual),
    };
    let space = space.as_ref().map(transform);
    json!({ "light": kind, "index": index, "property": name, "space": space, "usual": usual, "at": axis })
}

/// Its factors, from the left.
fn transform(transform: &Transform) -> Json {
    match transform {
        Transform::Model => json!(["model"]),
        Transform::View => json!(["view"]),
        Transform::Projection => json!(["projection"]),
        Transform::ModelView => json!(["view", "model"]),
        Transform::ViewProjection => json!(["projection", "view"]),
        Transform::ModelViewProjection => json!(["projection", "view", "model"]),
    }
}
