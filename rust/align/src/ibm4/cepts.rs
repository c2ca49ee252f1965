//! An alignment, seen as the emitted words of each given word, and what a small change does to its factors.

use super::factor::{Effect, FERTILITIES, Factor, NULL};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// Moves a word to a cept other than its own.
    Move { word: usize, cept: usize },
    /// Exchanges the cepts of two words that are in different ones.
    Swap([usize; 2]),
}

/// The position of a non-empty cept, which is all that the distortion of head words depends on.
#[derive(Clone, Copy)]
struct Position {
    cept: usize,
    head: usize,
    /// The mean position, rounded up.
    centre: isize,
}

const START: Position = Position { cept: NULL, head: 0, centre: -1 };

impl Position {
    fn new(cept: usize, head: usize, sum: usize, size: usize) -> Self {
        Self { cept, head, centre: (if size == 1 { sum } else { sum.div_ceil(size) }) as isize }
    }

    fn after(self, previous: Self) -> Factor {
        Factor::Head { word: self.head, previous: previous.cept, jump: self.head as isize - previous.centre }
    }
}

#[derive(Clone, Default)]
struct Cept {
    /// The positions of its emitted words, in order.
    words: Vec<usize>,
    sum: usize,
    position: Option<Position>,
    /// The nearest non-empty cepts on each side, or [`NULL`] where there is none.
    previous: usize,
    next: usize,
}

/// What a change does to one cept.
#[derive(Clone, Copy)]
struct Edit {
    cept: usize,
    leaves: Option<usize>,
    joins: Option<usize>,
}

#[derive(Default)]
pub struct Cepts {
    /// The cept of each emitted word.
    links: Vec<usize>,
    cepts: Vec<Cept>,
}

impl Cepts {
    pub fn reset(&mut self, given: usize, links: impl Iterator<Item = usize>) {
        self.links.clear();
        self.links.extend(links);
        self.cepts.resize_with(given + 1, Cept::default);
        self.cepts.iter_mut().for_each(|cept| cept.words.clear());
        for (word, &cept) in self.links.iter().enumerate() {
            self.cepts[cept].words.push(word);
        }
        (0..=given).for_each(|cept| self.summarize(cept));
        self.chain(NULL, NULL);
    }

    pub fn links(&self) -> &[usize] {
        &self.links
    }

    pub fn words(&self, cept: usize) -> &[usize] {
        &self.cepts[cept].words
    }

    pub fn apply(&mut self, change: Change) {
        for Edit { cept, leaves, joins } in self.edits(change) {
            let words = &mut self.cepts[cept].words;
            words.retain(|&word| Some(word) != leaves);
            if let Some(word) = joins {
                words.insert(words.partition_point(|&other| other < word), word);
                self.links[word] = cept;
            }
            self.summarize(cept);
            if cept != NULL {
                self.chain(self.cepts[cept].previous, self.cepts[cept].next);
            }
        }
    }

    fn summarize(&mut self, index: usize) {
        let cept = &mut self.cepts[index];
        cept.sum = cept.words.iter().sum();
        let head = cept.words.first().filter(|_| index != NULL);
        cept.position = head.map(|&head| Position::new(index, head, cept.sum, cept.words.len()));
    }

    /// Updates `previous` and `next` between two non-empty cepts. [`NULL`] stands for an end of the sentence.
    fn chain(&mut self, first: usize, last: usize) {
        let end = if last == NULL { self.cepts.len() - 1 } else { last };
        let (mut previous, mut next) = (first, last);
        for index in first + 1..=end {
            self.cepts[index].previous = previous;
            previous = if self.cepts[index].words.is_empty() { previous } else { index };
        }
        for index in (first..=end).rev().filter(|&index| index != last) {
            self.cepts[index].next = next;
            next = if self.cepts[index].words.is_empty() { next } else { index };
        }
    }

    /// The fertilities and distortions of the whole alignment.
    pub fn placements(&self, mut visit: impl FnMut(Factor)) {
        for (index, cept) in self.cepts.iter().enumerate().skip(1) {
            visit(fertility(index, cept.words.len()));
            if let Some(position) = cept.position {
                visit(position.after(self.cepts[cept.previous].position.unwrap_or(START)));
            }
            cept.words.windows(2).for_each(|pair| visit(non_head(pair[0], pair[1])));
        }
    }

