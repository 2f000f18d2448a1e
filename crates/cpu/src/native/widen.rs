//! Repeats a kernel's steps for two or four vectors, whose chains of results then overlap.
//!
//! The copies take turns in clusters of a few steps. A processor looks far enough ahead to overlap
//! those just as well as single steps, and values that die within a cluster share their registers.

use shadewright_math::Primitive;

use super::{Isa, Target};
use crate::kernel::{Kernel, Liveness, Operation, Origin, Rate, Reg, Side, Step};

/// The fewest and the most steps in a cluster.
const CLUSTER: (usize, usize) = (4, 12);

/// One of the vectors that go through the code together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instance(u8);

impl Instance {
    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn row(self) -> usize {
        self.index() % 2
    }

    pub fn column(self) -> usize {
        self.index() / 2
    }

    /// The first instance that shares this one's values of that rate.
    fn leader(self, rate: Rate) -> Self {
        match rate {
            Rate::Draw | Rate::Batch => Self(0),
            Rate::Column => Self(self.0 & !1),
            Rate::Lane => self,
        }
    }
}

/// One vector or mask: an index into [`Wide::values`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(u32);

impl Value {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where a value is when it is not in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueLocation {
    Literal(u32),
    /// An index into [`Wide::setup`].
    Setup(u32),
    Input(u32, Instance),
    Spill,
}

#[derive(Clone, Copy)]
pub struct ValueInfo {
    pub home: ValueLocation,
    pub is_mask: bool,
    /// Whether all its lanes are equal.
    pub is_uniform: bool,
}

/// A kernel in which every step is on single vectors.
pub struct Wide {
    /// Vectors side by side in each of the two rows.
    pub columns: usize,
    pub steps: Vec<Step<Value>>,
    /// Whose each step is.
    pub instances: Vec<Instance>,
    pub values: Vec<ValueInfo>,
    pub setup: Vec<Reg>,
}

pub fn widen(kernel: &Kernel, target: Target) -> Wide {
    let pressure = pressure(kernel, target);
    let columns = 2;
    let mut widener = Widener {
        kernel,
        wide: Wide {
            columns,
            steps: Vec::new(),
            instances: Vec::new(),
            values: Vec::new(),
            setup: Vec::new(),
        },
        values: vec![[None; 4]; kernel.registers.len()],
    };
    let mut start = 0;
    while let Some(step) = kernel.steps.get(start) {
        let end = if step.is_control() {
            start + 1
        } else {
            widener.cluster_end(start, &pressure)
        };
        for instance in widener.all_instances() {
            kernel.steps[start..end]
                .iter()
                .for_each(|&step| widener.step(step, instance));
        }
        start = end;
    }
    widener.wide
}

/// Before each step, how crowded two instances make the registers, in vectors.
fn pressure(kernel: &Kernel, target: Target) -> Vec<i32> {
    let liveness = Liveness::new(&kernel.steps, kernel.registers.len(), Reg::index);
    let mut pressure = vec![0; kernel.steps.len() + 1];
    for (reg, register) in kernel.registers.iter().enumerate() {
        let (Origin::Step | Origin::Cell, Some(&first)) =
            (register.origin, liveness.mentions(reg).first())
        else {
            continue;
        };
        let scarcity = if register.is_mask && target.isa == Isa::Avx512 {
            3
        } else {
            1
        };
        let weight = scarcity * if register.rate == Rate::Lane { 2 } else { 1 };
        pressure[first as usize + 1] += weight;
        pressure[liveness.end(reg) as usize + 1] -= weight;
    }
    for position in 1..pressure.len() {
        pressure[position] += pressure[position - 1];
    }
    pressure
}

struct Widener<'a> {
    kernel: &'a Kernel,
    wide: Wide,
    /// By register and instance.
    values: Vec<[Option<Value>; 4]>,
}

