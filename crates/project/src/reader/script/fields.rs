//! The fields of tables and instances. Where it is not known whose field is read, the nearest
//! assignments to one of that name stand in.

use super::calls::class_name;
use super::evaluate::{Evaluator, Facts, Row};
use super::scripts::Mention;
use super::tree::{Expr, Name, Node, Script};
use super::value::{Assumed, Fact, Interest, Text, Val};
use super::variables::Write;

/// The most items of a table that are read.
const MOST_ITEMS: usize = 1024;
/// The most items that an unknown key may mean.
const MOST_PICKED: usize = 32;
/// A number is taken from a stranger's field only if there are at most so many of that name.
const MOST_STRANGERS: usize = 3;
const KEY_STEPS: usize = 600;

/// How sure it is that an assignment sets the field that is read.
#[derive(Clone, Copy, PartialEq)]
enum Nearness {
    Own,
    /// It is a parent's or a child's, or in the same script.
    Related,
    /// It sets a field of something unknown, as a hit sets its victim's.
    Outside,
    Stranger,
}

pub(super) fn is_self(base: Option<Node<'_>>) -> bool {
    base.is_none_or(|it| it.name().is_some_and(|name| &**name == "self"))
}

fn items(table: Node<'_>) -> &[(Option<usize>, usize)] {
    match table.expr() {
        Expr::Table(items) => &items[..items.len().min(MOST_ITEMS)],
        _ => &[],
    }
}

