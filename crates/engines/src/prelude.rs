//! What an engine declares ahead of a user's text.

use crate::outline::Outline;

/// Declarations, each with the forms that it may take, the likeliest first.
///
/// A text does not always show which form it needs: a Shadertoy channel may be a cube map, and a
/// name that it declares itself may be in an `#if` that is left out. The other forms are tried
/// when it does not compile.
#[derive(Debug, Default)]
pub(crate) struct Prelude {
    items: Vec<Vec<String>>,
}

impl Prelude {
    /// Adds each declaration of `text`: a line, with the indented lines and brace that follow it.
    ///
    /// What the user declares is left out, as raw materials and shaders taken from a built game
    /// need, and so is a function that nothing calls.
    pub fn add(&mut self, text: &str, user: &Outline<'_>) {
        let mut later: Vec<Outline<'_>> = Vec::new();
        let mut items = Vec::new();
        for declaration in declarations(text).into_iter().rev() {
            let own = Outline::of([declaration]);
            let name = own.globals().iter().next().copied().unwrap_or_default();
            let is_needed = !own.defines(name)
                || user.mentions(name)
                || later.iter().any(|other| other.mentions(name));
            let forms: &[&str] = match (user.globals().contains(name), is_needed) {
                (true, _) => &["", declaration],
                (false, true) => &[declaration],
                (false, false) if user.has_directive("include") => &[declaration, ""],
                (false, false) => continue,
            };
            if !forms[0].is_empty() {
                later.push(own);
            }
            items.push(forms.iter().map(|&form| form.to_owned()).collect());
        }
        self.items.extend(items.into_iter().rev());
    }

    /// Adds a declaration that has several forms.
    pub fn add_one_of<S: Into<String>>(&mut self, forms: impl IntoIterator<Item = S>) {
        self.items.push(forms.into_iter().map(Into::into).collect());
    }

    /// Puts a text ahead of all that has been added.
    pub fn prepend(&mut self, text: impl Into<String>) {
        self.items.insert(0, vec![text.into()]);
    }

    /// The form that each declaration has at first.
    pub fn first_choice(&self) -> Vec<usize> {
        vec![0; self.items.len()]
    }

    /// Each other form, after its declaration.
    pub fn alternatives(&self) -> impl Iterator<Item = (usize, usize)> {
        let items = self.items.iter().enumerate();
        items.flat_map(|(item, forms)| (1..forms.len()).map(move |form| (item, form)))
    }

    pub fn text(&self, choice: &[usize]) -> String {
        let forms = self.items.iter().zip(choice);
        forms
            .flat_map(|(forms, &form)| [forms[form].trim_end(), "\n"])
            .collect()
    }
}

fn declarations(text: &str) -> Vec<&str> {
    let starts = text.match_indices('\n').map(|(at, _)| at + 1);
    let starts = starts.filter(|&at| !text[at..].starts_with([' ', '}', '\n', '\r']));
    let mut start = 0;
    let cut = |end| &text[std::mem::replace(&mut start, end)..end];
    starts.chain([text.len()]).map(cut).collect()
}
