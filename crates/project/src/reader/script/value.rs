//! What an expression may hold, and what was assumed on the way to it.

use std::path::PathBuf;
use std::rc::Rc;

use shadewright_engines::Term;

use super::tree::{Name, Node, Routine};
use crate::Number;

/// The most values that an expression is followed with, and the most numbers among them.
const MOST_FACTS: usize = 96;
const MOST_NUMBERS: usize = 6;
const MOST_PARTS: usize = 256;
const MOST_TEXT_BYTES: usize = 1 << 20;
const MOST_ASSUMPTIONS: usize = 64;

#[derive(Clone, PartialEq)]
pub(crate) enum Val<'a> {
    Unknown,
    Nil,
    Truth(bool),
    /// One that is [`Number::Unknown`] is at least known to stay small.
    Number(Number),
    Text(Text<'a>),
    /// Where it is written.
    Table(Node<'a>, Assumed<'a>),
    /// One that the engine works out.
    List(Rc<[Val<'a>]>),
    /// All that a call gives.
    Several(Rc<[Val<'a>]>),
    Function(Routine<'a>, Assumed<'a>),
    /// Of a class, with the call that made it if that is known.
    Instance(Name, Assumed<'a>),
    /// A function or a module of the engine's, by its last name.
    Native(Name),
    /// What it is made from, or its name.
    Shader(Rc<[Text<'a>]>),
    /// A shader, and the name of a uniform.
    Handle(Rc<Val<'a>>, Name),
    Picture(Rc<Art<'a>>),
    /// Where it is made.
    Surface(Option<Node<'a>>),
}

/// One of a game's pictures.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Art<'a> {
    pub file: PathBuf,
    /// What the game calls it.
    pub name: Name,
    pub size: Option<[f64; 2]>,
    /// As a fraction of its size.
    pub origin: Option<[f64; 2]>,
    pub shares_page: bool,
    /// Where it is loaded.
    pub made: Option<Node<'a>>,
}

/// A string, in the parts that it was joined from.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Text<'a>(pub Rc<[Part<'a>]>);

#[derive(Clone, PartialEq)]
pub(crate) enum Part<'a> {
    /// With where it is spelled, unless it is computed.
    Plain(Name, Option<Node<'a>>),
    /// What is in the file of that name.
    File(Text<'a>),
    /// Only the running game has it.
    Gap,
}

impl<'a> Text<'a> {
    pub fn of(text: impl Into<Name>) -> Self {
        Self([Part::Plain(text.into(), None)].into())
    }

    pub fn gap() -> Self {
        Self([Part::Gap].into())
    }

    /// Its parts and bytes, with those of the names of its files.
    fn size(&self) -> (usize, usize) {
        self.0.iter().fold((0, 0), |(parts, bytes), part| {
            let own = match part {
                Part::Plain(text, _) => (0, text.len()),
                Part::File(name) => name.size(),
                Part::Gap => (0, 0),
            };
            (parts + own.0 + 1, bytes + own.1)
        })
    }

    pub fn join(&self, other: &Self) -> Self {
        let all = Self(self.0.iter().chain(&*other.0).cloned().collect());
        let (parts, bytes) = all.size();
        match parts > MOST_PARTS || bytes > MOST_TEXT_BYTES {
            true => Self::gap(),
            false => all,
        }
    }

    /// What follows the last part that is not known, and whether that is all of it.
    pub fn ending(&self) -> (String, bool) {
        let (mut ending, mut is_whole) = (String::new(), true);
        for part in &*self.0 {
            match part {
                Part::Plain(text, _) => ending += text,
                _ => (ending, is_whole) = (String::new(), false),
            }
        }
        (ending, is_whole)
    }

    pub fn plain(&self) -> Option<String> {
        let (text, is_whole) = self.ending();
        is_whole.then_some(text)
    }
}

impl From<f64> for Val<'_> {
    fn from(number: f64) -> Self {
        Self::Number(Number::Known(number))
    }
}

impl From<Number> for Val<'_> {
    fn from(number: Number) -> Self {
        match number {
            Number::Unknown => Self::Unknown,
            _ => Self::Number(number),
        }
    }
}

impl From<Term> for Val<'_> {
    fn from(term: Term) -> Self {
        Self::Number(Number::Input(term))
    }
}

impl<'a> Val<'a> {
    pub fn number(&self) -> Number {
        match self {
            Self::Number(number) => number.clone(),
            Self::Truth(truth) => Number::Known(f64::from(*truth)),
            _ => Number::Unknown,
        }
    }

    pub fn known(&self) -> Option<f64> {
        self.number().known()
    }

    pub fn plain(&self) -> Option<String> {
        match self {
            Self::Text(text) => text.plain(),
            _ => None,
        }
    }

    /// As `..` takes it.
    pub fn text(&self) -> Text<'a> {
        match self {
            Self::Text(text) => text.clone(),
            Self::Number(Number::Known(number)) => Text::of(number.to_string()),
            _ => Text::gap(),
        }
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown | Self::Number(Number::Unknown))
    }

    pub fn is_scalar(&self) -> bool {
        matches!(
            self,
            Self::Unknown | Self::Nil | Self::Truth(_) | Self::Number(_)
        )
    }

    /// How likely it is to show an effect.
    pub fn interest(&self) -> Interest {
        match self {
            Self::Nil => Interest::Nil,
            _ if self.is_scalar() => Interest::of(&self.number()),
            _ => Interest::Other,
        }
    }
}

/// An effect is most often off at 0, and next most often at 1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Interest {
    Nil,
    Zero,
    Unknown,
    One,
    Other,
    Clock,
}

impl Interest {
    pub fn of(number: &Number) -> Self {
        match number {
            Number::Known(0.0) => Self::Zero,
            Number::Known(1.0) => Self::One,
            Number::Unknown => Self::Unknown,
            _ if number.follows(&Term::Time) => Self::Clock,
            _ => Self::Other,
        }
    }
}

/// One value that an expression may have.
#[derive(Clone)]
pub(crate) struct Fact<'a> {
    pub val: Val<'a>,
    /// The assignment or argument that gave it.
    pub source: Option<Node<'a>>,
    /// Whether it follows from the code, and not from a likeness of names or a choice among a
    /// variable's values.
    pub is_exact: bool,
    pub assumed: Assumed<'a>,
}

impl<'a> Fact<'a> {
    pub fn new(val: Val<'a>, assumed: &Assumed<'a>) -> Self {
        Self {
            val,
            source: None,
            is_exact: true,
            assumed: assumed.clone(),
        }
    }

    /// As worked out from an earlier one too. A value that was chosen names its own line.
    pub fn after(mut self, earlier: &Self) -> Self {
        let is_chosen = !self.is_exact && earlier.is_exact && self.source.is_some();
        if !is_chosen && earlier.val.known().is_some() {
            self.source = earlier.source.or(self.source);
        }
        self.is_exact &= earlier.is_exact;
        self
    }

    pub fn with(&self, val: Val<'a>) -> Self {
        Self {
            val,
            ..self.clone()
        }
    }
}

/// Keeps each number once, and only the most telling of many. None at all is an unknown.
pub(crate) fn trimmed<'a>(facts: Vec<Fact<'a>>, assumed: &Assumed<'a>) -> Vec<Fact<'a>> {
    let mut kept: Vec<Fact<'a>> = Vec::new();
    let mut is_cut = false;
    for fact in facts {
        if !fact.val.is_scalar() || kept.iter().all(|it| it.val != fact.val) {
            kept.push(fact);
        }
        let numbers = (0..kept.len()).filter(|&at| kept[at].val.is_scalar());
        if numbers.clone().count() > MOST_NUMBERS {
            let least = numbers.rev().min_by_key(|&at| kept[at].val.interest());
            kept.remove(least.unwrap_or_default());
        }
        is_cut = kept.len() == MOST_FACTS;
        if is_cut {
            break;
        }
    }
    if is_cut || kept.is_empty() {
        kept.push(Fact::new(Val::Unknown, assumed));
    }
    kept
}

/// The choices that led to a value, so that values which are used together belong together.
#[derive(Clone, Default)]
pub(crate) struct Assumed<'a>(Rc<[(Routine<'a>, Assumption<'a>)]>);

#[derive(Clone)]
enum Assumption<'a> {
    Called(Caller<'a>),
    /// A path, the last assignment to it above, and which of its values it has.
    Read(Node<'a>, usize, Fact<'a>),
}

/// A call of a function.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Caller<'a> {
    pub call: Node<'a>,
    /// How many parameters come before its first argument's.
    pub shift: usize,
    pub is_exact: bool,
}

impl PartialEq for Assumed<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.callers().eq(other.callers())
    }
}

