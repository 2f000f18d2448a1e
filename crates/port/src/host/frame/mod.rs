//! The steps of one frame.

mod figures;

use std::collections::HashMap;

use shadewright_glsl::tree::Scalar;
use shadewright_rewrite::{Refusal, Result};
use shadewright_scene::blueprint::{Draw, Figure, Formula, Part, Picture, Surface, Texels};

use super::{Code, Host, Program, Resource, Script, Step, fed, fill, hosted, one_line, white};
use crate::bundle::Folder;
use crate::job::is_all;
use crate::scene_file::{blend_name, resting_mouse};
use crate::translate::Translator;

/// More zeros than this at an array's end are not written out.
const LONG_TAIL: usize = 8;

pub(super) fn find_image<'a>(
    script: &'a Script<'_>,
    folder: &Folder,
    picture: &Picture,
) -> Option<&'a Resource> {
    let Texels::Images(_, all) = &picture.texels else {
        return None;
    };
    let files = all
        .iter()
        .map(|image| folder.image_name(image))
        .collect::<Option<Vec<_>>>()?;
    script
        .images
        .iter()
        .find(|it| it.files == files && it.sampling == picture.sampling)
}

struct Writer<'a> {
    host: &'a dyn Host,
    script: &'a Script<'a>,
    folder: &'a Folder,
    code: Translator<'a>,
    /// The size of the surface at hand.
    size: Vec<Code>,
    /// The lines that last set each piece of state, where that is known.
    state: HashMap<String, String>,
}

fn texts(codes: &[Code]) -> Vec<String> {
    codes.iter().map(|code| code.text.clone()).collect()
}

pub(super) fn write(host: &dyn Host, script: &mut Script<'_>, folder: &Folder) -> Result<()> {
    let code = Translator::new(script.blueprint, script.syntax, true);
    let mut writer = Writer {
        host,
        script,
        folder,
        code,
        size: Vec::new(),
        state: HashMap::new(),
    };
    let pointer = writer
        .frame()
        .ok_or_else(|| Refusal::new("one of the scene's expressions has no form outside GLSL"))?;
    let Translator {
        tables,
        functions,
        mut prologue,
        lines,
        ..
    } = writer.code;
    let is_read = |line: &String| line.contains("mouse_x") || line.contains("mouse_y");
    if prologue.iter().chain(&lines).any(is_read) {
        prologue.splice(pointer.0..pointer.0, pointer.1);
    }
    let gap = (!prologue.is_empty()).then(String::new);
    script.frame = prologue.into_iter().chain(gap).chain(lines).collect();
    script.frame.dedup_by(|a, b| a.is_empty() && b.is_empty());
    script.functions = functions
        .into_iter()
        .flat_map(|it| it.1.into_iter().chain([String::new()]))
        .collect();
    script.tables = tables;
    Ok(())
}

impl<'a> Writer<'a> {
    /// Gives the lines that find the pointer, and their place in the prologue.
    fn frame(&mut self) -> Option<(usize, Vec<String>)> {
        let (syntax, blueprint) = (self.script.syntax, self.script.blueprint);
        let local = |name: &str| Code::atom(format!("{}{name}", syntax.prefix));
        let size = vec![local("width"), local("height")];
        let names = [
            ("time", vec![local("time")]),
            ("frame", vec![local("frame")]),
            ("size", size.clone()),
        ];
        self.code
            .frame_names
            .extend(names.map(|(name, codes)| (name.to_owned(), codes)));
        let rest = resting_mouse(blueprint).unwrap_or(vec![Part::Glsl("size / 2".into(), 2)]);
        let (rest, (test, moved)) = (self.code.numbers(&rest)?, self.host.pointer());
        let mouse = [local("mouse_x"), local("mouse_y")];
        let line = |at: usize| {
            let moved = Code::atom(moved[at]);
            let value = test.map_or(moved.clone(), |it| {
                syntax.select(Code::atom(it).typed(true), moved, rest[at].clone())
            });
            fill(syntax.constant, &[&mouse[at].text, &value.text]) + syntax.end
        };
        let pointer = (self.code.prologue.len(), vec![line(0), line(1)]);
        self.code.frame_names.insert("mouse".into(), mouse.to_vec());
        for light in blueprint.lights.iter().filter(|_| self.host.draws_meshes()) {
            let mut arguments = vec![
                format!("\"{}\"", light.kind),
                syntax.list(&texts(&self.code.numbers(&light.colour)?)),
            ];
            for (_, formula) in &light.keys {
                arguments.push(self.vector(formula)?);
            }
            self.paint("light", None, &arguments);
        }
        for surface in &blueprint.surfaces {
            self.size = surface
                .size
                .as_ref()
                .map_or(Some(size.clone()), |it| self.code.numbers(it))?;
            self.surface(surface)?;
        }
        Some(pointer)
    }

