//! What the names of Lua's library and of LÖVE mean.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use shadewright_engines::{Condition, Term};
use shadewright_frame::{Filter, Wrap};
use shadewright_source::{Files, enclosing, tidy};

use super::{library, state};
use crate::reader::script::draws::{Act, State};
use crate::reader::script::evaluate::Evaluator;
use crate::reader::script::sends::{Declared, Element};
use crate::reader::script::tree::Node;
use crate::reader::script::value::{Art, Assumed, Part, Text, Val};
use crate::reader::script::{Language, Traits, arithmetic, lists};
use crate::{Number, Reading};

const MODULES: &str = "love math string table os graphics timer window mouse image filesystem";
const FUNCTIONS: &str = "newShader newImage newImageData newCanvas newQuad newSpriteBatch \
    newParticleSystem newMesh newText newFileData read getTime getDelta getWidth getHeight \
    getDimensions getPixelWidth getPixelHeight getPixelDimensions getMode getX getY getPosition \
    colorFromBytes";

/// A LÖVE game, or a library for one.
pub(super) struct Love<'f> {
    pub files: &'f dyn Files,
    pub root: PathBuf,
    /// Whether its colours run to 255, as before version 11, if it says.
    pub is_old: Option<bool>,
}

/// Whether a file's name leads out of the game, where LÖVE does not go.
fn leaves_game(name: &str) -> bool {
    !name.contains(['\n', ';'])
        && (name.contains(':') || name.split(['/', '\\']).any(|it| it == ".."))
}

impl Love<'_> {
    /// The file that a script means by a name, of which only the end may be known.
    pub fn locate(&self, name: &Text<'_>, script: &Path) -> Option<PathBuf> {
        let (ending, is_whole) = name.ending();
        let ending = Some(ending.trim_start_matches('/'))
            .filter(|it| it.contains('.') && it.len() < 400 && !leaves_game(it))?;
        // A library's paths start at its own folder, which is one of those above its script.
        let above = enclosing(script)
            .into_iter()
            .take_while(|it| it.starts_with(&self.root));
        let mut all = [self.root.clone()]
            .into_iter()
            .chain(above)
            .map(|it| tidy(&it.join(ending)));
        let found = all.find(|it| self.files.open(it).is_ok());
        found.or_else(|| is_whole.then(|| self.root.join(ending)))
    }

    fn lacks(&self, name: &Text<'_>, call: Node<'_>) -> bool {
        let file = self.locate(name, call.script.file.name().as_ref());
        file.is_none_or(|it| self.files.open(&it).is_err())
    }

    fn image<'a>(&self, name: &Text<'a>, call: Node<'a>) -> Val<'a> {
        let name = match &name.0[..] {
            [Part::File(name)] => name,
            _ => name,
        };
        let Some(file) = self.locate(name, call.script.file.name().as_ref()) else {
            return Val::Unknown;
        };
        let mut head = [0; 24];
        let read = self
            .files
            .open(&file)
            .and_then(|mut it| it.read_exact(&mut head));
        // Of the names that a choice may give, one that is no file is most likely never made.
        if read.is_err() && name.0.len() > 1 {
            return Val::Unknown;
        }
        let side = |at: usize| f64::from(u32::from_be_bytes([0, 1, 2, 3].map(|it| head[at + it])));
        Val::Picture(Rc::new(Art {
            file,
            size: head.starts_with(b"\x89PNG").then(|| [side(16), side(20)]),
            made: Some(call),
            ..Art::default()
        }))
    }

    fn engine_call<'a>(
        &self,
        of: &mut Evaluator<'a>,
        name: &str,
        arguments: &[Val<'a>],
        call: Node<'a>,
    ) -> Option<Val<'a>> {
        let first = arguments.first();
        let side = |axis| match first {
            None => Val::from(Term::Size(axis)),
            Some(Val::Picture(_) | Val::Surface(_) | Val::Unknown) if arguments.len() == 1 => {
                of.side(&arguments[0], axis).into()
            }
            Some(_) => Val::Unknown,
        };
        let pointer = |axis| {
            let middle = Term::Size(axis) / 2.0.into();
            Val::from(Condition::PointerPlaced.select(Term::Pointer(axis), middle))
        };
        Some(match (name, first) {
            ("newShader", _) => {
                let texts = arguments.iter().take(2).filter(|it| **it != Val::Nil);
                Val::Shader(texts.map(Val::text).collect())
            }
            ("read" | "newFileData", Some(Val::Text(name))) => {
                Val::Text(Text([Part::File(name.clone())].into()).join(&Text::default()))
            }
            ("newImage" | "newImageData", Some(Val::Text(name))) => self.image(name, call),
            ("newImage", Some(Val::Picture(art))) => Val::Picture(Rc::new(Art {
                made: Some(call),
                ..(**art).clone()
            })),
            ("newSpriteBatch" | "newParticleSystem", Some(picture @ Val::Picture(_))) => {
                picture.clone()
            }
            ("newCanvas", _) => Val::Surface(Some(call)),
            ("newMesh" | "newText", _) => Val::Native(name.into()),
            ("newQuad", _) => Val::List(arguments.get(..4)?.into()),
            ("getTime", _) => Term::Time.into(),
            ("getDelta", _) => Term::Delta.into(),
            ("getWidth" | "getPixelWidth", _) => side(0),
            ("getHeight" | "getPixelHeight", _) => side(1),
            ("getDimensions" | "getPixelDimensions" | "getMode", _) => {
                Val::Several([0, 1].map(side).into())
            }
            ("getX", None) => pointer(0),
            ("getY", None) => pointer(1),
            ("getPosition", None) => Val::Several([0, 1].map(pointer).into()),
            ("colorFromBytes", _) => {
                let channel =
                    |it: &Val<'a>| arithmetic::over(&it.number(), &Number::Known(255.0)).into();
                Val::Several(arguments.iter().map(channel).collect())
            }
            _ => return None,
        })
    }
}

