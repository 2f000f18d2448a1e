//! The one form that Lua and GML are lowered to: expressions, with lists of the assignments, calls
//! and returns among them. Of control flow, only which block each lies in is kept.

use std::collections::HashMap;
use std::sync::Arc;

use shadewright_source::{Error, SourceFile};

use crate::Place;

/// An expression's index. They are numbered as they end in the text.
pub(crate) type Id = usize;
pub(crate) type Name = Arc<str>;

/// The most steps of a path such as `a.b[c].d` that are compared.
const LONGEST_PATH: usize = 12;

#[derive(Debug)]
pub(crate) enum Expr {
    Unknown,
    Nil,
    Truth(bool),
    Number(f64),
    Text(Name),
    /// By its index among the script's.
    Local(usize),
    Global(Name),
    /// A bare name of GML: a macro, an asset, a function or a field of the instance.
    Name(Name),
    /// Any instance of that class.
    Instance(Name),
    /// Of a function, by index.
    Parameter(usize, usize),
    /// Those from that one on.
    Rest(usize, usize),
    Index(Id, Id),
    /// A method's receiver is its first argument in Lua.
    Call(Id, Vec<Id>),
    /// Keys and values.
    Table(Vec<(Option<Id>, Id)>),
    Function(usize),
    /// An operator, as Lua spells it.
    Apply(&'static str, Vec<Id>),
    /// The first, or the second where that is false.
    Or(Id, Id),
    /// The first, or the second where that is true.
    And(Id, Id),
    /// The first, or the second where that is nil.
    Default(Id, Id),
    /// A condition, and what it picks between.
    Choice(Id, Id, Id),
    /// Each key of a table.
    Keys(Id),
    /// Each whole step from one number to another.
    Count(Id, Id),
    /// One of the values that a call gives.
    Nth(Id, usize),
    Several(Vec<Id>),
}

#[derive(Debug)]
pub(crate) struct Assignment {
    pub target: Id,
    pub value: Id,
    pub block: usize,
    /// The first expression that comes after it.
    pub after: Id,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    pub parent: Option<usize>,
    pub function: usize,
    /// The class whose instance runs it, or nothing if any may.
    pub owner: Name,
    /// What must be true or false for it to run.
    pub condition: Option<(Id, bool)>,
    pub is_loop: bool,
    /// Whether an error in it is caught.
    pub is_protected: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Function {
    pub name: Name,
    /// Its key in the table that it is put in.
    pub key: Option<Id>,
    /// Its outermost.
    pub block: usize,
    /// Whether calling its class calls it.
    pub is_constructor: bool,
    /// Whether its first parameter is an instance.
    pub is_method: bool,
    pub calls: Vec<Id>,
    pub returns: Vec<Id>,
}

/// A script, whose own text is function 0.
#[derive(Debug)]
pub(crate) struct Script {
    pub file: SourceFile,
    /// Each with its offset and its block.
    exprs: Vec<(Expr, u32, u32)>,
    pub blocks: Vec<Block>,
    pub functions: Vec<Function>,
    /// Each one's name and function.
    pub locals: Vec<(Name, usize)>,
    /// By the last name of their targets, in order. A key that is computed has the name "".
    pub assignments: HashMap<Name, Vec<Assignment>>,
    /// By the last name of what is called.
    pub calls: HashMap<Name, Vec<Id>>,
    /// What each name is compared with for size.
    pub limits: HashMap<Name, Vec<Id>>,
    /// Each class that inherits, and from what.
    pub parents: Vec<(Name, Name)>,
    /// Its first syntax error.
    pub fault: Option<Error>,
    /// The one that is being added to.
    pub block: usize,
}

impl Script {
    pub fn new(file: SourceFile, name: Name, owner: Name) -> Self {
        Self {
            file,
            exprs: Vec::new(),
            blocks: vec![Block {
                owner,
                ..Block::default()
            }],
            functions: vec![Function {
                name,
                ..Function::default()
            }],
            locals: Vec::new(),
            assignments: HashMap::new(),
            calls: HashMap::new(),
            limits: HashMap::new(),
            parents: Vec::new(),
            fault: None,
            block: 0,
        }
    }

