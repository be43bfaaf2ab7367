//! Starting with nobody at the keyboard: whatever of the user's is broken is left out, and named aloud.

mod pieces;

use std::path::Path;
use std::sync::Arc;

use sayso_pipeline::Services;
use sayso_pipeline::compile::Graph;
use sayso_pipeline::data::{Place, Problem, Problems};
use sayso_providers::link::{Address, calls_a_provider, key_needed_by};
use serde_json::json;

use self::pieces::{ConfigPiece, program_of};
use crate::program::Program;

/// Any more would not be brief.
const MOST_NAMED: usize = 3;

pub type Assembled = (Graph, Arc<Services>);

/// Fails only if the shipped files alone do not make a program.
pub fn assemble(
    whole: &Program,
    pipeline: Option<&str>,
    assemble: impl Fn(&Program) -> Result<Assembled, Problems>,
) -> Result<Assembled, Problems> {
    let (folder, mut unread) = (&whole.folders.config, Problems::default());
    let pieces = ConfigPiece::all(whole, pipeline, &mut unread);
    let trial = |kept: &[bool]| {
        let (graph, services) = assemble(&program_of(whole, &pieces, kept)?)?;
        check_keys(&graph, &services, &whole.folders.key_file())?;
        Ok((graph, services))
    };
    let (mut assembled, left_out) = most_that_works(&pieces, folder, trial)?;
    if left_out.is_empty() && unread.0.is_empty() && whole.key_faults.0.is_empty() {
        return Ok(assembled);
    }
    let has_lost = |key| left_out.iter().any(|(piece, _)| piece.is_choice_of(key));
    let has_lost_wake = has_lost("wake") || !(unread.0.is_empty() || pieces.iter().any(|it| it.is_choice_of("wake")));
    unread.0.extend(whole.key_faults.0.iter().cloned());

    // Without the user's choice of server, a stage would fall back on its vendor's.
    let calling = calling_stages(&assembled.0);
    let is_in_doubt = !unread.0.is_empty() || left_out.iter().any(|(piece, _)| piece.may_choose_a_server(&calling));
    let leaves_cloud = is_in_doubt && !calling.is_empty();
    if leaves_cloud {
        let on_device = |assembled: Assembled| match calling_stages(&assembled.0).is_empty() {
            true => Ok(assembled),
            false => Err(Problem::new("the pipeline calls a provider").into()),
        };
        assembled = most_that_works(&pieces, folder, |kept| trial(kept).and_then(on_device))?.0;
    }

    let files = files_at_fault(&left_out, &unread, folder);
    let (named, others) = files.split_at(files.len().min(MOST_NAMED));
    let (services, is_on_device) = (&assembled.1, leaves_cloud || has_lost("pipeline"));
    let wake = has_lost_wake.then_some(&services.session.wake_phrase);
    let values = json!({ "files": named, "others": others.len(), "is_on_device": is_on_device, "wake": wake });
    services.announce(services.prompts.render("engine.left_out", values));
    Ok(assembled)
}

/// A piece, and what goes wrong with it in.
type LeftOut<'a> = (&'a ConfigPiece, Problems);

/// A fault can show far from its cause, so a piece stays out only if putting it back makes the trial fail.
fn most_that_works<'a>(
    pieces: &'a [ConfigPiece],
    folder: &Path,
    trial: impl Fn(&[bool]) -> Result<Assembled, Problems>,
) -> Result<(Assembled, Vec<LeftOut<'a>>), Problems> {
    let mut kept = vec![true; pieces.len()];
    let mut working = loop {
        let problems = match trial(&kept) {
            Ok(assembled) => break assembled,
            Err(problems) if !kept.contains(&true) => return Err(problems),
            Err(problems) => problems,
        };
        let is_clear = |piece: &ConfigPiece| !problems.0.iter().any(|problem| piece.is_place_of(problem, folder));
        let fewer: Vec<_> = pieces
            .iter()
            .zip(&kept)
            .map(|(piece, kept)| *kept && is_clear(piece))
            .collect();
        kept = if fewer == kept {
            vec![false; pieces.len()]
        } else {
            fewer
        };
    };
    loop {
        let (out, mut left_out) = (
            Vec::from_iter((0..pieces.len()).filter(|index| !kept[*index])),
            Vec::new(),
        );
        for &index in &out {
            kept[index] = true;
            match trial(&kept) {
                Ok(assembled) => working = assembled,
                Err(problems) => {
                    kept[index] = false;
                    left_out.push((&pieces[index], problems));
                }
            }
        }
        // One piece may need another that came back after it was tried.
        if left_out.len() == out.len() {
            return Ok((working, left_out));
        }
    }
}

fn calling_stages(graph: &Graph) -> Vec<&str> {
    let calling = graph
        .settings()
        .filter(|(kind, settings)| calls_a_provider(kind, settings));
    calling.flat_map(|(kind, _)| graph.stages_of_kind(kind)).collect()
}

/// A pipeline that hears through a provider understands nothing without its key.
fn check_keys(graph: &Graph, services: &Services, key_file: &Path) -> Result<(), Problem> {
    for (kind, settings) in graph.settings() {
        let Some(need) = key_needed_by(kind).filter(|need| need.always) else {
            continue;
        };
        let address = Address::of(need.vendor).with(settings["base_url"].as_str(), settings["key_variable"].as_str());
        if let Err(fault) = address.endpoint() {
            let place = Place::whole(key_file.display().to_string());
            return Err(place.problem(fault.sentence(need.vendor.name(), &services.prompts)));
        }
    }
    Ok(())
}

/// Their names from the config folder. The faults themselves go to the log.
fn files_at_fault(left_out: &[LeftOut], unread: &Problems, folder: &Path) -> Vec<String> {
    let users_files = |problems: &Problems| -> Vec<String> {
        problems.0.iter().for_each(|problem| log::error!("{problem}"));
        let files = problems
            .0
            .iter()
            .filter_map(|problem| Some(problem.place.as_ref()?.file.to_string()));
        files.filter(|file| Path::new(file).is_absolute()).collect()
    };
    let mut files = users_files(unread);
    // The settings of a pipeline that is left out need not fit the one that runs instead.
    let has_lost_pipeline = left_out.iter().any(|(piece, _)| piece.is_choice_of("pipeline"));
    for (piece, problems) in left_out
        .iter()
        .filter(|(it, _)| !(has_lost_pipeline && matches!(it, ConfigPiece::Setting(_))))
    {
        // The chosen pipeline fails by what it reads; any other piece is itself the cause.
        let elsewhere = Some(users_files(problems)).filter(|it| piece.is_choice_of("pipeline") && !it.is_empty());
        files.extend(elsewhere.unwrap_or_else(|| vec![piece.file(folder)]));
    }
    let name = |file: &String| {
        Path::new(file)
            .strip_prefix(folder)
            .unwrap_or(Path::new(file))
            .display()
            .to_string()
    };
    let names: std::collections::BTreeSet<_> = files.iter().map(name).collect();
    names.into_iter().collect()
}
