//! Random integer programs, each made both as GLSL and as Rust closures that say what it must give.

use fastrand::Rng;
use shadewright_ir::{Evaluator, Options};

use crate::{link_fragment, unoptimised};

const PROGRAMS: u64 = 400;
const VARIABLES: usize = 4;
const CELLS: usize = 6;

#[derive(Default)]
struct State {
    variables: [i32; VARIABLES],
    cells: [i32; CELLS],
    /// Of the loops that are running, outermost first.
    counters: Vec<i32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Next,
    Break,
    Continue,
    Return(i32),
}

struct Code<T> {
    text: String,
    run: Box<dyn Fn(&mut State) -> T>,
}

fn code<T>(text: String, run: impl Fn(&mut State) -> T + 'static) -> Code<T> {
    Code {
        text,
        run: Box::new(run),
    }
}

fn cell(index: i32) -> usize {
    index.clamp(0, CELLS as i32 - 1) as usize
}

/// Where the code being made stands.
#[derive(Clone, Copy)]
struct Context {
    depth: u32,
    loops: usize,
    can_break: bool,
}

impl Context {
    fn deeper(self) -> Self {
        Self {
            depth: self.depth.saturating_sub(1),
            ..self
        }
    }
}

struct Generator {
    rng: Rng,
    functions: Vec<String>,
}

impl Generator {
    fn leaf(&mut self, at: Context) -> Code<i32> {
        let (number, variable) = (self.rng.i32(-2..7), self.rng.usize(..VARIABLES));
        match self.rng.u8(..5) {
            0 => code(format!("({number})"), move |_| number),
            1 | 2 if at.loops > 0 => {
                let outward = self.rng.usize(1..=at.loops);
                code(format!("i{}", at.loops - outward), move |s| {
                    s.counters[s.counters.len() - outward]
                })
            }
            _ => code(format!("v[{variable}]"), move |s| s.variables[variable]),
        }
    }

    fn expression(&mut self, at: Context) -> Code<i32> {
        if at.depth == 0 || self.rng.bool() {
            return self.leaf(at);
        }
        let (a, b) = (self.expression(at.deeper()), self.expression(at.deeper()));
        match self.rng.u8(..8) {
            0 => code(format!("cells[{}]", a.text), move |s| {
                let index = (a.run)(s);
                s.cells[cell(index)]
            }),
            1 => {
                let test = self.condition(at.deeper());
                code(
                    format!("({} ? {} : {})", test.text, a.text, b.text),
                    move |s| {
                        if (test.run)(s) {
                            (a.run)(s)
                        } else {
                            (b.run)(s)
                        }
                    },
                )
            }
            2 | 3 => self.call(at.deeper()),
            4 => {
                let divisor = [1, 2, 3, 8][self.rng.usize(..4)];
                code(
                    format!("({} / {divisor} + {} % {divisor})", a.text, b.text),
                    move |s| ((a.run)(s) / divisor).wrapping_add((b.run)(s) % divisor),
                )
            }
            _ => {
                let (symbol, op) = [
                    ('+', i32::wrapping_add as fn(_, _) -> _),
                    ('-', i32::wrapping_sub),
                    ('*', i32::wrapping_mul),
                ][self.rng.usize(..3)];
                code(format!("({} {symbol} {})", a.text, b.text), move |s| {
                    op((a.run)(s), (b.run)(s))
                })
            }
        }
    }

    fn condition(&mut self, at: Context) -> Code<bool> {
        if at.depth == 0 || self.rng.u8(..3) > 0 {
            let (a, b) = (self.expression(at.deeper()), self.leaf(at));
            return code(format!("({} & 7) <= ({} & 7)", a.text, b.text), move |s| {
                (a.run)(s) & 7 <= (b.run)(s) & 7
            });
        }
        let (a, b) = (self.condition(at.deeper()), self.condition(at.deeper()));
        if self.rng.bool() {
            code(format!("({} && !({}))", a.text, b.text), move |s| {
                (a.run)(s) && !(b.run)(s)
            })
        } else {
            code(format!("({} || {})", a.text, b.text), move |s| {
                (a.run)(s) || (b.run)(s)
            })
        }
    }

    /// A call of a new function, which may end without a `return`.
    fn call(&mut self, at: Context) -> Code<i32> {
        let body = self.block(Context {
            loops: 0,
            can_break: false,
            ..at
        });
        let name = format!("f{}", self.functions.len());
        self.functions.push(format!("int {name}() {}\n", body.text));
        code(format!("{name}()"), move |s| match (body.run)(s) {
            Flow::Return(value) => value,
            _ => 0,
        })
    }

    fn block(&mut self, at: Context) -> Code<Flow> {
        let mut statements: Vec<_> = (0..self.rng.u8(1..4)).map(|_| self.statement(at)).collect();
        statements.extend(self.jump(at));
        let text: String = statements
            .iter()
            .map(|statement| format!("{}\n", statement.text))
            .collect();
        code(format!("{{\n{text}}}"), move |s| first_jump(&statements, s))
    }

    fn jump(&mut self, at: Context) -> Option<Code<Flow>> {
        Some(match self.rng.u8(..9) {
            0 | 1 if at.can_break => code("break;".into(), |_| Flow::Break),
            2 if at.loops > 0 => code("continue;".into(), |_| Flow::Continue),
            3 => {
                let value = self.expression(at.deeper());
                code(format!("return {};", value.text), move |s| {
                    Flow::Return((value.run)(s))
                })
            }
            _ => return None,
        })
    }

