//! `sayso service`: starts Sayso at login, and restarts it after a crash.

mod launchd;
mod systemd;

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use sayso_pipeline::Ending;
use sayso_providers::link::Vendor;

use crate::program::Program;

/// A service starts with almost no environment. These say where Sayso's files are; keys are never written out.
const FOLDER_VARIABLES: [&str; 5] = [
    "SAYSO_HOME",
    "SAYSO_MODELS",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_CACHE_HOME",
];

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: ServiceAction,
}

#[derive(clap::Subcommand)]
enum ServiceAction {
    /// Start `sayso run` now and at every login, as config.yaml describes it
    Install,
    /// Stop it, and no longer start it at login
    Uninstall,
    /// Say whether it is installed and running; exits with 1 if it is not running
    Status,
}

/// What is to be kept running.
struct ServiceJob {
    program: String,
    environment: Vec<(&'static str, String)>,
}

/// The platform's keeper of a user's background programs.
trait Manager {
    fn files(&self) -> Vec<PathBuf>;
    /// The text of each of [`Self::files`].
    fn texts(&self, job: &ServiceJob) -> Result<Vec<String>>;
    fn start(&self) -> Result<()>;
    fn stop(&self) -> Result<()>;
    fn is_running(&self) -> Result<bool>;
    fn where_errors_go(&self) -> String;
}

pub fn run(args: Args, program: &Program) -> Result<Ending> {
    let home = dirs::home_dir().context("there is no home folder; set HOME")?;
    let manager: Box<dyn Manager> = if cfg!(target_os = "macos") {
        Box::new(launchd::Launchd { home })
    } else {
        Box::new(systemd::Systemd {
            config: dirs::config_dir().unwrap_or_else(|| home.join(".config")),
        })
    };
    let is_installed = manager.files().iter().any(|file| file.exists());
    let (report, ending) = match args.action {
        ServiceAction::Install => (install(&*manager, program)?, Ending::AllWentWell),
        ServiceAction::Uninstall if is_installed => (uninstall(&*manager)?, Ending::AllWentWell),
        ServiceAction::Uninstall => ("The service is not installed.".into(), Ending::AllWentWell),
        ServiceAction::Status if !is_installed => (
            "The service is not installed. Install it with `sayso service install`.".into(),
            Ending::FellShort,
        ),
        ServiceAction::Status if manager.is_running()? => ("The service is running.".into(), Ending::AllWentWell),
        ServiceAction::Status => {
            let cure = format!(
                "See {}, and start it with `sayso service install`",
                manager.where_errors_go()
            );
            (
                format!("The service is installed but not running. {cure}."),
                Ending::FellShort,
            )
        }
    };
    writeln!(std::io::stdout(), "{report}")?;
    Ok(ending)
}

fn install(manager: &dyn Manager, program: &Program) -> Result<String> {
    // A fault found now is one that will not be met at login, with nobody watching.
    program.compile(None, &[], &program.services(program.session())?)?;
    let files = manager.files();
    let new: Vec<&PathBuf> = files.iter().filter(|file| !file.exists()).collect();
    let texts = manager.texts(&ServiceJob::of_this_process()?)?;
    let written = files.iter().zip(texts).try_for_each(|(file, text)| {
        let folder = file.parent().expect("the file is in a folder");
        let written = std::fs::create_dir_all(folder).and_then(|()| std::fs::write(file, text));
        written.with_context(|| format!("cannot write {}", file.display()))
    });
    if let Err(error) = written.and_then(|()| manager.start()) {
        new.into_iter().try_for_each(|file| remove(file))?;
        return Err(error.context("the service was not started"));
    }

    let mut report = format!("Sayso now starts at login, from {}.", files[0].display());
    report += &format!("\nFor its errors, see {}.", manager.where_errors_go());
    let key_file = program.folders.key_file();
    let kept = std::fs::read_to_string(&key_file).unwrap_or_default();
    for key in Vendor::ALL
        .into_iter()
        .filter(|vendor| vendor.has_key())
        .map(Vendor::key_variable)
    {
        if !kept
            .split(['\n', '\r'])
            .any(|line| line.contains(key) && !line.trim_start().starts_with('#'))
        {
            report += &format!(
                "\nIt does not see this shell's {key}. If it needs that, put it in {}.",
                key_file.display()
            );
        }
    }
    Ok(report)
}

fn uninstall(manager: &dyn Manager) -> Result<String> {
    // The files go even if the manager cannot be reached, so that the next login is clean.
    let stopped = manager.stop();
    manager.files().iter().try_for_each(|file| remove(file))?;
    stopped.context("Sayso no longer starts at login, but may still be running")?;
    Ok("Sayso has stopped, and no longer starts at login.".into())
}

fn remove(file: &Path) -> Result<()> {
    match std::fs::remove_file(file) {
        Err(error) if error.kind() != ErrorKind::NotFound => bail!("cannot remove {}: {error}", file.display()),
        _ => Ok(()),
    }
}

impl ServiceJob {
    fn of_this_process() -> Result<Self> {
        let set = |name: &'static str| Some((name, std::env::var_os(name).filter(|value| !value.is_empty())?));
        let mut environment = Vec::new();
        for (name, folder) in FOLDER_VARIABLES.into_iter().filter_map(set) {
            environment.push((name, as_text(&std::path::absolute(folder)?)?));
        }
        // So that shell commands find the same programs as they do here.
        if let Some((name, folders)) = set("PATH") {
            environment.push((name, as_text(Path::new(&folders))?));
        }
        // Past any link, since macOS finds the app bundle, and so its permissions, from this path.
        Ok(Self {
            program: as_text(&std::env::current_exe()?.canonicalize()?)?,
            environment,
        })
    }
}

fn as_text(path: &Path) -> Result<String> {
    let text = path
        .to_str()
        .filter(|text| !text.contains(char::is_control))
        .map(str::to_owned);
    text.with_context(|| format!("a service cannot use {path:?}: rename it with no control characters, in UTF-8"))
}

struct ServiceOutput {
    succeeded: bool,
    printed: String,
    complaint: String,
}

impl ServiceOutput {
    fn of(program: &str, arguments: &[&str]) -> Result<Self> {
        let output = Command::new(program).args(arguments).stdin(Stdio::null()).output();
        let cure = "Without it, add `sayso run` to your desktop's startup programs";
        let output = output.map_err(|error| anyhow::anyhow!("cannot run {program}: {error}. {cure}"))?;
        let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
        let complaint = format!("`{program} {}` failed: {}", arguments.join(" "), text(&output.stderr));
        Ok(Self {
            succeeded: output.status.success(),
            printed: text(&output.stdout),
            complaint,
        })
    }

    fn required(self) -> Result<()> {
        ensure!(
            self.succeeded,
            "{}. Run this from a terminal in your own desktop session",
            self.complaint
        );
        Ok(())
    }
}
