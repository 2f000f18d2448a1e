//! The calls that set uniforms, and which of each one's values shows its effect.

use std::collections::{BTreeMap, HashSet};

use shadewright_glsl::identifiers;

use super::Subject;
use super::draws::Drawn;
use super::evaluate::{Evaluator, Facts, LEAST_SHARE, SHADER_STEPS};
use super::tree::{Expr, Node};
use super::value::{Assumed, Fact, Interest, Val};
use crate::{Number, Sends, Sent, Setting, Shader, Texels, Texture, Value};

/// What a script asks before it sends a uniform that may have been removed.
const TEST: &str = "hasUniform";
/// The most calls for one uniform whose values are worked out.
const MOST_SENDS: usize = 12;

/// A uniform, as far as its declaration's words show.
#[derive(Clone, Copy, Default)]
pub(crate) struct Declared {
    /// Of an element.
    pub numbers: Option<usize>,
    pub is_matrix: bool,
    pub is_array: bool,
    is_whole_number: bool,
}

/// One value of a call.
pub(crate) enum Element {
    Number(Number),
    /// With whether there are surely no more.
    List(Vec<Number>, bool),
    Word(String),
    Unknown,
}

/// One call, with one name for its uniform.
#[derive(Clone)]
pub(crate) struct Send<'a> {
    pub call: Node<'a>,
    /// What it may be sent to.
    pub shaders: Facts<'a>,
    /// The name as a value, and how it was come by.
    pub name: Fact<'a>,
    pub values: Vec<Node<'a>>,
    /// Whether the draw that is shown has its value.
    pub is_beside: bool,
}

/// One value that a uniform may be given.
struct Candidate<'a> {
    numbers: Vec<Number>,
    source: Node<'a>,
    /// Whether it is sent where the picture is drawn.
    is_near: bool,
    is_beside: bool,
    is_exact: bool,
}

impl Declared {
    fn of(shader: &Shader, name: &str) -> Option<Self> {
        shader.stages.texts().find_map(|text| {
            let code = text.code();
            let found = identifiers(code).filter(|it| it.1 == name);
            let mut statements = found.map(|(at, _)| {
                let start = code[..at].rfind([';', '}', '{']).map_or(0, |it| it + 1);
                let words = Vec::from_iter(identifiers(&code[start..at]).map(|it| it.1));
                (words, code[at + name.len()..].trim_start().starts_with('['))
            });
            let is_uniform = |word: &&str| matches!(*word, "uniform" | "extern");
            let (words, is_array) = statements.find(|it| it.0.iter().any(is_uniform))?;
            let size = |word: &&str| match word.trim_start_matches(['i', 'u', 'b']).as_bytes() {
                [b'v', b'e', b'c', size @ b'2'..=b'4'] => Some(usize::from(size - b'0')),
                [b'm', b'a', b't', size @ b'2'..=b'4'] => Some(usize::from(size - b'0').pow(2)),
                _ => matches!(*word, "float" | "number" | "int" | "uint" | "bool").then_some(1),
            };
            let kind = words.iter().rfind(|it| size(it).is_some()).unwrap_or(&"");
            Some(Self {
                numbers: size(kind),
                is_matrix: kind.starts_with("mat"),
                is_array,
                is_whole_number: kind.starts_with(['i', 'u']),
            })
        })
    }

    /// What the uniform keeps of some numbers, if they are enough.
    fn fit(self, mut numbers: Vec<Number>) -> Option<Vec<Number>> {
        let each = self.numbers.unwrap_or(numbers.len()).max(1);
        let elements = if self.is_array {
            numbers.len() / each
        } else {
            1
        };
        (numbers.len() >= each).then(|| numbers.truncate(elements * each))?;
        for number in numbers.iter_mut().filter(|_| self.is_whole_number) {
            *number = (number.known()).map_or(number.clone(), |it| Number::Known(it.trunc()));
        }
        Some(numbers)
    }
}

