//! The values of the JavaScript expressions that shader objects are written with. Nothing is run.

use std::collections::HashMap;
use std::ops::Range;

use super::tokens::{self, Kind, Token};
use super::value::{Piece, Value};

/// How deep brackets and names may nest.
const DEEPEST: usize = 64;
/// How many tokens and bytes of text one file may cost, with each name counted at every use.
const BUDGET: usize = 4 * shadewright_glsl::limits::SOURCE_BYTES;

/// A file's tokens, and what its names stand for.
pub(super) struct Script<'a> {
    text: &'a str,
    pub tokens: Vec<Token<'a>>,
    /// The token at which each declared name's value begins.
    declared: HashMap<&'a str, usize>,
    /// The file that each imported name comes from.
    imported: HashMap<&'a str, &'a str>,
}

impl<'a> Script<'a> {
    /// The error is where a string that never ends begins.
    pub fn new(text: &'a str) -> Result<Self, usize> {
        let tokens = tokens::split(text, 0..text.len(), 1)?;
        let (mut declared, mut imported) = (HashMap::new(), HashMap::new());
        for (at, four) in tokens.windows(4).enumerate() {
            match [four[0].text, four[1].text, four[2].text] {
                ["const" | "let" | "var", name, "="] => _ = declared.entry(name).or_insert(at + 3),
                ["import", name, "from"] => {
                    _ = imported.insert(name, four[3].text.trim_matches(['"', '\'']))
                }
                _ => {}
            }
        }
        Ok(Self {
            text,
            tokens,
            declared,
            imported,
        })
    }

    /// The value of the expression that begins at that token; `None` if it is too large to find.
    pub fn evaluate(&self, at: usize) -> Option<Value> {
        let mut budget = BUDGET;
        let value = Cursor {
            script: self,
            tokens: &self.tokens,
            at,
            depth: 0,
            budget: &mut budget,
        }
        .sum();
        (budget > 0).then_some(value)
    }
}

/// A place in some tokens.
struct Cursor<'a, 'b> {
    script: &'a Script<'a>,
    tokens: &'b [Token<'a>],
    at: usize,
    depth: usize,
    budget: &'b mut usize,
}

