//! GML's expressions and assignments.

use super::statements::Parser;
use super::tokens::{Kind, Token};
use crate::reader::script::tree::{Expr, Id};

/// From the loosest. Each is as GML spells it and as the tree does.
const LEVELS: [&[(&str, &str)]; 9] = [
    &[("??", "??")],
    &[("||", "or")],
    &[("^^", "~=")],
    &[("&&", "and")],
    &[
        ("==", "=="),
        ("=", "=="),
        ("!=", "~="),
        ("<>", "~="),
        ("<", "<"),
        ("<=", "<="),
        (">", ">"),
        (">=", ">="),
    ],
    &[("|", "|"), ("&", "&"), ("^", "~")],
    &[("<<", "<<"), (">>", ">>")],
    &[("+", "+"), ("-", "-")],
    &[("*", "*"), ("/", "/"), ("%", "fmod"), ("//", "div")],
];

/// A symbol's level, and how the tree spells it.
fn operator(symbol: &str) -> Option<(usize, &'static str)> {
    let find = |(level, all): (usize, &&[(&str, &'static str)])| {
        Some((level, all.iter().find(|it| it.0 == symbol)?.1))
    };
    LEVELS.iter().enumerate().find_map(find)
}

fn joined(operator: &'static str, first: Id, second: Id) -> Expr {
    match operator {
        "??" => Expr::Default(first, second),
        "or" => Expr::Or(first, second),
        "and" => Expr::And(first, second),
        _ => Expr::Apply(operator, vec![first, second]),
    }
}

impl Parser<'_> {
    /// Or a call, or a step such as `n++`.
    pub fn assignment(&mut self) {
        let (target, Token { kind, text, .. }) = (self.unary(), self.peek());
        let compound = text
            .strip_suffix('=')
            .and_then(operator)
            .filter(|it| it.0 != 4);
        if kind != Kind::Symbol || compound.is_none() && !matches!(text, "=" | ":=") {
            return;
        }
        self.next();
        let mut value = self.expression();
        if let Some((_, operator)) = compound {
            value = self.add(joined(operator, target, value));
        }
        // Setting the first item of a list makes the list.
        let node = self.script.node(target);
        if let Expr::Index(list, key) = *node.expr()
            && matches!(node.with(key).expr(), Expr::Number(0.0))
            && let Some(name) = node.with(list).name()
            && (self.script.assigned(name).iter())
                .all(|it| matches!(node.with(it.value).expr(), Expr::Nil))
        {
            let empty = self.script.table(Vec::new(), node.offset());
            self.script.assign(list, empty);
        }
        self.script.assign(target, value);
    }

    pub fn expression(&mut self) -> Id {
        let read = self.nested(|this| {
            let condition = this.binary(0);
            if !this.eat("?") {
                return condition;
            }
            let yes = this.expression();
            this.expect(":");
            let no = this.expression();
            this.add(Expr::Choice(condition, yes, no))
        });
        read.unwrap_or_else(|| self.add(Expr::Unknown))
    }

    fn binary(&mut self, least: usize) -> Id {
        let mut first = self.unary();
        while self.peek().kind == Kind::Symbol
            && let Some((level, operator)) = operator(self.peek().text).filter(|it| it.0 >= least)
        {
            self.next();
            let second = self.binary(level + 1);
            first = self.add(joined(operator, first, second));
        }
        first
    }

    fn step(&mut self, target: Id, symbol: &str) {
        let one = self.add(Expr::Number(1.0));
        let sum = self.add(Expr::Apply(
            if symbol == "++" { "+" } else { "-" },
            vec![target, one],
        ));
        self.script.assign(target, sum);
    }

    fn unary(&mut self) -> Id {
        let prefixes = ["-", "+", "!", "~", "++", "--", "new"];
        let Some(prefix) = prefixes.into_iter().find(|it| self.is(it)) else {
            return self.postfix();
        };
        self.next();
        let operand = self
            .nested(Self::unary)
            .unwrap_or_else(|| self.add(Expr::Unknown));
        match prefix {
            "-" => return self.add(Expr::Apply("-", vec![operand])),
            "!" => return self.add(Expr::Apply("not", vec![operand])),
            "~" => return self.add(Expr::Unknown),
            "++" | "--" => self.step(operand, prefix),
            _ => {}
        }
        operand
    }

    fn items(&mut self, close: &str) -> Vec<Id> {
        let mut all = Vec::new();
        self.list(close, |this| all.push(this.expression()));
        all
    }

    fn postfix(&mut self) -> Id {
        let mut is_bracketed = self.is("(");
        let mut value = self.primary();
        loop {
            let node = self.script.node(value);
            let (offset, is_path) = (
                node.offset(),
                node.name().is_some() || node.base().is_some(),
            );
            let is_literal = matches!(
                node.expr(),
                Expr::Number(_) | Expr::Text(_) | Expr::Apply(..)
            );
            // In `if (a) ++b` the bracket ends the condition.
            let ends = is_literal || std::mem::take(&mut is_bracketed);
            value = match self.peek().text {
                _ if self.peek().kind != Kind::Symbol => return value,
                "." => {
                    self.next();
                    let (offset, name) = (self.peek().offset, self.word().unwrap_or_default());
                    match self.script.node(value).expr() {
                        Expr::Instance(own)
                            if *own == self.script.blocks[self.script.block].owner =>
                        {
                            self.add(Expr::Name(name.into()))
                        }
                        _ => self.script.field(value, name, offset),
                    }
                }
                "[" if !is_literal => {
                    self.next();
                    self.items("]")
                        .into_iter()
                        .fold(value, |list, key| self.item(list, key))
                }
                "(" if !is_literal => {
                    self.next();
                    let arguments = self.items(")");
                    self.script.add(Expr::Call(value, arguments), offset)
                }
                step @ ("++" | "--") if is_path && !ends => {
                    self.next();
                    self.step(value, step);
                    return value;
                }
                _ => return value,
            };
        }
    }

    fn item(&mut self, list: Id, key: Id) -> Id {
        let expr = match (self.script.node(list).expr(), self.script.node(key).expr()) {
            (Expr::Name(name), &Expr::Number(at)) if &**name == "argument" => {
                Expr::Parameter(self.script.function(), (at as usize).min(64))
            }
            _ => Expr::Index(list, key),
        };
        self.add(expr)
    }

    fn primary(&mut self) -> Id {
        let Token { kind, text, offset } = self.peek();
        if matches!(kind, Kind::End | Kind::Macro)
            || kind == Kind::Symbol && !matches!(text, "(" | "[" | "{")
        {
            self.complain("a value");
            return self.add(Expr::Unknown);
        }
        self.next();
        let expr = match (kind, text) {
            (Kind::Number(number), _) => Expr::Number(number),
            (Kind::Text, _) => Expr::Text(text.into()),
            (Kind::Symbol, "(") => {
                let inner = self.expression();
                self.expect(")");
                return inner;
            }
            (Kind::Symbol, "[") => {
                let items = self.items("]").into_iter().map(|it| (None, it));
                return self.script.table(items.collect(), offset);
            }
            (Kind::Symbol, _) => return self.structure(offset),
            (Kind::Word, "function") => {
                let name = if self.is("(") { "" } else { self.next().text };
                return self.function(name);
            }
            (Kind::Word, "true") => Expr::Number(1.0),
            (Kind::Word, "false") => Expr::Number(0.0),
            (Kind::Word, "undefined" | "noone" | "pointer_null") => Expr::Nil,
            (Kind::Word, "self" | "id") => {
                Expr::Instance(self.script.blocks[self.script.block].owner.clone())
            }
            (Kind::Word, "other") => Expr::Instance(self.other.clone()),
            (Kind::Word, _) => self.name(text),
            _ => Expr::Unknown,
        };
        self.add(expr)
    }

    fn name(&self, name: &str) -> Expr {
        let parameter = name
            .strip_prefix("argument")
            .and_then(|it| it.parse::<u8>().ok());
        match (self.locals.get(name), parameter) {
            (Some(&local), _) => Expr::Local(local),
            (_, Some(at)) => Expr::Parameter(self.script.function(), at.into()),
            _ => Expr::Name(name.into()),
        }
    }

    fn structure(&mut self, offset: usize) -> Id {
        let mut items = Vec::new();
        self.list("}", |this| {
            let name = this.next().text;
            let key = this.add(Expr::Text(name.into()));
            let value = match this.eat(":") {
                true => this.expression(),
                false => this.add(this.name(name)),
            };
            items.push((Some(key), value));
        });
        self.script.table(items, offset)
    }
}
