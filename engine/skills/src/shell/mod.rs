//! The primitives that run a command: `run_shell` for a line, and `run_program` for arguments that stay data.

mod files;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use sayso_desktop::{Error, InputGuard};
use sayso_language::mask::mask;
use sayso_pipeline::data::{Library, Problem, Prompts};
use sayso_pipeline::{Assembly, Verdict};
use sayso_shell::{End, Job, Policy, PolicyFile, Ran, Trust, quote};
use sayso_tools::action::{
    Action, Effect, Finding, InputHandle, Planning, Primitive, PrimitiveKind, Primitives, Refusal,
};
use sayso_tools::tool::{ParameterKind, Tool, for_platform};
use sayso_tools::world::World;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use files::FileListing;

/// How much of the output is spoken, and how much a caller gets.
const SPOKEN_LINES: usize = 5;
const SPOKEN_CHARACTERS: usize = 120;
const RETURNED_CHARACTERS: usize = 8000;
/// How programs report `EACCES` and `EPERM`.
const BARRED: [&str; 2] = [": Permission denied", ": Operation not permitted"];

pub fn register(assembly: &mut Assembly) {
    assembly
        .schema::<PolicyFile>("shell-policy", "tools/shell-policy")
        .part::<Primitives>()
        .add(RunShell)
        .add(RunProgram);
}

struct RunShell;

#[derive(Deserialize, JsonSchema)]
struct ShellArgs {
    command: String,
}

impl Primitive for RunShell {
    const NAME: &'static str = "run_shell";
    const KIND: PrimitiveKind = PrimitiveKind::RunsCommand;
    type Args = ShellArgs;

    /// Refuses a tool that would splice what was said into a line, where it would become syntax.
    fn bind(tool: &mut Tool, _: &Library) -> Result<(), Problem> {
        let splices = |args: Value| {
            let line = args["command"].as_str().unwrap_or_default().replace(' ', "");
            let is_whole = |name: &String| line == format!("{{{{{name}}}}}");
            (line.contains("{{") || line.contains("{%"))
                && !tool
                    .parameters
                    .iter()
                    .any(|(name, it)| it.kind == ParameterKind::Command && is_whole(name))
        };
        let bindings = tool
            .undo
            .iter()
            .chain([&tool.does])
            .filter_map(|binding| binding.get(Self::NAME));
        if bindings.map(for_platform).any(splices) {
            let problem = tool
                .place
                .problem(format!("`{}` puts a parameter into a shell line", tool.name));
            return Err(problem.help("write `run_program: { program: du, arguments: [-sh, --, \"{{ folder }}\"] }`"));
        }
        Ok(())
    }

    fn plan(&self, args: ShellArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        RunCommand::plan(args.command, planning)
    }
}

struct RunProgram;

#[derive(Deserialize, JsonSchema)]
struct ProgramArgs {
    program: String,
    #[serde(default)]
    arguments: Vec<String>,
}

impl Primitive for RunProgram {
    const NAME: &'static str = "run_program";
    const KIND: PrimitiveKind = PrimitiveKind::RunsCommand;
    type Args = ProgramArgs;

    fn plan(&self, args: ProgramArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let word = |text: &String| {
            text.strip_prefix("~/")
                .map_or_else(|| quote(text), |rest| format!("~/{}", quote(rest)))
        };
        RunCommand::plan(
            [&args.program]
                .into_iter()
                .chain(&args.arguments)
                .map(word)
                .collect::<Vec<_>>()
                .join(" "),
            planning,
        )
    }
}

struct RunCommand {
    policy: Arc<Policy>,
    prompts: Arc<Prompts>,
    line: String,
    folder: PathBuf,
    /// What it would delete, where that can be told beforehand.
    files: Option<FileListing>,
    was_approved: OnceLock<bool>,
    ran: OnceLock<Ran>,
}

fn cannot_run(cause: impl ToString) -> Refusal {
    Refusal::new("shell.cannot_run", json!({ "cause": cause.to_string() }))
}

