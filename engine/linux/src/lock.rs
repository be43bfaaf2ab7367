//! Asks the session whether it is locked. Lockers that tell nobody are found by their window instead.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::timeout;
use zbus::Connection;
use zbus::zvariant::OwnedValue;

use crate::runtime;

const ANSWER_TIME: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct ScreenSaver {
    session: Mutex<Option<Connection>>,
    system: Mutex<Option<Connection>>,
}

impl ScreenSaver {
    pub fn is_active(self: &Arc<Self>) -> bool {
        let this = Arc::clone(self);
        let asked = runtime::run(async move {
            let answers = tokio::join!(
                timeout(ANSWER_TIME, this.ask_desktop()),
                timeout(ANSWER_TIME, this.ask_logind())
            );
            Ok(matches!(answers, (Ok(Ok(true)), _) | (_, Ok(Ok(true)))))
        });
        asked == Ok(true)
    }

    /// GNOME, KDE, Xfce, MATE and Cinnamon each offer `GetActive` under a name of the form `org.*.ScreenSaver`.
    async fn ask_desktop(&self) -> zbus::Result<bool> {
        let bus = connected(&self.session, Connection::session).await?;
        let daemon = Some("org.freedesktop.DBus");
        let names: Vec<String> = bus
            .call_method(daemon, "/org/freedesktop/DBus", daemon, "ListNames", &())
            .await?
            .body()
            .deserialize()?;
        for name in names
            .iter()
            .map(String::as_str)
            .filter(|name| name.ends_with(".ScreenSaver"))
        {
            let path = format!("/{}", name.replace('.', "/"));
            let answer = bus.call_method(Some(name), path, Some(name), "GetActive", &()).await;
            if answer.is_ok_and(|answer| answer.body().deserialize::<bool>().unwrap_or(false)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    async fn ask_logind(&self) -> zbus::Result<bool> {
        let bus = connected(&self.system, Connection::system).await?;
        let (service, session) = (Some("org.freedesktop.login1"), "/org/freedesktop/login1/session/auto");
        let property = ("org.freedesktop.login1.Session", "LockedHint");
        let answer = bus
            .call_method(
                service,
                session,
                Some("org.freedesktop.DBus.Properties"),
                "Get",
                &property,
            )
            .await?;
        Ok(answer.body().deserialize::<OwnedValue>()?.try_into()?)
    }
}

async fn connected<F: Future<Output = zbus::Result<Connection>>>(
    kept: &Mutex<Option<Connection>>,
    connect: fn() -> F,
) -> zbus::Result<Connection> {
    let mut kept = kept.lock().await;
    match kept.as_ref().filter(|bus| !bus.is_closed()) {
        Some(bus) => Ok(bus.clone()),
        None => Ok(kept.insert(connect().await?).clone()),
    }
}
