//! The steps of the effect's functions, and of the demo's frame.

mod applying;
mod figures;
mod overlay;
mod pointer;

use std::collections::HashMap;

use shadewright_scene::bound::{BoundDraw, BoundPass};
use shadewright_scene::model::{Geometry, Part, Value};

use super::parameters;
use super::resources::{PICTURE, Routine, Texture, Usual};
use super::script::Script;
use super::writer::{Host, Spelling};
use crate::translate::{Code, Syntax, Translator, fill};

const UNTRANSLATABLE: &str = "one of the scene's expressions has no form outside GLSL";

/// What a step sets, and a later one need not set again.
#[derive(PartialEq, Eq, Hash)]
enum State {
    Shader,
    Tint,
    Blend,
    Camera,
    View,
}

struct Writer<'a> {
    host: &'a dyn Host,
    spelling: &'static Spelling,
    syntax: &'static Syntax,
    script: &'a Script<'a>,
    code: Translator<'a>,
    /// The function of each of the script's shaders.
    applies: Vec<Routine>,
    /// Where the pointer is until it moves, and the line of the prologue that will find it.
    rest: (Vec<Code>, usize),
    /// The size of the surface at hand.
    size: Vec<Code>,
    /// The lines that last set each piece of state, where that is known.
    state: HashMap<State, String>,
    /// Whether a figure's place has been added to the camera.
    is_placed: bool,
}

fn texts(codes: &[Code]) -> Vec<String> {
    codes.iter().map(|code| code.text.clone()).collect()
}

/// Gives the effect its values, a function for each shader, and one that draws it all if it can.
pub(super) fn write_effect(host: &dyn Host, effect: &mut Script<'_>) -> Result<(), &'static str> {
    let script = effect.clone();
    let mut writer = Writer::new(host, &script, Vec::new());
    for program in &script.programs {
        let own = writer.routine(false, |it| it.function(program));
        writer.applies.push(own.ok_or(UNTRANSLATABLE)?);
    }
    if script.is_whole {
        effect.frame = writer.routine(true, Writer::frame).ok_or(UNTRANSLATABLE)?;
    }
    effect.applies = std::mem::take(&mut writer.applies);
    writer.finish(effect);
    let numbers = script.parameters.iter().filter_map(|it| match &it.usual {
        Usual::Numbers(own, elements) => Some((it.key.clone(), host.value(&script, own, elements))),
        Usual::Picture(_) => None,
    });
    let pictures = effect.usual_pictures().into_iter();
    let pictures = pictures.filter(|it| host.feeds(&script, &it.1));
    let pictures = Vec::from_iter(pictures.map(|it| (it.0.to_owned(), host.passed(&it.1))));
    for (key, value) in numbers.chain(pictures) {
        if effect.values.iter().all(|it| it.0 != key) {
            effect
                .words
                .extend(script.syntax.words(&value).map(Into::into));
            effect.values.push((key, value));
        }
    }
    Ok(())
}

pub(super) fn write_demo(
    host: &dyn Host,
    demo: &mut Script<'_>,
    effect: &Script<'_>,
) -> Result<(), &'static str> {
    let script = demo.clone();
    let mut writer = Writer::new(host, &script, effect.applies.clone());
    let frame = writer.routine(true, |it| match script.is_whole {
        true => it.show(&effect.frame),
        false => it.frame(),
    });
    demo.frame = frame.ok_or(UNTRANSLATABLE)?;
    writer.finish(demo);
    Ok(())
}

impl<'a> Writer<'a> {
    fn new(host: &'a dyn Host, script: &'a Script<'a>, applies: Vec<Routine>) -> Self {
        Self {
            host,
            spelling: host.spelling(),
            syntax: script.syntax,
            script,
            code: Translator::new(script.scene, script.syntax, true),
            applies,
            rest: (Vec::new(), 0),
            size: Vec::new(),
            state: HashMap::new(),
            is_placed: false,
        }
    }

