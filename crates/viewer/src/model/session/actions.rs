//! What the user does.

use std::path::{Path, PathBuf};

use shadewright_core::live::{self, Input, InputKind, Replay};
use shadewright_core::{Backend, Disk, Error, Export, SceneOptions, Target};
use shadewright_export::Destination;
use shadewright_scene::{Mouse, Orbit, Scene, save_to_scene_file};
use shadewright_source::counted;

use super::{Session, Stale};
use crate::model::clock::Clock;
use crate::model::controls::Controls;
use crate::model::failure;
use crate::model::inspector::{Query, SurfacePixel};
use crate::model::keyboard::Keyboard;
use crate::model::notice::Notice;
use crate::model::render::ViewMode;

/// Of an animation that is to be exported.
#[derive(Clone, Copy)]
pub struct AnimationLength {
    pub seconds: f64,
    pub fps: f64,
}

/// A pixel of the screen that was clicked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    /// From the top left.
    pub pixel: [u32; 2],
    /// In seconds.
    pub time: f32,
    /// The picture's width and height.
    pub size: [u32; 2],
}

impl Session {
    /// Starts afresh with another input, or with none.
    pub fn open(&mut self, input: Option<Input>) {
        self.renderer.cancel();
        self.checker.forget();
        self.inspect(|query| *query = Query::default());
        self.epoch += 1;
        (self.input, self.fallback, self.loaded, self.rendered) = (None, None, None, None);
        (
            self.load_error,
            self.draw_error,
            self.stale,
            self.reload_time,
        ) = (None, None, None, None);
        (self.follows, self.controls, self.keyboard) = Default::default();
        (self.mouse, self.unseen_press, self.orbit, self.mode) = Default::default();
        self.clock = Clock::new(0.0);
        if let Some(input) = input {
            self.load(input);
        }
    }

    /// Goes on from where a window that lost its device left off.
    pub fn take_over(&mut self, lost: Self) {
        self.open(lost.input().cloned());
        (self.controls, self.clock) = (lost.controls, lost.clock);
        (self.mouse, self.orbit, self.mode) = (lost.mouse, lost.orbit, lost.mode);
        self.exporter = lost.exporter;
        self.say(Notice::bad("Drawing on the CPU: the GPU was lost"));
    }

    pub fn reload(&mut self) {
        if let Some(input) = self.input().cloned() {
            self.load(input);
        }
    }

    /// Applies what is open to that picture.
    pub fn apply_to(&mut self, image: PathBuf) {
        let Some(input) = self.input().cloned() else {
            return self.say(Notice::bad("Open a shader or an effect first"));
        };
        self.fallback.get_or_insert(input.clone());
        let options = input.options.image(image);
        self.load(Input { options, ..input });
    }

    pub fn set_as_a_phone(&mut self, is_on: bool) {
        if let Some(input) = self.input().cloned() {
            let target = if is_on {
                Target::Mobile
            } else {
                Target::Desktop
            };
            let options = input.options.target(target);
            self.load(Input { options, ..input });
        }
    }

    pub fn set_on_a_page(&mut self, is_on: bool) {
        if let Some(input) = self.input().cloned() {
            self.fallback.get_or_insert(input.clone());
            let options = input.options.page(is_on);
            self.load(Input { options, ..input });
        }
    }

    pub fn inspect(&mut self, change: impl FnOnce(&mut Query)) {
        self.inspector.ask(change);
        (self.wake)();
    }

    /// Pauses, and traces that pixel.
    pub fn pick(&mut self, spot: SurfacePixel) {
        self.set_playing(false);
        let screen = self
            .rendered
            .as_ref()
            .filter(|it| it.surface == Scene::SCREEN);
        if let (Some(report), Some(screen)) = (&self.on_pick, screen) {
            let size = screen.picture.size();
            report(Pick {
                pixel: spot.pixel,
                time: screen.state.moment.time,
                size: [size.width, size.height],
            });
        }
        self.inspect(|query| query.spot = Some(spot));
    }

    pub fn tune(&mut self, change: impl FnOnce(&mut Controls)) {
        change(&mut self.controls);
        self.outdate(Stale::Tuned);
    }

    pub fn change_mode(&mut self, change: impl FnOnce(&mut ViewMode)) {
        change(&mut self.mode);
        self.outdate(Stale::Tuned);
    }

    pub fn change_time(&mut self, change: impl FnOnce(&mut Clock)) {
        change(&mut self.clock);
        self.outdate(Stale::Sought);
    }

    pub fn set_orbit(&mut self, orbit: Orbit) {
        self.orbit = orbit;
        self.outdate(Stale::Tuned);
    }

