//! The stretch of code over which each register must keep its value.

use super::Step;

/// For each register, the positions of the steps that mention it.
pub struct Liveness {
    /// Where each register's run of `mentions` starts, and one more for the end.
    starts: Vec<u32>,
    mentions: Vec<u32>,
    ends: Vec<u32>,
}

impl Liveness {
    pub fn new<R: Copy>(
        steps: &[Step<R>],
        register_count: usize,
        index: impl Fn(R) -> usize,
    ) -> Self {
        let for_each_mention = |step: &Step<R>, visit: &mut dyn FnMut(usize, bool)| {
            step.for_each_read(|reg| visit(index(reg), false));
            step.writes()
                .iter()
                .for_each(|&reg| visit(index(reg), true));
        };
        let mut starts = vec![0; register_count + 1];
        let mut loop_ends = Vec::new();
        let mut open_loops = Vec::new();
        for (position, step) in (0..).zip(steps) {
            for_each_mention(step, &mut |reg, _| starts[reg + 1] += 1);
            match step {
                Step::Loop(_) => {
                    open_loops.push(loop_ends.len());
                    loop_ends.push(0);
                }
                Step::Repeat(..) => loop_ends[open_loops.pop().expect("loops nest")] = position,
                _ => {}
            }
        }
        for reg in 0..register_count {
            starts[reg + 1] += starts[reg];
        }

        let mut mentions = vec![0; starts[register_count] as usize];
        let mut next = starts.clone();
        let mut ends = vec![0; register_count];
        let mut first_writes = vec![None; register_count];
        let mut loop_ends = loop_ends.into_iter();
        let mut open_loops: Vec<(u32, u32)> = Vec::new();
        for (position, step) in (0..).zip(steps) {
            match step {
                Step::Loop(_) => open_loops.extend(loop_ends.next().map(|end| (position, end))),
                Step::Repeat(..) => drop(open_loops.pop()),
                _ => {}
            }
            for_each_mention(step, &mut |reg, is_write| {
                mentions[next[reg] as usize] = position;
                next[reg] += 1;
                if is_write {
                    first_writes[reg].get_or_insert(position);
                }
                // What came from outside a loop is needed again in its next round.
                let outside =
                    open_loops.partition_point(|&(start, _)| Some(start) < first_writes[reg]);
                let needed_until = open_loops.get(outside).map_or(position, |&(_, end)| end);
                ends[reg] = needed_until.max(ends[reg]);
            });
        }
        Self {
            starts,
            mentions,
            ends,
        }
    }

    /// In order, and repeated if a step mentions the register more than once.
    pub fn mentions(&self, reg: usize) -> &[u32] {
        &self.mentions[self.starts[reg] as usize..self.starts[reg + 1] as usize]
    }

    /// The first mention at or after a position.
    pub fn next_mention(&self, reg: usize, position: u32) -> Option<u32> {
        let mentions = self.mentions(reg);
        mentions
            .get(mentions.partition_point(|&mention| mention < position))
            .copied()
    }

    /// The position of the last step during which the register matters.
    pub fn end(&self, reg: usize) -> u32 {
        self.ends[reg]
    }
}