    /// The lines that `steps` write, after those that they need. A whole frame counts itself, and
    /// follows the pointer's button.
    fn routine(
        &mut self,
        is_frame: bool,
        steps: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<Routine> {
        let script = self.script;
        let picture = script.main_picture()?.given(PICTURE);
        let names = parameters::names(script, self.host.size_of(&picture).map(Code::atom).into());
        self.code.frame_names.extend(names);
        let rest = self.code.numbers(&script.scene.resting_mouse())?;
        self.rest = (rest, self.code.prologue.len());
        steps(self)?;
        self.follow_pointer(is_frame);
        let given = match script.is_effect {
            true => self.read_given(is_frame),
            false => Vec::new(),
        };
        let mut lines = self.code.take_lines();
        // A painter is the passes, and more.
        let is_code = |it: &&mut String| !it.trim_start().starts_with(self.syntax.comment);
        for line in lines.iter_mut().filter(is_code) {
            if script.is_whole && line.trim_start().starts_with("painter.") {
                *line = line.replace("painter.", "passes.");
            }
        }
        Some(Routine { lines, given })
    }

    /// Gives a script the tables and functions that its routines use, and all of their words.
    fn finish(self, script: &mut Script<'_>) {
        let functions = self.code.functions.into_iter().map(|it| it.1);
        // An effect's `controls` are locals, which the scene's own functions cannot see.
        let seen = if script.is_effect {
            "latest."
        } else {
            "controls."
        };
        let lines = functions.flat_map(|it| it.into_iter().chain([String::new()]));
        script.functions = lines.map(|it| it.replace("controls.", seen)).collect();
        script.tables = self.code.tables;
        let routines = script.applies.iter().chain([&script.frame]);
        let lines = routines.flat_map(|it| &it.lines).chain(&script.functions);
        let words = lines.flat_map(|line| self.syntax.words(line));
        script.words = words.map(Into::into).collect();
    }

    fn frame(&mut self) -> Option<()> {
        let (scene, size) = (self.script.scene, self.code.frame_names["size"].clone());
        for light in scene
            .lights()
            .iter()
            .filter(|_| self.spelling.has_lights && !self.script.is_whole)
        {
            let mut arguments = vec![format!("\"{}\"", light.kind.name())];
            for value in [&light.colour]
                .into_iter()
                .chain(light.keys().map(|it| it.1))
            {
                arguments.push(self.vector(value)?);
            }
            self.call("light", &arguments);
        }
        for surface in &self.script.surfaces {
            let own = scene.surface(surface.picture.surface()?).own_size();
            let size = texts(&self.numbers_or(own, &size)?).join(", ");
            self.step(&self.host.prepare(surface, &size));
        }
        for pass in &scene.passes {
            self.size = self.numbers_or(pass.surface.own_size(), &size)?;
            self.surface(pass)?;
        }
        if let Some(chequerboard) = &self.script.chequerboard {
            self.lay_over(chequerboard)?;
        }
        Some(())
    }

    fn numbers(&mut self, value: &Value) -> Option<Vec<Code>> {
        self.code.numbers(&value.parts())
    }

    fn numbers_or(&mut self, value: Option<&Value>, usual: &[Code]) -> Option<Vec<Code>> {
        value.map_or(Some(usual.into()), |it| self.numbers(it))
    }

    fn vector(&mut self, value: &Value) -> Option<String> {
        Some(self.syntax.vector(&texts(&self.numbers(value)?)))
    }

    fn step(&mut self, lines: &str) {
        if !lines.is_empty() {
            self.code.line(lines.trim_end());
        }
    }

    /// Takes a step unless it would change nothing.
    fn set(&mut self, what: State, lines: String) {
        let is_outermost = self.code.depth == 0;
        let is_known = is_outermost && self.state.get(&what) == Some(&lines);
        if !is_known {
            self.step(&lines);
        }
        // What a loop or a test leaves behind depends on how it ran.
        match is_outermost {
            true => self.state.insert(what, lines),
            false => self.state.remove(&what),
        };
    }

    /// A call of one of the painter's functions.
    fn painting(&self, function: &str, arguments: &[String]) -> String {
        fill(self.spelling.paint, &[function, &arguments.join(", ")])
    }

    fn call(&mut self, function: &str, arguments: &[String]) {
        self.step(&self.painting(function, arguments));
    }

    /// Goes back to the surface's own coordinates, which a camera or a placed figure has changed.
    fn leave_world(&mut self) {
        if std::mem::take(&mut self.is_placed) {
            self.state.remove(&State::Camera);
        }
        self.set(State::Camera, self.painting("camera", &[]));
    }

    fn surface(&mut self, pass: &'a BoundPass<'a>) -> Option<()> {
        let (script, host) = (self.script, self.host);
        let surface = script
            .surfaces
            .iter()
            .find(|it| it.picture.surface() == Some(pass.id));
        let clear = self.clear_colour(pass)?;
        self.step(&host.begin(script, surface, &texts(&self.size).join(", "), &clear));
        let white = host.tint(&vec![self.syntax.number(1.0).text; 4]);
        let plain = self.spelling.shader[1];
        self.state.clear();
        self.state
            .insert(State::Camera, self.painting("camera", &[]));
        self.state
            .extend([(State::Shader, plain.into()), (State::Tint, white.clone())]);
        for draw in &pass.draws {
            self.code.line("");
            for line in &draw.comment {
                self.code.line(&self.syntax.commented(line));
            }
            self.draw(draw)?;
        }
        self.leave_world();
        self.set(State::Shader, plain.into());
        self.set(State::Tint, white);
        self.step(self.spelling.end[usize::from(surface.is_none())]);
        if surface.is_some() {
            self.code.line("");
        }
        Some(())
    }

    /// Says what the names of a draw stand for, and gives the size of its picture.
    fn begin_draw(&mut self, draw: &BoundDraw<'_>, picture: Option<&Texture>) -> Vec<Code> {
        let numbers = |all: &[f64]| all.iter().map(|&it| self.syntax.number(it)).collect();
        let size = draw.picture.as_ref().and_then(|it| it.size());
        let is_given = picture.is_some_and(|it| it.is_given);
        let texture_size: Vec<_> = match (size, picture.filter(|_| draw.picture.is_some())) {
            (Some(size), _) if !is_given => numbers(&[size.width.into(), size.height.into()]),
            (_, Some(picture)) => self.host.size_of(picture).map(Code::atom).into(),
            _ => numbers(&[1.0; 2]),
        };
        let names = [
            ("target_size", self.size.clone()),
            ("texture_size", texture_size.clone()),
            ("index", numbers(&[0.0])),
            ("count", numbers(&[1.0])),
        ];
        self.code.names = names.map(|(name, codes)| (name.into(), codes)).into();
        texture_size
    }

    /// Opens a loop in which `counter` runs up to `total`.
    fn count(&mut self, counter: &str, total: &str, count: Vec<Code>) {
        let local = self.syntax.local(counter);
        self.code
            .open(self.syntax.open_for, &[&local, &count[0].text]);
        let value = vec![self.syntax.call("counter", &[Code::atom(local)])];
        self.code
            .names
            .extend([(counter.into(), value), (total.into(), count)]);
    }

    fn draw(&mut self, draw: &'a BoundDraw<'a>) -> Option<()> {
        let (script, syntax) = (self.script, self.syntax);
        let program = script.program(draw);
        let is_main = |it: &Texture| script.is_effect && script.main_picture().as_ref() == Some(it);
        let picture = script.drawn_by(draw);
        let picture = picture.map(|it| if is_main(&it) { it.given(PICTURE) } else { it });
        let picture = picture.as_ref();
        let texture_size = self.begin_draw(draw, picture);
        let mut camera = Vec::new();
        if let Geometry::Flat(flat) = &draw.geometry {
            camera = flat
                .camera
                .as_ref()
                .map_or(Some(camera), |it| self.camera(it))?;
            self.set(State::Camera, self.painting("camera", &camera));
        } else {
            self.leave_world();
        }
        if program.is_none() {
            self.set(State::Shader, self.spelling.shader[1].into());
        }
        self.set(State::Blend, self.host.blend_of(script, draw)?);
        self.feed(draw, picture?, false)?;
        let outside = self.code.depth;
        if !draw.count.is_all(1.0) {
            let count = self.numbers(&draw.count)?;
            self.count("index", "count", count);
            self.code.is_in_loop = true;
        }
        let when = syntax.as_bool(self.code.formula(&draw.when.parts())?.pop()?);
        if when.known != Some(1.0) {
            self.code.open(syntax.open_if, &[&when.text]);
        }
        self.feed(draw, picture?, true)?;
        match &draw.geometry {
            Geometry::Cover => self.step(&self.host.cover(script, picture?, &texts(&self.size))),
            Geometry::Flat(flat) => self.flat(flat, picture, &texture_size, camera.get(3))?,
            Geometry::Solid(solid) => self.solid(draw, solid, picture?)?,
        }
        (outside..self.code.depth).for_each(|_| self.code.close());
        self.code.is_in_loop = false;
        Some(())
    }

    /// Sets the tint and the shader, if they differ from copy to copy, or else if they do not.
    fn feed(&mut self, draw: &BoundDraw<'_>, picture: &Texture, of_copy: bool) -> Option<()> {
        let varies = |parts: &[Part]| !draw.count.is_all(1.0) && self.code.varies(parts);
        let is_tint_due = of_copy == varies(&draw.tint);
        let is_shader_due = of_copy == draw.settings.iter().any(|it| varies(&it.formula));
        if is_tint_due {
            let tint = texts(&self.code.numbers(&draw.tint)?);
            self.set(State::Tint, self.host.tint(&tint));
        }
        if is_shader_due && draw.shader.is_some() {
            let call = self.apply(draw, picture)?;
            self.state.remove(&State::Shader);
            self.step(&call);
        }
        Some(())
    }
}
