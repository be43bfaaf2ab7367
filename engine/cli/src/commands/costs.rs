//! `sayso costs`.

use anyhow::Result;
use sayso_pipeline::Ending;
use sayso_providers::costs::{Costs, Totals};

use crate::program::Program;

#[derive(clap::Args)]
pub struct Args {
    /// Start counting. Nothing is counted until then
    #[arg(long, conflicts_with = "off")]
    on: bool,
    /// Stop counting, and keep the totals
    #[arg(long)]
    off: bool,
    /// Set the totals back to zero
    #[arg(long)]
    reset: bool,
    /// Print the totals as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, program: &Program) -> Result<Ending> {
    let costs = Costs::in_folder(&program.folders.data);
    if args.reset {
        costs.reset()?;
    }
    if args.on || args.off {
        costs.set_counting(args.on)?;
    }
    let totals = costs.totals()?;
    show!(
        "{}",
        if args.json {
            serde_json::to_string(&totals)?
        } else {
            lines(&totals).join("\n")
        }
    );
    Ok(Ending::AllWentWell)
}

fn lines(totals: &Totals) -> Vec<String> {
    let mut lines = Vec::new();
    if totals.counting || !totals.providers.is_empty() {
        let nothing = if totals.providers.is_empty() {
            " nothing has been used."
        } else {
            ""
        };
        lines.push(format!("Since {}:{nothing}", totals.since.strftime("%F %R UTC")));
    }
    for (provider, usage) in &totals.providers {
        let caveat = if usage.incomplete {
            " or more (incomplete: some usage was not reported, or has no price)"
        } else {
            ""
        };
        lines.push(format!("{provider}: ${:.4}{caveat}", usage.usd));
        lines.push(format!("{:>12} requests", usage.requests));
        lines.extend(
            usage
                .units
                .iter()
                .map(|(unit, amount)| format!("{amount:>12.0} {}", unit.replace('_', " "))),
        );
    }
    if !totals.counting {
        lines.push("Costs are not being counted. `sayso costs --on` starts that.".to_owned());
    }
    lines
}