    fn vector(&mut self, formula: &Formula) -> Option<String> {
        let mut all = texts(&self.code.numbers(formula)?);
        if all.len() == 1 {
            all.pop()
        } else {
            Some(self.script.syntax.list(&all))
        }
    }

    fn step(&mut self, step: Step<'_>) {
        let lines = self.host.spell(self.script, step);
        if !lines.is_empty() {
            self.code.line(&lines);
        }
    }

    /// Takes a step unless it would change nothing.
    fn set(&mut self, what: &str, step: Step<'_>) {
        let lines = self.host.spell(self.script, step);
        let is_known = self.code.depth == 0 && self.state.get(what) == Some(&lines);
        if !is_known && !lines.is_empty() {
            self.code.line(&lines);
        }
        // What a loop or a test leaves behind depends on how it ran.
        self.state.insert(
            what.into(),
            if self.code.depth == 0 {
                lines
            } else {
                String::new()
            },
        );
    }

    fn paint(&mut self, function: &str, picture: Option<&Resource>, arguments: &[String]) {
        self.step(Step::Paint {
            function,
            picture,
            arguments,
        });
    }

    fn set_camera(&mut self, arguments: &[String]) {
        let step = Step::Paint {
            function: "camera",
            picture: None,
            arguments,
        };
        self.set("camera", step);
    }

    /// Goes back to the surface's own coordinates, which a camera or a placed figure has changed.
    fn leave_world(&mut self) {
        if self.state.remove("place").is_some() {
            self.state.remove("camera");
        }
        self.set_camera(&[]);
    }

    fn surface(&mut self, surface: &'a Surface) -> Option<()> {
        let script = self.script;
        let resource = script
            .surfaces
            .iter()
            .find(|it| Some(&it.name) == surface.name.as_ref());
        let clear = surface
            .clear
            .as_ref()
            .map_or(Some(None), |it| self.code.numbers(it).map(Some))?;
        let (size, clear) = (texts(&self.size), clear.as_deref().map(texts));
        self.step(Step::Begin {
            surface: resource,
            size: &size,
            clear: clear.as_deref(),
        });
        // These are as a surface begins.
        self.state.retain(|what, _| what.contains(' '));
        let white = vec![script.syntax.number(1.0).text; 4];
        let begun = [
            ("shader", Step::Shader(None)),
            ("tint", Step::Tint(&white)),
            (
                "camera",
                Step::Paint {
                    function: "camera",
                    picture: None,
                    arguments: &[],
                },
            ),
        ];
        self.state
            .extend(begun.map(|(what, step)| (what.to_owned(), self.host.spell(script, step))));
        for draw in &surface.draws {
            if !script.is_simple {
                self.code.line("");
            }
            for line in &draw.comment {
                self.code
                    .line(&format!("{} {}", script.syntax.comment, one_line(line)));
            }
            self.draw(draw)?;
        }
        self.leave_world();
        self.set("shader", Step::Shader(None));
        self.set("tint", Step::Tint(&white));
        self.step(Step::End { surface: resource });
        if resource.is_some() {
            self.code.line("");
        }
        Some(())
    }

    fn resource(&self, picture: &Picture) -> Option<Resource> {
        match &picture.texels {
            Texels::Images(..) => find_image(self.script, self.folder, picture).cloned(),
            Texels::Surface(name, is_previous) => {
                let own = self
                    .script
                    .surfaces
                    .iter()
                    .find(|it| it.name == *name)?
                    .clone();
                let variable = own
                    .previous
                    .clone()
                    .filter(|_| *is_previous)
                    .unwrap_or(own.variable);
                Some(Resource {
                    variable,
                    sampling: picture.sampling,
                    ..own
                })
            }
        }
    }

