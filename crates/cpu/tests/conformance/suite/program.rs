//! Completes a case into a vertex and a fragment shader, as dEQP does.

use shadewright_glsl::Stage;
use shadewright_glsl::tree::{Scalar, Shape};

use super::library::{Case, Role, Value};

/// One run of the suite.
pub struct Program<'a> {
    pub case: &'a Case,
    pub name: String,
    /// The stage that the harness wrote, whose errors prove nothing.
    pub generated: Option<Stage>,
    pub vertex: String,
    pub fragment: String,
}

pub fn programs(case: &Case) -> Vec<Program<'_>> {
    let writer = Writer::new(case);
    let program = |suffix: &str, generated, vertex, fragment| Program {
        case,
        name: format!("{}{suffix}", case.name),
        generated,
        vertex,
        fragment,
    };
    match &case.both {
        Some(source) => vec![
            program(
                "_vertex",
                Some(Stage::Fragment),
                writer.tested_vertex(source),
                writer.checking_fragment(),
            ),
            program(
                "_fragment",
                Some(Stage::Vertex),
                writer.feeding_vertex(),
                writer.tested_fragment(source),
            ),
        ],
        None => vec![program(
            "",
            None,
            writer.paired_vertex(),
            writer.paired_fragment(),
        )],
    }
}

const SET_POSITION: &str = "gl_Position = dEQP_Position;\n";

/// Writes the text around a case, in its version's words.
struct Writer<'a> {
    case: &'a Case,
    version: &'static str,
    attribute: &'static str,
    vertex_out: &'static str,
    fragment_in: &'static str,
    colour: &'static str,
    colour_declaration: &'static str,
}

impl<'a> Writer<'a> {
    fn new(case: &'a Case) -> Self {
        let pick = |es2, es3| if case.is_es3 { es3 } else { es2 };
        Self {
            case,
            version: pick("#version 100\n", "#version 300 es\n"),
            attribute: pick("attribute", "in"),
            vertex_out: pick("varying", "out"),
            fragment_in: pick("varying", "in"),
            colour: pick("gl_FragColor", "dEQP_FragColor"),
            colour_declaration: pick(
                "",
                "layout(location = 0) out mediump vec4 dEQP_FragColor;\n",
            ),
        }
    }

    /// A line for each value of a role.
    fn each(&self, role: Role, line: impl Fn(&Value) -> Option<String>) -> String {
        self.case
            .values(role)
            .filter_map(line)
            .map(|line| line + "\n")
            .collect()
    }

    /// Declares the floats that carry each value between stages.
    fn carriers(&self, role: Role, qualifier: &str, prefix: &str) -> String {
        self.each(role, |value| {
            Some(format!(
                "{qualifier} {} {};",
                as_float(value),
                carrier(value, prefix)
            ))
        })
    }

    fn position(&self) -> String {
        format!("{} highp vec4 dEQP_Position;\n", self.attribute)
    }

    fn attributes(&self) -> String {
        self.position() + &self.carriers(Role::Input, self.attribute, "a_")
    }

    fn vertex_setup(&self) -> String {
        self.each(Role::Input, |value| {
            (!value.is_float()).then(|| format!("{0} {1} = {0}(a_{1});", value.shape, value.name))
        })
    }

    fn uniforms(&self) -> String {
        self.each(Role::Uniform, |value| {
            (!value.name.contains('.')).then(|| format!("uniform {} {};", value.shape, value.name))
        })
    }

    fn references(&self) -> String {
        self.each(Role::Output, |value| {
            Some(format!("uniform {} ref_{};", value.shape, value.name))
        })
    }

    fn comparisons(&self, through_varying: bool) -> String {
        let mut shapes: Vec<_> = self
            .case
            .values(Role::Output)
            .map(|value| value.shape)
            .collect();
        shapes.sort_by_key(|shape| shape.id().index());
        shapes.dedup();
        shapes
            .into_iter()
            .map(|shape| comparison(shape, through_varying))
            .collect()
    }

    fn results(&self) -> String {
        let outputs = self.each(Role::Output, |value| {
            Some(format!("{} {};", value.shape, value.name))
        });
        [
            self.comparisons(false),
            self.colour_declaration.to_owned(),
            self.references(),
            outputs,
        ]
        .concat()
    }

    fn check(&self, prefix: &str) -> String {
        let lines = self
            .case
            .values(Role::Output)
            .enumerate()
            .map(|(index, value)| {
                let start = if index == 0 {
                    "bool RES ="
                } else {
                    "RES = RES &&"
                };
                let tolerance = if value.is_float() { ", 0.05" } else { "" };
                format!(
                    "{start} isOk({}, ref_{}{tolerance});\n",
                    carrier(value, prefix),
                    value.name
                )
            });
        let lines: String = lines.collect();
        format!(
            "{lines}{} = vec4({}1.0);\n",
            self.colour,
            if lines.is_empty() {
                ""
            } else {
                "RES, RES, RES, "
            }
        )
    }

