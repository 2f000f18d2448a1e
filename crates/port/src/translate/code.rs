//! Expressions on single numbers, in any host's language.

use shadewright_scene::write::number;

/// The names that host code has for itself in every language.
const OURS: &str = "controls effect painter passes Painter Passes picture pointer width height mouse_x mouse_y \
    view_scale changes more merged values latest target_size frames_drawn apply draw";

/// How a language spells things. In a pattern, `{0}`, `{1}` and so on stand for its parts.
pub(crate) struct Syntax {
    pub comment: &'static str,
    pub indent: &'static str,
    /// Ends a statement.
    pub end: &'static str,
    pub constant: &'static str,
    pub variable: &'static str,
    /// Begins a local's name.
    pub prefix: &'static str,
    /// Begins a function's name.
    pub function_prefix: &'static str,
    /// The names that a local or a field cannot have, which spaces separate. A `*` stands for any ending.
    pub keywords: &'static str,
    /// Whether a whole number needs `.0` to be a float.
    pub has_integers: bool,
    /// Whether a number can be written as `5e-5`.
    pub has_exponents: bool,
    pub list: &'static str,
    /// The element of a list at a number that is counted from 0, and at a known place.
    pub element: &'static str,
    pub first_index: usize,
    pub append: &'static str,
    /// `&&`, `||`, `!`, `!=` and `==`.
    pub logic: [&'static str; 5],
    pub select: &'static str,
    pub open_if: &'static str,
    pub open_else: &'static str,
    pub open_while: &'static str,
    /// Counts `{0}` from 0 up to `{1}`.
    pub open_for: &'static str,
    pub open_function: &'static str,
    pub close: &'static str,
    /// Patterns for GLSL's functions and constants. `*` is the pattern of the rest, with `{0}`
    /// their name and `{1}` their arguments.
    pub functions: &'static [(&'static str, &'static str)],
}

impl Syntax {
    /// What the languages that take after C have in common.
    pub const C: Self = Self {
        comment: "//",
        indent: "    ",
        end: ";",
        constant: "var {0} = {1}",
        variable: "var {0} = {1}",
        prefix: "",
        function_prefix: "",
        keywords: "",
        has_integers: false,
        has_exponents: true,
        list: "[{0}]",
        element: "{0}[{1}]",
        first_index: 0,
        append: "{0}.push({1})",
        logic: ["&&", "||", "!", "!=", "=="],
        select: "{0} ? {1} : {2}",
        open_if: "if ({0}) {",
        open_else: "} else {",
        open_while: "while ({0}) {",
        open_for: "for (var {0} = 0; {0} <= {1} - 1; {0}++) {",
        open_function: "function {0}({1}) {",
        close: "}",
        functions: &[],
    };
}

pub(crate) fn fill<S: AsRef<str>>(pattern: &str, parts: &[S]) -> String {
    let mut result = String::new();
    let mut rest = pattern;
    while let Some(open) = rest.find('{') {
        let part = match rest.as_bytes()[open..] {
            [_, digit @ b'0'..=b'9', b'}', ..] => parts.get(usize::from(digit - b'0')),
            _ => None,
        };
        result += &rest[..open + usize::from(part.is_none())];
        result += part.map_or("", AsRef::as_ref);
        rest = &rest[open + if part.is_some() { 3 } else { 1 }..];
    }
    result + rest
}

/// How tightly an expression holds together, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Select,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Sign,
    Atom,
}

/// One number or boolean.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Code {
    pub text: String,
    binding: Binding,
    pub is_bool: bool,
    pub known: Option<f64>,
}

impl Code {
    pub fn atom(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            binding: Binding::Atom,
            is_bool: false,
            known: None,
        }
    }

    pub fn typed(self, is_bool: bool) -> Self {
        Self { is_bool, ..self }
    }

    pub fn is_atom(&self) -> bool {
        self.known.is_some() || self.binding == Binding::Atom && !self.text.contains('(')
    }

    fn at_least(&self, binding: Binding) -> String {
        if self.binding < binding {
            format!("({})", self.text)
        } else {
            self.text.clone()
        }
    }
}