    fn draw(&mut self, draw: &'a Draw) -> Option<()> {
        let (script, syntax) = (self.script, self.script.syntax);
        let program = script.programs.iter().find(|it| {
            draw.shader
                .as_deref()
                .is_some_and(|own| std::ptr::eq(own, it.compiled))
        });
        let picture = self.resource(draw.picture.as_ref().unwrap_or(&white(script.blueprint)));
        let texture_size = match (draw.picture.as_ref().map(|it| &it.texels), &picture) {
            (Some(Texels::Images(_, all)), _) if !script.is_simple => {
                [all[0].size().width, all[0].size().height].map(|side| syntax.number(side.into()))
            }
            (Some(_), Some(picture)) => self.host.size_of(picture).map(Code::atom),
            _ => [1.0; 2].map(|side| syntax.number(side)),
        };
        let names = [
            ("target_size", self.size.clone()),
            ("texture_size", texture_size.to_vec()),
            (
                "uvs",
                [0.0, 0.0, 1.0, 1.0].map(|it| syntax.number(it)).to_vec(),
            ),
            ("index", vec![syntax.number(0.0)]),
            ("count", vec![syntax.number(1.0)]),
        ];
        self.code.names = names.map(|(name, codes)| (name.to_owned(), codes)).into();
        let mut camera = Vec::new();
        if let Figure::Flat(flat) = &draw.figure {
            if let Some(own) = &flat.camera {
                camera = self.camera(own)?;
            }
            self.set_camera(&camera);
        } else {
            self.leave_world();
        }
        self.set("shader", Step::Shader(program));
        let engine = script.programs.first()?.compiled.engine;
        let (mode, is_premultiplied) = blend_name(engine, script.bare_blend.unwrap_or(draw.blend))?;
        self.set("blend", Step::Blend(mode, is_premultiplied));
        self.feed(draw, program, picture.as_ref(), false)?;
        let outside = self.code.depth;
        if !is_all(&draw.count, 1.0) {
            let count = self.code.numbers(&draw.count)?;
            let index = syntax.local("index");
            self.code.open(syntax.open_for, &[&index, &count[0].text]);
            self.code.names.insert(
                "index".into(),
                vec![syntax.call("counter", &[Code::atom(index)])],
            );
            self.code.names.insert("count".into(), count);
            self.code.is_in_loop = true;
        }
        let when = syntax.as_bool(self.code.formula(&draw.when)?.pop()?);
        if when.known != Some(1.0) {
            self.code.open(syntax.open_if, &[&when.text]);
        }
        self.feed(draw, program, picture.as_ref(), true)?;
        match &draw.figure {
            Figure::Cover => self.step(Step::Cover {
                picture: picture.as_ref()?,
                size: &texts(&self.size),
            }),
            Figure::Flat(flat) => self.flat(flat, picture.as_ref(), texture_size, camera.get(3))?,
            Figure::Solid(solid) => self.solid(solid)?,
        }
        (outside..self.code.depth).for_each(|_| self.code.close());
        self.code.is_in_loop = false;
        Some(())
    }

    /// Sets the tint, the uniforms and the samplers that differ from copy to copy, or the others.
    fn feed(
        &mut self,
        draw: &Draw,
        program: Option<&Program<'_>>,
        picture: Option<&Resource>,
        of_copy: bool,
    ) -> Option<()> {
        let syntax = self.script.syntax;
        let is_due = |this: &Self, formula| {
            of_copy == (!is_all(&draw.count, 1.0) && this.code.varies(formula))
        };
        if is_due(self, &draw.tint) {
            let tint = texts(&self.code.numbers(&draw.tint)?);
            self.set("tint", Step::Tint(&tint));
        }
        let Some(program) = program else {
            return Some(());
        };
        for setting in hosted(draw) {
            if !is_due(self, &setting.formula) {
                continue;
            }
            let typed = |code| match setting.shape.scalar {
                Scalar::Bool => syntax.as_bool(code).text,
                _ => syntax.as_number(code).text,
            };
            let all: Vec<_> = self
                .code
                .formula(&setting.formula)?
                .into_iter()
                .map(typed)
                .collect();
            let mut elements: Vec<_> = all
                .chunks(setting.shape.components())
                .map(<[_]>::to_vec)
                .collect();
            // Elements start at zero, and no other draw sets them.
            let is_zero = |it: &Vec<String>| it.iter().all(|lane| lane.parse() == Ok(0.0));
            let needed = elements.iter().rposition(|it| !is_zero(it)).unwrap_or(0) + 1;
            if self.script.is_simple && elements.len() > needed + LONG_TAIL {
                elements.truncate(needed);
            }
            self.set(
                &format!("{} {}", program.name, setting.name),
                Step::Uniform {
                    program,
                    setting,
                    elements: &elements,
                },
            );
        }
        for (at, sampler) in program
            .compiled
            .shader
            .samplers
            .iter()
            .enumerate()
            .filter(|(_, it)| it.used && !of_copy)
        {
            let own = fed(draw)
                .find(|it| it.0 == sampler.name)
                .and_then(|it| self.resource(&it.1));
            if let Some(picture) = own
                .as_ref()
                .or(picture.filter(|_| Some(at) == program.compiled.main_sampler))
            {
                self.set(
                    &format!("{} {}", program.name, sampler.name),
                    Step::Texture {
                        program,
                        sampler,
                        picture,
                    },
                );
            }
        }
        Some(())
    }
}
