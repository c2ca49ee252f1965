//! Candidates and features from a word's contexts and frequency in the monolingual texts.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use ssmt_base::{Progress, Result, Vocabulary, WordId};

use crate::context_vectors::{CONTEXTS_KEPT, ContextVector, InvertedIndex, Window, normalised};
use crate::copy_rates::CopyRates;
use crate::scores::SparseSums;
use crate::variants::Variant;
use crate::{Candidates, Feature, Lexicon, MonolingualData, Phrase, best, summed};

/// The three windows capture a word's syntax, its collocations and its topic.
const WINDOWS: [Window; 3] = [Window::Ordered, Window::Around(3), Window::Around(10)];
/// There is a feature for each window, and one for the second window pooled over a word and its variants.
const COSINE_FEATURES: [Feature; 4] = [Feature::Ordered, Feature::Near, Feature::Topic, Feature::Pooled];
/// A variant is pooled only above this probability of meaning the same, or it would blur the vector.
const POOLING_PROBABILITY: f32 = 0.2;
/// The next five constants bound the ranker's work. Each cosine shortlists target words and proposes its best,
/// and their sum proposes more. The most similar source words propose their translations as synonyms.
const SHORTLIST: usize = 30;
const PROPOSED_BY_EACH: usize = 2;
const PROPOSED_BY_ALL: usize = 8;
const SIMILAR_WORDS: usize = 12;
const SYNONYMS: usize = 4;

/// The context vectors of both texts. All folds share them, since a word is not in its own context.
pub struct Contexts<'a> {
    /// For each window, the index of target words, and the source words' vectors in the target language.
    bilingual: Vec<(InvertedIndex, Vec<ContextVector>)>,
    /// The index and the vectors that compare source words with each other.
    monolingual: (InvertedIndex, Vec<ContextVector>),
    bigrams: FxHashMap<&'a [WordId], f32>,
}

impl<'a> Contexts<'a> {
    pub fn new(lexicon: &Lexicon<'a>, progress: &Progress) -> Result<Self> {
        let monolingual = lexicon.monolingual;
        let ([source, target], [sources, targets]) = (monolingual.texts, &monolingual.occurrences);
        let mut glossed = source.clone();
        for word in glossed.items_mut() {
            *word = lexicon
                .head(lexicon.options(*word).first().map_or(monolingual.copy(*word), |option| option.0));
        }
        let bilingual = |window: &Window| {
            let index = InvertedIndex::new(&window.vectors(targets, target, None), targets);
            progress.check()?;
            let vectors = window.vectors(sources, &glossed, Some(&index));
            Ok((index, vectors))
        };
        let windows = if target.is_empty() { &[][..] } else { &WINDOWS };
        let bilingual = windows.par_iter().map(bilingual).collect::<Result<_>>()?;
        progress.check()?;
        let vectors = Window::Ordered.vectors(sources, &glossed, None);
        progress.check()?;
        let bigrams = summed(target.iter().flat_map(|words| words.windows(2)).map(|bigram| (bigram, 1.0)));
        Ok(Self { bilingual, monolingual: (InvertedIndex::new(&vectors, sources), vectors), bigrams })
    }
}

/// One thread's buffers for cosines with target words and with source words.
pub struct Cosines {
    by_window: [SparseSums; COSINE_FEATURES.len()],
    sources: SparseSums,
}

impl Cosines {
    pub fn new(monolingual: &MonolingualData) -> Self {
        let [sources, targets] = monolingual.words.map(Vocabulary::len);
        let by_window = COSINE_FEATURES.map(|_| SparseSums::new(targets));
        Self { by_window, sources: SparseSums::new(sources) }
    }
}

/// The context and frequency statistics that depend on one fold's lexicon.
pub struct ContextFeatures<'a> {
    lexicon: &'a Lexicon<'a>,
    contexts: &'a Contexts<'a>,
    copy_rates: CopyRates<'a>,
    /// The frequency that each target word would have in a translation of the source text's known words.
    expected: Vec<f32>,
}

impl<'a> ContextFeatures<'a> {
    pub fn new(lexicon: &'a Lexicon, contexts: &'a Contexts) -> Self {
        let monolingual = lexicon.monolingual;
        let mut expected = vec![0.0; monolingual.words[1].len()];
        for word in lexicon.known() {
            for (phrase, probability) in lexicon.options(word) {
                let frequency = probability * monolingual.occurrences[0].frequency(word);
                phrase.words().iter().for_each(|&word| expected[word as usize] += frequency);
            }
        }
        Self { lexicon, contexts, copy_rates: CopyRates::new(lexicon), expected }
    }

    /// Proposes target words with similar contexts, and the translations of similar source words.
    pub fn compare(
        &self,
        word: WordId,
        variants: &[Variant],
        cosines: &mut Cosines,
        candidates: &mut Candidates,
    ) {
        self.compare_with_targets(word, variants, &mut cosines.by_window);
        let by_window = &cosines.by_window;
        let together = |target| by_window.iter().map(|cosines| cosines.get(target)).sum::<f32>();
        let shortlists = by_window.each_ref().map(|cosines| cosines.best(SHORTLIST));
        let joint: FxHashMap<_, _> = (shortlists.iter().flatten())
            .map(|&(target, _)| (target, together(target) * self.frequency_fit(word, target)))
            .collect();
        let firsts = shortlists.iter().flat_map(|list| list.iter().take(PROPOSED_BY_EACH).copied());
        for (target, _) in firsts.chain(best(joint, PROPOSED_BY_ALL)) {
            candidates.row(Phrase::word(target));
        }
        self.compare_with_sources(word, variants, &mut cosines.sources, candidates);
        for (cosines, feature) in by_window.iter().zip(COSINE_FEATURES) {
            let sum = |phrase: Phrase| phrase.words().iter().map(|&word| cosines.get(word)).sum::<f32>();
            candidates.set_with_share(feature, |phrase| sum(phrase) / phrase.words().len() as f32);
        }
    }

