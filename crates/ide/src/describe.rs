//! A name's kind, heading and comment, for hovers, completions, signatures and outlines alike.

use shadewright_glsl::syntax::{Define, WordKind};
use shadewright_glsl::tree::{Direction, FunctionId, Storage, TypeId, Variable};
use shadewright_glsl::{Referent, Stage, is_builtin_function, vocabulary};
use shadewright_source::Span;

use crate::Kind;
use crate::glossary::Glossary;
use crate::view::View;

/// The longest declaration or macro that is shown as it was written.
const LONGEST_SHOWN: usize = 160;
const LONGEST_COMMENT: usize = 24;

/// What there is to say of a name.
pub(crate) struct Description {
    pub kind: Kind,
    /// One for each overload.
    pub headings: Vec<String>,
    pub about: String,
}

fn one_line(text: &str) -> String {
    let words = text.split_whitespace().filter(|it| *it != "\\");
    Vec::from_iter(words).join(" ")
}

pub(crate) fn paragraphs(all: &[&str]) -> String {
    Vec::from_iter(all.iter().copied().filter(|it| !it.is_empty())).join("\n\n")
}

/// Somebody's words, so that they make no link, picture or emphasis. Code in backticks stays code.
pub(crate) fn as_markdown(text: &str) -> String {
    let has_spans = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    let (mut escaped, mut is_code) = (String::new(), false);
    for letter in text.chars() {
        is_code ^= has_spans && letter == '`';
        if !is_code && ("\\<[*".contains(letter) || letter == '`' && !has_spans) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

impl View<'_> {
    pub fn kind(self, referent: Referent) -> Kind {
        let variable = match referent {
            Referent::Variable(id) => &self.tree()[id],
            Referent::Function(_) | Referent::BuiltinFunction => return Kind::Function,
            Referent::Struct(_) => return Kind::Struct,
            Referent::Field(..) | Referent::Swizzle(_) => return Kind::Field,
        };
        let is_vertex = self.tree().stage == Stage::Vertex;
        match variable.storage {
            Storage::Parameter(_) => Kind::Parameter,
            _ if variable.is_const => Kind::Constant,
            Storage::Local => Kind::Local,
            Storage::Global => Kind::Global,
            Storage::Uniform => Kind::Uniform,
            Storage::Input if is_vertex => Kind::Attribute,
            Storage::Output if !is_vertex || variable.builtin.is_some() => Kind::Output,
            Storage::Input | Storage::Output => Kind::Varying,
        }
    }

    /// The kind of a word that the user does not declare, if GLSL or the engine has it.
    pub fn built_in_kind(self, name: &str) -> Option<Kind> {
        let entry = self.shader.entry(name);
        Some(match WordKind::of(name) {
            Some(WordKind::Type) => Kind::Type,
            Some(_) => Kind::Keyword,
            None if is_builtin_function(name) => Kind::Function,
            None => match entry? {
                it if it.has("yours") || it.has("usual") => return None,
                it if it.has("type") => Kind::Type,
                it if it.has("keyword") => Kind::Keyword,
                it if it.heading.contains("*(") => Kind::Function,
                it if it.heading.starts_with('#') => Kind::Macro,
                it if it.heading.starts_with("attribute") => Kind::Attribute,
                _ => Kind::Global,
            },
        })
    }

    /// As in `vec4 lights[3]`.
    pub fn typed(self, ty: TypeId, name: &str) -> String {
        let ty = self.tree().types.name(ty);
        let (element, sizes) = ty.split_at(ty.find('[').unwrap_or(ty.len()));
        format!("{element} {name}{sizes}").trim_end().into()
    }

    fn variable_heading(self, referent: Referent, variable: &Variable) -> String {
        let (sources, kind) = (self.sources(), self.kind(referent));
        let spelled = sources.text(variable.declaration).trim_end_matches(';');
        let is_plain = variable.declaration.expansion == 0
            && variable.declaration != variable.span
            && self.own_declaration(referent).is_some()
            && spelled.len() <= LONGEST_SHOWN;
        if is_plain && !matches!(kind, Kind::Local | Kind::Parameter) && is_alone(spelled) {
            return one_line(spelled);
        }
        let qualifier = match (variable.storage, kind) {
            (Storage::Parameter(Direction::Out), _) => "out ",
            (Storage::Parameter(Direction::InOut), _) => "inout ",
            _ if variable.name.starts_with("gl_") => "",
            (_, Kind::Constant) => "const ",
            (_, Kind::Uniform) => "uniform ",
            (_, Kind::Varying) => "varying ",
            (_, Kind::Attribute) => "attribute ",
            (_, Kind::Output) => "out ",
            _ => "",
        };
        format!("{qualifier}{}", self.typed(variable.ty, &variable.name))
    }

    pub fn function_heading(self, id: FunctionId) -> String {
        let function = &self.tree()[id];
        let each = |&id| self.variable_heading(Referent::Variable(id), &self.tree()[id]);
        let parameters = Vec::from_iter(function.parameters.iter().map(each)).join(", ");
        let result = self.tree().types.name(function.result);
        format!("{result} {}({parameters})", function.name)
    }

    pub fn heading(self, referent: Referent) -> String {
        match referent {
            Referent::Variable(id) => self.variable_heading(referent, &self.tree()[id]),
            Referent::Function(id) => self.function_heading(id),
            Referent::Struct(ty) => self.struct_of(ty).map_or(String::new(), |own| {
                let fields = own
                    .fields
                    .iter()
                    .map(|it| self.typed(it.ty, &it.name) + "; ");
                format!("struct {} {{ {}}}", own.name, String::from_iter(fields))
            }),
            Referent::Field(ty, index) => (self.struct_of(ty).map(|it| &it.fields[index]))
                .map_or(String::new(), |it| self.typed(it.ty, &it.name)),
            Referent::Swizzle(ty) => self.tree().types.name(ty),
            Referent::BuiltinFunction => String::new(),
        }
    }

    pub fn describe(self, referent: Referent, name: &str) -> Description {
        let kind = self.kind(referent);
        let Some(declaration) = self.own_declaration(referent) else {
            let mut own = self.describe_built_in(name);
            if kind == Kind::Field {
                (own.headings, own.about) = Default::default();
            }
            if own.headings.is_empty() {
                own.headings.push(self.heading(referent));
            }
            return Description { kind, ..own };
        };
        let is_of_kind = |it: &crate::glossary::Entry| match kind {
            Kind::Function => it.has("entry"),
            Kind::Uniform | Kind::Varying | Kind::Attribute => !it.has("entry"),
            _ => false,
        };
        let meaning = self.shader.entry(name).filter(is_of_kind);
        let meaning = meaning.filter(|_| kind == Kind::Function || !is_builtin_function(name));
        Description {
            kind,
            headings: vec![self.heading(referent)],
            about: paragraphs(&[
                &self.comment(declaration),
                meaning.map_or("", |it| it.about),
            ]),
        }
    }

    /// As far as the glossaries and GLSL's tables know it.
    pub fn describe_built_in(self, name: &str) -> Description {
        let engines = self
            .shader
            .engine_entry(name)
            .filter(|it| !it.heading.is_empty());
        let headings = match (engines, Glossary::glsl().find(name, "")) {
            (Some(entry), _) => entry.headings(name),
            (_, entry) if is_builtin_function(name) => {
                let lists = entry.map_or("", |it| it.heading).split(';');
                let lists =
                    Vec::from_iter(lists.map(|it| Vec::from_iter(it.split(',').map(str::trim))));
                let mut forms = vocabulary::forms(name, self.shader.version());
                if forms.is_empty() {
                    forms = vocabulary::forms(name, None);
                }
                forms.iter().map(|it| spelled(name, it, &lists)).collect()
            }
            (_, entry) => entry.map_or(Vec::new(), |it| it.headings(name)),
        };
        Description {
            kind: self.built_in_kind(name).unwrap_or(Kind::Global),
            headings,
            about: self.shader.about(name),
        }
    }

    pub fn describe_macro(self, define: &Define) -> Description {
        let (sources, name) = (self.sources(), self.sources().text(define.name));
        let is_given = self
            .shader
            .recipe
            .options
            .defines
            .iter()
            .any(|it| it.0 == name);
        if sources.is_hidden(define.name) && !is_given {
            return self.describe_built_in(name);
        }
        let mut heading = one_line(sources.text(define.directive));
        if heading.len() > LONGEST_SHOWN {
            heading.replace_range(heading.floor_char_boundary(LONGEST_SHOWN).., " ...");
        }
        Description {
            kind: Kind::Macro,
            headings: vec![heading],
            about: match sources.is_hidden(define.name) {
                true => "The game or the scene defines this.".into(),
                false => self.comment(define.name),
            },
        }
    }

    /// What the author says on the lines just above a name, and at the end of its own.
    fn comment(self, name: Span) -> String {
        let name = self.sources().outermost(name);
        let (text, all) = (self.sources()[name.file].text(), self.comments(name.file));
        let (start, end) = (name.start as usize, name.end as usize);
        let next = all.partition_point(|it| it.start < start);
        let line_start = |at: usize| text[..at].rfind(['\n', '\r']).map_or(0, |it| it + 1);
        let code_start = self.sources()[name.file].code_range().start;
        let is_first = |at: usize| text[line_start(at).max(code_start)..at].trim().is_empty();
        // A parameter or a second name on a line does not get the first one's comment.
        let own_line = line_start(start).max(code_start);
        let (mut lines, mut edge) = (Vec::new(), own_line);
        let is_leading =
            start - own_line <= LONGEST_SHOWN && !text[own_line..start].contains(['(', '{', ';']);
        for above in all[..next]
            .iter()
            .rev()
            .take(LONGEST_COMMENT)
            .take_while(|_| is_leading)
        {
            let gap = text.get(above.end..edge).unwrap_or("x");
            let ends = gap.matches('\n').count().max(gap.matches('\r').count());
            if !gap.trim().is_empty() || ends > 1 || !is_first(above.start) {
                break;
            }
            lines.insert(0, &text[above.clone()]);
            edge = above.start;
        }
        let is_beside = |it: &&std::ops::Range<usize>| {
            let between = text
                .get(end..it.start)
                .filter(|it| it.len() <= LONGEST_SHOWN);
            is_leading && between.is_some_and(|it| !it.contains(['\n', '\r']))
        };
        lines.extend(all.get(next).filter(is_beside).map(|it| &text[it.clone()]));
        let lines = lines
            .into_iter()
            .flat_map(|it| it.trim_end_matches("*/").lines());
        let bare = lines.map(|it| it.trim().trim_start_matches(['/', '*', '!']).trim());
        let said = bare.filter(|it| it.contains(char::is_alphanumeric));
        Vec::from_iter(said.map(as_markdown)).join("\n")
    }
}

/// Whether a declaration has only one name.
fn is_alone(declaration: &str) -> bool {
    let (mut depth, mut is_in_hints) = (0, false);
    declaration.chars().all(|letter| {
        depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
        is_in_hints |= letter == ':';
        depth > 0 || letter != ',' || is_in_hints
    })
}

/// `lists` are the names of the parameters, for each number of them.
fn spelled(name: &str, form: &vocabulary::Form, lists: &[Vec<&str>]) -> String {
    let names = lists.iter().find(|it| it.len() == form.parameters.len());
    let each = form.parameters.iter().enumerate().map(|(at, (ty, own))| {
        let listed = names.filter(|_| own.is_empty()).map(|it| it[at]);
        format!("{ty} {}", listed.unwrap_or(own))
    });
    format!(
        "{} {name}({})",
        form.result,
        Vec::from_iter(each).join(", ")
    )
}
