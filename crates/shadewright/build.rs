//! What the program needs on Windows alone.

use std::env::var;

/// What Linux and macOS give the main thread. Windows gives it 1 MiB.
const STACK_BYTES: usize = 8 << 20;

fn main() {
    println!("cargo::rerun-if-changed=icon.ico");
    if var("CARGO_CFG_TARGET_OS").as_deref() != Ok("windows") {
        return;
    }
    match var("CARGO_CFG_TARGET_ENV").as_deref() {
        Ok("msvc") => println!("cargo::rustc-link-arg-bins=/STACK:{STACK_BYTES}"),
        _ => println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK_BYTES}"),
    }
    let mut resource = winresource::WindowsResource::new();
    resource.set_icon("icon.ico");
    resource.set("ProductName", "Shadewright");
    resource.set("FileDescription", "Shadewright");
    // For the program alone, since a game that uses the library has an icon of its own.
    if let Err(cause) = resource.compile_for("shadewright") {
        println!("cargo::warning=the program will have no icon: {cause}");
    }
}