    fn statement(&mut self, at: Context) -> Code<Flow> {
        match self.rng.u8(..if at.depth == 0 { 4 } else { 10 }) {
            0 => {
                let (index, value) = (self.leaf(at), self.expression(at));
                code(
                    format!("cells[{}] = {};", index.text, value.text),
                    move |s| {
                        let index = cell((index.run)(s));
                        s.cells[index] = (value.run)(s);
                        Flow::Next
                    },
                )
            }
            1..4 => {
                let (variable, value) = (self.rng.usize(..VARIABLES), self.expression(at));
                code(format!("v[{variable}] += {};", value.text), move |s| {
                    let old = s.variables[variable];
                    s.variables[variable] = old.wrapping_add((value.run)(s));
                    Flow::Next
                })
            }
            4..7 => self.branch(at.deeper()),
            7 => self.switch(at.deeper()),
            _ => self.repeat(at.deeper()),
        }
    }

    fn branch(&mut self, at: Context) -> Code<Flow> {
        let (test, then) = (self.condition(at), self.block(at));
        let otherwise = match self.rng.u8(..4) {
            0 => self.block(at),
            1 => self.branch(at),
            _ => code("{}".into(), |_| Flow::Next),
        };
        code(
            format!("if ({}) {} else {}", test.text, then.text, otherwise.text),
            move |s| {
                if (test.run)(s) {
                    (then.run)(s)
                } else {
                    (otherwise.run)(s)
                }
            },
        )
    }

    fn switch(&mut self, at: Context) -> Code<Flow> {
        let selector = self.expression(at);
        let mut labels = vec![Some(0), Some(1), Some(2), None];
        self.rng.shuffle(&mut labels);
        labels.pop();
        let cases: Vec<_> = labels
            .iter()
            .map(|_| {
                self.block(Context {
                    can_break: true,
                    ..at
                })
            })
            .collect();
        let spell =
            |label: &Option<i32>| label.map_or("default".into(), |value| format!("case {value}"));
        let text: String = labels
            .iter()
            .zip(&cases)
            .map(|(label, case)| format!("{}: {}\n", spell(label), case.text))
            .collect();
        code(
            format!("switch ({} & 3) {{\n{text}}}", selector.text),
            move |s| {
                let find = |wanted| labels.iter().position(|&label| label == wanted);
                let first = find(Some((selector.run)(s) & 3)).or(find(None));
                match first_jump(&cases[first.unwrap_or(cases.len())..], s) {
                    Flow::Break => Flow::Next,
                    flow => flow,
                }
            },
        )
    }

    fn repeat(&mut self, at: Context) -> Code<Flow> {
        let (bound, body_first) = (self.leaf(at), self.rng.u8(..4) == 0);
        let body = self.block(Context {
            loops: at.loops + 1,
            can_break: true,
            ..at
        });
        let (i, n) = (format!("i{}", at.loops), format!("n{}", at.loops));
        let start = format!("int {i} = 0, {n} = {} & 3;", bound.text);
        let text = if body_first {
            format!("{{ {start} do {} while (++{i} < {n}); }}", body.text)
        } else {
            format!("for ({start} {i} < {n}; {i}++) {}", body.text)
        };
        code(text, move |s| {
            for counter in 0..((bound.run)(s) & 3).max(body_first.into()) {
                s.counters.push(counter);
                let flow = (body.run)(s);
                s.counters.pop();
                match flow {
                    Flow::Break => break,
                    Flow::Return(_) => return flow,
                    Flow::Next | Flow::Continue => {}
                }
            }
            Flow::Next
        })
    }
}

fn first_jump(statements: &[Code<Flow>], state: &mut State) -> Flow {
    let mut flows = statements.iter().map(|statement| (statement.run)(state));
    flows.find(|&flow| flow != Flow::Next).unwrap_or(Flow::Next)
}

#[test]
fn random_control_flow_does_what_a_model_of_it_does() {
    for seed in 0..PROGRAMS {
        let mut generator = Generator {
            rng: Rng::with_seed(seed),
            functions: Vec::new(),
        };
        let entry = generator.call(Context {
            depth: 4,
            loops: 0,
            can_break: false,
        });
        let sum: String = (0..CELLS)
            .map(|index| format!("sum = sum * 31 + cells[{index}]; "))
            .collect();
        let text = format!(
            "uniform ivec4 start; out vec4 o; ivec4 v = start; int cells[{CELLS}];\n{}\
            void main() {{ int sum = {}; {sum} o = vec4((v + sum) % 1000003); }}",
            generator.functions.concat(),
            entry.text
        );
        let shaders =
            [unoptimised(), Options::default()].map(|options| link_fragment(&text, &options));
        for _ in 0..8 {
            let start = std::array::from_fn(|_| generator.rng.i32(-9..9));
            let mut state = State {
                variables: start,
                ..State::default()
            };
            let result = (entry.run)(&mut state);
            let sum = state
                .cells
                .iter()
                .fold(result, |sum, &cell| sum.wrapping_mul(31).wrapping_add(cell));
            let expected = state
                .variables
                .map(|value| ((value.wrapping_add(sum) % 1_000_003) as f32).to_bits());
            for shader in &shaders {
                let mut evaluator = Evaluator::new(1_000_000);
                let given = evaluator.run(&shader.fragment, &start.map(i32::cast_unsigned));
                assert_eq!(
                    given,
                    Ok(&expected[..]),
                    "seed {seed}, from {start:?}:\n{text}\n{}",
                    shader.fragment
                );
            }
        }
    }
}
