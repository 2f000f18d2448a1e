//! Any bytes as a shader. Start it from `crates/glsl/tests/front_end/shaders`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    shadewright_fuzz::exercise(bytes.len(), &String::from_utf8_lossy(bytes));
});
