//! Paired tags in a completion. The decoder places them by the links, but a person may have typed some elsewhere.

use ssmt_text::Tokenizer;

/// The paired tags of a line, each with whether it has been typed.
pub struct Tags<'a>(Vec<(&'a str, bool)>);

impl<'a> Tags<'a> {
    pub fn new(tokenizer: Tokenizer, line: &'a str) -> Self {
        let (tokens, mut tags) = (tokenizer.tokens(line), tokenizer.layout(line).pairs.into_flattened());
        tags.sort_unstable();
        Self(tags.into_iter().map(|tag| (&line[tokens[tag].bytes.clone()], false)).collect())
    }

    /// The typed text without these tags.
    pub fn taken_from(mut self, mut typed: String) -> (String, Self) {
        for (tag, is_typed) in &mut self.0 {
            *is_typed = typed.contains(*tag);
            typed = typed.replacen(*tag, "", 1);
        }
        (typed, self)
    }

    /// What follows the typed part in a rendered translation, whose spaces and capitals may differ from those typed. It has
    /// exactly the tags that are yet to be typed.
    pub fn rest_of(&self, mut text: &str, typed: &str) -> String {
        let (mut unseen, mut letters) =
            (self.0.clone(), typed.chars().filter(|c| !c.is_whitespace()).count());
        let (mut rest, mut overdue) = (String::new(), String::new());
        while let Some(next) = text.chars().next() {
            if letters == 0 && !next.is_alphanumeric() {
                rest.push_str(&std::mem::take(&mut overdue));
            }
            if let Some(at) = unseen.iter().position(|(tag, _)| text.starts_with(tag)) {
                let (tag, is_typed) = unseen.remove(at);
                if !is_typed {
                    if letters == 0 { &mut rest } else { &mut overdue }.push_str(tag);
                }
                text = &text[tag.len()..];
                continue;
            }
            match letters {
                0 => rest.push(next),
                _ => letters -= usize::from(!next.is_whitespace()),
            }
            text = &text[next.len_utf8()..];
        }
        rest + &overdue
    }
}
