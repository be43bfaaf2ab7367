//! Whether Sayso can see the desktop. These checks send no input.

use std::sync::Arc;

use sayso_desktop::{DesktopReader, Error, ReadLimits};
use sayso_tools::action::Refusal;

use super::{Diagnosis, Examination};

/// Words a failure as Sayso would speak it, which names the cure.
fn examine(setup: &Examination, look: impl FnOnce(&dyn DesktopReader) -> Result<Diagnosis, Error>) -> Vec<Diagnosis> {
    let desktop = setup
        .services
        .get::<Arc<dyn DesktopReader>>()
        .expect("the program provides a desktop");
    let sentence = |error| Refusal::from(error).sentence(&setup.services.prompts);
    vec![match look(&*desktop) {
        Ok(finding) => finding,
        // Faults of the one app that happens to be in front.
        Err(error @ (Error::Hung { .. } | Error::Opaque { .. } | Error::Gone)) => Diagnosis::Note(sentence(error)),
        Err(error) => Diagnosis::Failure(sentence(error)),
    }]
}

pub fn display(setup: &Examination) -> Vec<Diagnosis> {
    examine(setup, |desktop| {
        let (screen, apps) = (desktop.screen_bounds()?, desktop.installed_apps()?.len());
        Ok(Diagnosis::Fine(format!(
            "{} by {}, with {apps} apps installed",
            screen.width, screen.height
        )))
    })
}

pub fn accessibility(setup: &Examination) -> Vec<Diagnosis> {
    examine(setup, |desktop| {
        let window = match desktop.front_window() {
            Ok(Some(window)) => window,
            Ok(None) => return Ok(Diagnosis::Note("not tried, since no window is open".into())),
            // These have their own lines above.
            Err(Error::NoDisplay { .. } | Error::Wayland | Error::NotPermitted { .. }) => {
                return Ok(Diagnosis::Note("not tried, for the reason above".into()));
            }
            Err(error) => return Err(error),
        };
        let controls = desktop.read(&window, ReadLimits::default())?.controls.len();
        Ok(Diagnosis::Fine(format!(
            "read {controls} controls of {}",
            window.app.name
        )))
    })
}

#[cfg(target_os = "macos")]
pub fn permissions(setup: &Examination) -> Vec<Diagnosis> {
    use sayso_macos::{Permission, is_granted, request_permission, secure_input_holder};

    let uses_chord = setup.program.config.mode == sayso_pipeline::Mode::PushToTalk;
    let wanted = [
        (Permission::Accessibility, true, "reading and driving apps"),
        (Permission::InputMonitoring, uses_chord, "the push-to-talk chord"),
        (Permission::ScreenRecording, false, "screenshots"),
    ];
    let examine = |(permission, is_needed, purpose): (Permission, bool, &str)| {
        let name = permission.name();
        let cure = format!("Allow it under System Settings, Privacy & Security, {name}, and start Sayso again.");
        match (is_granted(permission), is_needed) {
            (true, _) => Diagnosis::Fine(format!("{name} is granted")),
            (false, false) => Diagnosis::Note(format!("{name} is not granted; only {purpose} would need it\n{cure}")),
            (false, true) => {
                request_permission(permission);
                let stale = "If it shows as allowed already, remove it from the list and add it again.";
                Diagnosis::Failure(format!(
                    "{name} is not granted, and {purpose} needs it\n{cure}\n{stale}"
                ))
            }
        }
    };
    // launchd is the parent of whatever `open`, Finder or the service starts.
    let is_own_app = std::os::unix::process::parent_id() == 1;
    let whose = "these are the permissions of the terminal that started Sayso. For those of Sayso.app, run\n\
                 open -n -W --stdout \"$(tty)\" -a Sayso --args doctor";
    let secure = secure_input_holder().map(|app| {
        format!("{app} has secure input on, so typed text may not arrive\nLeave its password field, or quit it.")
    });
    let notes = secure.into_iter().chain((!is_own_app).then(|| whose.into()));
    wanted
        .into_iter()
        .map(examine)
        .chain(notes.map(Diagnosis::Note))
        .collect()
}
