//! Removes the steps of a freshly built kernel that do no good.

use super::{Kernel, Liveness, Origin, Rate, Reg, Step};

pub fn tidy(kernel: &mut Kernel) {
    remove_unused_labels(kernel);
    remove_dead_steps(kernel);
    read_cells_directly(kernel);
    write_cells_directly(kernel);
}

fn remove_unused_labels(kernel: &mut Kernel) {
    let mut is_target = vec![false; kernel.label_count as usize];
    for step in &kernel.steps {
        if let Step::Jump(label) | Step::JumpIfNone { label, .. } = step {
            is_target[label.0 as usize] = true;
        }
    }
    kernel
        .steps
        .retain(|step| !matches!(step, Step::Label(label) if !is_target[label.0 as usize]));
}

/// Keeps what outputs, stores and jumps depend on, and lists the setup and inputs that it needs.
fn remove_dead_steps(kernel: &mut Kernel) {
    let writers = writers(kernel);
    let mut is_live = vec![false; kernel.registers.len()];
    let mut pending = Vec::new();
    for step in kernel.steps.iter().filter(|step| step.writes().is_empty()) {
        step.for_each_read(|reg| pending.push(reg));
    }
    while let Some(reg) = pending.pop() {
        if std::mem::replace(&mut is_live[reg.index()], true) {
            continue;
        }
        match kernel.register(reg).origin {
            Origin::Setup(_, operands) => pending.extend(operands),
            Origin::SetupLoad(_, index) => pending.push(index),
            _ => {
                for &(_, position) in writes_of(&writers, reg) {
                    kernel.steps[position as usize].for_each_read(|reg| pending.push(reg));
                }
            }
        }
    }
    kernel.steps.retain(|step| {
        step.writes().is_empty() || step.writes().iter().any(|reg| is_live[reg.index()])
    });

    let declared = std::mem::take(&mut kernel.inputs);
    for (index, register) in (0..)
        .zip(&mut kernel.registers)
        .filter(|(index, _)| is_live[*index as usize])
    {
        if let Origin::Input(slot) = &mut register.origin {
            kernel.inputs.push(declared[*slot as usize]);
            *slot = kernel.inputs.len() as u32 - 1;
        } else if register.rate == Rate::Draw {
            kernel.setup.push(Reg(index));
        }
    }
}

/// Every write, sorted by register and then by position.
fn writers(kernel: &Kernel) -> Vec<(Reg, u32)> {
    let steps = (0..).zip(&kernel.steps);
    let mut writers: Vec<_> = steps
        .flat_map(|(position, step)| step.writes().iter().map(move |&reg| (reg, position)))
        .collect();
    writers.sort_unstable();
    writers
}

fn writes_of(writers: &[(Reg, u32)], reg: Reg) -> &[(Reg, u32)] {
    let from = &writers[writers.partition_point(|&(written, _)| written < reg)..];
    &from[..from.partition_point(|&(written, _)| written == reg)]
}

/// Drops a snapshot of a cell if the cell does not change while the snapshot is in use.
fn read_cells_directly(kernel: &mut Kernel) {
    let liveness = Liveness::new(&kernel.steps, kernel.registers.len(), Reg::index);
    let writers = writers(kernel);
    let mut renamed = identity(kernel);
    for (position, step) in (0..).zip(&kernel.steps) {
        if let Step::Copy { dst, src } = *step
            && kernel.register(dst).origin == Origin::Step
        {
            let writes = writes_of(&writers, src);
            let next_write = writes.get(writes.partition_point(|&(_, at)| at < position));
            if next_write.is_none_or(|&(_, at)| at >= liveness.end(dst.index())) {
                renamed[dst.index()] = src;
            }
        }
    }
    rename(kernel, &renamed);
}

/// Computes a value straight into the cell that it is copied to, if the cell is idle meanwhile.
fn write_cells_directly(kernel: &mut Kernel) {
    let liveness = Liveness::new(&kernel.steps, kernel.registers.len(), Reg::index);
    let mut renamed = identity(kernel);
    let mut straight_since = 0;
    for (position, step) in (0..).zip(&kernel.steps) {
        if step.is_control() {
            straight_since = position;
        }
        let Step::Copy { dst, src } = *step else {
            continue;
        };
        let (cell, value) = (kernel.register(dst), kernel.register(src));
        if cell.origin != Origin::Cell || value.origin != Origin::Step || cell.rate != value.rate {
            continue;
        }
        let defined = liveness.mentions(src.index())[0];
        if defined >= straight_since
            && liveness.end(src.index()) == position
            && liveness.next_mention(dst.index(), defined + 1) == Some(position)
            && matches!(kernel.steps[defined as usize], Step::Apply { .. })
        {
            renamed[src.index()] = dst;
        }
    }
    rename(kernel, &renamed);
}

fn identity(kernel: &Kernel) -> Vec<Reg> {
    (0..kernel.registers.len() as u32).map(Reg).collect()
}

fn rename(kernel: &mut Kernel, renamed: &[Reg]) {
    kernel.steps.retain_mut(|step| {
        *step = step.map(|reg| renamed[reg.index()]);
        !matches!(step, Step::Copy { dst, src } if dst == src)
    });
}
