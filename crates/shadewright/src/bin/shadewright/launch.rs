//! How the program was started: in a terminal, by a double click, or with a file dropped on it.

use std::ffi::OsString;
use std::fmt::Display;
use std::path::Path;

use clap::{CommandFactory, Parser};

use crate::arguments::Arguments;

#[derive(Clone, Copy, PartialEq)]
pub enum Launch {
    Terminal,
    /// Nobody would see what is printed.
    Desktop,
}

impl Launch {
    /// Exits if the arguments are wrong, or ask for help.
    pub fn parse() -> (Self, Arguments) {
        // No Windows shell expands `*.glsl`.
        let mut words = Vec::from_iter(wild::args_os());
        let given = words.get(1..).unwrap_or_default();
        let are_files = cfg!(feature = "viewer") && given.iter().all(is_file_and_no_command);
        let launch = match are_files && leave_own_console() {
            true => Self::Desktop,
            false => Self::Terminal,
        };
        if launch == Self::Desktop || are_files && given.len() == 1 {
            words.insert(1, "view".into());
        }
        let arguments = Arguments::try_parse_from(words).unwrap_or_else(|error| {
            launch.alert("Drop one shader, scene or game at a time.");
            error.exit()
        });
        (launch, arguments)
    }

    /// Shows an error where there is no terminal to read it in.
    #[cfg_attr(not(feature = "viewer"), expect(unused_variables))]
    pub fn alert(self, text: impl Display) {
        #[cfg(feature = "viewer")]
        if self == Self::Desktop {
            shadewright_viewer::alert(&text.to_string());
        }
    }
}

fn is_file_and_no_command(word: &OsString) -> bool {
    let is_command = word == "help" || Arguments::command().find_subcommand(word).is_some();
    !is_command && Path::new(word).exists()
}

/// Closes the console that Explorer gives a program, and says whether there was one.
#[cfg(windows)]
#[expect(unsafe_code)]
fn leave_own_console() -> bool {
    use std::io::IsTerminal;
    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};

    let mut first = 0;
    // SAFETY: There is room for the one identifier that is asked for.
    let sharers = unsafe { GetConsoleProcessList(&raw mut first, 1) };
    // SAFETY: Nothing has been printed, and the standard streams take a lost console for closed.
    sharers == 1 && std::io::stderr().is_terminal() && unsafe { FreeConsole() } != 0
}

#[cfg(not(windows))]
fn leave_own_console() -> bool {
    false
}
