//! Scripts' imports and exports, and the scripts of a page.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use oxc_ast::AstKind;
use oxc_ast::ast::Statement;
use oxc_semantic::AstNode;
use shadewright_source::{Error, tidy};

use super::super::module::Module;
use super::super::value::{At, Id, Value};
use super::{Phase, Scope, Walker};
use crate::Kind;
use crate::reader::host::Host;
use crate::reader::text::Text;
use crate::reader::{self, shader_file};

/// What looking for a file counts for.
const IMPORT_COST: usize = 256;

/// What is known without reading it, even where a project has its own copy of the library.
const KNOWN: &str = "ShaderMaterial RawShaderMaterial shaderMaterial Effect GPUComputationRenderer \
    Vector2 Vector3 Vector4 Color Matrix3 Matrix4 Mesh UniformsUtils ShaderChunk OrbitControls \
    GLTFLoader DRACOLoader";

impl<'a> Walker<'a> {
    /// Takes in a parsed script, and gives its index.
    pub fn add_module(&mut self, module: Rc<Module<'a>>) -> usize {
        let index = self.modules.len();
        self.loaded.insert(tidy(module.host.path()), Ok(index));
        self.modules.push((module, self.scopes.len()));
        let (exports, holder) = (self.make(""), self.make(""));
        self.put(holder, "exports", Value::Object(exports));
        self.put(
            self.window,
            &format!("@module {index}"),
            Value::Object(holder),
        );
        self.scopes.push(Scope {
            module: index,
            parent: None,
            variables: HashMap::new(),
            this: Value::Unknown,
            home: None,
        });
        index
    }

    /// CommonJS's `module`.
    pub fn module_object(&self) -> Id {
        let name = format!("@module {}", self.scopes[self.scope].module);
        self.own(self.window, &name).id().unwrap_or(self.window)
    }

    /// Follows a script's statements, after those of the scripts that it names if it is a page.
    pub fn follow(&mut self, index: usize) {
        let (module, scope) = self.modules[index].clone();
        let (branch, doubt) = (self.branch.take(), self.doubt);
        let phase = std::mem::replace(&mut self.phase, Phase::Start);
        self.within(scope, |this| {
            this.at = At {
                module: index,
                offset: 0,
            };
            for name in module.page.iter().flat_map(|it| &it.sources) {
                let path = this
                    .package
                    .script_of_page(this.files, module.host.path(), name);
                path.into_iter().for_each(|it| _ = this.load(&it));
            }
            this.statements(&module.semantic.nodes().program().body);
        });
        (self.branch, self.doubt, self.phase) = (branch, doubt, phase);
    }

    pub fn load(&mut self, path: &Path) -> Option<usize> {
        if let Some(known) = self.loaded.get(&tidy(path)).cloned() {
            return self.noting(known);
        }
        let parsed = match self
            .at_hand
            .take_if(|it| tidy(it.host.path()) == tidy(path))
        {
            Some(module) => Ok(module),
            None => reader::read(self.files, path).and_then(|file| {
                self.spend(file.text().len() / 16);
                self.read.push(file.clone());
                Module::parse(self.allocator, Host::new(file)).map(Rc::new)
            }),
        };
        let parsed =
            parsed.inspect_err(|error| _ = self.loaded.insert(tidy(path), Err(error.clone())));
        let module = self.noting(parsed)?;
        let index = self.add_module(module);
        if !self.is_skimming {
            self.descend(|this| this.follow(index));
        }
        Some(index)
    }

    pub fn import(&mut self, name: &str) -> Value {
        self.spend(IMPORT_COST);
        match self
            .package
            .resolve(self.files, self.module().host.path(), name)
        {
            Some(path) if Kind::of(&path) == Kind::Script => Value::Exports(path.into()),
            Some(path) if Kind::of(&path) == Kind::Json => self.json(&path),
            Some(path) => Value::File(path.into()),
            None => Value::library(name.rsplit('/').next().unwrap_or(name)),
        }
    }

    /// As `require` and `import()` do.
    pub fn import_now(&mut self, name: &str) -> Value {
        let value = self.import(name);
        let Value::Exports(path) = &value else {
            return value;
        };
        let Some(index) = self.load(path) else {
            return Value::Unknown;
        };
        self.common_exports(index).unwrap_or(value)
    }

    /// What a script has put in `module.exports`, if it has no `export` statements.
    fn common_exports(&mut self, index: usize) -> Option<Value> {
        let (module, scope) = self.modules[index].clone();
        let is_common = !module
            .semantic
            .nodes()
            .program()
            .body
            .iter()
            .any(Statement::is_module_declaration);
        is_common.then(|| self.within(scope, |this| this.own(this.module_object(), "exports")))
    }

    pub(super) fn import_if_wanted(&mut self, name: &str, is_bare: bool) {
        if (is_bare || !self.wanted.is_empty())
            && let Some(path) = self
                .package
                .resolve(self.files, self.module().host.path(), name)
            && Kind::of(&path) == Kind::Script
            && (is_bare || self.wanted.contains(&path))
        {
            self.load(&path);
        }
    }

