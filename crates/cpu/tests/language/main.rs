//! The language through the real compiler and every form of the CPU back end.

#![expect(
    clippy::disallowed_methods,
    reason = "the C library is the reference, within a tolerance"
)]

mod builtins;
mod configurations;
mod generator;
mod loops;
mod random;
mod rig;
mod rules;
mod sampling;