impl<'a> Assumed<'a> {
    fn callers(&self) -> impl Iterator<Item = Caller<'a>> {
        self.0.iter().filter_map(|it| match it.1 {
            Assumption::Called(caller) => Some(caller),
            Assumption::Read(..) => None,
        })
    }

    fn and(&self, more: impl Iterator<Item = (Routine<'a>, Assumption<'a>)>) -> Self {
        let all = Vec::from_iter(self.0.iter().cloned().chain(more));
        Self(all[all.len().saturating_sub(MOST_ASSUMPTIONS)..].into())
    }

    /// What is assumed of a function, the latest first.
    fn of(&self, routine: Routine<'a>) -> impl Iterator<Item = &Assumption<'a>> {
        let own = self.0.iter().rev().filter(move |it| it.0 == routine);
        own.map(|it| &it.1)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn caller(&self, routine: Routine<'a>) -> Option<Caller<'a>> {
        self.of(routine).find_map(|it| match it {
            Assumption::Called(caller) => Some(*caller),
            Assumption::Read(..) => None,
        })
    }

    pub fn called(&self, routine: Routine<'a>, caller: Caller<'a>) -> Self {
        self.and([(routine, Assumption::Called(caller))].into_iter())
    }

    /// The value that a path was taken to have in this call of the function.
    pub fn value(&self, routine: Routine<'a>, path: Node<'a>, last: usize) -> Option<Fact<'a>> {
        let mut reads = self.of(routine).map_while(|it| match it {
            Assumption::Read(node, at, fact) => Some((node, at, fact)),
            Assumption::Called(_) => None,
        });
        let (.., fact) = reads.find(|it| *it.1 == last && it.0.is_same_path(path))?;
        let assumed = self.clone();
        Some(Fact {
            assumed,
            ..fact.clone()
        })
    }

    pub fn read(routine: Routine<'a>, path: Node<'a>, last: usize, fact: &mut Fact<'a>) {
        let assumed = std::mem::take(&mut fact.assumed);
        let read = (routine, Assumption::Read(path, last, fact.clone()));
        fact.assumed = assumed.and([read].into_iter());
    }

    /// With what a table or a function was made under.
    pub fn within(&self, made: &Self) -> Self {
        match made.is_empty() {
            true => self.clone(),
            false => self.and(made.0.iter().cloned()),
        }
    }

    /// With what a call has found out since `entered`, but for what was its own.
    pub fn returned(&self, routine: Routine<'a>, entered: &Self, inner: &Self) -> Self {
        let since = inner.0.iter().skip(entered.0.len());
        self.and(since.filter(|it| it.0 != routine).cloned())
    }
}