    /// What one name of an `import` statement stands for.
    pub(super) fn imported(&mut self, node: &AstNode<'a>) -> Value {
        let parent = self.module().semantic.nodes().parent_kind(node.id());
        let Some(import) = parent.as_import_declaration() else {
            return Value::Unknown;
        };
        let exports = self.import(&import.source.value);
        match (node.kind(), &exports) {
            (AstKind::ImportSpecifier(own), _) => self.named_export(&exports, &own.imported.name()),
            (AstKind::ImportDefaultSpecifier(_), Value::Exports(path)) => {
                self.export(path, "default")
            }
            _ => exports,
        }
    }

    fn named_export(&mut self, exports: &Value, name: &str) -> Value {
        match exports {
            Value::Exports(path)
                if KNOWN.split_whitespace().any(|it| it == name)
                    && path.file_stem().is_some_and(|stem| stem == name) =>
            {
                Value::library(name)
            }
            _ => self.get(exports, name),
        }
    }

    pub fn export(&mut self, path: &Path, name: &str) -> Value {
        let export = (path.into(), name.into());
        if self.following.contains(&export) {
            return Value::Unknown;
        }
        let Some(index) = self.load(path) else {
            return Value::Unknown;
        };
        if let Some(all) = self.common_exports(index) {
            return if name == "default" {
                all
            } else {
                self.get(&all, name)
            };
        }
        self.following.push(export);
        let (module, scope) = self.modules[index].clone();
        let value = self.within(scope, |this| {
            let body = &module.semantic.nodes().program().body;
            let own = module.semantic.scoping().get_root_binding(name);
            // A name of its own is found without reading what it passes on.
            let passes_on = |it: &&Statement<'_>| {
                own.is_none() || !matches!(it, Statement::ExportAllDeclaration(_))
            };
            let mut found = body
                .iter()
                .filter(passes_on)
                .map(|it| this.descend(|this| this.exported_by(it, name)));
            let known = found.find(|value| !value.is_unknown());
            known
                .or_else(|| Some(this.declared(own?)))
                .unwrap_or_default()
        });
        self.following.pop();
        value
    }

    fn exported_by(&mut self, statement: &'a Statement<'a>, name: &str) -> Value {
        match statement {
            Statement::ExportDefaultDeclaration(export) if name == "default" => {
                self.default_export(&export.declaration)
            }
            Statement::ExportNamedDeclaration(export) => {
                let own = export
                    .specifiers
                    .iter()
                    .find(|it| it.exported.name() == name);
                let Some(local) = own.map(|it| it.local.name()) else {
                    return Value::Unknown;
                };
                let Some(source) = &export.source else {
                    let symbol = self.module().semantic.scoping().get_root_binding(&local);
                    return symbol.map_or(Value::Unknown, |it| self.declared(it));
                };
                let exports = self.import(&source.value);
                self.named_export(&exports, &local)
            }
            Statement::ExportAllDeclaration(export) => match &export.exported {
                Some(all) if all.name() == name => self.import(&export.source.value),
                None if name != "default" => {
                    let exports = self.import(&export.source.value);
                    self.named_export(&exports, name)
                }
                _ => Value::Unknown,
            },
            _ => Value::Unknown,
        }
    }

    /// A name that its script does not declare: that of another script of the page, or the browser's.
    pub fn global(&mut self, name: &str) -> Value {
        match name {
            "undefined" => return Value::Undefined,
            "window" | "globalThis" | "self" => return Value::Object(self.window),
            "module" => return Value::Object(self.module_object()),
            "exports" => return self.own(self.module_object(), name),
            _ => {}
        }
        if let Some(value) = self.find(self.window, name) {
            return value;
        }
        self.spend(self.modules.len() / 4);
        let mut scripts = self.modules.iter().filter(|it| it.0.shares_names);
        let declared =
            scripts.find_map(|it| Some((it.0.semantic.scoping().get_root_binding(name)?, it.1)));
        match declared.filter(|_| name != "THREE") {
            Some((symbol, scope)) => self.within(scope, |this| this.declared(symbol)),
            None => self.library_member("window", name),
        }
    }

    fn json(&mut self, path: &Path) -> Value {
        let text = self.file_text(path).plain().unwrap_or_default();
        serde_json::from_str(&text).map_or(Value::Unknown, |it| self.of_json(&it))
    }

    fn of_json(&mut self, json: &serde_json::Value) -> Value {
        use serde_json::Value as Json;
        self.descend(|this| match json {
            Json::Null => Value::Null,
            Json::Bool(on) => Value::Switch(*on),
            Json::Number(number) => number.as_f64().map_or(Value::Unknown, Value::from),
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => {
                let items = items.iter().map(|it| this.of_json(it)).collect();
                this.list(items)
            }
            Json::Object(fields) => {
                let fields = Vec::from_iter(fields.iter().map(|it| (&**it.0, this.of_json(it.1))));
                this.make_with("", &fields)
            }
        })
    }

    pub fn file_text(&mut self, path: &Path) -> Text {
        let known = self
            .read
            .iter()
            .find(|it| Path::new(it.name()) == path)
            .cloned();
        let is_new = known.is_none();
        let read = known.map_or_else(|| shader_file::text(self.files, path), Ok);
        let Some(file) = self.noting(read) else {
            return Text::unknown();
        };
        let length = file.text().len();
        self.spend(length / 64);
        self.read.extend(is_new.then(|| file.clone()));
        Text::spelled(&Host::new(file), 0..length, None)
    }

    pub fn noting<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        result
            .map_err(|error| _ = self.cause.get_or_insert(error))
            .ok()
    }
}
