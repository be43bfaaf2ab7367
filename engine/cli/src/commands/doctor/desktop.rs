//! Whether Sayso can see the desktop. These checks send no input.

use std::sync::Arc;

use sayso_agent::action::Refusal;
use sayso_desktop::{Desktop, Error, ReadLimits};

use super::{Finding, Setup};

/// Words a failure as Sayso would speak it, which names the cure.
fn examine(setup: &Setup, look: impl FnOnce(&dyn Desktop) -> Result<Finding, Error>) -> Vec<Finding> {
    let desktop = setup.services.get::<Arc<dyn Desktop>>().expect("the program provides a desktop");
    let sentence = |error| Refusal::from(error).sentence(&setup.services.prompts);
    vec![match look(&*desktop) {
        Ok(finding) => finding,
        // Faults of the one app that happens to be in front.
        Err(error @ (Error::Hung { .. } | Error::Opaque { .. } | Error::Gone)) => Finding::Note(sentence(error)),
        Err(error) => Finding::Failure(sentence(error)),
    }]
}

pub fn display(setup: &Setup) -> Vec<Finding> {
    examine(setup, |desktop| {
        let (screen, apps) = (desktop.screen_bounds()?, desktop.installed_apps()?.len());
        Ok(Finding::Fine(format!("{} by {}, with {apps} apps installed", screen.width, screen.height)))
    })
}

pub fn accessibility(setup: &Setup) -> Vec<Finding> {
    examine(setup, |desktop| {
        let window = match desktop.front_window() {
            Ok(Some(window)) => window,
            Ok(None) => return Ok(Finding::Note("not tried, since no window is open".into())),
            // These have their own lines above.
            Err(Error::NoDisplay { .. } | Error::Wayland | Error::NotPermitted { .. }) => {
                return Ok(Finding::Note("not tried, for the reason above".into()));
            }
            Err(error) => return Err(error),
        };
        let controls = desktop.read(&window, ReadLimits::default())?.controls.len();
        Ok(Finding::Fine(format!("read {controls} controls of {}", window.app.name)))
    })
}

#[cfg(target_os = "macos")]
pub fn permissions(setup: &Setup) -> Vec<Finding> {
    use sayso_desktop::macos::{Permission, is_granted, request_permission, secure_input_holder};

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
            (true, _) => Finding::Fine(format!("{name} is granted")),
            (false, false) => Finding::Note(format!("{name} is not granted; only {purpose} would need it\n{cure}")),
            (false, true) => {
                request_permission(permission);
                let stale = "If it shows as allowed already, remove it from the list and add it again.";
                Finding::Failure(format!("{name} is not granted, and {purpose} needs it\n{cure}\n{stale}"))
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
    wanted.into_iter().map(examine).chain(notes.map(Finding::Note)).collect()
}
