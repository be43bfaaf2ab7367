//! `sayso selftest`: one contract suite over the `Desktop` trait, run on this machine's real apps.

mod browser;
mod calculator;
mod editor;
mod platform;
mod suite;

use anyhow::{Result, ensure};
use sayso_pipeline::Ending;

use self::platform::Platform;
use self::suite::Suite;
use crate::platform::BackendOptions;
use crate::program::Program;

pub use self::platform::SelfTest;

#[derive(clap::Args)]
pub struct Args {
    /// Check each provider that has a key, against its live service
    #[arg(long)]
    live: bool,
}

pub fn run(args: Args, program: &Program) -> Result<Ending> {
    if args.live {
        return super::selftest_live::run(program);
    }
    let (platform, services) = (Platform::this(&program.library)?, program.services(program.session())?);
    let (os, arch) = (std::env::consts::OS, std::env::consts::ARCH);
    let kernel = std::process::Command::new("uname").arg("-r").output()?.stdout;
    show!(
        "Sayso {} self-test on {os} {} ({arch})",
        env!("CARGO_PKG_VERSION"),
        String::from_utf8_lossy(&kernel).trim()
    );
    crate::output::remark(
        "It opens an editor, a calculator and a browser. Leave the keyboard and pointer alone until it ends.",
    );

    let (profile, is_root) = (tempfile::tempdir()?, rustix::process::geteuid().is_root());
    let arguments = platform.browser_arguments(profile.path(), is_root);
    let desktop = crate::platform::native(BackendOptions {
        arguments,
        ..program.desktop_setup()?
    });
    let suite = Suite::new(&*desktop, &services.prompts);
    if check_screen(&suite).is_some() {
        editor::check(&suite, &platform.editor);
        calculator::check(&suite, &platform.calculator);
        browser::check(&suite, is_root);
        browser::await_rest(profile.path());
    }
    Ok(if suite.conclude() {
        Ending::AllWentWell
    } else {
        Ending::FellShort
    })
}

/// `None` if no app could be driven here.
fn check_screen(suite: &Suite) -> Option<()> {
    show!("\nScreen");
    let desktop = suite.desktop;
    let screen = suite.check("screen_bounds: there is a screen", || {
        let screen = desktop.screen_bounds()?;
        ensure!(!screen.is_empty(), "it measures {screen:?}");
        Ok(screen)
    })?;
    suite.check("is_locked: the screen is not locked", || {
        ensure!(!desktop.is_locked()?, sayso_desktop::Error::Locked);
        Ok(())
    })?;
    suite.check_if_permitted("screenshot: it is whole", desktop.screenshot(), |image| {
        ensure!(
            image.width > 0 && image.rgb.len() == image.width as usize * image.height as usize * 3,
            "it is cut short"
        );
        ensure!(
            image.width as i32 * 4 >= screen.width,
            "it is {} pixels wide on {screen:?}",
            image.width
        );
        Ok(())
    });
    suite.check("installed_apps: some are listed", || {
        ensure!(!desktop.installed_apps()?.is_empty(), "none was found");
        Ok(())
    })
}