impl Candidate<'_> {
    /// The greatest shows the effect best.
    fn rank(&self) -> impl Ord + use<> {
        let all = || self.numbers.iter().map(Interest::of);
        let unknown = all().filter(|it| *it == Interest::Unknown).count();
        let is_read = unknown < self.numbers.len();
        let is_on = all().any(|it| it != Interest::Zero);
        let varies = self.numbers.iter().any(|it| *it != self.numbers[0]);
        let known = std::cmp::Reverse(unknown);
        (is_on, is_read, self.is_near, known, all().max(), varies)
    }
}

impl<'a> Send<'a> {
    /// Whether the script goes on if the shader has no such uniform.
    fn is_guarded(&self) -> bool {
        let (script, name) = (self.call.script, self.name.val.plain());
        let asks = |test: Node<'_>| match test.arguments().get(1).map(|it| it.expr()) {
            Some(Expr::Text(own)) => name.as_deref() == Some(own),
            _ => test.routine() == self.call.routine(),
        };
        script.blocks[self.call.block()].is_protected || script.calls_of(TEST).any(asks)
    }

    fn is_conditional(&self) -> bool {
        let script = self.call.script;
        (script.around(self.call.block())).any(|it| script.blocks[it].condition.is_some())
    }
}

impl<'a> Evaluator<'a> {
    /// Every call that names a uniform or uses its handle, and whether that is all.
    fn sends(&mut self, word: &str) -> (Vec<Send<'a>>, bool) {
        let traits = self.language.traits();
        let (calls, is_whole) = self.calls_of(&[traits.namers, traits.setters].concat(), word);
        // Each gets its share, so that there are steps left for the values.
        let share = (SHADER_STEPS / 3 / calls.len().max(1)).max(LEAST_SHARE);
        let each = calls.into_iter().flat_map(|call| {
            let read = |this: &mut Self| match traits.namers.contains(&call.called()) {
                true => this.named_sends(call),
                false => this.handled_sends(call),
            };
            self.within_steps(share, |this| this.ask(read))
        });
        (each.collect(), is_whole)
    }

