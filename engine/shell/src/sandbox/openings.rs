//! Keeps credentials unreadable wherever they are. Landlock knows no patterns, so the kernel asks a thread here about
//! each file that the command opens; see `seccomp_unotify(2)`. That stops a search or a glob from straying into a
//! `.env`. It would not stop a program written to race it, but only listed programs run unasked.

#![allow(unsafe_code)]

use std::ffi::{CStr, OsStr};
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{OnceLock, mpsc};

use libc::{c_long, seccomp_notif, seccomp_notif_resp};
use rustix::event::{PollFd, PollFlags, poll};

use super::linux::step;
use crate::policy::CredentialPaths;

/// These take a folder and then a path.
const CALLS_AT: &[c_long] = &[libc::SYS_openat, libc::SYS_openat2];
#[cfg(target_arch = "x86_64")]
const OLD_CALLS: &[c_long] = &[libc::SYS_open];
#[cfg(not(target_arch = "x86_64"))]
const OLD_CALLS: &[c_long] = &[];

/// False in a container that already listens in this way.
pub fn can_be_watched() -> bool {
    static CAN: OnceLock<bool> = OnceLock::new();
    *CAN.get_or_init(|| std::thread::spawn(|| listen_to(&[]).is_ok()).join().unwrap_or(false))
}

/// A filter binds the thread that sets it and all that it starts, so the command is started by a thread of its own.
pub fn spawn(command: &mut Command, credentials: &CredentialPaths) -> io::Result<Child> {
    let ((hand_over, listener), credentials) = (mpsc::sync_channel(1), credentials.clone());
    std::thread::spawn(move || listener.recv().map(|listener| answer(&listener, &credentials)));
    let start = move || {
        hand_over
            .send(listen_to(&[CALLS_AT, OLD_CALLS].concat())?)
            .map_err(io::Error::other)?;
        command.spawn()
    };
    std::thread::scope(|scope| scope.spawn(start).join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn listen_to(calls: &[c_long]) -> io::Result<OwnedFd> {
    let ask = step(libc::BPF_RET, libc::SECCOMP_RET_USER_NOTIF, 0, 0);
    let mut steps = vec![step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0, 0)];
    steps.extend(
        calls
            .iter()
            .flat_map(|call| [step(libc::BPF_JMP | libc::BPF_JEQ, *call as u32, 0, 1), ask]),
    );
    steps.push(step(libc::BPF_RET, libc::SECCOMP_RET_ALLOW, 0, 0));
    let program = libc::sock_fprog {
        len: steps.len() as u16,
        filter: steps.as_mut_ptr(),
    };
    let (mode, flags) = (libc::SECCOMP_SET_MODE_FILTER, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER);
    // SAFETY: `program` points to a live filter of the stated length, and the descriptor that comes back is new.
    unsafe {
        libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1_usize, 0_usize, 0_usize, 0_usize);
        match libc::syscall(libc::SYS_seccomp, mode, flags, &raw const program) {
            ..0 => Err(io::Error::last_os_error()),
            listener => Ok(OwnedFd::from_raw_fd(listener as i32)),
        }
    }
}

/// Returns when the last process under the filter has gone.
fn answer(listener: &OwnedFd, credentials: &CredentialPaths) {
    let mut ready = [PollFd::new(listener, PollFlags::IN)];
    while rustix::io::retry_on_intr(|| poll(&mut ready, None)).is_ok() && ready[0].revents().contains(PollFlags::IN) {
        // SAFETY: the structure holds only numbers, and the kernel wants it zeroed.
        let mut request: seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: the pointer is to the structure that this request fills. It fails if the asker has just been ended.
        if unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut request) } != 0 {
            continue;
        }
        let (error, flags) = match path_in(&request) {
            Some(path) if !holds_credentials(&path, credentials) => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            _ => (-libc::EACCES, 0),
        };
        let mut response = seccomp_notif_resp {
            id: request.id,
            val: 0,
            error,
            flags,
        };
        // SAFETY: the pointer is to the structure that this request reads.
        unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut response) };
    }
}

/// The file that is being opened, by a path that leads to it from here too.
fn path_in(request: &seccomp_notif) -> Option<PathBuf> {
    let (process, [first, second, ..]) = (PathBuf::from(format!("/proc/{}", request.pid)), request.data.args);
    let is_at = CALLS_AT.contains(&request.data.nr.into());
    let (folder, address) = if is_at {
        (first as i32, second)
    } else {
        (libc::AT_FDCWD, first)
    };
    let mut text = [0; libc::PATH_MAX as usize];
    let length = File::open(process.join("mem")).ok()?.read_at(&mut text, address).ok()?;
    let path = Path::new(OsStr::from_bytes(
        CStr::from_bytes_until_nul(&text[..length]).ok()?.to_bytes(),
    ));
    Some(match path.strip_prefix("/proc/self") {
        Ok(rest) => process.join(rest),
        Err(_) if folder == libc::AT_FDCWD => process.join("cwd").join(path),
        Err(_) => process.join(format!("fd/{folder}")).join(path),
    })
}

/// By the name that it is opened under, or by its real one.
fn holds_credentials(path: &Path, credentials: &CredentialPaths) -> bool {
    let fits = |path: &Path| credentials.is_unreadable(&path.to_string_lossy());
    path.is_file() && (fits(path) || path.canonicalize().is_ok_and(|real| fits(&real)))
}
