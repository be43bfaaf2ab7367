//! Gives native elements ids that last from read to read, in bounded memory.

use std::collections::HashMap;
use std::hash::Hash;

use crate::ControlId;

/// Several of the largest windows that are read. An element is forgotten once twice this many others were seen.
const GENERATION: usize = 40_000;

/// `K` identifies the element; `V` is whatever else the back end remembers about it.
pub struct Interner<K, V = ()> {
    recent: Generation<K, V>,
    older: Generation<K, V>,
    issued: u64,
}

struct Generation<K, V> {
    ids: HashMap<K, ControlId>,
    elements: HashMap<ControlId, (K, V)>,
}

impl<K, V> Default for Generation<K, V> {
    fn default() -> Self {
        Self {
            ids: HashMap::new(),
            elements: HashMap::new(),
        }
    }
}

impl<K, V> Default for Interner<K, V> {
    fn default() -> Self {
        Self {
            recent: Generation::default(),
            older: Generation::default(),
            issued: 0,
        }
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Interner<K, V> {
    /// The element's id, new or as before. `value` replaces what was remembered.
    pub fn id(&mut self, key: K, value: V) -> ControlId {
        let id = self.find(&key).unwrap_or_else(|| {
            self.issued += 1;
            ControlId(self.issued)
        });
        if self.recent.ids.len() >= GENERATION {
            self.older = std::mem::take(&mut self.recent);
        }
        self.recent.ids.insert(key.clone(), id);
        self.recent.elements.insert(id, (key, value));
        id
    }

    pub fn forget(&mut self, is_gone: impl Fn(&V) -> bool) {
        for Generation { ids, elements } in [&mut self.recent, &mut self.older] {
            elements.retain(|_, (_, value)| !is_gone(value));
            ids.retain(|_, id| elements.contains_key(id));
        }
    }

    pub fn find(&self, key: &K) -> Option<ControlId> {
        self.recent.ids.get(key).or_else(|| self.older.ids.get(key)).copied()
    }

    pub fn get(&self, id: ControlId) -> Option<(K, V)> {
        self.recent
            .elements
            .get(&id)
            .or_else(|| self.older.elements.get(&id))
            .cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_element_in_use_keeps_its_id_and_a_forgotten_id_is_never_reused() {
        let mut ids = Interner::default();
        let (kept, forgotten) = (ids.id(0, ()), ids.id(1, ()));
        for key in 2..3 * GENERATION {
            ids.id(key, ());
            if key % 10_000 == 0 {
                assert_eq!(ids.id(0, ()), kept);
            }
        }
        assert_eq!(ids.get(kept), Some((0, ())));
        assert_eq!(ids.get(forgotten), None);
        assert_ne!(ids.id(1, ()), forgotten);
    }

    #[test]
    fn the_elements_of_an_app_that_has_gone_are_forgotten_at_once() {
        let mut ids = Interner::default();
        let (kept, gone) = (ids.id(0, "running"), ids.id(1, "ended"));
        ids.forget(|app| *app == "ended");
        assert_eq!((ids.find(&0), ids.find(&1), ids.get(gone)), (Some(kept), None, None));
    }
}
