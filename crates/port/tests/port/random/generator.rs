//! Seeded shaders whose pictures GLSL defines.

use fastrand::Rng;

use super::patterns::{
    self, COMPOUND, DIALECTS, Dialect, FUNCTIONS, PARTS, SIMPLE, TYPES, VARIABLES,
};

#[derive(Clone)]
struct Variable {
    name: String,
    letter: char,
    /// Its bit in an [`Access`]. The globals share the lowest.
    bit: u64,
    is_counter: bool,
}

const GLOBALS: u64 = 1;

#[derive(Clone)]
struct Function {
    name: &'static str,
    result: Option<char>,
    /// Each one's qualifier and type.
    parameters: Vec<(&'static str, char)>,
    writes_globals: bool,
}

impl Function {
    fn call(&self) -> String {
        let argument =
            |it: &(&str, char)| format!("{}{}", if it.0.contains("out") { '@' } else { '$' }, it.1);
        let arguments = Vec::from_iter(self.parameters.iter().map(argument));
        format!("{}({})", self.name, arguments.join(", "))
    }
}

/// What an expression has touched. GLSL fixes no order among operands, so none may touch what
/// another writes.
#[derive(Clone, Copy, Default)]
struct Access {
    read: u64,
    written: u64,
}

impl Access {
    fn with(self, other: Self) -> Self {
        Self {
            read: self.read | other.read,
            written: self.written | other.written,
        }
    }
}

/// Where the statement at hand is.
#[derive(Clone, Copy, Default)]
struct Position {
    depth: u32,
    can_break: bool,
    can_continue: bool,
    is_pure: bool,
}

struct Generator {
    random: Rng,
    dialect: &'static Dialect,
    has_rare: bool,
    scopes: Vec<Vec<Variable>>,
    functions: Vec<Function>,
    /// The pattern that leaves the function at hand.
    exit: String,
    /// The variables that the function at hand may not write.
    frozen: u64,
    access: Access,
    count: u32,
}

/// A file's name, and its text.
pub fn program(seed: u64) -> (String, String) {
    let mut random = Rng::with_seed(seed);
    let dialect = &DIALECTS[(seed % 3) as usize];
    let mut all = Generator {
        has_rare: random.u32(0..6) == 0,
        random,
        dialect,
        scopes: vec![Vec::new()],
        functions: Vec::new(),
        exit: String::new(),
        frozen: 0,
        access: Access::default(),
        count: 0,
    };
    let mut text = format!("{}{}\n", dialect.heading, patterns::HEADER);
    for _ in 0..all.random.u32(1..4) {
        text += &all.global();
    }
    for _ in 0..all.random.u32(1..5) {
        text += &all.function();
    }
    text += &all.entry();
    (format!("p{seed}.{}", dialect.file), text)
}

fn declarator(letter: char, name: &str) -> String {
    let ty = TYPES.iter().find(|it| it.0 == letter).unwrap().1;
    format!("{ty} {name}{}", if letter == 'a' { "[3]" } else { "" })
}

impl Generator {
    fn pick<T: Clone>(&mut self, all: &[T]) -> Option<T> {
        let at = self.random.u32(0..all.len().max(1) as u32);
        all.get(at as usize).cloned()
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(0..count) == 0
    }

    fn letter(&mut self) -> char {
        self.pick(&TYPES).unwrap().0
    }

    fn visible(&self) -> Vec<Variable> {
        let mut all = Vec::<Variable>::new();
        for variable in self.scopes.iter().rev().flatten() {
            if all.iter().all(|it| it.name != variable.name) {
                all.push(variable.clone());
            }
        }
        all
    }

    fn add(&mut self, name: &str, letter: char, is_counter: bool) {
        self.count += 1;
        let is_global = self.scopes.len() == 1;
        self.scopes.last_mut().unwrap().push(Variable {
            name: name.into(),
            letter,
            bit: if is_global {
                GLOBALS
            } else {
                2 << (self.count % 63)
            },
            is_counter,
        });
    }

