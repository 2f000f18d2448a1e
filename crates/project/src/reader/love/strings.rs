//! Following strings through a Lua file's variables, in the order of its text.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::rc::Rc;

use full_moon::ast::{
    Assignment, BinOp, Block, Call, Expression, Field, FunctionArgs, FunctionBody, FunctionCall,
    GenericFor, Index, LocalAssignment, NumericFor, Parameter, Prefix, Suffix, TableConstructor,
    Var,
};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;

use super::stage_of;
use super::tokens::{name, string};
use crate::Kind;
use crate::reader::host::Host;
use crate::reader::text::Text;

/// A place where one or two texts with entry points are put to use.
pub(super) struct Use {
    pub texts: Vec<Text>,
    pub bytes: Range<usize>,
    /// The variable or field that it is assigned to.
    pub name: Option<String>,
}

/// What a variable or an expression holds.
#[derive(Clone, Default)]
enum Value {
    Text(Text),
    /// The shaders in it, which become one text only if it is concatenated, and its named fields.
    Table(Text, Rc<HashMap<String, Value>>),
    #[default]
    Unknown,
}

impl Value {
    fn text(self) -> Text {
        match self {
            Self::Text(text) => text,
            _ => Text::unknown(),
        }
    }

    /// A file's text, of which only the file's name is known.
    fn file_name(self) -> Self {
        Self::Text(self.text().join(Text::unknown()))
    }

    /// The shaders that are in it, as parts of something unknown.
    fn shaders(self) -> Text {
        match self {
            Self::Text(text) | Self::Table(text, _) if text.entry_points().next().is_some() => {
                text.join(Text::unknown())
            }
            _ => Text::unknown(),
        }
    }
}

pub(super) struct Strings<'a> {
    host: &'a Host,
    /// The globals, then each open block's locals. A field such as `a.b` is kept beside its `a`.
    scopes: Vec<HashMap<String, Value>>,
    /// What each node that has been left gives, by its address, until its parent takes it.
    values: HashMap<usize, Value>,
    /// The variables and fields that are being assigned to.
    names: Vec<String>,
    /// Each call of `newShader`, and each pair of stages that is written side by side.
    pub made: Vec<Use>,
    /// The last text that each string with an entry point went into, by that string's offset.
    pub last_forms: BTreeMap<usize, Rc<Use>>,
    /// Where each call of `newShader` is that is given no text or file name that can be told.
    pub unknown: Vec<usize>,
    /// Each file name that `newShader` is given whole, and where.
    pub paths: Vec<(usize, String)>,
    /// Whether the file formats, substitutes in or concatenates any text.
    pub fills_in: bool,
}

fn address<T>(node: &T) -> usize {
    std::ptr::from_ref(node).addr()
}

fn bytes(node: &impl Node) -> Range<usize> {
    node.range()
        .map_or(0..0, |(start, end)| start.bytes()..end.bytes())
}

/// `a.b.c`, if that is all that a variable is.
fn path<'a>(prefix: &Prefix, suffixes: impl Iterator<Item = &'a Suffix>) -> Option<String> {
    let Prefix::Name(first) = prefix else {
        return None;
    };
    let mut path = name(first);
    for suffix in suffixes {
        let Suffix::Index(Index::Dot { name: field, .. }) = suffix else {
            return None;
        };
        path = format!("{path}.{}", name(field));
    }
    Some(path)
}

fn variable_path(variable: &Var) -> Option<String> {
    match variable {
        Var::Name(token) => Some(name(token)),
        Var::Expression(indexed) => path(indexed.prefix(), indexed.suffixes()),
        _ => None,
    }
}

impl<'a> Strings<'a> {
    pub fn new(host: &'a Host) -> Self {
        Self {
            host,
            scopes: vec![HashMap::new()],
            values: HashMap::new(),
            names: Vec::new(),
            made: Vec::new(),
            last_forms: BTreeMap::new(),
            unknown: Vec::new(),
            paths: Vec::new(),
            fills_in: false,
        }
    }

    fn take(&mut self, expression: &Expression) -> Value {
        self.values.remove(&address(expression)).unwrap_or_default()
    }

    fn scope_of(&self, path: &str) -> usize {
        let root = path.split('.').next().unwrap_or(path);
        let has_root = |scope: &HashMap<_, _>| scope.contains_key(root);
        self.scopes.iter().rposition(has_root).unwrap_or(0)
    }

    fn get(&self, path: Option<String>) -> Value {
        let path = path.unwrap_or_default();
        let (scope, mut names) = (&self.scopes[self.scope_of(&path)], path.split('.'));
        let root = names.next().and_then(|root| scope.get(root));
        let field = names.fold(root, |table, name| match table? {
            Value::Table(_, fields) => fields.get(name),
            _ => None,
        });
        scope.get(&path).or(field).cloned().unwrap_or_default()
    }

