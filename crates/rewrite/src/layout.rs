//! Where new declarations go, and the edits to `main` that every engine needs.

use shadewright_glsl::syntax::{self, Kind};
use shadewright_glsl::tree::StmtId;

use crate::draft::Draft;
use crate::pass::Pass;
use crate::refusal::Result;
use crate::text;
use crate::text::{Edit, Text};
use crate::tokens::Tokens;
use crate::tree::{assignment, is_return, statements, tails};

/// The offset after the comments that head a text, such as its licence. A later comment that
/// touches the first code belongs to that code.
pub fn heading_end(text: &Text) -> usize {
    if !text.is_authors(text.len() - text.trim_start().len()) {
        return 0;
    }
    let first = Tokens::of(text).first().map_or(text.len(), |it| it.start);
    let gaps = syntax::tokens(&text[..first]).filter(|it| it.kind == Kind::Comment);
    let comments: Vec<_> = gaps
        .map(|it| it.range())
        .chain(std::iter::once(first..first))
        .collect();
    let after_gap = comments.windows(2).rev().find_map(|pair| {
        let (start, gap) = (pair[0].end, &text[pair[0].end..pair[1].start]);
        let is_blank_line = text.is_authors(start - 1) && gap.matches('\n').count() > 1;
        gap.rfind('\n')
            .filter(|_| is_blank_line)
            .map(|end| start + end + 1)
    });
    after_gap.unwrap_or(if text.starts_line(first) {
        text.line_start(first)
    } else {
        first
    })
}

impl Draft {
    /// Where declarations go: after the heading, and any `precision` that follows it.
    fn top(&self) -> usize {
        let tokens = Tokens::of(self.text());
        match tokens.text(0) {
            "precision" if tokens.text(3) == ";" => self.text().next_line(tokens[3].end()),
            _ => heading_end(self.text()),
        }
    }

    /// Adds lines above all that the author declared.
    pub fn declare_at_top(&mut self, lines: impl Into<Text>) {
        let lines = lines.into();
        if !lines.is_empty() {
            let top = self.top();
            self.apply(vec![Edit::insert(top, text!["\n", lines, "\n"])]);
        }
    }

    /// Runs a statement wherever `main` ends.
    pub fn at_exits(&mut self, statement: &str) -> Result<()> {
        self.rewrite_once(|pass, _| {
            let body = pass.main_body();
            for exit in pass.returns(body) {
                pass.replace_with_lines(exit, vec![statement.into(), "return;".into()]);
            }
            let returns = |id: &StmtId| is_return(&pass.shader, *id);
            if !tails(&pass.shader, body).iter().all(returns) {
                pass.append(body, statement);
            }
        })
    }

    /// Makes `main` the only function that mentions an output.
    pub fn keep_in_main(&mut self, output: &str, wanted: &str) -> Result<()> {
        if !self.parse()?.only_main_mentions(output, 0..0) {
            let name = self.take_name(wanted);
            self.replace_word(output, &name);
            self.declare_at_top(format!("vec4 {name} = vec4(0.0);\n"));
            self.at_exits(&format!("{output} = {name};"))?;
        }
        Ok(())
    }

    /// Turns `main` into a function with that heading that returns what it wrote to `output`.
    /// The draft cannot be parsed afterwards.
    pub fn return_output(&mut self, output: &str, wanted: &str, heading: &str) -> Result<()> {
        self.keep_in_main(output, wanted)?;
        let local = self.take_name(wanted);
        self.rewrite_once(|pass, _| {
            pass.overwrite(pass.heading(pass.shader.main), heading);
            if !return_directly(pass, output) {
                return_through(pass, output, &local);
            }
        })?;
        self.replace_word(output, &local);
        Ok(())
    }

    /// The text, without the blank lines that edits have left side by side.
    pub fn finished(&self) -> Text {
        let text = self.text();
        let start = text.len() - text.trim_start_matches('\n').len();
        let mut edits = vec![Edit::replace(0..start, "")];
        let mut at = start;
        while let Some(found) = text[at..].find("\n\n\n") {
            let run = at + found;
            at = text.len() - text[run..].trim_start_matches('\n').len();
            if !text.is_as_written(run..at) {
                edits.push(Edit::replace(run + 2..at, ""));
            }
        }
        let text = text.edited(edits);
        text![text.slice(0..text.trim_end().len()), "\n"]
    }
}

/// Makes each `output = value;` a `return value;`, if the function ends after every one.
fn return_directly(pass: &Pass<'_>, output: &str) -> bool {
    let (shader, body) = (&pass.shader, pass.main_body());
    let stored = |id: StmtId| assignment(shader, id).filter(|it| shader[it.0].name == output);
    let pairs = statements(shader, body)
        .into_iter()
        .flat_map(|id| pass.statements(id).windows(2));
    let pairs: Vec<_> = pairs
        .filter(|it| stored(it[0]).is_some() && is_return(shader, it[1]))
        .collect();
    let mut last = tails(shader, body);
    last.retain(|&id| !is_return(shader, id));
    let stores: Vec<_> = pairs.iter().map(|pair| pair[0]).chain(last).collect();
    if pairs.len() != pass.returns(body).len()
        || stores.len() != pass.tokens.uses(output).count()
        || stores.iter().any(|&id| stored(id).is_none())
    {
        return false;
    }
    for (id, (_, value)) in stores.iter().filter_map(|&id| Some((id, stored(id)?))) {
        let start = pass.place(shader[id].span).start;
        let value = pass.place(shader[value].span).start;
        pass.overwrite(start..value, "return ");
    }
    pairs
        .iter()
        .for_each(|pair| pass.remove(shader[pair[1]].span));
    true
}

fn return_through(pass: &Pass<'_>, output: &str, local: &str) {
    let (shader, body) = (&pass.shader, pass.main_body());
    let first_mention = pass
        .tokens
        .uses(output)
        .next()
        .map(|at| pass.tokens[at].start);
    let exits = pass.returns(body);
    let first_exit = exits.first().map(|&id| pass.bytes(shader[id].span).start);
    let mut stores = pass.statements(body).iter().filter_map(|&id| {
        let (variable, value) = assignment(shader, id)?;
        let reads = pass.tokens.within(pass.bytes(shader[value].span));
        (shader[variable].name == output && reads.iter().all(|token| token.text != output))
            .then(|| pass.bytes(shader[id].span).start)
    });
    match stores.next() {
        Some(start) if Some(start) == first_mention && first_exit.is_none_or(|it| it > start) => {
            pass.insert(start, "vec4 ");
        }
        _ => pass.prepend(body, [format!("vec4 {local} = vec4(0.0);").into()]),
    }
    let statement = format!("return {local};");
    for exit in exits {
        pass.replace(shader[exit].span, &statement);
    }
    let last = pass.statements(body).last();
    if last.is_none_or(|&id| !is_return(shader, id)) {
        pass.append(body, &statement);
    }
}
