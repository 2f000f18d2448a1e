//! What a vertex stage does that the target's own would not.
//!
//! One that only passes its attributes on is dropped. One that leaves the vertices where they are
//! can run once for each pixel instead, in an engine that has no vertex stage.

use std::collections::HashMap;

use shadewright_engines::{FlatSpace, Transform};
use shadewright_glsl::tree::{BinaryOp, ExprId, ExprKind, Scalar, StmtKind, Storage, VariableId};
use shadewright_rewrite::tree::{assignment, expressions, written};
use shadewright_rewrite::{Component, Draft, Edit, Parsed, Refusal, Result, Text, Tokens, text};
use shadewright_scene::model::Part;

use super::interface::zeros;
use crate::input::Input;
use crate::job::Job;

/// Which of the model, view and projection matrices, as bits.
type Steps = u8;
const ALL_STEPS: Steps = 0b111;

/// What is known of a value.
#[derive(Clone, PartialEq)]
enum Known {
    Lanes(Vec<Component>),
    Matrix(Steps),
    /// The vertex, taken through those matrices.
    Placed(Steps),
}

/// Follows the plain assignments of `main`.
struct Follower<'a> {
    job: &'a Job<'a>,
    parsed: &'a Parsed,
    values: HashMap<VariableId, Known>,
    /// The expressions that give [`Input::Clip`].
    clips: Vec<ExprId>,
}

