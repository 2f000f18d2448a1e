//! Reads dEQP's shader-library files.

use shadewright_glsl::tree::{Scalar, Shape};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Expectation {
    /// It builds, and every draw is white.
    #[default]
    Pass,
    Builds,
    CompileFails,
    LinkFails,
    EitherFails,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Input,
    Output,
    Uniform,
}

pub struct Value {
    pub role: Role,
    pub name: String,
    pub shape: Shape,
    /// The components for each draw, or once for all of them.
    draws: Vec<Vec<f64>>,
}

impl Value {
    pub fn at(&self, draw: usize) -> &[f64] {
        &self.draws[draw % self.draws.len()]
    }

    pub fn is_float(&self) -> bool {
        self.shape.scalar == Scalar::Float
    }
}

#[derive(Default)]
pub struct Case {
    /// With the groups that it is in.
    pub name: String,
    pub is_es3: bool,
    pub expectation: Expectation,
    pub values: Vec<Value>,
    pub both: Option<String>,
    pub vertex: String,
    pub fragment: String,
}

impl Case {
    pub fn values(&self, role: Role) -> impl Iterator<Item = &Value> + Clone {
        self.values.iter().filter(move |value| value.role == role)
    }

    pub fn draws(&self) -> usize {
        self.values(Role::Output)
            .next()
            .map_or(1, |first| first.draws.len())
    }
}

pub fn read(name: &str, text: &str) -> Vec<Case> {
    let mut reader = Reader { rest: text };
    let mut path = vec![name];
    let mut cases = Vec::new();
    loop {
        match reader.token() {
            "" => return cases,
            "group" => {
                path.push(reader.token());
                reader.string();
            }
            "end" => drop(path.pop()),
            "case" => {
                let name = format!("{}.{}", path.join("."), reader.token());
                cases.push(reader.case(name));
            }
            other => panic!("unexpected `{other}` in {name}"),
        }
    }
}

struct Reader<'a> {
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('#') {
            self.rest = self
                .rest
                .split_once('\n')
                .map_or("", |(_, after)| after.trim_start());
        }
    }

    /// A name, a number or one other character; empty at the end.
    fn token(&mut self) -> &'a str {
        self.skip_blanks();
        let length = self
            .rest
            .find(|c: char| !c.is_alphanumeric() && !"_-+.".contains(c))
            .unwrap_or(self.rest.len());
        let (token, rest) = self.rest.split_at(length.max(1).min(self.rest.len()));
        self.rest = rest;
        token
    }

    fn until(&mut self, quote: &str) -> String {
        let mut text = String::new();
        while !self.rest.starts_with(quote) {
            let mut characters = self.rest.chars();
            text.push(match characters.next().expect("a closing quote") {
                '\\' => match characters.next().expect("an escaped character") {
                    'n' => '\n',
                    't' => '\t',
                    other => other,
                },
                other => other,
            });
            self.rest = characters.as_str();
        }
        self.rest = &self.rest[quote.len()..];
        text
    }

    fn string(&mut self) -> String {
        let quote = self.token();
        self.until(quote)
    }

    /// A shader, without the indentation of its first line.
    fn source(&mut self) -> String {
        self.skip_blanks();
        let inside = self
            .rest
            .strip_prefix("\"\"")
            .expect("a source")
            .trim_start_matches([' ', '\t', '\r']);
        self.rest = inside.strip_prefix('\n').unwrap_or(inside);
        let text = self.until("\"\"");
        let indentation = &text[..text.len() - text.trim_start_matches([' ', '\t']).len()];
        text.split_inclusive('\n')
            .map(|line| line.strip_prefix(indentation).unwrap_or(line))
            .collect()
    }

    fn case(&mut self, name: String) -> Case {
        let mut case = Case {
            name,
            ..Case::default()
        };
        loop {
            match self.token() {
                "end" => return case,
                "desc" => drop(self.string()),
                "version" => case.is_es3 = [self.token(), self.token()] == ["300", "es"],
                "expect" => case.expectation = expectation(self.token()),
                // The strict ES 1.00 profile has every capability that these files ask for.
                "require" => drop(self.token()),
                "values" => case.values = self.values(),
                "both" => case.both = Some(self.source()),
                "vertex" => case.vertex = self.source(),
                "fragment" => case.fragment = self.source(),
                other => panic!("unexpected `{other}` in {}", case.name),
            }
        }
    }

    fn values(&mut self) -> Vec<Value> {
        assert_eq!(self.token(), "{");
        let mut values = Vec::new();
        loop {
            let role = match self.token() {
                "}" => return values,
                "input" => Role::Input,
                "output" => Role::Output,
                "uniform" => Role::Uniform,
                other => panic!("`{other}` is not a kind of value"),
            };
            let (shape, name) = (shape(self.token()), self.token().to_owned());
            let tokens = std::iter::repeat_with(|| self.token())
                .take_while(|token| !matches!(*token, ";" | ""));
            let numbers: Vec<f64> = tokens.filter_map(number).collect();
            assert!(
                !numbers.is_empty() && numbers.len().is_multiple_of(shape.components()),
                "the components of `{name}`"
            );
            let draws = numbers
                .chunks(shape.components())
                .map(<[f64]>::to_vec)
                .collect();
            values.push(Value {
                role,
                name,
                shape,
                draws,
            });
        }
    }
}

fn number(token: &str) -> Option<f64> {
    match token {
        "true" => Some(1.0),
        "false" => Some(0.0),
        _ => token.parse().ok(),
    }
}

fn expectation(word: &str) -> Expectation {
    match word {
        "pass" => Expectation::Pass,
        "build_successful" => Expectation::Builds,
        "compile_fail" => Expectation::CompileFails,
        "link_fail" => Expectation::LinkFails,
        "compile_or_link_fail" => Expectation::EitherFails,
        _ => panic!("`{word}` is not a result"),
    }
}

fn shape(name: &str) -> Shape {
    let scalars = [Scalar::Bool, Scalar::Int, Scalar::Uint, Scalar::Float];
    let vectors = scalars
        .into_iter()
        .flat_map(|scalar| (1..=4).map(move |length| Shape::vector(scalar, length)));
    let matrices =
        (2..=4).flat_map(|columns| (2..=4).map(move |rows| Shape::matrix(columns, rows)));
    vectors
        .chain(matrices)
        .find(|shape| shape.to_string() == name)
        .expect("a numeric type")
}
