//! Puts the crates together: every command gets its stages, data and services from here.

use std::sync::{Arc, Weak};

use anyhow::Result;
use sayso_desktop::{Desktop, InputGuard};
use sayso_macos::KnownApps;
use sayso_overlay::ConsoleOpener;
use sayso_pipeline::compile::{Graph, Override, compile, pipeline_names, stage_names};
use sayso_pipeline::data::{Library, Problems};
use sayso_pipeline::{Assembly, ConsoleUrl, Ending, InputChoice, OutputChoice, Services, Session};
use sayso_tools::action::Primitives;
use tokio::runtime::{Builder, Handle};

use crate::commands::{Command, SelfTest};
use crate::config::Config;
use crate::copies::Copies;
use crate::folders::Folders;
use crate::platform::BackendOptions;
use crate::scenario::ScenarioFile;

const DEFAULT_PIPELINE: &str = "local";

#[derive(Clone)]
pub struct Program {
    pub folders: Folders,
    pub config: Config,
    pub library: Library,
    pub copies: Copies,
    /// What is wrong in `.env`. Only an unattended run gets this far with any.
    pub key_faults: Problems,
    pub assembly: Arc<Assembly>,
    pub primitives: Arc<Primitives>,
}

impl Program {
    /// An unattended run reads `config.yaml` itself, piece by piece.
    pub fn load(folders: Folders, key_faults: Problems, is_unattended: bool) -> Result<Self> {
        let config = match is_unattended {
            true => Config::default(),
            false => key_faults.clone().or(()).and_then(|()| Config::load(&folders.config))?,
        };
        let library = crate::shipped::library().with_user_folder(&folders.config);
        let copies = Copies::refresh(&library);
        let mut assembly = Assembly::default();
        assembly
            .schema::<Config>("config", Config::FILE)
            .schema::<ScenarioFile>("scenario", "scenarios/");
        assembly
            .schema::<KnownApps>("macos-apps", KnownApps::FILE)
            .schema::<SelfTest>("selftest", SelfTest::FILE);
        crate::parts::register(&mut assembly);
        Ok(Self {
            config,
            library: library.without(copies.outdated.clone()),
            copies,
            key_faults,
            primitives: Arc::new(assembly.part::<Primitives>().clone()),
            assembly: Arc::new(assembly),
            folders,
        })
    }

    pub fn run(self, command: Command) -> Result<Ending> {
        // An error means that a provider is installed already.
        #[expect(
            deprecated,
            reason = "certificates need ring already, and one crypto library is enough to build"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let entered = runtime.enter();
        let result = command.run(&self);
        drop(entered);
        // A thread that waits on standard input or on a hung app must not keep the program alive.
        runtime.shutdown_background();
        result
    }

    pub fn block_on<T>(&self, future: impl Future<Output = T>) -> T {
        Handle::current().block_on(future)
    }

    /// A live run as `config.yaml` describes it.
    pub fn session(&self) -> Session {
        Session {
            input: InputChoice::Microphone,
            output: OutputChoice::Speaker,
            mode: self.config.mode,
            wake_phrase: self
                .config
                .wake
                .clone()
                .unwrap_or_else(|| Session::DEFAULT_WAKE_PHRASE.to_owned()),
            dry_run: false,
            is_unattended: false,
            simulated_time: false,
            config_folder: self.folders.config.clone(),
            data_folder: self.folders.data.clone(),
            models_folder: self.folders.models.clone(),
        }
    }

    pub fn desktop_setup(&self) -> Result<BackendOptions, Problems> {
        Ok(BackendOptions {
            mac_apps: self.library.yaml(KnownApps::FILE)?.read()?,
            ..BackendOptions::default()
        })
    }

    /// Services over this machine's desktop, which is not touched until a stage needs it.
    pub fn services(&self, session: Session) -> Result<Arc<Services>, Problems> {
        let services = Arc::new(Services::new(session, self.library.clone())?);
        let desktop = crate::platform::native(self.desktop_setup()?);
        self.assembly.equip(&services);
        services.provide(console_opener(Arc::clone(&desktop), Arc::downgrade(&services)));
        sayso_executor::connect(&services, desktop);
        Ok(services)
    }

    /// The named pipeline, or else the configured one, with `config.yaml`'s settings and then the `--set` options.
    pub fn compile(&self, pipeline: Option<&str>, set: &[String], services: &Arc<Services>) -> Result<Graph, Problems> {
        let mut problems = Problems::default();
        let name = pipeline.or(self.config.pipeline.as_deref()).unwrap_or(DEFAULT_PIPELINE);
        let options: Vec<_> = set
            .iter()
            .filter_map(|option| problems.keep(Override::from_option(option)))
            .collect();
        self.check_configured_stages(name, &mut problems);
        let graph = compile(
            name,
            &[&self.config.overrides[..], &options].concat(),
            &self.assembly.stages,
            services,
        );
        let graph = problems.keep(graph);
        if pipeline.is_none() {
            let unplaced = problems.0.iter_mut().filter(|problem| problem.place.is_none());
            unplaced.for_each(|problem| problem.place.clone_from(&self.config.pipeline_place));
        }
        problems
            .or(graph)
            .map(|graph| graph.expect("a pipeline that does not compile has problems"))
    }

    /// A stage in `config.yaml` may belong to another pipeline, but one that no pipeline has is a slip.
    fn check_configured_stages(&self, pipeline: &str, problems: &mut Problems) {
        if self.config.overrides.is_empty() {
            return;
        }
        let pipelines = pipeline_names(&self.library).into_iter().chain([pipeline.to_owned()]);
        let known: std::collections::BTreeSet<_> = pipelines.flat_map(|it| stage_names(&it, &self.library)).collect();
        for change in self
            .config
            .overrides
            .iter()
            .filter(|change| !known.contains(change.stage()))
        {
            let problem = change.place().problem(format!("unknown stage `{}`", change.stage()));
            problems.push(problem.suggest(change.stage(), &known));
        }
    }
}

/// It can open the console's own address and no other.
fn console_opener(desktop: Arc<dyn Desktop>, services: Weak<Services>) -> ConsoleOpener {
    struct ByHand;

    impl InputGuard for ByHand {
        fn proceed(&self) -> sayso_desktop::Result<()> {
            Ok(())
        }
    }

    ConsoleOpener(Arc::new(move || {
        match services.upgrade().and_then(|services| services.get().ok()) {
            Some(ConsoleUrl(url)) => desktop.open_url(&url, &ByHand),
            None => Ok(()),
        }
    }))
}
