//! GML's statements, as the tree that is evaluated. It reads on past whatever it does not know.

use std::collections::HashMap;
use std::path::Path;

use shadewright_source::SourceFile;

use super::tokens::{Kind, Token, tokens};
use crate::reader::host::Host;
use crate::reader::script::tree::{Expr, Id, Name, Script};

/// How deep brackets and blocks may go.
const DEEPEST: usize = 200;
/// What shows that a `return` has no value, since it needs no semicolon.
const AFTER_RETURN: &str = "; } case default else until if var for while repeat with switch do";

pub(super) struct Parser<'t> {
    tokens: Vec<Token<'t>>,
    at: usize,
    depth: usize,
    pub script: Script,
    /// Those of the function that is being read, which sees no others.
    pub locals: HashMap<&'t str, usize>,
    /// The instance that `other` means.
    pub other: Name,
    /// Where the first token that makes no sense is, and what is wrong.
    fault: Option<(usize, String)>,
}

/// An object's event, or any other script.
pub(super) fn script(file: SourceFile) -> Script {
    let path = Path::new(file.name());
    let mut names = path.iter().rev().map(|it| it.to_string_lossy());
    let (folder, kind) = (
        names.nth(1).unwrap_or_default(),
        names.next().unwrap_or_default(),
    );
    let stem = Name::from(path.file_stem().unwrap_or_default().to_string_lossy());
    let owner = if kind == "objects" { &*folder } else { "" };
    let mut parser = Parser {
        tokens: tokens(file.text()),
        at: 0,
        depth: 0,
        script: Script::new(file.clone(), stem.clone(), owner.into()),
        locals: HashMap::new(),
        other: Name::default(),
        fault: None,
    };
    while parser.at + 1 < parser.tokens.len() {
        parser.statement();
    }
    let Parser {
        mut script, fault, ..
    } = parser;
    // Before version 2.3 a script is itself a function.
    if owner.is_empty() && script.assigned(&stem).is_empty() {
        let (target, value) = (
            script.add(Expr::Global(stem), 0),
            script.add(Expr::Function(0), 0),
        );
        script.assign(target, value);
    }
    script.fault = fault.map(|(at, what)| Host::new(file.clone()).syntax_error(at, &what));
    script
}

