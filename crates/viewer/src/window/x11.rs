//! What only a window on X11 has to see to.

use std::panic;

use eframe::UserEvent;
use winit::event_loop::EventLoopBuilder;
use winit::platform::x11::EventLoopBuilderExtX11;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::ConnectionExt;

/// Takes X11 wherever it answers, XWayland included, since on Wayland itself winit hears of no
/// dropped files. Says whether the display's own colours are other than 8 bits each.
pub fn prefer(events: &mut EventLoopBuilder<UserEvent>) -> bool {
    let Ok((server, screen)) = x11rb::connect(None) else {
        return false;
    };
    events.with_x11();
    let depth = server.setup().roots[screen].root_depth;
    let usual_hook = panic::take_hook();
    // Once the server has gone, winit panics, and again as it unwinds. Xlib would exit too.
    panic::set_hook(Box::new(move |panic| {
        let asked = server.get_input_focus();
        if asked.is_ok_and(|cookie| cookie.reply().is_ok()) {
            return usual_hook(panic);
        }
        shadewright_core::discard_unfinished();
        eprintln!("error: the window is closed, since its display has gone");
        std::process::exit(1);
    }));
    !matches!(depth, 24 | 32)
}
