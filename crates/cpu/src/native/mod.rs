//! Native code.

use crate::SimdLevel;
use crate::batch::Batch;
use crate::kernel::{Kernel, Operation};
use crate::lanes::Chunk;
use crate::stage::{Call, Halt};

#[derive(Clone, Copy)]
pub enum Target {}
impl Target {
    pub fn new(_: SimdLevel, _: Option<u8>) -> Option<Self> {
        None
    }
}
pub fn keeps_whole(_: Operation) -> bool {
    false
}
pub enum Program {}
impl Program {
    pub fn new(_: &Kernel, target: Target) -> Option<Self> {
        match target {}
    }
    pub fn load(&self, _: &[u32], _: &mut Vec<Chunk>) {
        match *self {}
    }
    pub fn run(&self, _: &Call, _: &mut Batch, _: &mut [Chunk]) -> Result<(), Halt> {
        match *self {}
    }
}
