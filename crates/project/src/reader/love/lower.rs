//! Lua, as the tree that is evaluated.

use std::collections::HashMap;
use std::path::Path;

use full_moon::LuaVersion;
use full_moon::ast::{
    self, Call, Expression, Field, FunctionArgs, FunctionBody, Index, LastStmt, Parameter, Prefix,
    Stmt, Suffix, TableConstructor, Var,
};
use full_moon::tokenizer::TokenReference;
use shadewright_source::SourceFile;

use super::tokens::{self, name};
use crate::reader::host::Host;
use crate::reader::script::calls::CONSTRUCTORS;
use crate::reader::script::tree::{Expr, Id, Name, Script};

const OPERATORS: [&str; 21] = [
    "+", "-", "*", "/", "//", "%", "^", "..", "==", "~=", "<", "<=", ">", ">=", "&", "|", "~",
    "<<", ">>", "#", "not",
];

struct Lowering<'h> {
    host: &'h Host,
    script: Script,
    /// Each open block's locals.
    scopes: Vec<HashMap<String, usize>>,
    /// How many named parameters each open function has.
    parameters: Vec<usize>,
    /// Where the last token that was looked at starts.
    offset: usize,
}

pub(super) fn script(file: SourceFile) -> Script {
    let (host, path) = (Host::new(file.clone()), Path::new(file.name()));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let owner = format!("{}#", file.name());
    let mut lowering = Lowering {
        host: &host,
        script: Script::new(file.clone(), stem.as_ref().into(), owner.into()),
        scopes: vec![HashMap::new()],
        parameters: vec![0],
        offset: 0,
    };
    let text = host.with_line_feeds();
    let fault = tokens::nesting(&host, &text).map(|nesting| {
        nesting.with_stack(|| {
            let parsed = full_moon::parse_fallible(&text, LuaVersion::new());
            lowering.statements(parsed.ast().nodes());
            (parsed.errors().first())
                .map(|error| host.syntax_error(error.range().0.bytes(), &error.error_message()))
        })
    });
    let mut script = lowering.script;
    script.fault = fault.unwrap_or_else(Some);
    // A module that is a function is called by the module's name.
    for value in script.functions[0].returns.clone() {
        if let Expr::Several(all) = script.node(value).expr()
            && let Expr::Function(function) = *script.node(all[0]).expr()
        {
            script.functions[function].name = stem.as_ref().into();
        }
    }
    script
}

fn number(text: &str) -> Option<f64> {
    match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(|it| it as f64),
        None => text.parse().ok().filter(|it: &f64| it.is_finite()),
    }
}

