//! The one way that a file of Sayso's state is written.

use std::fs::{DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

/// Replaces the file whole or not at all, even across a power cut, and leaves no draft behind.
/// Only its owner can read it. A symbolic link is written through.
pub fn write_atomically(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.as_file_mut().write_all(bytes.as_ref())?;
    draft.as_file().sync_data()?;
    draft.persist(&path)?;
    File::open(folder)?.sync_all()
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_file_is_replaced_privately_through_its_link_and_no_draft_stays() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("deep/state"), folder.path().join("link"));
        write_atomically(&file, "old").unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        write_atomically(&link, "new").unwrap();
        assert_eq!(std::fs::read_to_string(&file).unwrap(), "new");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);

        assert!(write_atomically(&folder.path().join("deep"), "a folder is in the way").is_err());
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }
}
