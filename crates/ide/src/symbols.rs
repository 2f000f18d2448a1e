//! A file's outline.

use shadewright_glsl::Referent;
use shadewright_source::Span;

use crate::view::{View, referent_of};
use crate::{Document, Kind, Symbol};

impl Document<'_> {
    /// The functions, structs, globals and macros that it declares, in order.
    pub fn symbols(&self) -> Vec<Symbol> {
        let mut all = Vec::new();
        for view in self.views() {
            let globals = view
                .analysis()
                .scopes
                .declarations
                .iter()
                .filter(|it| it.is_global());
            let referents = globals.filter_map(|it| referent_of(it.meaning));
            all.extend(referents.filter_map(|it| self.symbol(view, it)));
            for define in view
                .tree()
                .defines
                .iter()
                .filter(|it| it.name.file == view.file)
            {
                let (name, detail) = (
                    view.sources().text(define.name),
                    view.describe_macro(define).headings,
                );
                all.extend(self.entry(
                    view,
                    name,
                    Kind::Macro,
                    detail.concat(),
                    [define.name, define.directive],
                ));
            }
        }
        all.sort_by(|a, b| (a.name_range.start, &a.name).cmp(&(b.name_range.start, &b.name)));
        all.dedup_by(|a, b| (&a.name_range, &a.name) == (&b.name_range, &b.name));
        all
    }

    fn symbol(&self, view: View<'_>, referent: Referent) -> Option<Symbol> {
        let (tree, (name, span)) = (view.tree(), view.declared(referent)?);
        let span = span.filter(|&it| view.sources().outermost(it).file == view.file)?;
        let mut children = Vec::new();
        let whole = match referent {
            Referent::Variable(id) => tree[id].declaration,
            Referent::Function(id) => tree[id].body.map_or(span, |it| tree[it].span),
            Referent::Struct(ty) => {
                let fields = &view.struct_of(ty)?.fields;
                children.extend(
                    (0..fields.len()).filter_map(|at| self.symbol(view, Referent::Field(ty, at))),
                );
                fields.last().map_or(span, |it| it.span)
            }
            _ => span,
        };
        let own = self.entry(
            view,
            name,
            view.kind(referent),
            view.heading(referent),
            [span, whole],
        )?;
        children.retain(|it| own.range.start <= it.range.start && it.range.end <= own.range.end);
        Some(Symbol { children, ..own })
    }

    /// The spans are the name's, and one that the entry reaches over.
    fn entry(
        &self,
        view: View<'_>,
        name: &str,
        kind: Kind,
        detail: String,
        spans: [Span; 2],
    ) -> Option<Symbol> {
        let [name_range, rest] = spans.map(|span| {
            let span = Some(view.sources().outermost(span)).filter(|it| it.file == view.file);
            self.range(view, span?.range())
        });
        let name_range = name_range.filter(|_| !name.is_empty())?;
        let rest = rest.unwrap_or(name_range.clone());
        Some(Symbol {
            name: name.into(),
            kind,
            detail,
            range: name_range.start.min(rest.start)..name_range.end.max(rest.end),
            name_range,
            children: Vec::new(),
        })
    }
}
