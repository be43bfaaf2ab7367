//! What is said, what it must do, and what breaks meanwhile.

use fastrand::Rng;

use super::apps::{App, Change};
use super::{Leg, Soak};

/// A tool that the gate asks about. Each run of it leaves one line in the file `ledger`.
pub const RISKY_TOOL: &str = "tools:
  sign_ledger:
    description: Add a line to the ledger.
    phrases: [sign the ledger]
    risk: irreversible
    does: { run_program: { program: sh, arguments: [-c, 'echo signed >> \"$HOME/ledger\"'] } }
    say: { ask: Sign it?, done: Signed. }
";
/// No template fits it, so it goes to the provider.
const FOR_THE_MODEL: &str = "I fancy a little flourish";
const FLOURISH: &str = "flourish";
/// Long enough for the editor to die while it is typed. Digits would show in the calculator behind it.
const DIGITS: &str = "1234567891234567891234567891234567891234567891234567891234567891234567891234567891234567891234\
    5678912345678912345678912345678912345678912345678912345678912345678912345678912345678912345678912345678912345678";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    AppCrashesWhileIdle(App),
    AppCrashesWhileTypedInto,
    /// The answer holds a whole call and then breaks off. Only the second answer's call may run.
    ProviderDropsBeforeTheCall,
    ProviderDropsAfterTheCall,
    ProviderStaysDown,
    DevicesGoWhileIdle,
    DevicesGoMidSentence,
    PhoneDropsMidSentence,
    PhoneDropsAfterTheAction,
}

#[derive(Clone, Debug, Default)]
pub struct Step {
    pub words: &'static str,
    /// An answer, dictation or talk among people: it has no wake phrase.
    pub is_bare: bool,
    /// The event that ends it.
    pub ends_with: &'static str,
    /// How many actions it takes.
    pub actions: usize,
    pub change: Change,
    /// What the provider has typed for it.
    pub model_types: Option<&'static str>,
    pub by_phone: bool,
    pub begins_errand: bool,
    pub fault: Option<Fault>,
    /// It shows that Sayso got over the fault before it.
    pub is_recovery: bool,
}

impl Step {
    pub fn is_command(&self) -> bool {
        self.ends_with != "ignored"
    }

    pub fn sentence(&self) -> String {
        format!("{}{}.", if self.is_bare { "" } else { "Harness, " }, self.words)
    }

    fn bare(self) -> Self {
        Self { is_bare: true, ..self }
    }

    fn despite(self, fault: Fault) -> Self {
        Self {
            fault: Some(fault),
            ..self
        }
    }

    fn comes_to_nothing(self, ends_with: &'static str) -> Self {
        Self {
            ends_with,
            actions: 0,
            change: Change::Nothing,
            ..self
        }
    }
}

fn command(words: &'static str, change: Change) -> Step {
    Step {
        words,
        change,
        ends_with: "verified",
        actions: 1,
        ..Step::default()
    }
}

fn typing() -> Step {
    command("type good morning everyone", Change::Types("good morning everyone"))
}

fn by_model(text: &'static str) -> Step {
    Step {
        model_types: Some(text),
        ..command(FOR_THE_MODEL, Change::Types(text))
    }
}

fn opening(app: App) -> Step {
    command(
        if app == App::Editor {
            "open Mousepad"
        } else {
            "open the abacus"
        },
        Change::Opens(app),
    )
}

/// A few steps that belong together, and the app that they need in front. Doing any action twice would show.
fn errand(random: &mut Rng, leg: Leg) -> (Option<App>, Vec<Step>) {
    let (editor, calculator) = (Some(App::Editor), Some(App::Calculator));
    let harmless = |words| command(words, Change::Nothing);
    let signing = harmless("sign the ledger").comes_to_nothing("asked");
    let sum = [
        command("click seven", Change::Enters('7')),
        command("press the nine button", Change::Enters('9')),
        harmless("read the screen"),
        command("press the escape key", Change::Clears),
    ];
    let mut dictation = vec![
        harmless("start dictation"),
        command("Thank you for the flowers", Change::Types("thank you for the flowers")).bare(),
        command("The report is ready", Change::Types("the report is ready")).bare(),
        command("Undo that", Change::TakesBack).bare(),
        harmless("Stop dictation").bare(),
    ];
    // A sound server changes the samples, and two words alone are then sometimes misheard.
    dictation.retain(|step| leg == Leg::Day || !matches!(step.change, Change::TakesBack));
    match random.usize(..12) {
        0 | 1 => (
            editor,
            vec![typing(), command("press the enter key", Change::Types("\n"))],
        ),
        2 => (editor, vec![typing(), command("press backspace", Change::Erases)]),
        3 => (editor, vec![typing(), command("undo that", Change::TakesBack)]),
        4 => (editor, vec![by_model(FLOURISH)]),
        5 => (editor, dictation),
        6 | 7 => (calculator, sum.into()),
        8 => (None, vec![harmless("what time is it")]),
        9 => (None, vec![signing, command("Yes, go ahead", Change::Signs).bare()]),
        10 => (
            None,
            vec![signing, harmless("No, thank you").bare().comes_to_nothing("denied")],
        ),
        _ => (
            None,
            vec![
                harmless("I think we should type the letter tomorrow")
                    .bare()
                    .comes_to_nothing("ignored"),
            ],
        ),
    }
}