impl Syntax {
    pub fn name(&self, wanted: &str) -> String {
        let mut words = self.keywords.split_whitespace().chain(OURS.split(' '));
        let is_kept = words.any(|word| {
            (word.strip_suffix('*')).map_or(word == wanted, |start| wanted.starts_with(start))
        });
        format!("{wanted}{}", if is_kept { "_" } else { "" })
    }

    pub fn local(&self, wanted: &str) -> String {
        self.name(&format!("{}{wanted}", self.prefix))
    }

    pub fn list<S: AsRef<str>>(&self, items: &[S]) -> String {
        let items: Vec<_> = items.iter().map(AsRef::as_ref).collect();
        fill(self.list, &[items.join(", ")]).replace("{  }", "{}")
    }

    /// A number, or a list of a few.
    pub fn vector(&self, lanes: &[String]) -> String {
        match lanes {
            [only] => only.clone(),
            _ => self.list(lanes),
        }
    }

    pub fn constant_element(&self, numbers: &[f64], is_bool: bool) -> String {
        let lanes = numbers.iter().map(|&it| self.constant(it, is_bool).text);
        self.vector(&lanes.collect::<Vec<_>>())
    }

    /// A list with an item on each line, in a statement at that depth.
    pub fn long_list(&self, items: &[String], depth: usize) -> String {
        let outer = self.indent.repeat(depth);
        let line = |item| format!("{outer}{}{item},\n", self.indent);
        let lines: String = items.iter().map(line).collect();
        fill(&self.list.replace(' ', ""), &[format!("\n{lines}{outer}")])
    }

    /// One list of all the elements' numbers, with an element on each line.
    pub fn rows(&self, elements: &[Vec<String>]) -> String {
        let rows: Vec<_> = elements.iter().map(|it| it.join(", ")).collect();
        self.long_list(&rows, 0)
    }

    /// A user's words cannot end the comment.
    pub fn commented(&self, text: &str) -> String {
        let breaks = |it: char| it.is_control() || matches!(it, '\u{2028}' | '\u{2029}');
        format!("{} {}", self.comment, text.replace(breaks, " "))
    }

