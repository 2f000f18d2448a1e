//! Reading a game's Lua or GML for what it gives a shader.
//!
//! Both are lowered to one [tree](tree), over which an [`Evaluator`] finds the values that an
//! expression may have. A [`Language`] adds what an engine's own names and functions mean.

pub(super) mod arithmetic;
mod beside;
pub(super) mod calls;
pub(super) mod draws;
pub(super) mod evaluate;
mod fields;
pub(super) mod scripts;
pub(super) mod sends;
pub(super) mod tree;
pub(super) mod value;
mod variables;

use shadewright_source::Error;

use self::draws::{Act, Drawn, State};
use self::evaluate::{Evaluator, SHADER_STEPS};
use self::scripts::{Mention, Source};
use self::sends::{Declared, Element};
use self::tree::{Name, Node, Script};
use self::value::{Assumed, Val};
use super::{message_at_place, placed_message};
use crate::{Number, Place, Reading, Shader};

/// The most bytes of the scripts that call one of an engine's functions that are read.
const MOST_ROOT_BYTES: usize = 3 << 20;

/// What the evaluator must know of a language and its engine.
#[derive(Clone, Copy)]
pub(crate) struct Traits {
    pub is_zero_false: bool,
    /// Whether a class is several scripts, each of which may run many times.
    pub has_events: bool,
    pub first_index: f64,
    pub frame_rate: f64,
    /// The functions that take a shader, a uniform's name and any values.
    pub namers: &'static [&'static str],
    /// Those that take a uniform's handle and its values.
    pub setters: &'static [&'static str],
    /// Those whose last argument is the shader that is drawn with from then on.
    pub selectors: &'static [&'static str],
}

/// What an engine's own names mean.
pub(crate) trait Language {
    fn traits(&self) -> Traits;

    /// A name that the engine or the project defines.
    fn name<'a>(&self, of: &mut Evaluator<'a>, name: &str, node: Node<'a>) -> Option<Val<'a>>;

    /// A field of something of the engine's.
    fn member<'a>(&self, _base: &Val<'a>, _name: &str) -> Option<Val<'a>> {
        None
    }

    fn has_function(&self, name: &str) -> bool;

    /// Each value that one of those may give.
    fn call<'a>(
        &self,
        of: &mut Evaluator<'a>,
        name: &str,
        arguments: &[Val<'a>],
        call: Node<'a>,
    ) -> Vec<Val<'a>>;

    /// The classes that one inherits from or is inherited by, where no script says so.
    fn kin(&self, _class: &str) -> Vec<Name> {
        Vec::new()
    }

    /// What the engine starts a field of an instance with.
    fn starting_values<'a>(
        &self,
        _: &mut Evaluator<'a>,
        _class: &str,
        _field: &str,
        _reader: Node<'a>,
    ) -> Vec<Val<'a>> {
        Vec::new()
    }

    /// The numbers that a uniform gets from a call's values, if that can be told.
    fn pack(&self, setter: &str, values: &[Element], declared: Declared) -> Option<Vec<Number>>;

    /// What a call does to drawing, if it is the engine's.
    fn act<'a>(
        &self,
        of: &mut Evaluator<'a>,
        call: Node<'a>,
        assumed: &Assumed<'a>,
        state: &mut State,
    ) -> Option<Act<'a>>;

    /// How a picture or a surface is read, by what was said of it alone.
    fn reading<'a>(&self, _: &mut Evaluator<'a>, _of: &Val<'a>) -> Reading {
        Reading::default()
    }
}

/// One shader, among all that a game's scripts speak of.
pub(crate) struct Subject<'s, 'a> {
    /// Whether a value is that shader.
    pub is_own: &'s dyn Fn(&Val<'a>) -> bool,
    /// A word that the scripts which matter most to it have.
    pub word: &'s str,
    /// Whether its texts here are all that the game compiles.
    pub is_whole: bool,
}

impl<'a> Evaluator<'a> {
    /// Every call of those names, and whether that is all. In a huge game, the scripts that have
    /// `word` in their names or texts come first, and the rest are left out.
    pub fn calls_of(&mut self, names: &[&str], word: &str) -> (Vec<Node<'a>>, bool) {
        let calls = |it: &&Source| names.iter().any(|name| it.mentions(name, Mention::Called));
        let mut all = Vec::from_iter(self.scripts.all().filter(calls));
        let (count, cost) = (all.len(), |it: &Source| it.file.text().len() + 4000);
        if all.iter().map(|it| cost(it)).sum::<usize>() > MOST_ROOT_BYTES {
            let has_word =
                |it: &Source| it.file.name().contains(word) || it.file.text().contains(word);
            all.sort_by_cached_key(|it| !has_word(it));
            let mut bytes = 0;
            all.retain(|it| {
                bytes += cost(it) * if has_word(it) { 1 } else { 16 };
                bytes <= MOST_ROOT_BYTES
            });
        }
        let scripts = Vec::from_iter(all.into_iter().filter_map(|it| self.open(it)));
        let is_whole = scripts.len() == count;
        let own = |script: &'a Script| {
            let mut calls = Vec::from_iter(names.iter().flat_map(|name| script.calls_of(name)));
            calls.sort_by_key(|it| it.id);
            calls
        };
        (scripts.into_iter().flat_map(own).collect(), is_whole)
    }

    /// Gives a shader all that the scripts say of it, and says what it is drawn on.
    pub fn complete(&mut self, subject: &Subject<'_, 'a>, shader: &mut Shader) -> Vec<Drawn<'a>> {
        let draws = self.within_steps(SHADER_STEPS / 3, |this| this.draws(subject));
        self.within_steps(SHADER_STEPS / 20, |this| {
            draws::apply(this, &draws, &mut shader.drawing)
        });
        self.add_settings(subject, draws.first(), shader);
        draws
    }

    /// Names what may have hidden a setting.
    pub fn finish(self, shader: &mut Shader) {
        let Some(first) = shader.stages.texts().next() else {
            return;
        };
        let own = Place {
            file: first.clone(),
            offset: first.code_range().start,
        };
        let is_other = |it: &&&Script| it.file.name() != own.file.name();
        let faults = self
            .seen
            .iter()
            .filter(is_other)
            .filter_map(|it| it.fault.as_ref());
        let mut notes =
            Vec::from_iter(faults.chain(&self.scripts.unread).map(|it| noted(it, &own)));
        if self.is_spent() {
            let note = "the game's scripts are too many to follow, so some values were not found";
            notes.push((own, note.into()));
        }
        shader.has_all_settings &=
            notes.is_empty() && self.seen.iter().all(|it| it.fault.is_none());
        shader
            .unhonoured
            .extend(notes.into_iter().chain(self.notes));
    }
}

/// Whether a name is among some that have spaces between them.
pub(crate) fn lists(names: &str, name: &str) -> bool {
    names.split_ascii_whitespace().any(|it| it == name)
}

/// An error as a note, at its own place or else at another.
pub(crate) fn noted(error: &Error, otherwise: &Place) -> (Place, String) {
    let first = &error.diagnostics[0];
    let Some(span) = first.span else {
        return (otherwise.clone(), placed_message(error));
    };
    let (file, offset) = (error.sources[span.file()].clone(), span.range().start);
    (Place { file, offset }, message_at_place(error))
}