    fn assign(&mut self, path: String, value: Value) {
        let (scope, innermost) = (self.scope_of(&path), self.scopes.len() - 1);
        // The main block and the globals run as one. In a block below, a text that grows may do so
        // any number of times.
        let may_repeat = scope.max(1) < innermost;
        let value = match (self.scopes[scope].get(&path), value) {
            (Some(Value::Text(old)), Value::Text(new)) if may_repeat && new.extends(old) => {
                self.formed(new.join(Text::unknown()))
            }
            (_, value) => value,
        };
        self.scopes[scope].insert(path, value);
    }

    fn open_scope<'t>(&mut self, variables: impl IntoIterator<Item = &'t TokenReference>) {
        let unknown = |token| (name(token), Value::Unknown);
        self.scopes
            .push(variables.into_iter().map(unknown).collect());
    }

    fn used(&self, texts: Vec<Text>, bytes: Range<usize>) -> Use {
        let first = texts.iter().flat_map(Text::entry_points).next();
        let earlier = first.and_then(|it| self.last_forms.get(&it.start())?.name.clone());
        let own = self.names.last().filter(|it| !it.is_empty());
        let name = own.cloned().or(earlier);
        Use { texts, bytes, name }
    }

    /// Notes a new text as the last form of the shaders in it.
    fn formed(&mut self, text: Text) -> Value {
        let starts = Vec::from_iter(text.entry_points().map(|it| it.start()));
        if let Some(&first) = starts.first() {
            let used = Rc::new(self.used(vec![text.clone()], first..first));
            self.last_forms
                .extend(starts.into_iter().map(|start| (start, used.clone())));
        }
        Value::Text(text)
    }

    fn literal(&mut self, token: &TokenReference) -> Value {
        string(self.host, token).map_or(Value::Unknown, |text| self.formed(text))
    }

    /// Takes a vertex stage and a pixel stage that stand side by side as one shader.
    fn pair_up(&mut self, values: &[Value], node: &impl Node) {
        let stage = |value: &Value| match value {
            Value::Text(text) if text.entry_points().next().is_some() => stage_of(text),
            _ => (false, false),
        };
        let stages: Vec<_> = values.iter().map(stage).collect();
        let mut at = 0;
        while at + 1 < values.len() {
            let ((vertex, pixel), next) = (stages[at], stages[at + 1]);
            if vertex != pixel && next == (pixel, vertex) {
                let texts = [at, at + 1].map(|at| values[at].clone().text()).into();
                self.made.push(self.used(texts, bytes(node)));
                at += 1;
            }
            at += 1;
        }
    }

    fn table(&mut self, table: &TableConstructor) -> Value {
        let (mut items, mut fields) = (Vec::new(), HashMap::new());
        for field in table.fields() {
            match field {
                Field::NameKey { key, value, .. } => _ = fields.insert(name(key), self.take(value)),
                Field::NoKey(value) => items.push(self.take(value)),
                _ => {}
            }
        }
        self.pair_up(&items, table);
        let shaders = items.into_iter().map(Value::shaders);
        Value::Table(shaders.fold(Text::unknown(), Text::join), Rc::new(fields))
    }

    fn arguments(&mut self, arguments: &FunctionArgs) -> Vec<Value> {
        match arguments {
            FunctionArgs::Parentheses { arguments, .. } => arguments
                .iter()
                .map(|argument| self.take(argument))
                .collect(),
            FunctionArgs::String(token) => vec![self.literal(token)],
            FunctionArgs::TableConstructor(table) => vec![self.table(table)],
            _ => Vec::new(),
        }
    }

    fn call(&mut self, function: &str, arguments: Vec<Value>, node: &FunctionCall) -> Value {
        match function {
            "newShader" if !arguments.is_empty() => {
                let mut texts = Vec::from_iter(arguments.into_iter().map(Value::text));
                let mut pieces = texts.iter().flat_map(|text| &text.pieces);
                // The search finds a shader's file without being led to it.
                let names_file =
                    pieces.any(|it| Kind::of(format!("_{}", it.text).as_ref()).is_shader());
                let whole = texts.iter().filter_map(Text::plain);
                let paths = whole.filter(|it| !it.contains(['\n', '\r', ';', '(']));
                let before = self.paths.len();
                (self.paths).extend(paths.map(|path| (bytes(node).start, path.to_string())));
                let names_file = names_file || self.paths.len() > before;
                texts.retain(|text| text.entry_points().next().is_some());
                texts.truncate(2);
                match texts.is_empty() {
                    false => self.made.push(self.used(texts, bytes(node))),
                    true => self
                        .unknown
                        .extend((!names_file).then(|| bytes(node).start)),
                }
            }

            "read" => return arguments.into_iter().next().unwrap_or_default().file_name(),
            "format" | "gsub" | "concat" => {
                self.fills_in = true;
                let shaders = arguments.into_iter().map(Value::shaders);
                return self.formed(shaders.fold(Text::unknown(), Text::join));
            }
            _ => self.pair_up(&arguments, node),
        }
        Value::Unknown
    }
}

