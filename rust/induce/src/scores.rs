//! Helpers that sum scores by key and pick the highest.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// The `count` highest, best first. Ties go to the lowest key.
pub fn best<K: Ord + Copy>(scored: impl IntoIterator<Item = (K, f32)>, count: usize) -> Vec<(K, f32)> {
    let order = |a: &(K, f32), b: &(K, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    let mut scored: Vec<_> = scored.into_iter().collect();
    if scored.len() > count {
        scored.select_nth_unstable_by(count, order);
        scored.truncate(count);
        scored.shrink_to_fit();
    }
    scored.sort_unstable_by(order);
    scored
}

pub fn summed<K: Hash + Eq>(scored: impl IntoIterator<Item = (K, f32)>) -> FxHashMap<K, f32> {
    let mut sums = FxHashMap::default();
    scored.into_iter().for_each(|(key, score)| *sums.entry(key).or_default() += score);
    sums
}

/// Positive sums indexed by small ids. Clearing visits only the ids that were used.
pub struct SparseSums {
    values: Vec<f32>,
    used: Vec<u32>,
}

impl SparseSums {
    pub fn new(ids: usize) -> Self {
        Self { values: vec![0.0; ids], used: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.used.drain(..).for_each(|id| self.values[id as usize] = 0.0);
    }

    #[inline]
    pub fn add(&mut self, id: u32, value: f32) {
        let sum = &mut self.values[id as usize];
        if *sum == 0.0 && value > 0.0 {
            self.used.push(id);
        }
        *sum += value;
    }

    #[inline]
    pub fn get(&self, id: u32) -> f32 {
        self.values.get(id as usize).copied().unwrap_or(0.0)
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, f32)> {
        self.used.iter().map(|&id| (id, self.values[id as usize]))
    }

    pub fn best(&self, count: usize) -> Vec<(u32, f32)> {
        let mut top: Vec<(u32, f32)> = Vec::with_capacity(count + 1);
        for (id, value) in self.iter() {
            if top.len() < count || top.last().is_some_and(|last| value > last.1) {
                top.insert(top.partition_point(|kept| kept.1 >= value), (id, value));
                top.truncate(count);
            }
        }
        top
    }
}
