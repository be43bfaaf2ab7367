//! Landlock for files, and a seccomp filter for what Landlock leaves open: most sockets, and a file's metadata.

#![allow(unsafe_code)]

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetError, Scope,
};
use libc::{c_long, sock_filter};

use super::openings;
pub use super::openings::spawn;
use crate::policy::CredentialPaths;

/// The first version that can forbid truncating a file: Linux 6.2.
const OLDEST: ABI = ABI::V3;
const NEWEST: ABI = ABI::V10;

/// From `linux/audit.h`. The filter's call numbers hold for this architecture alone.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xC000_003E)
} else if cfg!(target_arch = "aarch64") {
    Some(0xC000_00B7)
} else {
    None
};

const FORBIDDEN_CALLS: &[c_long] = &[
    libc::SYS_io_uring_setup,
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    // fchmodat2, setxattrat, removexattrat and file_setattr, numbered alike on every architecture.
    452,
    463,
    466,
    469,
];
#[cfg(target_arch = "x86_64")]
const FORBIDDEN_OLD_CALLS: &[c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const FORBIDDEN_OLD_CALLS: &[c_long] = &[];

fn strict() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

pub fn is_available() -> bool {
    openings::can_be_watched() && ARCHITECTURE.is_some() && strict().handle_access(AccessFs::from_all(OLDEST)).is_ok()
}

/// `program`, able to write only under `scratch` and to read anything but `hidden`. All paths are canonical.
/// It does not start unless the kernel has accepted every limit.
pub fn confined(program: &str, scratch: &Path, hidden: &[PathBuf], _: &CredentialPaths) -> io::Result<Command> {
    let ruleset = ruleset(scratch, hidden)
        .map_err(io::Error::other)?
        .ok_or(io::ErrorKind::Unsupported)?;
    let guards_udp = strict()
        .handle_access(AccessNet::BindUdp | AccessNet::ConnectSendUdp)
        .is_ok();
    let mut filter = filter(ARCHITECTURE.ok_or(io::ErrorKind::Unsupported)?, guards_udp);
    let restrict = move || {
        let program = libc::sock_fprog {
            len: filter.len() as u16,
            filter: filter.as_mut_ptr(),
        };
        // SAFETY: the descriptor is open, and `program` points to a live filter of the stated length.
        let has_failed = unsafe {
            libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1_usize, 0_usize, 0_usize, 0_usize) != 0
                || libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) != 0
                || libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, 0, &raw const program) != 0
        };
        if has_failed {
            Err(io::Error::last_os_error())
        } else {
            Ok(())
        }
    };
    let mut command = Command::new(program);
    // SAFETY: between fork and exec the closure only makes system calls; it neither allocates nor locks.
    unsafe { command.pre_exec(restrict) };
    Ok(command)
}

fn ruleset(scratch: &Path, hidden: &[PathBuf]) -> Result<Option<OwnedFd>, RulesetError> {
    let ruleset = strict()
        .handle_access(AccessFs::from_all(OLDEST))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(NEWEST))?
        .handle_access(AccessNet::from_all(NEWEST))?
        .scope(Scope::from_all(NEWEST))?;
    let readable = all_but(Path::new("/"), hidden)
        .into_iter()
        .map(|it| (it, AccessFs::ReadFile | AccessFs::Execute));
    let special = [
        ("/".into(), AccessFs::ReadDir.into()),
        ("/dev/null".into(), AccessFs::WriteFile | AccessFs::Truncate),
        (scratch.to_owned(), AccessFs::from_all(OLDEST)),
    ];
    let rules = readable
        .chain(special)
        .filter_map(|(path, it)| Some(PathBeneath::new(PathFd::new(path).ok()?, it)));
    Ok(ruleset.create()?.add_rules(rules.map(Ok::<_, RulesetError>))?.into())
}

/// Landlock can only grant, so a path is hidden by granting everything beside it.
fn all_but(path: &Path, hidden: &[PathBuf]) -> Vec<PathBuf> {
    if hidden.iter().any(|it| it == path) {
        return Vec::new();
    } else if !hidden.iter().any(|it| it.starts_with(path)) {
        return vec![path.to_owned()];
    }
    // A link would grant its target, which is judged under its own name.
    let entries = path.read_dir().into_iter().flatten().flatten();
    let entries = entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()));
    entries.flat_map(|entry| all_but(&entry.path(), hidden)).collect()
}

pub(super) fn step(code: u32, k: u32, jt: u8, jf: u8) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt,
        jf,
        k,
    }
}

/// Sockets are refused, except netlink, by which `ip` asks the kernel, and UDP, by which `ifconfig` does, where
/// Landlock keeps that from sending.
fn filter(architecture: u32, guards_udp: bool) -> Vec<sock_filter> {
    // Offsets in `struct seccomp_data`, and the bit that marks the x32 calls.
    let (number, arch, family, kind, protocol, x32) = (0, 4, 16, 24, 32, 0x4000_0000);
    let load = |offset| step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset, 0, 0);
    let skip_if = |value, count| step(libc::BPF_JMP | libc::BPF_JEQ, value, count, 0);
    let skip_unless = |value, count| step(libc::BPF_JMP | libc::BPF_JEQ, value, 0, count);
    let allow = step(libc::BPF_RET, libc::SECCOMP_RET_ALLOW, 0, 0);
    let refuse = step(libc::BPF_RET, libc::SECCOMP_RET_ERRNO | libc::EACCES as u32, 0, 0);

    let mut steps = vec![load(arch), skip_if(architecture, 1), refuse];
    steps.extend([load(number), step(libc::BPF_JMP | libc::BPF_JGE, x32, 0, 1), refuse]);
    steps.extend(
        FORBIDDEN_CALLS
            .iter()
            .chain(FORBIDDEN_OLD_CALLS)
            .flat_map(|it| [skip_unless(*it as u32, 1), refuse]),
    );
    steps.extend([skip_if(libc::SYS_socket as u32, 1), allow]);
    steps.extend([load(family), skip_unless(libc::AF_NETLINK as u32, 1), allow]);
    if guards_udp {
        steps.extend([
            skip_if(libc::AF_INET as u32, 1),
            refuse,
            load(protocol),
            skip_if(0, 1),
            refuse,
        ]);
        let without_flags = step(libc::BPF_ALU | libc::BPF_AND, 0xF, 0, 0);
        steps.extend([
            load(kind),
            without_flags,
            skip_unless(libc::SOCK_DGRAM as u32, 1),
            allow,
        ]);
    }
    steps.push(refuse);
    steps
}
