//! One sentence pair, with the joint aligner's results from which its link features are computed.

use rayon::prelude::*;
use ssmt_align::{Aligner, Grid, Guided, Inspection, Linker, WordFacts};
use ssmt_base::{Chunk, Error, Link, Progress, Result, Vocabulary};

use crate::spelling::Spelling;

/// Features that the caller computes: for each pair, `channels` grids end to end.
#[derive(Default)]
pub struct Extras {
    pub channels: usize,
    pub pairs: Vec<Vec<f32>>,
}

/// Pairs to align or to learn from.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub words: &'a [Vocabulary; 2],
    pub chunk: &'a Chunk,
    pub extras: &'a Extras,
}

#[derive(Clone, Copy)]
pub struct Word {
    pub facts: WordFacts,
    pub spelling: Spelling,
    /// The sum and the largest of its links' mean posteriors, and the position that the best link leads to.
    pub linked: f32,
    pub best: f32,
    pub partner: u32,
    /// The sum of its emissions in the direction that emits it.
    pub evidence: f32,
}

#[derive(Default)]
pub struct Sentence {
    pub inspection: Inspection,
    pub words: [Vec<Word>; 2],
    /// The mean of the two directions' posteriors.
    pub mean: Grid,
    pub extras: Vec<Grid>,
    /// By extra channel, side and word: its largest value, and where that one leads.
    pub extra_bests: Vec<[Vec<(f32, u32)>; 2]>,
}

/// Runs the joint aligner on the pairs of a text, one at a time.
pub struct Reader<'a> {
    pub text: Text<'a>,
    aligner: &'a Aligner,
    linker: Linker<'a>,
    guided: Option<Guided<'a>>,
    /// By side and the text's word id.
    spellings: [Vec<Spelling>; 2],
}

/// For each row and each column, the largest value and its place.
pub fn bests(grid: &Grid) -> [Vec<(f32, u32)>; 2] {
    let (mut rows, mut columns) = (Vec::new(), vec![(f32::NEG_INFINITY, 0); grid.columns]);
    for (i, row) in (0..).zip(grid.values.chunks(grid.columns)) {
        let mut best = (f32::NEG_INFINITY, 0);
        for ((j, &value), column) in (0..).zip(row).zip(&mut columns) {
            best = if value > best.0 { (value, j) } else { best };
            *column = if value > column.0 { (value, i) } else { *column };
        }
        rows.push(best);
    }
    [rows, columns]
}

/// The sum of each row and of each column.
pub fn sums(grid: &Grid) -> [Vec<f32>; 2] {
    let mut columns = vec![0.0; grid.columns];
    let rows = grid.values.chunks(grid.columns).map(|row| {
        columns.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
        row.iter().sum()
    });
    [rows.collect(), columns]
}

impl<'a> Reader<'a> {
    pub fn new(aligner: &'a Aligner, text: Text<'a>) -> Result<Self> {
        let Text { chunk, extras, .. } = text;
        let fits = |index: usize| {
            let lengths = [chunk.source[index].len(), chunk.target[index].len()];
            let size = extras.channels * lengths[0] * lengths[1];
            let pair = extras.pairs.get(index);
            !aligner.settings.can_align(lengths)
                || pair.is_some_and(|values| {
                    values.len() == size && values.iter().all(|value| value.is_finite())
                })
        };
        if extras.channels > 0 && !(0..chunk.len()).all(fits) {
            let message = "extra features need a finite value for each source and target word";
            return Err(Error::Input(message.into()));
        }
        let guided = Guided::new(aligner, text.words);
        if guided.is_some() {
            Guided::check(&aligner.settings, chunk, &extras.pairs)?;
        }
        let spellings = text.words.each_ref().map(|words| words.iter().map(Spelling::new).collect());
        Ok(Self { text, aligner, linker: aligner.linker(text.words.each_ref()), guided, spellings })
    }

    /// `map` of each pair's index and sentence, or `None` for a pair that cannot be aligned.
    pub fn map<T: Send>(
        &self,
        progress: &Progress,
        map: impl Fn(usize, &Sentence) -> T + Sync,
    ) -> Result<Vec<Option<T>>> {
        let one = |sentence: &mut Sentence, index| {
            progress.check().map(|()| self.read(index, &[], sentence).then(|| map(index, sentence)))
        };
        (0..self.text.chunk.len()).into_par_iter().map_init(Sentence::default, one).collect()
    }

    /// Fills `sentence`, unless the pair has an empty or an overlong side.
    pub fn read(&self, index: usize, forced: &[Link], sentence: &mut Sentence) -> bool {
        let pair = self.text.chunk.pair(index);
        let (tokens, columns) = ([pair.source, pair.target], pair.target.len());
        if !self.aligner.settings.can_align(tokens.map(<[_]>::len)) {
            return false;
        }
        let Sentence { inspection, words, mean, extras, extra_bests } = sentence;
        let values = self.text.extras.pairs.get(index).map_or(&[][..], Vec::as_slice);
        self.linker.inspect(pair, forced, inspection);
        let guided = self.guided.as_ref().map(|guided| guided.blend(pair, forced, values, inspection));
        mean.columns = columns;
        mean.values.clear();
        let [one, other] = &inspection.agreed;
        mean.values.extend(one.values.iter().zip(&other.values).map(|(a, b)| (a + b) / 2.0));
        let (linked, best) = (sums(mean), bests(mean));
        for (side, words) in words.iter_mut().enumerate() {
            let evidence = &sums(&inspection.evidence[side])[side];
            words.clear();
            words.extend(tokens[side].iter().enumerate().map(|(at, &token)| Word {
                facts: inspection.words[side][at],
                spelling: self.spellings[side][token as usize],
                linked: linked[side][at],
                best: best[side][at].0,
                partner: best[side][at].1,
                evidence: evidence[at],
            }));
        }
        let channels = values.chunks(mean.values.len());
        *extras = channels.map(|values| Grid { values: values.to_vec(), columns }).collect();
        // The guide's probabilities take the place of the cosines that they were mostly made from.
        extras.iter_mut().zip(guided).for_each(|(first, probabilities)| *first = probabilities);
        *extra_bests = extras.iter().map(bests).collect();
        true
    }
}

impl Sentence {
    pub fn lengths(&self) -> [usize; 2] {
        self.words.each_ref().map(Vec::len)
    }

    #[inline]
    pub fn word(&self, side: usize, link: Link) -> &Word {
        &self.words[side][link[side] as usize]
    }

    /// The link so many source and target words away, if that is inside the pair.
    #[inline]
    pub fn moved(&self, link: Link, by: [i32; 2]) -> Option<Link> {
        let moved = [link[0].wrapping_add_signed(by[0]), link[1].wrapping_add_signed(by[1])];
        ((moved[0] as usize) < self.words[0].len() && (moved[1] as usize) < self.words[1].len())
            .then_some(moved)
    }
}

/// A move of `steps` words on one side.
#[inline]
pub fn along(side: usize, steps: i32) -> [i32; 2] {
    if side == 0 { [steps, 0] } else { [0, steps] }
}
