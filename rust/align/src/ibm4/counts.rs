//! The counts of fertilities and distortions, in one direction.

use ssmt_base::{Array, ModelFile, ModelWriter, Result, Stored, consistent};

use super::classes::{CLASSES, Classes};
use super::distortion::{BUCKETS, Distortion, ROWS};
use super::factor::FERTILITIES;
use super::fertility::Fertility;

const VERSION: u32 = 1;

#[derive(Clone)]
pub struct Counts {
    /// The emitted side.
    pub(super) side: usize,
    /// Each side's word classes. An update keeps them, since the distortions were counted with them.
    pub(super) classes: [Classes; 2],
    /// By given word.
    pub(super) fertilities: Array<Fertility>,
    pub(super) distortions: Array<Distortion>,
}

impl Counts {
    pub fn new(side: usize, classes: [Classes; 2]) -> Self {
        let distortions = vec![[0.0; BUCKETS]; ROWS].into();
        Self { side, classes, fertilities: Array::default(), distortions }
    }

    pub fn emptied(&self) -> Self {
        Self::new(self.side, self.classes.clone())
    }
}

impl Stored for Counts {
    fn store<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        writer.json(&format!("{name}.side"), VERSION, &self.side);
        for (side, classes) in self.classes.iter().enumerate() {
            writer.array(&format!("{name}.classes.{side}"), VERSION, &classes.0);
        }
        writer.array(&format!("{name}.fertilities"), VERSION, &self.fertilities);
        writer.array(&format!("{name}.distortions"), VERSION, &self.distortions);
    }

    fn restore(name: &str, file: &ModelFile) -> Result<Self> {
        let classes = |side| file.array(&format!("{name}.classes.{side}"), VERSION).map(Classes);
        let counts = Self {
            side: file.json(&format!("{name}.side"), VERSION)?,
            classes: [classes(0)?, classes(1)?],
            fertilities: file.array(&format!("{name}.fertilities"), VERSION)?,
            distortions: file.array(&format!("{name}.distortions"), VERSION)?,
        };
        let mut classes = counts.classes.iter().flat_map(|classes| classes.0.iter());
        let has_classes = classes.all(|&class| usize::from(class) < CLASSES);
        consistent(name, has_classes && counts.side < 2 && counts.distortions.len() == ROWS).map(|()| counts)
    }
}

/// An increment of one count. It is negative for a factor of the best alignment that a neighbour lacks.
#[derive(Clone, Copy)]
pub struct Event {
    /// An index into the distortion table followed by the fertility table, both flattened.
    cell: usize,
    count: f32,
}

impl Event {
    pub(super) fn distortion(cell: usize, count: f32) -> Self {
        Self { cell, count }
    }

    pub(super) fn fertility(word: usize, size: usize, count: f32) -> Self {
        Self { cell: ROWS * BUCKETS + word * FERTILITIES + size, count }
    }
}

pub struct Accumulator {
    prior: Counts,
    sums: Vec<f64>,
}

impl Accumulator {
    /// Starts from the counts of `prior`. `words` has the vocabulary size of each side.
    pub fn new(words: [usize; 2], prior: &Counts) -> Self {
        let cells = prior.distortions.as_flattened().iter().chain(prior.fertilities.as_flattened());
        let mut sums: Vec<_> = cells.map(|&count| f64::from(count)).collect();
        sums.resize(ROWS * BUCKETS + words[1 - prior.side] * FERTILITIES, 0.0);
        Self { prior: prior.clone(), sums }
    }

    pub fn add(&mut self, events: &[Event]) {
        events.iter().for_each(|event| self.sums[event.cell] += f64::from(event.count));
    }

    pub fn finish(self) -> Counts {
        fn rows<const N: usize>(sums: &[f64]) -> Vec<[f32; N]> {
            sums.as_chunks().0.iter().map(|row| row.map(|sum| sum.max(0.0) as f32)).collect()
        }
        let (distortions, fertilities) = self.sums.split_at(ROWS * BUCKETS);
        Counts { distortions: rows(distortions).into(), fertilities: rows(fertilities).into(), ..self.prior }
    }
}
