//! The two networks, and what they make of a sentence.

use fearless_simd::{Level, dispatch};
use ssmt_base::{ModelFile, ModelWriter, Result, Stored, WordId};

use crate::jump_odds::JumpOdds;
use crate::network::{Network, Window, activate, bounded};
use crate::steps::{JUMP_CLASSES, Step, jump_class};
use crate::symbols::Symbols;
use crate::vector::{Vector, dot};

const VERSION: u32 = 1;
pub const JUMP_OUTCOMES: usize = 2 * JUMP_CLASSES;

/// Clones share the memory.
#[derive(Clone)]
pub struct ContextModel {
    pub(crate) source: Symbols,
    pub(crate) target: Symbols,
    /// Of what a source word is translated as, if anything.
    pub(crate) choices: Network,
    /// Of how far the translation jumps from a source word, and how far it jumped to get there.
    pub(crate) jumps: Network,
    pub(crate) jump_odds: JumpOdds,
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

/// A sentence as the networks see it.
#[derive(Default)]
pub struct Reading {
    /// The hidden layer of the choices at each word; zeros at a word that the model never saw.
    hidden: Vec<Vector>,
    /// By word, between two rows of zeros for the edges of the sentence.
    jumps: Vec<[f32; JUMP_OUTCOMES]>,
    windows: Vec<Window>,
}

impl ContextModel {
    /// Whether `file` holds a context model under `name`. Any one part counts, so that a file that has lost another
    /// is reported as damaged when it is restored.
    pub fn is_stored(name: &str, file: &ModelFile) -> bool {
        ["source", "target", "jump_odds"].iter().any(|part| file.has(&format!("{name}.{part}")))
    }

    /// `is_copied` tells, by its position, whether a new word is likely to stay as it is.
    pub fn read(&self, words: &[WordId], is_copied: &dyn Fn(usize) -> bool, reading: &mut Reading) {
        let Reading { hidden, jumps, windows } = reading;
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
                if !self.source.is_new(words[position]) {
                    hidden[position].store(activate(simd, window.sum(simd, &self.choices.inputs)));
                }
                let layer = activate(simd, window.sum(simd, &self.jumps.inputs));
                for (score, outcome) in jumps[position + 1].iter_mut().zip(&*self.jumps.outcomes) {
                    *score = bounded(dot(layer, outcome.load(simd)));
                }
            }
        });
        for (position, scores) in jumps[1..=words.len()].iter_mut().enumerate() {
            let near = position.saturating_sub(1)..words.len().min(position + 2);
            let new = near.filter(|&at| self.source.is_new(words[at]));
            self.jump_odds.normalise(scores, new.clone().count(), new.filter(|&at| is_copied(at)).count());
        }
    }

    /// The logarithm of how much likelier the translations of these words are in this sentence than elsewhere.
    pub fn choices(&self, reading: &Reading, steps: &[Step]) -> f32 {
        dispatch!(Level::new(), simd => {
            let mut sum = 0.0;
            for step in steps {
                let outcome = &self.choices.outcomes[choice_outcome(&self.target, step.translation())];
                sum += bounded(dot(reading.hidden[step.position as usize].load(simd), outcome.load(simd)));
            }
            sum
        })
    }
}

impl Reading {
    /// Of translating the word `to` right after the word before `from`: the jump's log probability as seen from
    /// one end, plus that from the other. An edge of the sentence adds nothing.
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
        writer.json(&format!("{name}.jump_odds"), VERSION, &self.jump_odds);
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let source = Symbols::restore(&format!("{name}.source"), file)?;
        let target = Symbols::restore(&format!("{name}.target"), file)?;
        Ok(Self {
            choices: Network::restore(&format!("{name}.choices"), file, &source, target.len())?,
            jumps: Network::restore(&format!("{name}.jumps"), file, &source, JUMP_OUTCOMES)?,
            jump_odds: file.json(&format!("{name}.jump_odds"), VERSION)?,
            source,
            target,
        })
    }
}