    fn named_sends(&mut self, call: Node<'a>) -> Vec<Send<'a>> {
        let arguments = call.arguments();
        let [shader, name, ref values @ ..] = arguments[..] else {
            return Vec::new();
        };
        // A channel's or a socket's.
        let has_values =
            !values.is_empty() || matches!(name.expr(), Expr::Rest(..) | Expr::Call(..));
        if self.language.traits().setters.is_empty() && !has_values {
            return Vec::new();
        }
        let mut all = Vec::new();
        for name in self.values(name, &Assumed::default()) {
            let mut shaders = self.ask(|this| this.values(shader, &name.assumed));
            shaders.retain(|it| it.val != Val::Nil);
            // The game's own wrapper, whose call inside is found by itself.
            let is_own = |it: &Fact<'_>| matches!(it.val, Val::Instance(..) | Val::Table(..));
            if !shaders.is_empty()
                && shaders.iter().all(is_own)
                && !self.callees(call, &name.assumed).is_empty()
            {
                continue;
            }
            let values = values.to_vec();
            all.push(Send {
                call,
                shaders,
                name,
                values,
                is_beside: false,
            });
        }
        all
    }

    fn handled_sends(&mut self, call: Node<'a>) -> Vec<Send<'a>> {
        let arguments = call.arguments();
        let Some((&handle, values)) = arguments.split_first() else {
            return Vec::new();
        };
        // A texture's stage may be given by its number.
        if matches!(handle.expr(), Expr::Number(_)) {
            let name = Fact::new(Val::Unknown, &Assumed::default());
            return vec![Send {
                call,
                shaders: Vec::new(),
                name,
                values: Vec::new(),
                is_beside: false,
            }];
        }
        let send = |fact: Fact<'a>| {
            let Val::Handle(shader, name) = &fact.val else {
                return None;
            };
            Some(Send {
                call,
                shaders: vec![fact.with((**shader).clone())],
                name: fact.with(Val::Text(super::value::Text::of(name.clone()))),
                values: values.to_vec(),
                is_beside: false,
            })
        };
        let handles = self.values(handle, &Assumed::default());
        handles.into_iter().filter_map(send).collect()
    }

    /// The ways that some values may be, each with what gave it.
    fn elements(
        &mut self,
        nodes: &[Node<'a>],
        assumed: &Assumed<'a>,
    ) -> Vec<(Vec<Element>, Fact<'a>)> {
        let mut all = Vec::new();
        for row in self.rows(nodes, assumed) {
            let lists = row
                .vals
                .iter()
                .filter(|it| matches!(it, Val::Table(..) | Val::List(_)));
            // Only a list by itself is followed in each way that it may be.
            let ways = if lists.count() == 1 { 4 } else { 1 };
            let each = Vec::from_iter(row.vals.iter().map(|it| self.element(it, &row.fact)));
            let ways = ways.min(each.iter().map(Vec::len).fold(1, usize::max));
            let mut each = Vec::from_iter(each.into_iter().map(Vec::into_iter));
            for _ in 0..ways {
                let mut fact = row.fact.clone();
                let own = each.iter_mut().zip(&row.vals).map(|(ways, val)| {
                    let (element, source) = ways.next().unwrap_or((scalar(val), None));
                    fact.source = source.or(fact.source);
                    element
                });
                all.push((own.collect(), fact));
            }
        }
        all
    }

    fn element(&mut self, val: &Val<'a>, row: &Fact<'a>) -> Vec<(Element, Option<Node<'a>>)> {
        let mut all = Vec::new();
        for list in self.items(val, &row.assumed) {
            let (mut numbers, mut is_counted) = (Vec::new(), self.is_counted(val, &list.vals));
            for item in &list.vals {
                match self.items(item, &list.fact.assumed).first() {
                    Some(inner) => numbers.extend(inner.vals.iter().map(Val::number)),
                    None => numbers.push(item.number()),
                }
                is_counted &= item.is_scalar();
            }
            let source = list
                .fact
                .source
                .filter(|_| !list.fact.is_exact || row.source.is_none());
            all.push((Element::List(numbers, is_counted), source));
        }
        all
    }

    /// Whether a list surely has those items and no more.
    fn is_counted(&self, list: &Val<'a>, items: &[Val<'a>]) -> bool {
        let Val::Table(table, _) = list else {
            return true;
        };
        let Expr::Table(written) = table.expr() else {
            return false;
        };
        let last = written.last().map(|it| table.with(it.1).expr());
        let may_give_more = !self.language.traits().has_events
            && matches!(last, Some(Expr::Call(..) | Expr::Rest(..)))
            && items.last() == Some(&Val::Unknown);
        // It is used at once unless it is given a name.
        let is_named = (table.script.assignments.values().flatten()).any(|it| it.value == table.id);
        let grows = ["insert", "array_push"]
            .iter()
            .any(|it| table.script.calls.contains_key(*it))
            || !table.script.assigned("").is_empty();
        !(may_give_more || is_named && grows)
    }

    /// Adds a setting for each uniform, and one more for each call that can be checked.
    pub(super) fn add_settings(
        &mut self,
        subject: &Subject<'_, 'a>,
        drawn: Option<&Drawn<'a>>,
        shader: &mut Shader,
    ) {
        let (sends, mut is_whole) = self.sends(subject.word);
        let words = shader.stages.texts().flat_map(|it| identifiers(it.code()));
        let words = HashSet::<String>::from_iter(words.map(|it| it.1.into()));
        let namers = self.language.traits().namers;
        // For each name, the calls that go to this shader and those that may.
        let mut named = BTreeMap::<String, [Vec<(Send<'a>, bool)>; 2]>::new();
        for send in sends {
            let (all, is_namer) = (&send.shaders, namers.contains(&send.call.called()));
            let own = Vec::from_iter(all.iter().filter(|it| (subject.is_own)(&it.val)));
            let is_other = |it: &Fact<'_>| matches!(it.val, Val::Shader(_));
            let is_others = !all.is_empty() && all.iter().all(is_other);
            if own.is_empty() && is_others && all.iter().all(|it| it.is_exact) {
                continue;
            }
            let Some(name) = send.name.val.plain().filter(|it| !it.is_empty()) else {
                is_whole = false;
                continue;
            };
            let is_sure = !own.is_empty()
                && own.len() == all.len()
                && own.iter().all(|it| it.is_exact)
                && send.name.is_exact
                && subject.is_whole
                && !send.is_guarded();
            let is_known = words.contains(name.split(['.', '[']).next().unwrap_or(&name));
            if is_namer && (is_sure || is_known) {
                let caller = send.name.assumed.caller(send.call.routine());
                let spelled =
                    caller
                        .and(send.name.source)
                        .or(send.call.arguments().get(1).copied());
                shader.settings.push(Setting {
                    must_fit: is_sure,
                    ..Setting::new(&name, Value::Unread, spelled.unwrap_or(send.call).place())
                });
            }
            if is_known && !send.values.is_empty() && !(own.is_empty() && is_others) {
                let (mut send, is_loose) = (send.clone(), own.is_empty());
                if let [only] = own[..] {
                    send.name.assumed = only.assumed.clone();
                }
                named.entry(name).or_default()[usize::from(is_loose)].push((send, is_sure));
            }
        }
        let mut named = Vec::from_iter(named.into_iter().map(|(name, [own, loose])| {
            let mut sends = if own.is_empty() { loose } else { own };
            if let Some(drawn) = drawn {
                super::beside::mark(&mut sends, drawn);
            }
            sends.truncate(MOST_SENDS);
            (name, sends)
        }));
        // Pictures come first, since numbers may be their sizes.
        named.retain(|(name, sends)| !self.add_picture(name, sends, drawn, shader));
        for (name, sends) in named {
            self.add_numbers(&name, &sends, drawn, shader);
        }
        shader.has_all_settings = is_whole && subject.is_whole && drawn.is_some();
    }

    /// Says whether the uniform is sent pictures.
    fn add_picture(
        &mut self,
        name: &str,
        sends: &[(Send<'a>, bool)],
        drawn: Option<&Drawn<'a>>,
        shader: &mut Shader,
    ) -> bool {
        for (send, is_sure) in sends {
            let facts = self.ask(|this| this.values(send.values[0], &send.name.assumed));
            let mut pictures = facts.iter().filter_map(|fact| match &fact.val {
                Val::Picture(art) => Some((art, &fact.val)),
                _ => None,
            });
            let Some((art, val)) = pictures.next() else {
                continue;
            };
            let mut reading = self.ask(|this| this.language.reading(this, val));
            let staged = drawn.into_iter().flat_map(|it| &it.state.stages);
            for (_, own) in staged.filter(|it| it.0 == name) {
                (reading.filter, reading.wrap) =
                    (own.filter.or(reading.filter), own.wrap.or(reading.wrap));
            }
            let texels = Texels::File(art.file.clone());
            let value = Value::Picture(Texture { texels, reading });
            self.bind(art, Some(name));
            shader.settings.push(Setting {
                must_fit: *is_sure && facts.len() == 1 && Declared::of(shader, name).is_some(),
                ..Setting::new(name, value, send.call.place())
            });
            return true;
        }
        false
    }

    fn add_numbers(
        &mut self,
        name: &str,
        sends: &[(Send<'a>, bool)],
        drawn: Option<&Drawn<'a>>,
        shader: &mut Shader,
    ) {
        let found = Declared::of(shader, name);
        let (declared, mut all) = (found.unwrap_or_default(), Vec::new());
        for (send, is_sure) in sends {
            let is_near = drawn.is_some_and(|it| it.selector.routine() == send.call.routine());
            let (mut counts, setter) = (HashSet::new(), send.call.called());
            for (elements, fact) in self.ask(|this| this.elements(&send.values, &send.name.assumed))
            {
                let numbers = self.language.pack(setter, &elements, declared);
                let is_open = elements
                    .iter()
                    .any(|it| matches!(it, Element::List(_, false)));
                counts.insert(numbers.as_ref().filter(|_| !is_open).map(Vec::len));
                let mut numbers = numbers.unwrap_or_default();
                if numbers.is_empty() || is_open {
                    let least = numbers.len().max(declared.numbers.unwrap_or(1));
                    numbers.resize(least, Number::Unknown);
                }
                // A formula is spelled where it is sent, and a number where it is chosen.
                let is_spelled = numbers.iter().all(|it| it.known().is_some()) || !fact.is_exact;
                let source = fact.source.filter(|_| is_spelled).unwrap_or(send.call);
                all.extend(declared.fit(numbers).map(|numbers| Candidate {
                    numbers,
                    source,
                    is_near,
                    is_beside: send.is_beside,
                    is_exact: fact.is_exact,
                }));
            }
            // A test of the value's type may keep it from a call that it does not suit.
            let is_tested = send.is_conditional() && send.call.script.calls.contains_key("type");
            if let [Some(count)] = Vec::from_iter(counts)[..]
                && *is_sure
                && !is_tested
                && found.is_some()
            {
                let value = Value::Formula(vec![Number::Unknown; count]);
                shader.settings.push(Setting {
                    must_fit: true,
                    ..Setting::new(name, value, send.call.place())
                });
            }
        }
        let is_fixed = all
            .iter()
            .all(|it| it.is_exact && it.numbers == all[0].numbers);
        let known = |it: &Candidate<'_>| -> Option<Vec<f64>> {
            it.numbers.iter().map(Number::known).collect()
        };
        let changes_to = (!is_fixed).then(|| all.iter().filter_map(known).collect());
        // Another draw's value is only better than none.
        let own = all
            .iter()
            .filter(|it| it.is_beside)
            .max_by_key(|it| it.rank());
        if own.is_some_and(|it| it.numbers.iter().any(|it| *it != Number::Unknown)) {
            all.retain(|it| it.is_beside);
        }
        if let Some(best) = all.into_iter().rev().max_by_key(Candidate::rank) {
            shader.settings.push(Setting {
                changes_to,
                ..Setting::new(name, best.numbers.into(), best.source.place())
            });
        }
    }

    /// Adds a value that no call is seen to send.
    pub fn add_value(&mut self, name: &str, value: Node<'a>, shader: &mut Shader) {
        let send = Send {
            call: value,
            shaders: Vec::new(),
            name: Fact::new(Val::Unknown, &Assumed::default()),
            values: vec![value],
            is_beside: false,
        };
        let sends = [(send, false)];
        if !self.add_picture(name, &sends, None, shader) {
            self.add_numbers(name, &sends, None, shader);
        }
    }

    /// What is sent under each name, to any shader.
    pub fn summary(&mut self) -> Sends {
        let (sends, mut is_whole) = self.sends("");
        let mut summary = Sends::default();
        for send in &sends {
            let Some(name) = send.name.val.plain() else {
                is_whole = false;
                continue;
            };
            let Some(&value) = send.values.first() else {
                continue;
            };
            for fact in self.ask(|this| this.values(value, &send.name.assumed)) {
                let sent = match fact.val {
                    Val::Nil => continue,
                    Val::Number(Number::Unknown) => Sent::Bounded,
                    Val::Number(number) => number.growth(),
                    _ => Sent::Unknown,
                };
                summary.add(&name, sent, send.is_guarded());
            }
        }
        let is_read =
            self.scripts.unread.is_empty() && self.seen.iter().all(|it| it.fault.is_none());
        summary.is_whole = is_whole && is_read && !self.is_spent() && !sends.is_empty();
        summary
    }
}

fn scalar(val: &Val<'_>) -> Element {
    match val {
        Val::Number(_) | Val::Truth(_) => Element::Number(val.number()),
        _ => val.plain().map_or(Element::Unknown, Element::Word),
    }
}
