//! Reads words and terms off a translator's phrase table.

use rayon::prelude::*;
use ssmt_base::{Link, Progress, Result, Vocabulary, WordId};
use ssmt_phrase::Translation;
use ssmt_text::{Tokenizer, read_target};
use ssmt_translate::Translator;

use crate::concordance::{Concordance, Row};
use crate::text::{Line, is_hyphen};

const ROWS_PER_BATCH: usize = 1 << 14;

/// The pairs of the first table whose target starts and ends with a linked word. An occurrence of a source phrase gives
/// one such pair, so their counts are the corpus's.
fn tight_pairs(translator: &Translator) -> impl Iterator<Item = (Vec<WordId>, Translation<'_>)> {
    translator.tables[0].1.iter().flat_map(move |phrase| {
        let source = Vec::from_iter(phrase.words());
        let (length, fits) =
            (source.len(), source.iter().all(|&word| (word as usize) < translator.source_words.len()));
        let is_tight = move |pair: &Translation| {
            let is_linked = |at: usize| pair.links.iter().any(|link| usize::from(link[1]) == at);
            fits && pair.fits(length, translator.target_words.len())
                && is_linked(0)
                && is_linked(pair.words().len() - 1)
        };
        phrase.filter(is_tight).map(move |pair| (source.clone(), pair))
    })
}

/// Calls `visit` with each source word, a target word that it was linked to, and their count. A pair may come several times.
pub fn word_translations(translator: &Translator, mut visit: impl FnMut([&str; 2], f32)) {
    let [sources, targets] = written_words(translator);
    for (source, pair) in tight_pairs(translator).filter(|(source, _)| source.len() == 1) {
        for target in pair.linked_words() {
            visit([&sources[source[0] as usize], &targets[target as usize]], pair.count());
        }
    }
}

/// Each side's words without the model's escapes and marks of spacing.
fn written_words(translator: &Translator) -> [Vec<String>; 2] {
    let is_raw = translator.tokenizer != Tokenizer::Whitespace;
    let written = |word: &str| if is_raw { read_target(word).0.into() } else { word.into() };
    [&translator.source_words, &translator.target_words]
        .map(|words| Vocabulary::iter(words).map(written).collect())
}

/// A model word, and whether it needs no space before it and after it, as `l'` and `-` do not.
struct Token {
    text: String,
    is_glued: [bool; 2],
}

impl Token {
    fn new(tokenizer: Tokenizer, text: String) -> Self {
        let is_glued =
            [format!("a{text}"), format!("{text}a")].map(|joined| tokenizer.tokens(&joined).len() > 1);
        let is_protected = tokenizer.tokens(&text).iter().any(|token| token.protected);
        Self { text: if is_protected { String::new() } else { text }, is_glued }
    }
}

fn line(tokens: &[Token], words: impl Iterator<Item = WordId>) -> Line {
    let mut follows_glue = false;
    let spaced = words.map(|word| {
        let Token { text, is_glued } = &tokens[word as usize];
        (text.as_str(), !(std::mem::replace(&mut follows_glue, is_glued[1]) || is_glued[0]))
    });
    Line::of_tokens(&Vec::from_iter(spaced))
}

impl Concordance {
    /// Target words get their usual capitals. The model does not know those of the source.
    pub fn of_translator(translator: &Translator, progress: &Progress) -> Result<Self> {
        let (tokenizer, [sources, targets]) = (translator.tokenizer, written_words(translator));
        let sources: Vec<_> = sources.into_par_iter().map(|word| Token::new(tokenizer, word)).collect();
        let cased = |word: String| Token::new(tokenizer.reversed(), translator.recaser.usual_spelling(&word));
        let targets: Vec<_> = targets.into_par_iter().map(cased).collect();
        let row = |(source, pair): (Vec<WordId>, Translation)| -> Option<Row> {
            // A hyphen at either end shows that the phrase cuts a word.
            let ends = [source.first()?, source.last()?];
            (!ends.iter().any(|&&word| is_hyphen(&sources[word as usize].text))).then(|| {
                let links: Vec<Link> = pair.links.iter().map(|link| link.map(u32::from)).collect();
                ([line(&sources, source.iter().copied()), line(&targets, pair.words())], links, pair.count())
            })
        };
        let (mut concordance, mut pairs) = (Self::new(tokenizer), tight_pairs(translator).peekable());
        concordance.has_phrases = true;
        while pairs.peek().is_some() {
            progress.check()?;
            let batch = Vec::from_iter(pairs.by_ref().take(ROWS_PER_BATCH));
            concordance.add_rows(batch.into_par_iter().filter_map(row).collect());
        }
        Ok(concordance)
    }
}