impl Language for Love<'_> {
    fn traits(&self) -> Traits {
        Traits {
            is_zero_false: false,
            has_events: false,
            first_index: 1.0,
            frame_rate: 60.0,
            namers: &["send", "sendColor", "sendInt"],
            setters: &[],
            selectors: &["setShader"],
        }
    }

    fn name<'a>(&self, _: &mut Evaluator<'a>, name: &str, _: Node<'a>) -> Option<Val<'a>> {
        lists(library::GLOBALS, name).then(|| Val::Native(name.into()))
    }

    fn member<'a>(&self, base: &Val<'a>, name: &str) -> Option<Val<'a>> {
        match (base, name) {
            (Val::Native(_), "pi") => Some(std::f64::consts::PI.into()),
            // A game may keep things of its own in `love` or add to `math`.
            (Val::Native(module), _) if lists("love math string table", module) => {
                (lists(MODULES, name) || self.has_function(name)).then(|| Val::Native(name.into()))
            }
            (Val::Native(_) | Val::Text(_) | Val::Shader(_), _)
            | (Val::Picture(_) | Val::Surface(_), _) => Some(Val::Native(name.into())),
            _ => None,
        }
    }

    fn has_function(&self, name: &str) -> bool {
        [FUNCTIONS, library::FUNCTIONS, arithmetic::FUNCTIONS]
            .iter()
            .any(|all| lists(all, name))
    }

    fn call<'a>(
        &self,
        of: &mut Evaluator<'a>,
        name: &str,
        arguments: &[Val<'a>],
        call: Node<'a>,
    ) -> Vec<Val<'a>> {
        if lists("read newFileData newImage newImageData newShader", name)
            && let Some(path) = arguments
                .first()
                .and_then(Val::plain)
                .filter(|it| leaves_game(it))
        {
            of.note(
                call,
                format!("LÖVE does not read `{path}`, which is outside the game"),
            );
            return Vec::new();
        }
        let own = self.engine_call(of, name, arguments, call);
        match own.or_else(|| arithmetic::apply(name, arguments)) {
            // A script may try one folder after another.
            Some(val) if name == "read" && self.lacks(&arguments[0].text(), call) => {
                vec![val, Val::Nil]
            }
            Some(val) => vec![val],
            None => library::call(of, name, arguments, call),
        }
    }

    fn pack(&self, setter: &str, values: &[Element], declared: Declared) -> Option<Vec<Number>> {
        let (layout, values) = match values {
            [Element::Word(layout), rest @ ..] => (layout.as_str(), rest),
            _ => ("row", values),
        };
        let mut all = Vec::new();
        for value in values
            .iter()
            .take(if declared.is_array { usize::MAX } else { 1 })
        {
            let mut own = match value {
                Element::Number(number) => vec![number.clone()],
                Element::List(numbers, _) => numbers.clone(),
                // It may be one more, that is sent for the sake of an old driver.
                _ if !all.is_empty() => break,
                _ => return None,
            };
            let side = own.len().isqrt();
            if declared.is_matrix && layout == "row" && side * side == own.len() {
                own = Vec::from_iter(
                    (0..own.len()).map(|at| own[at % side * side + at / side].clone()),
                );
            }
            own.truncate(
                declared
                    .numbers
                    .filter(|_| declared.is_array)
                    .unwrap_or(usize::MAX),
            );
            all.extend(own);
        }
        let scale = self.colour_scale(&Vec::from_iter(all.iter().filter_map(Number::known)));
        for channel in all.iter_mut().filter(|_| setter == "sendColor") {
            let clamped = channel.known().map(|it| (it / scale).clamp(0.0, 1.0));
            *channel = clamped.map_or(channel.clone(), Number::Known);
        }
        Some(all)
    }

    fn act<'a>(
        &self,
        of: &mut Evaluator<'a>,
        call: Node<'a>,
        assumed: &Assumed<'a>,
        state: &mut State,
    ) -> Option<Act<'a>> {
        state::act(self, of, call, assumed, state)
    }

    fn reading<'a>(&self, of: &mut Evaluator<'a>, picture: &Val<'a>) -> Reading {
        let mut reading = Reading::default();
        if let Val::Picture(art) = picture
            && let Some(made) = art.made
        {
            // The default is that of the moment when an image is made.
            let mut later = made.script.calls_of("setDefaultFilter");
            let is_early = later
                .next()
                .is_some_and(|it| it.id > made.id && it.routine() == made.routine());
            reading.filter = is_early.then_some(Filter::Linear);
        }
        for call in of
            .calls_of(&["setFilter", "setWrap"], "")
            .0
            .into_iter()
            .take(256)
        {
            for row in of.ask(|of| of.rows(&call.arguments(), &Assumed::default())) {
                let words = Vec::from_iter(row.vals.iter().skip(1).take(2).filter_map(Val::plain));
                if row.vals.first() != Some(picture) || words.is_empty() {
                    continue;
                }
                if call.called() == "setFilter" {
                    reading.filter = state::filter(&words).or(reading.filter);
                    continue;
                }
                reading.wrap = match words[0].as_str() {
                    "repeat" => Some(Wrap::Repeat),
                    "mirroredrepeat" => Some(Wrap::Mirror),
                    _ => Some(Wrap::Clamp),
                };
                if words.iter().any(|it| *it != words[0] || it == "clampzero") {
                    of.note(
                        call,
                        "here a picture wraps the same way on both axes, and never to nothing",
                    );
                }
            }
        }
        reading
    }
}
