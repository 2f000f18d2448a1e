//! The loop that takes each message in turn, and publishes whenever none is waiting.

use std::collections::{HashMap, VecDeque};
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response, ResponseError};
use lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    MessageType, PublishDiagnosticsParams,
};
use serde::Serialize;
use serde_json::{Value, from_value, json};
use shadewright_core::{Cancel, Renderer, RendererOptions};
use shadewright_ide::findings::{self, Findings};
use shadewright_ide::{Problem, Workspace};
use shadewright_source::Files;

use crate::Ending;
use crate::client::{self, Settings};
use crate::documents::{Documents, Work};
use crate::lane::{BUG, Lane, Wanted, survive};
use crate::wire::{Malformed, error};

/// How long typing must pause before `check` runs.
const PAUSE: Duration = Duration::from_millis(400);

pub(crate) type Answer = Result<Value, ResponseError>;

pub(crate) enum Event {
    Received(Result<Message, Malformed>),
    Closed,
    /// A lane's result, which counts unless it has been cancelled since.
    Finished(Box<Event>, Cancel),
    Answered(RequestId, Answer),
    Checked(PathBuf, Option<Findings>),
    Learnt(Option<Workspace<'static>>),
}

/// A request that a lane is working on.
pub(crate) struct Pending {
    pub path: PathBuf,
    pub is_search: bool,
    /// When to stop waiting, and what to answer then.
    pub fallback: Option<(Instant, Value)>,
    pub _work: Wanted,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Phase {
    New,
    Serving,
    ShutDown,
}

pub(crate) struct Lanes {
    pub checks: Lane,
    pub pictures: Lane,
    pub pixels: Lane,
    pub searches: Lane,
}

pub(crate) struct Server {
    output: Box<dyn Write + Send>,
    /// The first failure to write, which ends the session.
    failure: Option<io::Error>,
    pub phase: Phase,
    pub documents: Documents,
    pub waiting: VecDeque<Event>,
    pub pending: HashMap<RequestId, Pending>,
    pub lanes: Lanes,
    pub renderer: RendererOptions,
    last_change: Instant,
    /// Whether answers have changed for a document that the client has not itself edited.
    owes_refresh: bool,
    sent_requests: i32,
}

impl Server {
    pub fn new(
        files: &'static dyn Files,
        output: Box<dyn Write + Send>,
        events: &Sender<Event>,
    ) -> io::Result<Self> {
        // The others are left for typing, and for the editor.
        let half = std::thread::available_parallelism().map_or(1, |cores| cores.get() / 2);
        let threads = NonZeroUsize::new(half).unwrap_or(NonZeroUsize::MIN);
        Ok(Self {
            output,
            failure: None,
            phase: Phase::New,
            documents: Documents::new(files),
            waiting: VecDeque::new(),
            pending: HashMap::new(),
            lanes: Lanes {
                checks: Lane::new("checks", events)?,
                pictures: Lane::new("pictures", events)?,
                pixels: Lane::new("pixels", events)?,
                searches: Lane::new("searches", events)?,
            },
            renderer: Renderer::options().threads(threads),
            last_change: Instant::now(),
            owes_refresh: false,
            sent_requests: 0,
        })
    }

    pub fn run(mut self, events: &Receiver<Event>) -> io::Result<Ending> {
        while self.failure.is_none() {
            self.waiting.extend(events.try_iter());
            match self.waiting.pop_front() {
                Some(Event::Closed) => break,
                Some(Event::Received(Ok(Message::Notification(it)))) if it.method == "exit" => {
                    break;
                }
                Some(event) => self.take(event),
                None if self.publish_one() => {}
                None => {
                    let event = match self.tend_timers() {
                        Some(time) => events.recv_timeout(time).ok(),
                        None => Some(events.recv().unwrap_or(Event::Closed)),
                    };
                    self.waiting.extend(event);
                }
            }
        }
        match (self.failure, self.phase) {
            (Some(failure), _) => Err(failure),
            (None, Phase::ShutDown) => Ok(Ending::Orderly),
            (None, _) => Ok(Ending::Abrupt),
        }
    }

