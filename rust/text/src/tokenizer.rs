use std::ops::Range;

use serde::{Deserialize, Serialize};
use ssmt_base::Words;

/// How lines become words. Models store it, and the stored name is its version.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tokenizer {
    #[serde(rename = "whitespace")]
    Whitespace,
    #[serde(rename = "unicode-1")]
    Unicode,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub bytes: Range<usize>,
    /// In code points, as Python indexes.
    pub chars: Range<usize>,
    pub protected: bool,
}

impl Tokenizer {
    pub fn tokens(self, line: &str) -> Vec<Token> {
        let (mut tokens, mut byte, mut char) = (Vec::new(), 0, 0);
        for piece in line.split_inclusive(char::is_whitespace) {
            let word = piece.trim_end();
            if !word.is_empty() {
                let chars = char..char + word.chars().count();
                tokens.push(Token { bytes: byte..byte + word.len(), chars, protected: false });
            }
            byte += piece.len();
            char += piece.chars().count();
        }
        tokens
    }

    pub fn surface_words(self, line: &str, out: &mut Words) {
        line.split_whitespace().for_each(|word| out.push(word));
    }

    pub fn source_words(self, line: &str, out: &mut Words) {
        self.surface_words(line, out);
    }

    pub fn target_words(self, line: &str, out: &mut Words) {
        self.surface_words(line, out);
    }

    pub fn copied_word(self, line: &str, token: &Token) -> String {
        line[token.bytes.clone()].into()
    }
}
