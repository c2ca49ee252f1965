//! Turns the decoder's output words into a line of text.

use ssmt_base::Link;

use crate::casing::CaseRestorer;
use crate::characters::is_separator;
use crate::detokenizer::Detokenizer;
use crate::{Recaser, Token, Tokenizer};

/// The output reserves this much for each token, which spares most lines a second allocation.
const BYTES_PER_TOKEN: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output<'a> {
    /// A target model word.
    Word(&'a str),
    /// A target model word whose capitals are given.
    Spelled { word: &'a str, spelling: &'a str },
    /// The index of a source token.
    Copy(usize),
    /// The index of one of a pair of source tags. The words are spaced as if it were not there.
    Tag(usize),
}

/// Spaces and cases the translations of one line.
pub struct Renderer<'a> {
    line: &'a str,
    tokens: &'a [Token],
    /// `None` for tokenised text.
    raw: Option<(Detokenizer<'a>, CaseRestorer<'a>)>,
}

impl<'a> Renderer<'a> {
    pub fn new(tokenizer: Tokenizer, recaser: &'a Recaser, line: &'a str, tokens: &'a [Token]) -> Self {
        let raw = (tokenizer != Tokenizer::Whitespace).then(|| {
            let detokenizer = Detokenizer::new(tokenizer, recaser, line, tokens);
            let restorer = CaseRestorer::new(tokenizer, recaser, detokenizer.source_tokens());
            (detokenizer, restorer)
        });
        Self { line, tokens, raw }
    }

    /// A link is a source token and an index into `output`; copies need none. Copies and links that point outside
    /// the line are ignored.
    pub fn render(&mut self, output: &[Output<'a>], links: &[Link]) -> String {
        let mut text = String::with_capacity(BYTES_PER_TOKEN * output.len());
        if let Some((detokenizer, restorer)) = &mut self.raw {
            detokenizer.arrange(output);
            restorer.write(&detokenizer.tokens, &detokenizer.placed, links, &mut text);
        } else {
            for word in output.iter().map(|&item| self.verbatim(item)).filter(|word| !word.is_empty()) {
                text.push_str(word);
                text.push(' ');
            }
            text.pop();
        }
        // Checking bytes is many times quicker, and an n-best list renders every entry.
        let may_have_separator =
            text.bytes().fold(false, |found, byte| found | matches!(byte, ..0x20 | 0xC2 | 0xE2));
        if may_have_separator { text.replace(is_separator, " ") } else { text }
    }

    #[inline]
    fn verbatim(&self, item: Output<'a>) -> &'a str {
        match item {
            Output::Word(word) | Output::Spelled { word, .. } => word,
            Output::Copy(index) | Output::Tag(index) => {
                self.tokens.get(index).map_or("", |token| token.text(self.line))
            }
        }
    }
}
