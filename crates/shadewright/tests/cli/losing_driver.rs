//! A Vulkan driver that the window's tests compile: Mesa's software one, except that it claims to be
//! hardware, and when there is a file called `lose`, takes that away and reports its device lost.

use std::ffi::{c_char, CStr};
use std::mem::transmute;
use std::sync::OnceLock;

type Lookup = unsafe extern "C" fn(usize, *const c_char) -> usize;
type Describe = unsafe extern "C" fn(usize, *mut u32);
type Submit = unsafe extern "C" fn(usize, u32, usize, u64) -> i32;
type WaitIdle = unsafe extern "C" fn(usize) -> i32;

const RTLD_NOW: i32 = 2;
const VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: u32 = 2;
const VK_ERROR_DEVICE_LOST: i32 = -4;

static DEVICE_LOOKUP: OnceLock<Lookup> = OnceLock::new();
static DESCRIBE: OnceLock<Describe> = OnceLock::new();
static SUBMIT: OnceLock<Submit> = OnceLock::new();
static WAIT_IDLE: OnceLock<WaitIdle> = OnceLock::new();

unsafe extern "C" {
    fn dlopen(name: *const c_char, flags: i32) -> usize;
    fn dlsym(library: usize, name: *const c_char) -> usize;
}

unsafe fn mesa(name: &CStr) -> usize {
    dlsym(
        dlopen(c"libvulkan_lvp.so".as_ptr(), RTLD_NOW),
        name.as_ptr(),
    )
}

#[no_mangle]
unsafe extern "C" fn vk_icdNegotiateLoaderICDInterfaceVersion(version: *mut u32) -> i32 {
    // Later versions ask for more functions by name.
    *version = 3;
    let negotiate: unsafe extern "C" fn(*mut u32) -> i32 =
        transmute(mesa(c"vk_icdNegotiateLoaderICDInterfaceVersion"));
    negotiate(version)
}

#[no_mangle]
unsafe extern "C" fn vk_icdGetInstanceProcAddr(instance: usize, name: *const c_char) -> usize {
    let lookup: Lookup = transmute(mesa(c"vk_icdGetInstanceProcAddr"));
    let found = lookup(instance, name);
    match CStr::from_ptr(name).to_bytes() {
        b"vkGetDeviceProcAddr" if found != 0 => {
            DEVICE_LOOKUP.get_or_init(|| transmute(found));
            device_lookup as Lookup as usize
        }
        b"vkGetPhysicalDeviceProperties" if found != 0 => {
            DESCRIBE.get_or_init(|| transmute(found));
            describe as Describe as usize
        }
        _ => found,
    }
}

unsafe extern "C" fn describe(device: usize, properties: *mut u32) {
    DESCRIBE.wait()(device, properties);
    // The type comes after two versions and two identifiers.
    *properties.add(4) = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

unsafe extern "C" fn device_lookup(device: usize, name: *const c_char) -> usize {
    let found = DEVICE_LOOKUP.wait()(device, name);
    if found == 0 || CStr::from_ptr(name) != c"vkQueueSubmit" {
        return found;
    }
    SUBMIT.get_or_init(|| transmute(found));
    WAIT_IDLE.get_or_init(|| transmute(DEVICE_LOOKUP.wait()(device, c"vkQueueWaitIdle".as_ptr())));
    submit as Submit as usize
}

unsafe extern "C" fn submit(queue: usize, count: u32, work: usize, fence: u64) -> i32 {
    let outcome = SUBMIT.wait()(queue, count, work, fence);
    if std::fs::remove_file("lose").is_err() {
        return outcome;
    }
    // A lost device runs nothing more, so its caller frees the work at once.
    WAIT_IDLE.wait()(queue);
    VK_ERROR_DEVICE_LOST
}
