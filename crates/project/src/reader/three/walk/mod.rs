//! Following a page's statements in order, to learn what they leave in its objects.
//!
//! Nothing is run: what needs the page, the player or chance is unknown, a branch on something
//! unknown only adds to what is known, and a long loop is only sampled.

mod assign;
mod calls;
mod expressions;
mod imports;
mod objects;
mod statements;

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use oxc_allocator::Allocator;
use oxc_semantic::SymbolId;
use oxc_span::Span;
use shadewright_source::{Error, Files, SourceFile};

pub(super) use self::assign::replaced;
pub(super) use self::objects::MOST_ITEMS;
pub(super) use self::statements::MOST_TURNS;
use super::module::Module;
use super::package::Package;
use super::value::{At, Code, Field, Id, Object, Value};
use crate::Place;

/// How deep expressions, statements and calls may nest.
const DEEPEST: usize = 600;
/// What reading one page may cost. An expression is a step, and so are 16 bytes of text.
const STEPS: usize = 3_000_000;
/// The same for one function that the page is not seen to call.
const STEPS_OF_ATTEMPT: usize = 300_000;

/// The variables of a module, or of one call.
pub(super) struct Scope {
    pub module: usize,
    parent: Option<usize>,
    variables: HashMap<SymbolId, Field>,
    this: Value,
    /// The class whose method this is.
    home: Option<Id>,
}

/// How many objects and scopes there were at some point.
#[derive(Clone, Copy)]
struct Mark {
    objects: usize,
    scopes: usize,
}

/// When the code at hand would run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    /// While the page loads, with its clocks at 0.
    Start,
    /// When the pointer moves.
    Pointer,
    /// In every frame.
    Frame,
}

pub(super) struct Walker<'a> {
    pub files: &'a dyn Files,
    allocator: &'a Allocator,
    pub package: Package,
    /// Each with its outermost scope.
    pub modules: Vec<(Rc<Module<'a>>, usize)>,
    loaded: HashMap<PathBuf, Result<usize, Error>>,
    /// A script that is parsed already, and waits for its turn in the page.
    pub at_hand: Option<Rc<Module<'a>>>,
    /// The scripts that are read when they are imported. Others wait until a name is wanted.
    pub wanted: HashSet<PathBuf>,
    /// Whether a script's statements are passed over, so that a name means its initialiser.
    pub is_skimming: bool,
    /// Every file that an import led to.
    pub read: Vec<SourceFile>,
    /// Why an import could not be followed.
    pub cause: Option<Error>,
    /// The exports that are being followed, so that a circle of them ends.
    following: Vec<(PathBuf, String)>,
    pub objects: Vec<Object<'a>>,
    pub scopes: Vec<Scope>,
    pub scope: usize,
    /// What is being read, for what it makes or changes.
    pub at: At,
    /// Where the value at hand may have come out otherwise.
    pub doubt: Option<At>,
    /// What there was before the innermost branch that may not be taken.
    branch: Option<Mark>,
    pub phase: Phase,
    phase_mark: Mark,
    /// The functions that a library will call, with their arguments.
    waiting: VecDeque<(Phase, Value, Vec<Value>)>,
    /// The functions that are being read, by their bodies.
    calling: Vec<At>,
    called: HashSet<At>,
    /// The last value of each function and class, by where it starts.
    made: HashMap<At, Id>,
    /// The browser's `window`, which also holds what the libraries keep for the whole page.
    pub window: Id,
    /// Each material with a mesh that was given it.
    pub uses: Vec<(Id, Id)>,
    /// How many numbers the page has picked at random.
    pub picks: u32,
    steps: usize,
    depth: usize,
}

