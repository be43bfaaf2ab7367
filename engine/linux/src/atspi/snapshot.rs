//! What an app tells about all its objects in one answer. It may leave any of them out without saying so.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use zbus::zvariant::ObjectPath;

use super::link::{AtspiElement, AtspiLink};
use super::vocabulary::States;
use crate::held;

/// Past this many objects, a snapshot is asked for again only if a fair part of it was of use.
const LARGE: usize = 2000;

type CacheReference<'a> = (&'a str, ObjectPath<'a>);
/// The object, its app, its parent, its index there, its child count, interfaces, name, role, description and states.
type CacheRow<'a> = (
    CacheReference<'a>,
    CacheReference<'a>,
    CacheReference<'a>,
    i32,
    i32,
    Vec<&'a str>,
    &'a str,
    u32,
    &'a str,
    Vec<u32>,
);

pub struct CacheItem {
    pub role: u32,
    pub name: String,
    pub description: String,
    pub states: States,
    child_count: i32,
}

#[derive(Default)]
pub struct CacheSnapshot {
    owner: Arc<str>,
    items: HashMap<Arc<str>, CacheItem>,
    children: HashMap<String, Vec<(i32, Arc<str>)>>,
}

impl CacheSnapshot {
    pub async fn take(link: &AtspiLink, title: &str) -> Self {
        let mut snapshot = Self {
            owner: Arc::clone(&link.root.owner),
            ..Self::default()
        };
        // Under another title, a browser has another page.
        let is_small = held(&link.last_small)
            .take()
            .is_some_and(|last| last == title || !link.toolkit.is_web());
        if !is_small || link.skips_snapshot.load(Ordering::Relaxed) {
            return snapshot;
        }
        let cache = AtspiElement::new(&link.root.owner, "/org/a11y/atspi/cache");
        let Ok(answer) = link.ask(&cache, "org.a11y.atspi.Cache", "GetItems", &()).await else {
            return snapshot;
        };
        let body = answer.body();
        // Qt 5 answers in an older form, with nothing in it.
        let rows = body.deserialize::<Vec<CacheRow>>();
        link.skips_snapshot.store(rows.is_err(), Ordering::Relaxed);
        for ((_, path), _, (_, parent), index, child_count, _, name, role, description, states) in
            rows.unwrap_or_default()
        {
            let path: Arc<str> = path.as_str().into();
            snapshot
                .children
                .entry(parent.to_string())
                .or_default()
                .push((index, Arc::clone(&path)));
            let states = States::from_words(&states);
            snapshot.items.insert(
                path,
                CacheItem {
                    role,
                    name: name.into(),
                    description: description.into(),
                    states,
                    child_count,
                },
            );
        }
        snapshot
            .children
            .values_mut()
            .for_each(|children| children.sort_unstable());
        snapshot
    }

    pub fn item(&self, element: &AtspiElement) -> Option<&CacheItem> {
        self.items.get(&element.path).filter(|_| element.owner == self.owner)
    }

    /// Only if every one of them is accounted for.
    pub fn children(&self, element: &AtspiElement) -> Option<Vec<AtspiElement>> {
        let (count, listed) = (
            self.item(element)?.child_count,
            self.children.get(&*element.path).map_or(&[][..], Vec::as_slice),
        );
        let is_whole = listed.iter().map(|(index, _)| *index).eq(0..count) && count >= 0;
        is_whole.then(|| {
            listed
                .iter()
                .map(|(_, path)| AtspiElement {
                    owner: Arc::clone(&self.owner),
                    path: Arc::clone(path),
                })
                .collect()
        })
    }

    pub fn was_wasteful(&self, objects_read: usize) -> bool {
        self.items.len() > LARGE.max(objects_read * 8)
    }
}
