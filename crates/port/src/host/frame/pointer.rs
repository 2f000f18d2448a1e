//! The lines that find the pointer, and that follow its button.

use super::Writer;
use crate::translate::{Code, fill};

/// The scene's name, and that of the list which holds it from frame to frame.
pub(super) const DRAG: &str = "mouse_drag";

impl Writer<'_> {
    pub(super) fn mentions(&self, name: &str) -> bool {
        let lines = self.code.prologue.iter().chain(&self.code.lines);
        lines
            .flat_map(|it| self.syntax.words(it))
            .any(|it| it == name)
    }

    /// Adds what the lines need to their prologue. Only a whole frame follows the button.
    pub(super) fn follow_pointer(&mut self, is_frame: bool) {
        let (rest, at) = std::mem::take(&mut self.rest);
        let (syntax, mouse) = (self.syntax, self.code.frame_names["mouse"].clone());
        let drags = is_frame && self.mentions(DRAG);
        if !drags && !mouse.iter().any(|it| self.mentions(&it.text)) {
            return;
        }
        let frame = std::mem::take(&mut self.code.lines);
        for axis in 0..2 {
            let mut place = Code::atom(self.spelling.pointer[axis]);
            if let Some(test) = self.spelling.is_pointer_placed {
                place = syntax.select(Code::atom(test).typed(true), place, rest[axis].clone());
            }
            self.code
                .statement(&fill(syntax.constant, &[&mouse[axis].text, &place.text]));
        }
        if drags {
            self.follow_button(&mouse);
        }
        let lines = std::mem::replace(&mut self.code.lines, frame);
        self.code.prologue.splice(at..at, lines);
    }

    fn follow_button(&mut self, mouse: &[Code]) {
        let (syntax, drag, zero) = (
            self.syntax,
            self.code.frame_names[DRAG].clone(),
            self.syntax.number(0.0),
        );
        let code = &mut self.code;
        code.tables.push((DRAG.into(), vec![zero.text.clone(); 4]));
        let store = |at: usize, value: &Code| format!("{} = {}", drag[at].text, value.text);
        let negative = |at: usize| store(at, &syntax.negated(syntax.call("abs", &drag[at..=at])));
        let up = syntax.binary(code.frame_names["size"][1].clone(), "-", mouse[1].clone());
        code.line(&syntax.commented(
            "Where a drag is, then where it began. Those two turn negative when it ends, and after its first frame.",
        ));
        code.statement(&negative(3));
        code.open(syntax.open_if, &[self.spelling.is_button_down]);
        code.statement(&store(0, &mouse[0]));
        code.statement(&store(1, &up));
        code.open(
            syntax.open_if,
            &[&syntax.binary(drag[2].clone(), "<=", zero).text],
        );
        code.statement(&store(2, &drag[0]));
        code.statement(&store(3, &drag[1]));
        code.close();
        code.depth -= 1;
        code.open(syntax.open_else, &[]);
        code.statement(&negative(2));
        code.close();
    }
}
