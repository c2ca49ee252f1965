use ssmt_base::Link;

use crate::{Recaser, Token, Tokenizer};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output<'a> {
    /// A target model word.
    Word(&'a str),
    /// The index of a source token.
    Copy(usize),
}

pub fn render(
    _tokenizer: Tokenizer,
    _recaser: &Recaser,
    source_line: &str,
    source_tokens: &[Token],
    output: &[Output],
    _links: &[Link],
) -> String {
    let words = output.iter().map(|item| match *item {
        Output::Word(word) => word,
        Output::Copy(index) => &source_line[source_tokens[index].bytes.clone()],
    });
    words.collect::<Vec<_>>().join(" ")
}
