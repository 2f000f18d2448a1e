//! What an engine declares ahead of a user's text.

use crate::outline::Outline;

/// Lines of GLSL.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Prelude {
    pub text: String,
}

impl Prelude {
    /// Adds each declaration of `text`: a line, with the indented lines and brace that follow it.
    ///
    /// What the user declares is left out, as raw materials and shaders taken from a built game
    /// need, and so is a function that nothing calls.
    pub fn add(&mut self, text: &str, user: &Outline<'_>) {
        let mut kept: Vec<(&str, Outline<'_>, bool)> = Vec::new();
        for declaration in declarations(text).into_iter().rev() {
            let own = Outline::of([declaration]);
            let name = own.globals().iter().next().copied().unwrap_or_default();
            let mut users = kept.iter().filter(|(_, later, _)| later.mentions(name));
            let is_needed = match (user.provides(name), own.defines(name)) {
                (true, _) => users.any(|&(.., was_missed)| was_missed),
                (false, false) => true,
                (false, true) => {
                    user.mentions(name) || user.has_directive("include") || users.next().is_some()
                }
            };
            if is_needed {
                let was_missed = user.misses(name) || user.provides(name);
                kept.push((declaration, own, was_missed));
            }
        }
        kept.iter().rev().for_each(|(text, ..)| self.push(text));
    }

    /// Adds a text, whatever the user declares.
    pub fn push(&mut self, text: &str) {
        self.text.extend([text.trim_end(), "\n"]);
    }

    /// Puts a text ahead of all that has been added.
    pub fn prepend(&mut self, text: &str) {
        self.text = [text.trim_end(), "\n", &self.text].concat();
    }
}

fn declarations(text: &str) -> Vec<&str> {
    let starts = text.match_indices('\n').map(|(at, _)| at + 1);
    let starts = starts.filter(|&at| !text[at..].starts_with([' ', '}', '\n', '\r']));
    let mut start = 0;
    let cut = |end| &text[std::mem::replace(&mut start, end)..end];
    starts.chain([text.len()]).map(cut).collect()
}
