//! What is drawn while a shader is set, and in what state.

use std::rc::Rc;

use shadewright_frame::Blend;

use super::Subject;
use super::evaluate::{Evaluator, LEAST_SHARE, SHADER_STEPS};
use super::tree::{Node, Routine};
use super::value::{Art, Assumed, Val};
use crate::{Drawing, Place, Reading, Texels, Texture};

/// The most places that set one shader, the most calls after each, and the most of those that are
/// the game's own, that are looked at.
const MOST_SELECTIONS: usize = 12;
const MOST_CALLS: usize = 160;
const MOST_ENTERED: usize = 16;
/// How many calls deep a draw is looked for, inwards or outwards.
const DEEPEST: usize = 2;
/// For a sprite that is not known, and for a shape in a window that is not.
pub(crate) const SPRITE_SIZE: [f64; 2] = [256.0; 2];
const SHAPE_SIZE: [f64; 2] = [640.0, 360.0];
const DRAWING_WORDS: [&str; 8] = [
    "draw", "render", "blit", "paint", "shader", "set", "detach", "rect",
];

/// What calls have set for later draws.
#[derive(Clone, Default)]
pub(crate) struct State {
    pub tint: Option<[f64; 4]>,
    /// The colour and the alpha of shapes, where those are apart from a tint.
    pub pen: [Option<f64>; 2],
    pub blend: Option<Blend>,
    /// Of every sampler.
    pub reading: Reading,
    /// Of some, by name.
    pub stages: Vec<(String, Reading)>,
    /// The calls that change it in ways that are not followed, by name.
    pub unread: Vec<(Place, String)>,
}

impl State {
    /// Notes a call that is not followed, in place of any earlier one of its name.
    pub fn skip(&mut self, call: Node<'_>) {
        self.unread.retain(|it| it.1 != call.called());
        self.unread.push((call.place(), call.called().into()));
    }
}

/// From the least telling.
#[derive(Clone, PartialEq)]
pub(crate) enum What<'a> {
    /// Only that the shader is set is known.
    Nothing,
    /// It has no picture.
    Shape,
    /// The game's own vertices.
    Mesh,
    Anything,
    Sprite,
    Surface(Val<'a>),
    Art(Rc<Art<'a>>),
}

/// What one of the engine's calls does.
pub(crate) enum Act<'a> {
    /// At most it changes the state.
    Nothing,
    /// It sets another shader, or none.
    End,
    Draw {
        /// Each thing that it may be.
        what: Vec<What<'a>>,
        region: Option<[f64; 4]>,
        tint: Option<[f64; 4]>,
    },
}

/// One thing that is drawn with the shader.
#[derive(Clone)]
pub(crate) struct Drawn<'a> {
    pub what: What<'a>,
    pub call: Node<'a>,
    /// The call that set the shader.
    pub selector: Node<'a>,
    /// The outermost call that leads to it after that, and what holds there.
    pub via: (Node<'a>, Assumed<'a>),
    region: Option<[f64; 4]>,
    pub state: State,
    /// How many calls in it is.
    depth: usize,
}

/// A search onwards from one place that sets the shader.
struct Search<'a> {
    selector: Node<'a>,
    via: (Node<'a>, Assumed<'a>),
    state: State,
    found: Vec<Drawn<'a>>,
    entered: usize,
}

impl<'a> Act<'a> {
    pub fn draw(what: What<'a>) -> Self {
        Self::Draw {
            what: vec![what],
            region: None,
            tint: None,
        }
    }
}

impl Drawn<'_> {
    fn rank(&self) -> (u8, bool, u64) {
        let (kind, area) = match &self.what {
            What::Nothing => (0, 0.0),
            What::Shape => (1, 0.0),
            What::Mesh => (2, 0.0),
            What::Anything => (3, 0.0),
            What::Sprite => (4, 0.0),
            What::Surface(_) => (5, 0.0),
            What::Art(art) => (6, art.size.map_or(0.0, |it| it[0] * it[1])),
        };
        (kind, self.depth == 0, area as u64)
    }
}

/// Whether they are in different branches of one `if`.
pub(super) fn are_rivals(a: Node<'_>, b: Node<'_>) -> bool {
    let script = a.script;
    let conditions = |node: Node<'_>| {
        let blocks = script.around(node.block());
        Vec::from_iter(blocks.filter_map(|it| script.blocks[it].condition))
    };
    let own = conditions(a);
    (conditions(b).iter()).any(|&(condition, holds)| own.contains(&(condition, !holds)))
}

