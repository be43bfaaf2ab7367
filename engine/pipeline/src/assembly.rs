//! What each crate adds to the program.

use std::any::Any;
use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde_json::Value;

use crate::services::Factory;
use crate::{Blueprint, Registry, Services};

type Provider = dyn Fn(&Assembly, &Services) + Send + Sync;

/// Filled in by each crate's `register`, once, before anything is compiled.
#[derive(Default)]
pub struct Assembly {
    pub stages: Registry,
    /// The JSON Schema of each kind of data file, with the start of the names of the files that it describes.
    pub schemas: IndexMap<&'static str, (&'static str, Value)>,
    parts: Vec<Box<dyn Any + Send + Sync>>,
    providers: Vec<Box<Provider>>,
}

impl Assembly {
    pub fn stage<B: Blueprint>(&mut self) -> &mut Self {
        self.stages.add::<B>();
        self
    }

    /// Publishes a schema for `sayso schema`, and for the files whose names start with `files` in `sayso init`.
    pub fn schema<T: JsonSchema>(&mut self, name: &'static str, files: &'static str) -> &mut Self {
        self.schemas.insert(name, (files, schemars::schema_for!(T).to_value()));
        self
    }

    /// A collection that later crates add to, such as the primitives. Each run is provided an `Arc` of it.
    pub fn part<T: Any + Clone + Default + Send + Sync>(&mut self) -> &mut T {
        if !self.parts.iter().any(|part| part.is::<T>()) {
            self.parts.push(Box::new(T::default()));
            self.providers.push(Box::new(|assembly, services| {
                let part = assembly.parts.iter().find_map(|part| part.downcast_ref::<T>());
                services.provide(Arc::new(part.expect("it was added with this provider").clone()));
            }));
        }
        self.parts
            .iter_mut()
            .find_map(|part| part.downcast_mut())
            .expect("it was just added")
    }

    /// Implements a service that an earlier crate defines. It is made when first asked for, by [`Services::offered`].
    pub fn offer<T: 'static>(&mut self, make: Factory<T>) -> &mut Self {
        self.providers.push(Box::new(move |_, services| services.provide(make)));
        self
    }

    /// Gives a run the parts and the offered services.
    pub fn equip(&self, services: &Services) {
        self.providers.iter().for_each(|provide| provide(self, services));
    }
}
