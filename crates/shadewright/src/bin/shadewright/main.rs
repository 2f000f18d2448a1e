//! The command line: arguments in, the library's results out.

mod arguments;
mod commands;
mod console;
mod github;
mod launch;
mod stop;
mod values;

use std::io;
use std::process::ExitCode;

use shadewright::ErrorKind;

use arguments::Arguments;
use commands::Failure;
use console::Console;
use launch::Launch;

const DONE: u8 = 0;
const FAULT: u8 = 1;
const WRONG_USAGE: u8 = 2;

fn main() -> ExitCode {
    let (launch, arguments) = Launch::parse();
    let Arguments {
        command,
        format,
        timeout,
    } = arguments;
    let watch = stop::Watch::start(timeout, format);
    let mut console = Console::new(format);
    let Err(failure) = command.run(&mut console, watch.cancel()) else {
        return DONE.into();
    };
    // Stopping makes the work fail in whatever way it notices first.
    watch.exit_if_stopped();
    let status = exit_status(&failure);
    launch.alert(&failure);
    match &failure {
        _ if status == DONE => {}
        Failure::Reported => {}
        Failure::Library(error) => console.fail(error.messages()),
        Failure::Usage(_) => console.fail_with("usage", failure),
        Failure::StandardOutput(_) => console.fail_with("unwritable", failure),
    }
    status.into()
}

/// A reader that has had enough, as `head` does, is no fault.
fn exit_status(failure: &Failure) -> u8 {
    match failure {
        Failure::Library(error) if error.kind() == ErrorKind::OutputClosed => DONE,
        Failure::StandardOutput(error) if error.kind() == io::ErrorKind::BrokenPipe => DONE,
        Failure::Library(error) if error.kind() == ErrorKind::Usage => WRONG_USAGE,
        Failure::Usage(_) => WRONG_USAGE,
        _ => FAULT,
    }
}