    /// Declares a variable, and gives its declarator.
    fn declare(&mut self, letter: char) -> String {
        let own = self.scopes.last().unwrap();
        let mut free = VARIABLES.to_vec();
        free.retain(|name| own.iter().all(|it| it.name != *name));
        let name = self
            .pick(&free)
            .map_or(format!("more{}", self.count), Into::into);
        self.add(&name, letter, false);
        declarator(letter, &name)
    }

    fn global(&mut self) -> String {
        let letter = self.letter();
        let value = match letter {
            'f' if self.dialect.is_desktop => "gain - WEIGHTS[2]",
            'f' => "-0.75",
            'i' => "MASK - 9",
            'b' => "true",
            'v' => "vec3(1.0, 0.25, rest)",
            'n' => "ivec2(-3, COUNT)",
            'm' => "mat2(2.0)",
            's' => "Cell(0.5, -4, vec3(1.0))",
            _ => "float[](1.0, 0.5, -2.0)",
        };
        format!("{} = {value};\n", self.declare(letter))
    }

    fn function(&mut self) -> String {
        let name = self.pick(&FUNCTIONS).unwrap();
        let result = Some(self.letter()).filter(|&it| it != 'a' && !self.one_in(5));
        let mut parameters = Vec::new();
        for _ in 0..self.random.u32(1..4) {
            let qualifier = self.pick(&["", "", "in ", "inout ", "inout ", "out "]);
            // Godot 3 cannot pass an array.
            let letter = Some(self.letter()).filter(|&it| it != 'a' || self.one_in(4));
            parameters.push((qualifier.unwrap(), letter.unwrap_or('v')));
        }
        let types = |all: &[(&str, char)]| Vec::from_iter(all.iter().map(|it| it.1));
        let mut others = self.functions.iter();
        if others.any(|it| it.name == name && types(&it.parameters) == types(&parameters)) {
            return String::new();
        }
        let writes_globals = self.random.bool();
        self.frozen = if writes_globals { 0 } else { GLOBALS };
        self.exit = result.map_or("return;".into(), |it| format!("return ${it};"));
        self.scopes.push(Vec::new());
        let (mut list, mut body) = (Vec::new(), String::new());
        for &(qualifier, letter) in &parameters {
            list.push(format!("{qualifier}{}", self.declare(letter)));
            if qualifier == "out " {
                let value = self.pick(patterns::values(letter).0).unwrap();
                let value = self.expand(value, 0, Position::default());
                body += &format!("\n    {} = {value};", self.scopes[1].last().unwrap().name);
            }
        }
        let position = Position {
            depth: 1,
            ..Position::default()
        };
        body += &self.statements(1..4, position);
        if result.is_some() {
            body += &format!("    {}\n", self.full(&self.exit.clone(), position));
        }
        self.scopes.pop();
        self.functions.push(Function {
            name,
            result,
            parameters,
            writes_globals,
        });
        let heading = result.map_or(format!("void {name}"), |it| declarator(it, name));
        let heading = format!("{heading}({})", list.join(", "));
        let prototype = self.one_in(4).then(|| format!("\n{heading};"));
        format!("{}\n{heading} {{{body}}}\n", prototype.unwrap_or_default())
    }

