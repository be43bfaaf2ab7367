//! The one thread on which all D-Bus traffic runs, so that callers can block whatever runtime they are in.

use std::sync::{LazyLock, mpsc};

use sayso_desktop::{Error, Result};
use tokio::runtime::{Builder, Runtime};

static RUNTIME: LazyLock<std::io::Result<Runtime>> = LazyLock::new(|| {
    Builder::new_multi_thread()
        .worker_threads(1)
        .thread_name("d-bus")
        .enable_all()
        .build()
});

pub fn run<T: Send + 'static>(work: impl Future<Output = Result<T>> + Send + 'static) -> Result<T> {
    let (finished, result) = mpsc::sync_channel(1);
    RUNTIME
        .as_ref()
        .map_err(Error::failed)?
        .spawn(async move { finished.send(work.await).is_ok() });
    result.recv().map_err(Error::failed)?
}