    /// `position` is in the scene's pixels.
    pub fn point(&mut self, position: glam::Vec2, is_held: bool) {
        let goes_on = |it: &Mouse| !is_held || it.is_held && it.pressed_on.is_none();
        let earlier = self.mouse.filter(goes_on);
        let mouse = Some(Mouse {
            position,
            pressed_at: earlier.map_or(position, |it| it.pressed_at),
            is_held,
            pressed_on: None,
        });
        if is_held && earlier.is_none() {
            self.unseen_press = mouse;
        }
        if std::mem::replace(&mut self.mouse, mouse) != mouse {
            self.outdate(Stale::Tuned);
        }
    }

    /// `change` says whether it changed anything.
    pub fn change_keys(&mut self, change: impl FnOnce(&mut Keyboard) -> bool) {
        if change(&mut self.keyboard) {
            self.outdate(Stale::Tuned);
        }
    }

    /// Writes the edits to the scene or the shaders, and says whether all had a place there. An
    /// effect needs [`Session::save_copy`].
    pub fn save(&mut self) -> bool {
        let parameters: Vec<_> = self.controls.edited().collect();
        let Some(scene) = self
            .loaded
            .as_ref()
            .filter(|it| !matches!(it.kind, InputKind::Effect(_)))
        else {
            return false;
        };
        let outcome = live::save(&Disk, |files| match &scene.kind {
            InputKind::SceneFile(path) => save_to_scene_file(files, path, &parameters),
            _ => scene.save_to_shaders(files, &parameters),
        });
        let notice = match outcome {
            Ok(left_out) => saved(parameters.len(), &left_out),
            Err(error) => Notice::from(&error),
        };
        !self.notice.insert(notice).is_error
    }

    /// Copies the built-in effect into a folder with the edits, and goes on with the copy.
    pub fn save_copy(&mut self, folder: &Path) -> Result<(), Error> {
        let kind = self.loaded.as_ref().map(|loaded| &loaded.kind);
        let (Some(InputKind::Effect(effect)), Some(input)) = (kind, self.input().cloned()) else {
            return Ok(());
        };
        let path = effect.copy_to(folder)?;
        let parameters: Vec<_> = self.controls.edited().collect();
        let left_out = live::save(&Disk, |files| save_to_scene_file(files, &path, &parameters))?;
        let done = format!("Now showing {}: edit its files and save", path.display());
        self.say(match left_out.is_empty() {
            true => Notice::good(done),
            false => saved(parameters.len(), &left_out),
        });
        self.load(Input { path, ..input });
        Ok(())
    }

    /// Writes what is shown as a scene file, and goes on with that.
    pub fn save_as_scene(&mut self, path: PathBuf) -> Result<(), Error> {
        let (state, input) =
            (self.state().zip(self.input())).ok_or_else(|| failure("there is no picture yet"))?;
        state.save_as_scene(input, &path)?;
        let options = match input.is_for_a_phone() {
            true => SceneOptions::new().target(Target::Mobile),
            false => SceneOptions::new(),
        };
        self.say(Notice::good(format!("Now showing {}", path.display())));
        // The scene has them now.
        self.controls.reset(None);
        self.orbit = Orbit::default();
        self.load(Input { path, options });
        Ok(())
    }

    /// A picture is of what is shown. An animation is of the screen, from time 0.
    pub fn export(&mut self, file: PathBuf, length: AnimationLength) -> Result<(), Error> {
        let rendered = self
            .rendered
            .clone()
            .ok_or_else(|| failure("there is no picture yet"))?;
        let destination = Destination::new(&file, false)
            .map_err(|_| failure("The name must end in one of these formats"))?;
        let map = self.inspector.map();
        // The window's own device has one stack of errors, and the render thread is using it.
        let renderer = match rendered.is_on_gpu() {
            true => self.backends.cpu.clone().backend(Backend::Gpu),
            false => self.backends.cpu.clone(),
        };
        self.exporter.start(file.clone(), move |cancel, progress| {
            let state = &rendered.state;
            if destination.is_animation() {
                let to = Export::to(file).duration(length.seconds).progress(progress);
                state.animate(to, length.fps, renderer, cancel)
            } else if let Some(map) = map {
                map.original.save(file)
            } else {
                let (replay, frame) = (Replay::new(renderer.start()?), (&rendered.past, state));
                replay.export(frame, rendered.surface, &file, cancel, progress)
            }
        });
        Ok(())
    }

    pub fn cancel_export(&mut self) {
        self.notice = Some(self.exporter.cancel());
    }
}

fn saved(edited: usize, left_out: &[String]) -> Notice {
    let done = format!("Saved {}", counted(edited - left_out.len(), "value"));
    match left_out {
        [] => Notice::good(done),
        _ => Notice::bad(format!("{done}. Not saved:\n{}", left_out.join("\n"))),
    }
}