    pub fn node(&self, id: Id) -> Node<'_> {
        Node { script: self, id }
    }

    /// The function that is being added to.
    pub fn function(&self) -> usize {
        self.blocks[self.block].function
    }

    pub fn add(&mut self, expr: Expr, offset: usize) -> Id {
        let id = self.exprs.len();
        match &expr {
            &Expr::Call(callee, _) => {
                let (name, function) = (self.node(callee).name().cloned(), self.function());
                self.calls
                    .entry(name.unwrap_or_default())
                    .or_default()
                    .push(id);
                self.functions[function].calls.push(id);
            }
            Expr::Apply("<" | ">" | "<=" | ">=", sides) => {
                for (own, other) in [(sides[0], sides[1]), (sides[1], sides[0])] {
                    if let Some(name) = self.node(own).name().cloned() {
                        self.limits.entry(name).or_default().push(other);
                    }
                }
            }
            _ => {}
        }
        self.exprs.push((expr, offset as u32, self.block as u32));
        id
    }

    pub fn field(&mut self, base: Id, name: &str, offset: usize) -> Id {
        let key = self.add(Expr::Text(name.into()), offset);
        self.add(Expr::Index(base, key), offset)
    }

    pub fn table(&mut self, items: Vec<(Option<Id>, Id)>, offset: usize) -> Id {
        let keyed = Vec::from_iter(items.iter().filter_map(|&(key, value)| Some((key?, value))));
        let table = self.add(Expr::Table(items), offset);
        for (key, value) in keyed {
            let target = self.add(Expr::Index(table, key), self.node(key).offset());
            self.assign(target, value);
        }
        table
    }

    pub fn declare(&mut self, name: &str) -> usize {
        self.locals.push((name.into(), self.function()));
        self.locals.len() - 1
    }

    pub fn assign(&mut self, target: Id, value: Id) {
        let name = self.node(target).name().cloned().unwrap_or_default();
        if let Expr::Function(function) = self.exprs[value].0 {
            self.functions[function].name = name.clone();
            if let Expr::Index(_, key) = self.exprs[target].0 {
                self.functions[function].key = Some(key);
            }
        }
        let (block, after) = (self.block, self.exprs.len());
        self.assignments.entry(name).or_default().push(Assignment {
            target,
            value,
            block,
            after,
        });
    }

    pub fn give_back(&mut self, value: Id) {
        // It is given in this block, wherever it was worked out.
        let value = self.add(Expr::Several(vec![value]), self.node(value).offset());
        let function = self.function();
        self.functions[function].returns.push(value);
    }

    /// Opens a block in the present one.
    pub fn open(&mut self, condition: Option<(Id, bool)>) -> &mut Block {
        let outer = &self.blocks[self.block];
        let inner = Block {
            parent: Some(self.block),
            condition,
            is_loop: false,
            ..outer.clone()
        };
        self.block = self.blocks.len();
        self.blocks.push(inner);
        &mut self.blocks[self.block]
    }

    pub fn open_function(&mut self) -> usize {
        let function = self.functions.len();
        self.open(None).function = function;
        self.functions.push(Function {
            block: self.block,
            ..Function::default()
        });
        function
    }

    pub fn close(&mut self) {
        self.block = self.blocks[self.block].parent.unwrap_or(0);
    }

    /// A block and those around it, as far as its function's.
    pub fn around(&self, block: usize) -> impl Iterator<Item = usize> {
        let function = self.blocks[block].function;
        std::iter::successors(Some(block), |&at| self.blocks[at].parent)
            .take_while(move |&at| self.blocks[at].function == function)
    }

    pub fn assigned(&self, name: &str) -> &[Assignment] {
        self.assignments.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn calls_of(&self, name: &str) -> impl Iterator<Item = Node<'_>> + use<'_> {
        let all = self.calls.get(name).map_or(&[][..], Vec::as_slice);
        all.iter().map(|&id| self.node(id))
    }
}

/// An expression of some script.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub script: &'a Script,
    pub id: Id,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.is_in(other.script) && self.id == other.id
    }
}

