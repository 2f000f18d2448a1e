//! Where paths meet, they have to agree on what the registers hold.
//!
//! The path that falls through a label decides, and each jump to it adjusts its own registers on
//! the way. A loop chooses what it starts with, and puts that back at the end of every round.

use std::cmp::Reverse;

use iced_x86::Code;
use rustc_hash::FxHashMap;

use super::assembler::{CodeLabel, Section};
use super::generator::Generator;
use super::registers::{Class, PhysReg, State};
use super::widen::{Value, ValueLocation};
use crate::kernel::{Label, Step};

/// A jump, or the start of a loop, and what the registers hold there.
#[derive(Clone)]
pub struct JoinPoint {
    pub mark: CodeLabel,
    pub state: State,
}

/// How a loop uses a value that was made before it.
#[derive(Clone, Copy, Default)]
struct Usage {
    is_written: bool,
    mentions: u32,
}

impl Generator<'_> {
    pub fn jump_forward(&mut self, code: Code, label: Label) {
        let mark = self.asm.mark();
        self.asm.jump(code, mark);
        self.junctions[label.0 as usize].push(JoinPoint {
            mark,
            state: self.registers.state.clone(),
        });
    }

    fn is_live(&self, value: Value) -> bool {
        self.liveness.end(value.index()) >= self.position
    }

    pub fn label(&mut self, label: Label, falls_through: bool) {
        let jumps = std::mem::take(&mut self.junctions[label.0 as usize]);
        if let Some(last) = jumps.last().filter(|_| !falls_through) {
            self.adopt(&last.state);
        }
        for (phys, value) in self.registers.state.values() {
            let elsewhere = jumps.iter().map(|jump| {
                jump.state
                    .phys_of(value)
                    .map(|phys| jump.state.dirty.has(phys))
            });
            if elsewhere.clone().any(|is_dirty| is_dirty == Some(true)) {
                self.registers.state.dirty.set(phys, true);
            } else if !self.registers.state.dirty.has(phys)
                && elsewhere.clone().any(|is_dirty| is_dirty.is_none())
            {
                self.registers.vacate(value);
            }
        }

        let (joined, state) = (self.asm.here(), self.registers.state.clone());
        let onwards = self.asm.mark_here();
        self.asm.section = Section::Cold;
        for jump in jumps {
            let detour = self.asm.here();
            self.conform(&jump.state, &state);
            if self.asm.here() == detour {
                self.asm.place(jump.mark, joined);
            } else {
                self.asm.place(jump.mark, detour);
                self.asm.jump(Code::Jmp_rel32_64, onwards);
            }
        }
        self.asm.section = Section::Hot;
    }

    fn adopt(&mut self, state: &State) {
        self.registers
            .state
            .values()
            .for_each(|(_, value)| self.registers.vacate(value));
        for (phys, value) in state.values() {
            if self.is_live(value) {
                self.registers.assign(value, phys, state.dirty.has(phys));
            }
        }
    }

    /// Writes the stores, moves and loads that turn one state into another.
    fn conform(&mut self, from: &State, to: &State) {
        for (phys, value) in from.values() {
            if from.dirty.has(phys)
                && self.is_live(value)
                && !to.phys_of(value).is_some_and(|phys| to.dirty.has(phys))
            {
                let home = self.home(value);
                self.save(home, self.name(phys));
            }
        }
        let (mut moves, mut loads): (Vec<(PhysReg, PhysReg, Value)>, Vec<_>) = Default::default();
        for (dst, value) in to.values() {
            match from.phys_of(value) {
                Some(src) if src == dst => {}
                Some(src) => moves.push((dst, src, value)),
                None => loads.push((dst, value)),
            }
        }
        while !moves.is_empty() {
            let free = moves
                .iter()
                .position(|&(dst, ..)| moves.iter().all(|&(_, src, _)| src != dst));
            let (dst, src, value) = moves.swap_remove(free.unwrap_or(0));
            if free.is_some() {
                self.move_into(self.name(dst), self.name(src));
                continue;
            }
            // Only cycles are left. This one is broken by sending a value through its home.
            if from.dirty.has(src) {
                let home = self.home(value);
                self.save(home, self.name(src));
            }
            loads.push((dst, value));
        }
        for (dst, value) in loads {
            let home = self.home(value);
            self.move_into(self.name(dst), home);
        }
    }

    pub fn begin_loop(&mut self, label: Label) {
        let body = &self.wide.steps[self.position as usize..];
        let len = body
            .iter()
            .position(|step| matches!(step, Step::Repeat(own, _) if *own == label))
            .expect("every loop ends");
        self.registers
            .loops
            .push(self.position..self.position + len as u32);
        let (usages, peaks) = self.survey(&body[..len]);
        let mut ranked: Vec<(Value, Usage)> = usages.into_iter().collect();
        ranked.sort_unstable_by_key(|&(value, usage)| {
            let is_computed =
                self.wide.values[value.index()].home == ValueLocation::Spill && usage.mentions > 0;
            (
                Reverse((usage.is_written, is_computed, usage.mentions)),
                value.index(),
            )
        });

        let mut room = [Class::Vector, Class::Mask]
            .map(|class| self.capacity(class).saturating_sub(peaks[class as usize]));
        let (kept, dropped): (Vec<_>, Vec<_>) = ranked.into_iter().partition(|&(value, _)| {
            let room = &mut room[self.class(value) as usize];
            std::mem::replace(room, room.saturating_sub(1)) > 0
        });
        for &(value, _) in &dropped {
            if let Some(phys) = self.registers.phys(value) {
                self.evict(phys, value);
            }
        }
        for (value, usage) in kept {
            self.register(value);
            let phys = self.registers.phys(value).expect("it was just loaded");
            if usage.is_written {
                self.registers.state.dirty.set(phys, true);
            } else if !dropped.is_empty() {
                // Saved once here, it need not be saved in each round that crowds it out.
                self.clean(phys, value);
            }
        }
        let mark = self.asm.mark_here();
        self.junctions[label.0 as usize].push(JoinPoint {
            mark,
            state: self.registers.state.clone(),
        });
    }

    /// The values from outside that a loop could keep in registers, and the most registers of each
    /// class that its own values need at once.
    fn survey(&self, body: &[Step<Value>]) -> (FxHashMap<Value, Usage>, [u32; 2]) {
        let mut usages: FxHashMap<_, _> = self
            .registers
            .state
            .values()
            .map(|(_, value)| (value, Usage::default()))
            .collect();
        let (mut counts, mut peaks) = ([0; 2], [0; 2]);
        let mut deaths = vec![[0; 2]; body.len() + 1];
        for (position, step) in (self.position..).zip(body) {
            let mut mention = |value: Value, is_write| {
                let first = self.liveness.mentions(value.index())[0];
                if first < self.position
                    || self.wide.values[value.index()].home != ValueLocation::Spill
                {
                    let usage = usages.entry(value).or_default();
                    usage.mentions += 1;
                    usage.is_written |= is_write;
                } else if first == position && is_write {
                    let (class, end) =
                        (self.class(value) as usize, self.liveness.end(value.index()));
                    counts[class] += 1;
                    deaths[((end - self.position) as usize).min(body.len())][class] += 1;
                }
            };
            step.for_each_read(|value| mention(value, false));
            step.writes().iter().for_each(|&value| mention(value, true));
            let temporaries = if matches!(step, Step::Load { .. } | Step::LoadPair { .. }) {
                [2, 1]
            } else {
                [0, 0]
            };
            for class in 0..2 {
                peaks[class] = peaks[class].max(counts[class] + temporaries[class]);
                counts[class] -= deaths[(position - self.position) as usize][class];
            }
        }
        (usages, peaks)
    }

    /// Puts the registers back as the loop began with them, and gives its start.
    pub fn end_loop(&mut self, label: Label) -> CodeLabel {
        let start = self.junctions[label.0 as usize]
            .pop()
            .expect("every loop begins");
        self.conform(&self.registers.state.clone(), &start.state);
        self.registers.loops.pop();
        self.adopt(&start.state);
        start.mark
    }
}
