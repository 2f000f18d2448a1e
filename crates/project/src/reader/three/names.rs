//! What a script's names stand for: through its scopes, and its imports.

use std::path::Path;
use std::rc::Rc;

use oxc_ast::AstKind;
use oxc_ast::ast::{
    BindingPattern, BindingPatternKind, Expression, IdentifierReference, Statement,
};
use oxc_semantic::SymbolId;
use shadewright_source::Error;

use super::evaluate::Evaluator;
use super::module::{Module, last_name};
use super::tokens::nesting;
use super::value::Value;
use crate::Kind;
use crate::reader::host::Host;
use crate::reader::text::Text;
use crate::reader::{self, shader_file};

/// What looking for a file counts for.
const IMPORT_COST: usize = 4096;

impl<'a> Module<'a> {
    fn symbol(&self, identifier: &IdentifierReference<'_>) -> Option<SymbolId> {
        self.semantic
            .scoping()
            .get_reference(identifier.reference_id.get()?)
            .symbol_id()
    }

    /// What a function or class is called where it comes from, however it is imported.
    pub fn own_name(&self, callee: &Expression<'a>) -> &'a str {
        let symbol = callee
            .get_identifier_reference()
            .and_then(|it| self.symbol(it));
        match symbol.map(|symbol| self.semantic.symbol_declaration(symbol).kind()) {
            Some(AstKind::ImportSpecifier(import)) => import.imported.name().as_str(),
            _ => last_name(callee),
        }
    }
}

impl<'a> Evaluator<'a> {
    pub fn variable(
        &mut self,
        module: &Rc<Module<'a>>,
        name: &IdentifierReference<'_>,
    ) -> Option<Value<'a>> {
        self.declared(module, module.symbol(name)?)
    }

    fn declared(&mut self, module: &Rc<Module<'a>>, symbol: SymbolId) -> Option<Value<'a>> {
        let (semantic, node) = (&module.semantic, module.semantic.symbol_declaration(symbol));
        if let AstKind::VariableDeclarator(declarator) = node.kind() {
            let whole = self.evaluate(module, declarator.init.as_ref()?);
            let is_changed = semantic.scoping().symbol_is_mutated(symbol);
            // A number's first value is worth drawing with. A text's may be no shader yet.
            return Some(match self.bound(&declarator.id, symbol, whole)? {
                text @ (Value::Text(_) | Value::File(_)) if is_changed => {
                    Value::Text(self.text(text).join(Text::unknown()))
                }
                value => value,
            });
        }
        let import = semantic
            .nodes()
            .parent_kind(node.id())
            .as_import_declaration()?;
        let exports = self.import(module, &import.source.value)?;
        match node.kind() {
            AstKind::ImportSpecifier(own) => self.part(exports, &own.imported.name()),
            AstKind::ImportDefaultSpecifier(_) => self.part(exports, "default"),
            _ => Some(exports),
        }
    }

    /// The part of a value that a pattern such as `{ a: { b } }` gives to one of its names.
    fn bound(
        &mut self,
        pattern: &BindingPattern<'_>,
        symbol: SymbolId,
        whole: Value<'a>,
    ) -> Option<Value<'a>> {
        let BindingPatternKind::ObjectPattern(object) = &pattern.kind else {
            return pattern.kind.is_binding_identifier().then_some(whole);
        };
        let property = object.properties.iter().find(|property| {
            let names = property.value.get_binding_identifiers();
            names
                .iter()
                .any(|name| name.symbol_id.get() == Some(symbol))
        })?;
        let part = self.part(whole, &property.key.static_name()?)?;
        self.bound(&property.value, symbol, part)
    }

    pub fn import(&mut self, module: &Module<'a>, name: &str) -> Option<Value<'a>> {
        self.spend(IMPORT_COST);
        let path = module.resolve(self.files, name)?;
        Some(match Kind::of(&path) {
            Kind::Script => Value::Exports(path),
            _ => Value::File(path),
        })
    }

    pub fn export(&mut self, path: &Path, name: &str) -> Value<'a> {
        let export = (path.into(), name.into());
        if self.following.contains(&export) {
            return Value::Unknown;
        }
        self.following.push(export);
        let value = self.descend(|this| {
            let module = this.module(path)?;
            let body = &module.semantic.nodes().program().body;
            let mut found = body
                .iter()
                .filter_map(|it| this.exported_by(&module, it, name));
            let known = found.find(|value| !matches!(value, Value::Unknown));
            known.or_else(|| {
                this.declared(&module, module.semantic.scoping().get_root_binding(name)?)
            })
        });
        self.following.pop();
        value
    }

    fn exported_by(
        &mut self,
        module: &Rc<Module<'a>>,
        statement: &'a Statement<'a>,
        name: &str,
    ) -> Option<Value<'a>> {
        match statement {
            Statement::ExportDefaultDeclaration(export) if name == "default" => {
                Some(self.evaluate(module, export.declaration.as_expression()?))
            }
            Statement::ExportNamedDeclaration(export) => {
                let own = export
                    .specifiers
                    .iter()
                    .find(|it| it.exported.name() == name)?;
                let local = own.local.name();
                let Some(source) = &export.source else {
                    return self
                        .declared(module, module.semantic.scoping().get_root_binding(&local)?);
                };
                let exports = self.import(module, &source.value)?;
                self.part(exports, &local)
            }
            Statement::ExportAllDeclaration(export)
                if export.exported.is_none() && name != "default" =>
            {
                let exports = self.import(module, &export.source.value)?;
                self.part(exports, name)
            }
            _ => None,
        }
    }

    fn module(&mut self, path: &Path) -> Option<Rc<Module<'a>>> {
        let parsed = self.modules.entry(path.into()).or_insert_with(|| {
            let file = reader::read(self.files, path)?;
            self.read.push(file.clone());
            let host = Host::new(file);
            nesting(&host)?.with_stack(|| Module::parse(self.allocator, host).map(Rc::new))
        });
        let parsed = parsed.clone();
        self.noting(parsed)
    }

    pub fn file_text(&mut self, path: &Path) -> Text {
        let read = shader_file::text(self.files, path);
        let Some(file) = self.noting(read) else {
            return Text::unknown();
        };
        self.spend(file.text().len());
        if self.read.iter().all(|known| known.name() != file.name()) {
            self.read.push(file.clone());
        }
        let length = file.text().len();
        Text::spelled(&Host::new(file), 0..length, None)
    }

    fn noting<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        result
            .map_err(|error| _ = self.cause.get_or_insert(error))
            .ok()
    }
}
