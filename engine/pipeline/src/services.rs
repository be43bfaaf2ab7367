//! What stages share: the session, the data files, and long-lived objects found by their type.

use std::any::{Any, TypeId, type_name};
use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use parking_lot::Mutex;

use crate::Session;
use crate::data::{Library, Problem, Problems, Prompts};

/// Provided by a stage that serves the console, for the `ready` event.
#[derive(Clone, Debug)]
pub struct ConsoleUrl(pub String);

pub(crate) type Factory<T> = fn(&Services) -> Result<T, Problems>;
type ServiceSlot = Arc<Mutex<Option<Box<dyn Any + Send>>>>;

pub struct Services {
    pub session: Session,
    pub library: Library,
    pub prompts: Arc<Prompts>,
    objects: Mutex<HashMap<TypeId, ServiceSlot>>,
    announcements: Mutex<Vec<String>>,
}

impl Services {
    pub fn new(session: Session, library: Library) -> Result<Self, Problems> {
        let prompts = Arc::new(Prompts::load(&library)?);
        Ok(Self {
            session,
            library,
            prompts,
            objects: Mutex::default(),
            announcements: Mutex::default(),
        })
    }

    /// Reports trouble that was got round before the stages run. It becomes an `error` event once they do.
    pub fn announce(&self, text: String) {
        self.announcements.lock().push(text);
    }

    pub(crate) fn take_announcements(&self) -> Vec<String> {
        std::mem::take(&mut self.announcements.lock())
    }

    pub fn provide<T: Clone + Send + 'static>(&self, object: T) {
        *self.slot::<T>().lock() = Some(Box::new(object));
    }

    pub fn get<T: Clone + Send + 'static>(&self) -> Result<T> {
        self.shared(|| None.with_context(|| format!("nothing provides {}", type_name::<T>())))
    }

    /// The one `T` of this run, from the crate that offers it through [`crate::Assembly::offer`].
    pub fn offered<T: Clone + Send + 'static>(&self) -> Result<T, Problems> {
        let make = self
            .get::<Factory<T>>()
            .map_err(|error| Problem::new(error.to_string()))?;
        self.shared(|| make(self))
    }

    /// The one `T` of this run, made by the first stage to ask. It outlives that stage's restarts.
    pub fn shared<T: Clone + Send + 'static, E>(&self, make: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let slot = self.slot::<T>();
        let mut held = slot.lock();
        if let Some(object) = held.as_ref().and_then(|object| object.downcast_ref::<T>()) {
            return Ok(object.clone());
        }
        let object = make()?;
        *held = Some(Box::new(object.clone()));
        Ok(object)
    }

    /// [`Self::shared`] for what starts empty.
    pub fn or_default<T: Clone + Default + Send + 'static>(&self) -> T {
        let Ok(object) = self.shared::<T, std::convert::Infallible>(|| Ok(T::default()));
        object
    }

    /// A lock for each type, so that stages load their models side by side.
    fn slot<T: 'static>(&self) -> ServiceSlot {
        let mut objects = self.objects.lock();
        Arc::clone(objects.entry(TypeId::of::<T>()).or_default())
    }
}
