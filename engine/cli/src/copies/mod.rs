//! The files that `sayso init` wrote. One that was never edited follows the release, and an edited one is left alone.

mod stamp;

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::{fs, io};

use sayso_pipeline::data::{DataFile, Library, Place, Problem, write_atomically};

use self::stamp::{Copied, checksum};
pub use self::stamp::{SCHEMA_POINTER, stamped};

/// These are laid over the shipped file key by key, so one that is no copy hides nothing by accident.
const OVERLAYS: [&str; 2] = ["prompts/", "tools/rules/wording.yaml"];

#[derive(Clone, Default)]
pub struct Copies {
    /// The names of the files that the user wrote or edited.
    pub edited: Vec<String>,
    /// Unedited copies from another release that are still on disk, and must not be read.
    pub outdated: Vec<String>,
    /// One for each edited copy that hides a newer shipped file.
    pub warnings: Vec<Problem>,
    pub has_refreshed: bool,
}

impl Copies {
    /// Goes through the user's files, and rewrites the unedited copies that the release has left behind.
    pub fn refresh(library: &Library) -> Self {
        let mut copies = Self::default();
        for name in library.user_names() {
            let Some(path) = library.user_path(&name) else { continue };
            let Ok(file) = DataFile::read(&path) else {
                copies.edited.push(name);
                continue;
            };
            let (copy, shipped) = (Copied::parse(&name, &file.text), library.shipped(&name));
            let newest = shipped.as_ref().map(|shipped| checksum(&shipped.text));
            if newest.as_ref() == Some(&copy.present) && copy.origin == newest.as_deref() {
                continue;
            }
            if copy.origin == Some(copy.present.as_str()) {
                let text = shipped.map(|shipped| stamped(&name, copy.pointer, &shipped.text));
                match replace(&path, text) {
                    Ok(()) => copies.has_refreshed = true,
                    Err(_) => copies.outdated.push(name),
                }
                continue;
            }
            let is_overlay = copy.pointer.is_empty() && OVERLAYS.iter().any(|start| name.starts_with(start));
            let is_behind = |newest: &str| newest != copy.present && copy.origin.is_some_and(|it| it != newest);
            if !is_overlay && newest.as_deref().is_some_and(is_behind) {
                copies.warnings.push(hides_newer(Place::whole(file.shown_as.clone())));
            }
            copies.edited.push(name);
        }
        copies
    }
}

fn hides_newer(place: Place) -> Problem {
    place
        .problem("you have edited this copy, and it hides a newer shipped file")
        .help(
            "delete it to use the new one; to keep your changes, run `sayso init NEW_FOLDER`, \
         make them again in the file there, and put that one here",
        )
}

/// With no text, the release has dropped the file. A link or a read-only file is kept by someone else, so it stays.
fn replace(path: &Path, text: Option<String>) -> io::Result<()> {
    let about = path.symlink_metadata()?;
    if !about.is_file() || about.nlink() > 1 || about.permissions().readonly() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    match text {
        Some(text) => write_atomically(path, text).and_then(|()| fs::set_permissions(path, about.permissions())),
        None => fs::remove_file(path),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_release_rewrites_or_drops_what_was_not_edited_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(format!("tools/{name}.yaml"));
        let copy = |name: &str, text: &str| stamped(&format!("tools/{name}.yaml"), "", text);
        for name in ["kept", "dropped", "edited", "current"] {
            write_atomically(&path(name), copy(name, "old\n").replace('\n', "\r\n")).unwrap();
        }
        write_atomically(&path("edited"), copy("edited", "old\n") + "mine\n").unwrap();
        write_atomically(&path("current"), copy("current", "new\n") + "mine\n").unwrap();
        fs::copy(path("kept"), path("renamed")).unwrap();

        let shipped = ["kept", "edited", "current"].map(|name| (format!("tools/{name}.yaml"), b"new\n".into()));
        let copies = Copies::refresh(&Library::new(shipped).with_user_folder(folder.path()));
        assert_eq!(fs::read_to_string(path("kept")).unwrap(), copy("kept", "new\n"));
        assert!(!path("dropped").exists());
        assert_eq!(
            copies.edited,
            ["tools/current.yaml", "tools/edited.yaml", "tools/renamed.yaml"]
        );
        assert_eq!(
            copies.warnings,
            [hides_newer(Place::whole(path("edited").display().to_string()))]
        );
    }
}
