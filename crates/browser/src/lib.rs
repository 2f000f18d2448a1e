//! The library as a WebAssembly module with three exports, which `web/src/worker.ts` calls.
//!
//! A packet is the length of some JSON, that JSON, and the blobs whose lengths it lists.
#![cfg(target_arch = "wasm32")]

mod editor;
mod files;
mod packet;
mod picture;
mod problems;
mod request;
mod session;

use std::cell::RefCell;

use self::packet::Packet;
use self::session::Session;

thread_local! {
    /// The request, and then its answer.
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
    static SESSION: RefCell<Session> = RefCell::default();
}

/// Makes room for a request, and says where to put it.
#[expect(unsafe_code, reason = "an export needs its own name")]
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    BUFFER.set(vec![0; length]);
    BUFFER.with_borrow_mut(|it| it.as_mut_ptr())
}

/// Carries out the request.
#[expect(unsafe_code, reason = "an export needs its own name")]
#[unsafe(no_mangle)]
pub extern "C" fn run() {
    // A panic traps, and the worker then finds this for an answer.
    std::panic::set_hook(Box::new(|panic| {
        BUFFER.set(Packet::from(serde_json::json!({ "panic": panic.to_string() })).into_bytes());
    }));
    shadewright_scene::SAMPLE_FETCHER.get_or_init(|| files::fetch_sample);
    let request = Packet::of_bytes(&BUFFER.take());
    BUFFER.set(
        SESSION
            .with_borrow_mut(|session| session.answer(request))
            .into_bytes(),
    );
}

/// Where the answer is, or null if there is none.
#[expect(unsafe_code, reason = "an export needs its own name")]
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> *const u8 {
    BUFFER.with_borrow(|it| it.first().map_or(std::ptr::null(), |_| it.as_ptr()))
}
