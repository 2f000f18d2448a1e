//! Reading the branches of `#if` that are left out, by assuming what they test.

use shadewright_glsl::syntax;

use crate::view::View;

pub(crate) type Assumptions = Vec<(String, bool)>;

impl View<'_> {
    /// What must be assumed for each of some offsets, which are in order, to be compiled.
    pub fn assumptions(self, offsets: &[usize]) -> Vec<Assumptions> {
        let (code, start) = (self.source().code(), self.source().code_range().start);
        let mut directives = syntax::directives(code).peekable();
        // Each open `#if`: where it starts, and the conditions so far. An `#else` has an empty one.
        let mut open: Vec<(usize, Vec<String>)> = Vec::new();
        let each = offsets.iter().map(|&offset| {
            while let Some(line) = directives.next_if(|it| start + it.range.start <= offset) {
                let condition = || syntax::condition(&code[line.range.start + 1..]);
                match (line.name, open.last_mut()) {
                    ("if" | "ifdef" | "ifndef", _) => {
                        open.push((start + line.range.start, vec![condition()]))
                    }
                    ("elif", Some(last)) => last.1.push(condition()),
                    ("else", Some(last)) => last.1.push(String::new()),
                    ("endif", _) => _ = open.pop(),
                    _ => {}
                }
            }
            let inner = open.iter().skip(1).map(|it| it.0).chain([offset]);
            let left_out = open.iter().zip(inner).filter(|it| !self.is_active(it.1));
            let all = left_out.flat_map(|((_, conditions), _)| {
                let each = conditions.iter().enumerate();
                each.map(|(at, it)| (it.clone(), at + 1 == conditions.len()))
            });
            all.filter(|it| !it.0.is_empty()).collect()
        });
        each.collect()
    }
}
