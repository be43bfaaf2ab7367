//! Runs a line in bash, with limits on time and output, and leaves no process of it behind.

use std::io::{self, PipeReader, Read};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};

use crate::{Policy, sandbox};

/// The shell whose grammar the policy checks.
const SHELL: &str = "bash";
/// How often a quiet command is looked at.
const GLANCE: Duration = Duration::from_millis(10);
/// How long a command has to tidy up between being asked to end and being killed.
const GRACE: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    /// Nobody was asked, so it runs in the sandbox or not at all.
    Confined,
    Approved,
}

pub struct Job<'a> {
    pub policy: &'a Policy,
    pub line: &'a str,
    pub folder: &'a Path,
    pub trust: Trust,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// As a shell counts it: 128 and the signal's number, if one ended it.
    Exited(i32),
    TimedOut(Duration),
    /// It ran unasked and printed more than is kept.
    Flooded,
    Halted,
}

#[derive(Clone, Debug)]
pub struct Ran {
    pub end: End,
    /// Standard output and error together.
    pub output: String,
    /// There was more output than this.
    pub is_cut: bool,
}

/// Ends the whole process group when dropped.
struct Group(Child);

impl Drop for Group {
    fn drop(&mut self) {
        let (group, asked) = (Pid::from_child(&self.0), Instant::now());
        // Each of these fails only when nothing is left to end.
        let _ = kill_process_group(group, Signal::TERM);
        while self.0.try_wait().is_ok() && test_kill_process_group(group).is_ok() {
            if asked.elapsed() >= GRACE {
                let _ = (kill_process_group(group, Signal::KILL), self.0.wait());
                break;
            }
            std::thread::sleep(GLANCE);
        }
    }
}

impl Job<'_> {
    pub fn run(&self, is_halted: impl Fn() -> bool) -> io::Result<Ran> {
        let limits = &self.policy.file.limits;
        let seconds = if self.trust == Trust::Confined {
            limits.seconds
        } else {
            limits.approved_seconds
        };
        let (limit, scratch) = (Duration::from_secs(seconds.into()), tempfile::tempdir()?);
        let (mut reader, writer) = io::pipe()?;
        let mut command = self.command(scratch.path())?;
        command.stdout(writer.try_clone()?).stderr(writer);
        let mut group = Group(match self.trust {
            Trust::Approved => command.spawn()?,
            Trust::Confined => sandbox::spawn(&mut command, &self.policy.file.credentials)?,
        });
        drop(command);
        let (started, mut output, mut is_cut) = (Instant::now(), Vec::new(), false);
        let end = loop {
            // Asked before reading, so that its last words are not missed.
            let status = group.0.try_wait()?;
            let count = read_some(&mut reader, &mut output, status.is_none())?;
            is_cut |= output.len() > limits.output_bytes;
            output.truncate(limits.output_bytes);
            match status {
                Some(status) if count == 0 || is_cut => {
                    break End::Exited(
                        status
                            .code()
                            .unwrap_or_else(|| 128 + status.signal().unwrap_or_default()),
                    );
                }
                _ if is_halted() => break End::Halted,
                _ if is_cut && self.trust == Trust::Confined => break End::Flooded,
                _ if started.elapsed() >= limit => break End::TimedOut(limit),
                _ => {}
            }
        };
        Ok(Ran {
            end,
            output: String::from_utf8_lossy(&output).into_owned(),
            is_cut,
        })
    }

    #[allow(unsafe_code)]
    fn command(&self, scratch: &Path) -> io::Result<Command> {
        let credentials = &self.policy.file.credentials;
        let mut command = match self.trust {
            Trust::Approved => Command::new(SHELL),
            Trust::Confined => {
                let hidden: Vec<PathBuf> = self
                    .policy
                    .hidden
                    .iter()
                    .filter_map(|it| it.canonicalize().ok())
                    .collect();
                let mut command = sandbox::confined(SHELL, &scratch.canonicalize()?, &hidden, credentials)?;
                command.env("TMPDIR", scratch).env("GIT_OPTIONAL_LOCKS", "0");
                command
            }
        };
        for (name, _) in std::env::vars_os() {
            let text = name.to_string_lossy();
            // These would make bash run or mean something other than the line that was judged.
            let alters_bash = text.starts_with("BASH") || ["ENV", "SHELLOPTS", "POSIXLY_CORRECT"].contains(&&*text);
            let is_secret = self.trust == Trust::Confined && credentials.variables.is_match(&text);
            if alters_bash || is_secret || credentials.withheld.is_match(&text) {
                command.env_remove(name);
            }
        }
        command
            .args(["--noprofile", "--norc", "-c", "--", self.line])
            .current_dir(self.folder)
            .stdin(Stdio::null());
        // A session of its own gives it a group to end, and takes away the terminal that Sayso may be reading.
        // SAFETY: the closure makes one system call.
        unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
        Ok(command)
    }
}

/// Adds what is ready to `output`, and returns how much that was.
fn read_some(reader: &mut PipeReader, output: &mut Vec<u8>, may_wait: bool) -> io::Result<usize> {
    let patience = Timespec {
        tv_sec: 0,
        tv_nsec: if may_wait { GLANCE.subsec_nanos().into() } else { 0 },
    };
    if rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(&*reader, PollFlags::IN)], Some(&patience)))? == 0 {
        return Ok(0);
    }
    let mut buffer = [0; 16 << 10];
    let count = reader.read(&mut buffer)?;
    if count == 0 && may_wait {
        // It has closed its output and has not ended yet.
        std::thread::sleep(GLANCE / 10);
    }
    output.extend(&buffer[..count]);
    Ok(count)
}
