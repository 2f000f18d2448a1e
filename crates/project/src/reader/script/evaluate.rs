//! The values that an expression may have. Nothing is run: a name stands for whatever is assigned
//! to it, and a parameter for whatever is passed.

use std::collections::HashMap;
use std::rc::Rc;

use shadewright_engines::Term;

use super::scripts::{Mention, Scripts};
use super::tree::{Expr, Id, Node, Routine, Script};
use super::value::{Art, Assumed, Caller, Fact, Part, Text, Val, trimmed};
use super::{Language, arithmetic};
use crate::{Number, Place};

/// The most expressions that are looked at for one question, and for all of one kind.
const QUESTION_STEPS: usize = 3_000;
pub(super) const SHADER_STEPS: usize = 200_000;
/// The fewest that it may take to find which shader a call is about.
pub(super) const LEAST_SHARE: usize = 100;
const DEEPEST: usize = 80;
/// The most scripts that one name is looked for in, and the most bytes that are parsed in all.
const MOST_SCRIPTS: usize = 32;
const FEW_SCRIPTS: usize = 12;
const MOST_BYTES: usize = 6 << 20;
/// The most combinations of operands that are worked out.
const MOST_ROWS: usize = 96;
/// The most steps of a loop that are followed.
const MOST_COUNTED: usize = 32;

pub(crate) type Facts<'a> = Vec<Fact<'a>>;

/// Values that belong together, and how they were come by.
pub(crate) struct Row<'a> {
    pub vals: Vec<Val<'a>>,
    pub fact: Fact<'a>,
}

