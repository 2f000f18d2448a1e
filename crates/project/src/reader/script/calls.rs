//! From a call into its function, and from a parameter out to the calls.

use std::path::Path;
use std::rc::Rc;

use shadewright_engines::Term;

use super::evaluate::{Evaluator, Facts};
use super::scripts::Mention;
use super::tree::{Expr, Name, Node, Routine};
use super::value::{Assumed, Caller, Fact, Text, Val};

/// The most calls of one name that are looked at, and the most functions that one call may mean.
const MOST_CALLS: usize = 128;
const MOST_CALLEES: usize = 4;
/// A method with more calls than this is a class's that is used for all kinds of things.
const FEW_CALLS: usize = 8;
/// The most steps that it may take to see whether a call is of some function.
const CALLEE_STEPS: usize = 120;
/// What the game loop calls on everything.
const CALLBACKS: [&str; 3] = ["draw", "update", "load"];
/// What libraries of classes call a constructor.
pub(crate) const CONSTRUCTORS: [&str; 5] = ["init", "new", "initialize", "constructor", "__init"];

/// The name of a class, without the file that it is local to.
pub(super) fn class_name(owner: &str) -> &str {
    owner.rsplit('#').next().unwrap_or(owner)
}

/// A function of the game's that a call may mean.
pub(super) struct Callee<'a> {
    pub routine: Routine<'a>,
    /// What holds inside it.
    pub entered: Assumed<'a>,
    pub is_exact: bool,
}