impl Lowering<'_> {
    fn add(&mut self, expr: Expr) -> Id {
        self.script.add(expr, self.offset)
    }

    /// A token's text. What is added next is placed there.
    fn word(&mut self, token: &TokenReference) -> String {
        self.offset = token.token().start_position().bytes();
        name(token)
    }

    fn variable(&mut self, token: &TokenReference) -> Id {
        let name = self.word(token);
        let local = self.scopes.iter().rev().find_map(|it| it.get(&name));
        self.add(local.map_or(Expr::Global(name.as_str().into()), |&it| Expr::Local(it)))
    }

    fn declare(&mut self, name: String) -> Id {
        let local = self.script.declare(&name);
        if let Some(scope) = self.scopes.last_mut() {
            scope.insert(name, local);
        }
        self.add(Expr::Local(local))
    }

    fn define(&mut self, token: &TokenReference, value: Id) -> Id {
        let name = self.word(token);
        let target = self.declare(name);
        self.script.assign(target, value);
        target
    }

    /// The statements of the block that was just opened, after what `start` declares.
    fn inside(&mut self, block: &ast::Block, start: impl FnOnce(&mut Self)) {
        self.scopes.push(HashMap::new());
        start(self);
        self.statements(block);
        self.scopes.pop();
        self.script.close();
    }

    fn statements(&mut self, block: &ast::Block) {
        block.stmts().for_each(|it| self.statement(it));
        if let Some(LastStmt::Return(given)) = block.last_stmt() {
            let all = self.expressions(given.returns().iter());
            let value = match all[..] {
                [] => self.add(Expr::Nil),
                [only] => only,
                _ => self.add(Expr::Several(all)),
            };
            self.script.give_back(value);
        }
    }

    fn expressions<'e>(&mut self, all: impl Iterator<Item = &'e Expression>) -> Vec<Id> {
        all.map(|it| self.expression(it)).collect()
    }

    /// The value at that place in a list, whose last may be a call that gives several.
    fn nth(&mut self, values: &[Id], at: usize) -> Id {
        let gives_more = |&last: &&Id| {
            let last = self.script.node(*last).expr();
            matches!(last, Expr::Call(..) | Expr::Rest(..) | Expr::Several(_))
        };
        match (values.get(at), values.last().filter(gives_more)) {
            (Some(&own), _) => own,
            (_, Some(&last)) => self.add(Expr::Nth(last, at + 1 - values.len())),
            _ => self.add(Expr::Nil),
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Assignment(it) => {
                let values = self.expressions(it.expressions().iter());
                let targets = Vec::from_iter(it.variables().iter().map(|it| self.var(it)));
                for (at, target) in targets.into_iter().enumerate() {
                    let value = self.nth(&values, at);
                    self.script.assign(target, value);
                }
            }
            Stmt::LocalAssignment(it) => {
                let values = self.expressions(it.expressions().iter());
                for (at, token) in it.names().iter().enumerate() {
                    let value = self.nth(&values, at);
                    self.define(token, value);
                }
            }
            Stmt::LocalFunction(it) => {
                let name = self.word(it.name());
                let target = self.declare(name);
                let value = self.function(it.body(), None, false);
                self.script.assign(target, value);
            }
            Stmt::FunctionDeclaration(it) => self.declaration(it),
            Stmt::FunctionCall(it) => _ = self.path(it.prefix(), it.suffixes()),
            Stmt::Do(it) => {
                self.scopes.push(HashMap::new());
                self.statements(it.block());
                self.scopes.pop();
            }
            Stmt::If(it) => {
                let others = it.else_if().into_iter().flatten();
                let others = others.map(|it| (it.condition(), it.block()));
                let outer = self.script.block;
                for (at, (condition, block)) in [(it.condition(), it.block())]
                    .into_iter()
                    .chain(others)
                    .enumerate()
                {
                    let condition = self.expression(condition);
                    self.script.open(Some((condition, true)));
                    self.inside(block, |_| {});
                    // A chain of any length must not make blocks of any depth.
                    if at < 16 {
                        self.script.open(Some((condition, false)));
                    }
                }
                if let Some(block) = it.else_block() {
                    self.inside(block, |_| {});
                }
                self.script.block = outer;
            }
            Stmt::While(it) => {
                self.expression(it.condition());
                self.repeat(it.block(), |_| {});
            }
            Stmt::Repeat(it) => self.repeat(it.block(), |_| {}),
            Stmt::NumericFor(it) => {
                let (first, last) = (self.expression(it.start()), self.expression(it.end()));
                self.repeat(it.block(), |this| {
                    let each = it
                        .step()
                        .map_or(Expr::Count(first, last), |_| Expr::Unknown);
                    let value = this.add(each);
                    this.define(it.index_variable(), value);
                });
            }
            Stmt::GenericFor(it) => self.for_each(it),
            _ => {}
        }
    }

    fn repeat(&mut self, block: &ast::Block, start: impl FnOnce(&mut Self)) {
        self.script.open(None).is_loop = true;
        self.inside(block, start);
    }

    fn for_each(&mut self, it: &ast::GenericFor) {
        let over = self.expressions(it.expressions().iter());
        let call = over.first().map(|&it| self.script.node(it));
        let call = call.filter(|it| matches!(it.called(), "pairs" | "ipairs"));
        let table = call.and_then(|it| Some(it.arguments().first()?.id));
        self.repeat(it.block(), |this| {
            let mut key = None;
            for token in it.names() {
                let value = match (table, key) {
                    (Some(table), None) => Expr::Keys(table),
                    (Some(table), Some(key)) => Expr::Index(table, this.add(Expr::Local(key))),
                    (None, _) => Expr::Unknown,
                };
                let value = this.add(value);
                this.define(token, value);
                key = key.or(Some(this.script.locals.len() - 1));
            }
        });
    }

    fn declaration(&mut self, it: &ast::FunctionDeclaration) {
        let mut names = it.name().names().iter().chain(it.name().method_name());
        let Some(first) = names.next() else { return };
        let (mut target, mut class) = (self.variable(first), None);
        let is_local = matches!(self.script.node(target).expr(), Expr::Local(_));
        let home = if is_local { self.host.file.name() } else { "" };
        for token in names {
            let base = self.script.node(target).name().cloned().unwrap_or_default();
            class = Some(match is_local {
                true => format!("{home}#{base}").into(),
                false => base,
            });
            let name = self.word(token);
            target = self.script.field(target, &name, self.offset);
        }
        let has_class = class.is_some();
        let value = self.function(it.body(), class, it.name().method_name().is_some());
        self.script.assign(target, value);
        if let Expr::Function(function) = *self.script.node(value).expr() {
            let function = &mut self.script.functions[function];
            function.is_constructor = has_class && CONSTRUCTORS.contains(&&*function.name);
        }
    }

    fn function(&mut self, body: &FunctionBody, class: Option<Name>, has_self: bool) -> Id {
        let function = self.script.open_function();
        if let Some(class) = class {
            self.script.blocks[self.script.block].owner = class;
        }
        let named = body.parameters().iter().filter_map(|it| match it {
            Parameter::Name(token) => Some(name(token)),
            _ => None,
        });
        let names = Vec::from_iter(has_self.then(|| "self".to_owned()).into_iter().chain(named));
        self.script.functions[function].is_method = names.first().is_some_and(|it| it == "self");
        self.parameters.push(names.len());
        self.inside(body.block(), |this| {
            for (at, name) in names.into_iter().enumerate() {
                let (value, target) = (this.add(Expr::Parameter(function, at)), this.declare(name));
                this.script.assign(target, value);
            }
        });
        self.parameters.pop();
        self.add(Expr::Function(function))
    }

    fn var(&mut self, var: &Var) -> Id {
        match var {
            Var::Name(token) => self.variable(token),
            Var::Expression(it) => self.path(it.prefix(), it.suffixes()),
            _ => self.add(Expr::Unknown),
        }
    }

    fn path<'e>(&mut self, prefix: &Prefix, suffixes: impl Iterator<Item = &'e Suffix>) -> Id {
        let mut value = match prefix {
            Prefix::Name(token) => self.variable(token),
            Prefix::Expression(inner) => self.expression(inner),
            _ => self.add(Expr::Unknown),
        };
        for suffix in suffixes {
            value = match suffix {
                Suffix::Index(Index::Dot { name, .. }) => {
                    let (name, base) = (self.word(name), self.script.node(value));
                    match base.expr() {
                        Expr::Global(all) if &**all == "_G" => self.add(Expr::Global(name.into())),
                        _ => self.script.field(value, &name, self.offset),
                    }
                }
                Suffix::Index(Index::Brackets { expression, .. }) => {
                    let key = self.expression(expression);
                    self.add(Expr::Index(value, key))
                }
                Suffix::Call(Call::AnonymousCall(arguments)) => self.call(value, None, arguments),
                Suffix::Call(Call::MethodCall(call)) => {
                    let name = self.word(call.name());
                    let method = self.script.field(value, &name, self.offset);
                    self.call(method, Some(value), call.args())
                }
                _ => self.add(Expr::Unknown),
            };
        }
        value
    }

    fn call(&mut self, callee: Id, receiver: Option<Id>, arguments: &FunctionArgs) -> Id {
        let (node, mut all) = (self.script.node(callee), Vec::from_iter(receiver));
        let (offset, name) = (node.offset(), node.name().cloned().unwrap_or_default());
        let is_protected = matches!(&*name, "pcall" | "xpcall");
        if is_protected {
            self.script.open(None).is_protected = true;
        }
        match arguments {
            FunctionArgs::Parentheses { arguments, .. } => {
                all.extend(self.expressions(arguments.iter()))
            }
            FunctionArgs::String(token) => all.push(self.string(token)),
            FunctionArgs::TableConstructor(table) => all.push(self.table(table)),
            _ => {}
        }
        if !is_protected {
            return self.script.add(Expr::Call(callee, all), offset);
        }
        let rest = all
            .get(1 + usize::from(&*name == "xpcall")..)
            .unwrap_or_default();
        let call = Expr::Call(all.first().copied().unwrap_or(callee), rest.into());
        let call = self.script.add(call, offset);
        self.script.close();
        let works = self.add(Expr::Truth(true));
        self.add(Expr::Several(vec![works, call]))
    }

    fn string(&mut self, token: &TokenReference) -> Id {
        let text = tokens::string(self.host, token);
        let start = text
            .as_ref()
            .and_then(|it| Some(it.spellings().next()?.start()));
        self.offset = start.map_or(self.offset, |it| it - 1);
        let text = text.and_then(|it| it.plain());
        self.add(text.map_or(Expr::Unknown, |it| Expr::Text(it.into())))
    }

    fn table(&mut self, table: &TableConstructor) -> Id {
        self.word(table.braces().tokens().0);
        let (offset, mut items) = (self.offset, Vec::new());
        for field in table.fields() {
            let (key, value) = match field {
                Field::NameKey { key, value, .. } => {
                    let name = self.word(key);
                    (Some(self.add(Expr::Text(name.into()))), value)
                }
                Field::ExpressionKey { key, value, .. } => (Some(self.expression(key)), value),
                Field::NoKey(value) => (None, value),
                _ => continue,
            };
            items.push((key, self.expression(value)));
        }
        self.script.table(items, offset)
    }

    fn expression(&mut self, expression: &Expression) -> Id {
        let operator = |text: &str| OPERATORS.into_iter().find(|it| *it == text).unwrap_or("");
        let expr = match expression {
            Expression::BinaryOperator { lhs, binop, rhs } => {
                let (first, second) = (self.expression(lhs), self.expression(rhs));
                match &*self.word(binop.token()) {
                    "or" => Expr::Or(first, second),
                    "and" => Expr::And(first, second),
                    other => Expr::Apply(operator(other), vec![first, second]),
                }
            }
            Expression::UnaryOperator { unop, expression } => {
                let operand = self.expression(expression);
                Expr::Apply(operator(&self.word(unop.token())), vec![operand])
            }
            Expression::Parentheses { expression, .. } => return self.expression(expression),
            Expression::Function(it) => return self.function(it.body(), None, false),
            Expression::FunctionCall(it) => return self.path(it.prefix(), it.suffixes()),
            Expression::TableConstructor(it) => return self.table(it),
            Expression::String(token) => return self.string(token),
            Expression::Var(it) => return self.var(it),
            Expression::Number(token) => {
                number(&self.word(token)).map_or(Expr::Unknown, Expr::Number)
            }
            Expression::Symbol(token) => match &*self.word(token) {
                "nil" => Expr::Nil,
                "..." => Expr::Rest(
                    self.script.function(),
                    self.parameters.last().map_or(0, |it| *it),
                ),
                truth => Expr::Truth(truth == "true"),
            },
            _ => Expr::Unknown,
        };
        self.add(expr)
    }
}
