//! Turns the decoder's derivations into text, and rejects those that lose or misplace a tag, placeholder or number.

use ssmt_base::Link;
use ssmt_decode::Derivation;
use ssmt_text::{Literals, Output, Renderer, Tokenizer, insert_tags, is_balanced};

use crate::segment::{Attempt, Segment};
use crate::sentence::{Sentence, word_id};
use crate::translation::Translation;
use crate::translator::Translator;

/// Holds what all of a segment's translations share.
pub struct OutputBuilder<'a> {
    segment: &'a Segment<'a>,
    renderer: Renderer<'a>,
    /// The placeholders and numbers that the output must have. Tokenised text is not checked.
    literals: Option<Literals>,
    must_balance: bool,
    /// How many numbers of the source follow another with only a space between.
    adjacent_numbers: usize,
    /// The words that a person has typed, with which each derivation starts.
    typed: Option<&'a Sentence>,
    /// Whether each source token has a capital that its position does not explain. It is `None` for a word in
    /// capitals, and only a model that has learned needs it.
    capitals: Vec<Option<bool>>,
    output: Vec<Output<'a>>,
}

impl<'a> OutputBuilder<'a> {
    pub fn new(segment: &'a Segment<'a>) -> Self {
        let Translator { tokenizer, recaser, .. } = segment.translator;
        Self {
            segment,
            renderer: Renderer::new(*tokenizer, recaser, segment.text, &segment.tokens),
            literals: (*tokenizer != Tokenizer::Whitespace).then(|| expected_literals(segment)),
            must_balance: segment.tokens.iter().any(|token| token.protected) && is_balanced(segment.text),
            adjacent_numbers: adjacent_numbers(segment.text),
            typed: None,
            capitals: capitals(segment),
            output: Vec::new(),
        }
    }

    /// For translations that start with these words. They are not checked, since a person may have changed a literal.
    pub fn after(segment: &'a Segment<'a>, typed: &'a Sentence) -> Self {
        Self { typed: Some(typed), literals: None, ..Self::new(segment) }
    }

    /// Gives `None` if the derivation omits every word, breaks a pair of tags, reorders positional placeholders or changes a literal.
    pub fn build(&mut self, mut derivation: Derivation, attempt: Attempt) -> Option<Translation> {
        let Segment { shown, layout, .. } = self.segment;
        if !layout.pairs.is_empty() {
            let links = derivation.links.iter_mut().chain(&mut derivation.copies);
            links.for_each(|link| link[0] = shown[link[0] as usize] as u32);
            derivation.related.iter_mut().for_each(|form| form.position = shown[form.position]);
        }
        if derivation.words.is_empty() && !shown.is_empty() {
            return None;
        }
        let guesses = self.segment.guesses(&derivation);
        self.choose_output(&derivation);
        if attempt != Attempt::Copied {
            self.segment.substitute(&mut self.output);
        }
        let Derivation { mut links, features, score, .. } = derivation;
        self.output = insert_tags(&layout.pairs, std::mem::take(&mut self.output), &mut links)?;
        let text = self.renderer.render(&self.output, &links);
        // Phrases keep their literals, but spacing can still join two of them, or make one out of a `%` and a word.
        let found = || Literals::of_text(self.segment.translator.tokenizer.reversed(), &text);
        let keeps_literals = || self.literals.as_ref().is_none_or(|own| own.agree_with(&found()));
        (attempt == Attempt::Copied || self.typed.is_some() || self.keeps_order(&links) && keeps_literals())
            .then_some(Translation {
                text,
                length: self.output.len(),
                links,
                features,
                score,
                guesses,
                mismatch: 0.0,
            })
    }

