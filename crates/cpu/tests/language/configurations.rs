//! Every way that the CPU back end can run a shader on this machine.

use std::num::NonZeroUsize;

use shadewright_cpu::{Cpu, Options, SimdLevel};

/// Few enough registers that nearly every program spills.
const STARVED: u8 = 8;

/// The interpreter, native code and starved native code, at each SIMD level that the processor has.
pub fn all() -> Vec<(String, Cpu)> {
    let mut all: Vec<(String, Cpu)> = Vec::new();
    for level in [SimdLevel::Baseline, SimdLevel::Avx2, SimdLevel::Avx512] {
        for (interpret, registers) in [(true, None), (false, None), (false, Some(STARVED))] {
            let options = Options {
                threads: NonZeroUsize::new(1),
                simd: Some(level),
                interpret,
                registers,
            };
            let cpu = Cpu::new(options).expect("the back end should start");
            let mut name = cpu.describe();
            if registers.is_some() && name.contains("native") {
                name += &format!(", {STARVED} registers");
            }
            if all.iter().all(|(known, _)| *known != name) {
                all.push((name, cpu));
            }
        }
    }
    all
}
