//! One worker's files, and what it has open.

use std::num::NonZeroUsize;
use std::sync::Arc;

use serde_json::{Value as Json, json};
use shadewright_core::live::{FrameState, LoadedScene, input_error};
use shadewright_core::{Cancel, Error, Moment, Renderer, RendererOptions};
use shadewright_frame::DEFAULT_MAX_STEPS;
use shadewright_source::Overlay;

use crate::packet::Packet;
use crate::picture::Renderers;
use crate::request::{Question, Request, State, Subject};
use crate::{editor, files, picture, problems};

#[derive(Default)]
pub struct Session {
    files: Overlay<'static>,
    /// It outlives its files, since the next to be opened takes over what has not changed.
    opened: Option<Arc<LoadedScene>>,
    /// What that is, unless a file has changed since.
    subject: Option<Subject>,
    renderers: Renderers,
}

/// A browser's worker can start no threads.
pub fn one_thread() -> RendererOptions {
    Renderer::options().threads(NonZeroUsize::MIN)
}

impl Session {
    pub fn answer(&mut self, packet: Packet) -> Packet {
        let request: Request =
            serde_json::from_value(packet.body).expect("the page asks what there is");
        if !(request.removed.is_empty() && packet.blobs.is_empty()) {
            self.subject = None;
        }
        request
            .removed
            .iter()
            .for_each(|name| self.files.remove(name));
        for (name, bytes) in packet.blobs {
            self.files.insert(name, bytes);
        }
        match self.carry_out(request.question) {
            Ok(Packet { body, blobs }) => Packet {
                body: json!({ "answer": body }),
                blobs,
            },
            Err(error) => {
                json!({ "refusal": problems::of_messages(&self.files, error.messages()) }).into()
            }
        }
    }

    fn carry_out(&mut self, question: Question) -> Result<Packet, Error> {
        Ok(match question {
            Question::Texts => files::texts(&self.files)?.into(),
            Question::Inputs => files::inputs(&self.files)?.into(),
            Question::Archive => {
                let all = self
                    .files
                    .iter()
                    .map(|(path, bytes)| (path.to_string_lossy(), bytes));
                Packet::from(Json::Null).with("file", files::zipped(all))
            }
            Question::Errors { file } => editor::errors(&self.files, &file).into(),
            Question::Complete { file, at } => editor::complete(&self.files, &file, at).into(),
            Question::Hover { file, at } => editor::hover(&self.files, &file, at).into(),
            Question::Blits { language } => shadewright_page::blits(language.into()).into(),
            Question::Open { subject, gpu } => {
                let scene = self.open(&subject)?;
                picture::describe(&self.files, &scene, gpu)?
            }
            Question::Trial {
                subject,
                state,
                max_steps,
            } => {
                let state = self.state(&subject, &state)?;
                json!(self.renderers.is_within(state, max_steps)?).into()
            }
            Question::Render { subject, state } => {
                let state = self.state(&subject, &state)?;
                self.renderers.render(&state)?
            }
            Question::Trace {
                subject,
                state,
                file,
                pixel,
            } => {
                let state = self.state(&subject, &state)?;
                self.renderers
                    .trace(&self.files, &state, &file, pixel)?
                    .into()
            }
            Question::Show {
                subject,
                state,
                file,
                line,
            } => {
                let state = self.state(&subject, &state)?;
                self.renderers.show(&state, file, line)?
            }
            Question::Check { subject, state } => {
                let (state, input) = (self.state(&subject, &state)?, subject.input(&self.files));
                let findings = state.check(&input, one_thread(), &Cancel::default())?;
                problems::of_messages(&self.files, &findings).into()
            }
            Question::Port {
                subject,
                state,
                engine,
            } => {
                let state = self.state(&subject, &state)?;
                self.port(&state, &engine)?
            }
            Question::Page {
                subject,
                state,
                title,
            } => {
                let state = self.state(&subject, &state)?;
                let page = shadewright_page::page(
                    &state.scene(),
                    &title,
                    &state.moment,
                    DEFAULT_MAX_STEPS,
                );
                Packet::from(Json::Null).with("file", page.map_err(input_error)?.into())
            }
        })
    }

    fn open(&mut self, subject: &Subject) -> Result<Arc<LoadedScene>, Error> {
        match &self.opened {
            Some(scene) if self.subject.as_ref() == Some(subject) => Ok(scene.clone()),
            _ => {
                let scene = subject.input(&self.files).open(self.files.clone())?;
                self.subject = Some(subject.clone());
                Ok(self.opened.insert(Arc::new(scene)).clone())
            }
        }
    }

    fn state(&mut self, subject: &Subject, state: &State) -> Result<FrameState, Error> {
        Ok(state.of(&self.open(subject)?))
    }

    fn port(&self, state: &FrameState, engine: &str) -> Result<Packet, Error> {
        let port = one_thread()
            .start()?
            .port(state.scene().scene(), engine, Moment::at(0.0))?;
        let messages = problems::of_messages(&self.files, &port.messages);
        let body = json!({ "isProved": port.is_proved(), "problems": messages });
        Ok(Packet::from(body).with("file", files::zipped(port.files())))
    }
}