    fn choose_output(&mut self, Derivation { words, links, copies, .. }: &Derivation) {
        let (Segment { translator, terms, input, .. }, output) = (self.segment, &mut self.output);
        let Translator { language_models, learned, .. } = translator;
        // A copied word or a glossary term is empty here, and is replaced below.
        output.clear();
        output.extend(words.iter().map(|&word| Output::Word(translator.target_word(word))));
        for &[from, to] in links.iter().filter(|_| !learned.is_empty()) {
            let (word, has_capital) = (words[to as usize], self.capitals[from as usize]);
            let applies = !input.is_muted || word as usize >= translator.target_words.len();
            if applies
                && let Some(has_capital) = has_capital
                && let Some(spelled) = learned.spelled((word, translator.target_word(word)), has_capital)
            {
                output[to as usize] = spelled;
            }
        }
        for &[from, to] in copies {
            output[to as usize] = Output::Copy(from as usize);
        }
        let mut term_end = 0;
        for [from, to] in links.iter().map(|link| link.map(|end| end as usize)) {
            // The first link of a term is that between the first words.
            if let Ok(index) = terms.binary_search_by_key(&from, |(span, _)| span.start)
                && to >= term_end
                && !matches!(output[to], Output::Copy(_))
                && self.typed.is_none_or(|typed| {
                    to >= typed.ids.len()
                        || words[to] == word_id(&translator.target_words, &terms[index].1.words[0])
                })
            {
                let term = &terms[index].1;
                output[to..].iter_mut().zip(term.output()).for_each(|(place, word)| *place = word);
                term_end = to + term.words.len();
            }
            // A phrase from self-training can hold a copied name, whose case no target text has shown.
            if words[to] == input.copies[from]
                && to >= term_end
                && !matches!(output[to], Output::Copy(_))
                && !language_models.iter().any(|(_, lm)| lm.knows(words[to]))
            {
                output[to] = Output::Copy(from);
            }
        }
        let typed = self.typed.into_iter().flat_map(|typed| typed.words.iter().zip(typed.spellings.iter()));
        output
            .iter_mut()
            .zip(typed)
            .for_each(|(place, (word, spelling))| *place = Output::Spelled { word, spelling });
    }

    /// Whether brackets and quotation marks pair up, and numbers stay apart. A phrase often brings one half of the
    /// quotation marks that a placeholder had in the corpus, and `75 to 600` without its `to` reads as one number.
    pub fn is_well_formed(&self, Translation { text, .. }: &Translation) -> bool {
        (!self.must_balance || is_balanced(text))
            && (self.literals.is_none() || adjacent_numbers(text) <= self.adjacent_numbers)
    }

    /// Identical placeholders can change places without a trace in the text, so this goes by the links.
    fn keeps_order(&self, links: &[Link]) -> bool {
        let ordered = &self.segment.layout.ordered;
        if ordered.is_empty() {
            return true;
        }
        let keeps_placeholder = |&&[from, to]: &&Link| {
            ordered.binary_search(&(from as usize)).is_ok()
                && match self.output[to as usize] {
                    Output::Word(word) => word.contains(['%', '{']),
                    _ => true,
                }
        };
        let mut kept: Vec<_> = links.iter().filter(keeps_placeholder).collect();
        kept.sort_unstable();
        kept.is_sorted_by_key(|link| link[1])
    }
}

fn capitals(Segment { translator, text, .. }: &Segment) -> Vec<Option<bool>> {
    if translator.learned.is_empty() {
        return Vec::new();
    }
    let sentence = translator.source_sentence_without(text, &[]);
    (0..sentence.ids.len())
        .map(|at| (!sentence.is_in_capitals(at)).then(|| sentence.has_own_capital(at)))
        .collect()
}

fn adjacent_numbers(text: &str) -> usize {
    let is_between_digits = |&(at, _): &(usize, &str)| {
        text[..at].ends_with(char::is_numeric) && text[at + 1..].starts_with(char::is_numeric)
    };
    text.match_indices(' ').filter(is_between_digits).count()
}

/// The literals of the segment once its glossary terms are translated.
fn expected_literals(Segment { translator, text, tokens, terms, .. }: &Segment) -> Literals {
    let (mut expected, mut end) = (String::new(), 0);
    for (span, term) in terms {
        expected.extend([&text[end..tokens[span.start].bytes.start], " ", &term.translation, " "]);
        end = tokens[span.end - 1].bytes.end;
    }
    expected.push_str(&text[end..]);
    Literals::of_text(translator.tokenizer, &expected)
}
