//! A systemd user unit.

use std::path::PathBuf;

use anyhow::Result;

use super::{Manager, ServiceJob, ServiceOutput};

const UNIT: &str = "sayso.service";

/// Many X11 desktops never reach `graphical-session.target`, nor tell systemd of their display.
const AUTOSTART: &str = "\
[Desktop Entry]
Type=Application
Name=Sayso
NoDisplay=true
Exec=sh -c \"systemctl --user import-environment DISPLAY XAUTHORITY; systemctl --user start sayso.service\"
";

pub struct Systemd {
    pub config: PathBuf,
}

fn systemctl(arguments: &[&str]) -> Result<ServiceOutput> {
    ServiceOutput::of("systemctl", &[&["--user"], arguments].concat())
}

impl Manager for Systemd {
    fn files(&self) -> Vec<PathBuf> {
        vec![
            self.config.join("systemd/user").join(UNIT),
            self.config.join("autostart/sayso.desktop"),
        ]
    }

    fn texts(&self, job: &ServiceJob) -> Result<Vec<String>> {
        let line = |(name, value): &(&str, String)| format!("Environment={}\n", quoted(&format!("{name}={value}")));
        let environment: String = job.environment.iter().map(line).collect();
        let program = quoted(&job.program).replace('$', "$$");
        let unit = format!(
            "\
# Written by `sayso service install`.
[Unit]
Description=Sayso voice control
PartOf=graphical-session.target
After=graphical-session.target
# Never give up: the user may have no other way to start it.
StartLimitIntervalSec=0

[Service]
# The path goes as an argument, since systemd refuses quotes and backslashes in a program's own.
ExecStart=/bin/sh -c 'exec \"$$0\" run --wait-for-microphone' {program}
{environment}Restart=on-failure
RestartSec=5
# Apps that Sayso opened hold the user's work, and must outlive it.
KillMode=process
# What was said stays out of the journal.
StandardOutput=null
StandardError=journal

[Install]
WantedBy=graphical-session.target
"
        );
        Ok(vec![unit, AUTOSTART.to_owned()])
    }

    fn start(&self) -> Result<()> {
        systemctl(&["daemon-reload"])?.required()?;
        for name in ["DISPLAY", "XAUTHORITY"]
            .into_iter()
            .filter(|name| std::env::var_os(name).is_some())
        {
            systemctl(&["import-environment", name])?.required()?;
        }
        systemctl(&["restart", UNIT])?.required()?;
        systemctl(&["enable", UNIT])?.required()
    }

    fn stop(&self) -> Result<()> {
        systemctl(&["disable", "--now", UNIT])?.required()
    }

    fn is_running(&self) -> Result<bool> {
        Ok(systemctl(&["is-active", UNIT])?.printed == "active")
    }

    fn where_errors_go(&self) -> String {
        "`journalctl --user -u sayso`".into()
    }
}

/// One word, with no escape or specifier left in it.
fn quoted(text: &str) -> String {
    format!(
        "\"{}\"",
        text.replace('\\', "\\\\").replace('"', "\\\"").replace('%', "%%")
    )
}
