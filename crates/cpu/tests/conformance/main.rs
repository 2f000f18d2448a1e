//! The conformance suite on every form of the CPU back end.

#[path = "../language/configurations.rs"]
mod configurations;
mod suite;

fn backends() -> suite::Backends {
    let all = configurations::all().into_iter();
    all.map(|(name, cpu)| (name, Box::new(cpu) as _)).collect()
}

#[test]
#[ignore = "needs ../shared/conformance"]
fn the_shader_library_passes() {
    for (name, _) in backends() {
        println!("on {name}");
    }
    suite::run(backends, include_str!("misses.txt"));
}