impl<'a> Evaluator<'a> {
    /// The known numbers of some arguments, as the game starts.
    pub fn first_numbers(&mut self, nodes: &[Node<'a>], assumed: &Assumed<'a>) -> Option<Vec<f64>> {
        let rows = self.rows(nodes, assumed);
        rows.into_iter().find_map(|row| {
            let list = row.vals.first().map(|it| self.items(it, &row.fact.assumed));
            let list = list.and_then(|it| it.into_iter().next());
            list.map_or(row.vals, |it| it.vals)
                .iter()
                .map(Val::known)
                .collect()
        })
    }

    /// All that is drawn with a shader, the most telling first.
    pub(super) fn draws(&mut self, subject: &Subject<'_, 'a>) -> Vec<Drawn<'a>> {
        let (calls, _) = self.calls_of(self.language.traits().selectors, subject.word);
        let (mut all, mut count) = (Vec::new(), 0);
        let share = (SHADER_STEPS / 5 / calls.len().max(1)).max(LEAST_SHARE);
        for selector in calls {
            let Some(&shader) = selector.arguments().last() else {
                continue;
            };
            let read = |this: &mut Self| this.ask(|this| this.values(shader, &Assumed::default()));
            let facts = self.within_steps(share, read);
            for fact in facts.iter().filter(|it| (subject.is_own)(&it.val)).take(4) {
                count += 1;
                if count > MOST_SELECTIONS {
                    break;
                }
                let mut search = Search {
                    selector,
                    via: (selector, fact.assumed.clone()),
                    state: State::default(),
                    found: Vec::new(),
                    entered: 0,
                };
                self.outwards(subject, &mut search, selector, &fact.assumed, 0);
                search.add(What::Nothing, selector, None, 0);
                all.append(&mut search.found);
            }
        }
        all.sort_by_key(|it| std::cmp::Reverse(it.rank()));
        all
    }

    /// Looks after a call, and then after the calls of its function if that leaves the shader set.
    fn outwards(
        &mut self,
        subject: &Subject<'_, 'a>,
        search: &mut Search<'a>,
        from: Node<'a>,
        assumed: &Assumed<'a>,
        depth: usize,
    ) {
        let routine = from.routine();
        let calls = &routine.get().calls;
        let (before, rest) = calls.split_at(calls.partition_point(|&it| it < from.id));
        let mut earlier = State::default();
        for &call in &before[before.len().saturating_sub(MOST_CALLS)..] {
            let call = from.with(call);
            if from.is_within(call.block()) {
                self.ask(|this| this.language.act(this, call, assumed, &mut earlier));
            }
        }
        if depth == 0 {
            search.state = earlier;
        } else {
            search.state.tint = search.state.tint.or(earlier.tint);
            search.state.blend = search.state.blend.or(earlier.blend);
        }
        // The engine's call may itself say what it draws on.
        if let Some(Act::Draw { what, .. }) = self.ask(|this| {
            this.language
                .act(this, from, assumed, &mut State::default())
        }) {
            return what
                .into_iter()
                .for_each(|it| search.add(it, from, None, 0));
        }
        let after = rest.iter().skip(1).map(|&it| from.with(it));
        let after = Vec::from_iter(after.filter(|&it| !are_rivals(from, it)).take(MOST_CALLS));
        if self.onwards(search, &after, Some(from), assumed, 0)
            || !search.found.is_empty()
            || depth == DEEPEST
        {
            return;
        }
        let shader = search.selector.arguments().last().copied().unwrap_or(from);
        for (caller, assumed) in self
            .calls_into(routine, assumed)
            .into_iter()
            .take(MOST_SELECTIONS)
        {
            // What the function sets depends on what it is called on.
            let fresh = Assumed::default().called(routine, caller);
            let facts = self.ask(|this| this.values(shader, &fresh));
            if depth > 0 || facts.iter().any(|it| (subject.is_own)(&it.val)) {
                self.outwards(subject, search, caller.call, &assumed, depth + 1);
            }
        }
    }

