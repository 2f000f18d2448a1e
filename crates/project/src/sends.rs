//! What a game's scripts send under each name, as far as a check of precision needs it.

use std::collections::HashMap;

/// What a game gives a uniform.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sent {
    /// A number that grows by this much in a second, for as long as the game runs.
    Clock(f32),
    /// A number that it keeps small.
    Bounded,
    /// No script sends it, or each first asks whether the shader has it.
    Spared,
    /// Anything else, or there are no scripts to tell.
    Unknown,
}

/// The calls of one game that set uniforms.
#[derive(Debug, Default)]
pub struct Sends {
    /// What the calls agree on, and whether each of them asks first.
    named: HashMap<String, (Sent, bool)>,
    /// Whether there are such calls, and every one's name is known.
    pub(crate) is_whole: bool,
}

impl Sends {
    /// Of several clocks, the slowest counts.
    pub(crate) fn add(&mut self, name: &str, sent: Sent, asks_first: bool) {
        let (agreed, asks) = self.named.entry(name.into()).or_insert((sent, true));
        *asks &= asks_first;
        *agreed = match (*agreed, sent) {
            (Sent::Clock(a), Sent::Clock(b)) => Sent::Clock(a.abs().min(b.abs())),
            _ if *agreed == sent => sent,
            _ => Sent::Unknown,
        };
    }

    /// What every call that names the uniform agrees on.
    pub fn to(&self, uniform: &str) -> Sent {
        match self.named.get(uniform) {
            Some((Sent::Unknown, true)) => Sent::Spared,
            Some(&(sent, _)) => sent,
            None if self.is_whole => Sent::Spared,
            None => Sent::Unknown,
        }
    }
}