impl<'a> Walker<'a> {
    pub fn new(files: &'a dyn Files, allocator: &'a Allocator, script: &Path) -> Self {
        let mut walker = Self {
            files,
            allocator,
            package: Package::of(files, script),
            modules: Vec::new(),
            loaded: HashMap::new(),
            at_hand: None,
            wanted: HashSet::new(),
            is_skimming: false,
            read: Vec::new(),
            cause: None,
            following: Vec::new(),
            objects: Vec::new(),
            scopes: Vec::new(),
            scope: 0,
            at: At {
                module: 0,
                offset: 0,
            },
            doubt: None,
            branch: None,
            phase: Phase::Start,
            phase_mark: Mark {
                objects: 0,
                scopes: 0,
            },
            waiting: VecDeque::new(),
            calling: Vec::new(),
            called: HashSet::new(),
            made: HashMap::new(),
            window: 0,
            uses: Vec::new(),
            picks: 0,
            steps: STEPS,
            depth: 0,
        };
        walker.window = walker.make("Window");
        walker
    }

    pub fn module(&self) -> Rc<Module<'a>> {
        self.modules[self.scopes[self.scope].module].0.clone()
    }

    pub fn here(&self, span: Span) -> At {
        At {
            module: self.scopes[self.scope].module,
            offset: span.start,
        }
    }

    pub fn place(&self, at: At) -> Place {
        self.modules[at.module].0.host.place(at.offset as usize)
    }

    pub fn spend(&mut self, steps: usize) {
        self.steps = self.steps.saturating_sub(steps);
    }

    pub fn is_exhausted(&self) -> bool {
        self.steps == 0
    }

    /// Starts on something else, with steps of its own.
    pub fn restart(&mut self) {
        self.steps = STEPS_OF_ATTEMPT;
    }

    /// Takes one step down, unless that would pass a limit.
    pub fn descend<T: Default>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        self.spend(1);
        if self.depth == DEEPEST || self.is_exhausted() {
            return T::default();
        }
        self.depth += 1;
        let result = stacker::maybe_grow(256 << 10, 4 << 20, || step(self));
        self.depth -= 1;
        result
    }

    fn mark(&self) -> Mark {
        Mark {
            objects: self.objects.len(),
            scopes: self.scopes.len(),
        }
    }

    /// Reads what may or may not run.
    pub fn perhaps<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.branch.replace(self.mark());
        let result = read(self);
        self.branch = outer;
        result
    }

    pub fn within<T>(&mut self, scope: usize, read: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, at) = (std::mem::replace(&mut self.scope, scope), self.at);
        let result = read(self);
        (self.scope, self.at) = (outer, at);
        result
    }

    /// Has a function read once what comes before that phase has been.
    pub fn later(&mut self, phase: Phase, function: &Value, arguments: Vec<Value>) {
        let is_known = |it: &(Phase, Value, _)| it.1.id() == function.id() && phase > Phase::Start;
        if self.is_function(function)
            && self.phase == Phase::Start
            && !self.waiting.iter().any(is_known)
        {
            self.waiting.push_back((phase, function.clone(), arguments));
        }
    }

    /// Reads the functions that are waiting, up to those of that phase.
    pub fn settle(&mut self, last: Phase) {
        let (branch, outer) = (self.branch.take(), self.phase);
        for phase in [Phase::Start, Phase::Pointer, Phase::Frame] {
            (self.phase, self.phase_mark) = (phase, self.mark());
            while phase <= last
                && let Some(at) = self.waiting.iter().position(|it| it.0 == phase)
                && let Some((_, function, arguments)) = self.waiting.remove(at)
            {
                self.call(&function, Value::Unknown, &arguments);
            }
        }
        (self.branch, self.phase) = (branch, outer);
    }

    /// The function or class that starts there, if it has been come to.
    pub fn made_at(&self, at: At) -> Option<Id> {
        self.made.get(&at).copied()
    }

    /// Whether a function or class has been read.
    pub fn was_called(&self, id: Id) -> bool {
        !matches!(self.objects[id].code, Code::None) && self.called.contains(&self.objects[id].at)
    }
}
