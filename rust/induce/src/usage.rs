//! Candidates from how a word is used.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use ssmt_base::{Progress, Result, WordId};

use crate::candidates::{Candidates, Feature};
use crate::contexts::{CONTEXTS_KEPT, Index, Profile, Window, normalised};
use crate::copying::Copying;
use crate::kinship::Relative;
use crate::lexicon::Lexicon;
use crate::material::Material;
use crate::scores::{Sums, best, summed};
use crate::term::Term;

const WINDOWS: [Window; 3] = [Window::Ordered, Window::Around(3), Window::Around(10)];
/// One for each window, and one for the second window of a word together with its relatives.
const CHANNELS: [Feature; 4] = [Feature::Ordered, Feature::Near, Feature::Topic, Feature::Pooled];
const POOLED_CHANCE: f32 = 0.2;
const SHORTLIST: usize = 30;
const PROPOSED_BY_EACH: usize = 2;
const PROPOSED_BY_ALL: usize = 8;
const WORDS_ALIKE: usize = 12;
const SYNONYMS: usize = 4;

/// The contexts of both texts. They hold for every fold, since a word is no part of its own.
pub struct Contexts<'a> {
    /// By window, the target words and the source words' profiles in the target language.
    across: Vec<(Index, Vec<Profile>)>,
    /// The same among source words.
    within: (Index, Vec<Profile>),
    bigrams: FxHashMap<&'a [WordId], f32>,
}

impl<'a> Contexts<'a> {
    pub fn new(material: &'a Material, lexicon: &Lexicon, progress: &Progress) -> Result<Self> {
        let ([source, target], [sources, targets]) = (material.texts, &material.occurrences);
        let mut glossed = source.clone();
        for word in glossed.items_mut() {
            *word = lexicon.head(lexicon.senses(*word).first().map_or(material.copy(*word), |sense| sense.0));
        }
        let across = |window: &Window| {
            let index = Index::new(&window.profiles(targets, target, None), targets);
            progress.check()?;
            let profiles = window.profiles(sources, &glossed, Some(&index));
            Ok((index, profiles))
        };
        let windows = if target.is_empty() { &[][..] } else { &WINDOWS };
        let across = windows.par_iter().map(across).collect::<Result<_>>()?;
        progress.check()?;
        let profiles = Window::Ordered.profiles(sources, &glossed, None);
        progress.check()?;
        let bigrams = summed(target.iter().flat_map(|words| words.windows(2)).map(|bigram| (bigram, 1.0)));
        Ok(Self { across, within: (Index::new(&profiles, sources), profiles), bigrams })
    }
}

/// One thread's sums.
pub struct Cosines {
    channels: [Sums; CHANNELS.len()],
    sources: Sums,
}

impl Cosines {
    pub fn new(material: &Material) -> Self {
        let [sources, targets] = material.sizes();
        Self { channels: CHANNELS.map(|_| Sums::new(targets)), sources: Sums::new(sources) }
    }
}

/// What can be learned of use with one fold's lexicon.
pub struct UsageKnowledge<'a> {
    material: &'a Material<'a>,
    lexicon: &'a Lexicon,
    contexts: &'a Contexts<'a>,
    copying: Copying<'a>,
    /// By target word, its frequency in a translation of the known words of the source text.
    expected: Vec<f32>,
}

impl<'a> UsageKnowledge<'a> {
    pub fn new(material: &'a Material, lexicon: &'a Lexicon, contexts: &'a Contexts) -> Self {
        let mut expected = vec![0.0; material.words[1].len()];
        for word in lexicon.known() {
            for (term, probability) in lexicon.senses(word) {
                let frequency = probability * material.occurrences[0].frequency(word);
                term.words().iter().for_each(|&word| expected[word as usize] += frequency);
            }
        }
        Self { material, lexicon, contexts, copying: Copying::new(material, lexicon), expected }
    }

    /// Proposes target words that keep the word's company, and the translations of source words that do.
    pub fn compare(
        &self,
        word: WordId,
        kin: &[Relative],
        cosines: &mut Cosines,
        candidates: &mut Candidates,
    ) {
        self.compare_across(word, kin, &mut cosines.channels);
        let channels = &cosines.channels;
        let together = |target| channels.iter().map(|cosines| cosines.get(target)).sum::<f32>();
        let shortlists = channels.each_ref().map(|cosines| cosines.best(SHORTLIST));
        let joint: FxHashMap<_, _> = (shortlists.iter().flatten())
            .map(|&(target, _)| (target, together(target) * self.frequency_fit(word, target)))
            .collect();
        let firsts = shortlists.iter().flat_map(|list| list.iter().take(PROPOSED_BY_EACH).copied());
        for (target, _) in firsts.chain(best(joint, PROPOSED_BY_ALL)) {
            candidates.row(Term::word(target));
        }
        self.compare_within(word, kin, &mut cosines.sources, candidates);
        for (cosines, feature) in channels.iter().zip(CHANNELS) {
            candidates.set_with_share(feature, |term| {
                term.words().iter().map(|&word| cosines.get(word)).sum::<f32>() / term.words().len() as f32
            });
        }
    }