impl<'a> Evaluator<'a> {
    /// The game's functions that a call may mean, given one value of what it calls.
    fn enter(&mut self, call: Node<'a>, callee: &Fact<'a>) -> Vec<Callee<'a>> {
        let (assumed, is_exact) = (&callee.assumed, callee.is_exact);
        let entered = |routine, made: &Assumed<'a>, shift| {
            let caller = Caller {
                call,
                shift,
                is_exact,
            };
            Callee {
                routine,
                entered: assumed.within(made).called(routine, caller),
                is_exact,
            }
        };
        let class = match &callee.val {
            Val::Function(routine, made) => return vec![entered(*routine, made, 0)],
            Val::Native(_) => return Vec::new(),
            _ if call.called() == "new" => call.callee().base(),
            _ => Some(call.callee()),
        };
        let Some(name) = class.and_then(Node::name) else {
            return Vec::new();
        };
        let is_passed = call
            .arguments()
            .first()
            .is_some_and(|it| Some(*it) == class);
        let (scripts, _) = self.scripts_with(name, Mention::Declared, call.script);
        let routines = scripts.into_iter().flat_map(|script| {
            (0..script.functions.len()).map(move |index| Routine { script, index })
        });
        let own =
            routines.filter(|it| it.get().is_constructor && class_name(it.owner()) == &**name);
        let shift = |it: Routine<'_>| usize::from(it.get().is_method && !is_passed);
        let made = Assumed::default();
        own.take(1)
            .map(|it| entered(it, &made, shift(it)))
            .collect()
    }

    pub(super) fn callees(&mut self, call: Node<'a>, assumed: &Assumed<'a>) -> Vec<Callee<'a>> {
        let facts = self.values(call.callee(), assumed);
        facts.iter().flat_map(|it| self.enter(call, it)).collect()
    }

    pub(super) fn call(&mut self, call: Node<'a>, assumed: &Assumed<'a>) -> Facts<'a> {
        let (mut all, mut count) = (Vec::new(), 0);
        // GML's own functions cannot be hidden.
        let callees = match call.callee().expr() {
            Expr::Name(name) if self.language.has_function(name) => {
                vec![Fact::new(Val::Native(name.clone()), assumed)]
            }
            _ => self.values(call.callee(), assumed),
        };
        for callee in callees {
            let own = self.enter(call, &callee);
            count += own.len();
            if count > MOST_CALLEES {
                return Vec::new();
            }
            let name = match &callee.val {
                Val::Native(name) => name,
                Val::Nil if own.is_empty() && !all.is_empty() => continue,
                _ => call.called(),
            };
            if own.is_empty() && self.language.has_function(name) {
                for row in self.rows(&call.arguments(), &callee.assumed) {
                    let vals = self.language.call(self, name, &row.vals, call);
                    all.extend(vals.into_iter().map(|val| row.fact.with(val)));
                }
            } else if own.is_empty() {
                all.push(callee.with(Val::Unknown));
            }
            for own in own {
                for mut fact in self.returned(own.routine, &own.entered) {
                    fact.assumed =
                        (callee.assumed).returned(own.routine, &own.entered, &fact.assumed);
                    fact.is_exact &= own.is_exact;
                    all.push(fact);
                }
            }
        }
        all
    }

    /// What a function or a whole script gives back.
    pub fn returned(&mut self, routine: Routine<'a>, entered: &Assumed<'a>) -> Facts<'a> {
        let function = routine.get();
        if function.is_constructor && function.returns.is_empty() {
            let instance = Val::Instance(routine.owner().clone(), entered.clone());
            return vec![Fact::new(instance, entered)];
        }
        let mut all = Vec::new();
        for &value in function.returns.iter().take(MOST_CALLS) {
            let value = routine.script.node(value);
            let (ways, is_sure) = self.ways_into(value, None, entered);
            for way in ways {
                all.extend(self.once(value, &way, |this| this.all_values(value, &way)));
            }
            if is_sure {
                break;
            }
        }
        all
    }

    /// What must be assumed for an expression to be reached, and whether it surely is.
    /// The conditions around `from` are known to hold.
    pub(super) fn ways_into(
        &mut self,
        node: Node<'a>,
        from: Option<Node<'a>>,
        assumed: &Assumed<'a>,
    ) -> (Vec<Assumed<'a>>, bool) {
        let script = node.script;
        let blocks = script.around(node.block());
        let blocks = blocks.take_while(|&it| !from.is_some_and(|from| from.is_within(it)));
        let (mut ways, mut is_sure) = (vec![assumed.clone()], true);
        for block in blocks {
            is_sure &= !script.blocks[block].is_loop;
            let Some((condition, wanted)) = script.blocks[block].condition else {
                continue;
            };
            let condition = script.node(condition);
            for way in std::mem::take(&mut ways) {
                let facts = self.once(condition, &way, |this| this.values(condition, &way));
                // Anything may change a field, in ways that are not seen.
                let is_field = |it: Node<'_>| match it.base() {
                    Some(base) => !matches!(base.expr(), Expr::Table(_)),
                    None => matches!(it.expr(), Expr::Name(_)),
                };
                let is_fixed = |it: &Fact<'a>| it.is_exact && !it.source.is_some_and(is_field);
                let truth = |it: &Fact<'a>| self.truth(&it.val).filter(|_| is_fixed(it));
                is_sure &= !facts.is_empty() && facts.iter().all(|it| truth(it) == Some(wanted));
                let open = facts.iter().filter(|it| truth(it) != Some(!wanted));
                match open.clone().count() == facts.len() {
                    true => ways.push(way),
                    false => ways.extend(open.map(|it| it.assumed.clone())),
                }
            }
        }
        let is_sure = is_sure && !ways.is_empty();
        (ways, is_sure)
    }

    /// The calls of a function, as far as they go by its name.
    pub(super) fn callers(&mut self, routine: Routine<'a>) -> Rc<[Caller<'a>]> {
        let key = (std::ptr::from_ref(routine.script), routine.index);
        if let Some(known) = self.callers.get(&key) {
            return known.clone();
        }
        self.callers.insert(key, Rc::default());
        let function = routine.get();
        let mut names = vec![&*function.name];
        if function.is_constructor {
            names.extend([class_name(routine.owner()), "new"]);
            names.sort_unstable();
            names.dedup();
        }
        let (mut all, active) = (Vec::new(), std::mem::take(&mut self.active));
        for name in names.into_iter().filter(|it| !it.is_empty()) {
            let (mut scripts, is_whole) = self.scripts_with(name, Mention::Called, routine.script);
            if CALLBACKS.contains(&name) && !is_whole {
                scripts.clear();
            }
            let calls = scripts.into_iter().flat_map(|it| it.calls_of(name));
            // `Class:new()` says whose it is.
            let may_be_own = |it: &Node<'a>| match it.callee().base().and_then(Node::name) {
                Some(class) if name == "new" && class.starts_with(char::is_uppercase) => {
                    routine
                        .owner()
                        .to_lowercase()
                        .contains(&class.to_lowercase())
                        || routine
                            .script
                            .file
                            .name()
                            .to_lowercase()
                            .contains(&class.to_lowercase())
                }
                _ => true,
            };
            let calls = calls
                .filter(|it| it.routine() != routine)
                .filter(may_be_own);
            for call in calls.take(MOST_CALLS) {
                let ask =
                    |this: &mut Self| this.ask(|this| this.callees(call, &Assumed::default()));
                let callees = self.aside(CALLEE_STEPS, ask);
                let own = callees.iter().find(|it| it.routine == routine);
                all.extend(own.and_then(|it| it.entered.caller(routine)));
            }
        }
        self.active = active;
        let all = Rc::<[_]>::from(all);
        self.callers.insert(key, all.clone());
        all
    }

    /// The call that is assumed, or else each, with what holds in it.
    pub(super) fn calls_into(
        &mut self,
        routine: Routine<'a>,
        assumed: &Assumed<'a>,
    ) -> Vec<(Caller<'a>, Assumed<'a>)> {
        if let Some(caller) = assumed.caller(routine) {
            return vec![(caller, assumed.clone())];
        }
        let each = |&caller: &Caller<'a>| (caller, assumed.called(routine, caller));
        self.callers(routine).iter().map(each).collect()
    }

    pub(super) fn parameter(
        &mut self,
        routine: Routine<'a>,
        at: usize,
        assumed: &Assumed<'a>,
    ) -> Facts<'a> {
        let function = routine.get();
        if at == 0 && function.is_method {
            let receiver = assumed.caller(routine).filter(|_| !function.is_constructor);
            let receiver = receiver.and_then(|it| it.call.arguments().first().copied());
            return self.instance(routine.owner(), receiver, assumed);
        }
        if &*function.name == "update" && at == 0 && class_name(routine.owner()) == "love" {
            return vec![Fact::new(Term::Delta.into(), assumed)];
        }
        if at == 0 && assumed.caller(routine).is_none() {
            let defaults = self.set_by_name(routine, assumed);
            if !defaults.is_empty() {
                return defaults;
            }
        }
        let (mut all, calls) = (Vec::new(), self.calls_into(routine, assumed));
        let is_common = calls.len() > FEW_CALLS && !class_name(routine.owner()).is_empty();
        for (caller, assumed) in calls {
            let (arguments, at) = (caller.call.arguments(), at.saturating_sub(caller.shift));
            let Some(&argument) = arguments.get(at).or(arguments.last()) else {
                all.push(Fact::new(Val::Nil, &assumed));
                continue;
            };
            let may_give_more = matches!(argument.expr(), Expr::Call(..) | Expr::Rest(..));
            let past = (at + 1).saturating_sub(arguments.len());
            let facts = match past > 0 && !may_give_more {
                true => vec![Fact::new(Val::Nil, &assumed)],
                false => self.once(argument, &assumed, |this| {
                    this.all_values(argument, &assumed)
                }),
            };
            all.extend(facts.into_iter().map(|fact| Fact {
                val: match fact.val {
                    Val::Several(all) => all.get(past).cloned().unwrap_or(Val::Nil),
                    _ if past > 0 => Val::Nil,
                    val => val,
                },
                source: fact.source.or(Some(argument).filter(|_| past == 0)),
                is_exact: fact.is_exact && caller.is_exact,
                ..fact
            }));
        }
        // What other vectors or colours are made with says nothing of this one.
        let mut numbers = Vec::from_iter(all.iter().filter_map(|it| it.val.known()));
        numbers.sort_by(f64::total_cmp);
        numbers.dedup();
        if is_common && numbers.len() > FEW_CALLS / 2 {
            all.retain(|it| !it.val.is_scalar());
            all.push(Fact::new(Val::Unknown, assumed));
        }
        all
    }

    /// What a method is called on, or else any instance of its class.
    pub(super) fn instance(
        &mut self,
        class: &Name,
        receiver: Option<Node<'a>>,
        assumed: &Assumed<'a>,
    ) -> Facts<'a> {
        let mut all = receiver.map_or(Vec::new(), |it| {
            self.once(it, assumed, |this| this.values(it, assumed))
        });
        all.retain(|it| matches!(it.val, Val::Instance(..) | Val::Table(..)));
        if all.is_empty() {
            let any = Val::Instance(class.clone(), Assumed::default());
            all.push(Fact::new(any, assumed));
        }
        all
    }

    /// What a setter in a table is given by a library that calls it by its key, as moonshine does:
    /// what the game assigns to that field of the effect, or else the script's `defaults` for it.
    fn set_by_name(&mut self, routine: Routine<'a>, assumed: &Assumed<'a>) -> Facts<'a> {
        let script = routine.script;
        let (Some(key), Some(defaults)) = (routine.get().key, script.assigned("defaults").first())
        else {
            return Vec::new();
        };
        let effect = Path::new(script.file.name())
            .file_stem()
            .unwrap_or_default();
        let mut all = Vec::new();
        for key in self.values(script.node(key), assumed) {
            let Some(name) = key.val.plain() else {
                continue;
            };
            let (scripts, _) = self.scripts_with(&name, Mention::Assigned, script);
            let mut values = Vec::new();
            for other in scripts {
                let is_effects = |it: &&super::tree::Assignment| {
                    let base = other.node(it.target).base().and_then(Node::name);
                    base.is_some_and(|it| effect == &**it)
                };
                let own = other.assigned(&name).iter().filter(is_effects);
                values.extend(own.map(|it| other.node(it.value)));
            }
            if values.is_empty() {
                let table = self.values(script.node(defaults.value), assumed);
                values.extend(table.iter().find_map(|it| written_field(&it.val, &name)));
            }
            for value in values {
                for fact in self.values(value, &key.assumed) {
                    let source = fact.source.or(Some(value));
                    all.push(Fact { source, ..fact });
                }
            }
        }
        all
    }

    /// `...`
    pub(super) fn rest(
        &mut self,
        routine: Routine<'a>,
        from: usize,
        assumed: &Assumed<'a>,
    ) -> Facts<'a> {
        if routine.index == 0 {
            // A module is given its own name, which ends in that of its folder or file.
            return vec![Fact::new(Val::Text(Text::gap()), assumed)];
        }
        let mut all = Vec::new();
        for (caller, assumed) in self.calls_into(routine, assumed) {
            let arguments = caller.call.arguments();
            let rest = arguments.get(from.saturating_sub(caller.shift)..);
            for row in self.rows(rest.unwrap_or_default(), &assumed) {
                let source = row.fact.source.or(Some(caller.call));
                let fact = row.fact.with(Val::Several(row.vals.into()));
                all.push(Fact { source, ..fact });
            }
        }
        all
    }
}

/// The expression that a table is written with for a field.
pub(crate) fn written_field<'a>(table: &Val<'a>, name: &str) -> Option<Node<'a>> {
    let Val::Table(table, _) = table else {
        return None;
    };
    let Expr::Table(items) = table.expr() else {
        return None;
    };
    let is_own = |key| matches!(table.with(key).expr(), Expr::Text(own) if &**own == name);
    let found = items.iter().take(1024).find(|it| it.0.is_some_and(is_own));
    found.map(|it| table.with(it.1))
}
