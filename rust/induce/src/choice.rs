//! Which guesses are sure enough to use. A name that is translated costs far more than a word that is copied.

use ssmt_base::{Vocabulary, WordId};

use crate::candidates::spelled;
use crate::lexicon::Lexicon;
use crate::material::Material;
use crate::ranking::Guess;
use crate::term::Term;

/// A word that is this likely to stay as it is counts as a name. New text has more names than the corpus
/// that the chances are learned on, so the bar is low.
const NAME_CHANCE: f32 = 0.12;
/// A translation must be this likely, and this many times as likely as the copy.
const LEAST_CHANCE: f32 = 0.08;
const COPY_MARGIN: f32 = 3.0;
/// A corpus may have too few names to learn from, so a foreign-looking word needs a translation this sure.
const FOREIGN_CHANCE: f32 = 0.5;
/// Of the chance of a part of a term: above this, the whole takes its place, since the part would lose meaning.
const WHOLE_CHANCE: f32 = 0.3;
/// Capitals mark names in a language where this share of the known words that have them are copied.
const NAMES_AMONG_CAPITALS: f32 = 0.2;
/// Of the best term's chance, for the other terms.
const FLOOR: f32 = 0.15;
/// A known word is questioned if it is this rare, or this many times as frequent in the text as in the corpus...
const RARE_COUNT: f32 = 4.0;
const SURPRISE: f32 = 5.0;
/// ...and if the best guess has this chance, and the word's own translation less than this share of it.
const OVERRULING_CHANCE: f32 = 0.2;
const AGREEMENT: f32 = 0.4;
/// In occurrences in the corpus: what a sure guess is worth.
const STRENGTH: f32 = 2.0;
/// Against a known word's occurrences. A lighter guess would only add noise.
const LEAST_WEIGHT: f32 = 0.03;

/// The translations that a word gets.
pub struct Learned {
    pub word: WordId,
    /// With the probability that each is right, likeliest first. One may be the word itself.
    pub(crate) terms: Vec<(Term, f32)>,
    /// As how many occurrences they count.
    pub(crate) count: f32,
}

impl Learned {
    pub fn terms(&self) -> impl Iterator<Item = (&[WordId], f32)> {
        self.terms.iter().map(|(term, chance)| (term.words(), *chance))
    }
}

struct Chooser<'a> {
    material: &'a Material<'a>,
    lexicon: &'a Lexicon,
    capitals_mark_names: bool,
}

impl Chooser<'_> {
    fn is_name(&self, guess: &Guess) -> bool {
        let capitals = self.material.capitals[guess.word as usize];
        guess.copy > NAME_CHANCE
            || guess.is_foreign && guess.terms.first().is_none_or(|top| top.1 < FOREIGN_CHANCE)
            || self.capitals_mark_names && capitals.share() > 0.5
            || 2.0 * capitals.inner as f32 > self.material.occurrences[0].count(guess.word)
    }

    /// How many times as frequent a word is in the text as in the corpus, where it counts at least once.
    fn surprise(&self, word: WordId) -> f32 {
        let expected = self.material.occurrences[0].frequency(word) * self.lexicon.totals[0];
        expected / self.lexicon.count(0, word).max(1.0)
    }

    fn doubts(&self, word: WordId, terms: &[(Term, f32)]) -> bool {
        let own = self.lexicon.senses(word)[0].0;
        let agreeing =
            terms.iter().find(|(term, _)| term.words().iter().any(|word| own.words().contains(word)));
        agreeing.is_none_or(|term| term.1 <= AGREEMENT * terms[0].1)
            && (self.lexicon.count(0, word) <= RARE_COUNT || self.surprise(word) >= SURPRISE)
            && self.material.copied(word, self.lexicon) < 0.5
    }

    fn choose(&self, guess: &Guess) -> Option<Learned> {
        let (word, copy) = (guess.word, self.material.copy(guess.word));
        let mut terms =
            crate::scores::best(guess.terms.iter().copied().chain([(copy, guess.copy)]), usize::MAX);
        let top = terms[0].1;
        if self.lexicon.knows(word) {
            (top >= OVERRULING_CHANCE && self.doubts(word, &terms)).then_some(())?;
        } else if self.is_name(guess) {
            return None;
        } else if top < LEAST_CHANCE.max(COPY_MARGIN * guess.copy) {
            // As an entry of the table, the copy still gets the fillers and the word order of its ending.
            let is_verbatim = self.material.capitals[word as usize].altered == 0;
            return is_verbatim.then(|| Learned { word, terms: vec![(copy, guess.copy)], count: 1.0 });
        }
        drop_parts(&mut terms);
        let top = terms[0].1;
        terms.retain(|term| term.1 >= FLOOR * top);
        let sure = terms.iter().map(|term| term.1).sum::<f32>().min(1.0);
        let count = STRENGTH * sure * self.surprise(word).max(1.0).sqrt();
        (count >= LEAST_WEIGHT * self.lexicon.count(0, word)).then_some(Learned { word, terms, count })
    }
}

fn drop_parts(terms: &mut Vec<(Term, f32)>) {
    let all = terms.clone();
    let holds = |whole: Term, part: Term| {
        whole.words().len() > part.words().len()
            && part.words().iter().all(|word| whole.words().contains(word))
    };
    terms.retain(|&(part, chance)| {
        !all.iter().any(|&(whole, own)| holds(whole, part) && own >= WHOLE_CHANCE * chance)
    });
}

/// Also gives the target vocabulary with the coined words that were chosen.
pub fn choose(guesses: Vec<Guess>, material: &Material, lexicon: &Lexicon) -> (Vec<Learned>, Vocabulary) {
    let capitalised = lexicon.known().filter(|&word| material.capitals[word as usize].share() > 0.5);
    let (copied, all) =
        capitalised.fold((1.0, 1.0), |(sum, all), word| (sum + material.copied(word, lexicon), all + 1.0));
    let chooser = Chooser { material, lexicon, capitals_mark_names: copied / all >= NAMES_AMONG_CAPITALS };
    let mut target_words = material.words[1].clone();
    let choose = |guess: Guess| {
        let mut learned = chooser.choose(&guess)?;
        for (term, _) in &mut learned.terms {
            *term = term.map(|word| target_words.intern(spelled(word, material.words[1], &guess.coined)));
        }
        Some(learned)
    };
    (guesses.into_iter().filter_map(choose).collect(), target_words)
}
