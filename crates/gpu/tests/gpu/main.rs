//! The GPU back end against the CPU's. Every test needs an adapter, which may be a software driver.

mod arithmetic;
mod device;
#[path = "../../../cpu/tests/language/generator.rs"]
mod generator;
mod loops;
mod random;
mod raster;
#[path = "../../../cpu/tests/conformance/suite/mod.rs"]
mod suite;
mod support;
mod textures;

#[test]
#[ignore = "needs a GPU driver and ../shared/conformance"]
fn conformance_is_that_of_the_cpu() {
    let backends = || vec![("the GPU".to_owned(), Box::new(support::gpu()) as _)];
    let misses = include_str!("../../../cpu/tests/conformance/misses.txt");
    suite::run(backends, misses);
}