    fn compare_across(&self, word: WordId, kin: &[Relative], channels: &mut [Sums; CHANNELS.len()]) {
        for ((index, profiles), cosines) in self.contexts.across.iter().zip(&mut *channels) {
            index.compare(&profiles[word as usize], cosines);
        }
        if let Some((index, profiles)) = self.contexts.across.get(1) {
            let close = kin.iter().filter(|kin| kin.chance > POOLED_CHANCE).map(|kin| (kin.word, kin.chance));
            let contexts = close.chain([(word, 1.0)]).flat_map(|(word, chance)| {
                let weight = chance * self.material.occurrences[0].count(word).ln_1p();
                profiles[word as usize].iter().map(move |&(context, own)| (context, own * weight))
            });
            index.compare(&normalised(best(summed(contexts), CONTEXTS_KEPT)), &mut channels[3]);
        }
    }

    fn compare_within(
        &self,
        word: WordId,
        kin: &[Relative],
        cosines: &mut Sums,
        candidates: &mut Candidates,
    ) {
        let (lexicon, (index, profiles)) = (self.lexicon, &self.contexts.within);
        index.compare(&profiles[word as usize], cosines);
        let senses =
            |word, weight: f32| lexicon.senses(word).iter().map(move |&(term, p)| (term, p * weight));
        let alike = best(cosines.iter().filter(|&(other, _)| lexicon.knows(other)), WORDS_ALIKE);
        let synonyms = summed(alike.iter().flat_map(|&(other, cosine)| senses(other, cosine)));
        for (term, _) in best(synonyms.iter().map(|(&term, &score)| (term, score)), SYNONYMS) {
            candidates.row(term);
        }
        candidates.set_with_share(Feature::Synonym, |term| synonyms.get(&term).copied().unwrap_or(0.0));
        let of_kin = summed(kin.iter().flat_map(|kin| senses(kin.word, kin.chance * cosines.get(kin.word))));
        candidates.set(Feature::KinUse, |term| of_kin.get(&term).copied().unwrap_or(0.0));
        let copied: f32 =
            alike.iter().map(|&(other, cosine)| cosine * self.material.copied(other, lexicon)).sum();
        let copied = (copied + 0.01) / (alike.iter().map(|other| other.1).sum::<f32>() + 0.1);
        candidates.set(Feature::CopiedAlike, |_| copied);
    }

    /// From 0 to 1: how well the unexplained frequency of a target word matches that of a source word.
    fn frequency_fit(&self, word: WordId, target: WordId) -> f32 {
        let [sources, targets] = &self.material.occurrences;
        let frequency = targets.frequency(target);
        let spare = (frequency - self.expected[target as usize]).max(0.2 * frequency);
        let ratio = spare / sources.frequency(word).max(1.0 / sources.total);
        ratio.min(1.0 / ratio).powf(0.25)
    }

    /// Sets the features that come from counts alone.
    pub fn describe(&self, word: WordId, candidates: &mut Candidates) {
        let [sources, targets] = &self.material.occurrences;
        let least = |values: &mut dyn Iterator<Item = f32>| values.fold(f32::MAX, f32::min);
        let in_text = |term: Term| match term.single() {
            Some(word) => targets.count(word),
            None => least(
                &mut term
                    .words()
                    .windows(2)
                    .map(|pair| self.contexts.bigrams.get(pair).copied().unwrap_or(0.0)),
            ),
        };
        let in_table = |term: Term| least(&mut term.words().iter().map(|&word| self.lexicon.count(1, word)));
        // Both as occurrences in the target text.
        let own = sources.frequency(word).max(1.0 / sources.total) * targets.total;
        let expected = |term: Term| {
            let expected = |&word: &WordId| self.expected.get(word as usize).copied().unwrap_or(0.0);
            least(&mut term.words().iter().map(expected)) * targets.total
        };
        let ratio = |a: f32, b: f32| ((a + 0.5) / (b + 0.5)).ln();
        for (feature, value) in [
            (Feature::Occurrences, sources.count(word).max(1.0).ln()),
            (Feature::Verbatim, ratio(in_text(self.material.copy(word)), own)),
            (Feature::CopiedBefore, self.copying.share(word, 0)),
            (Feature::CopiedAfter, self.copying.share(word, 1)),
        ] {
            candidates.set(feature, |_| value);
        }
        candidates.set(Feature::TextCount, |term| in_text(term).ln_1p());
        candidates.set(Feature::TableCount, |term| in_table(term).ln_1p());
        candidates.set(Feature::FrequencyRatio, |term| ratio(in_text(term), own));
        candidates.set(Feature::Explained, |term| ratio(expected(term), in_text(term)));
        candidates.set(Feature::Shortfall, |term| ratio((in_text(term) - expected(term)).max(0.0), own));
    }
}
