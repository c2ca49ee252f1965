//! A hash map whose clones share nearly all their memory.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

/// A clone that is changed copies at most about this many entries. Only one change in hundreds copies them all.
const MOST_RECENT: usize = 8_192;

#[derive(Clone)]
pub struct Layered<K, V> {
    settled: Arc<FxHashMap<K, V>>,
    recent: Arc<FxHashMap<K, V>>,
}

impl<K, V> Default for Layered<K, V> {
    fn default() -> Self {
        Self { settled: Arc::default(), recent: Arc::default() }
    }
}

impl<K: Hash + Eq + Clone, V: Clone> Layered<K, V> {
    #[inline]
    pub fn get(&self, key: &K) -> Option<&V> {
        self.recent.get(key).or_else(|| self.settled.get(key))
    }

    pub fn insert(&mut self, key: K, value: V) {
        let recent = Arc::make_mut(&mut self.recent);
        recent.insert(key, value);
        if recent.len() > MOST_RECENT {
            Arc::make_mut(&mut self.settled).extend(recent.drain());
        }
    }
}
