//! This machine's back end. No other crate can name one, so none can make a desktop of its own.

use sayso_desktop::Desktop;

/// What the back ends take from data files.
#[derive(Clone, Default)]
pub struct BackendOptions {
    #[cfg_attr(target_os = "linux", expect(dead_code))]
    pub mac_apps: sayso_macos::KnownApps,
    /// On Linux, more arguments to start an app with, by its id.
    #[cfg_attr(target_os = "macos", expect(dead_code))]
    pub arguments: std::collections::HashMap<String, Vec<String>>,
}

/// This machine's desktop. It connects when first used, so a missing display is reported by the call that needs it.
pub fn native(setup: BackendOptions) -> std::sync::Arc<dyn Desktop> {
    #[cfg(target_os = "linux")]
    return sayso_linux::desktop(setup.arguments);
    #[cfg(target_os = "macos")]
    return sayso_macos::desktop(setup.mac_apps);
}

/// Runs `program` while the main thread serves the platform's event loop, where it needs one. Call it from `main`.
pub fn host(program: impl FnOnce() -> u8 + Send + 'static) -> u8 {
    #[cfg(target_os = "linux")]
    return program();
    #[cfg(target_os = "macos")]
    return sayso_macos::host(program);
}