impl<'a> Follower<'a> {
    fn run(job: &'a Job<'a>, parsed: &'a Parsed) -> Self {
        let shader = &parsed.shader;
        let mut this = Self {
            job,
            parsed,
            values: HashMap::new(),
            clips: Vec::new(),
        };
        let stores = |id| {
            expressions(shader, id)
                .into_iter()
                .flat_map(|id| written(shader, id))
        };
        for &statement in parsed.statements(parsed.main_body()) {
            let given: Vec<_> = match &shader[statement].kind {
                StmtKind::Declare(list) => list
                    .iter()
                    .filter_map(|&id| Some((id, shader[id].initialiser?)))
                    .collect(),
                _ => assignment(shader, statement).into_iter().collect(),
            };
            let known = given
                .iter()
                .filter_map(|&(id, value)| Some((id, this.value(value)?)));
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

    fn global(&self, name: &str) -> Option<&Known> {
        self.values.get(&self.parsed.global(name)?)
    }

    fn variable(&self, id: VariableId) -> Option<Known> {
        let name = &self.parsed.shader[id].name;
        Some(match Input::named(name) {
            Some(Input::Matrix(transform)) => Known::Matrix(match transform {
                Transform::Model => 0b001,
                Transform::View => 0b010,
                Transform::Projection => 0b100,
                Transform::ModelView => 0b011,
                Transform::ViewProjection => 0b110,
                Transform::ModelViewProjection => ALL_STEPS,
            }),
            Some(Input::Clip) => Known::Placed(ALL_STEPS),
            Some(input @ (Input::Position | Input::Uv(_) | Input::Colour)) => {
                Known::Lanes(input.components())
            }
            _ if self.is_guessed_identity(name) => Known::Matrix(0),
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
    fn steps(&self, known: &Known) -> Option<Steps> {
        let own = Input::Position.components();
        match known {
            Known::Placed(steps) => Some(*steps),
            Known::Lanes(lanes) if lanes.len() == 4 => {
                let is_level = self.job.is_flat() && matches!(lanes[2], Component::Scalar(_));
                let is_point = lanes[3] == own[3] || lanes[3] == Component::scalar("1.0");
                (lanes[..2] == own[..2] && (lanes[2] == own[2] || is_level) && is_point)
                    .then_some(0)
            }
            _ => None,
        }
    }

    fn value(&mut self, id: ExprId) -> Option<Known> {
        let shader = &self.parsed.shader;
        let shape = shader.types.shape(shader[id].ty)?;
        let mut lanes = |id| match self.value(id)? {
            Known::Lanes(lanes) => Some(lanes),
            _ => None,
        };
        Some(match &shader[id].kind {
            ExprKind::Variable(variable) => self.variable(*variable)?,
            ExprKind::Literal(bits) => Known::Lanes(vec![Component::number(
                match shape.scalar {
                    Scalar::Float => f32::from_bits(*bits).into(),
                    _ => (*bits as i32).into(),
                },
                Scalar::Float,
            )]),
            ExprKind::Convert(inner) => Known::Lanes(lanes(*inner)?),
            ExprKind::Swizzle(base, swizzle) => {
                let all = lanes(*base)?;
                Known::Lanes(
                    swizzle
                        .components()
                        .iter()
                        .map(|&at| all[usize::from(at)].clone())
                        .collect(),
                )
            }
            ExprKind::Construct(list) if shape.scalar == Scalar::Float && !shape.is_matrix() => {
                let all = list
                    .iter()
                    .map(|&id| lanes(id))
                    .collect::<Option<Vec<_>>>()?
                    .concat();
                Known::Lanes(
                    all.iter()
                        .cycle()
                        .take(shape.components())
                        .cloned()
                        .collect(),
                )
            }
            ExprKind::Binary(first, steps) => {
                let mut known = self.value(*first)?;
                for step in steps {
                    let operand = self.value(step.operand)?;
                    (step.op == BinaryOp::Mul).then_some(())?;
                    known = self.product(known, operand)?;
                }
                if known == Known::Placed(ALL_STEPS) {
                    self.clips.push(id);
                }
                known
            }
            _ => return None,
        })
    }

    fn product(&self, left: Known, right: Known) -> Option<Known> {
        let white = Known::Lanes(vec![Component::scalar("1.0"); 4]);
        match (&left, &right) {
            (Known::Lanes(lanes), _) if right == white && lanes.len() == 4 => Some(left),
            (Known::Matrix(a), Known::Matrix(b)) => (a & b == 0).then_some(Known::Matrix(a | b)),
            (Known::Matrix(a), _) => self
                .steps(&right)
                .filter(|b| a & b == 0)
                .map(|b| Known::Placed(a | b)),
            _ => None,
        }
    }

    /// Whether the vertices end where the engine's own stage would put them.
    fn is_still(&self) -> bool {
        let has_no_matrices = self.job.is_flat()
            && self.job.compiled.engine.conventions().flat_space == FlatSpace::Clip;
        let steps = self
            .global("gl_Position")
            .and_then(|known| self.steps(known));
        steps.is_some_and(|steps| steps == ALL_STEPS || has_no_matrices)
    }
}

/// Gives the vertex stage back if the target needs it.
pub(super) fn settle(
    job: &Job<'_>,
    mut vertex: Draft,
    fragment: &mut Draft,
) -> Result<Option<Draft>> {
    vertex.separate(|_, variable| variable.storage == Storage::Output)?;
    let (parsed, reader) = (vertex.parse()?, fragment.parse()?);
    let follower = Follower::run(job, &parsed);
    let is_still = follower.is_still();
    let mut custom = Vec::new();
    for (_, varying) in reader
        .globals()
        .filter(|(_, it)| it.storage == Storage::Input)
    {
        let name = &varying.name;
        let is_passed = |lane: &Component| !lane.text().starts_with(&Input::Position.name());
        let shape = reader.shader.types.shape(varying.ty);
        match (follower.global(name), shape) {
            _ if name.starts_with("gl_") => {}
            (Some(Known::Lanes(lanes)), Some(shape))
                if lanes.iter().all(is_passed) && lanes.len() == shape.components() =>
            {
                fragment.substitute(name, lanes)?;
            }
            _ if varying.used && parsed.global(name).is_some() => custom.push(name.clone()),
            (_, Some(shape)) if fragment.text().matches(name.as_str()).count() > 1 => {
                let declaration = format!("{shape} {name} = {};", zeros(shape));
                redeclare(fragment, name, &declaration)?;
            }
            _ => redeclare(fragment, name, "")?,
        }
    }
    if custom.is_empty() && is_still {
        return Ok(None);
    }
    trim(job, &mut vertex, &custom)?;
    let is_authors = job.compiled.stages.vertex.is_some();
    if job.dialect.has_vertex_stage() && (is_authors || !job.is_flat()) {
        return Ok(Some(vertex));
    }
    if !is_still || !job.is_flat() {
        let title = job.engine.title();
        let what = match is_still {
            true => {
                format!("this shader is drawn on a mesh, and a port to {title} has no vertex stage")
            }
            false => format!(
                "this vertex stage moves vertices, and a port to {title} has no vertex stage"
            ),
        };
        let tokens = Tokens::of(vertex.text());
        let place = tokens
            .uses("gl_Position")
            .last()
            .map_or(0..0, |at| tokens[at].range());
        return Err(vertex.refusal(place, what).into());
    }
    fold(vertex, fragment, &custom)?;
    Ok(None)
}

fn redeclare(draft: &mut Draft, name: &str, declaration: &str) -> Result<()> {
    draft.separate(|_, variable| variable.name == name && variable.storage != Storage::Local)?;
    draft.rewrite_once(|pass, _| {
        match pass.global(name).map(|id| pass.shader[id].declaration) {
            Some(span) if declaration.is_empty() => pass.remove(span),
            Some(span) => pass.replace(span, declaration),
            None => {}
        }
    })?;
    Ok(())
}

/// Names the usual transform, and drops the varyings that are not `wanted`.
fn trim(job: &Job<'_>, vertex: &mut Draft, wanted: &[String]) -> Result<()> {
    vertex.rewrite_once(|pass, _| {
        let (shader, follower) = (&pass.shader, Follower::run(job, pass));
        let clip = Input::Clip.name();
        follower
            .clips
            .iter()
            .for_each(|&id| pass.replace(shader[id].span, &clip));
        let stores = pass
            .statements(pass.main_body())
            .iter()
            .filter_map(|&id| assignment(shader, id));
        let mut stores = stores.filter(|&(id, _)| shader[id].name == "gl_Position");
        let last = stores.next_back().map(|(_, value)| value);
        if let Some(value) = last.filter(|_| follower.is_still() && follower.clips.is_empty()) {
            pass.replace(shader[value].span, &clip);
        }
    })?;
    vertex.rewrite(|pass, _| {
        let shader = &pass.shader;
        let is_idle = |(_, it): &(_, &shadewright_glsl::tree::Variable)| {
            it.storage == Storage::Output
                && !it.name.starts_with("gl_")
                && !wanted.contains(&it.name)
        };
        for (id, varying) in pass.globals().filter(is_idle) {
            let all = pass.statements(pass.main_body()).iter().copied();
            let stores: Vec<_> = all
                .filter(|&it| assignment(shader, it).is_some_and(|it| it.0 == id))
                .collect();
            if stores.len() + 1 == pass.tokens.uses(&varying.name).count() {
                stores
                    .iter()
                    .for_each(|&store| pass.remove(shader[store].span));
                pass.remove(varying.declaration);
            } else {
                let declarator = pass.declarator(varying.ty, &varying.name);
                pass.replace(varying.declaration, declarator + ";");
            }
        }
    })?;
    crate::idle::drop_idle_locals(vertex)?;
    super::prune(vertex)
}

/// Makes the vertex stage a function that the fragment stage calls first.
fn fold(mut vertex: Draft, fragment: &mut Draft, varyings: &[String]) -> Result<()> {
    let reader = fragment.parse()?;
    let tokens = reader.tokens();
    let theirs = tokens.items(&reader.inactive());
    let inactive = vertex.parse()?.inactive();
    let mut clashes = Vec::new();
    vertex.respell(|text, tokens| {
        let mut edits = Vec::new();
        for item in tokens
            .items(&inactive)
            .iter()
            .filter(|item| item.names != ["main"])
        {
            let words = |item: &shadewright_rewrite::Item<'_>| {
                item.tokens
                    .iter()
                    .map(|it| it.text.to_owned())
                    .collect::<Vec<_>>()
            };
            let rivals: Vec<_> = theirs
                .iter()
                .filter(|it| it.names.iter().any(|name| item.names.contains(name)))
                .collect();
            let is_shared = item.names.len() == 1
                && matches!(item.tokens[0].text, "uniform" | "varying" | "flat");
            if item.tokens[0].text == "precision"
                || rivals
                    .iter()
                    .any(|rival| is_shared || words(rival) == words(item))
            {
                edits.push(text.removal(item.range()));
            } else if !rivals.is_empty() {
                clashes.extend(item.names.iter().map(|&name| name.to_owned()));
            }
        }
        edits
    });
    for name in clashes {
        let new = fragment.take_name(&format!("vertex_{name}"));
        vertex.replace_word(&name, &new);
    }
    let tokens = Tokens::of(vertex.text());
    if let Some(at) = tokens.uses("attribute").next() {
        let what = "this attribute needs a vertex stage";
        return Err(Refusal::from(vertex.refusal(tokens[at].range(), what)));
    }
    let (function, position) = (
        fragment.take_name("vertex_stage"),
        fragment.take_name("clip_position"),
    );
    vertex.replace_word("main", &function);
    let is_read = Tokens::of(vertex.text()).uses("gl_Position").count() > 1;
    vertex.respell(|text, tokens| {
        let blending = tokens.uses("gl_Position").filter(|_| !is_read);
        let sizes = blending.chain(tokens.uses("gl_PointSize"));
        let end = |at| (at..tokens.len()).find(|&end| tokens.text(end) == ";");
        sizes
            .filter_map(|at| Some(text.removal(tokens.bytes(at..end(at)? + 1))))
            .collect()
    });
    vertex.replace_word("gl_Position", &position);
    let declaration = if is_read {
        format!("vec4 {position};\n")
    } else {
        String::new()
    };
    vertex.respell(|text, tokens| {
        let comment = "// What the vertex stage worked out, for this pixel.\n";
        tokens
            .uses(&function)
            .map(|at| Edit::insert(text.line_start(tokens[at].start), comment))
            .collect()
    });
    let folded: Text = text![declaration, vertex.finished(), "\n"];
    for name in varyings {
        let parsed = fragment.parse()?;
        if let Some(id) = parsed.global(name) {
            redeclare(
                fragment,
                name,
                &(parsed.declarator(parsed.shader[id].ty, name) + ";"),
            )?;
        }
    }
    fragment.rewrite_once(|pass, _| {
        let start = pass.item_start(pass.heading(pass.shader.main).start);
        pass.edit(Edit::insert(start, folded.clone()));
        pass.prepend(pass.main_body(), [format!("{function}();").into()]);
    })?;
    fragment.notes.append(&mut vertex.notes);
    Ok(())
}
