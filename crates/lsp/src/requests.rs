//! Which function answers each request, and on which thread.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lsp_server::{ErrorCode, Message, Request, RequestId, ResponseError};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value};
use shadewright_core::Cancel;

use crate::client::Client;
use crate::lane::{BUG, Lane};
use crate::server::{Answer, Event, Lanes, Pending, Phase, Server, changed};
use crate::snapshot::Snapshot;
use crate::wire::error;
use crate::{features, values};

/// How long a hover waits for its value before it goes without.
const PATIENCE: Duration = Duration::from_secs(2);

/// What a client asks again after each edit, so that only the last need be answered.
const REPEATED: [&str; 4] = [
    "textDocument/semanticTokens/full",
    "textDocument/documentColor",
    "textDocument/inlayHint",
    "textDocument/documentHighlight",
];

fn json(result: impl Serialize) -> Answer {
    serde_json::to_value(result).map_err(|cause| error(ErrorCode::InternalError, cause.to_string()))
}

/// A refusal is a sentence for the user.
fn answered(result: Result<impl Serialize, String>) -> Answer {
    json(result.map_err(|refusal| error(ErrorCode::RequestFailed, refusal))?)
}

fn invalid(cause: impl ToString) -> ResponseError {
    error(ErrorCode::InvalidParams, cause.to_string())
}

/// A request about an open document.
struct Call<P> {
    id: RequestId,
    path: PathBuf,
    snapshot: Snapshot,
    params: P,
}

/// `None` is answered later.
type Outcome = Result<Option<Value>, ResponseError>;

impl Server {
    /// `None` if a lane will answer.
    pub(crate) fn request(&mut self, request: Request) -> Option<Answer> {
        let refusal = match (self.phase, &*request.method) {
            (Phase::New, "initialize") => return Some(Ok(self.initialize(&request.params))),
            (Phase::New, _) => error(ErrorCode::ServerNotInitialized, "`initialize` comes first"),
            (Phase::Serving, "initialize") => error(ErrorCode::InvalidRequest, "it has begun"),
            (Phase::ShutDown, _) => error(ErrorCode::InvalidRequest, "it has been shut down"),
            (Phase::Serving, "shutdown") => {
                self.phase = Phase::ShutDown;
                self.documents.open.clear();
                return Some(Ok(Value::Null));
            }
            (Phase::Serving, _) => match self.why_needless(&request) {
                Some(refusal) => refusal,
                None => return self.feature(request).transpose(),
            },
        };
        Some(Err(refusal))
    }

    fn initialize(&mut self, params: &Value) -> Value {
        self.phase = Phase::Serving;
        self.documents.client = Arc::new(Client::of(&params["capabilities"]));
        self.configure(&params["initializationOptions"]);
        self.documents.client.offer()
    }

    /// Whether a message that has come since makes the work needless.
    fn why_needless(&self, request: &Request) -> Option<ResponseError> {
        let id = json(&request.id).ok()?;
        let uri = &request.params["textDocument"]["uri"];
        self.waiting.iter().find_map(|event| {
            let Event::Received(Ok(Message::Notification(later))) = event else {
                return None;
            };
            match &*later.method {
                "$/cancelRequest" if later.params["id"] == id => {
                    Some(error(ErrorCode::RequestCanceled, "cancelled"))
                }
                "textDocument/didChange" if later.params["textDocument"]["uri"] == *uri => {
                    REPEATED.contains(&&*request.method).then(changed)
                }
                _ => None,
            }
        })
    }

