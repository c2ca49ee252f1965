//! Pairs of invented languages. In each, just one clue links an out-of-vocabulary word to its translation.

use ssmt_base::{Progress, Ragged, Result, Vocabulary, WordId};
use ssmt_induce::{Capitals, Clue, MonolingualData, induce};
use ssmt_phrase::{Entry, ORIENTATION_PRIOR, Reordering, SCORE_NAMES, TableBuilder, TablePart};

/// The last entries of a dictionary are left out of the phrase table.
pub const WITHHELD: usize = 10;
/// The two languages share no letter, so that unrelated words never look like cognates.
const ALPHABETS: [[&str; 2]; 2] = [["bdfgklm", "aou"], ["nprstvz", "eiy"]];

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    /// Words of three syllables, of which no two on a side start with the same two syllables.
    fn unrelated_pairs(&mut self, count: usize) -> Vec<[String; 2]> {
        let mut pairs: Vec<[String; 2]> = Vec::new();
        while pairs.len() < count {
            let pair = ALPHABETS.map(|alphabet| -> String {
                let letters = alphabet.into_iter().cycle().take(6);
                letters.map(|letters| char::from(letters.as_bytes()[self.below(letters.len())])).collect()
            });
            if pairs.iter().all(|other| (0..2).all(|side| other[side][..4] != pair[side][..4])) {
                pairs.push(pair);
            }
        }
        pairs
    }
}

pub struct Languages {
    pub dictionary: Vec<[String; 2]>,
    /// The sentences of the two monolingual texts, as indices into the dictionary.
    texts: [Vec<Vec<usize>>; 2],
    /// How the source text capitalises the withheld words.
    pub capitals: Capitals,
}

/// A source word and its induced translations with their probabilities, best first.
pub type Found = (String, Vec<(String, f32)>);

impl Languages {
    pub fn for_clue(clue: Clue) -> Self {
        let mut random = Random(1);
        let mut dictionary = random.unrelated_pairs(200);
        match clue {
            Clue::Morphology => {
                let plural = |[source, target]: [String; 2]| [source + "m", target + "s"];
                dictionary.extend(dictionary.clone().into_iter().map(plural));
            }
            Clue::Compounds => {
                for number in 0..200 {
                    let [modifier, head] = [number, (7 * number + 3) % 200].map(|at| &dictionary[at]);
                    dictionary.push([modifier[0].clone() + &head[0], format!("{} {}", modifier[1], head[1])]);
                }
            }
            Clue::Spelling => {
                for [source, target] in &mut dictionary {
                    *target = source.replace('k', "c").replace('f', "ph") + "e";
                }
            }
            Clue::Contexts => {}
        }
        // Each word has three possible successors. The texts are drawn separately, so they are not parallel.
        let words = dictionary.len();
        let mut sentence = |first: usize| -> Vec<_> {
            let next = |&word: &usize| Some((word * [7, 11, 13][random.below(3)] + 1) % words);
            let length = if clue == Clue::Contexts { 8 } else { 1 };
            std::iter::successors(Some(first % words), next).take(length).collect()
        };
        let texts = [(); 2].map(|()| (0..4 * words).map(&mut sentence).collect());
        Self { dictionary, texts, capitals: Capitals::default() }
    }

    pub fn withheld(&self) -> &[[String; 2]] {
        &self.dictionary[self.dictionary.len() - WITHHELD..]
    }

    /// Induces with a phrase table of the first `known` entries, and checks the induced table against the list.
    pub fn induce(&self, known: usize, clues: &[Clue], seed: u64, progress: &Progress) -> Result<Vec<Found>> {
        let mut words = <[Vocabulary; 2]>::default();
        let entries: Vec<[Vec<WordId>; 2]> = (self.dictionary.iter())
            .map(|pair| {
                [0, 1].map(|side| pair[side].split(' ').map(|word| words[side].intern(word)).collect())
            })
            .collect();
        let mut part = TablePart::default();
        for [source, target] in &entries[..known] {
            part.begin_phrase(source, 2.0, 1);
            part.push_translation(&Entry {
                words: target,
                links: &[[0, 0], [0, 1]][..target.len()],
                scores: &[0.0; SCORE_NAMES.len()],
                reordering: Reordering::from_probabilities([ORIENTATION_PRIOR; 2]),
                count: 2.0,
                target_count: 2.0,
            });
        }
        let builder = TableBuilder { score_names: SCORE_NAMES.map(String::from).into(), parts: vec![part] };
        let table = builder.finish(&Progress::default())?;
        let texts = [0, 1].map(|side| -> Ragged<WordId> {
            let entries = &entries;
            self.texts[side]
                .iter()
                .map(|row| row.iter().flat_map(move |&at| entries[at][side].clone()))
                .collect()
        });
        let [sources, mut targets] = words;
        let copies: Vec<_> = sources.iter().map(|word| targets.intern(word)).collect();
        let mut capitals = vec![Capitals::default(); sources.len()];
        capitals[known..].fill(self.capitals);
        let monolingual = MonolingualData::new([&sources, &targets], texts.each_ref(), &copies, &capitals);
        let induced = induce(&table, &monolingual, clues, seed, progress)?;

        let spell =
            |ids: &[WordId]| ids.iter().map(|&id| &induced.target_words[id]).collect::<Vec<_>>().join(" ");
        let mut found = Vec::new();
        for learned in &induced.learned {
            let options = induced.table.find(&[learned.word]).expect("an induced word is in the table");
            let options: Vec<Vec<_>> = options.map(|option| option.words().collect()).collect();
            assert!(learned.terms().all(|(ids, _)| options.iter().any(|option| option == ids)));
            let translations = learned.terms().map(|(ids, probability)| (spell(ids), probability));
            found.push((sources[learned.word].into(), translations.collect()));
        }
        Ok(found)
    }
}
