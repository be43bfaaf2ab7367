//! One `sayso run` to a desktop, since two would both act on every sentence.

use std::fmt;
use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Listener {
    version: u32,
    pid: u32,
    pipeline: String,
    pub is_service: bool,
}

/// The system releases it when the process ends, however that comes about.
pub struct Seat {
    _lock: Option<File>,
}

/// Another process has the seat.
pub struct Taken {
    file: File,
    /// `None` if it has not written down who it is.
    pub by: Option<Listener>,
}

impl Seat {
    pub fn claim(pipeline: &str, is_service: bool) -> Result<Self, Taken> {
        let Some(path) = lock_path() else {
            return Ok(Self { _lock: None });
        };
        // A lock that cannot be had must not keep anyone from starting.
        let go_without = |error: io::Error| {
            log::warn!(
                "cannot lock {}, so a second `sayso run` will not be refused: {error}",
                path.display()
            );
            Ok(Self { _lock: None })
        };
        let mut file = match open(&path) {
            Ok(file) => file,
            Err(error) => return go_without(error),
        };
        match file.try_lock() {
            Ok(()) => {
                let this = Listener {
                    version: 1,
                    pid: std::process::id(),
                    pipeline: pipeline.to_owned(),
                    is_service,
                };
                // On a full disk the lock still holds, with no name on it.
                let _ = file
                    .set_len(0)
                    .and_then(|()| file.write_all(&serde_json::to_vec(&this)?));
                Ok(Self { _lock: Some(file) })
            }
            Err(TryLockError::WouldBlock) => Err(Taken {
                by: serde_json::from_reader(&file).ok(),
                file,
            }),
            Err(TryLockError::Error(error)) => go_without(error),
        }
    }
}

impl Taken {
    pub fn wait_until_free(self) -> io::Result<()> {
        self.file.lock()
    }
}

impl fmt::Display for Taken {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Sayso is already listening on this desktop")?;
        let Some(Listener {
            pid,
            pipeline,
            is_service,
            ..
        }) = &self.by
        else {
            return Ok(());
        };
        let (who, cure) = match is_service {
            true => ("the service", "sayso service uninstall".to_owned()),
            false => ("started by hand", format!("kill {pid}")),
        };
        write!(
            out,
            ": {who}, process {pid}, pipeline {pipeline}. `{cure}` stops it, and `sayso do` works beside it"
        )
    }
}

/// The same whatever `SAYSO_HOME` is. `None` with no desktop.
fn lock_path() -> Option<PathBuf> {
    if cfg!(target_os = "macos") {
        // Not in a temporary folder, which macOS clears of old files while they are in use.
        let has_desktop = std::env::var_os("SAYSO_DESKTOP").is_none_or(|it| it != "none");
        return dirs::data_dir()
            .filter(|_| has_desktop)
            .map(|folder| folder.join("sayso/listening.lock"));
    }
    // Beside the X server's own lock, since a service and a shell may disagree on every other folder.
    let server = x_server(&std::env::var("DISPLAY").ok()?)?;
    Some(format!("/tmp/.sayso-{}-{server}.lock", rustix::process::geteuid().as_raw()).into())
}

/// `:0`, `:0.1` and `unix:0` are one server.
fn x_server(display: &str) -> Option<String> {
    let (host, number) = display.rsplit_once(':')?;
    let host = if host == "unix" { "" } else { host };
    Some(format!("{host}X{}", number.split('.').next()?).replace('/', "_"))
}

/// Anyone can write in `/tmp`, so the file must be this user's own.
fn open(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let mut options = File::options();
    options
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .mode(0o600)
        .custom_flags(libc::O_NOFOLLOW);
    let file = options.open(path)?;
    let is_own = file.metadata()?.uid() == rustix::process::geteuid().as_raw();
    if is_own {
        Ok(file)
    } else {
        Err(io::ErrorKind::PermissionDenied.into())
    }
}
