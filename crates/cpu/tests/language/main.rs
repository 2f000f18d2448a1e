//! The language through the real compiler and every form of the CPU back end.

mod builtins;
mod configurations;
mod generator;
mod loops;
mod random;
mod rig;
mod rules;
mod sampling;
