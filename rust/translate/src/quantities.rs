//! Translates a sentence so that its quantities keep their values and units.

use std::ops::Range;

use ssmt_base::{Result, Words};
use ssmt_decode::ExtraOption;
use ssmt_quantity::{Draft, Plan};
use ssmt_text::{Glossary, Token, Tokenizer};

use crate::segment::Segment;
use crate::translation::Translation;
use crate::translator::Translator;

/// After this many translations that changed a quantity, all of the sentence's quantities are pinned.
const MOST_FAILURES: usize = 2;

impl Translator {
    /// Gives the sentence's number of tokens, and the n-best list that `translate` finds for a draft of it.
    pub(crate) fn keeping_quantities(
        &self,
        sentence: &str,
        glossary: Option<&Glossary>,
        mut translate: impl FnMut(&Segment) -> Result<Vec<Translation>>,
    ) -> Result<(usize, Vec<Translation>)> {
        let Some((mut plan, tokens)) = self.plan(sentence, glossary) else {
            let segment = Segment::new(self, sentence, glossary);
            return Ok((segment.tokens.len(), translate(&segment)?));
        };
        let mut failures = 0;
        loop {
            let draft = plan.draft();
            let mut segment = Segment::new(self, &draft.text, glossary);
            keep(&mut segment, &draft);
            let mut list = translate(&segment)?;
            failures += 1;
            // Only the best translation decides, so that it is the same in a list of any length.
            if !plan.pin_changes(&list[0].text, failures >= MOST_FAILURES) {
                let others = list.split_off(1);
                list.extend(others.into_iter().filter(|translation| plan.is_kept_by(&translation.text)));
                link_to_sentence(&mut list, &draft, [&segment.tokens, &tokens]);
                return Ok((tokens.len(), list));
            }
        }
    }

    /// `None` if there is nothing to plan. Protected spans and the glossary's terms are left alone.
    fn plan<'a>(&'a self, sentence: &'a str, glossary: Option<&Glossary>) -> Option<(Plan<'a>, Vec<Token>)> {
        if self.tokenizer == Tokenizer::Whitespace {
            return None;
        }
        let mut plan = self.quantities.plan(sentence, &|words| self.has_phrase(words));
        if plan.is_empty() {
            return None;
        }
        let tokens = self.tokenizer.tokens(sentence);
        let protected = tokens.iter().filter(|token| token.protected);
        plan.spare(&Vec::from_iter(protected.map(|token| token.bytes.clone())));
        if let Some(glossary) = glossary {
            plan.spare(&self.term_bytes(glossary, sentence, &self.tokenizer.layout(sentence).kept));
        }
        Some((plan, tokens))
    }

    fn has_phrase(&self, text: &str) -> bool {
        let mut words = Words::default();
        self.tokenizer.source_words(text, &mut words);
        let ids: Vec<_> = words.iter().map(|word| self.source_words.id(word)).collect();
        self.tables.iter().any(|(_, table)| table.find(&ids).is_some())
    }
}

/// Makes the decoder copy the draft's kept ranges, each together with any copied span that it overlaps.
fn keep(Segment { tokens, input, terms, .. }: &mut Segment, draft: &Draft) {
    let span = |bytes: &Range<usize>| {
        tokens.partition_point(|token| token.bytes.end <= bytes.start)
            ..tokens.partition_point(|token| token.bytes.start < bytes.end)
    };
    let mut spans: Vec<_> = draft.kept.iter().map(span).collect();
    // What is already in the target language is no term of the source.
    let is_free = |term: &Range<usize>| {
        spans
            .get(spans.partition_point(|span| span.end <= term.start))
            .is_none_or(|span| span.start >= term.end)
    };
    terms.retain(|(span, _)| is_free(span));
    input.extras.retain(|extra| extra.words.is_none() || is_free(&extra.span));
    spans.extend(input.extras.extract_if(.., |extra| extra.words.is_none()).map(|extra| extra.span));
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, span| {
        let overlaps = next.start < span.end;
        if overlaps {
            span.end = span.end.max(next.end);
        }
        overlaps
    });
    input.extras.extend(spans.into_iter().map(|span| ExtraOption {
        span,
        forced: true,
        ..ExtraOption::default()
    }));
}

/// Makes links that start at the draft's tokens start at the sentence's.
fn link_to_sentence(list: &mut [Translation], draft: &Draft, [drafted, tokens]: [&[Token]; 2]) {
    let origin = |token: &Token| {
        let offset = draft.origin(token.bytes.start);
        tokens.partition_point(|token| token.bytes.end <= offset).min(tokens.len() - 1) as u32
    };
    let origins: Vec<_> = drafted.iter().map(origin).collect();
    for Translation { links, .. } in list {
        links.iter_mut().for_each(|link| link[0] = origins[link[0] as usize]);
        links.dedup();
    }
}