    fn tested_vertex(&self, source: &str) -> String {
        let globals = self.each(Role::Output, |value| {
            (!value.is_float()).then(|| format!("{} {};", value.shape, value.name))
        });
        let copies = self.each(Role::Output, |value| {
            (!value.is_float()).then(|| format!("v_{0} = {1}({0});", value.name, as_float(value)))
        });
        let declarations =
            self.attributes() + &self.carriers(Role::Output, self.vertex_out, "v_") + &globals;
        fill(
            source,
            &[
                ("DECLARATIONS", &declarations),
                ("SETUP", &self.vertex_setup()),
                ("OUTPUT", &format!("{SET_POSITION}{copies}")),
                ("POSITION_FRAG_COLOR", "gl_Position"),
            ],
        )
    }

    fn checking_fragment(&self) -> String {
        let precision = if self.case.is_es3 { "highp" } else { "mediump" };
        format!(
            "{}precision {precision} float;\nprecision {precision} int;\n{}{}{}{}void main() {{\n{}}}\n",
            self.version,
            self.colour_declaration,
            self.comparisons(true),
            self.carriers(Role::Output, self.fragment_in, "v_"),
            self.references(),
            self.check("v_"),
        )
    }

    fn tested_fragment(&self, source: &str) -> String {
        let setup = self.each(Role::Input, |value| {
            let guard = if value.shape.scalar == Scalar::Int {
                " * 1.0025"
            } else {
                ""
            };
            (!value.is_float())
                .then(|| format!("{0} {1} = {0}(v_{1}{guard});", value.shape, value.name))
        });
        fill(
            source,
            &[
                (
                    "DECLARATIONS",
                    &(self.results() + &self.carriers(Role::Input, self.fragment_in, "v_")),
                ),
                ("SETUP", &setup),
                ("OUTPUT", &self.check("")),
                ("POSITION_FRAG_COLOR", self.colour),
            ],
        )
    }

    fn feeding_vertex(&self) -> String {
        format!(
            "{}precision highp float;\nprecision highp int;\n{}{}{}void main() {{\n{SET_POSITION}{}}}\n",
            self.version,
            self.position(),
            self.each(Role::Input, |value| Some(format!(
                "{} {} a_{};",
                self.attribute,
                as_float(value),
                value.name
            ))),
            self.carriers(Role::Input, self.vertex_out, "v_"),
            self.each(Role::Input, |value| Some(format!(
                "{} = a_{};",
                carrier(value, "v_"),
                value.name
            ))),
        )
    }

    fn paired_vertex(&self) -> String {
        fill(
            &self.case.vertex,
            &[
                (
                    "VERTEX_DECLARATIONS",
                    &(self.attributes() + &self.uniforms()),
                ),
                ("VERTEX_SETUP", &self.vertex_setup()),
                ("VERTEX_OUTPUT", SET_POSITION),
            ],
        )
    }

    fn paired_fragment(&self) -> String {
        fill(
            &self.case.fragment,
            &[
                (
                    "FRAGMENT_DECLARATIONS",
                    &(self.results() + &self.uniforms()),
                ),
                ("FRAGMENT_OUTPUT", &self.check("")),
                ("FRAG_COLOR", self.colour),
            ],
        )
    }
}

fn as_float(value: &Value) -> Shape {
    Shape {
        scalar: Scalar::Float,
        ..value.shape
    }
}

fn carrier(value: &Value, prefix: &str) -> String {
    format!(
        "{}{}",
        if value.is_float() { "" } else { prefix },
        value.name
    )
}

/// The `isOk` for one type, with `a` computed and `b` expected.
fn comparison(shape: Shape, through_varying: bool) -> String {
    let float = Shape {
        scalar: Scalar::Float,
        ..shape
    };
    let at_most = |a: &str, b: &str| {
        if shape.is_scalar() {
            format!("{a} <= {b}")
        } else {
            format!("all(lessThanEqual({a}, {b}))")
        }
    };
    let test = match shape.scalar {
        Scalar::Float if shape.is_matrix() => {
            let column = |index| {
                at_most(
                    &format!("abs(a[{index}] - b[{index}])"),
                    &format!("vec{}(eps)", shape.rows),
                )
            };
            (0..shape.columns)
                .map(column)
                .collect::<Vec<_>>()
                .join(" && ")
        }
        Scalar::Float => at_most("abs(a - b)", "eps * abs(b) + eps"),
        _ if !through_varying => "a == b".to_owned(),
        Scalar::Bool if shape.is_scalar() => "(a > 0.5) == b".to_owned(),
        Scalar::Bool => format!("greaterThan(a, {float}(0.5)) == b"),
        _ if shape.is_scalar() => "float(b) <= a + 0.5 && a + 0.5 <= float(b) + 1.0".to_owned(),
        _ => format!("{shape}(floor(a + 0.5)) == b"),
    };
    let tolerance = if shape == float { ", float eps" } else { "" };
    format!(
        "bool isOk({} a, {shape} b{tolerance}) {{ return {test}; }}\n",
        if through_varying { float } else { shape }
    )
}

fn fill(source: &str, parts: &[(&str, &str)]) -> String {
    let filled = parts.iter().fold(source.to_owned(), |text, (name, part)| {
        text.replace(&format!("${{{name}}}"), part).replace(
            &format!("${{{name}:single-line}}"),
            &part.replace('\n', " "),
        )
    });
    assert!(
        !filled.contains("${"),
        "a name is not defined for this case:\n{filled}"
    );
    filled
}
