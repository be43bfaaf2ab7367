//! `sayso pair`.

use std::io::IsTerminal;

use anyhow::{Context, Result};
use sayso_console::phone::{CODE_LASTS, Invitation, Pairing, PhoneSettings, Timestamp};
use sayso_pipeline::data::Problem;
use sayso_pipeline::{Blueprint, Ending};

use crate::program::Program;

#[derive(clap::Args)]
pub struct Args {
    /// List the paired devices
    #[arg(long, conflicts_with = "revoke")]
    list: bool,
    /// Cut a device off, by its number in the list
    #[arg(long, value_name = "NUMBER|all")]
    revoke: Option<String>,
    /// Change a setting, such as phone.address or phone.port
    #[arg(long, value_name = "STAGE.KEY=VALUE")]
    set: Vec<String>,
}

pub fn run(args: Args, program: &Program) -> Result<Ending> {
    let pairing = Pairing::in_folder(&program.folders.data);
    if let Some(which) = args.revoke {
        revoke(&pairing, &which)?;
    } else if args.list {
        let devices = pairing.read()?.devices;
        devices
            .iter()
            .for_each(|it| show!("{}\t{}\tpaired {}", it.number, it.name, it.paired.strftime("%F")));
        if devices.is_empty() {
            show!("No device is paired.");
        }
    } else {
        let graph = program.compile(None, &args.set, &program.services(program.session())?)?;
        let settings = graph
            .settings()
            .find(|(stage, _)| *stage == PhoneSettings::KIND)
            .map(|(_, settings)| settings);
        let settings = settings.context("the pipeline has no `phone` stage; include parts/console.yaml in it")?;
        show(&pairing.invite(
            &serde_json::from_value::<Option<_>>(settings.clone())?.unwrap_or_default(),
            Timestamp::now(),
        )?)?;
    }
    Ok(Ending::AllWentWell)
}

fn revoke(pairing: &Pairing, which: &str) -> Result<()> {
    let unknown = || Problem::new(format!("no paired device has the number `{which}`")).help("see `sayso pair --list`");
    let number = (which != "all")
        .then(|| which.parse())
        .transpose()
        .map_err(|_| unknown())?;
    let revoked = pairing.revoke(number)?;
    revoked
        .iter()
        .for_each(|device| show!("Revoked {} ({}).", device.number, device.name));
    if revoked.is_empty() && number.is_some() {
        Err(unknown().into())
    } else {
        Ok(())
    }
}

fn show(invitation: &Invitation) -> Result<()> {
    // Black on white whatever the terminal's colours, since not every camera reads an inverted code.
    let (paint, reset) = if std::io::stdout().is_terminal() {
        ("\x1b[30;107m", "\x1b[0m")
    } else {
        ("", "")
    };
    invitation
        .qr_code()?
        .lines()
        .for_each(|line| show!("{paint}{line}{reset}"));
    show!("\n{}\n", invitation.url);
    show!("With `sayso run` running, scan this with a phone on the same network.");
    show!("It works once, within {} minutes.", CODE_LASTS.as_mins());
    if let Some(fingerprint) = invitation.endpoint.fingerprint() {
        show!("\nThe first time, the phone warns that it does not know this computer. Go on to the page, which shows");
        show!("how to trust Sayso's certificate. Trust it only if its SHA-256 fingerprint is:\n\n{fingerprint}");
    }
    if invitation.strands_devices {
        show!("\nThe link has a new address or certificate, so devices that were paired before must pair again.");
    }
    Ok(())
}