/// A function of some script.
#[derive(Clone, Copy)]
pub(crate) struct Routine<'a> {
    pub script: &'a Script,
    pub index: usize,
}

impl PartialEq for Routine<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.script, other.script) && self.index == other.index
    }
}

impl<'a> Routine<'a> {
    pub fn get(self) -> &'a Function {
        &self.script.functions[self.index]
    }

    pub fn owner(self) -> &'a Name {
        &self.script.blocks[self.get().block].owner
    }
}

impl<'a> Node<'a> {
    pub fn expr(self) -> &'a Expr {
        &self.script.exprs[self.id].0
    }

    pub fn offset(self) -> usize {
        self.script.exprs[self.id].1 as usize
    }

    pub fn block(self) -> usize {
        self.script.exprs[self.id].2 as usize
    }

    pub fn owner(self) -> &'a Name {
        &self.script.blocks[self.block()].owner
    }

    pub fn routine(self) -> Routine<'a> {
        self.function(self.script.blocks[self.block()].function)
    }

    pub fn function(self, index: usize) -> Routine<'a> {
        let script = self.script;
        Routine { script, index }
    }

    pub fn with(self, id: Id) -> Self {
        self.script.node(id)
    }

    pub fn is_in(self, script: &Script) -> bool {
        std::ptr::eq(self.script, script)
    }

    /// Whether it is in that block of its own script, at any depth.
    pub fn is_within(self, block: usize) -> bool {
        self.script.around(self.block()).any(|it| it == block)
    }

    pub fn place(self) -> Place {
        let (file, offset) = (self.script.file.clone(), self.offset());
        Place { file, offset }
    }

    /// The last name of a path.
    pub fn name(self) -> Option<&'a Name> {
        match self.expr() {
            Expr::Local(local) => Some(&self.script.locals[*local].0),
            Expr::Global(name) | Expr::Name(name) => Some(name),
            Expr::Index(_, key) => match self.with(*key).expr() {
                Expr::Text(name) => Some(name),
                _ => None,
            },
            _ => None,
        }
    }

    /// What a field is of.
    pub fn base(self) -> Option<Self> {
        match self.expr() {
            Expr::Index(base, _) => Some(self.with(*base)),
            _ => None,
        }
    }

    /// What a call calls.
    pub fn callee(self) -> Self {
        match self.expr() {
            Expr::Call(callee, _) => self.with(*callee),
            _ => self,
        }
    }

    /// The last name of what a call calls.
    pub fn called(self) -> &'a str {
        self.callee().name().map_or("", |it| it)
    }

    /// Of a call or an operator.
    pub fn arguments(self) -> Vec<Self> {
        match self.expr() {
            Expr::Call(_, all) | Expr::Apply(_, all) => {
                all.iter().map(|&it| self.with(it)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether both spell the same variable or the same field of it.
    pub fn is_same_path(self, other: Self) -> bool {
        self.is_in(other.script) && self.is_like(other, &mut { LONGEST_PATH * 2 })
    }

    fn is_like(self, other: Self, steps: &mut usize) -> bool {
        *steps = steps.saturating_sub(1);
        match (self.expr(), other.expr()) {
            _ if *steps == 0 => false,
            (Expr::Local(a), Expr::Local(b)) => a == b,
            (Expr::Number(a), Expr::Number(b)) => a == b,
            (Expr::Name(a), Expr::Name(b)) => a == b && self.owner() == other.owner(),
            (Expr::Global(a), Expr::Global(b))
            | (Expr::Text(a), Expr::Text(b))
            | (Expr::Instance(a), Expr::Instance(b)) => a == b,
            (&Expr::Index(a, own), &Expr::Index(b, key)) => {
                self.with(own).is_like(other.with(key), steps)
                    && self.with(a).is_like(other.with(b), steps)
            }
            _ => false,
        }
    }
}
