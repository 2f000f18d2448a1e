//! The steps of one frame.

mod figures;
mod overlay;
mod pointer;

use std::collections::HashMap;

use shadewright_glsl::tree::Scalar;
use shadewright_scene::bound::{BoundDraw, BoundPass, Setting};
use shadewright_scene::model::{Geometry, Part, Value};
use shadewright_scene::write::blend_name;

use super::script::{Program, Script, Texture, fed, hosted};
use super::writer::{Host, Slot, Spelling};
use crate::translate::{Code, Syntax, Translator, fill};

/// More zeros than this at an array's end are not written out.
const LONG_TAIL: usize = 8;

/// What a step sets, and a later one need not set again.
#[derive(PartialEq, Eq, Hash)]
enum State {
    Shader,
    Tint,
    Blend,
    Camera,
    View,
    /// A shader's uniform or sampler, which outlasts a surface.
    Input(String, String),
}

struct Writer<'a> {
    host: &'a dyn Host,
    spelling: &'static Spelling,
    syntax: &'static Syntax,
    script: &'a Script<'a>,
    code: Translator<'a>,
    /// Whether there is a painter, or an engine's own state, to tell about each draw.
    paints: bool,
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

/// Gives a script its frame, tables and functions.
pub(super) fn write(host: &dyn Host, script: &mut Script<'_>) -> Result<(), &'static str> {
    let (spelling, syntax) = (host.spelling(), script.syntax);
    let mut writer = Writer {
        host,
        spelling,
        syntax,
        script,
        code: Translator::new(script.scene, syntax, true),
        paints: !(script.is_simple && spelling.keeps_quad),
        size: Vec::new(),
        state: HashMap::new(),
        is_placed: false,
    };
    writer
        .frame()
        .ok_or("one of the scene's expressions has no form outside GLSL")?;
    let Translator {
        tables,
        functions,
        prologue,
        lines,
        ..
    } = writer.code;
    let gap = (!prologue.is_empty()).then(String::new);
    script.frame = prologue.into_iter().chain(gap).chain(lines).collect();
    script.frame.dedup_by(|a, b| a.is_empty() && b.is_empty());
    let functions = functions.into_iter().map(|it| it.1);
    script.functions = functions
        .flat_map(|it| it.into_iter().chain([String::new()]))
        .collect();
    script.tables = tables;
    let lines = script.frame.iter().chain(&script.functions);
    script.words = lines
        .flat_map(|line| syntax.words(line))
        .map(Into::into)
        .collect();
    Ok(())
}

impl<'a> Writer<'a> {
    fn frame(&mut self) -> Option<()> {
        let (syntax, scene) = (self.syntax, self.script.scene);
        let locals = |names: &[&str]| -> Vec<Code> {
            names
                .iter()
                .map(|it| Code::atom(format!("{}{it}", syntax.prefix)))
                .collect()
        };
        let size = locals(&["width", "height"]);
        let names = [
            ("time", locals(&["time"])),
            ("frame", locals(&["frame"])),
            ("size", size.clone()),
            ("mouse", locals(&["mouse_x", "mouse_y"])),
            ("mouse_drag", self.drag()),
        ];
        self.code
            .frame_names
            .extend(names.map(|(name, codes)| (name.into(), codes)));
        let rest = self.code.numbers(&scene.resting_mouse())?;
        let pointer_at = self.code.prologue.len();
        for light in scene.lights().iter().filter(|_| self.spelling.draws_meshes) {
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
            self.lay_over(chequerboard, &texts(&size))?;
        }
        self.follow_pointer(pointer_at, &rest);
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
        if what == State::Shader && !is_known && !self.host.keeps_inputs() {
            self.state
                .retain(|what, _| !matches!(what, State::Input(..)));
        }
        if !is_known && (self.paints || matches!(what, State::Blend | State::Input(..))) {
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
        let clear = texts(&self.numbers_or(pass.clear, &[])?);
        if self.paints {
            self.step(&host.begin(script, surface, &texts(&self.size).join(", "), &clear));
        }
        let white = host.tint(&vec![self.syntax.number(1.0).text; 4]);
        let plain = self.spelling.shader[1];
        self.state
            .retain(|what, _| matches!(what, State::Input(..)));
        self.state
            .insert(State::Camera, self.painting("camera", &[]));
        self.state
            .extend([(State::Shader, plain.into()), (State::Tint, white.clone())]);
        for draw in &pass.draws {
            if !script.is_simple {
                self.code.line("");
            }
            for line in &draw.comment {
                self.code.line(&self.syntax.commented(line));
            }
            self.draw(draw)?;
        }
        self.leave_world();
        self.set(State::Shader, plain.into());
        self.set(State::Tint, white);
        if self.paints {
            self.step(self.spelling.end[usize::from(surface.is_none())]);
        }
        if surface.is_some() {
            self.code.line("");
        }
        Some(())
    }

    /// Says what the names of a draw stand for, and gives the size of its picture.
    fn begin_draw(&mut self, draw: &BoundDraw<'_>, picture: Option<&Texture>) -> Vec<Code> {
        let numbers = |all: &[f64]| all.iter().map(|&it| self.syntax.number(it)).collect();
        let size = draw.picture.as_ref().and_then(|it| it.size());
        let texture_size: Vec<_> = match (size, picture.filter(|_| draw.picture.is_some())) {
            (Some(size), _) if !self.script.is_simple => {
                numbers(&[size.width.into(), size.height.into()])
            }
            (_, Some(picture)) => self.host.size_of(picture).map(Code::atom).into(),
            _ => numbers(&[1.0; 2]),
        };
        let names = [
            ("target_size", self.size.clone()),
            ("texture_size", texture_size.clone()),
            ("uvs", numbers(&[0.0, 0.0, 1.0, 1.0])),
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
        let picture = script.texture(draw.picture.as_ref().unwrap_or(&script.white));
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
        let [own, plain] = self.spelling.shader;
        self.set(
            State::Shader,
            program.map_or(plain.into(), |it| fill(own, &[&it.variable])),
        );
        let (mode, is_premultiplied) =
            blend_name(script.engine, script.bare_blend.unwrap_or(draw.blend))?;
        self.set(
            State::Blend,
            self.host.blend(script, mode, is_premultiplied),
        );
        self.feed(draw, program, false)?;
        if let Some(program) = program {
            self.samplers(draw, program, picture);
        }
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
        self.feed(draw, program, true)?;
        match &draw.geometry {
            Geometry::Cover => self.step(&self.host.cover(script, picture?, &texts(&self.size))),
            Geometry::Flat(flat) => self.flat(flat, picture, &texture_size, camera.get(3))?,
            Geometry::Solid(solid) => self.solid(draw, solid)?,
        }
        (outside..self.code.depth).for_each(|_| self.code.close());
        self.code.is_in_loop = false;
        Some(())
    }

    /// Sets the tint and the uniforms that differ from copy to copy, or else the others.
    fn feed(
        &mut self,
        draw: &BoundDraw<'_>,
        program: Option<&Program<'_>>,
        of_copy: bool,
    ) -> Option<()> {
        let is_due = |this: &Self, parts: &[Part]| {
            of_copy == (!draw.count.is_all(1.0) && this.code.varies(parts))
        };
        if is_due(self, &draw.tint) {
            let tint = texts(&self.code.numbers(&draw.tint)?);
            self.set(State::Tint, self.host.tint(&tint));
        }
        for setting in hosted(draw) {
            if let Some(program) = program.filter(|_| is_due(self, &setting.formula)) {
                let elements = self.elements(setting)?;
                let (script, name) = (self.script, &setting.name);
                let slot = Slot {
                    script,
                    program,
                    name,
                };
                let placed = draw.placed_by(name).and_then(|it| script.read_by(draw, it));
                let lines = (placed.and_then(|it| self.host.place(slot, setting, &it)))
                    .unwrap_or_else(|| self.host.uniform(slot, setting, &elements));
                self.set(State::Input(program.name.clone(), name.clone()), lines);
            }
        }
        Some(())
    }

    fn elements(&mut self, setting: &Setting) -> Option<Vec<Vec<String>>> {
        let syntax = self.syntax;
        let typed = |code: &Code| match setting.shape.scalar {
            Scalar::Bool => syntax.as_bool(code.clone()).text,
            _ => syntax.as_number(code.clone()).text,
        };
        let all = self.code.formula(&setting.formula)?;
        let elements = all.chunks(setting.shape.components());
        let mut elements: Vec<Vec<_>> = elements.map(|it| it.iter().map(typed).collect()).collect();
        // Elements start at zero, and no other draw sets them.
        let is_zero = |it: &Vec<String>| it.iter().all(|lane| lane.parse() == Ok(0.0));
        let needed = elements.iter().rposition(|it| !is_zero(it)).unwrap_or(0) + 1;
        if self.script.is_simple && elements.len() > needed + LONG_TAIL {
            elements.truncate(needed);
        }
        Some(elements)
    }

    fn samplers(&mut self, draw: &BoundDraw<'_>, program: &Program<'_>, drawn: Option<&Texture>) {
        let (script, compiled) = (self.script, program.compiled);
        let main = compiled
            .main_sampler
            .map(|at| &compiled.shader.samplers[at].name);
        for sampler in program.samplers() {
            let name = &sampler.name;
            let own = fed(draw)
                .find(|it| it.0 == *name)
                .and_then(|it| script.texture(&it.1));
            let lines = match own.as_ref().or(drawn.filter(|_| main == Some(name))) {
                None => continue,
                Some(_) if self.spelling.own_sampler == Some(name) => continue,
                Some(picture) if self.host.feeds(sampler.dimension, picture.files.len()) => {
                    self.host.sampler(
                        Slot {
                            script,
                            program,
                            name,
                        },
                        picture,
                    )
                }
                Some(_) => self
                    .syntax
                    .commented(&format!("Give `{name}` a cube, 3D or array texture here.")),
            };
            self.set(State::Input(program.name.clone(), name.clone()), lines);
        }
    }
}