impl Widener<'_> {
    fn all_instances(&self) -> impl Iterator<Item = Instance> + use<> {
        (0..2 * self.wide.columns as u8).map(Instance)
    }

    /// Ends the cluster where the fewest values are live.
    fn cluster_end(&self, start: usize, pressure: &[i32]) -> usize {
        let (shortest, longest) = CLUSTER;
        let steps = &self.kernel.steps;
        let forced = (start + 1..=start + longest).find(|&position| {
            steps
                .get(position)
                .is_none_or(|step| self.needs_all_instances(step))
        });
        forced
            .or_else(|| {
                (start + shortest..=start + longest)
                    .rev()
                    .min_by_key(|&position| pressure[position])
            })
            .unwrap_or(start + 1)
    }

    /// Whether every instance must have done the steps before it.
    fn needs_all_instances(&self, step: &Step) -> bool {
        let is_shared_cell = |&reg: &Reg| {
            let register = self.kernel.register(reg);
            register.origin == Origin::Cell && register.rate < Rate::Lane
        };
        step.is_control()
            || matches!(
                step,
                Step::Pick {
                    side: Side::Lower,
                    ..
                }
            )
            || step.writes().iter().any(is_shared_cell)
    }

    fn new_value(&mut self, info: ValueInfo) -> Value {
        self.wide.values.push(info);
        Value(self.wide.values.len() as u32 - 1)
    }

    fn value(&mut self, reg: Reg, instance: Instance) -> Value {
        let register = self.kernel.register(reg);
        let instance = instance.leader(register.rate);
        if let Some(value) = self.values[reg.index()][instance.index()] {
            return value;
        }
        let home = match register.origin {
            Origin::Step | Origin::Cell => ValueLocation::Spill,
            Origin::Input(slot) => ValueLocation::Input(slot, instance),
            Origin::Constant(bits) => ValueLocation::Literal(bits),
            _ => {
                self.wide.setup.push(reg);
                ValueLocation::Setup(self.wide.setup.len() as u32 - 1)
            }
        };
        let value = self.new_value(ValueInfo {
            home,
            is_mask: register.is_mask,
            is_uniform: register.rate <= Rate::Batch,
        });
        *self.values[reg.index()][instance.index()].insert(value)
    }

    fn step(&mut self, step: Step, instance: Instance) {
        let rate = match step {
            _ if step.is_control() => Rate::Batch,
            _ => step
                .writes()
                .first()
                .map_or(Rate::Lane, |&reg| self.kernel.register(reg).rate),
        };
        if instance.leader(rate) != instance {
            return;
        }
        let step = match step {
            Step::Pick {
                dst,
                side: side @ (Side::Upper | Side::Lower),
                src,
            } => {
                let row = Instance(instance.0 + u8::from(side == Side::Lower));
                Step::Copy {
                    dst: self.value(dst, instance),
                    src: self.value(src, row),
                }
            }
            Step::JumpIfNone { mask, label } => {
                let mut masks: Vec<Value> = self
                    .all_instances()
                    .map(|instance| self.value(mask, instance))
                    .collect();
                masks.dedup();
                Step::JumpIfNone {
                    mask: self.union(&masks),
                    label,
                }
            }
            _ => step.map(|reg| self.value(reg, instance)),
        };
        self.push(step, instance);
    }

    fn union(&mut self, masks: &[Value]) -> Value {
        if let [mask] = masks {
            return *mask;
        }
        let (first, second) = masks.split_at(masks.len() / 2);
        let (a, b) = (self.union(first), self.union(second));
        let dst = self.new_value(ValueInfo {
            home: ValueLocation::Spill,
            is_mask: true,
            is_uniform: false,
        });
        self.push(
            Step::Apply {
                dst,
                operation: Operation::Primitive(Primitive::Or),
                operands: [a, b, a],
            },
            Instance(0),
        );
        dst
    }

    fn push(&mut self, step: Step<Value>, instance: Instance) {
        self.wide.steps.push(step);
        self.wide.instances.push(instance);
    }
}