    fn take(&mut self, event: Event) {
        match event {
            Event::Received(Ok(Message::Request(request))) => {
                let id = request.id.clone();
                let bug = || Some(Err(error(ErrorCode::InternalError, BUG)));
                if let Some(answer) = survive(|| self.request(request)).unwrap_or_else(bug) {
                    self.answer(id, answer);
                }
            }
            Event::Received(Ok(Message::Notification(it))) if self.phase == Phase::Serving => {
                let method = it.method.clone();
                match survive(|| self.notification(it)) {
                    Some(Ok(())) => {}
                    Some(Err(cause)) => self.log(format!("{method} was ignored: {cause}")),
                    None => self.log(BUG.into()),
                }
            }
            Event::Received(Err(malformed)) => {
                let written = malformed.answer(&mut self.output);
                self.failure = self.failure.take().or(written.err());
            }
            Event::Finished(result, cancel) if !cancel.is_cancelled() => self.take(*result),
            Event::Answered(id, answer) => self.answer(id, answer),
            Event::Checked(path, found) => {
                if found.is_none() {
                    self.log(format!("{} was not checked: {BUG}", path.display()));
                }
                if let Some(open) = self.documents.open.get_mut(&path) {
                    let found = found.unwrap_or_default();
                    let lists = [&found.repeated, &found.own, &open.findings.own];
                    open.is_published &= lists.iter().all(|it| it.is_empty());
                    (open.findings, open.check) = (found, Work::Done);
                }
            }
            Event::Learnt(workspace) => {
                self.documents.learn_from(workspace);
                self.owes_refresh = true;
            }
            Event::Received(Ok(_)) | Event::Finished(..) | Event::Closed => {}
        }
    }

    fn notification(&mut self, it: Notification) -> serde_json::Result<()> {
        match &*it.method {
            "initialized" if self.documents.client.watches_files => {
                self.ask("client/registerCapability", client::file_watchers());
            }
            "$/cancelRequest" => {
                let id = from_value(it.params["id"].clone())?;
                if self.pending.contains_key(&id) {
                    self.answer(id, Err(error(ErrorCode::RequestCanceled, "cancelled")));
                }
            }
            "textDocument/didOpen" => {
                let params: DidOpenTextDocumentParams = from_value(it.params)?;
                let readers = self.documents.add(params.text_document);
                self.give_up_on(&readers);
            }
            "textDocument/didChange" => {
                let params: DidChangeTextDocumentParams = from_value(it.params)?;
                let (id, changes) = (params.text_document, params.content_changes);
                if let Some(path) = self.documents.find(id.uri.as_str()) {
                    let readers = self.documents.change(&path, id.version, &changes);
                    self.give_up_on(&readers);
                    // A search reads the whole game, and a rename's edits would land astray.
                    let searches = self.pending.extract_if(|_, it| it.is_search);
                    for (id, _) in Vec::from_iter(searches) {
                        self.answer(id, Err(changed()));
                    }
                }
            }
            "textDocument/didClose" => {
                let DidCloseTextDocumentParams { text_document: id } = from_value(it.params)?;
                if let Some(path) = self.documents.find(id.uri.as_str()) {
                    let mut readers = self.documents.remove(&path);
                    readers.push(path);
                    self.give_up_on(&readers);
                    self.publish(PublishDiagnosticsParams::new(id.uri, Vec::new(), None));
                }
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                self.documents.refresh();
                self.last_change = Instant::now();
            }
            "workspace/didChangeConfiguration" => self.configure(&it.params["settings"]),
            _ => {}
        }
        Ok(())
    }

    pub fn configure(&mut self, given: &Value) {
        let old = &self.documents.client.settings;
        match Settings::read(given) {
            Some(Ok(settings)) if settings != *old => {
                let is_checking_changed = settings.findings != old.findings;
                Arc::make_mut(&mut self.documents.client).settings = settings;
                for open in self.documents.open.values_mut() {
                    open.pixel_values = Arc::default();
                    if is_checking_changed {
                        open.findings = Findings::default();
                        open.outdate();
                    }
                    self.owes_refresh = true;
                }
                self.refresh();
            }
            Some(Err(message)) => {
                let params = json!({ "type": MessageType::WARNING, "message": message });
                self.notify("window/showMessage", params);
            }
            _ => {}
        }
    }

    /// Ends the work on texts that are no more.
    fn give_up_on(&mut self, paths: &[PathBuf]) {
        self.last_change = Instant::now();
        self.owes_refresh |= paths.len() > 1;
        let stale = self.pending.extract_if(|_, it| paths.contains(&it.path));
        for (id, _) in Vec::from_iter(stale) {
            self.answer(id, Err(changed()));
        }
    }

