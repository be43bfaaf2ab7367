//! The pipeline, and the keys, models and folders that it needs.

use sayso_audio::VoiceName;
use sayso_audio::models::{self, Model};
use sayso_providers::link::{Address, key_needed_by};

use super::{Diagnosis, Examination};

pub fn compiles(setup: &Examination) -> Vec<Diagnosis> {
    match &setup.graph {
        Ok(graph) => vec![Diagnosis::Fine(format!("{} compiles", graph.name))],
        Err(problems) => problems
            .0
            .iter()
            .map(|problem| Diagnosis::Failure(problem.to_string()))
            .collect(),
    }
}

pub fn copies(setup: &Examination) -> Vec<Diagnosis> {
    setup
        .program
        .copies
        .warnings
        .iter()
        .map(|warning| Diagnosis::Note(warning.to_string()))
        .collect()
}

/// As each stage will look for its key. Nothing is sent: `sayso selftest --live` does that.
pub fn keys(setup: &Examination) -> Vec<Diagnosis> {
    let mut results = Vec::new();
    for (need, settings) in setup
        .stages()
        .filter_map(|(kind, settings)| Some((key_needed_by(kind)?, settings)))
    {
        let address = Address::of(need.vendor).with(settings["base_url"].as_str(), settings["key_variable"].as_str());
        let endpoint = if need.always {
            address.endpoint()
        } else {
            address.endpoint_with_optional_key()
        };
        let result =
            endpoint.map(|endpoint| format!("{} is set up; `sayso selftest --live` tries it", endpoint.name()));
        let result = result.map_err(|fault| fault.sentence(need.vendor.name(), &setup.services.prompts));
        if !results.contains(&result) {
            results.push(result);
        }
    }
    if results.is_empty() && setup.graph.is_ok() {
        return vec![Diagnosis::Fine("this pipeline needs none".into())];
    }
    let key_file = setup.program.folders.key_file();
    let failure = |fault| Diagnosis::Failure(format!("{fault}\nKeys are read from {}", key_file.display()));
    results
        .into_iter()
        .map(|result| result.map_or_else(failure, Diagnosis::Fine))
        .collect()
}

pub fn models(setup: &Examination) -> Vec<Diagnosis> {
    let used_by = |(kind, settings): (&str, &serde_json::Value)| match kind {
        "listen" => {
            let named = models::ALL.into_iter().find(|model| settings["model"] == model.name);
            Some(named.unwrap_or(models::MOONSHINE_BASE))
        }
        "piper" => Some(
            *serde_json::from_value::<VoiceName>(settings["voice"].clone())
                .unwrap_or_default()
                .model(),
        ),
        _ => None,
    };
    let folder = &setup.program.folders.models;
    let examine = |model: Model| {
        let (name, megabytes) = (model.name, model.size().div_ceil(1_000_000));
        if models::is_present(&model, folder) {
            return Diagnosis::Fine(format!("{name} is whole"));
        }
        let cure = format!("Download it ({megabytes} MB) with `sayso models {name}`.");
        Diagnosis::Failure(format!("{name} is missing or damaged in {}\n{cure}", folder.display()))
    };
    setup.stages().filter_map(used_by).map(examine).collect()
}

pub fn folders(setup: &Examination) -> Vec<Diagnosis> {
    let data = &setup.program.folders.data;
    // The folder itself is made by the first run.
    let nearest = data.ancestors().find(|folder| folder.exists()).unwrap_or(data);
    vec![match tempfile::tempfile_in(nearest) {
        Ok(_) => Diagnosis::Fine(format!("data is kept in {}", data.display())),
        Err(error) => Diagnosis::Failure(format!(
            "cannot write in {}: {error}\nMake it a folder that you own, or set SAYSO_HOME to one.",
            nearest.display()
        )),
    }]
}