fn listed(table: Node<'_>) -> Vec<Node<'_>> {
    let plain = items(table).iter().filter(|it| it.0.is_none());
    plain.map(|it| table.with(it.1)).collect()
}

impl<'a> Evaluator<'a> {
    /// GML's name with nothing before it.
    pub(super) fn bare_name(&mut self, node: Node<'a>, assumed: &Assumed<'a>) -> Facts<'a> {
        let name = node.name().cloned().unwrap_or_default();
        if let Some(val) = self.language.name(self, &name, node) {
            return vec![Fact::new(val, assumed)];
        }
        let declared = self.global(node, Mention::Declared, assumed);
        if !declared.is_empty() {
            return declared;
        }
        self.own_field(&name, node, assumed)
    }

    /// A field of the instance that runs some code.
    pub fn own_field(&mut self, name: &str, node: Node<'a>, assumed: &Assumed<'a>) -> Facts<'a> {
        let name = Name::from(name);
        // A function that is no class's runs in its caller's instance.
        let calls =
            std::iter::successors(Some(node), |it| Some(assumed.caller(it.routine())?.call));
        let owned = calls
            .take(4)
            .find(|it| !it.owner().is_empty())
            .unwrap_or(node);
        let call = assumed.caller(owned.routine()).map(|it| it.call);
        let receiver = call.and_then(|it| it.callee().base());
        let owners = self.instance(owned.owner(), receiver, assumed);
        let each = owners.iter().flat_map(|it| self.named(it, &name, node));
        each.collect()
    }

    /// `a.b` or `a[b]`.
    pub(super) fn field(&mut self, node: Node<'a>, assumed: &Assumed<'a>) -> Facts<'a> {
        let Expr::Index(base, key) = *node.expr() else {
            return Vec::new();
        };
        let (mut all, bases) = (Vec::new(), self.values(node.with(base), assumed));
        let is_vague = |it: &Fact<'a>| it.val.is_scalar();
        let has_better = !bases.iter().all(is_vague);
        let mut has_tried = false;
        for base in bases {
            if is_vague(&base) && (has_better || std::mem::replace(&mut has_tried, true)) {
                all.extend(base.val.is_unknown().then(|| base.with(Val::Unknown)));
                continue;
            }
            // Any item will do, so a key is not worth all the steps.
            let keys =
                self.within_steps(KEY_STEPS, |this| this.values(node.with(key), &base.assumed));
            for key in keys {
                let base = Fact {
                    assumed: key.assumed.clone(),
                    ..base.clone()
                };
                let facts = match key.val.plain() {
                    Some(name) => self.named(&base, &name.into(), node),
                    None => self.item(&base, &key.val, node),
                };
                all.extend(facts.into_iter().map(|fact| Fact {
                    is_exact: fact.is_exact && key.is_exact && (base.is_exact || is_vague(&base)),
                    source: fact.source.or(base.source),
                    ..fact
                }));
            }
        }
        all
    }

    /// By a key that is not a name.
    fn item(&mut self, base: &Fact<'a>, key: &Val<'a>, reader: Node<'a>) -> Facts<'a> {
        let first = self.language.traits().first_index;
        let Some(number) = key.known() else {
            let keys = self.keys(&base.val).into_iter().take(MOST_PICKED);
            let mut all = Vec::new();
            for key in keys.filter(|it| !it.is_unknown()) {
                all.extend(match (key.plain(), &base.val) {
                    (Some(name), Val::Table(table, _)) => self.named(base, &name.into(), *table),
                    (Some(_), _) => Vec::new(),
                    (None, _) if key.known().is_some() => self.item(base, &key, reader),
                    _ => Vec::new(),
                });
            }
            if all.is_empty() {
                all = self.computed(&base.val, &first.into(), reader);
            }
            all.iter_mut().for_each(|it| it.is_exact = false);
            all.push(base.with(Val::Unknown));
            return all;
        };
        let at = (number >= first).then_some((number - first) as usize);
        match &base.val {
            Val::List(all) => {
                Vec::from_iter(at.and_then(|at| Some(base.with(all.get(at)?.clone()))))
            }
            Val::Table(table, made) => {
                let written = at.and_then(|at| listed(*table).get(at).copied());
                let mut all = Vec::new();
                if let Some(item) = written {
                    all = self.values(item, &base.assumed.within(made));
                    (all.iter_mut()).for_each(|it| it.source = it.source.or(Some(item)));
                }
                all.extend(self.computed(&base.val, key, reader));
                (all.iter_mut()).for_each(|it| it.assumed = base.assumed.clone());
                all
            }
            _ => Vec::new(),
        }
    }

    /// The assignments of the form `table[key] = value`: in a table's script, its reader's, and those
    /// that use the name which it is read by.
    fn by_key(&mut self, table: &Val<'a>, reader: Node<'a>) -> Vec<(Write<'a>, Fact<'a>)> {
        let Val::Table(node, made) = table else {
            return Vec::new();
        };
        let mut scripts = vec![node.script];
        let name = reader
            .base()
            .and_then(Node::name)
            .filter(|_| items(*node).is_empty());
        let others = name.map(|it| self.scripts_with(it, Mention::Assigned, node.script));
        let others = others.filter(|it| it.1).into_iter().flat_map(|it| it.0);
        for script in [reader.script].into_iter().chain(others) {
            if !scripts.iter().any(|it| std::ptr::eq(*it, script)) {
                scripts.push(script);
            }
        }
        let mut all = Vec::new();
        for write in scripts.into_iter().flat_map(|it| Write::all(it, "")) {
            let Expr::Index(base, key) = *write.target.expr() else {
                continue;
            };
            let (base, key) = (write.target.with(base), write.target.with(key));
            let is_near = base.is_in(node.script) || base.name() == name;
            if is_near && self.is_table(base, table) {
                let keys = self.once(key, made, |this| this.values(key, made));
                all.extend(keys.into_iter().map(|key| (write, key)));
            }
        }
        all
    }

    fn computed(&mut self, table: &Val<'a>, key: &Val<'a>, reader: Node<'a>) -> Facts<'a> {
        let (mut all, name) = (Vec::new(), key.plain());
        for (write, own) in self.by_key(table, reader) {
            if own.val == *key || name.is_some() && own.val.plain() == name {
                all.extend(self.written(&[write], &own.assumed));
            } else if let Expr::Index(_, counter) = *write.target.expr()
                && let counter = write.target.with(counter)
                && matches!(counter.expr(), Expr::Local(_))
                && own.val.is_unknown()
                && name.is_none()
            {
                // A loop that fills a list comes to that place too.
                let mut fact = own.with(key.clone());
                super::variables::assume(counter, &mut fact);
                all.extend(self.written(&[write], &fact.assumed));
            }
        }
        all
    }

    /// Whether an expression may be that table.
    fn is_table(&mut self, node: Node<'a>, table: &Val<'a>) -> bool {
        let Val::Table(own, made) = table else {
            return false;
        };
        if matches!(node.expr(), Expr::Table(_)) {
            return node == *own;
        }
        // In GML, setting a list's first item is what makes the list.
        let makes = |it: Write<'a>| it.target == node && it.value == *own;
        if node
            .name()
            .is_some_and(|name| Write::all(node.script, name).any(makes))
        {
            return true;
        }
        let facts = self.once(node, made, |this| this.values(node, made));
        (facts.iter()).any(|it| matches!(it.val, Val::Table(other, _) if other == *own))
    }

    /// What a loop over a table goes through.
    pub(super) fn keys(&mut self, table: &Val<'a>) -> Vec<Val<'a>> {
        let first = self.language.traits().first_index;
        let index = |at: usize| Val::from(first + at as f64);
        match table {
            Val::List(all) => (0..all.len()).map(index).collect(),
            Val::Table(node, made) => {
                let mut all = Vec::from_iter((0..listed(*node).len()).map(index));
                for key in items(*node).iter().filter_map(|it| it.0) {
                    all.push(self.values(node.with(key), made).swap_remove(0).val);
                }
                if all.is_empty() {
                    let keys = self.by_key(table, *node).into_iter();
                    all.extend(keys.map(|it| it.1.val).chain([Val::Unknown]));
                }
                all
            }
            _ => vec![Val::Unknown],
        }
    }

    pub fn length(&mut self, of: &Val<'a>) -> Val<'a> {
        let length = match of {
            Val::List(all) => all.len(),
            Val::Table(table, _) => listed(*table).len(),
            _ => 0,
        };
        // An empty table is there to be filled.
        match length {
            0 => Val::Unknown,
            _ => (length as f64).into(),
        }
    }

    /// The items of a list, in each way that they may be. There are none if it is no list.
    pub fn items(&mut self, list: &Val<'a>, assumed: &Assumed<'a>) -> Vec<Row<'a>> {
        let row = |vals| Row {
            vals,
            fact: Fact::new(Val::Nil, assumed),
        };
        let (table, made) = match list {
            Val::List(all) => return vec![row(all.to_vec())],
            Val::Table(table, made) => (*table, made),
            _ => return Vec::new(),
        };
        let mut rows = self.rows(&listed(table), &assumed.within(made));
        // Items that are assigned one by one, over those that it is written with.
        let first = self.language.traits().first_index;
        let mut later = self.by_key(list, table);
        later.retain(|it| {
            it.1.val
                .known()
                .is_some_and(|it| it >= first && it < MOST_ITEMS as f64)
        });
        for (write, key) in later {
            let at = (key.val.known().unwrap_or(first) - first) as usize;
            let facts = self.written(&[write], &key.assumed);
            let best = facts.iter().rev().max_by_key(|it| it.val.interest());
            for (row, best) in rows
                .iter_mut()
                .zip(std::iter::repeat(best).map_while(|it| it))
            {
                if row.vals.len() <= at {
                    row.vals.resize(at + 1, Val::Nil);
                }
                if best.val.interest() > row.vals[at].interest() {
                    row.vals[at] = best.val.clone();
                }
                row.fact.is_exact = false;
            }
        }
        rows.retain(|it| !it.vals.is_empty());
        rows
    }

    fn nearness(
        &mut self,
        base: &Val<'a>,
        reader: Node<'a>,
        write: Write<'a>,
        kin: &[Name],
    ) -> Option<Nearness> {
        let (target, owner) = (write.target, write.target.owner());
        if !matches!(target.expr(), Expr::Index(..) | Expr::Name(_)) {
            return None;
        }
        let (of, own) = (target.base(), reader.base().and_then(Node::name));
        let is_written = of.is_some_and(|it| matches!(it.expr(), Expr::Table(_)));
        let is_alike = own.is_some() && of.and_then(Node::name) == own && !is_self(of);
        let is_function = matches!(write.value.expr(), Expr::Function(_));
        Some(match base {
            Val::Table(table, _) => {
                let is_near = target.is_in(table.script) || target.is_in(reader.script);
                match of {
                    Some(of) if (is_near || is_alike) && self.is_table(of, base) => Nearness::Own,
                    _ if is_written => return None,
                    _ if is_alike => Nearness::Related,
                    _ if target.is_in(table.script)
                        && (is_function || is_self(of) && of.is_some()) =>
                    {
                        Nearness::Related
                    }
                    _ if is_function || items(*table).is_empty() => Nearness::Stranger,
                    _ => return None,
                }
            }
            Val::Instance(class, _) if !class.is_empty() => {
                let name = of.and_then(Node::name).map_or("", |it| it);
                let class_of =
                    |it: Node<'a>| matches!(it.expr(), Expr::Instance(own) if own == class);
                let is_local = !class.contains('#') || class.starts_with(target.script.file.name());
                match () {
                    _ if is_self(of) && owner == class || of.is_some_and(class_of) => Nearness::Own,
                    _ if name == class_name(class) && is_local => Nearness::Own,
                    _ if is_self(of) && kin.contains(owner) => Nearness::Related,
                    _ if target.is_in(reader.script) && !self.language.traits().has_events => {
                        Nearness::Related
                    }
                    _ if is_written || is_self(of) && !owner.is_empty() => Nearness::Stranger,
                    _ if name == "global" => return None,
                    _ => Nearness::Outside,
                }
            }
            _ if is_alike => Nearness::Own,
            _ if own.is_some_and(|it| &**it == "global") => return None,
            _ if target.is_in(reader.script) => Nearness::Related,
            _ => Nearness::Stranger,
        })
    }

    /// A field of one thing, by its name.
    pub(super) fn named(&mut self, base: &Fact<'a>, name: &Name, reader: Node<'a>) -> Facts<'a> {
        if let Some(val) = self.language.member(&base.val, name) {
            return vec![base.with(val)];
        }
        let (mut near, mut within, mut kin) = (reader.script, Assumed::default(), Vec::new());
        let mut all = Vec::new();
        match &base.val {
            Val::Table(table, made) => (near, within) = (table.script, made.clone()),
            Val::Instance(class, made) => {
                within = base.assumed.within(made);
                kin = self.kin(class, reader.script);
                let starts = self.language.starting_values(self, class, name, reader);
                all.extend(starts.into_iter().map(|val| Fact::new(val, &base.assumed)));
            }
            _ => {}
        }
        let (mut scripts, is_whole) = self.scripts_with(name, Mention::Assigned, near);
        // An enum's last member does not look like an assignment.
        if !scripts.iter().any(|it| std::ptr::eq(*it, near)) {
            scripts.insert(0, near);
        }
        let mut writes = Vec::new();
        for write in scripts.into_iter().flat_map(|it| Write::all(it, name)) {
            if !self.step() {
                break;
            }
            writes.extend((self.nearness(&base.val, reader, write, &kin)).map(|it| (it, write)));
        }
        let mut taken = Vec::new();
        let starts = all.len();
        for nearness in [
            Nearness::Own,
            Nearness::Related,
            Nearness::Outside,
            Nearness::Stranger,
        ] {
            let more = Vec::from_iter(writes.iter().filter(|it| it.0 == nearness).map(|it| it.1));
            let is_stranger = nearness == Nearness::Stranger;
            let is_found = all.iter().any(|it: &Fact<'a>| it.val != Val::Nil);
            if is_stranger && is_found {
                break;
            }
            // Of the many methods of one name, none is likelier than another.
            let is_method = |it: &Write<'a>| matches!(it.value.expr(), Expr::Function(_));
            if is_stranger && more.iter().filter(|it| is_method(it)).count() > MOST_STRANGERS {
                break;
            }
            let is_far = is_stranger || nearness == Nearness::Outside;
            // Of many, those that start a field with a number are the likeliest to be its own.
            let mut more = more;
            if is_far && more.len() > MOST_STRANGERS && more.iter().any(|it| it.is_start()) {
                more.retain(|it| it.is_start());
            }
            if !more.is_empty() {
                let is_vague = more.len() > MOST_STRANGERS || !is_whole;
                // A start and a step may be in different places, so they are taken together.
                taken.extend(more);
                let mut facts = self.written(&taken, &within);
                if is_far && is_vague {
                    facts.retain(|it| !it.val.is_scalar());
                    facts.push(Fact::new(Val::Unknown, &within));
                } else {
                    all.truncate(starts);
                }
                (facts.iter_mut()).for_each(|it| it.is_exact &= nearness == Nearness::Own);
                all.extend(facts);
            }
            if nearness == Nearness::Own && all.len() == starts {
                all.extend(self.computed(&base.val, &Val::Text(Text::of(name.clone())), reader));
            }
            // A parent may start what a child moves, and anything may raise what decays.
            let waits = nearness == Nearness::Own
                && taken.iter().all(|it| it.reads_itself())
                && !kin.is_empty()
                || !is_far && taken.iter().any(|it| it.is_decay());
            if !waits && all.iter().any(|it| it.val.interest() > Interest::Unknown) {
                break;
            }
        }
        // Only an instance that could be any is narrowed down by what its fields turn out to be.
        if !matches!(&base.val, Val::Instance(_, made) if made.is_empty()) {
            (all.iter_mut()).for_each(|it| it.assumed = base.assumed.clone());
        }
        if all.is_empty() && matches!(base.val, Val::Table(table, _) if !items(table).is_empty()) {
            all.push(base.with(Val::Nil));
        }
        all
    }

    /// The parents and children of a class.
    fn kin(&mut self, class: &Name, near: &'a Script) -> Vec<Name> {
        let mut all = self.language.kin(class);
        let mut own = class.clone();
        while self.language.traits().has_events && !own.is_empty() && all.len() < MOST_PICKED {
            let (scripts, _) = self.scripts_with(&own, Mention::Declared, near);
            let mut pairs = scripts.into_iter().flat_map(|it| &it.parents);
            own = pairs
                .find(|it| it.0 == own)
                .map(|it| it.1.clone())
                .unwrap_or_default();
            all.extend(Some(own.clone()).filter(|it| !it.is_empty()));
        }
        all
    }
}
