//! A launchd agent.

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::{Manager, ServiceJob, ServiceOutput, as_text};

/// Also the bundle identifier in `packaging/Info.plist`.
const LABEL: &str = "app.sayso.Sayso";
/// launchd gives a job 20 seconds to end, and will not load it again until it has.
const UNLOADING_LOOKS: usize = 100;
const UNLOADING_WAIT: Duration = Duration::from_millis(250);

pub struct Launchd {
    pub home: PathBuf,
}

impl Launchd {
    fn plist(&self) -> PathBuf {
        self.home.join(format!("Library/LaunchAgents/{LABEL}.plist"))
    }

    fn log(&self) -> PathBuf {
        self.home.join("Library/Logs/Sayso.log")
    }

    fn domain(&self) -> Result<String> {
        Ok(format!("gui/{}", self.home.metadata()?.uid()))
    }

    fn tell(&self, verb: &str) -> Result<ServiceOutput> {
        ServiceOutput::of("launchctl", &[verb, &format!("{}/{LABEL}", self.domain()?)])
    }
}

impl Manager for Launchd {
    fn files(&self) -> Vec<PathBuf> {
        vec![self.plist()]
    }

    /// It is restarted unless it exits with 0, as it does when told to quit. Only errors are logged, not what was said.
    fn texts(&self, job: &ServiceJob) -> Result<Vec<String>> {
        let entry =
            |(name, value): &(&str, String)| format!("    <key>{name}</key><string>{}</string>\n", escaped(value));
        let environment: String = job.environment.iter().map(entry).collect();
        let [program, home, log] = [&job.program, &as_text(&self.home)?, &as_text(&self.log())?].map(|it| escaped(it));
        Ok(vec![format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>{LABEL}</string>
  <key>AssociatedBundleIdentifiers</key><array><string>{LABEL}</string></array>
  <key>ProgramArguments</key><array><string>{program}</string><string>run</string><string>--wait-for-microphone</string></array>
  <key>WorkingDirectory</key><string>{home}</string>
  <key>EnvironmentVariables</key>
  <dict>
{environment}  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>5</integer>
  <key>LimitLoadToSessionType</key><string>Aqua</string>
  <key>ProcessType</key><string>Interactive</string>
  <key>AbandonProcessGroup</key><true/>
  <key>StandardErrorPath</key><string>{log}</string>
</dict>
</plist>
"#
        )])
    }

    fn start(&self) -> Result<()> {
        self.stop()?;
        self.tell("enable")?.required()?;
        ServiceOutput::of("launchctl", &["bootstrap", &self.domain()?, &as_text(&self.plist())?])?.required()
    }

    fn stop(&self) -> Result<()> {
        // It fails for a job that is not loaded, so what counts is whether the job is still there.
        let reply = self.tell("bootout")?;
        for _ in 0..UNLOADING_LOOKS {
            if !self.tell("print")?.succeeded {
                return Ok(());
            }
            std::thread::sleep(UNLOADING_WAIT);
        }
        ServiceOutput {
            succeeded: false,
            ..reply
        }
        .required()
    }

    fn is_running(&self) -> Result<bool> {
        Ok(self
            .tell("print")?
            .printed
            .lines()
            .any(|line| line.trim() == "state = running"))
    }

    fn where_errors_go(&self) -> String {
        self.log().display().to_string()
    }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// Through a property list parser that is not ours.
    fn parsed(plist: &str) -> Value {
        let script = "import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.argv[1].encode())))";
        serde_json::from_str(&ServiceOutput::of("python3", &["-c", script, plist]).unwrap().printed).unwrap()
    }

    #[test]
    fn paths_with_spaces_and_markup_stay_text() {
        let odd = "/Users/Zoë & co/</string><string>x &amp; ]]> \"q\"";
        let job = ServiceJob {
            program: format!("{odd}/sayso"),
            environment: vec![("SAYSO_HOME", odd.into())],
        };
        let agent = parsed(&Launchd { home: odd.into() }.texts(&job).unwrap()[0]);
        assert_eq!(
            agent["ProgramArguments"],
            json!([job.program, "run", "--wait-for-microphone"])
        );
        assert_eq!(agent["EnvironmentVariables"], json!({ "SAYSO_HOME": odd }));
        assert_eq!(agent["StandardErrorPath"], format!("{odd}/Library/Logs/Sayso.log"));
        assert_eq!(
            (&agent["RunAtLoad"], &agent["KeepAlive"]),
            (&json!(true), &json!({ "SuccessfulExit": false }))
        );
    }

    #[test]
    fn the_label_is_the_bundle_identifier() {
        assert_eq!(
            parsed(include_str!("../../../../../packaging/Info.plist"))["CFBundleIdentifier"],
            LABEL
        );
    }
}
