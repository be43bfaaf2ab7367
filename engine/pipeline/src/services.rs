//! What stages share: the session, the data files, and long-lived objects found by their type.

use std::any::{Any, TypeId, type_name};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context as _, Result};

use crate::Session;
use crate::data::{Library, Problems, Prompts};

/// Provided by a stage that serves the console, for the `ready` event.
#[derive(Clone, Debug)]
pub struct ConsoleUrl(pub String);

type Slot = Arc<Mutex<Option<Box<dyn Any + Send>>>>;

pub struct Services {
    pub session: Session,
    pub library: Library,
    pub prompts: Arc<Prompts>,
    objects: Mutex<HashMap<TypeId, Slot>>,
    announcements: Mutex<Vec<String>>,
}

impl Services {
    pub fn new(session: Session, library: Library) -> Result<Self, Problems> {
        let prompts = Arc::new(Prompts::load(&library)?);
        Ok(Self { session, library, prompts, objects: Mutex::default(), announcements: Mutex::default() })
    }

    /// Reports trouble that was got round before the stages run. It becomes an `error` event once they do.
    pub fn announce(&self, text: String) {
        self.announcements.lock().unwrap_or_else(PoisonError::into_inner).push(text);
    }

    pub(crate) fn take_announcements(&self) -> Vec<String> {
        std::mem::take(&mut self.announcements.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn provide<T: Clone + Send + 'static>(&self, object: T) {
        *self.slot::<T>().lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(object));
    }

    pub fn get<T: Clone + Send + 'static>(&self) -> Result<T> {
        self.shared(|| None.with_context(|| format!("nothing provides {}", type_name::<T>())))
    }

    /// The one `T` of this run, made by the first stage to ask. It outlives that stage's restarts.
    pub fn shared<T: Clone + Send + 'static, E>(&self, make: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let slot = self.slot::<T>();
        let mut held = slot.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(object) = held.as_ref().and_then(|object| object.downcast_ref::<T>()) {
            return Ok(object.clone());
        }
        let object = make()?;
        *held = Some(Box::new(object.clone()));
        Ok(object)
    }

    /// A lock for each type, so that stages load their models side by side.
    fn slot<T: 'static>(&self) -> Slot {
        let mut objects = self.objects.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(objects.entry(TypeId::of::<T>()).or_default())
    }
}