    /// A document's errors, with the findings that still stand.
    pub fn problems(&mut self, path: &Path) -> Vec<Problem> {
        let Some(snapshot) = self.documents.snapshot(path) else {
            return Vec::new();
        };
        let open = &self.documents.open[path];
        findings::merged(snapshot.document.errors(), &open.findings)
    }

    /// Says whether any document was waiting for that.
    fn publish_one(&mut self) -> bool {
        let mut all = self.documents.open.iter_mut();
        let Some((path, open)) = all.find(|(_, open)| !open.is_published) else {
            return false;
        };
        open.is_published = true;
        let (path, uri, version) = (path.clone(), open.uri.clone(), open.version);
        let diagnostics = survive(|| {
            let snapshot = self.documents.snapshot(&path)?;
            let problems = self.problems(&path);
            let problems = problems.iter().map(|it| snapshot.diagnostic(it));
            Some(Vec::from_iter(problems.chain(snapshot.dimmed())))
        });
        if diagnostics.is_none() {
            self.log(format!("{} was not read: {BUG}", path.display()));
        }
        let diagnostics = diagnostics.flatten().unwrap_or_default();
        self.publish(PublishDiagnosticsParams::new(
            uri,
            diagnostics,
            Some(version),
        ));
        true
    }

    /// Does what has fallen due, and says how long it is until more does.
    fn tend_timers(&mut self) -> Option<Duration> {
        let now = Instant::now();
        let due = |it: &Pending| it.fallback.as_ref().map(|(time, _)| *time);
        let late = (self.pending).extract_if(|_, it| due(it).is_some_and(|time| time <= now));
        for (id, pending) in Vec::from_iter(late) {
            self.answer(id, Ok(pending.fallback.map(|it| it.1).unwrap_or_default()));
        }
        let pause = Some(self.last_change + PAUSE).filter(|&time| time > now);
        match self.documents.learning {
            Work::Due if pause.is_none() => {
                let work = self
                    .lanes
                    .searches
                    .start(self.documents.lesson(), Event::Learnt);
                self.documents.learning = Work::Running(work);
            }
            Work::Done if pause.is_none() => {
                self.start_checks();
                self.refresh();
            }
            _ => {}
        }
        let next = self.pending.values().filter_map(due).chain(pause).min();
        next.map(|time| time - now)
    }

    fn start_checks(&mut self) {
        let is_wanted = self.documents.client.settings.findings;
        let all = self.documents.open.iter();
        let due = all.filter(|(_, open)| is_wanted && matches!(open.check, Work::Due));
        for path in Vec::from_iter(due.map(|(path, _)| path.clone())) {
            let snapshot = survive(|| self.documents.snapshot(&path)).flatten();
            let (renderer, own) = (self.renderer.clone(), path.clone());
            let check = snapshot.map_or(Work::Done, |it| {
                Work::Running(self.lanes.checks.start(
                    move |cancel| findings::check(&it.document, renderer, cancel),
                    move |found| Event::Checked(own, found),
                ))
            });
            (self.documents.open.entry(path)).and_modify(|open| open.check = check);
        }
    }

    fn refresh(&mut self) {
        let client = self.documents.client.clone();
        let is_owed = std::mem::take(&mut self.owes_refresh);
        if is_owed && client.refreshes_hints {
            self.ask("workspace/inlayHint/refresh", Value::Null);
        }
        if is_owed && client.refreshes_tokens {
            self.ask("workspace/semanticTokens/refresh", Value::Null);
        }
    }

    fn answer(&mut self, id: RequestId, response_result: Answer) {
        self.pending.remove(&id);
        self.send(Response {
            id,
            response_result,
        });
    }

    fn publish(&mut self, params: PublishDiagnosticsParams) {
        self.notify("textDocument/publishDiagnostics", params);
    }

    fn log(&mut self, message: String) {
        let params = json!({ "type": MessageType::ERROR, "message": message });
        self.notify("window/logMessage", params);
    }

    fn notify(&mut self, method: &str, params: impl Serialize) {
        self.send(Notification::new(method.into(), params));
    }

    fn ask(&mut self, method: &str, params: Value) {
        self.sent_requests = self.sent_requests.wrapping_add(1);
        self.send(Request::new(
            self.sent_requests.into(),
            method.into(),
            params,
        ));
    }

    fn send(&mut self, message: impl Into<Message>) {
        let written = message.into().write(&mut self.output);
        self.failure = self.failure.take().or(written.err());
    }
}

pub(crate) fn changed() -> ResponseError {
    error(ErrorCode::ContentModified, "the text has changed")
}
