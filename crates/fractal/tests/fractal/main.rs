//! The engine against direct big-number iteration, and what is built on it.

mod colour;
mod counts;
mod explorer;
mod export;
mod locations;
mod support;
