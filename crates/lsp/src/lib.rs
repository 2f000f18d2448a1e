//! The language server: `shadewright-ide` over the Language Server Protocol.
//!
//! One thread reads messages, and one owns the documents and answers what takes a single analysis.
//! Whatever draws, or reads a whole game, runs on a [`Lane`](lane::Lane) with a snapshot of the files.

mod client;
mod documents;
mod features;
mod lane;
mod lines;
mod requests;
mod server;
mod snapshot;
mod uri;
mod values;
mod wire;

use std::io::{self, BufReader, Read, Write};
use std::sync::mpsc;

use shadewright_source::Files;

use server::{Event, Server};

/// How a session ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The client asked for `shutdown` first.
    Orderly,
    /// It said `exit`, or went away, without that.
    Abrupt,
}

/// Serves one client until it says `exit` or closes its end. `files` are those that it has not opened.
pub fn serve(
    files: &'static dyn Files,
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
) -> io::Result<Ending> {
    let (sender, events) = mpsc::channel();
    let server = Server::new(files, Box::new(output), &sender)?;
    lane::spawn("reader", move || {
        let mut input = BufReader::new(input);
        while let Some(message) = wire::read(&mut input) {
            if sender.send(Event::Received(message)).is_err() {
                return;
            }
        }
        let _ = sender.send(Event::Closed);
    })?;
    let ended = lane::spawn("server", move || server.run(&events))?.join();
    ended.unwrap_or_else(|_| Err(io::Error::other(lane::BUG)))
}