    /// Says whether the shader is unset among those calls.
    fn onwards(
        &mut self,
        search: &mut Search<'a>,
        calls: &[Node<'a>],
        from: Option<Node<'a>>,
        assumed: &Assumed<'a>,
        depth: usize,
    ) -> bool {
        let found = search.found.len();
        for &call in calls {
            if depth == 0 {
                search.via = (call, assumed.clone());
            }
            let mut state = search.state.clone();
            let act = self.ask(|this| this.language.act(this, call, assumed, &mut state));
            let outermost = call.routine().get().block;
            let always_runs =
                from.map_or(call.block() == outermost, |it| it.is_within(call.block()));
            if always_runs {
                search.state = state;
            }
            let ends = match act {
                Some(Act::Nothing) => false,
                Some(Act::End) => true,
                Some(Act::Draw { what, region, tint }) => {
                    let usual = search.state.tint;
                    search.state.tint = tint.or(usual);
                    what.into_iter()
                        .for_each(|it| search.add(it, call, region, depth));
                    search.state.tint = usual;
                    false
                }
                None => self.inwards(search, call, assumed, depth + 1),
            };
            if ends && (always_runs || search.found.len() > found) {
                return true;
            }
        }
        false
    }

    fn inwards(
        &mut self,
        search: &mut Search<'a>,
        call: Node<'a>,
        assumed: &Assumed<'a>,
        depth: usize,
    ) -> bool {
        if depth > DEEPEST
            || search.entered == MOST_ENTERED
            || self.language.has_function(call.called())
        {
            return false;
        }
        // To find a method takes a search, so only one that sounds like drawing is followed.
        let name = call.called().to_lowercase();
        if call.callee().base().is_some() && !DRAWING_WORDS.iter().any(|it| name.contains(it)) {
            return false;
        }
        let callees = self.ask(|this| this.callees(call, assumed));
        let [callee] = &callees[..] else {
            if name.contains("draw") {
                search.add(What::Anything, call, None, depth);
            }
            return false;
        };
        search.entered += 1;
        let Routine { script, .. } = callee.routine;
        let calls = callee.routine.get().calls.iter().take(MOST_CALLS);
        let calls = Vec::from_iter(calls.map(|&it| script.node(it)));
        self.onwards(search, &calls, None, &callee.entered, depth)
    }
}

impl<'a> Search<'a> {
    fn add(&mut self, what: What<'a>, call: Node<'a>, region: Option<[f64; 4]>, depth: usize) {
        self.found.push(Drawn {
            what,
            call,
            selector: self.selector,
            via: self.via.clone(),
            region,
            state: self.state.clone(),
            depth,
        });
    }
}

/// Draws as the first of them does.
pub(super) fn apply<'a>(of: &mut Evaluator<'a>, all: &[Drawn<'a>], drawing: &mut Drawing) {
    let Some(drawn) = all.first() else { return };
    let State {
        tint,
        blend,
        reading,
        ..
    } = drawn.state;
    drawing.place = Some(drawn.call.place());
    let unread = drawn.state.unread.iter();
    (of.notes).extend(
        unread.map(|(place, name)| (place.clone(), format!("this `{name}` is not followed"))),
    );
    // What fades in starts unseen, and a shadow is the same thing in black.
    let shows =
        |tint: &[f64; 4]| tint[3] > 0.0 && (drawn.what == What::Shape || tint[..3] != [0.0; 3]);
    (drawing.tint, drawing.blend) = (tint.filter(shows), blend);
    for usual in [&mut drawing.main_reading, &mut drawing.other_reading] {
        (usual.filter, usual.wrap) = (reading.filter.or(usual.filter), reading.wrap.or(usual.wrap));
    }
    match &drawn.what {
        What::Art(art) => {
            let reading = of.ask(|this| this.language.reading(this, &Val::Picture(art.clone())));
            let texels = Texels::File(art.file.clone());
            drawing.picture = Some(Texture { texels, reading });
            (drawing.region, drawing.anchor, drawing.is_sprite) = (drawn.region, art.origin, true);
            drawing.size = None;
            of.bind(art, None);
        }
        What::Surface(surface) => {
            let (own, usual) = (
                of.ask(|this| this.language.reading(this, surface)),
                &mut drawing.main_reading,
            );
            (usual.filter, usual.wrap) = (own.filter.or(usual.filter), own.wrap.or(usual.wrap));
        }
        What::Sprite => (drawing.is_sprite, drawing.size) = (true, Some(SPRITE_SIZE)),
        What::Shape => {
            let texels = Texels::Generated(std::sync::Arc::new(White));
            let reading = Reading::default();
            drawing.picture = Some(Texture { texels, reading });
            drawing.size.get_or_insert(SHAPE_SIZE);
        }
        What::Mesh => of.note(
            drawn.call,
            "the game draws vertices of its own here, which are not read",
        ),
        What::Nothing | What::Anything => {}
    }
}

/// What a shape's texture is.
#[derive(Debug)]
struct White;

impl crate::Generator for White {
    fn label(&self) -> String {
        "white, as for a shape".into()
    }

    fn image(&self) -> shadewright_frame::Image {
        use shadewright_frame::{Image, Pixels, Size};
        Image::new(Size::new(1, 1), Pixels::Bytes(vec![[u8::MAX; 4]]))
    }
}
