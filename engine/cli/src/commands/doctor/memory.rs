//! Whether the memory store opens, here or in the Sayso that holds it.

use sayso_memory::{FORMAT_VERSION, Memory, Row};

use super::{Diagnosis, Examination};

pub fn store(setup: &Examination) -> Vec<Diagnosis> {
    // Faults in its data files are among the pipeline's.
    let Ok(memory) = Memory::shared(&setup.services) else {
        return Vec::new();
    };
    let (opened, folder) = (memory.latest("recent", &Row::new(), 1), memory.folder().display());
    memory.close();
    vec![match opened {
        Ok(_) if !memory.folder().exists() => Diagnosis::Fine("nothing is remembered yet".to_owned()),
        Ok(_) => Diagnosis::Fine(format!("the store in {folder} opens; format version {FORMAT_VERSION}")),
        Err(error) => Diagnosis::Failure(format!(
            "{error}\nUntil then Sayso obeys, and remembers nothing in {folder}."
        )),
    }]
}