    /// Its colour depends on every variable that is left.
    fn entry(&mut self) -> String {
        self.frozen = 0;
        self.exit = self
            .dialect
            .exit
            .replace("VALUE", "vec4(fract(($v + vec3($p, 0.0)) * 0.125), 1.0)");
        self.scopes.push(Vec::new());
        let position = Position {
            depth: 1,
            ..Position::default()
        };
        let mut body = String::new();
        for letter in ['f', 'i', 'v'] {
            body += &format!("\n    {}", self.declaration(letter, position));
        }
        // Each function is called at least once.
        for function in self.functions.clone() {
            for &(_, letter) in function.parameters.iter().filter(|it| it.0.contains("out")) {
                body += &format!("\n    {}", self.declaration(letter, position));
            }
            let call = self.full(&function.call(), position);
            body += &match function.result {
                _ if call == "{}" => String::new(),
                Some(letter) => format!("\n    {} = {call};", self.declare(letter)),
                None => format!("\n    {call};"),
            };
        }
        body += &self.statements(3..7, position);
        let pixel = self.dialect.pixel;
        body += &format!("    vec3 total = vec3(floor({pixel}) * 0.25, 0.0);\n");
        for Variable { name, letter, .. } in self.visible() {
            let value = match letter {
                'f' | 'v' => "X",
                'i' => "float(X & 31)",
                'b' => "float(X)",
                'n' => "vec3(X & 15, 0.0)",
                'm' => "vec3(X[0], X[1].x - X[1].y)",
                's' => "X.tint + X.x + float(X.n & 7)",
                _ => "vec3(X[0], X[1], X[2])",
            };
            body += &format!("    total = total.yzx + {};\n", value.replace('X', &name));
        }
        // Real drivers make a NaN of a large number's `tanh`.
        let colour =
            "vec4(fract(total * 0.09375) * 0.75 + 0.125 * tanh(clamp(total, -20.0, 20.0)), 1.0)";
        let exit = self.dialect.exit.replace("VALUE", colour);
        let exit = exit.trim_end_matches(" return;");
        format!("\n{} {{{body}    {exit}\n}}\n", self.dialect.entry)
    }

    fn statements(&mut self, count: std::ops::Range<u32>, position: Position) -> String {
        let indent = |depth: u32| "    ".repeat(depth as usize);
        let lines = (0..self.random.u32(count))
            .map(|_| format!("\n{}{}", indent(position.depth), self.statement(position)));
        format!(
            "{}\n{}",
            String::from_iter(lines),
            indent(position.depth - 1)
        )
    }

    fn declaration(&mut self, letter: char, position: Position) -> String {
        let value = self.full(&format!("${letter}"), position);
        format!("{} = {value};", self.declare(letter))
    }

    fn statement(&mut self, position: Position) -> String {
        self.access = Access::default();
        let pattern = match self.random.u32(0..20) {
            0..4 => {
                let letter = self.letter();
                return self.declaration(letter, position);
            }
            4..7 => match self.call(None, 2, position) {
                Some(call) => return call + ";",
                None => SIMPLE[1],
            },
            7..13 if position.depth < 3 => self.pick(COMPOUND).unwrap(),
            13 if position.can_break => "if ($b) break;",
            14 if position.can_continue => "if ($b) continue;",
            15 if self.random.bool() => {
                return self.full(&format!("if ($b¦ && $b)¦ {{ {} }}", self.exit), position);
            }
            16 if self.has_rare => self.pick(patterns::RARE).unwrap(),
            17 if self.dialect.is_desktop => self.pick(patterns::LENIENT).unwrap(),
            _ => self.pick(SIMPLE).unwrap(),
        };
        self.full(pattern, position)
    }

    /// A pattern that is no part of an expression; nothing if there is no place to store into.
    fn full(&mut self, pattern: &str, position: Position) -> String {
        self.access = Access::default();
        self.scopes.push(Vec::new());
        let text = self.fill(pattern, 2, position);
        self.scopes.pop();
        text.unwrap_or("{}".into())
    }

    fn expand(&mut self, pattern: &str, depth: u32, position: Position) -> String {
        self.fill(pattern, depth, position).unwrap()
    }

