//! What the user does.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadewright_export::Destination;
use shadewright_scene::{Mouse, Orbit, Platform};

use super::{Session, Stale};
use crate::model::clock::Clock;
use crate::model::controls::Controls;
use crate::model::inspector::Question;
use crate::model::keyboard::Keyboard;
use crate::model::loader::Home;
use crate::model::painter::Look;
use crate::model::save;
use crate::model::still::Still;
use crate::{Animation, Input};

/// Of an animation that is to be exported.
#[derive(Clone, Copy)]
pub struct Length {
    pub seconds: f64,
    pub fps: f64,
}

impl Session {
    /// Starts afresh with another input, or with none.
    pub fn open(&mut self, input: Option<Input>) {
        self.painter.cancel();
        self.checker.forget();
        self.inspect(|question| *question = Question::default());
        self.epoch += 1;
        (self.input, self.fallback, self.loaded, self.painting) = (None, None, None, None);
        (
            self.load_error,
            self.draw_error,
            self.stale,
            self.reload_time,
        ) = (None, None, None, None);
        (self.follows, self.controls, self.keyboard) = Default::default();
        (self.mouse, self.unseen_press, self.orbit, self.look) = Default::default();
        self.clock = Clock::new(0.0);
        if let Some(input) = input {
            self.load(input);
        }
    }

    /// Goes on from where a window that lost its device left off.
    pub fn take_over(&mut self, lost: Self) {
        self.open(lost.input().cloned());
        (self.controls, self.clock) = (lost.controls, lost.clock);
        (self.mouse, self.orbit, self.look) = (lost.mouse, lost.orbit, lost.look);
        self.exporter = lost.exporter;
        self.say(Err("Drawing on the CPU: the GPU was lost".into()));
    }

    pub fn reload(&mut self) {
        if let Some(input) = self.input().cloned() {
            self.load(input);
        }
    }

    /// Applies what is open to that picture.
    pub fn apply_to(&mut self, image: PathBuf) {
        let Some(input) = self.input().cloned() else {
            return self.say(Err("Open a shader or an effect first".into()));
        };
        self.fallback.get_or_insert(input.clone());
        self.load(Input {
            image: Some(image),
            ..input
        });
    }

    pub fn set_as_a_phone(&mut self, is_on: bool) {
        if let Some(input) = self.input().cloned() {
            let platform = if is_on {
                Platform::Mobile
            } else {
                Platform::Desktop
            };
            self.load(Input { platform, ..input });
        }
    }

    pub fn inspect(&mut self, change: impl FnOnce(&mut Question)) {
        self.inspector.ask(change);
        (self.wake)();
    }

    pub fn tune(&mut self, change: impl FnOnce(&mut Controls)) {
        change(&mut self.controls);
        self.outdate(Stale::Tuned);
    }

    pub fn change_look(&mut self, change: impl FnOnce(&mut Look)) {
        change(&mut self.look);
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
        let earlier = self.mouse.and_then(|mouse| mouse.pressed_at);
        let mouse = Some(Mouse {
            position,
            pressed_at: is_held.then(|| earlier.unwrap_or(position)),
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
        let dials: Vec<_> = self.controls.edited().collect();
        let outcome = match self.loaded.as_ref().map(|it| (&it.home, &it.scene)) {
            Some((Home::SceneFile(path), _)) => save::to_scene_file(path, &dials),
            Some((Home::Shader, scene)) => save::to_shaders(scene, &dials),
            Some((Home::Effect(_), _)) | None => return false,
        };
        let outcome = outcome.and_then(|left_out| saved(dials.len(), &left_out));
        let is_saved = outcome.is_ok();
        self.say(outcome);
        is_saved
    }

    /// Copies the built-in effect into a folder with the edits, and goes on with the copy.
    pub fn save_copy(&mut self, folder: &Path) -> Result<(), String> {
        let home = self.loaded.as_ref().map(|loaded| &loaded.home);
        let (Some(Home::Effect(name)), Some(input)) = (home, self.input().cloned()) else {
            return Ok(());
        };
        let path = self.host.copy_effect(name, folder)?;
        let dials: Vec<_> = self.controls.edited().collect();
        let left_out = save::to_scene_file(&path, &dials)?;
        let done = format!("Now showing {}: edit its files and save", path.display());
        self.say(saved(dials.len(), &left_out).map(|_| done));
        self.load(Input { path, ..input });
        Ok(())
    }

    /// A picture is of what is shown. An animation is of the screen, from time 0.
    pub fn export(&mut self, file: PathBuf, length: Length) -> Result<(), String> {
        let (Some(painting), Some(loaded)) = (self.painting.clone(), &self.loaded) else {
            return Err("there is no picture yet".into());
        };
        let destination = Destination::new(&file, false)
            .map_err(|_| "The name must end in one of these formats")?;
        let inputs = loaded.files.clone();
        if destination.is_animation() {
            let (host, take) = (self.host.clone(), &painting.take);
            let job = Animation {
                scene: Arc::new(take.scene()),
                inputs,
                file: file.clone(),
                mouse: take.moment.mouse.map(|mouse| mouse.position),
                seconds: length.seconds,
                fps: length.fps,
            };
            self.exporter.start(file, move |cancel, progress| {
                host.export(&job, cancel, progress)
            });
        } else {
            let still = Still {
                painting,
                map: self.inspector.answer().map.clone().and_then(Result::ok),
                destination,
                inputs,
                equipment: self.equipment.clone(),
            };
            self.exporter
                .start(file, move |cancel, progress| still.write(cancel, progress));
        }
        Ok(())
    }

    pub fn cancel_export(&mut self) {
        self.notice = Some(self.exporter.cancel());
    }
}

fn saved(edited: usize, left_out: &[String]) -> Result<String, String> {
    let count = edited - left_out.len();
    let done = format!("Saved {count} value{}", if count == 1 { "" } else { "s" });
    match left_out {
        [] => Ok(done),
        _ => Err(format!("{done}. Not saved:\n{}", left_out.join("\n"))),
    }
}
