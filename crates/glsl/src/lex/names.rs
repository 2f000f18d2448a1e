//! The spellings of words and numbers, each stored once.

use std::ops::Index;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Word;

/// Stands for one spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Symbol(u32);

#[derive(Default)]
pub(crate) struct Names {
    symbols: FxHashMap<Rc<str>, Symbol>,
    spellings: Vec<(Rc<str>, Option<Word>)>,
}

impl Names {
    pub fn intern(&mut self, text: &str) -> Symbol {
        self.find(text).unwrap_or_else(|| {
            let symbol = Symbol(self.spellings.len() as u32);
            let text = Rc::<str>::from(text);
            self.spellings.push((text.clone(), Word::find(&text)));
            self.symbols.insert(text, symbol);
            symbol
        })
    }

    /// Makes keywords of the samplers in a list that no GLSL here has. An array of cube maps can
    /// be checked, but not drawn.
    pub fn add_samplers(&mut self, names: &str, is_for_checks: bool) {
        for name in names.split_whitespace() {
            let word = match name {
                "samplerExternalOES" => Word::find("sampler2D"),
                "samplerCubeArray" if is_for_checks => Word::find("samplerCube").map(Word::arrayed),
                _ => continue,
            };
            let symbol = self.intern(name);
            self.spellings[symbol.0 as usize].1 = word;
        }
    }

    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.symbols.get(text).copied()
    }

    /// Set if some version of GLSL uses or reserves the word.
    pub fn word(&self, symbol: Symbol) -> Option<Word> {
        self.spellings[symbol.0 as usize].1
    }
}

impl Index<Symbol> for Names {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        &self.spellings[symbol.0 as usize].0
    }
}