    fn fill(&mut self, pattern: &str, depth: u32, position: Position) -> Option<String> {
        let (before, mut over, mut stored) = (self.access, Access::default(), 0);
        self.count += 1;
        let (counter, mut text) = (format!("k{}", self.count), String::new());
        let mut characters = pattern.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '¦' => {
                    self.access.written |= std::mem::take(&mut stored);
                    over = over.with(std::mem::replace(&mut self.access, before));
                }
                '#' if !characters.peek().is_some_and(char::is_ascii_alphabetic) => {
                    text += &counter;
                    // Its first value cannot read it.
                    if text.matches(&counter).count() == 3
                        && pattern.contains("int # =")
                        && !pattern.starts_with("switch")
                    {
                        self.add(&counter, 'i', true);
                    }
                }
                '@' if position.is_pure => return None,
                '@' => {
                    let (place, bit) = self.variable(characters.next()?, true, depth, position)?;
                    (text, stored) = (text + &place, stored | bit);
                }
                '$' => text += &self.placeholder(characters.next()?, depth, position),
                other => text.push(other),
            }
        }
        self.access = self.access.with(over);
        self.access.written |= stored;
        Some(text)
    }

    fn placeholder(&mut self, letter: char, depth: u32, mut position: Position) -> String {
        match letter {
            'p' => self.dialect.pixel.into(),
            't' => self.dialect.time.into(),
            '=' => {
                let pattern = self.pick(SIMPLE).unwrap();
                let text = self.full(pattern, position);
                self.access = Access::default();
                text
            }
            '_' | '*' | '+' => {
                position.depth += 1;
                position.can_break |= letter != '_';
                position.can_continue |= letter == '*';
                self.scopes.push(Vec::new());
                let text = self.statements(1..3, position);
                self.scopes.pop();
                self.access = Access::default();
                text
            }
            _ => {
                position.is_pure |= letter.is_ascii_uppercase();
                self.value(letter.to_ascii_lowercase(), depth, position)
            }
        }
    }

    fn value(&mut self, letter: char, depth: u32, position: Position) -> String {
        let (leaves, others) = patterns::values(letter);
        let found = match self.random.u32(if depth == 0 { 0..5 } else { 2..12 }) {
            0..4 => self.variable(letter, false, depth, position).map(|it| it.0),
            4 => None,
            5 => self.call(Some(letter), depth - 1, position),
            _ => {
                let pattern = self.pick(others).unwrap();
                self.fill(pattern, depth - 1, position)
            }
        };
        found.unwrap_or_else(|| {
            let leaf = self.pick(leaves).unwrap();
            self.expand(leaf, 0, position)
        })
    }

    /// A variable or a part of one, with its bit.
    fn variable(
        &mut self,
        letter: char,
        is_stored: bool,
        depth: u32,
        position: Position,
    ) -> Option<(String, u64)> {
        let taken = self.access.written
            | if is_stored {
                self.access.read | self.frozen
            } else {
                0
            };
        let mut all = Vec::new();
        for variable in self.visible() {
            let parts = PARTS
                .iter()
                .filter(|it| (it.0, it.1) == (variable.letter, letter));
            let whole = [""; 3].into_iter().filter(|_| variable.letter == letter);
            if variable.bit & taken == 0 && !(is_stored && variable.is_counter) {
                all.extend(
                    parts
                        .map(|it| it.2)
                        .chain(whole)
                        .map(|it| (variable.clone(), it)),
                );
            }
        }
        let (variable, part) = self.pick(&all)?;
        self.access.read |= variable.bit;
        Some((
            variable.name + &self.expand(part, depth.min(1), position),
            variable.bit,
        ))
    }

    /// A function's body runs after its arguments, which may be the globals that it touches.
    fn call(&mut self, result: Option<char>, depth: u32, position: Position) -> Option<String> {
        let Access { read, written } = self.access;
        let can_write = !position.is_pure && (read | self.frozen) & GLOBALS == 0;
        let fits = |it: &&Function| {
            (result.is_none() || it.result == result)
                && written & GLOBALS == 0
                && (can_write || !it.writes_globals)
        };
        let pattern = |it: &Function| (it.call(), it.writes_globals);
        let all = Vec::from_iter(self.functions.iter().filter(fits).map(pattern));
        let (pattern, writes_globals) = self.pick(&all)?;
        let text = self.fill(&pattern, depth, position)?;
        self.access.read |= GLOBALS;
        self.access.written |= u64::from(writes_globals);
        Some(text)
    }
}
