//! The two networks of the context model, and their scores for a sentence.

use fearless_simd::{Level, dispatch};
use ssmt_base::{ModelFile, ModelWriter, Result, Stored, WordId};

use crate::aligned_words::{AlignedWord, JUMP_CLASSES, jump_class};
use crate::embeddings::Rows;
use crate::jump_smoothing::JumpSmoothing;
use crate::network::{Network, Window, activate, bounded};
use crate::symbols::Symbols;
use crate::vector::{Vector, dot};

const VERSION: u32 = 1;
pub const JUMP_OUTCOMES: usize = 2 * JUMP_CLASSES;

/// Cloning is cheap, since clones share the parameters.
#[derive(Clone)]
pub struct ContextModel {
    pub(crate) source: Symbols,
    pub(crate) target: Symbols,
    /// Predicts the target word that a source word is translated as, or that it has none.
    pub(crate) choices: Network,
    /// Predicts the jump by which the translation leaves a source word, and the jump by which it arrives there.
    pub(crate) jumps: Network,
    pub(crate) jump_smoothing: JumpSmoothing,
}

#[inline(always)]
pub fn choice_outcome(target: &Symbols, translation: Option<WordId>) -> usize {
    translation.map_or(0, |word| target.own(word).unwrap_or_else(|| target.class(word)))
}

#[inline(always)]
pub fn departure(from: u32, to: u32) -> usize {
    jump_class(from, to)
}

#[inline(always)]
pub fn arrival(from: u32, to: u32) -> usize {
    JUMP_CLASSES + jump_class(from, to)
}

/// The networks' output for one sentence, computed once before the search.
#[derive(Default)]
pub struct EncodedSentence {
    /// The hidden layer of the word choice network at each word. It is zero at an out-of-vocabulary word.
    hidden: Vec<Vector>,
    /// The jumps' log probabilities at each word, between two rows of zeros for the edges of the sentence.
    jumps: Vec<[f32; JUMP_OUTCOMES]>,
    windows: Vec<Window>,
}

impl ContextModel {
    /// Whether `file` holds a context model under `name`. Any one part counts, so that a file that has lost another
    /// is reported as damaged when it is restored.
    pub fn is_stored(name: &str, file: &ModelFile) -> bool {
        ["source", "target", "jump_odds"].iter().any(|part| file.has(&format!("{name}.{part}")))
    }

    /// Runs both networks. `is_copied` tells whether the unknown word at a position is likely to be copied through.
    pub fn read(&self, words: &[WordId], is_copied: &dyn Fn(usize) -> bool, encoded: &mut EncodedSentence) {
        let EncodedSentence { hidden, jumps, windows } = encoded;
        windows.clear();
        windows.extend((0..words.len()).map(|position| Window::around(&self.source, words, position)));
        hidden.clear();
        hidden.resize(words.len(), Vector::filled(|| 0.0));
        jumps.clear();
        jumps.resize(words.len() + 2, [0.0; JUMP_OUTCOMES]);
        dispatch!(Level::new(), simd => {
            for (position, window) in windows.iter().enumerate() {
                if let Some(next) = windows.get(position + 1) {
                    next.prefetch(&self.choices.inputs);
                    next.prefetch(&self.jumps.inputs);
                }
                if !self.source.is_unknown(words[position]) {
                    hidden[position].store(activate(simd, window.sum(simd, &self.choices.inputs)));
                }
                let layer = activate(simd, window.sum(simd, &self.jumps.inputs));
                for (outcome, score) in jumps[position + 1].iter_mut().enumerate() {
                    *score = bounded(dot(layer, self.jumps.outcomes.load(simd, outcome)));
                }
            }
        });
        for (position, scores) in jumps[1..=words.len()].iter_mut().enumerate() {
            let near = position.saturating_sub(1)..words.len().min(position + 2);
            let unknown = near.filter(|&at| self.source.is_unknown(words[at]));
            let copied = unknown.clone().filter(|&at| is_copied(at)).count();
            self.jump_smoothing.normalise(scores, unknown.clone().count(), copied);
        }
    }

    /// The logarithm of how much likelier the translations of these words are in this sentence than elsewhere.
    pub fn choices(&self, encoded: &EncodedSentence, aligned: &[AlignedWord]) -> f32 {
        dispatch!(Level::new(), simd => {
            let mut sum = 0.0;
            for word in aligned {
                let outcome = self.choices.outcomes.load(simd, choice_outcome(&self.target, word.translation()));
                sum += bounded(dot(encoded.hidden[word.position as usize].load(simd), outcome));
            }
            sum
        })
    }
}

impl EncodedSentence {
    /// The score of translating the word `to` right after the word before `from`: the jump's log probability at
    /// its departure plus that at its arrival. An edge of the sentence adds nothing.
    #[inline(always)]
    pub fn jump(&self, from: u32, to: u32) -> f32 {
        self.jumps[from as usize][departure(from, to)] + self.jumps[to as usize + 1][arrival(from, to)]
    }
}

impl Stored for ContextModel {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        self.source.store(&format!("{name}.source"), writer);
        self.target.store(&format!("{name}.target"), writer);
        self.choices.store(&format!("{name}.choices"), writer);
        self.jumps.store(&format!("{name}.jumps"), writer);
        writer.json(&format!("{name}.jump_odds"), VERSION, &self.jump_smoothing);
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let source = Symbols::restore(&format!("{name}.source"), file)?;
        let target = Symbols::restore(&format!("{name}.target"), file)?;
        Ok(Self {
            choices: Network::restore(&format!("{name}.choices"), file, &source, target.len())?,
            jumps: Network::restore(&format!("{name}.jumps"), file, &source, JUMP_OUTCOMES)?,
            jump_smoothing: file.json(&format!("{name}.jump_odds"), VERSION)?,
            source,
            target,
        })
    }
}
