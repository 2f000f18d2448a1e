//! The sends whose values one draw surely has, so that those of different draws are not mixed.

use super::draws::{Drawn, What, are_rivals};
use super::sends::Send;
use super::tree::Id;

/// When a send runs on the way to a draw, and whether it always does.
fn turn<'a>(send: &Send<'a>, drawn: &Drawn<'a>) -> Option<((usize, Id), bool)> {
    let (routine, (via, assumed)) = (send.call.routine(), &drawn.via);
    let caller = send.name.assumed.caller(routine).map(|it| it.call);
    if caller
        .zip(assumed.caller(routine))
        .is_some_and(|(own, other)| own != other.call)
    {
        return None;
    }
    let stops = [drawn.selector, *via, drawn.call];
    [send.call].into_iter().chain(caller).find_map(|site| {
        let at = stops
            .iter()
            .rposition(|it| it.routine() == site.routine())?;
        // A function that sets the shader for its caller has ended by then.
        let is_before = at == 0 || site.id < stops[at].id;
        (is_before && !are_rivals(site, stops[at]))
            .then(|| ((at, site.id), stops[at].is_within(site.block())))
    })
}

/// Marks the last send that always runs before a draw and any after it, and puts those first.
pub(super) fn mark<'a>(sends: &mut [(Send<'a>, bool)], drawn: &Drawn<'a>) {
    let turns = Vec::from_iter(sends.iter().map(|it| turn(&it.0, drawn)));
    let last = turns
        .iter()
        .flatten()
        .filter(|it| it.1)
        .map(|it| it.0)
        .max();
    let Some(last) = last.filter(|_| drawn.what != What::Nothing) else {
        return;
    };
    for ((send, _), turn) in sends.iter_mut().zip(turns) {
        send.is_beside = turn.is_some_and(|it| it.0 >= last);
        let routine = send.call.routine();
        if let Some(caller) = drawn.via.1.caller(routine)
            && send.is_beside
            && send.name.assumed.caller(routine).is_none()
        {
            send.name.assumed = send.name.assumed.called(routine, caller);
        }
    }
    sends.sort_by_key(|it| !it.0.is_beside);
}