    fn feature(&mut self, request: Request) -> Outcome {
        let method = request.method.clone();
        match method.strip_prefix("textDocument/").unwrap_or(&method) {
            "completion" => self.at_once(request, features::completion),
            "signatureHelp" => self.at_once(request, features::signature),
            "documentHighlight" => self.at_once(request, features::highlights),
            "documentSymbol" => self.at_once(request, features::symbols),
            "semanticTokens/full" => self.at_once(request, features::tokens),
            "documentColor" => self.at_once(request, features::colours),
            "colorPresentation" => self.at_once(request, features::recolour),
            "definition" => self.search(request, features::definition),
            "references" => self.search(request, features::references),
            "prepareRename" => {
                let call = self.call(request)?;
                answered(features::prepare_rename(&call.snapshot, call.params)).map(Some)
            }
            "rename" => self.search(request, features::rename),
            "shadewright/input" => self.at_once(request, features::input),
            "codeAction" => {
                let call = self.call(request)?;
                let problems = self.problems(&call.path);
                json(features::quick_fixes(
                    &call.snapshot,
                    call.params,
                    &problems,
                ))
                .map(Some)
            }
            "hover" => self.hover(request),
            "shadewright/value" => {
                let (call, renderer) = (self.call(request)?, self.renderer.clone());
                let work = move |it: &_, at, cancel: &_| {
                    json(values::hover(it, at, None, renderer, cancel))
                };
                self.later(call, |lanes| &lanes.pictures, None, work)
            }
            "inlayHint" if !self.documents.client.settings.pixel_values => Ok(Some(Value::Null)),
            "inlayHint" => {
                let (call, renderer) = (self.call(request)?, self.renderer.clone());
                let known = self.documents.open[&call.path].pixel_values.clone();
                let work = move |it: &_, params, cancel: &_| {
                    json(values::hints(it, params, &known, renderer, cancel))
                };
                self.later(call, |lanes| &lanes.pixels, None, work)
            }
            _ => Err(error(
                ErrorCode::MethodNotFound,
                format!("there is no request `{method}`"),
            )),
        }
    }

    fn hover(&mut self, request: Request) -> Outcome {
        let (call, renderer) = (self.call(request)?, self.renderer.clone());
        let plain = features::hover(&call.snapshot, &call.params);
        if !call.snapshot.client.settings.values_in_hover
            || !values::has_value(&call.snapshot, &call.params)
        {
            return json(plain).map(Some);
        }
        let fallback = json(values::too_slow(&call.snapshot, plain.clone()))?;
        let work =
            move |it: &_, at, cancel: &_| json(values::hover(it, at, plain, renderer, cancel));
        self.later(call, |lanes| &lanes.pictures, Some(fallback), work)
    }

    fn call<P: DeserializeOwned>(&mut self, request: Request) -> Result<Call<P>, ResponseError> {
        let uri = request.params["textDocument"]["uri"].as_str();
        let uri = uri.ok_or_else(|| invalid("it names no document"))?;
        let closed = invalid(format!("{uri} is not open"));
        let path = self.documents.find(uri).ok_or_else(|| closed.clone())?;
        Ok(Call {
            id: request.id,
            params: from_value(request.params).map_err(invalid)?,
            snapshot: self.documents.snapshot(&path).ok_or(closed)?,
            path,
        })
    }

    fn at_once<P: DeserializeOwned, R: Serialize>(
        &mut self,
        request: Request,
        feature: fn(&Snapshot, P) -> R,
    ) -> Outcome {
        let call = self.call(request)?;
        json(feature(&call.snapshot, call.params)).map(Some)
    }

    /// For what may read a whole game, or be refused with a sentence.
    fn search<P: DeserializeOwned + Send + 'static, R: Serialize + 'static>(
        &mut self,
        request: Request,
        feature: fn(&Snapshot, P) -> Result<R, String>,
    ) -> Outcome {
        let call = self.call(request)?;
        let id = call.id.clone();
        let work = move |snapshot: &_, params, _: &_| answered(feature(snapshot, params));
        let outcome = self.later(call, |lanes| &lanes.searches, None, work);
        self.pending.entry(id).and_modify(|it| it.is_search = true);
        outcome
    }

    fn later<P: Send + 'static>(
        &mut self,
        call: Call<P>,
        lane: fn(&Lanes) -> &Lane,
        fallback: Option<Value>,
        work: impl FnOnce(&Snapshot, P, &Cancel) -> Answer + Send + 'static,
    ) -> Outcome {
        let Call {
            id,
            path,
            snapshot,
            params,
        } = call;
        let (own, bug) = (id.clone(), error(ErrorCode::InternalError, BUG));
        let _work = lane(&self.lanes).start(
            move |cancel| work(&snapshot, params, cancel),
            move |answer| Event::Answered(own, answer.unwrap_or(Err(bug))),
        );
        let fallback = fallback.map(|answer| (Instant::now() + PATIENCE, answer));
        self.pending.insert(
            id,
            Pending {
                path,
                is_search: false,
                fallback,
                _work,
            },
        );
        Ok(None)
    }
}
