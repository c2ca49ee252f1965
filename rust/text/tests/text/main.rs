mod casing;
mod properties;
mod real_text;
mod spacing;
mod tokens;

use ssmt_base::{Link, Words};
use ssmt_text::{Output, Recaser, Renderer, Tokenizer};
use unicode_normalization::UnicodeNormalization;

const RAW: Tokenizer = Tokenizer::Unicode1;

fn words(split: fn(Tokenizer, &str, &mut Words), tokenizer: Tokenizer, line: &str) -> Vec<String> {
    let mut words = Words::default();
    split(tokenizer, line, &mut words);
    words.iter().map(String::from).collect()
}

fn surface(line: &str) -> Vec<String> {
    words(Tokenizer::surface_words, RAW, line)
}

fn source(line: &str) -> Vec<String> {
    words(Tokenizer::source_words, RAW, line)
}

fn target(line: &str) -> Vec<String> {
    words(Tokenizer::target_words, RAW, line)
}

/// Renders the model words of `translation` as the translation of `line`.
fn translate(recaser: &Recaser, line: &str, translation: &str, links: &[Link]) -> String {
    let words = target(translation);
    let output: Vec<_> = words.iter().map(|word| Output::Word(word)).collect();
    Renderer::new(RAW, recaser, line, &RAW.tokens(line)).render(&output, links)
}

fn round_trip(line: &str) -> String {
    translate(&Recaser::default(), "", line, &[])
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\x1c'..='\x1f').contains(&c)
}

/// A line up to case, NFC and runs of spaces.
fn canonical(line: &str) -> String {
    let spaced = line.split(is_space).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    spaced.nfc().collect::<String>().replace('İ', "i").to_lowercase().replace('ς', "σ").nfc().collect()
}