    /// The factors in which the changed alignment differs. Their number does not grow with the pair.
    #[inline]
    pub fn differences(&self, change: Change, visit: &mut impl FnMut(Factor, Effect)) {
        let edits = self.edits(change);
        let [low, high] = edits.map(|edit| edit.cept);
        let new = [self.edit(edits[0], visit), self.edit(edits[1], visit)];
        let old = [self.cepts[low].position, self.cepts[high].position];
        for (positions, effect) in [(old, Effect::Lost), (new, Effect::Gained)] {
            if low == NULL {
                self.heads([high, high], &positions[1..], effect, visit);
            } else if self.cepts[high].previous <= low {
                self.heads([low, high], &positions, effect, visit);
            } else {
                self.heads([low, low], &positions[..1], effect, visit);
                self.heads([high, high], &positions[1..], effect, visit);
            }
        }
    }

    /// What a change does to its two cepts, the lower cept first.
    #[inline]
    fn edits(&self, change: Change) -> [Edit; 2] {
        let (word, to, other) = match change {
            Change::Move { word, cept } => (word, cept, None),
            Change::Swap([word, other]) => (word, self.links[other], Some(other)),
        };
        let from = Edit { cept: self.links[word], leaves: Some(word), joins: other };
        let to = Edit { cept: to, leaves: other, joins: Some(word) };
        if from.cept < to.cept { [from, to] } else { [to, from] }
    }

    /// Visits the differences within one cept, and returns its new position.
    #[inline]
    fn edit(&self, edit: Edit, visit: &mut impl FnMut(Factor, Effect)) -> Option<Position> {
        let (Edit { cept, leaves, joins }, Cept { words, sum, .. }) = (edit, &self.cepts[edit.cept]);
        let stays = |word: &usize| Some(*word) != leaves;
        for (word, effect) in [(leaves, Effect::Lost), (joins, Effect::Gained)] {
            let Some(word) = word else { continue };
            visit(Factor::Translation { word, cept }, effect);
            if cept == NULL {
                continue;
            }
            let (before, after) = words.split_at(words.partition_point(|&other| other < word));
            let (before, after) = (before.iter().copied().rfind(stays), after.iter().copied().find(stays));
            if let Some(before) = before {
                visit(non_head(before, word), effect);
            }
            if let Some(after) = after {
                visit(non_head(word, after), effect);
            }
            if let (Some(before), Some(after)) = (before, after) {
                visit(non_head(before, after), effect.opposite());
            }
        }
        let size = words.len() + usize::from(joins.is_some()) - usize::from(leaves.is_some());
        if size != words.len() {
            let effect = if size > words.len() { Effect::Gained } else { Effect::Lost };
            let smaller = size.min(words.len());
            if cept == NULL {
                visit(Factor::Insertion { earlier: smaller }, effect);
            } else if smaller + 1 >= FERTILITIES {
                visit(Factor::Surplus, effect);
            } else {
                visit(fertility(cept, words.len()), Effect::Lost);
                visit(fertility(cept, size), Effect::Gained);
            }
        }
        let head = words.iter().copied().find(stays).into_iter().chain(joins).min()?;
        Some(Position::new(cept, head, sum + joins.unwrap_or(0) - leaves.unwrap_or(0), size))
    }

    /// Visits the heads of `positions`, which stand for the cepts from `first` to `last`, and the next head.
    #[inline]
    fn heads(
        &self,
        [first, last]: [usize; 2],
        positions: &[Option<Position>],
        effect: Effect,
        visit: &mut impl FnMut(Factor, Effect),
    ) {
        let mut previous = self.cepts[self.cepts[first].previous].position.unwrap_or(START);
        for &position in positions.iter().flatten() {
            visit(position.after(previous), effect);
            previous = position;
        }
        if let Some(next) = self.cepts[self.cepts[last].next].position {
            visit(next.after(previous), effect);
        }
    }
}

fn fertility(cept: usize, size: usize) -> Factor {
    Factor::Fertility { cept, size: size.min(FERTILITIES - 1) }
}

fn non_head(before: usize, word: usize) -> Factor {
    Factor::NonHead { word, jump: word - before }
}