impl Visitor for Strings<'_> {
    fn visit_block(&mut self, _: &Block) {
        self.open_scope([]);
    }

    fn visit_block_end(&mut self, _: &Block) {
        self.scopes.pop();
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        // A function's own statements are not what the variable around it is named for.
        self.names.push(String::new());
        let named = (body.parameters().iter()).filter_map(|parameter| match parameter {
            Parameter::Name(token) => Some(token),
            _ => None,
        });
        self.open_scope(named);
    }

    fn visit_function_body_end(&mut self, _: &FunctionBody) {
        self.names.pop();
        self.scopes.pop();
    }

    fn visit_numeric_for(&mut self, node: &NumericFor) {
        self.open_scope([node.index_variable()]);
    }

    fn visit_numeric_for_end(&mut self, _: &NumericFor) {
        self.scopes.pop();
    }

    fn visit_generic_for(&mut self, node: &GenericFor) {
        self.open_scope(node.names());
    }

    fn visit_generic_for_end(&mut self, _: &GenericFor) {
        self.scopes.pop();
    }

    fn visit_local_assignment(&mut self, node: &LocalAssignment) {
        self.names
            .push(node.names().iter().next().map(name).unwrap_or_default());
    }

    fn visit_local_assignment_end(&mut self, node: &LocalAssignment) {
        let (mut expressions, innermost) = (node.expressions().iter(), self.scopes.len() - 1);
        for token in node.names() {
            let value = expressions.next().map(|it| self.take(it));
            self.scopes[innermost].insert(name(token), value.unwrap_or_default());
        }
        self.names.pop();
    }

    fn visit_assignment(&mut self, node: &Assignment) {
        let path = node.variables().iter().next().and_then(variable_path);
        let last = path.as_deref().and_then(|path| path.rsplit('.').next());
        self.names.push(last.unwrap_or_default().into());
    }

    fn visit_assignment_end(&mut self, node: &Assignment) {
        let mut expressions = node.expressions().iter();
        for variable in node.variables() {
            let value = expressions.next().map(|it| self.take(it));
            if let Some(path) = variable_path(variable) {
                self.assign(path, value.unwrap_or_default());
            }
        }
        self.names.pop();
    }

    fn visit_field(&mut self, field: &Field) {
        self.names.push(match field {
            Field::NameKey { key, .. } => name(key),
            _ => self.names.last().cloned().unwrap_or_default(),
        });
    }

    fn visit_field_end(&mut self, _: &Field) {
        self.names.pop();
    }

    fn visit_function_call_end(&mut self, node: &FunctionCall) {
        let (mut path, mut value) = match node.prefix() {
            Prefix::Name(token) => (Some(name(token)), Value::Unknown),
            Prefix::Expression(inner) => (None, self.take(inner)),
            _ => return,
        };
        let mut function = path.clone().unwrap_or_default();
        for suffix in node.suffixes() {
            let (method, arguments) = match suffix {
                Suffix::Call(Call::AnonymousCall(arguments)) => (None, arguments),
                Suffix::Call(Call::MethodCall(call)) => (Some(name(call.name())), call.args()),
                Suffix::Index(Index::Dot { name: field, .. }) => {
                    function = name(field);
                    path = path.map(|path| format!("{path}.{function}"));
                    continue;
                }
                _ => {
                    (path, value) = (None, Value::Unknown);
                    continue;
                }
            };
            let mut arguments = self.arguments(arguments);
            if let Some(method) = method {
                arguments.insert(0, path.map_or(value, |path| self.get(Some(path))));
                function = method;
            }
            value = self.call(&std::mem::take(&mut function), arguments, node);
            path = None;
        }
        self.values.insert(address(node), value);
    }

    fn visit_expression_end(&mut self, expression: &Expression) {
        let value = match expression {
            Expression::String(token) => self.literal(token),
            Expression::Number(token) if name(token).parse::<u32>().is_ok() => {
                Value::Text(Text::computed(name(token)))
            }
            Expression::Parentheses { expression, .. } => self.take(expression),
            Expression::BinaryOperator {
                lhs,
                binop: BinOp::TwoDots(_),
                rhs,
            } => {
                let joined = self.take(lhs).text().join(self.take(rhs).text());
                self.formed(joined)
            }
            Expression::Var(variable) => self.get(variable_path(variable)),
            Expression::TableConstructor(table) => self.table(table),
            Expression::FunctionCall(call) => {
                self.values.remove(&address(call)).unwrap_or_default()
            }
            _ => return,
        };
        self.values.insert(address(expression), value);
    }
}