impl RunCommand {
    fn plan(line: String, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        if line.trim().is_empty() {
            return Err(Refusal::new("shell.empty", json!({})));
        }
        let policy = Policy::shared(planning.services).map_err(cannot_run)?;
        // A service starts in the root folder, which is nobody's working folder.
        let folder = std::env::current_dir()
            .ok()
            .filter(|it| it.parent().is_some())
            .or_else(std::env::home_dir);
        let folder = folder.unwrap_or_else(std::env::temp_dir);
        let files = FileListing::deleted_by(&line, &policy, &folder);
        let prompts = Arc::clone(&planning.services.prompts);
        Ok(Box::new(Self {
            policy,
            prompts,
            line,
            folder,
            files,
            was_approved: OnceLock::new(),
            ran: OnceLock::new(),
        }))
    }
}

impl Action for RunCommand {
    fn effects(&self) -> Vec<Effect> {
        vec![Effect::Shell {
            command: self.line.clone(),
        }]
    }

    fn facts(&self) -> Value {
        json!({ "command": mask(&self.line), "files": self.files.as_ref().map(FileListing::facts) })
    }

    fn recheck(&self, _: &World) -> Result<(), Refusal> {
        let is_same = FileListing::deleted_by(&self.line, &self.policy, &self.folder) == self.files;
        if is_same {
            Ok(())
        } else {
            Err(Refusal::new("shell.files_changed", json!({})))
        }
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        hands.proceed()?;
        let trust = if *self.was_approved.get_or_init(|| hands.approved) {
            Trust::Approved
        } else {
            Trust::Confined
        };
        let job = Job {
            policy: &self.policy,
            line: &self.line,
            folder: &self.folder,
            trust,
        };
        let ran = job.run(|| hands.is_halted()).map_err(cannot_run)?;
        match self.ran.get_or_init(|| ran).end {
            End::Halted => Err(Error::Halted.into()),
            _ => Ok(()),
        }
    }

    fn verify(&self, _: &World) -> Finding {
        let Some(ran) = self.ran.get() else {
            return Finding::new(Verdict::Failed, json!({}));
        };
        let output = mask(&printable(&ran.output));
        // A search that met a file which the sandbox keeps from it has still found what it found.
        let is_barred = |line: &&str| !self.is_a_deed() && BARRED.iter().any(|words| line.contains(words));
        let (barred, lines): (Vec<_>, Vec<_>) = output.lines().filter(|it| !it.trim().is_empty()).partition(is_barred);
        let (barred, lines) = if lines.is_empty() {
            (0, barred)
        } else {
            (barred.len(), lines)
        };
        let lines: Vec<String> = lines.into_iter().map(spoken).collect();
        let (verdict, code, seconds) = match ran.end {
            End::Exited(0) if self.files.as_ref().is_some_and(FileListing::any_is_left) => {
                (Verdict::Failed, None, None)
            }
            End::Exited(0) | End::Flooded => (Verdict::Done, None, None),
            End::Exited(code) => (Verdict::Failed, Some(code), None),
            End::TimedOut(limit) => (Verdict::Failed, None, Some(limit.as_secs())),
            End::Halted => (Verdict::Unknown, None, None),
        };
        // A failure's cause comes last, and an answer's gist first.
        let skipped = if verdict == Verdict::Done || barred > 0 {
            0
        } else {
            lines.len().saturating_sub(2)
        };
        let values = json!({
            "code": code,
            "barred": barred,
            "seconds": seconds,
            "count": lines.len(),
            "lines": lines.iter().skip(skipped).take(SPOKEN_LINES).collect::<Vec<_>>(),
            "cut": ran.is_cut,
            "files": self.files.as_ref().map(FileListing::facts),
        });
        let summary = self.prompts.render(
            if verdict == Verdict::Done {
                "shell.done"
            } else {
                "shell.failed"
            },
            values,
        );
        let summary = summary.split_whitespace().collect::<Vec<_>>().join(" ");
        let output: String = output.chars().take(RETURNED_CHARACTERS).collect();
        Finding::new(
            verdict,
            json!({ "summary": summary, "output": output.trim_end(), "code": code }),
        )
    }

    /// One that ran in the sandbox changed nothing.
    fn is_a_deed(&self) -> bool {
        self.was_approved.get() == Some(&true)
    }
}

fn printable(output: &str) -> String {
    output.replace(|it: char| it.is_control() && it != '\n', " ")
}

fn spoken(line: &str) -> String {
    line.split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .chars()
        .take(SPOKEN_CHARACTERS)
        .collect()
}
