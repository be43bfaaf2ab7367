//! Lets the Linux back end use `?` on X calls. Rust allows these conversions only beside [`Error`].

use x11rb::errors::{ConnectionError, ReplyError};
use x11rb::protocol::ErrorKind;

use crate::Error;

impl From<ConnectionError> for Error {
    fn from(error: ConnectionError) -> Self {
        Self::NoDisplay {
            cause: error.to_string(),
        }
    }
}

impl From<ReplyError> for Error {
    fn from(error: ReplyError) -> Self {
        match error {
            ReplyError::ConnectionError(error) => error.into(),
            ReplyError::X11Error(error) if matches!(error.error_kind, ErrorKind::Window | ErrorKind::Drawable) => {
                Self::Gone
            }
            ReplyError::X11Error(error) => Self::failed(format!("the X server answered {:?}", error.error_kind)),
        }
    }
}