impl<'a> Cursor<'a, '_> {
    fn spend(&mut self, amount: usize) {
        *self.budget = self.budget.saturating_sub(amount);
    }

    /// Empty at the end, and once the budget is spent.
    fn peek(&self) -> &'a str {
        self.tokens
            .get(self.at)
            .filter(|_| *self.budget > 0)
            .map_or("", |token| token.text)
    }

    fn next(&mut self) -> &'a str {
        let text = self.peek();
        self.spend(text.len() + 8);
        self.at += 1;
        text
    }

    fn eat(&mut self, text: &str) -> bool {
        self.peek() == text && !self.next().is_empty()
    }

    fn elsewhere(&mut self, tokens: &[Token<'a>], at: usize) -> Value {
        Cursor {
            script: self.script,
            tokens,
            at,
            depth: self.depth,
            budget: self.budget,
        }
        .sum()
    }

    fn sum(&mut self) -> Value {
        self.chain(["+", "-"], |this| this.chain(["*", "/"], Self::operand))
    }

    fn chain(&mut self, operators: [&str; 2], operand: fn(&mut Self) -> Value) -> Value {
        let mut value = operand(self);
        while operators.contains(&self.peek()) {
            let operator = self.next();
            value = value.combine(operator, operand(self));
        }
        value
    }

    fn operand(&mut self) -> Value {
        let Some(token) = self.tokens.get(self.at).filter(|_| self.depth < DEEPEST) else {
            return Value::Unknown;
        };
        if matches!(self.peek(), "" | "," | ")" | "]" | "}") {
            return Value::Unknown;
        }
        self.depth += 1;
        let mut value = match (token.kind, self.next()) {
            (Kind::Text, _) => self.string(token),
            (_, "new" | "+") => self.operand(),
            (_, "-") => Value::Number(0.0).combine("-", self.operand()),
            (_, "(") => self.list(")").pop().unwrap_or(Value::Unknown),
            (_, "[") => Value::List(self.list("]")),
            (_, "{") => self.object(),
            (Kind::Word, word) => self.word(word),
            (Kind::Mark, _) => Value::Unknown,
        };
        loop {
            value = if self.eat(".") {
                let name = self.next();
                match self.eat("(") {
                    true => value.call_method(name, self.list(")"), self.budget),
                    false => value.member(name),
                }
            } else if self.eat("[") {
                value.member(
                    &self
                        .list("]")
                        .first()
                        .and_then(Value::plain_text)
                        .unwrap_or_default(),
                )
            } else if self.eat("(") {
                Value::Unknown.call_method(value.name(), self.list(")"), self.budget)
            } else {
                break;
            };
        }
        self.depth -= 1;
        value
    }

    fn word(&mut self, word: &str) -> Value {
        let script = self.script;
        // A tag such as glsl`...` is only there for the editor.
        if self.peek().starts_with('`') {
            return self.operand();
        }
        match (script.declared.get(word), script.imported.get(word)) {
            _ if word == "THREE" => Value::Name(word.into()),
            (Some(&at), _) => self.elsewhere(&script.tokens, at),
            (_, Some(&path)) => Value::File(path.into()),
            _ => Value::of_word(word),
        }
    }

    /// Passes the comma after an item. An item with more in it than was understood becomes unknown.
    fn finish_item(&mut self, mut value: Value) -> Value {
        let mut depth = 0_usize;
        loop {
            match (self.peek(), depth) {
                ("", _) | (")" | "]" | "}", 0) => return value,
                (",", 0) => break,
                ("(" | "[" | "{", _) => depth += 1,
                (")" | "]" | "}", _) => depth -= 1,
                _ => {}
            }
            value = Value::Unknown;
            self.next();
        }
        self.next();
        value
    }

    fn is_closed(&self) -> bool {
        matches!(self.peek(), "" | ")" | "]" | "}")
    }

    fn list(&mut self, closer: &str) -> Vec<Value> {
        let mut items = Vec::new();
        while !self.is_closed() {
            let item = self.sum();
            items.push(self.finish_item(item));
        }
        self.eat(closer);
        items
    }

    fn object(&mut self) -> Value {
        let mut fields = Vec::new();
        while !self.is_closed() {
            if self.eat(".") && self.eat(".") && self.eat(".") {
                let spread = self.sum();
                fields.extend(self.finish_item(spread).into_fields());
            } else if self
                .tokens
                .get(self.at)
                .is_none_or(|key| key.kind == Kind::Mark)
            {
                self.finish_item(Value::Unknown);
            } else {
                let key = self.next().trim_matches(['"', '\'']);
                let value = if self.eat(":") {
                    self.sum()
                } else {
                    self.word(key)
                };
                fields.push((key.to_owned(), self.finish_item(value)));
            }
        }
        self.eat("}");
        Value::Object(fields)
    }

    fn string(&mut self, token: &Token<'a>) -> Value {
        let whole = self.script.text;
        let (mut start, end) = (token.start + 1, token.start + token.text.len() - 1);
        let mut line = token.line;
        let mut value = Value::Text(Vec::new());
        loop {
            let hole = whole[start..end]
                .find("${")
                .filter(|_| token.text.starts_with('`'));
            let hole = hole.and_then(|at| {
                Some((
                    start + at,
                    tokens::braced_length(&whole[start + at + 1..end])?,
                ))
            });
            let literal = start..hole.map_or(end, |(at, _)| at);
            value = value.combine(
                "+",
                Value::Text(vec![Piece::of(whole, literal.clone(), line)]),
            );
            let Some((at, length)) = hole else {
                return value;
            };
            line += whole[literal].matches('\n').count() as u32;
            value = value.combine("+", self.inserted(at + 2..at + length, line));
            start = at + 1 + length;
        }
    }

    /// The value of what is between `${` and `}`.
    fn inserted(&mut self, code: Range<usize>, line: u32) -> Value {
        let Ok(tokens) = tokens::split(self.script.text, code, line) else {
            return Value::Unknown;
        };
        let mut cursor = Cursor {
            script: self.script,
            tokens: &tokens,
            at: 0,
            depth: self.depth,
            budget: self.budget,
        };
        let value = cursor.sum();
        cursor.finish_item(value)
    }
}