    fn compare_with_targets(&self, word: WordId, variants: &[Variant], by_window: &mut [SparseSums]) {
        for ((index, vectors), cosines) in self.contexts.bilingual.iter().zip(&mut *by_window) {
            index.compare(&vectors[word as usize], cosines);
        }
        if let Some((index, vectors)) = self.contexts.bilingual.get(1) {
            let close = variants.iter().map(|v| (v.word, v.prob)).filter(|v| v.1 > POOLING_PROBABILITY);
            let contexts = close.chain([(word, 1.0)]).flat_map(|(word, prob)| {
                let weight = prob * self.lexicon.monolingual.occurrences[0].count(word).ln_1p();
                vectors[word as usize].iter().map(move |&(context, own)| (context, own * weight))
            });
            index.compare(&normalised(best(summed(contexts), CONTEXTS_KEPT)), &mut by_window[3]);
        }
    }

    fn compare_with_sources(
        &self,
        word: WordId,
        variants: &[Variant],
        cosines: &mut SparseSums,
        candidates: &mut Candidates,
    ) {
        let (lexicon, (index, vectors)) = (self.lexicon, &self.contexts.monolingual);
        index.compare(&vectors[word as usize], cosines);
        let options =
            |word, weight: f32| lexicon.options(word).iter().map(move |&(phrase, p)| (phrase, p * weight));
        let similar = best(cosines.iter().filter(|&(other, _)| lexicon.knows(other)), SIMILAR_WORDS);
        let synonyms = summed(similar.iter().flat_map(|&(other, cosine)| options(other, cosine)));
        for (phrase, _) in best(synonyms.iter().map(|(&phrase, &score)| (phrase, score)), SYNONYMS) {
            candidates.row(phrase);
        }
        candidates.set_with_share(Feature::Synonym, |phrase| synonyms.get(&phrase).copied().unwrap_or(0.0));
        let of_variants = summed(variants.iter().flat_map(|v| options(v.word, v.prob * cosines.get(v.word))));
        candidates.set(Feature::VariantContext, |phrase| of_variants.get(&phrase).copied().unwrap_or(0.0));
        let copied: f32 = similar.iter().map(|&(other, cosine)| cosine * lexicon.copy_rate(other)).sum();
        let copied = (copied + 0.01) / (similar.iter().map(|other| other.1).sum::<f32>() + 0.1);
        candidates.set(Feature::CopyRateOfSimilar, |_| copied);
    }

    /// How well a target word's unexplained frequency matches a source word's frequency, from 0 to 1.
    fn frequency_fit(&self, word: WordId, target: WordId) -> f32 {
        let [sources, targets] = &self.lexicon.monolingual.occurrences;
        let frequency = targets.frequency(target);
        let unexplained = (frequency - self.expected[target as usize]).max(0.2 * frequency);
        let ratio = unexplained / sources.frequency(word).max(1.0 / sources.total);
        ratio.min(1.0 / ratio).powf(0.25)
    }

    /// Sets the features that come from counts alone.
    pub fn describe(&self, word: WordId, candidates: &mut Candidates) {
        let [sources, targets] = &self.lexicon.monolingual.occurrences;
        let bigram_count = |pair: &[WordId]| self.contexts.bigrams.get(pair).copied().unwrap_or(0.0);
        let in_text = |phrase: Phrase| match phrase.single() {
            Some(word) => targets.count(word),
            None => phrase.words().windows(2).map(bigram_count).fold(f32::MAX, f32::min),
        };
        let in_table = |phrase: Phrase| phrase.minimum(|word| self.lexicon.count(1, word));
        // `own` and `expected` are scaled to counts in the target text.
        let own = sources.frequency(word).max(1.0 / sources.total) * targets.total;
        let expected = |phrase: Phrase| {
            phrase.minimum(|word| *self.expected.get(word as usize).unwrap_or(&0.0)) * targets.total
        };
        let ratio = |a: f32, b: f32| ((a + 0.5) / (b + 0.5)).ln();
        for (feature, value) in [
            (Feature::SourceCount, sources.count(word).max(1.0).ln()),
            (Feature::CopyFrequencyRatio, ratio(in_text(self.lexicon.monolingual.copy(word)), own)),
            (Feature::CopyRateByLeftWord, self.copy_rates.rate(word, 0)),
            (Feature::CopyRateByRightWord, self.copy_rates.rate(word, 1)),
        ] {
            candidates.set(feature, |_| value);
        }
        candidates.set(Feature::TextCount, |phrase| in_text(phrase).ln_1p());
        candidates.set(Feature::TableCount, |phrase| in_table(phrase).ln_1p());
        candidates.set(Feature::FrequencyRatio, |phrase| ratio(in_text(phrase), own));
        candidates.set(Feature::ExplainedFrequency, |phrase| ratio(expected(phrase), in_text(phrase)));
        let unexplained = |phrase| (in_text(phrase) - expected(phrase)).max(0.0);
        candidates.set(Feature::UnexplainedFrequency, |phrase| ratio(unexplained(phrase), own));
    }
}
