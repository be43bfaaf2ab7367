//! `capture_to_workspace`: a picture from a paired device's camera or of the screen, and a note beside it.

use std::collections::VecDeque;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use sayso_desktop::InputGuard;
use sayso_pipeline::data::Prompts;
use sayso_pipeline::{Services, Source, Turn, Verdict};
use sayso_tools::action::{Action, Effect, FileChange, Finding, InputHandle, Planning, Primitive, Refusal};
use sayso_tools::world::World;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::phone::camera::{Cameras, Photo};

/// Long enough to answer the phone's question about using its camera.
const CAMERA_PATIENCE: Duration = Duration::from_secs(30);
const HALT_CHECK: Duration = Duration::from_millis(50);
const LONGEST_TITLE: usize = 40;
const REQUESTS_KEPT: usize = 16;

/// The folder, and the person's last requests, for the notes.
pub struct Workspace {
    folder: PathBuf,
    requests: Mutex<VecDeque<(Turn, String)>>,
}

impl Workspace {
    pub fn shared(services: &Services, folder: Option<PathBuf>) -> anyhow::Result<Arc<Self>> {
        let folder = folder.unwrap_or_else(|| services.session.data_folder.join("workspace"));
        services.shared(|| {
            Ok(Arc::new(Self {
                folder,
                requests: Mutex::default(),
            }))
        })
    }

    pub fn heard(&self, turn: Turn, text: &str) {
        let mut requests = self.requests.lock();
        requests.truncate(REQUESTS_KEPT - 1);
        requests.push_front((turn, text.to_owned()));
    }

    fn request(&self, turn: Turn) -> Option<String> {
        let requests = self.requests.lock();
        requests
            .iter()
            .find(|(asked, _)| *asked == turn)
            .map(|(_, text)| text.clone())
    }
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Lens {
    /// The camera of the device that asked, and otherwise the screen.
    #[default]
    Auto,
    Camera,
    Screen,
}

#[derive(Deserialize, JsonSchema)]
pub struct CaptureArgs {
    #[serde(default)]
    from: Lens,
    /// What the picture is for. It goes in the note and in the files' names.
    note: Option<String>,
}

pub struct CaptureToWorkspace;

fn refusal(name: &str) -> Refusal {
    Refusal::new(format!("console.{name}"), json!({}))
}

fn cannot_save(cause: impl std::fmt::Display) -> Refusal {
    Refusal::new("console.cannot_save", json!({ "cause": cause.to_string() }))
}

impl Primitive for CaptureToWorkspace {
    const NAME: &'static str = "capture_to_workspace";
    type Args = CaptureArgs;

    fn plan(&self, args: CaptureArgs, &Planning { services, turn, .. }: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let cameras = Cameras::shared(services).map_err(cannot_save)?;
        let device = match (args.from, turn.source, &cameras.connected()[..]) {
            (Lens::Auto | Lens::Camera, Source::Phone(device), _) | (Lens::Camera, _, &[device]) => Some(device),
            (Lens::Auto | Lens::Screen, ..) => None,
            (Lens::Camera, _, []) => return Err(refusal("no_phone")),
            (Lens::Camera, ..) => return Err(refusal("several_phones")),
        };
        Ok(Box::new(WorkspaceCapture {
            workspace: Workspace::shared(services, None).map_err(cannot_save)?,
            prompts: Arc::clone(&services.prompts),
            note: args.note.unwrap_or_default(),
            saved: OnceLock::new(),
            cameras,
            device,
            turn,
        }))
    }
}

struct WorkspaceCapture {
    workspace: Arc<Workspace>,
    cameras: Arc<Cameras>,
    prompts: Arc<Prompts>,
    /// `None` for the screen.
    device: Option<u32>,
    turn: Turn,
    note: String,
    saved: OnceLock<Saved>,
}

/// The picture and then its note, with what was written to each. As an action, it takes them back.
#[derive(Clone)]
struct Saved(Arc<[(PathBuf, Vec<u8>); 2]>);

impl Saved {
    fn is_intact(&self) -> bool {
        self.0
            .iter()
            .all(|(path, content)| std::fs::read(path).is_ok_and(|now| now == *content))
    }
}

impl WorkspaceCapture {
    fn take(&self, hands: &InputHandle) -> Result<Photo, Refusal> {
        hands.proceed()?;
        let Some(device) = self.device else {
            return Ok(Photo {
                extension: "png",
                bytes: hands.world.sight().screenshot()?.to_png()?,
            });
        };
        let (answer, asked) = (self.cameras.ask(device), Instant::now());
        loop {
            match answer.recv_timeout(HALT_CHECK) {
                _ if hands.is_halted() => return Err(sayso_desktop::Error::Halted.into()),
                Ok(photo) => return Ok(photo),
                Err(RecvTimeoutError::Timeout) if asked.elapsed() < CAMERA_PATIENCE => {}
                Err(_) => return Err(refusal("no_photo")),
            }
        }
    }
}

/// Words as part of a file's name: letters and digits alone, so that it can name no other folder.
fn slug(words: &str) -> String {
    let words: Vec<_> = words
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    words.join("-").to_lowercase().chars().take(LONGEST_TITLE).collect()
}

/// Never replaces a file.
fn save(folder: &Path, stem: &str, photo: Photo, note: impl Fn(&str) -> String) -> std::io::Result<Saved> {
    let stems = (1..).map(|copy| {
        if copy == 1 {
            stem.to_owned()
        } else {
            format!("{stem}-{copy}")
        }
    });
    let mut names = stems.map(|stem| [photo.extension, "md"].map(|extension| format!("{stem}.{extension}")));
    let [picture, text] = names
        .find(|names| !names.iter().any(|name| folder.join(name).exists()))
        .ok_or(ErrorKind::AlreadyExists)?;
    let files = [
        (folder.join(&picture), photo.bytes),
        (folder.join(text), format!("{}\n", note(&picture).trim_end()).into()),
    ];
    std::fs::create_dir_all(folder)?;
    for (path, content) in &files {
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        std::io::Write::write_all(&mut draft, content).and_then(|()| draft.as_file().sync_data())?;
        draft.persist_noclobber(path)?;
    }
    Ok(Saved(Arc::new(files)))
}

impl Action for WorkspaceCapture {
    fn effects(&self) -> Vec<Effect> {
        vec![Effect::File {
            path: self.workspace.folder.clone(),
            change: FileChange::Create,
        }]
    }