/// Answers questions about one game's scripts.
pub(crate) struct Evaluator<'a> {
    pub scripts: &'a Scripts,
    pub language: &'a dyn Language,
    /// The pictures that are bound, each with its sampler. The one that is drawn has none.
    pub bound: Vec<(Rc<Art<'a>>, Option<String>)>,
    /// What was seen and cannot be followed.
    pub notes: Vec<(Place, String)>,
    /// The scripts that were looked at.
    pub seen: Vec<&'a Script>,
    /// By where each one's text is.
    opened: HashMap<*const u8, &'a Script>,
    mentioning: HashMap<(String, Mention, *const Script), (Vec<&'a Script>, bool)>,
    /// The values of expressions when nothing is assumed.
    known: HashMap<(*const Script, Id), Facts<'a>>,
    visited: Vec<Node<'a>>,
    bytes: usize,
    /// Left for this question, for all, and for work aside.
    steps: usize,
    all_steps: usize,
    spare_steps: usize,
    depth: usize,
    /// The assignments and returns that are being followed.
    pub(super) active: Vec<(Node<'a>, Assumed<'a>)>,
    pub(super) callers: HashMap<(*const Script, usize), Rc<[Caller<'a>]>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(scripts: &'a Scripts, language: &'a dyn Language) -> Self {
        Self {
            scripts,
            language,
            bound: Vec::new(),
            notes: Vec::new(),
            seen: Vec::new(),
            opened: HashMap::new(),
            mentioning: HashMap::new(),
            known: HashMap::new(),
            visited: Vec::new(),
            bytes: 0,
            steps: 0,
            all_steps: SHADER_STEPS,
            spare_steps: SHADER_STEPS / 2,
            depth: 0,
            active: Vec::new(),
            callers: HashMap::new(),
        }
    }

    /// Whether so much was looked at that answers have begun to be unknown.
    pub fn is_spent(&self) -> bool {
        self.all_steps == 0 || self.bytes > MOST_BYTES
    }

    /// Does some work with steps of its own, so that one hard question spoils no other.
    pub fn ask<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let steps = std::mem::replace(&mut self.steps, QUESTION_STEPS);
        let answer = work(self);
        self.steps = steps;
        answer
    }

    /// Does some work that may take at most so many of the steps that are left.
    pub fn within_steps<T>(&mut self, most: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let spared = self.all_steps.saturating_sub(most);
        self.all_steps -= spared;
        let answer = work(self);
        self.all_steps += spared;
        answer
    }

    /// Does one of several parts of a question, and leaves some steps for the others.
    pub(super) fn sparing<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.within_steps(self.steps - self.steps / 4, work)
    }

    /// Does some work whose answer is kept, and so must not depend on who first asked for it.
    pub(super) fn aside<T>(&mut self, most: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let given = most.min(self.spare_steps);
        self.spare_steps -= given;
        let own = std::mem::replace(&mut self.all_steps, given);
        let answer = work(self);
        self.spare_steps += std::mem::replace(&mut self.all_steps, own);
        answer
    }

    /// Takes a picture to be bound, so that its size follows whatever stands in for it.
    pub fn bind(&mut self, art: &Rc<Art<'a>>, sampler: Option<&str>) {
        self.bound.push((art.clone(), sampler.map(String::from)));
        self.known.retain(|_, all| {
            all.iter()
                .all(|it| !it.val.is_scalar() && !matches!(it.val, Val::List(_) | Val::Several(_)))
        });
    }

    /// Says whether there is a step left to take.
    pub(super) fn step(&mut self) -> bool {
        let has_steps = self.steps > 0 && self.all_steps > 0;
        if has_steps {
            (self.steps, self.all_steps) = (self.steps - 1, self.all_steps - 1);
        }
        has_steps
    }

    /// For work that is wanted once, however often an expression is looked at.
    pub fn is_first_visit(&mut self, node: Node<'a>) -> bool {
        let is_first = !self.visited.contains(&node);
        self.visited.extend(is_first.then_some(node));
        is_first
    }

    pub fn note(&mut self, node: Node<'_>, what: impl Into<String>) {
        let what = what.into();
        if self.notes.iter().all(|it| it.1 != what) {
            self.notes.push((node.place(), what));
        }
    }

    pub fn open(&mut self, source: &'a super::scripts::Source) -> Option<&'a Script> {
        let text = source.file.text();
        if let Some(script) = self.opened.get(&text.as_ptr()) {
            return Some(script);
        }
        if self.bytes > MOST_BYTES {
            return None;
        }
        // Many small scripts cost something too.
        self.bytes += text.len() + 1000;
        let script = self.scripts.parsed(source);
        self.seen.push(script);
        self.opened.insert(text.as_ptr(), script);
        Some(script)
    }

    /// The scripts that mention a name that way, with the nearest to a script first, and whether
    /// that is all of them.
    pub fn scripts_with(
        &mut self,
        name: &str,
        mention: Mention,
        near: &Script,
    ) -> (Vec<&'a Script>, bool) {
        let key = (name.to_owned(), mention, std::ptr::from_ref(near));
        if let Some(known) = self.mentioning.get(&key) {
            return known.clone();
        }
        let mut all = self.scripts.mentioning(name, mention);
        let own = near.file.name().bytes();
        all.sort_by_cached_key(|it| {
            let shared = own.clone().zip(it.file.name().bytes());
            std::cmp::Reverse(shared.take_while(|(a, b)| a == b).count())
        });
        let count = all.len();
        // So common a name says little of what is far away.
        all.truncate(if count > MOST_SCRIPTS {
            FEW_SCRIPTS
        } else {
            count
        });
        let scripts = Vec::from_iter(all.into_iter().filter_map(|it| self.open(it)));
        let is_whole = scripts.len() == count;
        self.mentioning.insert(key, (scripts.clone(), is_whole));
        (scripts, is_whole)
    }

    /// Each value of an expression. There is always one.
    pub fn values(&mut self, node: Node<'a>, assumed: &Assumed<'a>) -> Facts<'a> {
        let mut facts = self.all_values(node, assumed);
        for fact in &mut facts {
            if let Val::Several(all) = &fact.val {
                fact.val = all.first().cloned().unwrap_or(Val::Nil);
            }
        }
        facts
    }

    /// As [`values`](Self::values), with all that a call gives.
    pub(super) fn all_values(&mut self, node: Node<'a>, assumed: &Assumed<'a>) -> Facts<'a> {
        if self.depth == DEEPEST || !self.step() {
            return vec![Fact::new(Val::Unknown, assumed)];
        }
        let is_worth_keeping = assumed.is_empty()
            && matches!(
                node.expr(),
                Expr::Call(..) | Expr::Index(..) | Expr::Local(_) | Expr::Global(_) | Expr::Name(_)
            );
        let key = is_worth_keeping.then_some((std::ptr::from_ref(node.script), node.id));
        if let Some(known) = key.and_then(|it| self.known.get(&it)) {
            return known.clone();
        }
        self.depth += 1;
        let facts = stacker::maybe_grow(256 << 10, 4 << 20, || self.work_out(node, assumed));
        self.depth -= 1;
        let facts = trimmed(facts, assumed);
        if let Some(key) = key.filter(|_| self.steps > 0 && self.all_steps > 0) {
            self.known.insert(key, facts.clone());
        }
        facts
    }

    /// Each value of the second expression, for each of the first.
    fn then(
        &mut self,
        node: Node<'a>,
        assumed: &Assumed<'a>,
        mut next: impl FnMut(&mut Self, Fact<'a>) -> Facts<'a>,
    ) -> Facts<'a> {
        let first = self.values(node, assumed).into_iter();
        first.flat_map(|fact| next(self, fact)).collect()
    }

    pub fn truth(&self, val: &Val<'a>) -> Option<bool> {
        match val {
            Val::Nil => Some(false),
            Val::Truth(truth) => Some(*truth),
            Val::Number(number) if self.language.traits().is_zero_false => {
                number.known().map(|it| it > 0.5)
            }
            Val::Unknown => None,
            _ => Some(true),
        }
    }

    fn work_out(&mut self, node: Node<'a>, assumed: &Assumed<'a>) -> Facts<'a> {
        let just = |val| vec![Fact::new(val, assumed)];
        match *node.expr() {
            Expr::Unknown => just(Val::Unknown),
            Expr::Nil => just(Val::Nil),
            Expr::Truth(truth) => just(Val::Truth(truth)),
            Expr::Number(number) => just(number.into()),
            Expr::Text(ref text) => just(Val::Text(Text(
                [Part::Plain(text.clone(), Some(node))].into(),
            ))),
            Expr::Table(_) => just(Val::Table(node, assumed.clone())),
            Expr::Function(index) => just(Val::Function(node.function(index), assumed.clone())),
            Expr::Instance(ref class) => just(Val::Instance(class.clone(), Assumed::default())),
            Expr::Local(_) | Expr::Global(_) | Expr::Name(_) | Expr::Index(..) => {
                self.variable(node, assumed)
            }
            Expr::Parameter(function, at) => self.parameter(node.function(function), at, assumed),
            Expr::Rest(function, from) => self.rest(node.function(function), from, assumed),
            Expr::Call(..) => self.call(node, assumed),
            Expr::Apply("#", ref of) => self.then(node.with(of[0]), assumed, |this, fact| {
                vec![fact.with(this.length(&fact.val))]
            }),
            Expr::Apply(operator, _) => {
                let mut operands = node.arguments().into_iter();
                let mut facts = self.values(operands.next().unwrap_or(node), assumed);
                let apply = |vals: &[_]| arithmetic::apply(operator, vals).unwrap_or(Val::Unknown);
                let Some(second) = operands.next() else {
                    let is_not = operator == "not";
                    for fact in &mut facts {
                        fact.val = match is_not {
                            true => {
                                (self.truth(&fact.val)).map_or(Val::Unknown, |it| Val::Truth(!it))
                            }
                            false => apply(std::slice::from_ref(&fact.val)),
                        };
                    }
                    return facts;
                };
                let mut all = Vec::new();
                for first in facts {
                    for fact in self.values(second, &first.assumed) {
                        let val = apply(&[first.val.clone(), fact.val.clone()]);
                        all.push(fact.with(val).after(&first));
                    }
                }
                all
            }
            Expr::Or(first, second) | Expr::And(first, second) | Expr::Default(first, second) => {
                self.then(node.with(first), assumed, |this, fact| {
                    let (stays, goes_on) = match (node.expr(), this.truth(&fact.val)) {
                        (Expr::And(..), None) => (Some(fact.with(Val::Truth(false))), true),
                        (_, None) if fact.val.is_unknown() => (Some(fact.clone()), true),
                        (Expr::Default(..), _) if fact.val == Val::Nil => (None, true),
                        (Expr::Or(..), Some(false)) | (Expr::And(..), Some(true)) => (None, true),
                        _ => (Some(fact.clone()), false),
                    };
                    let is_exact = fact.is_exact && (stays.is_none() || !goes_on);
                    let mut all = Vec::from_iter(stays);
                    if goes_on {
                        all.extend(this.values(node.with(second), &fact.assumed));
                    }
                    all.iter_mut().for_each(|it| it.is_exact &= is_exact);
                    all
                })
            }
            Expr::Choice(condition, yes, no) => {
                self.then(node.with(condition), assumed, |this, fact| {
                    let truth = this.truth(&fact.val);
                    let sides = [(true, yes), (false, no)].into_iter();
                    let sides = sides.filter(|it| truth.is_none_or(|truth| truth == it.0));
                    let values = sides.flat_map(|it| this.values(node.with(it.1), &fact.assumed));
                    let mut all = Vec::from_iter(values);
                    let is_exact = fact.is_exact && truth.is_some();
                    all.iter_mut().for_each(|it| it.is_exact &= is_exact);
                    all
                })
            }
            Expr::Keys(table) => self.then(node.with(table), assumed, |this, fact| {
                let keys = this.keys(&fact.val).into_iter();
                keys.map(|key| Fact::new(key, &fact.assumed).after(&fact))
                    .collect()
            }),
            Expr::Count(first, last) => {
                let rows = self.rows(&[node.with(first), node.with(last)], assumed);
                let count = |row: Row<'a>| match [0, 1].map(|at| row.vals.get(at)?.known()) {
                    [Some(first), Some(last)]
                        if (0.0..MOST_COUNTED as f64).contains(&(last - first)) =>
                    {
                        let steps = (0..=(last - first) as u32).map(|it| first + f64::from(it));
                        steps.map(|it| row.fact.with(it.into())).collect()
                    }
                    _ => vec![row.fact.with(Val::Unknown)],
                };
                rows.into_iter().flat_map(count).collect()
            }
            Expr::Nth(call, at) => {
                let nth = |fact: Fact<'a>| match &fact.val {
                    Val::Several(all) => fact.with(all.get(at).cloned().unwrap_or(Val::Nil)),
                    _ => fact.with(Val::Unknown),
                };
                let all = self.all_values(node.with(call), assumed);
                all.into_iter().map(nth).collect()
            }
            Expr::Several(ref all) => {
                if let [only] = all[..] {
                    return self.all_values(node.with(only), assumed);
                }
                let rows = self.rows(
                    &Vec::from_iter(all.iter().map(|&it| node.with(it))),
                    assumed,
                );
                let several = |row: Row<'a>| row.fact.with(Val::Several(row.vals.into()));
                rows.into_iter().map(several).collect()
            }
        }
    }

    /// The values of a list of expressions, of which the last may give several.
    pub fn rows(&mut self, nodes: &[Node<'a>], assumed: &Assumed<'a>) -> Vec<Row<'a>> {
        let mut rows = vec![Row {
            vals: Vec::new(),
            fact: Fact::new(Val::Nil, assumed),
        }];
        for (at, &node) in nodes.iter().enumerate() {
            let mut longer = Vec::new();
            for row in rows {
                let facts = match at + 1 == nodes.len() {
                    true => self.all_values(node, &row.fact.assumed),
                    false => self.values(node, &row.fact.assumed),
                };
                for fact in facts {
                    let mut vals = row.vals.clone();
                    match &fact.val {
                        Val::Several(all) => vals.extend_from_slice(all),
                        val => vals.push(val.clone()),
                    }
                    let source = fact
                        .source
                        .filter(|_| !fact.is_exact || row.fact.source.is_none());
                    let fact = Fact {
                        source: source.or(row.fact.source),
                        is_exact: fact.is_exact && row.fact.is_exact,
                        ..fact
                    };
                    longer.push(Row { vals, fact });
                }
            }
            let is_numbers = longer.iter().all(|it| it.vals.iter().all(Val::is_scalar));
            let most = if is_numbers || at > 3 { 6 } else { MOST_ROWS };
            if longer.len() > most {
                let interest = |row: &Row<'a>| row.vals.iter().map(Val::interest).max();
                longer.sort_by_key(|row| std::cmp::Reverse(interest(row)));
                longer.truncate(most);
            }
            rows = longer;
        }
        rows
    }

    /// The size of a picture along an axis. It follows whatever stands in for one that is bound.
    pub fn side(&self, of: &Val<'a>, axis: usize) -> Number {
        match of {
            Val::Picture(art) => match self.bound.iter().find(|it| it.0.file == art.file) {
                Some((_, sampler)) => Number::PictureSize(sampler.clone(), axis),
                None => art
                    .size
                    .map_or(Number::Unknown, |it| Number::Known(it[axis])),
            },
            Val::Surface(_) => Number::Input(Term::Size(axis)),
            _ => Number::PictureSize(None, axis),
        }
    }

    /// Does some work unless it is already under way, as it is when a value depends on itself.
    pub(super) fn once(
        &mut self,
        node: Node<'a>,
        assumed: &Assumed<'a>,
        work: impl FnOnce(&mut Self) -> Facts<'a>,
    ) -> Facts<'a> {
        let routine: Routine<'a> = node.routine();
        let call = |assumed: &Assumed<'a>| assumed.caller(routine);
        if (self.active.iter()).any(|it| it.0 == node && call(&it.1) == call(assumed)) {
            return Vec::new();
        }
        self.active.push((node, assumed.clone()));
        let facts = work(self);
        self.active.pop();
        facts
    }
}