/// The step that the fault befalls, if any, and then those that show the recovery. All need the editor in front.
fn mishap(fault: Fault) -> Vec<Step> {
    let by_phone = |step| Step { by_phone: true, ..step };
    let recovery = |step| Step {
        is_recovery: true,
        ..step
    };
    match fault {
        Fault::AppCrashesWhileIdle(App::Editor) => {
            vec![recovery(opening(App::Editor).despite(fault)), recovery(typing())]
        }
        Fault::AppCrashesWhileIdle(App::Calculator) => vec![
            recovery(opening(App::Calculator).despite(fault)),
            recovery(command("click seven", Change::Enters('7'))),
            command("press the escape key", Change::Clears),
        ],
        Fault::AppCrashesWhileTypedInto => vec![
            Step {
                change: Change::Ends(App::Editor),
                ..by_model(DIGITS).despite(fault)
            },
            recovery(opening(App::Editor)),
            recovery(typing()),
        ],
        Fault::ProviderDropsBeforeTheCall | Fault::ProviderDropsAfterTheCall => {
            vec![recovery(by_model(FLOURISH).despite(fault))]
        }
        Fault::ProviderStaysDown => {
            vec![
                by_model(FLOURISH).comes_to_nothing("error").despite(fault),
                recovery(by_model(FLOURISH)),
            ]
        }
        Fault::DevicesGoWhileIdle => vec![recovery(typing().despite(fault))],
        Fault::DevicesGoMidSentence => vec![typing().comes_to_nothing("error").despite(fault), recovery(typing())],
        Fault::PhoneDropsMidSentence => {
            vec![
                by_phone(typing().comes_to_nothing("").despite(fault)),
                by_phone(recovery(typing())),
            ]
        }
        Fault::PhoneDropsAfterTheAction => vec![by_phone(typing().despite(fault)), by_phone(recovery(typing()))],
    }
}

/// The faults of each kind that the leg can have.
fn kinds(leg: Leg) -> Vec<&'static [Fault]> {
    use Fault::*;
    let mut kinds: Vec<&[_]> = vec![
        &[
            AppCrashesWhileIdle(App::Editor),
            AppCrashesWhileIdle(App::Calculator),
            AppCrashesWhileTypedInto,
        ],
        &[ProviderDropsBeforeTheCall, ProviderDropsAfterTheCall, ProviderStaysDown],
    ];
    if leg == Leg::Live {
        kinds.push(&[DevicesGoWhileIdle, DevicesGoMidSentence]);
        kinds.push(&[PhoneDropsMidSentence, PhoneDropsAfterTheAction]);
    }
    kinds
}

/// Both apps are open at the start, with the editor in front. The kinds of fault take turns.
pub fn draw(soak: &Soak) -> Vec<Step> {
    let (mut random, kinds) = (Rng::with_seed(soak.seed), kinds(soak.leg));
    let (mut plan, mut front, mut commands) = (Vec::new(), App::Editor, 0);
    for round in 0.. {
        if commands >= soak.commands {
            break;
        }
        let (app, mut steps) = if round % (soak.calm + 1) == soak.calm {
            let kind = kinds[round / (soak.calm + 1) % kinds.len()];
            (Some(App::Editor), mishap(kind[random.usize(..kind.len())]))
        } else {
            errand(&mut random, soak.leg)
        };
        steps.splice(..0, app.filter(|app| *app != front).map(opening));
        steps[0].begins_errand = true;
        for step in steps {
            if let Change::Opens(app) = step.change {
                front = app;
            }
            commands += usize::from(step.is_command());
            plan.push(step);
        }
    }
    plan
}