    fn facts(&self) -> Value {
        json!({ "camera": self.device.is_some() })
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        let (photo, now) = (self.take(hands)?, jiff::Zoned::now());
        let stem = format!("{}-{}", now.strftime("%Y-%m-%d-%H%M%S"), slug(&self.note));
        let (request, time) = (
            self.workspace.request(self.turn),
            now.strftime("%Y-%m-%d %H:%M %Z").to_string(),
        );
        let note = |picture: &str| {
            let values = json!({ "picture": picture, "note": self.note, "request": request, "time": time, "device": self.device });
            self.prompts.render("console.note", values)
        };
        let saved = save(&self.workspace.folder, stem.trim_end_matches('-'), photo, note).map_err(cannot_save)?;
        self.saved.get_or_init(|| saved);
        Ok(())
    }

    fn verify(&self, _: &World) -> Finding {
        match self.saved.get().filter(|saved| saved.is_intact()) {
            Some(saved) => {
                let facts = json!({ "file": saved.0[0].0.to_string_lossy() });
                Finding {
                    undo: Some(Box::new(saved.clone())),
                    ..Finding::new(Verdict::Done, facts)
                }
            }
            None => Finding::new(Verdict::Failed, json!({})),
        }
    }

    fn is_a_deed(&self) -> bool {
        true
    }
}

impl Action for Saved {
    fn effects(&self) -> Vec<Effect> {
        self.0
            .iter()
            .map(|(path, _)| Effect::File {
                path: path.clone(),
                change: FileChange::TakeBack,
            })
            .collect()
    }

    fn facts(&self) -> Value {
        json!({})
    }

    fn recheck(&self, _: &World) -> Result<(), Refusal> {
        if self.is_intact() {
            Ok(())
        } else {
            Err(refusal("capture_changed"))
        }
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        hands.proceed()?;
        self.0
            .iter()
            .try_for_each(|(path, _)| std::fs::remove_file(path))
            .map_err(cannot_save)
    }

    fn verify(&self, _: &World) -> Finding {
        let is_left = self.0.iter().any(|(path, _)| path.exists());
        Finding::new(if is_left { Verdict::Failed } else { Verdict::Done }, json!({}))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_in_the_workspace_and_replaces_nothing() {
        let folder = tempfile::tempdir().unwrap();
        for words in [
            "../../etc/passwd",
            "/etc/passwd",
            "..\\etc\0passwd\n",
            "Fuite d'eau",
            &"é/".repeat(900),
        ] {
            let photo = Photo {
                extension: "png",
                bytes: vec![1],
            };
            let saved = save(folder.path(), &slug(words), photo, str::to_owned).unwrap();
            assert!(
                saved.0.iter().all(|(path, _)| path.parent() == Some(folder.path())),
                "{words}"
            );
        }
        assert_eq!(folder.path().read_dir().unwrap().count(), 10);
        assert!(folder.path().join("etc-passwd-3.png").exists());
    }
}