impl<'t> Parser<'t> {
    pub fn peek(&self) -> Token<'t> {
        self.ahead(0)
    }

    pub fn ahead(&self, count: usize) -> Token<'t> {
        self.tokens[(self.at + count).min(self.tokens.len() - 1)]
    }

    pub fn next(&mut self) -> Token<'t> {
        let token = self.peek();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        token
    }

    pub fn is(&self, text: &str) -> bool {
        let token = self.peek();
        token.text == text && matches!(token.kind, Kind::Word | Kind::Symbol)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.is(text).then(|| self.next()).is_some()
    }

    pub fn complain(&mut self, wanted: &str) {
        let Token { text, offset, .. } = self.peek();
        self.fault
            .get_or_insert_with(|| match text.chars().take(20).collect::<String>() {
                found if found.trim().is_empty() => (offset, format!("{wanted} is missing")),
                found => (offset, format!("expected {wanted}, found `{found}`")),
            });
    }

    pub fn expect(&mut self, text: &str) {
        if !self.eat(text) {
            self.complain(&format!("`{text}`"));
        }
    }

    pub fn add(&mut self, expr: Expr) -> Id {
        let offset = self.tokens[self.at.saturating_sub(1)].offset;
        self.script.add(expr, offset)
    }

    /// Reads something that may hold more of its kind, unless that goes too deep.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth == DEEPEST {
            self.complain("something less deeply nested");
            self.at = self.tokens.len() - 1;
            return None;
        }
        self.depth += 1;
        let read = stacker::maybe_grow(128 << 10, 2 << 20, || read(self));
        self.depth -= 1;
        Some(read)
    }

    /// Items with commas between them, as far as a closing bracket.
    pub fn list(&mut self, close: &str, mut item: impl FnMut(&mut Self)) {
        while !self.is(close) && self.peek().kind != Kind::End {
            if !self.is(",") {
                item(self);
            }
            if !self.eat(",") {
                break;
            }
        }
        self.expect(close);
    }

    /// One that runs only sometimes.
    fn branch(&mut self, condition: Option<(Id, bool)>, is_loop: bool) {
        self.script.open(condition).is_loop = is_loop;
        self.statement();
        self.script.close();
    }

    fn statement(&mut self) {
        let start = self.at;
        self.nested(Self::any_statement);
        if self.at == start {
            self.complain("a statement");
            self.next();
        }
        while self.eat(";") {}
    }

    fn any_statement(&mut self) {
        let token = self.peek();
        match token.kind {
            Kind::Macro => self.macro_line(),
            Kind::Word | Kind::Symbol if self.keyword(token.text) => {}
            _ => self.assignment(),
        }
    }

    /// Says whether a statement starts with that word, and reads it if so.
    fn keyword(&mut self, word: &str) -> bool {
        let is_named = self.ahead(1).kind == Kind::Word;
        let read: fn(&mut Self) = match word {
            ";" | "exit" | "break" | "continue" => |_| {},
            "{" => Self::block,
            "var" => |this| this.variables(false),
            "static" => |this| this.variables(true),
            "globalvar" => Self::globals,
            "enum" => Self::enumeration,
            "function" if is_named => Self::named_function,
            "if" => Self::condition,
            "while" | "repeat" => |this| {
                this.expression();
                this.eat("do");
                this.branch(None, true);
            },
            "do" => |this| {
                this.branch(None, true);
                this.expect("until");
                this.expression();
            },
            "for" => Self::count,
            "with" => Self::with,
            "switch" => Self::switch,
            "return" => |this| {
                let ends = AFTER_RETURN.split(' ').any(|it| this.is(it))
                    || matches!(this.peek().kind, Kind::End | Kind::Macro);
                let value = if ends {
                    this.add(Expr::Nil)
                } else {
                    this.expression()
                };
                this.script.give_back(value);
            },
            "try" | "finally" => Self::statement,
            "catch" => |this| {
                let condition = this.expression();
                this.branch(Some((condition, true)), false);
            },
            "throw" | "delete" => |this| _ = this.expression(),
            _ => return false,
        };
        self.next();
        read(self);
        true
    }

    fn block(&mut self) {
        while !self.is("}") && self.peek().kind != Kind::End {
            self.statement();
        }
        self.expect("}");
    }

    fn condition(&mut self) {
        let outer = self.script.block;
        for at in 0.. {
            let condition = self.expression();
            self.eat("then");
            self.branch(Some((condition, true)), false);
            if !self.eat("else") {
                break;
            }
            // A chain of any length must not make blocks of any depth.
            if at < 16 {
                self.script.open(Some((condition, false)));
            }
            if !self.eat("if") {
                self.statement();
                break;
            }
        }
        self.script.block = outer;
    }

    fn count(&mut self) {
        self.expect("(");
        if !self.eat(";") {
            self.statement();
        }
        if !self.is(";") && !self.is(")") {
            self.expression();
        }
        self.eat(";");
        self.script.open(None).is_loop = true;
        // Its step may have run before any line of its body.
        self.script.open(None);
        while !self.is(")") && !self.is("{") && self.peek().kind != Kind::End {
            self.statement();
            self.eat(",");
        }
        if self.is("{") {
            self.statement();
        }
        self.script.close();
        self.expect(")");
        self.statement();
        self.script.close();
    }

    fn with(&mut self) {
        let whom = self.expression();
        let owner = match self.script.node(whom).expr() {
            Expr::Name(name) | Expr::Instance(name) => name.clone(),
            _ => Name::default(),
        };
        let block = self.script.open(None);
        let outer = std::mem::replace(&mut block.owner, owner);
        let other = std::mem::replace(&mut self.other, outer);
        self.statement();
        self.other = other;
        self.script.close();
    }

    fn switch(&mut self) {
        let (value, outer) = (self.expression(), self.script.block);
        self.expect("{");
        while !self.is("}") && self.peek().kind != Kind::End {
            let mut condition = None;
            while self.is("case") || self.is("default") {
                self.script.block = outer;
                let own = match self.next().text {
                    "case" => Expr::Apply("==", vec![value, self.expression()]),
                    _ => Expr::Unknown,
                };
                let own = self.add(own);
                condition = Some(condition.map_or(own, |earlier| self.add(Expr::Or(earlier, own))));
                self.expect(":");
            }
            match condition {
                Some(condition) => _ = self.script.open(Some((condition, true))),
                None => self.statement(),
            }
        }
        self.script.block = outer;
        self.expect("}");
    }

    pub fn word(&mut self) -> Option<&'t str> {
        if self.peek().kind != Kind::Word {
            self.complain("a name");
            return None;
        }
        Some(self.next().text)
    }

    pub fn declare(&mut self, name: &'t str) -> Id {
        let local = *self
            .locals
            .entry(name)
            .or_insert_with(|| self.script.declare(name));
        self.add(Expr::Local(local))
    }

    fn variables(&mut self, is_static: bool) {
        let is_member = is_static && self.script.functions[self.script.function()].is_constructor;
        while let Some(name) = self.word() {
            let target = match is_member {
                true => self.add(Expr::Name(name.into())),
                false => self.declare(name),
            };
            let value = match self.eat("=") || self.eat(":=") {
                true => self.expression(),
                false => self.add(Expr::Nil),
            };
            // A static keeps its value between calls, as if the script itself set it.
            let block = self.script.block;
            self.script.block = if is_static && !is_member { 0 } else { block };
            self.script.assign(target, value);
            self.script.block = block;
            if !self.eat(",") {
                break;
            }
        }
    }

    fn globals(&mut self) {
        while self.word().is_some() && self.eat(",") {}
    }

    fn define(&mut self, name: &str, offset: usize, value: Id) {
        let target = self.script.add(Expr::Global(name.into()), offset);
        self.script.assign(target, value);
    }

    fn named_function(&mut self) {
        let Token { text, offset, .. } = self.next();
        let value = self.function(text);
        self.define(text, offset, value);
    }

    fn enumeration(&mut self) {
        let Token { text, offset, .. } = self.next();
        let (mut items, mut last) = (Vec::new(), (self.add(Expr::Number(0.0)), 0.0));
        self.expect("{");
        self.list("}", |this| {
            let key = this.next().text;
            let key = this.add(Expr::Text(key.into()));
            if this.eat("=") {
                last = (this.expression(), 0.0);
            }
            let past = this.add(Expr::Number(last.1));
            items.push((Some(key), this.add(Expr::Apply("+", vec![last.0, past]))));
            last.1 += 1.0;
        });
        let table = self.script.table(items, offset);
        self.define(text, offset, table);
    }

    /// A macro may be any run of tokens, and counts only if it is an expression.
    fn macro_line(&mut self) {
        self.next();
        let (Token { text, offset, .. }, fault) = (self.next(), self.fault.clone());
        let (locals, is_for_one_configuration) = (std::mem::take(&mut self.locals), self.is(":"));
        let outer = self.script.block;
        self.script.open_function();
        self.script.blocks[self.script.block].owner = Name::default();
        if !is_for_one_configuration && self.peek().kind != Kind::End {
            let value = self.expression();
            self.eat(";");
            if self.peek().kind == Kind::End {
                self.define(text, offset, value);
            }
        }
        while self.next().kind != Kind::End {}
        (self.locals, self.fault, self.script.block) = (locals, fault, outer);
    }

    /// From its parameters on.
    pub fn function(&mut self, name: &str) -> Id {
        let (locals, function) = (
            std::mem::take(&mut self.locals),
            self.script.open_function(),
        );
        let mut at = 0;
        self.expect("(");
        self.list(")", |this| {
            let Some(name) = this.word() else { return };
            let mut value = this.add(Expr::Parameter(function, at));
            if this.eat("=") {
                let usual = this.expression();
                value = this.add(Expr::Default(value, usual));
            }
            let target = this.declare(name);
            this.script.assign(target, value);
            at += 1;
        });
        if self.eat(":") {
            self.script
                .parents
                .push((name.into(), self.peek().text.into()));
            self.expression();
        }
        if self.eat("constructor") {
            self.script.functions[function].is_constructor = true;
            self.script.blocks[self.script.block].owner = name.into();
        }
        self.expect("{");
        self.block();
        self.script.close();
        self.locals = locals;
        self.add(Expr::Function(function))
    }
}
