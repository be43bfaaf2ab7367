use serde::Serialize;

pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, as data. The sentence for the person is the prompt of the same name in `prompts/desktop.yaml`.
#[derive(Clone, Debug, PartialEq, Serialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[error("{self:?}")]
pub enum Error {
    NoDisplay {
        cause: String,
    },
    Wayland,
    NoAccessibilityBus {
        cause: String,
    },
    /// macOS has not granted this permission.
    NotPermitted {
        permission: String,
    },
    Hung {
        app: String,
    },
    /// The window offers no accessibility tree.
    Opaque {
        app: String,
    },
    NoWindow,
    /// A lock screen or screen saver would receive the input.
    Locked,
    /// The control or window no longer exists.
    Gone,
    /// The target is not as it was when it was chosen.
    Changed,
    /// A sheet, dialog or other window lies over the target.
    Covered,
    /// The control does not take this kind of input.
    Unsupported,
    /// The permit was revoked.
    Halted,
    Failed {
        cause: String,
    },
}

impl Error {
    pub fn failed(cause: impl ToString) -> Self {
        Self::Failed {
            cause: cause.to_string(),
        }
    }
}