    /// The names in a line, unless it is a comment, that are not in quotes.
    pub fn words<'a>(&self, line: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let is_comment = line.trim_start().starts_with(self.comment);
        let code = line.split('"').step_by(2).filter(move |_| !is_comment);
        code.flat_map(|it| it.split(|it: char| !it.is_alphanumeric() && it != '_'))
    }

    pub fn constant(&self, value: f64, is_bool: bool) -> Code {
        match is_bool {
            true => self.boolean(value != 0.0),
            false => self.number(value),
        }
    }

    pub fn number(&self, value: f64) -> Code {
        let mut text = number(value);
        if !self.has_exponents && text.contains('e') {
            text = (value as f32).to_string();
            // Without a point it would be read as an integer, of which there are only 64 bits.
            text += if text.contains('.') { "" } else { ".0" };
        }
        if self.has_integers && !text.contains(['.', 'e']) {
            text += ".0";
        }
        let binding = if value < 0.0 {
            Binding::Sign
        } else {
            Binding::Atom
        };
        Code {
            text,
            binding,
            is_bool: false,
            known: Some(value),
        }
    }

    pub fn boolean(&self, value: bool) -> Code {
        Code {
            known: Some(value.into()),
            ..Code::atom(value.to_string()).typed(true)
        }
    }

    pub fn as_number(&self, code: Code) -> Code {
        if code.is_bool {
            self.select(code, self.number(1.0), self.number(0.0))
        } else {
            code
        }
    }

    pub fn as_bool(&self, code: Code) -> Code {
        if code.is_bool {
            code
        } else {
            self.binary(code, "!=", self.number(0.0))
        }
    }

    pub fn select(&self, condition: Code, yes: Code, no: Code) -> Code {
        match condition.known {
            Some(0.0) => no,
            Some(_) => yes,
            None if yes == no => yes,
            None if yes.is_bool => {
                let otherwise = self.binary(self.not(condition.clone()), "&&", no);
                self.binary(self.binary(condition, "&&", yes), "||", otherwise)
            }
            None => {
                let parts = [
                    condition.at_least(Binding::And),
                    yes.at_least(Binding::Sum),
                    no.at_least(Binding::Sum),
                ];
                Code {
                    binding: Binding::Select,
                    ..Code::atom(fill(self.select, &parts))
                }
            }
        }
    }

    pub fn not(&self, code: Code) -> Code {
        let text = format!("{}{}", self.logic[2], code.at_least(Binding::Atom));
        let unknown = Code {
            binding: Binding::Comparison,
            ..Code::atom(text).typed(true)
        };
        code.known
            .map_or(unknown, |value| self.boolean(value == 0.0))
    }

    pub fn negated(&self, code: Code) -> Code {
        let unknown = Code {
            binding: Binding::Sign,
            ..Code::atom(format!("-{}", code.at_least(Binding::Atom)))
        };
        code.known.map_or(unknown, |value| self.number(0.0 - value))
    }

    /// What needs no computing while the game runs.
    fn folded(&self, left: &Code, op: &str, right: &Code) -> Option<Code> {
        let short = |value: f64| ((value * 1e4).fract() == 0.0).then(|| self.number(value));
        match (left.known, op, right.known) {
            (Some(a), "+", Some(b)) => short(a + b),
            (Some(a), "-", Some(b)) => short(a - b),
            (Some(a), "*", Some(b)) => short(a * b),
            (Some(a), "/", Some(b)) => short(a / b),
            (Some(a), "==" | "!=", Some(b)) => Some(self.boolean((a == b) == (op == "=="))),
            (Some(0.0), "+", _) | (Some(1.0), "*", _) | (_, "*", Some(0.0)) => Some(right.clone()),
            (_, "+" | "-", Some(0.0)) | (_, "*" | "/", Some(1.0)) | (Some(0.0), "*", _) => {
                Some(left.clone())
            }
            (_, "-", _) if right.binding == Binding::Sum => {
                let turned_back = right.text.strip_prefix(&left.text)?.strip_prefix(" - ")?;
                (!turned_back.contains(' ')).then(|| Code::atom(turned_back))
            }
            _ => None,
        }
    }

    pub fn binary(&self, left: Code, op: &str, right: Code) -> Code {
        use Binding::*;
        if let Some(folded) = self.folded(&left, op, &right) {
            return folded;
        }
        let (symbol, binding, least_right) = match op {
            "||" => (self.logic[1], Or, And),
            "&&" => (self.logic[0], And, Comparison),
            "!=" | "^^" => (self.logic[3], Comparison, Sum),
            "==" => (self.logic[4], Comparison, Sum),
            "+" | "-" => (op, Sum, Product),
            "*" | "/" => (op, Product, Sign),
            _ => (op, Comparison, Sum),
        };
        let least_left = if binding == Comparison { Sum } else { binding };
        let text = format!(
            "{} {symbol} {}",
            left.at_least(least_left),
            right.at_least(least_right)
        );
        Code {
            text,
            binding,
            is_bool: binding < Sum,
            known: None,
        }
    }

    /// An operator on each pair of lanes. A single number serves for all.
    pub fn lanes(&self, left: &[Code], op: &str, right: &[Code]) -> Vec<Code> {
        let pairs = left.iter().cycle().zip(right.iter().cycle());
        let pairs = pairs.take(left.len().max(right.len()));
        pairs
            .map(|(a, b)| self.binary(a.clone(), op, b.clone()))
            .collect()
    }

    /// One of GLSL's functions. A pattern that is not a call has brackets of its own.
    pub fn call(&self, name: &str, arguments: &[Code]) -> Code {
        let pattern = |name: &str| {
            self.functions
                .iter()
                .find(|row| row.0 == name)
                .map(|row| row.1)
        };
        let own = pattern(name);
        let least = if own.is_some_and(|it| it.starts_with('(')) {
            Binding::Atom
        } else {
            Binding::Select
        };
        let texts: Vec<_> = arguments.iter().map(|code| code.at_least(least)).collect();
        Code::atom(match own {
            Some(pattern) => fill(pattern, &texts),
            None => fill(
                pattern("*").unwrap_or("{0}({1})"),
                &[name, &texts.join(", ")],
            ),
        })
    }

    /// The element of a list at a place that is counted from 0.
    pub fn element(&self, list: &str, place: &Code) -> String {
        match place.known {
            Some(place) => format!("{list}[{}]", place as usize + self.first_index),
            None => fill(self.element, &[list, &place.at_least(Binding::Sum)]),
        }
    }
}
